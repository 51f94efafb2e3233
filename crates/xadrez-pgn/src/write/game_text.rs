//! A game's text, and its equality, which is that of the text.

use std::fmt;

use super::{Layout, Writer, tag_section::tag_section};
use crate::Game;

impl PartialEq for Game {
    fn eq(&self, other: &Self) -> bool {
        let [ours, theirs] = [self, other]
            .map(|game| tag_section(game.tags(), game.start(), game.outcome(), Layout::Export));
        if (self.start(), self.outcome(), ours) != (other.start(), other.outcome(), theirs) {
            return false;
        }
        let mut pending = vec![(Some(self.root()), Some(other.root()))];
        while let Some(pair) = pending.pop() {
            match pair {
                (Some(a), Some(b)) if a.is_like(&b) => {
                    pending.extend([(a.next_sibling(), b.next_sibling()), (a.next(), b.next())]);
                }
                (None, None) => {}
                _ => return false,
            }
        }
        true
    }
}

impl Eq for Game {}

/// The export format.
impl fmt::Display for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut writer = Writer::new(Vec::new());
        writer.write_game(self).map_err(|_| fmt::Error)?;
        f.write_str(String::from_utf8_lossy(writer.get_ref()).trim_end())
    }
}

impl fmt::Debug for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
