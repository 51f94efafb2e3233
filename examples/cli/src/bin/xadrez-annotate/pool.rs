//! Judging games on several threads, and giving them back in order.

use std::{
    collections::VecDeque,
    num::NonZeroUsize,
    sync::{
        Arc, Mutex,
        atomic::{AtomicU64, Ordering::Relaxed},
        mpsc::{Receiver, RecvTimeoutError, Sender, channel},
    },
    thread::{self, JoinHandle},
    time::Duration,
};

use anyhow::{Context, bail};
use indicatif::ProgressBar;
use xadrez_cli::{report::Report, stop};
use xadrez_pgn::{Game, VariantGame};
use xadrez_review::Review;

use crate::{judge::Plan, results::Results};

/// So many games are read ahead, which for most files gives the progress bar its true length.
const READ_AHEAD: usize = 2000;
const TICK: Duration = Duration::from_millis(200);

type Job = (Game, Sender<anyhow::Result<Review>>);

struct Pending {
    game: VariantGame,
    /// How diagnostics name it.
    place: String,
    review: Receiver<anyhow::Result<Review>>,
}

pub(crate) struct Pool {
    plan: Plan,
    jobs: Option<Sender<Job>>,
    queue: Arc<Mutex<Receiver<Job>>>,
    workers: Vec<JoinHandle<()>>,
    most_workers: usize,
    pending: VecDeque<Pending>,
    /// The positions of the games so far, and those that have been dealt with.
    positions: (u64, Arc<AtomicU64>),
    bar: Option<ProgressBar>,
}

impl Pool {
    pub(crate) fn new(plan: Plan, threads: NonZeroUsize) -> Self {
        let (jobs, queue) = channel();
        Self {
            plan,
            jobs: Some(jobs),
            queue: Arc::new(Mutex::new(queue)),
            workers: Vec::new(),
            most_workers: threads.get(),
            pending: VecDeque::new(),
            positions: Default::default(),
            bar: None,
        }
    }

    pub(crate) fn add(&mut self, game: VariantGame, place: String) -> anyhow::Result<()> {
        let (done, review) = channel();
        match game.to_standard().zip(self.jobs.as_ref()) {
            Some((chess, jobs)) => {
                self.positions.0 += chess.plies().count() as u64 + 1;
                _ = jobs.send((chess, done));
                if self.workers.len() < self.most_workers {
                    self.hire().context("cannot start a thread")?;
                }
            }
            None => _ = done.send(Err(anyhow::anyhow!("only chess and Chess960 can be judged"))),
        }
        self.pending.push_back(Pending { game, place, review });
        Ok(())
    }

    fn hire(&mut self) -> std::io::Result<()> {
        let (plan, queue, count) =
            (self.plan.clone(), self.queue.clone(), self.positions.1.clone());
        let work = move || {
            let mut engine = None;
            for (game, done) in std::iter::from_fn(|| queue.lock().ok()?.recv().ok()) {
                let left = std::cell::Cell::new(game.plies().count() as u64 + 1);
                let advance = |steps: u64| {
                    left.update(|left| left - steps);
                    count.fetch_add(steps, Relaxed);
                };
                _ = done.send(plan.review(&game, &mut engine, || advance(1)));
                advance(left.get());
            }
        };
        // The search needs the stack of a main thread.
        self.workers.push(thread::Builder::new().stack_size(8 << 20).spawn(work)?);
        Ok(())
    }

    /// Passes on the games that are finished. It waits for all if `is_last`, and else only for room.
    pub(crate) fn collect(
        &mut self,
        is_last: bool,
        results: &mut Results,
        report: &mut Report,
    ) -> anyhow::Result<()> {
        while let Some(first) = self.pending.front() {
            let waits = is_last || self.pending.len() >= READ_AHEAD;
            match first.review.recv_timeout(if waits { TICK } else { Duration::ZERO }) {
                Ok(review) => {
                    let Some(Pending { game, place, .. }) = self.pending.pop_front() else { break };
                    let review = match review {
                        Err(_) if game.to_standard().is_some() && stop::explains_failure() => None,
                        review => Some(review),
                    };
                    results.take(game, review, (&place, &self.plan.annotator), report)?;
                }
                Err(RecvTimeoutError::Timeout) if waits => self.show_progress(report),
                Err(RecvTimeoutError::Timeout) => break,
                Err(RecvTimeoutError::Disconnected) => {
                    bail!("{}: the thread that judged it failed", first.place)
                }
            }
        }
        Ok(())
    }

    fn show_progress(&mut self, report: &mut Report) {
        let running = self.bar.take().filter(|bar| !bar.is_finished());
        let bar = self.bar.insert(running.unwrap_or_else(|| report.step_progress("judging", 0)));
        bar.set_length(self.positions.0);
        bar.set_position(self.positions.1.load(Relaxed));
    }
}

impl Drop for Pool {
    /// Waits for the threads, as each has an engine to close.
    fn drop(&mut self) {
        stop::request();
        self.plan.control.stop();
        self.jobs = None;
        self.workers.drain(..).for_each(|worker| _ = worker.join());
    }
}
