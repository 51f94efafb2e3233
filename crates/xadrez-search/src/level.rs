//! Playing below full strength, with mistakes like a person's.

use std::{fmt, str::FromStr};

use fastrand::Rng;

use crate::{Line, value};

/// A playing strength from 1, a beginner, to 10, the search's best and the default.
///
/// A lower level looks less far ahead and misjudges its candidates. The lowest also overlook
/// replies, so they grab guarded pawns and leave pieces hanging. Their effort is counted in
/// positions, so a level is as strong on any machine.
///
/// With `serde` it is stored as its number.
#[doc(alias = "skill")]
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Level(u8);

/// Text that is not a [`Level`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("expected a level from {} to {}", Level::BEGINNER, Level::FULL)]
#[non_exhaustive]
pub struct ParseLevelError;

pub(crate) struct Handicap {
    /// No new iteration starts after this many nodes.
    pub(crate) nodes: u64,
    /// How many of the best lines are searched and chosen from.
    pub(crate) candidates: usize,
    /// The most noise that is added to or taken from a line's value.
    max_noise: i32,
    /// The chance that a move is judged by static evaluation, overlooking the opponent's reply.
    blunder_percent: u32,
    /// A reply that costs more than this is never overlooked.
    max_blunder: i32,
}

const HANDICAPS: [Handicap; 9] = {
    const fn row(nodes: u64, candidates: usize, errors: (i32, u32, i32)) -> Handicap {
        let (max_noise, blunder_percent, max_blunder) = errors;
        Handicap { nodes, candidates, max_noise, blunder_percent, max_blunder }
    }
    [
        row(0, usize::MAX, (150, 40, i32::MAX)),
        row(0, usize::MAX, (135, 15, 700)),
        row(300, usize::MAX, (116, 6, 400)),
        row(300, 12, (90, 3, 250)),
        row(600, 6, (66, 0, 0)),
        row(1100, 4, (44, 0, 0)),
        row(3700, 3, (15, 0, 0)),
        row(9500, 2, (6, 0, 0)),
        row(22_000, 1, (0, 0, 0)),
    ]
};

impl Level {
    /// Level 1.
    pub const BEGINNER: Self = Self(1);
    /// Level 10.
    pub const FULL: Self = Self(HANDICAPS.len() as u8 + 1);

    /// The level with this number, if it is from 1 to 10.
    pub const fn new(number: u8) -> Option<Self> {
        if number >= Self::BEGINNER.0 && number <= Self::FULL.0 { Some(Self(number)) } else { None }
    }

    /// Its number.
    pub const fn get(self) -> u8 {
        self.0
    }

    pub(crate) fn handicap(self) -> Option<&'static Handicap> {
        HANDICAPS.get(usize::from(self.0) - 1)
    }
}

impl Handicap {
    /// The index of the line that this level plays. `static_eval_after` evaluates the position
    /// after a line's first move.
    pub(crate) fn choose(
        &self,
        lines: &[Line],
        mut random: Rng,
        mut static_eval_after: impl FnMut(&Line) -> i32,
    ) -> usize {
        let mut noisy_value = |line: &Line| {
            if value::is_win(line.value) {
                return line.value;
            }
            let static_eval = static_eval_after(line);
            let is_blunder = random.u32(..100) < self.blunder_percent
                && (0..=self.max_blunder).contains(&(static_eval - line.value));
            // The sum of two draws makes small errors likelier than large ones.
            let error = random.i32(0..=self.max_noise) - random.i32(0..=self.max_noise);
            error + if is_blunder { static_eval } else { line.value }
        };
        let candidates = 0..lines.len().min(self.candidates);
        candidates.min_by_key(|&index| -noisy_value(&lines[index])).unwrap_or(0)
    }
}

impl Default for Level {
    fn default() -> Self {
        Self::FULL
    }
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl FromStr for Level {
    type Err = ParseLevelError;

    fn from_str(text: &str) -> Result<Self, ParseLevelError> {
        text.parse().ok().and_then(Self::new).ok_or(ParseLevelError)
    }
}
