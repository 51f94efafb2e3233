//! The tests of `xadrez-pgn`, in one program to save on linking.

mod cases;
mod databases;
mod limits;
mod reading;
mod support;
mod tree;
mod writing;
