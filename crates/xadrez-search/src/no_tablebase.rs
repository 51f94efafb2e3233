//! The stand-in for `tablebase.rs` when the feature `endgame` is off.

use std::{convert::Infallible, marker::PhantomData};

use xadrez_board::Position;
use xadrez_draw::History;

use crate::{Analysis, Limits};

pub(crate) type SharedTablebase = Option<Infallible>;

pub(crate) struct TablebaseProber<'a>(PhantomData<&'a SharedTablebase>);

impl TablebaseProber<'_> {
    pub(crate) fn new(_: &SharedTablebase, _: &History, _: &mut Limits) -> Self {
        Self(PhantomData)
    }

    #[inline]
    pub(crate) fn probe(&self, _: &Position, _: usize) -> Option<i32> {
        None
    }

    pub(crate) fn adjust_analysis(&self, _: &mut Analysis) {}
}
