//! Starting the engines, and starting them again after a failure.

use std::{
    env,
    path::{Path, PathBuf},
    process::Command,
    str::FromStr,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
    time::Duration,
};

use anyhow::Context;
use xadrez_protocol::{Engine, Launch, Protocol};

use crate::{limits::Limits, log::Log};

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
    pub(crate) limits: Limits,
    /// `A` or `B`.
    letter: char,
    log: Option<Arc<Log>>,
    words: Vec<String>,
    wire: Wire,
    settings: Vec<Setting>,
}

impl Entrant {
    /// Tries both engines, and gives them names that differ. From now on they write to the log.
    pub(crate) fn introduce(pair: &mut [Self; 2], log: Option<&Arc<Log>>) -> anyhow::Result<()> {
        for entrant in &mut *pair {
            entrant.log = log.cloned();
            if let name = entrant.start(Arc::default())?.name()
                && !name.is_empty()
            {
                entrant.name = name.into();
            }
        }
        if pair[0].name == pair[1].name {
            pair.iter_mut().for_each(|entrant| entrant.name += &format!(" ({})", entrant.letter));
        }
        Ok(())
    }

    pub(crate) fn new(
        letter: char,
        command: &str,
        wire: Wire,
        settings: Vec<Setting>,
        limits: Limits,
    ) -> anyhow::Result<Self> {
        // No shell is run: the words are only split as one would.
        let words = if Path::new(command).is_file() {
            Some(vec![command.into()])
        } else {
            shlex::split(command)
        };
        let words = words
            .filter(|words| !words.is_empty())
            .with_context(|| format!("{command:?} is no command"))?;
        Ok(Self { name: command.into(), limits, letter, log: None, words, wire, settings })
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

    /// `round` is the game that the log gives for the engine's lines.
    fn start(&self, round: Arc<AtomicUsize>) -> anyhow::Result<Engine> {
        let protocol = match self.wire {
            Wire::Uci => Protocol::Uci,
            Wire::Xboard => Protocol::Xboard,
        };
        let mut launch = Launch::new(protocol);
        if let Some(log) = self.log.clone() {
            let letter = self.letter;
            launch = launch.log(move |direction, line| {
                log.write(round.load(Relaxed), letter, direction, line)
            });
        }
        let start = || {
            let mut engine =
                launch.start(Command::new(&self.words[0]).args(&self.words[1..]), PATIENCE)?;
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
    round: Arc<AtomicUsize>,
}

impl<'a> Player<'a> {
    pub(crate) fn new(entrant: &'a Entrant) -> Self {
        Self { entrant, engine: None, round: Arc::default() }
    }

    /// The engine, ready for a new game: the one that ran before if it still answers.
    pub(crate) fn ready(&mut self, round: usize) -> anyhow::Result<&mut Engine> {
        self.round.store(round, Relaxed);
        let running = self
            .engine
            .take()
            .and_then(|mut engine| engine.new_game(PATIENCE).ok().map(|()| engine));
        Ok(self.engine.insert(running.map_or_else(|| self.entrant.start(self.round.clone()), Ok)?))
    }
}
