//! Time controls, and one player's clock.

use core::{fmt, num::NonZeroU32, str::FromStr, time::Duration};

const MAX_PERIODS: usize = 4;
const MAX_SECONDS: f64 = 365.0 * 24.0 * 3600.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
struct Period {
    /// `None` for the rest of the game.
    moves: Option<NonZeroU32>,
    time: Duration,
    increment: Duration,
    delay: Duration,
}

/// The time that each player has. It is written in seconds, as in PGN's `TimeControl` tag.
///
/// | Text | Meaning |
/// |---|---|
/// | `300` | Five minutes for the game |
/// | `180+2` | Three minutes, and two seconds more after each move |
/// | `300d5` | Five minutes, and at each move the clock waits five seconds before it runs |
/// | `40/5400+30:1800+30` | Ninety minutes for forty moves, then thirty more, with an increment |
/// | `40/7200` | Two hours for every forty moves |
///
/// There may be four periods. Times are kept to the millisecond, and may be up to a year.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TimeControl([Option<Period>; MAX_PERIODS]);

/// Text that is no [`TimeControl`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "expected seconds, as in 300, 180+2, 300d5 or 40/5400:1800, within the limits of a year and four periods"
)]
#[non_exhaustive]
pub struct ParseTimeControlError;

impl TimeControl {
    /// So much time for the game and so much more after each move, unless the first is zero or
    /// either is above a year.
    pub fn new(time: Duration, increment: Duration) -> Option<Self> {
        alloc::format!("{}+{}", time.as_secs_f64(), increment.as_secs_f64()).parse().ok()
    }
}

impl Period {
    fn parse(text: &str) -> Option<Self> {
        let seconds = |text: &str| {
            let number = text.parse().ok().filter(|number| (0.0..=MAX_SECONDS).contains(number))?;
            Some(Duration::from_millis((number * 1000.0 + 0.5) as u64))
        };
        let (moves, text) = match text.split_once('/') {
            Some((moves, rest)) => (Some(moves.parse().ok()?), rest),
            None => (None, text),
        };
        let (text, delay) = text.split_once('d').unwrap_or((text, "0"));
        let (time, increment) = text.split_once('+').unwrap_or((text, "0"));
        Some(Self {
            moves,
            time: seconds(time)?,
            increment: seconds(increment)?,
            delay: seconds(delay)?,
        })
    }
}

impl FromStr for TimeControl {
    type Err = ParseTimeControlError;

    fn from_str(text: &str) -> Result<Self, ParseTimeControlError> {
        let (mut periods, mut has_more) = ([None; MAX_PERIODS], true);
        for (index, text) in text.trim().split(':').enumerate() {
            let period = Period::parse(text).filter(|period| {
                has_more && (index > 0 || !(period.time + period.delay).is_zero())
            });
            has_more = period.ok_or(ParseTimeControlError)?.moves.is_some();
            *periods.get_mut(index).ok_or(ParseTimeControlError)? = period;
        }
        Ok(Self(periods))
    }
}

impl fmt::Display for TimeControl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let seconds = |time: Duration| time.as_millis() as f64 / 1000.0;
        for (index, period) in self.0.iter().flatten().enumerate() {
            f.write_str(if index > 0 { ":" } else { "" })?;
            period.moves.iter().try_for_each(|moves| write!(f, "{moves}/"))?;
            write!(f, "{}", seconds(period.time))?;
            for (mark, time) in [('+', period.increment), ('d', period.delay)] {
                if !time.is_zero() {
                    write!(f, "{mark}{}", seconds(time))?;
                }
            }
        }
        Ok(())
    }
}

/// One player's clock, at some moment of a move or between moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Clock {
    control: TimeControl,
    period: usize,
    /// The moves made in that period.
    moves: u32,
    remaining: Duration,
    /// What is left of this move's delay.
    delay: Duration,
}

impl Clock {
    /// A clock before the first move.
    pub fn new(control: TimeControl) -> Self {
        let Period { time, delay, .. } = control.0[0].unwrap_or_default();
        Self { control, period: 0, moves: 0, remaining: time, delay }
    }

    fn period(&self) -> Period {
        self.control.0[self.period].unwrap_or_default()
    }

    /// The time that it shows.
    pub fn remaining(&self) -> Duration {
        self.remaining
    }

    /// How long it will still wait in this move before it runs.
    pub fn delay(&self) -> Duration {
        self.delay
    }

    /// What this move will add.
    pub fn increment(&self) -> Duration {
        self.period().increment
    }

    /// The moves, this one included, until more time is added, if it ever is.
    pub fn moves_to_go(&self) -> Option<u32> {
        self.period().moves.map(|moves| moves.get() - self.moves)
    }

    /// How long the player may still think. At zero the flag has fallen.
    pub fn time_to_flag(&self) -> Duration {
        self.remaining.saturating_add(self.delay)
    }

    /// The clock after it has run for a while.
    #[must_use]
    pub fn run(self, time: Duration) -> Self {
        let remaining = self.remaining.saturating_sub(time.saturating_sub(self.delay));
        Self { remaining, delay: self.delay.saturating_sub(time), ..self }
    }

    /// The clock after the player has completed a move. A flag that has fallen stays down.
    #[must_use]
    pub fn press(mut self) -> Self {
        if self.time_to_flag().is_zero() {
            return self;
        }
        let mut gain = self.increment();
        if self.moves_to_go() == Some(1) {
            self.period +=
                usize::from(self.control.0.get(self.period + 1).is_some_and(Option::is_some));
            (self.moves, gain) = (0, gain + self.period().time);
        } else {
            self.moves = self.moves.saturating_add(1);
        }
        Self { remaining: self.remaining.saturating_add(gain), delay: self.period().delay, ..self }
    }
}
