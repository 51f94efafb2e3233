//! The client's side of UCI.

use xadrez_board::Variant;
use xadrez_notation::MoveWriter;

use super::{
    Deadline, Driver, EngineError, Fault, Game, Process, Reply, excerpt,
    options::{Options, Setting, mentions},
};
use crate::{
    Go,
    uci::{Command, Message},
};

const CHESS960: &str = "UCI_Chess960";

/// UCI has no message for a refusal, so one is known by these words.
const COMPLAINTS: &[&str] = &[
    "error",
    "invalid",
    "illegal",
    "unknown",
    "unsupported",
    "cannot",
    "unable",
    "failed",
    "refused",
    "rejected",
];

#[derive(Debug, Default)]
pub(super) struct Uci {
    name: String,
    options: Options,
    /// The options that the engine may yet refuse.
    unconfirmed: Vec<String>,
    /// Whether the engine has `UCI_Chess960` on, and whether the caller wants that in every game.
    is_chess960: bool,
    is_always_chess960: bool,
}

/// Whether a line begins with an error, or complains and names one of the options.
fn is_refusal(line: &str, options: &[String]) -> bool {
    let line = line.to_lowercase();
    let text = line.trim().trim_start_matches("info string").trim_start();
    let complains = text
        .split_whitespace()
        .any(|word| COMPLAINTS.contains(&word.trim_matches(|c: char| c.is_ascii_punctuation())));
    options.iter().any(|name| {
        text.starts_with("error")
            || text.starts_with("no such option")
            || complains
                && (mentions(text, name) || text.contains("option") || text.contains("value"))
    })
}

impl Uci {
    pub(super) fn handshake(
        process: &mut Process,
        deadline: Deadline,
    ) -> Result<Self, EngineError> {
        let mut uci = Self::default();
        process.send(Command::Uci);
        loop {
            match process.receive(deadline)?.parse() {
                Ok(Message::Name(name)) => uci.name = name,
                Ok(Message::Option(option)) => uci.options.add(option),
                Ok(Message::UciOk) => return Ok(uci),
                _ => {}
            }
        }
    }

    /// Sends an option, and returns the engine's name for it.
    fn send_option(
        &mut self,
        process: &Process,
        name: &str,
        value: Option<&str>,
    ) -> Result<String, Fault> {
        let Setting { name, value } = self.options.setting(name, value, ["false", "true"])?;
        if name.eq_ignore_ascii_case(CHESS960) {
            self.is_chess960 = value.as_deref() == Some("true");
        }
        process.send(Command::SetOption { name: name.clone(), value });
        Ok(name)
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
        let name = self.send_option(process, name, value)?;
        if name.eq_ignore_ascii_case(CHESS960) {
            self.is_always_chess960 = self.is_chess960;
        }
        self.unconfirmed.push(name);
        Ok(())
    }

    fn new_game(&mut self, process: &mut Process, deadline: Deadline) -> Result<(), EngineError> {
        process.send(Command::NewGame);
        process.send(Command::IsReady);
        let (options, mut refusal) = (std::mem::take(&mut self.unconfirmed), None);
        loop {
            let line = process.receive(deadline);
            // Some engines end after a refusal, which is then the better explanation.
            if line.as_ref().map_or(true, |line| line.parse() == Ok(Message::ReadyOk)) {
                return refusal.map_or(line.map(drop), Err);
            }
            let line = line?;
            if is_refusal(&line, &options) {
                refusal.get_or_insert(Fault::Refused(excerpt(&line)).into());
            }
        }
    }

    fn go(&mut self, process: &Process, game: &Game, limits: &Go) -> Result<(), EngineError> {
        self.unconfirmed.clear();
        let is_chess960 = self.is_always_chess960 || game.start.variant() == Variant::Chess960;
        if is_chess960 != self.is_chess960 {
            self.send_option(process, CHESS960, Some(&is_chess960.to_string()))?;
        }
        let writer = MoveWriter::UCI.castling_onto_rook(is_chess960);
        let moves =
            game.moves.iter().map(|(position, mv)| writer.write(position, *mv).into()).collect();
        process.send(Command::Position { start: game.start.to_setup(), moves });
        process.send(Command::Go(limits.clone()));
        Ok(())
    }

    fn read_reply(&mut self, line: &str) -> Result<Reply, EngineError> {
        match line.parse() {
            Ok(Message::Info(info)) => Ok(Reply::Info(info)),
            Ok(Message::BestMove { best, .. }) => Ok(Reply::Move(best)),
            Err(_) if line.starts_with("bestmove") => Err(Fault::Answer(excerpt(line)).into()),
            _ => Ok(Reply::Nothing),
        }
    }
}
