//! Updating the history tables with what the search finds.

use xadrez_board::{Move, Position};

use super::{
    SearchThread,
    history::HistoryContext,
    move_picker::is_noisy,
    node::{NodeInfo, SearchParams},
};
use crate::{Evaluator, value::is_decisive};

impl<E: Evaluator> SearchThread<'_, E> {
    /// Rewards the quiet move that led to this ply by what it has gained in evaluation.
    #[inline(always)]
    pub(super) fn learn_from_gain(&mut self, ply: usize, gain: i32) {
        if let Some(prior) = self.stack[ply].prior_quiet_move {
            let bonus = (6 * (gain + 30)).clamp(-600, 600);
            self.move_history.update_butterfly(self.stack[ply - 1].context, prior, bonus);
        }
    }

    /// After a beta cutoff: sets the killer, gives the best move a history bonus, and gives the
    /// moves searched before it a penalty.
    pub(super) fn update_history(
        &mut self,
        position: &Position,
        params: SearchParams,
        context: HistoryContext,
        best_move: Move,
        searched_moves: &[Move],
    ) {
        let bonus = history_bonus(params.depth);
        let is_quiet = !is_noisy(position, best_move);
        if is_quiet {
            self.stack[params.ply].killer = Some(best_move);
        }

        for (mv, bonus) in searched_moves.iter().map(|&mv| (mv, -bonus)).chain([(best_move, bonus)])
        {
            if is_noisy(position, mv) {
                self.move_history.update_capture(position, mv, bonus);
            } else if is_quiet {
                self.move_history.update_quiet(context, mv, bonus);
            }
        }
    }

    /// Updates the correction history, and rewards the move before if no reply to it was any good.
    #[inline(always)]
    pub(super) fn learn_from_result(
        &mut self,
        position: &Position,
        params: SearchParams,
        node: &NodeInfo,
        value: i32,
        best_move: Option<Move>,
    ) {
        let (SearchParams { depth, ply, .. }, error) = (params, value - node.static_eval);
        // A bound shows an error of the evaluation only if the evaluation is on its wrong side.
        let is_telling = if error > 0 { best_move.is_some() } else { value < params.beta };
        if self.corrects_evaluation
            && is_telling
            && !node.in_check
            && !is_decisive(value)
            && best_move.is_none_or(|mv| !is_noisy(position, mv))
        {
            self.move_history.corrections.update(
                position,
                self.stack[ply].previous_moves,
                error,
                depth,
            );
        }
        if best_move.is_none()
            && value < params.beta
            && let Some(prior) = self.stack[ply].prior_quiet_move
        {
            // The move before earns a bonus only if this node was expected to fail high.
            let bonus = history_bonus(depth) / if params.is_cut_node { 1 } else { 4 };
            self.move_history.update_quiet(self.stack[ply - 1].context, prior, bonus);
        }
    }
}

#[inline]
fn history_bonus(depth: i32) -> i32 {
    (250 * depth - 150).min(2000)
}
