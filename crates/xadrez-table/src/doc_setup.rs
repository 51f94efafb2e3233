//! The hidden lines with which the examples of this crate begin.

/// A `table` at which `white` and `black`, both rated 1500, began a rated game of `180+2` at the
/// time `now`, and the legal move `e4`.
macro_rules! running_table {
    () => {
        " # use core::time::Duration;
 # use xadrez_board::{Color, Outcome, Square};
 # use xadrez_table::*;
 # let (white, black, now) = (PlayerId(1), PlayerId(2), Duration::ZERO);
 # let mut settings = Settings::default();
 # (settings.time_control, settings.is_rated) = (\"180+2\".parse().ok(), true);
 # let mut table = Table::new(Player { id: white, rating: 1500 }, Color::White, settings)?;
 # table.act(black, Action::Sit { rating: 1500 }, now)?;
 # table.act(black, Action::Start, now)?;
 # table.act(white, Action::Start, now)?;
 # let e4 = table.history().position().find_move(Square::E2, Square::E4, None)?;"
    };
}

pub(crate) use running_table;
