//! Writing a review into its game.
//!
//! A move that is remarked on gets a command such as `[%review $4 d1d2]`, which lists the glyph and
//! the first move of the variation that were added. By that a later review takes them back.

use xadrez_board::{Color, Position, Score};
use xadrez_notation::{MoveReader, MoveWriter, Nag};
use xadrez_pgn::{Cursor, Evaluation, Game, Node};

use crate::{Mark, Review, ReviewedMove};

const COMMAND: &str = "review";
/// Stands in the command if neither a glyph nor a variation was added.
const NOTHING: &str = "-";
const MISSED: &str = "Misses a mate in ";
const ALLOWED: &str = "Allows a mate in ";
/// A better line is cut to so many plies, unless it leads to mate.
const LINE_PLIES: usize = 8;

type Editor<'a> = Cursor<&'a mut Game>;

impl Review {
    /// Gives each ply but a mate its `%eval`, in place of any that it has. A bad move gets its glyph
    /// and a remark, and the better line as a variation; so does a missed mate, with a glyph only if
    /// it lost enough. The tags `WhiteAccuracy`, `WhiteAverageLoss` and those of Black are set.
    ///
    /// The game's own comments, glyphs and variations stay: a move that has a glyph for its quality
    /// gets no second. What an earlier review added is replaced, but for variations that were edited.
    /// If the game is not the one that was reviewed, only the plies that the two share are annotated.
    pub fn annotate(&self, game: &mut Game) {
        let mut cursor = game.cursor_mut();
        for side in Color::ALL {
            let name = if side == Color::White { "White" } else { "Black" };
            let accuracy = self.accuracy(side).map(|value| ("Accuracy", format!("{value:.1}")));
            let loss = self.average_loss(side).map(|value| ("AverageLoss", format!("{value:.0}")));
            for (figure, value) in accuracy.into_iter().chain(loss) {
                // Only a tag's name can be refused.
                _ = cursor.tags_mut().insert(&format!("{name}{figure}"), &value);
            }
        }
        for reviewed in self.moves() {
            let is_next = cursor.node().next().and_then(|next| next.ply()) == Some(reviewed.ply);
            if !is_next || *cursor.position() != reviewed.position {
                break;
            }
            cursor.forward();
            take_back(&mut cursor, &reviewed.position);
            if reviewed.mark().is_some() || reviewed.missed_mate().is_some() {
                remark(&mut cursor, reviewed);
            }
            cursor.set_evaluation(evaluation(reviewed.after, !reviewed.position.turn()));
        }
    }
}

/// `%eval` is for White, and has no form for a side that has been mated.
fn evaluation(score: Score, turn: Color) -> Option<Evaluation> {
    let score = score.for_white(turn).filter(|&score| score != Score::Mate(0))?;
    Some(Evaluation { score, depth: None })
}

fn sentence(mark: Mark) -> &'static str {
    match mark {
        Mark::Inaccuracy => "Inaccuracy.",
        Mark::Mistake => "Mistake.",
        Mark::Blunder => "Blunder.",
    }
}

fn remark(cursor: &mut Editor, reviewed: &ReviewedMove) {
    let mut added = Vec::new();
    let nags = cursor.node().nags().to_vec();
    let is_judged = nags.iter().any(|nag| (Nag::GOOD..=Nag::DUBIOUS).contains(nag));
    if let Some(mark) = reviewed.mark().filter(|_| !is_judged) {
        cursor.set_nags(&[&[mark.nag()], &nags[..]].concat());
        added.push(format!("${}", mark.nag().0));
    }
    added.extend(add_variation(cursor, reviewed));

    let sentences = [
        reviewed.mark().map(|mark| sentence(mark).into()),
        reviewed.missed_mate().map(|moves| format!("{MISSED}{moves}.")),
        reviewed.allowed_mate().map(|moves| format!("{ALLOWED}{moves}.")),
    ];
    let text = sentences.into_iter().flatten().collect::<Vec<_>>().join(" ");
    let added = if added.is_empty() { NOTHING.into() } else { added.join(" ") };
    cursor.add_comment(&format!("{text} [%{COMMAND} {added}]"));
}

/// Returns its first move, unless the game has a variation that begins so.
fn add_variation(cursor: &mut Editor, reviewed: &ReviewedMove) -> Option<String> {
    let (played, &first) = (cursor.node().id(), reviewed.best_line().first()?);
    if cursor.node().parent()?.children().any(|node| node.ply() == Some(first.into())) {
        return None;
    }
    let length =
        if matches!(reviewed.best_score(), Score::Mate(1..)) { usize::MAX } else { LINE_PLIES };
    cursor.back();
    for (index, &mv) in reviewed.best_line().iter().take(length).enumerate() {
        // The line was checked when it was assessed.
        _ = cursor.play(mv);
        if index == 0 {
            let after = match reviewed.best_score() {
                Score::Mate(moves @ 1..) => Score::Mate(moves - 1),
                score => score,
            };
            cursor.set_evaluation(evaluation(after, reviewed.position.turn()));
        }
    }
    _ = cursor.go_to(played);
    Some(MoveWriter::UCI.write(&reviewed.position, first).to_string())
}

/// Removes what an earlier review added to the ply at the cursor, which was played in `before`.
fn take_back(cursor: &mut Editor, before: &Position) {
    let node = cursor.node();
    let Some((_, added)) = node.commands().find(|command| command.0 == COMMAND) else { return };
    let (played, mut nags, mut variation) = (node.id(), node.nags().to_vec(), None);
    for word in added.split_whitespace() {
        nags.retain(|nag| word.parse::<Nag>().ok() != Some(*nag));
        if let Ok(ply) = MoveReader::new().read(before, word) {
            let mut others = node.parent().into_iter().flat_map(|parent| parent.children().skip(1));
            variation = others
                .find(|head| head.ply() == Some(ply) && is_unedited(*head))
                .map(|head| head.id());
        }
    }
    cursor.set_nags(&nags);
    cursor.edit_comments(without_remark);
    if variation.is_some_and(|head| cursor.go_to(head)) {
        cursor.delete();
        _ = cursor.go_to(played);
    }
}

fn is_unedited(head: Node) -> bool {
    std::iter::successors(Some(head), Node::next).all(|node| {
        node.text().is_empty()
            && node.commands().all(|command| command.0 == "eval")
            && node.comments_before().is_empty()
            && node.nags().is_empty()
            && node.children().count() <= 1
    })
}

/// Other programs join comments, so the remark may stand amid the game's own text.
fn without_remark(comment: &str) -> String {
    let parts = comment.split_once(&format!("[%{COMMAND} "));
    let Some((mut own, (_, rest))) =
        parts.and_then(|(own, rest)| Some((own, rest.split_once(']')?)))
    else {
        return comment.into();
    };
    for lead in [ALLOWED, MISSED] {
        let numberless = own
            .trim_end()
            .strip_suffix('.')
            .map(|text| text.trim_end_matches(|c: char| c.is_ascii_digit()));
        own = numberless.and_then(|text| text.strip_suffix(lead)).unwrap_or(own);
    }
    let unmarked =
        Mark::ALL.into_iter().find_map(|mark| own.trim_end().strip_suffix(sentence(mark)));
    format!("{}{rest}", unmarked.unwrap_or(own))
}
