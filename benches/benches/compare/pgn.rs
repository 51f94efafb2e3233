//! Reading PGN from memory.

use std::ops::ControlFlow;

use pgn_reader::{RawTag, SanPlus, Visitor};
use shakmaty::{Chess, Position};
use xadrez_benches::{self as ours, count_kept};

use crate::race::{self, Runner, runner};

const TAGS: u8 = 0;
const TOKENS: u8 = 1;
const REPLAY: u8 = 2;

/// Does as much of the work as `LEVEL` says, and keeps the checksum.
struct Peer<const LEVEL: u8>(u64);

impl<const LEVEL: u8> Visitor for Peer<LEVEL> {
    type Tags = ();
    type Movetext = Chess;
    type Output = ();

    fn begin_tags(&mut self) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }

    fn tag(&mut self, (): &mut (), _: &[u8], value: RawTag<'_>) -> ControlFlow<()> {
        self.0 += if LEVEL == TAGS { value.as_bytes().len() as u64 } else { 0 };
        ControlFlow::Continue(())
    }

    fn begin_movetext(&mut self, (): ()) -> ControlFlow<(), Chess> {
        if LEVEL == TAGS { ControlFlow::Break(()) } else { ControlFlow::Continue(Chess::default()) }
    }

    fn san(&mut self, position: &mut Chess, san: SanPlus) -> ControlFlow<()> {
        if LEVEL == REPLAY {
            position.play_unchecked(san.san.to_move(position).expect("the move is legal"));
            self.0 += 1;
        } else {
            self.0 += count_kept(&san);
        }
        ControlFlow::Continue(())
    }

    fn end_game(&mut self, _: Chess) {}
}

fn peer<const LEVEL: u8>(pgn: &[u8]) -> u64 {
    let mut visitor = Peer::<LEVEL>(0);
    pgn_reader::Reader::new(pgn).visit_all_games(&mut visitor).expect("memory is readable");
    visitor.0
}

fn run(work: &str, pgn: &[u8], runners: &[Runner]) {
    race::print(work, &race::race(runners).0, |seconds| {
        format!("{:.0} MB/s", pgn.len() as f64 / 1e6 / seconds)
    });
}

pub(crate) fn replay(work: &str, pgn: &[u8]) {
    run(
        work,
        pgn,
        &[
            runner("xadrez", || ours::replay(pgn, 1)),
            runner("pgn-reader with shakmaty", || peer::<REPLAY>(pgn)),
        ],
    );
}

pub(crate) fn tokens(work: &str, pgn: &[u8]) {
    run(
        work,
        pgn,
        &[runner("xadrez", || ours::tokens(pgn)), runner("pgn-reader", || peer::<TOKENS>(pgn))],
    );
}

pub(crate) fn tags(work: &str, pgn: &[u8]) {
    run(
        work,
        pgn,
        &[runner("xadrez", || ours::tags(pgn)), runner("pgn-reader", || peer::<TAGS>(pgn))],
    );
}

pub(crate) fn two_threads(work: &str, pgn: &[u8]) {
    run(
        work,
        pgn,
        &[
            runner("two threads", || ours::replay(pgn, 2)),
            runner("xadrez on one", || ours::replay(pgn, 1)),
        ],
    );
}
