//! Building the tree from the events of a replay.

use super::{Game, NodeId, Notes, normalize_comment};
use crate::{Error, Event, Record, Tags};

impl Game {
    pub(crate) fn read(record: &Record) -> Result<Self, Error> {
        let mut replay = record.replay()?;
        let mut game =
            Self { tags: Tags::read(record), ..Self::from_position(*replay.position_before()) };
        game.slots.reserve((record.movetext().len() / 5).min(512));

        // The next ply follows `at`. Each open variation keeps the node that it replaces.
        let (mut at, mut replaced) = (NodeId::ROOT, Vec::new());
        // Notes that wait for the next ply, and whether that is where a comment now belongs.
        let (mut waiting, mut introduces) = (Notes::default(), false);
        let mut starts_line = true;
        replay.find_event(
            #[inline(always)]
            |event, _, is_number_open| {
                match event {
                    Event::Ply(ply) => {
                        at = game.add_child(at, ply);
                        if !waiting.before.is_empty() || !waiting.nags.is_empty() {
                            *game.notes_mut(at) = std::mem::take(&mut waiting);
                        }
                        (introduces, starts_line) = (false, false);
                    }
                    Event::Nag(nag) if starts_line || is_number_open => waiting.nags.push(nag),
                    Event::Nag(nag) => game.notes_mut(at).nags.push(nag),
                    Event::Comment(text) if introduces || is_number_open => {
                        waiting.before.extend(normalize_comment(text).map(String::from))
                    }
                    Event::Comment(text) => {
                        game.add_comments(at, normalize_comment(text).map(String::from))
                    }
                    Event::VariationStart => {
                        game.settle(at, &mut waiting);
                        replaced.push(at);
                        at = game.slot(at).parent;
                        (introduces, starts_line) = (true, true);
                    }
                    Event::VariationEnd => {
                        let outer = replaced.pop().unwrap_or(at);
                        game.settle(if starts_line { outer } else { at }, &mut waiting);
                        (at, introduces, starts_line) = (outer, true, false);
                    }
                };
                None::<()>
            },
        )?;
        game.settle(at, &mut waiting);
        (game.outcome, game.warnings) = (replay.outcome(), replay.warnings().to_vec());
        Ok(game)
    }

    /// Notes that no ply follows go to the one before them. The root takes no glyphs.
    fn settle(&mut self, id: NodeId, waiting: &mut Notes) {
        self.add_comments(id, waiting.before.drain(..));
        if id != NodeId::ROOT && !waiting.nags.is_empty() {
            self.notes_mut(id).nags.append(&mut waiting.nags);
        }
    }

    pub(super) fn add_comments(&mut self, id: NodeId, comments: impl IntoIterator<Item = String>) {
        for comment in comments {
            let after = &mut self.notes_mut(id).after;
            // Most plies have one comment at most, and a vector would first make room for four.
            after.reserve_exact(usize::from(after.is_empty()));
            after.push(comment);
        }
    }
}
