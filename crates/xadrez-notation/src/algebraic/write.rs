//! Writing SAN, long algebraic, coordinate and numeric moves.

use core::hint::select_unpredictable as select;

use xadrez_board::{Bitboard, Move, Position, Role, Square, Variant};

use crate::{CaptureMark, MoveText, MoveWriter, Notation};

/// SAN and long algebraic notation.
#[inline(always)]
pub(crate) fn write_with_letters(
    writer: &MoveWriter,
    position: &Position,
    mv: Move,
    text: &mut MoveText,
) {
    if let Some(side) = mv.castling_side() {
        writer.push_castling(side, text);
        return writer.push_check(position, mv, ["+", "#"], text);
    }
    let (role, from, to) = (mv.role(), mv.from(), mv.to());
    let (is_capture, is_long) = (position.is_capture(mv), writer.notation == Notation::Long);

    let (mut needs_file, mut needs_rank) = (is_long | is_capture & (role == Role::Pawn), is_long);
    // Section 8.2.3.4 of the PGN standard: the file if it tells, else the rank, else both.
    let others = select(role == Role::Pawn, Bitboard::EMPTY, !Bitboard::square(from));
    let rivals = position.legal_origins(role, others, to);
    if rivals.any() {
        needs_rank |= (rivals & from.file()).any();
        needs_file |= !needs_rank || (rivals & from.rank()).any();
    }

    if writer.is_plain_san() && !needs_rank && mv.promotion().is_none() && !mv.is_en_passant() {
        // Which parts are there is unpredictable, so they are put together without a branch.
        let prefixed = |word: u64, is_wanted: bool, byte: u8| {
            select(is_wanted, word << 8 | u64::from(byte), word)
        };
        let file = |square: Square| square.file().to_char() as u8;
        let mut word = u64::from(file(to)) | u64::from(to.rank().to_char() as u8) << 8;
        word = prefixed(word, is_capture, b'x');
        word = prefixed(word, needs_file, file(from));
        word = prefixed(word, role != Role::Pawn, writer.ascii_letters[role.index()]);
        let marks = [is_capture, needs_file, role != Role::Pawn].map(usize::from);
        text.set_ascii(word, 2 + marks.iter().sum::<usize>());
        return writer.push_check(position, mv, ["+", "#"], text);
    }

    if role != Role::Pawn {
        writer.push_role(role, text);
    }
    if needs_file {
        text.push(writer.language.file_letter(from.file()));
    }
    if needs_rank {
        text.push(from.rank().to_char());
    }
    match (is_capture, writer.capture_mark) {
        (true, CaptureMark::X) => text.push('x'),
        (true, CaptureMark::Times) => text.push('×'),
        (true, CaptureMark::Colon) => text.push(':'),
        _ if is_long => text.push('-'),
        _ => {}
    }
    text.push(writer.language.file_letter(to.file()));
    text.push(to.rank().to_char());

    if let Some(promoted) = mv.promotion() {
        let (before, after) = writer.promotion_style.affixes();
        text.push_str(before);
        writer.push_role(promoted, text);
        text.push_str(after);
    } else if writer.en_passant_mark && mv.is_en_passant() {
        text.push_str("e.p.");
    }
    writer.push_check(position, mv, ["+", "#"], text);
}

/// Coordinate and numeric notation.
#[inline]
pub(crate) fn write_squares(
    writer: &MoveWriter,
    position: &Position,
    mv: Move,
    text: &mut MoveText,
) {
    let onto_rook = writer.castling_onto_rook || position.variant() == Variant::Chess960;
    let to = mv.castling_rook().filter(|_| onto_rook).unwrap_or(mv.to());
    let is_numeric = writer.notation == Notation::Numeric;
    let first_file = if is_numeric { b'1' } else { b'a' };

    text.push(char::from(first_file + mv.from().file() as u8));
    text.push(mv.from().rank().to_char());
    if writer.hyphen && !is_numeric {
        text.push('-');
    }
    text.push(char::from(first_file + to.file() as u8));
    text.push(to.rank().to_char());
    if let Some(index) = Role::PROMOTIONS.iter().position(|&role| Some(role) == mv.promotion()) {
        text.push(char::from(if is_numeric { b"1234"[index] } else { b"qrbn"[index] }));
    }
}
