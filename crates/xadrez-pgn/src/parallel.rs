//! Working on the games of one input with several threads.

use std::{
    io::Read,
    num::NonZeroUsize,
    ops::Range,
    sync::mpsc::{Receiver, Sender, channel},
    thread,
};

use crate::{Error, ReadOptions, Reader, Record, frame::TagSpan, record::Header};

/// Large enough that handing a batch over costs nothing, small enough to stay in the cache.
const BATCH_BYTES: usize = 128 << 10;
const BATCHES_PER_THREAD: usize = 4;
/// One thread frames the input, and it cannot feed more workers than this.
const MAX_THREADS: usize = 64;

/// Copies of some consecutive records.
#[derive(Default)]
struct Batch {
    bytes: Vec<u8>,
    spans: Vec<TagSpan>,
    entries: Vec<Result<Entry, Error>>,
}

struct Entry {
    header: Header,
    bytes: Range<usize>,
    spans: Range<usize>,
}

impl Batch {
    /// Takes the next records, and says whether the input has more.
    fn fill(&mut self, reader: &mut Reader<impl Read>) -> bool {
        self.bytes.clear();
        self.spans.clear();
        while self.bytes.len() + self.entries.len() * size_of::<Entry>() < BATCH_BYTES {
            let Some(next) = reader.next_record().transpose() else { return false };
            let entry = next.map(|record| {
                let (bytes, spans) = (self.bytes.len(), self.spans.len());
                self.bytes.extend_from_slice(record.framed.bytes);
                self.spans.extend_from_slice(record.framed.spans);
                Entry {
                    header: record.framed.header,
                    bytes: bytes..self.bytes.len(),
                    spans: spans..self.spans.len(),
                }
            });
            self.entries.push(entry);
        }
        true
    }

    fn map<T>(
        &mut self,
        options: &ReadOptions,
        work: impl Fn(&Record) -> T,
    ) -> Vec<Result<T, Error>> {
        let record = |entry: Entry| {
            Record::new(&self.bytes[entry.bytes], &self.spans[entry.spans], entry.header, options)
        };
        self.entries.drain(..).map(|entry| entry.map(|entry| work(&record(entry)))).collect()
    }
}

struct Worker<T> {
    batches: Sender<Batch>,
    results: Receiver<(Batch, Vec<Result<T, Error>>)>,
}

impl<R: Read> Reader<R> {
    /// Runs `work` on each record with up to `threads` threads, and hands the results to `consume`
    /// on this thread, in the order of the input, among the errors of
    /// [`next_record`](Self::next_record). Memory stays flat.
    ///
    /// It stops at the first error that `consume` returns; records read ahead are then dropped.
    ///
    /// ```
    /// use std::num::NonZeroUsize;
    ///
    /// let mut reader = xadrez_pgn::Reader::new(&b"1. e4 e5 *\n\n1. d4 *"[..]);
    /// let mut lengths = Vec::new();
    /// reader.for_each_parallel(
    ///     std::thread::available_parallelism().unwrap_or(NonZeroUsize::MIN),
    ///     |record| record.replay()?.finish(),
    ///     |plies| Ok::<_, xadrez_pgn::Error>(lengths.push(plies??)),
    /// )?;
    /// assert_eq!(lengths, [2, 1]);
    /// # Ok::<(), xadrez_pgn::Error>(())
    /// ```
    pub fn for_each_parallel<T: Send, E>(
        &mut self,
        threads: NonZeroUsize,
        work: impl Fn(&Record) -> T + Sync,
        mut consume: impl FnMut(Result<T, Error>) -> Result<(), E>,
    ) -> Result<(), E> {
        let (options, work) = (&self.options.clone(), &work);
        thread::scope(|scope| {
            let spawn = |_| {
                let ((batches, inbox), (outbox, results)) = (channel::<Batch>(), channel());
                let serve = move || {
                    inbox.into_iter().try_for_each(|mut batch| {
                        let results = batch.map(options, work);
                        outbox.send((batch, results)).ok()
                    })
                };
                thread::Builder::new()
                    .spawn_scoped(scope, serve)
                    .ok()
                    .map(|_| Worker { batches, results })
            };
            let wanted = if threads.get() == 1 { 0 } else { threads.get().min(MAX_THREADS) };
            let workers: Vec<Worker<T>> = (0..wanted).map_while(spawn).collect();
            if workers.is_empty() {
                while let Some(next) = self.next_record().transpose() {
                    consume(next.map(|record| work(&record)))?;
                }
                return Ok(());
            }

            // Batches go round the workers in turn, so collecting in the same turn keeps the order.
            let (mut sent, mut collected, mut has_more) = (0, 0, true);
            let mut spare = None;
            while has_more || collected < sent {
                if has_more && sent - collected < BATCHES_PER_THREAD * workers.len() {
                    let mut batch: Batch = spare.take().unwrap_or_default();
                    has_more = batch.fill(self);
                    // A worker is gone only if `work` panicked, which the scope passes on.
                    let Ok(()) = workers[sent % workers.len()].batches.send(batch) else { break };
                    sent += 1;
                } else {
                    let Ok((batch, results)) = workers[collected % workers.len()].results.recv()
                    else {
                        break;
                    };
                    (spare, collected) = (Some(batch), collected + 1);
                    results.into_iter().try_for_each(&mut consume)?;
                }
            }
            Ok(())
        })
    }
}
