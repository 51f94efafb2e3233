//! Playing a game through, as a stream of checked events.

mod book;
pub(crate) mod start;

use std::{fmt, ops::Range};

use book::Book;
use xadrez_board::{Color, Outcome, Position};
use xadrez_notation::{
    LineError, MoveReader, Nag, Notation, Origins, Ply, Token, TokenKind, Tokens, Verdict,
};

use crate::{
    Error, ErrorKind, Tag, Warning, WarningKind,
    error::{Cause, Fault},
    record::Framed,
};

/// Something in the movetext of a game whose moves are legal so far.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event<'a> {
    /// A legal move or pass, played in [`Replay::position`].
    Ply(Ply),
    /// An annotation glyph.
    Nag(Nag),
    /// A comment, exactly as it stands between its braces.
    Comment(&'a str),
    /// A variation begins, in place of the last ply of the line that is open.
    VariationStart,
    /// The variation ends, and the line around it goes on.
    VariationEnd,
}

/// Plays a game through with every move checked, from [`Record::replay`](crate::Record::replay). It allocates only for
/// variations, warnings and descriptive notation.
///
/// ```
/// use xadrez_pgn::{Event, Reader};
///
/// let mut reader = Reader::new(&b"1. e4 d5 (1... e5 2. f4) 2. exd5 Qxd5 *"[..]);
/// let record = reader.next_record()?.expect("one game");
/// let mut replay = record.replay()?;
/// let mut captures = 0;
/// while let Some(event) = replay.next_event()? {
///     match event {
///         Event::Ply(ply) => captures += ply.to_move().filter(|&mv| replay.position().is_capture(mv)).iter().len(),
///         Event::VariationStart => replay.skip_variation()?,
///         _ => {}
///     }
/// }
/// assert_eq!(captures, 2);
/// # Ok::<(), xadrez_pgn::Error>(())
/// ```
pub struct Replay<'a> {
    record: &'a Framed<'a>,
    text: &'a str,
    reader: &'a MoveReader,
    tokens: Tokens<'a>,
    /// The last ply is played only when the next one comes, so a variation needs no earlier copy.
    position: Position,
    last: Option<Ply>,
    /// The lines around the open variation, each with the offset of its bracket.
    outer: Vec<(Position, Ply, usize)>,
    book: Option<Box<Book<'a>>>,
    /// Whether a move needs more than to be found legal: it is not so in the usual game.
    needs_care: bool,
    /// By how much the printed move numbers are ahead of the position's; `None` before the first.
    number_offset: Option<u32>,
    is_start_given: bool,
    /// Whether a move number has come since the last ply.
    pub(crate) is_number_open: bool,
    result_tag: Option<Tag<'a>>,
    marker: Option<Option<Outcome>>,
    verdict: Option<Verdict>,
    outcome: Option<Outcome>,
    warnings: Vec<Warning>,
    is_over: bool,
    suggests_languages: bool,
}

impl<'a> Replay<'a> {
    #[inline]
    pub(crate) fn new(record: &'a Framed<'a>, text: &'a str) -> Result<Self, Error> {
        Self::with_reader(record, text, &record.options.moves, true)
    }

    fn with_reader(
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

        let tokens = reader.tokens(text);
        let notation = tokens.clone().find_map(|token| {
            if let TokenKind::Move(spelling) = token.kind { spelling.notation() } else { None }
        });
        let mut replay = Self {
            record,
            text,
            reader,
            tokens,
            position: start.position,
            last: None,
            outer: Vec::new(),
            book: None,
            needs_care: reader.is_strict(),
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
            book.enter(&replay.position).map_err(|error| replay.bad_move(error))?;
            (replay.book, replay.needs_care) = (Some(book), true);
        }
        Ok(replay)
    }

    /// The next event, or `None` once the game has ended well. After an error there are no more.
    #[inline(always)]
    pub fn next_event(&mut self) -> Result<Option<Event<'a>>, Error> {
        loop {
            let Some(Token { kind, span }) = self.tokens.next() else {
                return self.end().map(|()| None);
            };
            match kind {
                TokenKind::Move(spelling) if !self.needs_care => {
                    self.play_last();
                    let Some(ply) = spelling.find(&self.position) else {
                        return Err(self.refuse_move(span));
                    };
                    self.last = Some(ply);
                    return Ok(Some(Event::Ply(ply)));
                }
                TokenKind::Number(number) => {
                    self.is_number_open = true;
                    let is_black_done =
                        self.last.is_some() & (self.position.turn() == Color::Black);
                    let due = self.position.fullmove_number().wrapping_add(is_black_done.into());
                    if Some(number.wrapping_sub(due)) != self.number_offset {
                        self.renumber(number.wrapping_sub(due), span.start)?;
                    }
                }
                TokenKind::Comment(text)
                    if text.len() <= self.record.options.limits.comment_length =>
                {
                    return Ok(Some(Event::Comment(text)));
                }
                _ => {
                    if let Some(event) = self.other_token(Token { kind, span })? {
                        return Ok(Some(event));
                    }
                }
            }
        }
    }

    /// Checks the rest of the game, variations included, and returns how many of the plies were in
    /// the main line.
    #[inline]
    pub fn finish(&mut self) -> Result<usize, Error> {
        let mut plies = 0;
        while let Some(event) = self.next_event()? {
            plies += usize::from(matches!(event, Event::Ply(_)) & self.outer.is_empty());
        }
        Ok(plies)
    }

    /// Leaves the open variation without checking the rest of it; no [`Event::VariationEnd`]
    /// follows. In the main line it does nothing.
    pub fn skip_variation(&mut self) -> Result<(), Error> {
        let mut depth = usize::from(!self.outer.is_empty());
        while depth > 0 {
            match self.tokens.next().map(|token| token.kind) {
                Some(TokenKind::VariationStart) => {
                    depth += 1;
                    self.book.iter_mut().for_each(|book| book.skip_line());
                }
                Some(TokenKind::VariationEnd) => depth -= 1,
                Some(_) => {}
                None => return self.end(),
            }
        }
        self.leave_variation();
        Ok(())
    }

    /// The position in which the last ply of the open line is played; before any, the line's start.
    #[inline(always)]
    pub fn position(&self) -> &Position {
        &self.position
    }

    /// The position after the last ply of the open line.
    #[inline]
    pub fn position_after(&self) -> Position {
        let mut position = self.position;
        self.last.inspect(|ply| ply.advance_unchecked(&mut position));
        position
    }

    /// How many variations are open: 0 in the main line.
    #[inline]
    pub fn depth(&self) -> usize {
        self.outer.len()
    }

    /// Once the game has ended: its result, from the marker, else from the `Result` tag, else from
    /// words such as "Resigns".
    pub fn outcome(&self) -> Option<Outcome> {
        self.outcome
    }

    /// What has been repaired or skipped so far, in the game and just before it.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    #[inline(always)]
    fn play_last(&mut self) {
        self.is_number_open = false;
        if let Some(ply) = self.last {
            ply.advance_unchecked(&mut self.position);
        }
    }

    #[inline(never)]
    fn other_token(&mut self, token: Token<'a>) -> Result<Option<Event<'a>>, Error> {
        let (at, limits) = (token.span.start, &self.record.options.limits);
        let has_ended = self.marker.is_some() || self.verdict.is_some();
        let fault = match token.kind {
            TokenKind::Nag(nag) => return Ok(Some(Event::Nag(nag))),
            TokenKind::Move(_) | TokenKind::Unknown | TokenKind::VariationStart if has_ended => {
                Fault::AfterResult
            }
            TokenKind::Move(_) | TokenKind::Unknown => {
                return self.careful_move(token).map(|ply| Some(Event::Ply(ply)));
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
            TokenKind::Comment(_) => Fault::CommentLength(limits.comment_length),
            TokenKind::UnclosedComment => Fault::UnclosedComment,
            _ => Fault::AfterResult,
        };
        Err(self.fail(fault, at))
    }

    /// A move of a descriptive game, one that must be canonical, or what is no move at all.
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

    fn leave_variation(&mut self) {
        if let Some((position, replaced, _)) = self.outer.pop() {
            (self.position, self.last, self.is_number_open) = (position, Some(replaced), false);
            self.book.iter_mut().for_each(|book| book.leave());
        }
    }

    /// Takes in the first move number, or one that is out of sequence.
    #[inline(never)]
    fn renumber(&mut self, offset: u32, at: usize) -> Result<(), Error> {
        match self.number_offset.replace(offset) {
            None if offset == 0 || self.is_start_given => Ok(()),
            None if self.record.spans.is_empty() && self.last.is_none() => {
                Err(self.fail(Fault::MissingStart, at))
            }
            _ => self.warn(WarningKind::MoveNumber, at),
        }
    }

    #[inline(never)]
    fn end(&mut self) -> Result<(), Error> {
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
        (self.tokens, self.is_over) = (self.reader.tokens(""), true);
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

impl fmt::Debug for Replay<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Replay")
            .field("position", &self.position)
            .field("depth", &self.depth())
            .finish_non_exhaustive()
    }
}
