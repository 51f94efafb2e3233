//! The terms that depend only on pawns and kings, and so can be kept in the pawn hash table.

use xadrez_board::{Bitboard, Board, Color, File, Role, Square, attacks};

use super::terms::*;

/// The squares ahead of these, as `color` moves.
#[inline]
pub(crate) fn front_span(color: Color, squares: Bitboard) -> Bitboard {
    let spread =
        |set: u64, by: u32| set | if color == Color::White { set << by } else { set >> by };
    Bitboard([8, 16, 32].into_iter().fold(squares.forward(color).0, spread))
}

/// The pawns of `us` that no pawn can stop.
#[inline]
pub(crate) fn passed(board: &Board, us: Color) -> Bitboard {
    let [ours, theirs] = [us, !us].map(|color| board.by_piece(Role::Pawn.of(color)));
    ours - front_span(!us, ours | theirs | theirs.east() | theirs.west())
}

#[inline]
pub(crate) fn relative_rank(square: Square, color: Color) -> usize {
    square.rank().relative_to(color).index()
}

#[inline]
pub(crate) fn sign(color: Color) -> i32 {
    if color == Color::White { 1 } else { -1 }
}

/// The index in [`PLACEMENT`], for a piece whose own king is on `king`.
#[inline]
pub(crate) fn piece_square_index(role: Role, square: Square, color: Color, king: Square) -> usize {
    let mirror = if king.file() < File::E { 7 } else { 0 };
    role.index() * 64 + (square.relative_to(color).index() ^ mirror)
}

fn edge_distance(file: File) -> usize {
    file.index().min(7 - file.index())
}

pub(crate) fn evaluate_pawns(
    board: &Board,
    kings: [Square; 2],
    accumulator: &mut impl Accumulator,
) {
    for us in Color::ALL {
        evaluate_pawn_structure(board, us, kings, accumulator);
        evaluate_king_shelter(board, us, kings[us.index()], accumulator);
    }
}

fn evaluate_pawn_structure(
    board: &Board,
    us: Color,
    kings: [Square; 2],
    accumulator: &mut impl Accumulator,
) {
    let [ours, theirs] = [us, !us].map(|color| board.by_piece(Role::Pawn.of(color)));
    let (king, enemy_king) = (kings[us.index()], kings[(!us).index()]);
    let (passed, sign) = (passed(board, us), sign(us));
    let beside = |squares: Bitboard| squares.east() | squares.west();
    for square in ours {
        let (pawn, rank, edge) =
            (Bitboard::from(square), relative_rank(square, us), edge_distance(square.file()));
        let (path, stop) = (front_span(us, pawn), pawn.forward(us));
        let is_unopposed = (path & theirs).is_empty();
        let is_supported = (attacks::pawn(!us, square) & ours).any();
        let helpers = ours & beside(front_span(!us, stop));
        let mut add =
            |term, index, holds: bool| accumulator.add(term, index, sign * i32::from(holds));

        add(MATERIAL, Role::Pawn.index(), true);
        add(PLACEMENT, piece_square_index(Role::Pawn, square, us, king), true);
        add(DOUBLED, edge, (path & ours).any());
        add(PHALANX, rank, (pawn.east() & ours).any());
        add(SUPPORTED, rank, is_supported);
        if (beside(square.file().into()) & ours).is_empty() {
            add(ISOLATED, 2 * edge + usize::from(is_unopposed), true);
        } else {
            let is_held_back = (stop & attacks::pawns(!us, theirs)).any();
            add(BACKWARD, usize::from(is_unopposed), helpers.is_empty() && is_held_back);
        }

        if let Some(stop) = stop.first().filter(|_| passed.contains(square)) {
            add(PASSED, rank, true);
            add(PASSED_SUPPORTED, rank, is_supported);
            accumulator.add(PASSED_OWN_KING, rank, sign * (king.distance(stop).min(5) as i32 - 3));
            accumulator.add(
                PASSED_ENEMY_KING,
                rank,
                sign * (enemy_king.distance(stop).min(5) as i32 - 3),
            );
        } else {
            add(CANDIDATE, rank, is_unopposed && helpers.len() >= (beside(path) & theirs).len());
        }
    }
    accumulator.add(PLACEMENT, piece_square_index(Role::King, king, us, king), sign);
}

fn evaluate_king_shelter(
    board: &Board,
    us: Color,
    king: Square,
    accumulator: &mut impl Accumulator,
) {
    let in_front = front_span(us, king.rank().into()) | king.rank();
    let middle = king.file().index().clamp(1, 6);
    for &file in &File::ALL[middle - 1..=middle + 1] {
        let [own, enemy] = [us, !us].map(|color| {
            let pawns = board.by_piece(Role::Pawn.of(color)) & in_front & file;
            pawns.into_iter().map(|square| relative_rank(square, us)).min().unwrap_or(0)
        });
        let is_blocked = own != 0 && enemy == own + 1;
        accumulator.add(SHELTER, 8 * edge_distance(file) + own, sign(us));
        accumulator.add(
            STORM,
            32 * usize::from(is_blocked) + 8 * edge_distance(file) + enemy,
            sign(us),
        );
    }
}
