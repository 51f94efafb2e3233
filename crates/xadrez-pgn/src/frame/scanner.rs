//! Looking at a view of the input that may end anywhere.

use std::cell::Cell;

use wide::u8x16;

use crate::encoding::windows_1252;

/// Every look at the view goes through here, and one past its end is remembered. What was decided
/// without such a look cannot depend on where the view ends.
pub(crate) struct Scanner<'a> {
    pub(super) bytes: &'a [u8],
    touched_end: Cell<bool>,
}

/// Sixteen bytes under test.
#[derive(Clone, Copy)]
pub(super) struct Block(u8x16);

impl Block {
    #[inline(always)]
    pub(super) fn any_of<const N: usize>(self, wanted: &[u8; N]) -> u32 {
        wanted
            .iter()
            .fold(u8x16::splat(0), |found, &byte| found | self.0.simd_eq(u8x16::splat(byte)))
            .to_bitmask()
    }

    /// ASCII letters.
    #[inline(always)]
    pub(super) fn letters(self) -> u32 {
        let index = (self.0 | u8x16::splat(0x20)) - u8x16::splat(b'a');
        index.min(u8x16::splat(25)).simd_eq(index).to_bitmask()
    }

    #[inline(always)]
    pub(super) fn non_ascii(self) -> u32 {
        self.0.to_bitmask()
    }
}

impl<'a> Scanner<'a> {
    pub(crate) fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, touched_end: Cell::new(false) }
    }

    pub(super) fn touched_end(&self) -> bool {
        self.touched_end.get()
    }

    /// The length of the view, for a search that has run into its end.
    pub(super) fn end(&self) -> usize {
        self.touched_end.set(true);
        self.bytes.len()
    }

    #[inline(always)]
    pub(super) fn byte(&self, at: usize) -> Option<u8> {
        if at >= self.bytes.len() {
            self.end();
        }
        self.bytes.get(at).copied()
    }

    #[inline(always)]
    pub(super) fn starts_with(&self, at: usize, prefix: &[u8]) -> bool {
        if let Some(bytes) = self.bytes.get(at..at + prefix.len()) {
            return bytes == prefix;
        }
        prefix.iter().enumerate().all(|(index, &byte)| self.byte(at + index) == Some(byte))
    }

    /// The character at an offset, as UTF-8 or else as Windows-1252, and the offset after it.
    #[inline(always)]
    pub(super) fn char(&self, at: usize) -> Option<(char, usize)> {
        let first = self.byte(at)?;
        if first.is_ascii() { Some((first.into(), at + 1)) } else { self.wide_char(at, first) }
    }

    #[cold]
    fn wide_char(&self, at: usize, first: u8) -> Option<(char, usize)> {
        let end = at + (first.leading_ones() as usize).min(4);
        let utf8 = self.byte(end - 1).and_then(|_| str::from_utf8(&self.bytes[at..end]).ok());
        match utf8 {
            Some(text) => Some((text.chars().next()?, end)),
            None => Some((windows_1252(&[first]).chars().next()?, at + 1)),
        }
    }

    #[inline]
    pub(super) fn skip_while(&self, mut at: usize, is_skipped: impl Fn(char) -> bool) -> usize {
        while let Some((c, next)) = self.char(at)
            && is_skipped(c)
        {
            at = next;
        }
        at
    }

    #[inline]
    pub(super) fn skip_space(&self, at: usize) -> usize {
        self.skip_while(at, is_space)
    }

    /// Skips white space within the line.
    #[inline]
    pub(super) fn skip_blanks(&self, at: usize) -> usize {
        self.skip_while(at, |c| is_space(c) && !matches!(c, '\n' | '\r'))
    }

    /// The offset of the first byte from `at` on whose bit `test` sets, or the end of the view.
    #[inline(always)]
    pub(super) fn find(&self, mut at: usize, test: impl Fn(Block) -> u32) -> usize {
        while let Some(block) = self.bytes.get(at..).and_then(<[u8]>::first_chunk) {
            match test(Block(u8x16::from_array(*block))) {
                0 => at += 16,
                found => return at + found.trailing_zeros() as usize,
            }
        }
        let (mut padded, rest) = ([b' '; 16], self.bytes.get(at..).unwrap_or_default());
        padded[..rest.len()].copy_from_slice(rest);
        match test(Block(u8x16::from_array(padded))).trailing_zeros() as usize {
            found if found < rest.len() => at + found,
            _ => self.end(),
        }
    }

    pub(super) fn line_end(&self, at: usize) -> usize {
        self.find(at, |block| block.any_of(b"\n\r"))
    }

    /// The offset after the line end that stands at `at`, if one does.
    #[inline]
    pub(super) fn after_line_end(&self, at: usize) -> Option<usize> {
        match self.byte(at)? {
            b'\n' => Some(at + 1),
            b'\r' => Some(at + 1 + usize::from(self.byte(at + 1) == Some(b'\n'))),
            _ => None,
        }
    }

    /// Up to `most` bytes of the line from `at` on.
    pub(super) fn line(&self, at: usize, most: usize) -> &'a [u8] {
        let length = (0..most).take_while(|&index| {
            self.byte(at + index).is_some_and(|byte| !matches!(byte, b'\n' | b'\r'))
        });
        &self.bytes[at..at + length.count()]
    }
}

/// White space, with a BOM, the invisible marks of copied text and the end-of-file mark of DOS.
#[inline]
pub(crate) fn is_space(c: char) -> bool {
    c.is_whitespace()
        || matches!(c, '\u{1a}' | '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}')
}
