//! The hidden lines with which the examples of the client begin.

/// A `command` that starts a stand-in for a UCI engine, so that the examples run without a real one.
/// It is a shell script, so an example ends here where there is no shell.
macro_rules! example_engine {
    () => {
        r#" # use std::{process::Command, time::Duration};
 # use xadrez_board::{Position, Score, Square};
 # use xadrez_protocol::*;
 # if cfg!(not(unix)) { return Ok(()); }
 # let mut command = Command::new("sh");
 # command.args(["-c", "while read word rest; do case $word in
 #     uci) echo id name Example; echo option name Hash type spin default 1 min 1 max 64; echo uciok;;
 #     isready) echo readyok;;
 #     position) case $rest in *e7e5) best=g1f3 reply=b8c6;; *) best=e2e4 reply=e7e5;; esac;;
 #     go) echo info depth 12 score cp 30 wdl 60 930 10 nodes 100000 time 80 pv $best $reply
 #         case $rest in *infinite*|*ponder*) read order;; esac; echo bestmove $best;;
 #     quit) exit;;
 # esac; done"]);"#
    };
}

/// The same, started as `engine`, and a `timeout`.
macro_rules! started_engine {
    () => {
        concat!(
            doc_setup::example_engine!(),
            "
 # let timeout = Duration::from_secs(60);
 # let mut engine = Engine::start(&mut command, Protocol::Uci, timeout)?;"
        )
    };
}

pub(super) use {example_engine, started_engine};
