use xadrez_notation::MoveWriter;
use xadrez_pgn::{Game, Layout, WriteOptions, Writer};
use xadrez_prose::{Error, FoundGame, ProseReader};

/// The main line in SAN, without numbers.
pub(crate) fn moves(game: &Game) -> String {
    let written = MoveWriter::SAN.write_each(game.start(), game.plies());
    written.map(|san| san.to_string()).collect::<Vec<_>>().join(" ")
}

/// The movetext on one line.
pub(crate) fn movetext(game: &Game) -> String {
    let mut writer = Writer::with_options(Vec::new(), WriteOptions::new(Layout::Compact));
    writer.write_game(game).unwrap();
    let text = String::from_utf8(writer.into_inner()).unwrap();
    text.trim().rsplit('\n').next().unwrap().to_owned()
}

/// The words of a game's comments, in the order in which they are written.
pub(crate) fn comment_words(game: &Game) -> Vec<String> {
    let text = movetext(game);
    let comments = text.split('{').skip(1).map(|rest| rest.split('}').next().unwrap());
    comments.flat_map(words).map(str::to_owned).collect()
}

pub(crate) fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty())
}

#[track_caller]
pub(crate) fn only(reader: &ProseReader, text: &str) -> Result<FoundGame, Error> {
    let mut found = reader.read(text);
    let shown: Vec<_> = found
        .iter()
        .map(|one| one.as_ref().map(|one| movetext(one.game())).map_err(ToString::to_string))
        .collect();
    assert_eq!(found.len(), 1, "{shown:#?} from\n{text}");
    found.remove(0)
}

#[track_caller]
pub(crate) fn game(text: &str) -> Game {
    only(&ProseReader::new(), text).unwrap_or_else(|error| panic!("{error} in\n{text}")).into_game()
}

#[track_caller]
pub(crate) fn error(text: &str) -> Error {
    match only(&ProseReader::new(), text) {
        Ok(found) => panic!("{} from\n{text}", movetext(found.game())),
        Err(error) => error,
    }
}

/// The main lines of a text in which every line is a game.
#[track_caller]
pub(crate) fn main_lines(text: &str) -> Vec<String> {
    let found = ProseReader::new().read(text).into_iter();
    found
        .map(|one| moves(one.unwrap_or_else(|error| panic!("{error} in\n{text}")).game()))
        .collect()
}

/// Asserts on every case before it fails, and shows all that differ.
#[track_caller]
pub(crate) fn assert_each(cases: &[(&str, &str)], read: impl Fn(&str) -> String) {
    let results = cases.iter().map(|&(text, expected)| (text, expected, read(text)));
    let wrong = results.filter(|(_, expected, got)| expected != got);
    let wrong: Vec<_> = wrong
        .map(|(text, expected, got)| format!("{text}\n  expected: {expected}\n       got: {got}"))
        .collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n\n=====\n"));
}

/// Each game as `show` gives it, or the kind of its error, with bars between them.
pub(crate) fn outline(reader: &ProseReader, text: &str, show: impl Fn(&Game) -> String) -> String {
    let each = reader.read(text).into_iter().map(|one| match one {
        Ok(found) => show(found.game()),
        Err(error) => format!("{:?} {}", error.kind(), error.place().line()),
    });
    each.collect::<Vec<_>>().join(" | ")
}
