//! A site where people play each other in a browser.
//!
//! The rules are in `xadrez-table`. This server stores what the players do, and relays what comes of it.

mod accounts;
mod club;
mod engine;
mod failure;
mod guard;
mod lobby;
mod page;
mod records;
mod room;
mod socket;
mod store;
mod view;

use std::{
    net::SocketAddr, num::NonZeroU32, path::PathBuf, process::ExitCode, sync::Arc, time::Duration,
};

use anyhow::Context;
use axum::{
    Router,
    extract::DefaultBodyLimit,
    middleware,
    routing::{get, post},
};
use clap::Parser;
use club::Club;
use guard::{Guard, Peer};
use hyper::{
    Request,
    body::Incoming,
    server::conn::http1,
    service::{Service, service_fn},
};
use hyper_util::{
    rt::{TokioIo, TokioTimer},
    service::TowerToHyperService,
};
use tokio::net::TcpListener;

/// Run a chess site. Open its address in a browser.
#[derive(Parser)]
#[command(
    name = "xadrez-club",
    version,
    after_help = "Example:\n  xadrez-club --listen 0.0.0.0:8080 --database club.db"
)]
struct Args {
    /// The address and port to listen on
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1:8080")]
    listen: SocketAddr,
    /// The SQLite database, which is created if need be
    #[arg(long, value_name = "FILE", default_value = "xadrez-club.db")]
    database: PathBuf,
    /// The site's address if it is reached by a name, as in https://chess.example.org
    #[arg(long, value_name = "URL", value_parser = guard::parse_origin)]
    origin: Option<String>,
    /// Multiply the limits for one network address, as is needed when all come through one proxy
    #[arg(long, value_name = "N", default_value = "1")]
    rate_factor: NonZeroU32,
}

fn routes(club: Arc<Club>) -> Router {
    Router::new()
        .route("/", get(page::file))
        .route("/{file}", get(page::file))
        .route("/api/register", post(accounts::register))
        .route("/api/login", post(accounts::log_in))
        .route("/api/logout", post(accounts::log_out))
        .route("/api/lobby", get(lobby::overview))
        .route("/api/tables", post(lobby::create))
        .route("/api/tables/{id}", get(lobby::state))
        .route("/api/tables/{id}/sit", post(lobby::sit))
        .route("/api/tables/{id}/socket", get(socket::open))
        .route("/api/tables/{id}/pgn", get(lobby::table_pgn))
        .route("/api/games/{id}/pgn", get(lobby::game_pgn))
        .layer(DefaultBodyLimit::max(guard::MAX_MESSAGE_SIZE))
        .layer(middleware::from_fn_with_state(club.clone(), guard::screen))
        .with_state(club)
}

async fn serve(listener: TcpListener, routes: Router) -> ! {
    loop {
        let Ok((stream, address)) = listener.accept().await else {
            // Out of descriptors, most likely: some connection will end.
            tokio::time::sleep(Duration::from_millis(100)).await;
            continue;
        };
        _ = stream.set_nodelay(true);
        let routes = TowerToHyperService::new(routes.clone());
        let service = service_fn(move |mut request: Request<Incoming>| {
            request.extensions_mut().insert(Peer(address.ip()));
            routes.call(request)
        });
        let mut http = http1::Builder::new();
        http.timer(TokioTimer::new())
            .header_read_timeout(guard::PATIENCE)
            .max_buf_size(guard::MAX_HEADER_SIZE);
        tokio::spawn(http.serve_connection(TokioIo::new(stream), service).with_upgrades());
    }
}

#[tokio::main]
async fn run(args: Args) -> anyhow::Result<()> {
    _ = rlimit::increase_nofile_limit(65_536);
    let listener = TcpListener::bind(args.listen)
        .await
        .with_context(|| format!("cannot listen on {}", args.listen))?;
    let club = Club::open(&args.database, Guard::new(args.origin, args.rate_factor)).await;
    let club = club.with_context(|| format!("cannot open {}", args.database.display()))?;
    println!("http://{}", listener.local_addr()?);
    tokio::select! {
        never = serve(listener, routes(club)) => never,
        // All that was acknowledged is stored, so there is nothing to finish.
        interrupted = tokio::signal::ctrl_c() => Ok(interrupted?),
    }
}

fn main() -> ExitCode {
    run(Args::parse()).map_or_else(
        |error| {
            eprintln!("error: {error:#}");
            ExitCode::from(2)
        },
        |()| ExitCode::SUCCESS,
    )
}
