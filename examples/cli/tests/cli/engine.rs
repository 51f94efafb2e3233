//! `xadrez-engine`, over both protocols.

use std::{
    io::{BufRead, BufReader, Lines, Write},
    process::{Child, ChildStdout, Command, Stdio},
};

use crate::support::{ENGINE, SAMPLE, run};

/// A running engine.
struct Talk(Child, Lines<BufReader<ChildStdout>>);

impl Talk {
    fn start() -> Self {
        let mut child =
            Command::new(ENGINE).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let lines = BufReader::new(child.stdout.take().unwrap()).lines();
        Self(child, lines)
    }

    /// Says some lines, and returns all that is heard up to a line that begins with `end`.
    fn ask(&mut self, lines: &str, end: &str) -> String {
        writeln!(self.0.stdin.as_ref().unwrap(), "{lines}").unwrap();
        let mut heard = String::new();
        loop {
            let line = self.1.next().unwrap_or_else(|| panic!("no {end} in {heard}")).unwrap();
            heard = heard + &line + "\n";
            if line.starts_with(end) {
                return heard;
            }
        }
    }

    fn quit(mut self) {
        let mut input = self.0.stdin.take().unwrap();
        writeln!(input, "quit").unwrap();
        assert!(self.0.wait().unwrap().success());
    }
}

fn script(input: impl AsRef<[u8]>) -> String {
    let result = run(ENGINE, &[], input);
    assert_eq!((result.code, &result.err[..]), (0, ""));
    result.out
}

#[test]
fn uci_holds_its_move_until_stop_or_ponderhit() {
    let mut talk = Talk::start();
    assert!(talk.ask("uci", "uciok").contains("option name Hash type spin"));
    talk.ask("position startpos moves f2f3 e7e5 g2g4\ngo infinite depth 3", "info depth 3");
    assert!(!talk.ask("isready", "readyok").contains("bestmove"));
    assert!(talk.ask("stop", "bestmove").ends_with("bestmove d8h4\n"));

    talk.ask("position startpos\ngo ponder wtime 1 btime 1", "info depth 8");
    assert!(talk.ask("ponderhit", "bestmove").contains(" ponder "));
    talk.ask(
        "setoption name Threads value 2\nsetoption name multipv value 3\ngo infinite",
        "info depth 5",
    );
    assert!(talk.ask("stop", "bestmove").contains("multipv 3"));
    talk.ask("go infinite", "info");
    talk.quit();
}

#[test]
fn uci_goes_on_after_bad_input() {
    let bad: [&[u8]; 9] = [
        b"nonsense",
        b"go depth many",
        b"setoption name Hash value -1",
        b"setoption name Unheard value 1",
        b"setoption name BookFile value no/such/file",
        b"position fen 8/8/8 w",
        b"position fen 8/8/8/8/8/8/8/8 w - - 0 1",
        b"position startpos moves e2e5",
        b"\xff\xfe\x00",
    ];
    for line in bad {
        let out = script(
            [b"uci\r\n", line, b"\r\nposition startpos moves f2f3 e7e5 g2g4\r\ngo mate 1\r\n"]
                .concat(),
        );
        assert!(out.contains("info string error: ") && out.contains("score mate 1"), "{out}");
        assert!(out.ends_with("bestmove d8h4\n"));
    }
    let out = script("position startpos moves e2e5\ngo depth 1\n");
    assert!(out.contains("move 1, e2e5") && out.ends_with("bestmove 0000\n"), "{out}");
}

/// The input stays open, so a search without an end would give no move.
#[test]
fn uci_warns_and_searches_with_what_it_understood() {
    let mut talk = Talk::start();
    for go in [
        "go wtime 1000 btime 1000 foo",
        "go wtime 1000.5 btime 1000.5",
        "go wtime -5 btime -5 winc -1 movestogo -1",
        "joho go depth -1",
        "go nodes -1",
        "go mate -1",
        "go movetime 1e30",
        "go depth",
        "go winc 100",
        "go searchmoves e2e5 0000 depth 1",
    ] {
        let heard = talk.ask(go, "bestmove");
        assert!(heard.starts_with("info string ") && !heard.contains("bestmove 0000"), "{heard}");
    }
    let heard = talk
        .ask("position startpos x moves bar e2e4 y\ngo searchmoves e2e4 h7h6 depth 1", "bestmove");
    assert!(heard.contains("bestmove h7h6"), "{heard}");
    assert!(talk.ask("joho position fen 8/8\ngo depth 1", "bestmove").ends_with("bestmove 0000\n"));
    talk.quit();
}

#[test]
fn uci_spells_castling_by_the_option_alone() {
    for (option, expected, other) in [(false, "e1g1", "e1h1"), (true, "e1h1", "e1g1")] {
        for rights in ["K", "H"] {
            let position = format!("position fen 4rkr1/4p1p1/8/8/8/8/8/4K2R w {rights} - 0 1");
            let option = format!("setoption name UCI_Chess960 value {option}");
            for (first, second) in [(&option, &position), (&position, &option)] {
                let out = script(format!("{first}\n{second}\ngo depth 2 searchmoves {other}\n"));
                assert!(out.ends_with(&format!(" pv {expected}\nbestmove {expected}\n")), "{out}");
            }
        }
    }
    // After the pawn's move, castling with check wins the rook.
    let out =
        script("position fen 3k4/7p/8/8/8/8/1r6/R3K3 b A - 0 1\ngo depth 10 searchmoves h7h6\n");
    assert!(out.ends_with("bestmove h7h6 ponder e1c1\n"), "{out}");
    let out = script(
        "position fen r3k2r/8/8/8/8/8/8/R3K2R w HAha - 0 1 moves e1g1\ngo depth 1 searchmoves e8c8\n",
    );
    assert!(out.contains("bestmove e8c8"), "{out}");
    // `f1g1` would be a step.
    let out = script("position fen 4k3/8/8/8/8/8/8/5K1R w H - 0 1\ngo depth 1 searchmoves f1h1\n");
    assert!(out.contains("bestmove f1h1"), "{out}");
}

#[test]
fn xboard_declares_only_the_draws_that_the_protocol_allows() {
    let answer = |fen: &str| {
        let out = script(format!("xboard\nnew\nforce\nsetboard {fen} w - - 0 1\nsd 2\ngo\n"));
        out.lines().map(|line| line.split(' ').next().unwrap()).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(answer("4k3/8/8/p1p1p1p1/P1P1P1P1/8/8/4K3"), "offer move");
    assert_eq!(answer("4k3/8/8/8/8/8/3B4/2B1K3"), "offer move");
    assert_eq!(answer("4k3/8/8/8/8/8/8/2B1K3"), "move 1/2-1/2");
}

#[test]
fn xboard_takes_a_pass_and_a_level_with_a_suffix() {
    let out = script(
        "xboard\nnew\nlevel 40 25+5 0\nsd 2\nforce\nf2f3\ne7e5\ng2g4\n@@@@\nusermove @@@@\ngo\n",
    );
    assert!(out.starts_with("move d8h4\n"), "{out}");
}

#[test]
fn xboard_spells_castling_for_chess960() {
    let out = script(
        "xboard\nnew\nvariant fischerandom\nsetboard 4rkr1/4p1p1/8/8/8/8/8/5KR1 w G - 0 1\nsd 2\ngo\n",
    );
    assert!(out.starts_with("move O-O\n1-0 {"), "{out}");
}

#[test]
fn xboard_plays_takes_back_and_analyses() {
    let mut talk = Talk::start();
    assert!(talk.ask("xboard\nprotover 2", "feature done=1").contains("setboard=1"));
    talk.ask("new\nhard\nsd 3\nusermove f2f3", "move ");
    let heard = talk.ask("force\nremove\nusermove f2f3\nusermove e7e5\nusermove g2g4\ngo", "0-1");
    assert!(heard.starts_with("move d8h4\n"), "{heard}");
    talk.ask("undo\nanalyze", "2 100001 ");
    assert!(
        talk.ask(".\nundo\nexit\nping 7", "pong 7")
            .lines()
            .all(|line| !line.starts_with(char::is_alphabetic) || line == "pong 7")
    );

    talk.ask("new\npost\nst 3600\ngo", "5 ");
    talk.ask("?", "move ");
    talk.ask("go", "3 ");
    assert!(!talk.ask("draw\nforce\nping 8", "pong 8").contains("move "));
    talk.ask("go", "3 ");
    talk.quit();
}

#[test]
fn xboard_goes_on_after_bad_input() {
    let out = script(
        "xboard\nnew\nsd 1\nusermove e2e5\nfrobnicate\nundo\nsetboard 8/8/8/8/8/8/8/8 w - - 0 1\nusermove e2e4\nnew\nsd 1\ne2e4\n",
    );
    let starts = [
        "Illegal move",
        "Error (unknown command)",
        "Error (no move",
        "tellusererror Illegal position",
        "Illegal move",
        "move ",
    ];
    assert_eq!(out.lines().count(), starts.len(), "{out}");
    assert!(out.lines().zip(starts).all(|(line, start)| line.starts_with(start)), "{out}");
}

#[cfg(target_os = "linux")]
#[test]
fn more_threads_than_there_is_memory_for_are_an_error() {
    for kilobytes in ["500000", "800000", "1500000"] {
        let args = ["-c", r#"ulimit -v "$1"; exec "$0""#, ENGINE, kilobytes];
        let result = run("sh", &args, "setoption name Threads value 512\ngo depth 3\n");
        assert_eq!(result.code, 0, "{result:?}");
        assert!(
            result.out.contains("cannot start 512 threads") && result.out.contains("bestmove"),
            "{result:?}"
        );
    }
}

#[test]
fn a_network_is_loaded_and_put_away() {
    // The built-in network with a large bias for a full board, and the checksum to fit.
    let built_in = include_bytes!("../../../../crates/xadrez-search/src/network/built-in.xnn");
    let (mut bytes, mut checksum) = (built_in[..built_in.len() - 4].to_vec(), flate2::Crc::new());
    bytes[44..48].copy_from_slice(&20_000_i32.to_le_bytes());
    checksum.update(&bytes);
    bytes.extend(checksum.sum().to_le_bytes());
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    let network = file.path().to_str().unwrap();
    let nodes = |files: &[&str]| {
        let options: String =
            files.iter().map(|file| format!("setoption name EvalFile value {file}\n")).collect();
        let output = script(format!("{options}go depth 6\n"));
        let count = output.rsplit_once(" nodes ").unwrap().1.split(' ').next().unwrap().to_owned();
        (count, output.contains("no network file"))
    };
    let usual = nodes(&[]);
    assert_ne!(nodes(&[network]), usual);
    assert_eq!(nodes(&[network, "<empty>"]), usual);
    assert_eq!(nodes(&[SAMPLE]), (usual.0, true));
}

/// A change that is not meant to alter the search leaves this total as it is.
#[test]
fn the_bench_total_is_pinned() {
    assert_eq!(run(ENGINE, &["bench", "9"], "").out.lines().last(), Some("134534"));
}

#[test]
fn a_suite_keeps_the_tests_around_a_bad_one() {
    let tests = "7k/8/6K1/8/8/8/8/R7 w - - bm Ra8#; id \"one\";\nbroken\n7k/8/6K1/8/8/8/8/R7 w - - am Ra8#;\n7k/8/5K2/8/8/8/8/R7 w - - dm 2;\n";
    let result = run(ENGINE, &["suite", "--depth", "6"], tests);
    assert!(
        result.out.starts_with("one\tsolved\tRa8#\t#1\n2\tmissed\t")
            && result.out.ends_with("solved=2 total=3\n"),
        "{result:?}"
    );
    assert!(result.code == 1 && result.err.contains(":2:"));
}

#[test]
fn a_built_book_is_played_from() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("my book.bin");
    let path = path.to_str().unwrap();
    assert_eq!(
        run(ENGINE, &["book", "build", "-o", path, "--min-games", "1"], "1. h4 a5 1/2-1/2").code,
        0
    );
    assert_eq!(run(ENGINE, &["book", "moves", path], "").out, "h4 1\n");
    let out = script(format!(
        "setoption name BookFile value {path}\nsetoption name OwnBook value true\ngo depth 5\n"
    ));
    assert_eq!(out, "bestmove h2h4\n");
    let result = run(ENGINE, &["book", "moves", SAMPLE], "");
    assert!(result.code == 2 && result.err.contains("no Polyglot book"));
}

#[test]
fn a_book_replaces_only_a_book_and_not_by_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("book");
    let build = |games: &str, more: &[&str]| {
        let args = ["book", "build", "--min-games", "1", "-o", path.to_str().unwrap()];
        let code = run(ENGINE, &[&args, more].concat(), games).code;
        (code, std::fs::read(&path).unwrap().len())
    };
    // These are 16 bytes, as an entry of a book is.
    for text in ["1. e4 *", "1. e4 e5 2. f4 *"] {
        std::fs::write(&path, text).unwrap();
        assert_eq!(build("1. h4 a5 1/2-1/2", &[]), (2, text.len()));
    }
    assert_eq!(build("1. h4 a5 1/2-1/2", &["--force"]), (0, 32));
    assert_eq!(build("", &[]), (2, 32));
    assert_eq!(build("1. h4 1-0", &[]), (0, 16));
}

#[test]
#[ignore = "needs python3 with python-chess"]
fn python_chess_plays_whole_games_over_both_protocols() {
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/python_chess.py");
    let result = run("python3", &[script, ENGINE], "");
    assert_eq!((result.code, result.out.lines().count()), (0, 4), "{result:?}");
}
