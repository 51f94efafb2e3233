//! Main lines of three books in descriptive notation, in every layout that people paste.

use serde_json::Value;
use xadrez_board::{Ply, Position};
use xadrez_notation::{LineErrorKind, MoveReader, MoveWriter, Notation};
use xadrez_testkit::{book_layouts, shared_text};

fn lines(book: &str) -> Vec<Value> {
    shared_text(&format!("descriptive/{book}.jsonl"))
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

fn strings(list: &Value) -> Vec<&str> {
    list.as_array().unwrap().iter().map(|item| item.as_str().unwrap()).collect()
}

fn start(line: &Value) -> Position {
    line["fen"].as_str().map_or(Position::START, |fen| fen.parse().unwrap())
}

/// The books are standard chess, where a coordinate move does not depend on the position.
fn coordinates(plies: &[Ply]) -> Vec<String> {
    plies.iter().map(|&ply| MoveWriter::UCI.write(&Position::START, ply).to_string()).collect()
}

#[test]
#[ignore = "reads XADREZ_TEST_DATA"]
fn every_line_reads_to_its_moves() {
    let lines: Vec<Value> =
        ["capablanca", "lasker", "staunton", "odds"].into_iter().flat_map(lines).collect();
    assert_eq!(lines.len(), 318);
    let mut failures = Vec::new();
    for line in &lines {
        for (layout, text) in book_layouts(&strings(&line["tokens"])) {
            for reader in [MoveReader::new(), MoveReader::new().notation(Notation::Descriptive)] {
                match reader.read_line(&start(line), &text) {
                    Ok(read) if coordinates(read.plies()) != strings(&line["uci"]) => {
                        failures.push(format!("{} {layout}: other moves", line["id"]));
                    }
                    Ok(read)
                        if line["needs_lookahead"] == true && read.settled_later().is_empty() =>
                    {
                        failures
                            .push(format!("{} {layout}: nothing reported as settled", line["id"]));
                    }
                    Ok(_) => {}
                    Err(error) => failures.push(format!("{} {layout}: {error}", line["id"])),
                }
            }
        }
    }
    failures.dedup();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
#[ignore = "reads XADREZ_TEST_DATA"]
fn ambiguous_lines_are_refused_with_their_readings() {
    for line in lines("ambiguous") {
        let mut expected: Vec<_> =
            line["solutions"].as_array().unwrap().iter().map(strings).collect();
        expected.sort();
        for (layout, text) in book_layouts(&strings(&line["tokens"])) {
            let error = MoveReader::new()
                .read_line(&start(&line), &text)
                .expect_err(&line["id"].to_string());
            assert_eq!(
                error.kind(),
                LineErrorKind::SeveralReadings,
                "{} {layout}: {error}",
                line["id"]
            );
            let mut readings: Vec<_> =
                error.readings().iter().map(|plies| coordinates(plies)).collect();
            readings.sort();
            assert_eq!(readings, expected, "{} {layout}", line["id"]);
        }
    }
}

#[test]
#[ignore = "reads XADREZ_TEST_DATA"]
fn misprints_fail_at_their_place_with_suggestions() {
    for line in lines("unresolved") {
        let (tokens, at) = (strings(&line["tokens"]), line["fails_at"].as_u64().unwrap() as usize);
        for (layout, text) in book_layouts(&tokens) {
            let error = MoveReader::new()
                .read_line(&start(&line), &text)
                .expect_err(&line["id"].to_string());
            assert_eq!(error.plies_before().len(), at, "{} {layout}: {error}", line["id"]);
            assert!(
                text[error.span()].split_whitespace().eq(tokens[at].split_whitespace()),
                "{} {layout}: {error}",
                line["id"]
            );
            assert!(!error.nearest_moves().is_empty(), "{}: {error}", line["id"]);
        }
    }
}
