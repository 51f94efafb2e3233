//! Plays two engines against each other, and says which is stronger.

mod game;
mod openings;
mod player;
mod score;
mod stop;

use std::{
    collections::BTreeSet,
    io::{self, Write},
    num::NonZeroUsize,
    path::{Path, PathBuf},
    process::ExitCode,
    sync::{
        atomic::{AtomicUsize, Ordering::Relaxed},
        mpsc,
    },
    thread,
};

use clap::Parser;
use game::{Conditions, Played};
use player::{Entrant, Player, Setting, Wire};
use score::Score;
use xadrez_cli::{
    identity::{self, Destination},
    interrupt,
    journal::Journal,
    report::{Report, Status},
    standings::Sprt,
};
use xadrez_draw::History;

/// Play two engines against each other: each opening twice, with the colours changed.
///
/// It writes the games as PGN, and then the score and the Elo difference of A with its 95% error.
/// Each game is written as soon as it ends. Ctrl-C ends the match, and keeps the finished games.
#[derive(Parser)]
#[command(
    name = "xadrez-match",
    version,
    after_help = "Example:\n  xadrez-match xadrez-engine glaurung --tc 5+0.05 --games 200 \\\n      --option Threads=1 --option-b OwnBook=false -o games.pgn"
)]
struct Args {
    /// The first engine: a program, or in quotes a program with its arguments
    a: String,
    /// The second engine
    b: String,
    /// The most games to play; an odd number is rounded up
    #[arg(long, value_name = "N", default_value = "100")]
    games: NonZeroUsize,
    /// Games to play at a time
    #[arg(long, value_name = "N", default_value_t = 2, value_parser = clap::value_parser!(u16).range(1..=256))]
    concurrency: u16,
    /// Stop once it is clear, with errors of 5%, whether A is ELO0 or ELO1 stronger
    #[arg(long, value_name = "ELO0,ELO1", allow_hyphen_values = true)]
    sprt: Option<Sprt>,
    /// Write the games to a file, and only the score to standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    #[command(flatten, next_help_heading = "Games")]
    conditions: Conditions,
    #[command(flatten, next_help_heading = "Openings")]
    openings: openings::Args,

    /// Set an option of both engines
    #[arg(long, value_name = "NAME=VALUE", help_heading = "Engines")]
    option: Vec<Setting>,
    /// Set an option of A
    #[arg(long, value_name = "NAME=VALUE", help_heading = "Engines")]
    option_a: Vec<Setting>,
    /// Set an option of B
    #[arg(long, value_name = "NAME=VALUE", help_heading = "Engines")]
    option_b: Vec<Setting>,
    /// The protocol of A
    #[arg(long, value_name = "P", default_value = "uci", help_heading = "Engines")]
    protocol_a: Wire,
    /// The protocol of B
    #[arg(long, value_name = "P", default_value = "uci", help_heading = "Engines")]
    protocol_b: Wire,
}

/// Plays an opening twice, with A as White first, and says whether the match goes on.
fn play_pair(
    [a, b]: &mut [Player; 2],
    opening: &History,
    pair: usize,
    conditions: &Conditions,
    results: &mpsc::Sender<anyhow::Result<Played>>,
) -> bool {
    let play = |players: [&mut Player; 2], round| {
        let Some(game) = conditions.play(players, opening, round).transpose() else { return false };
        game.is_ok() & results.send(game).is_ok()
    };
    play([a, b], 2 * pair + 1) && play([b, a], 2 * pair + 2)
}

/// Counts and writes the games as they end, until no board plays. It returns the first failure.
fn record(
    results: &mpsc::Receiver<anyhow::Result<Played>>,
    journal: &mut Journal,
    score: &mut Score,
    report: &mut Report,
    total: usize,
) -> anyhow::Result<()> {
    let bar = (!journal.is_terminal()).then(|| report.step_progress("", total));
    let (mut played, mut written) = (Ok(()), Ok(()));
    let mut slow_engines = BTreeSet::new();
    for first in results {
        // Games that have piled up behind a slow disk share one write.
        let mut pgn = String::new();
        for game in [first].into_iter().chain(results.try_iter()) {
            match game {
                Ok(game) => {
                    if let Some((_, cause)) = &game.forfeit {
                        report.say(Status::Good, format_args!("warning: {cause}"));
                    }
                    for name in &game.slow_engines {
                        if slow_engines.insert(name.clone()) {
                            let cause = "takes --move-time rounded up to whole seconds";
                            report.say(
                                Status::Good,
                                format_args!("warning: {name} {cause}; --tc is fairer"),
                            );
                        }
                    }
                    score.add(&game);
                    pgn += &game.pgn;
                    bar.iter().for_each(|bar| bar.inc(1));
                }
                Err(error) => played = played.and(Err(error)),
            }
        }
        if written.is_ok() && !pgn.is_empty() {
            written = journal.write(pgn.as_bytes());
        }
        bar.iter().for_each(|bar| bar.set_message(score.standings()));
        if played.is_err() || written.is_err() || score.is_decided() {
            stop::request();
        }
    }
    report.end_progress();
    written.and(played)
}

fn run(args: &Args, report: &mut Report) -> anyhow::Result<()> {
    let openings = args.openings.load(report)?;
    let entrants = Entrant::pair([
        (&args.a, args.protocol_a, [&args.option[..], &args.option_a].concat()),
        (&args.b, args.protocol_b, [&args.option[..], &args.option_b].concat()),
    ])?;
    let path = args.output.as_deref();
    let is_stdout = Destination::of(path).is_ok_and(|it| it == Destination::Stdout);
    let engine_files: Vec<_> = entrants.iter().flat_map(Entrant::files).collect();
    let inputs: Vec<&Path> =
        engine_files.iter().map(PathBuf::as_path).chain(args.openings.path()).collect();
    let outputs: &[_] = if is_stdout { &[("-o", path)] } else { &[("-o", path), ("", None)] };
    identity::ensure_apart(&inputs, outputs)?;
    interrupt::wind_down_with(stop::request)?;
    let mut journal = Journal::create(path)?;

    let (pairs, next_pair) = (args.games.get().div_ceil(2), AtomicUsize::new(0));
    let mut score = Score::new(args.sprt);
    let (sender, results) = mpsc::channel();
    let result = thread::scope(|scope| {
        for sender in vec![sender; args.concurrency.into()] {
            let (next_pair, openings) = (&next_pair, &openings);
            let mut players = entrants.each_ref().map(Player::new);
            scope.spawn(move || {
                while let pair = next_pair.fetch_add(1, Relaxed)
                    && pair < pairs
                    && play_pair(&mut players, &openings.get(pair), pair, &args.conditions, &sender)
                {
                }
            });
        }
        record(&results, &mut journal, &mut score, report, pairs.saturating_mul(2))
    });
    let result = result.and(journal.finish());

    // Among the games, the score is in PGN's escape lines.
    let mark = if is_stdout { "% " } else { "" };
    let [a, b] = entrants.map(|entrant| entrant.name);
    let summary = format!("{mark}{a} against {b}\n{mark}{score}");
    let printed = writeln!(io::stdout(), "{summary}");
    if printed.as_ref().is_err_and(|error| error.kind() != io::ErrorKind::BrokenPipe) {
        report.say(Status::Failed, summary);
    }
    result.and(printed.map_err(Into::into))
}

fn main() -> ExitCode {
    let args = Args::parse();
    Report::run(|report| run(&args, report))
}
