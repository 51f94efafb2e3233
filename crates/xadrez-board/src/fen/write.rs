//! Writing X-FEN and Shredder-FEN.

use core::{fmt, ops::Deref};

use crate::{Board, CastlingSide, Color, File, Position, Role, Setup, Square, castling};

/// Room for 71 bytes of placement, 16 rights, two counters of 10 digits and the rest. A power of
/// two, so that a remainder replaces the bounds check.
const CAPACITY: usize = 128;

/// The text of a FEN, held without allocation. It derefs to `str`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Fen {
    bytes: [u8; CAPACITY],
    length: usize,
}

impl Fen {
    #[inline(always)]
    fn push(&mut self, byte: u8) {
        self.push_if(true, byte);
    }

    /// Writes in any case, so as not to branch; the next byte overwrites an unwanted one.
    #[inline(always)]
    fn push_if(&mut self, wanted: bool, byte: u8) {
        self.bytes[self.length % CAPACITY] = byte;
        self.length += usize::from(wanted);
    }

    fn push_number(&mut self, mut number: u32) {
        let digits = number.checked_ilog10().unwrap_or(0) as usize + 1;
        for place in (self.length..self.length + digits).rev() {
            self.bytes[place % CAPACITY] = b'0' + (number % 10) as u8;
            number /= 10;
        }
        self.length += digits;
    }

    #[inline(always)]
    fn of_board(board: &Board) -> Self {
        let mut letters = [0; 64];
        for role in Role::ALL {
            for square in board.by_role(role) {
                let lower_case = u8::from(board.by_color(Color::Black).contains(square)) << 5;
                letters[square.index()] = role.to_char() as u8 | lower_case;
            }
        }
        let mut fen = Self { bytes: [0; CAPACITY], length: 0 };
        for (rank, row) in letters.chunks_exact(8).enumerate().rev() {
            let mut empty = 0;
            for &letter in row {
                fen.push_if((letter != 0) & (empty != 0), b'0' + empty);
                fen.push_if(letter != 0, letter);
                empty = (empty + 1) * u8::from(letter == 0);
            }
            fen.push_if(empty != 0, b'0' + empty);
            fen.push_if(rank != 0, b'/');
        }
        fen
    }

    fn of_setup(setup: &Setup, by_file: bool) -> Self {
        let mut fen = Self::of_board(&setup.board);
        fen.push(b' ');
        fen.push(b"wb"[setup.turn.index()]);
        fen.push(b' ');
        for color in Color::ALL {
            for rook in (setup.castling_rights & castling::back_rank(color)).into_iter().rev() {
                let letter = wing_letter(&setup.board, color, rook).filter(|_| !by_file);
                let letter = letter.unwrap_or(rook.file().to_char() as u8);
                fen.push(if color == Color::White { letter.to_ascii_uppercase() } else { letter });
            }
        }
        fen.push_if((setup.castling_rights & castling::BACK_RANKS).is_empty(), b'-');
        fen.push(b' ');
        if let Some(square) = setup.en_passant {
            fen.push(square.file().to_char() as u8);
            fen.push(square.rank().to_char() as u8);
        } else {
            fen.push(b'-');
        }
        for counter in [setup.halfmove_clock, setup.fullmove_number] {
            fen.push(b' ');
            fen.push_number(counter);
        }
        fen
    }

    /// The text.
    #[inline]
    pub fn as_str(&self) -> &str {
        str::from_utf8(&self.bytes[..self.length]).unwrap_or_default()
    }
}

/// `k` or `q`, if a reader of X-FEN takes that letter for this rook.
fn wing_letter(board: &Board, color: Color, rook: Square) -> Option<u8> {
    let home = board.by_color(color) & castling::back_rank(color);
    let king = (home & board.by_role(Role::King)).single();
    let is_meant = |side: CastlingSide, corner: File| {
        let outermost =
            king.and_then(|king| side.outermost(king, home & board.by_role(Role::Rook)));
        outermost.map_or(corner, Square::file) == rook.file()
    };
    if is_meant(CastlingSide::Kingside, File::H) {
        Some(b'k')
    } else {
        is_meant(CastlingSide::Queenside, File::A).then_some(b'q')
    }
}

impl Setup {
    /// The X-FEN, which for standard chess is plain FEN: castling rights are `KQkq`, except that an
    /// inner rook of Chess960 is named by its file.
    pub fn fen(&self) -> Fen {
        Fen::of_setup(self, false)
    }

    /// The Shredder-FEN, in which every castling right is its rook's file: `HAha`.
    pub fn shredder_fen(&self) -> Fen {
        Fen::of_setup(self, true)
    }
}

impl Position {
    /// The canonical FEN: six fields, [X-FEN](Setup::fen) castling, en passant only if legal.
    pub fn fen(&self) -> Fen {
        self.to_setup().fen()
    }

    /// The Shredder-FEN, in which every castling right is its rook's file: `HAha`.
    pub fn shredder_fen(&self) -> Fen {
        self.to_setup().shredder_fen()
    }
}

impl Deref for Fen {
    type Target = str;

    fn deref(&self) -> &str {
        self.as_str()
    }
}

impl fmt::Debug for Fen {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_str().fmt(f)
    }
}

impl fmt::Display for Fen {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self)
    }
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&Fen::of_board(self))
    }
}

impl fmt::Display for Setup {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.fen())
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.fen())
    }
}
