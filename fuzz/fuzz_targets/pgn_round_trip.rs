//! Whatever reads as a game is written, in any notation, and read back as the same tree.

#![no_main]

use xadrez_notation::{MoveWriter, Notation};
use xadrez_pgn::{Game, Layout, Reader, WriteOptions, Writer};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Some((start, language, text)) = xadrez_fuzz::split(data) else { return };
    let options = xadrez_fuzz::read_options(language, 0);
    let layout = if data.len().is_multiple_of(2) { Layout::Export } else { Layout::Compact };
    let moves = MoveWriter::new(Notation::ALL[data.len() % Notation::ALL.len()]).language(language);

    let games: Vec<_> =
        Reader::with_options(text, options.clone().start(start)).games().flatten().collect();
    let mut writer = Writer::with_options(Vec::new(), WriteOptions::new(layout).moves(moves));
    for game in &games {
        writer.write_game(game).unwrap();
        // The typed readers of commands and tags are parsers too.
        for (.., node) in game.main_line() {
            std::hint::black_box((
                node.clock(),
                node.evaluation(),
                node.arrows().count(),
                node.text(),
            ));
        }
        std::hint::black_box((game.tags().date(), game.tags().time_control()));
    }
    let mut direct = Writer::with_options(Vec::new(), WriteOptions::new(layout).moves(moves));
    let mut reader = Reader::with_options(text, options.clone().start(start));
    while let Some(record) = reader.next_record().transpose() {
        _ = record.map(|record| direct.write_record(&record));
    }
    assert_eq!(direct.get_ref(), writer.get_ref());

    let written = String::from_utf8(writer.into_inner()).unwrap();
    let read: Result<Vec<_>, _> =
        Reader::with_options(written.as_bytes(), options).games().collect();
    let read = read.unwrap_or_else(|error| panic!("{error}\n{written}"));
    // On one line the paragraphs of a comment run on, so only the text can be the same.
    let compact = |games: &[Game]| {
        let mut writer = Writer::with_options(Vec::new(), WriteOptions::new(Layout::Compact));
        games.iter().for_each(|game| writer.write_game(game).unwrap());
        writer.into_inner()
    };
    assert!(
        read == games || layout == Layout::Compact && compact(&read) == compact(&games),
        "{written}"
    );
});
