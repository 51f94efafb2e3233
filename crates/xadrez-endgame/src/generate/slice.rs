//! One slice from start to end: both analyses, the totals, and the packed blocks.

use std::{cell::Cell, path::Path};

use rayon::prelude::*;
use xadrez_board::Bitboard;

use super::{
    geometry,
    solve::{Task, solve},
};
use crate::{
    Error,
    own::{
        layout::Layout,
        reader::Reader,
        statistics::Tally,
        table::{self, BLOCK_ROWS, DRAWN, Metric, Row},
    },
};

/// Progress through an analysis is in steps: some for the exits, one for each early ply, and some for packing.
const EXIT_STEPS: usize = 20;
const PLY_STEPS: usize = 40;
const PACKING_STEPS: usize = 20;
pub(super) const STEPS: usize = 2 * (EXIT_STEPS + PLY_STEPS + PACKING_STEPS);

/// The slice's blocks in the order of the file, and its totals.
pub(super) fn make(
    layout: &Layout,
    slice: usize,
    reader: Reader,
    path: &Path,
    advance: &(dyn Fn(usize) + Sync),
) -> Result<(Vec<Vec<u8>>, Tally), Error> {
    let rows = 2 * layout.slice_rows();
    let mut entries = vec![0; rows * 64];
    let (entries, _) = entries.as_chunks_mut::<64>();
    let legal_in = |row: usize| {
        let (part, row) = (row / layout.rows, row % layout.rows);
        let board = layout.board(slice, part % layout.kings.len(), row);
        board.map_or(0, |board| geometry::legal(&board)[part / layout.kings.len()].0)
    };
    let mut wanted: Vec<u64> = (0..rows).into_par_iter().with_min_len(4096).map(legal_in).collect();
    let (legal, mut blocks, mut tally) = (wanted.clone(), Vec::new(), Tally::new());

    for metric in [Metric::Mate, Metric::Zeroing] {
        let (mut open, done) = (wanted.clone(), Cell::new(0));
        let on_ply = |ply: u8| {
            let now = EXIT_STEPS + PLY_STEPS.min(ply.into());
            advance(now - done.replace(now));
        };
        solve(Task { layout, slice, reader, metric }, &legal, entries, &mut open, on_ply)?;
        on_ply(DRAWN);
        if metric == Metric::Mate {
            tally = count(layout, slice, entries, &wanted, &open);
        }
        let packed = (
            entries.par_chunks_mut(BLOCK_ROWS),
            wanted.par_chunks(BLOCK_ROWS),
            open.par_chunks(BLOCK_ROWS),
        )
            .into_par_iter()
            .map(|(block, wanted, drawn)| table::pack(complete(block, wanted, drawn)));
        blocks.extend(packed.collect::<Result<Vec<_>, _>>().map_err(Error::io(path))?);
        advance(PACKING_STEPS);
        // A draw has no distance to a capture or pawn move.
        wanted.iter_mut().zip(open).for_each(|(wanted, drawn)| *wanted &= !drawn);
    }
    Ok((blocks, tally))
}

/// Marks the draws. Entries that no one will read repeat the one before, which packs well.
fn complete<'a>(block: &'a mut [Row], wanted: &[u64], drawn: &[u64]) -> &'a [Row] {
    let mut last = DRAWN;
    for ((row, &wanted), &drawn) in block.iter_mut().zip(wanted).zip(drawn) {
        if wanted == 0 {
            *row = [last; 64];
            continue;
        }
        for (at, entry) in row.iter_mut().enumerate() {
            let value = if drawn >> at & 1 == 1 { DRAWN } else { *entry };
            last = if wanted >> at & 1 == 1 { value } else { last };
            *entry = last;
        }
    }
    block
}

fn count(layout: &Layout, slice: usize, entries: &[Row], legal: &[u64], drawn: &[u64]) -> Tally {
    let count_parts = |mut tally: Tally, part: usize| {
        let (side, plane) = (part / layout.kings.len(), part % layout.kings.len());
        let (images, _) = layout.weight(slice, plane);
        let (counts, longest) = (&mut tally.counts[side], &mut tally.longest[side]);
        for row in part * layout.rows..(part + 1) * layout.rows {
            counts[usize::from(DRAWN)] += images * u64::from(drawn[row].count_ones());
            for king in Bitboard(legal[row] & !drawn[row]) {
                let plies = entries[row][king.index()];
                counts[usize::from(plies)] += images;
                if u64::from(plies) >= longest.0 && plies % 2 == 1 {
                    let number = (slice * layout.slice_rows() + row % layout.slice_rows()) * 64
                        + king.index();
                    *longest = (plies.into(), number as u64);
                }
            }
        }
        tally
    };
    let add = |mut sum: Tally, more: Tally| {
        sum.add(&more);
        sum
    };
    (0..2 * layout.kings.len())
        .into_par_iter()
        .fold(Tally::new, count_parts)
        .reduce(Tally::new, add)
}
