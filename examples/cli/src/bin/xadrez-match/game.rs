//! One game between two engines: the clocks, the rules, and its record.

use std::{
    collections::BTreeSet,
    time::{Duration, Instant},
};

use anyhow::{Context, bail};
use xadrez_board::{Color, Outcome, Score};
use xadrez_cli::time::seconds;
use xadrez_draw::{Budget, History, Rules, Status};
use xadrez_pgn::{Evaluation, Game};
use xadrez_protocol::{Engine, EngineErrorKind, Go};
use xadrez_table::{Clock, TimeControl};

use crate::{
    player::{Entrant, Player},
    stop,
};

const USUAL_CONTROL: &str = "10+0.1";
/// An engine that is this late is taken to hang, and is killed.
const GRACE: Duration = Duration::from_secs(1);
/// The same, for a search without a limit of time.
const LONGEST_SEARCH: Duration = Duration::from_secs(600);

#[derive(clap::Args)]
pub(crate) struct Conditions {
    /// Seconds on each clock and the increment, as 5+0.05 or 40/60 [default: 10+0.1, unless another limit is given]
    #[arg(long, value_name = "TIME")]
    tc: Option<TimeControl>,
    /// Seconds for each move
    #[arg(long, value_name = "SECONDS", value_parser = seconds, conflicts_with = "tc")]
    move_time: Option<Duration>,
    /// Nodes for each move
    #[arg(long, value_name = "N")]
    nodes: Option<u64>,
    /// Plies for each move
    #[arg(long, value_name = "D")]
    depth: Option<u32>,
    /// End a game when both engines have long agreed that it is won or drawn
    #[arg(long)]
    adjudicate: bool,
}

pub(crate) struct Played {
    pub(crate) round: usize,
    pub(crate) pgn: String,
    pub(crate) outcome: Outcome,
    /// The side that ran out of time, broke the rules or failed, and how.
    pub(crate) forfeit: Option<(Color, String)>,
    /// The engines that took whole seconds for a move time with a fraction.
    pub(crate) slow_engines: BTreeSet<String>,
}

struct End {
    outcome: Outcome,
    /// As the `Termination` tag has it.
    kind: &'static str,
    reason: String,
    offender: Option<Color>,
}

/// A game in progress.
struct Board {
    history: History,
    record: Game,
    /// Each engine move's score for White, if the engine gave one.
    scores: Vec<Option<Score>>,
    go: Go,
    clocks: Option<[Clock; 2]>,
    slow_engines: BTreeSet<String>,
}

impl Board {
    /// The result that the last scores agree on.
    fn adjudication(&self) -> Option<Outcome> {
        let all_of_last = |plies: usize, holds: fn(Score) -> bool| {
            self.scores.iter().rev().take_while(|score| score.is_some_and(holds)).count() >= plies
        };
        if all_of_last(6, |score| score >= Score::Centipawns(800)) {
            Some(Outcome::Win(Color::White))
        } else if all_of_last(6, |score| score <= Score::Centipawns(-800)) {
            Some(Outcome::Win(Color::Black))
        } else {
            let is_level = all_of_last(12, |score| matches!(score, Score::Centipawns(-15..=15)));
            (is_level && self.scores.len() >= 60).then_some(Outcome::Draw)
        }
    }

    fn flag_fall(&self, side: Color) -> End {
        let ruling = self.history.flag_fall(side, Rules::Online, Budget::DEFAULT);
        End {
            outcome: ruling.outcome(),
            kind: "time forfeit",
            reason: ruling.to_string(),
            offender: Some(side),
        }
    }

    /// Has the engine move, and returns the end of the game if that is what comes of it.
    fn take_turn(&mut self, engine: &mut Engine, entrant: &Entrant) -> anyhow::Result<Option<End>> {
        let side = self.history.position().turn();
        let clock = self.clocks.map(|clocks| clocks[side.index()]);
        if let Some(clocks) = self.clocks {
            let times = clocks.map(|clock| clock.engine_time());
            self.go.clocks = times.map(|time| Some(time.remaining));
            self.go.increments = times.map(|time| Some(time.increment));
            self.go.moves_to_go = times[side.index()].moves_to_go;
        }
        let patience = self.go.clocks[side.index()]
            .or(self.go.move_time.map(|time| entrant.longest_move(time)))
            .map_or(LONGEST_SEARCH, |time| time + GRACE);
        let moves: Vec<_> = self.history.plies().iter().filter_map(|ply| ply.to_move()).collect();

        let (started, mut evaluation) = (Instant::now(), None);
        let answer = engine.think(self.history.start(), &moves, &self.go, patience, |info| {
            if let Some(score) =
                info.score.filter(|_| info.line_number.is_none_or(|number| number == 1))
            {
                evaluation =
                    score.for_white(side).map(|score| Evaluation { score, depth: info.depth });
            }
        });
        let clock = clock.map(|clock| clock.run(started.elapsed()));
        if let Some(time) = self.go.move_time
            && let nearly_all = entrant.longest_move(time) * 9 / 10
            && time < nearly_all
            && started.elapsed() >= nearly_all
        {
            self.slow_engines.insert(entrant.name.clone());
        }

        let loss = |kind, reason, offender| {
            Some(End { outcome: Outcome::Win(!side), kind, reason, offender })
        };
        let mv = match answer {
            Ok(_) if clock.is_some_and(|clock| clock.time_to_flag().is_zero()) => {
                return Ok(Some(self.flag_fall(side)));
            }
            Ok(Some(mv)) => mv,
            Ok(None) => return Ok(loss("normal", format!("{side} resigns"), None)),
            Err(error) => {
                return Ok(match error.kind() {
                    EngineErrorKind::Timeout => Some(self.flag_fall(side)),
                    EngineErrorKind::IllegalMove => {
                        loss("rules infraction", error.to_string(), Some(side))
                    }
                    EngineErrorKind::Died => loss("abandoned", error.to_string(), Some(side)),
                    _ => bail!(error),
                });
            }
        };
        let clock = clock.map(Clock::press);
        if let Some((clocks, clock)) = self.clocks.as_mut().zip(clock) {
            clocks[side.index()] = clock;
        }
        self.history.play(mv)?;
        self.scores.push(evaluation.map(|evaluation| evaluation.score));
        let mut cursor = self.record.cursor_mut();
        cursor.go_to_end();
        cursor.play(mv)?;
        cursor.set_evaluation(evaluation);
        cursor.set_clock(
            clock.map(|clock| Duration::from_millis(clock.remaining().as_millis() as u64)),
        );
        Ok(None)
    }
}

/// A side's clock after the opening, whose moves count towards a period as if made at once.
fn clock_after(opening: &History, side: Color, control: TimeControl) -> Clock {
    let moves_first = opening.start().turn() == side;
    let moves = (opening.plies().len() + usize::from(moves_first)) / 2;
    (0..moves).fold(Clock::new(control), |clock, _| {
        if clock.moves_to_go().is_some() { clock.press() } else { clock }
    })
}

impl Conditions {
    fn control(&self) -> Option<TimeControl> {
        let has_other_limit =
            self.move_time.is_some() || self.nodes.is_some() || self.depth.is_some();
        self.tc.or(USUAL_CONTROL.parse().ok().filter(|_| !has_other_limit))
    }

    /// Plays a game, White's player first; `None` if the match ends before it does.
    pub(crate) fn play(
        &self,
        players: [&mut Player; 2],
        opening: &History,
        round: usize,
    ) -> anyhow::Result<Option<Played>> {
        if stop::is_requested() {
            return Ok(None);
        }
        let (control, mut go) = (self.control(), Go::default());
        (go.move_time, go.nodes, go.depth) = (self.move_time, self.nodes, self.depth);
        let record = Game::from_plies(*opening.start(), opening.plies())?;
        let mut board = Board {
            history: opening.clone(),
            record,
            scores: Vec::new(),
            slow_engines: BTreeSet::new(),
            go,
            clocks: control
                .map(|control| Color::ALL.map(|side| clock_after(opening, side, control))),
        };

        let entrants = players.each_ref().map(|player| player.entrant);
        let names = entrants.map(|entrant| &entrant.name);
        let [white, black] = players.map(Player::ready);
        if stop::is_requested() || (white.is_err() || black.is_err()) && stop::explains_failure() {
            return Ok(None);
        }
        let engines = [white?, black?];
        let end = loop {
            let side = board.history.position().turn().index();
            if let Status::Over(ending) = board.history.status(Rules::Online) {
                break End {
                    outcome: ending.outcome(),
                    kind: "normal",
                    reason: ending.to_string(),
                    offender: None,
                };
            } else if let Some(outcome) = board.adjudication().filter(|_| self.adjudicate) {
                break End {
                    outcome,
                    kind: "adjudication",
                    reason: "the engines agree".into(),
                    offender: None,
                };
            }
            let end = board
                .take_turn(engines[side], entrants[side])
                .with_context(|| names[side].clone())?;
            // A signal can make an engine die, resign or say anything.
            if stop::is_requested() || end.is_some() && stop::explains_failure() {
                return Ok(None);
            } else if let Some(end) = end {
                break end;
            }
        };

        let mut record = board.record;
        record.set_outcome(Some(end.outcome));
        let tags = [
            ("Event", "Engine match"),
            ("Date", &jiff::Zoned::now().strftime("%Y.%m.%d").to_string()),
            ("Round", &round.to_string()),
            ("White", names[0]),
            ("Black", names[1]),
            ("TimeControl", &control.map_or("-".into(), |control| control.to_string())),
            ("Termination", end.kind),
        ];
        tags.into_iter().try_for_each(|(name, value)| record.tags_mut().insert(name, value))?;
        let mut cursor = record.cursor_mut();
        cursor.go_to_end();
        cursor.add_comment(&end.reason);
        let forfeit = end
            .offender
            .map(|side| (side, format!("game {round}: {}: {}", names[side.index()], end.reason)));
        Ok(Some(Played {
            round,
            pgn: format!("{record}\n\n"),
            outcome: end.outcome,
            forfeit,
            slow_engines: board.slow_engines,
        }))
    }
}
