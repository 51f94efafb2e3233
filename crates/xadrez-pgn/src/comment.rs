//! The white space of comments.

use std::borrow::Cow;

/// What parts the paragraphs of a comment in a tree.
pub(crate) const PARAGRAPH_BREAK: &str = "\n\n";

/// Whether a run of white space holds a whole empty line. CR CR LF, which a second conversion of
/// line ends leaves, is one line end.
pub(crate) fn has_blank_line(space: &[u8]) -> bool {
    let count = |end: u8| space.iter().filter(|&&byte| byte == end).count();
    match count(b'\n') {
        0 => count(b'\r') > 1,
        feeds => feeds > 1,
    }
}

/// A comment with each run of white space as one space, so that wrapping lines does not change it,
/// or as one blank line if it has any; `None` if nothing is left.
///
/// A comment that holds a brace becomes one paragraph, as only so can it be written and read back.
pub(crate) fn normalize_comment(text: &str) -> Option<Cow<'_, str>> {
    let trimmed = text.trim_ascii();
    let is_plain = |pair: &[u8]| matches!(pair[1], b' '..=b'~') & (pair != b"  ");
    if trimmed.starts_with(|c: char| c.is_ascii_graphic())
        && trimmed.as_bytes().windows(2).all(is_plain)
    {
        return Some(trimmed.into());
    }
    let is_space = |c: char| c.is_whitespace() || c.is_control();
    let has_paragraphs = !text.contains(['{', '}']);
    let (mut comment, mut rest) = (String::with_capacity(text.len()), text);
    while let Some(start) = rest.find(|c| !is_space(c)) {
        let (space, words) = rest.split_at(start);
        if !comment.is_empty() {
            let is_break = has_paragraphs && has_blank_line(space.as_bytes());
            comment.push_str(if is_break { PARAGRAPH_BREAK } else { " " });
        }
        let word;
        (word, rest) = words.split_at(words.find(is_space).unwrap_or(words.len()));
        comment.push_str(word);
    }
    (!comment.is_empty()).then_some(comment.into())
}
