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
    value::{DRAW, FIFTY_MOVES, MATE, mate_plies},
};

/// A win that a table proves, without a distance to mate.
const TABLE_WIN: i32 = 20_000;
/// While a capture or pawn move is at most this far off on the clock, the search may pick the way.
const AMPLE_CLOCK: u32 = 80;

pub(crate) type Tables = Option<Arc<Tablebase>>;

/// What the tables say of a first move.
#[derive(Clone, Copy, PartialEq)]
enum Verdict {
    Exact(Value),
    /// The game's history makes it a draw, whatever the tables say.
    Repetition,
    /// The result alone, without regard to the clock, as the files of distances are missing.
    Rough(Wdl),
}

impl Verdict {
    fn wdl(self) -> Wdl {
        match self {
            Self::Exact(value) => value.wdl(),
            Self::Repetition => Wdl::Draw,
            Self::Rough(wdl) => wdl,
        }
    }
}

/// The tables as one search uses them.
#[derive(Default)]
pub(crate) struct Oracle<'a> {
    tables: Option<&'a Tablebase>,
    /// Positions of the tree with at most so many men are probed.
    men: usize,
    /// The first moves, best first, if the root is in the tables.
    root: Vec<(Move, Verdict)>,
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
        let (position, clock) = (history.position(), history.position().halfmove_clock());
        let mut oracle = Self { tables, clock, men: tablebase.max_men(), ..Self::default() };
        oracle.root = oracle.rank(tablebase, position).unwrap_or_default();
        oracle
            .root
            .retain(|(mv, _)| limits.moves.as_ref().is_none_or(|allowed| allowed.contains(mv)));

        let mut keys: Vec<_> = history
            .positions()
            .rev()
            .take(clock.min(FIFTY_MOVES) as usize + 1)
            .map(Position::key)
            .collect();
        keys.sort_unstable();
        let repeated: Vec<_> =
            keys.windows(2).filter(|pair| pair[0] == pair[1]).map(|pair| pair[0]).collect();
        let is_third = |position: &Position| repeated.contains(&position.key());
        for (mv, verdict) in &mut oracle.root {
            let next = position.play_unchecked(*mv);
            let reply_draws =
                || next.legal_moves().iter().any(|&reply| is_third(&next.play_unchecked(reply)));
            if is_third(&next) || verdict.wdl() > Wdl::Draw && reply_draws() {
                *verdict = Verdict::Repetition;
            }
        }
        oracle.root.sort_by_key(|(_, verdict)| Reverse(verdict.wdl()));
        let Some(&(_, best)) = oracle.root.first() else { return oracle };

        // The quickest way to a capture may be to give up a queen, so the search chooses among the
        // wins until time runs short or a position repeats.
        let is_ample = |verdict| {
            matches!(verdict, Verdict::Exact(value) if value.wdl() == Wdl::Win && value.dtm().is_none()
                && clock + value.dtz().unsigned_abs() <= AMPLE_CLOCK)
        };
        let is_good = |&&(_, verdict): &&(_, Verdict)| {
            verdict == best || repeated.is_empty() && is_ample(verdict)
        };
        let good = oracle.root.iter().take_while(is_good).count();
        limits.moves =
            Some(oracle.root.iter().take(good.max(limits.lines)).map(|&(mv, _)| mv).collect());
        // With distances at the root, the tree's probes would only lure it into captures.
        Self { men: if matches!(best, Verdict::Rough(_)) { oracle.men } else { 0 }, ..oracle }
    }

    fn rank(&self, tablebase: &Tablebase, position: &Position) -> Option<Vec<(Move, Verdict)>> {
        if let Some(ranked) = self.note(tablebase.rank_moves(position)) {
            return Some(
                ranked.into_iter().map(|(mv, value)| (mv, Verdict::Exact(value))).collect(),
            );
        }
        let rough = |mv| {
            Some((
                mv,
                Verdict::Rough(-self.note(tablebase.probe_wdl(&position.play_unchecked(mv)))?),
            ))
        };
        position.legal_moves().into_iter().map(rough).collect()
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
            let value = match known(line.moves[0]) {
                Some(Verdict::Exact(value)) => value,
                Some(Verdict::Repetition) => {
                    line.value = DRAW;
                    continue;
                }
                Some(Verdict::Rough(_)) => continue,
                None => return,
            };
            let sign = value.wdl() as i32 / 2;
            line.is_lower_bound = false;
            line.value = match value
                .dtm()
                .filter(|&plies| self.clock.saturating_add(plies) <= FIFTY_MOVES)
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
            .sort_by_key(|line| Reverse((known(line.moves[0]).map(Verdict::wdl), line.value)));
    }
}
