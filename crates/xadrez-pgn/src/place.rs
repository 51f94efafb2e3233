//! Where in the input something stands.

use std::fmt;

use crate::encoding::Encoding;

/// A place in the input. It displays as `line:column`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Place {
    offset: u64,
    line: u64,
    column: u64,
    /// A line feed that follows belongs to a line end that is counted already.
    follows_return: bool,
}

impl Place {
    pub(crate) const fn start(offset: u64) -> Self {
        Self { offset, line: 1, column: 1, follows_return: false }
    }

    /// The number of bytes of the input before this place.
    pub const fn offset(&self) -> u64 {
        self.offset
    }

    /// The line, from 1. A line ends with LF, CR LF or CR.
    pub const fn line(&self) -> u64 {
        self.line
    }

    /// The character in the line, from 1.
    pub const fn column(&self) -> u64 {
        self.column
    }

    /// The place after `bytes`, which start here.
    #[inline]
    pub(crate) fn after(mut self, bytes: &[u8], encoding: Encoding) -> Self {
        let (Some(&first), Some(&last)) = (bytes.first(), bytes.last()) else { return self };
        self.offset += encoding.restored_length(bytes) as u64;
        self.line += count_line_ends(bytes) - u64::from(self.follows_return && first == b'\n');
        self.follows_return = last == b'\r';
        if last == b'\n' {
            self.column = 1;
            return self;
        }

        let line_start = memchr::memrchr2(b'\n', b'\r', bytes).map(|end| end + 1);
        let characters = bytes[line_start.unwrap_or(0)..].utf8_chunks().map(|chunk| {
            chunk.valid().chars().filter(|&c| c != '\u{feff}').count() + chunk.invalid().len()
        });
        self.column = line_start.map_or(self.column, |_| 1) + characters.sum::<usize>() as u64;
        self
    }
}

#[inline]
fn count_line_ends(bytes: &[u8]) -> u64 {
    let feeds = memchr::memchr_iter(b'\n', bytes).count();
    let lone_returns =
        memchr::memchr_iter(b'\r', bytes).filter(|&at| bytes.get(at + 1) != Some(&b'\n')).count();
    (feeds + lone_returns) as u64
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.line, self.column)
    }
}
