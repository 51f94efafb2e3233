//! Whatever an engine says, the client ends with an error or with legal moves.

#![no_main]

use std::{
    io::Write,
    process::Command,
    sync::{Arc, atomic::AtomicBool},
    time::Duration,
};

use xadrez_board::Position;
use xadrez_protocol::{Engine, EngineErrorKind, Go, Protocol};

const PATIENCE: Duration = Duration::from_secs(5);

/// A Rust program ignores the signal for writing to an engine that has ended, but libFuzzer does not.
fn survive_closed_pipes() {
    signal_hook::flag::register(signal_hook::consts::SIGPIPE, Arc::new(AtomicBool::new(false)))
        .unwrap();
}

libfuzzer_sys::fuzz_target!(init: survive_closed_pipes(), |output: &[u8]| {
    let mut file = tempfile::NamedTempFile::new().unwrap();
    file.write_all(output).unwrap();
    for protocol in [Protocol::Uci, Protocol::Xboard] {
        let started = Engine::start(Command::new("cat").arg(file.path()), protocol, PATIENCE);
        let Ok(mut engine) = started else { continue };
        for option in engine.options().to_vec() {
            _ = engine.set_option(&option.name, Some("2"));
        }
        for limits in [Go::depth(1), Go::infinite()] {
            let mut search = engine.search(&Position::START, &[], &limits).unwrap();
            if let Err(error) = search.finish(PATIENCE) {
                assert_ne!(error.kind(), EngineErrorKind::Timeout);
            }
            let analysis = search.analysis();
            let answer: Vec<_> =
                analysis.best_move().into_iter().chain(analysis.ponder_move()).collect();
            for moves in analysis.lines().iter().map(|line| line.moves()).chain([&answer[..]]) {
                moves.iter().try_fold(Position::START, |at, &mv| at.play(mv)).unwrap();
            }
        }
    }
});
