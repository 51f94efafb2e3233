//! Giving positions the score of a short search.

use xadrez_board::{Move, Outcome, Ply, Position, Score};
use xadrez_draw::History;
use xadrez_pgn::Game;
use xadrez_search::{Control, Evaluator, Level, Limits, Searcher};

use crate::data::Sample;

/// A larger table would only cost time to clear.
const HASH_SIZE: usize = 1 << 20;
/// The first plies of real games are theory, and repeat from game to game.
const FIRST_PLY: usize = 12;

/// Leaves scores on the evaluator's own scale, which is the one that a network learns.
#[derive(Clone)]
struct Unscaled<E>(E);

impl<E: Evaluator> Evaluator for Unscaled<E> {
    fn evaluate(&mut self, position: &Position) -> i32 {
        self.0.evaluate(position)
    }

    fn start(&mut self, root: &Position) {
        self.0.start(root);
    }

    fn play(&mut self, position: &Position, ply: Ply) {
        self.0.play(position, ply);
    }

    fn undo(&mut self) {
        self.0.undo();
    }

    fn set_level(&mut self, level: Level) {
        self.0.set_level(level);
    }

    fn is_precise(&self) -> bool {
        self.0.is_precise()
    }
}

/// Searches the positions of one game after another, and keeps the quiet ones.
pub(crate) struct Labeller<E> {
    searcher: Searcher<Unscaled<E>>,
    nodes: u64,
    /// The positions of the present game with their scores, until its result is known.
    pending: Vec<(Position, i16)>,
    pub(crate) samples: Vec<Sample>,
}

impl<E: Evaluator> Labeller<E> {
    pub(crate) fn new(evaluator: E, nodes: u64) -> anyhow::Result<Self> {
        let mut searcher = Searcher::with_evaluator(Unscaled(evaluator));
        searcher.set_hash_size(HASH_SIZE)?;
        Ok(Self { searcher, nodes, pending: Vec::new(), samples: Vec::new() })
    }

    /// The best move and its score; `None` if there is no move.
    pub(crate) fn search(&mut self, history: &History) -> Option<(Move, Score)> {
        // An iteration that is cut off is wasted, so the search stops between two.
        let control = Control::new();
        let limits = Limits::new().nodes(self.nodes.saturating_mul(8)).control(&control);
        let analysis = self.searcher.search_with_progress(history, &limits, |analysis| {
            if analysis.nodes() >= self.nodes {
                control.stop();
            }
        });
        let (position, best, score) = (history.position(), analysis.best_move()?, analysis.score());
        if let Score::Centipawns(centipawns) = score
            && let Ok(centipawns) = i16::try_from(centipawns)
            && is_quiet(position, best)
        {
            self.pending.push((*position, centipawns));
        }
        Some((best, score))
    }

    /// Ends the present game. Without an outcome its positions are dropped.
    pub(crate) fn end_game(&mut self, outcome: Option<Outcome>) {
        let labelled = self.pending.drain(..).filter_map(|(position, centipawns)| {
            Some(Sample::new(&position, centipawns, outcome?))
        });
        self.samples.extend(labelled);
        self.searcher.clear();
    }

    /// Labels the main line of a game that others played.
    pub(crate) fn add_game(&mut self, game: &Game) {
        let mut history = History::new(*game.start());
        let moves =
            game.plies().map_while(|ply| ply.to_move()).filter(|_| game.outcome().is_some());
        for (ply, played) in moves.enumerate() {
            if ply >= FIRST_PLY && is_quiet(history.position(), played) {
                self.search(&history);
            }
            history.play_unchecked(played);
        }
        self.end_game(game.outcome());
    }
}

/// An evaluation is asked only about positions without tactics, so it learns only from those.
fn is_quiet(position: &Position, best: Move) -> bool {
    !position.is_check() && !position.is_capture(best) && best.promotion().is_none()
}
