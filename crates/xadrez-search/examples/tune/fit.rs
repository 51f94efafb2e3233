//! Logistic regression by Adam, in arithmetic that rounds the same everywhere.

use fastrand::Rng;
use xadrez_search::Trace;

use crate::samples::{Sample, Samples};

const EPOCHS: usize = 12;
const BATCH_SIZE: usize = 8192;
/// The initial learning rate, in centipawns. It decays linearly to zero.
const LEARNING_RATE: f32 = 2.0;
/// The evaluation that multiplies the odds of winning by *e*. It makes a pawn worth about 100.
const SCALE: f32 = 160.0;
/// The strength of the L2 penalty towards the initial weights, which keeps rare weights small.
const REGULARISATION: f32 = 2e-7;

/// The material weights start from these, and all others from zero.
const PIECE_VALUES: [f32; 5] = [100.0, 300.0, 300.0, 500.0, 900.0];

type Weights = Vec<[f32; 2]>;

/// The logistic function, with the exponential as a power: the system's `exp` differs by platform.
fn logistic(x: f32) -> f32 {
    let exponential = (0..10).fold(1.0 - f64::from(x) / 1024.0, |power, _| power * power);
    (1.0 / (1.0 + exponential)) as f32
}

/// White's expected points, and the scale factor that was applied.
fn predict(weights: &Weights, samples: &Samples, sample: &Sample) -> (f32, f32) {
    let mut sums = [0.0; 2];
    for &(index, coefficient) in &samples.coefficients[sample.coefficients.clone()] {
        let weight = weights[usize::from(index)];
        sums = [0, 1].map(|stage| sums[stage] + weight[stage] * f32::from(coefficient));
    }
    let evaluation = sums[0] * sample.phase + sums[1] * (1.0 - sample.phase);
    let scale_factor = sample.scale_factor[usize::from(evaluation <= 0.0)];
    (logistic(evaluation * scale_factor / SCALE), scale_factor)
}

fn mean_squared_error(weights: &Weights, samples: &Samples) -> f64 {
    let error = |sample: &Sample| f64::from(predict(weights, samples, sample).0 - sample.result);
    samples.all.iter().map(|sample| error(sample) * error(sample)).sum::<f64>()
        / samples.all.len() as f64
}

fn gradient(weights: &Weights, samples: &Samples, batch: &[Sample]) -> Weights {
    let mut gradient = vec![[0.0; 2]; weights.len()];
    for sample in batch {
        let (expected, scale_factor) = predict(weights, samples, sample);
        let error = (expected - sample.result) * scale_factor / batch.len() as f32;
        let shares = [error * sample.phase, error * (1.0 - sample.phase)];
        for &(index, coefficient) in &samples.coefficients[sample.coefficients.clone()] {
            let derivative = &mut gradient[usize::from(index)];
            *derivative =
                [0, 1].map(|stage| derivative[stage] + shares[stage] * f32::from(coefficient));
        }
    }
    gradient
}

pub(crate) fn fit(training: &mut Samples, held_out: &Samples, random: &mut Rng) -> Weights {
    let mut prior = Weights::new();
    for (name, indexes) in Trace::terms() {
        let initial = |index| if name == "MATERIAL" { PIECE_VALUES[index] } else { 0.0 };
        prior.extend((0..indexes.len()).map(|index| [initial(index); 2]));
    }
    let mut weights = prior.clone();
    eprintln!("material alone: held-out error {:.5}", mean_squared_error(&weights, held_out));

    // Adam's moments: for each value, running means of its derivative and of the derivative's
    // square.
    let mut moments = vec![(0.0_f32, 1e-6_f32); 2 * weights.len()];
    let (mut taken, steps) = (0, EPOCHS * training.all.len().div_ceil(BATCH_SIZE));
    for epoch in 1..=EPOCHS {
        random.shuffle(&mut training.all);
        for batch in training.all.chunks(BATCH_SIZE) {
            let learning_rate = LEARNING_RATE * (1.0 - taken as f32 / steps as f32);
            taken += 1;
            let gradient = gradient(&weights, training, batch);
            for (index, weight) in weights.as_flattened_mut().iter_mut().enumerate() {
                let derivative = gradient.as_flattened()[index]
                    + REGULARISATION * (*weight - prior.as_flattened()[index]);
                let (mean, square) = &mut moments[index];
                *mean += 0.1 * (derivative - *mean);
                *square += 0.005 * (derivative * derivative - *square);
                *weight -= learning_rate * *mean / (square.sqrt() + 1e-9);
            }
        }
        eprintln!("epoch {epoch}: held-out error {:.5}", mean_squared_error(&weights, held_out));
    }
    weights
}
