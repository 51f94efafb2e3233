//! The built-in evaluation: a sum of weights, each with one value for the opening and one for the ending.

mod pawns;
mod pieces;
mod stage;
mod terms;
#[rustfmt::skip]
mod weights;

use std::fmt;

use stage::{OPENING, WINNABLE};
use terms::{Tally, Term, WEIGHT_COUNT};
use xadrez_board::{Bitboard, Color, Position, Role, Square, accelerated};

use crate::Evaluator;

const CACHE_BITS: u32 = 13;

#[inline(always)]
fn cache_index(white: Bitboard, black: Bitboard) -> usize {
    /// 2⁶⁴ divided by the golden ratio.
    const SPREAD: u64 = 0x9e37_79b9_7f4a_7c15;
    let mix = |bits: u64| (bits ^ bits >> 32).wrapping_mul(SPREAD);
    (mix(mix(white.0) ^ black.0) >> (64 - CACHE_BITS)) as usize
}

/// Both values of each weight in one number, so that one addition serves for both.
static PACKED: [i64; WEIGHT_COUNT] = {
    let (mut packed, mut index) = ([0; WEIGHT_COUNT], 0);
    while index < WEIGHT_COUNT {
        let (opening, ending) = weights::WEIGHTS[index];
        packed[index] = opening as i64 + ((ending as i64) << 32);
        index += 1;
    }
    packed
};

#[derive(Clone, Copy, Default)]
struct Sum(i64);

impl Tally for Sum {
    #[inline(always)]
    fn add(&mut self, term: Term, index: usize, count: i32) {
        debug_assert!(index < term.length);
        self.0 += PACKED[term.start + index] * i64::from(count);
    }
}

impl Sum {
    #[inline(always)]
    fn blend(self, phase: i32) -> i32 {
        let opening = self.0 as i32;
        let ending = ((self.0 - i64::from(opening)) >> 32) as i32;
        (opening * phase + ending * (OPENING - phase)) / OPENING
    }
}

/// The built-in evaluation: material, placement, mobility, pawn structure, king safety and threats,
/// tapered from the opening to the ending, with weights fitted to the results of master games.
///
/// ```
/// use xadrez_search::{Evaluator, Tapered};
///
/// let a_rook_up = "4k3/pppp4/8/8/8/8/PPPP4/4K2R w - - 0 1".parse()?;
/// assert!(Tapered::new().evaluate(&a_rook_up) > 400);
/// # Ok::<(), xadrez_board::FenError>(())
/// ```
#[derive(Clone)]
pub struct Tapered {
    /// Sums for pawns and kings, by each side's squares of them and the kings' alone.
    cache: Vec<([Bitboard; 3], Sum)>,
}

impl Tapered {
    /// An evaluator with an empty cache.
    pub fn new() -> Self {
        Self { cache: vec![Default::default(); 1 << CACHE_BITS] }
    }

    #[inline(always)]
    fn pawn_sum(&mut self, position: &Position) -> Sum {
        let board = position.board();
        let kings = board.by_role(Role::King);
        let [white, black] =
            Color::ALL.map(|color| board.by_color(color) & (board.by_role(Role::Pawn) | kings));
        let (key, sum) = &mut self.cache[cache_index(white, black)];
        if *key != [white, black, kings] {
            (*key, *sum) = ([white, black, kings], Sum::default());
            pawns::tally_pawns(board, Color::ALL.map(|color| position.king(color)), sum);
        }
        *sum
    }

    #[inline(always)]
    fn for_white(&mut self, position: &Position) -> i32 {
        let mut sum = self.pawn_sum(position);
        pieces::tally_pieces(position, &mut sum);
        let value = sum.blend(stage::phase(position.board()));
        let leader = if value > 0 { Color::White } else { Color::Black };
        let value = value + pawns::sign(leader) * cornering(position, leader);
        value * stage::winnability(position, leader) / WINNABLE
    }
}

/// Masters resign before they are mated, so their games do not show how a lone king is: by driving
/// it to a corner, with a single bishop to one of its colour.
#[inline(always)]
fn cornering(position: &Position, leader: Color) -> i32 {
    let board = position.board();
    let pieces = board.by_color(leader) - board.by_role(Role::Pawn);
    if board.by_color(!leader).has_several() || !pieces.has_several() {
        return 0;
    }
    let king = position.king(!leader);
    let steps = |to: Square| {
        (king.file().index().abs_diff(to.file().index())
            + king.rank().index().abs_diff(to.rank().index())) as i32
    };
    let shade =
        board.by_role(Role::Bishop).single().filter(|_| pieces.len() == 3).map(Square::is_light);
    let corners = [Square::A1, Square::H1, Square::A8, Square::H8].into_iter();
    let to_corner =
        corners.filter(|corner| shade.is_none_or(|is_light| corner.is_light() == is_light));
    600 - 50 * to_corner.map(steps).min().unwrap_or(0) - 15 * steps(position.king(leader))
}

impl Evaluator for Tapered {
    fn evaluate(&mut self, position: &Position) -> i32 {
        pawns::sign(position.turn())
            * accelerated(
                #[inline(always)]
                || self.for_white(position),
            )
    }
}

impl Default for Tapered {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Tapered {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Tapered").finish_non_exhaustive()
    }
}
