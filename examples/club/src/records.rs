//! The queries for tables, games and ratings.

use rusqlite::{Connection, OptionalExtension, Result, params};
use serde::Serialize;
use serde_json::{Value, json};
use xadrez_table::{Conclusion, LogEntry, PlayerId, Table};

const RANKING_LENGTH: i64 = 50;
const GAMES_LISTED: i64 = 20;

fn to_json(value: &impl Serialize) -> Result<String> {
    serde_json::to_string(value)
        .map_err(|error| rusqlite::Error::ToSqlConversionFailure(error.into()))
}

pub(crate) fn key(player: PlayerId) -> i64 {
    player.0 as i64
}

pub(crate) fn add_table(database: &Connection, table: &Table) -> Result<i64> {
    database.prepare_cached("INSERT INTO tables (created) VALUES (?1)")?.insert([to_json(table)?])
}

/// What one step at a table leaves behind.
pub(crate) struct Change {
    pub(crate) table: i64,
    pub(crate) number: usize,
    pub(crate) entry: LogEntry,
    /// With its PGN, and whether anyone may see it.
    pub(crate) game: Option<(Conclusion, String, bool)>,
    pub(crate) closes: bool,
}

impl Change {
    /// The ratings change in the same transaction as the log, and so exactly once.
    pub(crate) fn store(self, database: &Connection) -> Result<()> {
        database.prepare_cached("INSERT INTO entries VALUES (?1, ?2, ?3)")?.execute(params![
            self.table,
            self.number as i64,
            to_json(&self.entry)?
        ])?;
        if let Some((end, pgn, is_public)) = self.game {
            let [white, black] = end.players.map(|player| key(player.id));
            database
                .prepare_cached("INSERT INTO games (white, black, result, is_public, pgn) VALUES (?1, ?2, ?3, ?4, ?5)")?
                .execute(params![white, black, end.outcome.to_string(), is_public, pgn])?;
            for (player, change) in
                [white, black].into_iter().zip(end.rating_changes.into_iter().flatten())
            {
                database
                    .prepare_cached("UPDATE players SET rating = rating + ?2, rated_games = rated_games + 1 WHERE id = ?1")?
                    .execute(params![player, change])?;
            }
        }
        if self.closes {
            database.prepare_cached("DELETE FROM tables WHERE id = ?1")?.execute([self.table])?;
        }
        Ok(())
    }
}

/// Every open table, replayed, or why it could not be.
pub(crate) fn tables(database: &Connection) -> Result<Vec<(i64, anyhow::Result<Table>)>> {
    let replay = |id: i64, created: String| {
        let mut table: Table = serde_json::from_str(&created)?;
        let mut query = database
            .prepare_cached("SELECT entry FROM entries WHERE table_id = ?1 ORDER BY number")?;
        for entry in query.query_map([id], |row| row.get::<_, String>(0))? {
            table.replay([serde_json::from_str(&entry?)?])?;
        }
        Ok(table)
    };
    database
        .prepare("SELECT id, created FROM tables")?
        .query_map([], |row| Ok((row.get(0)?, replay(row.get(0)?, row.get(1)?))))?
        .collect()
}

pub(crate) fn name(database: &Connection, player: PlayerId) -> Result<String> {
    database
        .prepare_cached("SELECT name FROM players WHERE id = ?1")?
        .query_row([key(player)], |row| row.get(0))
}

pub(crate) fn ranking(database: &Connection) -> Result<Vec<Value>> {
    let line = |row: &rusqlite::Row| {
        Ok(
            json!({ "name": row.get::<_, String>(0)?, "rating": row.get::<_, i32>(1)?, "games": row.get::<_, i64>(2)? }),
        )
    };
    database
        .prepare_cached("SELECT name, rating, rated_games FROM players WHERE rated_games > 0 ORDER BY rating DESC LIMIT ?1")?
        .query_map([RANKING_LENGTH], line)?
        .collect()
}

/// The latest games that are public, and the viewer's own latest.
pub(crate) fn games(database: &Connection, viewer: Option<PlayerId>) -> Result<Vec<Value>> {
    let line = |row: &rusqlite::Row| {
        let text = |column| row.get::<_, String>(column);
        Ok(
            json!({ "id": row.get::<_, i64>(0)?, "white": text(1)?, "black": text(2)?, "result": text(3)? }),
        )
    };
    let query = "SELECT games.id, w.name, b.name, result FROM games JOIN players w ON w.id = white JOIN players b ON b.id = black
        WHERE games.id IN (
            SELECT * FROM (SELECT id FROM games WHERE is_public ORDER BY id DESC LIMIT ?2)
            UNION SELECT * FROM (SELECT id FROM games WHERE white = ?1 OR black = ?1 ORDER BY id DESC LIMIT ?2))
        ORDER BY games.id DESC";
    database
        .prepare_cached(query)?
        .query_map(params![viewer.map(key), GAMES_LISTED], line)?
        .collect()
}

pub(crate) fn pgn(
    database: &Connection,
    game: i64,
    viewer: Option<PlayerId>,
) -> Result<Option<String>> {
    database
        .prepare_cached(
            "SELECT pgn FROM games WHERE id = ?1 AND (is_public OR ?2 IN (white, black))",
        )?
        .query_row(params![game, viewer.map(key)], |row| row.get(0))
        .optional()
}
