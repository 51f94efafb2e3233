//! Looking for a position along a line, and giving up once it cannot come.

use xadrez_board::{Board, Position, accelerated};

use super::{LastingTest, PositionTest, Test};
use crate::{Bounds, line::LinePosition};

/// Material changes only with a capture or a pawn move, so it is not counted after other moves.
#[inline(always)]
fn may_come_within(bounds: &Bounds, position: &Position) -> bool {
    bounds.keeps_home_pawns(position.board())
        && (position.halfmove_clock() > 0 || bounds.has_enough_material(position.board()))
}

#[inline(always)]
fn is_placement<P: LinePosition>(board: &Board, position: &P) -> bool {
    position.board().occupied() == board.occupied() && position.board() == board
}

impl Test {
    #[inline(always)]
    fn holds<P: LinePosition>(&self, position: &P) -> bool {
        match self {
            Self::Position(wanted, _) => position.as_chess().is_some_and(|it| it.repeats(wanted)),
            Self::Placement(board, _) => is_placement(board, position),
            Self::Turn(color) => position.turn() == *color,
            Self::Material(material) => material.matches(position.board()),
            Self::Pattern(pattern) => pattern.matches(position.board()),
            Self::Custom { test, is_flipped } => position
                .as_chess()
                .is_some_and(|it| if *is_flipped { test.0(&it.flipped()) } else { test.0(it) }),
        }
    }

    /// False only if the test holds neither in this position nor in any that can follow it.
    #[inline(always)]
    fn may_hold(&self, position: &Position) -> bool {
        match self {
            Self::Position(wanted, bounds) => {
                (wanted.castling_rights() - position.castling_rights()).is_empty()
                    && may_come_within(bounds, position)
            }
            Self::Placement(_, bounds) => may_come_within(bounds, position),
            Self::Material(material) => may_come_within(&material.0, position),
            Self::Pattern(pattern) => {
                pattern.0.iter().all(|term| term.may_hold_later(position.board()))
            }
            Self::Turn(_) | Self::Custom { .. } => true,
        }
    }
}

impl PositionTest {
    #[inline(always)]
    pub(super) fn holds<P: LinePosition>(&self, position: &P) -> bool {
        self.0.holds(
            #[inline(always)]
            |test, is_negated| test.holds(position) != is_negated,
        )
    }

    #[inline(always)]
    fn may_hold(&self, position: &Position) -> bool {
        self.0.holds(
            #[inline(always)]
            |test, is_negated| is_negated || test.may_hold(position),
        )
    }
}

impl LastingTest {
    /// The number of plies before the first position from which the test holds long enough.
    #[inline]
    pub(crate) fn find<P: LinePosition>(
        &self,
        start: &P,
        plies: impl Iterator<Item = P::Ply>,
    ) -> Option<usize> {
        let single = self.test.0.single();
        // The commonest tests get a loop of their own, free of the formula's.
        if let Some(Test::Pattern(pattern)) = single
            && let [term] = pattern.0[..]
        {
            self.scan(
                start,
                plies,
                #[inline(always)]
                move |position| term.holds(position.board()),
                #[inline(always)]
                move |position| term.may_hold_later(position.board()),
            )
        } else if let Some(test) = single {
            self.scan(
                start,
                plies,
                #[inline(always)]
                |position| test.holds(position),
                #[inline(always)]
                |position| test.may_hold(position),
            )
        } else {
            self.scan(
                start,
                plies,
                #[inline(always)]
                |position| self.test.holds(position),
                #[inline(always)]
                |position| self.test.may_hold(position),
            )
        }
    }

    #[inline(always)]
    fn scan<P: LinePosition>(
        &self,
        start: &P,
        plies: impl Iterator<Item = P::Ply>,
        holds: impl Fn(&P) -> bool,
        may_hold: impl Fn(&Position) -> bool,
    ) -> Option<usize> {
        let length = self.plies;
        accelerated(
            #[inline(always)]
            move || {
                let (mut position, mut plies, mut played, mut since) = (*start, plies, 0, 0);
                loop {
                    if !holds(&position) {
                        // In the variants, men may come back and pawns may begin on the first rank.
                        if position.as_chess().is_some_and(|it| !may_hold(it)) {
                            return None;
                        }
                        since = played + 1;
                    } else if played - since == length {
                        return Some(since);
                    }
                    position.advance_ply(plies.next()?);
                    played += 1;
                }
            },
        )
    }
}
