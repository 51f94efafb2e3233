//! The evaluation's terms. Each is an array of weights, and the arrays lie end to end.

/// Where a term's weights are among all weights.
#[derive(Clone, Copy)]
pub(crate) struct Term {
    pub(crate) start: usize,
    pub(crate) length: usize,
}

/// Receives the weights that apply to a position. The evaluation sums them, and a trace for tuning
/// counts them.
pub(crate) trait Accumulator {
    /// Counts one weight `count` times, for White if positive.
    fn add(&mut self, term: Term, index: usize, count: i32);
}

macro_rules! terms {
    ($start:expr;) => {
        pub(crate) const WEIGHT_COUNT: usize = $start;
    };
    ($start:expr; $(#[$doc:meta])* $name:ident $length:expr, $($rest:tt)*) => {
        $(#[$doc])*
        pub(crate) const $name: Term = Term { start: $start, length: $length };
        terms!($name.start + $name.length; $($rest)*);
    };
}

macro_rules! named_terms {
    ($($(#[$doc:meta])* $name:ident: $length:expr,)*) => {
        terms!(0; $($(#[$doc])* $name $length,)*);
        #[cfg(feature = "tuning")]
        pub(crate) const TERMS: &[(&str, Term)] = &[$((stringify!($name), $name),)*];
    };
}

// Ranks and squares are seen from the owner's side.
named_terms! {
    /// By role.
    MATERIAL: 5,
    TEMPO: 1,
    /// By role and square, mirrored so that the owner's king is on the kingside.
    PLACEMENT: 6 * 64,
    /// By role from the knight, and the number of squares not guarded by a pawn.
    MOBILITY: 4 * 28,
    /// By role from the knight, and distance.
    NEAR_OWN_KING: 4 * 8,
    NEAR_ENEMY_KING: 4 * 8,
    /// By role from the knight: counted once for each pawn of the owner.
    WITH_PAWNS: 4,
    BISHOP_PAIR: 1,
    /// For each own pawn on the bishop's colour: free, or blocked.
    BISHOP_PAWNS: 2,
    /// Knight or bishop, and whether a pawn guards it.
    OUTPOST: 2 * 2,
    MINOR_BEHIND_PAWN: 1,
    /// Half open, or open.
    ROOK_FILE: 2,
    /// By role.
    PINNED: 5,

    /// By distance from the edge, and whether the file is half open.
    ISOLATED: 4 * 2,
    DOUBLED: 4,
    /// By whether the file is half open.
    BACKWARD: 2,
    /// By rank.
    PHALANX: 8,
    SUPPORTED: 8,
    CANDIDATE: 8,
    PASSED: 8,
    PASSED_SUPPORTED: 8,
    /// By rank: counted for each step between the king and the square ahead of the pawn.
    PASSED_OWN_KING: 8,
    PASSED_ENEMY_KING: 8,
    /// By rank.
    PASSED_BLOCKED: 8,
    PASSED_STOP_SAFE: 8,
    PASSED_PATH_SAFE: 8,
    PASSED_ROOK_BEHIND: 8,
    /// The enemy has only pawns, and the king is outside the pawn's square.
    PASSED_UNSTOPPABLE: 1,

    /// For the three files at the king: by distance from the edge, and the rank of the nearest own
    /// pawn, or 0.
    SHELTER: 4 * 8,
    /// The same for the nearest enemy pawn, and whether it is blocked.
    STORM: 2 * 4 * 8,
    /// By role from the knight: for each attacked square near the enemy king.
    KING_ZONE_ATTACK: 4,
    /// By whether there is a queen, and the number of pieces that attack there.
    KING_ATTACKERS: 2 * 6,
    /// By whether there is a queen, and the number of attacked squares that only the king guards.
    KING_WEAK_SQUARES: 2 * 6,
    /// By whether there is a queen, and role from the knight.
    SAFE_CHECK: 2 * 4,
    UNSAFE_CHECK: 4,
    /// For each square from which a queen could see the king through enemy pieces, if there is one.
    KING_EXPOSURE: 1,

    /// By the attacker's role, the victim's role, and whether the victim is guarded.
    THREAT: 6 * 5 * 2,
    PAWN_PUSH_THREAT: 1,
    /// For each safe central square behind own pawns.
    SPACE: 1,
}
