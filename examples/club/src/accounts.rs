//! Accounts, passwords and sessions.

use std::sync::Arc;

use argon2::{Argon2, PasswordHash, PasswordHasher, PasswordVerifier, password_hash::SaltString};
use axum::{
    Extension, Json,
    extract::{FromRequestParts, State},
    http::{StatusCode, header, request::Parts},
    response::{IntoResponse, Response},
};
use rusqlite::{Connection, OptionalExtension, params};
use sha2::{Digest, Sha256};
use xadrez_table::{Player, PlayerId};

use crate::{
    club::Club,
    failure::{Answer, Body, Failure},
    guard::Peer,
    names, records,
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
    let account =
        |row: &rusqlite::Row| Ok(Account { player: player(row)?, name: row.get(2)?, session });
    database
        .prepare_cached("SELECT id, rating, name FROM sessions JOIN players ON id = player WHERE token_hash = ?1 AND expires > unixepoch()")?
        .query_row([session], account)
        .optional()
}

/// The person with a name, and the hash of their password.
pub(crate) fn find_name(
    database: &Connection,
    name: &str,
) -> rusqlite::Result<Option<(Player, String)>> {
    // Release 0.1.0 folded a name to lower case alone.
    let query = "SELECT id, rating, password_hash FROM players
        WHERE folded_name IN (?1, ?2) AND password_hash NOT NULL ORDER BY folded_name <> ?1";
    database
        .prepare_cached(query)?
        .query_row([name.trim().to_lowercase(), names::fold(name)], |row| {
            Ok((player(row)?, row.get(2)?))
        })
        .optional()
}

fn player(row: &rusqlite::Row) -> rusqlite::Result<Player> {
    Ok(Player { id: PlayerId(row.get::<_, i64>(0)? as u64), rating: row.get(1)? })
}

/// Stores a password's hash, ends the player's sessions, and returns those.
pub(crate) fn set_password(
    database: &Connection,
    player: PlayerId,
    hash: &str,
) -> rusqlite::Result<Vec<SessionKey>> {
    let player = records::key(player);
    database
        .execute("UPDATE players SET password_hash = ?2 WHERE id = ?1", params![player, hash])?;
    database
        .prepare("DELETE FROM sessions WHERE player = ?1 RETURNING token_hash")?
        .query_map([player], |row| row.get(0))?
        .collect()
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

/// Random bytes, in hexadecimal.
pub(crate) fn secret(length: usize) -> Result<String, getrandom::Error> {
    let mut bytes = vec![0; length];
    getrandom::fill(&mut bytes)?;
    Ok(bytes.iter().map(|byte| format!("{byte:02x}")).collect())
}

pub(crate) fn hash_password(password: &str) -> anyhow::Result<String> {
    let salt = SaltString::from_b64(&secret(16)?).map_err(anyhow::Error::msg)?;
    let hash = Argon2::default().hash_password(password.as_bytes(), &salt);
    Ok(hash.map_err(anyhow::Error::msg)?.to_string())
}

async fn hash_new_password(
    club: &Club,
    peer: Peer,
    password: String,
    field: &str,
) -> Answer<String> {
    if !(8..=256).contains(&password.chars().count()) {
        let failure = Failure::bad("a password must be within the limits of 8 and 256 characters");
        return Err(failure.in_field(field));
    }
    club.guard.admit_sign_in(peer)?;
    club.hash(move || hash_password(&password)).await?.map_err(Failure::internal)
}

/// The player, if the name and the password are right.
async fn verify(
    club: &Club,
    peer: Peer,
    Credentials { name, password }: Credentials,
) -> Answer<Option<PlayerId>> {
    club.guard.admit_sign_in(peer)?;
    // Names are public, so a quick answer for an unknown one gives nothing away.
    let Some((player, hash)) = club.store.run(move |database| find_name(database, &name)).await?
    else {
        return Ok(None);
    };
    let verify = move || {
        PasswordHash::new(&hash)
            .and_then(|hash| Argon2::default().verify_password(password.as_bytes(), &hash))
    };
    Ok(club.hash(verify).await?.ok().map(|()| player.id))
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
    let token = secret(32).map_err(Failure::internal)?;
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
    Body(Credentials { name, password }): Body<Credentials>,
) -> Answer<Response> {
    let name = names::check(&name).map_err(|cause| Failure::bad(cause).in_field("name"))?;
    let hash = hash_new_password(&club, peer, password, "password").await?;
    let insert = move |database: &Connection| {
        if let Some(other) = names::look_alike(database, &name)? {
            return Ok(Err(match names::fold(&other) == names::fold(&name) {
                true => "that name is taken".to_owned(),
                false => format!("that name looks too much like {other}, which is taken"),
            }));
        }
        let query = "INSERT INTO players (name, folded_name, password_hash) VALUES (?1, ?2, ?3)";
        let player = database.prepare(query)?.insert(params![name, names::fold(&name), hash])?;
        names::add(database, &name).map(|()| Ok(player))
    };
    let player = club.store.run(insert).await?;
    let taken = |cause| Failure::new(StatusCode::CONFLICT, cause).in_field("name");
    begin_session(&club, player.map_err(taken)?).await
}

pub(crate) async fn log_in(
    State(club): State<Arc<Club>>,
    Extension(peer): Extension<Peer>,
    Body(credentials): Body<Credentials>,
) -> Answer<Response> {
    let wrong = Failure::new(StatusCode::UNAUTHORIZED, "the name or the password is wrong");
    begin_session(&club, records::key(verify(&club, peer, credentials).await?.ok_or(wrong)?)).await
}

#[derive(serde::Deserialize)]
pub(crate) struct NewPassword {
    password: String,
    new_password: String,
}

/// Ends the player's sessions, and begins a new one.
pub(crate) async fn change_password(
    State(club): State<Arc<Club>>,
    Extension(peer): Extension<Peer>,
    visitor: Visitor,
    Body(NewPassword { password, new_password }): Body<NewPassword>,
) -> Answer<Response> {
    let name = visitor.account()?.name.clone();
    let wrong = Failure::new(StatusCode::UNAUTHORIZED, "that is not your present password");
    let player = verify(&club, peer, Credentials { name, password }).await?;
    let player = player.ok_or(wrong.in_field("password"))?;
    let hash = hash_new_password(&club, peer, new_password, "new_password").await?;
    for session in club.store.run(move |database| set_password(database, player, &hash)).await? {
        _ = club.ended_sessions.send(session);
    }
    begin_session(&club, records::key(player)).await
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
