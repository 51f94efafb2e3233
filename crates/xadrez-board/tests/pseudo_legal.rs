//! The moves of an unvalidated setup, against those of a position.

use xadrez_board::{Bitboard, Position, Role, SetupErrorKind, Square};
use xadrez_testkit::{random_game, random_start};

fn games() -> impl Iterator<Item = Position> {
    (0..100).flat_map(|seed| random_game(random_start(seed), seed, 120)).map(|(before, _)| before)
}

#[test]
fn the_targets_that_leave_the_king_safe_are_the_legal_ones() {
    for position in games() {
        let (setup, moves) = (position.to_setup(), position.legal_moves());
        for from in Square::ALL {
            let targets = setup.pseudo_legal_targets(from).into_iter();
            let is_safe = |&to: &Square| {
                !setup.play_unchecked(from, to, None).has_fault(SetupErrorKind::OpponentInCheck)
            };
            let legal = moves.iter().filter(|mv| mv.from() == from);
            assert_eq!(
                targets.filter(is_safe).collect::<Bitboard>(),
                legal.map(|mv| mv.castling_rook().unwrap_or(mv.to())).collect(),
                "{from} in {position}"
            );
        }
    }
}

#[test]
fn a_setup_moves_as_its_position_does() {
    for position in games() {
        for mv in position.legal_moves() {
            let to = mv.castling_rook().unwrap_or(mv.to());
            let moved = position.to_setup().play_unchecked(mv.from(), to, mv.promotion());
            let expected = position.play_unchecked(mv);
            assert_eq!(moved.validate_relaxed().map(|next| next.to_setup()), Ok(expected.into()));
        }
    }
}

#[test]
fn a_piece_is_pinned_if_lifting_it_uncovers_an_attacker() {
    for position in games() {
        let (board, us) = (position.board(), position.turn());
        let king = position.king(us);
        for square in board.by_color(us) - board.by_role(Role::King) {
            let uncovered = board.without(square).attackers(king, !us) - position.checkers();
            assert_eq!(board.pinner(us, king, square), uncovered.first(), "{square} in {position}");
        }
    }
}
