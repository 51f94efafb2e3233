//! Opening the database, and bringing its schema up to date.

use std::{fs::OpenOptions, path::Path, time::Duration};

use anyhow::ensure;
use rusqlite::{Connection, OpenFlags, TransactionBehavior};

/// "XDRZ".
const APPLICATION_ID: i32 = 0x5844_525a;
/// Each takes the schema from the version that is its index to the next. They are never edited.
const MIGRATIONS: [&str; 2] = [include_str!("schema-1.sql"), include_str!("schema-2.sql")];

/// The database holds the hashes of passwords, so it and its copies are for their owner alone.
pub(crate) fn private_file() -> OpenOptions {
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options
}

/// 0 for an empty database.
fn version(database: &Connection) -> anyhow::Result<usize> {
    let number = |query| database.query_row(query, [], |row| row.get::<_, i64>(0));
    if number("SELECT count(*) FROM sqlite_schema")? == 0 {
        return Ok(0);
    }
    ensure!(
        number("PRAGMA application_id")? == i64::from(APPLICATION_ID),
        "it is another program's database"
    );
    let version = number("PRAGMA user_version")? as usize;
    ensure!(
        version <= MIGRATIONS.len(),
        "its schema has version {version}, which only a later release can read"
    );
    Ok(version)
}

/// Opens a file that exists, and is empty or a database of a known version.
pub(crate) fn connect(path: &Path) -> anyhow::Result<Connection> {
    let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
    let database = Connection::open_with_flags(std::fs::canonicalize(path)?, flags)?;
    database.busy_timeout(Duration::from_secs(5))?;
    version(&database)?;
    database.execute_batch(
        "PRAGMA foreign_keys = ON; PRAGMA synchronous = FULL; PRAGMA temp_store = MEMORY",
    )?;
    Ok(database)
}

pub(crate) fn migrate(database: &mut Connection) -> anyhow::Result<()> {
    let transaction = database.transaction_with_behavior(TransactionBehavior::Exclusive)?;
    let scripts = &MIGRATIONS[version(&transaction)?..];
    scripts.iter().try_for_each(|script| transaction.execute_batch(script))?;
    transaction.pragma_update(None, "application_id", APPLICATION_ID)?;
    transaction.pragma_update(None, "user_version", MIGRATIONS.len() as i64)?;
    transaction.commit()?;
    Ok(database.execute_batch("PRAGMA journal_mode = WAL")?)
}
