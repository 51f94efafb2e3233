//! `xadrez-judge`, and `xadrez-check --results`.

use serde_json::json;
use xadrez_testkit::case_table;

use crate::support::{CHECK, CONVERT, JUDGE, SAMPLE, json_lines, run};

#[test]
fn the_tables_of_draws_and_fens() {
    let draws = case_table("draws.tsv");
    let result = run(
        JUDGE,
        &["--json"],
        draws.iter().map(|row| format!("{} moves {}\n", row[0], row[1])).collect::<String>(),
    );
    assert_eq!(result.code, 0);
    assert!(
        json_lines(&result.out)
            .iter()
            .map(|answer| &answer["status"])
            .eq(draws.iter().map(|row| &row[2]))
    );

    let fens = case_table("fen.tsv");
    let result = run(
        JUDGE,
        &["--json"],
        fens.iter().map(|row| format!("{}\r\n", row[0])).collect::<String>(),
    );
    let answers = json_lines(&result.out);
    assert_eq!((result.code, answers.len()), (1, fens.len()));
    for (answer, row) in answers.iter().zip(&fens) {
        assert_eq!(answer["fen"].as_str().unwrap_or("INVALID"), row[1], "{}", row[2]);
        assert_eq!(answer["error"].is_string(), row[1] == "INVALID");
    }
}

#[test]
fn answers_and_errors() {
    let nine_pawns = "4k3/8/8/8/8/P7/PPPPPPPP/4K3 w - - 0 1";
    let answer = json!({"fen": nine_pawns, "status": "ongoing", "white_can_mate": null, "black_can_mate": false});
    assert_eq!(
        json_lines(&run(JUDGE, &["--json", "--relaxed", "--budget", "0", nine_pawns], "").out),
        [answer]
    );
    let illegal = run(JUDGE, &["startpos moves e2e4 e7e4"], "");
    assert_eq!(
        (illegal.code, illegal.err.as_str()),
        (1, "<argument>:1:21: 1... e7e4: illegal move: the pawn cannot reach that square\n")
    );
}

#[test]
fn the_first_sample_game_ends_with_no_claim() {
    let moves = run(CONVERT, &[SAMPLE, "--format", "moves"], "").out;
    let out = run(JUDGE, &["startpos", "moves", moves.lines().next().unwrap()], "").out;
    assert!(
        out.contains("ongoing")
            && out.contains("64 of the 100 half-moves used")
            && out.contains("no claim"),
        "{out}"
    );
}

#[test]
fn results_are_audited_on_request() {
    let bare_king = "[FEN \"4k3/8/8/8/8/8/4P3/4K3 w - - 0 1\"]";
    let games = format!(
        "[Event \"a\"]\n1. f3 e6 2. g4 Qh4# 1-0\n\
         {bare_king} [Termination \"Time forfeit\"]\n1. e4 0-1\n\
         {bare_king} [Termination \"Abandoned\"]\n1. e4 0-1\n"
    );
    assert_eq!(run(CHECK, &[], &games).out, "games=3 plies=6 bad=0\n");
    let audited = run(CHECK, &["--results"], &games);
    assert_eq!((audited.code, audited.out.as_str()), (1, "games=1 plies=1 bad=2\n"));
    let lines: Vec<&str> = audited.err.lines().collect();
    assert!(
        lines[0].starts_with("<stdin>:1:1: game 1: the result is 1-0")
            && lines[1].starts_with("<stdin>:3:1: game 2: black could never mate")
    );
    assert_eq!(run(CHECK, &["--results", SAMPLE], "").code, 0);
}
