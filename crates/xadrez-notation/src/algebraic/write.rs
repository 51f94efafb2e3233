//! Writing SAN, long algebraic, coordinate and numeric moves.

use xadrez_board::{Bitboard, Move, Position, Role, Variant};

use crate::{CaptureMark, MoveText, MoveWriter, Notation};

/// SAN and long algebraic notation.
#[inline]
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
    if role != Role::Pawn {
        writer.push_role(role, text);
        // Section 8.2.3.4 of the PGN standard: the file if it tells, else the rank, else both.
        let rivals = position.legal_origins(role, !Bitboard::square(from), to);
        if rivals.any() {
            needs_rank |= (rivals & from.file()).any();
            needs_file |= !needs_rank || (rivals & from.rank()).any();
        }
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
