//! The game tree: an arena of nodes, of which nothing recurses on depth.

mod build;
mod cursor;
mod edit;
mod node;

use std::{fmt, str::FromStr};

pub use cursor::Cursor;
use node::Notes;
pub use node::{MainLine, Node};
use xadrez_board::{IllegalMove, Outcome, Ply, Position};

use crate::{
    Error, Limits, Place, ReadOptions, Reader, Tags, Warning, Writer,
    error::Fault,
    write::{Layout, tag_section},
};

/// A game with its variations and annotations. Every move in it is legal.
///
/// It parses from, and displays as, PGN. Two games are equal if the export format writes them the
/// same: the order of tags, `?` for a missing tag and warnings make no difference.
#[derive(Clone)]
pub struct Game {
    tags: Tags,
    start: Position,
    outcome: Option<Outcome>,
    /// The root comes first. Slots are never reused, so a stale id finds nothing.
    slots: Vec<Slot>,
    warnings: Vec<Warning>,
}

/// Names a node of one [`Game`], and stays valid through edits until that node is deleted. In
/// another game, unless that is a later clone, it names any node or none.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct NodeId(u32);

impl NodeId {
    const ROOT: Self = Self(0);

    /// The root is no one's child or sibling, so in a link it stands for none.
    #[inline]
    fn linked(self) -> Option<Self> {
        (self != Self::ROOT).then_some(self)
    }
}

#[derive(Clone)]
struct Slot {
    /// Meaningless in the root.
    ply: Ply,
    is_deleted: bool,
    parent: NodeId,
    first_child: NodeId,
    last_child: NodeId,
    next_sibling: NodeId,
    notes: Option<Box<Notes>>,
}

impl Slot {
    #[inline]
    fn new(ply: Ply, parent: NodeId) -> Self {
        let none = NodeId::ROOT;
        Self {
            ply,
            is_deleted: false,
            parent,
            first_child: none,
            last_child: none,
            next_sibling: none,
            notes: None,
        }
    }
}

impl Game {
    /// A game without tags or moves, from the initial position.
    pub fn new() -> Self {
        Self::from_position(Position::START)
    }

    /// A game without tags or moves, from any position.
    pub fn from_position(start: Position) -> Self {
        Self {
            tags: Tags::new(),
            start,
            outcome: None,
            slots: vec![Slot::new(Ply::Pass, NodeId::ROOT)],
            warnings: Vec::new(),
        }
    }

    /// A game without tags that has these plies as its main line, if all are legal.
    pub fn from_plies(
        start: Position,
        plies: impl IntoIterator<Item: Into<Ply>>,
    ) -> Result<Self, IllegalMove> {
        let mut game = Self::from_position(start);
        let mut cursor = game.cursor_mut();
        plies.into_iter().try_for_each(|ply| cursor.play(ply).map(drop))?;
        Ok(game)
    }

    /// The tags.
    pub fn tags(&self) -> &Tags {
        &self.tags
    }

    /// The tags, to edit. `FEN` and `Variant` are written to agree with [`start`](Self::start),
    /// whatever they are set to.
    pub fn tags_mut(&mut self) -> &mut Tags {
        &mut self.tags
    }

    /// The position before the first move.
    pub fn start(&self) -> &Position {
        &self.start
    }

    /// The position after the main line.
    pub fn end(&self) -> Position {
        let mut position = self.start;
        self.plies().for_each(|ply| ply.advance_unchecked(&mut position));
        position
    }

    /// The result as it is recorded, never as the position has it; `None` for `*`.
    pub fn outcome(&self) -> Option<Outcome> {
        self.outcome
    }

    /// Sets the result, and the `Result` tag with it.
    pub fn set_outcome(&mut self, outcome: Option<Outcome>) {
        self.outcome = outcome;
        self.tags.put("Result", outcome.map_or("*", Outcome::as_str));
    }

    /// What was repaired or skipped when the game was read.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    /// The node before the first move. Its comments are those on the whole game.
    pub fn root(&self) -> Node<'_> {
        Node { game: self, id: NodeId::ROOT }
    }

    /// The node with an id, unless it has been deleted.
    pub fn node(&self, id: NodeId) -> Option<Node<'_>> {
        self.slots
            .get(id.0 as usize)
            .filter(|slot| !slot.is_deleted)
            .map(|_| Node { game: self, id })
    }

    /// The plies of the main line.
    pub fn plies(&self) -> impl Iterator<Item = Ply> {
        std::iter::successors(self.root().next(), Node::next).filter_map(|node| node.ply())
    }

    /// Each ply of the main line, with the position in which it is played and its node.
    pub fn main_line(&self) -> MainLine<'_> {
        MainLine { position: self.start, next: self.root().next() }
    }

    /// A cursor at the root, to walk the tree with the position at hand.
    pub fn cursor(&self) -> Cursor<&Self> {
        Cursor::new(self)
    }

    /// A cursor at the root that can also edit.
    pub fn cursor_mut(&mut self) -> Cursor<&mut Self> {
        Cursor::new(self)
    }

    #[inline]
    fn slot(&self, id: NodeId) -> &Slot {
        &self.slots[id.0 as usize]
    }

    #[inline]
    fn slot_mut(&mut self, id: NodeId) -> &mut Slot {
        &mut self.slots[id.0 as usize]
    }

    fn notes_mut(&mut self, id: NodeId) -> &mut Notes {
        self.slot_mut(id).notes.get_or_insert_default()
    }

    /// Adds a last child, even if another has the same ply: a file may repeat a move.
    #[inline(always)]
    fn add_child(&mut self, parent: NodeId, ply: Ply) -> NodeId {
        let id = NodeId(
            u32::try_from(self.slots.len()).expect("memory runs out long before 2^32 nodes"),
        );
        self.slots.push(Slot::new(ply, parent));
        self.link_last(parent, id);
        id
    }

    #[inline]
    fn link_last(&mut self, parent: NodeId, child: NodeId) {
        match std::mem::replace(&mut self.slot_mut(parent).last_child, child).linked() {
            Some(sibling) => self.slot_mut(sibling).next_sibling = child,
            None => self.slot_mut(parent).first_child = child,
        }
    }

    /// Reads the only game of a text that is in memory, so that no limit applies.
    pub(crate) fn parse(text: &str, options: ReadOptions) -> Result<Self, Error> {
        let mut reader = Reader::with_options(text.as_bytes(), options.limits(Limits::NONE));
        let game = reader
            .next_record()?
            .ok_or_else(|| Error::new(Fault::NoGame, Place::start(0), 1, None))?
            .to_game()?;
        match reader.next_record()? {
            Some(second) => {
                Err(second.framed.error(Fault::SecondGame, second.framed.header.frame.start))
            }
            None => Ok(game),
        }
    }
}

impl Default for Game {
    fn default() -> Self {
        Self::new()
    }
}

impl PartialEq for Game {
    fn eq(&self, other: &Self) -> bool {
        let [ours, theirs] = [self, other]
            .map(|game| tag_section(&game.tags, &game.start, game.outcome, Layout::Export));
        if (self.start, self.outcome, ours) != (other.start, other.outcome, theirs) {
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

/// Reads a text that holds one game, with the default options.
impl FromStr for Game {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        Self::parse(text, ReadOptions::new())
    }
}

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
