//! Totals over a whole table.

use std::path::Path;

use xadrez_board::{Color, Position, Role, Setup, Square};

use super::{
    Folder,
    layout::Layout,
    table::{DRAWN, Table},
};
use crate::{Error, Material, source::Fields};

/// For each side to move.
#[derive(Clone, Debug)]
pub(crate) struct Tally {
    /// Positions by their entry, counting each order of like pieces.
    pub(crate) counts: [[u64; 256]; 2],
    /// The plies of the longest win or 0, and the number of such an entry among all slices.
    pub(crate) longest: [(u64, u64); 2],
}

impl Tally {
    pub(crate) const SIZE: usize = 2 * 8 * (256 + 2);

    pub(crate) fn new() -> Self {
        Self { counts: [[0; 256]; 2], longest: [(0, 0); 2] }
    }

    pub(crate) fn add(&mut self, other: &Self) {
        for (count, more) in
            self.counts.as_flattened_mut().iter_mut().zip(other.counts.as_flattened())
        {
            *count += more;
        }
        self.longest = [0, 1].map(|side| self.longest[side].max(other.longest[side]));
    }

    pub(crate) fn write(&self, bytes: &mut Vec<u8>) {
        for (counts, (plies, entry)) in self.counts.iter().zip(&self.longest) {
            bytes.extend(
                counts.iter().chain([plies, entry]).flat_map(|number| number.to_le_bytes()),
            );
        }
    }

    pub(crate) fn read(fields: &mut Fields) -> Option<Self> {
        let mut tally = Self::new();
        for (counts, (plies, entry)) in tally.counts.iter_mut().zip(&mut tally.longest) {
            for number in counts.iter_mut().chain([plies, entry]) {
                *number = fields.number(8).filter(|&number| number < 1 << 48)?;
            }
        }
        Some(tally)
    }
}

/// The totals of a generated table, without the fifty-move rule.
///
/// White has the first side of the ending's name. The counts are over the whole board, with like
/// pieces unordered and no right to capture en passant.
#[derive(Clone, Debug)]
pub struct Statistics {
    counts: [[u64; 256]; 2],
    longest: [Option<(u32, Position)>; 2],
}

fn position_at(layout: &Layout, entry: u64, turn: Color) -> Option<Position> {
    let row = usize::try_from(entry / 64).ok()?;
    let slice = Some(row / layout.slice_rows()).filter(|&slice| slice < layout.slices.len())?;
    let mut setup = Setup::new(layout.board(
        slice,
        row % layout.slice_rows() / layout.rows,
        row % layout.rows,
    )?);
    setup.board.set(Square::ALL[entry as usize % 64], Some(Role::King.of(Color::Black)));
    setup.turn = turn;
    setup.validate_relaxed().ok()
}

impl Statistics {
    /// Reads an ending's table in a folder, and checks all of the file.
    pub fn read(folder: impl AsRef<Path>, material: Material) -> Result<Self, Error> {
        let folder = Folder::new(folder.as_ref());
        let table @ Table { layout, tally, .. } = folder.table(material)?;
        table.verify()?;
        let longest = |turn: Color| {
            let (plies, entry) =
                Some(tally.longest[turn.index()]).filter(|&(plies, _)| plies > 0)?;
            Some((plies as u32, position_at(layout, entry, turn)?))
        };
        let (_, orders) = layout.weight(0, 0);
        Ok(Self {
            counts: tally.counts.map(|counts| counts.map(|count| count / orders)),
            longest: Color::ALL.map(longest),
        })
    }

    /// For each distance to mate that occurs with this side to move, its plies and its positions.
    /// The odd ones are wins and the even ones losses.
    pub fn mates(&self, turn: Color) -> impl Iterator<Item = (u32, u64)> {
        (0..DRAWN.into()).zip(self.counts[turn.index()]).filter(|&(_, count)| count > 0)
    }

    /// The positions that the side to move wins, draws and loses.
    pub fn results(&self, turn: Color) -> [u64; 3] {
        let total = |parity| {
            self.mates(turn).filter(|(plies, _)| plies % 2 == parity).map(|(_, count)| count).sum()
        };
        [total(1), self.counts[turn.index()][usize::from(DRAWN)], total(0)]
    }

    /// The plies of the longest mate that this side gives with the move, and a position that takes them.
    pub fn longest_mate(&self, turn: Color) -> Option<(u32, Position)> {
        self.longest[turn.index()]
    }
}
