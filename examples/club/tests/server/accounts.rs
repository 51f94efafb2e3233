//! Names, passwords, and what the operator does from the command line.

use std::{fs, process::Output};

use serde_json::json;

use crate::support::{PASSWORD, Reply, Server, play};

fn sign(server: &Server, path: &str, name: &str, password: &str) -> Reply {
    server.post("", &format!("/api/{path}"), json!({ "name": name, "password": password }))
}

fn complaint(output: Output) -> String {
    assert_eq!(output.status.code(), Some(2));
    String::from_utf8(output.stderr).unwrap()
}

#[test]
fn names_of_any_script_are_taken_and_look_alikes_are_not() {
    let server = Server::start(&["--rate-factor", "5"]);
    for name in ["हिन्दी", "น้ำฝน", "விஸ்வநாதன்", "O’Kelly", "Rene\u{301}", "Copa"]
    {
        let cookie = server.register(name);
        let stored = server.get(&cookie, "/api/lobby").json()["you"]["name"].clone();
        assert_eq!(stored, name.replace("e\u{301}", "é"));
    }
    for name in ["René", "Rene\u{301}", "RENÉ"] {
        assert_eq!(sign(&server, "login", name, PASSWORD).status, 200, "{name}");
    }
    // The first is Cyrillic throughout, and the second in one letter.
    for name in ["Сора", "Cоpa", "O'Kelly", "René"] {
        let reply = sign(&server, "register", name, PASSWORD);
        assert!(reply.status >= 400 && reply.json()["field"] == "name", "{name}: {reply:?}");
    }
    assert!(sign(&server, "register", "Сора", PASSWORD).body.contains("looks too much like"));
}

#[test]
fn look_alikes_of_an_old_database_both_log_in() {
    let mut server = Server::start(&[]);
    server.crash(|server| {
        server.install_version_1();
        let twin = "INSERT INTO players (name, folded_name, password_hash)
            SELECT 'Веа', 'веа', password_hash FROM players WHERE name = 'Bea'";
        rusqlite::Connection::open(server.database()).unwrap().execute(twin, []).unwrap();
    });
    for (name, rating) in [("Bea", 1516), ("Веа", 1500)] {
        let cookie = sign(&server, "login", name, PASSWORD).cookie();
        let you = &server.get(&cookie, "/api/lobby").json()["you"];
        assert_eq!(you, &json!({ "name": name, "rating": rating }));
    }
}

#[test]
fn the_operator_resets_a_password_and_the_player_changes_it() {
    let server = Server::start(&[]);
    let old_session = server.register("Ana");
    assert!(complaint(server.operate(&["reset-password", "Bo"])).contains("no player is called"));
    let given = String::from_utf8(server.operate(&["reset-password", "ana"]).stdout).unwrap();
    assert!(server.get(&old_session, "/api/lobby").json()["you"].is_null());
    assert_eq!(sign(&server, "login", "Ana", PASSWORD).status, 401);

    let ana = sign(&server, "login", "Ana", given.trim()).cookie();
    let change = |password: &str| {
        server.post(
            &ana,
            "/api/password",
            json!({ "password": password, "new_password": PASSWORD }),
        )
    };
    assert_eq!(change("a wrong password").json()["field"], "password");
    assert_eq!(change(given.trim()).status, 200);
    assert_eq!(sign(&server, "login", "Ana", given.trim()).status, 401);
    assert_eq!(sign(&server, "login", "Ana", PASSWORD).status, 200);
}

#[test]
fn a_backup_of_a_running_server_holds_its_games() {
    let mut server = Server::start(&[]);
    let [ana, bea] = ["Ana", "Bea"].map(|name| server.register(name));
    let table = server.create(&ana, json!({}));
    let mut sockets = server.begin(&table, [&ana, &bea]);
    play(&mut sockets, 0, "e4 c5");
    let copy = server.database().with_file_name("it's a copy.db");
    let back_up = || server.operate(&["backup", copy.to_str().unwrap()]);
    assert!(back_up().status.success());
    play(&mut sockets, 2, "Nf3");
    assert!(complaint(back_up()).contains("exists"));

    server.crash(|server| {
        fs::remove_file(server.database().with_extension("db-wal")).unwrap();
        fs::copy(&copy, server.database()).unwrap();
    });
    assert_eq!(server.get(&ana, &table).json()["moves"], json!(["e4", "c5"]));
}
