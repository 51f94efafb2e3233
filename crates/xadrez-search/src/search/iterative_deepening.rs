//! Iterative deepening, and the decision when to stop.

use std::cmp::Reverse;

use fastrand::Rng;

use super::{SearchThread, root::RootMove};
use crate::{
    Analysis, Evaluator, Limits, Line,
    value::{DRAW, INFINITE, MATE, MAX_EVALUATION, is_decisive, mate_plies, mated_at},
};

const MAX_DEPTH: u32 = 100;

/// Tracks how stable the best move is from one iteration to the next.
#[derive(Default)]
struct Stability {
    last: Option<Line>,
    stable_iterations: u32,
}

impl Stability {
    /// The factor for the soft time limit. It is larger if the best move has changed, if its score
    /// has dropped, or if the other moves took a large share of the nodes.
    fn time_scale(&mut self, root_moves: &[RootMove]) -> f64 {
        let best = &root_moves[0];
        let last = self.last.replace(best.line.clone());
        let is_stable = last.as_ref().is_some_and(|last| last.moves[0] == best.mv());
        self.stable_iterations = if is_stable { self.stable_iterations + 1 } else { 0 };
        let is_sure_mate = mate_plies(best.line.value).is_some_and(|plies| best.depth > plies + 8);
        if best.depth >= 4 && (root_moves.len() == 1 || is_sure_mate) {
            return 0.0;
        }
        let score_drop = last.map_or(0, |last| last.value - best.line.value).clamp(-10, 50);
        let nodes: u64 = root_moves.iter().map(|root_move| root_move.nodes).sum();
        let other_moves_share = 1.0 - best.nodes as f64 / nodes.max(1) as f64;
        (0.55 + 1.3 * other_moves_share)
            * (1.2 - 0.05 * f64::from(self.stable_iterations.min(8)))
            * (1.0 + f64::from(score_drop) / 100.0)
    }
}

impl<E: Evaluator> SearchThread<'_, E> {
    /// Runs a Lazy SMP helper thread until the main thread stops.
    pub(crate) fn run_helper(mut self, limits: &Limits) {
        let mut root_moves = self.root_moves(limits);
        if !root_moves.is_empty() {
            (1..=MAX_DEPTH as i32)
                .try_for_each(|depth| self.aspiration_search(&mut root_moves, depth));
        }
        self.flush_nodes();
    }

    /// Runs the main thread until a limit is reached.
    pub(crate) fn run_main(
        mut self,
        limits: &Limits,
        on_progress: &mut dyn FnMut(Analysis),
    ) -> Analysis {
        let mut root_moves = self.root_moves(limits);
        let mut analysis = Analysis { root_value: self.root_value(), ..Analysis::default() };
        if root_moves.is_empty() {
            return analysis;
        }
        let (handicap, multi_pv) = (limits.level.handicap(), limits.lines.max(1));
        let searched_lines =
            handicap.map_or(1, |handicap| handicap.candidates).max(multi_pv).min(root_moves.len());
        // The selective search finds most mates long before the exhaustive one.
        let mate_depth = limits.mate.map(|moves| 3 * moves + 6);
        let last_depth =
            limits.depth.into_iter().chain(mate_depth).fold(MAX_DEPTH, u32::min).max(1);
        let mate_target = limits.mate.map(|moves| MATE - (2 * moves as i32 - 1));
        let is_mate_found = |line: &Line| mate_target.is_some_and(|target| line.value >= target);

        let (mut stability, mut is_stopped) = (Stability::default(), false);
        for depth in 1..=last_depth as i32 {
            let completed = (0..searched_lines)
                .try_for_each(|first| self.aspiration_search(&mut root_moves[first..], depth));
            if completed.is_some() {
                root_moves[..searched_lines].sort_by_key(|root_move| Reverse(root_move.line.value));
            }
            // With several lines, an unfinished iteration would mix values from two depths.
            if completed.is_some() || searched_lines == 1 || depth == 1 {
                self.record_lines(&root_moves[..searched_lines], &mut analysis);
            }
            if completed.is_some() {
                report(&analysis, multi_pv, on_progress);
            }
            is_stopped = completed.is_none()
                || self.time_manager.is_past_soft_limit(stability.time_scale(&root_moves))
                || self.time_manager.should_stop()
                || handicap.is_some_and(|handicap| self.nodes >= handicap.nodes)
                || is_mate_found(&root_moves[0].line);
            if is_stopped {
                break;
            }
        }

        if let Some(target) = mate_target.filter(|_| !is_stopped) {
            self.is_exhaustive = true;
            let max_plies = (MATE - target + 1).min(last_depth as i32 + 1);
            (2..=max_plies).step_by(2).try_for_each(|plies| {
                let value = self.search_root(&mut root_moves, MATE - plies, INFINITE, plies, 0)?;
                (value <= MATE - plies).then_some(())
            });
            if is_mate_found(&root_moves[0].line) {
                self.record_lines(&root_moves[..searched_lines], &mut analysis);
                report(&analysis, multi_pv, on_progress);
            }
        }

        if let Some(handicap) = handicap.filter(|_| analysis.depth > 0) {
            let random = Rng::with_seed(
                limits.seed ^ self.root.key() ^ u64::from(self.root.fullmove_number()),
            );
            let chosen =
                handicap.choose(&analysis.lines, random, |line| self.static_eval_after(line));
            analysis.lines[..=chosen].rotate_right(1);
        }
        analysis.lines.truncate(multi_pv);
        self.record_statistics(&mut analysis);
        analysis
    }

    fn root_value(&mut self) -> i32 {
        match (self.root.has_legal_move(), self.root.is_check()) {
            (true, _) => {
                let value = self.evaluate_root();
                self.reported(value)
            }
            (false, true) => mated_at(0),
            (false, false) => DRAW,
        }
    }

    fn static_eval_after(&mut self, line: &Line) -> i32 {
        let next = self.root.play_unchecked(line.moves[0]);
        self.evaluator.start(&next);
        let value = -self.evaluate(&next);
        self.reported(value)
    }

    /// A value as an [`Analysis`] gives it.
    fn reported(&self, value: i32) -> i32 {
        if is_decisive(value) {
            return value;
        }
        self.evaluator.centipawns(value).clamp(-MAX_EVALUATION, MAX_EVALUATION)
    }

    /// Copies the lines that have been searched into the analysis, or else the first move in the
    /// order.
    fn record_lines(&mut self, best: &[RootMove], analysis: &mut Analysis) {
        let searched = best.iter().take_while(|root_move| root_move.depth > 0).count().max(1);
        let lines = best[..searched].iter().map(|root_move| &root_move.line);
        analysis.lines =
            lines.map(|line| Line { value: self.reported(line.value), ..line.clone() }).collect();
        analysis.depth = analysis.depth.max(best[0].depth as u32);
        self.record_statistics(analysis);
    }

    fn record_statistics(&mut self, analysis: &mut Analysis) {
        analysis.selective_depth = self.selective_depth as u32;
        analysis.nodes = self.flush_nodes();
        analysis.elapsed = self.time_manager.elapsed();
        analysis.hash_full = self.tt.hash_full();
    }
}

/// Reports only the lines that were asked for, although a level may search more.
fn report(analysis: &Analysis, multi_pv: usize, on_progress: &mut dyn FnMut(Analysis)) {
    let mut shown = analysis.clone();
    shown.lines.truncate(multi_pv);
    on_progress(shown);
}
