//! Writing games, from a tree or as a stream.

mod lines;
mod movetext;
mod record;
mod stream;
mod tag_section;
mod tree;

use std::io::{self, Write};

pub use stream::GameWriter;
pub(crate) use tag_section::tag_section;
use xadrez_board::{IllegalMove, Position, accelerated};
use xadrez_notation::MoveWriter;

use crate::Game;

/// How a game is laid out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Layout {
    /// The standard's export format: the seven required tags first and the others in ASCII order,
    /// lines of at most 79 characters, and a blank line after tags and after moves.
    #[default]
    Export,
    /// The game's own tags in their own order, then the moves on one line as `1.e4 e5`. The
    /// paragraphs of a comment run on.
    Compact,
    /// The main line and the result alone, a game a line: `1. e4 e5 2. Nf3 *`.
    Moves,
}

/// How to write. By default: the export format in English SAN, with all annotations.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct WriteOptions {
    layout: Layout,
    moves: MoveWriter,
    line_width: Option<usize>,
    has_comments: bool,
    has_nags: bool,
    has_variations: bool,
}

impl WriteOptions {
    /// The defaults of a layout.
    pub const fn new(layout: Layout) -> Self {
        let is_annotated = !matches!(layout, Layout::Moves);
        Self {
            layout,
            moves: MoveWriter::SAN,
            line_width: if matches!(layout, Layout::Export) { Some(79) } else { None },
            has_comments: is_annotated,
            has_nags: is_annotated,
            has_variations: is_annotated,
        }
    }

    /// Sets the notation, language and house style of the moves.
    #[must_use]
    pub const fn moves(self, moves: MoveWriter) -> Self {
        Self { moves, ..self }
    }

    /// Sets the most characters in a line of movetext; `None` for no limit. A single word, a
    /// command such as `[%clk 0:03:00]`, or a comment with a closing brace in it is never broken.
    #[must_use]
    pub const fn line_width(self, line_width: Option<usize>) -> Self {
        Self { line_width, ..self }
    }

    /// Whether comments are written.
    #[must_use]
    pub const fn comments(self, has_comments: bool) -> Self {
        Self { has_comments, ..self }
    }

    /// Whether annotation glyphs are written.
    #[must_use]
    pub const fn nags(self, has_nags: bool) -> Self {
        Self { has_nags, ..self }
    }

    /// Whether variations are written.
    #[must_use]
    pub const fn variations(self, has_variations: bool) -> Self {
        Self { has_variations, ..self }
    }
}

impl Default for WriteOptions {
    fn default() -> Self {
        Self::new(Layout::Export)
    }
}

/// Why a game, or a part of one, is not written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum WriteError {
    /// The output failed.
    #[error("{0}")]
    Io(#[from] io::Error),
    /// The record given to [`Writer::write_record`] is a bad game.
    #[error("{0}")]
    BadGame(#[from] crate::Error),
    /// The ply is not legal.
    #[error("illegal move: {0}")]
    IllegalMove(#[from] IllegalMove),
    /// A variation or a glyph has no ply before it, or variations are not opened and closed in pairs.
    #[error("a variation or a glyph must follow a move, and each variation must be closed once")]
    Misplaced,
}

/// Writes games as UTF-8, each with one call to its output. Reading the export format gives the
/// same trees.
///
/// No tag value or comment can break out of its place. A comment that holds a closing brace is
/// written in the standard's other form, after a semicolon on a line of its own.
#[derive(Debug)]
pub struct Writer<W> {
    output: W,
    options: WriteOptions,
    /// Kept from game to game for their capacity.
    head: Vec<u8>,
    movetext: Vec<u8>,
}

impl<W: Write> Writer<W> {
    /// A writer of the export format.
    pub fn new(output: W) -> Self {
        Self::with_options(output, WriteOptions::default())
    }

    /// A writer with the given options.
    pub fn with_options(output: W, options: WriteOptions) -> Self {
        Self { output, options, head: Vec::new(), movetext: Vec::new() }
    }

    /// Writes a game from its tree.
    pub fn write_game(&mut self, game: &Game) -> io::Result<()> {
        let mut stream = self.begin_game(game.start());
        accelerated(
            #[inline(always)]
            || tree::write(&mut stream, game),
        );
        stream.write_out(game.tags(), game.outcome())
    }

    /// Begins a game that is given ply by ply, without a tree.
    pub fn begin_game(&mut self, start: &Position) -> GameWriter<'_, W> {
        GameWriter::new(self, start)
    }

    /// The output.
    pub fn get_ref(&self) -> &W {
        &self.output
    }

    /// Gives back the output, which is not flushed.
    pub fn into_inner(self) -> W {
        self.output
    }
}
