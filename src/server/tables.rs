//! `/api/info`, `/api/rulesets` and `/api/plot`

use std::sync::Arc;

use axum::extract::State;
use axum::http::Uri;
use indexmap::IndexSet;
use serde::{Deserialize, Serialize};

use super::lanes::Task;
use super::query::MoveChoiceName;
use super::reply::{Failure, Reply, typed};
use super::{App, Shared, export, parameters, query};
use crate::games::{forms, named_rulesets};
use crate::{Cell, Error, Export, Info, Job, MoveChoice, Position, Query, Result, Ruleset, Stop};

/// The list of games holds no more than this many of the user's own.
const MOST_OWN_GAMES: usize = 100;

#[derive(Serialize)]
struct AllFiles {
    #[serde(flatten)]
    main: Info,
    also: Vec<Info>,
}

pub async fn info(State(app): Shared) -> Reply {
    app.look_up_or_search(|app, _| {
        let also = app.database.each_file().skip(1).map(|file| file.info());
        app.json(&AllFiles { main: app.database.info()?, also: also.collect::<Result<_>>()? })
    })
    .await
}

/// A game, or a way to write games that have no name.
#[derive(Serialize)]
struct Listing {
    name: Option<String>,
    also: Vec<String>,
    rules: String,
    examples: Vec<String>,
}

pub async fn rulesets(State(app): Shared) -> Reply {
    app.look_up_or_search(|app, task| {
        let named = named_rulesets().into_iter().map(|named| {
            let (name, code) = (named.names[0], named.ruleset.canonical());
            let others = named.names[1..].iter().map(ToString::to_string);
            Listing {
                name: Some(name.into()),
                also: others.chain((code != name).then_some(code)).collect(),
                rules: named.ruleset.in_words(),
                examples: vec![format!("{name}:{}", named.example)],
            }
        });
        let forms = forms().map(|form| Listing {
            name: None,
            also: Vec::new(),
            rules: form.help.replace('\n', " "),
            examples: form.examples.iter().map(ToString::to_string).collect(),
        });
        let own = own_games(app, &mut task.job())?;
        app.json(&own.into_iter().chain(named).chain(forms).collect::<Vec<_>>())
    })
    .await
}

/// The games whose rules the files hold.
fn own_games(app: &App, job: &mut Job<'_>) -> Result<Vec<Listing>> {
    let mut rulesets = IndexSet::new();
    for file in app.database.each_file() {
        let stored = file.info()?.tables.into_iter().filter_map(|table| table.ruleset.parse().ok());
        rulesets.extend(stored.filter(Ruleset::has_stored_rules));
    }
    let listing = |ruleset: Ruleset| Listing {
        name: Some(ruleset.to_string()),
        also: Vec::new(),
        rules: ruleset.in_words(),
        examples: Vec::from_iter(start_of(app, &ruleset, job)),
    };
    Ok(rulesets.into_iter().take(MOST_OWN_GAMES).map(listing).collect())
}

/// The game's usual example if that is one of its positions, and otherwise its first row.
fn start_of(app: &App, ruleset: &Ruleset, job: &mut Job<'_>) -> Option<String> {
    let query = Query { limits: job.live_limits(), ..Query::default() };
    let position = |state: &str| {
        let position: Position = format!("{ruleset}:{state}").parse().ok()?;
        app.tablebase.instant_report(&position, &query).ok().map(|_| position.to_string())
    };
    position(ruleset.example_state()).or_else(|| {
        let (rows, mut first) = (app.database.export(&Export::new(ruleset.clone())).ok()?, None);
        let _stopped = rows.for_each(job, |cells| {
            if let [Cell::Text(key), ..] = cells {
                first = Some(ruleset.exporter()?.state_of_row(key));
            }
            Err(Stop::Interrupted.into())
        });
        position(&first?)
    })
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct PlotRequest {
    position: Option<String>,
    #[serde(with = "MoveChoiceName", default = "no_moves")]
    moves: MoveChoice,
    #[serde(default)]
    misere: bool,
    /// The board alone, without its title.
    #[serde(default)]
    bare: bool,
    ruleset: Option<String>,
    table: Option<String>,
    to: Option<String>,
}

fn no_moves() -> MoveChoice {
    MoveChoice::None
}

pub async fn plot(State(app): Shared, uri: Uri) -> Reply {
    let PlotRequest { position, moves, misere, bare, ruleset, table, to } =
        parameters::of_url(&uri)?;
    let (is_marked, shared) = (moves != MoveChoice::None, Arc::clone(&app));
    let drawn = match (position, ruleset) {
        (Some(text), None) if table.is_none() && to.is_none() && !(bare && is_marked) => {
            let position: Position = parameters::notation(&uri, "position", &text)?;
            let lane = if is_marked { &app.lanes.searches } else { &app.lanes.lookups };
            lane.run(move |task| {
                let query = Query { play: query::play(misere), moves, ..task.query() };
                let picture = match (is_marked, bare) {
                    (true, _) => shared.tablebase.answer_picture(&position, &query),
                    (_, true) => shared.tablebase.bare_picture(&position, &query),
                    _ => shared.tablebase.picture(&position),
                };
                Ok::<_, Error>(picture?.to_svg())
            })
            .await?
        }
        (None, Some(text)) if !is_marked && !misere && !bare => {
            let ruleset = parameters::notation(&uri, "ruleset", &text)?;
            let draw = move |task: Task| {
                let export = export::table(ruleset, table.as_deref(), to.as_deref())?;
                Ok(shared.database.plot(&export, &mut task.job())?.to_svg())
            };
            app.lanes.searches.run(draw).await?
        }
        _ => {
            return Err(Failure::bad_input(
                "give either `position`, perhaps with `moves` and `misere` or with `bare`, \
                 or `ruleset`, perhaps with `table` and `to`",
            ));
        }
    };
    Ok(typed("image/svg+xml", drawn.map_err(|error| app.failure(error))?))
}
