//! The transposition table, which the threads share without locks.

use std::{
    collections::TryReserveError,
    sync::atomic::{AtomicU64, Ordering::Relaxed},
};

use xadrez_board::Move;

/// How a stored value stands to the true one.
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
    /// A mate counts from the entry's position.
    pub(crate) value: i32,
    pub(crate) evaluation: i32,
    pub(crate) depth: i32,
    pub(crate) bound: Bound,
}

impl Entry {
    /// Whether the true value is known to be on the same side of `target` as the stored one.
    #[inline]
    pub(crate) fn decides(&self, target: i32) -> bool {
        self.bound == Bound::Exact
            || self.bound == if self.value >= target { Bound::Lower } else { Bound::Upper }
    }

    #[inline]
    fn pack(self, age: u8) -> u64 {
        u64::from(self.mv.map_or(0, Move::to_bits))
            | u64::from(self.value as u16) << 16
            | u64::from(self.evaluation as u16) << 32
            | u64::from(self.depth as u8) << 48
            | (self.bound as u64) << 56
            | u64::from(age) << AGE_SHIFT
    }

    #[inline]
    fn unpack(data: u64) -> Self {
        Self {
            mv: Move::from_bits(data as u16),
            value: i32::from((data >> 16) as i16),
            evaluation: i32::from((data >> 32) as i16),
            depth: i32::from((data >> 48) as u8),
            bound: [Bound::Unknown, Bound::Lower, Bound::Upper, Bound::Exact]
                [(data >> 56) as usize % 4],
        }
    }
}

const AGE_SHIFT: u32 = 58;
const AGES: u8 = 64;

/// `check` is the whole key xor the data, so that neither a write torn between two threads nor
/// another position passes for a hit: either could end in a false claim of mate.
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

pub(crate) struct Table {
    buckets: Vec<Bucket>,
    age: u8,
}

impl Table {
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
        Self { buckets, age: 0 }
    }

    pub(crate) fn bytes(&self) -> usize {
        size_of_val(&self.buckets[..])
    }

    pub(crate) fn clear(&mut self) {
        self.buckets.fill_with(Bucket::default);
        self.age = 0;
    }

    /// Makes what is stored the first to be replaced.
    pub(crate) fn begin_search(&mut self) {
        self.age = (self.age + 1) % AGES;
    }

    /// The thousandths that this search has written, from a sample.
    pub(crate) fn fullness(&self) -> u32 {
        let sample = self.buckets.iter().flat_map(|bucket| &bucket.0).take(1000);
        let data = sample.map(|slot| slot.data.load(Relaxed));
        data.filter(|&data| data != 0 && self.staleness(data) == 0).count() as u32
    }

    #[inline]
    fn slots(&self, key: u64) -> &[Slot; 4] {
        &self.buckets[((u128::from(key) * self.buckets.len() as u128) >> 64) as usize].0
    }

    #[inline]
    fn staleness(&self, data: u64) -> i32 {
        i32::from(self.age.wrapping_sub((data >> AGE_SHIFT) as u8) % AGES)
    }

    #[inline]
    pub(crate) fn get(&self, key: u64) -> Option<Entry> {
        self.slots(key).iter().find_map(|slot| slot.read(key)).map(Entry::unpack)
    }

    #[inline]
    pub(crate) fn put(&self, key: u64, mut entry: Entry) {
        let slots = self.slots(key);
        let slot = match slots.iter().find_map(|slot| Some((slot, slot.read(key)?))) {
            Some((slot, data)) => {
                let old = Entry::unpack(data);
                let is_much_shallower = entry.depth + 4 <= old.depth && self.staleness(data) == 0;
                if is_much_shallower && entry.bound != Bound::Exact {
                    return;
                }
                entry.mv = entry.mv.or(old.mv);
                slot
            }
            None => {
                let merit = |slot: &&Slot| match slot.data.load(Relaxed) {
                    0 => i32::MIN,
                    data => Entry::unpack(data).depth - 4 * self.staleness(data),
                };
                slots.iter().min_by_key(merit).unwrap_or(&slots[0])
            }
        };
        let data = entry.pack(self.age);
        slot.data.store(data, Relaxed);
        slot.check.store(key ^ data, Relaxed);
    }
}
