//! Fits the evaluation's weights to the results of games, and prints `src/tapered/weights.rs`.
//!
//! It reads PGN on standard input. The same games give the same weights on any machine.

mod fit;
mod samples;

use std::{error::Error, io};

use xadrez_search::Trace;

fn main() -> Result<(), Box<dyn Error>> {
    let (mut training, mut held_out) = (samples::Samples::default(), samples::Samples::default());
    let mut random = fastrand::Rng::with_seed(0);
    for (number, game) in xadrez_pgn::Reader::new(io::stdin().lock()).games().enumerate() {
        let samples = if number % 20 == 19 { &mut held_out } else { &mut training };
        samples.add_game(&game?, &mut random);
    }
    if held_out.all.is_empty() {
        return Err("too few games with a result on standard input".into());
    }
    eprintln!("{} positions, and {} held out", training.all.len(), held_out.all.len());

    let weights = fit::fit(&mut training, &held_out, &mut random);
    println!("//! Written by `examples/tune`: each weight in the middlegame and in the endgame.\n");
    println!("pub(super) const WEIGHTS: [(i16, i16); super::WEIGHT_COUNT] = [");
    for (name, indexes) in Trace::terms() {
        println!("    // {name}");
        for row in weights[indexes].chunks(8) {
            let pair = |pair: &[f32; 2]| {
                format!("({}, {}),", pair[0].round() as i16, pair[1].round() as i16)
            };
            println!("    {}", row.iter().map(pair).collect::<Vec<_>>().join(" "));
        }
    }
    println!("];");
    Ok(())
}
