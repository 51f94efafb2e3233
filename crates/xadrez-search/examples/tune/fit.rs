//! Logistic regression by Adam, in arithmetic that rounds the same everywhere.

use fastrand::Rng;
use xadrez_board::Role;

use crate::{
    exchange,
    samples::{Sample, Samples},
    terms::{MATERIAL, WEIGHT_COUNT},
};

const EPOCHS: usize = 12;
const BATCH: usize = 8192;
/// The first step, in centipawns. It falls evenly to nothing.
const STEP: f32 = 2.0;
/// The lead that multiplies the odds of winning by *e*. It makes a pawn worth about 100.
const SCALE: f32 = 160.0;
/// How hard each weight is pulled to where it began, so that rare ones stay modest.
const PULL: f32 = 2e-7;

type Weights = Vec<[f32; 2]>;

/// The logistic function, with the exponential as a power: the system's `exp` differs by platform.
fn logistic(x: f32) -> f32 {
    let exponential = (0..10).fold(1.0 - f64::from(x) / 1024.0, |power, _| power * power);
    (1.0 / (1.0 + exponential)) as f32
}

/// White's expected points, and the factor by which the lead was scaled.
fn predict(weights: &Weights, samples: &Samples, sample: &Sample) -> (f32, f32) {
    let mut sums = [0.0; 2];
    for &(index, count) in &samples.counts[sample.counts.clone()] {
        let weight = weights[usize::from(index)];
        sums = [0, 1].map(|stage| sums[stage] + weight[stage] * f32::from(count));
    }
    let lead = sums[0] * sample.opening + sums[1] * (1.0 - sample.opening);
    let winnability = sample.winnability[usize::from(lead <= 0.0)];
    (logistic(lead * winnability / SCALE), winnability)
}

fn mean_squared_error(weights: &Weights, samples: &Samples) -> f64 {
    let error = |sample: &Sample| f64::from(predict(weights, samples, sample).0 - sample.result);
    samples.all.iter().map(|sample| error(sample) * error(sample)).sum::<f64>()
        / samples.all.len() as f64
}

fn gradient(weights: &Weights, samples: &Samples, batch: &[Sample]) -> Weights {
    let mut gradient = vec![[0.0; 2]; WEIGHT_COUNT];
    for sample in batch {
        let (expected, winnability) = predict(weights, samples, sample);
        let error = (expected - sample.result) * winnability / batch.len() as f32;
        let shares = [error * sample.opening, error * (1.0 - sample.opening)];
        for &(index, count) in &samples.counts[sample.counts.clone()] {
            let slope = &mut gradient[usize::from(index)];
            *slope = [0, 1].map(|stage| slope[stage] + shares[stage] * f32::from(count));
        }
    }
    gradient
}

pub(crate) fn fit(training: &mut Samples, held_out: &Samples, random: &mut Rng) -> Weights {
    let mut prior = vec![[0.0; 2]; WEIGHT_COUNT];
    for (weight, role) in prior[MATERIAL.start..][..MATERIAL.length].iter_mut().zip(Role::ALL) {
        *weight = [exchange::worth(role) as f32; 2];
    }
    let mut weights = prior.clone();
    eprintln!("material alone: held-out error {:.5}", mean_squared_error(&weights, held_out));

    // For each value, running means of its slope and of the slope's square.
    let mut moments = vec![(0.0_f32, 1e-6_f32); 2 * WEIGHT_COUNT];
    let (mut taken, steps) = (0, EPOCHS * training.all.len().div_ceil(BATCH));
    for epoch in 1..=EPOCHS {
        random.shuffle(&mut training.all);
        for batch in training.all.chunks(BATCH) {
            let step = STEP * (1.0 - taken as f32 / steps as f32);
            taken += 1;
            let gradient = gradient(&weights, training, batch);
            for (index, weight) in weights.as_flattened_mut().iter_mut().enumerate() {
                let slope =
                    gradient.as_flattened()[index] + PULL * (*weight - prior.as_flattened()[index]);
                let (mean, square) = &mut moments[index];
                *mean += 0.1 * (slope - *mean);
                *square += 0.005 * (slope * slope - *square);
                *weight -= step * *mean / (square.sqrt() + 1e-9);
            }
        }
        eprintln!("epoch {epoch}: held-out error {:.5}", mean_squared_error(&weights, held_out));
    }
    weights
}
