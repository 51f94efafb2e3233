//! Diagrams in each form.

use proptest::proptest;
use xadrez_board::{Board, Color, Piece, Position, Square::*, Tint};
use xadrez_diagram::{Diagram, piece_svg};
use xadrez_testkit::{property_config, strategy};

fn sample() -> Diagram {
    let position: Position = "3k1R2/4r3/3K4/3B4/8/8/8/8 b - - 1 1".parse().unwrap();
    Diagram::of(&position).last_move(F1, F8).mark(E8, Tint::Red).arrow(E7, E8, Tint::Green)
}

#[test]
fn ascii_shows_everything() {
    let expected = "\
1  .  . [.] .  .  .  .  .
2  .  .  .  .  .  .  .  .
3  .  .  .  .  .  .  .  .
4  .  .  .  .  .  .  .  .
5  .  .  .  .  B  .  .  .
6  .  .  .  .  K  .  .  .
7  .  .  .  r  .  .  .  .
8  .  . [R](.)!k! .  .  .
   h  g  f  e  d  c  b  a
e7 -> e8 (green)
";
    assert_eq!(sample().bottom(Color::Black).ascii().to_string(), expected);
    assert!(
        sample().coordinates(false).unicode().to_string().starts_with(" ·  ·  · !♚!(·)[♖] ·  ·\n")
    );
    assert!(
        Diagram::new(Board::EMPTY)
            .route([B8, A8, B8])
            .ascii()
            .to_string()
            .starts_with("8  2  1  .")
    );
}

#[test]
fn colour_never_leaks_past_a_line() {
    let text = sample().ansi().to_string();
    assert!(text.lines().take(8).all(|line| line.ends_with("\x1b[0m")));
    assert!(text.contains("48;5;167;38;5;16m ♚") && text.contains("38;5;231m ♚"));
}

fn pieces(letters: &str) -> impl Iterator<Item = Piece> {
    letters.chars().filter_map(Piece::from_char)
}

#[test]
fn text_has_each_pocket_at_its_side() {
    let diagram = sample().pockets(pieces("PpQPn"));
    let (plain, text) = (sample().ascii().to_string(), diagram.ascii().to_string());
    assert_eq!(text, format!("  [n p]\n{}", plain.replace("e7 ->", "  [Q P P]\ne7 ->")));
    assert!(diagram.ansi().to_string().starts_with("  [n p]\n8 "));

    let flipped = Diagram::new(Board::EMPTY).bottom(Color::Black).coordinates(false);
    let text = flipped.pockets(pieces("r")).unicode().to_string();
    assert!(text.starts_with("[]\n · ") && text.ends_with(" ·\n[♜]\n"));
}

#[test]
fn svg_draws_any_placement_with_its_pockets() {
    let horde: Board = "8/8/8/1PP2PP1/PPPPPPPP/PPPPPPPP/PPPPPPPP/PPPPPPPP".parse().unwrap();
    let held = format!("QNN{}", "p".repeat(300));
    let svg = Diagram::new(horde).pockets(pieces(&held)).svg().to_string();
    let document = roxmltree::Document::parse(&svg).unwrap();
    assert_eq!(document.root_element().attribute("viewBox"), Some("-44 -144 888 1088"));

    let tagged = |name| document.descendants().filter(move |node| node.has_tag_name(name));
    let places: Vec<_> = tagged("g").filter_map(|node| node.attribute("transform")).collect();
    assert_eq!(places[..3], ["translate(0 -144)", "translate(0 844)", "translate(133 844)"]);
    assert_eq!((places.len(), tagged("circle").count()), (3 + 36, 2));
}

#[test]
fn a_board_with_turn_and_check_is_the_diagram_of_its_position() {
    let position: Position = "R3k3/8/8/8/8/8/8/4K3 b - - 0 1".parse().unwrap();
    assert_eq!(
        Diagram::new(*position.board()).turn(Color::Black).check(E8),
        Diagram::of(&position)
    );
}

proptest! {
    #![proptest_config(property_config(50))]

    #[test]
    fn svg_is_well_formed_and_has_each_piece_on_its_square(
        position in strategy::position(),
        bottom in strategy::color(),
    ) {
        let svg = Diagram::of(&position)
            .bottom(bottom)
            .arrow(A1, A1, Tint::Blue)
            .arrow(H8, A2, Tint::Red)
            .route([A1, B3])
            .svg()
            .to_string();
        let document = roxmltree::Document::parse(&svg).unwrap();
        assert!(!svg.contains("<text") && !svg.contains("NaN"));
        assert_eq!(
            document.descendants().filter(|node| node.has_tag_name("g")).count(),
            position.board().occupied().len()
        );
        for (square, piece) in position.board().pieces() {
            let (file, rank) = (square.file().index(), square.rank().index());
            let (x, y) = if bottom == Color::White { (file, 7 - rank) } else { (7 - file, rank) };
            let alone = piece_svg(piece).to_string();
            assert!(
                svg.contains(
                    &alone
                        .lines()
                        .nth(1)
                        .unwrap()
                        .replace("(0 0)", &format!("({} {})", 100 * x, 100 * y))
                )
            );
        }
    }
}
