//! Plays two engines against each other, and says which is stronger.

mod game;
mod openings;
mod player;

use std::{
    io::{self, Write},
    num::NonZeroUsize,
    path::PathBuf,
    process::ExitCode,
    sync::{
        atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed},
        mpsc,
    },
    thread,
};

use clap::Parser;
use game::{Conditions, Played};
use player::{Entrant, Player, Setting, Wire};
use xadrez_cli::{
    output::Output,
    report::{Report, Status},
    standings::{Sprt, Standings},
};
use xadrez_draw::History;

/// Play two engines against each other: each opening twice, with the colours changed.
///
/// It writes the games as PGN, and then the score and the Elo difference of A with its 95% error.
/// Ctrl-C ends the match, and keeps the pairs of games that are finished.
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

/// Set by Ctrl-C, a verdict or a failure.
static IS_OVER: AtomicBool = AtomicBool::new(false);

/// Plays an opening twice, with A as White first. `None` if the match has ended meanwhile.
fn play_pair(
    [a, b]: &mut [Player; 2],
    opening: &History,
    pair: usize,
    conditions: &Conditions,
) -> anyhow::Result<Option<[Played; 2]>> {
    let Some(first) = conditions.play([a, b], opening, 2 * pair + 1)? else { return Ok(None) };
    Ok(conditions.play([b, a], opening, 2 * pair + 2)?.map(|second| [first, second]))
}

fn run(args: &Args, report: &mut Report) -> anyhow::Result<()> {
    let openings = args.openings.load(report)?;
    let entrants = Entrant::pair([
        (&args.a, args.protocol_a, [&args.option[..], &args.option_a].concat()),
        (&args.b, args.protocol_b, [&args.option[..], &args.option_b].concat()),
    ])?;
    let mut output = Output::create(args.output.as_deref())?;
    ctrlc::set_handler(|| IS_OVER.store(true, Relaxed))?;

    let (pairs, next_pair) = (args.games.get().div_ceil(2), AtomicUsize::new(0));
    let (mut standings, mut forfeits) = (Standings::default(), [0; 2]);
    let bar = (!output.is_terminal()).then(|| report.step_progress("", pairs));
    let (sender, results) = mpsc::channel();
    let result = thread::scope(|scope| {
        for sender in vec![sender; args.concurrency.into()] {
            let (next_pair, openings) = (&next_pair, &openings);
            let mut players = entrants.each_ref().map(Player::new);
            scope.spawn(move || {
                while let pair = next_pair.fetch_add(1, Relaxed)
                    && pair < pairs
                    && let Some(games) =
                        play_pair(&mut players, &openings.get(pair), pair, &args.conditions)
                            .transpose()
                    && sender.send(games).is_ok()
                {}
            });
        }
        let record = || {
            for games in results {
                let games = games?;
                for (game, a_side) in games.iter().zip([0, 1]) {
                    output.write(game.pgn.as_bytes())?;
                    if let Some((side, cause)) = &game.forfeit {
                        forfeits[usize::from(side.index() != a_side)] += 1;
                        report.say(Status::Good, format_args!("warning: {cause}"));
                    }
                }
                standings.add_pair(games.map(|game| game.outcome));
                bar.iter().for_each(|bar| bar.set_message(standings.to_string()));
                bar.iter().for_each(|bar| bar.inc(1));
                if args.sprt.is_some_and(|sprt| sprt.verdict(&standings).is_some()) {
                    break;
                }
            }
            anyhow::Ok(())
        };
        let result = record();
        IS_OVER.store(true, Relaxed);
        result
    });
    report.end_progress();
    output.finish(result.is_ok() || standings.games() > 0)?;

    // Among the games, the score is in PGN's escape lines.
    let mark = if args.output.as_ref().is_some_and(|path| path != "-") { "" } else { "% " };
    let sprt = args.sprt.map(|sprt| format!(" {}", sprt.summary(&standings))).unwrap_or_default();
    let ([a, b], [lost_a, lost_b]) = (entrants.map(|entrant| entrant.name), forfeits);
    writeln!(
        io::stdout(),
        "{mark}{a} against {b}\n{mark}{standings} forfeits={lost_a},{lost_b}{sprt}"
    )?;
    result
}

fn main() -> ExitCode {
    let args = Args::parse();
    Report::run(|report| run(&args, report))
}
