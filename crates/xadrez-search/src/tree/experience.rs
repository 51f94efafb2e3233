//! What a thread has learnt: which moves tend to refute.

use xadrez_board::{Color, Move, Position, Role};

/// Every tally stays within this, either way.
const LIMIT: i32 = 16_384;
/// A piece and the square that it moves to; the last stands for a pass or no move.
const ARRIVALS: usize = 12 * 64 + 1;

/// A move as the piece and the square that it reaches.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Arrival(u16);

impl Arrival {
    pub(super) const NONE: Self = Self(ARRIVALS as u16 - 1);

    #[inline(always)]
    pub(super) fn of(color: Color, mv: Move) -> Self {
        Self(((color.index() * 6 + mv.role().index()) * 64 + mv.to().index()) as u16)
    }

    #[inline(always)]
    fn index(self) -> usize {
        usize::from(self.0)
    }
}

/// What bears on the merit of a quiet move besides the move.
#[derive(Clone, Copy)]
pub(super) struct Context {
    pub(super) turn: Color,
    /// The opponent's last move, and the mover's own before it.
    pub(super) earlier: [Arrival; 2],
}

pub(crate) struct Experience {
    /// By side, origin and destination.
    quiets: Vec<i16>,
    /// By an earlier arrival and this one.
    sequels: Vec<i16>,
    /// By arrival and victim.
    captures: Vec<i16>,
}

/// Moves a tally by `bonus`, the less the nearer it is to the limit on that side.
#[inline(always)]
fn nudge(tally: &mut i16, bonus: i32) {
    let old = i32::from(*tally);
    *tally = (old + bonus - old * bonus.abs() / LIMIT) as i16;
}

#[inline(always)]
fn quiet_index(turn: Color, mv: Move) -> usize {
    (turn.index() * 64 + mv.from().index()) * 64 + mv.to().index()
}

#[inline(always)]
fn sequel_indexes(context: Context, mv: Move) -> [usize; 2] {
    context
        .earlier
        .map(|earlier| earlier.index() * ARRIVALS + Arrival::of(context.turn, mv).index())
}

#[inline(always)]
fn capture_index(position: &Position, mv: Move) -> usize {
    Arrival::of(position.turn(), mv).index() * 6
        + position.captured(mv).unwrap_or(Role::King).index()
}

impl Experience {
    pub(crate) fn new() -> Self {
        Self {
            quiets: vec![0; 2 * 64 * 64],
            sequels: vec![0; ARRIVALS * ARRIVALS],
            captures: vec![0; ARRIVALS * 6],
        }
    }

    #[inline(always)]
    pub(super) fn quiet(&self, context: Context, mv: Move) -> i32 {
        let [first, second] = sequel_indexes(context, mv).map(|at| i32::from(self.sequels[at]));
        i32::from(self.quiets[quiet_index(context.turn, mv)]) + first + second
    }

    #[inline]
    pub(super) fn reward_quiet(&mut self, context: Context, mv: Move, bonus: i32) {
        nudge(&mut self.quiets[quiet_index(context.turn, mv)], bonus);
        for index in sequel_indexes(context, mv) {
            nudge(&mut self.sequels[index], bonus);
        }
    }

    #[inline(always)]
    pub(super) fn capture(&self, position: &Position, mv: Move) -> i32 {
        i32::from(self.captures[capture_index(position, mv)])
    }

    #[inline]
    pub(super) fn reward_capture(&mut self, position: &Position, mv: Move, bonus: i32) {
        nudge(&mut self.captures[capture_index(position, mv)], bonus);
    }
}
