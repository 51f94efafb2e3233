//! The positions of a game's main line, with what is known of each.

use xadrez_board::{Color, Outcome, Ply, Score};
use xadrez_draw::{History, Rules};
use xadrez_pgn::Game;

use crate::{Assessment, Review, ReviewedMove, reviewed_move::one_ply_earlier};

/// After so many plies without a capture or a pawn move, a game is over.
const SEVENTY_FIVE_MOVES: u32 = 150;

pub(crate) struct MainLine<'a> {
    game: &'a Game,
    /// The only side that is judged.
    side: Option<Color>,
    /// By position.
    known: Vec<Option<Assessment>>,
}

impl<'a> MainLine<'a> {
    pub(crate) fn new(game: &'a Game, side: Option<Color>) -> Self {
        Self { game, side, known: vec![None; game.plies().count() + 1] }
    }

    /// Shows each position with its index, from the last to the first.
    pub(crate) fn for_each_back<E>(
        &self,
        mut visit: impl FnMut(usize, &History) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut parts = between_passes(self.game);
        for index in (0..=self.game.plies().count()).rev() {
            let Some(history) = parts.last_mut() else { break };
            visit(index, history)?;
            if !history.undo() {
                parts.pop();
            }
        }
        Ok(())
    }

    /// The review once the wanted positions are assessed, and any that never were.
    pub(crate) fn assess<E>(
        &mut self,
        is_wanted: impl Fn(usize) -> bool,
        mut assess: impl FnMut(&History) -> Result<Assessment, E>,
    ) -> Result<Review, E> {
        let (mut known, mut moves, mut later) =
            (std::mem::take(&mut self.known), Vec::new(), None::<(Ply, Score)>);
        self.for_each_back(|index, history| {
            let position = *history.position();
            // A repetition or fifty moves count as a draw only where they have ended the game.
            let is_claimed = later.is_none() && self.game.outcome() == Some(Outcome::Draw);
            let rules = if is_claimed { Rules::Online } else { Rules::Fide };
            // Beyond 75 moves the game is over anyway, and the search for repetitions would be slow.
            let status = match position.halfmove_clock() {
                SEVENTY_FIVE_MOVES.. => History::new(position).status(rules),
                _ => history.status(rules),
            };
            let best = match (status.outcome(), later, known[index].take()) {
                (Some(Outcome::Draw), ..) => Assessment::new(Score::Centipawns(0), &[]),
                (Some(Outcome::Win(_)), ..) => Assessment::new(Score::Mate(0), &[]),
                (None, Some((Ply::Move(mv), after)), _) if position.legal_move_count() == 1 => {
                    Assessment::new(one_ply_earlier(after), &[mv])
                }
                (None, _, Some(earlier)) if !is_wanted(index) => earlier,
                (None, ..) => assess(history)?.legal_in(position),
            };
            let (score, is_judged) =
                (best.score, self.side.is_none_or(|side| side == position.turn()));
            known[index] = Some(best.clone());
            moves.extend(later.map(|(ply, after)| ReviewedMove {
                position,
                ply,
                best,
                after,
                is_judged,
            }));
            later = Some((history.plies().last().copied().unwrap_or(Ply::Pass), score));
            Ok(())
        })?;
        self.known = known;
        moves.reverse();
        Ok(Review { moves })
    }
}

/// The main line, begun anew after each pass, as no protocol can tell an engine of one.
fn between_passes(game: &Game) -> Vec<History> {
    let (mut parts, mut history) = (Vec::new(), History::new(*game.start()));
    for ply in game.plies() {
        if let Ply::Move(mv) = ply {
            history.play_unchecked(mv);
        } else {
            let mut position = *history.position();
            ply.advance_unchecked(&mut position);
            parts.push(std::mem::replace(&mut history, History::new(position)));
        }
    }
    parts.push(history);
    parts
}
