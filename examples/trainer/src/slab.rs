//! Some of the hidden neurons, with all their weights. The output is a sum over such slabs, so each
//! is trained on its own, with its weights in the processor's cache.
//!
//! Training runs on the rounded weights, so it makes up for their rounding.

use std::ops::Range;

use fastrand::Rng;
use xadrez_board::accelerated;
use xadrez_search::training::{
    BIAS_ROW, FIRST_TRAIT_ROW, HIDDEN_ONE, OUTPUT_BUCKETS, OUTPUT_ONE, PIECE_INPUTS, ROWS,
    TRAIT_INPUTS, TRAIT_STEP,
};

use crate::{
    adam::{LANES, Row, Step, Trained, ZEROS},
    batch::Batch,
};

const OUTPUT_ROWS: Range<usize> = BIAS_ROW + 1..FIRST_TRAIT_ROW;
const SHARED_ROWS: usize = PIECE_INPUTS + TRAIT_INPUTS / 64;

/// The row that is added to this one and to others like it: to a piece's in all buckets of the
/// king, or to a trait's on all squares. So what is learnt in one place serves the others.
fn shared_row(row: usize) -> Option<usize> {
    match row {
        ..BIAS_ROW => Some(ROWS + row % PIECE_INPUTS),
        FIRST_TRAIT_ROW.. => Some(ROWS + PIECE_INPUTS + (row - FIRST_TRAIT_ROW) / 64),
        _ => None,
    }
}

/// What stands for 1 among a row's numbers in the file, the greatest of those, and how many times each counts.
fn format(row: usize) -> (f32, f32, i16) {
    match row {
        ..=BIAS_ROW => (f32::from(HIDDEN_ONE), f32::from(i16::MAX), 1),
        FIRST_TRAIT_ROW.. => (f32::from(HIDDEN_ONE) / f32::from(TRAIT_STEP), 127.0, TRAIT_STEP),
        _ => (f32::from(OUTPUT_ONE), 127.0, 1),
    }
}

#[derive(Clone)]
pub(crate) struct Slab {
    /// The rows of a file, and then the shared ones.
    pub(crate) rows: Vec<Trained>,
    /// The rows of a file, as they count.
    rounded: Vec<Row<i16>>,
    /// For each member of the last batch, the sums of its two layers.
    sums: Vec<[Row<i16>; 2]>,
    /// For each of those layers, the loss's slopes by its sums, two bfloat16 to a number.
    slopes: Vec<Row<u32, { LANES / 2 }>>,
}

impl Slab {
    fn zeros() -> Self {
        let (rows, rounded) =
            (vec![Trained::ZERO; ROWS + SHARED_ROWS], vec![Row([0; LANES]); ROWS]);
        Self { rows, rounded, sums: Vec::new(), slopes: Vec::new() }
    }

    pub(crate) fn random(random: &mut Rng) -> Self {
        let (mut slab, first) = (Self::zeros(), OUTPUT_ROWS.start);
        for row in (ROWS..ROWS + PIECE_INPUTS).chain(first..first + 2) {
            slab.rows[row].weights.0.fill_with(|| (random.f32() - 0.5) * 0.1);
        }
        // The buckets begin alike, so that they ask the same of a neuron.
        OUTPUT_ROWS.for_each(|row| slab.rows[row] = slab.rows[first + (row - first) % 2]);
        slab
    }

    /// From its part of each row of a file.
    pub(crate) fn from_rows<'a>(rows: impl Iterator<Item = &'a [i16; LANES]>) -> Self {
        let (mut slab, mut counts) = (Self::zeros(), [0.0; SHARED_ROWS]);
        for (row, numbers) in rows.enumerate() {
            let weights = Row(numbers.map(|number| f32::from(number) / format(row).0));
            slab.rows[row].weights = weights;
            // A row of zeros is for a case that has never come up.
            if let Some(shared) = shared_row(row).filter(|_| *numbers != [0; LANES]) {
                add(&mut slab.rows[shared].weights, &weights, 1.0);
                counts[shared - ROWS] += 1.0;
            }
        }
        // A shared row begins as the mean of those that share it.
        for (shared, count) in slab.rows[ROWS..].iter_mut().zip(counts) {
            shared.weights.0.iter_mut().for_each(|sum| *sum /= f32::max(count, 1.0));
        }
        for (row, shared) in (0..ROWS).filter_map(|row| Some((row, shared_row(row)?))) {
            let mean = slab.rows[shared].weights;
            add(&mut slab.rows[row].weights, &mean, -1.0);
        }
        slab
    }

    /// Its part of a row of a file. Weights that have outgrown the file are brought back.
    #[inline(always)]
    pub(crate) fn round(&mut self, row: usize) -> [i16; LANES] {
        // Adding this leaves the nearest integer in a float's low bits, which can be vectorised.
        const ROUNDER: f32 = 3.0 * (1 << 22) as f32;
        let shared = shared_row(row).map_or(ZEROS, |shared| self.rows[shared].weights);
        let ((one, most, _), own) = (format(row), &mut self.rows[row].weights.0);
        let (limit, mut numbers) = (most / one, [0; LANES]);
        for lane in 0..LANES {
            let whole = own[lane] + shared.0[lane];
            let within = whole.max(-limit).min(limit);
            own[lane] += within - whole;
            numbers[lane] = (within * one + ROUNDER).to_bits() as i16;
        }
        numbers
    }

    /// Its share of the output of each member.
    pub(crate) fn forward(&mut self, batch: &Batch) -> Vec<f32> {
        self.sums.resize(batch.members.len(), [Row([0; LANES]); 2]);
        accelerated(
            #[inline(always)]
            || {
                let is_used =
                    |row: &usize| OUTPUT_ROWS.contains(row) || !batch.layers(*row).is_empty();
                for row in (0..ROWS).filter(is_used) {
                    let (numbers, step) = (self.round(row), format(row).2);
                    for (rounded, number) in self.rounded[row].0.iter_mut().zip(numbers) {
                        *rounded = number.wrapping_mul(step);
                    }
                }
            },
        );
        let mut outputs = Vec::with_capacity(batch.members.len());
        for (member, sums) in batch.members.iter().zip(&mut self.sums) {
            add_up(&self.rounded, batch.rows(member), sums);
            outputs.push(weigh(sums, &self.rounded[OUTPUT_ROWS.start + 2 * member.bucket..]));
        }
        outputs
    }

    /// Gives each row that the batch uses its gradient, from the loss's slope by each member's
    /// output. It follows [`forward`](Self::forward).
    pub(crate) fn backward(
        &mut self,
        batch: &Batch,
        slopes: &[f32],
        mut take: impl FnMut(usize, &mut Trained, &Row),
    ) {
        self.slopes.resize(2 * slopes.len(), Row([0; LANES / 2]));
        let (mut outputs, mut shared) = ([ZEROS; 2 * OUTPUT_BUCKETS], vec![ZEROS; SHARED_ROWS]);
        for (layer, by_sums) in self.slopes.iter_mut().enumerate() {
            let (member, side) = (layer / 2, layer % 2);
            let output = 2 * batch.members[member].bucket + side;
            let (sums, weights) =
                (&self.sums[member][side], &self.rounded[OUTPUT_ROWS.start + output]);
            slopes_by_sums(sums, weights, slopes[member], &mut outputs[output], by_sums);
        }
        for row in (0..ROWS).filter(|&row| !batch.layers(row).is_empty()) {
            let gradient = gather(&self.slopes, batch.layers(row));
            if let Some(index) = shared_row(row) {
                add(&mut shared[index - ROWS], &gradient, 1.0);
            }
            take(row, &mut self.rows[row], &gradient);
        }
        for (row, gradient) in OUTPUT_ROWS.zip(&outputs).chain((ROWS..).zip(&shared)) {
            take(row, &mut self.rows[row], gradient);
        }
    }

    pub(crate) fn learn(&mut self, batch: &Batch, slopes: &[f32], step: Step) {
        let restrained = step.restrained();
        self.backward(batch, slopes, |index, row, gradient| {
            let is_own = index < ROWS && shared_row(index).is_some();
            row.take_step(gradient, if is_own { restrained } else { step });
        });
    }
}

#[inline(always)]
fn add(sums: &mut Row, row: &Row, factor: f32) {
    sums.0.iter_mut().zip(row.0).for_each(|(sum, value)| *sum += factor * value);
}

fn add_up(rounded: &[Row<i16>], (ours, theirs): (&[u16], &[u16]), sums: &mut [Row<i16>; 2]) {
    accelerated(
        #[inline(always)]
        || {
            let (mut first, mut second) = ([0_i16; LANES], [0_i16; LANES]);
            for (&our, &their) in ours.iter().zip(theirs) {
                let (our, their) = (&rounded[usize::from(our)].0, &rounded[usize::from(their)].0);
                (0..LANES).for_each(|lane| first[lane] = first[lane].wrapping_add(our[lane]));
                (0..LANES).for_each(|lane| second[lane] = second[lane].wrapping_add(their[lane]));
            }
            *sums = [Row(first), Row(second)];
        },
    );
}

fn weigh(sums: &[Row<i16>; 2], weights: &[Row<i16>]) -> f32 {
    let total = accelerated(
        #[inline(always)]
        || {
            let mut total = 0_i32;
            for (sums, weights) in sums.iter().zip(&weights[..2]) {
                for lane in 0..LANES {
                    let value = sums.0[lane].clamp(0, HIDDEN_ONE);
                    let term = i32::from(value.wrapping_mul(weights.0[lane])) * i32::from(value);
                    total = total.wrapping_add(term);
                }
            }
            total
        },
    );
    total as f32 / (f32::from(HIDDEN_ONE).powi(2) * f32::from(OUTPUT_ONE))
}

/// Also adds to the gradient of the layer's output weights.
fn slopes_by_sums(
    sums: &Row<i16>,
    weights: &Row<i16>,
    slope: f32,
    by_weights: &mut Row,
    by_sums: &mut Row<u32, { LANES / 2 }>,
) {
    accelerated(
        #[inline(always)]
        || {
            let (sums, weights, mut halves) = (*sums, *weights, [0; LANES]);
            let factor = 2.0 / f32::from(OUTPUT_ONE) * slope;
            for (lane, half) in halves.iter_mut().enumerate() {
                let value =
                    f32::from(sums.0[lane].clamp(0, HIDDEN_ONE)) * f32::from(HIDDEN_ONE).recip();
                by_weights.0[lane] += slope * value * value;
                let by_sum = factor * f32::from(weights.0[lane]) * value;
                let by_sum = if sums.0[lane] < HIDDEN_ONE { by_sum } else { 0.0 };
                *half = by_sum.to_bits().wrapping_add(0x8000) >> 16;
            }
            for lane in 0..LANES / 2 {
                by_sums.0[lane] = halves[lane] | halves[LANES / 2 + lane] << 16;
            }
        },
    );
}

/// A row's gradient is the sum of the slopes of the layers that use it. To read those for each row
/// is faster than to add to the rows for each layer.
fn gather(slopes: &[Row<u32, { LANES / 2 }>], layers: &[u16]) -> Row {
    accelerated(
        #[inline(always)]
        || {
            let (mut low, mut high, mut row) = ([0.0; LANES / 2], [0.0; LANES / 2], ZEROS);
            for &layer in layers {
                let pairs = &slopes[usize::from(layer)].0;
                (0..LANES / 2).for_each(|lane| low[lane] += f32::from_bits(pairs[lane] << 16));
                (0..LANES / 2)
                    .for_each(|lane| high[lane] += f32::from_bits(pairs[lane] >> 16 << 16));
            }
            row.0[..LANES / 2].copy_from_slice(&low);
            row.0[LANES / 2..].copy_from_slice(&high);
            row
        },
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::targets::Example;

    #[test]
    fn the_gradient_is_the_slope_of_the_output() {
        let position = "r3k2r/pp3ppp/2n5/1B1Pp3/8/5N2/PP1B1PPP/1K1R3R b kq - 0 1".parse().unwrap();
        let (batch, mut slab) =
            (Batch::new(&[Example::new(&position, 0.5)]), Slab::random(&mut Rng::with_seed(1)));
        slab.rows.iter_mut().flat_map(|row| &mut row.weights.0).for_each(|weight| *weight *= 4.0);
        let mut gradient = vec![ZEROS; slab.rows.len()];
        slab.forward(&batch);
        slab.backward(&batch, &[1.0], |row, _, slopes| gradient[row] = *slopes);
        let (mut steep, mut wrong) = (0, 0);
        for (row, slopes) in gradient.iter().enumerate() {
            if row % 97 != 0 && slopes.0 == ZEROS.0 {
                continue;
            }
            // One step of the numbers in the file.
            let like = (0..ROWS).find(|&it| it == row || shared_row(it) == Some(row)).unwrap();
            let (lane, step) = (row % LANES, 1.0 / format(like).0);
            let mut moved = |step: f32| {
                slab.rows[row].weights.0[lane] += step;
                let output = slab.forward(&batch)[0];
                slab.rows[row].weights.0[lane] -= step;
                output
            };
            let slope = (moved(step) - moved(-step)) / (2.0 * step);
            wrong += usize::from((slope - slopes.0[lane]).abs() > 0.01);
            steep += usize::from(slope.abs() > 0.03);
        }
        // A step may cross the corner at which a neuron is clipped.
        assert!(steep > 20 && wrong <= 2, "{steep} {wrong}");
    }
}
