//! The explorer and the API. This folder only translates requests and replies.

mod boards;
mod connections;
mod export;
mod game;
mod guard;
mod lanes;
mod page;
mod parameters;
mod query;
mod reply;
mod standalone;
mod tables;

use std::net::{SocketAddr, TcpListener};
use std::sync::Arc;
use std::time::Duration;

use axum::extract::State;
use axum::http::StatusCode;
use axum::routing::{get, post};
use axum::{Router, middleware};
use tokio::sync::Semaphore;

pub use self::guard::Origin;
use self::lanes::Lanes;
use self::reply::Failure;
pub use self::standalone::game_as_page;
use crate::{CancelToken, Database, Error, Limits, Result, Tablebase};

/// At a stop, the work that has been cancelled gets this long to end.
const LAST_WAIT: Duration = Duration::from_secs(2);

/// A server that is listening, but does not answer yet.
pub struct Server {
    listener: TcpListener,
    app: Arc<App>,
}

/// What all requests share.
struct App {
    database: Database,
    tablebase: Arc<Tablebase>,
    address: SocketAddr,
    origins: Vec<Origin>,
    lanes: Lanes,
    /// A permit for each kibibyte that large bodies may take, on their way in or out.
    buffers: Arc<Semaphore>,
}

type Shared = State<Arc<App>>;

impl Server {
    /// The time limit is for each request's search, and the memory limit for the process.
    pub fn bind(
        database: Database,
        (host, port): (&str, u16),
        origins: Vec<Origin>,
        limits: Limits,
    ) -> Result<Self> {
        let tablebase = database.tablebase()?.into();
        let place = format!("{host}, port {port}");
        let listener = TcpListener::bind((host, port)).map_err(Error::io(&place))?;
        let address = listener.local_addr().map_err(Error::io(&place))?;
        let lanes = Lanes::within(limits);
        let buffers = Semaphore::new(lanes.buffer_bytes / 1024).into();
        let app = App { database, tablebase, address, origins, lanes, buffers };
        Ok(Self { listener, app: app.into() })
    }

    pub fn address(&self) -> SocketAddr {
        self.app.address
    }

    /// Answers until the token is cancelled.
    pub fn run(self, stop: &CancelToken) -> Result<()> {
        let failed = Error::io("the server");
        let runtime = tokio::runtime::Builder::new_multi_thread().enable_all().build();
        let runtime = runtime.map_err(&failed)?;
        let served = runtime.block_on(connections::accept(self.listener, routes(self.app), stop));
        // This drops every request, and that cancels its search.
        runtime.shutdown_timeout(LAST_WAIT);
        served.map_err(failed)
    }
}

fn routes(app: Arc<App>) -> Router {
    page::routes()
        .route("/api/query", get(query::one).post(query::many))
        .route("/api/info", get(tables::info))
        .route("/api/rulesets", get(tables::rulesets))
        .route("/api/plot", get(tables::plot))
        .route("/api/export", get(export::rows))
        .route("/api/game/scene", post(game::scene))
        .route("/api/game/analysis", post(game::analysis))
        .route("/api/game/reply", post(game::reply))
        .route("/api/game/hint", post(game::hint))
        .route("/api/game/review", post(game::review))
        .fallback(async || {
            Failure::new(StatusCode::NOT_FOUND, "no such page; /api/openapi.json lists the API")
        })
        .method_not_allowed_fallback(async || {
            Failure::new(StatusCode::METHOD_NOT_ALLOWED, "this path takes another method")
        })
        .layer(middleware::from_fn_with_state(Arc::clone(&app), guard::check))
        .layer(guard::cors(&app.origins))
        .with_state(app)
}
