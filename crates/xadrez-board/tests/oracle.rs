//! The generator and everything near it against the plain 0x88 generator, over random games.

use proptest::prelude::*;
use xadrez_board::{Bitboard, Color, Move, Role, Square};
use xadrez_testkit::{
    mailbox::{Mailbox, Step},
    property_config, strategy,
};

fn step(mv: Move) -> Step {
    Step {
        from: mv.from().to_0x88().into(),
        to: mv.castling_rook().unwrap_or(mv.to()).to_0x88().into(),
        promotion: mv.promotion().map_or(0, |role| role.of(Color::White).to_code()),
    }
}

fn sorted<T: Ord>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut items = Vec::from_iter(items);
    items.sort();
    items
}

proptest! {
    #![proptest_config(property_config(1500))]

    #[test]
    fn games_agree_with_the_oracle(game in strategy::game(200)) {
        let start = game.start;
        let mut oracle = Mailbox::new(&start.to_setup());
        for (position, mv) in game.steps() {
            let expected = sorted(oracle.legal_moves());
            prop_assert_eq!(&sorted(position.legal_moves().into_iter().map(step)), &expected, "{}", position);
            prop_assert_eq!(position.legal_move_count(), expected.len());
            prop_assert_eq!(position.is_check(), oracle.is_check());
            prop_assert_eq!(position.board().to_codes(), oracle.codes());
            oracle = oracle.play(step(mv));

            let next = position.play(mv).unwrap();
            prop_assert_eq!(position.gives_check(mv), oracle.is_check());
            prop_assert_eq!(next.checkers().any(), oracle.is_check());
            let is_stuck = oracle.legal_moves().is_empty();
            prop_assert_eq!(next.is_checkmate(), is_stuck && oracle.is_check());
            prop_assert_eq!(next.is_stalemate(), is_stuck && !oracle.is_check());
        }
    }

    #[test]
    fn play_keeps_key_counters_and_validity(game in strategy::game(200)) {
        let start = game.start;
        for (position, mv) in game.steps() {
            let next = position.play_unchecked(mv);
            let mut advanced = position;
            advanced.advance_unchecked(mv);
            prop_assert_eq!(advanced, next);
            for reached in [Ok(next), next.pass()].into_iter().flatten() {
                prop_assert_eq!(reached.to_setup().validate_relaxed(), Ok(reached));
                prop_assert_eq!(reached.en_passant().is_some(), reached.legal_moves().iter().any(|mv| mv.is_en_passant()));
            }
            prop_assert!(start.to_setup().validate().is_err() || next.to_setup().validate().is_ok(), "{}", next);
            prop_assert_ne!(next.key(), position.key());

            let lost = |role: Role| position.board().by_piece(role.of(next.turn())) != next.board().by_piece(role.of(next.turn()));
            prop_assert_eq!(position.captured(mv), Role::ALL.into_iter().find(|&role| lost(role)));
            let resets = position.is_capture(mv) || mv.role() == Role::Pawn;
            prop_assert_eq!(next.halfmove_clock(), if resets { 0 } else { position.halfmove_clock() + 1 });
            prop_assert_eq!(next.fullmove_number() - position.fullmove_number(), position.turn().index() as u32);
        }
    }

    #[test]
    fn subsets_are_filters_of_the_whole(game in strategy::game(60), from in any::<u64>(), to in any::<u64>()) {
        let (from, to) = (Bitboard(from), Bitboard(to));
        for position in game.positions() {
            let all = position.legal_moves();
            let between = all.iter().copied().filter(|mv| from.contains(mv.from()) && to.contains(mv.to()));
            prop_assert_eq!(sorted(position.legal_moves_between(from, to)), sorted(between));
            let captures = all.iter().copied().filter(|&mv| position.is_capture(mv));
            prop_assert_eq!(sorted(position.legal_captures()), sorted(captures));
            let promotions = all.iter().copied().filter(|mv| mv.promotion().is_some());
            prop_assert_eq!(sorted(position.legal_promotions()), sorted(promotions));
            let quiet = all.iter().copied().filter(|&mv| !position.is_capture(mv) && mv.promotion().is_none());
            prop_assert_eq!(sorted(position.legal_quiet_moves()), sorted(quiet));
        }
    }

    #[test]
    fn a_piece_is_pinned_if_lifting_it_adds_an_attacker(position in strategy::position()) {
        for color in Color::ALL {
            let (board, king) = (position.board(), position.king(color));
            let exposes = |&square: &Square| {
                let mut without = *board;
                without.set(square, None);
                without.attackers(king, !color) != board.attackers(king, !color)
            };
            prop_assert_eq!(position.pinned(color), board.by_color(color).into_iter().filter(exposes).collect());
        }
    }

    #[test]
    fn foreign_moves_played_unchecked_do_not_panic(mut position in strategy::position(), bits in any::<Vec<u16>>()) {
        for mv in bits.into_iter().filter_map(Move::from_bits) {
            position.advance_unchecked(mv);
            prop_assert!(position.legal_moves().len() <= position.legal_move_count());
            prop_assert_eq!(position.play(mv).is_ok(), position.is_legal(mv));
            prop_assert!(!position.fen().is_empty());
            prop_assert!(position.material_signature().to_string().contains('v'));
            prop_assert!(position.exchange_value(mv) <= position.material_gain(mv).max(0));
            prop_assert_eq!(position.changes(mv).removed()[0].0, mv.from());
            prop_assert_eq!(position.flipped().mirrored().turn(), !position.turn());
            prop_assert_eq!(&position.to_packed()[..8], position.board().occupied().0.to_le_bytes());
        }
    }
}

proptest! {
    #![proptest_config(property_config(200))]

    #[test]
    fn checked_play_is_right_for_every_representable_move(position in strategy::position()) {
        let accepted = (0..=u16::MAX).filter_map(Move::from_bits).filter(|&mv| position.play(mv).is_ok());
        prop_assert_eq!(sorted(accepted), sorted(position.legal_moves()), "{}", position);
    }

    #[test]
    fn moves_are_found_by_their_squares(position in strategy::position()) {
        let legal = position.legal_moves();
        for mv in legal.clone() {
            prop_assert_eq!(position.find_move(mv.from(), mv.castling_rook().unwrap_or(mv.to()), mv.promotion()), Ok(mv));
        }
        for (from, to) in Square::ALL.into_iter().flat_map(|from| Square::ALL.map(|to| (from, to))) {
            if let Ok(mv) = position.find_move(from, to, None) {
                prop_assert!(legal.contains(&mv) && mv.from() == from && (mv.to() == to || mv.castling_rook() == Some(to)));
            }
        }
    }
}
