//! Sharing the engine's cores fairly among those who play it or have it review a game.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex},
    time::Duration,
};

use tokio::{
    sync::Semaphore,
    task::spawn_blocking,
    time::{Instant, timeout},
};
use xadrez_search::{Control, Limits};
use xadrez_table::PlayerId;

use crate::{
    club::lock,
    failure::{Answer, Failure},
};

const LONGEST_THOUGHT: Duration = Duration::from_secs(1);
/// While there are more players than cores, each has a turn within about this time.
const CROWDED_ROUND: Duration = Duration::from_millis(300);
/// A search has at least this long, and its share is looked at this often.
const SHORTEST_THOUGHT: Duration = Duration::from_millis(25);

/// For each player, a lock that lets one of their thoughts at a time queue for a core. Each of
/// their thoughts holds a reference to it.
type Turns = HashMap<PlayerId, Arc<tokio::sync::Mutex<()>>>;

pub(crate) struct Thinking {
    core_count: usize,
    cores: Semaphore,
    turns: Mutex<Turns>,
}

/// Stops a search that is no longer awaited, which frees its core.
struct StopOnDrop(Control);

impl Drop for StopOnDrop {
    fn drop(&mut self) {
        self.0.stop();
    }
}

impl Thinking {
    pub(crate) fn new(cores: usize) -> Self {
        Self { core_count: cores, cores: Semaphore::new(cores), turns: Mutex::default() }
    }

    /// The time for one of a player's thoughts, as things stand.
    fn share(&self, player: PlayerId) -> Duration {
        let mut turns = lock(&self.turns);
        turns.retain(|_, turn| Arc::strong_count(turn) > 1);
        let thoughts = turns.get(&player).map_or(1, |turn| Arc::strong_count(turn) - 1);
        let players_a_core = turns.len().div_ceil(self.core_count).max(1);
        let round = if players_a_core > 1 { CROWDED_ROUND } else { LONGEST_THOUGHT };
        round / (players_a_core * thoughts.max(1)) as u32
    }

    /// Runs a search on a player's account. It must keep to the limits that it is given.
    pub(crate) async fn run<T: Send + 'static>(
        &self,
        player: PlayerId,
        search: impl FnOnce(Limits) -> T + Send + 'static,
    ) -> Answer<T> {
        let turn = lock(&self.turns).entry(player).or_default().clone();
        let _turn = turn.lock().await;
        let _core = self.cores.acquire().await.map_err(Failure::internal)?;
        let (stop, started) = (StopOnDrop(Control::new()), Instant::now());
        let limits = Limits::new().time(LONGEST_THOUGHT).control(&stop.0);
        let mut work = spawn_blocking(move || search(limits));
        loop {
            match timeout(SHORTEST_THOUGHT, &mut work).await {
                Ok(result) => return result.map_err(Failure::internal),
                Err(_) if started.elapsed() >= self.share(player) => stop.0.stop(),
                Err(_) => {}
            }
        }
    }
}
