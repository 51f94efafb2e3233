//! Animations, read back as a player of SMIL would.

use std::time::Duration;

use proptest::proptest;
use roxmltree::{Document, Node};
use xadrez_board::Color;
use xadrez_diagram::{Animation, Diagram};
use xadrez_testkit::{property_config, strategy};

/// The value that a group's animation of that kind has last passed, at a part of the whole time.
fn value_at<'a>(group: Node<'a, '_>, kind: &str, time: f64) -> Option<&'a str> {
    let animation = group.children().find(|child| child.has_tag_name(kind))?;
    let list = |name| animation.attribute(name).unwrap().split(';');
    let times: Vec<f64> = list("keyTimes").map(|time| time.parse().unwrap()).collect();
    assert!(times.is_sorted() && times[0] == 0.0 && times.len() == list("values").count());
    list("values").nth(times.iter().rposition(|&key| key <= time)?)
}

/// Each piece that is seen, with its corner.
fn pieces_at(svg: &Document, time: f64) -> Vec<([i32; 2], String)> {
    let pair = |text: &str| -> [i32; 2] {
        let (x, y) =
            text.trim_start_matches("translate(").trim_end_matches(')').split_once(' ').unwrap();
        [x, y].map(|number| number.parse().unwrap())
    };
    let mut pieces = Vec::new();
    for piece in
        svg.descendants().filter(|it| it.has_tag_name("g") && it.has_attribute("transform"))
    {
        let group = piece.parent().unwrap();
        if value_at(group, "animate", time) != Some("none") {
            let [x, y] = pair(piece.attribute("transform").unwrap());
            let [right, down] = value_at(group, "animateTransform", time).map_or([0, 0], pair);
            let shape = &svg.input_text()[piece.first_child().unwrap().range()];
            pieces.push(([x + right, y + down], shape.to_owned()));
        }
    }
    pieces.sort();
    pieces
}

proptest! {
    #![proptest_config(property_config(32))]

    #[test]
    fn each_step_shows_the_pieces_of_its_diagram(game in strategy::game(100), millis in 0..3_000_u64) {
        let mut diagrams: Vec<_> = game.positions().map(|position| Diagram::of(&position)).collect();
        for (diagram, (_, mv)) in diagrams[1..].iter_mut().zip(game.steps()) {
            *diagram = diagram.clone().last_move(mv.from(), mv.to());
        }
        let first = Animation::new(diagrams[0].clone().bottom(Color::Black));
        let animation = diagrams[1..].iter().cloned().fold(first, Animation::then);
        let text = animation.step(Duration::from_millis(millis)).svg().to_string();
        let (svg, steps) = (Document::parse(&text).unwrap(), diagrams.len() as f64 + 2.0);
        for (index, diagram) in diagrams.into_iter().enumerate() {
            let still = diagram.bottom(Color::Black).svg().to_string();
            let expected = pieces_at(&Document::parse(&still).unwrap(), 0.0);
            assert_eq!(pieces_at(&svg, (index as f64 + 0.25) / steps), expected);
        }
    }
}
