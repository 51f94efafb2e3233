//! `xadrez-perft`.

use crate::support::{PERFT, run};

fn perft(args: &[&str]) -> String {
    run(PERFT, args, "").out
}

#[test]
fn every_way_of_counting_agrees() {
    assert_eq!(perft(&["--depth", "0"]), "1\n");
    assert_eq!(perft(&["--depth", "6", "--threads", "2"]), "119060324\n");
    assert_eq!(perft(&["--depth", "4", "--no-bulk"]), "197281\n");
    let divided = perft(&["--depth", "2", "--divide", "--fen", "4k3/8/8/8/8/8/8/6KR w K -"]);
    assert!(divided.contains("g1h1: 3\n") && divided.ends_with("\n53\n"), "{divided}");
    assert_eq!(run(PERFT, &["--depth", "65"], "").code, 2);
}

#[test]
fn a_suite_reports_each_wrong_line() {
    let suite = "4k3/8/8/8/8/8/8/4K3 w - - 0 1; D1 5; D2 25\r\n\r4k3/8/8/8/8/8/8/4K3 w - - ;D1 6\nnonsense\n";
    let result = run(PERFT, &["--suite", "-"], suite);
    assert_eq!((result.code, result.out.as_str()), (1, "positions=1 counts=2 bad=2\n"));
    assert!(
        result.err.starts_with("<stdin>:3:28: depth 1 has 5 lines, not 6\n<stdin>:4:2: "),
        "{}",
        result.err
    );
}

#[test]
fn estimates_agree_with_exact_counts_within_their_error() {
    for (depth, exact) in [("3", 8902.0), ("6", 119_060_324.0), ("10", 69_352_859_712_417.0)] {
        let out = perft(&["--depth", depth, "--estimate"]);
        let percent: f64 = out.split(['%', ' ']).nth(2).unwrap().parse().unwrap();
        let estimate: f64 = out.lines().last().unwrap().parse().unwrap();
        assert!(percent < 1.0 && (estimate / exact - 1.0).abs() * 100.0 <= 4.0 * percent, "{out}");
    }
    assert!(
        perft(&["--depth", "3", "--estimate", "--fen", "7k/5Q2/6K1/8/8/8/8/8 b"])
            .ends_with("\n0\n")
    );
}

#[test]
fn an_empty_suite_does_not_pass_in_silence() {
    assert!(run(PERFT, &["--suite", "-"], "# nothing\n").err.contains("no count to check"));
}
