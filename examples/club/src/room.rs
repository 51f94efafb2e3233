//! A task for each table. It takes one action at a time, stores it, and only then shows it.

use std::{
    collections::{BTreeMap, btree_map::Entry},
    future,
    sync::Arc,
    time::{Duration, Instant},
};

use tokio::{
    sync::{mpsc, oneshot, watch},
    task::JoinSet,
    time::sleep,
};
use xadrez_board::Color;
use xadrez_table::{Action, Event, Phase, PlayerId, Refusal, Table};

use crate::{
    club::Club,
    engine::{self, Plan},
    failure::{Answer, Failure},
    records::{self, Change},
};

/// The longest game that the rules allow has 17,697 plies.
const MAX_LOG_LENGTH: usize = 20_000;
/// A table where no game is on is cleared after this.
const IDLE_LIMIT: Duration = Duration::from_secs(3600);
/// A game in which no clock runs is forfeited by the side to move after this.
const ABANDONMENT: Duration = Duration::from_secs(30 * 24 * 3600);
/// The wait before the table's own step is tried again, if the database has failed.
const RETRY: Duration = Duration::from_secs(1);

/// A table as it was last stored.
#[derive(Clone)]
pub(crate) struct Snapshot {
    pub(crate) id: i64,
    pub(crate) table: Table,
    /// Of all who have sat here.
    names: BTreeMap<PlayerId, Arc<str>>,
}

impl Snapshot {
    pub(crate) fn name(&self, player: PlayerId) -> &str {
        self.names.get(&player).map_or("?", |name| name)
    }

    /// The players of the present game or the last, who may have left since.
    pub(crate) fn players(&self) -> [Option<PlayerId>; 2] {
        match self.table.phase() {
            Phase::Over(end) => end.players.map(|player| Some(player.id)),
            _ => Color::ALL.map(|side| self.table.player(side).map(|player| player.id)),
        }
    }

    pub(crate) fn pgn(&self) -> String {
        let mut game = self.table.to_game();
        let [white, black] =
            self.players().map(|player| player.map_or("?", |player| self.name(player)));
        let event = if self.table.settings().is_rated { "Rated game" } else { "Casual game" };
        let date = jiff::Timestamp::now().strftime("%Y.%m.%d").to_string();
        for (name, value) in [
            ("Event", event),
            ("Site", "xadrez club"),
            ("Date", &date),
            ("White", white),
            ("Black", black),
        ] {
            _ = game.tags_mut().insert(name, value);
        }
        format!("{game}\n")
    }

    async fn learn_names(&mut self, club: &Club) -> Answer<()> {
        for player in self.players().into_iter().flatten() {
            if let Entry::Vacant(entry) = self.names.entry(player) {
                let name = club.store.run(move |database| records::name(database, player)).await?;
                entry.insert(name.into());
            }
        }
        Ok(())
    }
}

/// Works out an action from the table as it is when its turn comes.
type Intent = Box<dyn FnOnce(&Table) -> Answer<Action> + Send>;
type Order = (PlayerId, Intent, oneshot::Sender<Answer<()>>);

/// The way to a table's task.
#[derive(Clone)]
pub(crate) struct Room {
    orders: mpsc::Sender<Order>,
    /// A slow reader skips states, and holds no one up.
    pub(crate) states: watch::Receiver<Arc<Snapshot>>,
}

impl Room {
    pub(crate) async fn start(club: &Arc<Club>, id: i64, table: Table) -> Answer<()> {
        let mut snapshot = Snapshot { id, table, names: BTreeMap::new() };
        snapshot.learn_names(club).await?;
        let ((orders, queue), (publisher, states)) =
            (mpsc::channel(16), watch::channel(Arc::new(snapshot)));
        club.rooms().insert(id, Self { orders, states });
        tokio::spawn(
            Keeper { club: club.clone(), publisher, last_change: Instant::now() }.keep(queue),
        );
        Ok(())
    }

    pub(crate) fn snapshot(&self) -> Arc<Snapshot> {
        self.states.borrow().clone()
    }

    /// Returns once the action is on disk.
    pub(crate) async fn act(
        &self,
        player: PlayerId,
        intent: impl FnOnce(&Table) -> Answer<Action> + Send + 'static,
    ) -> Answer<()> {
        let (sender, answer) = oneshot::channel();
        self.orders
            .send((player, Box::new(intent), sender))
            .await
            .map_err(|_| Failure::not_found())?;
        answer.await.map_err(|_| Failure::not_found())?
    }
}

struct Keeper {
    club: Arc<Club>,
    publisher: watch::Sender<Arc<Snapshot>>,
    last_change: Instant,
}

impl Keeper {
    async fn keep(mut self, mut orders: mpsc::Receiver<Order>) {
        // The engine's thought, and the length of the log that it is about. Dropping it calls it off.
        let (mut thought, mut thought_about) = (JoinSet::new(), None);
        loop {
            let snapshot = self.publisher.borrow().clone();
            let table = &snapshot.table;
            if table.is_closed() {
                self.club.rooms().remove(&snapshot.id);
                return;
            }
            if thought_about.replace(table.log().len()) != Some(table.log().len()) {
                thought = JoinSet::new();
                match engine::plan(table) {
                    Some((engine, Plan::Act(action))) => {
                        _ = thought.spawn(future::ready(Ok((engine, action))))
                    }
                    Some((engine, Plan::Think)) => {
                        _ = thought.spawn(engine::think(
                            self.club.clone(),
                            snapshot.clone(),
                            engine,
                        ))
                    }
                    None => {}
                }
            }

            let (wait, due) = self.next_due(table);
            let own_step = tokio::select! {
                Some((player, intent, sender)) = orders.recv() => {
                    let result = async { self.step(Some((player, intent(table)?))).await };
                    _ = sender.send(result.await);
                    continue;
                }
                Some(Ok(Ok(action))) = thought.join_next() => Some(action),
                () = sleep(wait) => due,
            };
            if self.step(own_step).await.is_err() {
                thought_about = None;
                sleep(RETRY).await;
            }
        }
    }

    /// How long to wait for the flag to fall, or to send an idle player away.
    fn next_due(&self, table: &Table) -> (Duration, Option<(PlayerId, Action)>) {
        let player = Color::ALL.into_iter().find_map(|side| table.player(side));
        match (table.phase(), table.deadline()) {
            (_, Some(deadline)) => {
                (deadline.saturating_sub(self.club.store.time.now()).min(IDLE_LIMIT), None)
            }
            (Phase::Running | Phase::Paused, _) => {
                let mover = table.player(table.history().position().turn());
                (
                    ABANDONMENT.saturating_sub(self.last_change.elapsed()),
                    mover.map(|player| (player.id, Action::Stand)),
                )
            }
            _ => (
                IDLE_LIMIT.saturating_sub(self.last_change.elapsed()),
                player.map(|player| (player.id, Action::Stand)),
            ),
        }
    }

    /// Carries out an action, or without one looks at the clock.
    async fn step(&mut self, action: Option<(PlayerId, Action)>) -> Answer<()> {
        let (mut next, now) =
            (Snapshot::clone(&self.publisher.borrow()), self.club.store.time.now());
        let number = next.table.log().len();
        if number >= MAX_LOG_LENGTH
            && !matches!(action, None | Some((_, Action::Stand | Action::Resign)))
        {
            return Err(Failure::limit(format_args!("{MAX_LOG_LENGTH} actions at a table")));
        }
        // Asking whether the opponent could still mate can take a moment.
        let is_slow = next.table.deadline().is_some_and(|deadline| now >= deadline)
            || matches!(action, Some((_, Action::Resign)));
        let mut act = || match action {
            Some((player, action)) => next.table.act(player, action, now),
            None => Ok(next.table.tick(now)),
        };
        let events = if is_slow { tokio::task::block_in_place(act) } else { act() }?;
        let Some(&entry) = next.table.log().get(number) else { return Ok(()) };

        next.learn_names(&self.club).await?;
        let end = events
            .into_iter()
            .find_map(|event| if let Event::Ended(end) = event { Some(end) } else { None });

        let game = end.map(|end| (end, next.pgn(), next.table.is_visible_to(None)));
        let change = Change { table: next.id, number, entry, game, closes: next.table.is_closed() };
        self.club.store.run(|database| change.store(database)).await?;
        self.publisher.send_replace(next.into());
        if !matches!(action, Some((_, Action::Stand))) || end.is_some() {
            self.last_change = Instant::now();
        }
        // A flag that had fallen takes the place of the action.
        if entry.action == action { Ok(()) } else { Err(Refusal::Over.into()) }
    }
}
