//! One search thread: its state, and the steps that all kinds of node share.
//!
//! The functions that search return `None` once the search must stop.

mod alpha_beta;
mod correction;
mod fortress;
mod history;
mod history_entry;
mod iterative_deepening;
mod learning;
mod move_picker;
mod node;
mod pruning;
mod quiescence;
mod reduction;
mod root;

use arrayvec::ArrayVec;
use history::HistoryContext;
pub(crate) use history::MoveHistory;
use history_entry::PieceTo;
use xadrez_board::{Bitboard, Move, Ply, Position};
use xadrez_draw::{History, is_insufficient_material};

use crate::{
    Evaluator, Level,
    tablebase::TablebaseProber,
    time_manager::TimeManager,
    transposition::{Bound, Entry, TranspositionTable},
    value::{self, FIFTY_MOVES, MAX_EVALUATION, MAX_PLY},
};

/// The limits are checked after this many nodes, which take about a fifth of a millisecond.
const LIMIT_CHECK_INTERVAL: u64 = 512;

/// The static evaluation of a position in check, which has none.
const NO_EVAL: i32 = -value::INFINITE;

/// The search stack has one of these for each ply of the current line.
#[derive(Clone)]
struct StackEntry {
    /// The two moves that led here, latest first.
    previous_moves: [PieceTo; 2],
    /// The move that led here, if it was quiet.
    prior_quiet_move: Option<Move>,
    /// What the history of this node's moves depends on.
    context: HistoryContext,
    /// The plies since the last capture, pawn move or null move, or since the start of the history.
    reversible_plies: usize,
    static_eval: i32,
    /// The quiet move that last caused a beta cutoff in a sibling node.
    killer: Option<Move>,
    /// The plies by which the move that led here was reduced.
    reduction: i32,
    /// How many nodes at this ply have failed high since their grandparent began.
    cutoffs: u32,
    /// The principal variation from this ply on.
    pv: ArrayVec<Move, MAX_PLY>,
}

/// What all threads of a search have in common.
#[derive(Clone, Copy)]
pub(crate) struct Shared<'a> {
    pub(crate) tt: &'a TranspositionTable,
    pub(crate) time_manager: &'a TimeManager,
    pub(crate) prober: &'a TablebaseProber<'a>,
    pub(crate) level: Level,
}

pub(crate) struct SearchThread<'a, E> {
    tt: &'a TranspositionTable,
    time_manager: &'a TimeManager,
    prober: &'a TablebaseProber<'a>,
    evaluator: &'a mut E,
    corrects_evaluation: bool,
    is_handicapped: bool,
    move_history: &'a mut MoveHistory,
    root: Position,
    /// For finding repetitions: the keys of the game since its last irreversible move, and then
    /// those of the current line.
    keys: Vec<u64>,
    stack: Vec<StackEntry>,
    move_stack: move_picker::MoveStack,
    /// No move is pruned or reduced, so that finding no mate proves that there is none.
    is_exhaustive: bool,
    root_depth: i32,
    selective_depth: usize,
    nodes: u64,
    /// How many of the nodes have been added to the count of all threads.
    flushed_nodes: u64,
    /// The node count at which the limits are next checked.
    next_check: u64,
}

impl<'a, E: Evaluator> SearchThread<'a, E> {
    pub(crate) fn new(
        history: &History,
        Shared { tt, time_manager, prober, level }: Shared<'a>,
        evaluator: &'a mut E,
        move_history: &'a mut MoveHistory,
    ) -> Self {
        let root = *history.position();
        let moves = history.plies().iter().rev().map_while(|ply| ply.to_move());
        let reversible_plies = moves.take(root.halfmove_clock().min(FIFTY_MOVES) as usize).count();
        let mut keys: Vec<_> =
            history.positions().rev().take(reversible_plies + 1).map(Position::key).collect();
        keys.reverse();
        keys.resize(reversible_plies + 1 + MAX_PLY, 0);
        let entry = StackEntry {
            previous_moves: [PieceTo::NONE; 2],
            prior_quiet_move: None,
            context: HistoryContext::NONE,
            reversible_plies,
            static_eval: NO_EVAL,
            killer: None,
            reduction: 0,
            cutoffs: 0,
            pv: ArrayVec::new(),
        };
        evaluator.set_level(level);
        evaluator.start(history.position());
        Self {
            tt,
            time_manager,
            prober,
            corrects_evaluation: evaluator.is_precise(),
            is_handicapped: level != Level::FULL,
            evaluator,
            move_history,
            root,
            keys,
            stack: vec![entry; MAX_PLY + 1],
            move_stack: Vec::with_capacity(1024),
            is_exhaustive: false,
            root_depth: 0,
            selective_depth: 0,
            nodes: 0,
            flushed_nodes: 0,
            next_check: LIMIT_CHECK_INTERVAL.min(time_manager.nodes_left()),
        }
    }

    /// Adds this thread's new nodes to the count of all threads, and returns that count.
    fn flush_nodes(&mut self) -> u64 {
        self.time_manager
            .add_nodes(self.nodes - std::mem::replace(&mut self.flushed_nodes, self.nodes))
    }

    #[cold]
    fn check_limits(&mut self) -> Option<()> {
        self.flush_nodes();
        if self.time_manager.should_stop() {
            return None;
        }
        self.next_check = self.nodes + LIMIT_CHECK_INTERVAL.min(self.time_manager.nodes_left());
        Some(())
    }

    /// Records the step from `position` at `ply` to `next`. Without `mv` it is a null move.
    #[inline(always)]
    fn make_move(
        &mut self,
        position: &Position,
        mv: Option<Move>,
        next: &Position,
        ply: usize,
    ) -> Option<()> {
        self.prefetch(next);
        if self.nodes >= self.next_check {
            self.check_limits()?;
        }
        self.nodes += 1;
        self.selective_depth = self.selective_depth.max(ply + 1);
        let StackEntry { previous_moves: [last, _], reversible_plies, .. } = self.stack[ply];
        let entry = &mut self.stack[ply + 1];
        entry.previous_moves =
            [mv.map_or(PieceTo::NONE, |mv| PieceTo::of(position.turn(), mv)), last];
        entry.prior_quiet_move = mv.filter(|&mv| !move_picker::is_noisy(position, mv));
        entry.reversible_plies =
            mv.map_or(0, |_| (reversible_plies + 1).min(next.halfmove_clock() as usize));
        entry.reduction = 0;
        entry.pv.clear();
        self.keys[self.stack[0].reversible_plies + ply + 1] = next.key();
        self.evaluator.play(position, mv.map_or(Ply::Pass, Ply::Move));
        Some(())
    }

    #[inline]
    fn unmake_move(&mut self) {
        self.evaluator.undo();
    }

    /// Attacked squares are costly to compute, so that is done only if the node `has_quiet_moves`.
    #[inline(always)]
    fn history_context(
        &self,
        position: &Position,
        ply: usize,
        has_quiet_moves: bool,
    ) -> HistoryContext {
        HistoryContext {
            turn: position.turn(),
            previous_moves: self.stack[ply].previous_moves,
            threats: if has_quiet_moves { history::threats(position) } else { Bitboard::EMPTY },
        }
    }

    /// Sets the principal variation at `ply` to `mv`, followed by that of the next ply.
    fn update_pv(&mut self, mv: Move, ply: usize) {
        if let [entry, next, ..] = &mut self.stack[ply..] {
            entry.pv.clear();
            entry.pv.push(mv);
            entry.pv.extend(next.pv.iter().copied());
        }
    }

    /// Whether the position is drawn by repetition, insufficient material or the fifty-move rule.
    ///
    /// A second occurrence within the search is a draw, as whoever chose it can choose it again. A
    /// position from the game itself has to occur a third time.
    #[inline]
    fn is_draw(&self, position: &Position, ply: usize) -> bool {
        let here = self.stack[0].reversible_plies + ply;
        let mut repeats = (2..=self.stack[ply].reversible_plies / 2)
            .map(|moves| 2 * moves)
            .filter(|back| self.keys[here - back] == position.key());
        repeats.next().is_some_and(|back| back < ply || repeats.next().is_some())
            || is_insufficient_material(position.board())
            || position.halfmove_clock() >= FIFTY_MOVES && !position.is_checkmate()
    }

    /// The exhaustive mate search uses keys of its own, because an entry from the selective search
    /// does not prove that there is no mate. So do the lower levels, which may evaluate differently.
    #[inline]
    fn tt_key(&self, position: &Position) -> u64 {
        position.key() ^ u64::from(self.is_exhaustive) ^ u64::from(self.is_handicapped) << 1
    }

    #[inline]
    fn prefetch(&self, position: &Position) {
        self.tt.prefetch(self.tt_key(position));
    }

    /// Probes the transposition table. The entry's move is dropped if it is illegal, and its bound
    /// if the fifty-move rule could change the value.
    #[inline(always)]
    fn probe_tt(&self, position: &Position, ply: usize) -> Option<Entry> {
        let mut entry = self.tt.probe(self.tt_key(position))?;
        // The key leaves out the half-move clock, so the entry may have been stored with a lower
        // one.
        let needed = value::mate_plies(entry.value).map_or(10, i32::unsigned_abs);
        if position.halfmove_clock().saturating_add(needed) > FIFTY_MOVES {
            entry.bound = Bound::Unknown;
        }
        entry.value = value::adjust_mate_distance(entry.value, -(ply as i32));
        entry.mv = entry.mv.filter(|&mv| position.is_legal(mv));
        Some(entry)
    }

    #[inline]
    fn store_tt(&self, position: &Position, ply: usize, entry: Entry) {
        let value = value::adjust_mate_distance(entry.value, ply as i32);
        self.tt.store(self.tt_key(position), Entry { value, ..entry });
    }

    /// The evaluation of a position that is not in check, before and after its correction.
    #[inline(always)]
    fn static_eval(
        &mut self,
        position: &Position,
        tt_entry: Option<Entry>,
        ply: usize,
    ) -> (i32, i32) {
        // This comes first, so that its cache misses overlap with the evaluation.
        let correction = self
            .corrects_evaluation
            .then(|| self.move_history.corrections.get(position, self.stack[ply].previous_moves));
        let raw = tt_entry.map_or_else(|| self.evaluate(position), |entry| entry.static_eval);
        let Some(correction) = correction else { return (raw, raw) };
        if fortress::holds_the_corner(position.board()) {
            return (raw, value::DRAW);
        }
        let faded = raw * (256 - position.halfmove_clock().min(FIFTY_MOVES) as i32) / 256;
        (raw, (faded + correction).clamp(-MAX_EVALUATION, MAX_EVALUATION))
    }

    #[inline]
    fn evaluate(&mut self, position: &Position) -> i32 {
        self.evaluator.evaluate(position).clamp(-MAX_EVALUATION, MAX_EVALUATION)
    }
}

/// The static evaluation, or the value from the transposition table if its bound shows that to be
/// more accurate.
#[inline]
fn tt_adjusted_eval(static_eval: i32, entry: Option<Entry>) -> i32 {
    entry
        .filter(|entry| !value::is_decisive(entry.value) && entry.cuts_off(static_eval))
        .map_or(static_eval, |entry| entry.value)
}
