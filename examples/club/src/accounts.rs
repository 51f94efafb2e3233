//! Names, passwords and sessions.

use std::sync::Arc;

use argon2::{Argon2, PasswordHash, PasswordHasher, PasswordVerifier, password_hash::SaltString};
use axum::{
    Extension, Json,
    extract::{FromRequestParts, State, rejection::JsonRejection},
    http::{StatusCode, header, request::Parts},
    response::{IntoResponse, Response},
};
use rusqlite::{Connection, OptionalExtension, params};
use sha2::{Digest, Sha256};
use xadrez_table::{Player, PlayerId};

use crate::{
    club::Club,
    failure::{Answer, Failure},
    guard::Peer,
};

const COOKIE: &str = "xadrez_session";
const SESSION_SECONDS: i64 = 30 * 24 * 3600;

/// Only the hash of a token is stored, so that a copy of the database logs no one in.
pub(crate) type SessionKey = [u8; 32];

#[derive(Clone)]
pub(crate) struct Account {
    pub(crate) player: Player,
    pub(crate) name: String,
    pub(crate) session: SessionKey,
}

/// Whoever makes a request.
#[derive(Clone)]
pub(crate) struct Visitor(pub(crate) Option<Account>);

impl Visitor {
    pub(crate) fn id(&self) -> Option<PlayerId> {
        self.0.as_ref().map(|account| account.player.id)
    }

    pub(crate) fn account(&self) -> Answer<&Account> {
        self.0.as_ref().ok_or_else(|| Failure::new(StatusCode::UNAUTHORIZED, "log in first"))
    }
}

pub(crate) fn find_session(
    database: &Connection,
    session: SessionKey,
) -> rusqlite::Result<Option<Account>> {
    let account = |row: &rusqlite::Row| {
        let player = Player { id: PlayerId(row.get::<_, i64>(0)? as u64), rating: row.get(1)? };
        Ok(Account { player, name: row.get(2)?, session })
    };
    database
        .prepare_cached("SELECT id, rating, name FROM sessions JOIN players ON id = player WHERE token_hash = ?1 AND expires > unixepoch()")?
        .query_row([session], account)
        .optional()
}

/// The number and the password's hash of the person with a name.
pub(crate) fn find_name(
    database: &Connection,
    name: &str,
) -> rusqlite::Result<Option<(PlayerId, String)>> {
    database
        .prepare_cached("SELECT id, password_hash FROM players WHERE folded_name = ?1 AND password_hash NOT NULL")?
        .query_row([name.trim().to_lowercase()], |row| Ok((PlayerId(row.get::<_, i64>(0)? as u64), row.get(1)?)))
        .optional()
}

impl FromRequestParts<Arc<Club>> for Visitor {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, club: &Arc<Club>) -> Answer<Self> {
        let mut cookies = parts
            .headers
            .get_all(header::COOKIE)
            .iter()
            .flat_map(|line| line.as_bytes().split(|&byte| byte == b';'));
        let Some(token) = cookies.find_map(|cookie| {
            cookie.trim_ascii().strip_prefix(COOKIE.as_bytes())?.strip_prefix(b"=")
        }) else {
            return Ok(Self(None));
        };
        let session = Sha256::digest(token).into();
        club.store.run(move |database| find_session(database, session)).await.map(Self)
    }
}

#[derive(serde::Deserialize)]
pub(crate) struct Credentials {
    name: String,
    password: String,
}

fn random_bytes() -> Answer<[u8; 32]> {
    let mut bytes = [0; 32];
    getrandom::fill(&mut bytes).map(|()| bytes).map_err(Failure::internal)
}

fn cookie(club: &Club, token: &str, seconds: i64) -> Response {
    let secure = if club.guard.origin.as_ref().is_some_and(|origin| origin.starts_with("https")) {
        "; Secure"
    } else {
        ""
    };
    let cookie =
        format!("{COOKIE}={token}; Path=/; Max-Age={seconds}; HttpOnly; SameSite=Strict{secure}");
    ([(header::SET_COOKIE, cookie)], Json(serde_json::json!({}))).into_response()
}

async fn begin_session(club: &Club, player: i64) -> Answer<Response> {
    let token: String = random_bytes()?.iter().map(|byte| format!("{byte:02x}")).collect();
    let session: SessionKey = Sha256::digest(&token).into();
    let insert = move |database: &Connection| {
        database.execute("DELETE FROM sessions WHERE expires <= unixepoch()", [])?;
        database.execute(
            "INSERT INTO sessions VALUES (?1, ?2, unixepoch() + ?3)",
            params![session, player, SESSION_SECONDS],
        )
    };
    club.store.run(insert).await.map(|_| cookie(club, &token, SESSION_SECONDS))
}

pub(crate) async fn register(
    State(club): State<Arc<Club>>,
    Extension(peer): Extension<Peer>,
    body: Result<Json<Credentials>, JsonRejection>,
) -> Answer<Response> {
    let Json(Credentials { name, password }) = body?;
    let name = name.trim().to_owned();
    let is_plain = name.chars().all(|letter| letter.is_alphanumeric() || " -_.'".contains(letter))
        && !name.contains("  ");
    if !is_plain || !(2..=24).contains(&name.chars().count()) {
        return Err(Failure::bad(
            "a name has letters, digits, single spaces and - _ . ' within the limits of 2 and 24 characters",
        ));
    } else if !(8..=256).contains(&password.chars().count()) {
        return Err(Failure::bad("a password must be within the limits of 8 and 256 characters"));
    }
    club.guard.admit_sign_in(peer)?;
    let salt = SaltString::encode_b64(&random_bytes()?[..16]).map_err(Failure::internal)?;
    let hash = move || {
        Argon2::default().hash_password(password.as_bytes(), &salt).map(|hash| hash.to_string())
    };
    let hash = club.hashing.run(hash).await?.map_err(Failure::internal)?;

    let insert = move |database: &Connection| {
        let query = "INSERT OR IGNORE INTO players (name, folded_name, password_hash) VALUES (?1, ?2, ?3) RETURNING id";
        database
            .query_row(query, params![name, name.to_lowercase(), hash], |row| row.get(0))
            .optional()
    };
    let player = club
        .store
        .run(insert)
        .await?
        .ok_or_else(|| Failure::new(StatusCode::CONFLICT, "that name is taken"))?;
    begin_session(&club, player).await
}

pub(crate) async fn log_in(
    State(club): State<Arc<Club>>,
    Extension(peer): Extension<Peer>,
    body: Result<Json<Credentials>, JsonRejection>,
) -> Answer<Response> {
    let Json(Credentials { name, password }) = body?;
    club.guard.admit_sign_in(peer)?;
    let wrong = || Failure::new(StatusCode::UNAUTHORIZED, "the name or the password is wrong");
    // Names are public, so a quick answer for an unknown one gives nothing away.
    let (player, hash) =
        club.store.run(move |database| find_name(database, &name)).await?.ok_or_else(wrong)?;
    let verify = move || {
        PasswordHash::new(&hash)
            .and_then(|hash| Argon2::default().verify_password(password.as_bytes(), &hash))
    };
    club.hashing.run(verify).await?.map_err(|_| wrong())?;
    begin_session(&club, crate::records::key(player)).await
}

pub(crate) async fn log_out(State(club): State<Arc<Club>>, visitor: Visitor) -> Answer<Response> {
    if let Some(Account { session, .. }) = visitor.0 {
        club.store
            .run(move |database| {
                database.execute("DELETE FROM sessions WHERE token_hash = ?1", [session])
            })
            .await?;
        _ = club.ended_sessions.send(session);
    }
    Ok(cookie(&club, "", 0))
}
