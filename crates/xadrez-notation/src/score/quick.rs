//! Shortcuts for the tokens that are common in databases. Each declines what it is unsure of, and
//! a test holds them to the general tokeniser.

use xadrez_board::{CastlingSide, Color, File, Outcome, Rank, Role, Square};

use super::{Nag, TokenKind};
use crate::{
    MoveReader, Spelling,
    algebraic::{Pattern, quick},
    reader::Form,
};

/// One to three digits, then one stop or three; with the length.
#[inline(always)]
pub(super) fn quick_number(word: u64) -> Option<(u32, usize)> {
    let [first, second, third, fourth, ..] = word.to_le_bytes();
    let digit = |byte: u8| byte.is_ascii_digit().then(|| u32::from(byte - b'0'));
    let first = digit(first).filter(|&first| first > 0)?;
    let (number, digits) = match (second, third, fourth) {
        (_, b'.', _) if second != b'.' => (first * 10 + digit(second)?, 2),
        (b'.', ..) => (first, 1),
        (_, _, b'.') => (first * 100 + digit(second)? * 10 + digit(third)?, 3),
        _ => return None,
    };
    let has_three = (word >> (8 * digits)) & 0xff_ffff == u64::from_le_bytes(*b"...\0\0\0\0\0");
    Some((number, digits + if has_three { 3 } else { 1 }))
}

/// The offset of the first `}`. Most comments are clock times, too short to pay for a call.
#[inline(always)]
pub(super) fn closing_brace(bytes: &[u8]) -> Option<usize> {
    if let Some(head) = bytes.first_chunk::<24>() {
        for (index, word) in head.as_chunks().0.iter().enumerate() {
            let found = quick::bytes_equal(u64::from_le_bytes(*word), b'}');
            if found != 0 {
                return Some(8 * index + found.trailing_zeros() as usize / 8);
            }
        }
    }
    memchr::memchr(b'}', bytes)
}

/// Castling, results, brackets, moves with a sign or a bracket after them, and moves with two squares.
#[inline]
pub(super) fn quick_rarity(
    bytes: &[u8],
    reader: &MoveReader,
) -> Option<(TokenKind<'static>, usize)> {
    let word = quick::load(bytes);
    let ends = quick::bytes_equal(word, b'!')
        | quick::bytes_equal(word, b'?')
        | quick::bytes_equal(word, b')');
    let of_move = |pattern, length| (TokenKind::Move(Spelling(Form::Algebraic(pattern))), length);
    // A spaced dash would carry the castling on.
    let is_last = |rest: &[u8]| {
        rest.trim_ascii_start().first().is_none_or(|&next| next != b'-' && next.is_ascii_graphic())
    };
    let wins = |color| TokenKind::Result(Some(Outcome::Win(color)));
    Some(match bytes {
        [b'O', b'-', b'O', b' ' | b'\n' | b'\r', rest @ ..] if is_last(rest) => {
            of_move(Pattern::Castling(CastlingSide::Kingside), 3)
        }
        [b'O', b'-', b'O', b'-', b'O', b' ' | b'\n' | b'\r', rest @ ..] if is_last(rest) => {
            of_move(Pattern::Castling(CastlingSide::Queenside), 5)
        }
        [b'1', b'-', b'0', b'\n' | b'\r', ..] => (wins(Color::White), 3),
        [b'0', b'-', b'1', b'\n' | b'\r', ..] => (wins(Color::Black), 3),
        [b'(', b'1'..=b'9' | b'{' | b' ' | b'(', ..] => (TokenKind::VariationStart, 1),
        [b')', ..] => (TokenKind::VariationEnd, 1),
        [b'!', b' ', ..] => (TokenKind::Nag(Nag::GOOD), 1),
        [b'?', b' ', ..] => (TokenKind::Nag(Nag::MISTAKE), 1),
        [b'?', b'!', ..] => (TokenKind::Nag(Nag::DUBIOUS), 2),
        [b'?', b'?', ..] => (TokenKind::Nag(Nag::BLUNDER), 2),
        _ => {
            let before_end = word & (((ends & ends.wrapping_neg()) >> 7).wrapping_sub(1));
            let (pattern, length) = two_squares(bytes, reader)
                .or_else(|| quick::parse(before_end, &reader.capitals))?;
            of_move(pattern, length)
        }
    })
}

/// `e2e4`, `e2-e4`, `Ng1-f3` and `Bb5xc6+`, before white space.
#[inline]
fn two_squares(bytes: &[u8], reader: &MoveReader) -> Option<(Pattern, usize)> {
    fn square(bytes: &[u8]) -> Option<(Square, &[u8])> {
        let (&[file, rank], rest) = bytes.split_first_chunk()?;
        Some((Square::new(File::from_char(file.into())?, Rank::from_char(rank.into())?), rest))
    }
    fn skip<'a>(bytes: &'a [u8], marks: &[u8; 2]) -> &'a [u8] {
        &bytes[usize::from(bytes.first().is_some_and(|first| marks.contains(first)))..]
    }
    let role = reader.capitals.role(*bytes.first()?);
    let (from, rest) = square(&bytes[usize::from(role != Role::Pawn)..])?;
    let (to, rest) = square(skip(rest, b"-x"))?;
    let rest = skip(rest, b"+#");
    let pattern = match role {
        Role::Pawn => Pattern::Squares { from, to, promotion: None, is_numeric: false },
        _ => Pattern::Piece { role, among: from.into(), to, promotion: None },
    };
    rest.first().is_none_or(u8::is_ascii_whitespace).then_some((pattern, bytes.len() - rest.len()))
}
