//! Deciding that a node or a move needs no full search.
//!
//! A mate score is always proven: neither a null move nor a margin returns a mate.

use xadrez_board::{Move, Position, Role};

use super::{
    SearchThread,
    history_entry::PieceTo,
    move_picker::{MovePicker, is_noisy},
    node::{NodeInfo, SearchParams},
    tt_adjusted_eval,
};
use crate::{Evaluator, value::is_decisive};

/// By how much a capture must beat `beta` in a shallow search, for ProbCut.
const PROBCUT_MARGIN: i32 = 170;

/// The greatest depth at which a margin prunes, of at most `most`. It is small near the root, so that
/// a short search still finds sacrifices. A long one has few shallow nodes there, and pays little.
#[inline]
fn pruning_depth(ply: usize, most: i32) -> i32 {
    (2 + ply as i32 / 2).min(most)
}

/// Whether a node is settled before its moves are searched.
pub(super) enum Pruning {
    /// The node has this value.
    Cutoff(i32),
    NoCutoff,
}

/// What decides whether a move is pruned or reduced.
#[derive(Clone, Copy)]
pub(super) struct MoveInfo {
    pub(super) mv: Move,
    pub(super) is_quiet: bool,
    pub(super) gives_check: bool,
    pub(super) history_score: i32,
    /// The depth that is left after the late move reduction.
    pub(super) reduced_depth: i32,
}

impl<E: Evaluator> SearchThread<'_, E> {
    /// Tries each way to settle a node that has a null window and is not in check, cheapest first.
    #[inline(always)]
    pub(super) fn prune_node(
        &mut self,
        position: &Position,
        params: SearchParams,
        node: &NodeInfo,
    ) -> Option<Pruning> {
        let SearchParams { beta, depth, ply, .. } = params;
        let eval = tt_adjusted_eval(node.static_eval, node.tt_entry);
        // Reverse futility pruning: near the leaves, an evaluation that beats `beta` by a margin
        // is trusted.
        let margin = 20 + 65 * (depth - i32::from(node.is_improving)) + node.uncertainty() / 4;
        if depth <= pruning_depth(ply, 8) && !node.was_pv && eval - margin >= beta {
            return Some(Pruning::Cutoff(beta.midpoint(eval)));
        }
        match self.null_move(position, params, eval)? {
            Pruning::NoCutoff if depth >= 5 => self.probcut(position, params, node),
            pruning => Some(pruning),
        }
    }

    /// Null move pruning: a node fails high if a reduced search reaches `beta` even after a pass.
    #[inline(always)]
    fn null_move(
        &mut self,
        position: &Position,
        params: SearchParams,
        eval: i32,
    ) -> Option<Pruning> {
        let SearchParams { beta, depth, ply, .. } = params;
        // Zugzwang is likely with only pawns, or with very few legal moves.
        let board = position.board();
        let pieces = board.by_color(position.turn()) - board.by_role(Role::Pawn);
        if depth >= 3
            && params.is_cut_node
            && eval >= beta
            && pieces.has_several()
            && self.stack[ply].previous_moves[0] != PieceTo::NONE
            && position.legal_move_count() > 4
            && let Ok(next) = position.pass()
        {
            let reduction = 4 + depth / 4 + ((eval - beta) / 160).min(3);
            self.make_move(position, None, &next, ply)?;
            let value =
                -self.search::<false>(&next, params.null_window(depth - reduction, false))?;
            self.unmake_move();
            if value >= beta {
                return Some(Pruning::Cutoff(if is_decisive(value) { beta } else { value }));
            }
        }
        Some(Pruning::NoCutoff)
    }

    /// ProbCut: a node fails high if a capture beats `beta` by a margin in a shallow search.
    fn probcut(
        &mut self,
        position: &Position,
        params: SearchParams,
        node: &NodeInfo,
    ) -> Option<Pruning> {
        let (ply, beta) = (params.ply, params.beta + PROBCUT_MARGIN);
        if is_decisive(beta)
            || node
                .tt_entry
                .is_some_and(|entry| entry.depth + 3 >= params.depth && entry.value < beta)
        {
            return Some(Pruning::NoCutoff);
        }
        let tt_move = node.tt_entry.and_then(|entry| entry.mv).filter(|&mv| is_noisy(position, mv));
        let mut picker = MovePicker::for_quiescence(&self.move_stack, tt_move, false);
        let (context, mut pruning) =
            (self.history_context(position, ply, false), Pruning::NoCutoff);
        let child = SearchParams { alpha: beta - 1, ..params }
            .null_window(params.depth - 4, !params.is_cut_node);
        while let Some(mv) = picker.next(&mut self.move_stack, position, self.move_history, context)
        {
            if !position.exchange_at_least(mv, beta - node.static_eval) {
                continue;
            }
            let next = position.play_unchecked(mv);
            self.make_move(position, Some(mv), &next, ply)?;
            let mut value =
                -self.quiescence::<false>(&next, child.alpha, child.beta, ply + 1, false)?;
            if value >= beta {
                value = -self.search::<false>(&next, child)?;
            }
            self.unmake_move();
            if value >= beta {
                self.store_result(
                    position,
                    SearchParams { depth: params.depth - 3, ..params },
                    node,
                    value,
                    Some(mv),
                );
                pruning = Pruning::Cutoff(value);
                break;
            }
        }
        picker.finish(&mut self.move_stack);
        Some(pruning)
    }

    /// Futility pruning, history pruning, and pruning by static exchange evaluation.
    #[inline(always)]
    pub(super) fn is_pruned(
        &self,
        position: &Position,
        params: SearchParams,
        node: &NodeInfo,
        info: MoveInfo,
    ) -> bool {
        let (SearchParams { alpha, depth, ply, .. }, reduced_depth) = (params, info.reduced_depth);
        let is_futile = |margin| !node.in_check && node.static_eval + margin <= alpha;
        let (is_hopeless, most_loss) = match (info.gives_check, info.is_quiet) {
            (true, _) => (false, 100 * depth),
            (false, true) => (
                reduced_depth <= pruning_depth(ply, 7) && is_futile(90 + 80 * reduced_depth)
                    || depth <= 4 && info.history_score < -4000 * depth,
                25 * reduced_depth * reduced_depth,
            ),
            (false, false) => (
                depth <= 5
                    && is_futile(150 + 130 * depth + position.material_gain(info.mv) * 3 / 2),
                100 * depth + info.history_score / 32,
            ),
        };
        is_hopeless
            || depth <= pruning_depth(ply, 10) && !position.exchange_at_least(info.mv, -most_loss)
    }
}
