//! The search, as a program that embeds it sees it.

mod book;
#[cfg(feature = "endgame")]
mod endgame;
mod evaluation;
mod limits;
#[cfg(feature = "network")]
mod network;
mod rules;
#[cfg(feature = "serde")]
mod serde;
mod shared_data;
mod signature;
mod support;
