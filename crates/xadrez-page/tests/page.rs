//! The data that a page holds. `browser.js` tests what is made of it.

use std::io::{self, ErrorKind};

use proptest::proptest;
use serde_json::{Value, json};
use xadrez_board::{Board, Piece};
use xadrez_notation::{MoveWriter, Notation};
use xadrez_page::{PageGame, PageOptions, PageWriter};
use xadrez_pgn::{Game, VariantGame};
use xadrez_testkit::{property_config, strategy};

fn parse(text: &str) -> VariantGame {
    text.parse().unwrap()
}

fn html(game: impl Into<VariantGame>, options: PageOptions) -> String {
    let mut page = PageWriter::new(Vec::new(), "").unwrap();
    page.write_game(&PageGame::new(game, options).unwrap()).unwrap();
    String::from_utf8(page.finish().unwrap()).unwrap()
}

fn parts(game: impl Into<VariantGame>, options: PageOptions) -> Vec<Value> {
    let html = html(game, options);
    let (_, block) = html.split_once(r#"class="moves">"#).unwrap();
    serde_json::from_str(block.split_once("</script>").unwrap().0).unwrap()
}

/// The moves, comments and changes of depth after the start.
fn outline(text: &str, options: PageOptions) -> Value {
    let parts = parts(parse(text), options);
    parts[1..].iter().map(|part| part.get("t").unwrap_or(part).clone()).collect()
}

#[test]
fn words_and_variations_keep_their_order() {
    let text =
        "{A} 1. e4 {B} ({C} 1. d4 d5 (1... f5)) (1. c4) {D} e5 {[%clk 0:01:00]} (1... c5) {E} *";
    assert_eq!(
        outline(text, PageOptions::new()),
        json!([
            "A", "e4", "B", 1, "C", "d4", "d5", 1, "f5", -1, -1, 1, "c4", -1, "D", "e5", 1, "c5",
            -1, "E"
        ])
    );
    let plain = PageOptions::new().variations(false);
    assert_eq!(outline(text, plain), json!(["A", "e4", "B", "D", "e5", "E"]));
    assert_eq!(outline(text, plain.comments(false)), json!(["e4", "e5"]));
}

#[test]
fn commands_become_data_and_leave_the_words() {
    let game = parse(
        "1. e4 $6 $16 $99 {[%eval -5.00] [%clk 1:02:03] [%cal Ge2e4][%csl Rd5][#] 5 [% off} *",
    );
    let all = parts(game.clone(), PageOptions::new());
    let step = json!({
        "t": "e4", "b": "e2.e4P", "m": "e2e4", "g": ["?!", "±", "$99"], "e": ["-5.00", -76],
        "c": "1:02:03", "a": ["Rd5", "Ge2e4"], "d": true,
    });
    assert_eq!(all[1..], [step, json!("5 [% off")]);
    let bare = parts(game, PageOptions::new().comments(false).nags(false));
    assert_eq!(bare[1..], [json!({"t": "e4", "b": "e2.e4P", "m": "e2e4"})]);
}

#[test]
fn a_mate_that_is_given_counts_for_the_mover() {
    for (text, king, height) in
        [("1. f3 e5 2. g4 Qh4#", "e1", -100), ("1. e4 f6 2. d4 g5 3. Qh5#", "e8", 100)]
    {
        let last =
            parts(parse(&format!("{text} {{[%eval #0]}}")), PageOptions::new()).pop().unwrap();
        assert_eq!((&last["k"], &last["e"][1]), (&json!(king), &json!(height)));
    }
}

#[test]
fn text_adds_no_markup() {
    let brackets = |text: &str| {
        let game = parse(&format!("[White \"{text}\"] 1. e4 {{{text}}} *"));
        html(game, PageOptions::new()).matches('<').count()
    };
    assert_eq!(brackets("</script><!--<script>"), brackets("plain"));
}

#[test]
fn a_full_page_refuses_a_game_and_can_be_finished() {
    let long = format!("1. e4 {{{}}} *", "x".repeat(1 << 20));
    for (text, room, limit) in [("1. e4 *", 20_000, "20000 games"), (&long, 255, "256 MiB")] {
        let game = PageGame::new(parse(text), PageOptions::new()).unwrap();
        let mut page = PageWriter::new(io::sink(), "").unwrap();
        (0..room).for_each(|_| page.write_game(&game).unwrap());
        let error = page.write_game(&game).unwrap_err();
        assert!(error.kind() == ErrorKind::FileTooLarge && error.to_string().contains(limit));
        page.finish().unwrap();
    }
}

proptest! {
    #![proptest_config(property_config(64))]

    #[test]
    fn the_changes_give_each_position_and_the_moves_are_the_writers(played in strategy::game(120)) {
        let positions: Vec<_> = played.positions().collect();
        let moves: Vec<_> = played.steps().map(|(_, mv)| mv).collect();
        let game = Game::from_plies(positions[0], moves.clone()).unwrap();
        for notation in [Notation::San, Notation::Long, Notation::Coordinate, Notation::Numeric, Notation::Descriptive] {
            let writer = MoveWriter::new(notation);
            let steps = parts(game.clone(), PageOptions::new().moves(writer));
            let expected = writer.write_each(&positions[0], moves.clone()).map(|text| json!(text.to_string()));
            assert_eq!(Vec::from_iter(steps[1..].iter().map(|step| step["t"].clone())), Vec::from_iter(expected));

            let mut board = Board::EMPTY;
            for (step, position) in steps.iter().zip(&positions) {
                for change in step["b"].as_str().unwrap().as_bytes().chunks(3) {
                    let square = str::from_utf8(&change[..2]).unwrap().parse().unwrap();
                    board.set(square, Piece::from_char(change[2].into()));
                }
                assert_eq!(&board, position.board());
            }
        }
    }
}
