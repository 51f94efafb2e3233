//! Searching in the background, for either protocol.

use std::{
    io,
    sync::{Arc, Mutex, MutexGuard, PoisonError, mpsc::SyncSender},
    thread,
};

use xadrez_board::{Move, Position};
use xadrez_cli::lines::LineFault;
use xadrez_draw::History;
use xadrez_protocol::{Bound, Info, MoveWord};
use xadrez_search::{Analysis, Control, Limits, Network, Searcher};

use crate::options::Settings;

pub(crate) enum Event {
    Line(Result<String, LineFault>),
    EndOfInput(anyhow::Result<()>),
    Analysis { search: u64, analysis: Analysis, is_final: bool },
}

pub(crate) struct Brain {
    pub(crate) settings: Settings,
    searcher: Arc<Mutex<Searcher<Network>>>,
    events: SyncSender<Event>,
    /// The number of the last search, and its control until it has ended or been abandoned.
    search: u64,
    control: Option<Control>,
    /// Varies the book's moves and a level's mistakes from game to game.
    seed: u64,
}

impl Brain {
    pub(crate) fn new(events: SyncSender<Event>) -> Self {
        let searcher = Arc::new(Mutex::new(Searcher::with_evaluator(Network::new())));
        let settings = Settings::default();
        Self { settings, searcher, events, search: 0, control: None, seed: fastrand::u64(..) }
    }

    /// The searcher, once any search has let go of it.
    pub(crate) fn searcher(&self) -> MutexGuard<'_, Searcher<Network>> {
        self.searcher.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn new_game(&mut self) {
        self.searcher().clear();
        self.seed = fastrand::u64(..);
    }

    pub(crate) fn book_move(&self, history: &History) -> Option<Move> {
        self.settings.book.choose(history, self.seed).filter(|_| self.settings.uses_book)
    }

    /// The limits that the options set.
    pub(crate) fn limits(&self) -> Limits {
        Limits::new().lines(self.settings.lines).level(self.settings.level, self.seed)
    }

    pub(crate) fn start(
        &mut self,
        history: History,
        limits: Limits,
        control: Control,
    ) -> io::Result<()> {
        self.abandon();
        self.search += 1;
        let (search, searcher, events) = (self.search, self.searcher.clone(), self.events.clone());
        let limits = limits.control(&control);
        thread::Builder::new().spawn(move || {
            let event = |analysis, is_final| Event::Analysis { search, analysis, is_final };
            // Progress must not wait for room, as the listener may be waiting for the searcher.
            let analysis = searcher
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .search_with_progress(&history, &limits, |analysis| {
                    _ = events.try_send(event(analysis.clone(), false))
                });
            _ = events.send(event(analysis, true));
        })?;
        self.control = Some(control);
        Ok(())
    }

    pub(crate) fn is_searching(&self) -> bool {
        self.control.is_some()
    }

    /// Asks for the result now.
    pub(crate) fn stop(&self) {
        self.control.iter().for_each(Control::stop);
    }

    pub(crate) fn ponder_hit(&self) {
        self.control.iter().for_each(Control::ponder_hit);
    }

    /// Ends the search, and wants no more of it.
    pub(crate) fn abandon(&mut self) {
        self.stop();
        self.control = None;
    }

    /// Whether an analysis is from the search that is awaited. A final one ends the wait.
    pub(crate) fn accepts(&mut self, search: u64, is_final: bool) -> bool {
        let is_awaited = search == self.search && self.is_searching();
        self.control.take_if(|_| is_awaited && is_final);
        is_awaited
    }
}

/// A report for each line of an analysis, with its moves as `spell` writes them.
pub(crate) fn reports(
    root: &Position,
    analysis: &Analysis,
    spell: impl Fn(&Position, Move) -> MoveWord,
) -> impl Iterator<Item = Info> {
    analysis.lines().iter().zip(1..).map(move |(line, number)| {
        let (mut info, mut position) = (Info::default(), *root);
        info.depth = Some(analysis.depth());
        info.selective_depth = Some(analysis.selective_depth());
        info.line_number = Some(number);
        info.score = Some(line.score());
        info.bound = if line.is_lower_bound() { Bound::Lower } else { Bound::Exact };
        info.time = Some(analysis.elapsed());
        info.nodes = Some(analysis.nodes());
        info.nodes_per_second =
            Some((analysis.nodes() as f64 / analysis.elapsed().as_secs_f64().max(1e-6)) as u64);
        info.hash_full = Some(analysis.hash_full());
        info.tablebase_hits = Some(analysis.tablebase_hits()).filter(|&hits| hits > 0);
        for &mv in line.moves() {
            info.pv.push(spell(&position, mv));
            position.advance_unchecked(mv);
        }
        info
    })
}
