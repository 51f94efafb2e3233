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
    match uci::Command::parse_lenient(line) {
        Ok((command, faults)) => {
            assert!(faults.iter().all(|fault| line.is_char_boundary(fault.offset())));
            check::<uci::Command>(&command.to_string());
            // The strict reading is the same, or else there is a fault to report.
            assert!(
                line.parse::<uci::Command>().map_or(!faults.is_empty(), |read| read == command)
            );
        }
        Err(_) => assert!(line.parse::<uci::Command>().is_err()),
    }
    check::<uci::Message>(line);
    check::<xboard::Command>(line);
    check::<xboard::Message>(line);
});
