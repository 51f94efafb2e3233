//! Times on the command line.

use std::time::Duration;

/// A number of seconds, with or without a fraction, of at most a year.
pub fn seconds(text: &str) -> Result<Duration, &'static str> {
    let number = text.trim().parse().ok().filter(|number| (0.0..=31_536_000.0).contains(number));
    number
        .map(Duration::from_secs_f64)
        .ok_or("expected a number of seconds, up to the limit of a year")
}
