//! Makes training data with our own search, and trains the network on it.

mod data;
mod generate;
mod label;
mod model;
mod network;
mod self_play;
mod targets;
mod train;

use clap::Parser;

/// Make training data with xadrez's own search, and train its network.
///
/// The same arguments give the same files. A run that is interrupted goes on where it was when it
/// is started again.
#[derive(Parser)]
#[command(name = "xadrez-trainer", version)]
enum Command {
    /// Play games from random openings, and keep their quiet positions
    Generate(generate::Args),
    /// Search the quiet positions of games that are read as PGN from standard input
    Label(generate::Args),
    /// Train a network on the data
    Train(train::Args),
}

fn main() -> anyhow::Result<()> {
    match Command::parse() {
        Command::Generate(args) => args.run(generate::Source::SelfPlay),
        Command::Label(args) => args.run(generate::Source::StandardInput),
        Command::Train(args) => args.run(),
    }
}
