//! Cutting the operations of a line into words, strings and semicolons.

use alloc::{borrow::Cow, string::String};

use crate::chars::is_space;

/// What we write for the characters that a standard string cannot hold, and then for a backslash.
pub(super) const ESCAPES: [(char, &str); 5] =
    [('"', "\\\""), ('”', "\\”"), ('\\', "\\\\"), ('\n', "\\n"), ('\r', "\\r")];

const OPENING_QUOTES: [char; 2] = ['"', '“'];
const CLOSING_QUOTES: [char; 2] = ['"', '”'];

/// Some programs write the NUL that ends their buffer.
pub(super) fn is_blank(c: char) -> bool {
    is_space(c) || c == '\0'
}

pub(super) fn ends_word(c: char) -> bool {
    is_blank(c) || c == ';'
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Word<'a> {
    Bare(&'a str),
    Quoted(Cow<'a, str>),
    /// A string that cannot be read. It takes the rest of the line.
    Unclosed,
    Semicolon,
}

#[derive(Clone, Copy)]
pub(super) struct Words<'a> {
    /// The text from the next word on.
    pub(super) rest: &'a str,
    has_escapes: bool,
}

impl<'a> Words<'a> {
    /// One program wrote the whole line, so either all of its strings have escapes or none has.
    pub(super) fn new(text: &'a str) -> Self {
        let rest = text.trim_start_matches(is_blank);
        let is_sound = |word| match word {
            Word::Bare(word) => !word.contains('"'),
            word => word != Word::Unclosed,
        };
        let has_escapes = rest.contains('\\') && Self { rest, has_escapes: true }.all(is_sound);
        Self { rest, has_escapes }
    }
}

impl<'a> Iterator for Words<'a> {
    type Item = Word<'a>;

    fn next(&mut self) -> Option<Word<'a>> {
        let (word, after) = if let Some(after) = self.rest.strip_prefix(';') {
            (Word::Semicolon, after)
        } else if let Some(text) = self.rest.strip_prefix(OPENING_QUOTES) {
            let split = if self.has_escapes { split_escaped(text) } else { split_string(text) };
            split.map_or((Word::Unclosed, ""), |(string, after)| (Word::Quoted(string), after))
        } else if self.rest.is_empty() {
            return None;
        } else {
            let (word, after) =
                self.rest.split_at(self.rest.find(ends_word).unwrap_or(self.rest.len()));
            (Word::Bare(word), after)
        };
        self.rest = after.trim_start_matches(is_blank);
        Some(word)
    }
}

/// Splits at the closing quote.
fn split_string(text: &str) -> Option<(Cow<'_, str>, &str)> {
    let (string, after) = text.split_once(CLOSING_QUOTES)?;
    // In `id "a; am e4; c0 "b";` the second quote opens a string, and the first would hide `am`.
    let opens_another = string.contains(';')
        && string.ends_with(is_blank)
        && after.starts_with(char::is_alphanumeric);
    (!opens_another).then_some((string.into(), after))
}

/// As [`split_string`], if each backslash begins an escape and the closing quote ends a word.
fn split_escaped(mut text: &str) -> Option<(Cow<'_, str>, &str)> {
    let mut string = String::new();
    loop {
        let (plain, rest) = text.split_at(text.find(|c| c == '\\' || CLOSING_QUOTES.contains(&c))?);
        string.push_str(plain);
        if let Some(after) = rest.strip_prefix(CLOSING_QUOTES) {
            return after.chars().next().is_none_or(ends_word).then_some((string.into(), after));
        }
        let (c, after) =
            ESCAPES.iter().find_map(|&(c, escape)| Some((c, rest.strip_prefix(escape)?)))?;
        string.push(c);
        text = after;
    }
}
