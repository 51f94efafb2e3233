//! Whatever reads as a move or a game of a variant is legal, and is written and read back the same.

#![no_main]

use xadrez_notation::{MoveReader, MoveWriter, Notation};
use xadrez_pgn::{Reader, VariantGame, WriteError, WriteOptions, Writer};
use xadrez_variant::Rules;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Some((_, language, text)) = xadrez_fuzz::split(data) else { return };
    let rules = Rules::ALL[usize::from(data[0]) % Rules::ALL.len()];
    let notation = Notation::ALL[data.len() % Notation::ALL.len()];
    let (reader, writer) =
        (MoveReader::new().language(language), MoveWriter::new(notation).language(language));

    // Each word that reads is played, so that later ones meet pockets and promotions.
    let mut position = rules.start();
    for word in String::from_utf8_lossy(text).split(' ') {
        let Ok(ply) = reader.read_variant(&position, word) else { continue };
        if let Ok(written) = writer.write_variant(&position, ply) {
            assert_eq!(
                reader.notation(notation).strict(true).read_variant(&position, &written),
                Ok(ply)
            );
        }
        position = ply.play(&position).unwrap();
    }

    let options = xadrez_fuzz::read_options(language, 0);
    let pgn = [format!("[Variant \"{}\"]\n", rules.pgn_name()).as_bytes(), text].concat();
    for owned in Reader::with_options(&pgn[..], options.clone()).records().flatten() {
        let [mut direct, mut from_tree] = [(); 2]
            .map(|()| Writer::with_options(Vec::new(), WriteOptions::default().moves(writer)));
        let is_written = direct.write_variant_record(&owned.record()).is_ok();
        let Ok(game) = owned.record().to_variant_game() else {
            assert!(!is_written);
            continue;
        };
        assert_eq!(game.to_string().parse::<VariantGame>().ok().as_ref(), Some(&game));
        let result = from_tree.write_variant_game(&game);
        assert!(matches!(
            (is_written, result),
            (true, Ok(())) | (false, Err(WriteError::Unwritable(_)))
        ));
        assert_eq!(direct.get_ref(), from_tree.get_ref());
        let mut again =
            Reader::with_options(&direct.get_ref()[..], options.clone().notation(notation));
        if let Some(record) = again.next_record().unwrap() {
            assert_eq!(record.to_variant_game().unwrap(), game);
        }
    }
});
