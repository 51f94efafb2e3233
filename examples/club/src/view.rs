//! A table as one visitor is to see it, in JSON.

use serde_json::{Value, json};
use xadrez_board::{Color, Position, Rank, Variant};
use xadrez_draw::Status;
use xadrez_notation::Origins;
use xadrez_table::{Phase, Player, Proposal, Table};

use crate::{
    club::Club,
    engine,
    moves::{self, Spelling, merged},
    snapshot::Snapshot,
};

fn is_chess960_start(position: &Position) -> bool {
    let ranks = [Rank::First, Rank::Second, Rank::Seventh, Rank::Eighth];
    position.variant() == Variant::Chess960
        && ranks.into_iter().all(|rank| (position.board().occupied() & rank).len() == 8)
}

/// What the lobby shows. `can_sit` and `can_watch` say what the visitor may do.
pub(crate) fn summary(club: &Club, snapshot: &Snapshot, viewer: Option<Player>) -> Value {
    let table = &snapshot.table;
    let (phase, is_in_play) = match table.phase() {
        Phase::Waiting => ("waiting", false),
        Phase::Running => ("running", true),
        Phase::Paused => ("paused", true),
        _ => ("over", false),
    };
    let seat = |side| {
        let player = table.player(side)?;
        // A game keeps the ratings that it began with.
        let present = club.ratings().get(&player.id).copied().filter(|_| !is_in_play);
        let rating = engine::level(player.id).is_none().then(|| present.unwrap_or(player.rating));
        Some(
            json!({ "name": snapshot.name(player.id), "rating": rating, "is_ready": table.is_ready(side) }),
        )
    };
    let id = viewer.map(|player| player.id);
    let refusal = viewer.and_then(|player| table.seat_for(player).err());
    json!({
        "id": snapshot.id,
        "settings": table.settings(),
        "is_chess960": is_chess960_start(&table.settings().start),
        "phase": phase,
        "games_started": snapshot.games_started,
        "seats": { "white": seat(Color::White), "black": seat(Color::Black) },
        "you": id.and_then(|id| table.side_of(id)),
        "is_invited": id.is_some_and(|id| table.is_invited(id)),
        "can_sit": viewer.is_some() && refusal.is_none(),
        "why_no_seat": refusal.map(|refusal| refusal.to_string()),
        "can_watch": table.is_visible_to(id),
    })
}

/// A draw that the side to move can claim, now or by a move.
fn claim(table: &Table, spelling: Spelling) -> Option<Value> {
    let (history, position) = (table.history(), table.history().position());
    // A claim takes at least seven plies without a capture or a pawn move.
    if position.halfmove_clock() < 7 {
        return None;
    } else if let Status::Claimable(_) = history.status(table.settings().rules) {
        return Some(json!({ "move": null }));
    }
    let (mv, _) = history.claiming_moves().next()?;
    let origins = Origins::after(history.start(), history.plies());
    Some(
        json!({ "move": mv, "text": spelling.writer().write_with_origins(position, &origins, mv).as_str() }),
    )
}

fn end(snapshot: &Snapshot) -> Option<Value> {
    let Phase::Over(end) = snapshot.table.phase() else { return None };
    let changes = end.players.iter().zip(end.rating_changes.into_iter().flatten());
    let ratings = changes.map(|(player, change)| {
        json!({ "name": snapshot.name(player.id), "before": player.rating, "change": change })
    });
    Some(json!({
        "result": end.outcome,
        "reason": end.to_string(),
        "ratings": ratings.collect::<Vec<_>>(),
        "new_ratings": snapshot.last_game.map(|game| game.new_ratings),
        "game": snapshot.last_game.map(|game| game.id),
    }))
}

/// All that the page of a table needs. `present` says whether White's player has it open, and Black's.
pub(crate) fn state(
    club: &Club,
    snapshot: &Snapshot,
    present: [bool; 2],
    viewer: Option<Player>,
    spelling: Spelling,
) -> Value {
    let (table, history, now) = (&snapshot.table, snapshot.table.history(), club.store.time.now());
    let seated = viewer.filter(|player| table.side_of(player.id).is_some());
    let you = seated.and_then(|player| table.side_of(player.id));
    let running = Some(history.position()).filter(|_| table.phase() == Phase::Running);
    let is_to_move = running.is_some_and(|position| you == Some(position.turn()));
    let clock = |side| {
        let clock = table.clock(side, now)?;
        Some(
            json!({ "remaining": clock.remaining().as_millis() as u64, "delay": clock.delay().as_millis() as u64 }),
        )
    };
    let can_offer =
        |&proposal: &Proposal| you.is_some_and(|side| table.check_offer(side, proposal).is_ok());
    let resumption = snapshot.resumption(club.resume_notice);
    let details = json!({
        "version": table.log().len(),
        "clocks": { "white": clock(Color::White), "black": clock(Color::Black) },
        "is_outage": club.store.time.is_stopped(),
        "present": { "white": present[0], "black": present[1] },
        "offers": table.offers(),
        "can_offer": Proposal::ALL.iter().copied().filter(can_offer).collect::<Vec<_>>(),
        "declined": seated.and_then(|player| snapshot.declined(player.id)),
        "resumes_in": resumption.map(|(time, _)| time.saturating_sub(now).as_millis() as u64),
        "claim": is_to_move.then(|| claim(table, spelling)),
        "end": end(snapshot),
    });
    let diagram = moves::diagram(history.position(), history.plies().last());
    [diagram, moves::score(history, spelling), moves::choices(running), details]
        .into_iter()
        .fold(summary(club, snapshot, viewer), merged)
}
