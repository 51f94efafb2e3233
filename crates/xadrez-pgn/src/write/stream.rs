//! Writing one game ply by ply.

use std::io::{self, Write};

use xadrez_board::{Color, Outcome, Position};
use xadrez_notation::{Nag, Notation, Origins, Ply};

use super::{Layout, WriteError, WriteOptions, Writer, lines::Lines, tag_section};
use crate::{Tags, game::normalize_comment};

/// A game being written ply by ply, from [`Writer::begin_game`]. Nothing reaches the output until
/// [`finish`](Self::finish), so a game that is dropped leaves no trace.
///
/// ```
/// use xadrez_board::{Position, Square};
/// use xadrez_pgn::{Layout, Tags, WriteOptions, Writer};
///
/// let mut writer = Writer::with_options(Vec::new(), WriteOptions::new(Layout::Compact));
/// let mut game = writer.begin_game(&Position::START);
/// game.play(game.position().find_move(Square::E2, Square::E4, None)?)?;
/// game.comment("book");
/// game.finish(&Tags::new(), None)?;
/// assert_eq!(writer.into_inner(), b"[Result \"*\"]\n\n1.e4 {book} *\n\n");
/// # Ok::<(), xadrez_pgn::WriteError>(())
/// ```
#[derive(Debug)]
pub struct GameWriter<'a, W> {
    output: &'a mut W,
    head: &'a mut Vec<u8>,
    pub(super) options: &'a WriteOptions,
    lines: Lines<'a>,
    start: Position,
    line: OpenLine,
    outer: Vec<OpenLine>,
    /// Whether the next ply needs its number even if it is Black's.
    is_interrupted: bool,
    /// Whether a comment here would be read as introducing the next ply.
    is_at_bracket: bool,
}

#[derive(Clone, Copy, Debug)]
struct OpenLine {
    /// Before the last ply, where a variation would start.
    position: Position,
    origins: Origins,
    last: Option<Ply>,
}

impl<'a, W: Write> GameWriter<'a, W> {
    pub(super) fn new(writer: &'a mut Writer<W>, start: &Position) -> Self {
        let Writer { output, options, head, movetext } = writer;
        let line = OpenLine { position: *start, origins: Origins::new(start), last: None };
        let lines = Lines::new(movetext, options.line_width);
        Self {
            output,
            head,
            options,
            lines,
            start: *start,
            line,
            outer: Vec::new(),
            is_interrupted: true,
            is_at_bracket: false,
        }
    }

    /// The position in which the next ply is played.
    pub fn position(&self) -> Position {
        let mut position = self.line.position;
        self.line.last.inspect(|ply| ply.advance_unchecked(&mut position));
        position
    }

    /// Writes a ply, if it is legal.
    pub fn play(&mut self, ply: impl Into<Ply>) -> Result<(), WriteError> {
        let ply = ply.into();
        ply.play(&self.position())?;
        self.play_legal(ply, &[]);
        Ok(())
    }

    /// Writes a glyph for the last ply.
    pub fn nag(&mut self, nag: Nag) -> Result<(), WriteError> {
        self.line.last.map(|_| self.push_nag(nag)).ok_or(WriteError::Misplaced)
    }

    /// Writes a comment. Each run of white space becomes one space.
    pub fn comment(&mut self, text: &str) {
        normalize_comment(text).inspect(|comment| self.push_comment(comment));
    }

    /// Opens a variation in place of the last ply.
    pub fn begin_variation(&mut self) -> Result<(), WriteError> {
        self.line.last.map(|_| self.open()).ok_or(WriteError::Misplaced)
    }

    /// Closes the variation.
    pub fn end_variation(&mut self) -> Result<(), WriteError> {
        (!self.outer.is_empty()).then(|| self.close()).ok_or(WriteError::Misplaced)
    }

    /// Writes the game out, under these tags. `Result`, `FEN`, `SetUp` and `Variant` are supplied
    /// where they are needed.
    pub fn finish(self, tags: &Tags, outcome: Option<Outcome>) -> Result<(), WriteError> {
        if self.outer.is_empty() {
            Ok(self.write_out(tags, outcome)?)
        } else {
            Err(WriteError::Misplaced)
        }
    }

    #[inline]
    fn is_shown(&self) -> bool {
        self.options.has_variations || self.outer.is_empty()
    }

    #[inline]
    pub(super) fn play_legal(&mut self, ply: Ply, comments_before: &[String]) {
        let line = &mut self.line;
        if let Some(last) = line.last.replace(ply) {
            last.advance_unchecked(&mut line.position);
            if self.options.moves.notation() == Notation::Descriptive {
                line.origins.advance(last);
            }
        }
        if !self.is_shown() {
            return;
        }

        // Anywhere else, only its place after the number ties a comment to the ply that follows.
        let comments_before = if self.options.has_comments { comments_before } else { &[] };
        let (before_number, after_number) = if self.is_at_bracket {
            (comments_before, &[][..])
        } else {
            (&[][..], comments_before)
        };
        before_number.iter().for_each(|comment| self.lines.comment(comment));
        let is_white = self.line.position.turn() == Color::White;
        if is_white || self.is_interrupted || !comments_before.is_empty() {
            self.lines.number(self.line.position.fullmove_number());
            self.lines.append(".");
            if !is_white {
                self.lines.append("..");
            }
            after_number.iter().for_each(|comment| self.lines.comment(comment));
            if self.options.layout == Layout::Compact && after_number.is_empty() {
                self.lines.glue_next();
            }
        }
        self.lines.move_word(&self.options.moves.write_with_origins(
            &self.line.position,
            &self.line.origins,
            ply,
        ));
        (self.is_interrupted, self.is_at_bracket) = (false, false);
    }

    pub(super) fn push_nag(&mut self, nag: Nag) {
        if self.options.has_nags && self.is_shown() {
            self.lines.word(&nag.to_string());
        }
    }

    pub(super) fn push_comment(&mut self, comment: &str) {
        if self.options.has_comments && self.is_shown() {
            self.lines.comment(comment);
            self.is_interrupted = true;
        }
    }

    pub(super) fn open(&mut self) {
        self.outer.push(self.line);
        self.line.last = None;
        if self.options.has_variations {
            self.lines.word("(");
            self.lines.glue_next();
            (self.is_interrupted, self.is_at_bracket) = (true, true);
        }
    }

    pub(super) fn close(&mut self) {
        self.line = self.outer.pop().unwrap_or(self.line);
        if self.options.has_variations {
            self.lines.close_bracket();
            (self.is_interrupted, self.is_at_bracket) = (true, true);
        }
    }

    pub(super) fn write_out(mut self, tags: &Tags, outcome: Option<Outcome>) -> io::Result<()> {
        self.lines.word(outcome.map_or("*", Outcome::as_str));
        self.lines.end_line();
        if self.options.layout == Layout::Moves {
            return self.output.write_all(self.lines.as_bytes());
        }

        let text = self.head;
        text.clear();
        text.reserve(256 + self.lines.as_bytes().len());
        for (name, value) in tag_section(tags, &self.start, outcome, self.options.layout) {
            text.push(b'[');
            text.extend_from_slice(name.as_bytes());
            text.extend_from_slice(b" \"");
            for &byte in value.as_bytes() {
                if matches!(byte, b'"' | b'\\') {
                    text.push(b'\\');
                }
                text.push(byte);
            }
            text.extend_from_slice(b"\"]\n");
        }
        text.push(b'\n');
        text.extend_from_slice(self.lines.as_bytes());
        text.push(b'\n');
        self.output.write_all(text)
    }
}
