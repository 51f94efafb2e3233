//! Writing to standard output, or to a file that is replaced only once the output is whole.

use std::{
    fs::{self, File},
    io::{self, BufWriter, IsTerminal, Write},
    path::{Path, PathBuf},
};

use anyhow::Context;
use tempfile::TempPath;

/// A buffered output. If it is dropped without [`finish`](Self::finish), a file keeps its old content.
pub struct Output {
    writer: BufWriter<Box<dyn Write>>,
    /// The temporary file, and the path that it is to take.
    pending: Option<(File, TempPath, PathBuf)>,
    is_terminal: bool,
}

impl Output {
    /// Standard output for no path or `-`, otherwise a file.
    pub fn create(path: Option<&Path>) -> anyhow::Result<Self> {
        match path.filter(|&path| path != "-") {
            Some(path) => {
                Self::file(path).with_context(|| format!("cannot write {}", path.display()))
            }
            None => Ok(Self {
                is_terminal: io::stdout().is_terminal(),
                ..Self::new(io::stdout().lock(), None)
            }),
        }
    }

    fn new(writer: impl Write + 'static, pending: Option<(File, TempPath, PathBuf)>) -> Self {
        Self {
            writer: BufWriter::with_capacity(64 << 10, Box::new(writer)),
            pending,
            is_terminal: false,
        }
    }

    fn file(path: &Path) -> io::Result<Self> {
        let old = fs::metadata(path).ok();
        // A device or a pipe cannot be replaced, and a link should stay a link.
        if old.as_ref().is_some_and(|old| !old.is_file()) {
            return Ok(Self::new(File::create(path)?, None));
        }
        let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        let folder = path.parent().unwrap_or(&path);
        let (file, temporary) = tempfile::Builder::new()
            .prefix(".xadrez-")
            .make_in(folder, |path| File::create_new(path))?
            .into_parts();
        if let Some(old) = old {
            file.set_permissions(old.permissions())?;
        }
        Ok(Self::new(file.try_clone()?, Some((file, temporary, path))))
    }

    /// Whether a person is watching it, in which case a progress bar would get in the way.
    pub fn is_terminal(&self) -> bool {
        self.is_terminal
    }

    /// Writes some bytes; to a terminal, at once.
    pub fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.writer.write_all(bytes)?;
        if self.is_terminal { self.writer.flush() } else { Ok(()) }
    }

    /// Flushes, and puts a file in its place if `is_whole`.
    pub fn finish(mut self, is_whole: bool) -> anyhow::Result<()> {
        self.writer.flush()?;
        drop(self.writer);
        if let Some((file, temporary, path)) = self.pending.filter(|_| is_whole) {
            file.sync_all()?;
            drop(file);
            temporary.persist(&path).with_context(|| format!("cannot write {}", path.display()))?;
        }
        Ok(())
    }
}

impl std::fmt::Debug for Output {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Output").field("pending", &self.pending).finish_non_exhaustive()
    }
}
