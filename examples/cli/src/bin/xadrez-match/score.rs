//! The score of a match, whose games end in any order.

use std::{collections::HashMap, fmt};

use xadrez_board::{Color, Outcome};
use xadrez_cli::standings::{Sprt, Standings};

use crate::game::Played;

/// Every finished game is counted, but only whole pairs go into the Elo difference and the test.
#[derive(Default)]
pub(crate) struct Score {
    /// A's losses, draws and wins.
    games: [u64; 3],
    /// A's and B's.
    forfeits: [u64; 2],
    /// The first games of the pairs that are not yet whole, by their rounds.
    first_games: HashMap<usize, Outcome>,
    pairs: Standings,
    sprt: Option<Sprt>,
}

impl Score {
    pub(crate) fn new(sprt: Option<Sprt>) -> Self {
        Self { sprt, ..Self::default() }
    }

    /// A has White in the odd rounds, each of which ends before the round after it.
    pub(crate) fn add(&mut self, game: &Played) {
        let a_side = if game.round % 2 == 1 { Color::White } else { Color::Black };
        self.games[match game.outcome {
            Outcome::Win(winner) => 2 * usize::from(winner == a_side),
            Outcome::Draw => 1,
        }] += 1;
        if let Some((side, _)) = game.forfeit {
            self.forfeits[usize::from(side != a_side)] += 1;
        }
        if a_side == Color::White {
            self.first_games.insert(game.round, game.outcome);
        } else if let Some(first) = self.first_games.remove(&(game.round - 1))
            && !self.is_decided()
        {
            self.pairs.add_pair([first, game.outcome]);
        }
    }

    /// Whether the test has its verdict, which later games do not change.
    pub(crate) fn is_decided(&self) -> bool {
        self.sprt.is_some_and(|sprt| sprt.verdict(&self.pairs).is_some())
    }

    /// `games=200 wins=120 draws=40 losses=40 score=70.0% elo=+147 error=45`.
    pub(crate) fn standings(&self) -> String {
        let [losses, draws, wins] = self.games;
        let games = losses + draws + wins;
        let share = if games == 0 { 0.5 } else { (2 * wins + draws) as f64 / (2 * games) as f64 };
        format!(
            "games={games} wins={wins} draws={draws} losses={losses} score={:.1}% {}",
            100.0 * share,
            self.pairs.elo_difference()
        )
    }
}

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} forfeits={},{}", self.standings(), self.forfeits[0], self.forfeits[1])?;
        self.sprt.map_or(Ok(()), |sprt| write!(f, " {}", sprt.summary(&self.pairs)))
    }
}
