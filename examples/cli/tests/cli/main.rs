//! The binaries, run as a script would run them.

mod convert;
mod endgame;
mod engine;
mod judge;
mod matches;
mod perft;
mod pictures;
mod play;
mod readme;
mod shared_data;
mod support;
