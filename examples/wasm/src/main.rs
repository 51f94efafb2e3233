//! Tries the `no_std` crates on any target. As WebAssembly, a failed assertion is a trap.

use std::{error::Error, hint::black_box};

use xadrez::{
    draw::{Ending, Status},
    prelude::*,
};

const KIWIPETE: &str = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1";

fn main() -> Result<(), Box<dyn Error>> {
    let position: Position = black_box(KIWIPETE).parse()?;
    assert_eq!(position.fen(), KIWIPETE);
    assert_eq!(position.perft(4), Some(4_085_603));

    let start = Position::START;
    let line = MoveReader::new().read_line(&start, "1. P-KB3 P-K4 2. P-KKt4 Q-R5")?;
    assert_eq!(MoveWriter::SAN.line(&start, line.plies()).to_string(), "1. f3 e5 2. g4 Qh4#");

    let history = History::from_plies(start, line.plies())?;
    assert_eq!(history.status(Rules::Fide), Status::Over(Ending::Checkmate(Color::Black)));
    assert!(Diagram::of(history.position()).svg().to_string().starts_with("<svg "));

    let atomic = xadrez::variant::Rules::Atomic.start();
    assert_eq!(atomic.perft(3), Some(8902));
    assert!(MoveReader::new().read_variant(&atomic, "Nf3").is_ok());
    Ok(())
}
