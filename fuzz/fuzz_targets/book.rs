#![no_main]

use xadrez_draw::History;
use xadrez_search::Book;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    match Book::read(bytes) {
        Ok(book) => assert_eq!(book.as_bytes(), bytes),
        Err(error) => assert!(error.offset() <= bytes.len() as u64),
    }

    // No fuzzer guesses a key, so the input also serves as the moves of one position.
    let Some((&seed, entries)) = bytes.split_first() else { return };
    let history = History::new(xadrez_testkit::random_position(seed.into()));
    let key = Book::key(&history.position().to_setup()).to_be_bytes();
    let file: Vec<_> = entries.chunks_exact(8).flat_map(|rest| [&key, rest].concat()).collect();
    let book = Book::read(&file[..]).unwrap();
    let (moves, chosen) = (book.moves(&history), book.choose(&history, 0));
    assert!(moves.iter().all(|entry| history.position().is_legal(entry.mv)));
    assert_eq!(chosen.is_some(), moves.iter().any(|entry| entry.weight > 0));
});
