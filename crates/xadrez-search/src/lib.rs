//! Choosing a move: a strong alpha-beta search to embed, playing levels, and opening books.
//!
//! A [`Searcher`] takes a position with its [`History`](xadrez_draw::History) and some [`Limits`],
//! and gives an [`Analysis`].
//!
//! ```
//! use xadrez_board::{Score, Square};
//! use xadrez_draw::History;
//! use xadrez_search::{Limits, Searcher};
//!
//! let history = History::new("kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1".parse()?);
//! let analysis = Searcher::new().search(&history, &Limits::new().mate(2));
//! assert_eq!(analysis.score(), Score::Mate(2));
//! assert_eq!(analysis.best_move().map(|mv| mv.to()), Some(Square::A6));
//! # Ok::<(), xadrez_board::FenError>(())
//! ```
//!
//! A [`Control`] stops a search from another thread, an [`Evaluator`] replaces the built-in
//! [`Network`], a [`Level`] makes an opponent that people can beat, and a [`Book`] is a Polyglot
//! opening book.
//!
//! These features are off by default:
//!
//! - `endgame`: a searcher consults the tablebases of `xadrez-endgame`.
//! - `serde`: serialises analyses, lines, limits, levels and book moves, validated on the way in.
//! - `tuning`: `Trace` lists the weights that the hand-made evaluation uses for a position, and
//!   `training` shows a network's inputs and weights.

mod analysis;
mod book;
mod evaluator;
mod level;
mod limits;
mod network;
mod search;
mod searcher;
#[cfg(feature = "serde")]
mod stored;
#[cfg_attr(not(feature = "endgame"), path = "no_tablebase.rs")]
mod tablebase;
mod tapered;
mod threads;
mod time_manager;
mod transposition;
mod value;

pub use analysis::{Analysis, Line};
pub use book::{Book, BookBuilder, BookEntry, BookError, BookErrorKind, BookFile, BookMove};
pub use evaluator::Evaluator;
pub use level::{Level, ParseLevelError};
pub use limits::{Control, Limits};
#[cfg(feature = "tuning")]
pub use network::training;
pub use network::{Network, NetworkError};
pub use searcher::{ResourceError, Searcher};
pub use tapered::Tapered;
#[cfg(feature = "tuning")]
pub use tapered::trace::Trace;
