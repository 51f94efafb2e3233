//! The common forms of SAN, read from one eight-byte word with hardly a branch.
//!
//! It declines whatever it is unsure of, and a test holds it to the full grammar.

use core::hint::select_unpredictable as select;

use xadrez_board::{Bitboard, File, Rank, Role, Square};

use super::Pattern;
use crate::Language;

/// The role of each byte that is a piece's capital letter, and the pawn for every other.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Capitals([Role; 256]);

impl Capitals {
    pub(crate) const fn of(language: &Language) -> Self {
        let letters = language.ascii_letters();
        let mut roles = [Role::Pawn; 256];
        let mut role = 1;
        while role < 6 {
            roles[letters[role] as usize] = Role::ALL[role];
            role += 1;
        }
        roles[0] = Role::Pawn;
        Self(roles)
    }

    #[inline(always)]
    pub(crate) fn role(&self, byte: u8) -> Role {
        self.0[usize::from(byte)]
    }
}

impl core::fmt::Debug for Capitals {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.write_str("..")
    }
}

/// The squares that a byte names as an origin: a file, a rank, or none.
static ORIGINS: [u64; 256] = {
    let mut origins = [0; 256];
    let mut index = 0;
    while index < 8 {
        origins[b'a' as usize + index] = Bitboard::file(File::ALL[index]).0;
        origins[b'1' as usize + index] = Bitboard::rank(Rank::ALL[index]).0;
        index += 1;
    }
    origins
};

const EACH_BYTE: u64 = u64::from_le_bytes([1; 8]);

/// A word whose lowest set bit, if any, is the top bit of the first byte that equals `byte`.
#[inline(always)]
pub(crate) fn bytes_equal(word: u64, byte: u8) -> u64 {
    let differences = word ^ (EACH_BYTE * u64::from(byte));
    differences.wrapping_sub(EACH_BYTE) & !differences & (EACH_BYTE * 0x80)
}

/// The first eight bytes, with zeros past the end.
#[inline(always)]
pub(crate) fn load(bytes: &[u8]) -> u64 {
    if let Some(word) = bytes.first_chunk() {
        return u64::from_le_bytes(*word);
    }
    // Overlapping loads cover any shorter length without a loop.
    match (bytes.first_chunk(), bytes.last_chunk(), bytes.len()) {
        (Some(&head), Some(&tail), length) => {
            u64::from(u32::from_le_bytes(head))
                | u64::from(u32::from_le_bytes(tail)) << (8 * (length - 4))
        }
        (_, _, 0) => 0,
        (_, _, length) => [0, length / 2, length - 1]
            .iter()
            .fold(0, |word, &at| word | u64::from(bytes[at]) << (8 * at)),
    }
}

/// `e4`, `exd5`, `Nf3`, `Nbxd2+` and their like, if white space or the end follows; with the length.
#[inline(always)]
pub(crate) fn parse(word: u64, capitals: &Capitals) -> Option<(Pattern, usize)> {
    let blanks = word.wrapping_sub(EACH_BYTE * 0x21) & !word & (EACH_BYTE * 0x80);
    let length = blanks.trailing_zeros() / 8;
    // From here on the text stands at the top of the word, so that it can be taken from its end.
    let mut text = word.wrapping_shl(64 - 8 * length);
    // `+` and `#` differ in one bit.
    let is_check = text >> 56 | 8 == u64::from(b'+');
    text <<= 8 * u32::from(is_check);

    let file = ((text >> 48) as u8).wrapping_sub(b'a');
    let rank = ((text >> 56) as u8).wrapping_sub(b'1');
    text <<= 16;
    let is_capture = text >> 56 == u64::from(b'x');
    text <<= 8 * u32::from(is_capture);

    let role = capitals.role(word as u8);
    let is_pawn = role == Role::Pawn;
    let marks = u32::from(is_check) + u32::from(is_capture) + u32::from(!is_pawn);
    let origin_length = length.wrapping_sub(2 + marks);
    let origin = (text >> 56) as u8;
    let unstated = select(is_pawn, Bitboard::file(File::A).0 << (file % 8), !0);
    let among = select(origin_length == 0, unstated, ORIGINS[usize::from(origin)]);

    // A pawn has an origin if and only if it captures, and that origin is another file.
    let is_odd_pawn = is_pawn
        & ((origin_length != u32::from(is_capture))
            | is_capture & ((origin < b'a') | (among == unstated)));
    if (origin_length > 1) | (among == 0) | ((file | rank) > 7) | is_odd_pawn {
        return None;
    }
    let to = Square::from_index(usize::from(rank * 8 + file))?;
    Some((Pattern::Piece { role, among: Bitboard(among), to, promotion: None }, length as usize))
}

#[cfg(test)]
mod tests {
    use alloc::vec::Vec;

    use super::*;
    use crate::MoveReader;

    #[test]
    fn agrees_with_the_full_grammar() {
        const ALPHABET: &[u8] = b"NBPSabh18x+#9";
        let mut accepted = 0;
        for reader in [MoveReader::new(), MoveReader::new().language(Language::German)] {
            for length in 0..=6 {
                for mut number in 0..ALPHABET.len().pow(length) {
                    let mut next = || {
                        let byte = ALPHABET[number % ALPHABET.len()];
                        number /= ALPHABET.len();
                        byte
                    };
                    let bytes: Vec<u8> = (0..length).map(|_| next()).collect();
                    if let Some(found) = parse(load(&bytes), &reader.capitals) {
                        assert_eq!(
                            Some(found),
                            super::super::parse(str::from_utf8(&bytes).unwrap(), &reader)
                        );
                        accepted += 1;
                    }
                }
            }
        }
        assert!(accepted > 400);
    }
}
