//! A neural evaluation: inputs for the pieces and their traits, one hidden layer for each side, and one
//! output, all in integers.

mod file;
// Only `training` exports the public items of these two.
#[cfg_attr(not(feature = "tuning"), expect(unreachable_pub))]
mod inputs;
#[cfg_attr(not(feature = "tuning"), expect(unreachable_pub))]
mod layers;
#[cfg(feature = "tuning")]
pub mod training;
mod traits;

use std::{
    fmt,
    sync::{Arc, LazyLock},
};

use fearless_simd::dispatch;
pub use file::NetworkError;
use xadrez_board::{Board, Color, Ply, Position, Role};

use self::layers::{Accumulator, SCALE, Weights};
use crate::{Evaluator, Level, Tapered};

/// An efficiently updatable neural network (NNUE), the default [`Evaluator`]. Clones share their
/// weights.
///
/// Its arithmetic is in integers, so every processor gives the same values. Below [`Level::FULL`] it
/// evaluates as [`Tapered`] does, so that a level has the same strength with both. So it does
/// in a search that begins against a lone king with no pawn left, where the games that it learns
/// from are too poorly played.
#[derive(Clone)]
#[doc(alias = "NNUE")]
pub struct Network {
    weights: Arc<Weights>,
    /// The last board that was evaluated at each ply of the search, with its hidden layers.
    accumulators: Vec<Accumulator>,
    ply: usize,
    /// That of the present search, if there is one.
    level: Option<Level>,
    /// What evaluates instead, in the present search.
    fallback: Option<Tapered>,
}

impl Network {
    /// The built-in network.
    pub fn new() -> Self {
        static BUILT_IN: LazyLock<Network> = LazyLock::new(|| {
            Network::from_bytes(include_bytes!("built-in.xnn")).expect("the built-in file is sound")
        });
        BUILT_IN.clone()
    }

    /// A network from the content of a file that `xadrez-trainer` wrote, of version 1 or 2.
    ///
    /// # Errors
    ///
    /// If the bytes are no network, are damaged, or are of a later version, or if the network's
    /// width or an output weight is out of range.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, NetworkError> {
        let weights = file::read(bytes)?;
        let empty = Accumulator::empty(&weights);
        Ok(Self {
            weights: Arc::new(weights),
            accumulators: vec![empty],
            ply: 0,
            level: None,
            fallback: None,
        })
    }
}

impl Default for Network {
    fn default() -> Self {
        Self::new()
    }
}

impl Evaluator for Network {
    // Each accumulator stores the board that it was computed for, so any of them can be updated to
    // a new board by the pieces that differ. The ply only suggests which one needs the fewest changes.
    fn evaluate(&mut self, position: &Position) -> i32 {
        if let Some(tapered) = &mut self.fallback {
            return tapered.evaluate(position);
        }
        if self.accumulators.len() <= self.ply {
            self.accumulators.resize(self.ply + 1, self.accumulators[0].clone());
        }
        let (earlier, rest) = self.accumulators.split_at_mut(self.ply);
        let (accumulator, weights, board) = (&mut rest[0], &*self.weights, position.board());
        let parent =
            earlier.last().filter(|parent| distance(parent, board) < distance(accumulator, board));
        dispatch!(fearless_simd::Level::new(), simd => {
            accumulator.update(simd, parent, board, weights);
            accumulator.output(simd, position.turn(), weights)
        })
    }

    fn start(&mut self, root: &Position) {
        self.ply = 0;
        if self.level.is_some_and(|level| level < Level::FULL || is_basic_mate(root.board())) {
            self.fallback.get_or_insert_with(Tapered::new);
        } else {
            self.fallback = None;
        }
    }

    fn play(&mut self, _position: &Position, _ply: Ply) {
        self.ply += 1;
    }

    fn undo(&mut self) {
        self.ply = self.ply.saturating_sub(1);
    }

    fn set_level(&mut self, level: Level) {
        self.level = Some(level);
    }

    fn is_precise(&self) -> bool {
        self.fallback.is_none()
    }

    /// The network's values stand for the odds of winning, which grow far faster than a lead in
    /// material does. So they are reported as 400 × ln(1 + value / 400), near what other engines say.
    fn centipawns(&self, value: i32) -> i32 {
        if self.level.is_some_and(|level| level < Level::FULL) {
            return value;
        }
        let scale = f64::from(SCALE);
        value.signum() * (scale * (f64::from(value).abs() / scale).ln_1p()).round() as i32
    }
}

fn is_basic_mate(board: &Board) -> bool {
    board.by_role(Role::Pawn).is_empty()
        && Color::ALL.iter().any(|&side| board.by_color(side).len() == 1)
}

/// Roughly how many pieces an update to this board takes.
#[inline]
fn distance(accumulator: &Accumulator, board: &Board) -> usize {
    let differing = |color| (accumulator.board().by_color(color) ^ board.by_color(color)).len();
    differing(Color::White) + differing(Color::Black)
}

impl fmt::Debug for Network {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Network").field("width", &self.weights.width).finish_non_exhaustive()
    }
}
