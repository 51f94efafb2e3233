//! Passing over ordinary text 64 bytes at a time: tags, moves, numbers and short comments.

use std::hint::select_unpredictable as select;

use fearless_simd::{Level, dispatch, prelude::*, u8x32, u8x64};

use super::TagSpan;
use crate::Limits;

/// No comment longer than this is passed over.
pub(super) const LONGEST_COMMENT: usize = 256;

/// A bit for each of 64 bytes.
struct Masks {
    opens: u64,
    closes: u64,
    line_ends: u64,
    /// All that may matter outside a comment: `%()*-/;[` and what is not ASCII, and harmlessly `&'`.
    /// The dashes of castling do not.
    signs: u64,
}

impl Masks {
    #[inline(always)]
    fn of<S: Simd>(simd: S, block: &[u8; 64]) -> Self {
        let bytes = u8x64::load_array_ref(simd, block);
        let is_up_to_star = (bytes - b'%').simd_le(b'*' - b'%');
        let is_other_sign = bytes.simd_eq(b';') | bytes.simd_eq(b'[') | bytes.simd_ge(0x80);
        let dashes_and_slashes = (bytes | 2).simd_eq(b'/').to_bitmask();
        Self {
            opens: bytes.simd_eq(b'{').to_bitmask(),
            closes: bytes.simd_eq(b'}').to_bitmask(),
            line_ends: (bytes.simd_eq(b'\n') | bytes.simd_eq(b'\r')).to_bitmask(),
            signs: (is_up_to_star | is_other_sign).to_bitmask()
                | dashes_and_slashes & !(bytes.simd_eq(b'O').to_bitmask() << 1),
        }
    }
}

/// Takes in the run of `[Name "value"]` from `open` on, one a line, and returns where the last ends.
/// It stops at the limits, and at a second `Event`, which alone could begin another game.
pub(super) fn read_tags(
    bytes: &[u8],
    open: usize,
    limits: &Limits,
    tags: &mut Vec<TagSpan>,
) -> usize {
    dispatch!(Level::new(), simd => read_tags_with(simd, bytes, open, limits, tags))
}

#[inline(always)]
fn read_tags_with<S: Simd>(
    simd: S,
    bytes: &[u8],
    mut open: usize,
    limits: &Limits,
    tags: &mut Vec<TagSpan>,
) -> usize {
    let mut end = open;
    // The marks are looked for in 128 bytes at most, and four more are read after the last.
    while let Some(line) = bytes.get(open..).and_then(<[u8]>::first_chunk::<132>)
        && line[0] == b'['
        && tags.len() < limits.tag_count
        && (tags.is_empty() || !line.starts_with(b"[Event "))
    {
        let head = u8x32::from_slice(simd, &line[..32]);
        let letters = ((head | 0x20) - b'a').simd_le(b'z' - b'a').to_bitmask();
        let space = (letters as u32 | 1).trailing_ones() as usize;
        // The first mark is the opening quote, if the tests below hold.
        let marks = value_marks(simd, &line[..64]);
        let close = match marks & marks.wrapping_sub(1) {
            0 => 64 + value_marks(simd, &line[64..128]).trailing_zeros() as usize,
            later => later.trailing_zeros() as usize,
        };
        let line_end = match line[close..close + 4] {
            [b'"', b']', b'\n', _] => 1,
            [b'"', b']', b'\r', next] => 1 + usize::from(next == b'\n'),
            _ => break,
        };
        if space == 1 || line[space..space + 2] != *b" \"" || close > limits.tag_length {
            break;
        }
        let (name, value) = (open + 1..open + space, open + space + 2..open + close);
        tags.push(TagSpan { name, value, is_escaped: false, is_repaired: false });
        end = open + close + 2;
        open = end + line_end;
    }
    end
}

/// The quotes, backslashes and line ends among 64 bytes.
#[inline(always)]
fn value_marks<S: Simd>(simd: S, block: &[u8]) -> u64 {
    let bytes = u8x64::from_slice(simd, block);
    (bytes.simd_eq(b'"') | bytes.simd_eq(b'\\') | bytes.simd_le(b'\r')).to_bitmask()
}

/// From `at`, which is outside any comment, an offset before which there are only comments that
/// close on their line and, outside them, no sign. That offset is outside any comment too.
pub(super) fn skip_movetext(bytes: &[u8], at: usize) -> usize {
    dispatch!(Level::new(), simd => skip_movetext_with(simd, bytes, at))
}

#[inline(always)]
fn skip_movetext_with<S: Simd>(simd: S, bytes: &[u8], mut at: usize) -> usize {
    // All ones if a comment reaches into this block, and where the last one opened.
    let (mut carry, mut open) = (0_u64, at);
    while let Some(block) = bytes.get(at..).and_then(<[u8]>::first_chunk) {
        let Masks { opens, closes, line_ends, signs } = Masks::of(simd, block);
        if opens | carry | signs == 0 {
            at += 64;
            continue;
        }

        // While the braces alternate, a borrow runs from each opening one to the closing one.
        let inside = closes.wrapping_sub(opens).wrapping_add(carry);
        let stops = (opens | signs) & !inside | (closes | line_ends) & inside;
        let opens = opens & (stops & stops.wrapping_neg()).wrapping_sub(1);
        open = select(opens != 0, at + (opens | 1).ilog2() as usize, open);
        if stops != 0 {
            let stop = stops.trailing_zeros();
            let was_inside = (inside << 1 | carry & 1) >> stop & 1 != 0;
            return if was_inside { open } else { at + stop as usize };
        }
        carry = (inside >> 63).wrapping_neg();
        if (at + 128 - open) as u64 & carry > LONGEST_COMMENT as u64 {
            return open;
        }
        at += 64;
    }
    if carry != 0 { open } else { at }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_is_plain_is_passed_over() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut passed = 0;
        for _ in 0..20_000 {
            let rarity = random.u32(20..2000);
            let mut part = || match random.u32(..rarity) {
                0 => random
                    .choice(["{", "}", "\n", "\r", "%", "(", ")", "*", "-", "/", ";", "[", "½"])
                    .unwrap(),
                _ => random
                    .choice([
                        "e4 ",
                        "12. ",
                        "{ [%clk 0:01] }",
                        "Nf3+\n",
                        "{}",
                        " a long run of plain words ",
                    ])
                    .unwrap(),
            };
            let text: String = (0..60).map(|_| part()).collect();
            let end = skip_movetext(text.as_bytes(), 0);
            assert_eq!(
                end,
                dispatch!(Level::baseline(), simd => skip_movetext_with(simd, text.as_bytes(), 0))
            );
            let mut comment = None;
            for (at, byte) in text.bytes().enumerate().take(end) {
                match (comment, byte) {
                    (None, b'{') => comment = Some(at),
                    (None, _) => assert!(byte.is_ascii() && !b"%()*-/;[".contains(&byte), "{text}"),
                    (Some(_), b'}') => comment = None,
                    (Some(open), _) => {
                        assert!(!b"\n\r".contains(&byte) && at - open <= LONGEST_COMMENT, "{text}")
                    }
                }
            }
            assert_eq!(comment, None, "{text}");
            passed += end;
        }
        assert!(passed > 20_000 * 300);
    }
}
