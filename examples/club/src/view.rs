//! A table as one visitor is to see it, in JSON.

use std::time::Duration;

use serde_json::{Value, json};
use xadrez_board::Color;
use xadrez_draw::Status;
use xadrez_notation::{Language, MoveWriter, Notation, Origins};
use xadrez_table::{Phase, Player, Proposal};

use crate::{engine, room::Snapshot};

/// How a visitor reads and writes moves.
#[derive(Clone, Copy, Default, serde::Deserialize)]
#[serde(default)]
pub(crate) struct Spelling {
    notation: Notation,
    pub(crate) language: Language,
}

/// What the lobby shows. `can_sit` and `can_watch` say what the visitor may do.
pub(crate) fn summary(snapshot: &Snapshot, viewer: Option<Player>) -> Value {
    let table = &snapshot.table;
    let seat = |side| {
        let player = table.player(side)?;
        let rating = engine::level(player.id).is_none().then_some(player.rating);
        Some(
            json!({ "name": snapshot.name(player.id), "rating": rating, "is_ready": table.is_ready(side) }),
        )
    };
    let phase = match table.phase() {
        Phase::Waiting => "waiting",
        Phase::Running => "running",
        Phase::Paused => "paused",
        _ => "over",
    };
    let id = viewer.map(|player| player.id);
    json!({
        "id": snapshot.id,
        "settings": table.settings(),
        "phase": phase,
        "seats": { "white": seat(Color::White), "black": seat(Color::Black) },
        "you": id.and_then(|id| table.side_of(id)),
        "is_invited": id.is_some_and(|id| table.is_invited(id)),
        "can_sit": viewer.is_some_and(|player| table.seat_for(player).is_ok()),
        "can_watch": table.is_visible_to(id),
    })
}

/// All that the page of a table needs, so that it has to know no rules.
pub(crate) fn state(
    snapshot: &Snapshot,
    viewer: Option<Player>,
    spelling: Spelling,
    now: Duration,
) -> Value {
    let (table, history) = (&snapshot.table, snapshot.table.history());
    let (position, you) = (history.position(), viewer.and_then(|player| table.side_of(player.id)));
    let writer = MoveWriter::new(spelling.notation).language(spelling.language);
    let moves: Vec<_> = writer.write_each(history.start(), history.plies()).collect();

    let is_running = table.phase() == Phase::Running;
    let uci = |mv| MoveWriter::UCI.write(position, mv).to_string();
    let legal: Vec<_> =
        position.legal_moves().into_iter().filter(|_| is_running).map(uci).collect();
    // A claim takes at least seven plies without a capture or a pawn move.
    let may_claim = is_running && you == Some(position.turn()) && position.halfmove_clock() >= 7;
    let claims = may_claim.then(|| match history.status(table.settings().rules) {
        Status::Claimable(_) => vec![json!({ "move": null })],
        _ => history.claiming_moves().take(1).map(|(mv, _)| json!({ "move": mv, "text": writer.write_with_origins(position, &Origins::after(history.start(), history.plies()), mv).as_str() })).collect(),
    });
    let clock = |side| {
        let clock = table.clock(side, now)?;
        Some(
            json!({ "remaining": clock.remaining().as_millis() as u64, "delay": clock.delay().as_millis() as u64 }),
        )
    };
    let end = if let Phase::Over(end) = table.phase() { Some(end) } else { None }.map(|end| {
        let changes = end.players.iter().zip(end.rating_changes.into_iter().flatten());
        let ratings = changes.map(|(player, change)| json!({ "name": snapshot.name(player.id), "before": player.rating, "change": change }));
        json!({ "result": end.outcome, "reason": end.to_string(), "ratings": ratings.collect::<Vec<_>>() })
    });

    let mut state = summary(snapshot, viewer);
    let details = [
        ("version", json!(table.log().len())),
        ("board", json!(position.board())),
        ("turn", json!(position.turn())),
        ("check", json!(position.is_check().then(|| position.king(position.turn())))),
        (
            "last",
            json!(
                history.plies().last().and_then(|ply| ply.to_move()).map(|mv| [mv.from(), mv.to()])
            ),
        ),
        ("legal", json!(legal)),
        (
            "first_ply",
            json!(
                2 * u64::from(history.start().fullmove_number())
                    + history.start().turn().index() as u64
                    - 2
            ),
        ),
        ("moves", json!(moves)),
        ("clocks", json!({ "white": clock(Color::White), "black": clock(Color::Black) })),
        ("offers", json!(table.offers())),
        (
            "can_offer",
            json!(
                Proposal::ALL
                    .iter()
                    .filter(|&&proposal| you
                        .is_some_and(|side| table.check_offer(side, proposal).is_ok()))
                    .collect::<Vec<_>>()
            ),
        ),
        ("claim", json!(claims.into_iter().flatten().next())),
        ("end", json!(end)),
    ];
    details.into_iter().for_each(|(name, value)| state[name] = value);
    state
}
