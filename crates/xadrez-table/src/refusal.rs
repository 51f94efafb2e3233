//! Why an action is not carried out.

use xadrez_board::IllegalMove;

use crate::seats::MAX_INVITATIONS;

/// The reason for refusing an action or some settings. The table is as it was.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages say it")]
pub enum Refusal {
    #[error("a private table needs invitations, or no one could sit down")]
    PrivateWithoutInvitations,
    #[error("the lowest rating is above the highest")]
    EmptyRatingRange,
    #[error("the game is over in the starting position")]
    FinishedStart,
    #[error("the table is closed")]
    Closed,
    #[error("you are not seated at this table")]
    NotSeated,
    #[error("you are seated already")]
    AlreadySeated,
    #[error("both seats are taken")]
    SeatsTaken,
    #[error("the table is private, and you are not invited")]
    NotInvited,
    #[error("your rating is outside the table's range")]
    RatingOutOfRange,
    #[error("this table allows no invitations")]
    NoInvitations,
    #[error("the invitations are at their limit of {MAX_INVITATIONS}")]
    TooManyInvitations,
    #[error("there is no opponent")]
    NoOpponent,
    #[error("the game has not started")]
    NotStarted,
    #[error("the game is running")]
    Running,
    #[error("the game is stopped")]
    Paused,
    #[error("the game is over")]
    Over,
    #[error("it is not your turn")]
    NotYourTurn,
    #[error(transparent)]
    IllegalMove(#[from] IllegalMove),
    #[error("there is no threefold repetition and no fifty moves to claim")]
    NoClaim,
    #[error("a draw can be agreed only once both sides have moved")]
    TooEarly,
    #[error("you have no move to take back")]
    NothingToTakeBack,
    #[error("you have asked for that already")]
    Repeated,
    #[error("your opponent has made no such offer")]
    NoOffer,
    #[error("the log does not replay to the same entries")]
    BadLog,
}
