//! Whole commands: PGN to PGN, with the output discarded so that the disk plays no part.

use std::{
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use crate::race::{self, runner};

/// Runs a converter, and counts the games that it writes unless they are discarded.
fn convert(program: &Path, options: &[&str], input: &Path, output: Stdio) -> u64 {
    let mut command = Command::new(program);
    command.args(options).arg(input).stdout(output).stderr(Stdio::null());
    let run = command.output().unwrap_or_else(|error| panic!("{}: {error}", program.display()));
    assert!(run.status.success(), "{} failed", program.display());
    count_games(&run.stdout)
}

fn count_games(pgn: &[u8]) -> u64 {
    pgn.split(|&byte| byte == b'\n').filter(|line| line.starts_with(b"[Event ")).count() as u64
}

/// Builds the command, and returns its path: one folder above this program.
fn xadrez_convert() -> PathBuf {
    let mut build = Command::new(env!("CARGO"));
    build.args(["build", "-q", "--release", "-p", "xadrez-cli", "--bin", "xadrez-convert"]);
    assert!(build.status().is_ok_and(|status| status.success()), "the build failed");
    std::env::current_exe().expect("a path").with_file_name("../xadrez-convert")
}

/// `pgn-extract` must be on the path.
pub(crate) fn against_pgn_extract(work: &str, pgn: &[u8]) {
    let input = tempfile::NamedTempFile::new().expect("a temporary file");
    std::fs::write(&input, pgn).expect("the file is writable");
    let program = xadrez_convert();
    let ours = |output| convert(&program, &["--threads", "1"], input.path(), output);
    let theirs = |output| convert("pgn-extract".as_ref(), &["-s"], input.path(), output);
    assert_eq!(ours(Stdio::piped()), count_games(pgn));
    let (standings, _) = race::race(&[
        runner("xadrez", || ours(Stdio::null())),
        runner("pgn-extract", || theirs(Stdio::null())),
    ]);
    race::print(work, &standings, |seconds| format!("{seconds:.2} s"));
}
