//! Who can still mate: against labelled positions, and against plain exhaustive search.

use std::{cell::Cell, collections::HashSet};

use proptest::{prelude::*, test_runner::TestRunner};
use xadrez_board::{Color, Position};
use xadrez_draw::{Budget, CanMate, can_mate, surely_cannot_mate};
use xadrez_testkit::{mate_questions, property_config, strategy};

/// The answer, with any helpmate replayed.
fn checked(position: &Position, winner: Color, budget: Budget) -> Option<bool> {
    let answer = can_mate(position, winner, budget);
    if let CanMate::Yes(line) = &answer {
        let end = line.iter().fold(*position, |position, &mv| position.play(mv).unwrap());
        assert!(end.is_checkmate() && end.turn() != winner, "{position}");
    }
    answer.to_bool()
}

/// Visits every position that can be reached, and knows nothing of chess but mate. It gives up with
/// `None` after 30,000 positions.
fn by_brute_force(start: &Position, winner: Color) -> Option<bool> {
    let (mut seen, mut open) = (HashSet::from([start.key()]), vec![*start]);
    while let Some(position) = open.pop() {
        if position.turn() != winner && position.is_checkmate() {
            return Some(true);
        } else if seen.len() > 30_000 {
            return None;
        }
        open.extend(
            position
                .legal_moves()
                .iter()
                .map(|&mv| position.play_unchecked(mv))
                .filter(|next| seen.insert(next.key())),
        );
    }
    Some(false)
}

#[test]
fn locked_chains_stray_bishops_and_forced_lines() {
    for (fen, expected) in [
        ("4k3/8/8/p1p1p1p1/P1P1P1P1/8/8/4K3 w", [false, false]),
        ("2b1k3/8/8/1p1p1p1p/1P1P1P1P/8/8/2B1K3 w", [false, false]),
        ("4k3/8/8/1p1p1p1p/1P1P1P1P/8/8/4KB2 w", [true, true]),
        ("7k/6Q1/8/8/8/p7/8/K7 b", [false, true]),
        // Only the capture en passant opens the position.
        ("4k3/8/8/pPp1p1p1/P1P1P1P1/8/8/4K3 w - a6", [true, true]),
        ("6k1/R7/8/6P1/K7/3b4/8/8 b", [true, true]),
    ] {
        let position = fen.parse().unwrap();
        assert_eq!(
            Color::ALL.map(|color| checked(&position, color, Budget::DEFAULT)),
            expected.map(Some),
            "{fen}"
        );
    }
}

#[test]
fn without_a_budget_it_is_undecided() {
    assert_eq!(can_mate(&Position::START, Color::White, Budget::positions(0)), CanMate::Undecided);
}

#[test]
fn no_is_never_contradicted_by_brute_force() {
    let (helpmates, confirmed, unconfirmed) = (Cell::new(0), Cell::new(0), Cell::new(0));
    let positions = prop_oneof![7 => strategy::locked_position(), 1 => strategy::position()];
    let result = TestRunner::new(property_config(600)).run(&positions, |position| {
        for winner in Color::ALL {
            let answer = checked(&position, winner, Budget::positions(30_000));
            prop_assert!(!surely_cannot_mate(&position, winner) || answer == Some(false));
            match answer {
                Some(true) => helpmates.update(|count| count + 1),
                Some(false) => match by_brute_force(&position, winner) {
                    Some(true) => prop_assert!(false, "{winner} can mate"),
                    Some(false) => confirmed.update(|count| count + 1),
                    None => unconfirmed.update(|count| count + 1),
                },
                None => {}
            }
        }
        Ok(())
    });
    result.unwrap();
    let [helpmates, confirmed, unconfirmed] =
        [helpmates, confirmed, unconfirmed].map(Cell::into_inner);
    println!("{helpmates} helpmates; {confirmed} times no was confirmed, and {unconfirmed} not");
    assert!(helpmates >= 950 && confirmed >= 150, "too few cases were decided");
}

#[test]
#[ignore = "reads XADREZ_TEST_DATA"]
fn real_games_are_all_decided_and_the_quick_form_misses_none() {
    let questions = mate_questions("lichess");
    assert_eq!(questions.len(), 2 * 65_536);
    for (position, winner, label) in questions {
        assert_eq!(
            checked(&position, winner, Budget::DEFAULT),
            Some(label),
            "{position} for {winner}"
        );
        assert_eq!(surely_cannot_mate(&position, winner), !label, "{position} for {winner}");
    }
}

#[test]
#[ignore = "reads XADREZ_TEST_DATA"]
fn slow_hard_positions_are_never_wrong_and_mostly_decided() {
    let questions = mate_questions("positions");
    let is_undecided = |pair: &&[(Position, Color, bool)]| {
        let open = pair.iter().filter(|(position, winner, label)| {
            let answer = checked(position, *winner, Budget::DEFAULT);
            assert_ne!(answer, Some(!label), "{position} for {winner}");
            answer.is_none()
        });
        open.count() > 0
    };
    let count =
        |half: usize| questions.chunks(2).skip(half).step_by(2).filter(is_undecided).count();
    let undecided = std::thread::scope(|scope| {
        let other = scope.spawn(|| count(1));
        count(0) + other.join().unwrap()
    });
    println!("{undecided} of {} positions are undecided", questions.len() / 2);
    // The figures that the manual gives.
    assert_eq!(questions.len(), 2 * 3414);
    assert!(3414 - undecided >= 3385, "{undecided} undecided");
}
