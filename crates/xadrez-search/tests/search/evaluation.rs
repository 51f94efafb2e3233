//! The built-in evaluation, and the calls that another one gets.

use std::cell::RefCell;

use proptest::prelude::*;
use xadrez_board::{Ply, Position, Rank, Setup, Square};
use xadrez_draw::History;
use xadrez_search::{Evaluator, Limits, Searcher, Tapered};
use xadrez_testkit::{property_config, strategy};

/// The same position with the colours changed.
fn reversed(position: &Position) -> Position {
    let flip = |square: Square| Square::new(square.file(), Rank::ALL[7 - square.rank().index()]);
    let men = position
        .board()
        .pieces()
        .map(|(square, piece)| (flip(square), piece.role.of(!piece.color)));
    let mut setup = Setup::new(men.collect());
    setup.turn = !position.turn();
    setup.validate_relaxed().unwrap()
}

#[test]
fn neither_colour_nor_the_cache_changes_a_value() {
    let used = RefCell::new(Tapered::new());
    proptest!(property_config(1500), |(position in strategy::position())| {
        let position = reversed(&position);
        let value = used.borrow_mut().evaluate(&position);
        prop_assert_eq!(value, Tapered::new().evaluate(&reversed(&position)));
    });
}

/// Follows the search by the calls alone.
#[derive(Clone, Default)]
struct Follower(Vec<Position>);

impl Evaluator for Follower {
    fn evaluate(&mut self, position: &Position) -> i32 {
        assert_eq!(self.0.last(), Some(position));
        // Wild values, some of them far beyond the range.
        (position.key() as i32) >> (position.key() >> 59)
    }

    fn start(&mut self, root: &Position) {
        self.0 = vec![*root];
    }

    fn play(&mut self, position: &Position, ply: Ply) {
        assert_eq!(self.0.last(), Some(position));
        self.0.push(ply.play(position).unwrap());
    }

    fn undo(&mut self) {
        self.0.pop();
    }
}

#[test]
fn an_evaluator_can_follow_the_search_move_by_move() {
    let searcher = RefCell::new(Searcher::with_evaluator(Follower::default()));
    let limits = Limits::new().nodes(10_000).lines(2);
    proptest!(property_config(40), |(position in strategy::position())| {
        let analysis = searcher.borrow_mut().search(&History::new(position), &limits);
        prop_assert_eq!(analysis.best_move().is_some(), position.has_legal_move());
    });
}
