//! The counts that the generator gathers, and stores at the end of a file.

use crate::source::ByteReader;

/// For each side to move.
#[derive(Clone, Debug)]
pub(crate) struct Totals {
    /// The number of positions for each distance to mate. Every order of identical pieces is
    /// counted.
    pub(crate) counts: [[u64; 256]; 2],
    /// The plies of the longest win, or 0, and the index of one such position among all slices.
    pub(crate) longest: [(u64, u64); 2],
}

impl Totals {
    /// No real count comes near this, and below it no sum overflows.
    pub(crate) const COUNT_LIMIT: u64 = 1 << 48;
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

    pub(crate) fn read(fields: &mut ByteReader) -> Option<Self> {
        let mut totals = Self::new();
        for (counts, (plies, entry)) in totals.counts.iter_mut().zip(&mut totals.longest) {
            for number in counts.iter_mut().chain([plies, entry]) {
                *number = fields.number(8).filter(|&number| number < Self::COUNT_LIMIT)?;
            }
        }
        Some(totals)
    }
}
