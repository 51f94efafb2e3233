#![no_main]

use xadrez_notation::Notation;

libfuzzer_sys::fuzz_target!(|data: &[u8]| xadrez_fuzz::single_move(Notation::Coordinate, data));
