//! The database beside Debian's Scid, which times itself in a script.

use std::{collections::HashMap, fs::File, path::Path, process::Command, time::Instant};

use xadrez_db::Database;
use xadrez_pgn::Reader;
use xadrez_query::{Condition, PositionTest};

const ROUNDS: usize = 5;
const NAJDORF: &str = "rnbqkb1r/1p2pppp/p2p1n2/8/3NP3/2N5/PPP2PPP/R1BQKB1R w KQkq - 0 6";
/// The name of each kind of work in the script, its row, and how often the script repeats it.
const WORK: [(&str, &str, usize); 4] = [
    ("import", "import", 1),
    ("position", "the Najdorf position", 7),
    ("material", "`KRBvKR`", 7),
    ("pattern", "a white knight on d6", 3),
];

/// The best time in milliseconds and the games found, for each kind of work; and the size on disk.
type Figures = (HashMap<String, (f64, u64)>, u64);

fn size_of_folder(folder: &Path) -> u64 {
    let entries = folder.read_dir().expect("the folder is readable").flatten();
    entries.flat_map(|entry| entry.metadata()).map(|metadata| metadata.len()).sum()
}

fn scid(games: &Path) -> Figures {
    let (script, folder) =
        (xadrez_testkit::shared_path("../peers/scid.tcl"), tempfile::tempdir().expect("a folder"));
    let run = Command::new("tkscid")
        .args([&script, games, &folder.path().join("games")])
        .output()
        .expect("tkscid is on the path");
    let figure = |line: &str| {
        let [name, time, found] = line.split(' ').collect::<Vec<_>>()[..] else { return None };
        Some((name.to_owned(), (time.parse().ok()?, found.parse().ok()?)))
    };
    (
        String::from_utf8_lossy(&run.stdout).lines().filter_map(figure).collect(),
        size_of_folder(folder.path()),
    )
}

/// The same work, timed in the same way.
fn xadrez(games: &Path, cache_size: usize) -> Result<Figures, Box<dyn std::error::Error>> {
    let folder = tempfile::tempdir()?;
    let (path, started) = (folder.path().join("games.xdb"), Instant::now());
    let added = Database::create(&path)?
        .import(Reader::new(File::open(games)?), |error| panic!("{error}"))?;
    let mut figures =
        HashMap::from([("import".into(), (1e3 * started.elapsed().as_secs_f64(), added))]);
    let size = size_of_folder(folder.path());

    let mut database = Database::open(&path)?.cache_size(cache_size);
    let tests = [
        PositionTest::position(&NAJDORF.parse()?),
        PositionTest::material("KRBvKR".parse()?),
        PositionTest::pattern("Nd6".parse()?),
    ];
    for (test, &(name, _, repeats)) in tests.into_iter().zip(&WORK[1..]) {
        let (condition, mut best) = (Condition::reaches(test), (f64::INFINITY, 0));
        for _ in 0..repeats {
            let started = Instant::now();
            let found = database.find(&condition)?.len() as u64;
            best = (best.0.min(1e3 * started.elapsed().as_secs_f64()), found);
        }
        figures.insert(name.into(), best);
    }
    Ok((figures, size))
}

/// `tkscid` must be on the path.
pub(crate) fn against_scid(work: &str, pgn: &[u8]) {
    let games = tempfile::NamedTempFile::new().expect("a temporary file");
    std::fs::write(&games, pgn).expect("the file is writable");
    let ours = |cache_size| xadrez(games.path(), cache_size).expect("the database works");
    let rounds: Vec<[Figures; 3]> =
        (0..ROUNDS).map(|_| [scid(games.path()), ours(64 << 20), ours(0)]).collect();
    let median = |value: &dyn Fn(&[Figures; 3]) -> f64| {
        crate::race::median(rounds.iter().map(value).collect())
    };
    for (side, manner, rows) in [(1, "", &WORK[..]), (2, ", without the cache", &WORK[1..])] {
        for &(name, row, _) in rows {
            assert!(
                rounds.iter().all(|round| round[0].0[name].1 == round[side].0[name].1),
                "{name} gives another count"
            );
            let [theirs, ours] = [0, side].map(|side| median(&|round| round[side].0[name].0));
            let ratio = median(&|round| round[0].0[name].0 / round[side].0[name].0);
            println!(
                "| {work}, {row}{manner} | {ours:.1} ms | Scid | {theirs:.1} ms | {ratio:.2}× |"
            );
        }
    }
    let [theirs, ours] =
        [0, 1].map(|side| rounds[0][side].1 as f64 / rounds[0][side].0["import"].1 as f64);
    println!(
        "| {work}, size of a game | {ours:.0} bytes | Scid | {theirs:.0} bytes | {:.2}× |",
        theirs / ours
    );
}
