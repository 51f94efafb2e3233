//! Quiet positions from games, each as the weights that count in it and the game's result.

use std::ops::Range;

use fastrand::Rng;
use xadrez_board::{Color, Move, Outcome, Position};
use xadrez_pgn::Game;
use xadrez_search::Trace;

/// The first plies are theory, and repeat from game to game.
const FIRST_PLY: usize = 12;
/// Neighbouring positions say much the same, so one in so many is taken.
const SPACING: u32 = 2;

pub(crate) struct Sample {
    pub(crate) coefficients: Range<usize>,
    /// The share of the middlegame values in the blend.
    pub(crate) phase: f32,
    /// For each side, what its advantage is multiplied by.
    pub(crate) scale_factor: [f32; 2],
    /// White's points.
    pub(crate) result: f32,
}

#[derive(Default)]
pub(crate) struct Samples {
    pub(crate) all: Vec<Sample>,
    /// A weight's index and how often it counts.
    pub(crate) coefficients: Vec<(u16, i16)>,
}

/// Whether the search would evaluate the position as it stands, and the player saw no tactics either.
fn is_quiet(position: &Position, played: Move) -> bool {
    !position.is_check()
        && !position.is_capture(played)
        && played.promotion().is_none()
        && !position.legal_captures().iter().any(|&mv| position.exchange_at_least(mv, 1))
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
        let (trace, start) = (Trace::new(position), self.coefficients.len());
        let coefficients = (0..).zip(trace.coefficients().iter().copied());
        self.coefficients.extend(coefficients.filter(|&(_, coefficient)| coefficient != 0));
        self.all.push(Sample {
            coefficients: start..self.coefficients.len(),
            phase: trace.phase(),
            scale_factor: Color::ALL.map(|color| trace.scale_factor(color)),
            result,
        });
    }
}
