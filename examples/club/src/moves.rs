//! Positions and moves in JSON, so that the page has to know no rules.

use serde_json::{Map, Value, json};
use xadrez_board::{Move, Ply, Position, Role, attacks};
use xadrez_draw::History;
use xadrez_notation::{Language, MoveWriter, Notation};

/// How a visitor reads and writes moves.
#[derive(Clone, Copy, Default, serde::Deserialize)]
#[serde(default)]
pub(crate) struct Spelling {
    notation: Notation,
    pub(crate) language: Language,
}

impl Spelling {
    pub(crate) fn writer(self) -> MoveWriter {
        MoveWriter::new(self.notation).language(self.language)
    }
}

/// Adds the fields of one object to another.
pub(crate) fn merged(mut object: Value, other: Value) -> Value {
    if let (Value::Object(fields), Value::Object(others)) = (&mut object, other) {
        fields.extend(others);
    }
    object
}

/// What it takes to draw a position.
pub(crate) fn diagram(position: &Position, last: Option<&Ply>) -> Value {
    json!({
        "board": position.board(),
        "turn": position.turn(),
        "check": position.is_check().then(|| position.king(position.turn())),
        "last": last.and_then(|ply| ply.to_move()).map(|mv| [mv.from(), mv.to()]),
    })
}

/// That of the start, and that after each move.
pub(crate) fn diagrams(history: &History) -> Value {
    let last_plies = [None].into_iter().chain(history.plies().iter().map(Some));
    history.positions().zip(last_plies).map(|(position, last)| diagram(position, last)).collect()
}

/// The moves as text, and the number of plies before the first, from which they are numbered.
pub(crate) fn score(history: &History, spelling: Spelling) -> Value {
    let start = history.start();
    json!({
        "first_ply": 2 * u64::from(start.fullmove_number()) + start.turn().index() as u64 - 2,
        "moves": spelling.writer().write_each(start, history.plies()).collect::<Vec<_>>(),
    })
}

/// The moves that the side not to move would have, if it were to move.
fn waiting_moves(position: &Position) -> Vec<Move> {
    if let Ok(passed) = position.pass() {
        return passed.legal_moves().to_vec();
    }
    // A side in check cannot pass. So take the moves after its replies that fit this board too.
    let (board, king) = (position.board(), position.king(position.turn()));
    let fits = |mv: &Move| {
        let is_capture = board.by_color(position.turn()).contains(mv.to());
        let is_diagonal = mv.from().file() != mv.to().file();
        (attacks::between(mv.from(), mv.to()) & board.occupied()).is_empty()
            && is_capture == board.occupied().contains(mv.to())
            && mv.to() != king
            && (mv.role() != Role::Pawn || is_capture == is_diagonal)
    };
    let replies = position.legal_moves().into_iter();
    let mut moves: Vec<_> = replies
        .flat_map(|reply| position.play_unchecked(reply).legal_moves())
        .filter(fits)
        .collect();
    moves.sort();
    moves.dedup();
    moves
}

/// The legal moves in UCI, those of the other side, and for castling with the king put on its rook,
/// the legal move that is meant. There are none unless the game is running.
pub(crate) fn choices(running: Option<&Position>) -> Value {
    let (mut legal, mut waiting, mut castling) = (Vec::new(), Vec::new(), Map::new());
    if let Some(position) = running {
        let uci = |mv| MoveWriter::UCI.write(position, mv).to_string();
        for mv in position.legal_moves() {
            legal.push(uci(mv));
            castling.extend(
                mv.castling_rook().map(|rook| (format!("{}{rook}", mv.from()), uci(mv).into())),
            );
        }
        waiting.extend(waiting_moves(position).into_iter().map(uci));
    }
    json!({ "legal": legal, "waiting_moves": waiting, "castling": castling })
}
