//! Reading the games of files, and keeping account of the bad ones.

use std::{
    fmt::Display,
    fs::File,
    io::{self, Read},
    num::NonZeroUsize,
    ops::ControlFlow,
    path::{Path, PathBuf},
};

use pyo3::prelude::*;
use xadrez_db::{Database, ErrorKind as DatabaseErrorKind, StoredGame};
use xadrez_pgn::{Compression, Error, ErrorKind, ReadOptions, Reader, Record, Warning};
use xadrez_query::{Condition, Content, Duplicates, Fingerprint};

use super::{
    condition::Filter,
    interrupt::{self, Stop},
    values::{parse, thread_count, unreadable, with_sources},
};

/// So many messages of each kind are kept; the rest are only counted.
const MAX_MESSAGES: usize = 1000;

#[derive(Clone, Debug, Default, IntoPyObject)]
pub(super) struct Messages(u64, Vec<String>);

impl Messages {
    fn add(&mut self, message: impl Display) {
        self.0 += 1;
        if self.1.len() < MAX_MESSAGES {
            self.1.push(message.to_string());
        }
    }
}

/// The games that were taken, the errors of the bad ones, and the warnings.
#[derive(Clone, Debug, Default, IntoPyObject)]
pub(super) struct Report(pub(super) u64, Messages, Messages);

/// Why reading ended early.
#[derive(Debug)]
pub(super) enum Halt {
    /// No one waits for more, or a bad game is to end the reading.
    Stopped,
    Failed(io::Error),
}

impl From<xadrez_db::Error> for Halt {
    fn from(error: xadrez_db::Error) -> Self {
        Self::Failed(io::Error::other(with_sources(&error)))
    }
}

/// What is made of each game, on any thread.
pub(super) trait Work: Sync {
    type Output: Send;

    fn of_record(&self, record: &Record) -> Result<(Self::Output, Vec<Warning>), Error>;

    /// An error is the reason why the game is of no use.
    fn of_game(&self, game: StoredGame) -> Result<Self::Output, String>;
}

/// Files of games, and which games to take from them.
#[pyclass(frozen, from_py_object, module = "xadrez._extras")]
#[derive(Clone, Debug)]
pub(super) struct Source {
    paths: Vec<PathBuf>,
    byte_range: Option<(u64, u64)>,
    games_before: u64,
    options: ReadOptions,
    condition: Condition,
    is_unique: bool,
    stops_at_bad_game: bool,
    threads: NonZeroUsize,
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct Settings {
    byte_range: Option<(u64, u64)>,
    games_before: u64,
    notation: Option<String>,
    language: String,
    encoding: Option<String>,
    strict: bool,
    relaxed: bool,
    filter: Option<Filter>,
    unique: bool,
    stops_at_bad_game: bool,
    threads: Option<NonZeroUsize>,
}

#[pymethods]
impl Source {
    #[new]
    fn new(paths: Vec<PathBuf>, settings: Settings) -> PyResult<Self> {
        let mut options = ReadOptions::new()
            .language(parse(&settings.language)?)
            .strict(settings.strict)
            .relaxed(settings.relaxed);
        if let Some(name) = &settings.notation {
            options = options.notation(parse(name)?);
        }
        if let Some(label) = &settings.encoding {
            options = options.encoding(parse(label)?);
        }
        Ok(Self {
            paths,
            byte_range: settings.byte_range,
            games_before: settings.games_before,
            options,
            condition: settings.filter.unwrap_or_default().0,
            is_unique: settings.unique,
            stops_at_bad_game: settings.stops_at_bad_game,
            threads: thread_count(settings.threads),
        })
    }

    /// Whether a file can be read in byte ranges.
    #[staticmethod]
    fn is_divisible(path: PathBuf) -> PyResult<bool> {
        let mut head = Vec::new();
        File::open(&path)?.take(4).read_to_end(&mut head)?;
        Ok(Compression::detect(&head).is_none() && open_database(&path).is_none())
    }

    /// The number of the last game, good or bad, found without playing a move.
    fn last_number(&self, py: Python<'_>) -> PyResult<u64> {
        let mut source = Self { stops_at_bad_game: false, ..self.clone() };
        // Only in a database does the last number depend on which games are taken.
        if source.paths.iter().all(|path| open_database(path).is_none()) {
            source.condition = Condition::default();
        }
        interrupt::run(py, move |stop| {
            let mut reading = Reading::new(&source, stop);
            match reading.all(&Skip, &mut |(), _| Ok(())) {
                Err(Halt::Failed(error)) => Err(error.into()),
                _ => Ok(reading.last_number),
            }
        })?
    }
}

struct Skip;

impl Work for Skip {
    type Output = ();

    fn of_record(&self, _: &Record) -> Result<((), Vec<Warning>), Error> {
        Ok(((), Vec::new()))
    }

    fn of_game(&self, _: StoredGame) -> Result<(), String> {
        Ok(())
    }
}

/// A database that is damaged or too new counts as one, so that its own error is given.
fn open_database(path: &Path) -> Option<Result<Database, xadrez_db::Error>> {
    let is_other = |error: &xadrez_db::Error| {
        matches!(error.kind(), DatabaseErrorKind::NotADatabase | DatabaseErrorKind::Io)
    };
    path.is_file()
        .then(|| Database::open(path))
        .filter(|opened| !opened.as_ref().is_err_and(is_other))
}

/// Takes what was made of a game, and its number in the series of all the files.
pub(super) type Consume<'a, T> = &'a mut dyn FnMut(T, u64) -> Result<(), Halt>;

/// One pass over a source.
pub(super) struct Reading<'a> {
    source: &'a Source,
    stop: &'a Stop,
    seen: Duplicates,
    last_number: u64,
    pub(super) report: Report,
}

impl<'a> Reading<'a> {
    pub(super) fn new(source: &'a Source, stop: &'a Stop) -> Self {
        let (seen, report) = Default::default();
        Self { source, stop, seen, last_number: source.games_before, report }
    }

    pub(super) fn all<W: Work>(
        &mut self,
        work: &W,
        consume: Consume<W::Output>,
    ) -> Result<(), Halt> {
        self.source.paths.iter().try_for_each(|path| self.file(path, work, consume))
    }

    fn file<W: Work>(
        &mut self,
        path: &Path,
        work: &W,
        consume: Consume<W::Output>,
    ) -> Result<(), Halt> {
        let (name, options) = (&path.display().to_string(), || self.source.options.clone());
        let failed = |error| Halt::Failed(unreadable(name, &error));
        if let Some((start, end)) = self.source.byte_range {
            let reader =
                File::open(path).and_then(|file| Reader::for_range(file, start..end, options()));
            // Lines count from the start of the part.
            let part =
                if start == 0 { name.clone() } else { format!("{name} (part from byte {start})") };
            return self.text(&part, reader.map_err(failed)?, work, consume);
        }
        if let Some(database) = open_database(path) {
            return self.database(name, database?.threads(self.source.threads), work, consume);
        }
        let mut archive = match Content::open(path).map_err(failed)? {
            Content::Text(text) => {
                return self.text(name, Reader::with_options(text, options()), work, consume);
            }
            Content::Archive(archive) => archive,
        };
        let members = archive.members();
        if !members.iter().any(|member| member.is_wanted()) {
            return Err(failed(io::Error::other("the zip archive holds no PGN")));
        }
        for member in &members {
            let name = &format!("{name}/{}", member.name());
            if member.is_wanted() {
                let text =
                    archive.read(member).map_err(|error| Halt::Failed(unreadable(name, &error)))?;
                self.text(name, Reader::with_options(text, options()), work, consume)?;
            } else {
                self.report.2.add(format_args!("{name}: not read, as it does not look like PGN"));
            }
        }
        Ok(())
    }

    fn text<W: Work>(
        &mut self,
        name: &str,
        mut reader: Reader<impl Read>,
        work: &W,
        consume: Consume<W::Output>,
    ) -> Result<(), Halt> {
        let (source, before, rule) = (self.source, self.last_number, self.seen.rule());
        let take = |record: &Record| {
            if source.condition.find_in_record(record)?.is_none() {
                return Ok(None);
            }
            let made = work.of_record(record)?;
            Ok(Some((made, source.is_unique.then(|| rule.of_record(record)).transpose()?)))
        };
        let numbered = |record: &Record| (record.number(), take(record));
        reader.for_each_parallel(source.threads, numbered, |result| {
            let taken = match result {
                Ok((number, taken)) => {
                    self.last_number = before + number;
                    taken
                }
                Err(error) => {
                    // Of the errors between games, only that of an overlong game uses up a number.
                    if error.kind() == ErrorKind::Limit {
                        self.last_number = before + error.game();
                    }
                    Err(error)
                }
            };
            match taken {
                _ if self.stop.is_set() => Err(Halt::Stopped),
                Ok(None) => Ok(()),
                Ok(Some(((output, warnings), fingerprint))) => {
                    warnings
                        .iter()
                        .for_each(|warning| self.report.2.add(format_args!("{name}:{warning}")));
                    self.take(output, fingerprint, consume)
                }
                Err(error) => match error.io_error() {
                    Some(cause) => Err(Halt::Failed(unreadable(name, cause))),
                    None => self.reject(format_args!("{name}:{}", with_sources(&error))),
                },
            }
        })?;
        if let Some(warning) = reader.final_warning() {
            self.report.2.add(format_args!("{name}:{warning}"));
        }
        if let Some(place) = reader.assumed_windows_1252() {
            self.report.2.add(format_args!("{name}:{place}: {ASSUMED_ENCODING}"));
        }
        Ok(())
    }

    fn database<W: Work>(
        &mut self,
        name: &str,
        mut database: Database,
        work: &W,
        consume: Consume<W::Output>,
    ) -> Result<(), Halt> {
        let (source, before, rule) = (self.source, self.last_number, self.seen.rule());
        let made = |hit: xadrez_db::Hit, game: StoredGame| {
            let fingerprint = source.is_unique.then(|| match &game {
                StoredGame::Standard(game) => rule.of_game(game),
                StoredGame::Variant(game) => rule.of_variant_game(game),
            });
            (hit.id(), work.of_game(game), fingerprint)
        };
        let flow =
            database.for_each_game(&source.condition, made, |(id, output, fingerprint)| {
                self.last_number = before + id.0;
                let taken = match output {
                    _ if self.stop.is_set() => Err(Halt::Stopped),
                    Ok(output) => self.take(output, fingerprint, consume),
                    Err(cause) => self.reject(format_args!("{name}: game {id}: {cause}")),
                };
                taken.map_or_else(ControlFlow::Break, ControlFlow::Continue)
            })?;
        flow.break_value().map_or(Ok(()), Err)
    }

    fn take<T>(
        &mut self,
        output: T,
        fingerprint: Option<Fingerprint>,
        consume: Consume<T>,
    ) -> Result<(), Halt> {
        if fingerprint.is_none_or(|fingerprint| self.seen.insert(fingerprint)) {
            self.report.0 += 1;
            consume(output, self.last_number)?;
        }
        Ok(())
    }

    fn reject(&mut self, message: impl Display) -> Result<(), Halt> {
        self.report.1.add(message);
        if self.source.stops_at_bad_game { Err(Halt::Stopped) } else { Ok(()) }
    }
}

pub(super) const ASSUMED_ENCODING: &str = "the text is not UTF-8, so Windows-1252 was assumed; \
    if letters come out wrong, state its encoding";
