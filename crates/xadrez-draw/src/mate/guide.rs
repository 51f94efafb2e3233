//! Heuristics for how far a position is from mate, to order a search.

use xadrez_board::{Bitboard, Color, Position, Rank, Role, Square, attacks};

use super::plan::Plan;

pub(super) enum Guide {
    /// Towards any mate.
    General,
    /// Towards one mating pattern.
    Plan(Plan),
}

impl Guide {
    /// Positions with a lower number are expanded first. The array holds the logarithms of how often
    /// the move and the pawn structure have been visited.
    #[inline]
    pub(super) fn priority(
        &self,
        position: &Position,
        winner: Color,
        [move_visits, structure_visits]: [u32; 2],
    ) -> u32 {
        match self {
            Self::General => general(position, winner) + 4 * move_visits + 4 * structure_visits,
            Self::Plan(plan) => 4 * plan.distance(position) + 2 * move_visits + structure_visits,
        }
    }
}

/// Rewards getting a rook or a queen, bringing the kings together, and covering the flight squares.
fn general(position: &Position, winner: Color) -> u32 {
    let board = position.board();
    let (king, ours) = (position.king(!winner), board.by_color(winner));
    let pawns = ours & board.by_role(Role::Pawn);
    let heavy = ours & (board.by_role(Role::Queen) | board.by_role(Role::Rook));
    let promotion_distance = |pawn: Square| {
        let ahead =
            attacks::between(pawn, Square::new(pawn.file(), Rank::Eighth.relative_to(winner)));
        7 - pawn.rank().relative_to(winner) as u32
            + 4 * u32::from((ahead & board.by_role(Role::Pawn)).any())
    };
    let promotion = if heavy.any() {
        0
    } else {
        8 + 3 * pawns.into_iter().map(promotion_distance).min().unwrap_or(10)
    };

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
