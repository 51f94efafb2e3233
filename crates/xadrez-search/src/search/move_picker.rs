//! Staged move ordering: a node's moves are generated and scored only when they are needed.

use xadrez_board::{Bitboard, Move, Position, Rank, Role, attacks};

use super::history::{HistoryContext, MoveHistory};

/// The scored moves of all nodes on the current line. They are kept off the call stack, which may
/// be small.
pub(super) type MoveStack = Vec<(i32, Move)>;

/// Whether a move is a capture or a promotion to a queen.
#[inline]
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

/// Orders a quiet check that loses no material before all other quiet moves except the killer.
const CHECK_BONUS: i32 = 1 << 17;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    TtMove,
    GenerateNoisy,
    GoodNoisy,
    Quiet,
    BadNoisy,
}

/// Yields a node's moves, best first.
///
/// Its part of the move stack begins at `start`. Up to `bad_end` are the noisy moves that lose
/// material, and from `next` to `end` are the moves that have not been yielded yet.
pub(super) struct MovePicker {
    stage: Stage,
    tt_move: Option<Move>,
    killer: Option<Move>,
    wants_quiets: bool,
    wants_checks: bool,
    wants_bad_noisy: bool,
    start: usize,
    bad_end: usize,
    next: usize,
    end: usize,
}

impl MovePicker {
    /// Every legal move. `tt_move` must be legal.
    #[inline]
    pub(super) fn all(move_stack: &MoveStack, tt_move: Option<Move>, killer: Option<Move>) -> Self {
        let start = move_stack.len();
        Self {
            stage: Stage::TtMove,
            tt_move,
            killer,
            wants_quiets: true,
            wants_checks: true,
            wants_bad_noisy: true,
            start,
            bad_end: start,
            next: start,
            end: start,
        }
    }

    /// Only `tt_move`, the noisy moves that lose no material and, if wanted, the quiet checks that
    /// lose none.
    #[inline]
    pub(super) fn for_quiescence(
        move_stack: &MoveStack,
        tt_move: Option<Move>,
        wants_checks: bool,
    ) -> Self {
        Self {
            wants_quiets: false,
            wants_checks,
            wants_bad_noisy: false,
            ..Self::all(move_stack, tt_move, None)
        }
    }

    /// Skips the remaining quiet moves, except checks that lose no material.
    #[inline]
    pub(super) fn skip_quiets(&mut self) {
        self.wants_quiets = false;
    }

    /// Pops its moves off the move stack.
    #[inline]
    pub(super) fn finish(self, move_stack: &mut MoveStack) {
        move_stack.truncate(self.start);
    }

    #[inline]
    pub(super) fn next(
        &mut self,
        move_stack: &mut MoveStack,
        position: &Position,
        move_history: &MoveHistory,
        context: HistoryContext,
    ) -> Option<Move> {
        if self.stage == Stage::TtMove {
            self.stage = Stage::GenerateNoisy;
            if self.tt_move.is_some() {
                return self.tt_move;
            }
        }
        if self.stage == Stage::GenerateNoisy {
            self.generate_noisy(move_stack, position, move_history);
            self.stage = Stage::GoodNoisy;
        }
        if self.stage == Stage::GoodNoisy {
            while let Some(mv) = self.select_best(move_stack) {
                // A capture of a large piece, or with a good history, may lose a little.
                let score = if self.wants_bad_noisy { move_stack[self.next - 1].0 } else { 0 };
                if position.exchange_at_least(mv, -score.max(0) / 128) {
                    return Some(mv);
                }
                move_stack[self.bad_end].1 = mv;
                self.bad_end += 1;
            }
            if self.wants_quiets || self.wants_checks {
                self.generate_quiets(move_stack, position, move_history, context);
            }
            self.stage = Stage::Quiet;
        }
        if self.stage == Stage::Quiet {
            if (self.wants_quiets || self.wants_checks)
                && let Some(mv) = self.select_best(move_stack)
                && (self.wants_quiets || move_stack[self.next - 1].0 > CHECK_BONUS / 2)
            {
                return Some(mv);
            }
            (self.stage, self.next) = (Stage::BadNoisy, self.start);
        }
        self.next += 1;
        (self.wants_bad_noisy && self.next <= self.bad_end).then(|| move_stack[self.next - 1].1)
    }

    #[inline(never)]
    fn generate_noisy(
        &mut self,
        move_stack: &mut MoveStack,
        position: &Position,
        move_history: &MoveHistory,
    ) {
        let mut add = |moves: &[Move]| {
            for &mv in
                moves.iter().filter(|&&mv| Some(mv) != self.tt_move && is_noisy(position, mv))
            {
                move_stack.push((
                    32 * position.material_gain(mv) + move_history.capture(position, mv),
                    mv,
                ));
            }
        };
        add(&position.legal_captures());
        let (board, us) = (position.board(), position.turn());
        let promoting = board.by_piece(Role::Pawn.of(us)) & Rank::Seventh.relative_to(us);
        if promoting.any() {
            add(&position.legal_moves_between(promoting, !board.occupied()));
        }
        self.end = move_stack.len();
    }

    #[inline(never)]
    fn generate_quiets(
        &mut self,
        move_stack: &mut MoveStack,
        position: &Position,
        move_history: &MoveHistory,
        context: HistoryContext,
    ) {
        let (checks, mut targets) =
            (checking_squares(position), !position.board().by_color(!position.turn()));
        if !self.wants_quiets {
            targets &= checks[Role::Knight.index()] | checks[Role::Queen.index()];
        }
        for &mv in &position.legal_moves_between(Bitboard::ALL, targets) {
            let is_check =
                checks[mv.role().index()].contains(mv.to()) && position.exchange_at_least(mv, 0);
            if (is_check || self.wants_quiets)
                && Some(mv) != self.tt_move
                && !is_noisy(position, mv)
            {
                let score = move_history.quiet(context, mv) + CHECK_BONUS * i32::from(is_check);
                move_stack.push((if Some(mv) == self.killer { i32::MAX } else { score }, mv));
            }
        }
        self.end = move_stack.len();
    }

    #[inline(always)]
    fn select_best(&mut self, move_stack: &mut MoveStack) -> Option<Move> {
        let rest = &mut move_stack[self.next..self.end];
        // The score and the index share one number, so that finding the maximum needs no branch.
        let keys =
            rest.iter().enumerate().map(|(at, &(score, _))| i64::from(score) << 16 | at as i64);
        rest.swap(0, usize::from(keys.max()? as u16));
        self.next += 1;
        Some(rest[0].1)
    }
}

#[cfg(test)]
mod tests {
    use proptest::{option, prelude::*, sample::Index};
    use xadrez_testkit::{property_config, strategy};

    use super::*;

    #[test]
    fn every_legal_move_comes_once() {
        let history = MoveHistory::new();
        let choice = || option::of(any::<Index>());
        let cases = (strategy::position(), choice(), choice());
        proptest!(property_config(2000), |((position, tt_move, killer) in cases)| {
            let (mut legal, mut stack) = (position.legal_moves().to_vec(), MoveStack::new());
            let pick = |at: Option<Index>| at.filter(|_| !legal.is_empty()).map(|at| *at.get(&legal));
            let mut picker = MovePicker::all(&stack, pick(tt_move), pick(killer));
            let context = HistoryContext { turn: position.turn(), ..HistoryContext::NONE };
            let next = || picker.next(&mut stack, &position, &history, context);
            let mut picked: Vec<_> = std::iter::from_fn(next).collect();
            picker.finish(&mut stack);
            picked.sort();
            legal.sort();
            prop_assert_eq!(picked, legal);
            prop_assert!(stack.is_empty());
        });
    }
}
