//! The transposition table, which the threads share without locks.

use std::{
    collections::TryReserveError,
    sync::atomic::{AtomicU64, Ordering::Relaxed},
};

use xadrez_board::Move;

/// Whether a stored value is exact, or a bound on the true one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Bound {
    /// The entry has no value.
    Unknown,
    Lower,
    Upper,
    Exact,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Entry {
    pub(crate) mv: Option<Move>,
    /// A mate's distance is counted from the entry's position, not from the root.
    pub(crate) value: i32,
    pub(crate) static_eval: i32,
    pub(crate) depth: i32,
    pub(crate) bound: Bound,
    /// Whether the position has been on a principal variation.
    pub(crate) was_pv: bool,
}

impl Entry {
    /// Whether the bound proves that the true value is on the same side of `target` as the stored
    /// one.
    #[inline]
    pub(crate) fn cuts_off(&self, target: i32) -> bool {
        self.bound == Bound::Exact
            || self.bound == if self.value >= target { Bound::Lower } else { Bound::Upper }
    }

    #[inline]
    fn pack(self, generation: u8) -> u64 {
        u64::from(self.mv.map_or(0, Move::to_bits))
            | u64::from(self.value as u16) << 16
            | u64::from(self.static_eval as u16) << 32
            | u64::from(self.depth as u8) << 48
            | (self.bound as u64) << 56
            | u64::from(self.was_pv) << 58
            | u64::from(generation) << GENERATION_SHIFT
    }

    #[inline]
    fn unpack(data: u64) -> Self {
        Self {
            mv: Move::from_bits(data as u16),
            value: i32::from((data >> 16) as i16),
            static_eval: i32::from((data >> 32) as i16),
            depth: i32::from((data >> 48) as u8),
            bound: [Bound::Unknown, Bound::Lower, Bound::Upper, Bound::Exact]
                [(data >> 56) as usize % 4],
            was_pv: data >> 58 & 1 == 1,
        }
    }
}

const GENERATION_SHIFT: u32 = 59;
const GENERATIONS: u8 = 32;

/// Lockless hashing: `check` is the whole key xor the data. So neither a write torn between two
/// threads nor another position passes for a hit, either of which could lead to a false mate score.
#[derive(Default)]
struct Slot {
    check: AtomicU64,
    data: AtomicU64,
}

impl Slot {
    #[inline]
    fn read(&self, key: u64) -> Option<u64> {
        let data = self.data.load(Relaxed);
        (self.check.load(Relaxed) ^ data == key && data != 0).then_some(data)
    }
}

#[derive(Default)]
#[repr(align(64))]
struct Bucket([Slot; 4]);

pub(crate) struct TranspositionTable {
    buckets: Vec<Bucket>,
    generation: u8,
}

impl TranspositionTable {
    pub(crate) fn new(bytes: usize) -> Self {
        Self::filled(Vec::new(), bytes)
    }

    pub(crate) fn try_new(bytes: usize) -> Result<Self, TryReserveError> {
        let mut buckets = Vec::new();
        buckets.try_reserve_exact(bytes / size_of::<Bucket>())?;
        Ok(Self::filled(buckets, bytes))
    }

    fn filled(mut buckets: Vec<Bucket>, bytes: usize) -> Self {
        buckets.resize_with(bytes / size_of::<Bucket>(), Bucket::default);
        Self { buckets, generation: 0 }
    }

    pub(crate) fn bytes(&self) -> usize {
        size_of_val(&self.buckets[..])
    }

    pub(crate) fn clear(&mut self) {
        self.buckets.fill_with(Bucket::default);
        self.generation = 0;
    }

    /// Starts a new generation, so that the existing entries are the first to be replaced.
    pub(crate) fn new_search(&mut self) {
        self.generation = (self.generation + 1) % GENERATIONS;
    }

    /// The share of the table that this search has written, in thousandths, from a sample.
    pub(crate) fn hash_full(&self) -> u32 {
        let sample = self.buckets.iter().flat_map(|bucket| &bucket.0).take(1000);
        let data = sample.map(|slot| slot.data.load(Relaxed));
        data.filter(|&data| data != 0 && self.relative_age(data) == 0).count() as u32
    }

    #[inline]
    fn slots(&self, key: u64) -> &[Slot; 4] {
        &self.buckets[((u128::from(key) * self.buckets.len() as u128) >> 64) as usize].0
    }

    #[inline]
    fn relative_age(&self, data: u64) -> i32 {
        i32::from(self.generation.wrapping_sub((data >> GENERATION_SHIFT) as u8) % GENERATIONS)
    }

    /// Starts to fetch a position's entries into the processor's cache.
    #[inline]
    pub(crate) fn prefetch(&self, key: u64) {
        branches::prefetch_read_data::<_, 0>(self.slots(key));
    }

    #[inline]
    pub(crate) fn probe(&self, key: u64) -> Option<Entry> {
        self.slots(key).iter().find_map(|slot| slot.read(key)).map(Entry::unpack)
    }

    #[inline]
    pub(crate) fn store(&self, key: u64, mut entry: Entry) {
        let slots = self.slots(key);
        let slot = match slots.iter().find_map(|slot| Some((slot, slot.read(key)?))) {
            Some((slot, data)) => {
                let old = Entry::unpack(data);
                let is_much_shallower =
                    entry.depth + 4 <= old.depth && self.relative_age(data) == 0;
                if is_much_shallower && entry.bound != Bound::Exact {
                    return;
                }
                entry.mv = entry.mv.or(old.mv);
                slot
            }
            None => {
                let priority = |slot: &&Slot| match slot.data.load(Relaxed) {
                    0 => i32::MIN,
                    data => Entry::unpack(data).depth - 4 * self.relative_age(data),
                };
                slots.iter().min_by_key(priority).unwrap_or(&slots[0])
            }
        };
        let data = entry.pack(self.generation);
        slot.data.store(data, Relaxed);
        slot.check.store(key ^ data, Relaxed);
    }
}
