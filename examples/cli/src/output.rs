//! Writing to standard output, or to a file that is replaced only once the output is whole.

use std::{
    fs::{self, File},
    io::{self, BufWriter, IsTerminal, Write},
    path::{Path, PathBuf},
};

use anyhow::Context;

use crate::{
    compress::{Encoder, Packing},
    identity::Destination,
    interrupt::TemporaryFile,
};

/// A buffered output. If it is dropped without [`finish`](Self::finish), a file keeps its old content.
pub struct Output {
    writer: BufWriter<Box<dyn Encoder>>,
    /// The temporary file, and the path that it is to take.
    pending: Option<(File, TemporaryFile, PathBuf)>,
    is_terminal: bool,
}

impl Output {
    /// Standard output for no path or `-`, otherwise a file, compressed as its extension asks.
    pub fn create(path: Option<&Path>) -> anyhow::Result<Self> {
        Self::create_packed(path, Packing::Plain)
    }

    /// The same, with the compression that a file gets if its extension asks for none. A zip archive
    /// takes the name of its member from there too.
    pub(crate) fn create_packed(path: Option<&Path>, usual: Packing) -> anyhow::Result<Self> {
        let name = path.unwrap_or("-".as_ref());
        Self::open(name, usual).with_context(|| format!("cannot write {}", name.display()))
    }

    fn open(name: &Path, usual: Packing) -> io::Result<Self> {
        let packing = match (Packing::of(name)?, usual) {
            (Packing::Plain, usual) | (Packing::Zip(_), usual @ Packing::Zip(_)) => usual,
            (named, _) => named,
        };
        let (mut pending, mut is_terminal) = (None, false);
        let encoder: Box<dyn Encoder> = match Destination::of(Some(name))? {
            Destination::Stdout => {
                is_terminal = io::stdout().is_terminal();
                Box::new(io::stdout())
            }
            Destination::Stderr => Box::new(io::stderr()),
            Destination::Stream(path) => {
                packing.encoder(File::options().append(true).open(path)?)?
            }
            Destination::File(path) => {
                // The name may be a link to a file whose own name asks for compression.
                let packing = if packing == Packing::Plain { Packing::of(&path)? } else { packing };
                let (file, temporary) = TemporaryFile::create_in(path.parent().unwrap_or(&path))?;
                if let Ok(old) = fs::metadata(&path) {
                    file.set_permissions(old.permissions())?;
                }
                pending = Some((file.try_clone()?, temporary, path));
                packing.encoder(file)?
            }
        };
        Ok(Self { writer: BufWriter::with_capacity(64 << 10, encoder), pending, is_terminal })
    }

    /// Whether a person is watching it, in which case a progress bar would get in the way.
    pub fn is_terminal(&self) -> bool {
        self.is_terminal
    }

    /// Writes some bytes; to a terminal, at once.
    pub fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.writer.write_all(bytes)?;
        if self.is_terminal { self.flush() } else { Ok(()) }
    }

    /// Hands all that was written to the system.
    pub fn flush(&mut self) -> io::Result<()> {
        self.writer.flush()
    }

    /// Flushes, and puts a file in its place if `is_whole`.
    pub fn finish(self, is_whole: bool) -> anyhow::Result<()> {
        let ended = self.writer.into_inner().map_err(io::Error::from).and_then(Encoder::end);
        let Some((file, temporary, path)) = self.pending else { return Ok(ended?) };
        if is_whole {
            let synced = ended.and_then(|()| file.sync_all());
            drop(file);
            synced
                .and_then(|()| temporary.rename(&path))
                .with_context(|| format!("cannot write {}", path.display()))?;
        }
        Ok(())
    }
}

impl std::fmt::Debug for Output {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Output").field("pending", &self.pending).finish_non_exhaustive()
    }
}
