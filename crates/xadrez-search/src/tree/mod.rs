//! One thread's walk through the tree of moves: its state, and the steps that all nodes share.
//!
//! The functions that search return `None` once the budget is spent.

mod deepen;
mod experience;
mod node;
mod order;
mod quiescence;
mod root;

use arrayvec::ArrayVec;
pub(crate) use experience::Experience;
use experience::{Arrival, Context};
use xadrez_board::{Move, Ply, Position};
use xadrez_draw::{History, is_insufficient_material};

use crate::{
    Evaluator,
    budget::Budget,
    endgame::Oracle,
    table::{Bound, Entry, Table},
    value::{self, FIFTY_MOVES, MAX_EVALUATION, MAX_PLY},
};

/// The budget is consulted after so many nodes: about a fifth of a millisecond.
const BATCH: u64 = 512;

/// Stands for the evaluation of a position in check, which has none.
const UNEVALUATED: i32 = -value::INFINITE;

/// What is known of one ply of the present line.
#[derive(Clone)]
struct Frame {
    /// The last two moves before it, latest first.
    earlier: [Arrival; 2],
    /// The plies back to a capture, a pawn move, a pass or the start of the history.
    reversible: usize,
    evaluation: i32,
    /// The quiet move that last refuted a sibling.
    killer: Option<Move>,
    best_line: ArrayVec<Move, MAX_PLY>,
}

/// What all threads of a search have in common.
#[derive(Clone, Copy)]
pub(crate) struct Shared<'a> {
    pub(crate) table: &'a Table,
    pub(crate) budget: &'a Budget,
    pub(crate) oracle: &'a Oracle<'a>,
}

pub(crate) struct Tree<'a, E> {
    table: &'a Table,
    budget: &'a Budget,
    oracle: &'a Oracle<'a>,
    evaluator: &'a mut E,
    experience: &'a mut Experience,
    root: Position,
    /// The keys of the game since its last irreversible move, and then those of the present line.
    keys: Vec<u64>,
    frames: Vec<Frame>,
    pool: order::Pool,
    /// No move is pruned or reduced, so that finding no mate proves that there is none.
    is_exhaustive: bool,
    root_depth: i32,
    selective_depth: usize,
    nodes: u64,
    /// How many of them the budget has been told of, and at how many it is next consulted.
    counted_nodes: u64,
    next_check: u64,
}

impl<'a, E: Evaluator> Tree<'a, E> {
    pub(crate) fn new(
        history: &History,
        Shared { table, budget, oracle }: Shared<'a>,
        evaluator: &'a mut E,
        experience: &'a mut Experience,
    ) -> Self {
        let root = *history.position();
        let moves = history.plies().iter().rev().map_while(|ply| ply.to_move());
        let reversible = moves.take(root.halfmove_clock().min(FIFTY_MOVES) as usize).count();
        let mut keys: Vec<_> =
            history.positions().rev().take(reversible + 1).map(Position::key).collect();
        keys.reverse();
        keys.resize(reversible + 1 + MAX_PLY, 0);
        let frame = Frame {
            earlier: [Arrival::NONE; 2],
            reversible,
            evaluation: UNEVALUATED,
            killer: None,
            best_line: ArrayVec::new(),
        };
        Self {
            table,
            budget,
            oracle,
            evaluator,
            experience,
            root,
            keys,
            frames: vec![frame; MAX_PLY + 1],
            pool: Vec::with_capacity(1024),
            is_exhaustive: false,
            root_depth: 0,
            selective_depth: 0,
            nodes: 0,
            counted_nodes: 0,
            next_check: BATCH.min(budget.nodes_left()),
        }
    }

    /// Tells the budget of this thread's nodes, and returns those of all threads.
    fn count_nodes(&mut self) -> u64 {
        self.budget.add_nodes(self.nodes - std::mem::replace(&mut self.counted_nodes, self.nodes))
    }

    #[cold]
    fn consult_budget(&mut self) -> Option<()> {
        self.count_nodes();
        (!self.budget.is_spent())
            .then(|| self.next_check = self.nodes + BATCH.min(self.budget.nodes_left()))
    }

    /// Steps from `position` at `ply` to `next`, by a move or a pass.
    #[inline(always)]
    fn enter(
        &mut self,
        position: &Position,
        mv: Option<Move>,
        next: &Position,
        ply: usize,
    ) -> Option<()> {
        if self.nodes >= self.next_check {
            self.consult_budget()?;
        }
        self.nodes += 1;
        self.selective_depth = self.selective_depth.max(ply + 1);
        let Frame { earlier: [last, _], reversible, .. } = self.frames[ply];
        let frame = &mut self.frames[ply + 1];
        frame.earlier = [mv.map_or(Arrival::NONE, |mv| Arrival::of(position.turn(), mv)), last];
        frame.reversible = mv.map_or(0, |_| (reversible + 1).min(next.halfmove_clock() as usize));
        frame.best_line.clear();
        self.keys[self.frames[0].reversible + ply + 1] = next.key();
        self.evaluator.play(position, mv.map_or(Ply::Pass, Ply::Move));
        Some(())
    }

    #[inline(always)]
    fn leave(&mut self) {
        self.evaluator.undo();
    }

    #[inline(always)]
    fn context(&self, position: &Position, ply: usize) -> Context {
        Context { turn: position.turn(), earlier: self.frames[ply].earlier }
    }

    /// Makes `mv`, followed by the best line after it, the best line at `ply`.
    fn adopt(&mut self, mv: Move, ply: usize) {
        if let [frame, next, ..] = &mut self.frames[ply..] {
            frame.best_line.clear();
            frame.best_line.push(mv);
            frame.best_line.extend(next.best_line.iter().copied());
        }
    }

    /// A second occurrence within the search is a draw, as whoever chose it can choose it again.
    /// A position of the game itself has to occur a third time.
    #[inline]
    fn is_draw(&self, position: &Position, ply: usize) -> bool {
        let here = self.frames[0].reversible + ply;
        let mut repeats = (2..=self.frames[ply].reversible / 2)
            .map(|moves| 2 * moves)
            .filter(|back| self.keys[here - back] == position.key());
        repeats.next().is_some_and(|back| back < ply || repeats.next().is_some())
            || is_insufficient_material(position.board())
            || position.halfmove_clock() >= FIFTY_MOVES && !position.is_checkmate()
    }

    /// The exhaustive search keeps its entries apart, since the others prove no absence of mate.
    #[inline(always)]
    fn table_key(&self, position: &Position) -> u64 {
        position.key() ^ u64::from(self.is_exhaustive)
    }

    /// The position's entry, with a legal move or none, and a value that holds here or none.
    #[inline(always)]
    fn recall(&self, position: &Position, ply: usize) -> Option<Entry> {
        let mut entry = self.table.get(self.table_key(position))?;
        // The key leaves out the half-move clock, so the value may be from further off the limit.
        let needed = value::mate_plies(entry.value).map_or(10, i32::unsigned_abs);
        if position.halfmove_clock().saturating_add(needed) > FIFTY_MOVES {
            entry.bound = Bound::Unknown;
        }
        entry.value = value::shifted(entry.value, -(ply as i32));
        entry.mv = entry.mv.filter(|&mv| position.is_legal(mv));
        Some(entry)
    }

    #[inline(always)]
    fn remember(&self, position: &Position, ply: usize, entry: Entry) {
        let value = value::shifted(entry.value, ply as i32);
        self.table.put(self.table_key(position), Entry { value, ..entry });
    }

    #[inline(always)]
    fn evaluate(&mut self, position: &Position) -> i32 {
        self.evaluator.evaluate(position).clamp(-MAX_EVALUATION, MAX_EVALUATION)
    }
}

/// The evaluation, or the stored value if that is known to be nearer the truth.
#[inline(always)]
fn refine(evaluation: i32, entry: Option<Entry>) -> i32 {
    entry
        .filter(|entry| !value::is_proven(entry.value) && entry.decides(evaluation))
        .map_or(evaluation, |entry| entry.value)
}
