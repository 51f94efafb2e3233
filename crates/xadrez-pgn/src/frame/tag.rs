//! The tag section.

use std::ops::Range;

use super::{Framer, plain_tags, starts_tag};
use crate::{encoding::decode_value, error::Fault};

/// Where a tag's name and value lie.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct TagSpan {
    pub(crate) name: Range<usize>,
    pub(crate) value: Range<usize>,
    /// Whether the value has a backslash.
    pub(crate) is_escaped: bool,
    pub(crate) is_repaired: bool,
}

pub(super) fn is_quote(c: char) -> bool {
    matches!(c, '"' | '“' | '”' | '„')
}

#[inline]
pub(crate) fn is_name_char(c: char) -> bool {
    c.is_ascii_alphanumeric() || "_+#=:-./".contains(c) || c.is_alphabetic()
}

impl Framer<'_> {
    /// Reads the tags of one game, and sets where its movetext starts.
    #[inline]
    pub(super) fn tag_section(&mut self, tags: &mut Vec<TagSpan>) {
        let limits = self.options.limits;
        let mut at = plain_tags::read_tags(self.scanner.bytes, self.frame.start, &limits, tags);
        let mut first_comment = None;
        loop {
            let next = self.scanner.skip_space(at);
            self.frame.movetext = first_comment.unwrap_or(next);
            at = match self.scanner.byte(next) {
                Some(b'[') if self.scanner.byte(next + 1) != Some(b'%') => {
                    let parsed = self.any_tag(next);
                    if parsed
                        .as_ref()
                        .is_some_and(|(tag, _)| self.begins_new_game(tag, tags, at..next))
                    {
                        return;
                    }
                    self.frame.skipped = self.frame.skipped.or(first_comment.take());
                    let Some((tag, end)) = parsed else {
                        self.fail(Fault::MalformedTag, next);
                        at = self.skip_bad_tag(next);
                        continue;
                    };
                    if tag.name.len() + tag.value.len() > limits.tag_length {
                        self.fail(Fault::TagLength(limits.tag_length), next);
                    } else if tags.len() == limits.tag_count {
                        self.fail(Fault::TagCount(limits.tag_count), next);
                    } else {
                        tags.push(tag);
                    }
                    end
                }
                Some(b'%') if self.starts_line(next) => self.scanner.line_end(next),
                Some(b';') => {
                    first_comment.get_or_insert(next);
                    self.scanner.line_end(next)
                }
                Some(b'{') => {
                    first_comment.get_or_insert(next);
                    let Ok(end) = self.comment(next) else { return };
                    end
                }
                _ => return,
            };
        }
    }

    /// A game without moves is followed at once by the next game's tags. Only a name that comes
    /// again tells: after a blank line, or `Event` after `Result`.
    #[inline]
    fn begins_new_game(&self, tag: &TagSpan, earlier: &[TagSpan], gap: Range<usize>) -> bool {
        let bytes = self.scanner.bytes;
        let name = &bytes[tag.name.clone()];
        let has = |name: &[u8]| earlier.iter().any(|tag| &bytes[tag.name.clone()] == name);
        let has_blank_line = || {
            let count = |end: u8| bytes[gap.clone()].iter().filter(|&&byte| byte == end).count();
            gap.len() > 1 && (count(b'\n') > 1 || count(b'\r') > 1)
        };
        (name == b"Event" && has(b"Result") || has_blank_line()) && has(name)
    }

    /// The value runs to the first quote and bracket that the line end, another tag or movetext
    /// follows. Failing that, it ends at the first quote and bracket, even if that quote is escaped.
    fn any_tag(&self, open: usize) -> Option<(TagSpan, usize)> {
        let scanner = &self.scanner;
        let name_start = scanner.skip_blanks(open + 1);
        let name = name_start..scanner.skip_while(name_start, is_name_char);
        let (opening, value_start) = scanner.char(scanner.skip_blanks(name.end))?;
        // Decoded as a whole, a name of mixed encodings may hold other characters.
        let is_name = !name.is_empty()
            && decode_value(&scanner.bytes[name.clone()]).chars().all(is_name_char);
        (is_quote(opening) && is_name).then_some(())?;

        let (mut is_escaped, mut is_repaired) = (false, opening != '"');
        let (mut first_close, mut escaped_close) = (None, None);
        let mut at = value_start;
        while let Some((c, mut next)) = scanner.char(at).filter(|&(c, _)| !matches!(c, '\n' | '\r'))
        {
            let closed_at = |quote: usize, after: usize| {
                let bracket = scanner.skip_blanks(after);
                let tag = TagSpan {
                    name: name.clone(),
                    value: value_start..quote,
                    is_escaped,
                    is_repaired,
                };
                (scanner.byte(bracket) == Some(b']')).then_some((tag, bracket + 1))
            };
            if c == '\\' {
                let escaped = scanner.byte(next).filter(|byte| matches!(byte, b'"' | b'\\'));
                if escaped == Some(b'"') {
                    escaped_close = closed_at(next, next + 1).or(escaped_close);
                }
                next += usize::from(escaped.is_some());
                is_escaped = true;
            } else if c == '"' || opening != '"' && is_quote(c) {
                if let Some((tag, end)) = closed_at(at, next) {
                    let follower = scanner.byte(scanner.skip_blanks(end));
                    if follower
                        .is_none_or(|byte| b"\n\r[{;*".contains(&byte) || byte.is_ascii_digit())
                    {
                        return Some((tag, end));
                    }
                    first_close.get_or_insert((tag, end));
                }
                is_repaired = true;
            }
            at = next;
        }
        first_close.or(escaped_close.map(|(tag, end)| (TagSpan { is_repaired: true, ..tag }, end)))
    }

    /// Skips a malformed tag's line, and the next if it holds the rest of a tag that was wrapped.
    fn skip_bad_tag(&self, open: usize) -> usize {
        let scanner = &self.scanner;
        let end = scanner.line_end(open);
        let Some(next) = scanner.after_line_end(end).map(|next| scanner.skip_blanks(next)) else {
            return end;
        };
        let next_end = scanner.line_end(next);
        let is_rest = scanner.bytes[next..next_end].trim_ascii_end().ends_with(b"]")
            && !starts_tag(scanner, next);
        if is_rest { next_end } else { end }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        ReadOptions,
        frame::{Frame, Scanner},
    };

    #[test]
    fn the_shortcut_reads_tags_as_the_general_reader_does() {
        const PARTS: [&str; 9] = ["\"", "]", "\"]", "\\", " ", "\t", "é", "[", "\r"];
        let (mut random, options, mut taken) = (fastrand::Rng::with_seed(1), ReadOptions::new(), 0);
        for _ in 0..50_000 {
            let (name, value) = ("N".repeat(random.usize(..40)), "v".repeat(random.usize(..140)));
            let mut text = format!("[{name} \"{value}\"]\n{:132}", "");
            if random.bool() {
                text.insert_str(random.usize(1..text.len() - 131), random.choice(PARTS).unwrap());
            }
            let mut tags = Vec::new();
            let end = plain_tags::read_tags(text.as_bytes(), 0, &options.limits, &mut tags);
            let scanner = Scanner::new(text.as_bytes());
            let framer = Framer { scanner, options: &options, frame: Frame::default() };
            if let Some(tag) = tags.pop() {
                assert_eq!(framer.any_tag(0), Some((tag, end)), "{text:?}");
                taken += 1;
            }
        }
        assert!(taken > 15_000);
    }
}
