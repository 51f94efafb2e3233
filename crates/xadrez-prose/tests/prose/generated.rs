//! Random games, printed with notes that mention other legal moves.

use proptest::prelude::*;
use xadrez_board::{Move, Ply, Position};
use xadrez_notation::{MoveWriter, Notation, Origins};
use xadrez_prose::ProseReader;
use xadrez_testkit::{property_config, strategy};

use crate::support::{comment_words, movetext};

#[derive(Clone, Copy, Debug)]
enum Style {
    Table,
    Paragraphs,
    Lines,
    Running,
}

struct Printer {
    random: fastrand::Rng,
    writer: MoveWriter,
    text: String,
    /// The words of the notes, each of which is used once.
    words: Vec<String>,
}

impl Printer {
    fn word(&mut self) -> String {
        let letters = self
            .words
            .len()
            .to_string()
            .bytes()
            .map(|digit| char::from(digit - b'0' + b'i'))
            .collect::<String>();
        self.words.push(format!("word{letters}"));
        self.words[self.words.len() - 1].clone()
    }

    fn spell(&self, position: &Position, origins: &Origins, mv: Move, has_number: bool) -> String {
        let number = match (position.turn().index(), has_number) {
            (0, _) => format!("{}. ", position.fullmove_number()),
            (_, true) => format!("{}...", position.fullmove_number()),
            _ => String::new(),
        };
        format!("{number}{}", self.writer.write_with_origins(position, origins, mv))
    }

    /// A few random moves from a position.
    fn analysis(&mut self, (mut position, mut origins): (Position, Origins)) -> String {
        let mut moves = Vec::new();
        for index in 0..self.random.usize(1..5) {
            let Some(&mv) = self.random.choice(position.legal_moves().iter()) else { break };
            moves.push(self.spell(&position, &origins, mv, index == 0));
            position = position.play_unchecked(mv);
            origins.advance(mv);
        }
        moves.join(", ")
    }

    /// Sentences with analysis of the last move, of the next, or of an earlier one.
    fn note(&mut self, history: &[(Position, Origins)]) -> String {
        let sentences = (0..self.random.usize(1..4)).map(|_| {
            let back = self.random.choice([1, 2, 2, 2, 5]).unwrap();
            let moves = self.analysis(history[history.len().saturating_sub(back)]);
            match self.random.usize(..4) {
                0 => format!("So {} {}.", self.word(), self.word()),
                1 => format!("So {} {moves} {}.", self.word(), self.word()),
                2 => format!("So {} ({} {moves}) {}.", self.word(), self.word(), self.word()),
                _ => format!("So {} {} {moves}.", self.word(), self.word()),
            }
        });
        sentences.collect::<Vec<_>>().join(" ")
    }

    fn game(&mut self, moves: &[Move], style: Style) {
        let mut history = vec![(Position::START, Origins::new(&Position::START))];
        let mut follows_note = true;
        for (index, &mv) in moves.iter().enumerate() {
            let (position, mut origins) = history[index];
            let printed = self.spell(&position, &origins, mv, follows_note);
            self.text += &match style {
                Style::Table if index % 2 == 0 || follows_note => format!("\n    {printed:<24}"),
                Style::Table => format!("   {printed}"),
                _ if follows_note => printed,
                _ => format!(
                    "{} {printed}",
                    if self.writer.notation() == Notation::Descriptive { "," } else { "" }
                ),
            };
            origins.advance(mv);
            history.push((position.play_unchecked(mv), origins));
            follows_note = index >= 3 && index + 1 < moves.len() && self.random.usize(..4) == 0;
            if follows_note {
                let note = self.note(&history);
                self.text += &match style {
                    Style::Table => format!("\n\n{}\n", wrap(&note)),
                    Style::Paragraphs => format!("\n\n{note}\n\n"),
                    Style::Lines => format!("\n{note}\n"),
                    Style::Running => format!(" {note} "),
                };
            }
        }
    }
}

fn wrap(text: &str) -> String {
    let mut lines = vec![String::new()];
    for word in text.split(' ') {
        match lines.last_mut() {
            Some(line) if line.len() + word.len() < 66 => {
                *line = format!("{line} {word}").trim().into()
            }
            _ => lines.push(word.into()),
        }
    }
    lines.join("\n")
}

fn style() -> impl Strategy<Value = Style> {
    proptest::sample::select(vec![Style::Table, Style::Paragraphs, Style::Lines, Style::Running])
}

proptest! {
    #![proptest_config(property_config(400))]

    #[test]
    fn the_main_line_and_every_word_are_kept(
        game in strategy::game_from(Just(Position::START), 60),
        notation in proptest::sample::select(Notation::ALL),
        style in style(),
        is_wrapped: bool,
        seed: u64,
    ) {
        let moves: Vec<Move> = game.steps().map(|(_, mv)| mv).collect();
        prop_assume!(moves.len() >= 6);
        let mut printer = Printer { random: fastrand::Rng::with_seed(seed), writer: MoveWriter::new(notation), text: String::new(), words: Vec::new() };
        printer.game(&moves, style);
        let text = match style {
            Style::Paragraphs | Style::Running if is_wrapped => printer.text.split("\n\n").map(wrap).collect::<Vec<_>>().join("\n\n"),
            _ => printer.text,
        };
        let found = ProseReader::new().read(&text);
        let [Ok(found)] = &found[..] else { panic!("{:?} from\n{text}", found.iter().map(|one| one.as_ref().map(|one| movetext(one.game())).map_err(ToString::to_string)).collect::<Vec<_>>()) };
        prop_assert!(found.game().plies().eq(moves.iter().map(|&mv| Ply::Move(mv))), "{} from\n{text}", movetext(found.game()));
        let mut words = comment_words(found.game());
        words.retain(|word| word.starts_with("word"));
        prop_assert_eq!(words, printer.words, "{} from\n{}", movetext(found.game()), text);
    }

    #[test]
    fn no_text_causes_a_panic(parts in proptest::collection::vec(proptest::sample::select(vec![
        "1. ", "2. ", "1...", "2...", "3 ", "e4 ", "e5 ", "Nf3 ", "Nc6", "P-K4 ", "Kt - K B 3", "x", "é", "♘", "…", ". ", ", ", "(", ")", "{", "}", "[", "]",
        "\n", "\n\n", "    ", "\t", "|", "**", "_", "If ", "word ", "1-0", "Resigns", "(a) ", "GAME 1", "White: A. Black: B.", "[Event \"é\"]", "[Diagram]", "---", "> ", "\u{c}",
    ]), 0..60)) {
        for found in ProseReader::new().read(&parts.concat()).into_iter().flatten() {
            prop_assert_eq!(&found.game().to_string().parse::<xadrez_pgn::Game>().unwrap(), found.game());
        }
    }
}
