//! The engine's side of UCI.

use std::{collections::VecDeque, io, time::Duration};

use anyhow::Context;
use xadrez_board::{File, Move, Position, Setup, Variant};
use xadrez_draw::History;
use xadrez_notation::MoveWriter;
use xadrez_protocol::{
    Go, Info, MoveWord, ParseError,
    uci::{Command, Message},
};
use xadrez_search::{Analysis, Control, Limits};

use crate::{
    Dialogue, NAME,
    brain::{self, Brain},
    options, pace, say,
};

/// The time for a `go` whose limit was not understood.
const FALLBACK_TIME: Duration = Duration::from_secs(1);

/// The answer to a `go` without a legal position.
const NO_MOVE: Message = Message::BestMove { best: None, ponder: None };

pub(crate) struct Uci {
    brain: Brain,
    /// `None` after a position that was refused: a move for the one before would be wrong.
    game: Option<History>,
    /// What came during a search, and has to wait for its end.
    waiting: VecDeque<Waiting>,
    /// Until `stop`, or for a ponder search `ponderhit`, the move is held back.
    is_infinite: bool,
    is_pondering: bool,
    /// Whether only `stop` could end the search.
    is_unlimited: bool,
    held: Option<Message>,
}

enum Waiting {
    Command(Box<Command>),
    /// A `go`, and whether its line had faults.
    Go(Box<Go>, bool),
    /// A `position` that did not parse.
    BadPosition,
}

impl Waiting {
    fn is(&self, holds: impl Fn(&Command) -> bool) -> bool {
        matches!(self, Self::Command(command) if holds(command))
    }

    fn is_go(&self) -> bool {
        matches!(self, Self::Go(..))
    }
}

fn tell(text: String) -> io::Result<()> {
    let mut info = Info::default();
    info.text = Some(text);
    say(Message::Info(info.into()))
}

fn has_limit(go: &Go) -> bool {
    go.clocks != [None; 2]
        || go.move_time.is_some()
        || go.depth.or(go.mate).is_some()
        || go.nodes.is_some()
}

impl Uci {
    pub(crate) fn new(brain: Brain) -> Self {
        Self {
            brain,
            game: Some(History::default()),
            waiting: VecDeque::new(),
            is_infinite: false,
            is_pondering: false,
            is_unlimited: false,
            held: None,
        }
    }

    fn set_position(&mut self, mut start: Setup, moves: &[MoveWord]) -> anyhow::Result<()> {
        self.game = None;
        if self.brain.settings.is_chess960 {
            start.variant = Variant::Chess960;
        }
        let is_repaired = start.repair();
        let mut game = History::new(start.validate_relaxed().context("illegal position")?);
        if is_repaired {
            tell(
                "warning: dropped a castling right or en passant square that the board rules out"
                    .into(),
            )?;
        }
        for (word, number) in moves.iter().zip(1..) {
            match word.resolve(game.position()) {
                // A word such as `bar` is spelt like a pawn's capture only by chance.
                Err(_) if word.as_str().bytes().all(|byte| byte.is_ascii_lowercase()) => {
                    tell(format!("warning: skipped {word}, which is no move"))?;
                }
                ply => game.play(ply.with_context(|| format!("move {number}, {word}"))?)?,
            }
        }
        self.game = Some(game);
        Ok(())
    }

    /// The option decides how castling is spelt, whichever way the FEN named the rights.
    fn spell(&self, position: &Position, mv: Move) -> MoveWord {
        // From another file the king's own move could be a plain step, or none at all.
        let is_usual_castling = mv.castling_side().is_some() && mv.from().file() == File::E;
        if is_usual_castling
            && !self.brain.settings.is_chess960
            && let Ok(word) = format!("{}{}", mv.from(), mv.to()).parse()
        {
            return word;
        }
        MoveWriter::UCI.castling_onto_rook(true).write(position, mv).into()
    }

    /// The legal moves among those of `searchmoves`, with a warning for any others.
    fn first_moves(go: &Go, position: &Position) -> io::Result<Vec<Move>> {
        let resolve = |word: &MoveWord| word.resolve(position).ok()?.to_move();
        if let Some(word) = go.search_moves.iter().find(|word| resolve(word).is_none()) {
            tell(format!("warning: left out of searchmoves what is not legal, such as {word}"))?;
        }
        Ok(go.search_moves.iter().filter_map(resolve).collect())
    }

    fn limits(&self, go: &Go, position: &Position, first_moves: Vec<Move>) -> Limits {
        let (turn, overhead) = (position.turn().index(), self.brain.settings.overhead);
        let mut limits = self.brain.limits();
        if !first_moves.is_empty() {
            limits = limits.moves(first_moves);
        }
        // With only the opponent's clock given, a move is still expected.
        if let Some(remaining) = go.clocks[turn].or(go.clocks[1 - turn]).filter(|_| !go.is_infinite)
        {
            let times = [remaining, go.increments[turn].unwrap_or_default()];
            limits = pace::with_clock(limits, times, go.moves_to_go, overhead);
        }
        limits = go.move_time.into_iter().fold(limits, Limits::time);
        limits = go.depth.into_iter().fold(limits, Limits::depth);
        limits = go.nodes.into_iter().fold(limits, Limits::nodes);
        go.mate.into_iter().fold(limits, Limits::mate)
    }

    fn go(&mut self, mut go: Go, has_faults: bool) -> anyhow::Result<()> {
        let game = self.game.clone().context("there is no legal position to search")?;
        let first_moves = Self::first_moves(&go, game.position())?;
        // The other side will send no `stop` if it thinks that it gave a limit.
        let meant_a_limit = has_faults || go.increments != [None; 2] || go.moves_to_go.is_some();
        if meant_a_limit && !has_limit(&go) && !go.is_infinite {
            self.complain(&format!(
                "go has no usable limit, so the search takes {FALLBACK_TIME:?}"
            ))?;
            go.move_time = Some(FALLBACK_TIME);
        }
        let limits = self.limits(&go, game.position(), first_moves);
        (self.is_infinite, self.is_pondering, self.is_unlimited) =
            (go.is_infinite, go.is_ponder, !has_limit(&go));

        let is_playing =
            has_limit(&go) && !go.is_infinite && go.mate.is_none() && go.search_moves.is_empty();
        if let Some(mv) = self.brain.book_move(&game).filter(|_| is_playing) {
            self.held = Some(Message::BestMove {
                best: Some(self.spell(game.position(), mv)),
                ponder: None,
            });
            return Ok(());
        }
        let control = if go.is_ponder { Control::pondering() } else { Control::new() };
        Ok(self.brain.start(game, limits, control)?)
    }

    fn stop(&mut self) {
        (self.is_infinite, self.is_pondering) = (false, false);
        self.brain.stop();
    }

    fn obey(&mut self, command: Command) -> anyhow::Result<()> {
        match command {
            Command::Uci => {
                say(Message::Name(NAME.into()))?;
                say(Message::Author("the xadrez developers".into()))?;
                options::all().try_for_each(|option| say(Message::Option(option)))?;
                say(Message::UciOk)?;
            }
            Command::IsReady => say(Message::ReadyOk)?,
            Command::SetOption { name, value } => {
                options::set(&mut self.brain, &name, value.as_deref())?
            }
            Command::NewGame => self.brain.new_game(),
            Command::Position { start, moves } => self.set_position(start, &moves)?,
            Command::Stop => self.stop(),
            Command::PonderHit => {
                self.is_pondering = false;
                self.brain.ponder_hit();
            }
            _ => {}
        }
        Ok(())
    }

    /// Gives the move if it is due, and obeys the waiting commands that the search allows.
    fn catch_up(&mut self) -> anyhow::Result<()> {
        loop {
            // Otherwise a second `go` would wait for ever.
            let is_endless = self.is_infinite || self.is_pondering || self.is_unlimited;
            if is_endless && self.waiting.iter().any(Waiting::is_go) {
                self.stop();
            }
            if let Some(message) = self.held.take_if(|_| !self.is_infinite && !self.is_pondering) {
                say(message)?;
            }
            // `stop` and the like jump the queue, but not past the `go` that they are meant for.
            let is_busy = self.brain.is_searching() || self.held.is_some();
            let mut until_go = self.waiting.iter().take_while(|waiting| !waiting.is_go());
            let next = until_go
                .position(|waiting| {
                    waiting.is(|command| matches!(command, Command::Stop | Command::PonderHit))
                })
                .or_else(|| {
                    self.waiting
                        .iter()
                        .position(|waiting| waiting.is(|command| *command == Command::IsReady))
                });
            match if is_busy { next } else { Some(0) }.and_then(|index| self.waiting.remove(index))
            {
                Some(Waiting::Command(command)) => {
                    self.obey(*command).or_else(|error| self.complain(&format!("{error:#}")))?
                }
                Some(Waiting::BadPosition) => self.game = None,
                Some(Waiting::Go(go, has_faults)) => {
                    if let Err(error) = self.go(*go, has_faults) {
                        self.complain(&format!("{error:#}"))?;
                        // The other side waits for an answer.
                        self.stop();
                        self.held = Some(NO_MOVE);
                    }
                }
                None => return Ok(()),
            }
        }
    }
}

impl Dialogue for Uci {
    fn hear(&mut self, line: &str) -> anyhow::Result<bool> {
        let shown: String = line.chars().take(120).collect();
        let describe =
            |fault: &ParseError| format!("{fault} at column {} of: {shown}", fault.offset() + 1);
        match Command::parse_lenient(line) {
            Ok((command, faults)) => {
                for fault in &faults {
                    tell(format!("warning: {}", describe(fault)))?;
                }
                if command == Command::Stop {
                    self.stop();
                }
                self.waiting.push_back(match command {
                    Command::Quit => return Ok(false),
                    Command::Go(go) => Waiting::Go(go.into(), !faults.is_empty()),
                    command => Waiting::Command(command.into()),
                });
            }
            Err(error) => {
                self.complain(&describe(&error))?;
                if line.split_whitespace().any(|word| word == "position") {
                    self.waiting.push_back(Waiting::BadPosition);
                }
            }
        }
        self.catch_up().map(|()| true)
    }

    fn complain(&self, cause: &str) -> io::Result<()> {
        tell(format!("error: {cause}"))
    }

    fn on_analysis(&mut self, analysis: Analysis, is_final: bool) -> anyhow::Result<()> {
        let root = *self.game.as_ref().context("a search without a position")?.position();
        brain::reports(&root, &analysis, |position, mv| self.spell(position, mv))
            .try_for_each(|info| say(Message::Info(info.into())))?;
        if is_final {
            let best = analysis.best_move();
            if best.is_none() {
                let mut info = Info::default();
                (info.depth, info.score) = (Some(0), Some(analysis.score()));
                say(Message::Info(info.into()))?;
            }
            let ponder = best
                .zip(analysis.ponder_move())
                .map(|(mv, reply)| self.spell(&root.play_unchecked(mv), reply));
            self.held =
                Some(Message::BestMove { best: best.map(|mv| self.spell(&root, mv)), ponder });
        }
        self.catch_up()
    }

    fn wind_down(&mut self) -> anyhow::Result<()> {
        while self.held.is_some() {
            self.stop();
            self.catch_up()?;
        }
        if self.is_infinite || self.is_pondering || self.is_unlimited {
            self.stop();
        }
        Ok(())
    }

    fn brain(&mut self) -> &mut Brain {
        &mut self.brain
    }
}
