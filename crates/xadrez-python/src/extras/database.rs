//! The database of games.

use std::{
    io,
    num::NonZeroUsize,
    path::PathBuf,
    sync::{Arc, Mutex, PoisonError},
};

use pyo3::prelude::*;
use xadrez_board::Color;
use xadrez_db::{GameId, PackedGame, StoredGame};
use xadrez_pgn::{Error, Record, Warning};
use xadrez_query::Duplicates;

use super::{
    condition::Filter,
    interrupt::{self, Stop},
    notation::game_of,
    reading::{Halt, Reading, Report, Work},
    source::Source,
    values::{Played, refusal, thread_count, uci_line, with_sources},
};

/// A move, its games, White's wins, the draws, Black's wins, and the mean rating.
type Continuation = (String, u64, u64, u64, u64, Option<u32>);

#[pyclass(frozen, module = "xadrez._extras")]
#[derive(Debug)]
pub(super) struct Database(Arc<Mutex<xadrez_db::Database>>);

fn failure(error: xadrez_db::Error) -> PyErr {
    io::Error::other(with_sources(&error)).into()
}

pub(super) fn pgn_of(game: StoredGame) -> Result<String, String> {
    match game {
        StoredGame::Standard(game) => Ok(game.to_string()),
        StoredGame::Variant(game) => Err(format!("a board cannot play {}", game.start().rules())),
    }
}

struct Pack;

impl Work for Pack {
    type Output = PackedGame;

    fn of_record(&self, record: &Record) -> Result<(PackedGame, Vec<Warning>), Error> {
        PackedGame::from_record(record)
    }

    fn of_game(&self, game: StoredGame) -> Result<PackedGame, String> {
        Ok((&game).into())
    }
}

impl Database {
    fn run<T: Send + 'static>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&mut xadrez_db::Database, &Stop) -> Result<T, xadrez_db::Error>
        + Send
        + 'static,
    ) -> PyResult<T> {
        let database = Arc::clone(&self.0);
        let locked = move |stop: &Stop| {
            work(&mut database.lock().unwrap_or_else(PoisonError::into_inner), stop)
        };
        interrupt::run(py, locked)?.map_err(failure)
    }
}

#[pymethods]
impl Database {
    #[new]
    fn new(
        py: Python<'_>,
        path: PathBuf,
        creates: bool,
        threads: Option<NonZeroUsize>,
    ) -> PyResult<Self> {
        let open = if creates { xadrez_db::Database::create } else { xadrez_db::Database::open };
        let database = py.detach(|| open(path)).map_err(failure)?;
        Ok(Self(Arc::new(Mutex::new(database.threads(thread_count(threads))))))
    }

    /// The games that were added. If the reading ends early, none is.
    fn add_files(&self, py: Python<'_>, source: Source, is_unique: bool) -> PyResult<Report> {
        self.run(py, move |database, stop| {
            let mut transaction = database.transaction()?;
            if is_unique {
                transaction.skip_duplicates(Duplicates::new())?;
            }
            let (mut reading, mut added) = (Reading::new(&source, stop), 0);
            let result = reading.all(&Pack, &mut |game, _| {
                added += u64::from(transaction.add(game)?.is_some());
                Ok(())
            });
            reading.report.0 = match result {
                Err(Halt::Failed(error)) => return Ok(Err(error.into())),
                Ok(()) if !stop.is_set() => transaction.commit().map(|()| added)?,
                _ => 0,
            };
            Ok(Ok(reading.report))
        })?
    }

    fn add(&self, py: Python<'_>, texts: Vec<String>) -> PyResult<Vec<u64>> {
        let pack = |text: &String| game_of(text).map(|game| PackedGame::from(&game));
        let games = texts.iter().map(pack).collect::<PyResult<Vec<_>>>()?;
        self.run(py, |database, _| {
            let (mut transaction, mut ids) = (database.transaction()?, Vec::new());
            for game in games {
                ids.extend(transaction.add(game)?.map(|id| id.0));
            }
            transaction.commit().map(|()| ids)
        })
    }

    /// Replaces a game, or without a text deletes it. Returns whether there was one.
    fn change(&self, py: Python<'_>, id: u64, text: Option<&str>) -> PyResult<bool> {
        let game = text.map(game_of).transpose()?;
        self.run(py, move |database, _| {
            let mut transaction = database.transaction()?;
            let is_changed = match &game {
                Some(game) => transaction.replace(GameId(id), game)?,
                None => transaction.delete(GameId(id))?,
            };
            transaction.commit().map(|()| is_changed)
        })
    }

    fn get(&self, py: Python<'_>, id: u64) -> PyResult<Option<String>> {
        let game = self.run(py, move |database, _| database.get(GameId(id)))?;
        game.map(pgn_of).transpose().map_err(refusal)
    }

    fn contains(&self, py: Python<'_>, id: u64) -> PyResult<bool> {
        self.run(py, move |database, _| Ok(database.get(GameId(id))?.is_some()))
    }

    fn find(&self, py: Python<'_>, filter: Option<Filter>) -> PyResult<Vec<u64>> {
        let hits = self.run(py, |database, _| database.find(&filter.unwrap_or_default().0))?;
        Ok(hits.iter().map(|hit| hit.id().0).collect())
    }

    fn count(&self, py: Python<'_>, filter: Option<Filter>) -> PyResult<u64> {
        self.run(py, |database, _| match filter {
            Some(filter) => database.count(&filter.0),
            None => Ok(database.totals()?.games()),
        })
    }

    fn explore(
        &self,
        py: Python<'_>,
        board: Played,
        filter: Option<Filter>,
    ) -> PyResult<Vec<Continuation>> {
        let position = board.position()?;
        let found = self.run(py, move |database, _| {
            database.explore(&position, &filter.unwrap_or_default().0)
        })?;
        let row = |next: &xadrez_db::Continuation| {
            let [white, black] = Color::ALL.map(|color| next.wins(color));
            (
                uci_line(&position, [next.ply()]).concat(),
                next.games(),
                white,
                next.draws(),
                black,
                next.mean_rating(),
            )
        };
        Ok(found.iter().map(row).collect())
    }

    fn verify(&self, py: Python<'_>) -> PyResult<()> {
        self.run(py, |database, _| database.verify().map(drop))
    }
}
