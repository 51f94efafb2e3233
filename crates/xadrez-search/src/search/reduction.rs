//! Late move reductions: how much less deeply the moves that are unlikely to be best are searched.

use super::{
    SearchThread,
    node::{NodeInfo, SearchParams},
    pruning::MoveInfo,
};
use crate::Evaluator;

/// Reductions are computed in fractions of a ply, and this many make one ply.
pub(super) const ONE_PLY: i32 = 256;

/// Sixteen times the natural logarithm, from a series, so that it is the same on every machine.
const LOGARITHMS: [i32; 64] = {
    let (mut table, mut sum, mut number) = ([0; 64], 0.0, 2);
    while number < 64 {
        sum += 1.0 / (number as f64 - 0.5);
        table[number] = (16.0 * sum + 0.5) as i32;
        number += 1;
    }
    table
};

/// The late move reduction for the move at this place in the order, in units of [`ONE_PLY`].
#[inline]
pub(super) fn late_move_reduction(depth: i32, move_count: i32) -> i32 {
    let logarithm = |of: i32| LOGARITHMS[of.clamp(0, 63) as usize];
    220 + logarithm(depth) * logarithm(move_count) * 38 / 96
}

impl<E: Evaluator> SearchThread<'_, E> {
    /// What the kind of node and of move add to the reduction, in units of [`ONE_PLY`].
    #[inline(always)]
    pub(super) fn further_reduction<const IS_PV: bool>(
        &self,
        params: SearchParams,
        node: &NodeInfo,
        info: MoveInfo,
        is_tt_move_noisy: bool,
    ) -> i32 {
        let terms = [
            (params.is_cut_node, 256),
            (!node.is_improving, 128),
            (info.is_quiet && is_tt_move_noisy, 200),
            // Several of the moves before this one were refuted.
            (self.stack[params.ply + 1].cutoffs > 2, 200),
            (IS_PV, -128),
            (node.was_pv, -256),
            (info.gives_check, -256),
            (!info.is_quiet, -256),
            (Some(info.mv) == self.stack[params.ply].killer, -200),
        ];
        terms.map(|(applies, amount)| amount * i32::from(applies)).iter().sum::<i32>()
            - node.uncertainty().min(128) * 5 / 4
    }

    /// The plies to add to a reduced node, now that it is known what the last move has gained for
    /// its side. A good move gets one back, and a bad one loses another.
    #[inline(always)]
    pub(super) fn hindsight(&self, params: SearchParams, gain: i32) -> i32 {
        let reduction = self.stack[params.ply].reduction;
        i32::from(reduction >= 3 && gain > 0)
            - i32::from(reduction >= 1 && params.depth >= 2 && gain < -120)
    }
}
