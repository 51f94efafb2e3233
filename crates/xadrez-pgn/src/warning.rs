//! What a forgiving reader repaired or skipped.

use std::fmt;

use crate::Place;

/// Something that was repaired, skipped or decided in a game that was read all the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Warning {
    pub(crate) kind: WarningKind,
    pub(crate) place: Place,
    pub(crate) game: u64,
}

/// What a [`Warning`] is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum WarningKind {
    /// Text or a comment that belongs to no game's moves was skipped.
    SkippedText,
    /// A tag had curly or unescaped quotes, or a backslash before its closing quote.
    RepairedTag,
    /// A tag stands twice; the later value holds.
    RepeatedTag,
    /// The `FEN` tag had stale castling rights or a false en passant square.
    RepairedFen,
    /// The castling rights are those of Chess960, and no `Variant` tag says so.
    InferredChess960,
    /// A move number does not follow from the moves before it.
    MoveNumber,
    /// A descriptive move was ambiguous where it stood, and later moves settled it.
    SettledLater,
    /// A game with tags has no result marker, so it may have been cut short.
    MissingResult,
    /// The `Result` tag and the marker differ; the marker holds.
    ResultsDisagree,
    /// A result marker within a variation was skipped.
    ResultInVariation,
}

impl Warning {
    /// The most warnings that are kept for one game.
    pub const MAX_PER_GAME: usize = 32;

    /// What it is about.
    pub const fn kind(&self) -> WarningKind {
        self.kind
    }

    /// Where it was found.
    pub const fn place(&self) -> Place {
        self.place
    }

    /// The number of the game, from 1; for text between games, of the game after it.
    pub const fn game(&self) -> u64 {
        self.game
    }
}

impl fmt::Display for WarningKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::SkippedText => "text that belongs to no game's moves",
            Self::RepairedTag => {
                "a tag with curly quotes, or a quote or backslash that is not escaped"
            }
            Self::RepeatedTag => "a tag that the game has already",
            Self::RepairedFen => "a FEN with stale castling rights or a false en passant square",
            Self::InferredChess960 => "castling rights of Chess960 without a Variant tag",
            Self::MoveNumber => "a move number out of sequence",
            Self::SettledLater => "an ambiguous move that only later moves settle",
            Self::MissingResult => "no result marker ends the game",
            Self::ResultsDisagree => "the result marker differs from the Result tag",
            Self::ResultInVariation => "a result marker within a variation",
        })
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: game {}: {}", self.place, self.game, self.kind)
    }
}
