//! Reading FEN, X-FEN and Shredder-FEN.

use core::str::FromStr;

use super::{FenError, FenErrorKind};
use crate::{
    Bitboard, Board, CastlingSide, Color, File, Piece, Position, Rank, Role, Setup, Square,
    Variant, castling,
};

/// What a byte of the placement stands for.
#[derive(Clone, Copy)]
struct Symbol {
    /// The piece's row in the scratch table; digits write to a spare one.
    row: u8,
    /// The squares covered; 0 if the byte is no piece or digit.
    width: u8,
}

const SPARE_ROW: u8 = 12;

static SYMBOLS: [Symbol; 256] = {
    let mut symbols = [Symbol { row: 0, width: 0 }; 256];
    let mut byte = 0;
    while byte < 128_u8 {
        if let Some(piece) = Piece::from_char(byte as char) {
            symbols[byte as usize] =
                Symbol { row: piece.role as u8 * 2 + piece.color as u8, width: 1 };
        } else if matches!(byte, b'1'..=b'8') {
            symbols[byte as usize] = Symbol { row: SPARE_ROW, width: byte - b'0' };
        }
        byte += 1;
    }
    symbols
};

/// Web addresses use underscores, and word processors odd spaces. A file may begin with a BOM.
fn is_separator(c: char) -> bool {
    c == '_' || c == '\u{feff}' || c.is_whitespace()
}

fn is_dash(field: &str) -> bool {
    matches!(field, "-" | "\u{2010}" | "\u{2011}" | "\u{2012}" | "–" | "—" | "−")
}

struct Cursor<'a> {
    text: &'a str,
    rest: &'a str,
}

impl<'a> Cursor<'a> {
    fn new(text: &'a str) -> Self {
        Self { text, rest: text.trim_start_matches(is_separator) }
    }

    fn error(&self, kind: FenErrorKind, ahead: usize) -> FenError {
        FenError { kind, offset: self.text.len() - self.rest.len() + ahead }
    }

    fn board(&mut self) -> Result<Board, FenError> {
        let bytes = self.rest.as_bytes();
        let mut rows = [0_u64; 16];
        let (mut rank_start, mut file) = (56, 0);
        let mut after_digit = false;
        let mut length = 0;
        while let Some(&byte) = bytes.get(length) {
            let Symbol { row, width } = SYMBOLS[usize::from(byte)];
            if width != 0 {
                let is_digit = row == SPARE_ROW;
                if (file + width > 8) | (is_digit & after_digit) {
                    return Err(self.error(FenErrorKind::RankLength, length));
                }
                rows[usize::from(row % 16)] |= 1 << (rank_start + file);
                (file, after_digit) = (file + width, is_digit);
            } else if byte != b'/' {
                break;
            } else if file != 8 {
                return Err(self.error(FenErrorKind::RankLength, length));
            } else if rank_start == 0 {
                return Err(self.error(FenErrorKind::RankCount, length));
            } else {
                (rank_start, file, after_digit) = (rank_start - 8, 0, false);
            }
            length += 1;
        }

        self.rest = &self.rest[length..];
        if self.rest.starts_with(|c| !is_separator(c)) {
            return Err(self.error(FenErrorKind::Piece, 0));
        } else if rank_start != 0 {
            return Err(self.error(FenErrorKind::RankCount, 0));
        } else if file != 8 {
            return Err(self.error(FenErrorKind::RankLength, 0));
        }
        let mut board = Board::EMPTY;
        for role in Role::ALL {
            for color in Color::ALL {
                board.toggle(role.of(color), Bitboard(rows[role.index() * 2 + color.index()]));
            }
        }
        Ok(board)
    }

    /// Parses the next field, if there is one.
    #[inline]
    fn field<T>(
        &mut self,
        kind: FenErrorKind,
        parse: impl FnOnce(&str) -> Option<T>,
    ) -> Result<Option<T>, FenError> {
        self.rest = self.rest.trim_start_matches(is_separator);
        let (field, rest) =
            self.rest.split_at(self.rest.find(is_separator).unwrap_or(self.rest.len()));
        if field.is_empty() {
            return Ok(None);
        }
        let value = parse(field).ok_or(self.error(kind, 0))?;
        self.rest = rest;
        Ok(Some(value))
    }

    fn finish(mut self) -> Result<(), FenError> {
        self.field(FenErrorKind::TrailingText, |_| None::<()>).map(drop)
    }
}

/// The rooks' squares, and whether any was named by its file.
fn castling_rights(board: &Board, field: &str) -> Option<(Bitboard, bool)> {
    let (mut rights, mut by_file) = (Bitboard::EMPTY, false);
    if is_dash(field) {
        return Some((rights, by_file));
    }
    for letter in field.bytes() {
        let color = if letter.is_ascii_uppercase() { Color::White } else { Color::Black };
        let on_file = |file| Square::new(file, Rank::First.relative_to(color));
        let home = board.by_color(color) & castling::back_rank(color);
        let outermost = |side: CastlingSide| {
            side.outermost(
                (home & board.by_role(Role::King)).single()?,
                home & board.by_role(Role::Rook),
            )
        };
        // A right without its rook goes to the corner, where validation finds it stale.
        let rook = match letter.to_ascii_lowercase() {
            b'k' => outermost(CastlingSide::Kingside).unwrap_or(on_file(File::H)),
            b'q' => outermost(CastlingSide::Queenside).unwrap_or(on_file(File::A)),
            file => {
                by_file = true;
                on_file(File::from_char(file.into())?)
            }
        };
        if rights.contains(rook) {
            return None;
        }
        rights |= rook;
    }
    Some((rights, by_file))
}

fn counter(field: &str) -> Option<u32> {
    field.parse().ok().filter(|_| !field.starts_with('+'))
}

impl FromStr for Board {
    type Err = FenError;

    fn from_str(text: &str) -> Result<Self, FenError> {
        let mut cursor = Cursor::new(text);
        let board = cursor.board()?;
        cursor.finish().map(|()| board)
    }
}

/// Reads FEN, X-FEN or Shredder-FEN. Missing fields default to `w - - 0 1`.
///
/// The variant is Chess960 if a castling right names a file, or if all the rights fit Chess960
/// but not standard chess.
impl FromStr for Setup {
    type Err = FenError;

    fn from_str(text: &str) -> Result<Self, FenError> {
        let mut cursor = Cursor::new(text);
        let mut setup = Self::new(cursor.board()?);

        let turn = cursor.field(FenErrorKind::Turn, |field| match field {
            "w" | "W" => Some(Color::White),
            "b" | "B" => Some(Color::Black),
            _ => None,
        })?;
        setup.turn = turn.unwrap_or(Color::White);

        let rights =
            cursor.field(FenErrorKind::Castling, |field| castling_rights(&setup.board, field))?;
        let (rights, by_file) = rights.unwrap_or_default();
        setup.castling_rights = rights;
        let fits = |variant| setup.sound_rights(variant) == rights;
        if by_file || rights.any() && !fits(Variant::Standard) && fits(Variant::Chess960) {
            setup.variant = Variant::Chess960;
        }

        let square =
            |field: &str| if is_dash(field) { Some(None) } else { field.parse().ok().map(Some) };
        setup.en_passant = cursor.field(FenErrorKind::EnPassant, square)?.flatten();
        setup.halfmove_clock = cursor.field(FenErrorKind::Counter, counter)?.unwrap_or(0);
        setup.fullmove_number = cursor.field(FenErrorKind::Counter, counter)?.unwrap_or(1);
        cursor.finish().map(|()| setup)
    }
}

/// Reads a FEN as [`Setup`] does, and [validates](Setup::validate) it.
impl FromStr for Position {
    type Err = FenError;

    fn from_str(text: &str) -> Result<Self, FenError> {
        text.parse::<Setup>()?
            .validate()
            .map_err(|error| FenError { kind: FenErrorKind::Invalid(error), offset: 0 })
    }
}
