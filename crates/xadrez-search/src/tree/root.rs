//! The first moves, and one search of them to a given depth.

use xadrez_board::Move;

use super::{
    Tree, UNEVALUATED,
    node::{Task, late_reduction},
    order::{Picker, is_noisy},
};
use crate::{
    Evaluator, Limits, Line,
    value::{INFINITE, is_loss, is_proven},
};

/// A first move, with the last line that was found for it.
pub(super) struct Candidate {
    pub(super) line: Line,
    /// The depth of that line.
    pub(super) depth: i32,
    pub(super) nodes: u64,
}

impl Candidate {
    pub(super) fn mv(&self) -> Move {
        self.line.moves[0]
    }
}

impl<E: Evaluator> Tree<'_, E> {
    /// The root's own value, without a search.
    pub(super) fn glance(&mut self) -> i32 {
        let root = self.root;
        self.evaluator.start(&root);
        self.evaluate(&root)
    }

    /// The first moves that the limits allow, likeliest first.
    pub(super) fn candidates(&mut self, limits: &Limits) -> Vec<Candidate> {
        let (root, value) = (self.root, self.glance());
        self.frames[0].evaluation = if root.is_check() { UNEVALUATED } else { value };
        let mut picker =
            Picker::all(&self.pool, self.recall(&root, 0).and_then(|entry| entry.mv), None);
        let context = self.context(&root, 0);
        std::iter::from_fn(|| picker.next(&mut self.pool, &root, self.experience, context))
            .filter(|mv| limits.moves.as_ref().is_none_or(|allowed| allowed.contains(mv)))
            .map(|mv| Line { moves: vec![mv], value, is_lower_bound: false })
            .map(|line| Candidate { line, depth: 0, nodes: 0 })
            .collect()
    }

    /// Brings the best candidate to the front. The window is first narrow around the earlier value.
    pub(super) fn find_best(&mut self, candidates: &mut [Candidate], depth: i32) -> Option<()> {
        let expected = candidates[0].line.value;
        let mut margin = if depth < 4 || is_proven(expected) { 2 * INFINITE } else { 14 };
        let (mut alpha, mut beta) = (expected - margin, expected + margin);
        let mut shortening = 0;
        loop {
            (alpha, beta) = (alpha.max(-INFINITE), beta.min(INFINITE));
            let value = self.search_root(candidates, alpha, beta, depth, shortening)?;
            margin = if is_proven(value) { 2 * INFINITE } else { margin * 2 };
            if value <= alpha {
                (alpha, beta, shortening) = (value - margin, alpha.midpoint(beta) + 1, 0);
            } else if value >= beta {
                // A move that looks too good is likely to stay best, and is confirmed more cheaply.
                (beta, shortening) =
                    (value + margin, if is_proven(value) { 0 } else { (shortening + 1).min(2) });
            } else {
                return Some(());
            }
        }
    }

    /// Each move that beats `alpha` goes to the front with its line, so an unfinished search counts.
    pub(super) fn search_root(
        &mut self,
        candidates: &mut [Candidate],
        alpha: i32,
        beta: i32,
        depth: i32,
        shortening: i32,
    ) -> Option<i32> {
        let root = self.root;
        self.evaluator.start(&root);
        self.root_depth = depth;
        let mut task = Task { alpha, beta, depth: depth - shortening, ply: 0, expects_cut: false };
        let (mut best, mut least_bad) = (-INFINITE, None);
        for index in 0..candidates.len() {
            let (mv, nodes_before) = (candidates[index].mv(), self.nodes);
            let next = root.play_unchecked(mv);
            let is_late =
                index > 2 && !is_noisy(&root, mv) && !next.is_check() && !self.is_exhaustive;
            let reduction = if is_late { late_reduction(depth, index as i32) / 256 - 1 } else { 0 };

            self.enter(&root, Some(mv), &next, 0)?;
            let value =
                self.search_child::<true>(&next, task, task.depth - 1, reduction, index == 0)?;
            self.leave();
            candidates[index].nodes += self.nodes - nodes_before;

            best = best.max(value);
            if value > task.alpha {
                task.alpha = value;
                self.adopt(mv, 0);
                let moves = self.frames[0].best_line.to_vec();
                let line = Line { moves, value, is_lower_bound: value >= beta };
                // Being mated is a claim about every move, so it waits until all are searched.
                least_bad = Some((index, line));
                if let Some((index, line)) = least_bad.take_if(|_| !is_loss(value)) {
                    promote(candidates, index, line, depth);
                }
                if value >= beta {
                    return Some(value);
                }
            }
        }
        if let Some((index, line)) = least_bad {
            promote(candidates, index, line, depth);
        }
        Some(best)
    }
}

fn promote(candidates: &mut [Candidate], index: usize, line: Line, depth: i32) {
    (candidates[index].line, candidates[index].depth) = (line, depth);
    candidates[..=index].rotate_right(1);
}
