//! The network as it is trained, and its file.

use fastrand::Rng;
use rayon::prelude::*;
use xadrez_search::{
    Network,
    training::{self, FIRST_TRAIT_ROW, HIDDEN_ONE, OUTPUT_BUCKETS, OUTPUT_ONE, ROWS},
};

use crate::{
    adam::{LANES, Step, Trained, ZEROS},
    batch::{BATCH, Batch},
    slab::Slab,
    targets::expected_points,
};

/// What stands for 1 in a file's output biases.
const BIAS_ONE: f32 = HIDDEN_ONE as f32 * OUTPUT_ONE as f32;

pub(crate) struct Model {
    slabs: Vec<Slab>,
    /// One lane for each bucket.
    output_biases: Trained,
}

impl Model {
    pub(crate) fn random(width: usize, random: &mut Rng) -> Self {
        let slabs = (0..width / LANES).map(|_| Slab::random(random)).collect();
        Self { slabs, output_biases: Trained::ZERO }
    }

    pub(crate) fn from_network(network: &Network) -> Self {
        let ((weights, biases), mut output_biases) = (training::weights(network), Trained::ZERO);
        for (weight, bias) in output_biases.weights.0.iter_mut().zip(biases) {
            *weight = bias as f32 / BIAS_ONE;
        }
        let (parts, count) = (weights.as_chunks().0, weights.len() / ROWS / LANES);
        let slab = |index| Slab::from_rows(parts.iter().skip(index).step_by(count));
        Self { slabs: (0..count).map(slab).collect(), output_biases }
    }

    pub(crate) fn width(&self) -> usize {
        self.slabs.len() * LANES
    }

    /// The content of a network file, but for its checksum.
    pub(crate) fn file(&mut self) -> Vec<u8> {
        let mut bytes = b"XADREZNN\x02\0\0\0".to_vec();
        bytes.extend((self.width() as u32).to_le_bytes());
        let biases = &self.output_biases.weights.0[..OUTPUT_BUCKETS];
        bytes.extend(
            biases.iter().flat_map(|bias| ((bias * BIAS_ONE).round() as i32).to_le_bytes()),
        );
        for row in 0..ROWS {
            let size = if row < FIRST_TRAIT_ROW { 2 } else { 1 };
            for number in self.slabs.iter_mut().flat_map(|slab| slab.round(row)) {
                bytes.extend(&number.to_le_bytes()[..size]);
            }
        }
        bytes
    }

    /// All that a checkpoint keeps.
    pub(crate) fn numbers(&mut self) -> impl Iterator<Item = &mut f32> {
        let rows = self.slabs.iter_mut().flat_map(|slab| &mut slab.rows);
        rows.chain([&mut self.output_biases]).flat_map(Trained::numbers)
    }

    /// The output for each member, in units of [`training::SCALE`].
    fn outputs(&mut self, batch: &Batch) -> Vec<f32> {
        let shares: Vec<_> = self.slabs.par_iter_mut().map(|slab| slab.forward(batch)).collect();
        let members = batch.members.iter().enumerate();
        members
            .map(|(index, member)| {
                let bias = self.output_biases.weights.0[member.bucket];
                shares.iter().fold(bias, |sum, share| sum + share[index])
            })
            .collect()
    }

    /// The sum of the squared errors in expected points. With a step, it learns from them.
    pub(crate) fn pass(&mut self, batch: &Batch, step: Option<Step>) -> f64 {
        let (mut slopes, mut by_biases, mut loss) = (self.outputs(batch), ZEROS, 0.0);
        for (slope, member) in slopes.iter_mut().zip(&batch.members) {
            let points = expected_points(*slope);
            let error = points - member.points;
            loss += f64::from(error * error);
            *slope = 2.0 * error * points * (1.0 - points) / BATCH as f32;
            by_biases.0[member.bucket] += *slope;
        }
        if let Some(step) = step {
            self.output_biases.take_step(&by_biases, step);
            self.slabs.par_iter_mut().for_each(|slab| slab.learn(batch, &slopes, step));
        }
        loss
    }
}

#[cfg(test)]
mod tests {
    use xadrez_board::Position;
    use xadrez_search::Evaluator;

    use super::*;
    use crate::targets::Example;

    #[test]
    fn the_file_evaluates_as_training_does() {
        let (mut model, mut random) =
            (Model::random(128, &mut Rng::with_seed(1)), Rng::with_seed(2));
        model.numbers().for_each(|number| *number = 4.0 * *number + (random.f32() - 0.5) / 10.0);
        let (file, checksum) = (model.file(), |file: &[u8]| crc32fast::hash(file).to_le_bytes());
        let mut network = Network::from_bytes(&[&file[..], &checksum(&file)].concat()).unwrap();
        assert!(Model::from_network(&network).file() == file);
        for fen in [
            "r3k2r/pp3ppp/2n5/1B1Pp3/8/5N2/PP1B1PPP/1K1R3R b kq - 0 1",
            "8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w",
        ] {
            let position: Position = fen.parse().unwrap();
            let output = model.outputs(&Batch::new(&[Example::new(&position, 0.5)]))[0];
            let (searched, trained) =
                (network.evaluate(&position) as f32, f32::from(training::SCALE) * output);
            assert!(
                trained.abs() > 20.0 && (searched - trained).abs() < 1.1,
                "{searched} {trained}"
            );
        }
    }
}
