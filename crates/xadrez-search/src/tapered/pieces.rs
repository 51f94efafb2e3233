//! What depends on the pieces: their activity, attacks on the king, threats and the way of passed pawns.

use xadrez_board::{Bitboard, Board, Color, Position, Rank, Role, attacks};

use super::{
    pawns::{ahead, passed, placement, rank_of, sign},
    terms::*,
};

/// The files c to f.
const CENTRE: Bitboard = Bitboard(0x3c3c_3c3c_3c3c_3c3c);

/// The squares that one side attacks.
struct Reach {
    by_role: [Bitboard; 6],
    once: Bitboard,
    twice: Bitboard,
    /// The number of pieces that attack near the enemy king.
    king_attackers: usize,
}

#[inline(always)]
pub(crate) fn tally_pieces(position: &Position, tally: &mut impl Tally) {
    let white = tally_activity(position, Color::White, tally);
    let black = tally_activity(position, Color::Black, tally);
    tally_pressure(position, Color::White, &white, &black, tally);
    tally_pressure(position, Color::Black, &black, &white, tally);
    tally.add(TEMPO, 0, sign(position.turn()));
}

#[inline(always)]
fn tally_pressure(
    position: &Position,
    us: Color,
    ours: &Reach,
    theirs: &Reach,
    tally: &mut impl Tally,
) {
    tally_king_attack(position, us, ours, theirs, tally);
    tally_threats(position.board(), us, ours, theirs, tally);
    tally_passed(position, us, ours, theirs, tally);
}

/// The squares around a king, and one rank further ahead.
#[inline(always)]
fn king_zone(position: &Position, color: Color) -> Bitboard {
    let ring = attacks::king(position.king(color));
    ring | ring.forward(color)
}

#[inline(always)]
fn tally_activity(position: &Position, us: Color, tally: &mut impl Tally) -> Reach {
    let (board, king) = (position.board(), position.king(us));
    let pawns = board.by_piece(Role::Pawn.of(us));
    let (by_pawns, by_king) = (attacks::pawns(us, pawns), attacks::king(king));
    let mut reach = Reach {
        by_role: [
            by_pawns,
            Bitboard::EMPTY,
            Bitboard::EMPTY,
            Bitboard::EMPTY,
            Bitboard::EMPTY,
            by_king,
        ],
        once: by_pawns | by_king,
        twice: by_pawns & by_king | (pawns.east() & pawns.west()).forward(us),
        king_attackers: 0,
    };
    tally_role(position, Role::Knight, us, &mut reach, tally);
    tally_role(position, Role::Bishop, us, &mut reach, tally);
    tally_role(position, Role::Rook, us, &mut reach, tally);
    tally_role(position, Role::Queen, us, &mut reach, tally);

    let bishops = board.by_piece(Role::Bishop.of(us));
    let has_pair = (bishops & Bitboard::LIGHT).any() && (bishops & Bitboard::DARK).any();
    tally.add(BISHOP_PAIR, 0, sign(us) * i32::from(has_pair));
    let minors = bishops | board.by_piece(Role::Knight.of(us));
    let sheltered = minors.forward(us) & board.by_role(Role::Pawn);
    tally.add(MINOR_BEHIND_PAWN, 0, sign(us) * sheltered.len() as i32);
    let contested = attacks::pawns(!us, board.by_piece(Role::Pawn.of(!us)));
    tally.add(SPACE, 0, sign(us) * ((ahead(!us, pawns) & CENTRE) - contested).len() as i32);
    for square in position.pinned(us) {
        tally.add(PINNED, board.role_at(square).map_or(0, Role::index).min(4), sign(us));
    }
    reach
}

#[inline(always)]
fn tally_role(
    position: &Position,
    role: Role,
    us: Color,
    reach: &mut Reach,
    tally: &mut impl Tally,
) {
    let (board, sign, kind) = (position.board(), sign(us), role.index() - 1);
    let (king, enemy_king) = (position.king(us), position.king(!us));
    let (pawns, enemy_pawns) =
        (board.by_piece(Role::Pawn.of(us)), board.by_piece(Role::Pawn.of(!us)));
    let contested = attacks::pawns(!us, enemy_pawns);
    let blocked = pawns & board.occupied().forward(!us);
    let room = !(contested | blocked | king);
    // Pieces that stand behind one another on a line attack together.
    let queens = board.by_piece(Role::Queen.of(us));
    let solid = board.occupied() - queens;

    for square in board.by_piece(role.of(us)) {
        let seen = match role {
            Role::Knight => attacks::knight(square),
            Role::Bishop => attacks::bishop(square, solid),
            Role::Rook => attacks::rook(square, solid - board.by_piece(Role::Rook.of(us))),
            _ => attacks::queen(square, board.occupied()),
        };
        reach.by_role[role.index()] |= seen;
        reach.twice |= reach.once & seen;
        reach.once |= seen;
        let near_king = seen & king_zone(position, !us);
        reach.king_attackers += usize::from(near_king.any());

        tally.add(MATERIAL, role.index(), sign);
        tally.add(PLACEMENT, placement(role, square, us, king), sign);
        tally.add(MOBILITY, 28 * kind + (seen & room).len(), sign);
        tally.add(NEAR_OWN_KING, 8 * kind + square.distance(king) as usize, sign);
        tally.add(NEAR_ENEMY_KING, 8 * kind + square.distance(enemy_king) as usize, sign);
        tally.add(WITH_PAWNS, kind, sign * (pawns.len() as i32 - 5));
        tally.add(KING_ZONE_ATTACK, kind, sign * near_king.len() as i32);

        if role == Role::Knight || role == Role::Bishop {
            let is_outpost = (3..=5).contains(&rank_of(square, us))
                & !(contested | ahead(!us, contested)).contains(square);
            let is_guarded = reach.by_role[Role::Pawn.index()].contains(square);
            tally.add(OUTPOST, 2 * kind + usize::from(is_guarded), sign * i32::from(is_outpost));
        }
        if role == Role::Bishop {
            let shade = if square.is_light() { Bitboard::LIGHT } else { Bitboard::DARK };
            tally.add(BISHOP_PAWNS, 0, sign * ((pawns - blocked) & shade).len() as i32);
            tally.add(BISHOP_PAWNS, 1, sign * (blocked & shade).len() as i32);
        }
        if role == Role::Rook {
            let is_open = |pawns: Bitboard| (pawns & square.file()).is_empty();
            tally.add(
                ROOK_FILE,
                usize::from(is_open(enemy_pawns)),
                sign * i32::from(is_open(pawns)),
            );
        }
    }
}

#[inline(always)]
fn tally_king_attack(
    position: &Position,
    us: Color,
    ours: &Reach,
    theirs: &Reach,
    tally: &mut impl Tally,
) {
    let (board, king, sign) = (position.board(), position.king(!us), sign(us));
    let has_queen = usize::from(board.by_piece(Role::Queen.of(us)).any());
    let by_royals = theirs.by_role[Role::King.index()] | theirs.by_role[Role::Queen.index()];
    let weak = (ours.once - theirs.twice) & (by_royals | !theirs.once);
    tally.add(KING_ATTACKERS, 6 * has_queen + ours.king_attackers.min(5), sign);
    tally.add(KING_WEAK_SQUARES, 6 * has_queen + (weak & attacks::king(king)).len().min(5), sign);
    let exposure = attacks::queen(king, board.by_color(!us) | board.by_role(Role::Pawn));
    tally.add(KING_EXPOSURE, 0, sign * (has_queen * exposure.len()) as i32);

    let safe = !theirs.once | weak & ours.twice;
    let (diagonal, straight) =
        (attacks::bishop(king, board.occupied()), attacks::rook(king, board.occupied()));
    for (kind, lines) in
        [attacks::knight(king), diagonal, straight, diagonal | straight].into_iter().enumerate()
    {
        let checks = (lines & ours.by_role[kind + 1]) - board.by_color(us);
        tally.add(SAFE_CHECK, 4 * has_queen + kind, sign * (checks & safe).len().min(2) as i32);
        tally.add(UNSAFE_CHECK, kind, sign * i32::from((checks - safe).any()));
    }
}

#[inline(always)]
fn tally_threats(board: &Board, us: Color, ours: &Reach, theirs: &Reach, tally: &mut impl Tally) {
    let men = board.by_color(!us) - board.by_role(Role::King);
    let contested = theirs.by_role[Role::Pawn.index()];
    let guarded = contested | theirs.twice | (theirs.once - ours.twice);
    for square in men & ours.once {
        let victim = board.role_at(square).map_or(0, Role::index);
        let attacker = ours.by_role.iter().position(|seen| seen.contains(square)).unwrap_or(0);
        let index = (attacker * 5 + victim) * 2 + usize::from(guarded.contains(square));
        tally.add(THREAT, index, sign(us));
    }

    let steps = board.by_piece(Role::Pawn.of(us)).forward(us) - board.occupied();
    let leaps = (steps & Rank::Third.relative_to(us)).forward(us) - board.occupied();
    let pushes = ((steps | leaps) - contested) & (ours.once | !theirs.once);
    let targets = attacks::pawns(us, pushes) & (men - board.by_role(Role::Pawn));
    tally.add(PAWN_PUSH_THREAT, 0, sign(us) * targets.len() as i32);
}

#[inline(always)]
fn tally_passed(
    position: &Position,
    us: Color,
    ours: &Reach,
    theirs: &Reach,
    tally: &mut impl Tally,
) {
    let board = position.board();
    let has_only_pawns = !(board.by_color(!us) - board.by_role(Role::Pawn)).has_several();
    for square in passed(board, us) {
        let (pawn, rank) = (Bitboard::from(square), rank_of(square, us));
        let (path, stop) = (ahead(us, pawn), pawn.forward(us));
        let is_free = (stop & board.occupied()).is_empty();
        let behind = attacks::rook(square, board.occupied()) & ahead(!us, pawn);
        let mut add =
            |term, index, holds: bool| tally.add(term, index, sign(us) * i32::from(holds));
        add(PASSED_BLOCKED, rank, !is_free);
        add(PASSED_STOP_SAFE, rank, is_free & (stop & (theirs.once - ours.once)).is_empty());
        add(PASSED_PATH_SAFE, rank, (path & (theirs.once | board.by_color(!us))).is_empty());
        add(PASSED_ROOK_BEHIND, rank, (behind & board.by_piece(Role::Rook.of(us))).any());
        if has_only_pawns && let Some(goal) = (path & Rank::Eighth.relative_to(us)).first() {
            let steps = path.len().min(5) as u32 + u32::from(position.turn() != us);
            add(PASSED_UNSTOPPABLE, 0, position.king(!us).distance(goal) > steps);
        }
    }
}
