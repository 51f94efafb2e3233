//! Looking positions up in our own tables.

use xadrez_board::{Bitboard, Board, Color, Position, Role, Square};

use super::{
    Folder,
    layout::Place,
    table::{DRAWN, Metric, Table},
};
use crate::{Error, Material, Value, Wdl, value::FIFTY_MOVES};

/// The tables of a folder, and perhaps the finished slices of one more.
#[derive(Clone, Copy)]
pub(crate) struct Reader<'a> {
    pub(crate) folder: &'a Folder,
    pub(crate) draft: Option<&'a Table>,
}

/// A position's value in brief.
#[derive(Clone, Copy)]
pub(crate) struct Entry {
    /// The entry of [`Metric::Mate`].
    pub(crate) mate: u8,
    pub(crate) is_spoilt: bool,
}

impl Entry {
    const DRAW: Self = Self { mate: DRAWN, is_spoilt: false };

    pub(crate) fn of(value: Value) -> Self {
        Self {
            mate: value.dtm.map_or(DRAWN, |plies| plies as u8),
            is_spoilt: value.wdl.is_spoilt(),
        }
    }

    #[inline(always)]
    pub(crate) fn wdl(self) -> Wdl {
        let wdl = match self.mate {
            DRAWN => Wdl::Draw,
            plies => [Wdl::Loss, Wdl::Win][usize::from(plies % 2)],
        };
        if self.is_spoilt { wdl.spoilt() } else { wdl }
    }
}

/// Only so far from mate can the fifty-move rule matter.
#[inline(always)]
fn is_distant(mate: u8) -> bool {
    mate != DRAWN && u32::from(mate) > FIFTY_MOVES
}

/// A table as a board with some material and side to move sees it.
struct View<'a> {
    folder: &'a Folder,
    table: &'a Table,
    leader: Color,
    turn: Color,
}

impl View<'_> {
    #[inline(always)]
    fn row(&self, place: &Place, metric: Metric) -> Result<[u8; 64], Error> {
        self.folder.row(
            self.table,
            self.table.block_of(place.slice, metric, self.turn, place.row),
            place.row,
        )
    }

    /// Reads the entries that differ only in the square of the second side's king.
    #[inline(always)]
    fn entries(
        &self,
        place: &Place,
        kings: Bitboard,
        mut take: impl FnMut(Square, Entry),
    ) -> Result<(), Error> {
        let (mates, mut zeroings) = (self.row(place, Metric::Mate)?, None);
        for king in kings {
            let at = place.symmetry.square(king) % 64;
            if is_distant(mates[at]) && zeroings.is_none() {
                zeroings = Some(self.row(place, Metric::Zeroing)?);
            }
            let is_spoilt = is_distant(mates[at])
                && zeroings.as_ref().is_some_and(|row| u32::from(row[at]) > FIFTY_MOVES);
            take(king, Entry { mate: mates[at], is_spoilt });
        }
        Ok(())
    }
}

impl<'a> Reader<'a> {
    /// `None` for bare kings.
    #[inline]
    fn view(self, board: &Board, turn: Color) -> Result<Option<View<'a>>, Error> {
        let (material, leader) = Material::with_leader(board);
        let table = match self.draft {
            _ if material == Material::KINGS => return Ok(None),
            Some(draft) if draft.layout.material == material => draft,
            _ => self.folder.table(material)?,
        };
        Ok(Some(View {
            folder: self.folder,
            table,
            leader,
            turn: if leader == Color::White { turn } else { !turn },
        }))
    }

    /// The entries of a board without a black king, for each of some legal squares of that king.
    #[inline]
    pub(crate) fn entries(
        self,
        board: &Board,
        turn: Color,
        kings: Bitboard,
        mut take: impl FnMut(Square, Entry),
    ) -> Result<(), Error> {
        let white = board.by_piece(Role::King.of(Color::White));
        let (Some(view), Some(white_king)) = (self.view(board, turn)?, white.first()) else {
            kings.into_iter().for_each(|king| take(king, Entry::DRAW));
            return Ok(());
        };
        let place = |king| view.table.layout.place(board, view.leader, king);
        match view.leader {
            Color::White => view.entries(&place(white_king), kings, take),
            Color::Black => kings.into_iter().try_for_each(|king| {
                view.entries(&place(king), white, |_, entry| take(king, entry))
            }),
        }
    }

    pub(crate) fn wdl(self, position: &Position) -> Result<Wdl, Error> {
        if position.en_passant().is_some() {
            return Ok(self.value(position)?.wdl);
        }
        let (mut wdl, king) = (Wdl::Draw, Bitboard::square(position.king(Color::Black)));
        self.entries(position.board(), position.turn(), king, |_, entry| wdl = entry.wdl())?;
        Ok(wdl)
    }

    /// The value with a half-move clock of 0.
    pub(crate) fn value(self, position: &Position) -> Result<Value, Error> {
        if position.en_passant().is_some() {
            return self.value_by_moves(position);
        }
        let Some(view) = self.view(position.board(), position.turn())? else {
            return Ok(Value::DRAW);
        };
        let place =
            view.table.layout.place(position.board(), view.leader, position.king(view.leader));
        let at = place.symmetry.square(position.king(!view.leader));
        let mate = view.row(&place, Metric::Mate)?[at];
        if mate == DRAWN {
            return Ok(Value::DRAW);
        }
        let dtz = view.row(&place, Metric::Zeroing)?[at].into();
        Ok(Value::new(Entry { mate, is_spoilt: false }.wdl(), dtz, Some(mate.into())).at_clock(0))
    }

    /// The tables have no right to capture en passant. With one, the value follows from the entry
    /// without it, if there are other moves, and from the captures.
    fn value_by_moves(self, position: &Position) -> Result<Value, Error> {
        let (moves, mut setup, mut values) =
            (position.legal_moves(), position.to_setup(), Vec::new());
        for &mv in moves.iter().filter(|mv| mv.is_en_passant()) {
            values.push(self.value(&position.play_unchecked(mv))?.before(true));
        }
        setup.en_passant = None;
        if let Some(plain) = setup.validate_relaxed().ok().filter(|_| values.len() < moves.len()) {
            values.push(self.value(&plain)?);
        }
        let merit =
            |value: &Value, plies: u32| (value.wdl.sign(), -value.wdl.sign() * plies as i32);
        let dtm = values
            .iter()
            .max_by_key(|value| merit(value, value.dtm.unwrap_or(0)))
            .and_then(|value| value.dtm);
        let best = values.into_iter().max_by_key(|value| merit(value, value.dtz));
        Ok(Value { dtm, ..best.unwrap_or(Value::DRAW) })
    }
}
