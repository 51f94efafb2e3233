//! The root moves, and one search of them to a given depth.

use xadrez_board::Move;

use super::{
    NO_EVAL, SearchThread,
    move_picker::{MovePicker, is_noisy},
    node::SearchParams,
    reduction::{ONE_PLY, late_move_reduction},
};
use crate::{
    Evaluator, Limits, Line,
    value::{INFINITE, is_decisive, is_loss},
};

/// A move at the root, with its latest principal variation.
pub(super) struct RootMove {
    pub(super) line: Line,
    /// The depth of that line.
    pub(super) depth: i32,
    pub(super) nodes: u64,
}

impl RootMove {
    pub(super) fn mv(&self) -> Move {
        self.line.moves[0]
    }
}

impl<E: Evaluator> SearchThread<'_, E> {
    /// The static evaluation of the root.
    pub(super) fn evaluate_root(&mut self) -> i32 {
        let root = self.root;
        self.evaluator.start(&root);
        self.evaluate(&root)
    }

    /// The root moves that the limits allow, in the order of the move picker.
    pub(super) fn root_moves(&mut self, limits: &Limits) -> Vec<RootMove> {
        let (root, value) = (self.root, self.evaluate_root());
        self.stack[0].static_eval = if root.is_check() { NO_EVAL } else { value };
        let mut picker = MovePicker::all(
            &self.move_stack,
            self.probe_tt(&root, 0).and_then(|entry| entry.mv),
            None,
        );
        let context = self.history_context(&root, 0, true);
        self.stack[0].context = context;
        std::iter::from_fn(|| picker.next(&mut self.move_stack, &root, self.move_history, context))
            .filter(|mv| limits.moves.as_ref().is_none_or(|allowed| allowed.contains(mv)))
            .map(|mv| Line { moves: vec![mv], value, is_lower_bound: false })
            .map(|line| RootMove { line, depth: 0, nodes: 0 })
            .collect()
    }

    /// Brings the best root move to the front. The aspiration window starts narrow around the
    /// previous value, and widens whenever the search fails high or low.
    pub(super) fn aspiration_search(
        &mut self,
        root_moves: &mut [RootMove],
        depth: i32,
    ) -> Option<()> {
        let previous_value = root_moves[0].line.value;
        let mut delta = if depth < 4 || is_decisive(previous_value) { 2 * INFINITE } else { 14 };
        let (mut alpha, mut beta) = (previous_value - delta, previous_value + delta);
        let mut fail_high_reduction = 0;
        loop {
            (alpha, beta) = (alpha.max(-INFINITE), beta.min(INFINITE));
            let value = self.search_root(root_moves, alpha, beta, depth, fail_high_reduction)?;
            delta = if is_decisive(value) { 2 * INFINITE } else { delta * 3 / 2 };
            if value <= alpha {
                (alpha, beta, fail_high_reduction) = (value - delta, alpha.midpoint(beta) + 1, 0);
            } else if value >= beta {
                // A move that fails high is likely to stay best, so it is searched again less
                // deeply.
                (beta, fail_high_reduction) = (
                    value + delta,
                    if is_decisive(value) { 0 } else { (fail_high_reduction + 1).min(2) },
                );
            } else {
                return Some(());
            }
        }
    }

    /// Each move that beats `alpha` goes to the front with its line, so an interrupted search still
    /// improves the result.
    pub(super) fn search_root(
        &mut self,
        root_moves: &mut [RootMove],
        alpha: i32,
        beta: i32,
        depth: i32,
        fail_high_reduction: i32,
    ) -> Option<i32> {
        let root = self.root;
        self.evaluator.start(&root);
        self.root_depth = depth;
        let mut params = SearchParams {
            alpha,
            beta,
            depth: depth - fail_high_reduction,
            ply: 0,
            is_cut_node: false,
        };
        let (mut best, mut pending) = (-INFINITE, None);
        for index in 0..root_moves.len() {
            let (mv, nodes_before) = (root_moves[index].mv(), self.nodes);
            let next = root.play_unchecked(mv);
            let is_late =
                index > 2 && !is_noisy(&root, mv) && !next.is_check() && !self.is_exhaustive;
            let reduction =
                if is_late { late_move_reduction(depth, index as i32) / ONE_PLY - 2 } else { 0 };

            self.make_move(&root, Some(mv), &next, 0)?;
            let value =
                self.search_child::<true>(&next, params, params.depth - 1, reduction, best)?;
            self.unmake_move();
            root_moves[index].nodes += self.nodes - nodes_before;

            best = best.max(value);
            if value > params.alpha {
                params.alpha = value;
                self.update_pv(mv, 0);
                let moves = self.stack[0].pv.to_vec();
                let line = Line { moves, value, is_lower_bound: value >= beta };
                // A losing score is a claim about every move, so it is held back until all have
                // been searched.
                pending = Some((index, line));
                if let Some((index, line)) = pending.take_if(|_| !is_loss(value)) {
                    move_to_front(root_moves, index, line, depth);
                }
                if value >= beta {
                    return Some(value);
                }
            }
        }
        if let Some((index, line)) = pending {
            move_to_front(root_moves, index, line, depth);
        }
        Some(best)
    }
}

fn move_to_front(root_moves: &mut [RootMove], index: usize, line: Line, depth: i32) {
    (root_moves[index].line, root_moves[index].depth) = (line, depth);
    root_moves[..=index].rotate_right(1);
}
