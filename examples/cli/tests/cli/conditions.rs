//! `xadrez-convert --tag`.

use crate::support::{CONVERT, json_lines, run};

const GAMES: &str = r#"
[Id "a"] [White "Tal"] [Date "2000.12.31"] [WhiteElo "2499"] [Round "9"] [ECO "B20"] [Event "Open A"] [Result "1/2-1/2"] 1. e4 1/2-1/2
[Id "b"] [White "Tal, M"] [Date "2001.01.01"] [WhiteElo "2500"] [Round "10.1"] [Event "Copenhagen"] 1. e4 *
[Id "c"] [white "Keres"] [Date "2001-02-03"] [WhiteElo "2,600"] [ECO "C42"] [Event "<none>"] 1. e4 *
[Id "d"] [Date "2001.??.??"] [WhiteElo "?"] [UTCTime "09:30:00"] [Event "!x"] 1. e4 *
[Id "e"] [Date "25/12/2002"] [WhiteElo "999"] [Event "Reno Open"] 1. e4 *
"#;

#[test]
fn a_condition_selects_what_was_meant() {
    for (conditions, expected) in [
        (&["Date>=2001.01.01", "Date>=2001-01-01", "Date >= 2001/1/1", "date≥20010101"][..], "bce"),
        (&["Date>=2001", "Date>=2001.??.??", "Date>2000.99.99", "Date>'2000'"], "bcde"),
        (&["Date=2001.02.03", "Date=2001-02", "Date==02/2001"], "c"),
        (&["Date=2001"], "bcd"),
        (&["Date=2001.??.??", "UTCTime<12:00", "Event=\"!x\"", "Event~!", "WhiteElo=?"], "d"),
        (&["Date=2002-12-25", "Date>31.12.2001", "WhiteElo<1,000"], "e"),
        (&["WhiteElo>=2500", "WhiteElo>=2,500", "WhiteElo=>2500", "whiteelo >= 2.500"], "bc"),
        (&["WhiteElo>=2 500", "WhiteElo>=\"2500\"", "WhiteElo>2499.5", "'WhiteElo>=2'500'"], "bc"),
        (&["WhiteElo=<2500", "WhiteElo<=2500"], "abe"),
        (&["WhiteElo=2,500", "Round>9", "Round>=10", "White=Tal, M"], "b"),
        (&["White=Tal", "White = Tal", "White==Tal", "WHITE=\"Tal\"", "White='Tal'"], "a"),
        (&["Result=½-½", "Result=1/2", "ECO<c00", "Round=9"], "a"),
        (&["White!=Tal", "White<>Tal", "White != Tal"], "bcde"),
        (&["White!~tal"], "cde"),
        (&["White=Keres", "White<M", "ECO>=C", "Event=<none>"], "c"),
        (&["Event~open", "Event ~ open"], "abe"),
        (&["Event~ open"], "ae"),
        (&["Round=10", "White=tal", "Nope>1"], ""),
    ] {
        for condition in conditions {
            let result = run(CONVERT, &["--format", "json", "--tag", condition], GAMES);
            let games = json_lines(&result.out);
            let ids: String =
                games.iter().map(|game| game["tags"]["Id"].as_str().unwrap()).collect();
            assert_eq!((result.code, ids.as_str()), (0, expected), "{condition}: {}", result.err);
        }
    }
}

#[test]
fn a_condition_without_a_clear_meaning_is_a_usage_error() {
    for condition in [
        "White",
        "=Tal",
        "White Elo>2500",
        "WhiteElo>",
        "WhiteElo>strong",
        "WhiteElo>25OO",
        "WhiteElo>2,50",
        "WhiteElo>>2500",
        "WhiteElo> =2500",
        "WhiteElo>2400<2600",
        "White===Tal",
        "White=~Tal",
        "White~=Tal",
        "Result=!1-0",
        "Result>1-0",
        "Date>01/02/2001",
        "Date=01.02.2001",
        "Date>01.02.03",
        "Date>2001-31-01",
        "Date>1990-1995",
        "Date>95",
        "Date>May 2001",
        "Round>?",
        "TimeControl>300+3",
    ] {
        let result = run(CONVERT, &["--tag", condition], GAMES);
        assert!(result.code == 2 && result.err.contains("--tag"), "{condition}: {result:?}");
    }
}
