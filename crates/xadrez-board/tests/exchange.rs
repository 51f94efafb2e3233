//! Static exchange evaluation, against playing the captures out.

use proptest::prelude::*;
use xadrez_board::{Board, Color, Position, Role, Square};
use xadrez_testkit::{property_config, strategy};

/// What a side gains by capturing on the square with its least valuable piece, if that pays.
fn recapture(mut board: Board, square: Square, side: Color) -> i32 {
    let takers = board.attackers(square, side).into_iter();
    let Some(from) = takers.min_by_key(|&from| board.role_at(from)) else { return 0 };
    let taker = board.set(from, None);
    match board.set(square, taker).unwrap().role {
        Role::King => 10_000,
        victim => (victim.centipawns() - recapture(board, square, !side)).max(0),
    }
}

fn material(position: &Position, color: Color) -> i32 {
    let signed = |owner, value: i32| if owner == color { value } else { -value };
    position.board().pieces().map(|(_, piece)| signed(piece.color, piece.role.centipawns())).sum()
}

proptest! {
    #![proptest_config(property_config(3000))]

    #[test]
    fn it_agrees_with_playing_the_captures_out(position in strategy::position()) {
        let us = position.turn();
        for mv in position.legal_moves() {
            let after = position.play_unchecked(mv);
            let gain = material(&after, us) - material(&position, us);
            prop_assert_eq!(position.material_gain(mv), gain, "{:?}", mv);

            let mut board = *after.board();
            if mv.is_en_passant() {
                // The captured pawn still blocks its file, and attacks nothing that matters.
                board.set(Square::new(mv.to().file(), mv.from().rank()), Some(Role::Pawn.of(!us)));
            }
            let value = gain - recapture(board, mv.to(), !us);
            prop_assert_eq!(position.exchange_value(mv), value, "{:?}", mv);
            for threshold in [i32::MIN, value - 150, value, value + 1, value + 150, i32::MAX] {
                prop_assert_eq!(position.exchange_at_least(mv, threshold), value >= threshold, "{:?}", mv);
            }
        }
    }
}
