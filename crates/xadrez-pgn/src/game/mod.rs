//! The game tree: an arena of nodes, of which nothing recurses on depth.

mod build;
mod cursor;
mod edit;
mod node;

pub use cursor::Cursor;
use node::Notes;
pub use node::{MainLine, Node};
use xadrez_board::{IllegalMove, Outcome, Ply, Position};

use crate::{Tags, Warning};

/// A game with its variations and annotations. Every move in it is legal.
///
/// It parses from, and displays as, PGN. Two games are equal if the export format writes them the
/// same: the order of tags, `?` for a missing tag and warnings make no difference.
///
/// ```
/// use xadrez_pgn::Game;
///
/// let game: Game = r#"[White "Morphy"] 1. e4 e5 (1... c5) 2. Nf3 1-0"#.parse()?;
/// assert_eq!((game.tags().get("White"), game.plies().count()), (Some("Morphy"), 3));
/// assert!(game.to_string().ends_with("1. e4 e5 (1... c5) 2. Nf3 1-0"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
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
///
/// ```
/// use xadrez_pgn::Game;
///
/// let mut game: Game = "1. e4 e5 *".parse()?;
/// let mut cursor = game.cursor_mut();
/// let id = cursor.play_text("d4")?;
/// cursor.delete();
/// assert!(game.node(id).is_none());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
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

    /// A game without tags that has these plies as its main line.
    ///
    /// ```
    /// use xadrez_board::{Position, Square};
    ///
    /// let e4 = Position::START.find_move(Square::E2, Square::E4, None)?;
    /// assert!(xadrez_pgn::Game::from_plies(Position::START, [e4])?.to_string().ends_with("1. e4 *"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If a ply is not legal.
    #[doc(alias("from_board"))]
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
    #[doc(alias("headers"))]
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
    ///
    /// ```
    /// use xadrez_pgn::Game;
    ///
    /// let mut game: Game = "1. e4 *".parse()?;
    /// game.set_outcome(Some(xadrez_board::Outcome::Draw));
    /// assert_eq!(game.tags().get("Result"), Some("1/2-1/2"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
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
    #[doc(alias("mainline_moves"))]
    pub fn plies(&self) -> impl Iterator<Item = Ply> {
        std::iter::successors(self.root().next(), Node::next).filter_map(|node| node.ply())
    }

    /// Each ply of the main line, with the position in which it is played and its node.
    #[doc(alias("mainline"))]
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

    /// A cursor at the root that owns the game, so that a GUI can keep both in one field.
    ///
    /// ```
    /// let mut cursor = xadrez_pgn::Game::new().into_cursor();
    /// cursor.play_line("1. e4 e5")?;
    /// cursor.tags_mut().insert("Event", "Lesson")?;
    /// cursor.back();
    /// assert_eq!(cursor.into_game().plies().count(), 2);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn into_cursor(self) -> Cursor<Box<Self>> {
        Cursor::new(Box::new(self))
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
}

impl Default for Game {
    fn default() -> Self {
        Self::new()
    }
}
