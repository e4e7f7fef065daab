//! The files of the explorer, which are compiled into the program.

use std::sync::Arc;

use axum::Router;
use axum::http::header::CACHE_CONTROL;
use axum::routing::get;
use sha2::{Digest, Sha256};

use super::App;
use super::reply::{JSON, typed};

/// The scripts share one scope, so that they can be joined without a bundler.
macro_rules! scripts {
    ($($name:literal),*) => {
        concat!("'use strict';\n", $(include_str!(concat!("page/", $name, ".js"))),*)
    };
}

const STYLE: &str = include_str!("page/style.css");
const EXPLORER: &str = scripts!("dom", "board", "game", "catalogue", "explorer");
const STANDALONE: &str = scripts!("dom", "board", "game", "standalone");

pub fn routes() -> Router<Arc<App>> {
    let files = [
        ("/", "text/html; charset=utf-8", include_str!("page/index.html")),
        ("/style.css", "text/css; charset=utf-8", STYLE),
        ("/explorer.js", "text/javascript; charset=utf-8", EXPLORER),
        ("/icon.svg", "image/svg+xml", include_str!("page/icon.svg")),
        ("/api/openapi.json", JSON, include_str!("openapi.json")),
    ];
    files.into_iter().fold(Router::new(), |routes, (path, media_type, text)| {
        routes.route(
            path,
            get(async move || ([(CACHE_CONTROL, "no-cache")], typed(media_type, text))),
        )
    })
}

/// One file with the script, the style and the JSON of a whole game.
pub fn standalone(game: &str) -> String {
    // Nothing in the game can hold the game's own digest, so only these elements have the nonce.
    let nonce = hex::encode(Sha256::digest(game));
    format!(
        include_str!("page/standalone.html"),
        nonce = nonce,
        style = STYLE,
        game = game.replace('<', "\\u003c"),
        script = STANDALONE,
    )
}
