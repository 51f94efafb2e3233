//! Finding the end of a game's movetext without reading its moves.

use xadrez_notation::TokenKind;

use super::{Framer, plain_movetext, starts_tag};
use crate::{encoding::decode_text, error::Fault};

impl Framer<'_> {
    /// The end of the movetext: after a result marker outside variations, or before the next tag.
    ///
    /// A marker in some rare spelling is not seen here. The game then runs on to the next tag, and
    /// the replay refuses any moves after the result.
    #[inline]
    pub(super) fn movetext(&mut self, mut at: usize) -> usize {
        let mut depth = 0_usize;
        loop {
            if self.options.limits.comment_length >= plain_movetext::LONGEST_COMMENT {
                at = plain_movetext::skip_movetext(self.scanner.bytes, at);
            }
            at = self.scanner.find(at, |byte| {
                matches!(
                    byte,
                    b'{' | b';' | b'[' | b'%' | b'*' | b'-' | b'/' | b'(' | b')' | 0x80..
                )
            });
            let Some((c, next)) = self.scanner.char(at) else { return at };
            at = match c {
                '{' => match self.comment(at) {
                    Ok(end) => end,
                    Err(end) => return end,
                },
                ';' => self.scanner.line_end(at),
                '%' if self.starts_line(at) => self.scanner.line_end(at),
                '[' if starts_tag(&self.scanner, at) => return at,
                '(' | ')' => {
                    depth = if c == '(' { depth + 1 } else { depth.saturating_sub(1) };
                    next
                }
                _ => match self.result_marker(at, c).filter(|_| depth == 0) {
                    Some(end) => return self.after_result(end),
                    None => next,
                },
            };
        }
    }

    /// The offset after the comment that opens at `open`, or as an error where an unclosed one ends.
    ///
    /// By the standard only a brace ends a comment, so one that is missing would swallow whole
    /// games. A tag at the start of a line therefore ends it, unless the next brace closes it.
    #[inline]
    pub(super) fn comment(&mut self, open: usize) -> Result<usize, usize> {
        let limit = self.options.limits.comment_length;
        let scanner = &self.scanner;
        let mut at = scanner.find_in_line(open + 1, b'}');
        while matches!(scanner.byte(at), Some(b'\n' | b'\r')) {
            let line = scanner.skip_space(at);
            if starts_tag(scanner, line) {
                let Some(close) = self.closing_brace(line, open.saturating_add(limit)) else {
                    self.fail(Fault::UnclosedComment, open);
                    return Err(line);
                };
                return Ok(close + 1);
            }
            at = scanner.find_in_line(line, b'}');
        }
        if at == scanner.bytes.len() {
            self.fail(Fault::UnclosedComment, open);
            return Err(at);
        }
        if at - open - 1 > limit {
            self.fail(Fault::CommentLength(limit), open);
        }
        Ok(at + 1)
    }

    /// The next brace up to the offset `last`, if it is a closing one.
    fn closing_brace(&self, from: usize, last: usize) -> Option<usize> {
        let bytes = self.scanner.bytes;
        let found =
            memchr::memchr2(b'{', b'}', bytes.get(from..bytes.len().min(last.saturating_add(1)))?);
        if found.is_none() && bytes.len() <= last {
            self.scanner.end();
        }
        found.map(|index| from + index).filter(|&brace| bytes[brace] == b'}')
    }

    /// The end of the result marker of which the character at `at` is the sign, if it is one.
    #[inline]
    fn result_marker(&self, at: usize, sign: char) -> Option<usize> {
        let scanner = &self.scanner;
        let start = match (sign, &scanner.bytes[..at]) {
            // A star that touches a word may be a footnote or emphasis.
            ('*', before) => {
                let touches = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'*';
                return (!before.last().copied().is_some_and(touches)
                    && !scanner.byte(at + 1).is_some_and(touches))
                .then_some(at + 1);
            }
            ('½', _) => at,
            (_, [.., b'0'..=b'9' | b'a'..=b'z' | b'A'..=b'Z' | b'-' | b'/' | b'$', _]) => {
                return None;
            }
            (_, [.., b'0' | b'1']) => at - 1,
            _ => return None,
        };
        for marker in [&b"1-0"[..], b"0-1", b"1/2-1/2"] {
            let end = start + marker.len();
            if scanner.starts_with(start, marker)
                && scanner.byte(end).is_none_or(|byte| byte.is_ascii_whitespace())
            {
                return Some(end);
            }
        }
        let bytes = scanner.line(start, 24);
        let text = decode_text(bytes);
        let token = self
            .options
            .moves
            .tokens(&text)
            .next()
            .filter(|token| matches!(token.kind, TokenKind::Result(_)))?;
        Some(start + crate::encoding::undecoded_offset(bytes, token.span.end))
    }

    /// Takes in the comments on the result's line, and up to two line ends.
    #[inline]
    pub(super) fn after_result(&mut self, mut at: usize) -> usize {
        loop {
            let next = self.scanner.skip_blanks(at);
            at = match self.scanner.byte(next) {
                Some(b'{') => match self.comment(next) {
                    Ok(end) => end,
                    Err(end) => return end,
                },
                Some(b';') => self.scanner.line_end(next),
                _ => {
                    let Some(first) = self.scanner.after_line_end(next) else { return next };
                    return self.scanner.after_line_end(first).unwrap_or(first);
                }
            };
        }
    }
}
