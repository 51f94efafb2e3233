//! The faults that users have reported, through `xadrez-convert`.

use xadrez_testkit::reported_pgn_cases;

use crate::support::{CONVERT, json_lines, run};

#[test]
fn every_reported_case_with_one_thread_and_two() {
    for case in reported_pgn_cases() {
        for threads in ["1", "2"] {
            let path = case.path.to_str().unwrap();
            let convert = |more: &[&str]| {
                run(
                    CONVERT,
                    &[&[path, "--threads", threads], &case.texts("flags")[..], more].concat(),
                    "",
                )
            };
            let json = convert(&["--to", "coordinate", "--format", "json"]);
            if case.says("warns") {
                assert!(json.err.starts_with(path), "{path}: {json:?}");
                continue;
            }
            case.assert_games(&json_lines(&json.out));
            let is_error = |line: &&str| line.starts_with(path) && !line.contains(": warning: ");
            assert_eq!(json.err.lines().filter(is_error).count(), case.errors(), "{json:?}");
            assert_eq!(json.code, i32::from(case.errors() > 0), "{path}");

            let written = convert(&[]).out;
            let mut rest = written.as_str();
            for text in case.texts("written") {
                rest = rest.split_once(text).unwrap_or_else(|| panic!("{text:?} in {written}")).1;
            }
            assert!(
                !case.texts("not_written").iter().any(|text| written.contains(text)),
                "{written}"
            );
        }
    }
}
