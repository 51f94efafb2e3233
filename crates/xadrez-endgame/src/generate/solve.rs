//! Retrograde analysis of a slice, a ply at a time and 64 positions to a word.
//!
//! A position is won in *n* plies if a move leads to one that is lost in *n* - 1, and lost in *n*
//! once its last move is known to lead to a win. Each plane and side to move is a part, which reads
//! what the last ply decided and writes only to itself, so that threads need no locks.

use rayon::prelude::*;
use xadrez_board::{Bitboard, Color, accelerated};

use super::{
    exits::{Exit, Search},
    geometry::Moves,
};
use crate::{
    Error,
    own::{
        layout::Layout,
        reader::Reader,
        table::{DRAWN, Metric, Row},
    },
};

/// Parts are handed to other threads only with so many rows between them.
const LEAST_TASK_ROWS: usize = 4096;

/// Rows of a plane, each with some squares of the black king.
type Set = Vec<(u32, u64)>;

/// What one ply decided in a part.
#[derive(Default)]
struct Frontier {
    won: Set,
    lost: Set,
}

/// A set that is being gathered.
struct Marks {
    squares: Vec<u64>,
    rows: Vec<u32>,
}

impl Marks {
    #[inline(always)]
    fn add(&mut self, row: usize, squares: u64) {
        if squares != 0 {
            if self.squares[row] == 0 {
                self.rows.push(row as u32);
            }
            self.squares[row] |= squares;
        }
    }

    /// Adds the positions among `eligible` with a move into the sets of the other side's planes.
    #[inline(always)]
    fn add_predecessors<'a>(
        &mut self,
        moves: &Moves,
        eligible: &[u64],
        set_of: impl Fn(usize) -> &'a Set,
    ) {
        for &(row, squares) in set_of(moves.plane) {
            let row = row as usize;
            self.add(row, moves.by_black_king(squares) & eligible[row]);
            moves.of_pieces(
                row,
                #[inline(always)]
                |before, clear| {
                    self.add(before, squares & clear & eligible[before]);
                    true
                },
            );
        }
        for step in &moves.steps {
            for &(row, squares) in set_of(step.plane) {
                let before = step.back.row(row as usize, eligible.len());
                self.add(before, step.back.squares(squares) & eligible[before]);
            }
        }
    }

    fn take(&mut self) -> Set {
        self.rows.sort_unstable();
        self.rows
            .drain(..)
            .map(|row| (row, std::mem::take(&mut self.squares[row as usize])))
            .collect()
    }
}

struct Part<'a> {
    moves: Moves<'a>,
    /// The plies of a position that is decided, and until then those of its best exit.
    entries: &'a mut [Row],
    open: &'a mut [u64],
    /// The open positions with no exit that is better than losing now.
    losable: Vec<u64>,
    winning_exits: Vec<u64>,
    /// For each row and for them all, the next ply at which an exit wins or loses.
    due: Vec<u8>,
    next_due: u8,
    marks: Marks,
}

/// The slice to solve.
#[derive(Clone, Copy)]
pub(super) struct Task<'a> {
    pub(super) layout: &'a Layout,
    pub(super) slice: usize,
    pub(super) reader: Reader<'a>,
    /// What the exits are valued by: their distance to mate, or their result.
    pub(super) metric: Metric,
}

impl Part<'_> {
    /// Notes the exits of the open positions. `legal` is for this plane with the other side to move.
    #[inline(always)]
    fn seed(&mut self, task: Task, legal: &[u64]) -> Result<(), Error> {
        let Moves { side, plane, .. } = self.moves;
        for (row, &unchecked) in legal.iter().enumerate() {
            let kings = Bitboard(self.open[row]);
            let Some(board) =
                kings.any().then(|| task.layout.board(task.slice, plane, row)).flatten()
            else {
                continue;
            };

            let exits =
                Search { reader: task.reader, metric: task.metric, board, side, kings }.best()?;
            let (mut stuck, mut winning, entries) = (0, 0, &mut self.entries[row]);
            for (at, (exit, entry)) in exits.into_iter().zip(&mut *entries).enumerate() {
                *entry = if exit == Exit::NONE { DRAWN } else { exit.plies() };
                stuck |= u64::from(exit == Exit::NONE) << at;
                winning |= u64::from(exit.wins()) << at;
            }
            // Check with no exit counts as an exit that loses at once: it is mate if no move is found.
            for king in Bitboard(kings.0 & stuck & !unchecked) {
                entries[king.index()] = 0;
            }
            (self.losable[row], self.winning_exits[row]) = (kings.0 & stuck, winning);
            self.due[row] = entries.iter().copied().fold(DRAWN, u8::min);
        }
        Ok(())
    }

    /// The open positions whose exits fall due.
    #[inline(always)]
    fn take_due(&mut self, ply: u8) -> Set {
        let mut set = Set::new();
        if ply < self.next_due {
            return set;
        }
        for (row, due) in self.due.iter_mut().enumerate().filter(|(_, due)| **due == ply) {
            let (mut squares, mut next) = (0, DRAWN);
            for king in Bitboard(self.open[row]) {
                let plies = self.entries[row][king.index()];
                squares |= u64::from(plies == ply) << king.index();
                next = next.min(if plies > ply { plies } else { DRAWN });
            }
            *due = next;
            set.push((row as u32, squares));
        }
        self.next_due = self.due.iter().copied().fold(DRAWN, u8::min);
        set
    }

    /// Those of some positions that have no move to any of the other side's `refuges`.
    #[inline(always)]
    fn trapped(&self, row: usize, mut squares: u64, refuges: &[u64]) -> u64 {
        let rows = self.open.len();
        let plane = &refuges[self.moves.plane * rows..][..rows];
        squares &= !self.moves.by_black_king(plane[row]);
        if squares != 0 {
            self.moves.of_pieces(
                row,
                #[inline(always)]
                |after, clear| {
                    squares &= !(plane[after] & clear);
                    squares != 0
                },
            );
        }
        for step in &self.moves.steps {
            if squares != 0 {
                squares &=
                    !step.back.squares(refuges[step.plane * rows + step.there.row(row, rows)]);
            }
        }
        squares
    }

    #[inline(always)]
    fn decide(&mut self, set: &Set, ply: u8) {
        for &(row, squares) in set {
            let row = row as usize;
            self.open[row] &= !squares;
            self.losable[row] &= !squares;
            Bitboard(squares).into_iter().for_each(|king| self.entries[row][king.index()] = ply);
        }
    }

    /// `last` and `refuges` are of the other side to move; the refuges are its positions not yet won.
    #[inline(always)]
    fn advance(&mut self, ply: u8, last: &[Frontier], refuges: &[u64]) -> Frontier {
        let due = self.take_due(ply);
        for &(row, squares) in &due {
            self.marks.add(row as usize, squares & self.winning_exits[row as usize]);
        }
        self.marks.add_predecessors(&self.moves, self.open, |plane| &last[plane].lost);
        let won = self.marks.take();
        self.decide(&won, ply);

        for (row, squares) in due {
            let doomed = squares & self.open[row as usize];
            self.losable[row as usize] |= doomed;
            self.marks.add(row as usize, doomed);
        }
        self.marks.add_predecessors(&self.moves, &self.losable, |plane| &last[plane].won);
        let mut lost = self.marks.take();
        lost.retain_mut(
            #[inline(always)]
            |(row, squares)| {
                *squares = self.trapped(*row as usize, *squares, refuges);
                *squares != 0
            },
        );
        self.decide(&lost, ply);
        Frontier { won, lost }
    }
}

/// Fills in the entries of those `open` positions that are won or lost, and leaves the draws open.
/// The three lists have White's rows and then Black's.
pub(super) fn solve(
    task: Task,
    legal: &[u64],
    entries: &mut [Row],
    open: &mut [u64],
    on_ply: impl Fn(u8),
) -> Result<(), Error> {
    let (planes, rows) = (task.layout.kings.len(), task.layout.rows);
    let least_parts = LEAST_TASK_ROWS.div_ceil(rows);
    let mut refuges = legal.to_vec();
    let mut parts: Vec<_> = (entries.par_chunks_mut(rows), open.par_chunks_mut(rows))
        .into_par_iter()
        .enumerate()
        .with_min_len(least_parts)
        .with_max_len(least_parts)
        .map(|(number, (entries, open))| {
            let mut part = Part {
                moves: Moves::new(
                    task.layout,
                    task.slice,
                    Color::ALL[number / planes],
                    number % planes,
                ),
                entries,
                open,
                losable: vec![0; rows],
                winning_exits: vec![0; rows],
                due: vec![DRAWN; rows],
                next_due: 0,
                marks: Marks { squares: vec![0; rows], rows: Vec::new() },
            };
            accelerated(
                #[inline(always)]
                || part.seed(task, &legal[(number + planes) % (2 * planes) * rows..][..rows]),
            )
            .map(|()| part)
        })
        .collect::<Result<_, _>>()?;

    let mut last: Vec<Frontier> = parts.iter().map(|_| Frontier::default()).collect();
    let mut ply = 0;
    while ply < DRAWN {
        on_ply(ply);
        let advance = |part: &mut Part| {
            let other = (!part.moves.side).index() * planes;
            accelerated(
                #[inline(always)]
                || part.advance(ply, &last[other..], &refuges[other * rows..]),
            )
        };
        last = parts
            .par_iter_mut()
            .with_min_len(least_parts)
            .with_max_len(least_parts)
            .map(advance)
            .collect();
        refuges.par_chunks_mut(rows).zip(&last).with_min_len(least_parts).for_each(
            |(refuges, frontier)| {
                frontier.won.iter().for_each(|&(row, squares)| refuges[row as usize] &= !squares)
            },
        );
        let is_quiet =
            last.iter().all(|frontier| frontier.won.is_empty() && frontier.lost.is_empty());
        ply = if is_quiet {
            parts.iter().map(|part| part.next_due).fold(DRAWN, u8::min)
        } else {
            ply + 1
        };
    }
    Ok(())
}
