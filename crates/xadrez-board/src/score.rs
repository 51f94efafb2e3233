//! How good a position is thought to be.

use core::{cmp::Ordering, fmt, ops::Neg};

/// An engine's judgement of a position, for one side. Scores order from worst to best for that
/// side, and display as `+0.35`, `#3` or `#-2`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Score {
    /// Hundredths of a pawn.
    Centipawns(i32),
    /// The side mates in so many moves; if negative it is mated in so many, and at 0 it is mated.
    Mate(i32),
}

/// The score for the other side. `Mate(0)` has no opposite, and stays as it is.
impl Neg for Score {
    type Output = Self;

    fn neg(self) -> Self {
        match self {
            Self::Centipawns(value) => Self::Centipawns(value.saturating_neg()),
            Self::Mate(moves) => Self::Mate(moves.saturating_neg()),
        }
    }
}

impl Ord for Score {
    fn cmp(&self, other: &Self) -> Ordering {
        let rank = |score: &Self| match *score {
            Self::Centipawns(value) => (0, i64::from(value)),
            Self::Mate(moves) => (if moves > 0 { 1 } else { -1 }, -i64::from(moves)),
        };
        rank(self).cmp(&rank(other))
    }
}

impl PartialOrd for Score {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Centipawns(value) => {
                let (sign, size) = (if value < 0 { '-' } else { '+' }, value.unsigned_abs());
                write!(f, "{sign}{}.{:02}", size / 100, size % 100)
            }
            Self::Mate(moves) => write!(f, "#{moves}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Score::{Centipawns, Mate};

    #[test]
    fn scores_order_from_mated_to_mating() {
        let scores =
            [Mate(0), Mate(-1), Mate(-9), Centipawns(i32::MIN), Centipawns(5), Mate(9), Mate(1)];
        assert!(scores.is_sorted_by(|worse, better| worse < better));
        assert!(scores[1..].is_sorted_by(|worse, better| -*worse > -*better));
    }
}
