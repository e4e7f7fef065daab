//! Replies and failures. No failure names a path of the machine.

use std::fmt::Display;
use std::io::{self, Write};

use axum::http::header::{CONTENT_TYPE, RETRY_AFTER};
use axum::http::{HeaderValue, StatusCode};
use axum::response::{IntoResponse, Response};
use bytesize::ByteSize;
use serde::Serialize;
use serde_json::json;

use super::App;
use crate::base::text::printable;
use crate::{Error, Fault, Result};

const MOST_REPLY_BYTES: usize = 32 << 20;
pub const JSON: &str = "application/json";

pub type Reply = Result<Response, Failure>;

#[derive(Serialize)]
pub struct Failure {
    #[serde(skip)]
    status: StatusCode,
    error: String,
}

impl Failure {
    pub fn new(status: StatusCode, cause: impl Display) -> Self {
        Self { status, error: cause.to_string() }
    }

    pub fn bad_input(cause: impl Display) -> Self {
        Self::new(StatusCode::BAD_REQUEST, cause)
    }

    pub fn too_much(cause: impl Display) -> Self {
        Self::new(StatusCode::PAYLOAD_TOO_LARGE, cause)
    }

    pub fn busy() -> Self {
        Self::new(StatusCode::SERVICE_UNAVAILABLE, "the server is busy; try again in a moment")
    }

    pub fn internal(cause: impl Display) -> Self {
        Self::logged(cause, "the server failed")
    }

    /// The cause may name a file, so only the server's own log gets it.
    fn logged(cause: impl Display, told: &str) -> Self {
        let _ = writeln!(io::stderr(), "nimbase: {}", printable(&cause.to_string()));
        Self::new(StatusCode::INTERNAL_SERVER_ERROR, format!("{told}; its log says more"))
    }
}

impl IntoResponse for Failure {
    fn into_response(self) -> Response {
        let body = json!(self).to_string();
        let mut response = (self.status, typed(JSON, body)).into_response();
        if self.status == StatusCode::SERVICE_UNAVAILABLE {
            response.headers_mut().insert(RETRY_AFTER, HeaderValue::from_static("2"));
        }
        response
    }
}

pub fn typed(media_type: &'static str, body: impl IntoResponse) -> Response {
    ([(CONTENT_TYPE, HeaderValue::from_static(media_type))], body).into_response()
}

impl App {
    pub fn failure(&self, error: Error) -> Failure {
        match error {
            Error::Input(cause) => Failure::bad_input(self.without_path(cause)),
            Error::Unknown(cause) | Error::NoRoom(cause) => {
                Failure::too_much(self.without_path(cause))
            }
            Error::Stopped(stop) => Failure::too_much(stop),
            Error::Database { fault: Fault::Changed, .. } => Failure::busy(),
            Error::Database { fault: Fault::DamagedTable(_) | Fault::DamagedFile(_), .. } => {
                Failure::logged(error, "the server's database is damaged")
            }
            _ => Failure::logged(error, "the server cannot read its database"),
        }
    }

    /// A message about what a file lacks starts with its path.
    fn without_path(&self, cause: String) -> String {
        let paths = self.database.each_file().filter_map(|file| file.path());
        let mut rests =
            paths.filter_map(|path| cause.strip_prefix(&format!("{} ", path.display())));
        rests.next().map_or_else(|| cause.clone(), |rest| format!("the database {rest}"))
    }

    /// Fails if the JSON is longer than a reply may be.
    pub fn json(&self, value: &impl Serialize) -> Result<Response> {
        let most = MOST_REPLY_BYTES.min(self.lanes.buffer_bytes / 2);
        let mut out = Capped { bytes: Vec::with_capacity(1024), most };
        serde_json::to_writer(&mut out, value).map_err(|_| {
            let most = ByteSize(most as u64);
            Error::NoRoom(format!("a reply may have {most}; ask for fewer positions or moves"))
        })?;
        Ok(typed(JSON, out.bytes))
    }
}

struct Capped {
    bytes: Vec<u8>,
    most: usize,
}

impl Write for Capped {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.bytes.len() + bytes.len() > self.most {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        self.bytes.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
