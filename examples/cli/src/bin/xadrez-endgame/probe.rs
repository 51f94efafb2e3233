//! Answering for single positions.

use std::{
    io::{self, Write},
    num::NonZeroUsize,
};

use serde_json::json;
use xadrez_board::{Move, Outcome, Position, Setup};
use xadrez_cli::{
    lines::{LineFault, Lines},
    report::Report,
};
use xadrez_endgame::{Error, ErrorKind, Tablebase, Value, Wdl};
use xadrez_notation::MoveWriter;
use xadrez_pgn::Game;

use crate::tables::TableArgs;

#[derive(clap::Args)]
pub(crate) struct Questions {
    /// The position. Without it, or with -, each line of standard input is answered
    fen: Vec<String>,
    #[command(flatten)]
    tables: TableArgs,
    /// Threads for generating [default: one for each core]
    #[arg(long, value_name = "T")]
    threads: Option<NonZeroUsize>,
}

/// A value in words, for the side to move.
pub(crate) fn describe(value: Value) -> String {
    let mut text = value.wdl().to_string();
    text.extend(value.dtm().map(|plies| format!(", mate in {}", plies.div_ceil(2))));
    if value.wdl() != Wdl::Draw {
        text += &format!(", DTZ {}", value.dtz().abs());
    }
    text + if value.is_certain() { "" } else { ", unless the table's rounding hides one more ply" }
}

#[derive(serde::Serialize)]
struct Answer {
    wdl: i8,
    dtm: Option<u32>,
    dtz: i32,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    uncertain: bool,
}

impl From<Value> for Answer {
    fn from(value: Value) -> Self {
        Self {
            wdl: value.wdl() as i8,
            dtm: value.dtm(),
            dtz: value.dtz(),
            uncertain: !value.is_certain(),
        }
    }
}

#[derive(serde::Serialize)]
struct MoveAnswer {
    uci: String,
    #[serde(flatten)]
    value: Answer,
}

#[derive(serde::Serialize)]
struct PositionAnswer {
    #[serde(flatten)]
    value: Answer,
    best: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    moves: Option<Vec<MoveAnswer>>,
}

fn verdict(position: &Position, value: Value) -> String {
    format!(
        "{} to move: {}",
        position.turn(),
        if position.is_checkmate() { "checkmated".into() } else { describe(value) }
    )
}

fn parse(fen: &str) -> Result<Position, LineFault> {
    let setup = fen.parse::<Setup>().map_err(|error| LineFault::new(error.offset(), error))?;
    setup.validate_relaxed().map_err(|error| LineFault::new(0, error))
}

impl Questions {
    /// Prints the answer to each question, and in JSON also why there is none.
    fn answer_each<T>(
        &self,
        is_json: bool,
        report: &mut Report,
        question: impl Fn(&Tablebase, &Position) -> Result<T, Error>,
        show: impl Fn(&Position, T) -> anyhow::Result<String>,
    ) -> anyhow::Result<()> {
        let tables = self.tables.open(self.threads)?;
        let answer = |fen: Result<&str, LineFault>, report: &mut Report| {
            let fault = match fen.and_then(parse) {
                Ok(position) => match tables
                    .ask(&position, report, |tablebase| question(tablebase, &position))
                {
                    Ok(answer) => {
                        return Ok(writeln!(io::stdout(), "{}", show(&position, answer)?)
                            .map(|()| None)?);
                    }
                    Err(error) if error.kind() == ErrorKind::Io => return Err(error.into()),
                    Err(error) => LineFault::new(0, error),
                },
                Err(fault) => fault,
            };
            if is_json {
                writeln!(io::stdout(), "{}", json!({ "error": fault.cause }))?;
            }
            anyhow::Ok(Some(fault))
        };
        Lines::each_question(&self.fen, true, report, answer)
    }

    pub(crate) fn probe(
        &self,
        is_json: bool,
        lists_moves: bool,
        report: &mut Report,
    ) -> anyhow::Result<()> {
        let question = |tablebase: &Tablebase, position: &Position| {
            Ok((tablebase.probe(position)?, tablebase.rank_moves(position)?))
        };
        self.answer_each(
            is_json,
            report,
            question,
            |position, (value, moves): (Value, Vec<(Move, Value)>)| {
                let write = |mv| {
                    if is_json { MoveWriter::UCI } else { MoveWriter::SAN }
                        .write(position, mv)
                        .to_string()
                };
                let best = moves.first().map(|&(mv, _)| write(mv));
                if is_json {
                    let moves = moves
                        .iter()
                        .map(|&(mv, value)| MoveAnswer { uci: write(mv), value: value.into() });
                    return Ok(serde_json::to_string(&PositionAnswer {
                        value: value.into(),
                        best,
                        moves: lists_moves.then(|| moves.collect()),
                    })?);
                }
                let mut text = verdict(position, value);
                text.extend(best.map(|best| format!("; best is {best}")));
                text.extend(
                    moves
                        .iter()
                        .filter(|_| lists_moves)
                        .map(|&(mv, value)| format!("\n  {:8}{}", write(mv), describe(value))),
                );
                Ok(text)
            },
        )
    }

    pub(crate) fn print_lines(&self, report: &mut Report) -> anyhow::Result<()> {
        let question = |tablebase: &Tablebase, position: &Position| {
            Ok((tablebase.probe(position)?, tablebase.best_line(position)?))
        };
        self.answer_each(false, report, question, |position, (value, moves): (Value, Vec<Move>)| {
            let (mut game, mut is_claimable) = (Game::from_position(*position), false);
            let mut cursor = game.cursor_mut();
            cursor.add_comment(&verdict(position, value));
            for mv in moves {
                if cursor.position().halfmove_clock() >= 100
                    && !std::mem::replace(&mut is_claimable, true)
                {
                    cursor.add_comment("a draw may be claimed by the fifty-move rule");
                }
                cursor.play(mv)?;
            }
            let end = game.end();
            game.set_outcome(Some(if end.is_checkmate() {
                Outcome::Win(!end.turn())
            } else {
                Outcome::Draw
            }));
            Ok(format!("{game}\n"))
        })
    }
}
