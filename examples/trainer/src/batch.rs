//! The positions of one step of training, as the rows of weights that they use.

use std::ops::Range;

use xadrez_board::accelerated;
use xadrez_search::training::{ROWS, add_rows, output_bucket};

use crate::targets::Example;

/// The most positions in a batch. The numbers of their layers must fit in 16 bits.
pub(crate) const BATCH: usize = 8192;

pub(crate) struct Member {
    rows: Range<usize>,
    pub(crate) bucket: usize,
    pub(crate) points: f32,
}

pub(crate) struct Batch {
    pub(crate) members: Vec<Member>,
    rows: Vec<u16>,
    /// The hidden layers that use each row, row after row, and where each row's begin. The two
    /// layers of member `n` have the numbers `2 * n` and `2 * n + 1`.
    layers: Vec<u16>,
    starts: Vec<u32>,
}

impl Batch {
    pub(crate) fn new(examples: &[Example]) -> Self {
        let mut rows = Vec::with_capacity(96 * examples.len());
        let mut members = Vec::with_capacity(examples.len());
        accelerated(
            #[inline(always)]
            || {
                for example in examples {
                    let (board, start) = (example.board(), rows.len());
                    add_rows(&board, &mut rows);
                    let (bucket, points) = (output_bucket(&board), example.points);
                    members.push(Member { rows: start..rows.len(), bucket, points });
                }
            },
        );

        // A counting sort, in which each row's place moves from its end to its start.
        let (mut starts, mut layers) = (vec![0; ROWS + 1], vec![0; rows.len()]);
        rows.iter().for_each(|&row| starts[usize::from(row)] += 1);
        (1..=ROWS).for_each(|row| starts[row] += starts[row - 1]);
        for (index, member) in members.iter().enumerate().rev() {
            let (ours, theirs) = rows[member.rows.clone()].split_at(member.rows.len() / 2);
            for (&our, &their) in ours.iter().zip(theirs) {
                for (layer, row) in [(2 * index, our), (2 * index + 1, their)] {
                    starts[usize::from(row)] -= 1;
                    layers[starts[usize::from(row)] as usize] = layer as u16;
                }
            }
        }
        Self { members, rows, layers, starts }
    }

    /// The rows that make up the layer of the side to move, and as many for the other.
    #[inline(always)]
    pub(crate) fn rows(&self, member: &Member) -> (&[u16], &[u16]) {
        self.rows[member.rows.clone()].split_at(member.rows.len() / 2)
    }

    /// The layers to which a row is added.
    #[inline(always)]
    pub(crate) fn layers(&self, row: usize) -> &[u16] {
        &self.layers[self.starts[row] as usize..self.starts[row + 1] as usize]
    }
}
