//! The trait through which an evaluation plugs into the search.

use xadrez_board::{Ply, Position};

use crate::Level;

/// The static evaluation of a search. Each thread has its own clone, so it may keep caches.
///
/// The search is compiled separately for each evaluator, so calls cost nothing extra. This one
/// counts material:
///
/// ```
/// use xadrez_board::{Position, Role, Score};
/// use xadrez_draw::History;
/// use xadrez_search::{Evaluator, Limits, Searcher};
///
/// #[derive(Clone)]
/// struct Material;
///
/// impl Evaluator for Material {
///     fn evaluate(&mut self, position: &Position) -> i32 {
///         let count = |piece| position.board().by_piece(piece).len() as i32;
///         let us = position.turn();
///         let lead = |role: Role| count(role.of(us)) - count(role.of(!us));
///         Role::ALL.into_iter().zip([1, 3, 3, 5, 9]).map(|(role, pawns)| 100 * pawns * lead(role)).sum()
///     }
/// }
///
/// // A knight's fork wins the rook.
/// let history = History::new("r3k3/7p/8/3N4/8/8/7P/4K3 w - - 0 1".parse()?);
/// let analysis = Searcher::with_evaluator(Material).search(&history, &Limits::new().depth(4));
/// assert_eq!(analysis.score(), Score::Centipawns(300));
/// # Ok::<(), xadrez_board::FenError>(())
/// ```
///
/// An evaluator that updates its state move by move, as a network does, also implements
/// [`start`](Self::start), [`play`](Self::play) and [`undo`](Self::undo). One that wraps another
/// passes on every call.
pub trait Evaluator: Clone + Send {
    /// The evaluation of a position for the side to move, in centipawns.
    ///
    /// The transposition table stores values by position, so they should not depend on the move
    /// counters or on earlier moves. Values beyond ±15,000 are clamped. The search itself detects
    /// mates and draws by rule.
    fn evaluate(&mut self, position: &Position) -> i32;

    /// The search starts again from `root`. Forget any moves that were played and not undone.
    fn start(&mut self, _root: &Position) {}

    /// The search makes a move or a null move in `position`.
    fn play(&mut self, _position: &Position, _ply: Ply) {}

    /// The search takes back its last move or null move.
    fn undo(&mut self) {}

    /// A search at this level is about to begin.
    fn set_level(&mut self, _level: Level) {}

    /// Whether the evaluation is about as good as a trained network's, at the level and the root that
    /// were set last. The search then refines its values by what it finds in similar positions, by
    /// the fifty-move rule and by a known fortress. Otherwise it takes them as they are.
    fn is_precise(&self) -> bool {
        false
    }

    /// The centipawns that a search reports for a value on the scale of [`evaluate`](Self::evaluate).
    /// A greater value must not give fewer.
    fn centipawns(&self, value: i32) -> i32 {
        value
    }
}
