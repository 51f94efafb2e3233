//! Games and positions from a seed, for benchmarks and fuzz targets. Property tests use
//! [`strategy`](crate::strategy), whose cases shrink.

use fastrand::Rng;
use proptest::test_runner::{Config, RngSeed};
use xadrez_board::{Bitboard, Board, Color, Move, Position, Rank, Role, Setup, Square, Variant};

/// A configuration under which a property test tries the same cases in every run. A failure is
/// shrunk for at most half a minute.
pub fn property_config(cases: u32) -> Config {
    Config {
        cases,
        max_shrink_iters: 20_000,
        max_shrink_time: 30_000,
        rng_seed: RngSeed::Fixed(960),
        failure_persistence: None,
        ..Config::default()
    }
}

/// The standard initial position, one of Chess960, or pieces strewn at random.
pub fn random_start(seed: u64) -> Position {
    let mut random = Rng::with_seed(seed);
    match random.u8(..4) {
        0 => Position::START,
        1 => Position::chess960(random.u32(..960)).expect("the number is below 960"),
        _ => std::iter::repeat_with(|| strew(&mut random))
            .flatten()
            .next()
            .expect("the iterator is endless"),
    }
}

/// A position some random moves after a [`random_start`].
pub fn random_position(seed: u64) -> Position {
    let start = random_start(seed);
    let plies = Rng::with_seed(!seed).usize(..80);
    random_game(start, seed, plies).last().map_or(start, |&(position, _)| position)
}

/// Up to `plies` random legal moves, each with the position in which it is played.
pub fn random_game(start: Position, seed: u64, plies: usize) -> Vec<(Position, Move)> {
    let mut random = Rng::with_seed(seed);
    let mut position = start;
    let play = |_| {
        let mv = random.choice(position.legal_moves())?;
        let next = position.play_unchecked(mv);
        Some((std::mem::replace(&mut position, next), mv))
    };
    (0..plies).map_while(play).collect()
}

/// Up to sixteen men a side, often many of one role, with every right that fits.
fn strew(random: &mut Rng) -> Option<Position> {
    let mut board = Board::EMPTY;
    for color in Color::ALL {
        let favourite = Role::ALL[random.usize(..5)];
        for _ in 0..random.usize(..14) {
            let role = if random.bool() { favourite } else { Role::ALL[random.usize(..5)] };
            let squares = if role == Role::Pawn { 8..56 } else { 0..64 };
            board.set(Square::ALL[random.usize(squares)], Some(role.of(color)));
        }
        let squares = if random.bool() { 8 } else { 64 };
        for role in [Role::Rook, Role::Rook, Role::King] {
            board
                .set(Square::ALL[random.usize(..squares)].relative_to(color), Some(role.of(color)));
        }
    }
    let turn = Color::ALL[random.usize(..2)];
    let skipped =
        (board.by_piece(Role::Pawn.of(!turn)) & Rank::Fifth.relative_to(turn)).forward(turn);
    let mut setup = Setup {
        turn,
        castling_rights: board.by_role(Role::Rook),
        en_passant: random.choice(skipped),
        variant: Variant::Chess960,
        ..Setup::new(board)
    };
    setup.repair();
    setup.validate_relaxed().ok()
}

/// A chain of locked pawns, now and then with a flaw, and a few other men around it. The chain may
/// run near an edge, so that a king is cramped.
pub fn random_locked_position(seed: u64) -> Position {
    let mut random = Rng::with_seed(seed);
    let mut attempt = || {
        let mut board = Board::EMPTY;
        let (mut rank, stride) = (random.usize(1..6), random.usize(1..3));
        for file in (random.usize(..stride)..8).step_by(stride) {
            if stride == 1 {
                rank = if rank == 1 || rank < 5 && random.bool() { rank + 1 } else { rank - 1 };
            }
            for color in Color::ALL.into_iter().filter(|_| random.u8(..40) > 0) {
                board.set(
                    Square::ALL[(rank + color.index()) * 8 + file],
                    Some(Role::Pawn.of(color)),
                );
            }
        }
        for color in Color::ALL {
            let extras =
                [Role::Bishop, Role::Bishop, Role::Pawn, Role::Pawn, Role::ALL[random.usize(..5)]];
            let roles: Vec<Role> =
                extras.into_iter().filter(|_| random.u8(..4) == 0).chain([Role::King]).collect();
            for role in roles {
                let pawns = board.by_piece(Role::Pawn.of(color));
                let behind = (0..7).fold(pawns, |behind, _| behind | behind.forward(!color));
                let squares = if random.u8(..5) > 0 { behind } else { Bitboard::ALL };
                board.set(random.choice(squares - board.occupied())?, Some(role.of(color)));
            }
        }
        Setup { turn: Color::ALL[random.usize(..2)], ..Setup::new(board) }.validate_relaxed().ok()
    };
    std::iter::repeat_with(&mut attempt).flatten().next().expect("the iterator is endless")
}

/// A legal position of an ending such as `KRvKP`, with either colour for either side. Now and then
/// a pawn has just made a double step.
pub fn random_ending(name: &str, seed: u64) -> Position {
    let mut random = fastrand::Rng::with_seed(seed);
    loop {
        let first = Color::ALL[random.usize(..2)];
        let sides = name.split('v').zip([first, !first]);
        let men = sides.flat_map(|(letters, color)| {
            letters.chars().filter_map(Role::from_char).map(move |role| role.of(color))
        });
        let mut setup = Setup::new(men.map(|man| (Square::ALL[random.usize(..64)], man)).collect());
        setup.turn = Color::ALL[random.usize(..2)];
        if let Ok(position) = setup.validate_relaxed()
            && position.board().occupied().len() == name.len() - 1
        {
            let mut after =
                position.legal_moves().into_iter().map(|mv| position.play_unchecked(mv));
            return after.find(|next| next.en_passant().is_some()).unwrap_or(position);
        }
    }
}
