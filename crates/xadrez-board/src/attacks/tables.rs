//! The board's geometry, worked out at compile time.

use crate::{Role, Square};

/// A step in files and ranks.
pub(super) type Step = (i8, i8);

pub(super) const STRAIGHT: [Step; 4] = [(1, 0), (-1, 0), (0, 1), (0, -1)];
pub(super) const DIAGONAL: [Step; 4] = [(1, 1), (-1, -1), (1, -1), (-1, 1)];
const LEAPS: [Step; 8] = [(1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2)];

/// The squares reached by repeating each step, up to and including the first blocker.
pub(super) const fn walk(square: usize, steps: &[Step], blockers: u64) -> u64 {
    let mut reached = 0;
    let mut direction = 0;
    while direction < steps.len() {
        let (files, ranks) = steps[direction];
        let (mut file, mut rank) = ((square % 8) as i8 + files, (square / 8) as i8 + ranks);
        while (file | rank) & !7 == 0 {
            let bit = 1 << (rank * 8 + file);
            reached |= bit;
            if blockers & bit != 0 {
                break;
            }
            file += files;
            rank += ranks;
        }
        direction += 1;
    }
    reached
}

/// An array with the value of an expression for each square's index.
macro_rules! by_square {
    (|$square:ident| $value:expr) => {{
        let mut table = [0; 64];
        let mut $square = 0;
        while $square < 64 {
            table[$square] = $value;
            $square += 1;
        }
        table
    }};
}

pub(super) static PAWN: [[u64; 64]; 2] = [
    by_square!(|square| walk(square, &[(-1, 1), (1, 1)], !0)),
    by_square!(|square| walk(square, &[(-1, -1), (1, -1)], !0)),
];

/// By role, the attacks on an empty board.
pub(super) static REACH: [[u64; 64]; 6] = [
    [0; 64],
    by_square!(|square| walk(square, &LEAPS, !0)),
    by_square!(|square| walk(square, &DIAGONAL, 0)),
    by_square!(|square| walk(square, &STRAIGHT, 0)),
    by_square!(|square| walk(square, &DIAGONAL, 0) | walk(square, &STRAIGHT, 0)),
    by_square!(|square| walk(square, &DIAGONAL, !0) | walk(square, &STRAIGHT, !0)),
];

/// By role, destination, colour and whether it captures, the squares from which a piece may come.
/// A table, as in real games a `match` on the role is unpredictable.
pub(crate) static ORIGINS: [[[[u64; 2]; 2]; 64]; 6] = {
    let (mut table, mut index) = ([[[[0; 2]; 2]; 64]; 6], 0);
    while index < 6 * 64 {
        let (role, to) = (index / 64, index % 64);
        let from_below = 1 << to >> 8 | if to / 8 == 3 { 1 << to >> 16 } else { 0 };
        let from_above = 1 << to << 8 | if to / 8 == 4 { 1 << to << 16 } else { 0 };
        table[role][to] = match Role::ALL[role] {
            Role::Pawn => [[from_below, PAWN[1][to]], [from_above, PAWN[0][to]]],
            _ => [[REACH[role][to]; 2]; 2],
        };
        index += 1;
    }
    table
};

/// From where each kind of piece could attack a square, in one cache line.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(crate) struct Approaches {
    /// By the colour of the piece that is attacked.
    pub(crate) pawn: [u64; 2],
    pub(crate) knight: u64,
    pub(crate) king: u64,
    pub(crate) diagonal: u64,
    pub(crate) straight: u64,
}

pub(crate) static APPROACHES: [Approaches; 64] = {
    let mut table = [Approaches { pawn: [0; 2], knight: 0, king: 0, diagonal: 0, straight: 0 }; 64];
    let mut square = 0;
    while square < 64 {
        table[square] = Approaches {
            pawn: [PAWN[0][square], PAWN[1][square]],
            knight: REACH[Role::Knight.index()][square],
            king: REACH[Role::King.index()][square],
            diagonal: REACH[Role::Bishop.index()][square],
            straight: REACH[Role::Rook.index()][square],
        };
        square += 1;
    }
    table
};

/// For knights, bishops and rooks: by a king's square, the squares from which such a piece may
/// attack a neighbour of the king.
pub(crate) static NEAR_KING: [[u64; 64]; 3] =
    [near_king(Role::Knight), near_king(Role::Bishop), near_king(Role::Rook)];

const fn near_king(role: Role) -> [u64; 64] {
    by_square!(|king| {
        let mut neighbours = REACH[Role::King.index()][king];
        let mut origins = 0;
        while neighbours != 0 {
            origins |= REACH[role.index()][neighbours.trailing_zeros() as usize];
            neighbours &= neighbours - 1;
        }
        origins
    })
}

pub(super) static BETWEEN: [[u64; 64]; 64] = {
    let mut table = [[0; 64]; 64];
    let mut index = 0;
    while index < 64 * 8 {
        let (start, direction) = (index / 8, index % 8);
        let (files, ranks) =
            if direction < 4 { STRAIGHT[direction] } else { DIAGONAL[direction - 4] };
        let mut passed = 0;
        let mut square = Square::wrapping(start);
        while let Some(next) = square.offset(files, ranks) {
            table[start][next.index()] = passed;
            passed |= 1 << next.index();
            square = next;
        }
        index += 1;
    }
    table
};
