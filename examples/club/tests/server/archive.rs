//! Finished games: finding them, stepping through them, and their reviews.

use std::{thread::sleep, time::Duration};

use serde_json::json;

use crate::support::{Server, agree, mate, play};

#[test]
fn all_of_a_players_games_come_in_pages_and_in_one_file() {
    let server = Server::start(&[]);
    let [ana, bea, cid] = ["Ana", "Bea", "Cid"].map(|name| server.register(name));
    let table = server.create(&ana, json!({ "time_control": "600+5", "is_rated": true }));
    let mut sockets = server.begin(&table, [&ana, &bea]);
    for _ in 0..22 {
        mate(&mut sockets);
        agree(&mut sockets, "rematch");
        sockets.reverse();
        // A socket may send only so much in a second.
        sleep(Duration::from_millis(100));
    }

    let first = server.get(&ana, "/api/my/games").json();
    let game = &first["games"][0];
    assert!(game["id"] == 22 && game["is_rated"] == true && game["time_control"] == "600+5");
    assert_eq!((game["date"].as_str().unwrap().len(), &first["has_more"]), (10, &json!(true)));
    let rest =
        server.get(&ana, &format!("/api/my/games?before={}", first["games"][19]["id"])).json();
    let numbers: Vec<_> =
        rest["games"].as_array().unwrap().iter().map(|game| &game["id"]).collect();
    assert!(numbers == [2, 1] && rest["has_more"] == false, "{rest}");

    let file = server.get(&bea, "/api/my/games/pgn").body;
    let games = xadrez_pgn::Reader::new(file.as_bytes()).games();
    assert_eq!(games.map(|game| game.unwrap().plies().count()).collect::<Vec<_>>(), [4; 22]);
    assert_eq!(server.get(&cid, "/api/my/games/pgn").body, "");
    assert_eq!(server.get("", "/api/my/games").status, 401);
}

#[test]
fn a_game_has_its_positions_while_it_is_on_and_a_review_afterwards() {
    let mut server = Server::start(&[]);
    let [ana, bea, cid] = ["Ana", "Bea", "Cid"].map(|name| server.register(name));
    let table = server.create(&ana, json!({ "allows_spectators": false }));
    let mut sockets = server.begin(&table, [&ana, &bea]);
    play(&mut sockets, 0, "f3 e5");
    let positions = server.get(&ana, &format!("{table}/positions")).json();
    assert_eq!(positions[2]["board"], server.get(&ana, &table).json()["board"]);
    assert_ne!(positions[1]["board"], positions[2]["board"]);
    let ask = |player| server.post(player, "/api/games/1/review", json!({})).status;
    assert_eq!(ask(&ana), 404);

    play(&mut sockets, 2, "g4 Qh4");
    for path in [&format!("{table}/positions"), "/api/games/1"] {
        assert_eq!(server.get(&cid, path).status, 404);
    }
    assert_eq!([ask(""), ask(&cid), ask(&ana)], [401, 404, 200]);
    let game = |server: &Server| server.get(&bea, "/api/games/1").json();
    while game(&server)["is_reviewing"] == true {
        sleep(Duration::from_millis(50));
    }
    let review = game(&server)["review"].clone();
    assert!(
        review["moves"][2]["mark"] == "blunder" && review["moves"][2]["better"].is_string(),
        "{review}"
    );
    server.crash(|_| {});
    assert_eq!(game(&server)["review"], review);
}
