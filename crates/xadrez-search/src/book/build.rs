//! Making a book from games.

use std::{cmp::Reverse, collections::HashMap};

use xadrez_board::{IllegalMove, Move, Outcome, Position};

use super::{Book, format};

/// Gathers the moves of games into a [`Book`]. A move weighs two for each win that it led to and
/// one for each draw or unfinished game.
#[derive(Clone, Debug, Default)]
pub struct BookBuilder {
    /// By key and move code.
    tallies: HashMap<(u64, u16), Tally>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Tally {
    games: u32,
    points: u32,
}

impl BookBuilder {
    /// A builder without games.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds the moves that are given, so pass only as many as the book is to know. If one is
    /// illegal, none is added.
    pub fn add_game(
        &mut self,
        start: &Position,
        moves: impl IntoIterator<Item = Move>,
        outcome: Option<Outcome>,
    ) -> Result<(), IllegalMove> {
        let (mut position, mut played) = (*start, Vec::new());
        for mv in moves {
            played
                .push(((format::position_key(&position), format::move_code(mv)), position.turn()));
            position = position.play(mv)?;
        }
        // A repetition does not make two games.
        played.sort_by_key(|&(entry, _)| entry);
        played.dedup();
        for (entry, mover) in played {
            let tally = self.tallies.entry(entry).or_default();
            tally.games = tally.games.saturating_add(1);
            tally.points = tally.points.saturating_add(match outcome {
                Some(Outcome::Win(winner)) => 2 * u32::from(winner == mover),
                Some(Outcome::Draw) | None => 1,
            });
        }
        Ok(())
    }

    /// The book of the moves that were played in at least `min_games` games, and did not lose them all.
    pub fn build(&self, min_games: u32) -> Book {
        let kept =
            self.tallies.iter().filter(|(_, tally)| tally.games >= min_games && tally.points > 0);
        let mut moves: Vec<_> =
            kept.map(|(&(key, code), tally)| (key, Reverse(tally.points), code)).collect();
        moves.sort_unstable();
        let entries = moves.chunk_by(|a, b| a.0 == b.0).flat_map(|rivals| {
            // A weight has sixteen bits, and only its ratio to its rivals' matters.
            let most = u64::from(rivals[0].1.0.max(u16::MAX.into()));
            rivals.iter().map(move |&(key, Reverse(points), code)| {
                format::entry(
                    key,
                    code,
                    (u64::from(points) * u64::from(u16::MAX)).div_ceil(most) as u16,
                )
            })
        });
        Book { entries: entries.collect() }
    }
}
