//! `/api/export`: rows that are sent as fast as the client reads them.

use std::io::{self, Write};
use std::sync::Arc;

use axum::body::{Body, Bytes};
use axum::extract::State;
use axum::http::Uri;
use axum::http::header::CONTENT_DISPOSITION;
use axum::response::IntoResponse;
use futures_util::{StreamExt, stream};
use serde::Deserialize;
use tokio::sync::mpsc;

use super::reply::{Failure, Reply, typed};
use super::{Shared, parameters, query};
use crate::base::text::{joined, quoted};
use crate::notation::parse_number;
use crate::{Error, Export, ExportFormat, Heap, Job, Result, Ruleset, View};

const CHUNK_BYTES: usize = 64 << 10;
const WAITING_CHUNKS: usize = 4;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Request {
    ruleset: String,
    table: Option<String>,
    from: Option<String>,
    to: Option<String>,
    #[serde(default)]
    format: Format,
    #[serde(default)]
    misere: bool,
    offset: Option<u64>,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Format {
    #[default]
    Csv,
    Jsonl,
    Bfile,
}

/// The table that the parameters `table` and `to` choose.
pub fn table(ruleset: Ruleset, view: Option<&str>, to: Option<&str>) -> Result<Export> {
    let named = |name: &str| {
        View::ALL.iter().copied().find(|view| view.name() == name).ok_or_else(|| {
            let names = joined(View::ALL.iter().map(|view| view.name()), ", ");
            Error::input(format!("{} is no table; there are {names}", quoted(name)))
        })
    };
    let (view, to) = (view.map(named).transpose()?, to.map(|to| ruleset.bound(to)).transpose()?);
    Ok(Export { view, to, ..Export::new(ruleset) })
}

impl Request {
    fn export(&self, ruleset: Ruleset) -> Result<Export> {
        let from = self.from.as_deref().map(parse_number).transpose()?.map(Heap);
        let table = table(ruleset, self.table.as_deref(), self.to.as_deref())?;
        Ok(Export { from, play: query::play(self.misere), ..table })
    }
}

pub async fn rows(State(app): Shared, uri: Uri) -> Reply {
    let request: Request = parameters::of_url(&uri)?;
    let ruleset = parameters::notation(&uri, "ruleset", &request.ruleset)?;
    let export = request.export(ruleset).map_err(|error| app.failure(error))?;
    let (format, media_type, extension) = match (request.format, request.offset) {
        (Format::Bfile, offset) => {
            (ExportFormat::BFile { offset }, "text/plain; charset=utf-8", "txt")
        }
        (_, Some(_)) => return Err(Failure::bad_input("`offset` numbers the b-file of a list")),
        (Format::Csv, _) => (ExportFormat::Csv, "text/csv; charset=utf-8", "csv"),
        (Format::Jsonl, _) => (ExportFormat::JsonLines, "application/jsonl", "jsonl"),
    };
    let download = format!("attachment; filename=\"{}.{extension}\"", file_name(&export.ruleset));

    let (sender, mut receiver) = mpsc::channel(WAITING_CHUNKS);
    tokio::spawn(async move {
        let (mut out, shared) = (Chunks(sender.clone()), Arc::clone(&app));
        let written = app.lanes.downloads.run(move |task| {
            // Only what has to be computed has a time limit.
            let live_time_limit = Some(task.limits.time);
            let mut job = Job { time_limit: None, live_time_limit, ..task.job() };
            match shared.database.export(&export)?.write(format, &mut out, &mut job) {
                Err(_) if out.0.is_closed() => Ok(()),
                written => written,
            }
        });
        let failure = tokio::select! {
            () = sender.closed() => None,
            done = written => done.and_then(|done| done.map_err(|error| app.failure(error))).err(),
        };
        if let Some(failure) = failure {
            let _ = sender.send(Err(failure)).await;
        }
    });
    // A failure before the first row still has a status. A later one breaks off the transfer.
    let first = receiver.recv().await.transpose()?;
    let chunks = stream::iter(first.map(Ok))
        .chain(stream::poll_fn(move |context| receiver.poll_recv(context)))
        .map(|chunk| chunk.map_err(|_| "the export was cut short"));
    let rows = typed(media_type, Body::from_stream(chunks));
    Ok(([(CONTENT_DISPOSITION, download)], rows).into_response())
}

/// A name that is safe in a header and on any file system.
fn file_name(ruleset: &Ruleset) -> String {
    let name = ruleset.to_string();
    let words = name.split(|c: char| !c.is_ascii_alphanumeric() && c != '.');
    let mut name = joined(words.filter(|word| !word.is_empty()), "-").to_string();
    name.truncate(60);
    name
}

/// Hands what is written to the connection, and waits while that is behind.
struct Chunks(mpsc::Sender<Result<Bytes, Failure>>);

impl Write for Chunks {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let chunk = &bytes[..bytes.len().min(CHUNK_BYTES)];
        let sent = self.0.blocking_send(Ok(Bytes::copy_from_slice(chunk)));
        sent.map(|()| chunk.len()).map_err(|_| io::ErrorKind::BrokenPipe.into())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
