//! Filling lines with words.

use xadrez_notation::movetext::is_space;

use crate::comment::PARAGRAPH_BREAK;

/// Movetext under way, as UTF-8. A word stays open, to be added to, until the next begins; only then is it
/// known whether it fits the line.
#[derive(Debug)]
pub(super) struct Lines<'a> {
    text: &'a mut Vec<u8>,
    width: usize,
    keeps_paragraphs: bool,
    /// Whether the whole text is, so that its bytes are its characters.
    is_ascii: bool,
    line_start: usize,
    word_start: usize,
    /// Whether the next word is joined to the open one, as after an opening bracket.
    is_glued: bool,
}

impl<'a> Lines<'a> {
    pub(super) fn new(text: &'a mut Vec<u8>, width: Option<usize>, keeps_paragraphs: bool) -> Self {
        text.clear();
        text.reserve(1024);
        Self {
            text,
            width: width.unwrap_or(usize::MAX),
            keeps_paragraphs,
            is_ascii: true,
            line_start: 0,
            word_start: 0,
            is_glued: false,
        }
    }

    /// Begins a word.
    #[inline]
    pub(super) fn word(&mut self, word: &str) {
        if !std::mem::take(&mut self.is_glued) {
            self.close_word();
            if self.text.len() > self.line_start {
                self.text.push(b' ');
            }
            self.word_start = self.text.len();
        }
        self.append(word);
    }

    /// Begins a word with the first `length` bytes of `ascii`, at most seven. Copying just so many
    /// would branch on the length, and often wrongly.
    #[inline(always)]
    pub(super) fn short_word(&mut self, mut ascii: u64, mut length: usize) {
        let text = &*self.text;
        // Usually the line is neither empty nor overfull, and the space can go with the word.
        if !self.is_glued && (text.len() - self.line_start).wrapping_sub(1) < self.width {
            self.word_start = text.len() + 1;
            (ascii, length) = (ascii << 8 | u64::from(b' '), length + 1);
        } else {
            self.word("");
        }
        let text = &mut *self.text;
        let end = text.len() + length;
        text.extend_from_slice(&ascii.to_le_bytes());
        text.truncate(end);
    }

    /// Adds to the open word.
    #[inline]
    pub(super) fn append(&mut self, text: &str) {
        self.is_ascii &= text.is_ascii();
        self.text.extend_from_slice(text.as_bytes());
    }

    /// Begins a word with a move number and its stop.
    #[inline(always)]
    pub(super) fn number(&mut self, number: u32) {
        if number >= 100 {
            return self.word(&format!("{number}."));
        }
        let digits = (number / 10) | (number % 10) << 8;
        let (text, is_short) = (u64::from(digits | u32::from_le_bytes(*b"00.\0")), number < 10);
        self.short_word(text >> (8 * u32::from(is_short)), 3 - usize::from(is_short));
    }

    /// A long run of brackets may be broken like any other words.
    pub(super) fn close_bracket(&mut self) {
        self.is_glued |= !self.text.ends_with(b"))))))))");
        self.word(")");
    }

    pub(super) fn glue_next(&mut self) {
        self.is_glued = true;
    }

    /// Writes a comment whose white space is normalised.
    pub(super) fn comment(&mut self, comment: &str) {
        // No comment has both.
        let mark =
            memchr::memchr2(b'}', b'\n', comment.as_bytes()).map(|at| comment.as_bytes()[at]);
        if mark == Some(b'}') {
            self.end_line();
            ["; ", comment, "\n"].into_iter().for_each(|part| self.append(part));
            (self.line_start, self.word_start) = (self.text.len(), self.text.len());
            return;
        }
        self.word("{");
        if mark.is_none() {
            self.paragraph(comment);
        } else if self.keeps_paragraphs {
            for (index, paragraph) in comment.split(PARAGRAPH_BREAK).enumerate() {
                if index > 0 {
                    self.begin_paragraph(paragraph);
                }
                self.paragraph(paragraph);
            }
        } else {
            self.paragraph(&comment.replace(PARAGRAPH_BREAK, " "));
        }
        self.append("}");
    }

    fn begin_paragraph(&mut self, paragraph: &str) {
        self.close_word();
        self.append(PARAGRAPH_BREAK);
        (self.line_start, self.word_start) = (self.text.len(), self.text.len());
        // Other programs would take the line for an escape or a tag.
        if paragraph.starts_with(['%', '[']) {
            self.append(" ");
        }
    }

    /// Adds words to the open one.
    fn paragraph(&mut self, words: &str) {
        let mut is_in_command = false;
        for (index, word) in words.split_ascii_whitespace().enumerate() {
            // At the start of a line, `%` would be an escape and `[` might be a tag.
            let is_command = word.starts_with("[%");
            match index {
                0 => {}
                _ if is_in_command || word.starts_with(['%', '[']) && !is_command => {
                    self.append(" ")
                }
                _ if word.starts_with(is_space) => self.append(" "),
                _ => self.word(""),
            }
            self.append(word);
            is_in_command = is_command && !word.contains(']');
        }
    }

    #[inline(always)]
    fn close_word(&mut self) {
        // Bytes are a quick upper bound on characters.
        if self.text.len() - self.line_start > self.width
            && self.word_start > self.line_start
            && (self.is_ascii || characters(&self.text[self.line_start..]) > self.width)
        {
            self.text[self.word_start - 1] = b'\n';
            self.line_start = self.word_start;
        }
    }

    pub(super) fn end_line(&mut self) {
        self.close_word();
        self.is_glued = false;
        if self.text.len() > self.line_start {
            self.text.push(b'\n');
        }
    }

    pub(super) fn as_bytes(&self) -> &[u8] {
        self.text
    }
}

#[inline(never)]
fn characters(utf8: &[u8]) -> usize {
    utf8.iter().filter(|&&byte| byte >> 6 != 0b10).count()
}
