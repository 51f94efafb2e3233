//! Filling lines with words.

/// Movetext under way. A word stays open, to be added to, until the next begins; only then is it
/// known whether it fits the line.
#[derive(Debug)]
pub(super) struct Lines<'a> {
    text: &'a mut String,
    width: usize,
    line_start: usize,
    word_start: usize,
    /// Whether the next word is joined to the open one, as after an opening bracket.
    is_glued: bool,
}

impl<'a> Lines<'a> {
    pub(super) fn new(text: &'a mut String, width: Option<usize>) -> Self {
        text.clear();
        text.reserve(1024);
        Self {
            text,
            width: width.unwrap_or(usize::MAX),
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
                self.text.push(' ');
            }
            self.word_start = self.text.len();
        }
        self.text.push_str(word);
    }

    /// Adds to the open word.
    #[inline]
    pub(super) fn append(&mut self, text: &str) {
        self.text.push_str(text);
    }

    #[inline]
    pub(super) fn number(&mut self, number: u32) {
        self.word("");
        for power in (0..=number.checked_ilog10().unwrap_or(0)).rev() {
            self.text.push(char::from(b'0' + (number / 10_u32.pow(power) % 10) as u8));
        }
    }

    /// A long run of brackets may be broken like any other words.
    pub(super) fn close_bracket(&mut self) {
        self.is_glued |= !self.text.ends_with("))))))))");
        self.word(")");
    }

    pub(super) fn glue_next(&mut self) {
        self.is_glued = true;
    }

    /// Writes a comment whose white space is single spaces.
    pub(super) fn comment(&mut self, comment: &str) {
        if comment.contains('}') {
            self.end_line();
            self.text.extend(["; ", comment, "\n"]);
            (self.line_start, self.word_start) = (self.text.len(), self.text.len());
            return;
        }
        self.word("{");
        let mut is_in_command = false;
        for (index, word) in comment.split(' ').enumerate() {
            // At the start of a line, `%` would be an escape and `[` might be a tag.
            let is_command = word.starts_with("[%");
            match index {
                0 => {}
                _ if is_in_command || word.starts_with(['%', '[']) && !is_command => {
                    self.append(" ")
                }
                _ if word.starts_with(crate::frame::is_space) => self.append(" "),
                _ => self.word(""),
            }
            self.append(word);
            is_in_command = is_command && !word.contains(']');
        }
        self.append("}");
    }

    #[inline]
    fn close_word(&mut self) {
        // Bytes are a quick upper bound on characters.
        if self.text.len() - self.line_start > self.width
            && self.word_start > self.line_start
            && self.text[self.line_start..].chars().nth(self.width).is_some()
        {
            self.text.replace_range(self.word_start - 1..self.word_start, "\n");
            self.line_start = self.word_start;
        }
    }

    pub(super) fn end_line(&mut self) {
        self.close_word();
        self.is_glued = false;
        if self.text.len() > self.line_start {
            self.text.push('\n');
        }
    }

    pub(super) fn as_str(&self) -> &str {
        self.text
    }
}
