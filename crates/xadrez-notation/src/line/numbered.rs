//! Writing a line with its move numbers.

use core::fmt;

use xadrez_board::{Color, Position};

use crate::{MoveWriter, Origins, Ply};

/// A line of moves with their numbers, to be displayed. It comes from [`MoveWriter::line`].
#[derive(Clone, Copy, Debug)]
pub struct NumberedLine<'a> {
    pub(crate) writer: MoveWriter,
    pub(crate) start: Position,
    pub(crate) plies: &'a [Ply],
}

impl fmt::Display for NumberedLine<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (mut position, mut origins) = (self.start, Origins::new(&self.start));
        for (index, &ply) in self.plies.iter().enumerate() {
            let number = position.fullmove_number();
            match (index, position.turn()) {
                (0, Color::White) => write!(f, "{number}. "),
                (0, Color::Black) => write!(f, "{number}... "),
                (_, Color::White) => write!(f, " {number}. "),
                (_, Color::Black) => f.write_str(" "),
            }?;
            f.write_str(&self.writer.write_with_origins(&position, &origins, ply))?;
            ply.advance_unchecked(&mut position);
            origins.advance(ply);
        }
        Ok(())
    }
}
