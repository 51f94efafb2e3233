//! The evaluation that the option `EvalFile` chooses.

use std::{fs::File, io::Read, path::Path};

use anyhow::{Context, ensure};
use xadrez_board::{Ply, Position};
use xadrez_cli::input;
use xadrez_search::{Evaluator, Network, Tapered};

/// No network's file is nearly so large.
const MAX_BYTES: u64 = 4 << 20;

#[derive(Clone)]
pub(crate) enum Evaluation {
    Tapered(Tapered),
    Network(Network),
}

impl Default for Evaluation {
    fn default() -> Self {
        Self::Tapered(Tapered::new())
    }
}

impl Evaluation {
    pub(crate) fn open(path: &Path) -> anyhow::Result<Self> {
        let read = || {
            // Opening a pipe could wait for ever.
            ensure!(path.metadata()?.is_file(), "it is not a file");
            let mut bytes = Vec::new();
            File::open(path)?.take(MAX_BYTES).read_to_end(&mut bytes)?;
            Ok(Self::Network(Network::from_bytes(&bytes)?))
        };
        read().with_context(|| format!("cannot read {}", input::name(path)))
    }
}

/// `Tapered` keeps no state from move to move.
impl Evaluator for Evaluation {
    #[inline]
    fn evaluate(&mut self, position: &Position) -> i32 {
        match self {
            Self::Tapered(tapered) => tapered.evaluate(position),
            Self::Network(network) => network.evaluate(position),
        }
    }

    fn start(&mut self, root: &Position) {
        if let Self::Network(network) = self {
            network.start(root);
        }
    }

    fn play(&mut self, position: &Position, ply: Ply) {
        if let Self::Network(network) = self {
            network.play(position, ply);
        }
    }

    fn undo(&mut self) {
        if let Self::Network(network) = self {
            network.undo();
        }
    }
}
