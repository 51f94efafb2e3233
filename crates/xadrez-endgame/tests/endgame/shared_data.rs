//! Generated tables against published figures and Syzygy's.
//!
//! A few small endings are generated for this. If `XADREZ_TEST_TABLES` names a folder, the tables
//! there are checked instead, and more deeply.

use std::{env, path::PathBuf};

use xadrez_board::Color;
use xadrez_endgame::{Material, Statistics, Tablebase};
use xadrez_notation::MoveWriter;
use xadrez_testkit::random_ending;

use crate::{
    generated::assert_follows_from_moves,
    support::{folder, generated, position, rows, syzygy},
};

struct Subject {
    folder: PathBuf,
    tables: Tablebase,
    endings: Vec<Material>,
    samples: u64,
}

impl Subject {
    fn new() -> Self {
        let (folder, samples) = env::var_os("XADREZ_TEST_TABLES")
            .map(|path| (path.into(), 1_000_000))
            .unwrap_or_else(|| {
                generated(&["KPvKP", "KPPvK"]);
                (folder(), 5000)
            });
        let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
        let endings: Vec<_> =
            paths.filter_map(|path| path.file_stem()?.to_str()?.parse().ok()).collect();
        assert!(endings.len() >= 20);
        Self { tables: Tablebase::open(&folder), folder, endings, samples }
    }

    /// Also the colour that has the side which the name gives first.
    fn statistics(&self, name: &str) -> Option<(Statistics, Color)> {
        let material = name.parse().ok().filter(|material| self.endings.contains(material))?;
        let first = if material.to_string() == name { Color::White } else { Color::Black };
        Some((Statistics::read(&self.folder, material).unwrap(), first))
    }
}

fn turn(letter: &str) -> Color {
    if letter == "w" { Color::White } else { Color::Black }
}

#[test]
#[ignore = "needs XADREZ_TEST_DATA"]
fn distances_to_mate() {
    let (subject, mut checked) = (Subject::new(), 0);
    for row in rows("dtm") {
        let position = position(&row[0]);
        if subject.endings.contains(&Material::of(position.board())) {
            let value = subject.tables.probe(&position).unwrap();
            assert_eq!(
                [(value.wdl() as i32).signum(), value.dtm().unwrap_or(0) as i32]
                    .map(|number| number.to_string()),
                row[1..],
                "{position}"
            );
            checked += 1;
        }
    }
    assert!(checked > 300);
}

#[test]
#[ignore = "needs XADREZ_TEST_DATA"]
fn totals_and_longest_mates() {
    let (subject, mut checked) = (Subject::new(), 0);
    for row in rows("wdl-counts") {
        if let Some((statistics, _)) = subject.statistics(&row[0]) {
            assert_eq!(
                statistics.results(turn(&row[1])).map(|count| count.to_string()),
                row[2..5],
                "{row:?}"
            );
            checked += 1;
        }
    }
    for row in rows("longest-mates") {
        if let Some((statistics, first)) = subject.statistics(&row[0]) {
            assert_eq!(
                statistics.longest_mate(first).map_or("-".into(), |(plies, _)| plies.to_string()),
                row[1],
                "{row:?}"
            );
            checked += 1;
        }
    }
    assert!(checked > 70);

    if let Some((statistics, _)) = subject.statistics("KRBvKR") {
        let published = rows("krbkr-dtm-histogram");
        for letter in ["w", "b"] {
            let decisive = published.iter().filter(|row| row[0] == letter && row[1] != "0");
            assert!(
                decisive
                    .map(|row| (row[2].parse().unwrap(), row[3].parse().unwrap()))
                    .eq(statistics.mates(turn(letter)))
            );
        }
    }
}

#[test]
#[ignore = "needs XADREZ_TEST_DATA"]
fn the_fifty_move_results_are_syzygys() {
    let (subject, syzygy) = (Subject::new(), syzygy());
    for ending in &subject.endings {
        let name = ending.to_string();
        let samples = if name == "KRBvKR" { subject.samples } else { subject.samples.min(30_000) };
        for seed in 0..samples {
            let position = random_ending(&name, seed);
            if seed % 10 == 0 {
                assert_follows_from_moves(&subject.tables, &position);
            }
            if ending.men() < 5 || name == "KRBvKR" {
                let [ours, theirs] =
                    [&subject.tables, &syzygy].map(|tables| tables.probe(&position).unwrap());
                let is_near = (0..=1).contains(&(ours.dtz().abs() - theirs.dtz().abs()))
                    || position.is_checkmate();
                assert!(ours.wdl() == theirs.wdl() && is_near, "{position}: {ours:?}, {theirs:?}");
            }
        }
    }
}

#[test]
#[ignore = "needs XADREZ_TEST_DATA"]
fn philidors_line() {
    let (subject, syzygy) = (Subject::new(), syzygy());
    let own = subject.statistics("KRBvKR").map(|_| &subject.tables);
    for (row, tables) in rows("philidor")
        .iter()
        .flat_map(|row| own.into_iter().chain([&syzygy]).map(move |tables| (row, tables)))
    {
        let position = position(&row[0]);
        let (value, moves) =
            (tables.probe(&position).unwrap(), tables.rank_moves(&position).unwrap());
        assert_eq!(
            [value.wdl() as i32, value.dtz()].map(|number| number.to_string()),
            row[1..3],
            "{position}"
        );
        let check = |expected: &str, holds: &dyn Fn(xadrez_endgame::Value) -> bool| {
            let mut found: Vec<_> = moves
                .iter()
                .filter(|(_, value)| holds(*value))
                .map(|&(mv, _)| MoveWriter::SAN.write(&position, mv).to_string())
                .collect();
            let mut expected: Vec<_> = expected.split(' ').filter(|&word| word != "-").collect();
            found.sort();
            expected.sort();
            assert_eq!(found, expected, "{position}");
        };
        check(&row[6], &|other| other.dtz() > 0);
        if let Some(plies) = value.dtm() {
            assert_eq!(plies.to_string(), row[3]);
            check(&row[5], &|other| other.dtm() == Some(plies));
        }
    }
}
