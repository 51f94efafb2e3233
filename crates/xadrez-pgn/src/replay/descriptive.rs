//! Descriptive games, whose moves cannot be read one at a time.
//!
//! The tokens are first sorted into lines. Each line is then read whole at its first move.

use std::ops::Range;

use xadrez_notation::{LineError, Origins, Token, TokenKind, movetext::GamePosition};

use super::{Movetext, repair::Repairs};

/// The main line fails at its first unknown word. What follows serves only to rank the suggestions.
const MOST_UNKNOWN_WORDS: usize = 8;

/// The main line and the variations of a descriptive game.
pub(super) struct DescriptiveLines<'a, P: GamePosition> {
    movetext: Movetext<'a>,
    moves: Vec<Token<'a>>,
    /// Each line's offset after its opening bracket, 0 for the main line, and its part of `moves`.
    lines: Vec<(usize, Range<usize>)>,
    open: Vec<OpenLine<P::Ply>>,
}

struct OpenLine<Ply> {
    moves: Range<usize>,
    reading: Option<Reading<Ply>>,
    handed_out: usize,
    /// Before the last ply that was handed out, where a variation would start.
    origins: Origins,
}

/// A line as far as it reads. Its error waits until the replay gets there, as a fault in the move
/// numbers before it would be the true cause.
struct Reading<Ply> {
    plies: Vec<Ply>,
    settled_later: Vec<usize>,
    error: Option<LineError>,
}

/// A ply of a descriptive line.
pub(super) struct ResolvedPly<Ply> {
    pub(super) ply: Ply,
    pub(super) is_settled_later: bool,
}

impl<'a, P: GamePosition> DescriptiveLines<'a, P> {
    /// Sorts the moves into lines, and enters the main line.
    pub(super) fn new(movetext: Movetext<'a>, mut repairs: Repairs<'a>, start: &P) -> Self {
        let (mut moves, mut lines, mut unknown_words) = (Vec::new(), vec![(0, 0..0)], 0);
        // The moves of the lines that are open, and for each its index and first move.
        let (mut pending, mut open) = (Vec::with_capacity(160), vec![(0, 0)]);
        let mut tokens = movetext.tokens();
        while let Some(&(line, first)) = open.last() {
            // The replay reports the faults of structure at which this stops.
            let is_too_deep = open.len() - 1 > movetext.record.options.limits.nesting;
            let token = if is_too_deep { None } else { repairs.next(&mut tokens) };
            let ends_line = match token.map(|(token, _)| token) {
                Some(token @ Token { kind: TokenKind::Move(_) | TokenKind::Unknown, .. }) => {
                    unknown_words += usize::from(line == 0 && token.kind == TokenKind::Unknown);
                    pending.push(token);
                    unknown_words > MOST_UNKNOWN_WORDS
                }
                Some(Token { kind: TokenKind::VariationStart, span }) => {
                    open.push((lines.len(), pending.len()));
                    lines.push((span.end, 0..0));
                    false
                }
                Some(Token { kind: TokenKind::Result(_) | TokenKind::Verdict(_), .. }) => line == 0,
                Some(token) => token.kind == TokenKind::VariationEnd,
                None => true,
            };
            if ends_line {
                open.pop();
                let start = moves.len();
                if start == 0 && line == 0 {
                    std::mem::swap(&mut moves, &mut pending);
                } else {
                    moves.extend(pending.drain(first..));
                }
                lines[line].1 = start..moves.len();
            }
        }
        let main_line = OpenLine::new(lines[0].1.clone(), start.origins());
        Self { movetext, moves, lines, open: vec![main_line] }
    }

    /// Enters the variation whose opening bracket ends at this offset.
    pub(super) fn enter(&mut self, offset: usize) {
        let index = self.lines.binary_search_by_key(&offset, |&(start, _)| start);
        let moves = index.map_or(0..0, |index| self.lines[index].1.clone());
        self.open.extend(self.open.last().map(|outer| OpenLine::new(moves, outer.origins)));
    }

    /// Begins the variation that was just entered with a ply that its text does not have.
    pub(super) fn begin_with(&mut self, ply: P::Ply) {
        if let Some(line) = self.open.last_mut() {
            P::advance_origins(&mut line.origins, ply);
        }
    }

    pub(super) fn leave(&mut self) {
        self.open.pop();
    }

    /// The next ply of the open line, which is played in `position`; `None` past the line's end.
    pub(super) fn next_ply(
        &mut self,
        position: impl FnOnce() -> P,
    ) -> Result<Option<ResolvedPly<P::Ply>>, LineError> {
        let Some(line) = self.open.last_mut() else { return Ok(None) };
        let reading = line.reading.get_or_insert_with(|| {
            let Movetext { reader, text, .. } = self.movetext;
            match position().resolve_line(
                reader,
                &line.origins,
                text,
                &self.moves[line.moves.clone()],
            ) {
                Ok(line) => Reading {
                    plies: line.plies().into(),
                    settled_later: line.settled_later().into(),
                    error: None,
                },
                Err(error) => Reading {
                    plies: error.plies_before().iter().map(|&ply| ply.into()).collect(),
                    settled_later: Vec::new(),
                    error: Some(error),
                },
            }
        });
        let index = line.handed_out;
        let Some(&ply) = reading.plies.get(index) else {
            return reading.error.take().map_or(Ok(None), Err);
        };
        if let Some(previous) = index.checked_sub(1) {
            P::advance_origins(&mut line.origins, reading.plies[previous]);
        }
        line.handed_out += 1;
        let is_settled_later = reading.settled_later.binary_search(&index).is_ok();
        Ok(Some(ResolvedPly { ply, is_settled_later }))
    }
}

impl<Ply> OpenLine<Ply> {
    fn new(moves: Range<usize>, origins: Origins) -> Self {
        Self { moves, reading: None, handed_out: 0, origins }
    }
}
