//! Numbered parts in a file. SQLite gives the transactions, the locks and the recovery.

use std::{collections::HashMap, path::Path, sync::Arc, time::Duration};

use percent_encoding::{NON_ALPHANUMERIC, percent_encode};
use rusqlite::{Connection, ErrorCode, OpenFlags, OptionalExtension};

use crate::{Error, ErrorKind};

const APPLICATION_ID: i32 = i32::from_be_bytes(*b"XDRG");
pub(crate) const VERSION: i32 = 1;
/// How long a writer waits for another.
const PATIENCE: Duration = Duration::from_secs(5);
/// The most that a compressed part may hold.
pub(crate) const MAX_PART: usize = 256 << 20;

/// The number of a part, and whether it is stored compressed.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Key {
    pub(crate) number: i64,
    pub(crate) is_compressed: bool,
}

impl Key {
    pub(crate) const DIRECTORY: Self = Self { number: 0, is_compressed: false };

    /// The number is included, so that no part passes for another.
    fn checksum(self, bytes: &[u8]) -> [u8; 4] {
        let mut hasher = crc32fast::Hasher::new();
        hasher.update(&self.number.to_le_bytes());
        hasher.update(bytes);
        hasher.finalize().to_le_bytes()
    }

    /// A part as it is stored.
    fn seal(self, content: Vec<u8>) -> Result<Vec<u8>, Error> {
        let mut bytes = match self.is_compressed {
            true => zstd::bulk::compress(&content, 3)
                .map_err(|error| Error::new(ErrorKind::Io, error))?,
            false => content,
        };
        bytes.extend(self.checksum(&bytes));
        Ok(bytes)
    }

    /// The content of a stored part, unless it is damaged.
    pub(crate) fn unseal(self, mut bytes: Vec<u8>) -> Option<Vec<u8>> {
        let (content, checksum) = bytes.split_last_chunk()?;
        (self.checksum(content) == *checksum).then_some(())?;
        if self.is_compressed {
            let size = zstd::zstd_safe::get_frame_content_size(content).ok()??;
            let size = usize::try_from(size).ok().filter(|&size| size <= MAX_PART)?;
            return zstd::bulk::decompress(content, size).ok();
        }
        bytes.truncate(bytes.len() - 4);
        Some(bytes)
    }
}

#[derive(Debug)]
pub(crate) struct Store {
    connection: Connection,
    pub(crate) cache: Cache,
}

/// The contents of parts that have been read since the file last changed.
#[derive(Debug, Default)]
pub(crate) struct Cache {
    parts: HashMap<i64, Arc<Vec<u8>>>,
    size: usize,
    pub(crate) capacity: usize,
    /// SQLite's count of the changes that other connections have made.
    data_version: i64,
}

impl Cache {
    pub(crate) fn get(&self, key: Key) -> Option<Arc<Vec<u8>>> {
        self.parts.get(&key.number).cloned()
    }

    /// Once it is full it keeps what it has. A scan that pushed parts out would never find one.
    pub(crate) fn offer(&mut self, key: Key, content: &Arc<Vec<u8>>) {
        if self.size + content.len() <= self.capacity {
            self.size += content.len();
            self.parts.insert(key.number, Arc::clone(content));
        }
    }

    pub(crate) fn clear(&mut self) {
        self.parts.clear();
        self.size = 0;
    }
}

impl Store {
    pub(crate) fn open(path: &Path, may_create: bool) -> Result<Self, Error> {
        let failure = |error: std::io::Error| Error::new(ErrorKind::Io, error);
        let path = &std::path::absolute(path).map_err(failure)?;
        // The system names the cause better than SQLite does.
        match path.metadata() {
            Ok(metadata) if !metadata.is_file() => return Err(Error::not_a_database()),
            Err(error) if !may_create || !path.parent().is_some_and(Path::exists) => {
                return Err(failure(error));
            }
            _ => {}
        }
        let mut flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
        flags.set(OpenFlags::SQLITE_OPEN_CREATE, may_create);
        let (store, header) = match Self::connect(path, flags) {
            Err(error) if is_on_read_only_medium(path, &error) => {
                let name = percent_encode(path.as_os_str().as_encoded_bytes(), NON_ALPHANUMERIC);
                let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI;
                Self::connect(format!("file:{name}?immutable=1").as_ref(), flags)
            }
            connected => connected,
        }
        .map_err(Error::of_store)?;

        match header {
            (APPLICATION_ID, VERSION) => Ok(store),
            (APPLICATION_ID, version) if version > VERSION => Err(Error::new(
                ErrorKind::LaterVersion,
                format_args!(
                    "the database is of version {version}, and this release reads up to version {VERSION}"
                ),
            )),
            (0, 0) if may_create && store.is_blank()? => store.initialize().map(|()| store),
            _ => Err(Error::not_a_database()),
        }
    }

    /// Also gives the application's id and the version.
    fn connect(path: &Path, flags: OpenFlags) -> rusqlite::Result<(Self, (i32, i32))> {
        let connection = Connection::open_with_flags(path, flags)?;
        connection.busy_timeout(PATIENCE)?;
        // A view in the place of the table could run for ever.
        connection.set_db_config(rusqlite::config::DbConfig::SQLITE_DBCONFIG_ENABLE_VIEW, false)?;
        connection
            .set_db_config(rusqlite::config::DbConfig::SQLITE_DBCONFIG_ENABLE_TRIGGER, false)?;
        let pragma = |name| connection.pragma_query_value(None, name, |row| row.get(0));
        let header = (pragma("application_id")?, pragma("user_version")?);
        Ok((Self { connection, cache: Cache::default() }, header))
    }

    fn is_blank(&self) -> Result<bool, Error> {
        let blank =
            self.connection
                .query_row("SELECT count(*) = 0 FROM sqlite_schema", [], |row| row.get(0));
        blank.map_err(Error::of_store)
    }

    /// Two programs may do this at once, and the second then changes nothing.
    fn initialize(&self) -> Result<(), Error> {
        self.run(&format!(
            "PRAGMA journal_mode = WAL;
             BEGIN IMMEDIATE;
             PRAGMA application_id = {APPLICATION_ID};
             PRAGMA user_version = {VERSION};
             CREATE TABLE IF NOT EXISTS parts (number INTEGER PRIMARY KEY, bytes BLOB NOT NULL);"
        ))?;
        let empty = (Key::DIRECTORY.number, Key::DIRECTORY.seal(Vec::new())?);
        self.connection
            .execute("INSERT OR IGNORE INTO parts VALUES (?, ?)", empty)
            .map_err(Error::of_store)?;
        self.commit()
    }

    fn run(&self, statements: &str) -> Result<(), Error> {
        self.connection.execute_batch(statements).map_err(Error::of_store)
    }

    /// From here to [`end`](Self::end), no change by another program is seen.
    pub(crate) fn begin_reading(&mut self) -> Result<(), Error> {
        self.end();
        self.run("BEGIN")?;
        let version = self.connection.pragma_query_value(None, "data_version", |row| row.get(0));
        let (version, cache) = (version.map_err(Error::of_store)?, &mut self.cache);
        // A cache that is nearly full may hold nothing that is wanted now.
        if std::mem::replace(&mut cache.data_version, version) != version
            || cache.size > cache.capacity / 8 * 7
        {
            cache.clear();
        }
        Ok(())
    }

    pub(crate) fn begin_writing(&mut self) -> Result<(), Error> {
        self.end();
        self.cache.clear();
        // The log holds a whole import, and would otherwise keep that size.
        self.run("PRAGMA journal_size_limit = 4194304; BEGIN IMMEDIATE")
    }

    pub(crate) fn commit(&self) -> Result<(), Error> {
        self.run("COMMIT")
    }

    /// Ends any transaction, and undoes what it has not committed.
    pub(crate) fn end(&self) {
        if !self.connection.is_autocommit() {
            // Should this fail, nothing is committed either.
            _ = self.run("ROLLBACK");
        }
    }

    /// A part as it is stored, or nothing if it is missing.
    pub(crate) fn read(&self, key: Key) -> Result<Vec<u8>, Error> {
        let bytes = self
            .connection
            .prepare_cached("SELECT bytes FROM parts WHERE number = ?")
            .and_then(|mut select| select.query_row([key.number], |row| row.get(0)).optional());
        bytes.map(Option::unwrap_or_default).map_err(Error::of_store)
    }

    pub(crate) fn write(&self, key: Key, content: Vec<u8>) -> Result<(), Error> {
        // SQLite rolls back by itself on a full disk. A write after that would stand alone.
        if self.connection.is_autocommit() {
            return Err(Error::new(
                ErrorKind::Io,
                "the transaction was undone by an earlier failure",
            ));
        }
        let row = (key.number, key.seal(content)?);
        let insert = self.connection.prepare_cached("INSERT OR REPLACE INTO parts VALUES (?, ?)");
        insert.and_then(|mut insert| insert.execute(row)).map(drop).map_err(Error::of_store)
    }

    /// Has SQLite check its own pages.
    pub(crate) fn check_pages(&self) -> Result<(), Error> {
        let finding: String = self
            .connection
            .query_row("PRAGMA integrity_check(1)", [], |row| row.get(0))
            .map_err(Error::of_store)?;
        if finding == "ok" { Ok(()) } else { Err(Error::damaged(finding.replace('\n', " "))) }
    }

    pub(crate) fn size(&self) -> Result<u64, Error> {
        let pragma = |name| {
            self.connection
                .pragma_query_value(None, name, |row| row.get::<_, u64>(0))
                .map_err(Error::of_store)
        };
        Ok(pragma("page_count")? * pragma("page_size")?)
    }
}

/// Whether SQLite failed to make its log beside a file, and there is no log that it would miss.
fn is_on_read_only_medium(path: &Path, error: &rusqlite::Error) -> bool {
    let mut log = path.as_os_str().to_owned();
    log.push("-wal");
    matches!(error.sqlite_error_code(), Some(ErrorCode::ReadOnly | ErrorCode::CannotOpen))
        && path.exists()
        && !Path::new(&log).exists()
}
