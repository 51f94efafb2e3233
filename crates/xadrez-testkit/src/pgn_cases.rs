//! The small PGN files and what each must give.

use std::{fs, path::PathBuf};

use serde_json::{Value, json};

use crate::case_path;

/// A file of `cases/pgn` or `cases/reported` with its entry in `expected.json`.
#[derive(Clone, Debug)]
pub struct PgnCase {
    /// The file.
    pub path: PathBuf,
    /// Its content.
    pub bytes: Vec<u8>,
    expected: Value,
}

/// Every case of `cases/pgn`, each of which lists its games and needs no option.
pub fn pgn_cases() -> Vec<PgnCase> {
    cases_in("pgn")
}

/// Every case of `cases/reported`. These may name options, or allow several readings.
pub fn reported_pgn_cases() -> Vec<PgnCase> {
    cases_in("reported")
}

fn cases_in(folder: &str) -> Vec<PgnCase> {
    let table =
        fs::read(case_path(&format!("{folder}/expected.json"))).expect("the table is readable");
    let table: serde_json::Map<String, Value> =
        serde_json::from_slice(&table).expect("the table is JSON");
    assert!(!table.is_empty());
    let case = |(name, expected)| {
        let path = case_path(&format!("{folder}/{name}.pgn"));
        PgnCase { bytes: fs::read(&path).expect("the case is readable"), path, expected }
    };
    table.into_iter().map(case).collect()
}

impl PgnCase {
    /// The number of bad games.
    pub fn errors(&self) -> usize {
        self.expected["errors"].as_u64().expect("a count") as usize
    }

    /// A list of texts in the entry, such as `flags` or `written`; empty if it has none.
    pub fn texts(&self, key: &str) -> Vec<&str> {
        let list = self.expected[key].as_array().into_iter().flatten();
        list.map(|text| text.as_str().expect("a text")).collect()
    }

    /// Whether the entry sets a key such as `warns` or `may_refuse`.
    pub fn says(&self, key: &str) -> bool {
        self.expected[key] == true
    }

    /// Asserts that these are the good games, each as `xadrez-convert --to coordinate` has it in JSON.
    pub fn assert_games(&self, games: &[Value]) {
        let expected = self.expected["games"].as_array().expect("a list");
        assert_eq!(games.len(), expected.len(), "{:?}: {games:?}", self.path);
        for (game, expected) in games.iter().zip(expected) {
            let names = expected["tags"].as_object().expect("a map").keys();
            let tags: Value =
                names.map(|name| (name.clone(), game["tags"][name].clone())).collect();
            assert_eq!(
                &json!({"uci": game["moves"], "result": game["result"], "tags": tags}),
                expected,
                "{:?}",
                self.path
            );
        }
    }
}
