//! Generating a table, and probing random positions of the endings that Syzygy's test files cover.

use std::time::Instant;

use shakmaty::{CastlingMode, Chess, fen::Fen};
use xadrez_board::Position;
use xadrez_endgame::{Generator, Tablebase};
use xadrez_testkit::{random_ending, shared_path};

use crate::race::{self, Runner, runner};

const ENDINGS: [&str; 5] = ["KPvKP", "KRvKP", "KQvKR", "KBNvK", "KRBvKR"];

pub(crate) fn generate(work: &str) {
    let folder = tempfile::tempdir().expect("a folder");
    let started = Instant::now();
    Generator::new(&folder).generate("KRBvKR".parse().expect("an ending")).expect("the tables");
    println!("| {work} | {:.1} s | | | |", started.elapsed().as_secs_f64());
}

/// Each question gives a number that does not depend on the kind of table.
fn run(
    work: &str,
    is_generated: bool,
    ours: impl Fn(&Tablebase, &Position) -> i32,
    theirs: impl Fn(&shakmaty_syzygy::Tablebase<Chess>, &Chess) -> i32,
) {
    let convert = |position: Position| {
        let fen: Fen = position.fen().parse().ok()?;
        Some((position, fen.into_position::<Chess>(CastlingMode::Standard).ok()?))
    };
    let positions: Vec<_> = (0..100_000)
        .map(|seed| random_ending(ENDINGS[seed % ENDINGS.len()], seed as u64))
        .filter_map(convert)
        .collect();

    let (files, folder) = (shared_path("endgame/syzygy"), tempfile::tempdir().expect("a folder"));
    let mut tables = Tablebase::open_syzygy([&files]).expect("the files");
    if is_generated {
        for ending in ENDINGS {
            Generator::new(&folder)
                .generate(ending.parse().expect("an ending"))
                .expect("the tables");
        }
        tables = Tablebase::open(&folder);
    }
    let mut peer = shakmaty_syzygy::Tablebase::new();
    peer.add_directory(files).expect("the files");

    let runners: [Runner; 2] = [
        runner("xadrez", || {
            positions
                .iter()
                .map(|(position, _)| ours(&tables, position).unsigned_abs() as u64)
                .sum()
        }),
        runner("shakmaty-syzygy", || {
            positions
                .iter()
                .map(|(_, position)| theirs(&peer, position).unsigned_abs() as u64)
                .sum()
        }),
    ];
    race::print(work, &race::race(&runners).0, |seconds| {
        format!("{:.2} µs", seconds * 1e6 / positions.len() as f64)
    });
}

pub(crate) fn result(work: &str, is_generated: bool) {
    run(
        work,
        is_generated,
        |tables, position| 2 + tables.probe_wdl(position).expect("a result") as i32,
        |tables, position| 2 + tables.probe_wdl_after_zeroing(position).expect("a result") as i32,
    );
}

pub(crate) fn distance(work: &str, is_generated: bool) {
    // Syzygy's distances may be a ply short of the true ones, but never across the limit.
    let comparable = |dtz: i32| if is_generated { i32::from(dtz.abs() > 100) } else { dtz };
    run(
        work,
        is_generated,
        |tables, position| comparable(tables.probe(position).expect("a distance").dtz()),
        |tables, position| {
            comparable(tables.probe_dtz(position).expect("a distance").ignore_rounding().0)
        },
    );
}
