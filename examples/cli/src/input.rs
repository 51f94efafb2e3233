//! Opening a file or standard input, compressed or not.

use std::{
    fs::File,
    io::{self, Cursor, Read},
    path::Path,
};

use indicatif::ProgressBar;
use xadrez_pgn::Compression;

use crate::{archive::Archive, compress::Packing, decompress, identity};

/// An input that is open but not yet read.
pub struct Input {
    source: Box<dyn Read>,
    /// A regular file once more, as an archive is read from its end.
    file: Option<File>,
    /// Its size, if it is a file.
    pub size: Option<u64>,
}

/// What an input holds.
pub(crate) enum Content {
    Text(Box<dyn Read>),
    Archive(Archive),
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

/// How some bytes are compressed, to judge by the first of them, and all the bytes again.
pub(crate) fn detect<R: Read>(mut source: R) -> io::Result<(Packing, impl Read + use<R>)> {
    let mut head = Vec::new();
    // Someone who has typed a short line is waiting for the answer.
    while head.len() < 4
        && !head.ends_with(b"\n")
        && source.by_ref().take(1).read_to_end(&mut head)? > 0
    {}
    let packing = match Compression::detect(&head) {
        None => Packing::Plain,
        Some(Compression::Zstd) => Packing::Zstd,
        Some(Compression::Gzip) => Packing::Gzip,
        Some(Compression::Bzip2) => Packing::Bzip2,
        Some(Compression::Xz) => Packing::Xz,
        Some(Compression::Zip) => Packing::Zip(String::new()),
        Some(_) => return Err(refusal("this is an archive, but not a zip; unpack it first")),
    };
    Ok((packing, Cursor::new(head).chain(source)))
}

impl Input {
    /// Opens a file, or standard input for `-`. A file to which standard output or standard error
    /// goes is refused, as the program would feed on what it writes.
    pub fn open(path: &Path) -> io::Result<Self> {
        identity::ensure_apart(&[path], &[("", None)]).map_err(io::Error::other)?;
        if path == "-" {
            return Ok(Self { source: Box::new(io::stdin().lock()), file: None, size: None });
        }
        let source = File::open(path)?;
        let metadata = source.metadata()?;
        Ok(Self {
            file: metadata.is_file().then(|| source.try_clone()).transpose()?,
            size: metadata.is_file().then_some(metadata.len()),
            source: Box::new(source),
        })
    }

    /// The content, unpacked if it is compressed, or is a zip archive of one text. The bar counts the
    /// bytes as they are stored.
    pub fn unpacked(self, bar: &ProgressBar) -> io::Result<Box<dyn Read>> {
        Ok(match self.content(bar)? {
            Content::Text(text) => text,
            Content::Archive(archive) => Box::new(Cursor::new(archive.into_single()?)),
        })
    }

    pub(crate) fn content(self, bar: &ProgressBar) -> io::Result<Content> {
        match (detect(bar.wrap_read(self.source))?, self.file) {
            ((Packing::Zip(_), _), Some(file)) => Archive::open(file, bar).map(Content::Archive),
            ((Packing::Zip(_), mut bytes), None) => {
                // This file has no name, so it cannot be left behind.
                let mut file = tempfile::tempfile()?;
                io::copy(&mut bytes, &mut file)?;
                Archive::open(file, bar).map(Content::Archive)
            }
            ((packing, bytes), _) => decompress::decoder(&packing, bytes).map(Content::Text),
        }
    }
}

impl std::fmt::Debug for Input {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Input").field("size", &self.size).finish_non_exhaustive()
    }
}
