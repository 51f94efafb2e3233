//! The terms that depend on the pieces: activity, king attacks, threats, and the paths of passed
//! pawns.

use xadrez_board::{Bitboard, Board, Color, Position, Rank, Role, attacks};

use super::{
    pawns::{front_span, passed, piece_square_index, relative_rank, sign},
    terms::*,
};

/// The files c to f.
const CENTRE: Bitboard = Bitboard(0x3c3c_3c3c_3c3c_3c3c);

/// The squares that one side attacks.
struct AttackInfo {
    by_role: [Bitboard; 6],
    all: Bitboard,
    twice: Bitboard,
    /// The number of pieces that attack near the enemy king.
    king_attackers: usize,
}

#[inline(always)]
pub(crate) fn evaluate_pieces(position: &Position, accumulator: &mut impl Accumulator) {
    let white = evaluate_activity(position, Color::White, accumulator);
    let black = evaluate_activity(position, Color::Black, accumulator);
    evaluate_attacks(position, Color::White, &white, &black, accumulator);
    evaluate_attacks(position, Color::Black, &black, &white, accumulator);
    accumulator.add(TEMPO, 0, sign(position.turn()));
}

#[inline(always)]
fn evaluate_attacks(
    position: &Position,
    us: Color,
    ours: &AttackInfo,
    theirs: &AttackInfo,
    accumulator: &mut impl Accumulator,
) {
    evaluate_king_attack(position, us, ours, theirs, accumulator);
    evaluate_threats(position.board(), us, ours, theirs, accumulator);
    evaluate_passed_pawns(position, us, ours, theirs, accumulator);
}

/// The squares around a king, and one rank further ahead.
#[inline]
fn king_zone(position: &Position, color: Color) -> Bitboard {
    let ring = attacks::king(position.king(color));
    ring | ring.forward(color)
}

#[inline(always)]
fn evaluate_activity(
    position: &Position,
    us: Color,
    accumulator: &mut impl Accumulator,
) -> AttackInfo {
    let (board, king) = (position.board(), position.king(us));
    let pawns = board.by_piece(Role::Pawn.of(us));
    let (by_pawns, by_king) = (attacks::pawns(us, pawns), attacks::king(king));
    let mut attack_info = AttackInfo {
        by_role: [
            by_pawns,
            Bitboard::EMPTY,
            Bitboard::EMPTY,
            Bitboard::EMPTY,
            Bitboard::EMPTY,
            by_king,
        ],
        all: by_pawns | by_king,
        twice: by_pawns & by_king | (pawns.east() & pawns.west()).forward(us),
        king_attackers: 0,
    };
    evaluate_role(position, Role::Knight, us, &mut attack_info, accumulator);
    evaluate_role(position, Role::Bishop, us, &mut attack_info, accumulator);
    evaluate_role(position, Role::Rook, us, &mut attack_info, accumulator);
    evaluate_role(position, Role::Queen, us, &mut attack_info, accumulator);

    let bishops = board.by_piece(Role::Bishop.of(us));
    let has_pair = (bishops & Bitboard::LIGHT).any() && (bishops & Bitboard::DARK).any();
    accumulator.add(BISHOP_PAIR, 0, sign(us) * i32::from(has_pair));
    let minors = bishops | board.by_piece(Role::Knight.of(us));
    let sheltered = minors.forward(us) & board.by_role(Role::Pawn);
    accumulator.add(MINOR_BEHIND_PAWN, 0, sign(us) * sheltered.len() as i32);
    let enemy_pawn_attacks = attacks::pawns(!us, board.by_piece(Role::Pawn.of(!us)));
    accumulator.add(
        SPACE,
        0,
        sign(us) * ((front_span(!us, pawns) & CENTRE) - enemy_pawn_attacks).len() as i32,
    );
    for square in position.pinned(us) {
        accumulator.add(PINNED, board.role_at(square).map_or(0, Role::index).min(4), sign(us));
    }
    attack_info
}

#[inline(always)]
fn evaluate_role(
    position: &Position,
    role: Role,
    us: Color,
    attack_info: &mut AttackInfo,
    accumulator: &mut impl Accumulator,
) {
    let (board, sign, kind) = (position.board(), sign(us), role.index() - 1);
    let (king, enemy_king) = (position.king(us), position.king(!us));
    let (pawns, enemy_pawns) =
        (board.by_piece(Role::Pawn.of(us)), board.by_piece(Role::Pawn.of(!us)));
    let enemy_pawn_attacks = attacks::pawns(!us, enemy_pawns);
    let blocked = pawns & board.occupied().forward(!us);
    let mobility_area = !(enemy_pawn_attacks | blocked | king);
    // X-rays: pieces in a battery attack through one another.
    let queens = board.by_piece(Role::Queen.of(us));
    let x_ray_blockers = board.occupied() - queens;

    for square in board.by_piece(role.of(us)) {
        let attacked = match role {
            Role::Knight => attacks::knight(square),
            Role::Bishop => attacks::bishop(square, x_ray_blockers),
            Role::Rook => attacks::rook(square, x_ray_blockers - board.by_piece(Role::Rook.of(us))),
            _ => attacks::queen(square, board.occupied()),
        };
        attack_info.by_role[role.index()] |= attacked;
        attack_info.twice |= attack_info.all & attacked;
        attack_info.all |= attacked;
        let near_king = attacked & king_zone(position, !us);
        attack_info.king_attackers += usize::from(near_king.any());

        accumulator.add(MATERIAL, role.index(), sign);
        accumulator.add(PLACEMENT, piece_square_index(role, square, us, king), sign);
        accumulator.add(MOBILITY, 28 * kind + (attacked & mobility_area).len(), sign);
        accumulator.add(NEAR_OWN_KING, 8 * kind + square.distance(king) as usize, sign);
        accumulator.add(NEAR_ENEMY_KING, 8 * kind + square.distance(enemy_king) as usize, sign);
        accumulator.add(WITH_PAWNS, kind, sign * (pawns.len() as i32 - 5));
        accumulator.add(KING_ZONE_ATTACK, kind, sign * near_king.len() as i32);

        if role == Role::Knight || role == Role::Bishop {
            let is_outpost = (3..=5).contains(&relative_rank(square, us))
                & !(enemy_pawn_attacks | front_span(!us, enemy_pawn_attacks)).contains(square);
            let is_guarded = attack_info.by_role[Role::Pawn.index()].contains(square);
            accumulator.add(
                OUTPOST,
                2 * kind + usize::from(is_guarded),
                sign * i32::from(is_outpost),
            );
        }
        if role == Role::Bishop {
            let square_color = if square.is_light() { Bitboard::LIGHT } else { Bitboard::DARK };
            accumulator.add(
                BISHOP_PAWNS,
                0,
                sign * ((pawns - blocked) & square_color).len() as i32,
            );
            accumulator.add(BISHOP_PAWNS, 1, sign * (blocked & square_color).len() as i32);
        }
        if role == Role::Rook {
            let is_open = |pawns: Bitboard| (pawns & square.file()).is_empty();
            accumulator.add(
                ROOK_FILE,
                usize::from(is_open(enemy_pawns)),
                sign * i32::from(is_open(pawns)),
            );
        }
    }
}

#[inline(always)]
fn evaluate_king_attack(
    position: &Position,
    us: Color,
    ours: &AttackInfo,
    theirs: &AttackInfo,
    accumulator: &mut impl Accumulator,
) {
    let (board, king, sign) = (position.board(), position.king(!us), sign(us));
    let has_queen = usize::from(board.by_piece(Role::Queen.of(us)).any());
    let by_king_or_queen = theirs.by_role[Role::King.index()] | theirs.by_role[Role::Queen.index()];
    let weak = (ours.all - theirs.twice) & (by_king_or_queen | !theirs.all);
    accumulator.add(KING_ATTACKERS, 6 * has_queen + ours.king_attackers.min(5), sign);
    accumulator.add(
        KING_WEAK_SQUARES,
        6 * has_queen + (weak & attacks::king(king)).len().min(5),
        sign,
    );
    let exposure = attacks::queen(king, board.by_color(!us) | board.by_role(Role::Pawn));
    accumulator.add(KING_EXPOSURE, 0, sign * (has_queen * exposure.len()) as i32);

    let safe = !theirs.all | weak & ours.twice;
    let (diagonal, straight) =
        (attacks::bishop(king, board.occupied()), attacks::rook(king, board.occupied()));
    for (kind, lines) in
        [attacks::knight(king), diagonal, straight, diagonal | straight].into_iter().enumerate()
    {
        let checks = (lines & ours.by_role[kind + 1]) - board.by_color(us);
        accumulator.add(
            SAFE_CHECK,
            4 * has_queen + kind,
            sign * (checks & safe).len().min(2) as i32,
        );
        accumulator.add(UNSAFE_CHECK, kind, sign * i32::from((checks - safe).any()));
    }
}

#[inline(always)]
fn evaluate_threats(
    board: &Board,
    us: Color,
    ours: &AttackInfo,
    theirs: &AttackInfo,
    accumulator: &mut impl Accumulator,
) {
    let men = board.by_color(!us) - board.by_role(Role::King);
    let enemy_pawn_attacks = theirs.by_role[Role::Pawn.index()];
    let guarded = enemy_pawn_attacks | theirs.twice | (theirs.all - ours.twice);
    for square in men & ours.all {
        let victim = board.role_at(square).map_or(0, Role::index);
        let attacker =
            ours.by_role.iter().position(|attacked| attacked.contains(square)).unwrap_or(0);
        let index = (attacker * 5 + victim) * 2 + usize::from(guarded.contains(square));
        accumulator.add(THREAT, index, sign(us));
    }

    let single_pushes = board.by_piece(Role::Pawn.of(us)).forward(us) - board.occupied();
    let double_pushes =
        (single_pushes & Rank::Third.relative_to(us)).forward(us) - board.occupied();
    let pushes = ((single_pushes | double_pushes) - enemy_pawn_attacks) & (ours.all | !theirs.all);
    let targets = attacks::pawns(us, pushes) & (men - board.by_role(Role::Pawn));
    accumulator.add(PAWN_PUSH_THREAT, 0, sign(us) * targets.len() as i32);
}

#[inline(always)]
fn evaluate_passed_pawns(
    position: &Position,
    us: Color,
    ours: &AttackInfo,
    theirs: &AttackInfo,
    accumulator: &mut impl Accumulator,
) {
    let board = position.board();
    let has_only_pawns = !(board.by_color(!us) - board.by_role(Role::Pawn)).has_several();
    for square in passed(board, us) {
        let (pawn, rank) = (Bitboard::from(square), relative_rank(square, us));
        let (path, stop) = (front_span(us, pawn), pawn.forward(us));
        let is_free = (stop & board.occupied()).is_empty();
        let behind = attacks::rook(square, board.occupied()) & front_span(!us, pawn);
        let mut add =
            |term, index, holds: bool| accumulator.add(term, index, sign(us) * i32::from(holds));
        add(PASSED_BLOCKED, rank, !is_free);
        add(PASSED_STOP_SAFE, rank, is_free & (stop & (theirs.all - ours.all)).is_empty());
        add(PASSED_PATH_SAFE, rank, (path & (theirs.all | board.by_color(!us))).is_empty());
        add(PASSED_ROOK_BEHIND, rank, (behind & board.by_piece(Role::Rook.of(us))).any());
        if has_only_pawns && let Some(goal) = (path & Rank::Eighth.relative_to(us)).first() {
            let steps = path.len().min(5) as u32 + u32::from(position.turn() != us);
            add(PASSED_UNSTOPPABLE, 0, position.king(!us).distance(goal) > steps);
        }
    }
}
