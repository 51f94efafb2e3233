//! Iterative deepening: searching ever deeper, and deciding when that is enough.

use std::cmp::Reverse;

use fastrand::Rng;

use super::{Tree, root::Candidate};
use crate::{
    Analysis, Evaluator, Limits, Line,
    value::{DRAW, INFINITE, MATE, mate_plies, mated_at},
};

const MAX_DEPTH: u32 = 100;

/// Follows how settled the best move is from depth to depth.
#[derive(Default)]
struct Pace {
    last: Option<Line>,
    steady_depths: u32,
}

impl Pace {
    /// How many times the usual time the move deserves: more if it is new, if its value falls, or if
    /// its rivals took many nodes to refute.
    fn scale(&mut self, candidates: &[Candidate]) -> f64 {
        let best = &candidates[0];
        let last = self.last.replace(best.line.clone());
        let is_steady = last.as_ref().is_some_and(|last| last.moves[0] == best.mv());
        self.steady_depths = if is_steady { self.steady_depths + 1 } else { 0 };
        let is_sure_mate = mate_plies(best.line.value).is_some_and(|plies| best.depth > plies + 8);
        if best.depth >= 4 && (candidates.len() == 1 || is_sure_mate) {
            return 0.0;
        }
        let fall = last.map_or(0, |last| last.value - best.line.value).clamp(-10, 50);
        let nodes: u64 = candidates.iter().map(|candidate| candidate.nodes).sum();
        let rivals = 1.0 - best.nodes as f64 / nodes.max(1) as f64;
        (0.55 + 1.3 * rivals)
            * (1.2 - 0.05 * f64::from(self.steady_depths.min(8)))
            * (1.0 + f64::from(fall) / 100.0)
    }
}

impl<E: Evaluator> Tree<'_, E> {
    /// Searches until the leading thread has done.
    pub(crate) fn help(mut self, limits: &Limits) {
        let mut candidates = self.candidates(limits);
        if !candidates.is_empty() {
            (1..=MAX_DEPTH as i32).try_for_each(|depth| self.find_best(&mut candidates, depth));
        }
        self.count_nodes();
    }

    /// Searches until a limit is reached.
    pub(crate) fn lead(
        mut self,
        limits: &Limits,
        on_progress: &mut dyn FnMut(Analysis),
    ) -> Analysis {
        let mut candidates = self.candidates(limits);
        let mut analysis = Analysis { root_value: self.root_value(), ..Analysis::default() };
        if candidates.is_empty() {
            return analysis;
        }
        let (handicap, wanted) = (limits.level.handicap(), limits.lines.max(1));
        let count =
            handicap.map_or(1, |handicap| handicap.candidates).max(wanted).min(candidates.len());
        // The selective search finds most mates long before the exhaustive one.
        let mate_depth = limits.mate.map(|moves| 3 * moves + 6);
        let last_depth =
            limits.depth.into_iter().chain(mate_depth).fold(MAX_DEPTH, u32::min).max(1);
        let least_mate = limits.mate.map(|moves| MATE - (2 * moves as i32 - 1));
        let is_mate_found = |line: &Line| least_mate.is_some_and(|least| line.value >= least);

        let (mut pace, mut is_cut_short) = (Pace::default(), false);
        for depth in 1..=last_depth as i32 {
            let found =
                (0..count).try_for_each(|first| self.find_best(&mut candidates[first..], depth));
            if found.is_some() {
                candidates[..count].sort_by_key(|candidate| Reverse(candidate.line.value));
            }
            // Several lines are comparable only at one depth.
            if found.is_some() || count == 1 || depth == 1 {
                self.record(&candidates[..count], &mut analysis);
            }
            if found.is_some() {
                report(&analysis, wanted, on_progress);
            }
            is_cut_short = found.is_none()
                || self.budget.is_enough(pace.scale(&candidates))
                || self.budget.is_spent()
                || handicap.is_some_and(|handicap| self.nodes >= handicap.nodes)
                || is_mate_found(&candidates[0].line);
            if is_cut_short {
                break;
            }
        }

        if let Some(least) = least_mate.filter(|_| !is_cut_short) {
            self.is_exhaustive = true;
            let most_plies = (MATE - least + 1).min(last_depth as i32 + 1);
            (2..=most_plies).step_by(2).try_for_each(|plies| {
                let value = self.search_root(&mut candidates, MATE - plies, INFINITE, plies, 0)?;
                (value <= MATE - plies).then_some(())
            });
            if is_mate_found(&candidates[0].line) {
                self.record(&candidates[..count], &mut analysis);
                report(&analysis, wanted, on_progress);
            }
        }

        if let Some(handicap) = handicap.filter(|_| analysis.depth > 0) {
            let random = Rng::with_seed(
                limits.seed ^ self.root.key() ^ u64::from(self.root.fullmove_number()),
            );
            let chosen =
                handicap.choose(&analysis.lines, random, |line| self.value_at_a_glance(line));
            analysis.lines[..=chosen].rotate_right(1);
        }
        analysis.lines.truncate(wanted);
        self.record_effort(&mut analysis);
        analysis
    }

    fn root_value(&mut self) -> i32 {
        match (self.root.has_legal_move(), self.root.is_check()) {
            (true, _) => self.glance(),
            (false, true) => mated_at(0),
            (false, false) => DRAW,
        }
    }

    fn value_at_a_glance(&mut self, line: &Line) -> i32 {
        let next = self.root.play_unchecked(line.moves[0]);
        self.evaluator.start(&next);
        -self.evaluate(&next)
    }

    /// Takes the lines that have been searched, or else the likeliest move.
    fn record(&mut self, best: &[Candidate], analysis: &mut Analysis) {
        let searched = best.iter().take_while(|candidate| candidate.depth > 0).count().max(1);
        analysis.lines = best[..searched].iter().map(|candidate| candidate.line.clone()).collect();
        analysis.depth = analysis.depth.max(best[0].depth as u32);
        self.record_effort(analysis);
    }

    fn record_effort(&mut self, analysis: &mut Analysis) {
        analysis.selective_depth = self.selective_depth as u32;
        analysis.nodes = self.count_nodes();
        analysis.elapsed = self.budget.elapsed();
        analysis.hash_full = self.table.fullness();
    }
}

/// Shows only the lines that were asked for, though a level weighs more.
fn report(analysis: &Analysis, wanted: usize, on_progress: &mut dyn FnMut(Analysis)) {
    let mut shown = analysis.clone();
    shown.lines.truncate(wanted);
    on_progress(shown);
}
