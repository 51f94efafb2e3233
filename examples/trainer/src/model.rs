//! The network in floating point, as it is trained, and its quantised file.

use fastrand::Rng;
use xadrez_board::{Color, Position};
use xadrez_search::{Network, NetworkError};

const INPUTS: usize = 768;
/// The centipawns for an output of 1.
pub(crate) const SCALE: f32 = 400.0;
/// What stands for 1 in the file's hidden layer, and in its output weights.
const HIDDEN_ONE: f32 = 255.0;
const OUTPUT_ONE: f32 = 64.0;
/// No weight grows beyond what the file allows for an output weight.
pub(crate) const MAX_WEIGHT: f32 = 127.0 / OUTPUT_ONE;

/// The inputs that are on, as the side to move and then the other side sees them.
#[derive(Default)]
pub(crate) struct Inputs([Vec<usize>; 2]);

impl Inputs {
    /// With `is_mirrored`, the files are taken from h to a.
    #[inline(always)]
    pub(crate) fn set(&mut self, position: &Position, is_mirrored: bool) {
        let sides: [Color; 2] = [position.turn(), !position.turn()];
        self.0.iter_mut().for_each(Vec::clear);
        for (square, piece) in position.board().pieces() {
            for (inputs, side) in self.0.iter_mut().zip(sides) {
                let place = square.relative_to(side).index() ^ if is_mirrored { 7 } else { 0 };
                inputs
                    .push(384 * usize::from(piece.color != side) + 64 * piece.role.index() + place);
            }
        }
    }
}

/// A value for each weight, in rows of `width`: one for each input, the hidden biases, and two of
/// output weights. The output's bias comes last. Gradients have the same shape.
#[derive(Clone)]
pub(crate) struct Model {
    pub(crate) width: usize,
    pub(crate) values: Vec<f32>,
}

impl Model {
    pub(crate) fn zeros(width: usize) -> Self {
        Self { width, values: vec![0.0; (INPUTS + 3) * width + 1] }
    }

    pub(crate) fn random(width: usize, random: &mut Rng) -> Self {
        let mut model = Self::zeros(width);
        model.values.fill_with(|| (random.f32() - 0.5) * 0.1);
        model
    }

    #[inline(always)]
    fn row(&self, index: usize) -> &[f32] {
        &self.values[index * self.width..][..self.width]
    }

    #[inline(always)]
    fn add_to_row(&mut self, index: usize, values: &[f32]) {
        add(&mut self.values[index * self.width..][..self.width], values);
    }

    /// The output, in units of [`SCALE`]. The two hidden layers, clipped, are left in `hidden`.
    #[inline(always)]
    pub(crate) fn forward(&self, inputs: &Inputs, hidden: &mut [f32]) -> f32 {
        for (layer, inputs) in hidden.chunks_exact_mut(self.width).zip(&inputs.0) {
            layer.copy_from_slice(self.row(INPUTS));
            for &input in inputs {
                add(layer, self.row(input));
            }
            for value in layer {
                *value = value.clamp(0.0, 1.0);
            }
        }
        // Eight sums side by side can be vectorised, where one cannot.
        let mut sums = [0.0; 8];
        let weights = &self.values[(INPUTS + 1) * self.width..];
        for (values, weights) in hidden.as_chunks::<8>().0.iter().zip(weights.as_chunks::<8>().0) {
            sums = std::array::from_fn(|lane| {
                sums[lane] + values[lane] * values[lane] * weights[lane]
            });
        }
        sums.iter().sum::<f32>() + self.values[self.values.len() - 1]
    }

    /// Adds to `gradient` that of a loss whose derivative by the output is `slope`. `hidden` is as
    /// [`forward`](Self::forward) left it, and is used up.
    #[inline(always)]
    pub(crate) fn backward(
        &self,
        inputs: &Inputs,
        hidden: &mut [f32],
        slope: f32,
        gradient: &mut Self,
    ) {
        let outputs = (INPUTS + 1) * self.width..self.values.len() - 1;
        gradient.values[outputs.end] += slope;
        let each =
            hidden.iter_mut().zip(&self.values[outputs.clone()]).zip(&mut gradient.values[outputs]);
        for ((value, weight), weight_gradient) in each {
            *weight_gradient += slope * *value * *value;
            *value = if *value < 1.0 { 2.0 * slope * weight * *value } else { 0.0 };
        }
        for (slopes, inputs) in hidden.chunks_exact(self.width).zip(&inputs.0) {
            gradient.add_to_row(INPUTS, slopes);
            for &input in inputs {
                gradient.add_to_row(input, slopes);
            }
        }
    }

    /// The weights of a network file, as nearly as it has kept them.
    pub(crate) fn from_file(bytes: &[u8]) -> Result<Self, NetworkError> {
        // This checks the sizes too.
        Network::from_bytes(bytes)?;
        let number = |at: usize| i32::from_le_bytes(std::array::from_fn(|index| bytes[at + index]));
        let mut model = Self::zeros(number(12) as usize);
        let (hidden, last) = ((INPUTS + 1) * model.width, model.values.len() - 1);
        for (index, &pair) in bytes[20..].as_chunks().0[..last].iter().enumerate() {
            let one = if index < hidden { HIDDEN_ONE } else { OUTPUT_ONE };
            model.values[index] = f32::from(i16::from_le_bytes(pair)) / one;
        }
        model.values[last] = number(16) as f32 / (HIDDEN_ONE * OUTPUT_ONE);
        Ok(model)
    }

    /// The content of a network file, but for its checksum.
    pub(crate) fn to_file(&self) -> Vec<u8> {
        let (hidden, outputs) = self.values.split_at((INPUTS + 1) * self.width);
        let (outputs, bias) = outputs.split_at(2 * self.width);
        let mut bytes = b"XADREZNN\x01\0\0\0".to_vec();
        bytes.extend((self.width as u32).to_le_bytes());
        bytes.extend(((bias[0] * HIDDEN_ONE * OUTPUT_ONE).round() as i32).to_le_bytes());
        for (weights, one) in [(hidden, HIDDEN_ONE), (outputs, OUTPUT_ONE)] {
            bytes.extend(
                weights.iter().flat_map(|weight| ((weight * one).round() as i16).to_le_bytes()),
            );
        }
        bytes
    }
}

#[inline(always)]
fn add(sums: &mut [f32], values: &[f32]) {
    for (sum, value) in sums.iter_mut().zip(values) {
        *sum += value;
    }
}

#[cfg(test)]
mod tests {
    use xadrez_search::Evaluator;

    use super::*;

    fn example() -> (Model, Position, Inputs) {
        let mut model = Model::random(32, &mut Rng::with_seed(1));
        model.values.iter_mut().for_each(|value| *value *= 4.0);
        let position = "r3k2r/pp3ppp/2n5/3Pp3/8/5N2/PP1B1PPP/R3K2R b KQkq - 0 1".parse().unwrap();
        let mut inputs = Inputs::default();
        inputs.set(&position, false);
        (model, position, inputs)
    }

    #[test]
    fn the_gradient_is_the_slope_of_the_output() {
        let ((model, _, inputs), hidden) = (example(), &mut [0.0; 64]);
        let mut gradient = Model::zeros(32);
        model.forward(&inputs, hidden);
        model.backward(&inputs, hidden, 1.0, &mut gradient);
        let mut steep = 0;
        for (index, &slope) in gradient.values.iter().enumerate().step_by(7) {
            let mut moved = |step: f32| {
                let mut moved = model.clone();
                moved.values[index] += step;
                moved.forward(&inputs, hidden)
            };
            assert!(((moved(1e-4) - moved(-1e-4)) / 2e-4 - slope).abs() < 0.01, "{index}");
            steep += usize::from(slope.abs() > 0.03);
        }
        assert!(steep > 20, "{steep}");
    }

    #[test]
    fn the_file_evaluates_as_the_model_does() {
        let (model, position, inputs) = example();
        let mut bytes = model.to_file();
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        assert_eq!(Model::from_file(&bytes).unwrap().to_file(), model.to_file());
        let quantised = Network::from_bytes(&bytes).unwrap().evaluate(&position) as f32;
        let exact = SCALE * model.forward(&inputs, &mut [0.0; 64]);
        assert!(exact.abs() > 50.0 && (quantised - exact).abs() < 12.0, "{quantised} {exact}");
    }
}
