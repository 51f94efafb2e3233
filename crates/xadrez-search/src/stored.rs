//! The forms in which serde stores this crate's values, and the checks on the way in.

use std::time::Duration;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use xadrez_board::{Move, Score};

use crate::{Analysis, Level, Line, ParseLevelError, limits::MAX_MATE_MOVES, value};

const IMPOSSIBLE_SCORE: &str = "the score is beyond the range of a search";

#[derive(Serialize, Deserialize)]
pub(crate) struct StoredLine {
    moves: Vec<Move>,
    score: Score,
    is_lower_bound: bool,
}

impl From<Line> for StoredLine {
    fn from(line: Line) -> Self {
        Self { score: line.score(), is_lower_bound: line.is_lower_bound, moves: line.moves }
    }
}

impl TryFrom<StoredLine> for Line {
    type Error = &'static str;

    fn try_from(stored: StoredLine) -> Result<Self, Self::Error> {
        let StoredLine { moves, score, is_lower_bound } = stored;
        if moves.is_empty() {
            return Err("a line needs at least one move");
        }
        Ok(Self { moves, value: value::from_score(score).ok_or(IMPOSSIBLE_SCORE)?, is_lower_bound })
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct StoredAnalysis {
    score: Score,
    lines: Vec<Line>,
    depth: u32,
    selective_depth: u32,
    nodes: u64,
    elapsed: Duration,
    hash_full: u32,
    /// Stored with or without the feature `endgame`, so that the form does not depend on it.
    tablebase_hits: u64,
}

impl From<Analysis> for StoredAnalysis {
    fn from(analysis: Analysis) -> Self {
        Self {
            score: analysis.score(),
            lines: analysis.lines,
            depth: analysis.depth,
            selective_depth: analysis.selective_depth,
            nodes: analysis.nodes,
            elapsed: analysis.elapsed,
            hash_full: analysis.hash_full,
            tablebase_hits: analysis.tablebase_hits,
        }
    }
}

impl TryFrom<StoredAnalysis> for Analysis {
    type Error = &'static str;

    fn try_from(stored: StoredAnalysis) -> Result<Self, Self::Error> {
        if stored.lines.first().is_some_and(|line| line.score() != stored.score) {
            return Err("the score is not that of the first line");
        } else if stored.hash_full > 1000 {
            return Err("hash_full is more than 1000 thousandths");
        }
        Ok(Self {
            root_value: value::from_score(stored.score).ok_or(IMPOSSIBLE_SCORE)?,
            lines: stored.lines,
            depth: stored.depth,
            selective_depth: stored.selective_depth,
            nodes: stored.nodes,
            elapsed: stored.elapsed,
            hash_full: stored.hash_full,
            tablebase_hits: stored.tablebase_hits,
            #[cfg(feature = "endgame")]
            tablebase_error: None,
        })
    }
}

impl Serialize for Level {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_u8(self.get())
    }
}

impl<'de> Deserialize<'de> for Level {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::new(u8::deserialize(deserializer)?).ok_or_else(|| de::Error::custom(ParseLevelError))
    }
}

pub(crate) fn mate_limit<'de, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<Option<u32>, D::Error> {
    match Option::deserialize(deserializer)? {
        moves @ (None | Some(1..=MAX_MATE_MOVES)) => Ok(moves),
        Some(_) => {
            Err(de::Error::custom(format_args!("expected a mate in 1 to {MAX_MATE_MOVES} moves")))
        }
    }
}
