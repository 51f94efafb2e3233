//! The commands that read files of EPD.

use xadrez_testkit::case_path;

use crate::support::{ENGINE, MATCH, Run, run};

const BOARD: &str = "6k1/5ppp/8/8/8/8/5PPP/R5K1";

/// Plays one short game from the openings, and returns the run and the game's FEN.
fn play(openings: &[u8]) -> (Run, String) {
    let folder = tempfile::tempdir().unwrap();
    let games = folder.path().join("games.pgn");
    let output = games.to_str().unwrap();
    let result = run(
        MATCH,
        &[ENGINE, ENGINE, "--openings=-", "--games=1", "--depth=1", "-o", output],
        openings,
    );
    let games = std::fs::read_to_string(&games).unwrap_or_default();
    let fen = games.lines().find_map(|line| line.strip_prefix("[FEN \"")?.strip_suffix("\"]"));
    (result, fen.unwrap_or_default().into())
}

#[test]
fn the_reported_cases_hold() {
    let read = |name: &str| std::fs::read(case_path(&format!("reported/{name}"))).unwrap();
    let cases: serde_json::Map<_, _> = serde_json::from_slice(&read("expected-epd.json")).unwrap();
    assert_eq!(cases.len(), 6);
    for (name, expected) in cases {
        let (file, is_test) = (read(&format!("{name}.epd")), expected["bm"][0] == "a1a8");
        let (result, fen) = play(&file);
        assert!(
            result.code == 0 && fen.starts_with(expected["position"].as_str().unwrap()),
            "{name}: {result:?}"
        );
        assert_eq!(result.err.contains("<stdin>:1:40: warning: "), !is_test, "{name}: {result:?}");
        if is_test {
            let result = run(ENGINE, &["suite", "--depth=2"], &file);
            assert!(
                result.code == 0 && result.out.ends_with("solved=1 total=1\n"),
                "{name}: {result:?}"
            );
        }
    }
}

#[test]
fn an_opening_keeps_its_position_whatever_is_around_it() {
    for line in [
        "@ b - - id \"a\"",
        "@\tb\t-\t-\t0\t1",
        "\"@ b - -\",12",
        "FEN\n\t@ b - -\tnote\n\0",
        "@ b\tnote to self",
    ] {
        let (result, fen) = play(line.replace('@', BOARD).as_bytes());
        assert_eq!((result.code, fen), (0, format!("{BOARD} b - - 0 1")), "{line}: {result:?}");
        assert!(!result.err.contains("warning"), "{line}: {result:?}");
    }
    let (result, _) = play(format!("{BOARD} w - - 1-0\n").repeat(25).as_bytes());
    assert_eq!((result.code, result.err.matches("warning").count()), (0, 11), "{result:?}");
}

#[test]
fn a_suite_skips_only_what_cannot_change_a_test() {
    let suite = |operations: &str| {
        run(ENGINE, &["suite", "--depth=2"], format!("{BOARD} w - - {operations}"))
    };
    let result = suite(r#"bm Ra8; v=-310; id "dir\";"#);
    assert!(result.code == 0 && result.out.starts_with("dir\\\tsolved\t"), "{result:?}");
    assert!(result.err.starts_with("<stdin>:1:42: warning: "), "{result:?}");
    for operations in
        ["bm Ra8; bm Ra7;", "bm Ra8; am=Ra8;", "bm Ra8; v=1 am Ra8", "bm Ra8; id \"a; am Ra8;"]
    {
        let result = suite(operations);
        assert_eq!((result.code, &*result.out), (1, "solved=0 total=0\n"), "{operations}");
    }
}
