//! Whole commands: PGN to PGN, from a file to a file.

use std::{
    fs,
    path::Path,
    process::{Command, Stdio},
};

use crate::race::{self, runner};

fn convert(program: &Path, options: &[&str], input: &Path, output: &Path) -> u64 {
    let mut command = Command::new(program);
    let output = fs::File::create(output).expect("the folder is writable");
    command.args(options).arg(input).stdout(output).stderr(Stdio::null());
    let status = command.status().unwrap_or_else(|error| panic!("{}: {error}", program.display()));
    assert!(status.success(), "{} failed", program.display());
    0
}

fn count_games(path: &Path) -> usize {
    let text = fs::read(path).expect("the output is readable");
    text.split(|&byte| byte == b'\n').filter(|line| line.starts_with(b"[Event ")).count()
}

/// `xadrez-convert` must be built beside this program, and `pgn-extract` be on the path.
pub(crate) fn against_pgn_extract(work: &str, pgn: &[u8]) {
    let folder = tempfile::tempdir().expect("a temporary folder");
    let [input, ours, theirs] = ["in", "ours", "theirs"].map(|name| folder.path().join(name));
    fs::write(&input, pgn).expect("the folder is writable");
    let program = std::env::current_exe().expect("a path").with_file_name("xadrez-convert");
    let (standings, _) = race::race(&[
        runner("xadrez", || convert(&program, &["--threads", "1"], &input, &ours)),
        runner("pgn-extract", || convert("pgn-extract".as_ref(), &["-s"], &input, &theirs)),
    ]);
    assert_eq!(count_games(&ours), count_games(&input));
    race::print(work, &standings, |seconds| format!("{seconds:.2} s"));
}
