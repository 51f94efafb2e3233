//! The network in floating point, as it is trained.

use aligned_vec::{AVec, avec};
use fastrand::Rng;

use crate::network::{
    BIAS_ROW, BUCKETS, HIDDEN_ONE, INPUTS, OUTPUT_ONE, OUTPUT_ROWS, Quantised, ROWS,
};

/// No weight grows beyond what the file allows for an output weight.
pub(crate) const MAX_WEIGHT: f32 = 127.0 / OUTPUT_ONE;
/// Each piece has a further row, which counts on all of its squares. So what is learnt on one
/// square serves the others, and weight decay draws a rare square to the piece's usual weights.
const PIECES: usize = INPUTS / 64;

/// A value for each weight: the rows of a network file, a row for each piece, and the output's
/// biases. Gradients have the same shape.
#[derive(Clone)]
pub(crate) struct Model {
    pub(crate) width: usize,
    /// A vector that straddles two cache lines would take twice as long.
    pub(crate) values: AVec<f32>,
}

impl Model {
    pub(crate) fn zeros(width: usize) -> Self {
        Self { width, values: avec![0.0; (ROWS + PIECES) * width + BUCKETS] }
    }

    pub(crate) fn random(width: usize, random: &mut Rng) -> Self {
        let mut model = Self::zeros(width);
        model.values[..ROWS * width].fill_with(|| (random.f32() - 0.5) * 0.1);
        // The buckets begin alike, so that they ask the same of a neuron.
        let first = OUTPUT_ROWS.start * width;
        for bucket in 1..BUCKETS {
            model.values.copy_within(first..first + 2 * width, first + 2 * width * bucket);
        }
        model
    }

    pub(crate) fn from_quantised(network: &Quantised) -> Self {
        let (width, mut model) = (network.width, Self::zeros(network.width));
        for (index, &weight) in network.weights.iter().enumerate() {
            let one = if index / width <= BIAS_ROW { HIDDEN_ONE } else { OUTPUT_ONE };
            model.values[index] = f32::from(weight) / one;
        }
        let (rows, pieces) = model.values.split_at_mut(ROWS * width);
        for (squares, piece) in
            rows.chunks_exact_mut(64 * width).zip(pieces.chunks_exact_mut(width))
        {
            for (neuron, mean) in piece.iter_mut().enumerate() {
                *mean = squares[neuron..].iter().step_by(width).sum::<f32>() / 64.0;
                squares[neuron..].iter_mut().step_by(width).for_each(|weight| *weight -= *mean);
            }
        }
        for (bucket, &bias) in network.output_biases.iter().enumerate() {
            *model.output_bias(bucket) = bias as f32 / (HIDDEN_ONE * OUTPUT_ONE);
        }
        model
    }

    #[inline(always)]
    fn row(&self, index: usize) -> &[f32] {
        &self.values[index * self.width..][..self.width]
    }

    #[inline(always)]
    pub(crate) fn output_bias(&mut self, bucket: usize) -> &mut f32 {
        &mut self.values[(ROWS + PIECES) * self.width + bucket]
    }

    /// Rounds the weights to those of a file.
    #[inline(always)]
    pub(crate) fn quantise(&self) -> Quantised {
        // Adding this leaves the nearest integer in a float's low bits, which can be vectorised.
        const ROUNDER: f32 = 3.0 * (1 << 22) as f32;
        let round = |value: f32| (value + ROUNDER).to_bits() as i16;
        let mut weights = avec![0; ROWS * self.width];
        for (row, rounded) in weights.chunks_exact_mut(self.width).enumerate() {
            let one = if row <= BIAS_ROW { HIDDEN_ONE } else { OUTPUT_ONE };
            let (piece, share) = if row < INPUTS { (row / 64, 1.0) } else { (0, 0.0) };
            for ((rounded, own), shared) in
                rounded.iter_mut().zip(self.row(row)).zip(self.row(ROWS + piece))
            {
                *rounded = round((own + share * shared) * one);
            }
        }
        let biases = &self.values[(ROWS + PIECES) * self.width..];
        let bias = |bucket: usize| (biases[bucket] * HIDDEN_ONE * OUTPUT_ONE).round() as i32;
        Quantised { width: self.width, weights, output_biases: std::array::from_fn(bias) }
    }

    /// Completes a gradient: that of a piece's row is the sum of those of its squares.
    #[inline(always)]
    pub(crate) fn add_up_pieces(&mut self) {
        let (rows, pieces) = self.values.split_at_mut(ROWS * self.width);
        for (input, row) in rows.chunks_exact(self.width).take(INPUTS).enumerate() {
            for (sum, value) in pieces[input / 64 * self.width..].iter_mut().zip(row) {
                *sum += value;
            }
        }
    }
}
