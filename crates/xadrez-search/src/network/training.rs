//! A [`Network`] from the inside, for a trainer. It follows the newest version of the file.

use xadrez_board::{Board, Color};

use super::{
    Network,
    inputs::{Features, Inputs, View},
    layers::NO_FEATURES,
};
pub use super::{
    inputs::{KING_BUCKETS, PIECE_INPUTS, TRAIT_INPUTS},
    layers::{HIDDEN_ONE, OUTPUT_BUCKETS, OUTPUT_ONE, SCALE, TRAIT_STEP, output_bucket},
};

/// The row of the hidden biases. Before it are those of the pieces.
pub const BIAS_ROW: usize = KING_BUCKETS * PIECE_INPUTS;
/// The first row of the traits. Before it are two of output weights for each bucket.
pub const FIRST_TRAIT_ROW: usize = BIAS_ROW + 1 + 2 * OUTPUT_BUCKETS;
/// The rows of weights in a file.
pub const ROWS: usize = FIRST_TRAIT_ROW + TRAIT_INPUTS;

/// Appends the rows that make up White's hidden layer, and then as many for Black's.
#[inline(always)]
pub fn add_rows(board: &Board, rows: &mut Vec<u16>) {
    let mut all = Inputs::new();
    all.add_difference(&Features::of(board), &NO_FEATURES);
    for side in Color::ALL {
        let view = View::of(board, side);
        rows.push(BIAS_ROW as u16);
        rows.extend(all.pieces.iter().map(|&input| view.piece_row(input) as u16));
        rows.extend(all.traits.iter().map(|&it| (FIRST_TRAIT_ROW + view.trait_row(it)) as u16));
    }
}

/// All [`ROWS`] of a network, one after another, and its output biases.
pub fn weights(network: &Network) -> (Vec<i16>, [i32; OUTPUT_BUCKETS]) {
    let weights = &*network.weights;
    let wide = weights.pieces.iter().chain([&weights.biases]).chain(&weights.outputs);
    let all = wide.map(|row| row.0).chain(weights.traits.iter().map(|row| row.0.map(i16::from)));
    let mut rows: Vec<i16> = all.flat_map(|row| row.into_iter().take(weights.width)).collect();
    rows.resize(ROWS * weights.width, 0);
    (rows, weights.output_biases)
}
