//! Choosing games by their players, outcome, speed and moves.

use crate::{folder::Folder, support::json_lines};

const GAMES: &str = r#"[Event "A"] [White "Hübner, Robert"] [Black "Polgar J"] [TimeControl "180+2"]
1. e4 e5 (1... c5 2. Nf3) 2. Qh5 Nc6 3. Qxf7+ Kxf7 1-0

[Event "B"] [White "Polgar Zsu"] [Black "Huebner R (GER)"] [TimeControl "600"]
1. e4 e5 2. Nc3 Qh4 3. Nf3 Qxf2+ 4. Kxf2 1-0

[Event "C"] [White "doc_48"] [Black "Judit Polgar"] [TimeControl "-"]
1. d4 d5 1/2-1/2

[Event "D"] [White "Huebner Lothar"] [Black "Hubner, R."]
1. e4 e5 2. Nc3 Qh4 3. Nf3 Qxf2+ 4. Kxf2 0-1
"#;

fn folder() -> Folder {
    Folder::with(&[
        ("g.pgn", GAMES),
        ("aliases.txt", "Hübner, Robert = doc_48\n"),
        ("bad.txt", "\nTal"),
    ])
}

#[test]
fn each_option_takes_its_games() {
    for (options, events) in [
        ("--player 'robert hubner'", "ABD"),
        ("--player 'Hübner R' --aliases aliases.txt", "ABCD"),
        ("--player 'Hübner R' --as black", "BD"),
        ("--player 'Hübner R' --outcome win", "AD"),
        ("--player 'Hübner R' --as Black --outcome loss", "B"),
        ("--player 'Polgar, Judit' --player 'Lothar Hübner'", "ACD"),
        ("--outcome loss", "D"),
        ("--outcome draw", "C"),
        ("--speed blitz", "A"),
        ("--speed rapid,correspondence --speed bullet", "BC"),
        ("--pattern '!Q q' --either-side", "ABD"),
        ("--pattern '!Q q' --outcome win", "A"),
        ("--pattern '!Q q' --either-side --outcome win", "AD"),
        ("--pattern '!Q q' --either-side --outcome loss", "B"),
        ("--moves 'Qxf7+ Kxf7'", "A"),
        ("--moves 'Qh4 * Qxf2' --moves Nc3", "BD"),
        ("--moves 'Qxf7 Kxf7' --either-side", "ABD"),
        ("--moves 'Qxf7 Kxf7' --either-side --outcome win", "AD"),
        ("--moves 'c5 Nf3'", ""),
        ("--moves 'c5 Nf3' --in-variations", "A"),
        ("--position '1. e4 c5' --in-variations --no-variations", "A"),
    ] {
        let run = folder().sh(&format!("xadrez-convert g.pgn --format json --quiet {options}"));
        assert_eq!((run.code, run.err.as_str()), (0, ""), "{options}");
        let games = json_lines(&run.out);
        let found: String = games.iter().map(|it| it["tags"]["Event"].as_str().unwrap()).collect();
        assert_eq!(found, events, "{options}");
    }
}

#[test]
fn the_spellings_that_were_taken_are_told() {
    let run = folder().sh("xadrez-convert g.pgn --player 'Hübner, Robert' --outcome win --count");
    assert_eq!(
        (run.out.as_str(), run.err.as_str()),
        ("2\n", "spellings taken: Hubner, R.; Hübner, Robert\n")
    );
    let run = folder().sh("xadrez-convert g.pgn --player Tal --player Hübner --count");
    assert!(run.err.ends_with("\nno game was taken for: Tal\n"), "{run:?}");
    let run = folder().sh("xadrez-convert g.pgn --player Tal --count");
    assert!(
        run.code == 0 && run.out == "0\n" && run.err.starts_with("spellings taken: none"),
        "{run:?}"
    );
}

#[test]
fn similar_spellings_that_were_left_out_are_told() {
    let run = folder().sh("xadrez-convert g.pgn --player 'Polgar, Judith' --count");
    let expected = "spellings taken: Polgar J\n\
                    similar spellings left out, which another --player can add: Judit Polgar\n";
    assert_eq!((run.out.as_str(), run.err.as_str()), ("1\n", expected));
}

#[test]
fn a_match_of_moves_is_marked_before_the_first() {
    let run = folder().sh("xadrez-convert g.pgn --moves 'Qxf7 Kxf7' --mark --format compact");
    assert!(run.out.contains("Nc6 {MATCH} 3.Qxf7+"), "{run:?}");
}

#[test]
fn wrong_usage_is_refused_with_its_cause() {
    for (options, cause) in [
        ("--as white", "--player"),
        ("--player Tal --as green", "expected white or black"),
        ("--player ' '", "--player: expected a player's name"),
        ("--outcome 1-0", "win, draw, loss"),
        ("--speed fast", "ultrabullet"),
        ("--moves 'e4 Sf6'", "Sf6: expected a move"),
        ("--moves e4 --for-plies 2", "--position"),
        ("--player Tal --either-side", "--moves"),
        ("--player Tal --aliases bad.txt", "bad.txt:2: this line has only one name"),
        ("--player Tal --aliases none.txt", "cannot read the aliases: none.txt"),
        ("--player Polgar --aliases aliases.txt -o aliases.txt", "aliases.txt"),
    ] {
        let folder = folder();
        let (before, run) = (folder.files(), folder.sh(&format!("xadrez-convert g.pgn {options}")));
        assert!(
            run.code == 2 && run.out.is_empty() && run.err.contains(cause),
            "{options}: {run:?}"
        );
        assert_eq!(folder.files(), before);
    }
}
