//! The network's arithmetic, in the widest vectors that the processor has.

use fearless_simd::{i8x64, i16x32, i32x16, prelude::*};
use xadrez_board::{Board, Color};

use super::inputs::{Features, Inputs, View};

/// The neurons in one side's hidden layer. A narrower network is filled up with zeros.
pub(super) const WIDTH: usize = 256;
const VECTORS: usize = WIDTH / 32;
/// There are so many sets of output weights, and the number of pieces chooses one.
pub const OUTPUT_BUCKETS: usize = 8;
/// What stands for 1 in the hidden layer.
pub const HIDDEN_ONE: i16 = 255;
/// What stands for 1 in the output weights.
pub const OUTPUT_ONE: i16 = 64;
/// A trait's weight counts this many times, so that it fits in a byte.
pub const TRAIT_STEP: i16 = 2;
/// The centipawns for an output of 1.
pub const SCALE: i16 = 400;

/// A number for each neuron.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct Row<T = i16>(pub(super) [T; WIDTH]);

impl Row {
    #[inline(always)]
    fn vector<S: Simd>(&self, simd: S, index: usize) -> i16x32<S> {
        i16x32::load_array_ref(simd, &self.0.as_chunks().0[index])
    }
}

impl Row<i8> {
    /// The vectors `2 * index` and `2 * index + 1`.
    #[inline(always)]
    fn vectors<S: Simd>(&self, simd: S, index: usize) -> (i16x32<S>, i16x32<S>) {
        i8x64::load_array_ref(simd, &self.0.as_chunks().0[index]).widen()
    }
}

pub(super) struct Weights {
    /// That of the file.
    pub(super) width: usize,
    pub(super) pieces: Vec<Row>,
    /// A network of version 1 has none.
    pub(super) traits: Vec<Row<i8>>,
    pub(super) biases: Row,
    /// For each bucket, a row for the side to move and a row for the other.
    pub(super) outputs: Vec<Row>,
    pub(super) output_biases: [i32; OUTPUT_BUCKETS],
}

/// Which set of output weights a board takes.
#[inline(always)]
pub fn output_bucket(board: &Board) -> usize {
    (board.occupied().len().saturating_sub(1) / 4).min(OUTPUT_BUCKETS - 1)
}

/// A board with White's and Black's hidden layers, before the activation.
#[derive(Clone)]
pub(super) struct Accumulator {
    features: Features,
    sums: [Row; 2],
}

pub(super) const NO_FEATURES: Features = Features::without_traits(&Board::EMPTY);

impl Accumulator {
    pub(super) fn empty(weights: &Weights) -> Self {
        Self { features: NO_FEATURES, sums: [weights.biases; 2] }
    }

    #[inline(always)]
    pub(super) fn board(&self) -> &Board {
        &self.features.board
    }

    /// Brings it to `board` from `source`, or without one from its own board. The sums wrap, so
    /// that they do not depend on the order of the updates.
    #[inline(always)]
    pub(super) fn update<S: Simd>(
        &mut self,
        simd: S,
        source: Option<&Self>,
        board: &Board,
        weights: &Weights,
    ) {
        let new = if weights.traits.is_empty() {
            Features::without_traits(board)
        } else {
            Features::of(board)
        };
        let old = &source.unwrap_or(self).features;
        let old_views = Color::ALL.map(|side| View::of(&old.board, side));
        let (mut removed, mut added) = (Inputs::new(), Inputs::new());
        removed.add_difference(old, &new);
        added.add_difference(&new, old);

        for side in Color::ALL {
            let view = View::of(board, side);
            let sums = if view == old_views[side.index()] {
                let sums = &source.unwrap_or(self).sums[side.index()];
                changed(simd, sums, [&removed, &added], view, weights)
            } else {
                // The king has crossed the middle or entered another bucket.
                let (none, mut all) = (Inputs::new(), Inputs::new());
                all.add_difference(&new, &NO_FEATURES);
                changed(simd, &weights.biases, [&none, &all], view, weights)
            };
            for (sums, place) in sums.into_iter().zip(self.sums[side.index()].0.as_chunks_mut().0) {
                sums.store_array(place);
            }
        }
        self.features = new;
    }

    /// From the weighted sum of the squares of the clipped values.
    #[inline(always)]
    pub(super) fn output<S: Simd>(&self, simd: S, turn: Color, weights: &Weights) -> i32 {
        // The limit on a file's output weights keeps a value times its weight within 16 bits, and
        // each lane's sum within 32.
        let (bucket, mut lanes) = (output_bucket(self.board()), i32x16::splat(simd, 0));
        for (outputs, side) in weights.outputs[2 * bucket..].iter().zip([turn, !turn]) {
            for index in 0..VECTORS {
                let values = self.sums[side.index()].vector(simd, index).max(0).min(HIDDEN_ONE);
                lanes += (values * outputs.vector(simd, index)).pairwise_dot_product(values);
            }
        }
        let sum: i64 = lanes.as_array().iter().map(|&lane| i64::from(lane)).sum();
        let [hidden_one, output_one, scale] = [HIDDEN_ONE, OUTPUT_ONE, SCALE].map(i64::from);
        let output = sum / hidden_one + i64::from(weights.output_biases[bucket]);
        (output * scale / (hidden_one * output_one)) as i32
    }
}

/// The sums, less the rows of some inputs and plus those of others.
#[inline(always)]
fn changed<S: Simd>(
    simd: S,
    before: &Row,
    [removed, added]: [&Inputs; 2],
    view: View,
    weights: &Weights,
) -> [i16x32<S>; VECTORS] {
    let mut sums = [i16x32::splat(simd, 0); VECTORS];
    for &input in &added.traits {
        let row = &weights.traits[view.trait_row(input)];
        for index in 0..VECTORS / 2 {
            let (first, second) = row.vectors(simd, index);
            sums[2 * index] += first;
            sums[2 * index + 1] += second;
        }
    }
    for &input in &removed.traits {
        let row = &weights.traits[view.trait_row(input)];
        for index in 0..VECTORS / 2 {
            let (first, second) = row.vectors(simd, index);
            sums[2 * index] -= first;
            sums[2 * index + 1] -= second;
        }
    }
    for (index, sum) in sums.iter_mut().enumerate() {
        *sum = *sum * TRAIT_STEP + before.vector(simd, index);
    }
    for &input in &added.pieces {
        let row = &weights.pieces[view.piece_row(input)];
        for (index, sum) in sums.iter_mut().enumerate() {
            *sum += row.vector(simd, index);
        }
    }
    for &input in &removed.pieces {
        let row = &weights.pieces[view.piece_row(input)];
        for (index, sum) in sums.iter_mut().enumerate() {
            *sum -= row.vector(simd, index);
        }
    }
    sums
}
