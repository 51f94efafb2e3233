//! The ways in which books and people lay out a score.

/// A line of moves from White's first, as a name and a text for each layout.
pub fn book_layouts(moves: &[&str]) -> Vec<(&'static str, String)> {
    let lay_out =
        |white: &dyn Fn(usize, &str) -> String, black: &dyn Fn(usize, &str) -> String| -> String {
            moves
                .iter()
                .enumerate()
                .map(|(ply, text)| if ply % 2 == 0 { white } else { black }(ply / 2 + 1, text))
                .collect()
        };
    let numbered = lay_out(&|n, text| format!("{n}. {text} "), &|_, text| format!("{text} "));
    let wrapped = numbered
        .split(' ')
        .enumerate()
        .flat_map(|(i, word)| [word, if i % 11 == 10 { "\n" } else { " " }])
        .collect();
    vec![
        ("wrapped", wrapped),
        ("numbered", numbered),
        (
            "columns",
            lay_out(&|n, text| format!("{n:>3}. {text:<30}  "), &|_, text| format!("{text}\r\n")),
        ),
        ("running", lay_out(&|n, text| format!("{n}. {text}, "), &|_, text| format!("{text}; "))),
        ("bare numbers", lay_out(&|n, text| format!("{n} {text} "), &|_, text| format!("{text} "))),
        (
            "repeated numbers",
            lay_out(&|n, text| format!("{n}. {text} "), &|n, text| format!("{n}. {text}\n")),
        ),
        ("one a line", moves.join("\n")),
        ("no numbers", moves.join(" ")),
    ]
}
