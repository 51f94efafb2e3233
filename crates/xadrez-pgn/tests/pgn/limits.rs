//! Games far above real ones pass, and games past a limit are refused without losing the next.

use std::io::{self, Read};

use xadrez_pgn::{Game, Limits, ReadOptions, Reader};

use crate::support::{read, read_with, summary};

const NEXT: &str = "\n\n[Event \"next\"]\n\n1. d4 *\n";

fn nested(depth: usize) -> String {
    format!(
        "[Event \"a\"]\n1. e4 {}{} *",
        "(1. d4 d5 (1... e6 ".to_owned() + &"(1... c5 ".repeat(depth - 2),
        ")".repeat(depth)
    )
}

#[test]
fn large_games_pass() {
    let shuffle = "Nf3 Nf6 Ng1 Ng8 ".repeat(17_696 / 4);
    let game: Game = read(format!("[Event \"a\"]\n{{{}}} {shuffle} e4 *", "word ".repeat(4700)))
        .remove(0)
        .unwrap();
    assert_eq!((game.plies().count(), game.root().comments()[0].len()), (17_697, 23_499));
    assert_eq!(summary(&read(nested(10_000))), "1. e4 *");
}

#[test]
fn each_limit_can_be_set() {
    let limits = Limits::new();
    for (limits, passes, fails) in [
        (limits.tag_length(9), "[Event \"1234\"] *", "[Event \"12345\"] *"),
        (limits.tag_count(1), "[A \"1\"] *", "[A \"1\"] [B \"2\"] *"),
        (limits.comment_length(3), "1. e4 {abc} *", "1. e4 {abcd} *"),
        (limits.comment_length(3), "1. e4 ;abc\n*", "1. e4 ;abcd\n*"),
        (limits.nesting(2), &nested(2), &nested(3)),
        (limits.game_size(30), "1. e4 e5 2. Nf3 Nc6 3. Bb5 *", "1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 *"),
    ] {
        let games =
            read_with([passes, NEXT, fails, NEXT].concat(), ReadOptions::new().limits(limits));
        assert!(games[0].is_ok(), "{passes}");
        assert_eq!(summary(&games[1..]), "1. d4 * | Limit | 1. d4 *", "{fails}");
        assert!(games[2].as_ref().unwrap_err().to_string().contains("limit"));
    }
}

/// Repeats a text without holding more than a block of it.
fn repeated(text: &str, bytes: usize) -> impl Read {
    struct Blocks(io::Cursor<Vec<u8>>, usize);
    impl Read for Blocks {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            if self.0.position() == self.0.get_ref().len() as u64 && self.1 > 0 {
                self.1 -= 1;
                self.0.set_position(0);
            }
            self.0.read(buffer)
        }
    }
    Blocks(io::Cursor::new(text.repeat(1 << 14).into_bytes()), bytes / (text.len() << 14))
}

#[test]
fn huge_games_are_refused_and_the_next_is_read() {
    for (before, middle, after) in [
        ("[Event \"a\"]\n\n1. e4 {", "word ", "} *"),
        ("[Event \"a\"]\n\n1. e4 {", "[", "} *"),
        ("[Event \"a\"]\n\n1. e4 ", "(1. d4 ", " *"),
        ("[Event \"a\"]\n\n", "Nf3 Nf6 Ng1 Ng8\n", "*"),
        ("[Event \"", "x", "\"]\n[Site \"b\"]\n\n1. e4 *"),
        ("1. e4 e5 ", "Nf3 Nf6 Ng1 Ng8 ", "*"),
        ("", "\0", ""),
    ] {
        let input = before
            .as_bytes()
            .chain(repeated(middle, 20 << 20))
            .chain(after.as_bytes())
            .chain(NEXT.as_bytes());
        assert_eq!(
            summary(&Reader::new(input).games().collect::<Vec<_>>()),
            "Limit | 1. d4 *",
            "{middle:?}"
        );
    }
    assert_eq!(summary(&read(nested(500_000) + NEXT)), "Limit | 1. d4 *");
}

#[test]
fn nothing_recurses_on_depth() {
    let line = "Nf3 Nf6 Ng1 Ng8 ".repeat(50_000);
    let spiral = format!(
        "{}{} *",
        "Nc3 (Nf3 Nc6 (Nf6 Nd4 (Ng1 Nd5 (Ng8 ".repeat(10_000),
        ")".repeat(40_000)
    );
    for text in [line, spiral] {
        let run = move || {
            let mut game: Game = text.parse().unwrap();
            assert!(game.to_string().parse::<Game>().unwrap() == game.clone());
            let mut cursor = game.cursor_mut();
            assert!(cursor.enter(0) && cursor.delete());
        };
        std::thread::Builder::new().stack_size(128 << 10).spawn(run).unwrap().join().unwrap();
    }
}

/// If a repair looked over the rest of the run each time, one of these would take hours.
#[test]
fn long_runs_of_repairs_are_read_once() {
    for part in ["}", "{a} }", "(a)", "(2. Nf3) ", "7. ", "; 2. Nf3\n", "\n* *"] {
        let file = format!("[Event \"a\"]\n1. e4 e5 {}\n1-0", part.repeat(500_000 / part.len()));
        assert_eq!(summary(&read(file)), "1. e4 e5 1-0", "{part:?}");
    }
}
