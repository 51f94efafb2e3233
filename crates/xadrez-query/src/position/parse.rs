//! A position as a command's argument gives it.

use std::str::FromStr;

use xadrez_board::{FenError, Position, Setup};
use xadrez_notation::{Epd, MoveReader};

use crate::{
    ParseConditionError, PositionTest,
    text::{bare, offset_in},
};

/// The text before and after the first word that is `word`, in any case.
fn around<'a>(text: &'a str, word: &str) -> Option<(&'a str, &'a str)> {
    let found = text.split_whitespace().find(|it| it.eq_ignore_ascii_case(word))?;
    let at = offset_in(text, found);
    Some((text[..at].trim_end(), text[at + word.len()..].trim_start()))
}

/// The rest of a text that begins with this word.
fn after<'a>(text: &'a str, word: &str) -> Option<&'a str> {
    around(text, word).filter(|(before, _)| before.is_empty()).map(|(_, rest)| rest)
}

fn setup(fen: &str) -> Result<Setup, FenError> {
    // Only operations that end in a semicolon are taken for EPD, so that a mistyped FEN is an error.
    let epd = || fen.parse::<Epd>().ok().filter(|_| fen.ends_with(';'));
    fen.parse().or_else(|error| epd().map(|epd| *epd.setup()).ok_or(error))
}

impl FromStr for PositionTest {
    type Err = ParseConditionError;

    fn from_str(text: &str) -> Result<Self, ParseConditionError> {
        let mut rest = bare(text);
        for word in ["position", "fen"] {
            rest = after(rest, word).unwrap_or(rest);
        }
        if rest.is_empty() {
            return Err(ParseConditionError::new("expected a FEN, or startpos and moves", 0));
        }
        let is_fen = rest.split_whitespace().next().is_some_and(|word| word.contains('/'));
        let (start, moves) = if is_fen {
            let (fen, moves) = around(rest, "moves").unwrap_or((rest, &rest[rest.len()..]));
            let at = offset_in(text, fen);
            let setup =
                setup(fen).map_err(|error| ParseConditionError::new(error, at + error.offset()))?;
            // Castling rights that are not stated must not be taken for lost.
            let fields = fen.split(|c: char| c.is_whitespace() || c == '_');
            match fields.filter(|field| !field.is_empty()).count() {
                _ if !moves.is_empty() => {}
                1 => return Ok(Self::placement(setup.board)),
                2 => return Ok(Self::placement(setup.board).and(Self::turn(setup.turn))),
                _ => {}
            }
            (setup.validate_relaxed().map_err(|error| ParseConditionError::new(error, at))?, moves)
        } else {
            let moves = after(rest, "startpos").unwrap_or(rest);
            (Position::START, after(moves, "moves").unwrap_or(moves))
        };
        let line = MoveReader::new().read_line(&start, moves).map_err(|error| {
            ParseConditionError::new(&error, offset_in(text, moves) + error.span().start)
        })?;
        let mut position = start;
        line.plies().iter().for_each(|ply| ply.advance_unchecked(&mut position));
        Ok(Self::position(&position))
    }
}
