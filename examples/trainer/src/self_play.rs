//! One game of the search against itself.

use std::ops::RangeInclusive;

use fastrand::Rng;
use xadrez_board::{Color, Outcome, Score};
use xadrez_draw::{History, Rules};
use xadrez_search::Evaluator;

use crate::label::Labeller;

const RANDOM_PLIES: RangeInclusive<usize> = 8..=12;
/// A game whose random opening leaves a larger lead, in centipawns, teaches little.
const MOST_OPENING_LEAD: i32 = 600;
/// A game is won once one side has led by so much for so many plies.
const WINNING_LEAD: (i32, usize) = (1800, 6);
/// From [`FIRST_DRAWN_PLY`] on, it is drawn once neither has led by more than this for so many plies.
const DRAWN_LEAD: (i32, usize) = (8, 16);
const FIRST_DRAWN_PLY: usize = 80;

/// Plays a game, and returns its outcome; `None` if its opening is of no use.
pub(crate) fn play<E: Evaluator>(labeller: &mut Labeller<E>, random: &mut Rng) -> Option<Outcome> {
    let mut history = History::default();
    for _ in 0..random.usize(RANDOM_PLIES) {
        history.play_unchecked(random.choice(history.position().legal_moves())?);
    }
    // White's lead at each ply.
    let mut leads = Vec::new();
    loop {
        if let Some(outcome) =
            history.status(Rules::Online).outcome().or_else(|| adjudicate(&leads))
        {
            return Some(outcome);
        }
        let (turn, (best, score)) = (history.position().turn(), labeller.search(&history)?);
        let centipawns = match score {
            Score::Centipawns(centipawns) => centipawns,
            // A claim of mate is a proof.
            Score::Mate(moves) => return Some(Outcome::Win(if moves > 0 { turn } else { !turn })),
        };
        if leads.is_empty() && centipawns.abs() > MOST_OPENING_LEAD {
            return None;
        }
        leads.push(if turn == Color::White { centipawns } else { -centipawns });
        history.play_unchecked(best);
    }
}

fn adjudicate(leads: &[i32]) -> Option<Outcome> {
    let lasts = |plies: usize, holds: &dyn Fn(i32) -> bool| {
        leads.iter().rev().take_while(|&&lead| holds(lead)).take(plies).count() == plies
    };
    let ((winning, plies_won), (drawn, plies_drawn)) = (WINNING_LEAD, DRAWN_LEAD);
    if lasts(plies_won, &|lead| lead >= winning) {
        Some(Outcome::Win(Color::White))
    } else if lasts(plies_won, &|lead| lead <= -winning) {
        Some(Outcome::Win(Color::Black))
    } else {
        (leads.len() >= FIRST_DRAWN_PLY && lasts(plies_drawn, &|lead| lead.abs() <= drawn))
            .then_some(Outcome::Draw)
    }
}
