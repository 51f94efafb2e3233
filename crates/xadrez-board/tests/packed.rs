//! The packed position: its pinned layout, and that it is one-to-one.

use xadrez_board::Position;
use xadrez_testkit::{random_game, random_start};

fn hex(position: &Position) -> String {
    position.to_packed().iter().map(|byte| format!("{byte:02x}")).collect()
}

/// These bytes were worked out from the specification, and must never change.
#[test]
fn the_layout_is_pinned() {
    assert_eq!(
        hex(&Position::START),
        concat!(
            "ffff00000000ffff",
            "1c4225c1",
            "00000000",
            "66666666",
            "7ca88bc7",
            "00000000",
            "01000000"
        )
    );
    assert_eq!(
        hex(&"4k3/8/8/8/3Pp3/8/8/1R2K3 b B d3 0 300".parse().unwrap()),
        concat!(
            "1200001800000010",
            "fc6d0e00",
            "00000000",
            "00000000",
            "00000000",
            "00000000",
            "2c010000"
        )
    );
}

#[test]
fn every_position_comes_back_and_no_other_bytes_give_it() {
    let (mut random, mut refused) = (fastrand::Rng::with_seed(1), 0);
    for seed in 0..300 {
        for (position, _) in random_game(random_start(seed), seed, 120) {
            let mut bytes = position.to_packed();
            let unpacked = Position::from_packed(&bytes).unwrap();
            assert_eq!(
                (unpacked.to_setup(), unpacked.key()),
                (position.to_setup(), position.key())
            );

            bytes[random.usize(..24)] ^= random.u8(1..);
            match Position::from_packed(&bytes) {
                Ok(other) => assert_ne!(other.to_setup(), position.to_setup()),
                Err(_) => refused += 1,
            }
        }
    }
    assert!(refused > 10_000, "{refused}");
}
