//! Whether the horde has the material to mate.

use xadrez_board::{Board, Color};

pub(crate) fn can_mate(board: &Board) -> bool {
    board.by_color(Color::White).any()
}
