//! Starting the engines, and starting them again after a failure.

use std::sync::{
    Arc,
    atomic::{AtomicUsize, Ordering::Relaxed},
};

use anyhow::Context;
use xadrez_cli::program::{Program, Wire};
use xadrez_protocol::{Engine, Launch};

use crate::{limits::Limits, log::Log};

/// An engine as the command line describes it.
pub(crate) struct Entrant {
    pub(crate) name: String,
    pub(crate) limits: Limits,
    pub(crate) program: Program,
    /// `A` or `B`.
    letter: char,
    log: Option<Arc<Log>>,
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
        settings: Vec<String>,
        limits: Limits,
    ) -> anyhow::Result<Self> {
        let program = Program::new(command, wire, settings)?;
        Ok(Self { name: command.into(), limits, program, letter, log: None })
    }

    /// `round` is the game that the log gives for the engine's lines.
    fn start(&self, round: Arc<AtomicUsize>) -> anyhow::Result<Engine> {
        let (log, letter) = (self.log.clone(), self.letter);
        let prepare = |launch: Launch| match log {
            Some(log) => launch.log(move |direction, line| {
                log.write(round.load(Relaxed), letter, direction, line)
            }),
            None => launch,
        };
        self.program.start(prepare).with_context(|| self.name.clone())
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
        let running = Program::reuse(self.engine.take());
        Ok(self.engine.insert(running.map_or_else(|| self.entrant.start(self.round.clone()), Ok)?))
    }
}
