//! Accepting connections, and the limits on slow or idle ones.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::serve::Listener;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::Semaphore;
use tokio_io_timeout::TimeoutStream;

use crate::CancelToken;

/// Further clients wait until a connection closes.
const MOST_CONNECTIONS: usize = 512;
const HEAD_BYTES: usize = 64 << 10;
/// The time for the head of a request, and so also the time that a connection may stay idle.
const HEAD_TIME: Duration = Duration::from_secs(10);
/// A client that reads nothing for this long is dropped.
const WRITE_TIME: Duration = Duration::from_secs(60);
const STOP_POLL: Duration = Duration::from_millis(50);

pub async fn accept(
    listener: std::net::TcpListener,
    routes: Router,
    stop: &CancelToken,
) -> io::Result<()> {
    listener.set_nonblocking(true)?;
    let mut listener = TcpListener::from_std(listener)?;
    let room = Arc::new(Semaphore::new(MOST_CONNECTIONS));
    tokio::spawn(async move {
        while let Ok(permit) = Arc::clone(&room).acquire_owned().await {
            let (stream, _) = Listener::accept(&mut listener).await;
            let routes = routes.clone();
            tokio::spawn(async move {
                answer(stream, routes).await;
                drop(permit);
            });
        }
    });
    while !stop.is_cancelled() {
        tokio::time::sleep(STOP_POLL).await;
    }
    Ok(())
}

/// A connection that fails concerns only its client, so its errors are dropped.
async fn answer(stream: TcpStream, routes: Router) {
    let _ = stream.set_nodelay(true);
    let mut stream = TimeoutStream::new(stream);
    stream.set_write_timeout(Some(WRITE_TIME));
    let _ = http1::Builder::new()
        .timer(TokioTimer::new())
        .header_read_timeout(HEAD_TIME)
        .max_buf_size(HEAD_BYTES)
        .serve_connection(TokioIo::new(Box::pin(stream)), TowerToHyperService::new(routes))
        .await;
}
