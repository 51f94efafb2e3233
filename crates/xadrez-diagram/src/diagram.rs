//! What a diagram shows.

use alloc::vec::Vec;

use xadrez_board::{Board, Color, Position, Square, Tint};

/// A board with what is to be pointed out on it. It has coordinates, and White at the bottom.
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub struct Diagram {
    pub(crate) board: Board,
    pub(crate) bottom: Color,
    pub(crate) has_coordinates: bool,
    pub(crate) turn: Option<Color>,
    pub(crate) check: Option<Square>,
    pub(crate) last_move: Option<[Square; 2]>,
    pub(crate) marks: [Option<Tint>; 64],
    pub(crate) arrows: Vec<(Square, Square, Tint)>,
    pub(crate) route: Vec<Square>,
}

impl Diagram {
    /// A diagram of any placement of pieces.
    pub fn new(board: Board) -> Self {
        Self {
            board,
            bottom: Color::White,
            has_coordinates: true,
            turn: None,
            check: None,
            last_move: None,
            marks: [None; 64],
            arrows: Vec::new(),
            route: Vec::new(),
        }
    }

    /// A diagram that also shows a king in check, and in SVG with coordinates whose move it is.
    pub fn of(position: &Position) -> Self {
        let check = position.is_check().then(|| position.king(position.turn()));
        Self { turn: Some(position.turn()), check, ..Self::new(*position.board()) }
    }

    /// Puts a side at the bottom.
    pub fn bottom(self, side: Color) -> Self {
        Self { bottom: side, ..self }
    }

    /// Whether to name the files and ranks.
    pub fn coordinates(self, has_coordinates: bool) -> Self {
        Self { has_coordinates, ..self }
    }

    /// Shows the squares of the last move.
    pub fn last_move(self, from: Square, to: Square) -> Self {
        Self { last_move: Some([from, to]), ..self }
    }

    /// Marks a square.
    pub fn mark(mut self, square: Square, tint: Tint) -> Self {
        self.marks[square.index()] = Some(tint);
        self
    }

    /// Draws an arrow, which text lists below the board. From a square to itself it is a mark.
    pub fn arrow(mut self, from: Square, to: Square, tint: Tint) -> Self {
        if from == to {
            return self.mark(to, tint);
        }
        self.arrows.push((from, to, tint));
        self
    }

    /// Numbers up to 99 squares from 1, and in SVG joins them by a line. A square that comes again
    /// keeps its first number, and a piece hides the number of its square.
    pub fn route(self, squares: impl IntoIterator<Item = Square>) -> Self {
        Self { route: squares.into_iter().take(99).collect(), ..self }
    }

    /// The square in a row and column as they are seen, from the top left.
    pub(crate) fn square_at(&self, row: usize, column: usize) -> Square {
        Square::ALL[(8 * row + column) ^ self.view()]
    }

    /// To be xored into a square's index to give its place as it is seen, and back.
    pub(crate) fn view(&self) -> usize {
        if self.bottom == Color::White { 56 } else { 7 }
    }

    pub(crate) fn number(&self, square: Square) -> Option<usize> {
        let index = self.route.iter().position(|&step| step == square)?;
        self.board.piece_at(square).is_none().then_some(index + 1)
    }

    pub(crate) fn is_of_last_move(&self, square: Square) -> bool {
        self.last_move.is_some_and(|squares| squares.contains(&square))
    }
}
