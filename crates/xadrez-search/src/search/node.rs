//! What the search knows of one node.

use crate::transposition::Entry;

/// The window, depth and ply with which a node is searched.
#[derive(Clone, Copy)]
pub(super) struct SearchParams {
    pub(super) alpha: i32,
    pub(super) beta: i32,
    pub(super) depth: i32,
    pub(super) ply: usize,
    /// Whether the node is expected to fail high.
    pub(super) is_cut_node: bool,
}

impl SearchParams {
    /// The parameters of a null-window search of a child, which tests whether its move beats
    /// `alpha`.
    #[inline]
    pub(super) fn null_window(self, depth: i32, is_cut_node: bool) -> Self {
        Self { alpha: -self.alpha - 1, beta: -self.alpha, depth, ply: self.ply + 1, is_cut_node }
    }
}

/// What is known of a node before any move is tried.
#[derive(Clone, Copy)]
pub(super) struct NodeInfo {
    pub(super) tt_entry: Option<Entry>,
    /// As the evaluator gave it, which is what the transposition table keeps.
    pub(super) raw_eval: i32,
    pub(super) static_eval: i32,
    pub(super) in_check: bool,
    /// Whether the static evaluation is higher than it was two plies ago.
    pub(super) is_improving: bool,
    /// Whether it is on the principal variation, or has been.
    pub(super) was_pv: bool,
}

impl NodeInfo {
    /// How far the evaluation was corrected, which shows how little it can be trusted here.
    #[inline]
    pub(super) fn uncertainty(&self) -> i32 {
        (self.static_eval - self.raw_eval).abs()
    }
}
