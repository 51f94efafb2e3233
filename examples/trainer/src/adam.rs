//! AdamW, on a row of weights at a time.

use xadrez_board::accelerated;
use xadrez_search::training::OUTPUT_ONE;

/// The weights in a row. So many sums stay in vector registers.
pub(crate) const LANES: usize = 64;
/// No weight grows beyond what the file allows for an output weight.
const MAX_WEIGHT: f32 = 127.0 / OUTPUT_ONE as f32;
/// How much of the running mean of the gradient, and of its square, is kept at each step.
const DECAYS: [f32; 2] = [0.9, 0.999];

/// A vector that straddles two cache lines would take twice as long.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(crate) struct Row<T = f32, const N: usize = LANES>(pub(crate) [T; N]);

pub(crate) const ZEROS: Row = Row([0.0; LANES]);

/// Weights, with the running means of their gradient and of its square.
#[derive(Clone, Copy)]
pub(crate) struct Trained {
    pub(crate) weights: Row,
    means: Row,
    squares: Row,
}

#[derive(Clone, Copy)]
pub(crate) struct Step {
    /// The share of a weight that is left after its decay.
    kept: f32,
    rate_of_mean: f32,
    /// A gradient that is usually smaller than this moves its weights less.
    epsilon: f32,
}

impl Step {
    /// The step with this number, from 1.
    pub(crate) fn new(number: usize, rate: f32, weight_decay: f32) -> Self {
        let [first, second] = DECAYS.map(|decay| 1.0 - decay.powf(number as f32));
        Self {
            kept: 1.0 - rate * weight_decay,
            rate_of_mean: rate * second.sqrt() / first,
            epsilon: 1e-8,
        }
    }

    /// The step for a row that few positions use, which would otherwise learn their games by heart.
    pub(crate) fn restrained(self) -> Self {
        Self { kept: self.kept.powi(5), epsilon: 1e-6, ..self }
    }
}

impl Trained {
    pub(crate) const ZERO: Self = Self { weights: ZEROS, means: ZEROS, squares: ZEROS };

    pub(crate) fn take_step(&mut self, gradient: &Row, step: Step) {
        let [first, second] = DECAYS;
        accelerated(
            #[inline(always)]
            || {
                let (gradient, mut new) = (*gradient, *self);
                for lane in 0..LANES {
                    // The tiny term keeps the means of dead neurons from becoming subnormal, which is slow.
                    let slope = gradient.0[lane] + 1e-15;
                    let mean = first * new.means.0[lane] + (1.0 - first) * slope;
                    let square = second * new.squares.0[lane] + (1.0 - second) * slope * slope;
                    let moved = new.weights.0[lane] * step.kept
                        - step.rate_of_mean * mean / (square.sqrt() + step.epsilon);
                    new.weights.0[lane] = moved.clamp(-MAX_WEIGHT, MAX_WEIGHT);
                    (new.means.0[lane], new.squares.0[lane]) = (mean, square);
                }
                *self = new;
            },
        );
    }

    /// All that a checkpoint keeps.
    pub(crate) fn numbers(&mut self) -> impl Iterator<Item = &mut f32> {
        [&mut self.weights, &mut self.means, &mut self.squares]
            .into_iter()
            .flat_map(|row| &mut row.0)
    }
}
