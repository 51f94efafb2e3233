//! Guesses at how far a position is from mate, to order a search.

use xadrez_board::{Bitboard, Color, Position, Rank, Role, Square, attacks};

use super::plan::Plan;

pub(super) enum Guide {
    /// Towards any mate.
    General,
    /// Towards one mating picture.
    Plan(Plan),
}

impl Guide {
    /// Lower is sooner. `wear` holds logarithms of how often the move and the pawns have been tried.
    #[inline]
    pub(super) fn priority(
        &self,
        position: &Position,
        winner: Color,
        [piece_wear, structure_wear]: [u32; 2],
    ) -> u32 {
        match self {
            Self::General => general(position, winner) + 4 * piece_wear + 4 * structure_wear,
            Self::Plan(plan) => 4 * plan.distance(position) + 2 * piece_wear + structure_wear,
        }
    }
}

/// Get a strong piece, bring the men together, and take away the king's squares.
fn general(position: &Position, winner: Color) -> u32 {
    let board = position.board();
    let (king, ours) = (position.king(!winner), board.by_color(winner));
    let pawns = ours & board.by_role(Role::Pawn);
    let heavy = ours & (board.by_role(Role::Queen) | board.by_role(Role::Rook));
    let road = |pawn: Square| {
        let ahead =
            attacks::between(pawn, Square::new(pawn.file(), Rank::Eighth.relative_to(winner)));
        7 - pawn.rank().relative_to(winner) as u32
            + 4 * u32::from((ahead & board.by_role(Role::Pawn)).any())
    };
    let promotion =
        if heavy.any() { 0 } else { 8 + 3 * pawns.into_iter().map(road).min().unwrap_or(10) };

    let mut attacked = attacks::pawns(winner, pawns);
    for role in [Role::Knight, Role::Bishop, Role::Rook, Role::Queen, Role::King] {
        for from in ours & board.by_role(role) {
            attacked |= attacks::piece(role.of(winner), from, board.occupied() - king);
        }
    }
    let flights: Bitboard = attacks::king(king) - attacked - board.by_color(!winner);
    promotion
        + 3 * flights.len() as u32
        + king.distance(position.king(winner))
        + u32::from(!attacked.contains(king))
}
