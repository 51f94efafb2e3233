//! EPD, and serialisation.

use proptest::prelude::*;
use xadrez_board::Position;
use xadrez_notation::{Epd, EpdErrorKind};
use xadrez_testkit::{property_config, random_position, shared_text};

const BOARD: &str = "4k3/8/8/8/8/8/8/R3K3 w - -";

#[test]
fn operations_are_typed() {
    let epd: Epd = format!(
        "\u{feff}{BOARD} bm Ra8+ Ra7;am Kd1; c0 \"a; \\\"b\\\"\"; dm 9; hmvc 3; fmvn 40; noop\r"
    )
    .parse()
    .unwrap();
    assert_eq!((epd.moves("bm").unwrap().len(), epd.moves("am").unwrap().len()), (2, 1));
    assert_eq!((epd.comment(0), epd.direct_mate(), epd.id()), (Some("a; \"b\""), Some(9), None));
    assert_eq!(epd.position().unwrap().to_string(), format!("{BOARD} 3 40"));
    assert_eq!(epd.get("noop"), Some(&[][..]));
}

#[test]
fn perft_suites_have_six_fields() {
    let epd: Epd = format!("{BOARD} 2 9 ;D1 15 ;D2 66").parse().unwrap();
    assert_eq!((epd.setup().fullmove_number, epd.get("D2")), (9, Some(&["66".to_owned()][..])));
}

#[test]
fn errors_have_a_place() {
    for (operations, kind, offset) in [
        ("id \"open", EpdErrorKind::UnclosedString, 3),
        ("id a; id b;", EpdErrorKind::Opcode, 6),
        ("b-m e4;", EpdErrorKind::Opcode, 0),
        ("hmvc x;", EpdErrorKind::Counter, 0),
    ] {
        let error = format!("{BOARD} {operations}").parse::<Epd>().unwrap_err();
        assert_eq!((error.kind(), error.offset()), (kind, BOARD.len() + 1 + offset));
    }
    let illegal: Epd = format!("{BOARD} bm Rb8;").parse().unwrap();
    assert!(matches!(illegal.moves("bm").unwrap_err().kind(), EpdErrorKind::Move(_)));
}

#[test]
#[ignore = "reads XADREZ_TEST_DATA"]
fn the_test_suites_read_and_write() {
    for suite in ["wac", "sts", "bratko-kopec", "mates2000"] {
        for line in shared_text(&format!("search/{suite}.epd")).lines() {
            let epd: Epd = line.parse().unwrap_or_else(|error| panic!("{line}: {error}"));
            assert!(
                epd.direct_mate().is_some() || !epd.moves("bm").expect(line).is_empty(),
                "{line}"
            );
            assert_eq!(epd.to_string().parse(), Ok(epd));
        }
    }
}

proptest! {
    #![proptest_config(property_config(500))]

    #[test]
    fn any_operand_survives(seed: u64, operands in prop::collection::vec("[a;\"\\\\n\n “”]{0,5}", 0..4)) {
        let position: Position = random_position(seed);
        let mut epd = Epd::new(position);
        epd.set("x", operands).unwrap();
        epd.set_moves("bm", &position.legal_moves()).unwrap();
        let read: Epd = epd.to_string().parse().unwrap();
        prop_assert!(!epd.to_string().contains('\n'));
        prop_assert_eq!(read.get("x"), epd.get("x"));
        prop_assert_eq!(read.position(), Ok(position));
        prop_assert_eq!(read.moves("bm").unwrap(), position.legal_moves().to_vec());
    }
}

#[cfg(feature = "serde")]
#[test]
fn values_serialise_as_text() {
    use xadrez_board::Ply;
    use xadrez_notation::{Language, MoveReader, Nag, Notation};

    let e4 = MoveReader::new().read(&Position::START, "e4").unwrap();
    let values =
        (Notation::Long, Language::Greek, Nag::GOOD, e4, Ply::Pass, BOARD.parse::<Epd>().unwrap());
    let json = serde_json::json!(["long", "el", 1, "Pe2e4", "--", BOARD]);
    assert_eq!(serde_json::to_value(&values).unwrap(), json);
    assert_eq!(serde_json::from_value(json).ok(), Some(values));
}
