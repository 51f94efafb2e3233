//! Values survive serde, in a form that other programs can rely on.
#![cfg(feature = "serde")]

use std::{fmt::Debug, str::FromStr, time::Duration};

use serde::{Serialize, de::DeserializeOwned};
use serde_json::{from_value, json, to_value};
use xadrez_protocol::{Go, Info, MoveWord, ParseError, Protocol, uci, xboard};

fn round_trip<T>(lines: &str)
where
    T: FromStr<Err = ParseError> + Serialize + DeserializeOwned + PartialEq + Debug,
{
    for line in lines.lines() {
        let value: T = line.parse().unwrap();
        let text = serde_json::to_string(&value).unwrap();
        assert_eq!(serde_json::from_str::<T>(&text).unwrap(), value, "{text}");
    }
}

#[test]
fn commands_and_messages_survive() {
    round_trip::<uci::Command>(
        "uci
        debug on
        setoption name Clear Hash
        setoption name Hash value 2
        position startpos moves e2e4 e7e5
        position fen 4k3/8/8/8/8/8/8/6KR w H - 0 1 moves g1h1
        go ponder wtime 1 btime 2 winc 3 binc 4 movestogo 5 nodes 6 mate 7 searchmoves e2e4",
    );
    round_trip::<uci::Message>(
        "id name Some Engine
        option name Ponder type check default true
        option name Hash type spin default 16
        option name Style type combo default Solid var Solid var Risky
        option name File type string default <empty>
        option name Clear type button
        info depth 9 multipv 2 score cp -31 upperbound time 9 currmove e2e4 pv e2e4 string hello
        info score mate -3 wdl 0 0 1000
        info score mate 0
        bestmove e7e8q ponder a2a1n
        bestmove 0000",
    );
    round_trip::<xboard::Command>(
        "?
        usermove @@@@
        O-O
        level 40 0:05 0.05
        setboard 4k3/8/8/8/8/8/8/4K3 b - - 0 1
        egtpath syzygy some folder
        option Threshold=800
        result * {Aborted}",
    );
    round_trip::<xboard::Message>(
        "feature ping=1 myname=\"An Engine\"
        move Nf3
        12 -100003 5 6 e2e4
        offer draw
        0-1 {Black mates}
        Illegal move (in check): e1g1",
    );
}

fn assert_means<T>(stored: &str, line: &str)
where
    T: FromStr<Err = ParseError> + DeserializeOwned + PartialEq + Debug,
{
    let value = serde_json::from_str::<T>(stored).unwrap_or_else(|error| panic!("{line}: {error}"));
    assert_eq!(Ok(value), line.parse::<T>(), "{line}");
}

#[test]
fn commands_and_messages_of_0_2_0_open() {
    let rows: Vec<_> = include_str!("fixtures/lines-0.2.0.tsv").lines().skip(1).collect();
    assert_eq!(rows.len(), 74);
    for row in rows {
        match row.split('\t').collect::<Vec<_>>()[..] {
            ["uci-command", line, stored] => assert_means::<uci::Command>(stored, line),
            ["uci-message", line, stored] => assert_means::<uci::Message>(stored, line),
            ["xboard-command", line, stored] => assert_means::<xboard::Command>(stored, line),
            ["xboard-message", line, stored] => assert_means::<xboard::Message>(stored, line),
            _ => panic!("{row}"),
        }
    }
}

#[test]
fn names_are_in_kebab_case_and_moves_are_text() {
    let best: uci::Message = "bestmove e2e4".parse().unwrap();
    assert_eq!(to_value(best).unwrap(), json!({"best-move": {"best": "e2e4", "ponder": null}}));
    assert_eq!(to_value(uci::Command::IsReady).unwrap(), "is-ready");
    assert_eq!(to_value([Protocol::Uci, Protocol::Xboard]).unwrap(), json!(["uci", "xboard"]));
    assert_eq!(from_value::<Protocol>(json!("xboard")).unwrap(), Protocol::Xboard);
}

#[test]
fn fields_may_be_left_out_but_a_misspelt_limit_is_refused() {
    let mut go = Go::default();
    go.move_time = Some(Duration::new(1, 5));
    assert_eq!(from_value::<Go>(json!({"move_time": {"secs": 1, "nanos": 5}})).unwrap(), go);
    assert_eq!(from_value::<Info>(json!({})).unwrap(), Info::default());
    assert!(from_value::<Go>(json!({"dept": 3})).is_err());
}

#[test]
fn a_move_is_checked_on_loading() {
    for word in ["e2e9", "e2e4\nquit", ""] {
        assert!(from_value::<MoveWord>(json!(word)).is_err(), "{word:?}");
    }
}
