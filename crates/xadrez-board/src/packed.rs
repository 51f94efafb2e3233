//! A position in 32 bytes, for storage.

use crate::{Bitboard, Board, Color, Position, Rank, Role, Setup, Square, Variant};

/// A rook that may still castle. Its rank gives its colour.
const CASTLING_ROOK: u8 = 12;
/// A pawn that may be captured en passant. Its rank gives its colour.
const EN_PASSANT_PAWN: u8 = 13;
/// The black king, with Black to move.
const BLACK_KING_TO_MOVE: u8 = 14;
/// The white king, in Chess960.
const CHESS960_KING: u8 = 15;

/// Bytes that [`Position::to_packed`] gives for no position.
///
/// ```
/// let error = xadrez_board::Position::from_packed(&[0; 32]).unwrap_err();
/// assert_eq!(error.to_string(), "the bytes are no packed position");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the bytes are no packed position")]
#[non_exhaustive]
pub struct UnpackError;

impl Position {
    /// The whole position in 32 bytes, in a layout that will never change.
    ///
    /// | Bytes | Content |
    /// |---|---|
    /// | 0 to 7 | The occupied squares, little-endian, from a1 as the lowest bit to h8 |
    /// | 8 to 23 | Four bits for each piece in that order, the low bits of a byte first; then zeros |
    /// | 24 to 27 | The halfmove clock, little-endian |
    /// | 28 to 31 | The fullmove number, little-endian |
    ///
    /// White's pawn, knight, bishop, rook, queen and king are 0 to 5, and Black's 6 to 11. A rook that
    /// may castle is 12, a pawn that can legally be captured en passant 13, the black king with Black
    /// to move 14, and the white king in Chess960 15. So the first 24 bytes are the position without
    /// its counters.
    ///
    /// ```
    /// use xadrez_board::Position;
    ///
    /// let bytes = Position::START.to_packed();
    /// assert_eq!(Position::from_packed(&bytes), Ok(Position::START));
    /// ```
    pub fn to_packed(&self) -> [u8; 32] {
        let mut bytes = [0; 32];
        let occupied = self.board().occupied();
        bytes[..8].copy_from_slice(&occupied.0.to_le_bytes());
        let capturable = self
            .en_passant()
            .map_or(Bitboard::EMPTY, |skipped| Bitboard::square(skipped).forward(!self.turn()));
        for (square, piece) in self.board().pieces() {
            let code = match (piece.role, piece.color) {
                _ if self.castling_rights().contains(square) => CASTLING_ROOK,
                _ if capturable.contains(square) => EN_PASSANT_PAWN,
                (Role::King, Color::Black) if self.turn() == Color::Black => BLACK_KING_TO_MOVE,
                (Role::King, Color::White) if self.variant() == Variant::Chess960 => CHESS960_KING,
                (role, color) => (6 * color.index() + role.index()) as u8,
            };
            let index = (occupied.0 & ((1 << square.index()) - 1)).count_ones() as usize;
            bytes[8 + index / 2] |= code << (4 * (index % 2));
        }
        bytes[24..28].copy_from_slice(&self.halfmove_clock().to_le_bytes());
        bytes[28..].copy_from_slice(&self.fullmove_number().to_le_bytes());
        bytes
    }

    /// The position that [`to_packed`](Self::to_packed) gave these bytes for.
    ///
    /// # Errors
    ///
    /// If there is none. Material and checks that no game can reach are admitted, as by
    /// [`Setup::validate_relaxed`].
    ///
    /// ```
    /// use xadrez_board::Position;
    ///
    /// let position: Position = "4k3/8/8/8/3Pp3/8/8/R3K3 b Q d3 0 40".parse()?;
    /// assert_eq!(Position::from_packed(&position.to_packed()), Ok(position));
    /// # Ok::<(), xadrez_board::FenError>(())
    /// ```
    pub fn from_packed(bytes: &[u8; 32]) -> Result<Self, UnpackError> {
        let counter =
            |at: usize| u32::from_le_bytes(core::array::from_fn(|index| bytes[at + index]));
        let mut setup = Setup {
            halfmove_clock: counter(24),
            fullmove_number: counter(28),
            ..Setup::new(Board::EMPTY)
        };
        let occupied = Bitboard(u64::from_le_bytes(core::array::from_fn(|index| bytes[index])));
        let codes = bytes[8..24].iter().flat_map(|byte| [byte & 15, byte >> 4]);
        for (square, code) in occupied.into_iter().zip(codes) {
            put(&mut setup, square, code);
        }
        // Packing again refuses any second spelling of a position.
        setup
            .validate_relaxed()
            .ok()
            .filter(|position| position.to_packed() == *bytes)
            .ok_or(UnpackError)
    }
}

fn put(setup: &mut Setup, square: Square, code: u8) {
    let owner_of_half = if square.rank() <= Rank::Fourth { Color::White } else { Color::Black };
    let piece = match code {
        CASTLING_ROOK => {
            setup.castling_rights |= Bitboard::square(square);
            Role::Rook.of(owner_of_half)
        }
        EN_PASSANT_PAWN => {
            setup.en_passant = Bitboard::square(square).forward(!owner_of_half).first();
            Role::Pawn.of(owner_of_half)
        }
        BLACK_KING_TO_MOVE => {
            setup.turn = Color::Black;
            Role::King.of(Color::Black)
        }
        CHESS960_KING => {
            setup.variant = Variant::Chess960;
            Role::King.of(Color::White)
        }
        _ => Role::ALL[usize::from(code % 6)].of(Color::ALL[usize::from(code / 6)]),
    };
    setup.board.set(square, Some(piece));
}
