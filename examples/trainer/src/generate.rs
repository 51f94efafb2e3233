//! Filling a folder with shards of data. Each shard follows from the arguments and its number alone,
//! so threads and interruptions change nothing.

use std::{fs, io, num::NonZeroUsize, path::PathBuf};

use anyhow::Context;
use fastrand::Rng;
use rayon::iter::{ParallelBridge, ParallelIterator};
use xadrez_pgn::Reader;
use xadrez_search::{Evaluator, Network, Tapered};

use crate::{data, label::Labeller, self_play};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The folder for the data. Shards that it has already are not made again
    folder: PathBuf,

    /// Stop after so many shards [default: go on until stopped, or to the end of the input]
    #[arg(long, value_name = "N")]
    shards: Option<usize>,

    /// Games in a shard
    #[arg(long, value_name = "N", default_value = "200")]
    games: NonZeroUsize,

    /// A search ends with the iteration in which it reaches so many positions
    #[arg(long, value_name = "N", default_value_t = 1000)]
    nodes: u64,

    /// Chooses the openings, and names the shards; take another for each run into one folder
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u32,

    /// Search with this network rather than the hand-made evaluation
    #[arg(long, value_name = "FILE")]
    network: Option<PathBuf>,

    /// Threads to use [default: one for each core]
    #[arg(long, value_name = "T")]
    threads: Option<NonZeroUsize>,
}

/// Where the games come from.
#[derive(Clone, Copy)]
pub(crate) enum Source {
    SelfPlay,
    StandardInput,
}

impl Args {
    pub(crate) fn run(&self, source: Source) -> anyhow::Result<()> {
        rayon::ThreadPoolBuilder::new()
            .num_threads(self.threads.map_or(0, NonZeroUsize::get))
            .build_global()?;
        fs::create_dir_all(&self.folder)
            .with_context(|| format!("cannot make {}", self.folder.display()))?;
        let Some(path) = &self.network else { return self.make_shards(source, &Tapered::new()) };
        let load = || anyhow::Ok(Network::from_bytes(&fs::read(path)?)?);
        self.make_shards(
            source,
            &load().with_context(|| format!("cannot read {}", path.display()))?,
        )
    }

    fn make_shards<E: Evaluator + Sync>(
        &self,
        source: Source,
        evaluator: &E,
    ) -> anyhow::Result<()> {
        let numbers = 0..self.shards.unwrap_or(usize::MAX);
        match source {
            Source::SelfPlay => numbers.par_bridge().try_for_each(|number| {
                self.make_shard("self-play", number, evaluator, |labeller| {
                    let mut random =
                        Rng::with_seed(u64::from(self.seed) << 32 | number as u64).fork();
                    for _ in 0..self.games.get() {
                        let outcome = self_play::play(labeller, &mut random);
                        labeller.end_game(outcome);
                    }
                })
            }),
            Source::StandardInput => {
                let mut games = Reader::new(io::stdin())
                    .games()
                    .filter_map(|game| game.inspect_err(|error| eprintln!("<stdin>:{error}")).ok());
                let batches = std::iter::from_fn(|| {
                    Some(games.by_ref().take(self.games.get()).collect::<Vec<_>>())
                        .filter(|batch| !batch.is_empty())
                });
                numbers.zip(batches).par_bridge().try_for_each(|(number, batch)| {
                    self.make_shard("games", number, evaluator, |labeller| {
                        batch.iter().for_each(|game| labeller.add_game(game));
                    })
                })
            }
        }
    }

    fn make_shard<E: Evaluator>(
        &self,
        kind: &str,
        number: usize,
        evaluator: &E,
        fill: impl FnOnce(&mut Labeller<E>),
    ) -> anyhow::Result<()> {
        let path =
            self.folder.join(format!("{kind}-{}-{number:06}.{}", self.seed, data::EXTENSION));
        if !path.exists() {
            let mut labeller = Labeller::new(evaluator.clone(), self.nodes)?;
            fill(&mut labeller);
            data::write_shard(&path, &labeller.samples)?;
            println!("{}: {} positions", path.display(), labeller.samples.len());
        }
        Ok(())
    }
}
