//! The searcher: its table, its threads, and one search from start to end.

use std::{fmt, num::NonZeroUsize, thread};

use xadrez_draw::History;

use crate::{
    Analysis, Evaluator, Limits, Tapered,
    budget::Budget,
    endgame::{Oracle, Tables},
    table::Table,
    tree::{Experience, Shared, Tree},
};

const DEFAULT_HASH_SIZE: usize = 16 << 20;
const MIN_HASH_SIZE: usize = 64 << 10;
const MAX_THREADS: usize = 512;

/// Chooses moves. What it learns in one search helps the next, so keep it for a whole game.
///
/// On one thread and without limits of time, a new or [cleared](Self::clear) searcher always gives
/// the same results for the same calls.
pub struct Searcher<E = Tapered> {
    table: Table,
    main: Worker<E>,
    helpers: Vec<Worker<E>>,
    tables: Tables,
}

/// What a thread keeps from one search to the next.
struct Worker<E> {
    evaluator: E,
    experience: Experience,
}

impl<E> Worker<E> {
    fn new(evaluator: E) -> Self {
        Self { evaluator, experience: Experience::new() }
    }
}

/// A hash table or a number of threads that cannot be had. The searcher is as it was.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct ResourceError(Shortage);

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
enum Shortage {
    #[error("the hash table is smaller than the limit of {MIN_HASH_SIZE} bytes")]
    TooSmall,
    #[error("there is no memory for a hash table of {0} bytes")]
    Memory(usize),
    #[error("the threads are more than the limit of {MAX_THREADS}")]
    Threads,
}

impl Searcher {
    /// A searcher with the built-in evaluation, one thread and a hash table of 16 MiB.
    pub fn new() -> Self {
        Self::with_evaluator(Tapered::new())
    }
}

impl Default for Searcher {
    fn default() -> Self {
        Self::new()
    }
}

impl<E: Evaluator> Searcher<E> {
    /// As [`new`](Searcher::new), with your own evaluation.
    pub fn with_evaluator(evaluator: E) -> Self {
        let table = Table::new(DEFAULT_HASH_SIZE);
        Self { table, main: Worker::new(evaluator), helpers: Vec::new(), tables: None }
    }

    /// Takes an empty hash table of so many bytes: any number from 65,536.
    pub fn set_hash_size(&mut self, bytes: usize) -> Result<(), ResourceError> {
        if bytes < MIN_HASH_SIZE {
            return Err(ResourceError(Shortage::TooSmall));
        }
        self.table = Table::try_new(bytes).map_err(|_| ResourceError(Shortage::Memory(bytes)))?;
        Ok(())
    }

    /// Searches on so many threads, the caller's included: at most 512. Each takes about 2 MiB.
    pub fn set_threads(&mut self, threads: NonZeroUsize) -> Result<(), ResourceError> {
        if threads.get() > MAX_THREADS {
            return Err(ResourceError(Shortage::Threads));
        }
        self.helpers.resize_with(threads.get() - 1, || Worker::new(self.main.evaluator.clone()));
        Ok(())
    }

    /// Consults tablebases from now on, at full strength and without a limit of mate.
    ///
    /// A win that they prove scores as a mate if its distance is known, and else as nearly 20,000
    /// centipawns. The search goes on without any table that is missing or damaged.
    #[cfg(feature = "endgame")]
    pub fn set_tablebase(&mut self, tablebase: Option<std::sync::Arc<xadrez_endgame::Tablebase>>) {
        self.tables = tablebase;
        self.table.clear();
    }

    /// Forgets all that earlier searches have learnt, as is right before a new game.
    pub fn clear(&mut self) {
        self.table.clear();
        for worker in self.helpers.iter_mut().chain([&mut self.main]) {
            worker.experience = Experience::new();
        }
    }

    /// Searches the history's present position. The earlier ones count towards repetition.
    pub fn search(&mut self, history: &History, limits: &Limits) -> Analysis {
        self.search_with_progress(history, limits, |_| {})
    }

    /// As [`search`](Self::search), calling `on_progress` on this thread after each depth.
    pub fn search_with_progress(
        &mut self,
        history: &History,
        limits: &Limits,
        mut on_progress: impl FnMut(&Analysis),
    ) -> Analysis {
        self.table.begin_search();
        let (table, budget, mut limits) = (&self.table, &Budget::new(limits), limits.clone());
        let oracle = &Oracle::new(&self.tables, history, &mut limits);
        let (limits, shared) = (&limits, Shared { table, budget, oracle });
        let mut on_progress = |mut analysis| {
            oracle.complete(&mut analysis);
            on_progress(&analysis);
        };
        let helpers = if limits.level.handicap().is_some() { &mut [] } else { &mut *self.helpers };
        let Worker { evaluator, experience } = &mut self.main;
        let mut analysis = thread::scope(|scope| {
            // Also if the callback or the evaluator panics, or the scope would wait for ever.
            let _ends_helpers = EndOnDrop(budget);
            // The helpers search the same root, and help through the table alone. One that the
            // system refuses is done without.
            for Worker { evaluator, experience } in helpers {
                let help = move || Tree::new(history, shared, evaluator, experience).help(limits);
                _ = thread::Builder::new().spawn_scoped(scope, help);
            }
            Tree::new(history, shared, evaluator, experience).lead(limits, &mut on_progress)
        });
        analysis.nodes = budget.add_nodes(0);
        oracle.complete(&mut analysis);
        analysis
    }
}

struct EndOnDrop<'a>(&'a Budget);

impl Drop for EndOnDrop<'_> {
    fn drop(&mut self) {
        self.0.end();
    }
}

impl<E> fmt::Debug for Searcher<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Searcher")
            .field("hash_size", &self.table.bytes())
            .field("threads", &(self.helpers.len() + 1))
            .finish_non_exhaustive()
    }
}
