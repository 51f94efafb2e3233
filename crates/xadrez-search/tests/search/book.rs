//! Opening books.

use xadrez_board::{Color, Outcome, Position};
use xadrez_draw::History;
use xadrez_search::{Book, BookBuilder, BookErrorKind};
use xadrez_testkit::{random_game, random_start};

use crate::support::{START, game, read};

fn book_of(games: &[(&str, Outcome)], min_games: u32) -> Book {
    let mut builder = BookBuilder::new();
    for &(moves, outcome) in games {
        builder
            .add_game(
                &Position::START,
                game(START, moves).plies().iter().filter_map(|ply| ply.to_move()),
                Some(outcome),
            )
            .unwrap();
    }
    builder.build(min_games)
}

const GAMES: [(&str, Outcome); 4] = [
    ("e4 e5", Outcome::Win(Color::White)),
    ("e4 c5", Outcome::Draw),
    ("d4", Outcome::Draw),
    ("f3", Outcome::Win(Color::Black)),
];

#[test]
fn moves_are_weighed_by_results_and_drawn_by_weight() {
    let (book, start) = (book_of(&GAMES, 1), History::default());
    let [e4, d4] = ["e4", "d4"].map(|text| read(&Position::START, text));
    let weights = |book: &Book| {
        book.moves(&start).iter().map(|entry| (entry.mv, entry.weight)).collect::<Vec<_>>()
    };
    assert_eq!(
        (weights(&book), weights(&book_of(&GAMES, 2))),
        (vec![(e4, 3), (d4, 1)], vec![(e4, 3)])
    );
    assert!(
        (700..800)
            .contains(&(0..1000).filter(|&seed| book.choose(&start, seed) == Some(e4)).count())
    );
    assert_eq!(book.choose(&game(START, "e4 c5"), 0), None);
}

#[test]
fn every_kind_of_move_survives_the_file() {
    for seed in 0..100 {
        let (start, mut builder) = (random_start(seed), BookBuilder::new());
        let moves: Vec<_> = random_game(start, seed, 150).into_iter().map(|(_, mv)| mv).collect();
        builder.add_game(&start, moves.iter().copied(), None).unwrap();
        let (book, mut history) =
            (Book::read(builder.build(1).as_bytes()).unwrap(), History::new(start));
        for mv in moves {
            assert!(
                book.moves(&history).iter().any(|entry| entry.mv == mv),
                "{}",
                history.position()
            );
            history.play(mv).unwrap();
        }
    }
}

#[test]
fn other_files_are_refused_with_the_place() {
    let whole = book_of(&GAMES, 1).as_bytes().to_vec();
    let backwards: Vec<_> = whole.chunks(16).rev().flatten().copied().collect();
    for (bytes, offset) in [(&whole[..40], 32), (&backwards[..], 16)] {
        let error = Book::read(bytes).unwrap_err();
        assert_eq!(error.kind(), BookErrorKind::Malformed);
        assert!((offset..=32).contains(&error.offset()));
    }
}
