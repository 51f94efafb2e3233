//! The network as its file holds it, with its output and the gradient of that.
//!
//! Training runs on the rounded weights, so it makes up for their rounding, and reads half as many
//! bytes.

use std::{array::from_fn, ops::Range};

use aligned_vec::AVec;
use xadrez_board::{Bitboard, Color, Position};
use xadrez_search::{Network, NetworkError};

use crate::model::Model;

pub(crate) const INPUTS: usize = 768;
pub(crate) const BUCKETS: usize = 8;
/// The rows of weights: one for each input, the hidden biases, and two for each bucket's output.
pub(crate) const BIAS_ROW: usize = INPUTS;
pub(crate) const OUTPUT_ROWS: Range<usize> = BIAS_ROW + 1..ROWS;
pub(crate) const ROWS: usize = INPUTS + 1 + 2 * BUCKETS;
/// The centipawns for an output of 1.
pub(crate) const SCALE: f32 = 400.0;
/// What stands for 1 in the hidden layer, and in the output weights.
pub(crate) const HIDDEN_ONE: f32 = 255.0;
pub(crate) const OUTPUT_ONE: f32 = 64.0;
/// So many sums are kept in vector registers.
const LANES: usize = 64;

/// The pieces of a position of at most 32, in little memory and quick to read.
#[derive(Clone, Copy)]
#[repr(Rust, packed)]
pub(crate) struct Pieces {
    occupied: u64,
    /// Four bits for each piece: its role, plus 6 if it is not of the side to move.
    kinds: u128,
    /// For the side to move and the other, what turns a square into its view by exclusive or.
    views: [u8; 2],
}

impl Pieces {
    pub(crate) fn of(position: &Position) -> Self {
        let (board, us) = (position.board(), position.turn());
        let kinds = board.pieces().enumerate().map(|(index, (_, piece))| {
            ((piece.role.index() + 6 * usize::from(piece.color != us)) as u128) << (4 * index)
        });
        let view = |side: Color| 56 * side.index() + 7 * (position.king(side).file().index() / 4);
        Self {
            occupied: board.occupied().0,
            kinds: kinds.sum(),
            views: [us, !us].map(|side| view(side) as u8),
        }
    }
}

/// What the network is shown of a position.
pub(crate) struct Inputs {
    /// The rows that count for the side to move, and for the other. The biases come first.
    rows: [[u16; 33]; 2],
    pieces: usize,
}

impl Inputs {
    #[inline(always)]
    pub(crate) fn new(Pieces { occupied, mut kinds, views }: Pieces) -> Self {
        let mut rows = [[BIAS_ROW as u16; 33]; 2];
        for (index, square) in (1..).zip(Bitboard(occupied)) {
            let input = 64 * (kinds as u16 & 15) + square.index() as u16;
            kinds >>= 4;
            rows[0][index] = input ^ u16::from(views[0]);
            rows[1][index] = ((input + 384) % INPUTS as u16) ^ u16::from(views[1]);
        }
        Self { rows, pieces: Bitboard(occupied).len() }
    }

    #[inline(always)]
    fn rows(&self) -> [&[u16]; 2] {
        self.rows.each_ref().map(|rows| &rows[..=self.pieces])
    }

    #[inline(always)]
    fn bucket(&self) -> usize {
        (self.pieces - 1) / 4
    }

    #[inline(always)]
    fn output_weights(&self, width: usize) -> Range<usize> {
        let first = OUTPUT_ROWS.start + 2 * self.bucket();
        first * width..(first + 2) * width
    }
}

pub(crate) struct Quantised {
    pub(crate) width: usize,
    pub(crate) weights: AVec<i16>,
    pub(crate) output_biases: [i32; BUCKETS],
}

impl Quantised {
    pub(crate) fn from_file(bytes: &[u8]) -> Result<Self, NetworkError> {
        // This checks the sizes too.
        Network::from_bytes(bytes)?;
        let number = |index: usize| i32::from_le_bytes(bytes.as_chunks().0[index]);
        let pairs = bytes[16 + 4 * BUCKETS..bytes.len() - 4].as_chunks().0;
        Ok(Self {
            width: number(3) as usize,
            weights: AVec::from_iter(0, pairs.iter().copied().map(i16::from_le_bytes)),
            output_biases: from_fn(|bucket| number(4 + bucket)),
        })
    }

    /// The content of a network file, but for its checksum.
    pub(crate) fn to_file(&self) -> Vec<u8> {
        let mut bytes = b"XADREZNN\x01\0\0\0".to_vec();
        bytes.extend((self.width as u32).to_le_bytes());
        bytes.extend(self.output_biases.iter().flat_map(|bias| bias.to_le_bytes()));
        bytes.extend(self.weights.iter().flat_map(|weight| weight.to_le_bytes()));
        bytes
    }

    /// The output, in units of [`SCALE`]. The two hidden layers, clipped, are left in `hidden`.
    #[inline(always)]
    pub(crate) fn forward(&self, inputs: &Inputs, hidden: &mut [f32]) -> f32 {
        let (blocks, weights) = (self.width / LANES, self.weights.as_chunks::<LANES>().0);
        for (layer, rows) in hidden.chunks_exact_mut(self.width).zip(inputs.rows()) {
            for (block, values) in layer.as_chunks_mut::<LANES>().0.iter_mut().enumerate() {
                let mut sums = [0_i16; LANES];
                for &row in rows {
                    let row = &weights[usize::from(row) * blocks + block];
                    for lane in 0..LANES {
                        sums[lane] = sums[lane].wrapping_add(row[lane]);
                    }
                }
                for (value, sum) in values.iter_mut().zip(sums) {
                    *value = f32::from(sum.clamp(0, HIDDEN_ONE as i16)) * (1.0 / HIDDEN_ONE);
                }
            }
        }
        // Many sums side by side can be vectorised, where one cannot.
        let mut sums = [0.0; 32];
        let weights = self.weights[inputs.output_weights(self.width)].as_chunks::<32>().0;
        for (values, weights) in hidden.as_chunks::<32>().0.iter().zip(weights) {
            for lane in 0..32 {
                sums[lane] += values[lane] * values[lane] * f32::from(weights[lane]);
            }
        }
        let bias = self.output_biases[inputs.bucket()] as f32 / HIDDEN_ONE;
        (sums.iter().sum::<f32>() + bias) / OUTPUT_ONE
    }

    /// Adds to `gradient` that of a loss whose derivative by the output is `slope`. `hidden` is as
    /// [`forward`](Self::forward) left it, and is used up.
    #[inline(always)]
    pub(crate) fn backward(
        &self,
        inputs: &Inputs,
        hidden: &mut [f32],
        slope: f32,
        gradient: &mut Model,
    ) {
        *gradient.output_bias(inputs.bucket()) += slope;
        let outputs = inputs.output_weights(self.width);
        let weights = self.weights[outputs.clone()].iter().zip(&mut gradient.values[outputs]);
        for (value, (&weight, weight_gradient)) in hidden.iter_mut().zip(weights) {
            *weight_gradient += slope * *value * *value;
            let by_sum = 2.0 / OUTPUT_ONE * slope * f32::from(weight) * *value;
            *value = if *value < 1.0 { by_sum } else { 0.0 };
        }
        let (blocks, sums) = (self.width / LANES, gradient.values.as_chunks_mut::<LANES>().0);
        for (layer, rows) in hidden.chunks_exact(self.width).zip(inputs.rows()) {
            for (block, &slopes) in layer.as_chunks::<LANES>().0.iter().enumerate() {
                for &row in rows {
                    let sums = &mut sums[usize::from(row) * blocks + block];
                    for lane in 0..LANES {
                        sums[lane] += slopes[lane];
                    }
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;
    use xadrez_search::Evaluator;

    use super::*;

    const WIDTH: usize = 128;

    fn example() -> (Model, Position, Inputs) {
        let mut model = Model::random(WIDTH, &mut Rng::with_seed(1));
        model.values.iter_mut().for_each(|value| *value *= 4.0);
        let position = "r3k2r/pp3ppp/2n5/3Pp3/8/5N2/PP1B1PPP/1K1R3R b kq - 0 1".parse().unwrap();
        let inputs = Inputs::new(Pieces::of(&position));
        (Model::from_quantised(&model.quantise()), position, inputs)
    }

    #[test]
    fn the_gradient_is_the_slope_of_the_output() {
        let ((model, _, inputs), hidden) = (example(), &mut [0.0; 2 * WIDTH]);
        let (network, mut gradient) = (model.quantise(), Model::zeros(WIDTH));
        network.forward(&inputs, hidden);
        network.backward(&inputs, hidden, 1.0, &mut gradient);
        gradient.add_up_pieces();
        let (mut steep, mut wrong) = (0, 0);
        for (index, &slope) in gradient.values.iter().enumerate().step_by(61) {
            let is_output = OUTPUT_ROWS.contains(&(index / WIDTH));
            let step = 1.0 / if is_output { OUTPUT_ONE } else { HIDDEN_ONE };
            let mut moved = |step: f32| {
                let mut moved = model.clone();
                moved.values[index] += step;
                moved.quantise().forward(&inputs, hidden)
            };
            wrong +=
                usize::from(((moved(step) - moved(-step)) / (2.0 * step) - slope).abs() > 0.01);
            steep += usize::from(slope.abs() > 0.03);
        }
        // A step may cross the corner at which a neuron is clipped.
        assert!(steep > 20 && wrong <= 1, "{steep} {wrong}");
    }

    #[test]
    fn the_file_evaluates_as_training_does() {
        let (model, position, inputs) = example();
        let mut bytes = model.quantise().to_file();
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        let read = Model::from_quantised(&Quantised::from_file(&bytes).unwrap());
        assert_eq!(read.quantise().to_file(), model.quantise().to_file());
        let searched = Network::from_bytes(&bytes).unwrap().evaluate(&position) as f32;
        let trained = SCALE * model.quantise().forward(&inputs, &mut [0.0; 2 * WIDTH]);
        assert!(trained.abs() > 50.0 && (searched - trained).abs() < 1.1, "{searched} {trained}");
    }
}
