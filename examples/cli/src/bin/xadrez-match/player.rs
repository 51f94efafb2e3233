//! Starting the engines, and starting them again after a failure.

use std::{
    env,
    path::{Path, PathBuf},
    process::Command,
    str::FromStr,
    time::Duration,
};

use anyhow::Context;
use xadrez_protocol::{Engine, Protocol};

/// The wait for an engine to start or get ready.
const PATIENCE: Duration = Duration::from_secs(20);

#[derive(Clone, Copy, clap::ValueEnum)]
pub(crate) enum Wire {
    Uci,
    Xboard,
}

/// `NAME=VALUE`, or the name of a button.
#[derive(Clone, PartialEq)]
pub(crate) struct Setting(String);

impl FromStr for Setting {
    type Err = std::convert::Infallible;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        Ok(Self(text.into()))
    }
}

/// An engine as the command line describes it.
pub(crate) struct Entrant {
    pub(crate) name: String,
    words: Vec<String>,
    wire: Wire,
    settings: Vec<Setting>,
}

impl Entrant {
    /// Tries both engines, and gives them names that differ.
    pub(crate) fn pair([a, b]: [(&str, Wire, Vec<Setting>); 2]) -> anyhow::Result<[Self; 2]> {
        let mut pair = [Self::new(a)?, Self::new(b)?];
        if pair[0].name == pair[1].name {
            pair[0].name += " (A)";
            pair[1].name += " (B)";
        }
        Ok(pair)
    }

    fn new((command, wire, settings): (&str, Wire, Vec<Setting>)) -> anyhow::Result<Self> {
        // No shell is run: the words are only split as one would.
        let words = if Path::new(command).is_file() {
            Some(vec![command.into()])
        } else {
            shlex::split(command)
        };
        let words = words
            .filter(|words| !words.is_empty())
            .with_context(|| format!("{command:?} is no command"))?;
        let mut entrant = Self { name: command.into(), words, wire, settings };
        if let name = entrant.start()?.name()
            && !name.is_empty()
        {
            entrant.name = name.into();
        }
        Ok(entrant)
    }

    /// The files that the engine is seen to need: its program, and those among its arguments and
    /// the values of its options.
    pub(crate) fn files(&self) -> Vec<PathBuf> {
        let folders = env::var_os("PATH").unwrap_or_default();
        let programs = env::split_paths(&folders).map(|folder| folder.join(&self.words[0]));
        let texts = self.words.iter().chain(self.settings.iter().map(|Setting(text)| text));
        let values = texts.filter_map(|text| Some(text.split_once('=')?.1.trim()));
        let named = self.words.iter().map(String::as_str).chain(values).map(PathBuf::from);
        named.chain(programs).filter(|path| path.is_file()).collect()
    }

    /// The longest that the engine may think, given a time for each move.
    pub(crate) fn longest_move(&self, move_time: Duration) -> Duration {
        match self.wire {
            Wire::Uci => move_time,
            // It is told whole seconds, and need not heed the order to move before their end.
            Wire::Xboard => Duration::from_secs_f64(move_time.as_secs_f64().ceil().max(1.0)),
        }
    }

    fn start(&self) -> anyhow::Result<Engine> {
        let protocol = match self.wire {
            Wire::Uci => Protocol::Uci,
            Wire::Xboard => Protocol::Xboard,
        };
        let start = || {
            let mut engine = Engine::start(
                Command::new(&self.words[0]).args(&self.words[1..]),
                protocol,
                PATIENCE,
            )?;
            for Setting(text) in &self.settings {
                let (name, value) = text
                    .split_once('=')
                    .map_or((&text[..], None), |(name, value)| (name, Some(value)));
                engine.set_option(name, value)?;
            }
            engine.new_game(PATIENCE).map(|()| engine)
        };
        start().with_context(|| self.name.clone())
    }
}

/// An entrant at one board.
pub(crate) struct Player<'a> {
    pub(crate) entrant: &'a Entrant,
    engine: Option<Engine>,
}

impl<'a> Player<'a> {
    pub(crate) fn new(entrant: &'a Entrant) -> Self {
        Self { entrant, engine: None }
    }

    /// The engine, ready for a new game: the one that ran before if it still answers.
    pub(crate) fn ready(&mut self) -> anyhow::Result<&mut Engine> {
        let running = self
            .engine
            .take()
            .and_then(|mut engine| engine.new_game(PATIENCE).ok().map(|()| engine));
        Ok(self.engine.insert(running.map_or_else(|| self.entrant.start(), Ok)?))
    }
}
