//! Who has a table open in a browser.

use std::collections::HashMap;

use tokio::sync::watch;
use xadrez_board::Color;
use xadrez_table::{PlayerId, Table};

use crate::engine;

type SocketCounts = HashMap<PlayerId, u32>;

#[derive(Clone, Default)]
pub(crate) struct Presence(watch::Sender<SocketCounts>);

/// Counts a player as present for as long as it is kept.
pub(crate) struct Visit(Presence, PlayerId);

impl Presence {
    pub(crate) fn enter(&self, player: PlayerId) -> Visit {
        self.0.send_modify(|counts| *counts.entry(player).or_default() += 1);
        Visit(self.clone(), player)
    }

    pub(crate) fn changes(&self) -> watch::Receiver<SocketCounts> {
        self.0.subscribe()
    }

    /// Whether White's player is there, and Black's. The engine always is.
    pub(crate) fn at(&self, table: &Table) -> [bool; 2] {
        let is_there = |id| self.0.borrow().contains_key(&id) || engine::level(id).is_some();
        Color::ALL.map(|side| table.player(side).is_some_and(|player| is_there(player.id)))
    }
}

impl Drop for Visit {
    fn drop(&mut self) {
        self.0.0.send_modify(|counts| {
            if let Some(others @ 1..) = counts.remove(&self.1).map(|count| count - 1) {
                counts.insert(self.1, others);
            }
        });
    }
}
