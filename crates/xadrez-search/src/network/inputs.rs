//! The numbers of the network's inputs, and which of them differ between two boards.

use arrayvec::ArrayVec;
use xadrez_board::{Bitboard, Board, Color, Role, Square};

use super::traits;

/// The inputs for each piece on each square. There is a set of them for each bucket of the king.
pub const PIECE_INPUTS: usize = 768;
/// The square of a side's own king chooses one of so many buckets.
pub const KING_BUCKETS: usize = 4;
/// The inputs for each piece on each square with each trait that it can have.
pub const TRAIT_INPUTS: usize = 2 * FIRST_INPUTS.1;

/// By trait and role, the input of a side's own piece on a1; and how many inputs its own pieces have.
const FIRST_INPUTS: ([[u16; 8]; traits::COUNT], usize) = {
    let (mut table, mut count, mut index) = ([[0; 8]; traits::COUNT], 0, 0);
    while index < traits::COUNT {
        let mut roles = traits::ROLES[index];
        while let [role, rest @ ..] = roles {
            table[index][role.index()] = count as u16;
            (roles, count) = (rest, count + 64);
        }
        index += 1;
    }
    (table, count)
};

/// All that the network is told of a board.
#[derive(Clone)]
pub(super) struct Features {
    pub(super) board: Board,
    traits: [Bitboard; traits::COUNT],
}

/// Some inputs, as White sees them with the king on a1.
pub(super) struct Inputs {
    pub(super) pieces: ArrayVec<u16, 64>,
    /// No role has more than 18 traits.
    pub(super) traits: ArrayVec<u16, { 64 * 18 }>,
}

impl Features {
    #[inline(always)]
    pub(super) fn of(board: &Board) -> Self {
        Self { board: *board, traits: traits::of(board) }
    }

    #[inline(always)]
    pub(super) const fn without_traits(board: &Board) -> Self {
        Self { board: *board, traits: [Bitboard::EMPTY; traits::COUNT] }
    }
}

impl Inputs {
    #[inline(always)]
    pub(super) fn new() -> Self {
        Self { pieces: ArrayVec::new(), traits: ArrayVec::new() }
    }

    /// Adds those that `features` has and `other` lacks.
    #[inline(always)]
    pub(super) fn add_difference(&mut self, features: &Features, other: &Features) {
        let board = &features.board;
        let mut changed = other.board.by_color(Color::White) ^ board.by_color(Color::White);
        for role in Role::ALL {
            changed |= other.board.by_role(role) ^ board.by_role(role);
        }
        // The bits of a piece's role and colour, without a branch.
        let [_, knights, bishops, rooks, queens, kings] = Role::ALL.map(|role| board.by_role(role));
        let bits = [
            knights | rooks | kings,
            bishops | rooks,
            queens | kings,
            board.by_color(Color::Black),
        ];
        let piece_on = |square: Square| {
            let [ones, twos, fours, black] = bits.map(|bits| u16::from(bits.contains(square)));
            (ones + 2 * twos + 4 * fours, black)
        };
        for square in changed & board.occupied() {
            let (role, black) = piece_on(square);
            self.pieces.push(PIECE_INPUTS as u16 / 2 * black + 64 * role + square.index() as u16);
        }

        // Most traits have not changed, and a test of each would often be mispredicted.
        let (mut holders, mut differing) = ([Bitboard::EMPTY; traits::COUNT], 0_u64);
        for (index, holders) in holders.iter_mut().enumerate() {
            *holders = features.traits[index] - (other.traits[index] - changed);
            differing |= u64::from(holders.any()) << index;
        }
        while differing != 0 {
            let index = differing.trailing_zeros() as usize;
            differing &= differing - 1;
            for square in holders[index] {
                let (role, black) = piece_on(square);
                let first = FIRST_INPUTS.0[index][usize::from(role)];
                self.traits.push(TRAIT_INPUTS as u16 / 2 * black + first + square.index() as u16);
            }
        }
    }
}

/// How one side sees the board: from its own end, and mirrored so that its king is on the files a to d.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct View {
    side: Color,
    /// What turns a square into this view, by exclusive or.
    flip: u16,
    king_bucket: u16,
}

impl View {
    #[inline(always)]
    pub(super) fn of(board: &Board, side: Color) -> Self {
        let king = board.by_piece(Role::King.of(side)).0.trailing_zeros() as u16;
        let flip = 56 * side.index() as u16 + 7 * (king / 4 % 2);
        // The corner; the rest of the first rank; the second rank; all the others.
        let king_bucket = [2, 8, 16].map(|first| u16::from(king ^ flip >= first)).iter().sum();
        Self { side, flip, king_bucket }
    }

    #[inline(always)]
    pub(super) fn piece_row(self, input: u16) -> usize {
        usize::from(self.king_bucket) * PIECE_INPUTS + self.turn(input, PIECE_INPUTS)
    }

    #[inline(always)]
    pub(super) fn trait_row(self, input: u16) -> usize {
        self.turn(input, TRAIT_INPUTS)
    }

    /// The first half of `count` inputs is for a side's own pieces, and the second for the other's.
    #[inline(always)]
    fn turn(self, input: u16, count: usize) -> usize {
        let input = usize::from(input ^ self.flip) + count / 2 * self.side.index();
        input.min(input.wrapping_sub(count))
    }
}
