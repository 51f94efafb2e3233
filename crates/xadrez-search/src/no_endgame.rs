//! What stands for the tablebases without the feature `endgame`.

use std::{convert::Infallible, marker::PhantomData};

use xadrez_board::Position;
use xadrez_draw::History;

use crate::{Analysis, Limits};

pub(crate) type Tables = Option<Infallible>;

pub(crate) struct Oracle<'a>(PhantomData<&'a Tables>);

impl Oracle<'_> {
    pub(crate) fn new(_: &Tables, _: &History, _: &mut Limits) -> Self {
        Self(PhantomData)
    }

    #[inline(always)]
    pub(crate) fn probe(&self, _: &Position, _: usize) -> Option<i32> {
        None
    }

    pub(crate) fn complete(&self, _: &mut Analysis) {}
}
