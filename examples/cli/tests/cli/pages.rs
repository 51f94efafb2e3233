//! `--format html`. The tests of `xadrez-page` look at the pages in a browser.

use std::fs;

use crate::support::{CONVERT, Run, run};

fn convert(args: &[&str], input: &str) -> Run {
    run(CONVERT, &[&["--format", "html"], args].concat(), input)
}

/// The number of games in a whole page.
fn games(page: &str) -> usize {
    assert!(page.starts_with("<!doctype html>") && page.ends_with("</html>\n"));
    assert_eq!(page.matches("<!doctype").count(), 1);
    page.matches(r#"class="moves">"#).count()
}

#[test]
fn the_options_for_writing_apply() {
    let input = "1. Nf3 $2 {Timid.} (1. Nc3) *\n\n1. e5 *\n\n1. d4 *";
    let whole = convert(&["--to-language=de", "--title=Übung"], input);
    assert_eq!((whole.code, games(&whole.out)), (1, 2));
    let parts = ["Sf3", "Sc3", "Timid.", r#""g":["?"]"#, "<title>Übung<"];
    assert_eq!(parts.map(|part| whole.out.contains(part)), [true; 5]);

    let options = ["--no-comments", "--no-variations", "--mark", "--position=startpos moves Nf3"];
    let bare = convert(&options, input).out;
    let parts = ["Nf3", "MATCH", "Nc3", "Timid.", r#""g":["?"]"#];
    assert_eq!(parts.map(|part| bare.contains(part)), [true, true, false, false, false]);

    assert_eq!(convert(&["--count"], input).out, "2\n");
    assert_eq!(run(CONVERT, &["--title=Games"], input).code, 2);
}

#[test]
fn a_move_that_cannot_be_spelt_costs_only_its_game() {
    let input = "[Variant \"Crazyhouse\"] 1. e4 d5 2. exd5 Qxd5 3. @e4 *\n\n1. d4 *";
    let result = convert(&["--to=descriptive"], input);
    assert_eq!((result.code, games(&result.out)), (1, 1));
    assert!(result.err.contains("game 1") && result.err.contains("cannot spell"), "{}", result.err);
}

#[test]
fn too_many_games_are_refused_unless_they_are_split() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("games.html");
    fs::write(&path, "old").unwrap();
    let input = "[White \"Tal\"] 1. e4 *\n".repeat(20_000) + "[White \"Euwe\"] 1. d4 *";
    let refused = convert(&["-o", path.to_str().unwrap()], &input);
    assert!(refused.code == 2 && refused.err.contains("at most 20000 games"), "{}", refused.err);
    assert_eq!(fs::read_to_string(&path).unwrap(), "old");

    let options = ["--split-by=White", "--title=Wins", "-o", folder.path().to_str().unwrap()];
    assert_eq!(convert(&options, &input).code, 0);
    for (name, count) in [("Tal", 20_000), ("Euwe", 1)] {
        let page = fs::read_to_string(folder.path().join(format!("{name}.html"))).unwrap();
        assert!(games(&page) == count && page.contains(&format!("<title>Wins: {name}<")));
    }
}
