//! How a game of a variant stands, in the terms that `xadrez-judge` has for chess.

use xadrez_board::{Color, Outcome};
use xadrez_draw::{Claim, Ending, Status};
use xadrez_variant::{Rules, VariantPly, VariantPosition};

/// The end of a line of legal plies.
#[derive(Clone, Copy, Debug)]
pub struct Standing {
    /// The last position.
    pub position: VariantPosition,
    /// How often it has stood, this time included.
    pub repetitions: usize,
}

impl Standing {
    /// Plays the plies, which must be legal.
    pub fn after(start: VariantPosition, plies: &[VariantPly]) -> Self {
        let (mut position, mut earlier) = (start, Vec::with_capacity(plies.len()));
        for ply in plies {
            earlier.push(position);
            ply.advance_unchecked(&mut position);
        }
        Self { position, repetitions: position.repetitions(&earlier) }
    }

    /// The status by repetition and the count of moves alone.
    fn by_counts(&self, rules: xadrez_draw::Rules) -> Status {
        // Crazyhouse has no fifty-move rule, as its material never dwindles.
        let is_counted = self.position.rules() != Rules::Crazyhouse;
        let clock = if is_counted { self.position.halfmove_clock() } else { 0 };
        let claim = match (self.repetitions, clock) {
            (5.., _) => return Status::Over(Ending::Fivefold),
            (_, 150..) => return Status::Over(Ending::SeventyFive),
            (3.., _) => Claim::Threefold,
            (_, 100..) => Claim::Fifty,
            _ => return Status::Ongoing,
        };
        if rules == xadrez_draw::Rules::Online {
            Status::Over(Ending::Unclaimed(claim))
        } else {
            Status::Claimable(claim)
        }
    }

    /// The name of the status, and the result if the game is over.
    pub fn status(&self, rules: xadrez_draw::Rules) -> (String, Option<Outcome>) {
        match self.position.ending() {
            Some(ending) => (ending.to_string().replace(' ', "-"), Some(ending.outcome())),
            None => (self.by_counts(rules).name().into(), self.by_counts(rules).outcome()),
        }
    }

    /// Whether a side can still win, where the end of the game or the material shows it.
    pub fn can_win(&self, color: Color) -> Option<bool> {
        match self.position.outcome() {
            Some(outcome) => Some(outcome.winner() == Some(color)),
            None => self.position.has_insufficient_material(color).then_some(false),
        }
    }
}
