//! The positions of a game so far.

use alloc::vec::Vec;

use xadrez_board::{IllegalMove, Move, Position};

/// A game as the positions that it has gone through, with play and undo.
///
/// Play may go on past a draw by rule, as it does in real scores; ask [`status`](Self::status).
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(into = "Stored", try_from = "Stored")
)]
pub struct History {
    position: Position,
    earlier: Vec<Position>,
    /// The keys of `earlier`, close together for the scan.
    keys: Vec<u64>,
    moves: Vec<Option<Move>>,
    /// For each pass, the number of plies up to and including it.
    passes: Vec<usize>,
}

impl History {
    /// A game that begins here. What came before is unknown, so no repetition counts from it.
    pub fn new(start: Position) -> Self {
        Self { position: start, ..Self::default() }
    }

    /// The present position.
    #[inline]
    pub fn position(&self) -> &Position {
        &self.position
    }

    /// The position in which the history begins.
    pub fn start(&self) -> &Position {
        self.earlier.first().unwrap_or(&self.position)
    }

    /// Every position from the start to the present.
    pub fn positions(&self) -> impl DoubleEndedIterator<Item = &Position> {
        self.earlier.iter().chain([&self.position])
    }

    /// The moves that were played, with `None` for a pass.
    pub fn moves(&self) -> &[Option<Move>] {
        &self.moves
    }

    /// Plays a move, if it is legal.
    #[inline]
    pub fn play(&mut self, mv: Move) -> Result<(), IllegalMove> {
        self.position.play(mv).map(|next| self.push(next, Some(mv)))
    }

    /// Plays a move that is known to be legal. See [`Position::play_unchecked`].
    #[inline]
    pub fn play_unchecked(&mut self, mv: Move) {
        self.push(self.position.play_unchecked(mv), Some(mv));
    }

    /// Passes, as analysis and searches do: see [`Position::pass`]. No repetition counts across a pass.
    #[inline]
    pub fn pass(&mut self) -> Result<(), IllegalMove> {
        self.push(self.position.pass()?, None);
        self.passes.push(self.moves.len());
        Ok(())
    }

    /// Takes back the last move or pass, and says whether there was one.
    #[inline]
    pub fn undo(&mut self) -> bool {
        self.keys.pop();
        if self.moves.pop() == Some(None) {
            self.passes.pop();
        }
        self.earlier.pop().map(|previous| self.position = previous).is_some()
    }

    /// How often the present position has arisen, this time included, in the sense of Article 9.2.3.
    ///
    /// It compares keys back to the last capture or pawn move, and confirms each match.
    #[inline]
    pub fn repetitions(&self) -> usize {
        1 + self.count_among(&self.position, self.earlier.len())
    }

    /// As [`repetitions`](Self::repetitions), for the position after a legal move.
    pub(crate) fn repetitions_after(&self, next: &Position) -> usize {
        1 + self.count_among(next, self.earlier.len() + 1)
    }

    /// The earlier occurrences of a position that stands `ply` plies into the history.
    #[inline]
    fn count_among(&self, position: &Position, ply: usize) -> usize {
        let reversible = ply.min(position.halfmove_clock() as usize);
        let since_pass = self.passes.last().map_or(ply, |&pass| ply - pass);
        let same_side = (1..=reversible.min(since_pass) / 2).map(|moves| ply - 2 * moves);
        same_side
            .filter(|&index| {
                self.keys[index] == position.key() && self.earlier[index].repeats(position)
            })
            .count()
    }

    /// Plays one of the [`moves`](Self::moves) of a history.
    pub(crate) fn play_or_pass(&mut self, mv: Option<Move>) -> Result<(), IllegalMove> {
        if let Some(mv) = mv { self.play(mv) } else { self.pass() }
    }

    #[inline]
    fn push(&mut self, next: Position, mv: Option<Move>) {
        self.keys.push(self.position.key());
        self.moves.push(mv);
        self.earlier.push(core::mem::replace(&mut self.position, next));
    }
}

impl From<Position> for History {
    fn from(start: Position) -> Self {
        Self::new(start)
    }
}

/// The start and the moves, which are replayed on the way in.
#[cfg(feature = "serde")]
#[derive(serde::Serialize, serde::Deserialize)]
struct Stored {
    start: xadrez_board::Setup,
    moves: Vec<Option<Move>>,
}

#[cfg(feature = "serde")]
impl From<History> for Stored {
    fn from(history: History) -> Self {
        Self { start: history.start().to_setup(), moves: history.moves }
    }
}

#[cfg(feature = "serde")]
impl TryFrom<Stored> for History {
    type Error = alloc::string::String;

    fn try_from(stored: Stored) -> Result<Self, Self::Error> {
        let mut history =
            Self::new(stored.start.validate_relaxed().map_err(|error| alloc::format!("{error}"))?);
        for (index, mv) in stored.moves.into_iter().enumerate() {
            history
                .play_or_pass(mv)
                .map_err(|error| alloc::format!("ply {}: {error}", index + 1))?;
        }
        Ok(history)
    }
}
