//! Where in the input something stands.

use std::fmt;

use fearless_simd::{Level, dispatch, prelude::*, u8x64};

use crate::source::Transcoding;

/// A place in the input. It displays as `line:column`.
///
/// ```
/// let place = "1. e4 e5\n2. Ke3 *".parse::<xadrez_pgn::Game>().unwrap_err().place();
/// assert_eq!((place.line(), place.column(), place.offset()), (2, 4, 12));
/// ```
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
    pub(crate) fn after(mut self, bytes: &[u8], transcoding: Transcoding) -> Self {
        let Some(&last) = bytes.last() else { return self };
        self.offset += transcoding.restored_length(bytes) as u64;
        self.line +=
            dispatch!(Level::new(), simd => count_line_ends(simd, bytes, self.follows_return));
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

/// Counts each carriage return, and each line feed that does not follow one.
#[inline(always)]
fn count_line_ends<S: Simd>(simd: S, bytes: &[u8], follows_return: bool) -> u64 {
    let (mut count, mut carry) = (0, u64::from(follows_return));
    let (blocks, rest) = bytes.as_chunks();
    for block in blocks {
        let (returns, feeds) = returns_and_feeds(simd, block);
        count += (returns | feeds & !(returns << 1 | carry)).count_ones() as u64;
        carry = returns >> 63;
    }
    // The rest is read as the end of one more block.
    let (returns, feeds) = match bytes.last_chunk() {
        Some(block) => returns_and_feeds(simd, block),
        None => {
            let mut block = [0; 64];
            block[64 - rest.len()..].copy_from_slice(rest);
            returns_and_feeds(simd, &block)
        }
    };
    let [returns, feeds] = [returns, feeds].map(|bits| bits.unbounded_shr(64 - rest.len() as u32));
    count + (returns | feeds & !(returns << 1 | carry)).count_ones() as u64
}

#[inline(always)]
fn returns_and_feeds<S: Simd>(simd: S, block: &[u8; 64]) -> (u64, u64) {
    let bytes = u8x64::load_array_ref(simd, block);
    (bytes.simd_eq(b'\r').to_bitmask(), bytes.simd_eq(b'\n').to_bitmask())
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.line, self.column)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_are_counted_alike_by_vector_and_by_byte() {
        let mut random = fastrand::Rng::with_seed(1);
        for length in (0..300).cycle().take(6000) {
            let text: String =
                (0..length).map(|_| random.choice(['\r', '\n', 'a']).unwrap()).collect();
            let expected =
                format!("\r{text}").replace("\r\n", "\n").matches(['\r', '\n']).count() - 1;
            for level in [Level::baseline(), Level::new()] {
                let count = dispatch!(level, simd => count_line_ends(simd, text.as_bytes(), true));
                assert_eq!(count, expected as u64, "{text:?}");
            }
        }
    }
}
