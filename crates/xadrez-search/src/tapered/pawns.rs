//! What depends on pawns and kings alone, and so can be cached.

use xadrez_board::{Bitboard, Board, Color, File, Role, Square, attacks};

use super::terms::*;

/// The squares ahead of these, as `color` moves.
#[inline(always)]
pub(crate) fn ahead(color: Color, squares: Bitboard) -> Bitboard {
    let spread =
        |set: u64, by: u32| set | if color == Color::White { set << by } else { set >> by };
    Bitboard([8, 16, 32].into_iter().fold(squares.forward(color).0, spread))
}

/// The pawns of `us` that no pawn can stop.
#[inline(always)]
pub(crate) fn passed(board: &Board, us: Color) -> Bitboard {
    let [ours, theirs] = [us, !us].map(|color| board.by_piece(Role::Pawn.of(color)));
    ours - ahead(!us, ours | theirs | theirs.east() | theirs.west())
}

#[inline(always)]
pub(crate) fn rank_of(square: Square, color: Color) -> usize {
    square.rank().relative_to(color).index()
}

#[inline(always)]
pub(crate) fn sign(color: Color) -> i32 {
    if color == Color::White { 1 } else { -1 }
}

/// The index in [`PLACEMENT`], for a piece whose own king is on `king`.
#[inline(always)]
pub(crate) fn placement(role: Role, square: Square, color: Color, king: Square) -> usize {
    let mirror = if king.file() < File::E { 7 } else { 0 };
    role.index() * 64 + (square.relative_to(color).index() ^ mirror)
}

fn from_edge(file: File) -> usize {
    file.index().min(7 - file.index())
}

pub(crate) fn tally_pawns(board: &Board, kings: [Square; 2], tally: &mut impl Tally) {
    for us in Color::ALL {
        tally_structure(board, us, kings, tally);
        tally_shelter(board, us, kings[us.index()], tally);
    }
}

fn tally_structure(board: &Board, us: Color, kings: [Square; 2], tally: &mut impl Tally) {
    let [ours, theirs] = [us, !us].map(|color| board.by_piece(Role::Pawn.of(color)));
    let (king, enemy_king) = (kings[us.index()], kings[(!us).index()]);
    let (passed, sign) = (passed(board, us), sign(us));
    let beside = |squares: Bitboard| squares.east() | squares.west();
    for square in ours {
        let (pawn, rank, edge) =
            (Bitboard::from(square), rank_of(square, us), from_edge(square.file()));
        let (path, stop) = (ahead(us, pawn), pawn.forward(us));
        let is_unopposed = (path & theirs).is_empty();
        let is_supported = (attacks::pawn(!us, square) & ours).any();
        let helpers = ours & beside(ahead(!us, stop));
        let mut add = |term, index, holds: bool| tally.add(term, index, sign * i32::from(holds));

        add(MATERIAL, Role::Pawn.index(), true);
        add(PLACEMENT, placement(Role::Pawn, square, us, king), true);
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
            tally.add(PASSED_OWN_KING, rank, sign * (king.distance(stop).min(5) as i32 - 3));
            tally.add(
                PASSED_ENEMY_KING,
                rank,
                sign * (enemy_king.distance(stop).min(5) as i32 - 3),
            );
        } else {
            add(CANDIDATE, rank, is_unopposed && helpers.len() >= (beside(path) & theirs).len());
        }
    }
    tally.add(PLACEMENT, placement(Role::King, king, us, king), sign);
}

fn tally_shelter(board: &Board, us: Color, king: Square, tally: &mut impl Tally) {
    let in_front = ahead(us, king.rank().into()) | king.rank();
    let middle = king.file().index().clamp(1, 6);
    for &file in &File::ALL[middle - 1..=middle + 1] {
        let [own, enemy] = [us, !us].map(|color| {
            let pawns = board.by_piece(Role::Pawn.of(color)) & in_front & file;
            pawns.into_iter().map(|square| rank_of(square, us)).min().unwrap_or(0)
        });
        let is_blocked = own != 0 && enemy == own + 1;
        tally.add(SHELTER, 8 * from_edge(file) + own, sign(us));
        tally.add(STORM, 32 * usize::from(is_blocked) + 8 * from_edge(file) + enemy, sign(us));
    }
}
