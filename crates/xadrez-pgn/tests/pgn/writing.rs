//! The layouts, and that what is written reads back the same.

use proptest::{
    collection::vec,
    prelude::*,
    sample::{Index, select},
};
use xadrez_board::{Move, Ply, Position, Role, Square};
use xadrez_notation::{Language, MoveWriter, Nag, Notation};
use xadrez_pgn::{Game, Layout, ReadOptions, Reader, Tags, WriteError, WriteOptions, Writer};
use xadrez_testkit::{pgn_cases, property_config, reported_pgn_cases, strategy};

use crate::support::{read, read_with, write};

#[test]
fn the_three_layouts() {
    let game: Game = "[Zed \"a\\\\b \\\"c\\\"\"] [White \"W\"] [ECO \"C20\"] 1. e4! {best} e5 (1... c5 2. Nf3) 2. Nf3 ½-½".parse().unwrap();
    assert_eq!(
        write(&game, WriteOptions::default()),
        "[Event \"?\"]\n[Site \"?\"]\n[Date \"????.??.??\"]\n[Round \"?\"]\n[White \"W\"]\n[Black \"?\"]\n[Result \"1/2-1/2\"]\n\
         [ECO \"C20\"]\n[Zed \"a\\\\b \\\"c\\\"\"]\n\n1. e4 $1 {best} 1... e5 (1... c5 2. Nf3) 2. Nf3 1/2-1/2\n\n"
    );
    assert!(
        write(&game, WriteOptions::new(Layout::Compact).comments(false))
            .ends_with("[Result \"1/2-1/2\"]\n\n1.e4 $1 e5 (1...c5 2.Nf3) 2.Nf3 1/2-1/2\n\n")
    );
    assert_eq!(write(&game, WriteOptions::new(Layout::Moves)), "1. e4 e5 2. Nf3 1/2-1/2\n");
}

#[test]
fn a_forfeit_keeps_its_result_tag() {
    assert!("[Result \"0-0\"] *".parse::<Game>().unwrap().to_string().contains("[Result \"0-0\"]"));
}

#[test]
fn every_good_case_survives_within_the_line_width() {
    for case in pgn_cases().into_iter().chain(reported_pgn_cases()) {
        for game in read(&case.bytes).into_iter().flatten() {
            let text = game.to_string();
            assert_eq!(text.parse::<Game>().unwrap(), game, "{:?}", case.path);
            assert!(
                text.lines().all(|line| line.starts_with('[')
                    || line.chars().count() <= 79 && line == line.trim()),
                "{text}"
            );
        }
    }
}

#[test]
fn the_stream_refuses_what_would_not_read_back() {
    let mut writer = Writer::with_options(Vec::new(), WriteOptions::new(Layout::Moves));
    let mut game = writer.begin_game(&Position::START);
    assert!(matches!(
        game.play(Move::new(Role::Pawn, Square::E2, Square::E5)),
        Err(WriteError::IllegalMove(_))
    ));
    assert!(
        game.begin_variation().is_err()
            && game.end_variation().is_err()
            && game.nag(Nag::GOOD).is_err()
    );
    game.play(Ply::Pass).unwrap();
    game.begin_variation().unwrap();
    assert!(matches!(game.finish(&Tags::new(), None), Err(WriteError::Misplaced)));

    let mut game = writer.begin_game(&Position::START);
    game.play(Move::new(Role::Pawn, Square::E2, Square::E4)).unwrap();
    game.begin_variation().unwrap();
    game.play(Move::new(Role::Pawn, Square::D2, Square::D4)).unwrap();
    game.end_variation().unwrap();
    game.play(Move::new(Role::Pawn, Square::E7, Square::E5)).unwrap();
    game.finish(&Tags::new(), None).unwrap();
    assert_eq!(writer.into_inner(), b"1. e4 e5 *\n");
}

/// Checks that writing each record directly gives what its tree gives, errors and warnings too.
fn assert_same_without_a_tree(pgn: &[u8], options: WriteOptions) -> usize {
    let (mut reader, mut good) = (Reader::with_options(pgn, ReadOptions::new().relaxed(true)), 0);
    while let Ok(Some(record)) = reader.next_record() {
        let mut writer = Writer::with_options(Vec::new(), options);
        let warnings = writer.write_record(&record).map_err(|error| error.to_string());
        let game = record.to_game().map_err(|error| error.to_string());
        let expected = game.as_ref().map_or(String::new(), |game| write(game, options));
        assert_eq!(String::from_utf8(writer.into_inner()).unwrap(), expected);
        good += usize::from(game.is_ok());
        assert_eq!(warnings, game.map(|game| game.warnings().to_vec()));
    }
    good
}

#[test]
fn a_record_is_written_as_its_tree_is() {
    let cases = pgn_cases().into_iter().chain(reported_pgn_cases());
    let good: usize =
        cases.map(|case| assert_same_without_a_tree(&case.bytes, WriteOptions::default())).sum();
    assert!(good > 150, "{good}");
}

fn hostile_text() -> impl Strategy<Value = String> {
    const PARTS: [&str; 20] = [
        "}",
        "{",
        "\"",
        "\\",
        "]",
        "[",
        "\n",
        "\n\n[Event \"x\"]\n",
        " ",
        " ",
        "%",
        ";",
        "1-0",
        "(",
        "é",
        "[%clk 0:00:01]",
        "[%x \"",
        "“",
        "\u{feff}",
        "a long word or two ",
    ];
    vec(select(&PARTS[..]), 0..9).prop_map(|parts| parts.concat())
}

#[derive(Clone, Debug)]
enum Edit {
    Play(Index),
    Pass,
    Back,
    Comment(String),
    CommentBefore(String),
    Nags(Vec<u8>),
    Promote,
    Delete,
}

/// Any tree that edits can make, under hostile tags.
fn tree() -> impl Strategy<Value = Game> {
    let edit = prop_oneof![
        22 => any::<Index>().prop_map(Edit::Play),
        8 => Just(Edit::Back),
        2 => hostile_text().prop_map(Edit::Comment),
        2 => hostile_text().prop_map(Edit::CommentBefore),
        3 => vec(prop_oneof![0..22_u8, any::<u8>()], 1..3).prop_map(Edit::Nags),
        2 => Just(Edit::Promote),
        1 => Just(Edit::Delete),
        1 => Just(Edit::Pass),
    ];
    let tag = (select(&["Event", "Result", "FEN", "variant", "Übung"][..]), hostile_text());
    (strategy::start(), vec(tag, 0..4), vec(edit, 0..150)).prop_map(|(start, tags, edits)| {
        let mut cursor = Game::from_position(start).into_cursor();
        for (name, value) in tags {
            cursor.tags_mut().insert(name, &value).unwrap();
        }
        for edit in edits {
            let moves = cursor.position().legal_moves();
            match edit {
                Edit::Play(_) if moves.is_empty() => {}
                Edit::Play(choice) => _ = cursor.play(*choice.get(&moves)).unwrap(),
                Edit::Pass => _ = cursor.play(Ply::Pass),
                Edit::Back => _ = cursor.back(),
                Edit::Comment(text) => cursor.add_comment(&text),
                Edit::CommentBefore(text) => cursor.add_comment_before(&text),
                Edit::Nags(nags) => cursor.set_nags(&nags.into_iter().map(Nag).collect::<Vec<_>>()),
                Edit::Promote => _ = cursor.promote(),
                Edit::Delete => _ = cursor.delete(),
            }
        }
        cursor.into_game()
    })
}

/// Notes as they may stand before a number or a move; mostly none.
fn note() -> impl Strategy<Value = &'static str> {
    const NOTES: [&str; 7] = ["$1", "{a\n b}", "{a\n\nb}", "{}", "!? {c}", "; d}\n", "{e} $2"];
    prop_oneof![6 => Just(""), 1 => select(&NOTES[..])]
}

proptest! {
    #![proptest_config(property_config(1500))]

    #[test]
    fn notes_in_any_place_are_written_alike_with_and_without_a_tree(
        strategy::Game { start, moves } in strategy::game(12),
        notes in vec(note(), 24),
        layout in select(&[Layout::Export, Layout::Compact, Layout::Moves][..]),
        notation in select(Notation::ALL),
        has_comments: bool,
        has_signs: bool,
    ) {
        let (mut pgn, mut position) = (format!("[FEN \"{}\"]\n", start.shredder_fen()), start);
        for (mv, notes) in moves.into_iter().zip(notes.chunks(2)) {
            let (number, stops) = (position.fullmove_number(), [".", "..."][position.turn().index()]);
            pgn += &format!("{} {number}{stops} {} {} ", notes[0], notes[1], MoveWriter::SAN.write(&position, mv));
            position.advance_unchecked(mv);
        }
        let options = WriteOptions::new(layout).moves(MoveWriter::new(notation)).comments(has_comments).nag_signs(has_signs);
        prop_assert_eq!(assert_same_without_a_tree(pgn.as_bytes(), options), 1);
    }

    #[test]
    fn any_tree_survives_in_any_notation(
        game in tree(),
        notation in select(Notation::ALL),
        language in select(Language::ALL),
        width in 0..90_usize,
        is_compact: bool,
        has_signs: bool,
    ) {
        let moves = MoveWriter::new(notation).language(language);
        let options = WriteOptions::new(if is_compact { Layout::Compact } else { Layout::Export });
        let text = write(&game, options.moves(moves).line_width(Some(width)).nag_signs(has_signs));
        let games = read_with(text.repeat(2), ReadOptions::new().language(language).relaxed(true).strict(game.tags().get("Result").is_none()));
        prop_assert_eq!(games.len(), 2, "{}", text);
        for read in games {
            let read = read.map_err(|error| format!("{error}\n{text}")).unwrap();
            // On one line, the paragraphs of a comment run on.
            prop_assert!(read == game || is_compact && write(&read, options) == write(&game, options), "{}", text);
        }
    }
}
