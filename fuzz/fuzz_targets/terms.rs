#![no_main]

use std::{fmt::Debug, fmt::Display, str::FromStr};

use xadrez_endgame::Material;
use xadrez_table::{Table, TimeControl};

fn round_trip<T: FromStr + Display + PartialEq + Debug>(text: &str) {
    if let Ok(value) = text.parse::<T>() {
        assert_eq!(value.to_string().parse().ok(), Some(value));
    }
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    round_trip::<TimeControl>(text);
    round_trip::<Material>(text);
    if let Ok(table) = serde_json::from_str::<Table>(text) {
        assert_eq!(table.to_game().plies().count(), table.move_times().len());
        assert_eq!(
            serde_json::from_str::<Table>(&serde_json::to_string(&table).unwrap()).unwrap(),
            table
        );
    }
});
