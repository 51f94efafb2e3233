//! Makes training data with our own search, and trains the network on it. Also trains the
//! classifier that reads pictures of boards.

mod adam;
mod batch;
mod data;
mod generate;
mod label;
mod model;
mod pictures;
mod self_play;
mod slab;
mod targets;
mod train;

use clap::Parser;

/// Make training data with xadrez's own search, and train its network, or the classifier of pictures.
///
/// The same arguments give the same files. A run for the network that is interrupted goes on where
/// it was when it is started again.
#[derive(Parser)]
#[command(name = "xadrez-trainer", version)]
enum Command {
    /// Play games from random openings, and keep their quiet positions
    Generate(generate::Args),
    /// Search the quiet positions of games that are read as PGN from standard input
    Label(generate::Args),
    /// Train a network on the data
    Train(train::Args),
    /// Draw labelled pictures of boards
    DrawBoards(pictures::draw::Args),
    /// Train the classifier that reads pictures of boards
    TrainClassifier(pictures::train::Args),
    /// Count how many labelled pictures a classifier reads exactly
    EvaluateClassifier(pictures::evaluate::Args),
}

fn main() -> anyhow::Result<()> {
    match Command::parse() {
        Command::Generate(args) => args.run(generate::Source::SelfPlay),
        Command::Label(args) => args.run(generate::Source::StandardInput),
        // Inside the pool, a thread works while it waits for the others.
        Command::Train(args) => rayon::scope(|_| args.run()),
        Command::DrawBoards(args) => args.run(),
        Command::TrainClassifier(args) => args.run(),
        Command::EvaluateClassifier(args) => args.run(),
    }
}
