//! Markup within a line: emphasis, tags, page numbers, footnote numbers and marks of pictures.

use crate::source::Slice;

const PICTURE: &str = r"(?i:\[(?:illustration|diagram|image|figure)\b[^\]]{0,300}\]|<img\b[^>]{0,500}>|!\[[^\]]{0,300}\]\([^)]{0,500}\))";

pub(super) fn has_picture(line: &str) -> bool {
    pattern!(PICTURE).is_match(line)
}

/// A title in Markdown or HTML.
pub(super) fn is_title(line: &str) -> bool {
    pattern!(r"^\s*(?:#{1,6} |<[hH][1-6]\b)").is_match(line)
}

/// Gives the parts of a line that are text, and says of each whether it is bold.
pub(super) fn visit<'a>(line: Slice<'a>, mut part: impl FnMut(Slice<'a>, bool)) {
    let marks = pattern!(&[
        PICTURE,
        r"(?i:\*\*|__|</?(?:b|strong)>|\[/?b\])",
        r"(?i:</?(?:i|em|u|p|br|div|span|pre|code|a|h[1-6]|li|ul|ol|blockquote)\b[^<>]{0,500}>)",
        r"(?i:\[/?(?:i|u|pgn|code|quote|url|size|color|center|spoiler)(?:=[^\]]{0,300})?\])",
        r"\{\d{1,4}\} ?|\[(?i:pg|page) ?\d{1,4}\] ?|\[\^?\d{1,3}\]",
        // A terminal's colours.
        r"\x1b\[[\d;]{0,20}m",
        r"^\s*#{1,6} |/\*|\*/|[_*`\u{c}\u{ad}\u{feff}]",
    ]
    .join("|"));
    let (mut start, mut is_bold) = (0, false);
    for found in marks.find_iter(line.text) {
        let (before, after) = (&line.text[..found.start()], &line.text[found.end()..]);
        let touches = |side: Option<char>| side.is_some_and(char::is_alphanumeric);
        let sides = [before.chars().next_back(), after.chars().next()];
        let is_text = match found.as_str() {
            "_" => sides.into_iter().all(touches),
            // Alone, a star is a result.
            "*" => sides.into_iter().all(|side| side.is_none_or(char::is_whitespace)),
            _ => false,
        };
        if !is_text {
            part(line.split_at(found.start()).0.split_at(start).1, is_bold);
            start = found.end();
            is_bold ^= is_bold_mark(found.as_str());
        }
    }
    part(line.split_at(start).1, is_bold);
}

fn is_bold_mark(mark: &str) -> bool {
    let name = mark.trim_matches(['<', '>', '[', ']', '/']);
    ["**", "__", "b", "strong"].iter().any(|bold| bold.eq_ignore_ascii_case(name))
}
