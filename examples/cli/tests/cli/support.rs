use std::{
    io::Write,
    process::{Command, Stdio},
};

pub(crate) const CHECK: &str = env!("CARGO_BIN_EXE_xadrez-check");
pub(crate) const CONVERT: &str = env!("CARGO_BIN_EXE_xadrez-convert");
pub(crate) const ENDGAME: &str = env!("CARGO_BIN_EXE_xadrez-endgame");
pub(crate) const ENGINE: &str = env!("CARGO_BIN_EXE_xadrez-engine");
pub(crate) const JUDGE: &str = env!("CARGO_BIN_EXE_xadrez-judge");
pub(crate) const MATCH: &str = env!("CARGO_BIN_EXE_xadrez-match");
pub(crate) const PERFT: &str = env!("CARGO_BIN_EXE_xadrez-perft");
pub(crate) const DIAGRAM: &str = env!("CARGO_BIN_EXE_xadrez-diagram");
pub(crate) const PLAY: &str = env!("CARGO_BIN_EXE_xadrez-play");
pub(crate) const TOUR: &str = env!("CARGO_BIN_EXE_xadrez-tour");
pub(crate) const SAMPLE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/samples/rook-and-bishop.pgn");

#[derive(Debug)]
pub(crate) struct Run {
    pub(crate) code: i32,
    pub(crate) out: String,
    pub(crate) err: String,
}

pub(crate) fn run(program: &str, args: &[&str], input: impl AsRef<[u8]>) -> Run {
    let mut command = Command::new(program);
    let mut child = command
        .args(args)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let (mut stdin, input) = (child.stdin.take().unwrap(), input.as_ref());
    let output = std::thread::scope(|scope| {
        scope.spawn(move || stdin.write_all(input));
        child.wait_with_output().unwrap()
    });
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Run { code: output.status.code().unwrap(), out: text(output.stdout), err: text(output.stderr) }
}

pub(crate) fn json_lines(text: &str) -> Vec<serde_json::Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}
