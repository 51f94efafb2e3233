//! Seeded random games.

use fastrand::Rng;
use xadrez_board::{Bitboard, Board, Color, Position, Rank, Role, Square};
use xadrez_variant::{Rules, VariantPosition, VariantSetup};

/// The positions of a random game, which starts as the rules say, from Chess960 or from strewn pieces.
pub(crate) fn random_game(rules: Rules, seed: u64, plies: usize) -> Vec<VariantPosition> {
    let mut random = Rng::with_seed(seed);
    let start = match seed % 4 {
        0 => rules.start(),
        1 => shuffled(rules, &mut random).validate().unwrap_or(rules.start()),
        _ => std::iter::repeat_with(|| strewn(rules, &mut random).validate_relaxed())
            .flatten()
            .next()
            .unwrap(),
    };
    let next = |position: &VariantPosition| {
        random.choice(position.legal_moves()).map(|mv| position.play_unchecked(mv))
    };
    std::iter::successors(Some(start), next).take(plies + 1).collect()
}

/// A start of Chess960 without some of its pieces, so that castling comes soon.
fn shuffled(rules: Rules, random: &mut Rng) -> VariantSetup {
    let start = Position::chess960(random.u32(..960)).unwrap().to_setup();
    let mut setup = VariantSetup::from(start);
    setup.rules = rules;
    let spared = setup.board.by_role(Role::King) | setup.board.by_role(Role::Rook);
    setup.board = setup.board.without(Bitboard(random.u64(..)) - spared);
    setup.repair();
    setup
}

/// Often valid: pieces anywhere, with every right that fits.
pub(crate) fn strewn(rules: Rules, random: &mut Rng) -> VariantSetup {
    let mut setup = VariantSetup::new(rules, Board::EMPTY);
    for color in Color::ALL {
        let is_horde = rules == Rules::Horde && color == Color::White;
        let first_role = usize::from(rules == Rules::RacingKings);
        let roles = first_role..5 + usize::from(rules == Rules::Antichess);
        for _ in 0..random.usize(..14) {
            let role =
                Role::ALL[if random.bool() { first_role } else { random.usize(roles.clone()) }];
            let squares = if role == Role::Pawn { 8 * usize::from(!is_horde)..56 } else { 0..64 };
            setup.board.set(Square::ALL[random.usize(squares)], Some(role.of(color)));
        }
        let squares = if random.bool() { 8 } else { 64 };
        for role in [Role::Rook, Role::Rook, Role::King].into_iter().filter(|_| !is_horde) {
            let square = Square::ALL[random.usize(..squares)].relative_to(color);
            setup.board.set(square, Some(role.of(color)));
        }
    }
    if rules == Rules::Crazyhouse {
        let pieces = setup.board.by_role(Role::Queen) | setup.board.by_role(Role::Knight);
        setup.promoted = pieces & Bitboard(random.u64(..));
        for _ in 0..random.usize(..4) {
            setup.pockets.add(Role::ALL[random.usize(..5)].of(Color::ALL[random.usize(..2)]));
        }
    }
    if rules == Rules::ThreeCheck {
        setup.remaining_checks = [random.u8(1..=3), random.u8(1..=3)];
    }
    setup.turn = Color::ALL[random.usize(..2)];
    let waiting_pawns = setup.board.by_piece(Role::Pawn.of(!setup.turn));
    setup.en_passant =
        (waiting_pawns.forward(setup.turn) & Rank::Sixth.relative_to(setup.turn)).first();
    setup.castling_rights = setup.board.by_role(Role::Rook);
    setup.is_chess960 = true;
    setup.repair();
    setup
}
