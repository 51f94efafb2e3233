//! What the network should say of each position: the expected points of the side to move.

use xadrez_board::{Bitboard, Board, Color, Position, Role};
use xadrez_search::training::SCALE;

use crate::data::Sample;

/// A position with its target, in little memory. It is turned so that White is to move.
#[derive(Clone, Copy)]
#[repr(Rust, packed)]
pub(crate) struct Example {
    /// Black's pieces, and the three bits of each piece's role, counted from 1.
    bits: [u64; 4],
    pub(crate) points: f32,
}

impl Example {
    pub(crate) fn new(position: &Position, points: f32) -> Self {
        let (board, us) = (position.board(), position.turn());
        let [pawns, knights, bishops, rooks, queens, kings] = Role::ALL.map(|it| board.by_role(it));
        let bits = [
            board.by_color(!us),
            pawns | bishops | queens,
            knights | bishops | kings,
            rooks | queens | kings,
        ];
        let turned = |bits: Bitboard| if us == Color::White { bits.0 } else { bits.0.swap_bytes() };
        Self { bits: bits.map(turned), points }
    }

    #[inline(always)]
    pub(crate) fn board(&self) -> Board {
        let ([black, bits @ ..], mut board) = ({ self.bits }.map(Bitboard), Board::EMPTY);
        for role in Role::ALL {
            let bit =
                |at: usize| if (role.index() + 1) >> at & 1 == 1 { bits[at] } else { !bits[at] };
            let pieces = bit(0) & bit(1) & bit(2);
            board = board.with(role.of(Color::White), pieces - black);
            board = board.with(role.of(Color::Black), pieces & black);
        }
        board
    }
}

/// How a target is blended from the scores of a game and its result.
#[derive(clap::Args, Clone, Copy, Debug)]
pub(crate) struct Blend {
    /// The share of the game's result in a target; the rest is the search's score
    #[arg(long, value_name = "SHARE", default_value_t = 0.05)]
    pub(crate) result_share: f32,

    /// Average a score with those that follow in its game, whose weight falls by this factor with
    /// each ply, as in TD(λ). With 0 it stands alone
    #[arg(long, value_name = "FACTOR", default_value_t = 0.7)]
    pub(crate) lambda: f32,
}

pub(crate) fn expected_points(lead: f32) -> f32 {
    1.0 / (1.0 + (-lead).exp())
}

impl Blend {
    /// The examples of a shard, from its last position to its first.
    pub(crate) fn examples(self, shard: &[Sample]) -> anyhow::Result<Vec<Example>> {
        let mut examples = Vec::with_capacity(shard.len());
        // The ply of the next position, with White's result and White's averaged score there.
        let mut next: Option<(i32, f32, f32)> = None;
        for sample in shard.iter().rev() {
            let position = sample.position()?;
            let turned =
                |points| if position.turn() == Color::White { points } else { 1.0 - points };
            let ply = 2 * position.fullmove_number() as i32 + position.turn().index() as i32;
            let result = turned(sample.points());
            let score = turned(expected_points(f32::from(sample.centipawns()) / f32::from(SCALE)));
            let (plies, later) = match next {
                Some((next_ply, next_result, later)) if next_ply > ply && next_result == result => {
                    (next_ply - ply, later)
                }
                // The game ends here.
                _ => (1, result),
            };
            let averaged = score + self.lambda.powi(plies) * (later - score);
            next = Some((ply, result, averaged));
            let points = turned(averaged + self.result_share * (result - averaged));
            examples.push(Example::new(&position, points));
        }
        Ok(examples)
    }
}

#[cfg(test)]
mod tests {
    use xadrez_board::Outcome;

    use super::*;

    #[test]
    fn later_scores_count_within_a_game_only() {
        let sample = |turn_and_move: &str, centipawns, outcome| {
            let position = format!("4k3/p7/8/8/8/8/P7/4K3 {turn_and_move}").parse().unwrap();
            Sample::new(&position, centipawns, outcome)
        };
        let won = Outcome::Win(Color::White);
        let shard = [
            sample("w - - 0 9", 0, won),
            sample("b - - 0 9", 0, won),
            sample("w - - 0 5", 0, Outcome::Draw),
        ];
        let points = |result_share, lambda| -> Vec<f32> {
            let examples = Blend { result_share, lambda }.examples(&shard).unwrap();
            examples.iter().rev().map(|example| example.points).collect()
        };
        assert_eq!(points(0.0, 0.0), [0.5, 0.5, 0.5]);
        assert_eq!(points(0.5, 0.0), [0.75, 0.25, 0.5]);
        assert_eq!(points(0.0, 0.5), [0.625, 0.25, 0.5]);
    }
}
