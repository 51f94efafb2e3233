//! Dates and time controls.

use std::{fmt, time::Duration};

use crate::commands::{parse_seconds, write_seconds};

/// A date of which the day, or the month and the day, may be unknown. It displays as `1951.??.??`,
/// and orders by time, with the unknown first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Date {
    year: u16,
    month: Option<u8>,
    day: Option<u8>,
}

impl Date {
    /// Reads `2024.03.09`, also with dashes or slashes, and with parts unknown or left out. The year
    /// must come first, as any other order is ambiguous.
    pub fn parse(text: &str) -> Option<Self> {
        let mut parts = text.trim().split(['.', '-', '/']);
        let year: u16 =
            parts.next().filter(|year| year.len() == 4)?.parse().ok().filter(|&year| year > 0)?;
        let mut part = |most: u8| match parts.next() {
            None | Some("??" | "?" | "00") => Some(None),
            Some(digits) => {
                digits.parse().ok().filter(|number| (1..=most).contains(number)).map(Some)
            }
        };
        let month = part(12)?;
        // Old games are dated by the Julian calendar too, in which every fourth year is a leap year.
        let day = part(match month {
            Some(2) => 28 + u8::from(year.is_multiple_of(4)),
            Some(4 | 6 | 9 | 11) => 30,
            _ => 31,
        })?;
        parts.next().is_none().then_some(Self { year, month, day })
    }

    /// The year.
    pub const fn year(&self) -> u16 {
        self.year
    }

    /// The month, from 1.
    pub const fn month(&self) -> Option<u8> {
        self.month
    }

    /// The day of the month, from 1.
    pub const fn day(&self) -> Option<u8> {
        self.day
    }
}

impl fmt::Display for Date {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:04}", self.year)?;
        [self.month, self.day].iter().try_for_each(|part| match part {
            Some(number) => write!(f, ".{number:02}"),
            None => f.write_str(".??"),
        })
    }
}

/// The periods of a `TimeControl` tag, such as `40/5400+30:1800+30`; none for `-`. It displays so.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct TimeControl(Vec<Period>);

/// One period of a [`TimeControl`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Period {
    /// The moves to be made in it; `None` for the rest of the game.
    pub moves: Option<u32>,
    /// The time for them.
    pub time: Duration,
    /// The time added for each move.
    pub increment: Duration,
    /// Whether the time that one player uses goes to the other.
    pub is_sandclock: bool,
}

impl TimeControl {
    /// Reads the forms of section 9.6.1 of the standard, with an increment on any period and with
    /// fractions of a second.
    pub fn parse(text: &str) -> Option<Self> {
        let period = |text: &str| {
            let (moves, rest) = match text.split_once('/') {
                Some((moves, rest)) => (Some(moves.parse().ok()?), rest),
                None => (None, text),
            };
            let (time, increment) = rest.split_once('+').unwrap_or((rest, "0"));
            let sand = time.strip_prefix('*');
            let (time, increment) =
                (parse_seconds(sand.unwrap_or(time))?, parse_seconds(increment)?);
            Some(Period { moves, time, increment, is_sandclock: sand.is_some() })
        };
        match text.trim() {
            "-" => Some(Self(Vec::new())),
            text => text.split(':').map(period).collect::<Option<_>>().map(Self),
        }
    }

    /// The periods, in order; none if the game had no clock.
    pub fn periods(&self) -> &[Period] {
        &self.0
    }
}

impl fmt::Display for TimeControl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.0.is_empty() { "-" } else { "" })?;
        for (index, period) in self.0.iter().enumerate() {
            f.write_str(if index > 0 { ":" } else { "" })?;
            period.moves.map_or(Ok(()), |moves| write!(f, "{moves}/"))?;
            f.write_str(if period.is_sandclock { "*" } else { "" })?;
            write_seconds(f, period.time, 1)?;
            if !period.increment.is_zero() {
                f.write_str("+")?;
                write_seconds(f, period.increment, 1)?;
            }
        }
        Ok(())
    }
}
