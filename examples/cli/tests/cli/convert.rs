//! `xadrez-convert` and `xadrez-check`.

use std::{
    fs,
    io::Write,
    process::{Command, Stdio},
};

use xadrez_testkit::pgn_cases;

use crate::support::{CHECK, CONVERT, JUDGE, PERFT, SAMPLE, json_lines, run};

const BAD: &str = "[Event \"bad\"]\r\n\r\n1. e4 e5 2. Ke3 *\r\n\r\n";

#[test]
fn every_case_with_one_thread_and_two() {
    for case in pgn_cases() {
        for threads in ["1", "2"] {
            let path = case.path.to_str().unwrap();
            let converted = run(
                CONVERT,
                &[path, "--to", "coordinate", "--format", "json", "--threads", threads],
                "",
            );
            // Its bad game is good Crazyhouse, which only the library's calls for chess refuse.
            if path.ends_with("bad-variant-between-good.pgn") {
                assert_eq!((converted.code, json_lines(&converted.out).len()), (0, 3));
                continue;
            }
            case.assert_games(&json_lines(&converted.out));
            let checked = run(CHECK, &[path, "--threads", threads], "");
            assert!(
                checked.out.ends_with(&format!(" bad={}\n", case.errors())),
                "{path}: {checked:?}"
            );
            assert_eq!([converted.code, checked.code], [i32::from(case.errors() > 0); 2], "{path}");
        }
    }
}

#[test]
fn formats_notations_and_languages() {
    let convert = |args: &[&str], input: &str| run(CONVERT, args, input).out;
    assert_eq!(
        convert(&["--to", "descriptive", "--format", "moves"], "e4 e5 Nf3 Nc6"),
        "1. P-K4 P-K4 2. N-KB3 N-QB3 *\n"
    );
    assert_eq!(
        convert(
            &[
                "--from-language",
                "de",
                "--to-language",
                "figurine",
                "--to",
                "long",
                "--format",
                "moves",
                "-"
            ],
            "1. Sf3"
        ),
        "1. ♘g1-f3 *\n"
    );
    assert_eq!(
        convert(&["--format", "json"], "[Z \"\\\"\"] [A \"é\"] 1. e4 (1. d4) 1-0"),
        "{\"tags\":{\"Z\":\"\\\"\",\"A\":\"é\"},\"moves\":[\"e4\"],\"result\":\"1-0\"}\n"
    );
    assert_eq!(
        convert(&["--fen", "4k3/8/8/8/8/8/8/R3K3 b Q - 0 9", "--format", "moves"], "K-B2 Castles"),
        "9... Kf7 10. O-O-O *\n"
    );
    assert_eq!(
        run(CHECK, &[], convert(&[SAMPLE, "--to", "numeric"], "")).out,
        "games=2 plies=417 bad=0\n"
    );
}

#[test]
fn a_bad_game_is_reported_set_aside_and_passed_over() {
    let folder = tempfile::tempdir().unwrap();
    let (input, aside) = (folder.path().join("in.pgn"), folder.path().join("bad.pgn"));
    fs::write(&input, format!("1. d4 *\n{BAD}[Event \"c\"]\n1. c4 *")).unwrap();
    let result = run(
        CONVERT,
        &[input.to_str().unwrap(), "--format", "moves", "--bad-games", aside.to_str().unwrap()],
        "",
    );
    assert_eq!((result.code, result.out.as_str()), (1, "1. d4 *\n1. c4 *\n"));
    let cause = "4:13: game 2: 2. Ke3: illegal move: the king cannot reach that square\n    1. e4 e5 2. Ke3 *\n                ^\n";
    assert_eq!(result.err, format!("{}:{cause}", input.display()));
    assert_eq!(fs::read_to_string(aside).unwrap(), BAD);
}

#[test]
fn warnings_do_not_fail_unless_strict() {
    let input = "[Result \"1-0\"] 1. e4 0-1";
    let result = run(CHECK, &[], input);
    assert_eq!(
        (result.code, result.err.as_str()),
        (0, "<stdin>:1:22: game 1: warning: the result marker differs from the Result tag\n")
    );
    assert_eq!(run(CHECK, &["--quiet"], input).err, "");
    assert_eq!(run(CHECK, &["--strict"], input).code, 1);
}

#[test]
fn games_are_picked_by_tag() {
    let count = |filters: &[&str]| {
        let args: Vec<&str> = filters
            .iter()
            .flat_map(|filter| ["--tag", filter])
            .chain([SAMPLE, "--format", "moves"])
            .collect();
        run(CONVERT, &args, "").out.lines().count()
    };
    assert_eq!(
        [
            count(&["ECO=D12"]),
            count(&["White~NIKOLIC"]),
            count(&["Result!=0-1"]),
            count(&["Nope=1"])
        ],
        [1, 1, 2, 0]
    );
    assert_eq!(
        [
            count(&["WhiteElo>=2548"]),
            count(&["WhiteElo>999", "Date<2008.04.20"]),
            count(&["Date<2008"])
        ],
        [2, 1, 0]
    );
}

#[test]
fn compressed_input_is_known_by_its_content() {
    let pgn = fs::read(SAMPLE).unwrap();
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), Default::default());
    let mut bzip = bzip2::write::BzEncoder::new(Vec::new(), Default::default());
    gzip.write_all(&pgn).and(bzip.write_all(&pgn)).unwrap();
    for packed in
        [zstd::encode_all(&pgn[..], 1).unwrap(), gzip.finish().unwrap(), bzip.finish().unwrap()]
    {
        assert_eq!(run(CHECK, &[], packed.repeat(2)).out, "games=4 plies=834 bad=0\n");
        assert_eq!(run(CHECK, &[], &packed[..packed.len() / 2]).code, 2);
    }
}

#[test]
fn the_output_file_is_replaced_only_when_whole() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("games.pgn");
    let name = path.to_str().unwrap();
    fs::write(&path, "1. e4 *").unwrap();
    assert_eq!(run(CONVERT, &[SAMPLE, "no-such-file", "-o", name], "").code, 2);
    assert_eq!(fs::read_to_string(&path).unwrap(), "1. e4 *");
    assert_eq!(
        run(CONVERT, &[name, "--to", "numeric", "--format", "moves", "-o", name], "").code,
        0
    );
    assert_eq!(fs::read_to_string(&path).unwrap(), "1. 5254 *\n");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let mut child = Command::new(CONVERT)
        .args([SAMPLE; 200])
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[test]
fn usage() {
    for program in [CHECK, CONVERT, JUDGE, PERFT] {
        assert!(run(program, &["--help"], "").out.contains("Example"));
        assert!(run(program, &["--version"], "").out.contains(env!("CARGO_PKG_VERSION")));
        for wrong in [&["--nonsense"][..], &["--threads", "0"], &["--fen", "8/8"]] {
            assert_eq!(run(program, wrong, "").code, 2);
        }
    }
}

#[test]
fn a_variation_that_is_left_out_is_not_checked() {
    let game = "1. e4 (1. Ke2) e5 *";
    assert_eq!(run(CONVERT, &[], game).code, 1);
    let result = run(CONVERT, &["--no-variations"], game);
    assert!(result.code == 0 && result.out.contains("\n1. e4 e5 *"), "{result:?}");
}
