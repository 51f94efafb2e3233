//! `xadrez-diagram` and `xadrez-tour`.

use crate::support::{DIAGRAM, TOUR, run};

#[test]
fn the_readmes_diagram_is_the_products() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("philidor.SVG");
    run(
        DIAGRAM,
        &["3k4/4r3/3K4/3B4/8/8/8/5R2 w", "--arrow", "f1f8", "-o", path.to_str().unwrap()],
        "",
    );
    assert_eq!(
        std::fs::read_to_string(path).unwrap(),
        include_str!("../../../../docs/images/philidor.svg")
    );
}

#[test]
fn any_placement_is_drawn_and_a_bad_line_is_reported() {
    let result = run(
        DIAGRAM,
        &["--flip", "--no-coordinates", "--mark=H1:red,g1"],
        "8/8/8/8/8/8/8/7Q\r\nnonsense\r\n\r\nstartpos\r\n",
    );
    assert!(
        result.out.starts_with("(Q)(.) .") && result.out.contains("\n\n(R)(N) B  K"),
        "{result:?}"
    );
    assert!(result.code == 1 && result.err.contains(":2:"));
    assert_eq!(run(DIAGRAM, &["startpos", "--arrow=e2"], "").code, 2);
    assert_eq!(run(DIAGRAM, &["--style=svg"], "startpos\nstartpos\n").code, 2);
}

#[test]
fn tours_in_each_form() {
    let tour: Vec<String> =
        serde_json::from_str(&run(TOUR, &["A1", "--to", "h1", "--json"], "").out).unwrap();
    assert_eq!((tour.len(), &tour[0][..], &tour[63][..]), (64, "a1", "h1"));
    let board = run(TOUR, &["a1", "--to", "h1"], "").out;
    assert!(
        board.lines().nth(7).is_some_and(|rank| rank.starts_with("1  1 ") && rank.ends_with(" 64"))
    );
    assert_eq!(run(TOUR, &["e4", "--closed", "--animate=0"], "").out.matches('N').count(), 64);
    assert_eq!(run(TOUR, &["e4", "--style=svg"], "").out.matches("<circle").count(), 64);
    assert!(run(TOUR, &["a1", "--greedy"], "").err.starts_with("a dead end on "));

    for (args, reason) in [
        (&["a1", "--to", "h8"][..], "same colour"),
        (&["a1", "--to", "a1"], "once"),
        (&["a1", "--to", "a2", "--closed"], "apart"),
    ] {
        let result = run(TOUR, args, "");
        assert!(result.code == 1 && result.out.is_empty() && result.err.contains(reason));
    }
}
