//! Principal variation search, with its pruning, reductions and extensions.
//!
//! A claim of mate is a proof: no move is left out while all so far are mated, and no mate is
//! concluded from a pass or a margin.

use arrayvec::ArrayVec;
use xadrez_board::{Move, Position, Role};

use super::{
    Tree, UNEVALUATED,
    experience::Arrival,
    order::{Picker, is_noisy},
    refine,
};
use crate::{
    Evaluator,
    exchange::gains_at_least,
    table::{Bound, Entry},
    value::{DRAW, INFINITE, MAX_EVALUATION, MAX_PLY, is_loss, is_proven, mated_at},
};

/// Reductions are reckoned in these parts of a ply.
const PLY: i32 = 256;
/// Margins prune only this near the horizon. Further from it they would hide sacrifices.
const MARGIN_DEPTH: i32 = 4;

/// Sixteen times the natural logarithm, by a series that gives the same on every machine.
const LOGARITHMS: [i32; 64] = {
    let (mut table, mut sum, mut number) = ([0; 64], 0.0, 2);
    while number < 64 {
        sum += 1.0 / (number as f64 - 0.5);
        table[number] = (16.0 * sum + 0.5) as i32;
        number += 1;
    }
    table
};

/// How much less deep the move with this number is searched at first, in parts of a ply.
#[inline(always)]
pub(super) fn late_reduction(depth: i32, number: i32) -> i32 {
    let logarithm = |of: i32| LOGARITHMS[of.clamp(0, 63) as usize];
    PLY / 2 + logarithm(depth) * logarithm(number) / 3
}

/// What is asked of a node.
#[derive(Clone, Copy)]
pub(super) struct Task {
    pub(super) alpha: i32,
    pub(super) beta: i32,
    pub(super) depth: i32,
    pub(super) ply: usize,
    /// Whether some move is expected to reach `beta`.
    pub(super) expects_cut: bool,
}

impl Task {
    /// The task after a move: to find whether that move is better than `alpha`.
    #[inline(always)]
    fn probe(self, depth: i32, expects_cut: bool) -> Self {
        Self { alpha: -self.alpha - 1, beta: -self.alpha, depth, ply: self.ply + 1, expects_cut }
    }
}

/// What is known of a node before any move is tried.
#[derive(Clone, Copy)]
struct Outlook {
    entry: Option<Entry>,

    evaluation: i32,
    is_check: bool,
    /// Whether the mover stands better than a move ago.
    is_improving: bool,
}

impl<E: Evaluator> Tree<'_, E> {
    /// The value of a position if it lies within the task's window, or else a bound on it.
    pub(super) fn search<const IS_PV: bool>(
        &mut self,
        position: &Position,
        mut task: Task,
    ) -> Option<i32> {
        let ply = task.ply;
        if task.depth <= 0 || ply >= MAX_PLY - 1 {
            return self.quiesce::<IS_PV>(position, task.alpha, task.beta, ply, true);
        } else if self.is_draw(position, ply) {
            return Some(DRAW);
        }
        // Nothing here can beat a mate that is nearer the root. The window stays a ply wider than
        // that in the principal variation, whose mating move would otherwise go unrecorded.
        task.alpha = task.alpha.max(mated_at(ply) - i32::from(IS_PV));
        task.beta = task.beta.min(-mated_at(ply + 1) + i32::from(IS_PV));
        if task.alpha >= task.beta {
            return Some(task.alpha);
        }

        let entry = self.recall(position, ply);
        if let Some(entry) = entry
            && !IS_PV
            && entry.depth >= task.depth
            && entry.decides(task.beta)
        {
            return Some(entry.value);
        }

        if let Some(value) = self.oracle.probe(position, ply) {
            return Some(value);
        }

        let outlook = self.look(position, entry, ply);
        if !self.is_exhaustive {
            if !IS_PV
                && !outlook.is_check
                && !is_proven(task.beta)
                && let Some(value) = self.cut_early(position, task, &outlook)?
            {
                return Some(value);
            }
            // A node that should have had a best move from an earlier depth matters less.
            let has_hint = entry.is_some_and(|entry| entry.mv.is_some());
            task.depth -= i32::from(task.depth >= 4 && !has_hint && (IS_PV || task.expects_cut));
        }

        let (value, mv) = self.search_moves::<IS_PV>(position, task, &outlook, None)?;
        self.conclude(position, task, &outlook, value, mv);
        Some(value)
    }

    #[inline(always)]
    fn look(&mut self, position: &Position, entry: Option<Entry>, ply: usize) -> Outlook {
        let is_check = position.is_check();
        let evaluation = if is_check {
            UNEVALUATED
        } else {
            entry.map_or_else(|| self.evaluate(position), |entry| entry.evaluation)
        };
        self.frames[ply].evaluation = evaluation;
        self.frames[ply + 1].killer = None;
        let is_improving = ply >= 2 && evaluation > self.frames[ply - 2].evaluation;
        Outlook { entry, evaluation, is_check, is_improving }
    }

    /// A value of at least `beta`, if the mover stands so well that no move need be tried.
    #[inline(always)]
    fn cut_early(
        &mut self,
        position: &Position,
        task: Task,
        outlook: &Outlook,
    ) -> Option<Option<i32>> {
        let Task { beta, depth, ply, .. } = task;
        let estimate = refine(outlook.evaluation, outlook.entry);
        if depth <= MARGIN_DEPTH
            && estimate - 20 - 65 * (depth - i32::from(outlook.is_improving)) >= beta
        {
            return Some(Some(beta.midpoint(estimate)));
        }

        // With only pawns, or very few moves, having to move may be the very trouble.
        let board = position.board();
        let pieces = board.by_color(position.turn()) - board.by_role(Role::Pawn);
        if depth >= 3
            && estimate >= beta
            && pieces.has_several()
            && self.frames[ply].earlier[0] != Arrival::NONE
            && position.legal_move_count() > 4
            && let Ok(next) = position.pass()
        {
            let reduction = 4 + depth / 4 + ((estimate - beta) / 160).min(3);
            self.enter(position, None, &next, ply)?;
            let value =
                -self.search::<false>(&next, task.probe(depth - reduction, !task.expects_cut))?;
            self.leave();
            return Some((value >= beta).then_some(if is_proven(value) { beta } else { value }));
        }
        Some(None)
    }

    /// The best value of the moves other than `excluded`, and the move if it is above `alpha`.
    fn search_moves<const IS_PV: bool>(
        &mut self,
        position: &Position,
        mut task: Task,
        outlook: &Outlook,
        excluded: Option<Move>,
    ) -> Option<(i32, Option<Move>)> {
        let Task { depth, ply, .. } = task;
        let (hint, context) =
            (outlook.entry.and_then(|entry| entry.mv), self.context(position, ply));
        let mut picker = Picker::all(&self.pool, hint, self.frames[ply].killer);
        let (mut best, mut best_move, mut number) = (-INFINITE, None, 0);
        let mut failures = ArrayVec::<Move, 32>::new();

        while let Some(mv) = picker.next(&mut self.pool, position, self.experience, context) {
            if Some(mv) == excluded {
                continue;
            }
            number += 1;
            let next = position.play_unchecked(mv);
            let (is_quiet, gives_check) = (!is_noisy(position, mv), next.is_check());
            let merit = if is_quiet { self.experience.quiet(context, mv) } else { 0 };
            let late = late_reduction(depth, number) - merit / 48;

            if !is_loss(best) && !self.is_exhaustive {
                if number >= (4 + depth * depth) / (2 - i32::from(outlook.is_improving)) {
                    picker.skip_quiet();
                }
                let reach = (depth - late / PLY).max(0);
                let is_futile = is_quiet
                    && !(gives_check || outlook.is_check)
                    && reach <= MARGIN_DEPTH
                    && outlook.evaluation + 90 + 80 * reach <= task.alpha;
                let affordable =
                    if is_quiet && !gives_check { 25 * reach * reach } else { 100 * depth };
                if is_futile
                    || depth <= MARGIN_DEPTH + 1 && !gains_at_least(position, mv, -affordable)
                {
                    continue;
                }
            }

            let mut extension = 0;
            if Some(mv) == hint && excluded.is_none() {
                match self.weigh_hint::<IS_PV>(position, task, outlook)? {
                    Hint::Extend(plies) => extension = plies,
                    Hint::Cut(value) => {
                        picker.finish(&mut self.pool);
                        return Some((value, None));
                    }
                }
            }
            if gives_check
                && extension == 0
                && ply < 2 * self.root_depth as usize
                && gains_at_least(position, mv, 0)
            {
                extension = 1;
            }

            let mut reduction = 0;
            if depth >= 2 && number > 1 + i32::from(IS_PV) && !self.is_exhaustive {
                let plies = i32::from(task.expects_cut)
                    - i32::from(IS_PV)
                    - i32::from(gives_check)
                    - i32::from(!is_quiet);
                reduction = (late + PLY * plies + PLY / 2 * i32::from(!outlook.is_improving)) / PLY;
            }

            self.enter(position, Some(mv), &next, ply)?;
            let value = self.search_child::<IS_PV>(
                &next,
                task,
                depth - 1 + extension,
                reduction,
                number == 1,
            )?;
            self.leave();

            best = best.max(value);
            if value > task.alpha {
                (task.alpha, best_move) = (value, Some(mv));
                if IS_PV {
                    self.adopt(mv, ply);
                }
                if value >= task.beta {
                    self.learn(position, task, mv, &failures);
                    break;
                }
            }
            _ = failures.try_push(mv);
        }
        picker.finish(&mut self.pool);

        if number == 0 {
            best = match excluded {
                Some(_) => task.alpha,
                None if outlook.is_check => mated_at(ply),
                None => DRAW,
            };
        }
        Some((best, best_move))
    }

    /// The value of the move that led to `next`. All but a node's first move have to show that they
    /// beat `alpha`, first at a reduced depth, before their value is looked for.
    #[inline(always)]
    pub(super) fn search_child<const IS_PV: bool>(
        &mut self,
        next: &Position,
        task: Task,
        depth: i32,
        reduction: i32,
        is_first: bool,
    ) -> Option<i32> {
        let reduced = (depth - reduction).max(1);
        if reduced < depth {
            let value = -self.search::<false>(next, task.probe(reduced, true))?;
            if value <= task.alpha {
                return Some(value);
            }
        }
        if !(IS_PV && is_first) {
            let value = -self.search::<false>(next, task.probe(depth, !task.expects_cut))?;
            if !IS_PV || value <= task.alpha {
                return Some(value);
            }
        }
        Some(-self.search::<true>(next, Task { alpha: -task.beta, ..task.probe(depth, false) })?)
    }

    /// Looks whether the table's move is the only good one, by a shallow search without it.
    fn weigh_hint<const IS_PV: bool>(
        &mut self,
        position: &Position,
        task: Task,
        outlook: &Outlook,
    ) -> Option<Hint> {
        let is_due =
            task.depth >= 6 && task.ply < 2 * self.root_depth as usize && !self.is_exhaustive;
        let Some(entry) = outlook.entry.filter(|entry| {
            is_due
                && entry.depth + 3 >= task.depth
                && matches!(entry.bound, Bound::Lower | Bound::Exact)
                && entry.value.abs() < MAX_EVALUATION / 2
        }) else {
            return Some(Hint::Extend(0));
        };
        let beta = entry.value - task.depth * 3 / 2;
        let without = Task { alpha: beta - 1, beta, depth: (task.depth - 1) / 2, ..task };
        let (rival, _) = self.search_moves::<false>(position, without, outlook, entry.mv)?;
        Some(if rival < beta {
            Hint::Extend(
                1 + i32::from(!IS_PV && rival < beta - 25 && task.ply < self.root_depth as usize),
            )
        } else if beta >= task.beta && !IS_PV {
            Hint::Cut(beta)
        } else {
            Hint::Extend(-i32::from(entry.value >= task.beta || task.expects_cut))
        })
    }

    /// Rewards the move that refuted a node, and blames those that were tried before it.
    fn learn(&mut self, position: &Position, task: Task, refutation: Move, failures: &[Move]) {
        let (bonus, context) =
            ((250 * task.depth - 150).min(2000), self.context(position, task.ply));
        let is_quiet = !is_noisy(position, refutation);
        if is_quiet {
            self.frames[task.ply].killer = Some(refutation);
        }

        for (mv, bonus) in failures.iter().map(|&mv| (mv, -bonus)).chain([(refutation, bonus)]) {
            if is_noisy(position, mv) {
                self.experience.reward_capture(position, mv, bonus);
            } else if is_quiet {
                self.experience.reward_quiet(context, mv, bonus);
            }
        }
    }

    #[inline(always)]
    fn conclude(
        &mut self,
        position: &Position,
        task: Task,
        outlook: &Outlook,
        value: i32,
        mv: Option<Move>,
    ) {
        let bound = match value {
            _ if value >= task.beta => Bound::Lower,
            _ if value > task.alpha => Bound::Exact,
            _ => Bound::Upper,
        };
        let entry = Entry { mv, value, evaluation: outlook.evaluation, depth: task.depth, bound };
        self.remember(position, task.ply, entry);
    }
}

enum Hint {
    /// Search it so many plies deeper, or less deep if another move does as well.
    Extend(i32),
    /// Another move reaches `beta` too, so the node has at least this value.
    Cut(i32),
}
