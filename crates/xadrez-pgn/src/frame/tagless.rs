//! Games without tags, as people paste them. Only their tokens tell where they begin and end.

use xadrez_notation::{Notation, Token, TokenKind};

use super::{Context, Frame, Framer, scanner::Scanner};
use crate::encoding::{decode_text, undecoded_offset};

/// More than the tokeniser ever looks ahead.
const MARGIN: usize = 512;

impl Framer<'_> {
    /// Whether the line at `at` is the start of a score rather than a heading.
    ///
    /// In doubt it is a score: that gives an error, where skipping it would lose a game.
    pub(super) fn starts_moves(&self, at: usize, context: Context) -> bool {
        let line = decode_text(self.scanner.line(at, MARGIN));
        let tokens: Vec<Token> = self.options.moves.tokens(&line).collect();
        let has = |token: &Token, test: fn(&char) -> bool| {
            line[token.span.clone()].chars().any(|c| test(&c))
        };
        // Words such as "de" and years such as 1851 are spelt like moves too.
        let is_shaped_like_move =
            |token: &Token| has(token, char::is_ascii_digit) && has(token, |c| c.is_alphabetic());
        let is_plain_move = |token: &&Token| match token.kind {
            TokenKind::Move(spelling) => {
                spelling.notation() == Some(Notation::Descriptive) || is_shaped_like_move(token)
            }
            _ => false,
        };
        let plain_moves = tokens.iter().filter(is_plain_move).count();
        let is_all_known = tokens.iter().all(|token| token.kind != TokenKind::Unknown);
        let is_stopped = |number: &Token| {
            line[number.span.clone()].ends_with('.') || line[number.span.end..].starts_with('.')
        };

        // `Sf3`, `e9` and `Kt.` may be misread or misprinted, but they are no heading.
        let looks_like_move = |token: &Token| {
            let word = line[token.span.clone()].trim_end_matches(['+', '#']).as_bytes();
            matches!(word, [.., b'a'..=b'h', b'0'..=b'9']) && word.len() < 12
        };
        let is_piece = |token: &Token| {
            ["P", "K", "Q", "R", "B", "N", "Kt"]
                .contains(&line[token.span.clone()].trim_end_matches('.'))
        };

        match &tokens[..] {
            [] => false,
            [Token { kind: TokenKind::Result(_), .. }] => !context.follows_tags,
            [number @ Token { kind: TokenKind::Number(_), .. }] => is_stopped(number),
            [number @ Token { kind: TokenKind::Number(_), .. }, next, ..] => {
                let is_odd_move = is_shaped_like_move(next) || is_piece(next);
                is_all_known && tokens.iter().any(|token| matches!(token.kind, TokenKind::Move(_)))
                    || plain_moves > 0
                    || is_stopped(number)
                        && (!matches!(next.kind, TokenKind::Unknown | TokenKind::Verdict(_))
                            || is_odd_move)
            }
            [Token { kind: TokenKind::Move(_), .. }, ..] if is_all_known => {
                line.contains(char::is_alphanumeric)
            }
            [first, ..] if is_plain_move(&first) || tokens.iter().all(looks_like_move) => true,
            // A move number may be glued to markup or a quote, as in `<p>1.d4 d5`.
            _ => {
                plain_moves
                    + tokens
                        .iter()
                        .filter(|token| {
                            token.kind == TokenKind::Unknown
                                && looks_like_move(token)
                                && line[token.span.clone()].contains("1.")
                        })
                        .count()
                    > 1
            }
        }
    }

    /// Where the game ends: as one with tags does, or earlier by [`end_by_tokens`](Self::end_by_tokens).
    ///
    /// The window grows from a fixed size, so a file of such games is not scanned whole for each.
    pub(super) fn tagless_end(&mut self) -> usize {
        let (start, bytes) = (self.frame.start, self.scanner.bytes);
        let mut size = 4 * MARGIN;
        loop {
            let window = &bytes[..bytes.len().min(start + size)];
            let mut inner =
                Framer { scanner: Scanner::new(window), options: self.options, frame: self.frame };
            let end = inner.movetext(start);
            let is_cut = inner.scanner.touched_end() && window.len() == start + size;
            if inner.scanner.touched_end() && !is_cut {
                self.scanner.end();
            }
            let early = self.end_by_tokens(&bytes[start..end]).map(|length| start + length);
            match early.filter(|&early| !is_cut || early + MARGIN < end) {
                Some(early) => {
                    self.frame = Frame {
                        fault: inner.frame.fault.filter(|&(_, at)| at < early),
                        ..self.frame
                    };
                    return early;
                }
                None if is_cut => size *= 2,
                None => {
                    self.frame = inner.frame;
                    return end;
                }
            }
        }
    }

    /// The offset of the first token of another game: a score that begins after the result or after
    /// words such as "Resigns", or move 1 coming round again.
    fn end_by_tokens(&self, bytes: &[u8]) -> Option<usize> {
        let text = decode_text(bytes);
        let mut tokens = self.options.moves.tokens(&text).pasted(true);
        let (mut plies, mut is_numbered, mut has_ended) = (0, false, false);
        while let Some(Token { kind, span }) = tokens.next() {
            let is_whites = || !text[span.start..].trim_start_matches(['1', ' ']).starts_with("..");
            let starts_line =
                || text[..span.start].trim_end_matches([' ', '\t']).ends_with(['\n', '\r']);
            let begins_game = match kind {
                TokenKind::Number(1) => has_ended || is_numbered && plies > 1 && is_whites(),
                TokenKind::Number(_) => has_ended && self.options.start.is_some(),
                TokenKind::Move(_) | TokenKind::Unknown => has_ended && starts_line(),
                _ => false,
            };
            match kind {
                _ if begins_game => return Some(undecoded_offset(bytes, span.start)),
                // Moves that carry on after the end stay in the game, and make it bad.
                TokenKind::Number(_) => (is_numbered, has_ended) = (true, false),
                TokenKind::Move(_) | TokenKind::Unknown => plies += 1,
                TokenKind::Result(_) | TokenKind::Verdict(_) => has_ended = true,
                TokenKind::VariationStart => drop(tokens.skip_variation()),
                _ => {}
            }
        }
        None
    }
}
