//! Games as one web page that loads nothing: a list of the games, a board that follows their moves
//! and variations, their comments and arrows, and a graph of their evaluations. It prints as a handout.
//!
//! ```
//! use xadrez_page::{PageGame, PageOptions, PageWriter};
//! use xadrez_pgn::Game;
//!
//! let game: Game = "1. e4 e5 2. Nf3 {The usual move.} (2. f4) *".parse()?;
//! let mut page = PageWriter::new(Vec::new(), "Open games")?;
//! page.write_game(&PageGame::new(game, PageOptions::new())?)?;
//! let html = String::from_utf8(page.finish()?)?;
//! assert!(html.starts_with("<!doctype html>") && html.contains("The usual move."));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Every position is worked out here, so the page's script knows no rules, and shows the variants as
//! it does chess. Names and comments stay text, whatever they hold. The markup and the data within a
//! page are no interface, and may change in any release.

mod data;
mod game;
mod options;
mod writer;

pub use game::PageGame;
pub use options::PageOptions;
pub use writer::PageWriter;
