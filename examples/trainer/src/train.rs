//! Fitting the network to the data. The number of threads does not change the result.

use std::{f32::consts::PI, fs, path::PathBuf};

use anyhow::{Context, ensure};
use fastrand::Rng;
use rayon::prelude::*;
use xadrez_search::Network;

use crate::{
    adam::Step,
    batch::{BATCH, Batch},
    data,
    model::Model,
    targets::{Blend, Example},
};

/// One shard in so many is held out. Positions of one game are alike, so whole shards are.
const HELD_OUT: usize = 50;
/// So many shards are read at a time, and so many batches prepared.
const AT_A_TIME: usize = 8;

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

    /// At each step the weights shrink by this times the rate, and the rarer ones five times as much.
    /// The less data, the more it helps
    #[arg(long, value_name = "D", default_value_t = 0.03)]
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
}

impl Args {
    pub(crate) fn run(&self) -> anyhow::Result<()> {
        ensure!([128, 256].contains(&self.width), "--width is 128 or 256");
        ensure!((0.0..=1.0).contains(&self.blend.result_share), "--result-share is from 0 to 1");
        ensure!((0.0..=1.0).contains(&self.blend.lambda), "--lambda is from 0 to 1");
        let mut model = self.first_model()?;
        let (mut training, mut held_out, mut index) = (Vec::new(), Vec::new(), 0);
        for paths in data::list_shards(&self.folders)?.chunks(AT_A_TIME) {
            let read = |path: &PathBuf| self.blend.examples(&data::read_shard(path)?);
            for examples in paths.par_iter().map(read).collect::<Vec<_>>() {
                if index % HELD_OUT == 0 { &mut held_out } else { &mut training }.extend(examples?);
                index += 1;
            }
        }
        ensure!(!training.is_empty() && !held_out.is_empty(), "training takes at least two shards");
        println!("{} positions, and {} held out", training.len(), held_out.len());

        // A checkpoint from other arguments or other data does not have this header.
        let Self { width, epochs, rate, weight_decay, blend, seed, .. } = self;
        let header = format!(
            "XADREZCP 2 {width} {epochs} {rate} {weight_decay} {blend:?} {seed} {} {:08x}\n",
            training.len(),
            crc32fast::hash(&model.file())
        );
        let path = self.output.with_added_extension("checkpoint");
        let mut checkpoint = Checkpoint { epochs_done: 0, model };
        if path.exists() {
            checkpoint.restore(&data::read_checked(&path, header.as_bytes())?)?;
        }
        while checkpoint.epochs_done < *epochs {
            let loss = self.train_epoch(&mut checkpoint, &training)?;
            let batches = held_out.chunks(BATCH).map(Batch::new);
            let test: f64 = batches.map(|batch| checkpoint.model.pass(&batch, None)).sum();
            let test = test / held_out.len() as f64;
            data::write_checked(&path, checkpoint.bytes(&header))?;
            println!("epoch {}: loss {loss:.6}, held out {test:.6}", checkpoint.epochs_done);
        }
        data::write_checked(&self.output, checkpoint.model.file())?;
        if path.exists() {
            fs::remove_file(path)?;
        }
        Ok(())
    }

    fn first_model(&self) -> anyhow::Result<Model> {
        let Some(path) = &self.start else {
            return Ok(Model::random(self.width, &mut self.random(0)));
        };
        let read = || anyhow::Ok(Model::from_network(&Network::from_bytes(&fs::read(path)?)?));
        let model = read().with_context(|| format!("cannot read {}", path.display()))?;
        ensure!(model.width() == self.width, "{} needs --width {}", path.display(), model.width());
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
        let mut steps = checkpoint.epochs_done as usize * batches;
        // Fetching a whole batch first lets the cache misses overlap.
        let fetch =
            |indexes: &[u32]| Vec::from_iter(indexes.iter().map(|&at| samples[at as usize]));
        for indexes in order.chunks(AT_A_TIME * BATCH) {
            let prepared = indexes.par_chunks(BATCH).map(|indexes| Batch::new(&fetch(indexes)));
            for batch in prepared.collect::<Vec<_>>() {
                let progress = steps as f32 / (self.epochs as usize * batches) as f32;
                let rate = self.rate * (1.0 + (PI * progress).cos()) / 2.0;
                steps += 1;
                loss +=
                    checkpoint.model.pass(&batch, Some(Step::new(steps, rate, self.weight_decay)));
            }
        }
        checkpoint.epochs_done += 1;
        Ok(loss / samples.len() as f64)
    }
}

impl Checkpoint {
    fn bytes(&mut self, header: &str) -> Vec<u8> {
        let numbers = self.model.numbers().flat_map(|number| number.to_le_bytes());
        header.bytes().chain(self.epochs_done.to_le_bytes()).chain(numbers).collect()
    }

    fn restore(&mut self, bytes: &[u8]) -> anyhow::Result<()> {
        let numbers = bytes.as_chunks().0;
        ensure!(
            numbers.len() == 1 + self.model.numbers().count(),
            "the checkpoint has the wrong size"
        );
        self.epochs_done = u32::from_le_bytes(numbers[0]);
        for (number, bytes) in self.model.numbers().zip(&numbers[1..]) {
            *number = f32::from_le_bytes(*bytes);
        }
        Ok(())
    }
}
