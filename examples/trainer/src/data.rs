//! Labelled positions, and the files that hold them.

use std::{
    fs,
    io::Write,
    path::{Path, PathBuf},
};

use anyhow::{Context, ensure};
use xadrez_board::{Color, Outcome, Position};

/// The name of the format, and its version.
const HEADER: &[u8] = b"XADREZTD\x01\0\0\0";
pub(crate) const EXTENSION: &str = "xtd";

/// A packed position, its score for the side to move in 2 bytes, and that side's half-points in 1.
#[derive(Clone, Copy)]
pub(crate) struct Sample([u8; 35]);

impl Sample {
    pub(crate) fn new(position: &Position, centipawns: i16, outcome: Outcome) -> Self {
        let mut bytes = [0; 35];
        bytes[..32].copy_from_slice(&position.to_packed());
        bytes[32..34].copy_from_slice(&centipawns.to_le_bytes());
        bytes[34] = half_points(outcome, position.turn());
        Self(bytes)
    }

    pub(crate) fn position(&self) -> anyhow::Result<Position> {
        Ok(Position::from_packed(&std::array::from_fn(|index| self.0[index]))?)
    }

    pub(crate) fn centipawns(&self) -> i16 {
        i16::from_le_bytes([self.0[32], self.0[33]])
    }

    /// What the side to move went on to score, from 0 to 1.
    pub(crate) fn points(&self) -> f32 {
        f32::from(self.0[34]) / 2.0
    }
}

fn half_points(outcome: Outcome, side: Color) -> u8 {
    match outcome {
        Outcome::Win(winner) => 2 * u8::from(winner == side),
        Outcome::Draw => 1,
    }
}

pub(crate) fn write_shard(path: &Path, samples: &[Sample]) -> anyhow::Result<()> {
    let bytes = HEADER.iter().chain(samples.iter().flat_map(|sample| &sample.0));
    write_checked(path, bytes.copied().collect())
}

pub(crate) fn read_shard(path: &Path) -> anyhow::Result<Vec<Sample>> {
    let bytes = read_checked(path, HEADER)?;
    Ok(bytes.as_chunks().0.iter().copied().map(Sample).collect())
}

/// The shards in some folders, in the order of their names.
pub(crate) fn list_shards(folders: &[PathBuf]) -> anyhow::Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for folder in folders {
        for entry in
            fs::read_dir(folder).with_context(|| format!("cannot read {}", folder.display()))?
        {
            paths.push(entry?.path());
        }
    }
    paths.retain(|path| path.extension().is_some_and(|extension| extension == EXTENSION));
    paths.sort();
    Ok(paths)
}

/// Writes bytes and their CRC-32. The file appears only once it is whole.
pub(crate) fn write_checked(path: &Path, mut bytes: Vec<u8>) -> anyhow::Result<()> {
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    let write = || {
        let path = std::path::absolute(path)?;
        let mut file = tempfile::Builder::new()
            .make_in(path.parent().unwrap_or(&path), |path| fs::File::create_new(path))?;
        file.write_all(&bytes)?;
        anyhow::Ok(file.persist(path).map(drop)?)
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}

/// What stands between the header and the checksum of a file from [`write_checked`].
pub(crate) fn read_checked(path: &Path, header: &[u8]) -> anyhow::Result<Vec<u8>> {
    let read = || {
        let bytes = fs::read(path)?;
        let (content, checksum) = bytes.split_last_chunk().context("it is cut short")?;
        ensure!(crc32fast::hash(content) == u32::from_le_bytes(*checksum), "it is damaged");
        let body = content
            .strip_prefix(header)
            .context("it is of another version, or for other arguments")?;
        Ok(body.to_vec())
    };
    read().with_context(|| format!("cannot read {}", path.display()))
}
