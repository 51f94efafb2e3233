//! Finding test data.

use std::{
    env, fs,
    io::{BufReader, Read},
    path::PathBuf,
};

use xadrez_board::{Color, Position, Setup};

/// The path of a small case that is kept in the repository.
pub fn case_path(name: &str) -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "cases", name].iter().collect()
}

/// The rows of a tab-separated case file, without its header.
pub fn case_table(name: &str) -> Vec<Vec<String>> {
    let text = fs::read_to_string(case_path(name)).expect("the case file is readable");
    let rows: Vec<Vec<String>> =
        text.lines().skip(1).map(|row| row.split('\t').map(String::from).collect()).collect();
    assert!(!rows.is_empty(), "{name} has no cases");
    rows
}

/// The path of a file in the large data set, whose folder `XADREZ_TEST_DATA` names.
pub fn shared_path(name: &str) -> PathBuf {
    let folder = env::var_os("XADREZ_TEST_DATA")
        .expect("XADREZ_TEST_DATA names the folder of the test data");
    PathBuf::from(folder).join(name)
}

/// The text of a file in the large data set.
pub fn shared_text(name: &str) -> String {
    fs::read_to_string(shared_path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
}

/// The 145,716 master games of the large data set, unpacked.
pub fn masters() -> Vec<u8> {
    let packed =
        fs::File::open(shared_path("games/masters.pgn.xz")).expect("masters.pgn.xz is readable");
    let mut games = Vec::new();
    lzma_rust2::XzReader::new(BufReader::new(packed), true)
        .read_to_end(&mut games)
        .expect("masters.pgn.xz unpacks");
    games
}

/// A position of the Chess Programming Wiki's page "Perft Results".
#[derive(Clone, Copy, Debug)]
pub struct WikiPosition {
    /// The position.
    pub fen: &'static str,
    /// Its published count at depth 4.
    pub depth_four: u64,
    /// A depth at which it has between 15 and 194 million lines.
    pub timing_depth: u32,
}

/// The six positions by which move generators are usually tested and timed.
pub const WIKI_POSITIONS: [WikiPosition; 6] = {
    const fn case(fen: &'static str, depth_four: u64, timing_depth: u32) -> WikiPosition {
        WikiPosition { fen, depth_four, timing_depth }
    }
    [
        case("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1", 197_281, 6),
        case("r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1", 4_085_603, 5),
        case("8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - - 0 1", 43_238, 7),
        case("r3k2r/Pppp1ppp/1b3nbN/nP6/BBP1P3/q4N2/Pp1P2PP/R2Q1RK1 w kq - 0 1", 422_333, 5),
        case("rnbq1k1r/pp1Pbppp/2p5/8/2B5/8/PPP1NnPP/RNBQK2R w KQ - 1 8", 2_103_487, 5),
        case(
            "r4rk1/1pp1qppp/p1np1n2/2b1p1B1/2B1P1b1/P1NP1N2/1PP1QPPP/R4RK1 w - - 0 10",
            3_894_594,
            5,
        ),
    ]
};

/// For each position of a file in `unwinnability/` and each side, whether that side can still mate.
pub fn mate_questions(name: &str) -> Vec<(Position, Color, bool)> {
    let questions = |line: &str| {
        let position =
            line[3..].parse::<Setup>().expect("a FEN").validate_relaxed().expect("a position");
        Color::ALL.map(|color| (position, color, line.as_bytes()[color.index()] != b'-'))
    };
    let text = shared_text(&format!("unwinnability/{name}.txt"));
    text.lines()
        .filter(|line| !line.is_empty() && !line.starts_with('#'))
        .flat_map(questions)
        .collect()
}
