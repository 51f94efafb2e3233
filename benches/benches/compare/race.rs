//! Timing several implementations in turn, so that a noisy machine treats them alike.

use std::time::Instant;

const ROUNDS: usize = 7;

/// An implementation's name, and a call that does the work and returns its checksum.
pub(crate) type Runner<'a> = (&'static str, Box<dyn Fn() -> u64 + 'a>);

pub(crate) fn runner<'a>(name: &'static str, run: impl Fn() -> u64 + 'a) -> Runner<'a> {
    (name, Box::new(run))
}

/// One implementation's result.
pub(crate) struct Standing {
    pub(crate) name: &'static str,
    /// The median over the rounds.
    pub(crate) seconds: f64,
    /// The median over the rounds of its time divided by the first runner's.
    pub(crate) ratio: f64,
}

pub(crate) fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// Runs them all once a round, and returns the checksum too. An untimed round comes first, which
/// sets up any tables.
pub(crate) fn race(runners: &[Runner]) -> (Vec<Standing>, u64) {
    let checksum = runners[0].1();
    let time = |(name, run): &Runner| {
        let start = Instant::now();
        assert_eq!(run(), checksum, "{name} gives another result than {}", runners[0].0);
        start.elapsed().as_secs_f64()
    };
    let rounds: Vec<Vec<f64>> = (0..=ROUNDS).map(|_| runners.iter().map(time).collect()).collect();
    let standing = |(index, (name, _)): (usize, &Runner)| Standing {
        name,
        seconds: median(rounds[1..].iter().map(|round| round[index]).collect()),
        ratio: median(rounds[1..].iter().map(|round| round[index] / round[0]).collect()),
    };
    (runners.iter().enumerate().map(standing).collect(), checksum)
}

/// Prints a row of a Markdown table for each runner; `speed` turns seconds into a figure.
pub(crate) fn print(work: &str, standings: &[Standing], speed: impl Fn(f64) -> String) {
    for other in &standings[1..] {
        println!(
            "| {work} | {} | {} | {} | {:.2}× |",
            speed(standings[0].seconds),
            other.name,
            speed(other.seconds),
            other.ratio
        );
    }
}
