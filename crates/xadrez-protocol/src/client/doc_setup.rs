//! The hidden lines with which the examples of the client begin.

/// A `command` that starts a stand-in for a UCI engine, so that the examples run without a real one.
/// It is a shell script, so an example ends here where there is no shell.
macro_rules! example_engine {
    () => {
        r#" # use std::{process::Command, time::Duration};
 # use xadrez_board::{Position, Square};
 # use xadrez_protocol::*;
 # if cfg!(not(unix)) { return Ok(()); }
 # let mut command = Command::new("sh");
 # command.args(["-c", "while read word rest; do case $word in
 #     uci) echo id name Example; echo option name Hash type spin default 1 min 1 max 64; echo uciok;;
 #     isready) echo readyok;;
 #     go) echo info depth 12 score cp 30; echo bestmove e2e4;;
 #     quit) exit;;
 # esac; done"]);"#
    };
}

pub(super) use example_engine;
