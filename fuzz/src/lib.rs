//! What the fuzz targets share.

use std::sync::LazyLock;

use xadrez_board::Position;
use xadrez_notation::{Language, MoveReader, MoveWriter, Notation};
use xadrez_pgn::{Limits, ReadOptions};

static POSITIONS: LazyLock<Vec<Position>> =
    LazyLock::new(|| (0..128).map(xadrez_testkit::random_position).collect());

/// Takes a position and a language from the first two bytes. ASCII, as in a seed file, gives the
/// initial position and English.
pub fn split(data: &[u8]) -> Option<(Position, Language, &[u8])> {
    let (&[position, language], rest) = data.split_first_chunk()?;
    let position =
        position.checked_sub(128).map_or(Position::START, |index| POSITIONS[usize::from(index)]);
    let language = Language::ALL[usize::from(language.saturating_sub(128)) % Language::ALL.len()];
    Some((position, language, rest))
}

/// Whatever reads as a move is legal, and is written and read back the same.
pub fn single_move(notation: Notation, data: &[u8]) {
    let Some((position, language, text)) = split(data) else { return };
    let reader = MoveReader::new().notation(notation).language(language);
    let text = String::from_utf8_lossy(text);
    let read = reader.read(&position, &text);
    assert_eq!(read, reader.parse(&text).and_then(|spelling| spelling.resolve(&position)));
    match read {
        Ok(ply) => {
            assert!(ply.play(&position).is_ok());
            let written = MoveWriter::new(notation).language(language).write(&position, ply);
            assert_eq!(reader.strict(true).read(&position, &written), Ok(ply));
        }
        Err(error) => assert!(!error.to_string().is_empty()),
    }
}

/// Options for reading PGN, some of them with limits that small inputs reach.
pub fn read_options(language: Language, choice: usize) -> ReadOptions {
    let tight =
        Limits::new().game_size(120).comment_length(20).tag_length(20).nesting(3).tag_count(4);
    let limits = if choice % 4 == 3 { tight } else { Limits::new() };
    ReadOptions::new().language(language).relaxed(true).strict(choice % 7 == 6).limits(limits)
}
