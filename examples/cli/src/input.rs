//! Opening a file or standard input, compressed or not.

use std::{
    fs::File,
    io::{self, Read},
    path::Path,
};

use indicatif::ProgressBar;
use xadrez_query::Content;

use crate::identity;

/// An input that is open but not yet read.
#[derive(Debug)]
pub struct Input {
    /// `None` is standard input.
    file: Option<File>,
    /// Its size, if it is a regular file.
    pub size: Option<u64>,
}

/// How diagnostics name an input.
pub fn name(path: &Path) -> String {
    if path == "-" {
        "<stdin>".into()
    } else {
        path.display().to_string().replace(char::is_control, "?")
    }
}

pub(crate) fn refusal(cause: impl Into<String>) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, cause.into())
}

impl Input {
    /// Opens a file, or standard input for `-`. A file to which standard output or standard error
    /// goes is refused, as the program would feed on what it writes.
    pub fn open(path: &Path) -> io::Result<Self> {
        identity::ensure_apart(&[path], &[("", None)]).map_err(io::Error::other)?;
        if path == "-" {
            return Ok(Self { file: None, size: None });
        }
        let file = File::open(path)?;
        let metadata = file.metadata()?;
        Ok(Self { file: Some(file), size: metadata.is_file().then_some(metadata.len()) })
    }

    /// The content, unpacked if it is compressed, or is a zip archive of one text. The bar counts the
    /// bytes as they are stored.
    pub fn unpacked(self, bar: &ProgressBar) -> io::Result<Box<dyn Read>> {
        self.content(bar)?.into_text()
    }

    pub(crate) fn content(self, bar: &ProgressBar) -> io::Result<Content<'static>> {
        match self.file {
            Some(file) if self.size.is_some() => Content::from_seekable(bar.wrap_read(file)),
            Some(file) => Content::from_reader(bar.wrap_read(file)),
            None => Content::from_reader(bar.wrap_read(io::stdin().lock())),
        }
    }
}
