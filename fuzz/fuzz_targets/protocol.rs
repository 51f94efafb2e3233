//! Whatever parses as a message of UCI or XBoard is written on one line and read back the same.

#![no_main]

use std::{fmt::Display, str::FromStr};

use xadrez_protocol::{ParseError, uci, xboard};

fn check<T: FromStr<Err = ParseError> + Display>(line: &str) {
    match line.parse::<T>() {
        Ok(message) => {
            let written = message.to_string();
            assert!(!written.contains(['\n', '\r']));
            assert_eq!(written.parse::<T>().map(|read| read.to_string()), Ok(written));
        }
        Err(error) => assert!(line.is_char_boundary(error.offset())),
    }
}

libfuzzer_sys::fuzz_target!(|line: &str| {
    check::<uci::Command>(line);
    check::<uci::Message>(line);
    check::<xboard::Command>(line);
    check::<xboard::Message>(line);
});
