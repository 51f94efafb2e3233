//! Chess moves as text: five notations in 21 languages, whole scores as books print them, and EPD.
//!
//! A [`MoveReader`] reads forgivingly; a [`MoveWriter`] writes one canonical form. Neither
//! allocates for a single move.
//!
//! ```
//! use xadrez_board::Position;
//! use xadrez_notation::{Language, MoveReader, MoveWriter, Notation};
//!
//! let start = Position::START;
//! let ply = MoveReader::new().read(&start, "Nf3")?;
//! assert_eq!(MoveWriter::new(Notation::Numeric).write(&start, ply), "7163");
//! assert_eq!(MoveWriter::SAN.language(Language::German).write(&start, ply), "Sf3");
//!
//! // A book's score: later moves settle which knight the third move means.
//! let line = MoveReader::new().read_line(&start, "1. P-Q4, P-Q4; 2. Kt-KB3, P-K3; 3. Kt-Q2, P-QR3; 4. Kt-K5")?;
//! let text = MoveWriter::SAN.line(&start, line.plies()).to_string();
//! assert_eq!(text, "1. d4 d5 2. Nf3 e6 3. Nbd2 a6 4. Ne5");
//! assert_eq!(line.settled_later(), [4]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The crate needs `alloc` but not `std`. The `serde` feature serialises its values.

#![no_std]

extern crate alloc;

mod algebraic;
mod chars;
mod descriptive;
mod epd;
mod error;
mod language;
mod line;
mod notation;
mod reader;
mod score;
#[cfg(feature = "serde")]
mod serde_text;
mod text;
mod writer;

pub use descriptive::Origins;
pub use epd::{Epd, EpdError, EpdErrorKind};
pub use error::{MoveError, MoveErrorKind, OptionError};
pub use language::{Language, PieceLetters};
pub use line::{Line, LineError, LineErrorKind, NumberedLine};
pub use notation::Notation;
pub use reader::{MoveReader, Spelling};
pub use score::{Nag, Token, TokenKind, Tokens, Verdict};
pub use text::MoveText;
pub use writer::{CaptureMark, MoveWriter, PromotionStyle};

/// What `xadrez-pgn` shares with this crate, whose exact version it requires. Neither this module
/// nor any other hidden item is part of the API.
#[doc(hidden)]
pub mod internal {
    pub use crate::{algebraic::quick::PlainMove, chars::is_space, score::CommonToken};
}
