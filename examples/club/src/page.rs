//! The files of the page, which are in the binary.

use axum::{
    extract::Path,
    http::{StatusCode, header},
    response::{IntoResponse, Response},
};
use xadrez_board::{Color, Role};

macro_rules! embedded {
    ($($name:literal),*) => { &[$(($name, include_str!(concat!("../page/", $name)))),*] };
}

const FILES: &[(&str, &str)] = embedded!(
    "index.html",
    "style.css",
    "main.js",
    "common.js",
    "lobby.js",
    "alerts.js",
    "forms.js",
    "games.js",
    "table.js",
    "controls.js",
    "clocks.js",
    "replay.js",
    "viewer.js",
    "board.js",
    "link.js",
    "pulse.js",
    "sound.js"
);

/// Also `white-knight.svg` and the like.
pub(crate) async fn file(name: Option<Path<String>>) -> Response {
    let name = name.map_or("index.html".into(), |Path(name)| name);
    if let Some((_, content)) = FILES.iter().find(|(known, _)| *known == name) {
        let kind = name.rsplit('.').next().unwrap_or_default().replace("js", "javascript");
        return ([(header::CONTENT_TYPE, format!("text/{kind}; charset=utf-8"))], *content)
            .into_response();
    }
    let mut pieces = Color::ALL.into_iter().flat_map(|color| Role::ALL.map(|role| role.of(color)));
    match pieces.find(|piece| format!("{}-{}.svg", piece.color, piece.role) == name) {
        Some(piece) => {
            let headers =
                [(header::CONTENT_TYPE, "image/svg+xml"), (header::CACHE_CONTROL, "max-age=86400")];
            (headers, xadrez_diagram::piece_svg(piece).to_string()).into_response()
        }
        None => StatusCode::NOT_FOUND.into_response(),
    }
}
