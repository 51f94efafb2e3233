//! The ends of scores: result markers, and words such as "Resigns".

use xadrez_board::{Color, Outcome};

use crate::chars::{is_dash, strip_word};

/// What the closing words of a score say: "Resigns", "and wins", "White resigns", "Drawn game".
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Verdict(Says);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Says {
    Outcome(Outcome),
    SideToMoveLoses,
    Nothing,
}

impl Verdict {
    /// The result, given whose turn it is where the words stand; `None` for "etc." and the like.
    pub fn outcome(self, turn: Color) -> Option<Outcome> {
        match self.0 {
            Says::Outcome(outcome) => Some(outcome),
            Says::SideToMoveLoses => Some(Outcome::Win(!turn)),
            Says::Nothing => None,
        }
    }

    /// The closing words with which a text begins, to the end of their sentence, and the rest.
    pub(super) fn strip(text: &str) -> Option<(Self, &str)> {
        const LOSES: &[&str] = &[
            "resigns",
            "resigned",
            "resign",
            "loses",
            "lost",
            "abandonan",
            "abandona",
            "abandonam",
            "abandonnent",
            "abandonne",
            "abandon",
            "rinden",
            "rinde",
        ];
        const WINS: &[&str] =
            &["wins", "win", "won", "must win", "mates", "ganan", "gana", "ganham", "gagnent"];
        const DRAWS: &[&str] =
            &["drawn", "draws", "draw", "stalemate", "remis", "tablas", "empate", "nulle"];
        const FILLERS: &[&str] =
            &["and", "the", "game", "was", "is", "a", "y", "e", "et", "las", "as", "les", "partie"];
        let spaced = |rest| str::trim_start_matches(rest, [' ', '\u{a0}', ',']);

        let (mut rest, mut subject) = (text, None);
        for _ in 0..6 {
            let side = |words, color| strip_word(rest, words).map(|after| (after, Some(color)));
            let filler = strip_word(rest, FILLERS)
                .filter(|after| after.starts_with([' ', ',']))
                .map(|after| (after, subject));
            let white = side(&["white", "blancas", "brancas", "blancs"], Color::White);
            let Some(next) =
                filler.or(white).or(side(&["black", "negras", "pretas", "noirs"], Color::Black))
            else {
                break;
            };
            (rest, subject) = (spaced(next.0), next.1);
        }
        let wins = |winner: Option<Color>| {
            winner.map_or(Says::SideToMoveLoses, |color| Says::Outcome(Outcome::Win(color)))
        };
        let verbs = [
            (LOSES, wins(subject.map(|loser| !loser))),
            (WINS, wins(subject)),
            (DRAWS, Says::Outcome(Outcome::Draw)),
            (&["etc", "&c", "adjourned", "unfinished"], Says::Nothing),
        ];
        let (says, mut rest) =
            verbs.into_iter().find_map(|(words, says)| Some((says, strip_word(rest, words)?)))?;

        // "in three moves", "by perpetual check": plain words, but nothing that could be a move.
        loop {
            let word = spaced(rest);
            let after = word.trim_start_matches(char::is_lowercase);
            let is_count =
                rest.len() < text.len() && text[..text.len() - rest.len()].ends_with(" in");
            let after = if is_count {
                after.trim_start_matches(|c: char| c.is_ascii_digit())
            } else {
                after
            };
            if after.len() == word.len()
                || after.starts_with(|c: char| c.is_alphanumeric() || is_dash(c))
            {
                return Some((Self(says), rest.strip_prefix('.').unwrap_or(rest)));
            }
            rest = after;
        }
    }
}

/// The result marker with which a text begins, and the rest.
pub(super) fn strip_result(text: &str) -> Option<(Option<Outcome>, &str)> {
    if let Some(rest) = text.strip_prefix('*') {
        return Some((None, rest));
    }
    fn half_points(text: &str) -> Option<(u8, &str)> {
        let scores = [("1/2", 1), ("½", 1), ("0.5", 1), ("0,5", 1), ("1", 2), ("0", 0)];
        scores.into_iter().find_map(|(score, halves)| Some((halves, text.strip_prefix(score)?)))
    }
    let (white, after_white) = half_points(text)?;
    let link = after_white
        .strip_prefix(' ')
        .unwrap_or(after_white)
        .strip_prefix(|c| is_dash(c) || c == ':');
    let black = link
        .map(|rest| rest.trim_start_matches(is_dash))
        .and_then(|rest| half_points(rest.strip_prefix(' ').unwrap_or(rest)));
    let (outcome, rest) = match (white, black) {
        (2, Some((0, rest))) => (Outcome::Win(Color::White), rest),
        (0, Some((2, rest))) => (Outcome::Win(Color::Black), rest),
        (1, Some((1, rest))) => (Outcome::Draw, rest),
        (1, None) if link.is_none() && !text.starts_with('0') => (Outcome::Draw, after_white),
        _ => return None,
    };
    (!rest.starts_with(|c: char| c.is_alphanumeric() || is_dash(c)))
        .then_some((Some(outcome), rest))
}
