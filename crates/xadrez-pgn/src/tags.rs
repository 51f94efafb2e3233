//! The tags of a game.

use xadrez_board::Color;

use crate::{Date, Record, TimeControl, frame::is_name_char};

/// A game's tags, in order. A name stands once, and a value is one line of text.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tags(Vec<(String, String)>);

/// A tag name that could not be read back.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a tag's name is one to 255 bytes of letters, digits and the signs _+#=:-./")]
#[non_exhaustive]
pub struct TagNameError;

impl Tags {
    /// No tags.
    pub fn new() -> Self {
        Self::default()
    }

    pub(crate) fn read(record: &Record) -> Self {
        let mut tags = Self(Vec::with_capacity(record.tags().len()));
        for tag in record.tags() {
            tags.put(&tag.name(), &tag.value());
        }
        tags
    }

    /// The value of a tag.
    pub fn get(&self, name: &str) -> Option<&str> {
        self.iter().find(|&(other, _)| other == name).map(|(_, value)| value)
    }

    /// Sets a tag, in its old place if it has one. Control characters in the value become spaces.
    pub fn insert(&mut self, name: &str, value: &str) -> Result<(), TagNameError> {
        let is_valid = (1..=255).contains(&name.len()) && name.chars().all(is_name_char);
        is_valid.then(|| self.put(name, value)).ok_or(TagNameError)
    }

    pub(crate) fn put(&mut self, name: &str, value: &str) {
        let is_plain = value.bytes().all(|byte| matches!(byte, b' '..=b'~'));
        let value = if is_plain { value.to_owned() } else { value.replace(char::is_control, " ") };
        match self.0.iter_mut().find(|(other, _)| other == name) {
            Some((_, old)) => *old = value,
            None => self.0.push((name.to_owned(), value)),
        }
    }

    /// Removes a tag and returns its value.
    pub fn remove(&mut self, name: &str) -> Option<String> {
        let index = self.0.iter().position(|(other, _)| other == name)?;
        Some(self.0.remove(index).1)
    }

    /// Each name with its value, in order.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (&str, &str)> + ExactSizeIterator {
        self.0.iter().map(|(name, value)| (name.as_str(), value.as_str()))
    }

    /// The number of tags.
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Whether there are no tags.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The name of a player, unless it is missing or `?`.
    pub fn player(&self, color: Color) -> Option<&str> {
        self.get(["White", "Black"][color.index()]).filter(|name| !matches!(*name, "" | "?"))
    }

    /// The rating in `WhiteElo` or `BlackElo`, unless it is missing, 0 or no number.
    pub fn rating(&self, color: Color) -> Option<u16> {
        self.get(["WhiteElo", "BlackElo"][color.index()])?
            .trim()
            .parse()
            .ok()
            .filter(|&rating| rating > 0)
    }

    /// The `Date`, or else the `UTCDate`, if its year is known.
    pub fn date(&self) -> Option<Date> {
        ["Date", "UTCDate"].into_iter().find_map(|name| Date::parse(self.get(name)?))
    }

    /// The `TimeControl`, unless it is missing, `?` or in no known form.
    pub fn time_control(&self) -> Option<TimeControl> {
        TimeControl::parse(self.get("TimeControl")?)
    }
}
