//! The search, as a program that embeds it sees it.

mod book;
#[cfg(feature = "endgame")]
mod endgame;
mod evaluation;
mod limits;
mod rules;
mod shared_data;
mod support;
