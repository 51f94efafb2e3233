//! Spending the effort where it matters: a quick look at every position, and then deeper ones before and after
//! each move that may be a mistake.

use xadrez_board::{Color, Score};
use xadrez_draw::{History, Rules};
use xadrez_pgn::Game;

use crate::{Assessment, Question, Review, main_line::MainLine, recent_history};

const QUICK: Question = Question::with_effort(0.12);
/// Each with the least loss that earns it. These are below the losses that earn a mark, as a quick look errs both ways.
const DEEPER: [(f64, Question); 2] =
    [(0.03, Question::with_effort(0.4)), (0.08, Question::with_effort(1.7))];
/// A better line is made at least this long, so that its point can be seen.
const LINE_PLIES: usize = 6;

impl Review {
    /// Calls `assess` as [`with`](Self::with) does for a quick pass, and again with more effort before and after
    /// each move that may deserve a mark. With a `side`, only its moves are judged.
    ///
    /// # Errors
    ///
    /// The first error of `assess`.
    pub fn in_passes<E>(
        game: &Game,
        side: Option<Color>,
        mut assess: impl FnMut(&History, Question) -> Result<Assessment, E>,
    ) -> Result<Self, E> {
        let mut line = MainLine::new(game, side);
        let mut review = line.assess(|_| true, |history| assess(history, QUICK))?;
        // By position, how many of the deeper looks it has had.
        let mut looks = vec![0; review.moves.len() + 1];
        // A deeper look at one move changes the score of its neighbours, which may then need one too.
        while let Some((level, wanted)) = (0..DEEPER.len()).find_map(|level| {
            let mut wanted = review.doubtful_positions(DEEPER[level].0);
            wanted.iter_mut().zip(&looks).for_each(|(is_wanted, &had)| *is_wanted &= had <= level);
            wanted.contains(&true).then_some((level, wanted))
        }) {
            review =
                line.assess(|index| wanted[index], |history| assess(history, DEEPER[level].1))?;
            looks.iter_mut().zip(wanted).filter(|it| it.1).for_each(|(had, _)| *had = level + 1);
        }
        line.for_each_back(|index, history| match review.moves.get_mut(index) {
            Some(it) if it.is_remarkable() => lengthen(history, &mut it.best, &mut assess),
            _ => Ok(()),
        })?;
        Ok(review)
    }

    /// By position, whether the loss of a move that loses at least so much depends on it.
    fn doubtful_positions(&self, least_loss: f64) -> Vec<bool> {
        let mut doubtful = vec![false; self.moves.len() + 1];
        for (index, reviewed) in self.moves.iter().enumerate() {
            let is_suspect = reviewed.loss() >= least_loss || reviewed.missed_mate().is_some();
            doubtful[index] |= is_suspect;
            // The score before a forced move is that after it.
            doubtful[index + 1] =
                is_suspect || doubtful[index] && reviewed.position.legal_move_count() == 1;
        }
        doubtful
    }
}

/// Adds to a line that a search has left short, as one does that is stopped just as it changes its mind.
fn lengthen<E>(
    history: &History,
    best: &mut Assessment,
    assess: &mut impl FnMut(&History, Question) -> Result<Assessment, E>,
) -> Result<(), E> {
    let wanted = match best.score {
        Score::Mate(moves @ 1..=50) => 2 * moves as usize - 1,
        _ => LINE_PLIES,
    };
    let mut history = recent_history(history);
    best.line.iter().for_each(|&mv| history.play_unchecked(mv));
    while best.line.len() < wanted && history.status(Rules::Fide).outcome().is_none() {
        let more = assess(&history, QUICK)?.legal_in(*history.position()).line;
        if more.is_empty() {
            break;
        }
        more.iter().for_each(|&mv| history.play_unchecked(mv));
        best.line.extend(more);
    }
    Ok(())
}
