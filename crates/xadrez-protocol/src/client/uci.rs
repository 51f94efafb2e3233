//! The client's side of UCI.

use xadrez_board::Variant;

use super::{Deadline, Driver, EngineError, Fault, Game, Heard, OptionNames, Process};
use crate::{
    Go, MoveWord,
    uci::{Command, Message},
};

#[derive(Debug, Default)]
pub(super) struct Uci {
    name: String,
    options: OptionNames,
    is_chess960: bool,
}

impl Uci {
    pub(super) fn greet(process: &mut Process, deadline: Deadline) -> Result<Self, EngineError> {
        let mut uci = Self::default();
        process.send(Command::Uci);
        loop {
            match process.receive(deadline)?.parse() {
                Ok(Message::Name(name)) => uci.name = name,
                Ok(Message::Option(option)) => uci.options.add(&option.name),
                Ok(Message::UciOk) => return Ok(uci),
                _ => {}
            }
        }
    }
}

impl Driver for Uci {
    fn name(&self) -> &str {
        &self.name
    }

    fn set_option(
        &mut self,
        process: &Process,
        name: &str,
        value: Option<&str>,
    ) -> Result<(), EngineError> {
        let name = self.options.find(name)?;
        process.send(Command::SetOption { name, value: value.map(String::from) });
        Ok(())
    }

    fn new_game(&mut self, process: &mut Process, deadline: Deadline) -> Result<(), EngineError> {
        process.send(Command::NewGame);
        process.send(Command::IsReady);
        while process.receive(deadline)?.parse() != Ok(Message::ReadyOk) {}
        Ok(())
    }

    fn go(&mut self, process: &Process, game: &Game, limits: &Go) -> Result<(), EngineError> {
        let is_chess960 = game.start.variant() == Variant::Chess960;
        if is_chess960 != self.is_chess960 {
            self.set_option(process, "UCI_Chess960", Some(&is_chess960.to_string()))?;
            self.is_chess960 = is_chess960;
        }
        let moves = game.moves.iter().map(|(position, mv)| MoveWord::new(position, *mv)).collect();
        process.send(Command::Position { start: game.start.to_setup(), moves });
        process.send(Command::Go(limits.clone()));
        Ok(())
    }

    fn hear(&mut self, line: &str) -> Result<Heard, EngineError> {
        match line.parse() {
            Ok(Message::Info(info)) => Ok(Heard::Info(info)),
            Ok(Message::BestMove { best, .. }) => Ok(Heard::Move(best)),
            Err(_) if line.starts_with("bestmove") => {
                Err(Fault::Answer(line.trim().chars().take(80).collect()).into())
            }
            _ => Ok(Heard::Nothing),
        }
    }
}
