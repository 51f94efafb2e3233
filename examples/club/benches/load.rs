//! Holds many games at a move a second each, then kills the server and counts the moves that it kept.
//!
//! `cargo bench -p xadrez-club [-- GAMES SECONDS]`

#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../tests/server/support.rs"]
mod support;

use std::{
    env, fs, thread,
    time::{Duration, Instant},
};

use serde_json::json;
use support::{Server, Socket, move_request};

/// A pair of players takes this many tables, which is the limit.
const TABLES_EACH: usize = 10;

/// Plays random moves on time. Returns the waits from when each was due until the opponent saw it.
fn play(mut sockets: [Socket; 2], first_due: Instant, seconds: usize, seed: u64) -> Vec<Duration> {
    let (mut random, mut waits) = (fastrand::Rng::with_seed(seed), Vec::new());
    for ply in 0..seconds {
        let legal = sockets[ply % 2].until(|state| state["phase"] != "waiting")["legal"].clone();
        let Some(text) = random.choice(legal.as_array().unwrap()) else { break };
        let due = first_due + Duration::from_secs(ply as u64);
        thread::sleep(due.saturating_duration_since(Instant::now()));
        sockets[ply % 2].send(move_request(text.as_str().unwrap(), ply));
        sockets[1 - ply % 2].until(|state| state["moves"][ply].is_string());
        waits.push(due.elapsed());
        sockets[ply % 2].answer().unwrap();
    }
    waits
}

fn main() {
    let mut numbers = env::args().filter_map(|word| word.parse().ok());
    let [games, seconds]: [usize; 2] = [500, 60].map(|usual| numbers.next().unwrap_or(usual));
    _ = rlimit::increase_nofile_limit(65_536);
    let mut server = Server::start(&["--rate-factor", "100"]);
    let players: Vec<_> = (0..2 * games.div_ceil(TABLES_EACH))
        .map(|number| server.register(&format!("Player {number}")))
        .collect();
    let begin = |game: usize| {
        let pair = &players[game / TABLES_EACH * 2..];
        let table = server.create(&pair[0], json!({ "time_control": "3600+1", "is_rated": true }));
        (server.begin(&table, [&pair[0], &pair[1]]), table)
    };
    let (sockets, tables): (Vec<_>, Vec<_>) = (0..games).map(begin).unzip();

    let start = Instant::now() + Duration::from_secs(1);
    let spawn = |(sockets, seed)| {
        thread::spawn(move || {
            play(sockets, start + Duration::from_secs_f64(fastrand::f64()), seconds, seed)
        })
    };
    let waits: Vec<_> = sockets
        .into_iter()
        .zip(0..)
        .map(spawn)
        .collect::<Vec<_>>()
        .into_iter()
        .map(|game| game.join().unwrap())
        .collect();
    let status =
        fs::read_to_string(format!("/proc/{}/status", server.process.id())).unwrap_or_default();
    let memory =
        status.lines().find_map(|line| line.strip_prefix("VmHWM:")).map_or("unknown", str::trim);

    server.crash(|_| {});
    let stored =
        |table: &String| server.get("", table).json()["moves"].as_array().map_or(0, Vec::len);
    let lost: usize =
        tables.iter().zip(&waits).map(|(table, waits)| waits.len().abs_diff(stored(table))).sum();
    let mut waits = waits.concat();
    waits.sort();
    let [median, high, most] =
        [50, 99, 100].map(|percent| waits[(waits.len() - 1) * percent / 100]);
    println!(
        "games={games} moves={} lost={lost} p50={median:.1?} p99={high:.1?} max={most:.1?} memory={memory}",
        waits.len()
    );
    assert_eq!(lost, 0);
}
