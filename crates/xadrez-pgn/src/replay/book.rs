//! Descriptive games, whose moves cannot be read one at a time.
//!
//! The tokens are first sorted into lines. Each line is then read whole as the replay enters it.

use std::ops::Range;

use xadrez_board::{Ply, Position};
use xadrez_notation::{LineError, MoveReader, Origins, Token, TokenKind};

pub(super) struct Book<'a> {
    reader: &'a MoveReader,
    text: &'a str,
    moves: Vec<Token<'a>>,
    /// For each line, in the order in which they open, its part of `moves`.
    lines: Vec<Range<usize>>,
    entered: usize,
    open: Vec<OpenLine>,
}

struct OpenLine {
    plies: Vec<Ply>,
    settled_later: Vec<usize>,
    handed_out: usize,
    /// Before the last ply that was handed out, where a variation would start.
    origins: Origins,
}

impl<'a> Book<'a> {
    pub(super) fn new(reader: &'a MoveReader, text: &'a str, max_nesting: usize) -> Self {
        let mut book = Self {
            reader,
            text,
            moves: Vec::new(),
            lines: Vec::new(),
            entered: 0,
            open: Vec::new(),
        };
        // The moves of the lines that are open, and for each its number and first move.
        let (mut pending, mut open) = (Vec::new(), vec![(0, 0)]);
        book.lines.push(0..0);
        let mut tokens = reader.tokens(text);
        while let Some(&(line, first)) = open.last() {
            // The replay reports the faults of structure at which this stops.
            let token = if open.len() - 1 > max_nesting { None } else { tokens.next() };
            match token.as_ref().map(|token| token.kind) {
                Some(TokenKind::Move(_) | TokenKind::Unknown) => pending.extend(token),
                Some(TokenKind::VariationStart) => {
                    open.push((book.lines.len(), pending.len()));
                    book.lines.push(0..0);
                }
                None | Some(TokenKind::VariationEnd) => {
                    book.close(line, &mut pending, first, &mut open)
                }
                Some(TokenKind::Result(_) | TokenKind::Verdict(_)) if line == 0 => {
                    book.close(line, &mut pending, first, &mut open)
                }
                Some(_) => {}
            }
        }
        book
    }

    fn close(
        &mut self,
        line: usize,
        pending: &mut Vec<Token<'a>>,
        first: usize,
        open: &mut Vec<(usize, usize)>,
    ) {
        open.pop();
        let start = self.moves.len();
        if start == 0 && first == 0 {
            std::mem::swap(&mut self.moves, pending);
        } else {
            self.moves.extend(pending.drain(first..));
        }
        self.lines[line] = start..self.moves.len();
    }

    /// Reads the next line to open, which starts in `position`.
    pub(super) fn enter(&mut self, position: &Position) -> Result<(), LineError> {
        let origins = self.open.last().map_or_else(|| Origins::new(position), |line| line.origins);
        let moves =
            self.lines.get(self.entered).map_or(&[][..], |range| &self.moves[range.clone()]);
        let line = self.reader.resolve_line(position, &origins, self.text, moves)?;
        self.entered += 1;
        self.open.push(OpenLine {
            plies: line.plies().into(),
            settled_later: line.settled_later().into(),
            handed_out: 0,
            origins,
        });
        Ok(())
    }

    pub(super) fn leave(&mut self) {
        self.open.pop();
    }

    /// Accounts for a line that the replay passes over.
    pub(super) fn skip_line(&mut self) {
        self.entered += 1;
    }

    /// The next ply of the open line, and whether later moves settled it.
    pub(super) fn next_ply(&mut self) -> Option<(Ply, bool)> {
        let line = self.open.last_mut()?;
        let index = line.handed_out;
        if let Some(previous) = index.checked_sub(1) {
            line.origins.advance(*line.plies.get(previous)?);
        }
        line.handed_out += 1;
        Some((*line.plies.get(index)?, line.settled_later.binary_search(&index).is_ok()))
    }
}
