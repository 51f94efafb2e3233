//! The network that the option `EvalFile` names.

use std::{fs::File, io::Read, path::Path};

use anyhow::{Context, ensure};
use xadrez_cli::input;
use xadrez_search::Network;

/// No network's file is nearly so large.
const MAX_BYTES: u64 = 4 << 20;

pub(crate) fn open(path: &Path) -> anyhow::Result<Network> {
    let read = || {
        // Opening a pipe could wait for ever.
        ensure!(path.metadata()?.is_file(), "it is not a file");
        let mut bytes = Vec::new();
        File::open(path)?.take(MAX_BYTES).read_to_end(&mut bytes)?;
        Ok(Network::from_bytes(&bytes)?)
    };
    read().with_context(|| format!("cannot read {}", input::name(path)))
}
