//! The statistics of a match. The two games of an opening are one sample, since they are not independent.

use std::{fmt, str::FromStr};

use xadrez_board::{Color, Outcome};

/// The results so far, for the first player.
#[derive(Clone, Copy, Debug, Default)]
pub struct Standings {
    /// Losses, draws and wins.
    games: [u64; 3],
    /// Pairs by their half points.
    pairs: [u64; 5],
}

/// An estimate of how much stronger the first player is. It displays as `elo=+147 error=45`.
#[derive(Clone, Copy, Debug)]
pub struct EloDifference {
    elo: f64,
    /// Half the width of the 95% confidence interval.
    error: f64,
}

impl fmt::Display for EloDifference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "elo={:+.0} error={:.0}", self.elo, self.error)
    }
}

fn elo(score: f64) -> f64 {
    let score = score.clamp(0.0, 1.0);
    400.0 * (score / (1.0 - score)).log10()
}

fn expected_score(elo: f64) -> f64 {
    1.0 / (1.0 + 10_f64.powf(-elo / 400.0))
}

impl Standings {
    /// Adds two games, in the first of which the first player had White.
    pub fn add_pair(&mut self, outcomes: [Outcome; 2]) {
        let mut sum = 0;
        for (outcome, side) in outcomes.into_iter().zip(Color::ALL) {
            let half_points = match outcome {
                Outcome::Win(winner) => 2 * usize::from(winner == side),
                Outcome::Draw => 1,
            };
            self.games[half_points] += 1;
            sum += half_points;
        }
        self.pairs[sum] += 1;
    }

    /// The number of games.
    pub fn games(&self) -> u64 {
        self.games.iter().sum()
    }

    /// The Elo difference that the results so far point to.
    pub fn elo_difference(&self) -> EloDifference {
        let (mean, variance) = self.estimate();
        let margin = 1.96 * variance.sqrt();
        EloDifference { elo: elo(mean), error: (elo(mean + margin) - elo(mean - margin)) / 2.0 }
    }

    /// The mean score, and the variance of that mean.
    fn estimate(&self) -> (f64, f64) {
        let count = self.games().max(2) as f64 / 2.0;
        let scores =
            || self.pairs.iter().zip(0..).map(|(&pairs, sum)| (pairs as f64, f64::from(sum) / 4.0));
        let mean = if self.games() == 0 {
            0.5
        } else {
            scores().map(|(pairs, score)| pairs * score).sum::<f64>() / count
        };
        // One imagined pair, spread over all results, keeps a few equal ones from looking certain.
        let squares: f64 =
            scores().map(|(pairs, score)| (pairs + 0.2) * (score - mean).powi(2)).sum();
        (mean, squares / (count + 1.0) / count)
    }
}

/// `games=200 wins=120 draws=40 losses=40 score=70.0% elo=+147 error=45`.
impl fmt::Display for Standings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ((mean, _), [losses, draws, wins]) = (self.estimate(), self.games);
        write!(
            f,
            "games={} wins={wins} draws={draws} losses={losses} score={:.1}% {}",
            self.games(),
            100.0 * mean,
            self.elo_difference(),
        )
    }
}

/// A sequential test of two guesses at the Elo difference, with both kinds of error at 5%.
#[derive(Clone, Copy, Debug)]
pub struct Sprt([f64; 2]);

impl Sprt {
    /// The logarithm of the likelihood ratio, in the normal approximation.
    fn evidence(self, standings: &Standings) -> f64 {
        let ((mean, variance), [low, high]) = (standings.estimate(), self.0.map(expected_score));
        (high - low) * (2.0 * mean - low - high) / (2.0 * variance)
    }

    /// Whether the higher guess is the one accepted, once either is.
    pub fn verdict(self, standings: &Standings) -> Option<bool> {
        let evidence = self.evidence(standings);
        // The approximation needs some games.
        (standings.games() >= 16 && evidence.abs() >= (0.95_f64 / 0.05).ln())
            .then_some(evidence > 0.0)
    }

    /// `llr=2.97 sprt=H1`.
    pub fn summary(self, standings: &Standings) -> String {
        let verdict = self
            .verdict(standings)
            .map_or("undecided", |is_high| if is_high { "H1" } else { "H0" });
        format!("llr={:.2} sprt={verdict}", self.evidence(standings))
    }
}

impl FromStr for Sprt {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let bound = |word: &str| word.trim().parse().ok().filter(|elo: &f64| elo.abs() <= 1000.0);
        let bounds = text.split_once(',').and_then(|(low, high)| Some([bound(low)?, bound(high)?]));
        bounds
            .filter(|[low, high]| low < high)
            .map(Self)
            .ok_or("expected a lower and a higher Elo, as 0,10")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A pair of games by a player who is so much stronger, with no draws.
    fn play_pair(standings: &mut Standings, elo: f64, random: &mut fastrand::Rng) {
        standings.add_pair(Color::ALL.map(|side| {
            Outcome::Win(if random.f64() < expected_score(elo) { side } else { !side })
        }));
    }

    #[test]
    fn the_error_covers_the_truth_nineteen_times_in_twenty() {
        let mut random = fastrand::Rng::with_seed(1);
        let covers = |_: &u32| {
            let mut standings = Standings::default();
            (0..100).for_each(|_| play_pair(&mut standings, 100.0, &mut random));
            let EloDifference { elo, error } = standings.elo_difference();
            (elo - 100.0).abs() <= error
        };
        assert!((930..=970).contains(&(0..1000).filter(covers).count()));
    }

    #[test]
    fn the_test_errs_about_once_in_twenty() {
        let (sprt, mut random) = (Sprt([0.0, 40.0]), fastrand::Rng::with_seed(2));
        for (elo, truth) in [(0.0, false), (40.0, true)] {
            let errs = |_: &u32| {
                let mut standings = Standings::default();
                while sprt.verdict(&standings).is_none() {
                    play_pair(&mut standings, elo, &mut random);
                }
                sprt.verdict(&standings) != Some(truth)
            };
            assert!((25..=70).contains(&(0..1000).filter(errs).count()));
        }
    }
}
