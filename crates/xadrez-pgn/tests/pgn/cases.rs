//! The table of files as people have them, however they are fed or saved.

use std::{io::Cursor, num::NonZeroUsize};

use proptest::{
    collection::vec,
    prelude::*,
    sample::{Index, select},
};
use serde_json::{Value, json};
use xadrez_board::Outcome;
use xadrez_notation::MoveWriter;
use xadrez_pgn::{Error, Game, Limits, ReadOptions, Reader};
use xadrez_testkit::{pgn_cases, property_config, reported_pgn_cases};

use crate::support::{Trickle, read, read_with, summary, transcript};

fn as_json(game: &Game) -> Value {
    let moves: Vec<_> = game
        .main_line()
        .map(|(position, ply, _)| MoveWriter::UCI.write(&position, ply).to_string())
        .collect();
    json!({"tags": game.tags().iter().collect::<Value>(), "moves": moves, "result": game.outcome().map_or("*", Outcome::as_str)})
}

fn in_parallel(bytes: &[u8], threads: usize) -> Vec<Result<Game, Error>> {
    let mut games = Vec::new();
    let keep = |game: Result<_, Error>| {
        games.push(game.flatten());
        Ok::<(), ()>(())
    };
    Reader::new(bytes)
        .for_each_parallel(NonZeroUsize::new(threads).unwrap(), |record| record.to_game(), keep)
        .unwrap();
    games
}

/// The cases that can be joined into one file.
fn joinable() -> Vec<Vec<u8>> {
    pgn_cases()
        .into_iter()
        .chain(reported_pgn_cases())
        .map(|case| case.bytes)
        .filter(|bytes| !bytes.starts_with(b"\xff\xfe"))
        .collect()
}

#[test]
fn each_file_gives_its_games_and_errors() {
    for case in pgn_cases() {
        let games = read(&case.bytes);
        case.assert_games(&games.iter().flatten().map(as_json).collect::<Vec<_>>());
        assert_eq!(
            games.iter().filter(|game| game.is_err()).count(),
            case.errors(),
            "{:?}",
            case.path
        );

        let whole = transcript(games);
        assert_eq!(
            transcript(Reader::new(Trickle(&case.bytes, 1)).games()),
            whole,
            "{:?}",
            case.path
        );
        assert_eq!(transcript(in_parallel(&case.bytes, 2)), whole, "{:?}", case.path);
    }
}

#[test]
fn line_ends_and_encodings_make_no_difference() {
    for case in pgn_cases().into_iter().chain(reported_pgn_cases()) {
        let Ok(text) = String::from_utf8(case.bytes) else { continue };
        let text = text.replace("\r\n", "\n");
        let seen = |bytes: &[u8]| -> Vec<String> {
            let games = Reader::new(Trickle(bytes, 7)).games();
            games
                .map(|game| game.map_or_else(|error| error.to_string(), |game| game.to_string()))
                .collect()
        };
        let marked = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        let savings = [
            text.replace('\n', "\r").into_bytes(),
            marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            marked.into_bytes(),
        ];
        for saved in savings {
            assert_eq!(seen(&saved), seen(text.as_bytes()), "{:?}", case.path);
        }
    }
}

#[test]
fn threads_keep_the_order_over_many_batches() {
    let file = joinable().join(&b"\n\n"[..]).repeat(40);
    assert_eq!(transcript(in_parallel(&file, 3)), transcript(read(&file)));
}

/// Cases joined, with some bytes cut out and some signs put in.
fn damaged_file() -> impl Strategy<Value = Vec<u8>> {
    const SIGNS: [&str; 18] = [
        "{",
        "}",
        "(",
        ")",
        "[",
        "]",
        "\"",
        ";",
        "\n",
        "\n\n",
        "\r",
        "%",
        " 1-0 ",
        "\n\n1. d4 d5 ",
        "\nsome words\n",
        "\n* * *\n",
        "[/pgn]",
        "\n[Event \"x\"]\n",
    ];
    let heads: Vec<Vec<u8>> =
        joinable().into_iter().map(|case| case.into_iter().take(900).collect()).collect();
    let damage = (any::<Index>(), select(&[0, 9, 18][..]), select(&SIGNS[..]));
    (vec(select(heads), 1..12), vec(damage, 0..8)).prop_map(|(cases, damages)| {
        let mut file = cases.concat();
        for (index, cut, sign) in damages {
            let at = index.index(file.len() + 1);
            file.splice(at..file.len().min(at + cut), sign.bytes());
        }
        file
    })
}

proptest! {
    #![proptest_config(property_config(400))]

    #[test]
    fn the_size_of_reads_makes_no_difference(file in damaged_file(), size in 1_usize..50, is_tight: bool) {
        let limits = if is_tight { Limits::new().game_size(200).comment_length(30) } else { Limits::new() };
        let options = ReadOptions::new().limits(limits);
        prop_assert_eq!(transcript(Reader::with_options(Trickle(&file, size), options.clone()).games()), transcript(read_with(&file, options)));
    }

    #[test]
    fn ranges_that_tile_a_file_give_each_game_once(file in damaged_file(), size in 1_u64..1500) {
        let part = |start: u64| Reader::for_range(Cursor::new(&file), start..start + size, ReadOptions::new()).unwrap().games();
        let parts: Vec<_> = (0..file.len() as u64).step_by(size as usize).flat_map(part).collect();
        let whole = read(&file);
        prop_assert_eq!(summary(&parts), summary(&whole));
        let offsets = |games: &[Result<Game, Error>]| games.iter().filter_map(|game| Some(game.as_ref().err()?.place().offset())).collect::<Vec<_>>();
        prop_assert_eq!(offsets(&parts), offsets(&whole));
    }
}

#[test]
fn ranges_share_the_work_evenly() {
    let file = "[Event \"x\"]\r\n\r\n1. e4 {a} e5 1-0\r\n\r\n".repeat(1000);
    let half = Reader::for_range(Cursor::new(&file), 0..file.len() as u64 / 2, ReadOptions::new())
        .unwrap();
    assert!((500..=502).contains(&half.games().count()));
}
