//! Passing over ordinary movetext 64 bytes at a time: moves, numbers and short comments.

use wide::u8x16;

/// No comment longer than this is passed over.
pub(super) const LONGEST_COMMENT: usize = 256;

/// A bit for each of 64 bytes.
#[derive(Default)]
struct Masks {
    opens: u64,
    closes: u64,
    line_ends: u64,
    /// All that may matter outside a comment: `%()*-/;[` and what is not ASCII, and harmlessly `&'`.
    signs: u64,
}

impl Masks {
    #[inline(always)]
    fn of(block: &[u8; 64]) -> Self {
        let mut masks = Self::default();
        for (index, part) in block.as_chunks().0.iter().enumerate() {
            let bytes = u8x16::from_array(*part);
            let is = |byte| bytes.simd_eq(u8x16::splat(byte));
            let bits = |lanes: u8x16| u64::from(lanes.to_bitmask()) << (16 * index);
            let past_percent = bytes - u8x16::splat(b'%');
            let is_up_to_star = past_percent.min(u8x16::splat(b'*' - b'%')).simd_eq(past_percent);
            let is_dash_or_slash = (bytes | u8x16::splat(2)).simd_eq(u8x16::splat(b'/'));
            masks.opens |= bits(is(b'{'));
            masks.closes |= bits(is(b'}'));
            masks.line_ends |= bits(is(b'\n') | is(b'\r'));
            masks.signs |= bits(is_up_to_star | is_dash_or_slash | is(b';') | is(b'[') | bytes);
        }
        masks
    }
}

/// From `at`, which is outside any comment, an offset before which there are only comments that
/// close on their line and, outside them, no sign. That offset is outside any comment too.
#[inline(always)]
pub(super) fn skip(bytes: &[u8], mut at: usize) -> usize {
    // Where the comment opened that reaches into this block, if one does.
    let mut open = None;
    while let Some(block) = bytes.get(at..).and_then(<[u8]>::first_chunk) {
        let Masks { opens, closes, line_ends, signs } = Masks::of(block);
        if opens == 0 && open.is_none() {
            if signs != 0 {
                return at + signs.trailing_zeros() as usize;
            }
            at += 64;
            continue;
        }

        // While the braces alternate, the parity of those up to a byte says if it is in a comment.
        let parity = [1, 2, 4, 8, 16, 32]
            .into_iter()
            .fold(opens | closes, |bits, shift| bits ^ (bits << shift));
        let inside = if open.is_some() { !parity } else { parity };
        let stops =
            (opens & !inside) | (closes & inside) | (line_ends & inside) | (signs & !inside);
        let before_stop = (stops & stops.wrapping_neg()).wrapping_sub(1);
        let (opens, closes) = (opens & before_stop, closes & before_stop);
        if opens | closes != 0 {
            open = (opens > closes).then(|| at + opens.ilog2() as usize);
        }
        if stops != 0 || open.is_some_and(|open| at + 128 - open > LONGEST_COMMENT) {
            return open.unwrap_or(at + stops.trailing_zeros() as usize);
        }
        at += 64;
    }
    open.unwrap_or(at)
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
            let end = skip(text.as_bytes(), 0);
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
