//! Runs of moves, and how each stands on the page.
//!
//! A run is consecutive moves with nothing between them but numbers, glyphs and punctuation.
//! Plies are counted from 0, which is White's first move.

mod brackets;
mod scan;
mod slips;

use std::ops::Range;

use xadrez_notation::{MoveReader, Nag, Notation, Spelling, Token, TokenKind};

use crate::{
    ending::Ending,
    page::Page,
    sentence::{self, Mood},
};
use brackets::Brackets;
pub(crate) use scan::footnote_mark;

/// A move as it is printed.
#[derive(Clone, Debug)]
pub(crate) struct Printed {
    /// `None` if it only looks like a move.
    pub(crate) spelling: Option<Spelling>,
    pub(crate) span: Range<usize>,
    /// With its number and glyphs.
    pub(crate) whole: Range<usize>,
    pub(crate) nags: Vec<Nag>,
    /// Whether a slip of the typist had to be passed over.
    pub(crate) is_mended: bool,
}

impl Printed {
    pub(crate) fn token(&self) -> Token<'static> {
        let kind = self.spelling.map_or(TokenKind::Unknown, TokenKind::Move);
        Token { kind, span: self.span.clone() }
    }
}

/// How far a run is set apart from the prose. A game's moves are set further apart than its notes'.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Level {
    /// Within a sentence.
    Mention,
    /// At the start of a line, where a sentence goes on from it.
    Subject,
    /// Between sentences.
    Standing,
    /// At the start of a line, with a stop or another sentence after it.
    Leading,
    /// On lines of its own.
    Displayed,
    /// Indented as well, or in bold.
    Marked,
}

#[derive(Clone, Debug)]
pub(crate) struct Run {
    /// There is at least one.
    pub(crate) moves: Vec<Printed>,
    /// That of the first move, if a number in or before the run tells it.
    pub(crate) ply: Option<usize>,
    /// Whether the first move has a number without an ellipsis, as some books give Black's too.
    pub(crate) has_plain_number: bool,
    pub(crate) repeats_numbers: bool,
    pub(crate) block: usize,
    /// Where the innermost brackets around it open and close.
    pub(crate) bracket: Option<(usize, usize)>,
    /// The run before it in its block and bracket, if no word stands between them outside brackets.
    pub(crate) follows: Option<usize>,
    pub(crate) begins_sentence: bool,
    /// Whether a sentence goes on from it.
    pub(crate) is_open: bool,
    pub(crate) level: Level,
    pub(crate) mood: Mood,
    pub(crate) ending: Option<Ending>,
}

impl Run {
    pub(crate) fn start(&self) -> usize {
        self.moves[0].whole.start
    }

    pub(crate) fn end(&self) -> usize {
        self.moves[self.moves.len() - 1].whole.end
    }

    /// The ply after the last move.
    pub(crate) fn end_ply(&self) -> Option<usize> {
        self.ply.map(|ply| ply + self.moves.len())
    }

    /// The notation, with SAN for all that name squares by letter.
    pub(crate) fn family(&self) -> Option<Notation> {
        let notation = self.moves.iter().find_map(|printed| printed.spelling?.notation())?;
        Some(if matches!(notation, Notation::Long | Notation::Coordinate) {
            Notation::San
        } else {
            notation
        })
    }
}

/// Every run of the page, in order.
pub(crate) fn find(page: &Page, reader: &MoveReader) -> Vec<Run> {
    let mut runs: Vec<Run> = Vec::new();
    let mut brackets = Brackets::new(page);
    for (index, block) in page.blocks.iter().enumerate().filter(|(_, block)| !block.is_pgn) {
        let text = &page.text[..block.span.end];
        // The last run at each depth of brackets.
        let mut latest: Vec<usize> = Vec::new();
        let mut at = block.span.start;
        while let Some(mut run) = scan::next_run(text, block.span.start, at, reader) {
            (at, run.block, run.bracket) = (run.end(), index, brackets.around(run.start()));
            while latest
                .pop_if(|other| runs[*other].bracket.is_some_and(|(_, end)| end <= run.start()))
                .is_some()
            {}
            let previous = latest.pop_if(|other| runs[*other].bracket == run.bracket);
            run.follows = previous.filter(|&previous| {
                brackets.skip(text, runs[previous].end(), &[',', ';', '.', ':']) >= run.start()
            });
            place(&mut run, &runs, page, &brackets, reader);
            latest.push(runs.len());
            runs.push(run);
        }
    }
    runs
}

/// Fills in what the text around a run tells.
fn place(run: &mut Run, earlier: &[Run], page: &Page, brackets: &Brackets, reader: &MoveReader) {
    let block = &page.blocks[run.block];
    let text = &page.text[..block.span.end];
    let previous = run.follows.map(|index| &earlier[index]);
    // What goes on without a stop is in the same sentence.
    let joined = previous.filter(|previous| {
        let last = &previous.moves[previous.moves.len() - 1];
        !text[last.span.clone()].ends_with('.') && !text[previous.end()..].starts_with('.')
    });
    run.ply = run.ply.or_else(|| joined?.end_ply().filter(|ply| ply % 2 == 1));
    let continued = joined.filter(|previous| previous.end_ply() == run.ply && run.ply.is_some());

    let before = text[block.span.start..run.start()].trim_end_matches([' ', '\n', '\t', '|']);
    let begins_line = before.len() <= 6 && pattern!(r"^(?:[-–•*]|\(?[a-z]\))?$").is_match(before);
    run.begins_sentence = match continued {
        Some(previous) => previous.begins_sentence,
        None => {
            begins_line
                || previous.is_some()
                || sentence::ends_sentence(before)
                || before.ends_with('}')
        }
    };

    run.ending = Ending::after(page, run, reader);
    let rest = &text[brackets.skip(text, run.end(), &[])..];
    let next = rest.trim_start_matches([',', ';', ' ', '\n']);
    let ends_line = next.trim_start_matches(['.', '|', ' ']).is_empty()
        || run.ending.is_some_and(|ending| ending.end + 1 >= text.len());
    let is_dotted = text[..run.end()].ends_with('.');
    run.is_open = run.ending.is_none()
        && !is_dotted
        && sentence::is_small_word(next)
        && !scan::begins_move(next, reader);
    run.mood = match continued {
        Some(previous) if previous.mood == Mood::Supposed => Mood::Supposed,
        _ => {
            let lead = &page.text[..run.start()];
            let has_lead = !begins_line || lead.trim_end().ends_with(':');
            sentence::mood(if has_lead { lead } else { "" }, if run.is_open { rest } else { "" })
        }
    };

    let own = &text[run.start()..run.end()];
    let has_columns = own.contains("   ") || own.contains(['\t', '|']);
    let is_punctuated =
        !has_columns && (rest.starts_with(['.', ',', ';']) || own.contains([';', ',']));
    // Where no blank lines are left, a row may be as long as the wrapped lines around it.
    let fills_lines = run.begins_sentence
        && continued.is_none()
        && text[..run.start()].ends_with('\n')
        && (rest.is_empty()
            || text[run.end()..].starts_with('\n') && rest.starts_with(char::is_uppercase))
        && !is_punctuated;
    let is_bold = page.is_bold(run.moves[0].span.start);
    if is_bold {
        run.mood = Mood::Neutral;
    }
    run.level = match (begins_line, run.is_open) {
        _ if is_bold => Level::Marked,
        (true, _) if block.is_indented && (ends_line || has_columns) => Level::Marked,
        (true, _) if ends_line && !is_punctuated || has_columns => Level::Displayed,
        (true, false) => Level::Leading,
        (true, true) => Level::Subject,
        (false, false) if fills_lines => Level::Displayed,
        (false, false) if run.begins_sentence => Level::Standing,
        (false, _) => Level::Mention,
    };
    if let Some(previous) =
        continued.filter(|previous| !run.is_open && !page.is_bold(previous.moves[0].span.start))
    {
        run.level = run.level.max(previous.level);
    }
}
