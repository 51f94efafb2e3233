//! The network, held to a plain reading of its file.

use proptest::{collection::vec, prelude::*, sample::Index};
use xadrez_board::{Color, Ply, Position};
use xadrez_search::{Evaluator, Network};
use xadrez_testkit::{property_config, strategy};

const FILE: &[u8] = include_bytes!("../../src/network/built-in.xnn");

/// The value as the file's specification words it, computed afresh.
fn plain_value(position: &Position) -> i32 {
    let field = |at: usize| i32::from_le_bytes(FILE[at..at + 4].try_into().unwrap());
    let (width, output_bias) = (field(12) as usize, i64::from(field(16)));
    let weight = |row: usize, neuron: usize| {
        let at = 20 + 2 * (row * width + neuron);
        i64::from(i16::from_le_bytes([FILE[at], FILE[at + 1]]))
    };
    let mut sum = 0;
    for (side, output_row) in [(position.turn(), 769), (!position.turn(), 770)] {
        for neuron in 0..width {
            let inputs = position.board().pieces().map(|(square, piece)| {
                let square = square.index() ^ if side == Color::White { 0 } else { 56 };
                384 * usize::from(piece.color != side) + 64 * piece.role.index() + square
            });
            let hidden: i64 = inputs.chain([768]).map(|row| weight(row, neuron)).sum();
            sum += hidden.clamp(0, 255).pow(2) * weight(output_row, neuron);
        }
    }
    ((sum / 255 + output_bias) * 400 / (255 * 64)) as i32
}

proptest! {
    #![proptest_config(property_config(150))]

    /// The walk goes forwards, backwards and through passes, and evaluates only some of its positions.
    #[test]
    fn updates_give_what_a_fresh_computation_does(
        game in strategy::game(120),
        detours in vec((any::<bool>(), any::<Index>()), 120),
    ) {
        let mut network = Network::new();
        network.start(&game.start);
        for ((position, mv), (is_evaluated, choice)) in game.steps().zip(detours) {
            let other = Ply::Move(*choice.get(&position.legal_moves()));
            for ply in [other, Ply::Pass] {
                let Ok(next) = ply.play(&position) else { continue };
                network.play(&position, ply);
                prop_assert_eq!(network.evaluate(&next), plain_value(&next), "{}", next);
                network.undo();
            }
            if is_evaluated {
                prop_assert_eq!(network.evaluate(&position), plain_value(&position), "{}", position);
            }
            network.play(&position, mv.into());
        }
    }
}

#[test]
fn it_knows_a_level_game_from_a_lost_one() {
    let value = |fen: &str| Network::new().evaluate(&fen.parse().unwrap());
    assert!(Network::new().evaluate(&Position::START).abs() < 100);
    assert!(value("rnb1kbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq") > 500);
    assert!(value("rnb1kbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR b KQkq") < -300);
}

#[test]
fn a_damaged_file_is_refused() {
    let message = |bytes: &[u8]| Network::from_bytes(bytes).unwrap_err().to_string();
    let mut flipped = FILE.to_vec();
    flipped[5000] ^= 1;
    for damaged in [&flipped, &FILE[..FILE.len() - 1], &FILE[..10]] {
        assert_eq!(message(damaged), "the network file is damaged or cut short");
    }
}
