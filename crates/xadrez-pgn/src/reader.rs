//! The streaming reader: a bounded buffer, cut into records.

use std::{fmt, io::Read};

use crate::{
    Error, Excerpt, Place, ReadOptions, Record, Warning, WarningKind,
    error::{Cause, Fault},
    frame::{self, Context, Piece, Resync, TagSpan},
    record::Header,
    source::Source,
};

const INITIAL_BUFFER: usize = 128 << 10;
/// Below this size a game that is not yet whole is framed again after every read, so that games
/// from a live pipe come out as they arrive. Above it, only once the input has doubled.
const EAGER_SIZE: usize = 4096;

/// Reads the games of one input, in order and in flat memory. It does its own buffering.
///
/// The input may be UTF-8, Windows-1252, UTF-16 or in a [stated encoding](ReadOptions::encoding),
/// with line ends of any kind. The result never
/// depends on how the input is split into reads.
///
/// A game ends at its result, at the next tag, or where move 1 follows a blank line; it need not have
/// tags. What can be repaired for certain is, with a [`Warning`]. Anything else is an [`Error`] for
/// that game alone.
///
/// ```
/// use xadrez_pgn::Reader;
///
/// let file = "[White \"Morphy\"]\n1. e4 e5 1-0\n\n[White \"Steinitz\"]\n1. d4 *\n";
/// let games = Reader::new(file.as_bytes()).games().collect::<Result<Vec<_>, _>>()?;
/// assert_eq!(games[1].tags().get("White"), Some("Steinitz"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Reader<R> {
    source: Source<R>,
    pub(crate) options: ReadOptions,
    buffer: Vec<u8>,
    /// The part of the buffer that is read but not yet consumed.
    start: usize,
    end: usize,
    /// The place of `start`.
    place: Place,
    tags: Vec<TagSpan>,
    games: u64,
    context: Context,
    /// The first text that was skipped since the last game.
    skipped: Option<(Place, Excerpt)>,
    first_windows_1252: Option<Place>,
    resync: Option<Resync>,
    has_failed: bool,
}

impl<R: Read> Reader<R> {
    /// A reader with the default options.
    pub fn new(input: R) -> Self {
        Self::with_options(input, ReadOptions::new())
    }

    /// A reader with the given options.
    pub fn with_options(input: R, options: ReadOptions) -> Self {
        Self::starting_at(Source::new(input), options, 0)
    }

    pub(crate) fn starting_at(source: Source<R>, options: ReadOptions, offset: u64) -> Self {
        Self {
            source,
            options,
            buffer: Vec::new(),
            start: 0,
            end: 0,
            place: Place::start(offset),
            tags: Vec::new(),
            games: 0,
            context: Context { starts_line: true, follows_tags: false },
            skipped: None,
            first_windows_1252: None,
            resync: None,
            has_failed: false,
        }
    }

    /// The next game's text, not yet checked; `None` at the end. To skip a game, ask for the next.
    ///
    /// ```
    /// let mut reader = xadrez_pgn::Reader::new(&b"1. e4 *\n\n1. d4 *"[..]);
    /// let mut count = 0;
    /// while reader.next_record()?.is_some() {
    ///     count += 1;
    /// }
    /// assert_eq!(count, 2);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// Only where there is no record to give: the input fails, a game is too large to hold, a
    /// strict reader meets stray text, or stray text is all there is. Reading may go on after any
    /// of these.
    #[doc(alias("read_headers", "skip_game"))]
    #[inline]
    pub fn next_record(&mut self) -> Result<Option<Record<'_>>, Error> {
        let Some(header) = self.next_header()? else { return Ok(None) };
        let bytes = &self.buffer[self.start - header.frame.end..self.start];
        Ok(Some(Record::new(bytes, &self.tags, header, &self.options)))
    }

    /// Once the end is reached: a warning of any text that was skipped after the last game.
    ///
    /// ```
    /// let mut reader = xadrez_pgn::Reader::new(&b"1. e4 *\n\nThe end"[..]);
    /// while reader.next_record()?.is_some() {}
    /// assert_eq!(reader.final_warning().map(|warning| warning.place().line()), Some(3));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn final_warning(&self) -> Option<Warning> {
        self.skipped.as_ref().map(|&(place, _)| Warning {
            kind: WarningKind::SkippedText,
            place,
            game: self.games + 1,
        })
    }

    /// The first place in the games so far where bytes were not UTF-8, and were taken as Windows-1252
    /// because no [encoding](ReadOptions::encoding) is stated. Text in any other code page is garbled.
    ///
    /// ```
    /// let mut reader = xadrez_pgn::Reader::new(&b"[White \"M\xfcller\"] 1. e4 *"[..]);
    /// assert_eq!(reader.next_record()?.unwrap().tag("White").unwrap(), "Müller");
    /// assert_eq!(reader.assumed_windows_1252().unwrap().to_string(), "1:10");
    /// # Ok::<(), xadrez_pgn::Error>(())
    /// ```
    pub fn assumed_windows_1252(&self) -> Option<Place> {
        self.first_windows_1252
    }

    fn next_header(&mut self) -> Result<Option<Header>, Error> {
        let (horizon, game_size) = (self.options.limits.horizon(), self.options.limits.game_size);
        while !self.has_failed {
            let pending = &self.buffer[self.start..self.end];
            let view = &pending[..pending.len().min(horizon)];
            let is_final = self.source.is_finished() && pending.len() < horizon;
            if is_final && view.is_empty() {
                return if self.games == 0 {
                    self.refuse_skipped(Fault::NoGame).map(|()| None)
                } else {
                    self.refuse_if_strict().map(|()| None)
                };
            }

            if let Some(resync) = &mut self.resync {
                let (found, is_short) = (resync.search(view, is_final), view.len() < horizon);
                self.consume(found.unwrap_or_else(|searched| searched));
                match found {
                    Ok(_) => self.resync = None,
                    Err(_) if is_short && !is_final => self.fill()?,
                    Err(_) => {}
                }
                continue;
            }
            let piece = (!view.is_empty()).then(|| {
                frame::next_piece(view, is_final, self.context, &self.options, &mut self.tags)
            });
            match piece.flatten() {
                Some(Piece::Game(frame)) => {
                    self.refuse_if_strict()?;
                    self.games += 1;
                    self.context.follows_tags = !self.tags.is_empty();
                    if frame.end - frame.start > game_size {
                        let error = self.error_at(Fault::GameSize(game_size), frame.start);
                        self.consume(frame.end);
                        return Err(error);
                    }
                    let skipped = self.skipped.take().map(|(place, _)| place);
                    let header = Header {
                        frame,
                        place: self.place,
                        number: self.games,
                        transcoding: self.source.transcoding(),
                        skipped,
                    };
                    if !self.consume(frame.end) && self.first_windows_1252.is_none() {
                        self.first_windows_1252 = self.first_invalid_utf8(&header);
                    }
                    return Ok(Some(header));
                }
                Some(Piece::Gap { length, text }) => {
                    if let Some(at) = text.filter(|_| self.skipped.is_none()) {
                        let line = Excerpt::new(&view[at..length], 0);
                        self.skipped =
                            Some((self.place.after(&view[..at], self.source.transcoding()), line));
                    }
                    self.consume(length);
                }
                None if view.len() < horizon => self.fill()?,
                None => {
                    self.resync = Some(Resync::new(!frame::begins_with_tag(view)));
                    self.games += 1;
                    let error = self.error_at(Fault::GameSize(game_size), 0);
                    self.consume(game_size.max(1));
                    return Err(error);
                }
            }
        }
        Ok(None)
    }

    fn refuse_if_strict(&mut self) -> Result<(), Error> {
        if self.options.moves.is_strict() {
            self.refuse_skipped(Fault::Strict(WarningKind::SkippedText))
        } else {
            Ok(())
        }
    }

    fn refuse_skipped(&mut self, fault: Fault) -> Result<(), Error> {
        self.skipped.take().map_or(Ok(()), |(place, excerpt)| {
            Err(Error::new(fault, place, self.games + 1, Some(excerpt)))
        })
    }

    fn error_at(&self, fault: Fault, at: usize) -> Error {
        let (before, game) = self.buffer[self.start..self.end].split_at(at);
        let excerpt = Excerpt::new(&game[..game.len().min(self.options.limits.game_size)], 0);
        Error::new(
            fault,
            self.place.after(before, self.source.transcoding()),
            self.games,
            Some(excerpt),
        )
    }

    /// Returns whether the bytes were all ASCII.
    #[inline]
    fn consume(&mut self, length: usize) -> bool {
        let consumed = &self.buffer[self.start..self.start + length];
        let is_ascii = self.place.advance(consumed, self.source.transcoding());
        self.context.starts_line = self.place.column() == 1;
        self.start += length;
        is_ascii
    }

    /// In the game that was just consumed.
    #[inline(never)]
    fn first_invalid_utf8(&self, header: &Header) -> Option<Place> {
        let bytes = &self.buffer[self.start - header.frame.end..self.start];
        let valid = simdutf8::compat::from_utf8(bytes).err()?.valid_up_to();
        Some(header.place.after(&bytes[..valid], header.transcoding))
    }

    /// Reads at least one byte more, unless the input ends.
    fn fill(&mut self) -> Result<(), Error> {
        let pending = self.end - self.start;
        let wanted = if pending < EAGER_SIZE {
            pending + 1
        } else {
            self.options.limits.horizon().min(2 * pending)
        };
        if self.start > 0 {
            self.buffer.copy_within(self.start..self.end, 0);
            (self.start, self.end) = (0, pending);
        }
        // The buffer starts small, for the sake of single games, and grows with the input.
        let size = wanted.max(INITIAL_BUFFER.min(4 * self.buffer.len()).max(EAGER_SIZE));
        if self.buffer.len() < size {
            self.buffer.resize(size, 0);
        }
        self.read_up_to(wanted).map_err(|cause| {
            self.has_failed = true;
            let place = self.place.after(&self.buffer[..self.end], self.source.transcoding());
            Error::new(cause, place, self.games + 1, None)
        })
    }

    fn read_up_to(&mut self, wanted: usize) -> Result<(), Cause> {
        let mark = self.source.open(self.options.encoding)?;
        if mark > 0 {
            self.place = Place::start(mark as u64);
        }
        while self.end < wanted && !self.source.is_finished() {
            self.end += self.source.read(&mut self.buffer[self.end..]).map_err(Cause::Io)?;
        }
        Ok(())
    }
}

impl<R> fmt::Debug for Reader<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Reader")
            .field("place", &self.place)
            .field("games", &self.games)
            .finish_non_exhaustive()
    }
}
