//! The club behind nginx, with the configuration that the manual gives.

use std::{
    fs,
    net::{TcpListener, TcpStream},
    process::{Child, Command},
    thread::sleep,
    time::Duration,
};

use serde_json::json;

use crate::support::{PASSWORD, Server, mate};

struct Nginx(Child);

impl Drop for Nginx {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

/// Runs it on loopback, without TLS, and with all its files beside the database.
fn start_nginx(server: &Server, address: &str) -> Nginx {
    let site = include_str!("../../nginx.conf")
        .replace("443 ssl", address)
        .replace("ssl_certificate", "# ssl_certificate")
        .replace("127.0.0.1:8080", &server.address);
    let folders = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"]
        .map(|kind| format!("{kind}_temp_path {kind};"))
        .concat();
    let path = server.database().with_file_name("nginx.conf");
    let main = "daemon off; master_process off; pid nginx.pid; error_log stderr; events {}";
    fs::write(&path, format!("{main} http {{ access_log off; {folders}\n{site} }}")).unwrap();
    let mut command = Command::new("nginx");
    command.args(["-e", "stderr", "-p"]).arg(path.parent().unwrap()).arg("-c").arg(&path);
    let mut nginx = Nginx(command.spawn().expect("nginx is installed"));
    while TcpStream::connect(address).is_err() {
        assert_eq!(nginx.0.try_wait().unwrap(), None);
        sleep(Duration::from_millis(20));
    }
    nginx
}

#[test]
#[ignore = "needs nginx"]
fn a_game_is_played_through_nginx_at_an_origin_with_a_port() {
    let front = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    let host = format!("chess.example.org:{}", front.port());
    let mut server =
        Server::start(&["--origin", &format!("http://{host}"), "--proxy", "127.0.0.1"]);
    let _nginx = start_nginx(&server, &front.to_string());
    server.address = front.to_string();

    let browser = format!("Host: {host}\nOrigin: http://{host}");
    let [ana, bea] = ["Ana", "Bea"].map(|name| {
        let account = json!({ "name": name, "password": PASSWORD });
        format!("{browser}\n{}", server.post(&browser, "/api/register", account).cookie())
    });
    let table = server.create(&ana, json!({}));
    mate(&mut server.begin(&table, [&ana, &bea]));
    assert_eq!(server.get(&browser, &table).json()["end"]["result"], "0-1");
    let other_port = format!("Host: {host}\nOrigin: http://chess.example.org");
    assert_eq!(server.get(&other_port, &table).status, 403);
}
