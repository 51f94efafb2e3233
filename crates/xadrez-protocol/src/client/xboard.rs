//! The client's side of XBoard's protocol.

use std::{collections::BTreeMap, time::Duration};

use xadrez_board::{Move, Position, Variant};
use xadrez_notation::MoveWriter;

use super::{Deadline, Driver, EngineError, Fault, Game, Heard, OptionNames, Process};
use crate::{
    Go, MoveWord,
    xboard::{Command, Message},
};

/// How long the protocol has a client wait for features, unless the engine asks for more.
const FEATURE_WAIT: Duration = Duration::from_secs(2);
/// The features that are heeded, or that ask nothing of this client.
const ACCEPTED: &[&str] = &[
    "myname", "variants", "usermove", "san", "setboard", "ping", "time", "option", "done",
    "sigint", "sigterm", "colors", "analyze", "draw", "memory", "smp",
];

#[derive(Debug, Default)]
pub(super) struct Xboard {
    features: BTreeMap<String, String>,
    options: OptionNames,
    /// The game on the engine's board, so that only new moves need be sent.
    board: Option<(Position, Vec<Move>)>,
    limits: Go,
    position: Position,
    /// The `pong` before which all that is heard belongs to an earlier search.
    awaited: Option<i64>,
    pings: i64,
}

impl Xboard {
    pub(super) fn greet(process: &mut Process, deadline: Deadline) -> Result<Self, EngineError> {
        let mut xboard = Self::default();
        process.send(Command::Xboard);
        process.send(Command::Protover(2));
        let brief = deadline.within(FEATURE_WAIT);
        loop {
            let line = match xboard.features.get("done").map(String::as_str) {
                Some("0") => process.receive(deadline)?,
                Some(_) => return Ok(xboard),
                None => match process.poll(brief)? {
                    Some(line) => line,
                    None => return Ok(xboard),
                },
            };
            let Ok(Message::Features(features)) = line.parse() else { continue };
            for (name, value) in features {
                if !ACCEPTED.contains(&name.as_str()) {
                    process.send(Command::Rejected(name));
                    continue;
                }
                process.send(Command::Accepted(name.clone()));
                if name == "option" {
                    xboard.options.add(value.split_once(" -").map_or(&value, |(name, _)| name));
                }
                xboard.features.insert(name, value);
            }
        }
    }

    fn has(&self, feature: &str) -> bool {
        self.features.get(feature).is_some_and(|value| value == "1")
    }

    fn ping(&mut self, process: &Process) {
        if self.has("ping") {
            self.pings += 1;
            self.awaited = Some(self.pings);
            process.send(Command::Ping(self.pings));
        }
    }

    fn set_up(&self, process: &Process, start: &Position) -> Result<(), EngineError> {
        let is_chess960 = start.variant() == Variant::Chess960;
        let needs_fen = is_chess960 || *start != Position::START;
        if is_chess960
            && !self
                .features
                .get("variants")
                .is_some_and(|names| names.split(',').any(|name| name == "fischerandom"))
        {
            return Err(Fault::Unsupported("Chess960".into()).into());
        } else if needs_fen && !self.has("setboard") {
            return Err(Fault::Unsupported(
                "setboard, which any start but the usual one needs".into(),
            )
            .into());
        }
        let commands = [
            Some(Command::New),
            is_chess960.then(|| Command::Variant("fischerandom".into())),
            Some(Command::Force),
            Some(Command::Easy),
            Some(Command::Post),
            needs_fen.then(|| Command::SetBoard(start.to_setup())),
        ];
        commands.into_iter().flatten().for_each(|command| process.send(command));
        Ok(())
    }

    fn send_move(&self, process: &Process, position: &Position, mv: Move) {
        let word = if self.has("san") {
            MoveWriter::SAN.check_marks(false).write(position, mv).into()
        } else {
            MoveWord::for_xboard(position, mv)
        };
        process.send(if self.has("usermove") {
            Command::UserMove(word)
        } else {
            Command::Move(word)
        });
    }
}

impl Driver for Xboard {
    fn name(&self) -> &str {
        self.features.get("myname").map_or("", String::as_str)
    }

    fn set_option(
        &mut self,
        process: &Process,
        name: &str,
        value: Option<&str>,
    ) -> Result<(), EngineError> {
        let name = self.options.find(name)?;
        process.send(Command::Option { name, value: value.map(String::from) });
        Ok(())
    }

    fn new_game(&mut self, process: &mut Process, deadline: Deadline) -> Result<(), EngineError> {
        self.board = None;
        self.ping(process);
        while self.awaited.is_some() {
            self.hear(&process.receive(deadline)?)?;
        }
        Ok(())
    }

    fn go(&mut self, process: &Process, game: &Game, limits: &Go) -> Result<(), EngineError> {
        if limits.nodes.is_some() || limits.mate.is_some() || !limits.search_moves.is_empty() {
            return Err(Fault::Unsupported(
                "limits on nodes, mates or first moves over this protocol".into(),
            )
            .into());
        }
        // Only `new` lifts a limit of depth or of time a move.
        let moves: Vec<Move> = game.moves.iter().map(|&(_, mv)| mv).collect();
        let is_same_kind =
            (limits.depth, limits.move_time) == (self.limits.depth, self.limits.move_time);
        let known = self.board.take().filter(|(start, known)| {
            is_same_kind
                && *start == game.start
                && start.variant() == game.start.variant()
                && moves.starts_with(known)
        });
        let turn = game.position.turn().index();
        if known.is_some() {
            process.send(Command::Force);
        } else {
            self.set_up(process, &game.start)?;
            if let Some(base) = limits.clocks[turn] {
                let (moves, increment) =
                    (limits.moves_to_go.unwrap_or(0), limits.increments[turn].unwrap_or_default());
                process.send(Command::Level { moves, base, increment });
            }
            limits
                .move_time
                .map(Command::MoveTime)
                .into_iter()
                .chain(limits.depth.map(Command::Depth))
                .for_each(|limit| process.send(limit));
        }
        self.ping(process);
        for (position, mv) in &game.moves[known.map_or(0, |(_, known)| known.len())..] {
            self.send_move(process, position, *mv);
        }
        if self.features.get("time").is_none_or(|value| value == "1") {
            let clocks = [
                limits.clocks[turn].map(Command::Time),
                limits.clocks[1 - turn].map(Command::OpponentTime),
            ];
            clocks.into_iter().flatten().for_each(|clock| process.send(clock));
        }
        process.send(Command::Go);
        (self.board, self.limits, self.position) =
            (Some((game.start, moves)), limits.clone(), game.position);
        Ok(())
    }

    fn hear(&mut self, line: &str) -> Result<Heard, EngineError> {
        let Ok(message) = line.parse() else { return Ok(Heard::Nothing) };
        if let Some(awaited) = self.awaited {
            self.awaited = self.awaited.filter(|_| message != Message::Pong(awaited));
            return Ok(Heard::Nothing);
        }
        Ok(match message {
            Message::Thinking(info) => Heard::Info(info),
            Message::Move(word) => {
                let played = word.resolve(&self.position).ok().and_then(|ply| ply.to_move());
                self.board = self
                    .board
                    .take()
                    .zip(played)
                    .map(|((start, moves), mv)| (start, [moves, vec![mv]].concat()));
                Heard::Move(Some(word))
            }
            Message::Resign | Message::Result(..) => {
                self.board = None;
                Heard::Move(None)
            }
            Message::IllegalMove(_) | Message::TellUserError(_) => {
                return Err(Fault::Answer(message.to_string()).into());
            }
            _ => Heard::Nothing,
        })
    }
}
