//! What the whole server shares.

use std::{
    collections::BTreeMap,
    path::Path,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    thread,
    time::Duration,
};

use anyhow::anyhow;
use tokio::sync::{Semaphore, broadcast};
use xadrez_table::PlayerId;

use crate::{
    accounts::SessionKey,
    failure::{Answer, Failure},
    guard::Guard,
    records,
    room::{Room, Snapshot},
    store::Store,
};

/// While a clock runs, the time is stored this often. A crash gives the player at most so much back.
const HEARTBEAT: Duration = Duration::from_millis(500);

/// Heavy work, kept off the threads that serve the games, and to half the cores.
pub(crate) struct Workers(Arc<Semaphore>);

impl Workers {
    fn new() -> Self {
        let cores = thread::available_parallelism().map_or(1, usize::from);
        Self(Semaphore::new((cores / 2).max(1)).into())
    }

    pub(crate) async fn run<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Answer<T> {
        let permit = self.0.clone().acquire_owned().await.map_err(Failure::internal)?;
        tokio::task::spawn_blocking(move || (work(), permit).0).await.map_err(Failure::internal)
    }
}

pub(crate) struct Club {
    pub(crate) store: Store,
    pub(crate) guard: Guard,
    pub(crate) hashing: Workers,
    pub(crate) thinking: Workers,
    pub(crate) ended_sessions: broadcast::Sender<SessionKey>,
    /// Held from counting someone's seats until they have the new one.
    pub(crate) seating: tokio::sync::Mutex<()>,
    rooms: Mutex<BTreeMap<i64, Room>>,
}

impl Club {
    /// Opens the database, and goes on with every table in it.
    pub(crate) async fn open(path: &Path, guard: Guard) -> anyhow::Result<Arc<Self>> {
        let club = Arc::new(Self {
            store: Store::open(path)?,
            guard,
            hashing: Workers::new(),
            thinking: Workers::new(),
            ended_sessions: broadcast::Sender::new(1024),
            seating: Default::default(),
            rooms: Mutex::default(),
        });
        let unreadable = |_| anyhow!("its tables cannot be read");
        for (id, table) in club.store.run(records::tables).await.map_err(unreadable)? {
            match table {
                Ok(table) => Room::start(&club, id, table).await.map_err(unreadable)?,
                Err(error) => eprintln!(
                    "warning: table {id} does not replay, and is left in the database: {error:#}"
                ),
            }
        }
        tokio::spawn(club.clone().keep_time());
        Ok(club)
    }

    async fn keep_time(self: Arc<Self>) {
        loop {
            tokio::time::sleep(HEARTBEAT).await;
            self.guard.tidy();
            if self.snapshots().iter().any(|snapshot| snapshot.table.deadline().is_some()) {
                // Any commit with a change stores the time.
                _ = self
                    .store
                    .run(|database| {
                        database.execute("UPDATE clock SET milliseconds = milliseconds", [])
                    })
                    .await;
            }
        }
    }

    pub(crate) fn rooms(&self) -> MutexGuard<'_, BTreeMap<i64, Room>> {
        self.rooms.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn snapshots(&self) -> Vec<Arc<Snapshot>> {
        self.rooms().values().map(Room::snapshot).collect()
    }

    pub(crate) fn room(&self, id: i64) -> Answer<Room> {
        self.rooms().get(&id).cloned().ok_or_else(Failure::not_found)
    }

    /// A table whose board someone may see.
    pub(crate) fn visible_snapshot(
        &self,
        id: i64,
        viewer: Option<PlayerId>,
    ) -> Answer<Arc<Snapshot>> {
        Some(self.room(id)?.snapshot())
            .filter(|snapshot| snapshot.table.is_visible_to(viewer))
            .ok_or_else(Failure::not_found)
    }
}
