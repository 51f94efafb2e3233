//! The database: its schema, and the one thread that uses it.

use std::{
    fs::OpenOptions,
    path::Path,
    sync::mpsc,
    thread,
    time::{Duration, Instant},
};

use anyhow::ensure;
use rusqlite::{Connection, TransactionBehavior};
use tokio::sync::oneshot;

use crate::failure::{Answer, Failure};

/// "XDRZ".
const APPLICATION_ID: i32 = 0x5844_525a;
/// Each takes the schema from the version that is its index to the next. They are never edited.
const MIGRATIONS: [&str; 1] = [include_str!("schema-1.sql")];
const LARGEST_BATCH: usize = 500;

/// Does its work, and gives back what to do once that is committed or has failed.
type Job = Box<dyn FnOnce(&Connection) -> (bool, Reply) + Send>;
type Reply = Box<dyn FnOnce(Answer<()>) + Send>;

/// The club's time, which stands still while the server is down.
#[derive(Clone, Copy)]
pub(crate) struct Time {
    at_start: Duration,
    started: Instant,
}

impl Time {
    pub(crate) fn now(self) -> Duration {
        self.at_start + self.started.elapsed()
    }
}

pub(crate) struct Store {
    jobs: mpsc::Sender<Job>,
    pub(crate) time: Time,
}

fn migrate(database: &mut Connection) -> anyhow::Result<()> {
    let transaction = database.transaction_with_behavior(TransactionBehavior::Exclusive)?;
    let number = |query| transaction.query_row(query, [], |row| row.get::<_, i64>(0));
    let is_empty = number("SELECT count(*) FROM sqlite_schema")? == 0;
    ensure!(
        is_empty || number("PRAGMA application_id")? == i64::from(APPLICATION_ID),
        "it is another program's database"
    );
    let version = if is_empty { 0 } else { number("PRAGMA user_version")? as usize };
    ensure!(
        version <= MIGRATIONS.len(),
        "its schema has version {version}, which only a later release can read"
    );
    MIGRATIONS[version..].iter().try_for_each(|script| transaction.execute_batch(script))?;
    transaction.pragma_update(None, "application_id", APPLICATION_ID)?;
    transaction.pragma_update(None, "user_version", MIGRATIONS.len() as i64)?;
    Ok(transaction.commit()?)
}

/// Jobs that are waiting share one commit, and so one wait for the disk. One that fails is undone alone.
fn commit(
    database: &mut Connection,
    jobs: impl Iterator<Item = Job>,
    replies: &mut Vec<Reply>,
    time: Time,
) -> rusqlite::Result<()> {
    let (mut transaction, mut has_changes) = (database.transaction()?, false);
    for job in jobs {
        let (savepoint, changes) = (transaction.savepoint()?, &mut has_changes);
        let before = savepoint.total_changes();
        let (has_succeeded, reply) = job(&savepoint);
        replies.push(reply);
        *changes |= savepoint.total_changes() > before;
        if has_succeeded { savepoint.commit() } else { savepoint.finish() }?;
    }
    if has_changes {
        transaction.prepare_cached("UPDATE clock SET milliseconds = ?1")?.execute([time
            .now()
            .as_millis()
            as i64
            + 1])?;
    }
    transaction.commit()
}

impl Store {
    pub(crate) fn open(path: &Path) -> anyhow::Result<Self> {
        // It holds the hashes of passwords, so it is for its owner alone.
        let mut options = OpenOptions::new();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        options.create(true).append(true).open(path)?;

        let mut database = Connection::open(std::path::absolute(path)?)?;
        // The lock keeps a second server out.
        database.busy_timeout(Duration::from_secs(1))?;
        database.execute_batch("PRAGMA locking_mode = EXCLUSIVE; PRAGMA foreign_keys = ON")?;
        migrate(&mut database)?;
        database.execute_batch("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL")?;
        let milliseconds: i64 =
            database.query_row("SELECT milliseconds FROM clock", [], |row| row.get(0))?;
        let time = Time {
            at_start: Duration::from_millis(milliseconds.try_into()?),
            started: Instant::now(),
        };

        let (jobs, queue) = mpsc::channel();
        thread::Builder::new().spawn(move || {
            while let Ok(first) = queue.recv() {
                let (batch, mut replies) =
                    ([first].into_iter().chain(queue.try_iter()).take(LARGEST_BATCH), Vec::new());
                let result =
                    commit(&mut database, batch, &mut replies, time).map_err(Failure::internal);
                replies.into_iter().for_each(|reply| reply(result.clone()));
            }
        })?;
        Ok(Self { jobs, time })
    }

    /// Does some work as a whole or not at all, and returns once it is on disk.
    pub(crate) async fn run<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Connection) -> rusqlite::Result<T> + Send + 'static,
    ) -> Answer<T> {
        let (sender, answer) = oneshot::channel();
        let job = move |database: &Connection| -> (bool, Reply) {
            let result = work(database).map_err(Failure::internal);
            (
                result.is_ok(),
                Box::new(move |committed: Answer<()>| _ = sender.send(committed.and(result))),
            )
        };
        self.jobs.send(Box::new(job)).map_err(Failure::internal)?;
        answer.await.map_err(|_| Failure::internal("the database could not begin a transaction"))?
    }
}
