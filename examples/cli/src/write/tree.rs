//! What is written from a game's tree, for chess and the variants alike.

use std::{
    io::{self, Write},
    iter,
};

use xadrez_board::{Outcome, Position};
use xadrez_notation::{Epd, MoveText, MoveWriter, movetext::GamePosition};
use xadrez_pgn::{
    Cursor, Game, MainLine, PgnPosition, Tags, VariantGame, WriteError, WriteOptions, Writer,
};
use xadrez_query::{DuplicateRule, Fingerprint, Opening, Openings};
use xadrez_variant::VariantPosition;

/// The comment of `--mark`.
const MARK: &str = "MATCH";

/// A [`Game`] or a [`VariantGame`].
pub(super) trait Tree: Clone + Into<VariantGame> {
    type Position: PgnPosition<Game = Self>;

    fn tags(&self) -> &Tags;
    fn outcome(&self) -> Option<Outcome>;
    fn start(&self) -> &Self::Position;
    fn main_line(&self) -> MainLine<'_, Self::Position>;
    fn cursor_mut(&mut self) -> Cursor<&mut Self, Self::Position>;
    fn fingerprint(&self, rule: DuplicateRule) -> Fingerprint;
    fn opening<'a>(&self, openings: &'a Openings) -> Option<&'a Opening>;
    fn write(&self, options: WriteOptions) -> Result<Vec<u8>, WriteError>;
    /// A position as a line of EPD.
    fn epd(position: &Self::Position, id: &str) -> io::Result<String>;
}

macro_rules! forward_to_game {
    () => {
        fn tags(&self) -> &Tags {
            self.tags()
        }

        fn outcome(&self) -> Option<Outcome> {
            self.outcome()
        }

        fn start(&self) -> &Self::Position {
            self.start()
        }

        fn main_line(&self) -> MainLine<'_, Self::Position> {
            self.main_line()
        }

        fn cursor_mut(&mut self) -> Cursor<&mut Self, Self::Position> {
            self.cursor_mut()
        }
    };
}

impl Tree for Game {
    type Position = Position;

    forward_to_game!();

    fn fingerprint(&self, rule: DuplicateRule) -> Fingerprint {
        rule.of_game(self)
    }

    fn opening<'a>(&self, openings: &'a Openings) -> Option<&'a Opening> {
        openings.of_game(self)
    }

    fn write(&self, options: WriteOptions) -> Result<Vec<u8>, WriteError> {
        let mut writer = Writer::with_options(Vec::new(), options);
        writer.write_game(self)?;
        Ok(writer.into_inner())
    }

    fn epd(position: &Position, id: &str) -> io::Result<String> {
        let mut epd = Epd::new(*position);
        if !id.is_empty() {
            epd.set("id", [id]).map_err(io::Error::other)?;
        }
        Ok(epd.to_string())
    }
}

impl Tree for VariantGame {
    type Position = VariantPosition;

    forward_to_game!();

    fn fingerprint(&self, rule: DuplicateRule) -> Fingerprint {
        rule.of_variant_game(self)
    }

    fn opening<'a>(&self, _: &'a Openings) -> Option<&'a Opening> {
        None
    }

    fn write(&self, options: WriteOptions) -> Result<Vec<u8>, WriteError> {
        let mut writer = Writer::with_options(Vec::new(), options);
        writer.write_variant_game(self)?;
        Ok(writer.into_inner())
    }

    /// EPD's four fields cannot hold a variant's position, so this is its whole FEN.
    fn epd(position: &VariantPosition, _: &str) -> io::Result<String> {
        Ok(format!("{position} variant {};", position.rules()))
    }
}

/// Sets `ECO` and `Opening`, and removes what would be left of another name.
pub(super) fn set_opening(game: &mut impl Tree, opening: &Opening) {
    let mut cursor = game.cursor_mut();
    let tags = cursor.tags_mut();
    // Only a tag's name can be refused.
    _ = tags.insert("ECO", opening.eco());
    if !opening.name().is_empty() {
        _ = tags.insert("Opening", opening.name());
        tags.remove("Variation");
        tags.remove("SubVariation");
    }
}

/// Adds the mark after so many plies, perhaps as the game's only comment.
pub(super) fn mark(game: &mut impl Tree, ply: usize, is_alone: bool) {
    let mut cursor = game.cursor_mut();
    // For each node on the way down, the child that comes next.
    let mut path = if is_alone { vec![0] } else { Vec::new() };
    while let Some(next) = path.last_mut() {
        if cursor.enter(*next) {
            *next += 1;
            path.push(0);
        } else {
            cursor.clear_comments();
            cursor.back();
            path.pop();
        }
    }
    for _ in 0..ply {
        cursor.forward();
    }
    cursor.add_comment(MARK);
}

#[derive(serde::Serialize)]
struct JsonGame<'a> {
    tags: &'a Tags,
    moves: Vec<MoveText>,
    result: &'static str,
    #[serde(rename = "match", skip_serializing_if = "Option::is_none")]
    marked_ply: Option<usize>,
}

pub(super) fn json<G: Tree>(
    game: &G,
    writer: &MoveWriter,
    marked_ply: Option<usize>,
) -> Result<Vec<u8>, WriteError> {
    let mut origins = game.start().origins();
    let moves = game.main_line().map(|(position, ply, _)| {
        let text = position.write_ply(writer, Some(&origins), ply);
        G::Position::advance_origins(&mut origins, ply);
        text.map_err(WriteError::Unwritable)
    });
    let moves = moves.collect::<Result<_, _>>()?;
    let result = game.outcome().map_or("*", Outcome::as_str);
    let json = JsonGame { tags: game.tags(), moves, result, marked_ply };
    let mut line = serde_json::to_vec(&json).map_err(io::Error::from)?;
    line.push(b'\n');
    Ok(line)
}

/// The position after so many plies, or else all of them.
pub(super) fn epd<G: Tree>(game: &G, ply: Option<usize>) -> io::Result<Vec<u8>> {
    let known =
        |name| game.tags().get(name).filter(|it| !it.trim_matches(['?', '.', ' ']).is_empty());
    let players = [known("White"), known("Black")];
    let players = (players != [None; 2]).then(|| players.map(|it| it.unwrap_or("?")).join(" - "));
    let id: Vec<_> =
        [players.as_deref(), known("Event"), known("Date")].into_iter().flatten().collect();
    let id = id.join(", ");

    let later = game.main_line().map(|(mut position, ply, _)| {
        position.advance_ply(ply);
        position
    });
    let (skipped, taken) = ply.map_or((0, usize::MAX), |ply| (ply, 1));
    let mut lines = Vec::new();
    for position in iter::once(*game.start()).chain(later).skip(skipped).take(taken) {
        writeln!(lines, "{}", G::epd(&position, &id)?)?;
    }
    Ok(lines)
}
