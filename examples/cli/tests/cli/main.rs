//! The binaries, run as a script would run them.

mod convert;
mod judge;
mod perft;
mod shared_data;
mod support;
