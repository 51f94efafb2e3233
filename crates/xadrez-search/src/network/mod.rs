//! A neural evaluation: 768 inputs, one hidden layer for each side, and one output, all in integers.

mod file;

use std::{fmt, sync::Arc};

pub use file::NetworkError;
use xadrez_board::{Board, Color, Piece, Ply, Position, Role, Square, accelerated};

use crate::Evaluator;

/// One for each piece on each square.
const INPUTS: usize = 768;
/// The hidden layer is worked on in blocks of this many neurons, which the compiler vectorises.
const LANES: usize = 32;
/// What stands for 1 in the hidden layer, and in the output weights.
const HIDDEN_ONE: i16 = 255;
const OUTPUT_ONE: i64 = 64;
/// The centipawns for an output of 1.
const SCALE: i64 = 400;

type Block = [i16; LANES];

struct Weights {
    /// The number of blocks in one side's hidden layer.
    blocks: usize,
    /// A row of blocks for each input.
    inputs: Vec<Block>,
    biases: Vec<Block>,
    /// For the side to move, and then for the other.
    outputs: Vec<Block>,
    output_bias: i32,
}

/// An efficiently updatable neural network (NNUE), as an [`Evaluator`]. Clones share their weights.
///
/// Its arithmetic is in integers, so every processor gives the same values.
///
/// ```
/// use xadrez_draw::History;
/// use xadrez_search::{Limits, Network, Searcher};
///
/// let mut searcher = Searcher::with_evaluator(Network::new());
/// assert!(searcher.search(&History::default(), &Limits::new().depth(4)).best_move().is_some());
/// ```
#[derive(Clone)]
#[doc(alias = "NNUE")]
pub struct Network {
    weights: Arc<Weights>,
    /// The last board that was evaluated at each ply of the search, with its hidden layers.
    accumulators: Vec<Accumulator>,
    ply: usize,
}

#[derive(Clone)]
struct Accumulator {
    board: Board,
    /// White's hidden layer, and then Black's, before the activation.
    sums: Vec<Block>,
}

impl Network {
    /// The built-in network.
    #[expect(clippy::missing_panics_doc, reason = "a test reads the built-in file")]
    pub fn new() -> Self {
        Self::from_bytes(include_bytes!("built-in.xnn")).expect("the built-in network is tested")
    }

    /// A network from the content of a file that `xadrez-trainer` wrote.
    ///
    /// # Errors
    ///
    /// If the bytes are no network, are damaged, or are of a later version.
    ///
    /// ```
    /// let error = xadrez_search::Network::from_bytes(b"1. e4 e5").unwrap_err();
    /// assert_eq!(error.to_string(), "this is no network file");
    /// ```
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, NetworkError> {
        let weights = file::read(bytes)?;
        let empty = Accumulator { board: Board::EMPTY, sums: weights.biases.repeat(2) };
        Ok(Self { weights: Arc::new(weights), accumulators: vec![empty], ply: 0 })
    }
}

impl Default for Network {
    fn default() -> Self {
        Self::new()
    }
}

impl Evaluator for Network {
    /// Any accumulator is right for its own board, so one can be brought to another board by the
    /// pieces in which they differ. The ply only tells which is likely to be nearest.
    fn evaluate(&mut self, position: &Position) -> i32 {
        if self.accumulators.len() <= self.ply {
            self.accumulators.resize(self.ply + 1, self.accumulators[0].clone());
        }
        let (earlier, rest) = self.accumulators.split_at_mut(self.ply);
        let (accumulator, weights, board) = (&mut rest[0], &*self.weights, position.board());
        accelerated(
            #[inline(always)]
            || {
                if let Some(parent) = earlier
                    .last()
                    .filter(|parent| parent.distance(board) < accumulator.distance(board))
                {
                    accumulator.board = parent.board;
                    accumulator.sums.copy_from_slice(&parent.sums);
                }
                accumulator.update(board, weights);
                accumulator.output(position.turn(), weights)
            },
        )
    }

    fn start(&mut self, _root: &Position) {
        self.ply = 0;
    }

    fn play(&mut self, _position: &Position, _ply: Ply) {
        self.ply += 1;
    }

    fn undo(&mut self) {
        self.ply = self.ply.saturating_sub(1);
    }
}

impl Accumulator {
    /// Roughly how many pieces an update to this board takes.
    #[inline(always)]
    fn distance(&self, board: &Board) -> usize {
        let differing = |color| (self.board.by_color(color) ^ board.by_color(color)).len();
        differing(Color::White) + differing(Color::Black)
    }

    /// The sums wrap, so that they do not depend on the order of the updates.
    #[inline(always)]
    fn update(&mut self, board: &Board, weights: &Weights) {
        for color in Color::ALL {
            for role in Role::ALL {
                let piece = role.of(color);
                let (old, new) = (self.board.by_piece(piece), board.by_piece(piece));
                for square in old - new {
                    self.apply(piece, square, weights, i16::wrapping_sub);
                }
                for square in new - old {
                    self.apply(piece, square, weights, i16::wrapping_add);
                }
            }
        }
        self.board = *board;
    }

    #[inline(always)]
    fn apply(
        &mut self,
        piece: Piece,
        square: Square,
        weights: &Weights,
        combine: impl Fn(i16, i16) -> i16,
    ) {
        for (side, sums) in Color::ALL.into_iter().zip(self.sums.chunks_exact_mut(weights.blocks)) {
            let input = 384 * usize::from(piece.color != side)
                + 64 * piece.role.index()
                + square.relative_to(side).index();
            for (sum, row) in sums.iter_mut().zip(&weights.inputs[input * weights.blocks..]) {
                let (old, row) = (*sum, *row);
                *sum = std::array::from_fn(|lane| combine(old[lane], row[lane]));
            }
        }
    }

    #[inline(always)]
    fn output(&self, turn: Color, weights: &Weights) -> i32 {
        let layer = |side: Color| &self.sums[side.index() * weights.blocks..][..weights.blocks];
        let (ours, theirs) = weights.outputs.split_at(weights.blocks);
        let sum = i64::from(weigh(layer(turn), ours)) + i64::from(weigh(layer(!turn), theirs));
        let one = i64::from(HIDDEN_ONE);
        ((sum / one + i64::from(weights.output_bias)) * SCALE / (one * OUTPUT_ONE)) as i32
    }
}

/// The weighted sum of the squares of the clipped values. The limits on a file's width and output
/// weights keep a value times its weight within 16 bits, and the sum within 32.
#[inline(always)]
fn weigh(sums: &[Block], weights: &[Block]) -> i32 {
    let terms = sums.as_flattened().iter().zip(weights.as_flattened()).map(|(&sum, &weight)| {
        let value = sum.clamp(0, HIDDEN_ONE);
        i32::from(value.wrapping_mul(weight)) * i32::from(value)
    });
    terms.fold(0, i32::wrapping_add)
}

impl fmt::Debug for Network {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Network")
            .field("width", &(self.weights.blocks * LANES))
            .finish_non_exhaustive()
    }
}
