//! The common forms of all algebraic notations, read from one eight-byte word with hardly a branch.
//!
//! It declines whatever it is unsure of, and a test holds it to the full grammar.

use core::hint::select_unpredictable as select;

use xadrez_board::{Bitboard, File, Move, Position, Rank, Role, Square};

use super::Pattern;
use crate::Language;

/// The role of each byte that is a piece's capital letter, and the pawn for every other; and the
/// pawn's own letter.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Capitals([Role; 256], u8);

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
        Self(roles, letters[0])
    }

    #[inline(always)]
    pub(crate) fn role(&self, byte: u8) -> Role {
        self.0[usize::from(byte)]
    }

    /// The role of a letter, which may be the pawn's.
    #[inline(always)]
    pub(crate) fn any_role(&self, byte: u8) -> Option<Role> {
        Some(self.role(byte)).filter(|&role| role != Role::Pawn || byte == self.1 && byte != 0)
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
pub(crate) fn first_word(bytes: &[u8]) -> u64 {
    if let Some(word) = bytes.first_chunk() {
        return u64::from_le_bytes(*word);
    }
    let Some(last) = bytes.len().checked_sub(2) else {
        return bytes.first().map_or(0, |&byte| byte.into());
    };
    // Overlapping pairs cover the other lengths, which are too mixed to branch on.
    [0, last.min(2), last.min(4), last].into_iter().fold(0, |word, at| {
        word | u64::from(u16::from_le_bytes([bytes[at], bytes[at + 1]])) << (8 * at)
    })
}

/// A move that names its destination, its role or its origin, and no promotion.
///
/// ```
/// use xadrez_board::Position;
/// use xadrez_notation::{MoveReader, movetext::{CommonToken, GamePosition, Lexer}};
///
/// let reader = MoveReader::new();
/// let Some((CommonToken::Move(mv), _)) = Lexer::pgn(&reader, "Nf3 Nf6 c4").next_common() else { panic!() };
/// assert!(Position::START.find_plain(mv).is_some());
/// ```
#[derive(Clone, Copy, Debug)]
pub struct PlainMove {
    /// Without it, `among` is one square, and whatever stands there moves.
    role: Option<Role>,
    among: Bitboard,
    to: Square,
    is_numeric: bool,
}

impl PlainMove {
    /// The legal move that fits, if there is exactly one.
    #[inline(always)]
    pub(crate) fn find(self, position: &Position) -> Option<Move> {
        let role = self.role.or_else(|| position.board().role_at(self.among.first()?))?;
        position.unique_move(role, self.among, self.to, None).or_else(|| {
            // Castling is told by its squares.
            let from = self.among.first().filter(|_| self.role.is_none())?;
            position.find_move(from, self.to, None).ok()
        })
    }

    #[inline(always)]
    pub(crate) fn pattern(self) -> Pattern {
        let Self { among, to, is_numeric, .. } = self;
        match (self.role, among.first()) {
            (None, Some(from)) => Pattern::Squares { from, to, promotion: None, is_numeric },
            (role, _) => {
                Pattern::Piece { role: role.unwrap_or(Role::Pawn), among, to, promotion: None }
            }
        }
    }

    #[inline(always)]
    pub(crate) fn has_letter(self) -> bool {
        self.role.is_some()
    }
}

/// The square in the lowest two bytes, whose files count from `first_file`.
#[inline(always)]
fn square(word: u64, first_file: u8) -> Option<Square> {
    let file_and_rank = (word as u16).wrapping_sub(u16::from_le_bytes([first_file, b'1']));
    let index = usize::from(file_and_rank | file_and_rank >> 5) % 64;
    Square::from_index(index).filter(|_| file_and_rank & !0x0707 == 0)
}

/// `+` and `#` differ in one bit.
#[inline(always)]
fn is_check_mark(byte: u8) -> bool {
    byte | 8 == b'+'
}

/// `e2e4`, `e2-e4`, `Ng1-f3` and `Bb5xc6+`, if white space or the end follows; with the length.
#[inline(always)]
pub(crate) fn parse_squares(word: u64, capitals: &Capitals) -> Option<(PlainMove, usize)> {
    let role = Some(capitals.role(word as u8)).filter(|&role| role != Role::Pawn);
    let skip = |text: u64, is_there: bool| text >> (8 * u32::from(is_there));
    let origin = skip(word, role.is_some());
    let is_linked = matches!((origin >> 16) as u8, b'-' | b'x');
    let target = skip(origin >> 16, is_linked);
    let is_check = is_check_mark((target >> 16) as u8);
    let (from, to) = (square(origin, b'a')?, square(target, b'a')?);
    let length = 4 + usize::from(role.is_some()) + usize::from(is_linked) + usize::from(is_check);
    let mv = PlainMove { role, among: from.into(), to, is_numeric: false };
    (skip(target >> 16, is_check) as u8 <= b' ').then_some((mv, length))
}

/// `5254`, if white space or the end follows.
#[inline(always)]
pub(crate) fn parse_numeric(word: u64) -> Option<PlainMove> {
    let (from, to) = (square(word, b'1')?, square(word >> 16, b'1')?);
    let mv = PlainMove { role: None, among: from.into(), to, is_numeric: true };
    ((word >> 32) as u8 <= b' ').then_some(mv)
}

/// `e4`, `exd5`, `Nf3`, `Nbxd2+` and their like, if white space or the end follows; with the length.
#[inline(always)]
pub(crate) fn parse(word: u64, capitals: &Capitals) -> Option<(PlainMove, usize)> {
    let blanks = word.wrapping_sub(EACH_BYTE * 0x21) & !word & (EACH_BYTE * 0x80);
    let length = blanks.trailing_zeros() / 8;
    // From here on the text stands at the top of the word, so that it can be taken from its end.
    let text = word.wrapping_shl(64 - 8 * length);
    let is_check = is_check_mark((text >> 56) as u8);
    let text = select(is_check, text << 8, text);
    let is_capture = (text >> 40) as u8 == b'x';

    let role = capitals.role(word as u8);
    let is_pawn = role == Role::Pawn;
    // What is left before the marks and the square: a piece's letter, and an origin. A pawn has an
    // origin if and only if it captures, and that origin is another file.
    let rest = length.wrapping_sub(2 + u32::from(is_check) + u32::from(is_capture));
    let is_other_file = (word as u8 >= b'a') & (word as u8 != (text >> 48) as u8);
    let fits = select(
        is_pawn,
        (rest == u32::from(is_capture)) & (is_other_file == is_capture),
        rest.wrapping_sub(1) < 2,
    );
    let origin = ORIGINS[usize::from(select(is_pawn, word, word >> 8) as u8)];
    let among = Bitboard(select(!is_pawn & (rest == 1), !0, origin));
    let to = square(text >> 48, b'a').filter(|_| fits && among.any())?;
    Some((PlainMove { role: Some(role), among, to, is_numeric: false }, length as usize))
}

#[cfg(test)]
mod tests {
    use alloc::vec::Vec;

    use super::*;
    use crate::MoveReader;

    #[test]
    fn agrees_with_the_full_grammar() {
        const ALPHABET: &[u8] = b"NBPSabh18x-+#9";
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
                    let word = first_word(&bytes);
                    let found = parse(word, &reader.capitals)
                        .or(parse_squares(word, &reader.capitals))
                        .or(parse_numeric(word).map(|mv| (mv, 4)));
                    if let Some((found, length)) = found {
                        assert_eq!(
                            Some((found.pattern(), length)),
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
