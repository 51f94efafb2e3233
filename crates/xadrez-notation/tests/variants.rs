//! The moves of variants, in each notation.

#![cfg(feature = "variant")]

use xadrez_notation::{Language, MoveErrorKind, MoveReader, MoveWriter, Notation};
use xadrez_variant::{Rules, VariantPly, VariantPosition};

const POCKETS: &str = "4k3/8/8/8/8/8/8/4K3[PNBRQ] w - - 0 1";

fn position(rules: Rules, fen: &str) -> VariantPosition {
    VariantPosition::from_fen(rules, fen).unwrap()
}

#[test]
fn each_notation_has_its_spelling() {
    use Rules::*;
    let cases = [
        (Crazyhouse, POCKETS, "n@f6", ["N@f6+", "N@f6+", "N@f6"]),
        (Crazyhouse, POCKETS, "P@e4", ["@e4", "@e4", "P@e4"]),
        (Crazyhouse, "7k/6pp/8/8/8/8/8/4K3[Qq] w", "♕@a8", ["Q@a8+", "Q@a8+", "Q@a8"]),
        (Crazyhouse, "7k/6pp/8/8/8/8/8/4K3[Q] w", "Q@a8+", ["Q@a8#", "Q@a8#", "Q@a8"]),
        (Antichess, "8/4P3/8/8/8/8/p7/8 w", "e8(K)", ["e8=K", "e7-e8=K", "e7e8k"]),
        (Antichess, "8/7p/8/8/8/8/8/K1K5 w", "a1b1", ["Kab1", "Ka1-b1", "a1b1"]),
        (Antichess, "8/8/8/8/8/2p5/1P6/8 w", "bc", ["bxc3#", "b2xc3#", "b2c3"]),
        (Atomic, "3qk3/8/8/8/8/8/8/3RK3 w", "Rd8", ["Rxd8#", "Rd1xd8#", "d1d8"]),
        (Horde, "4k3/8/8/8/8/8/8/P7 w", "a1a3", ["a3", "a1-a3", "a1a3"]),
        (RacingKings, "8/6K1/k7/8/8/8/8/8 w", "Kg8", ["Kg8#", "Kg7-g8#", "g7g8"]),
        (RacingKings, "8/k5K1/8/8/8/8/8/8 w", "Kg8", ["Kg8", "Kg7-g8", "g7g8"]),
        (ThreeCheck, "5k2/8/8/8/8/8/8/4K2R w K - 1+3 0 1", "0-0", ["O-O#", "O-O#", "e1g1"]),
    ];
    for (rules, fen, text, expected) in cases {
        let position = position(rules, fen);
        let ply = MoveReader::new().read_variant(&position, text).unwrap();
        let written = [Notation::San, Notation::Long, Notation::Coordinate]
            .map(|notation| MoveWriter::new(notation).write_variant(&position, ply).unwrap());
        assert_eq!(written, expected, "{fen}");
    }
}

#[test]
fn every_move_of_random_games_reads_back_in_every_language() {
    let mut random = fastrand::Rng::with_seed(18);
    let mut drops = 0;
    for (rules, &language) in Rules::ALL.iter().copied().cycle().zip(&Language::ALL.repeat(8)) {
        let mut position = rules.start();
        for _ in 0..120 {
            let Some(&mv) = random.choice(position.legal_moves().iter()) else { break };
            drops += usize::from(mv.from().is_none());
            for &notation in Notation::ALL {
                let writer = MoveWriter::new(notation).language(language);
                let Ok(text) = writer.write_variant(&position, mv) else {
                    assert!(matches!(notation, Notation::Numeric | Notation::Descriptive));
                    continue;
                };
                let reader = MoveReader::new().notation(notation).language(language).strict(true);
                assert_eq!(
                    reader.read_variant(&position, &text),
                    Ok(mv.into()),
                    "{position} {text} {language}"
                );
            }
            position.advance_unchecked(mv);
        }
    }
    assert!(drops > 100, "{drops}");
}

#[test]
fn a_drop_has_english_letters_among_coordinates() {
    let (start, dutch) =
        (position(Rules::Crazyhouse, POCKETS), MoveReader::new().language(Language::Dutch));
    let first = |text| {
        let line = dutch.read_variant_line(&start, text).unwrap();
        MoveWriter::UCI.write_variant(&start, line.plies()[0]).unwrap()
    };
    assert_eq!(first("1. P@e4 e8d8"), "P@e4");
    assert_eq!(first("1. P@e4 Kd8"), "N@e4");
    assert_eq!(first("1. P@e4 Ke8-d8"), "N@e4");
}

#[test]
fn a_refusal_has_its_kind_and_its_cause() {
    use MoveErrorKind::*;
    let cases = [
        (Rules::Crazyhouse, POCKETS, "@e8", Illegal, "illegal move: "),
        (Rules::Crazyhouse, POCKETS, "K@e4", Illegal, "pocket"),
        (Rules::Crazyhouse, POCKETS, "N@e9", Malformed, "not a move"),
        (
            Rules::Crazyhouse,
            POCKETS,
            "K-K2",
            Malformed,
            "descriptive notation is not read in Crazyhouse",
        ),
        (Rules::Atomic, "4k3/8/8/8/8/8/8/4K3 w", "N@e4", Illegal, "drop"),
        (Rules::Atomic, "4k3/P7/8/8/8/8/8/4K3 w", "a8=K", Illegal, "promot"),
        (Rules::Antichess, "8/7p/8/8/8/8/8/K1K5 w", "Kb1", Ambiguous, "a1 and c1"),
        (Rules::Antichess, "8/8/8/8/8/2p5/1P6/8 w", "b3", Illegal, "capture"),
    ];
    for (rules, fen, text, kind, cause) in cases {
        let error = MoveReader::new().read_variant(&position(rules, fen), text).unwrap_err();
        assert!(error.kind() == kind && error.to_string().contains(cause), "{text}: {error}");
    }
}

#[test]
fn what_a_notation_cannot_spell_is_an_error() {
    let antichess = position(Rules::Antichess, "8/4P3/8/8/8/8/p7/8 w");
    let written = |notation, text| {
        let ply = MoveReader::new().read_variant(&antichess, text).unwrap();
        let written = MoveWriter::new(notation).write_variant(&antichess, ply);
        written.map_or_else(|error| error.to_string(), |text| text.to_string())
    };
    assert_eq!(written(Notation::Numeric, "e8=Q"), "57581");
    assert_eq!(
        written(Notation::Numeric, "e8=K"),
        "numeric notation cannot spell a promotion to a king"
    );
    assert_eq!(
        written(Notation::Descriptive, "e8=Q"),
        "descriptive notation cannot spell the moves of this variant"
    );
    assert_eq!(MoveWriter::SAN.write_variant(&antichess, VariantPly::Pass).unwrap(), "--");
}

#[test]
fn a_descriptive_line_ends_where_the_variant_does() {
    let text = "1. P-K3 P-QR3 2. K-K2 P-QR4 3. K-Q3 P-R5 4. K-Q4";
    let (reader, start) = (MoveReader::new(), Rules::KingOfTheHill.start());
    assert_eq!(reader.read_variant_line(&start, text).unwrap().plies().len(), 7);
    let error = reader.read_variant_line(&start, &format!("{text} P-R6")).unwrap_err();
    assert!(error.to_string().starts_with("4... P-R6: illegal move: the game is over"), "{error}");
}
