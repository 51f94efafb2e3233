//! Picking games by a tag.

use std::{cmp::Ordering, str::FromStr};

use xadrez_pgn::Record;

/// A condition such as `White=Tal`, `Event~olympiad` or `WhiteElo>=2500`.
#[derive(Clone, Debug)]
pub struct TagFilter {
    name: String,
    test: Test,
    value: String,
}

#[derive(Clone, Copy, Debug)]
enum Test {
    Equals,
    Differs,
    Contains,
    Orders(fn(Ordering) -> bool),
}

impl FromStr for TagFilter {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        const USAGE: &str = "expected a tag's name, one of = != ~ < <= > >=, and a value";
        let (name, rest) =
            text.split_at(text.find(['=', '!', '~', '<', '>']).filter(|&at| at > 0).ok_or(USAGE)?);
        let tests = [
            ("<=", Test::Orders(Ordering::is_le)),
            (">=", Test::Orders(Ordering::is_ge)),
            ("!=", Test::Differs),
            ("<", Test::Orders(Ordering::is_lt)),
            (">", Test::Orders(Ordering::is_gt)),
            ("=", Test::Equals),
            ("~", Test::Contains),
        ];
        let (test, value) = tests
            .into_iter()
            .find_map(|(sign, test)| Some((test, rest.strip_prefix(sign)?)))
            .ok_or(USAGE)?;
        let value =
            if matches!(test, Test::Contains) { value.to_lowercase() } else { value.to_owned() };
        Ok(Self { name: name.trim().to_owned(), test, value })
    }
}

impl TagFilter {
    /// Whether a game meets the condition. A tag that is missing or unknown meets only `!=`.
    pub fn accepts(&self, record: &Record) -> bool {
        let Some(actual) = record.tag(&self.name) else {
            return matches!(self.test, Test::Differs);
        };
        match self.test {
            Test::Equals => actual == self.value,
            Test::Differs => actual != self.value,
            Test::Contains => actual.to_lowercase().contains(&self.value),
            Test::Orders(holds) => order(&actual, &self.value).is_some_and(holds),
        }
    }
}

/// Compares part by part between stops, numbers as numbers, as far as `wanted` goes. So every date
/// of 1990 equals `1990`, and round `10.1` comes after round `9`.
fn order(actual: &str, wanted: &str) -> Option<Ordering> {
    let mut actual = actual.split('.');
    for wanted in wanted.split('.') {
        let actual = actual.next().filter(|part| !part.is_empty() && !part.contains('?'))?;
        let order = match wanted.parse::<i64>() {
            Ok(number) => actual.parse::<i64>().ok()?.cmp(&number),
            Err(_) => actual.cmp(wanted),
        };
        if order.is_ne() {
            return Some(order);
        }
    }
    Some(Ordering::Equal)
}
