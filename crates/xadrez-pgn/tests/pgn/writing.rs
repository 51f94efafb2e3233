//! The layouts, and that what is written reads back the same.

use fastrand::Rng;
use proptest::prelude::*;
use xadrez_board::{Move, Ply, Position, Role, Square};
use xadrez_notation::{Language, MoveWriter, Nag, Notation};
use xadrez_pgn::{Game, Layout, ReadOptions, Reader, Tags, WriteError, WriteOptions, Writer};
use xadrez_testkit::{pgn_cases, property_config, random_game, random_start, reported_pgn_cases};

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
    let (mut reader, mut good) = (Reader::new(pgn), 0);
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
    for case in pgn_cases().into_iter().chain(reported_pgn_cases()) {
        assert_same_without_a_tree(&case.bytes, WriteOptions::default());
    }

    let (mut random, mut good) = (Rng::with_seed(1), 0);
    for seed in 0..3000 {
        let start = random_start(seed);
        let mut pgn = format!("[FEN \"{}\"]\n", start.shredder_fen());
        for (position, mv) in random_game(start, seed, 12) {
            let (number, san) =
                (format!("{}.", position.fullmove_number()), MoveWriter::SAN.write(&position, mv));
            for part in [number.as_str(), &san] {
                let notes = ["", "$1", "{a\n b}", "{}", "!? {c}", "; d}\n", "{e} $2"];
                pgn += &format!("{} {part} ", notes.get(random.usize(..40)).unwrap_or(&""));
            }
        }
        let layout = random.choice([Layout::Export, Layout::Compact, Layout::Moves]).unwrap();
        let moves = MoveWriter::new(*random.choice(Notation::ALL).unwrap());
        let options = WriteOptions::new(layout).moves(moves).comments(random.bool());
        good += assert_same_without_a_tree(pgn.as_bytes(), options);
    }
    assert!(good > 2000);
}

fn hostile_text(random: &mut Rng) -> String {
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
    (0..random.usize(..9)).map(|_| random.choice(PARTS).unwrap()).collect()
}

fn random_tree(seed: u64) -> Game {
    let mut random = Rng::with_seed(seed);
    let mut game = Game::from_position(random_start(seed));
    for name in ["Event", "Result", "FEN", "variant", "Übung"] {
        if random.bool() {
            game.tags_mut().insert(name, &hostile_text(&mut random)).unwrap();
        }
    }
    let mut cursor = game.cursor_mut();
    for _ in 0..random.usize(..150) {
        match random.u8(..20) {
            0..4 => _ = cursor.back(),
            4 => cursor.add_comment(&hostile_text(&mut random)),
            5 => cursor.add_comment_before(&hostile_text(&mut random)),
            6 => cursor.set_nags(&[Nag(random.u8(..))]),
            7 => _ = cursor.promote(),
            8 if random.bool() => _ = cursor.delete(),
            8 => _ = cursor.play(Ply::Pass),
            _ => {
                _ = random
                    .choice(cursor.position().legal_moves())
                    .map(|mv| cursor.play(mv).unwrap())
            }
        }
    }
    game
}

proptest! {
    #![proptest_config(property_config(1500))]

    #[test]
    fn any_tree_survives_in_any_notation(seed: u64, notation in 0..5_usize, language in 0..22_usize, width in 0..90_usize, is_compact: bool) {
        let (game, language) = (random_tree(seed), Language::ALL[language]);
        let moves = MoveWriter::new(Notation::ALL[notation]).language(language);
        let options = WriteOptions::new(if is_compact { Layout::Compact } else { Layout::Export });
        let text = write(&game, options.moves(moves).line_width(Some(width)));
        let games = read_with(text.repeat(2), ReadOptions::new().language(language).relaxed(true).strict(game.tags().get("Result").is_none()));
        prop_assert_eq!(games.len(), 2, "{}", text);
        for read in games {
            let read = read.map_err(|error| format!("{error}\n{text}")).unwrap();
            // On one line, the paragraphs of a comment run on.
            prop_assert!(read == game || is_compact && write(&read, options) == write(&game, options), "{}", text);
        }
    }
}
