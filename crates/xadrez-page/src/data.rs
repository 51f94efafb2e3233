//! The JSON that `page/game.js` reads. Its names are short, as each is repeated for every move.

use std::{borrow::Cow, time::Duration};

use serde::Serialize;
use xadrez_board::{Board, Color, Piece, Role, Score, Square};
use xadrez_notation::{MoveText, Nag};
use xadrez_pgn::Node;
use xadrez_variant::{VariantPly, VariantPosition};

use crate::PageOptions;

/// The glyphs by which programs ask for a diagram.
const DIAGRAM_NAGS: [Nag; 3] = [Nag(201), Nag(220), Nag(221)];
/// The same request in a comment.
const DIAGRAM_MARK: &str = "[#]";

/// What the list needs of a game. It stands apart, so that only an opened game's moves are parsed.
#[derive(Serialize)]
pub(crate) struct Heading<'a> {
    pub(crate) tags: Vec<(&'a str, &'a str)>,
    pub(crate) result: &'static str,
    /// The first words of the opening comment. In a book they may be all that names a game.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub(crate) intro: String,
    /// The number of plies before the first, counted from White's first move.
    pub(crate) ply: u64,
}

/// A ply and the position after it, or the start.
#[derive(Default, Serialize)]
pub(crate) struct Step {
    #[serde(rename = "t", skip_serializing_if = "String::is_empty")]
    text: String,
    /// Each square that has changed, with the FEN letter of its new piece or a full stop.
    #[serde(rename = "b")]
    changes: String,
    /// The squares of the move: one for a drop, and none for a pass.
    #[serde(rename = "m", skip_serializing_if = "String::is_empty")]
    squares: String,
    #[serde(rename = "k", skip_serializing_if = "Option::is_none")]
    checked_king: Option<String>,
    #[serde(rename = "p", skip_serializing_if = "String::is_empty")]
    pockets: String,
    #[serde(rename = "r", skip_serializing_if = "Vec::is_empty")]
    remaining_checks: Vec<u8>,
    #[serde(rename = "g", skip_serializing_if = "Vec::is_empty")]
    glyphs: Vec<Cow<'static, str>>,
    /// The score as text, and its height in the graph.
    #[serde(rename = "e", skip_serializing_if = "Option::is_none")]
    evaluation: Option<(String, i8)>,
    #[serde(rename = "c", skip_serializing_if = "Option::is_none")]
    clock: Option<String>,
    /// Marks and arrows, as `%csl` and `%cal` spell them.
    #[serde(rename = "a", skip_serializing_if = "Vec::is_empty")]
    shapes: Vec<String>,
    #[serde(rename = "d", skip_serializing_if = "std::ops::Not::not")]
    wants_diagram: bool,
}

impl Step {
    /// The position, as it differs from the board before.
    pub(crate) fn new(before: &Board, position: &VariantPosition) -> Self {
        let (board, mut changes) = (position.board(), String::new());
        for square in Square::ALL {
            let piece = board.piece_at(square);
            if piece != before.piece_at(square) {
                let letter = piece.map_or('.', Piece::to_char);
                changes.extend([square.file().to_char(), square.rank().to_char(), letter]);
            }
        }
        let king = board.by_piece(Role::King.of(position.turn())).single();
        let checks = Color::ALL.into_iter().filter_map(|color| position.remaining_checks(color));
        Self {
            changes,
            checked_king: king.filter(|_| position.is_check()).map(|king| king.to_string()),
            pockets: position.pockets().pieces().map(Piece::to_char).collect(),
            remaining_checks: checks.collect(),
            ..Self::default()
        }
    }

    pub(crate) fn set_ply(&mut self, ply: VariantPly, text: MoveText) {
        self.text = text.to_string();
        let squares = ply.to_move().into_iter().flat_map(|mv| [mv.from(), Some(mv.to())]).flatten();
        self.squares = squares.map(|square| square.to_string()).collect();
    }

    /// `turn` is the side to move after the node's ply.
    pub(crate) fn annotate(
        &mut self,
        node: Node<VariantPosition>,
        turn: Color,
        options: &PageOptions,
    ) {
        for &nag in node.nags().iter().filter(|_| options.has_nags) {
            if DIAGRAM_NAGS.contains(&nag) {
                self.wants_diagram = true;
            } else {
                self.glyphs.push(nag.sign().map_or_else(|| nag.to_string().into(), Cow::from));
            }
        }
        if options.has_comments {
            self.evaluation =
                node.evaluation().map(|it| (it.score.to_string(), height(it.score, turn)));
            self.clock = node.clock().map(clock);
            self.shapes.extend(node.square_marks().map(|mark| mark.to_string()));
            self.shapes.extend(node.arrows().map(|arrow| arrow.to_string()));
            self.wants_diagram |= node.comments().iter().any(|text| text.contains(DIAGRAM_MARK));
        }
    }
}

/// From -100 to 100. It flattens out, since one more pawn matters little in a won game.
fn height(score: Score, turn: Color) -> i8 {
    match score {
        Score::Centipawns(centipawns) => (100.0 * (f64::from(centipawns) / 500.0).tanh()) as i8,
        Score::Mate(0) if turn == Color::Black => 100,
        Score::Mate(1..) => 100,
        Score::Mate(_) => -100,
    }
}

fn clock(time: Duration) -> String {
    let (minutes, seconds) = (time.as_secs() / 60, time.as_secs() % 60);
    match minutes / 60 {
        0 => format!("{minutes}:{seconds:02}"),
        hours => format!("{hours}:{:02}:{seconds:02}", minutes % 60),
    }
}

/// The words of a comment without its commands, if it has any.
pub(crate) fn words(comment: &str) -> Option<String> {
    let (mut words, mut rest) = (String::new(), comment);
    while let Some((before, command)) = rest.split_once("[%")
        && let Some((_, after)) = command.split_once(']')
    {
        words.extend([before, " "]);
        rest = after;
    }
    words.push_str(rest);
    let words = words.replace(DIAGRAM_MARK, " ");
    Some(words.trim()).filter(|it| !it.is_empty()).map(String::from)
}
