//! Fitting the network to the data, by AdamW on one thread.

use std::{f32::consts::PI, fs, path::PathBuf};

use anyhow::{Context, ensure};
use fastrand::Rng;
use xadrez_board::accelerated;

use crate::{
    data,
    model::{MAX_WEIGHT, Model},
    network::{Inputs, Quantised},
    targets::{Blend, Example, expected_points},
};

const BATCH: usize = 4096;
/// One shard in so many is held out. Positions of one game are alike, so whole shards are.
const HELD_OUT: usize = 50;
/// How much of Adam's running mean of the gradient, and of its square, is kept at each step.
const DECAYS: [f32; 2] = [0.9, 0.999];

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Folders of data
    #[arg(required = true)]
    folders: Vec<PathBuf>,

    /// The network file to write. A checkpoint stands beside it until the last epoch is done
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,

    /// Neurons in each side's hidden layer: 128 or 256
    #[arg(long, value_name = "N", default_value_t = 256)]
    width: usize,

    /// Go on from this network, of the same width, rather than from random weights
    #[arg(long, value_name = "FILE")]
    start: Option<PathBuf>,

    /// Passes over the data
    #[arg(long, value_name = "N", default_value_t = 12)]
    epochs: u32,

    /// The first learning rate, which falls to nothing along a cosine
    #[arg(long, value_name = "R", default_value_t = 0.002)]
    rate: f32,

    /// At each step the weights shrink by this times the rate. The less data, the more it helps
    #[arg(long, value_name = "D", default_value_t = 0.06)]
    weight_decay: f32,

    #[command(flatten)]
    blend: Blend,

    /// Chooses the first weights and the order of the positions
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u32,
}

/// All that training goes on from.
struct Checkpoint {
    epochs_done: u32,
    model: Model,
    /// Adam's running means of the gradient and of its square.
    moments: [Model; 2],
}

impl Args {
    pub(crate) fn run(&self) -> anyhow::Result<()> {
        ensure!([128, 256].contains(&self.width), "--width is 128 or 256");
        ensure!((0.0..=1.0).contains(&self.blend.result_share), "--result-share is from 0 to 1");
        ensure!((0.0..=1.0).contains(&self.blend.lambda), "--lambda is from 0 to 1");
        let model = self.first_model()?;
        let (mut training, mut held_out) = (Vec::new(), Vec::new());
        for (index, path) in data::list_shards(&self.folders)?.iter().enumerate() {
            let samples = if index % HELD_OUT == 0 { &mut held_out } else { &mut training };
            samples.extend(self.blend.examples(&data::read_shard(path)?)?);
        }
        ensure!(!training.is_empty() && !held_out.is_empty(), "training takes at least two shards");
        println!("{} positions, and {} held out", training.len(), held_out.len());

        // A checkpoint from other arguments or other data does not have this header.
        let Self { width, epochs, rate, weight_decay, blend, seed, .. } = self;
        let header = format!(
            "XADREZCP 1 {width} {epochs} {rate} {weight_decay} {blend:?} {seed} {} {:08x}\n",
            training.len(),
            crc32fast::hash(&model.quantise().to_file())
        );
        let path = self.output.with_added_extension("checkpoint");
        let mut checkpoint = Checkpoint::new(model);
        if path.exists() {
            checkpoint.restore(&data::read_checked(&path, header.as_bytes())?)?;
        }
        while checkpoint.epochs_done < *epochs {
            let loss = self.train_epoch(&mut checkpoint, &training)?;
            let test = pass(&checkpoint.model, &held_out, None) / held_out.len() as f64;
            data::write_checked(&path, checkpoint.to_bytes(&header))?;
            println!("epoch {}: loss {loss:.6}, held out {test:.6}", checkpoint.epochs_done);
        }
        data::write_checked(&self.output, checkpoint.model.quantise().to_file())?;
        if path.exists() {
            fs::remove_file(path)?;
        }
        Ok(())
    }

    fn first_model(&self) -> anyhow::Result<Model> {
        let Some(path) = &self.start else {
            return Ok(Model::random(self.width, &mut self.random(0)));
        };
        let read = || anyhow::Ok(Model::from_quantised(&Quantised::from_file(&fs::read(path)?)?));
        let model = read().with_context(|| format!("cannot read {}", path.display()))?;
        ensure!(model.width == self.width, "{} needs --width {}", path.display(), model.width);
        Ok(model)
    }

    fn random(&self, epoch: u32) -> Rng {
        Rng::with_seed(u64::from(self.seed) << 32 | u64::from(epoch)).fork()
    }

    /// Returns the mean loss.
    fn train_epoch(&self, checkpoint: &mut Checkpoint, samples: &[Example]) -> anyhow::Result<f64> {
        let mut random = self.random(checkpoint.epochs_done + 1);
        let mut order: Vec<u32> = (0..u32::try_from(samples.len())?).collect();
        random.shuffle(&mut order);
        let (batches, mut loss) = (order.len().div_ceil(BATCH), 0.0);
        let mut gradient = Model::zeros(self.width);
        for (index, indexes) in order.chunks(BATCH).enumerate() {
            // Fetching a whole batch first lets the cache misses overlap.
            let batch: Vec<Example> =
                indexes.iter().map(|&index| samples[index as usize]).collect();
            loss += pass(&checkpoint.model, &batch, Some(&mut gradient));
            let step = checkpoint.epochs_done as usize * batches + index;
            let progress = step as f32 / (self.epochs as usize * batches) as f32;
            let rate = self.rate * (1.0 + (PI * progress).cos()) / 2.0;
            accelerated(
                #[inline(always)]
                || checkpoint.step(&mut gradient, rate, self.weight_decay, step + 1),
            );
        }
        checkpoint.epochs_done += 1;
        Ok(loss / samples.len() as f64)
    }
}

/// The sum of the squared errors in expected points. In training, it adds up their gradient too.
fn pass(model: &Model, examples: &[Example], mut gradient: Option<&mut Model>) -> f64 {
    let (mut hidden, mut loss) = (aligned_vec::avec![0.0; 2 * model.width], 0.0);
    accelerated(
        #[inline(always)]
        || {
            let network = model.quantise();
            for example in examples {
                let inputs = Inputs::new(example.pieces);
                let points = expected_points(network.forward(&inputs, &mut hidden));
                let error = points - example.points;
                loss += f64::from(error * error);
                if let Some(gradient) = &mut gradient {
                    let slope = 2.0 * error * points * (1.0 - points) / BATCH as f32;
                    network.backward(&inputs, &mut hidden, slope, gradient);
                }
            }
            loss
        },
    )
}

impl Checkpoint {
    fn new(model: Model) -> Self {
        Self {
            epochs_done: 0,
            moments: [Model::zeros(model.width), Model::zeros(model.width)],
            model,
        }
    }

    /// Takes Adam's step with this number, from 1, and clears the gradient.
    #[inline(always)]
    fn step(&mut self, gradient: &mut Model, rate: f32, weight_decay: f32, step: usize) {
        gradient.add_up_pieces();
        let [first, second] = DECAYS;
        let rate_of_mean =
            rate * (1.0 - second.powf(step as f32)).sqrt() / (1.0 - first.powf(step as f32));
        let [means, squares] = self.moments.each_mut().map(|moments| &mut moments.values[..]);
        let each = self
            .model
            .values
            .iter_mut()
            .zip(gradient.values.iter_mut())
            .zip(means.iter_mut().zip(squares));
        for ((weight, slope), (mean, square)) in each {
            // The tiny term keeps the means of unused inputs from becoming subnormal, which is slow.
            let slope = std::mem::take(slope) + 1e-15;
            *mean = first * *mean + (1.0 - first) * slope;
            *square = second * *square + (1.0 - second) * slope * slope;
            let moved = *weight * (1.0 - rate * weight_decay)
                - rate_of_mean * *mean / (square.sqrt() + 1e-8);
            *weight = moved.clamp(-MAX_WEIGHT, MAX_WEIGHT);
        }
    }

    fn to_bytes(&self, header: &str) -> Vec<u8> {
        let values =
            [&self.model].into_iter().chain(&self.moments).flat_map(|model| model.values.iter());
        let numbers = values.flat_map(|value| value.to_le_bytes());
        header.bytes().chain(self.epochs_done.to_le_bytes()).chain(numbers).collect()
    }

    fn restore(&mut self, bytes: &[u8]) -> anyhow::Result<()> {
        let numbers = bytes.as_chunks().0;
        ensure!(
            numbers.len() == 1 + 3 * self.model.values.len(),
            "the checkpoint has the wrong size"
        );
        self.epochs_done = u32::from_le_bytes(numbers[0]);
        let values = [&mut self.model]
            .into_iter()
            .chain(&mut self.moments)
            .flat_map(|model| model.values.iter_mut());
        for (value, bytes) in values.zip(&numbers[1..]) {
            *value = f32::from_le_bytes(*bytes);
        }
        Ok(())
    }
}
