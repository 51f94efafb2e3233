//! Times on the command line.

use std::{fmt, num::NonZeroU32, str::FromStr, time::Duration};

/// A number of seconds, with or without a fraction, of at most a year.
pub fn seconds(text: &str) -> Result<Duration, &'static str> {
    let number = text.trim().parse().ok().filter(|number| (0.0..=31_536_000.0).contains(number));
    number
        .map(Duration::from_secs_f64)
        .ok_or("expected a number of seconds, up to the limit of a year")
}

/// A time control in seconds, as PGN writes it but with fractions: `300`, `5+0.05`, `40/60`.
#[derive(Clone, Copy, Debug)]
pub struct TimeControl {
    /// The moves after which `base` is added again.
    pub moves: Option<NonZeroU32>,
    /// The time at the start.
    pub base: Duration,
    /// The time added after each move.
    pub increment: Duration,
}

impl FromStr for TimeControl {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parse = || {
            let (moves, times) = match text.split_once('/') {
                Some((moves, times)) => (Some(moves.parse().ok()?), times),
                None => (None, text),
            };
            let (base, increment) = times.split_once('+').unwrap_or((times, "0"));
            let base = seconds(base).ok().filter(|base| !base.is_zero())?;
            Some(Self { moves, base, increment: seconds(increment).ok()? })
        };
        parse().ok_or("expected seconds, as in 300, 5+0.05 or 40/60")
    }
}

impl fmt::Display for TimeControl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.moves.iter().try_for_each(|moves| write!(f, "{moves}/"))?;
        write!(f, "{}", self.base.as_secs_f64())?;
        if self.increment.is_zero() {
            Ok(())
        } else {
            write!(f, "+{}", self.increment.as_secs_f64())
        }
    }
}
