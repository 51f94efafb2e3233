//! What a condition leaves undone.

use std::cell::Cell;

use xadrez_board::Position;
use xadrez_pgn::{Game, Reader};
use xadrez_query::{Condition, Match, MoveKind, PositionTest};

use crate::properties::tags;

fn game() -> Game {
    r#"[Event "Torneio de São Paulo"] [Site "Rio"] [Date "1979.04.12"] [Round "10.1"] [WhiteElo "2,615"]
    1. e4 e5 2. Nf3 Nc6 3. Bc4 Nf6 4. O-O Nxe4 5. Re1 d5 6. Bxd5 Qxd5 7. Nc3 Qa5 *"#
        .parse()
        .unwrap()
}

fn position(text: &str) -> Condition {
    Condition::reaches(text.parse::<PositionTest>().unwrap())
}

fn tag(text: &str) -> Condition {
    Condition::tag(text.parse().unwrap())
}

fn pattern(text: &str) -> Condition {
    Condition::reaches(PositionTest::pattern(text.parse().unwrap()))
}

fn material(text: &str) -> Condition {
    Condition::reaches(PositionTest::material(text.parse().unwrap()))
}

#[test]
fn plies_are_taken_only_until_the_answer_is_known() {
    let (game, taken) = (game(), Cell::new(0));
    let plies: Vec<_> = game.plies().collect();
    for (condition, holds, expected) in [
        (Condition::default(), true, 0),
        (pattern("Nf3").and(tag("Site=Lima")), false, 0),
        (pattern("Nf3").or(tag("Site=Rio")), true, 0),
        (pattern("Nf3"), true, 3),
        (position("1. d4"), false, 1),
        (position("1. e4 e5 2. Nf3 Nc6 3. Bb5"), false, 7),
        (pattern("Pe3"), false, 14),
        (pattern("pe7 Nf3"), false, 2),
        (material("KQRRBBNNPPPPPPPPvK"), false, 8),
        (Condition::has(MoveKind::Castling), true, 7),
        (Condition::plies(..=4), false, 5),
    ] {
        taken.set(0);
        let counted = plies.iter().copied().inspect(|_| taken.set(taken.get() + 1));
        let found = condition.find_in_line(tags(&game), game.start(), counted);
        assert_eq!((found.is_some(), taken.get()), (holds, expected), "{condition:?}");
    }
    let found = pattern("Nf3").find_in_line(|_| panic!("no tag is needed"), game.start(), plies);
    assert_eq!(found, Some(Match::at(3)));
}

#[test]
fn a_line_is_tested_without_allocating() {
    let game = game();
    let plies: Vec<_> = game.plies().collect();
    let texts =
        ["Event~SÃO", "Site~ ri", "Date>=1979-04", "Round>9", "WhiteElo=2615", "Site!=Lima"];
    let parts = [position("1. e4 e5"), pattern("Re1 !Pe"), !material("KRBvKR")];
    let condition = texts.map(tag).into_iter().chain(parts).reduce(Condition::and).unwrap();
    let used = allocation_counter::measure(|| {
        let found = condition.find_in_line(tags(&game), game.start(), plies.iter().copied());
        assert_eq!(found, Some(Match::at(2)));
    });
    assert_eq!(used.count_total, 0);
}

#[test]
fn a_fault_is_an_error_only_if_the_replay_comes_to_it() {
    let mut reader = Reader::new(&b"[Site \"Rio\"] 1. e4 e5 2. Ke3 *"[..]);
    let record = reader.next_record().unwrap().unwrap();
    assert_eq!(position("1. d4").find_in_record(&record).unwrap(), None);
    assert_eq!(pattern("Nf3").and(tag("Site=Lima")).find_in_record(&record).unwrap(), None);
    for condition in [pattern("Nf3"), !pattern("Nf3"), Condition::plies(..9)] {
        assert!(condition.find_in_record(&record).unwrap_err().to_string().contains("Ke3"));
    }
}

#[test]
fn deep_conditions_need_no_stack() {
    fn is_shared<T: Clone + Send + Sync>(value: T) -> T {
        value
    }
    let deep = || {
        let (mut condition, mut test) = (pattern("Nf3"), PositionTest::position(&Position::START));
        for _ in 0..50_000 {
            condition = condition.and(tag("Site=Rio")).or(material("KvK"));
            test = test.or(PositionTest::material("KvK".parse().unwrap()));
        }
        let condition = is_shared(!!condition.and(Condition::reaches(test))).clone();
        (condition.find_in_game(&game()), condition.requirements().len())
    };
    let thread = std::thread::Builder::new().stack_size(256 << 10).spawn(deep).unwrap();
    assert_eq!(thread.join().unwrap(), (Some(Match::at(3)), 2));
}
