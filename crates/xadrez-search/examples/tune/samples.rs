//! Quiet positions from games, each as the weights that count in it and the game's result.

use std::ops::Range;

use fastrand::Rng;
use xadrez_board::{Color, Move, Outcome, Position};
use xadrez_pgn::Game;

use crate::{
    exchange, pawns, pieces, stage,
    terms::{Tally, Term, WEIGHT_COUNT},
};

/// The first plies are theory, and repeat from game to game.
const FIRST_PLY: usize = 12;
/// Neighbouring positions say much the same, so one in so many is taken.
const SPACING: u32 = 2;

pub(crate) struct Sample {
    pub(crate) counts: Range<usize>,
    /// The share of the opening's values in the blend.
    pub(crate) opening: f32,
    /// What a lead is multiplied by, for each side.
    pub(crate) winnability: [f32; 2],
    /// White's points.
    pub(crate) result: f32,
}

#[derive(Default)]
pub(crate) struct Samples {
    pub(crate) all: Vec<Sample>,
    /// A weight's index and how often it counts.
    pub(crate) counts: Vec<(u16, i16)>,
}

struct Counts([i16; WEIGHT_COUNT]);

impl Tally for Counts {
    fn add(&mut self, term: Term, index: usize, count: i32) {
        self.0[term.start + index] += count as i16;
    }
}

/// Whether the search would evaluate the position as it stands, and the player saw no tactics either.
fn is_quiet(position: &Position, played: Move) -> bool {
    !position.is_check()
        && exchange::first_gain(position, played) == 0
        && !position.legal_captures().iter().any(|&mv| exchange::gains_at_least(position, mv, 1))
}

impl Samples {
    pub(crate) fn add_game(&mut self, game: &Game, random: &mut Rng) {
        let result = match game.outcome() {
            Some(Outcome::Win(winner)) => f32::from(winner == Color::White),
            Some(Outcome::Draw) => 0.5,
            None => return,
        };
        let mut position = *game.start();
        for (ply, mv) in game.plies().map_while(|ply| ply.to_move()).enumerate() {
            if ply >= FIRST_PLY && random.u32(..SPACING) == 0 && is_quiet(&position, mv) {
                self.add(&position, result);
            }
            position.advance_unchecked(mv);
        }
    }

    fn add(&mut self, position: &Position, result: f32) {
        let (mut counts, start) = (Counts([0; WEIGHT_COUNT]), self.counts.len());
        pawns::tally_pawns(
            position.board(),
            Color::ALL.map(|color| position.king(color)),
            &mut counts,
        );
        pieces::tally_pieces(position, &mut counts);
        self.counts.extend((0..).zip(counts.0).filter(|&(_, count)| count != 0));
        self.all.push(Sample {
            counts: start..self.counts.len(),
            opening: stage::phase(position.board()) as f32 / stage::OPENING as f32,
            winnability: Color::ALL
                .map(|color| stage::winnability(position, color) as f32 / stage::WINNABLE as f32),
            result,
        });
    }
}
