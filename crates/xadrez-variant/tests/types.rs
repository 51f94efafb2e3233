//! Sizes, names and serialisation.

use xadrez_board::{Color, Role};
use xadrez_variant::{Pockets, Rules, VariantMove, VariantPly, VariantPosition, VariantSetup};

#[test]
fn values_are_small_and_can_be_shared() {
    fn size<T: Copy + Send + Sync>() -> usize {
        size_of::<T>()
    }
    assert_eq!(size::<VariantPosition>(), 112);
    assert_eq!(
        [size::<VariantMove>(), size::<Option<VariantMove>>(), size::<VariantPly>()],
        [4; 3]
    );
}

#[test]
fn names_are_read_in_their_usual_spellings() {
    for &rules in Rules::ALL {
        assert_eq!([rules.to_string().parse(), rules.pgn_name().parse()], [Ok(rules); 2]);
    }
    let spellings = [
        (Rules::Standard, "chess,Normal"),
        (Rules::Crazyhouse, "ZH,crazy house"),
        (Rules::KingOfTheHill, "kingOfTheHill,KotH,king_of_the_hill"),
        (Rules::ThreeCheck, "3check,3-check,threeCheck, Three Check "),
    ];
    for (rules, names) in spellings {
        assert!(names.split(',').all(|name| name.parse() == Ok(rules)), "{names}");
    }
    for name in ["", "-", "suicide", "giveaway", "losers", "bughouse", "5check", "atomics"] {
        assert!(
            name.parse::<Rules>()
                .unwrap_err()
                .to_string()
                .ends_with(" racing-kings or three-check")
        );
    }
}

#[test]
fn pockets_hold_no_king_and_at_most_64_pieces() {
    let (mut pockets, pawn) = (Pockets::EMPTY, Role::Pawn.of(Color::Black));
    assert!(
        !pockets.add(Role::King.of(Color::White)) && !pockets.remove(pawn) && pockets.is_empty()
    );
    assert_eq!((0..300).filter(|_| pockets.add(pawn)).count(), 64);
    assert!(pockets.remove(pawn));
    assert_eq!((pockets.len(), pockets.count(pawn)), (63, 63));
}

#[test]
fn the_list_holds_more_moves_than_standard_chess_has() {
    let fen = "QQQQQQBk/Q6B/Q6Q/Q6Q/Q6Q/Q6Q/Q6Q/KQQQQQQQ[QRBNP] w";
    let position =
        VariantSetup::from_fen(Rules::Crazyhouse, fen).unwrap().validate_relaxed().unwrap();
    assert!(position.legal_move_count() > 413);
    assert_eq!(position.legal_moves().len(), position.legal_move_count());
}

#[test]
fn a_repetition_needs_the_same_pockets_marks_and_checks() {
    let cases = [
        (Rules::Crazyhouse, "4k3/8/8/8/8/8/8/Q3K3[P] w", "4k3/8/8/8/8/8/8/Q3K3[p] w"),
        (Rules::Crazyhouse, "4k3/8/8/8/8/8/8/Q3K3 w", "4k3/8/8/8/8/8/8/Q~3K3 w"),
        (Rules::ThreeCheck, "4k3/8/8/8/8/8/8/Q3K3 w - - 2+3", "4k3/8/8/8/8/8/8/Q3K3 w - - 3+2"),
    ];
    for (rules, first, second) in cases {
        let [first, second] =
            [first, second].map(|fen| VariantPosition::from_fen(rules, fen).unwrap());
        let later = first.pass().unwrap().pass().unwrap();
        assert_eq!(later.repetitions(&[first, second]), 2);
        assert!(later != first && first.key() != second.key());
    }
}

#[cfg(feature = "serde")]
#[test]
fn serde_writes_text_and_validates_it() {
    use serde_json::{from_value, json};
    use xadrez_board::{Move, Square::*};

    let drop = VariantMove::Drop { role: Role::Knight, to: F3 };
    let plies = vec![drop.into(), Move::new_promotion(A7, A8, Role::King).into(), VariantPly::Pass];
    let text = json!(["N@f3", "Pa7a8=K", "--"]);
    assert_eq!((json!(plies), from_value(text.clone()).ok()), (text, Some(plies)));
    assert!(from_value::<VariantMove>(json!("NN@f3")).is_err());

    for &rules in Rules::ALL {
        assert_eq!(from_value::<Rules>(json!(rules)).unwrap(), rules);
        assert_eq!(from_value::<VariantPosition>(json!(rules.start())).unwrap(), rules.start());
    }
    let chess960 = json!("three-check 4k3/8/8/8/8/8/8/4K2R w H - 1+2 0 1");
    assert_eq!(json!(from_value::<VariantPosition>(chess960.clone()).unwrap()), chess960);

    let kingless = json!("atomic 8/8/8/8/8/8/8/8 w - - 0 1");
    assert!(from_value::<VariantSetup>(kingless.clone()).is_ok());
    assert!(from_value::<VariantPosition>(kingless).is_err());
}
