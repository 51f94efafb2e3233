//! What an engine is told.

use std::{fmt, str::FromStr};

use xadrez_board::{Position, Setup, Variant};

use crate::{
    Go, MoveWord, ParseError,
    words::{Words, one_line, write_field, write_moves},
};

/// A line to an engine.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Command {
    /// `uci`: say who you are and which options you have.
    Uci,
    /// `debug on` or `debug off`.
    Debug(bool),
    /// `isready`.
    IsReady,
    /// `setoption`.
    SetOption {
        /// The option's name.
        name: String,
        /// Its value; none for a button.
        value: Option<String>,
    },
    /// `ucinewgame`.
    NewGame,
    /// `position`.
    Position {
        /// Where the game began. It is not yet validated.
        start: Setup,
        /// The moves since.
        moves: Vec<MoveWord>,
    },
    /// `go`.
    Go(Go),
    /// `stop`.
    Stop,
    /// `ponderhit`: the opponent has played the move that was expected.
    PonderHit,
    /// `quit`.
    Quit,
}

const GO_FIELDS: &[&str] = &[
    "wtime",
    "btime",
    "winc",
    "binc",
    "movestogo",
    "movetime",
    "depth",
    "nodes",
    "mate",
    "infinite",
    "ponder",
    "searchmoves",
];

fn parse_go(words: &mut Words) -> Result<Go, ParseError> {
    let mut go = Go::default();
    while words.peek().is_some() {
        match words.read("a limit such as depth or wtime", |word| {
            GO_FIELDS.contains(&word).then_some(word)
        })? {
            "wtime" => go.clocks[0] = Some(words.time(1)?),
            "btime" => go.clocks[1] = Some(words.time(1)?),
            "winc" => go.increments[0] = Some(words.time(1)?),
            "binc" => go.increments[1] = Some(words.time(1)?),
            "movestogo" => go.moves_to_go = Some(words.number()?),
            "movetime" => go.move_time = Some(words.time(1)?),
            "depth" => go.depth = Some(words.number()?),
            "nodes" => go.nodes = Some(words.number()?),
            "mate" => go.mate = Some(words.number()?),
            "infinite" => go.is_infinite = true,
            "ponder" => go.is_ponder = true,
            _ => go.search_moves = words.moves(GO_FIELDS)?,
        }
    }
    Ok(go)
}

fn parse_position(words: &mut Words) -> Result<Command, ParseError> {
    let start = if words.eat("startpos") {
        Position::START.to_setup()
    } else if words.eat("fen") {
        let error = words.error("a well-formed FEN");
        words.text(&["moves"]).parse().map_err(|_| error)?
    } else {
        return Err(words.error("startpos or fen"));
    };
    if words.peek().is_some() && !words.eat("moves") {
        return Err(words.error("moves"));
    }
    Ok(Command::Position { start, moves: words.moves(&[])? })
}

impl FromStr for Command {
    type Err = ParseError;

    fn from_str(line: &str) -> Result<Self, ParseError> {
        let mut words = Words::new(line);
        loop {
            return Ok(match words.next().ok_or(ParseError::UNKNOWN)? {
                "uci" => Self::Uci,
                "debug" => Self::Debug(
                    words.read("on or off", |word| {
                        ["off", "on"].iter().position(|&state| state == word)
                    })? == 1,
                ),
                "isready" => Self::IsReady,
                "setoption" => {
                    let name = words
                        .eat("name")
                        .then(|| words.text(&["value"]))
                        .filter(|name| !name.is_empty());
                    Self::SetOption {
                        name: name.ok_or(words.error("name and the option's name"))?,
                        value: words.eat("value").then(|| words.rest()),
                    }
                }
                "ucinewgame" => Self::NewGame,
                "position" => parse_position(&mut words)?,
                "go" => Self::Go(parse_go(&mut words)?),
                "stop" => Self::Stop,
                "ponderhit" => Self::PonderHit,
                "quit" => Self::Quit,
                _ => continue,
            });
        }
    }
}

impl fmt::Display for Command {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Uci => f.write_str("uci"),
            Self::Debug(is_on) => f.write_str(if *is_on { "debug on" } else { "debug off" }),
            Self::IsReady => f.write_str("isready"),
            Self::SetOption { name, value } => {
                write!(f, "setoption name {}", one_line(name))?;
                write_field(f, "value", value.as_deref().map(one_line))
            }
            Self::NewGame => f.write_str("ucinewgame"),
            Self::Position { start, moves } => {
                match start.variant {
                    _ if *start == Position::START.to_setup() => f.write_str("position startpos"),
                    Variant::Standard => write!(f, "position fen {start}"),
                    _ => write!(f, "position fen {}", start.shredder_fen()),
                }?;
                write_moves(f, "moves", moves)
            }
            Self::Go(go) => {
                f.write_str(if go.is_ponder { "go ponder" } else { "go" })?;
                let times =
                    [go.clocks[0], go.clocks[1], go.increments[0], go.increments[1], go.move_time];
                for (name, time) in
                    ["wtime", "btime", "winc", "binc", "movetime"].into_iter().zip(times)
                {
                    write_field(f, name, time.map(|time| time.as_millis()))?;
                }
                for (name, count) in
                    [("movestogo", go.moves_to_go), ("depth", go.depth), ("mate", go.mate)]
                {
                    write_field(f, name, count)?;
                }
                write_field(f, "nodes", go.nodes)?;
                f.write_str(if go.is_infinite { " infinite" } else { "" })?;
                write_moves(f, "searchmoves", &go.search_moves)
            }
            Self::Stop => f.write_str("stop"),
            Self::PonderHit => f.write_str("ponderhit"),
            Self::Quit => f.write_str("quit"),
        }
    }
}
