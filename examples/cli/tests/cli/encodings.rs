//! `--encoding`, and the warning that points to it.

use std::fs;

use crate::support::{CHECK, CONVERT, ENGINE, MATCH, PLAY, json_lines, run};

/// "Таль" in Windows-1251.
const GAME: &[u8] = b"[White \"\xd2\xe0\xeb\xfc\"]\n\n1. e4 *\n\n";

#[test]
fn a_stated_encoding_is_read_without_a_warning() {
    let result = run(CONVERT, &["--encoding", "windows-1251", "--format", "json"], GAME);
    assert_eq!((result.code, result.err.as_str()), (0, ""));
    assert_eq!(json_lines(&result.out)[0]["tags"]["White"], "Таль");
    let unknown = run(CHECK, &["--encoding", "klingon"], GAME);
    assert!(unknown.code == 2 && unknown.out.is_empty(), "{unknown:?}");
}

#[test]
fn windows_1252_is_assumed_with_one_warning_for_each_file() {
    let folder = tempfile::tempdir().unwrap();
    let [file, book] = ["a.pgn", "a.bin"].map(|name| folder.path().join(name));
    fs::write(&file, GAME.repeat(3)).unwrap();
    let [file, book, games] = [&file, &book, folder.path()].map(|path| path.to_str().unwrap());
    for (program, args, warnings) in [
        (CHECK, &[file, file, "--threads", "1"][..], 2),
        (CHECK, &[file, "--quiet"], 0),
        (CONVERT, &[file, "--threads", "2"], 1),
        (ENGINE, &["book", "build", file, "-o", book], 1),
        (MATCH, &[ENGINE, ENGINE, "--games=2", "--depth=1", "--openings", file], 1),
        (
            MATCH,
            &[ENGINE, ENGINE, "--games=2", "--depth=1", "--openings", file, "--encoding=cp1251"],
            0,
        ),
        (PLAY, &["--friend", "--games", games, "--resume", file], 1),
        (PLAY, &["--friend", "--games", games, "--resume", file, "--encoding", "cp1251"], 0),
    ] {
        let result = run(program, args, "");
        let said = result.err + &result.out;
        let is_warning = |line: &&str| {
            line.starts_with(&format!("{file}:1:9: warning")) && line.contains("--encoding")
        };
        assert_eq!((result.code, said.lines().filter(is_warning).count()), (0, warnings), "{said}");
    }
}

#[test]
fn a_bad_game_is_set_aside_in_its_own_encoding() {
    let folder = tempfile::tempdir().unwrap();
    let aside = folder.path().join("bad.pgn");
    let bad = b"[White \"\xd2\xe0\xeb\xfc\"]\n\n1. Ke2 *\n\n";
    let args = ["--encoding", "windows-1251", "--bad-games", aside.to_str().unwrap()];
    assert_eq!(run(CONVERT, &args, [bad, GAME].concat()).code, 1);
    assert_eq!(fs::read(aside).unwrap(), bad);
}
