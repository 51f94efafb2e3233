//! Quiescence search: captures, and on its first ply checks, are played out so that only quiet
//! positions are evaluated.

use xadrez_board::Position;

use super::{
    NO_EVAL, SearchThread,
    move_picker::{MovePicker, is_noisy},
    tt_adjusted_eval,
};
use crate::{
    Evaluator,
    transposition::{Bound, Entry},
    value::{DRAW, MAX_PLY, is_decisive, is_loss, mated_at},
};

/// A node searches at most this many moves, which also bounds positions full of hanging queens.
const MAX_MOVES: u32 = 3;
/// If the stand-pat value is this far below `alpha`, a capture must win material or give check.
const FUTILITY_MARGIN: i32 = 100;

impl<E: Evaluator> SearchThread<'_, E> {
    pub(super) fn quiescence<const IS_PV: bool>(
        &mut self,
        position: &Position,
        mut alpha: i32,
        beta: i32,
        ply: usize,
        with_checks: bool,
    ) -> Option<i32> {
        if self.is_draw(position, ply) {
            return Some(DRAW);
        } else if ply >= MAX_PLY - 1 {
            return Some(self.evaluate(position));
        }
        let tt_entry = self.probe_tt(position, ply);
        if let Some(tt_entry) = tt_entry.filter(|tt_entry| !IS_PV && tt_entry.cuts_off(beta)) {
            return Some(tt_entry.value);
        }

        let in_check = position.is_check();
        let tt_move = tt_entry
            .and_then(|tt_entry| tt_entry.mv)
            .filter(|&mv| in_check || is_noisy(position, mv));
        let (raw_eval, stand_pat, mut picker) = if in_check {
            (NO_EVAL, mated_at(ply), MovePicker::all(&self.move_stack, tt_move, None))
        } else {
            let (raw_eval, static_eval) = self.static_eval(position, tt_entry, ply);
            let stand_pat = tt_adjusted_eval(static_eval, tt_entry);
            (
                raw_eval,
                stand_pat,
                MovePicker::for_quiescence(&self.move_stack, tt_move, with_checks),
            )
        };

        let (mut best, mut best_move, mut move_count) = (stand_pat, None, 0);
        let context = self.history_context(position, ply, false);
        let may_prune = !IS_PV || !in_check;
        alpha = alpha.max(best);
        while best < beta
            && let Some(mv) =
                picker.next(&mut self.move_stack, position, self.move_history, context)
        {
            // No move may be pruned until one is found that avoids mate.
            if may_prune && !is_loss(best) {
                let is_quiet = !is_noisy(position, mv);
                if move_count >= MAX_MOVES || in_check && is_quiet {
                    break;
                }
                let is_promising = is_quiet
                    || in_check
                    || stand_pat + FUTILITY_MARGIN > alpha
                    || position.exchange_at_least(mv, 1)
                    || position.gives_check(mv);
                if !is_promising {
                    continue;
                }
            }
            move_count += 1;
            let next = position.play_unchecked(mv);
            self.make_move(position, Some(mv), &next, ply)?;
            let value = -self.quiescence::<IS_PV>(&next, -beta, -alpha, ply + 1, false)?;
            self.unmake_move();
            best = best.max(value);
            if value > alpha {
                (alpha, best_move) = (value, Some(mv));
                if IS_PV {
                    self.update_pv(mv, ply);
                }
            }
        }
        picker.finish(&mut self.move_stack);

        // So short a search is trusted only halfway beyond `beta`.
        if best > beta && !is_decisive(best) && !is_decisive(beta) {
            best = best.midpoint(beta);
        }
        let was_pv = tt_entry.is_some_and(|entry| entry.was_pv);
        let bound = if best >= beta { Bound::Lower } else { Bound::Upper };
        self.store_tt(
            position,
            ply,
            Entry { mv: best_move, value: best, static_eval: raw_eval, depth: 0, bound, was_pv },
        );
        Some(best)
    }
}
