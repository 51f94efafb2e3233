//! Holding the record of a game against the Laws.

use core::fmt;

use xadrez_board::{Color, Move, Outcome, Position};

use crate::{Budget, CanMate, Ending, History, Rules, Status, can_mate, surely_cannot_mate};

/// A way in which the record of a game breaks the Laws. It displays as a sentence with the article.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Finding {
    /// The game ended by rule with another result.
    WrongResult {
        /// The result that was recorded.
        recorded: Outcome,
        /// How the game ended.
        ending: Ending,
    },
    /// Moves follow the end of the game.
    PlayAfterEnd {
        /// The position in which it ended.
        position: Position,
        /// How it ended.
        ending: Ending,
    },
    /// A side won on time or by resignation, though it could never have mated.
    WinWithoutMate(Color),
}

/// The first way in which a game breaks the FIDE Laws, if it is proved to.
///
/// `moves` are legal, with `None` for a pass; the audit stops at one that is not. A forced line that
/// is played out to stalemate or to insufficient material is not play after the end, although
/// strictly the position was dead when it began.
pub fn audit(
    start: &Position,
    moves: impl IntoIterator<Item = Option<Move>>,
    recorded: Option<Outcome>,
    budget: Budget,
) -> Option<Finding> {
    let mut history = History::new(*start);
    let mut status = history.status_given(Rules::Fide, || false);
    for mv in moves {
        if let Status::Over(ending) = status {
            return Some(Finding::PlayAfterEnd { position: *history.position(), ending });
        }
        if let Some(mv) = mv { history.play(mv) } else { history.pass() }.ok()?;
        status = history.status_given(Rules::Fide, || false);
    }

    // What follows a dead position is dead, so only the last needs a look unless it is.
    let is_played_out = matches!(
        status,
        Status::Over(Ending::Checkmate(_) | Ending::Stalemate | Ending::InsufficientMaterial)
    );
    let is_dead = |position: &Position| {
        Color::ALL.into_iter().all(|color| surely_cannot_mate(position, color))
    };
    let last = *history.position();
    if !is_played_out && is_dead(&last) {
        status = Status::Over(Ending::DeadPosition);
        let mut position = last;
        while history.undo() && is_dead(history.position()) {
            position = *history.position();
        }
        if position != last {
            return Some(Finding::PlayAfterEnd { position, ending: Ending::DeadPosition });
        }
    }
    match (status, recorded?) {
        (Status::Over(ending), recorded) => {
            (recorded != ending.outcome()).then_some(Finding::WrongResult { recorded, ending })
        }
        (_, Outcome::Win(winner)) => (can_mate(&last, winner, budget) == CanMate::No)
            .then_some(Finding::WinWithoutMate(winner)),
        (_, Outcome::Draw) => None,
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::WrongResult { recorded, ending } => write!(
                f,
                "the result is {recorded}, but the game ended {} by {ending}",
                ending.outcome()
            ),
            Self::PlayAfterEnd { position, ending } => {
                let (side, number) = (position.turn(), position.fullmove_number());
                write!(
                    f,
                    "play goes on, but before {side}'s move {number} the game had ended by {ending}"
                )
            }
            Self::WinWithoutMate(winner) => {
                write!(
                    f,
                    "{winner} could never mate, so a flag fall or a resignation gives a draw, not a win (Articles 6.9 and 5.1.2)"
                )
            }
        }
    }
}
