//! No input panics, and the result does not depend on the size of reads or on ranges.

#![no_main]

use std::io::{self, Cursor, Read};

use xadrez_pgn::{Error, Game, ReadOptions, Reader};

struct Trickle<'a>(&'a [u8], usize);

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = buffer.len().min(self.1);
        self.0.read(&mut buffer[..length])
    }
}

fn describe(game: Result<Game, Error>) -> String {
    match game {
        Ok(game) => format!("{game} {:?}", game.warnings()),
        Err(error) => format!("{error} {} {:?}", error.place().offset(), error.excerpt()),
    }
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let options = xadrez_fuzz::read_options(Default::default(), data.len());
    let read = |size| {
        Reader::with_options(Trickle(data, size), options.clone())
            .games()
            .map(describe)
            .collect::<Vec<_>>()
    };
    assert_eq!(read(1 + data.len() % 61), read(usize::MAX));

    let good = |range| {
        Reader::for_range(Cursor::new(data), range, ReadOptions::new())
            .into_iter()
            .flat_map(Reader::games)
            .flatten()
    };
    let middle = data.len() as u64 / 3;
    assert!(good(0..middle).chain(good(middle..u64::MAX)).eq(good(0..u64::MAX)));
});
