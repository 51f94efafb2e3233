//! Driving another program's engine.

mod doc_setup;
mod options;
mod process;
mod uci;
mod xboard;
mod xboard_features;
mod xboard_options;
mod xboard_time;

use std::{fmt, io, process::Command, time::Duration};

use process::{Deadline, Process};
use xadrez_board::{IllegalMove, Move, Position};
use xadrez_notation::MoveError;

use crate::{Go, Info, MoveWord};

/// Which protocol an engine speaks.
///
/// ```
#[doc = doc_setup::example_engine!()]
/// let engine = Engine::start(&mut command, Protocol::Uci, Duration::from_secs(60))?;
/// assert_eq!(engine.name(), "Example");
/// # Ok::<(), EngineError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "kebab-case")
)]
#[non_exhaustive]
pub enum Protocol {
    /// The Universal Chess Interface.
    Uci,
    /// XBoard's, version 2.
    Xboard,
}

/// Why an [`Engine`] did not do as it was asked.
///
/// ```
/// use std::{process::Command, time::Duration};
/// use xadrez_protocol::{Engine, Protocol};
///
/// let mut command = Command::new("./no-such-engine");
/// let error = Engine::start(&mut command, Protocol::Uci, Duration::from_secs(1)).unwrap_err();
/// assert!(error.to_string().starts_with("cannot start the engine: "));
/// ```
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct EngineError(Fault);

/// The kinds of [`EngineError`].
///
/// ```
#[doc = doc_setup::example_engine!()]
/// let timeout = Duration::from_secs(60);
/// let mut engine = Engine::start(&mut command, Protocol::Uci, timeout)?;
/// let error = engine.set_option("Colour", Some("blue")).unwrap_err();
/// assert_eq!(error.kind(), EngineErrorKind::Request);
/// # Ok::<(), EngineError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum EngineErrorKind {
    /// The program could not be started.
    Start,
    /// It did not answer in time, and has been killed.
    Timeout,
    /// It has ended, or closed its output.
    Died,
    /// Its move is not legal, or it refuses a legal one.
    IllegalMove,
    /// It lacks the option, limit or variant that was asked for, or refuses an option's value; or
    /// the request is itself illegal.
    Request,
}

#[derive(Debug, thiserror::Error)]
enum Fault {
    #[error("cannot start the engine: {0}")]
    Start(io::Error),
    #[error("the engine did not answer within {0:?}")]
    Timeout(Duration),
    #[error("the engine has ended")]
    Died,
    #[error("the engine played {0}: {1}")]
    IllegalMove(MoveWord, MoveError),
    #[error("the engine answered {0:?}")]
    Answer(String),
    #[error("the engine does not support {0}")]
    Unsupported(String),
    #[error("the option {name:?} takes {expected}, not {value:?}")]
    Value { name: String, value: String, expected: String },
    #[error("the engine refused an option: {0:?}")]
    Refused(String),
    #[error("the game given has an illegal move: {0}")]
    Game(IllegalMove),
}

impl From<Fault> for EngineError {
    fn from(fault: Fault) -> Self {
        Self(fault)
    }
}

impl EngineError {
    /// The kind of failure.
    pub fn kind(&self) -> EngineErrorKind {
        match self.0 {
            Fault::Start(_) => EngineErrorKind::Start,
            Fault::Timeout(_) => EngineErrorKind::Timeout,
            Fault::Died => EngineErrorKind::Died,
            Fault::IllegalMove(..) | Fault::Answer(_) => EngineErrorKind::IllegalMove,
            Fault::Unsupported(_) | Fault::Value { .. } | Fault::Refused(_) | Fault::Game(_) => {
                EngineErrorKind::Request
            }
        }
    }
}

/// A game so far: each move with the position in which it is played, and the present position.
struct Game {
    start: Position,
    moves: Vec<(Position, Move)>,
    position: Position,
}

/// As much of an engine's line as an error shows.
fn excerpt(line: &str) -> String {
    line.trim().chars().take(200).collect()
}

/// One protocol's side of the conversation.
trait Driver: fmt::Debug + Send + Sync {
    fn name(&self) -> &str;
    fn set_option(
        &mut self,
        process: &Process,
        name: &str,
        value: Option<&str>,
    ) -> Result<(), EngineError>;
    fn new_game(&mut self, process: &mut Process, deadline: Deadline) -> Result<(), EngineError>;
    /// Asks for a move.
    fn go(&mut self, process: &Process, game: &Game, limits: &Go) -> Result<(), EngineError>;
    /// When to tell the engine to move now, and how, if its limit of time could not be told exactly.
    fn reminder(&self, _limits: &Go) -> Option<(Duration, String)> {
        None
    }
    /// What a line means while a move is awaited.
    fn read_reply(&mut self, line: &str) -> Result<Reply, EngineError>;
}

enum Reply {
    Nothing,
    Info(Box<Info>),
    Move(Option<MoveWord>),
}

/// A running engine. No call waits longer than it is told to, whatever the engine does, and
/// dropping it ends the process.
///
/// ```
#[doc = doc_setup::example_engine!()]
/// // `command` is such as `Command::new("stockfish")`.
/// let timeout = Duration::from_secs(60);
/// let mut engine = Engine::start(&mut command, Protocol::Uci, timeout)?;
/// engine.new_game(timeout)?;
///
/// let mut limits = Go::default();
/// limits.depth = Some(12);
/// let best = engine.think(&Position::START, &[], &limits, timeout, |_| {})?;
/// assert_eq!(best.map(|mv| mv.to()), Some(Square::E4));
/// # Ok::<(), EngineError>(())
/// ```
#[doc(alias = "SimpleEngine")]
#[derive(Debug)]
pub struct Engine {
    process: Process,
    driver: Box<dyn Driver>,
}

impl Engine {
    /// Starts a program and goes through the protocol's handshake.
    /// Its standard input and output are taken over.
    ///
    /// # Errors
    ///
    /// If the program cannot be started, ends, or does not finish the handshake within `patience`.
    #[doc(alias = "popen_uci", alias = "popen_xboard")]
    pub fn start(
        command: &mut Command,
        protocol: Protocol,
        patience: Duration,
    ) -> Result<Self, EngineError> {
        let (mut process, deadline) = (Process::spawn(command)?, Deadline::after(patience));
        let driver: Box<dyn Driver> = match protocol {
            Protocol::Uci => Box::new(uci::Uci::handshake(&mut process, deadline)?),
            Protocol::Xboard => Box::new(xboard::Xboard::handshake(&mut process, deadline)?),
        };
        Ok(Self { process, driver })
    }

    /// The name that the engine gives itself, which may be empty.
    pub fn name(&self) -> &str {
        self.driver.name()
    }

    /// Sets one of the options that the engine has announced; without a value, presses a button.
    ///
    /// Over XBoard's protocol, `Hash`, `Threads` and `SyzygyPath` stand for `memory`, `cores` and
    /// `egtpath syzygy`, if the engine takes those.
    ///
    /// ```
    #[doc = doc_setup::example_engine!()]
    /// let timeout = Duration::from_secs(60);
    /// let mut engine = Engine::start(&mut command, Protocol::Uci, timeout)?;
    /// engine.set_option("Hash", Some("32"))?;
    /// let error = engine.set_option("Hash", Some("lots")).unwrap_err();
    /// assert_eq!(error.to_string(), r#"the option "Hash" takes a whole number from 1 to 64, not "lots""#);
    /// # Ok::<(), EngineError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Request`](EngineErrorKind::Request) if there is no such option, or its announced type or
    /// range forbids the value. The engine's own refusal shows in [`new_game`](Self::new_game).
    #[doc(alias = "configure")]
    pub fn set_option(&mut self, name: &str, value: Option<&str>) -> Result<(), EngineError> {
        self.driver.set_option(&self.process, name, value)
    }

    /// Tells the engine to forget the last game, and waits until it is ready.
    ///
    /// # Errors
    ///
    /// If the engine ends or does not answer; [`Request`](EngineErrorKind::Request) if it complains
    /// of an option that has just been set.
    pub fn new_game(&mut self, patience: Duration) -> Result<(), EngineError> {
        self.driver.new_game(&mut self.process, Deadline::after(patience))
    }

    /// The engine's move after `moves` from `start`, which is checked to be legal; `None` if it
    /// resigns, claims that the game is over, or has no move. `on_info` gets its progress.
    ///
    /// The search must end by itself, so pondering and infinite search are refused. Over XBoard's
    /// protocol, so are limits on nodes, mates and first moves.
    ///
    /// ```
    #[doc = doc_setup::example_engine!()]
    /// let timeout = Duration::from_secs(60);
    /// let mut engine = Engine::start(&mut command, Protocol::Uci, timeout)?;
    /// let mut limits = Go::default();
    /// limits.move_time = Some(Duration::from_secs(1));
    ///
    /// let mut depth = None;
    /// engine.think(&Position::START, &[], &limits, timeout, |info| depth = info.depth.or(depth))?;
    /// assert_eq!(depth, Some(12));
    /// # Ok::<(), EngineError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// - [`Timeout`](EngineErrorKind::Timeout) if no move comes within `patience`, and
    ///   [`Died`](EngineErrorKind::Died) if the engine ends.
    /// - [`IllegalMove`](EngineErrorKind::IllegalMove) if its move is illegal, or it refuses the
    ///   position or one of `moves`.
    /// - [`Request`](EngineErrorKind::Request) if one of `moves` is illegal, or a limit, the start or
    ///   the variant is not supported.
    #[doc(alias = "play", alias = "analyse")]
    pub fn think(
        &mut self,
        start: &Position,
        moves: &[Move],
        limits: &Go,
        patience: Duration,
        mut on_info: impl FnMut(&Info),
    ) -> Result<Option<Move>, EngineError> {
        if limits.is_infinite || limits.is_ponder {
            return Err(Fault::Unsupported("a search without an end in this call".into()).into());
        }
        let mut game =
            Game { start: *start, moves: Vec::with_capacity(moves.len()), position: *start };
        for &mv in moves {
            game.moves.push((game.position, mv));
            game.position = game.position.play(mv).map_err(Fault::Game)?;
        }

        let deadline = Deadline::after(patience);
        self.driver.go(&self.process, &game, limits)?;
        let mut reminder = self
            .driver
            .reminder(limits)
            .map(|(time, command)| (Deadline::after(time), command))
            .filter(|(due, _)| due.is_before(deadline));
        loop {
            let line = match &reminder {
                None => self.process.receive(deadline)?,
                Some((due, command)) => match self.process.poll(*due)? {
                    Some(line) => line,
                    None => {
                        self.process.send(command);
                        reminder = None;
                        continue;
                    }
                },
            };
            // After a refusal the engine's board is unknown, and its answer may still be on its way.
            match self.driver.read_reply(&line).inspect_err(|_| self.process.kill())? {
                Reply::Nothing => {}
                Reply::Info(info) => on_info(&info),
                Reply::Move(None) => return Ok(None),
                Reply::Move(Some(word)) => {
                    return word
                        .resolve(&game.position)
                        .map(|ply| ply.to_move())
                        .map_err(|error| Fault::IllegalMove(word, error).into());
                }
            }
        }
    }
}
