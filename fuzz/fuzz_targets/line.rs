#![no_main]

use xadrez_notation::{MoveReader, MoveWriter, Notation};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Some((start, language, text)) = xadrez_fuzz::split(data) else { return };
    let (reader, text) = (MoveReader::new().language(language), String::from_utf8_lossy(text));
    let plies = match reader.read_line(&start, &text) {
        Ok(line) => line.plies().to_vec(),
        Err(error) => {
            assert!(text.get(error.span()).is_some() && !error.to_string().is_empty());
            error.plies_before().to_vec()
        }
    };
    plies.iter().try_fold(start, |position, ply| ply.play(&position)).unwrap();
    for &notation in Notation::ALL {
        let written = MoveWriter::new(notation).language(language).line(&start, &plies).to_string();
        assert_eq!(reader.read_line(&start, &written).unwrap().plies(), plies, "{written}");
    }
});
