//! Whatever is found in a text has a place in it, and is written as PGN that reads back.

#![no_main]

use xadrez_board::Position;
use xadrez_pgn::{Game, ReadOptions, Reader};
use xadrez_prose::ProseReader;

fn assert_reads_back(game: &Game) {
    let written = game.to_string();
    let options = ReadOptions::new().relaxed(true);
    let read: Result<Vec<_>, _> =
        Reader::with_options(written.as_bytes(), options).games().collect();
    let read = read.unwrap_or_else(|error| panic!("{error}\n{written}"));
    assert!(read.len() == 1 && read[0].plies().eq(game.plies()), "{written}");
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Some((start, language, text)) = xadrez_fuzz::split(data) else { return };
    let text = String::from_utf8_lossy(text);
    let reader = ProseReader::new().language(language).strict(data.len().is_multiple_of(16));
    let reader = if start == Position::START { reader } else { reader.start(start) };
    for found in reader.read(&text) {
        let place = match &found {
            Ok(found) => {
                assert_reads_back(found.game());
                found.place()
            }
            Err(error) => {
                assert!(!error.message().is_empty());
                error.partial_game().into_iter().for_each(assert_reads_back);
                error.place()
            }
        };
        assert!(text.is_char_boundary(place.offset()));
    }
});
