//! Perft against known counts.

use xadrez_testkit::{WIKI_POSITIONS, shared_text};
use xadrez_variant::{Rules, VariantPosition};

fn perft(rules: Rules, fen: &str, depth: u32) -> Option<u64> {
    let position = VariantPosition::from_fen(rules, fen);
    position.unwrap_or_else(|error| panic!("{fen}: {error}")).perft(depth)
}

#[test]
fn initial_positions() {
    let counts = [197_281, 153_299, 197_326, 197_281, 23_310, 197_281, 296_242, 197_281];
    let found: Vec<_> = Rules::ALL.iter().map(|rules| rules.start().perft(4)).collect();
    assert_eq!(found, counts.map(Some));
}

#[test]
fn standard_chess() {
    for case in WIKI_POSITIONS {
        assert_eq!(perft(Rules::Standard, case.fen, 4), Some(case.depth_four), "{}", case.fen);
    }
}

#[test]
fn special_rules() {
    let cases = [
        (Rules::Antichess, "8/2p5/8/8/8/8/P7/8 w - -", 12, 2557),
        (Rules::Atomic, "Rr2k1rR/3K4/3p4/8/8/8/7P/8 w kq -", 4, 241_478),
        (Rules::Crazyhouse, "2k5/8/8/8/8/8/8/4K3[QRBNPqrbnp] w - -", 2, 75_353),
        (Rules::Crazyhouse, "4k3/1Q~6/8/8/4b3/8/Kpp5/8/ b - - 0 1", 4, 132_758),
        (Rules::Horde, "k7/5p2/4p2P/3p2P1/2p2P2/1p2P2P/p2P2P1/2P2P2 w - -", 4, 33_781),
        (Rules::RacingKings, "4brn1/2K2k2/8/8/8/8/8/8 w - -", 6, 265_932),
        (Rules::ThreeCheck, "r3k2r/8/8/8/8/8/8/R3K2R w KQkq - 1+1", 3, 13_410),
    ];
    for (rules, fen, depth, count) in cases {
        assert_eq!(perft(rules, fen, depth), Some(count), "{rules} {fen}");
    }
}

#[test]
fn depth_has_a_limit() {
    let blocked = "8/8/8/p7/P7/8/8/8 w";
    let counts = [0, 1, 64, 65].map(|depth| perft(Rules::Antichess, blocked, depth));
    assert_eq!(counts, [Some(1), Some(0), Some(0), None]);
}

#[test]
#[ignore = "needs the large data set"]
fn the_whole_suite() {
    let suite = shared_text("variants/perft.tsv");
    for row in suite.lines().skip(1) {
        let [rules, fen, depth, count] = row.split('\t').collect::<Vec<_>>()[..] else {
            panic!("{row} does not have four columns");
        };
        let lines = perft(rules.parse().unwrap(), fen, depth.parse().unwrap());
        assert_eq!(lines, Some(count.parse().unwrap()), "{row}");
    }
    assert_eq!(suite.lines().skip(1).count(), 101);
}
