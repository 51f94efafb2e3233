//! Test suites from the large data set.

use xadrez_board::Score;
use xadrez_draw::History;
use xadrez_notation::Epd;
use xadrez_search::Limits;
use xadrez_testkit::shared_text;

use super::searching::{expected, search};

fn records(name: &str) -> Vec<(Epd, History)> {
    let record = |line: &str| {
        let epd: Epd = line.parse().unwrap();
        let history = History::new(epd.setup().validate_relaxed().unwrap());
        (epd, history)
    };
    shared_text(name).lines().map(record).collect()
}

#[test]
#[ignore = "needs XADREZ_TEST_DATA"]
fn a_short_search_solves_most_of_win_at_chess() {
    let solved = records("search/wac.epd").into_iter().filter(|(epd, history)| {
        epd.moves("bm")
            .unwrap()
            .contains(&search(history, Limits::new().nodes(20_000)).best_move().unwrap())
    });
    let solved = solved.count();
    assert!(solved >= expected(264, 244), "{solved}");
}

#[test]
#[ignore = "needs XADREZ_TEST_DATA"]
fn slow_no_mate_is_shorter_than_the_best_known_or_for_the_wrong_side() {
    let mut claims = 0;
    for (epd, history) in records("search/mates2000.epd") {
        let known: i32 = epd.get("bm").unwrap()[0][1..].parse().unwrap();
        if let Score::Mate(moves) = search(&history, Limits::new().nodes(50_000)).score() {
            assert!(
                moves.signum() == known.signum() && moves.abs() >= known.abs(),
                "{epd}: {moves}"
            );
            claims += 1;
        }
    }
    assert!(claims >= expected(818, 680), "{claims}");
}
