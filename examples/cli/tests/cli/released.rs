//! What scripts that were written against a release rely on: options, output formats and exit codes.
//!
//! `XADREZ_TEST_BINARIES` may name a folder with the release's own binaries, to show that the
//! fixtures are true of them.

use std::{
    env::{self, consts::EXE_SUFFIX},
    fs,
    path::{Path, PathBuf},
};

use crate::support::{CHECK, Run, run};

const TRANSCRIPT: &str = include_str!("../fixtures/transcript-0.1.0.txt");
const OPTIONS: &str = include_str!("../fixtures/options-0.1.0.txt");
const ANY: &str = "…";

fn program(name: &str) -> String {
    let built = || Path::new(CHECK).parent().unwrap().into();
    let folder = env::var_os("XADREZ_TEST_BINARIES").map_or_else(built, PathBuf::from);
    folder.join(format!("{name}{EXE_SUFFIX}")).display().to_string()
}

fn line_fits(line: &str, pattern: &str) -> bool {
    let Some((start, rest)) = pattern.split_once(ANY) else { return line == pattern };
    line.strip_prefix(start).is_some_and(|line| {
        (0..=line.len()).filter_map(|at| line.get(at..)).any(|end| line_fits(end, rest))
    })
}

fn lines_fit(lines: &[&str], patterns: &[&str]) -> bool {
    match (lines, patterns) {
        (_, [ANY, rest @ ..]) => (0..=lines.len()).any(|at| lines_fit(&lines[at..], rest)),
        ([line, lines @ ..], [pattern, rest @ ..]) => {
            line_fits(line, pattern) && lines_fit(lines, rest)
        }
        _ => lines.is_empty() && patterns.is_empty(),
    }
}

/// Runs a command of the transcript, in which single quotes hold an argument together.
fn run_command(command: &str, input: &str, dir: &str) -> Run {
    let words = command.split('\'').enumerate().flat_map(|(index, part)| {
        if index % 2 == 1 { vec![part] } else { part.split_whitespace().collect() }
    });
    let expand = |word: &str| match word {
        "ENGINE" => program("xadrez-engine"),
        _ => word.replace("DIR", dir),
    };
    let words: Vec<_> = words.map(expand).collect();
    let args: Vec<_> = words[1..].iter().map(String::as_str).collect();
    match words[0].as_str() {
        "cat" => Run { code: 0, out: fs::read_to_string(args[0]).unwrap(), err: String::new() },
        name => run(&program(name), &args, input.replace("DIR", dir)),
    }
}

#[test]
fn the_commands_print_what_they_did() {
    let (folder, mut faults) = (tempfile::tempdir().unwrap(), Vec::new());
    let cases: Vec<_> = TRANSCRIPT.split("\n\n").filter(|case| case.starts_with('$')).collect();
    assert_eq!(cases.len(), TRANSCRIPT.matches("\n= ").count());
    for case in cases {
        let marked = |mark: char| -> Vec<_> {
            case.lines()
                .filter_map(|line| line.strip_prefix(mark))
                .map(|line| line.get(1..).unwrap_or(""))
                .collect()
        };
        let input: String = marked('<').iter().flat_map(|line| [line, "\n"]).collect();
        let result = run_command(marked('$')[0], &input, folder.path().to_str().unwrap());
        let mut errors = result.err.lines();
        let fits = lines_fit(&result.out.split_terminator('\n').collect::<Vec<_>>(), &marked('>'))
            && (result.out.is_empty() || result.out.ends_with('\n'))
            && marked('!').iter().all(|pattern| errors.any(|line| line_fits(line, pattern)))
            && marked('=') == [result.code.to_string()];
        if !fits {
            faults.push(format!(
                "{case}\nbut it gave {}:\n{}{}",
                result.code, result.out, result.err
            ));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

/// The benchmark's total changes with the search, so the transcript cannot give that line.
#[test]
fn the_benchmark_ends_with_a_number() {
    let out = run(&program("xadrez-engine"), &["bench", "1"], "").out;
    assert!(out.lines().last().unwrap().parse::<u64>().is_ok(), "{out}");
}

#[test]
fn every_option_is_still_taken() {
    let mut rows = OPTIONS
        .lines()
        .filter(|line| !line.starts_with('#'))
        .map(|line| line.split_once(": ").unwrap());
    let (shorthand, read_options) = rows.next().unwrap();
    for (command, options) in rows {
        let words: Vec<_> = command.split(' ').collect();
        // Arguments are read in order, so help comes only if the option before it was good.
        let code = |option: &str| {
            run(&program(words[0]), &[&words[1..], &[option, "--help"]].concat(), "").code
        };
        assert_eq!(code("--no-such-option"), 2, "{command}");
        for option in options.replace(shorthand, read_options).split(' ') {
            assert_eq!(code(option), 0, "{command} {option}");
        }
    }
    assert_eq!(run(&program("xadrez-convert"), &["--format=none", "--help"], "").code, 2);
}

#[test]
fn patterns_match_no_more_than_they_say() {
    assert!(lines_fit(&["a", "b", "x=1 é y=2"], &[ANY, "x=… y=2", ANY]));
    assert!(!lines_fit(&["x=1 y=23"], &["x=… y=2"]));
    assert!(!lines_fit(&["a", "b"], &["a"]) && !lines_fit(&["a"], &["a", "b"]));
}
