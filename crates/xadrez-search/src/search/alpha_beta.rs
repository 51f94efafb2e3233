//! Principal variation search, with its extensions.
//!
//! A mate score is always proven: no move is pruned while every move so far gets mated.

use arrayvec::ArrayVec;
use xadrez_board::{Move, Position};

use super::{
    NO_EVAL, SearchThread,
    move_picker::{MovePicker, is_noisy},
    node::{NodeInfo, SearchParams},
    pruning::{MoveInfo, Pruning},
    reduction::{ONE_PLY, late_move_reduction},
};
use crate::{
    Evaluator,
    transposition::{Bound, Entry},
    value::{DRAW, INFINITE, MAX_EVALUATION, MAX_PLY, is_decisive, is_loss, mated_at},
};

impl<E: Evaluator> SearchThread<'_, E> {
    /// The value of a position if it lies within the window, or else a bound on it (fail-soft).
    pub(super) fn search<const IS_PV: bool>(
        &mut self,
        position: &Position,
        mut params: SearchParams,
    ) -> Option<i32> {
        let ply = params.ply;
        if params.depth <= 0 || ply >= MAX_PLY - 1 {
            return self.quiescence::<IS_PV>(position, params.alpha, params.beta, ply, true);
        } else if self.is_draw(position, ply) {
            return Some(DRAW);
        }
        // Mate distance pruning. In a PV node the window stays one ply wider, or the mating move
        // would be missing from the principal variation.
        params.alpha = params.alpha.max(mated_at(ply) - i32::from(IS_PV));
        params.beta = params.beta.min(-mated_at(ply + 1) + i32::from(IS_PV));
        if params.alpha >= params.beta {
            return Some(params.alpha);
        }

        let tt_entry = self.probe_tt(position, ply);
        if let Some(tt_entry) = tt_entry
            && !IS_PV
            && tt_entry.depth >= params.depth
            && tt_entry.cuts_off(params.beta)
        {
            return Some(tt_entry.value);
        }

        if let Some(value) = self.prober.probe(position, ply) {
            return Some(value);
        }

        let node = self.node_info::<IS_PV>(position, tt_entry, ply);
        if !self.is_exhaustive {
            let before = self.stack[ply - 1].static_eval;
            if !node.in_check && before != NO_EVAL {
                let gain = -node.static_eval - before;
                self.learn_from_gain(ply, gain);
                params.depth += self.hindsight(params, gain);
            }
            if !IS_PV
                && !node.in_check
                && !is_decisive(params.beta)
                && let Pruning::Cutoff(value) = self.prune_node(position, params, &node)?
            {
                return Some(value);
            }
            // Internal iterative reduction: a PV node or cut node without a stored move matters
            // less.
            let has_tt_move = tt_entry.is_some_and(|tt_entry| tt_entry.mv.is_some());
            params.depth -=
                i32::from(params.depth >= 4 && !has_tt_move && (IS_PV || params.is_cut_node));
        }

        let (value, mv) = self.search_moves::<IS_PV>(position, params, &node, None)?;
        self.store_result(position, params, &node, value, mv);
        self.learn_from_result(position, params, &node, value, mv);
        Some(value)
    }

    #[inline(always)]
    fn node_info<const IS_PV: bool>(
        &mut self,
        position: &Position,
        tt_entry: Option<Entry>,
        ply: usize,
    ) -> NodeInfo {
        let in_check = position.is_check();
        let (raw_eval, static_eval) =
            if in_check { (NO_EVAL, NO_EVAL) } else { self.static_eval(position, tt_entry, ply) };
        self.stack[ply].static_eval = static_eval;
        self.stack[ply + 1].killer = None;
        self.stack[ply + 2].cutoffs = 0;
        let is_improving = ply >= 2 && static_eval > self.stack[ply - 2].static_eval;
        let was_pv = IS_PV || tt_entry.is_some_and(|entry| entry.was_pv);
        // A node that is pruned stores nothing later, and its evaluation would be lost.
        if tt_entry.is_none() && !in_check {
            self.store_tt(
                position,
                ply,
                Entry {
                    mv: None,
                    value: 0,
                    static_eval: raw_eval,
                    depth: 0,
                    bound: Bound::Unknown,
                    was_pv,
                },
            );
        }
        NodeInfo { tt_entry, raw_eval, static_eval, in_check, is_improving, was_pv }
    }

    /// The move loop. Returns the best value of the moves other than `excluded`, and the best move
    /// if it raised `alpha`.
    fn search_moves<const IS_PV: bool>(
        &mut self,
        position: &Position,
        mut params: SearchParams,
        node: &NodeInfo,
        excluded: Option<Move>,
    ) -> Option<(i32, Option<Move>)> {
        let SearchParams { depth, ply, .. } = params;
        let (tt_move, context) = (
            node.tt_entry.and_then(|tt_entry| tt_entry.mv),
            self.history_context(position, ply, true),
        );
        self.stack[ply].context = context;
        let is_tt_move_noisy = tt_move.is_some_and(|mv| is_noisy(position, mv));
        let mut picker = MovePicker::all(&self.move_stack, tt_move, self.stack[ply].killer);
        let (mut best, mut best_move, mut move_count) = (-INFINITE, None, 0);
        let mut searched_moves = ArrayVec::<Move, 32>::new();

        while let Some(mv) = picker.next(&mut self.move_stack, position, self.move_history, context)
        {
            if Some(mv) == excluded {
                continue;
            }
            move_count += 1;
            let next = position.play_unchecked(mv);
            self.prefetch(&next);
            let (is_quiet, gives_check) = (!is_noisy(position, mv), position.gives_check(mv));
            let history_score = if is_quiet {
                self.move_history.quiet(context, mv)
            } else {
                self.move_history.capture(position, mv)
            };
            let base_reduction = late_move_reduction(depth, move_count) - history_score / 48;

            let reduced_depth = (depth - base_reduction / ONE_PLY).max(0);
            let info = MoveInfo { mv, is_quiet, gives_check, history_score, reduced_depth };

            // On the principal variation, pruning could drop the only defence and give a wild score.
            if !IS_PV && !is_loss(best) && !self.is_exhaustive {
                // Late move pruning.
                if move_count >= (4 + depth * depth) / (2 - i32::from(node.is_improving)) {
                    picker.skip_quiets();
                }
                if self.is_pruned(position, params, node, info) {
                    continue;
                }
            }

            let mut extension = 0;
            if Some(mv) == tt_move && excluded.is_none() {
                match self.singular_extension::<IS_PV>(position, params, node)? {
                    Singularity::Extend(plies) => extension = plies,
                    Singularity::MultiCut(value) => {
                        picker.finish(&mut self.move_stack);
                        return Some((value, None));
                    }
                }
            }
            // Check extension, for checks that lose no material.
            if gives_check
                && extension == 0
                && ply < 2 * self.root_depth as usize
                && position.exchange_at_least(mv, 0)
            {
                extension = 1;
            }

            let mut reduction = 0;
            if depth >= 2 && move_count > 1 + i32::from(IS_PV) && !self.is_exhaustive {
                let further = self.further_reduction::<IS_PV>(params, node, info, is_tt_move_noisy);
                reduction = (base_reduction + further) / ONE_PLY;
            }

            self.make_move(position, Some(mv), &next, ply)?;
            let value =
                self.search_child::<IS_PV>(&next, params, depth - 1 + extension, reduction, best)?;
            self.unmake_move();

            best = best.max(value);
            if value > params.alpha {
                (params.alpha, best_move) = (value, Some(mv));
                if IS_PV {
                    self.update_pv(mv, ply);
                }
                if value >= params.beta {
                    self.stack[ply].cutoffs += 1;
                    self.update_history(position, params, context, mv, &searched_moves);
                    break;
                }
            }
            _ = searched_moves.try_push(mv);
        }
        picker.finish(&mut self.move_stack);

        if move_count == 0 {
            best = match excluded {
                Some(_) => params.alpha,
                None if node.in_check => mated_at(ply),
                None => DRAW,
            };
        }
        Some((best, best_move))
    }

    /// The value of the move that led to `next`. Every move but the first is searched with a null
    /// window, at a reduced depth if there is a reduction, and searched again only if it beats
    /// `alpha`. `best` is the best value of the moves before it.
    #[inline(always)]
    pub(super) fn search_child<const IS_PV: bool>(
        &mut self,
        next: &Position,
        params: SearchParams,
        mut depth: i32,
        reduction: i32,
        best: i32,
    ) -> Option<i32> {
        let reduced = (depth - reduction).max(1);
        if reduced < depth {
            self.stack[params.ply + 1].reduction = depth - reduced;
            let value = -self.search::<false>(next, params.null_window(reduced, true))?;
            self.stack[params.ply + 1].reduction = 0;
            if value <= params.alpha {
                return Some(value);
            }
            if params.ply > 0 {
                depth += i32::from(value > best + 40 + 4 * depth) - i32::from(value < best + depth);
            }
        }
        if !(IS_PV && best == -INFINITE) {
            let value =
                -self.search::<false>(next, params.null_window(depth, !params.is_cut_node))?;
            if !IS_PV || value <= params.alpha {
                return Some(value);
            }
        }
        Some(-self.search::<true>(
            next,
            SearchParams { alpha: -params.beta, ..params.null_window(depth, false) },
        )?)
    }

    /// Singular extension: tests whether the move from the transposition table is the only good
    /// one, by a shallow search that excludes it.
    fn singular_extension<const IS_PV: bool>(
        &mut self,
        position: &Position,
        params: SearchParams,
        node: &NodeInfo,
    ) -> Option<Singularity> {
        let is_eligible =
            params.depth >= 5 && params.ply < 2 * self.root_depth as usize && !self.is_exhaustive;
        let Some(tt_entry) = node.tt_entry.filter(|tt_entry| {
            is_eligible
                && tt_entry.depth + 3 >= params.depth
                && matches!(tt_entry.bound, Bound::Lower | Bound::Exact)
                && tt_entry.value.abs() < MAX_EVALUATION / 2
        }) else {
            return Some(Singularity::Extend(0));
        };
        let beta = tt_entry.value - params.depth;
        let verification =
            SearchParams { alpha: beta - 1, beta, depth: (params.depth - 1) / 2, ..params };
        let (others_value, _) =
            self.search_moves::<false>(position, verification, node, tt_entry.mv)?;
        Some(if others_value < beta {
            // A move that is far better than the others gets up to two plies more.
            let is_quiet = tt_entry.mv.is_some_and(|mv| !is_noisy(position, mv));
            let lead = if !IS_PV && params.ply < self.root_depth as usize {
                beta - others_value
            } else {
                0
            };
            Singularity::Extend(1 + i32::from(lead > 18) + i32::from(lead > 80 && is_quiet))
        } else if beta >= params.beta && !IS_PV {
            Singularity::MultiCut(beta)
        } else {
            Singularity::Extend(-2 * i32::from(tt_entry.value >= params.beta || params.is_cut_node))
        })
    }

    #[inline(always)]
    pub(super) fn store_result(
        &mut self,
        position: &Position,
        params: SearchParams,
        node: &NodeInfo,
        value: i32,
        mv: Option<Move>,
    ) {
        let bound = match value {
            _ if value >= params.beta => Bound::Lower,
            _ if value > params.alpha => Bound::Exact,
            _ => Bound::Upper,
        };
        let tt_entry = Entry {
            mv,
            value,
            static_eval: node.raw_eval,
            depth: params.depth,
            bound,
            was_pv: node.was_pv,
        };
        self.store_tt(position, params.ply, tt_entry);
    }
}

/// What the search without the move from the transposition table has shown.
enum Singularity {
    /// Extend that move by this many plies. The number is negative if another move does as well.
    Extend(i32),
    /// Another move also reaches `beta`, so the node fails high with this value.
    MultiCut(i32),
}
