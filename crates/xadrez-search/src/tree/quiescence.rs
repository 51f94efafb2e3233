//! Playing out captures, and at first also checks, so that only quiet positions are evaluated.

use xadrez_board::Position;

use super::{
    Tree, UNEVALUATED,
    order::{Picker, is_noisy},
    refine,
};
use crate::{
    Evaluator,
    exchange::gains_at_least,
    table::{Bound, Entry},
    value::{DRAW, MAX_PLY, is_loss, mated_at},
};

/// With so many tried, the rest are not: that also bounds positions full of hanging queens.
const MOST_MOVES: u32 = 3;
/// A side that is further than this below what it needs must win material or give check.
const FUTILITY_MARGIN: i32 = 100;

impl<E: Evaluator> Tree<'_, E> {
    pub(super) fn quiesce<const IS_PV: bool>(
        &mut self,
        position: &Position,
        mut alpha: i32,
        beta: i32,
        ply: usize,
        tries_checks: bool,
    ) -> Option<i32> {
        if self.is_draw(position, ply) {
            return Some(DRAW);
        } else if ply >= MAX_PLY - 1 {
            return Some(self.evaluate(position));
        }
        let entry = self.recall(position, ply);
        if let Some(entry) = entry.filter(|entry| !IS_PV && entry.decides(beta)) {
            return Some(entry.value);
        }

        let is_check = position.is_check();
        let hint =
            entry.and_then(|entry| entry.mv).filter(|&mv| is_check || is_noisy(position, mv));
        let (evaluation, standing, mut picker) = if is_check {
            (UNEVALUATED, mated_at(ply), Picker::all(&self.pool, hint, None))
        } else {
            let evaluation =
                entry.map_or_else(|| self.evaluate(position), |entry| entry.evaluation);
            let standing = refine(evaluation, entry);
            (evaluation, standing, Picker::forcing(&self.pool, hint, tries_checks))
        };

        let (mut best, mut best_move, mut tried) = (standing, None, 0);
        let context = self.context(position, ply);
        alpha = alpha.max(best);
        while best < beta
            && let Some(mv) = picker.next(&mut self.pool, position, self.experience, context)
        {
            // Until some move avoids mate, none may be left out.
            if !is_loss(best) {
                let is_quiet = !is_noisy(position, mv);
                if tried >= MOST_MOVES || is_check && is_quiet {
                    break;
                }
                let is_promising = is_quiet
                    || is_check
                    || standing + FUTILITY_MARGIN > alpha
                    || gains_at_least(position, mv, 1)
                    || position.gives_check(mv);
                if !is_promising {
                    continue;
                }
            }
            tried += 1;
            let next = position.play_unchecked(mv);
            self.enter(position, Some(mv), &next, ply)?;
            let value = -self.quiesce::<IS_PV>(&next, -beta, -alpha, ply + 1, false)?;
            self.leave();
            best = best.max(value);
            if value > alpha {
                (alpha, best_move) = (value, Some(mv));
                if IS_PV {
                    self.adopt(mv, ply);
                }
            }
        }
        picker.finish(&mut self.pool);

        let bound = if best >= beta { Bound::Lower } else { Bound::Upper };
        self.remember(
            position,
            ply,
            Entry { mv: best_move, value: best, evaluation, depth: 0, bound },
        );
        Some(best)
    }
}
