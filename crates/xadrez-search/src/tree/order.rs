//! Handing out a node's moves, likeliest first, and doing no work for those that are never reached.

use xadrez_board::{Bitboard, Move, Position, Rank, Role, attacks};

use super::experience::{Context, Experience};
use crate::exchange::{first_gain, gains_at_least};

/// The moves of all nodes on the present line, each with its merit. They are kept off the call
/// stack, which may be small.
pub(super) type Pool = Vec<(i32, Move)>;

/// Whether a move captures or queens.
#[inline(always)]
pub(super) fn is_noisy(position: &Position, mv: Move) -> bool {
    position.is_capture(mv) | (mv.promotion() == Some(Role::Queen))
}

/// For each role, the squares from which it would attack the other king.
#[inline(always)]
fn checking_squares(position: &Position) -> [Bitboard; 6] {
    let (them, occupied) = (!position.turn(), position.board().occupied());
    let king = position.king(them);
    let (diagonal, straight) = (attacks::bishop(king, occupied), attacks::rook(king, occupied));
    [
        attacks::pawn(them, king),
        attacks::knight(king),
        diagonal,
        straight,
        diagonal | straight,
        Bitboard::EMPTY,
    ]
}

/// Lifts a quiet check that loses nothing above all other quiet moves but the killer.
const CHECK_MERIT: i32 = 1 << 17;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    Hint,
    ListNoisy,
    GoodNoisy,
    Quiet,
    BadNoisy,
}

/// Its part of the pool runs from `start`: the noisy moves that lose material, then used slots,
/// then from `next` to `end` the moves that are still to come.
pub(super) struct Picker {
    stage: Stage,
    hint: Option<Move>,
    killer: Option<Move>,
    wants_quiet: bool,
    wants_checks: bool,
    wants_bad: bool,
    start: usize,
    bad_end: usize,
    next: usize,
    end: usize,
}

impl Picker {
    /// Every legal move. `hint` must be legal.
    #[inline]
    pub(super) fn all(pool: &Pool, hint: Option<Move>, killer: Option<Move>) -> Self {
        let start = pool.len();
        Self {
            stage: Stage::Hint,
            hint,
            killer,
            wants_quiet: true,
            wants_checks: true,
            wants_bad: true,
            start,
            bad_end: start,
            next: start,
            end: start,
        }
    }

    /// The hint, the noisy moves that lose no material, and perhaps the quiet checks that lose none.
    #[inline]
    pub(super) fn forcing(pool: &Pool, hint: Option<Move>, wants_checks: bool) -> Self {
        Self { wants_quiet: false, wants_checks, wants_bad: false, ..Self::all(pool, hint, None) }
    }

    /// Leaves out the remaining quiet moves, but for safe checks.
    #[inline]
    pub(super) fn skip_quiet(&mut self) {
        self.wants_quiet = false;
    }

    /// Gives its part of the pool back.
    #[inline]
    pub(super) fn finish(self, pool: &mut Pool) {
        pool.truncate(self.start);
    }

    #[inline]
    pub(super) fn next(
        &mut self,
        pool: &mut Pool,
        position: &Position,
        experience: &Experience,
        context: Context,
    ) -> Option<Move> {
        if self.stage == Stage::Hint {
            self.stage = Stage::ListNoisy;
            if self.hint.is_some() {
                return self.hint;
            }
        }
        if self.stage == Stage::ListNoisy {
            self.list_noisy(pool, position, experience);
            self.stage = Stage::GoodNoisy;
        }
        if self.stage == Stage::GoodNoisy {
            while let Some(mv) = self.take_best(pool) {
                if gains_at_least(position, mv, 0) {
                    return Some(mv);
                }
                pool[self.bad_end].1 = mv;
                self.bad_end += 1;
            }
            if self.wants_quiet || self.wants_checks {
                self.list_quiet(pool, position, experience, context);
            }
            self.stage = Stage::Quiet;
        }
        if self.stage == Stage::Quiet {
            if (self.wants_quiet || self.wants_checks)
                && let Some(mv) = self.take_best(pool)
                && (self.wants_quiet || pool[self.next - 1].0 > CHECK_MERIT / 2)
            {
                return Some(mv);
            }
            (self.stage, self.next) = (Stage::BadNoisy, self.start);
        }
        self.next += 1;
        (self.wants_bad && self.next <= self.bad_end).then(|| pool[self.next - 1].1)
    }

    #[inline(never)]
    fn list_noisy(&mut self, pool: &mut Pool, position: &Position, experience: &Experience) {
        let mut add = |moves: &[Move]| {
            for &mv in moves.iter().filter(|&&mv| Some(mv) != self.hint && is_noisy(position, mv)) {
                pool.push((32 * first_gain(position, mv) + experience.capture(position, mv), mv));
            }
        };
        add(&position.legal_captures());
        let (board, us) = (position.board(), position.turn());
        let promoting = board.by_piece(Role::Pawn.of(us)) & Rank::Seventh.relative_to(us);
        if promoting.any() {
            add(&position.legal_moves_between(promoting, !board.occupied()));
        }
        self.end = pool.len();
    }

    #[inline(never)]
    fn list_quiet(
        &mut self,
        pool: &mut Pool,
        position: &Position,
        experience: &Experience,
        context: Context,
    ) {
        let (checks, mut targets) =
            (checking_squares(position), !position.board().by_color(!position.turn()));
        if !self.wants_quiet {
            targets &= checks[Role::Knight.index()] | checks[Role::Queen.index()];
        }
        for &mv in &position.legal_moves_between(Bitboard::ALL, targets) {
            let is_check =
                checks[mv.role().index()].contains(mv.to()) && gains_at_least(position, mv, 0);
            if (is_check || self.wants_quiet) && Some(mv) != self.hint && !is_noisy(position, mv) {
                let merit = experience.quiet(context, mv) + CHECK_MERIT * i32::from(is_check);
                pool.push((if Some(mv) == self.killer { i32::MAX } else { merit }, mv));
            }
        }
        self.end = pool.len();
    }

    #[inline(always)]
    fn take_best(&mut self, pool: &mut Pool) -> Option<Move> {
        let rest = &mut pool[self.next..self.end];
        // Merit and index in one number, so that finding the greatest needs no branch.
        let ranks =
            rest.iter().enumerate().map(|(at, &(merit, _))| i64::from(merit) << 16 | at as i64);
        rest.swap(0, usize::from(ranks.max()? as u16));
        self.next += 1;
        Some(rest[0].1)
    }
}

#[cfg(test)]
mod tests {
    use super::{super::experience::Arrival, *};

    #[test]
    fn every_legal_move_comes_once() {
        let (experience, mut pool) = (Experience::new(), Pool::new());
        for seed in 0..2000 {
            let position = xadrez_testkit::random_position(seed);
            let mut legal = position.legal_moves().to_vec();
            let pick = |at: u64| legal.get(at as usize % 40).copied();
            let mut picker = Picker::all(&pool, pick(seed), pick(seed / 7));
            let context = Context { turn: position.turn(), earlier: [Arrival::NONE; 2] };
            let mut picked: Vec<_> =
                std::iter::from_fn(|| picker.next(&mut pool, &position, &experience, context))
                    .collect();
            picker.finish(&mut pool);
            picked.sort();
            legal.sort();
            assert_eq!(picked, legal, "{position}");
        }
    }
}
