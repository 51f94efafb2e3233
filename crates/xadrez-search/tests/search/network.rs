//! The network, held to a plain reading of its file.

use proptest::{collection::vec, prelude::*, sample::Index};
use xadrez_board::{Ply, Position, Score};
use xadrez_draw::History;
use xadrez_search::{Evaluator, Level, Limits, Network, Searcher, Tapered};
use xadrez_testkit::{property_config, strategy};

use crate::plain_network::plain_value;

const FILE: &[u8] = include_bytes!("../../src/network/built-in.xnn");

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
                prop_assert_eq!(network.evaluate(&next), plain_value(FILE, &next), "{}", next);
                network.undo();
            }
            if is_evaluated {
                prop_assert_eq!(network.evaluate(&position), plain_value(FILE, &position), "{}", position);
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
fn a_search_reports_a_lead_near_its_worth_in_material() {
    let score = |fen: &str| {
        let history = History::new(fen.parse().unwrap());
        Searcher::new().search(&history, &Limits::new().nodes(5000)).score()
    };
    let pawns = |from: i32, to: i32| Score::Centipawns(100 * from)..Score::Centipawns(100 * to);
    for (fen, range) in [
        ("r1bqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq", pawns(2, 5)),
        ("rnb1kbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR b KQkq", pawns(-11, -5)),
        ("4k3/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQ", pawns(8, 20)),
        ("8/8/8/4k3/8/8/K7/R7 w", pawns(5, 9)),
        ("8/8/8/4k3/8/8/K7/1BN5 w", pawns(5, 9)),
        // Only the bishop that attacks the corner wins.
        ("7k/8/8/6KP/8/4B3/8/8 w", pawns(2, 20)),
        ("7k/8/8/6KP/8/3B4/8/8 w", pawns(0, 1)),
        ("k7/p7/p7/8/8/8/8/K7 w", pawns(0, 1)),
    ] {
        assert!(range.contains(&score(fen)), "{fen}: {:?}", score(fen));
    }
}

#[test]
fn the_levels_below_the_top_play_as_without_a_network() {
    let (mut with, mut without) = (Searcher::new(), Searcher::with_evaluator(Tapered::new()));
    let mut history = History::default();
    for number in 1..=10 {
        let limits = Limits::new().nodes(50_000).level(Level::new(number).unwrap(), 7);
        let analyses = [with.search(&history, &limits), without.search(&history, &limits)];
        assert_eq!(analyses[0].lines() == analyses[1].lines(), number < 10, "level {number}");
        history.play(analyses[0].best_move().unwrap()).unwrap();
    }
}

/// The values were computed from the specification.
#[test]
fn a_network_of_version_1_opens() {
    let mut network = Network::from_bytes(include_bytes!("../fixtures/version-1.xnn")).unwrap();
    for (fen, value) in [
        ("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1", 34),
        ("rnb1kbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR b KQkq - 0 1", -972),
        ("2kr4/ppp2ppp/2n5/8/8/5N2/PP3PPP/4R1K1 w - - 0 1", -231),
        ("8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 b - - 0 1", 48),
        ("7k/8/5K2/8/8/8/8/R7 w - - 0 1", 723),
    ] {
        let position: Position = fen.parse().unwrap();
        network.start(&position);
        assert_eq!(network.evaluate(&position), value, "{fen}");
    }
}

#[test]
fn a_network_of_version_2_opens() {
    let file = include_bytes!("../fixtures/version-2.xnn");
    let mut network = Network::from_bytes(file).unwrap();
    let values = [
        "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1",
        "2rr3k/pp3pp1/1nnqbN1p/3pN3/2pP4/2P3Q1/PPB4P/R4RK1 w - - 0 1",
        "8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 b - - 0 1",
    ]
    .map(|fen| fen.parse().unwrap())
    .map(|position| (network.evaluate(&position), plain_value(file, &position)));
    assert_eq!(values, [35, 120, 121].map(|value| (value, value)));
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
