//! Consulting tablebases, at the root and inside the tree.

use std::{
    cmp::Reverse,
    sync::{
        Arc, OnceLock,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
};

use xadrez_board::{Move, Position};
use xadrez_draw::History;
use xadrez_endgame::{Error, ErrorKind, Tablebase, Value, Wdl};

use crate::{
    Analysis, Limits,
    value::{DRAW, MATE, mate_plies},
};

/// A win that a table proves, without a distance to mate.
const TABLE_WIN: i32 = 20_000;
/// While a capture or pawn move is at most this far off on the clock, the search may pick the way.
const AMPLE_CLOCK: u32 = 80;

pub(crate) type Tables = Option<Arc<Tablebase>>;

/// The tables as one search uses them.
#[derive(Default)]
pub(crate) struct Oracle<'a> {
    tables: Option<&'a Tablebase>,
    /// Positions of the tree with at most so many men are probed.
    men: usize,
    /// The first moves, best first, if the root is in the tables.
    root: Vec<(Move, Value)>,
    clock: u32,
    hits: AtomicU64,
    trouble: OnceLock<Error>,
}

impl<'a> Oracle<'a> {
    /// If the root is in the tables, the limits are narrowed to the moves that keep its result.
    pub(crate) fn new(tables: &'a Tables, history: &History, limits: &mut Limits) -> Self {
        let tables = tables
            .as_deref()
            .filter(|_| limits.level.handicap().is_none() && limits.mate.is_none());
        let Some(tablebase) = tables else { return Self::default() };
        let mut oracle =
            Self { tables, clock: history.position().halfmove_clock(), ..Self::default() };
        oracle.root = oracle.note(tablebase.rank_moves(history.position())).unwrap_or_default();
        oracle
            .root
            .retain(|(mv, _)| limits.moves.as_ref().is_none_or(|allowed| allowed.contains(mv)));
        let Some(&(_, best)) = oracle.root.first() else {
            return Self { men: tablebase.max_men(), ..oracle };
        };

        // The quickest way to a capture may be to give up a queen, so the search chooses among the
        // wins until time runs short or a position repeats.
        let mut keys: Vec<_> = history
            .positions()
            .rev()
            .take(oracle.clock.min(AMPLE_CLOCK) as usize + 1)
            .map(Position::key)
            .collect();
        keys.sort_unstable();
        let is_free = best.dtm().is_none() && keys.windows(2).all(|pair| pair[0] != pair[1]);
        let is_ample = |value: Value| {
            value.wdl() == Wdl::Win && oracle.clock + value.dtz().unsigned_abs() <= AMPLE_CLOCK
        };
        let good = oracle
            .root
            .iter()
            .take_while(|&&(_, value)| value == best || is_free && is_ample(value))
            .count();
        limits.moves =
            Some(oracle.root.iter().take(good.max(limits.lines)).map(|&(mv, _)| mv).collect());
        oracle
    }

    fn note<T>(&self, answer: Result<T, Error>) -> Option<T> {
        match &answer {
            Ok(_) => _ = self.hits.fetch_add(1, Relaxed),
            Err(error) if matches!(error.kind(), ErrorKind::Missing | ErrorKind::Castling) => {}
            Err(error) => _ = self.trouble.set(error.clone()),
        }
        answer.ok()
    }

    /// The value of a position that a capture or a pawn move has just brought into the tables.
    #[inline(always)]
    pub(crate) fn probe(&self, position: &Position, ply: usize) -> Option<i32> {
        let is_covered = self.men > 0
            && position.halfmove_clock() == 0
            && position.board().occupied().len() <= self.men;
        if is_covered { self.look_up(position, ply) } else { None }
    }

    #[cold]
    fn look_up(&self, position: &Position, ply: usize) -> Option<i32> {
        // A mate is the search's to find, and worth more.
        let wdl =
            self.note(self.tables.filter(|_| !position.is_checkmate())?.probe_wdl(position))?;
        Some(wdl as i32 / 2 * (TABLE_WIN - ply as i32))
    }

    /// Gives the lines the scores that the tables know, and puts them in that order.
    pub(crate) fn complete(&self, analysis: &mut Analysis) {
        (analysis.tablebase_hits, analysis.trouble) =
            (self.hits.load(Relaxed), self.trouble.get().cloned());
        let known =
            |mv: Move| self.root.iter().find(|(ranked, _)| *ranked == mv).map(|&(_, value)| value);
        for line in &mut analysis.lines {
            let Some(value) = known(line.moves[0]) else { return };
            let sign = value.wdl() as i32 / 2;
            line.is_lower_bound = false;
            line.value = match value.dtm().filter(|&plies| self.clock.saturating_add(plies) <= 100)
            {
                _ if sign == 0 => DRAW,
                Some(plies) => sign * (MATE - plies as i32),
                None if mate_plies(line.value).is_some() && line.value.signum() == sign => {
                    line.value
                }
                None => sign * (TABLE_WIN - value.dtz().abs()),
            };
        }
        analysis
            .lines
            .sort_by_key(|line| Reverse((known(line.moves[0]).map(Value::wdl), line.value)));
    }
}
