//! Playing a game through, as a stream of checked events.

mod descriptive;
mod ending;
mod failure;
mod move_number;
mod movetext;
mod numbering;
mod repair;
mod start;
mod state;

use std::fmt;

use movetext::Movetext;
use state::State;
use xadrez_board::{Outcome, Ply, Position, accelerated};
use xadrez_notation::{Nag, movetext::Lexer};

use crate::{Error, Record, Warning};

/// What came last in a line, comments and glyphs aside. It tells to which ply these belong.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Preceding {
    /// A ply, or nothing at the start of the game.
    Ply,
    Number,
    /// The start or the end of a variation.
    Bracket,
}

/// Something in the movetext of a game whose moves are legal so far.
///
/// ```
/// use xadrez_pgn::{Event, Reader};
///
/// let mut reader = Reader::new("{Start} 1. e4 *".as_bytes());
/// let record = reader.next_record()?.expect("one game");
/// let mut replay = record.replay()?;
/// assert_eq!(replay.next_event()?, Some(Event::Comment("Start")));
/// assert!(matches!(replay.next_event()?, Some(Event::Ply(_))));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event<'a> {
    /// A legal move or pass, played in [`Replay::position_before`].
    Ply(Ply),
    /// An annotation glyph.
    Nag(Nag),
    /// A comment, exactly as it stands between its braces; or words that stand without any, as
    /// after the result.
    Comment(&'a str),
    /// A variation begins, in place of the last ply of the line that is open.
    VariationStart,
    /// The variation ends, and the line around it goes on.
    VariationEnd,
}

/// Plays a game through with every move checked, from [`Record::replay`]. It allocates only for
/// variations, warnings and descriptive notation.
///
/// ```
/// use xadrez_pgn::{Event, Reader};
///
/// let mut reader = Reader::new(&b"1. e4 d5 (1... e5 2. f4) 2. exd5 Qxd5 *"[..]);
/// let record = reader.next_record()?.expect("one game");
/// let mut replay = record.replay()?;
/// let mut captures = 0;
/// while let Some(event) = replay.next_event()? {
///     match event {
///         Event::Ply(ply) => captures += ply.to_move().filter(|&mv| replay.position_before().is_capture(mv)).iter().len(),
///         Event::VariationStart => replay.skip_variation()?,
///         _ => {}
///     }
/// }
/// assert_eq!(captures, 2);
/// # Ok::<(), xadrez_pgn::Error>(())
/// ```
#[doc(alias("Visitor", "BaseVisitor"))]
pub struct Replay<'a> {
    tokens: Lexer<'a>,
    state: State<'a>,
}

impl Record<'_> {
    /// Starts to play the game through.
    ///
    /// # Errors
    ///
    /// If the tags are bad, or a comment is never closed. Faults in the moves come as the replay
    /// reaches them.
    #[inline]
    pub fn replay(&self) -> Result<Replay<'_>, Error> {
        Replay::of(Movetext::new(&self.framed, self.movetext()))
    }
}

impl<'a> Replay<'a> {
    #[inline]
    fn of(movetext: Movetext<'a>) -> Result<Self, Error> {
        Ok(Self { tokens: movetext.tokens(), state: State::new(movetext)? })
    }

    /// The next event, or `None` once the game has ended well. After an error there are no more.
    ///
    /// # Errors
    ///
    /// If a move is bad, a bracket, number or result is out of place, a limit is passed, or a
    /// strict reader meets what would be a warning.
    #[inline]
    pub fn next_event(&mut self) -> Result<Option<Event<'a>>, Error> {
        self.find_event(|event, _, _| Some(event))
    }

    /// The next ply of the main line, played in [`position_before`](Self::position_before). The
    /// variations on the way are checked too.
    ///
    /// ```
    /// use xadrez_pgn::Reader;
    ///
    /// let mut reader = Reader::new("1. e4 (1. d4) d5 2. exd5 *".as_bytes());
    /// let record = reader.next_record()?.expect("one game");
    /// let (mut replay, mut captures) = (record.replay()?, 0);
    /// while let Some(ply) = replay.next_ply()? {
    ///     captures += u32::from(ply.to_move().is_some_and(|mv| replay.position_before().is_capture(mv)));
    /// }
    /// assert_eq!(captures, 1);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`next_event`](Self::next_event).
    #[inline]
    pub fn next_ply(&mut self) -> Result<Option<Ply>, Error> {
        let is_ply = |event| if let Event::Ply(ply) = event { Some(ply) } else { None };
        while let Some(ply) = self.find_event(|event, _, _| is_ply(event))? {
            if self.depth() == 0 {
                return Ok(Some(ply));
            }
        }
        Ok(None)
    }

    /// Checks the rest of the game, variations included, and returns how many of the plies were in
    /// the main line.
    ///
    /// ```
    /// use xadrez_pgn::Reader;
    ///
    /// let mut reader = Reader::new("1. f3 e5 2. g4 Qh4# 0-1".as_bytes());
    /// let record = reader.next_record()?.expect("one game");
    /// let mut replay = record.replay()?;
    /// assert_eq!(replay.finish()?, 4);
    /// assert!(replay.position_after().is_checkmate());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`next_event`](Self::next_event).
    pub fn finish(&mut self) -> Result<usize, Error> {
        let before = self.state.main_plies;
        self.find_event(|_, _, _| None::<()>)?;
        Ok(self.state.main_plies - before)
    }

    /// Goes on until `visit` makes something of an event, or the game ends. It is also given the
    /// [`position_before`](Self::position_before), and what precedes the event.
    #[inline(always)]
    pub(crate) fn find_event<T>(
        &mut self,
        mut visit: impl FnMut(Event<'a>, &Position, Preceding) -> Option<T>,
    ) -> Result<Option<T>, Error> {
        let Self { tokens, state } = self;
        if state.is_over {
            return Ok(None);
        }
        accelerated(
            #[inline(always)]
            || loop {
                let is_usual = !state.needs_care;
                while is_usual && let Some((token, span)) = tokens.next_common() {
                    if let Some(event) = state.common_token(token, span, tokens)?
                        && let Some(found) = visit(event, &state.line.position, state.preceding)
                    {
                        return Ok(Some(found));
                    }
                }
                match state.any_token(tokens)? {
                    Some(event) => {
                        if let Some(found) = visit(event, &state.line.position, state.preceding) {
                            return Ok(Some(found));
                        }
                    }
                    None if state.is_over => return Ok(None),
                    None => {}
                }
            },
        )
    }

    /// Leaves the open variation without checking the rest of it; no [`Event::VariationEnd`]
    /// follows. In the main line it does nothing.
    ///
    /// # Errors
    ///
    /// If the variation is never closed.
    pub fn skip_variation(&mut self) -> Result<(), Error> {
        let Self { tokens, state } = self;
        if !state.outer.is_empty() && !state.is_over {
            if !state.repairs.skip_variation(tokens) {
                return state.end();
            }
            state.leave_variation();
        }
        Ok(())
    }

    /// The position in which the last ply of the open line is played; before any, the line's start.
    #[inline(always)]
    pub fn position_before(&self) -> &Position {
        &self.state.line.position
    }

    /// The position after the last ply of the open line.
    #[inline]
    pub fn position_after(&self) -> Position {
        self.state.position_after()
    }

    /// How many variations are open: 0 in the main line.
    #[inline]
    pub fn depth(&self) -> usize {
        self.state.outer.len()
    }

    /// Once the game has ended: its result, from the marker, else from the `Result` tag, else from
    /// words such as "Resigns".
    pub fn outcome(&self) -> Option<Outcome> {
        self.state.outcome
    }

    /// What has been repaired or skipped so far, in the game and just before it.
    pub fn warnings(&self) -> &[Warning] {
        &self.state.warnings
    }
}

impl fmt::Debug for Replay<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Replay")
            .field("position", self.position_before())
            .field("depth", &self.depth())
            .finish_non_exhaustive()
    }
}
