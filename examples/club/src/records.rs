//! The queries for tables and ratings.

use rusqlite::{Connection, OptionalExtension, Result, params};
use serde::Serialize;
use serde_json::{Value, json};
use xadrez_table::{Conclusion, PlayerId, Table};

use crate::snapshot::{LastGame, Snapshot};

const RANKING_LENGTH: i64 = 50;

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

/// Stores what one step at a table has added to its log, from the entry `first` on, and the game
/// that it has ended. The ratings change in the same transaction as the log, and so exactly once.
pub(crate) fn add_step(
    database: &Connection,
    snapshot: &Snapshot,
    first: usize,
    end: Option<Conclusion>,
) -> Result<Option<LastGame>> {
    for (number, entry) in snapshot.table.log().iter().enumerate().skip(first) {
        let mut insert = database.prepare_cached("INSERT INTO entries VALUES (?1, ?2, ?3)")?;
        insert.execute(params![snapshot.id, number as i64, to_json(entry)?])?;
    }
    let game = end.map(|end| add_game(database, snapshot, end)).transpose()?;
    if snapshot.table.is_closed() {
        database.prepare_cached("DELETE FROM tables WHERE id = ?1")?.execute([snapshot.id])?;
    }
    Ok(game)
}

fn add_game(database: &Connection, snapshot: &Snapshot, end: Conclusion) -> Result<LastGame> {
    let ([white, black], mut ratings) = (end.players.map(|player| key(player.id)), [None; 2]);
    for (side, change) in end.rating_changes.into_iter().flatten().enumerate() {
        let update = "UPDATE players SET rating = rating + ?2, rated_games = rated_games + 1
            WHERE id = ?1 RETURNING rating";
        ratings[side] = database
            .prepare_cached(update)?
            .query_row(params![[white, black][side], change], |row| row.get(0))?;
    }
    let insert = "INSERT INTO games (white, black, result, is_public, pgn, date, time_control,
            is_rated, table_id, white_new_rating, black_new_rating)
        VALUES (?1, ?2, ?3, ?4, ?5, date(), ?6, ?7, ?8, ?9, ?10)";
    let (table, settings) = (&snapshot.table, snapshot.table.settings());
    let id = database.prepare_cached(insert)?.insert(params![
        white,
        black,
        end.outcome.to_string(),
        table.is_visible_to(None),
        snapshot.pgn(),
        settings.time_control.map(|control| control.to_string()),
        settings.is_rated,
        snapshot.id,
        ratings[0],
        ratings[1],
    ])?;
    Ok(LastGame { id, new_ratings: ratings })
}

pub(crate) fn last_game(database: &Connection, table: i64) -> Result<Option<LastGame>> {
    let query = "SELECT id, white_new_rating, black_new_rating FROM games
        WHERE table_id = ?1 ORDER BY id DESC LIMIT 1";
    let game = |row: &rusqlite::Row| {
        Ok(LastGame { id: row.get(0)?, new_ratings: [row.get(1)?, row.get(2)?] })
    };
    database.prepare_cached(query)?.query_row([table], game).optional()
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

pub(crate) fn name_and_rating(database: &Connection, player: PlayerId) -> Result<(String, i32)> {
    database
        .prepare_cached("SELECT name, rating FROM players WHERE id = ?1")?
        .query_row([key(player)], |row| row.try_into())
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
