//! Opening a file or standard input, compressed or not.

use std::{
    fs::File,
    io::{self, Cursor, Read},
    path::Path,
};

use indicatif::ProgressBar;

/// An input that is open but not yet read.
pub struct Input {
    source: Box<dyn Read>,
    /// Its size, if it is a file.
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

impl Input {
    /// Opens a file, or standard input for `-`.
    pub fn open(path: &Path) -> io::Result<Self> {
        if path == "-" {
            return Ok(Self { source: Box::new(io::stdin().lock()), size: None });
        }
        let file = File::open(path)?;
        let metadata = file.metadata()?;
        Ok(Self { source: Box::new(file), size: metadata.is_file().then_some(metadata.len()) })
    }

    /// The content, unpacked if its first bytes are those of zstd, gzip, bzip2 or xz. The bar counts
    /// the bytes as they are stored.
    pub fn unpacked(self, bar: &ProgressBar) -> io::Result<Box<dyn Read>> {
        let (mut source, mut head) = (bar.wrap_read(self.source), Vec::new());
        // Someone who has typed a short line is waiting for the answer.
        while head.len() < 4
            && !head.ends_with(b"\n")
            && source.by_ref().take(1).read_to_end(&mut head)? > 0
        {}
        let whole = Cursor::new(head.clone()).chain(source);
        Ok(match head[..] {
            // Parallel compressors begin with a skippable frame.
            [0x28, 0xb5, 0x2f, 0xfd] | [0x50..=0x5f, 0x2a, 0x4d, 0x18] => {
                Box::new(zstd::Decoder::new(whole)?)
            }
            [0x1f, 0x8b, ..] => Box::new(flate2::read::MultiGzDecoder::new(whole)),
            [b'B', b'Z', b'h', b'1'..=b'9'] => Box::new(bzip2::read::MultiBzDecoder::new(whole)),
            [0xfd, b'7', b'z', b'X'] => {
                Box::new(lzma_rust2::XzReader::new(io::BufReader::new(whole), true))
            }
            [b'P', b'K', 3, 4] | [b'7', b'z', 0xbc, 0xaf] | [b'R', b'a', b'r', b'!'] => {
                return Err(io::Error::new(
                    io::ErrorKind::InvalidData,
                    "this is an archive or an office document, not PGN text",
                ));
            }
            _ => Box::new(whole),
        })
    }
}

impl std::fmt::Debug for Input {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Input").field("size", &self.size).finish_non_exhaustive()
    }
}
