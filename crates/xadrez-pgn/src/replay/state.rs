//! What a replay knows, and what each token does to it.

use std::ops::Range;

use xadrez_board::{Color, Outcome, Ply, Position};
use xadrez_notation::{
    LineError, MoveReader, Notation, Origins, Token, TokenKind, Tokens, Verdict,
    internal::CommonToken,
};

use super::{Event, Replay, book::Book, start};
use crate::{
    Error, ErrorKind, Tag, Warning, WarningKind,
    error::{Cause, Fault},
    record::Framed,
};

pub(super) struct State<'a> {
    record: &'a Framed<'a>,
    text: &'a str,
    reader: &'a MoveReader,
    /// The last ply is played only when the next one comes, so a variation needs no earlier copy.
    pub(super) position: Position,
    last: Option<Ply>,
    pub(super) main_plies: usize,
    /// The lines around the open variation, each with the offset of its bracket.
    pub(super) outer: Vec<(Position, Ply, usize)>,
    pub(super) book: Option<Box<Book<'a>>>,
    /// Whether a move needs more than to be found legal: it is not so in the usual game.
    pub(super) needs_care: bool,
    longest_comment: usize,
    /// By how much the printed move numbers are ahead of the position's; `None` before the first.
    number_offset: Option<u32>,
    is_start_given: bool,
    /// Whether a move number has come since the last ply.
    pub(super) is_number_open: bool,
    result_tag: Option<Tag<'a>>,
    marker: Option<Option<Outcome>>,
    verdict: Option<Verdict>,
    pub(super) outcome: Option<Outcome>,
    pub(super) warnings: Vec<Warning>,
    pub(super) is_over: bool,
    suggests_languages: bool,
}

impl<'a> State<'a> {
    pub(super) fn new(
        record: &'a Framed<'a>,
        text: &'a str,
        reader: &'a MoveReader,
        suggests_languages: bool,
    ) -> Result<Self, Error> {
        let header = &record.header;
        if let Some((fault, at)) = header.frame.fault {
            return Err(record.error(fault, at));
        }
        let skipped =
            |place| Warning { kind: WarningKind::SkippedText, place, game: header.number };
        let mut warnings = Vec::from_iter(header.skipped.map(skipped));
        if let Some(at) = header.frame.skipped {
            warn(record, &mut warnings, WarningKind::SkippedText, || at)?;
        }
        let start = start::read(record, |kind, at| warn(record, &mut warnings, kind, || at))?;

        // The replay will fail at an unknown word, so nothing after one matters.
        let notation = reader.tokens(text).find_map(|token| match token.kind {
            TokenKind::Move(spelling) => spelling.notation(),
            TokenKind::Unknown => Some(Notation::San),
            _ => None,
        });
        let mut state = Self {
            record,
            text,
            reader,
            position: start.position,
            last: None,
            main_plies: 0,
            outer: Vec::new(),
            book: None,
            needs_care: reader.is_strict(),
            longest_comment: record.options.limits.comment_length,
            number_offset: None,
            is_start_given: start.is_given,
            is_number_open: false,
            result_tag: start.result,
            marker: None,
            verdict: None,
            outcome: None,
            warnings,
            is_over: false,
            suggests_languages,
        };
        if notation == Some(Notation::Descriptive) {
            let mut book = Box::new(Book::new(reader, text, record.options.limits.nesting));
            book.enter(&state.position).map_err(|error| state.bad_move(error))?;
            (state.book, state.needs_care) = (Some(book), true);
        }
        Ok(state)
    }

    /// Takes in a token of a game that needs no care. Not every token is an event.
    #[inline(always)]
    pub(super) fn common_token(
        &mut self,
        token: CommonToken<'a>,
        span: Range<usize>,
    ) -> Result<Option<Event<'a>>, Error> {
        match token {
            CommonToken::Move(mv) => {
                self.play_last();
                let Some(mv) = mv.find(&self.position) else {
                    return Err(self.refuse_move(span));
                };
                self.last = Some(mv.into());
                self.main_plies += usize::from(self.outer.is_empty());
                Ok(Some(Event::Ply(mv.into())))
            }
            CommonToken::Number(number) => self.number(number, span.start).map(|()| None),
            CommonToken::Comment(text) => self.comment(text, span.start).map(Some),
        }
    }

    #[inline(always)]
    fn number(&mut self, number: u32, at: usize) -> Result<(), Error> {
        self.is_number_open = true;
        let is_black_done = self.last.is_some() & (self.position.turn() == Color::Black);
        let due = self.position.fullmove_number().wrapping_add(is_black_done.into());
        let offset = number.wrapping_sub(due);
        if Some(offset) == self.number_offset { Ok(()) } else { self.renumber(offset, at) }
    }

    #[inline(always)]
    fn comment(&mut self, text: &'a str, at: usize) -> Result<Event<'a>, Error> {
        if text.len() > self.longest_comment {
            return Err(self.fail(Fault::CommentLength(self.longest_comment), at));
        }
        Ok(Event::Comment(text))
    }

    #[inline]
    pub(super) fn position_after(&self) -> Position {
        let mut position = self.position;
        self.last.inspect(|ply| ply.advance_unchecked(&mut position));
        position
    }

    #[inline(always)]
    fn play_last(&mut self) {
        self.is_number_open = false;
        if let Some(ply) = self.last {
            ply.advance_unchecked(&mut self.position);
        }
    }

    /// Takes in the next token whatever it is, or ends the game.
    #[inline(never)]
    pub(super) fn any_token(
        &mut self,
        tokens: &mut Tokens<'a>,
    ) -> Result<Option<Event<'a>>, Error> {
        let Some(token) = tokens.next() else { return self.end().map(|()| None) };
        let (at, limits) = (token.span.start, &self.record.options.limits);
        let has_ended = self.marker.is_some() || self.verdict.is_some();
        let fault = match token.kind {
            TokenKind::Number(number) => return self.number(number, at).map(|()| None),
            TokenKind::Comment(text) => return self.comment(text, at).map(Some),
            TokenKind::Nag(nag) => return Ok(Some(Event::Nag(nag))),
            TokenKind::Move(_) | TokenKind::Unknown | TokenKind::VariationStart if has_ended => {
                Fault::AfterResult
            }
            TokenKind::Move(_) | TokenKind::Unknown => {
                return self.careful_move(token).map(|ply| Some(Event::Ply(ply)));
            }
            TokenKind::VariationStart if self.record.options.skips_variations => {
                match tokens.skip_variation() {
                    Some(_) => return Ok(None),
                    None => Fault::UnclosedVariation,
                }
            }
            TokenKind::VariationStart if self.outer.len() >= limits.nesting => {
                Fault::Nesting(limits.nesting)
            }
            TokenKind::VariationStart => {
                return self.enter_variation(at).map(|()| Some(Event::VariationStart));
            }
            TokenKind::VariationEnd if self.outer.is_empty() => Fault::StrayBracket,
            TokenKind::VariationEnd => {
                self.leave_variation();
                return Ok(Some(Event::VariationEnd));
            }
            TokenKind::Result(_) | TokenKind::Verdict(_) if !self.outer.is_empty() => {
                return self.warn(WarningKind::ResultInVariation, at).map(|()| None);
            }
            TokenKind::Result(outcome) if self.marker.is_none_or(|earlier| earlier == outcome) => {
                (self.marker, self.needs_care) = (Some(outcome), true);
                let tagged = self.tagged_result();
                if tagged.is_some_and(|tagged| tagged != outcome) {
                    self.warn(WarningKind::ResultsDisagree, at)?;
                }
                return Ok(None);
            }
            TokenKind::Verdict(verdict) => {
                (self.verdict, self.needs_care) = (Some(verdict), true);
                return Ok(None);
            }
            TokenKind::Remark if self.reader.is_strict() => Fault::LooseMark,
            TokenKind::Remark => return Ok(None),
            TokenKind::UnclosedComment => Fault::UnclosedComment,
            _ => Fault::AfterResult,
        };
        Err(self.fail(fault, at))
    }

    /// A move in a rare spelling, of a descriptive game, or that must be canonical; or no move at all.
    fn careful_move(&mut self, token: Token<'a>) -> Result<Ply, Error> {
        self.play_last();
        let ply = match (&mut self.book, token.kind) {
            (Some(book), _) => match book.next_ply() {
                Some((ply, true)) => {
                    self.warn(WarningKind::SettledLater, token.span.start).map(|()| Some(ply))?
                }
                planned => planned.map(|(ply, _)| ply),
            },
            (None, TokenKind::Move(spelling)) => {
                let text = &self.text[token.span.clone()];
                spelling
                    .find(&self.position)
                    .filter(|&ply| self.reader.check_spelling(&self.position, ply, text).is_ok())
            }
            (None, _) => None,
        };
        self.last = ply;
        self.main_plies += usize::from(self.outer.is_empty());
        ply.ok_or_else(|| self.refuse_token(token))
    }

    fn enter_variation(&mut self, at: usize) -> Result<(), Error> {
        let Some(replaced) = self.last.take() else {
            return Err(self.fail(Fault::VariationWithoutMove, at));
        };
        self.outer.push((self.position, replaced, at));
        self.is_number_open = false;
        match &mut self.book {
            Some(book) => book.enter(&self.position).map_err(|error| self.bad_move(error)),
            None => Ok(()),
        }
    }

    pub(super) fn leave_variation(&mut self) {
        if let Some((position, replaced, _)) = self.outer.pop() {
            (self.position, self.last, self.is_number_open) = (position, Some(replaced), false);
            self.book.iter_mut().for_each(|book| book.leave());
        }
    }

    /// Takes in the first move number, or one that is out of sequence.
    #[inline(never)]
    fn renumber(&mut self, offset: u32, at: usize) -> Result<(), Error> {
        let is_first = self.number_offset.replace(offset).is_none();
        let after_digits = self.text[at..].trim_start_matches(|c: char| c.is_ascii_digit());
        let says_black = after_digits.trim_start_matches(['.', ' ']).starts_with('…')
            || after_digits.starts_with("..")
            || after_digits.starts_with(". ..");
        let is_wrong_side = says_black && self.position_after().turn() == Color::White;
        if is_first && (offset == 0 || self.is_start_given) && !is_wrong_side {
            Ok(())
        } else if is_first
            && !self.is_start_given
            && self.record.spans.is_empty()
            && self.last.is_none()
        {
            Err(self.fail(Fault::MissingStart, at))
        } else if self.book.is_some() {
            // A descriptive move reads as well for the other side, so nothing else would show the slip.
            Err(self.fail(Fault::Numbering, at))
        } else {
            self.warn(WarningKind::MoveNumber, at)
        }
    }

    #[inline(never)]
    pub(super) fn end(&mut self) -> Result<(), Error> {
        if std::mem::replace(&mut self.is_over, true) {
            return Ok(());
        } else if let Some(&(_, _, bracket)) = self.outer.last() {
            return Err(self.fail(Fault::UnclosedVariation, bracket));
        }
        self.outcome = self.marker.unwrap_or_else(|| {
            self.tagged_result()
                .flatten()
                .or_else(|| self.verdict?.outcome(self.position_after().turn()))
        });
        if self.marker.is_none() && self.verdict.is_none() && !self.record.spans.is_empty() {
            self.warn(WarningKind::MissingResult, self.text.trim_end().len())?;
        }
        Ok(())
    }

    fn tagged_result(&self) -> Option<Option<Outcome>> {
        start::parse_result(&self.result_tag?.value())
    }

    fn warn(&mut self, kind: WarningKind, at: usize) -> Result<(), Error> {
        let record = self.record;
        warn(record, &mut self.warnings, kind, || record.movetext_offset(at))
            .inspect_err(|_| self.stop())
    }

    /// Reads the move's text again, so that the quick path need not keep its token.
    #[cold]
    fn refuse_move(&mut self, span: Range<usize>) -> Error {
        let kind =
            self.reader.parse(&self.text[span.clone()]).map_or(TokenKind::Unknown, TokenKind::Move);
        self.last = None;
        self.refuse_token(Token { kind, span })
    }

    #[cold]
    fn refuse_token(&mut self, token: Token) -> Error {
        let at = token.span.start;
        match self.reader.resolve_line(
            &self.position,
            &Origins::new(&self.position),
            self.text,
            &[token],
        ) {
            Err(error) => self.bad_move(error),
            // Only a descriptive line that ended before this move can have left it unread.
            Ok(_) => self.fail(Fault::AfterResult, at),
        }
    }

    #[cold]
    fn bad_move(&mut self, error: LineError) -> Error {
        let at = error.span().start;
        let error = self.fail(Cause::Line(error), at);
        if !self.suggests_languages || error.kind() != ErrorKind::Move {
            return error;
        }
        let reads = |reader: &MoveReader| {
            Replay::with_reader(self.record, self.text, reader, false)
                .and_then(|mut other| other.finish())
                .is_ok()
        };
        error.with_languages(self.reader.other_languages(reads))
    }

    #[cold]
    fn fail(&mut self, cause: impl Into<Cause>, at: usize) -> Error {
        self.stop();
        self.record.error(cause, self.record.movetext_offset(at))
    }

    fn stop(&mut self) {
        self.is_over = true;
    }
}

/// Keeps a warning, or in strict mode turns it into an error. Its offset costs a scan to find.
#[cold]
fn warn(
    record: &Framed,
    warnings: &mut Vec<Warning>,
    kind: WarningKind,
    offset: impl FnOnce() -> usize,
) -> Result<(), Error> {
    if record.options.moves.is_strict() {
        return Err(record.error(Fault::Strict(kind), offset()));
    } else if warnings.len() < Warning::MAX_PER_GAME {
        warnings.push(Warning {
            kind,
            place: record.place_at(offset()),
            game: record.header.number,
        });
    }
    Ok(())
}
