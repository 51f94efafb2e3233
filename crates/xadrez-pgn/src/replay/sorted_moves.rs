//! Sorting the moves of a game into its lines, without playing them.

use std::ops::Range;

use xadrez_notation::{Token, TokenKind};

use super::{Movetext, repair::Repairs};

/// The main line fails at its first unknown word. What follows serves only to rank the suggestions.
const MOST_UNKNOWN_WORDS: usize = 8;

pub(super) struct SortedMoves<'a> {
    moves: Vec<Token<'a>>,
    /// Each line's offset after its opening bracket, 0 for the main line, and its part of `moves`.
    lines: Vec<(usize, Range<usize>)>,
}

impl<'a> SortedMoves<'a> {
    pub(super) fn new(movetext: &Movetext<'a>, mut repairs: Repairs<'a>) -> Self {
        let (mut moves, mut lines, mut unknown_words) = (Vec::new(), vec![(0, 0..0)], 0);
        // The moves of the lines that are open, and for each its index and first move.
        let (mut pending, mut open) = (Vec::with_capacity(160), vec![(0, 0)]);
        let mut tokens = movetext.tokens();
        while let Some(&(line, first)) = open.last() {
            // The replay reports the faults of structure at which this stops.
            let is_too_deep = open.len() - 1 > movetext.record.options.limits.nesting;
            let token = if is_too_deep { None } else { repairs.next(&mut tokens) };
            let ends_line = match token.map(|(token, _)| token) {
                Some(token @ Token { kind: TokenKind::Move(_) | TokenKind::Unknown, .. }) => {
                    unknown_words += usize::from(line == 0 && token.kind == TokenKind::Unknown);
                    pending.push(token);
                    unknown_words > MOST_UNKNOWN_WORDS
                }
                Some(Token { kind: TokenKind::VariationStart, span }) => {
                    open.push((lines.len(), pending.len()));
                    lines.push((span.end, 0..0));
                    false
                }
                Some(Token { kind: TokenKind::Result(_) | TokenKind::Verdict(_), .. }) => line == 0,
                Some(token) => token.kind == TokenKind::VariationEnd,
                None => true,
            };
            if ends_line {
                open.pop();
                let start = moves.len();
                if start == 0 && line == 0 {
                    std::mem::swap(&mut moves, &mut pending);
                } else {
                    moves.extend(pending.drain(first..));
                }
                lines[line].1 = start..moves.len();
            }
        }
        Self { moves, lines }
    }

    /// The moves of the line that begins at an offset.
    pub(super) fn line(&self, offset: usize) -> &[Token<'a>] {
        let index = self.lines.binary_search_by_key(&offset, |&(start, _)| start);
        index.map_or(&[], |index| &self.moves[self.lines[index].1.clone()])
    }
}
