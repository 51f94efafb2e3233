//! Finding, creating and joining tables, and downloading games.

use std::sync::Arc;

use axum::{
    Json,
    extract::{Path, Query, State, rejection::JsonRejection},
    http::header,
    response::{IntoResponse, Response},
};
use serde_json::{Value, json};
use xadrez_board::{Color, Position};
use xadrez_notation::{Language, Notation};
use xadrez_search::Level;
use xadrez_table::{Action, Player, PlayerId, Refusal, Settings, Table};

use crate::{
    accounts::Visitor,
    club::Club,
    engine,
    failure::{Answer, Failure},
    records,
    room::Room,
    view::{self, Spelling},
};

const MAX_TABLES: usize = 5000;
const SEATS_EACH: usize = 10;
const TABLES_LISTED: usize = 200;

/// A table without spectators shows in the lobby only while it has a seat for this player.
fn is_listed(table: &Table, viewer: Option<Player>) -> bool {
    table.is_visible_to(viewer.map(|player| player.id))
        || viewer.is_some_and(|player| table.seat_for(player).is_ok())
}

pub(crate) async fn overview(
    State(club): State<Arc<Club>>,
    visitor: Visitor,
) -> Answer<Json<Value>> {
    let (id, viewer) = (visitor.id(), visitor.0.as_ref().map(|account| account.player));
    let (ranking, games) = club
        .store
        .run(move |database| Ok((records::ranking(database)?, records::games(database, id)?)))
        .await?;
    let mut tables = club.snapshots();
    tables.retain(|snapshot| is_listed(&snapshot.table, viewer));
    tables.sort_by_key(|snapshot| {
        let is_own = id.is_some_and(|id| {
            snapshot.table.side_of(id).is_some() || snapshot.table.is_invited(id)
        });
        (
            !is_own,
            Color::ALL.iter().all(|&side| snapshot.table.player(side).is_some()),
            -snapshot.id,
        )
    });
    Ok(Json(json!({
        "you": visitor.0.map(|account| json!({ "name": account.name, "rating": account.player.rating })),
        "tables": tables.iter().take(TABLES_LISTED).map(|snapshot| view::summary(snapshot, viewer)).collect::<Vec<_>>(),
        "ranking": ranking,
        "games": games,
        "notations": Notation::ALL,
        "languages": Language::ALL.iter().map(|language| json!([language, language.name()])).collect::<Vec<_>>(),
    })))
}

fn check_seats(club: &Club, player: PlayerId) -> Answer<()> {
    let seats =
        club.snapshots().iter().filter(|snapshot| snapshot.table.side_of(player).is_some()).count();
    if seats < SEATS_EACH {
        Ok(())
    } else {
        Err(Failure::limit(format_args!("{SEATS_EACH} seats for one player")))
    }
}

#[derive(serde::Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct NewTable {
    side: Color,
    #[serde(default)]
    settings: Settings,
    /// Start from a random position of Chess960.
    #[serde(default)]
    chess960: bool,
    /// The level at which the engine takes the other seat.
    engine: Option<u8>,
}

pub(crate) async fn create(
    State(club): State<Arc<Club>>,
    visitor: Visitor,
    body: Result<Json<NewTable>, JsonRejection>,
) -> Answer<Json<Value>> {
    let (host, Json(mut new)) = (visitor.account()?.player, body?);
    if new.settings.is_rated && new.settings.start != Position::START {
        return Err(Failure::bad("a game from a position of your choice cannot be rated"));
    }
    new.settings.start = Position::chess960(fastrand::u32(..960))
        .filter(|_| new.chess960)
        .unwrap_or(new.settings.start);
    if let Some(number) = new.engine {
        Level::new(number).ok_or_else(|| Failure::bad("the engine's levels are 1 to 10"))?;
        if new.settings.is_rated || new.settings.min_rating.or(new.settings.max_rating).is_some() {
            return Err(Failure::bad(
                "the engine has no rating, so its games are unrated and have no range",
            ));
        }
    }
    let mut table = Table::new(host, new.side, new.settings)?;
    if let Some(engine) = new.engine.and_then(Level::new).map(engine::player) {
        let now = club.store.time.now();
        if table.settings().is_private {
            table.act(host.id, Action::Invite(engine), now)?;
        }
        table.act(engine, Action::Sit { rating: 0 }, now)?;
    }

    // A task of its own finishes the work even if the visitor goes away.
    let open = async move {
        let _seating = club.seating.lock().await;
        check_seats(&club, host.id)?;
        if club.rooms().len() >= MAX_TABLES {
            return Err(Failure::limit(format_args!("{MAX_TABLES} tables")));
        }
        let (id, table) =
            club.store.run(|database| Ok((records::add_table(database, &table)?, table))).await?;
        Room::start(&club, id, table).await.map(|()| Json(json!({ "id": id })))
    };
    tokio::spawn(open).await.map_err(Failure::internal)?
}

pub(crate) async fn sit(
    State(club): State<Arc<Club>>,
    Path(id): Path<i64>,
    visitor: Visitor,
) -> Answer<Json<Value>> {
    let player = visitor.account()?.player;
    let room = Some(club.room(id)?).filter(|room| is_listed(&room.snapshot().table, Some(player)));
    let room = room.ok_or_else(Failure::not_found)?;
    let _seating = club.seating.lock().await;
    check_seats(&club, player.id)?;
    // The engine is about to leave such a table.
    let has_engine = |table: &Table| {
        Color::ALL
            .iter()
            .filter_map(|&side| table.player(side))
            .any(|other| engine::level(other.id).is_some())
    };
    let intent = move |table: &Table| {
        if has_engine(table) {
            Err(Refusal::SeatsTaken.into())
        } else {
            Ok(Action::Sit { rating: player.rating })
        }
    };
    room.act(player.id, intent).await.map(|()| Json(json!({ "id": id })))
}

pub(crate) async fn state(
    State(club): State<Arc<Club>>,
    Path(id): Path<i64>,
    Query(spelling): Query<Spelling>,
    visitor: Visitor,
) -> Answer<Json<Value>> {
    let snapshot = club.visible_snapshot(id, visitor.id())?;
    Ok(Json(view::state(
        &snapshot,
        visitor.0.map(|account| account.player),
        spelling,
        club.store.time.now(),
    )))
}

fn download(name: String, pgn: String) -> Response {
    let disposition = format!("attachment; filename=\"{name}.pgn\"");
    (
        [
            (header::CONTENT_TYPE, "application/x-chess-pgn; charset=utf-8".into()),
            (header::CONTENT_DISPOSITION, disposition),
        ],
        pgn,
    )
        .into_response()
}

pub(crate) async fn table_pgn(
    State(club): State<Arc<Club>>,
    Path(id): Path<i64>,
    visitor: Visitor,
) -> Answer<Response> {
    Ok(download(format!("table-{id}"), club.visible_snapshot(id, visitor.id())?.pgn()))
}

pub(crate) async fn game_pgn(
    State(club): State<Arc<Club>>,
    Path(id): Path<i64>,
    visitor: Visitor,
) -> Answer<Response> {
    let pgn = club.store.run(move |database| records::pgn(database, id, visitor.id())).await?;
    Ok(download(format!("game-{id}"), pgn.ok_or_else(Failure::not_found)?))
}
