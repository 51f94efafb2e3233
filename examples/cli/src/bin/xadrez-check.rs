//! Replays every game and counts the good and the bad.

use std::{
    io::{self, Write},
    process::ExitCode,
};

use clap::Parser;
use xadrez_cli::{games::ReadArgs, report::Report};
use xadrez_pgn::{Error, Record, Warning};

/// Check every move of every game, variations too.
///
/// The last line counts the good games, their main-line plies and the bad games. Exit code: 0 if
/// all is good, 1 if some game is bad, 2 for wrong usage or failed input.
#[derive(Parser)]
#[command(name = "xadrez-check", version, after_help = "Example:\n  xadrez-check games.pgn.zst")]
struct Args {
    #[command(flatten)]
    read: ReadArgs,
}

fn check(record: &Record) -> Result<(usize, Vec<Warning>), Error> {
    let mut replay = record.replay()?;
    Ok((replay.finish()?, replay.warnings().to_vec()))
}

fn main() -> ExitCode {
    let args = Args::parse();
    Report::run(|report| {
        let (mut games, mut plies) = (0_u64, 0_u64);
        let bad = args.read.for_each_game(report, true, check, |checked, diagnostics| {
            match checked {
                Ok((length, warnings)) => {
                    (games, plies) = (games + 1, plies + length as u64);
                    diagnostics.warnings(&warnings);
                }
                Err(error) => diagnostics.error(&error),
            }
            Ok(())
        })?;
        Ok(writeln!(io::stdout(), "games={games} plies={plies} bad={bad}")?)
    })
}
