//! The fields of a report, as JSON and Python have them. `docs/commands.md` documents every field.

use std::fmt::Display;

use serde::{Serialize, Serializer};

use super::words::{LONGEST_RESULT, result_within};
use super::{Advice, Report};
use crate::base::text::JsonNumber;
use crate::engine::ListedMove;
use crate::games::heaps::row::Places;
use crate::games::{Component, Move, Position};
use crate::theory::cycles::{SmithValue, Verdict};
use crate::theory::{Nimber, Play, Remoteness};

struct Text<T>(T);

impl<T: Display> Serialize for Text<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&self.0)
    }
}

/// A list that is written as it is made.
struct List<I>(I);

impl<I: Iterator<Item: Serialize> + Clone> Serialize for List<I> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.clone())
    }
}

/// The field that only `--remoteness` adds.
#[derive(Serialize)]
struct RemotenessField {
    remoteness: Option<JsonRemoteness>,
}

impl RemotenessField {
    fn of(remoteness: Option<Remoteness>) -> Self {
        Self { remoteness: remoteness.map(JsonRemoteness) }
    }
}

/// Like any other number in JSON, it becomes a string where readers would round it.
struct JsonRemoteness(Remoteness);

impl Serialize for JsonRemoteness {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match u64::try_from(self.0.0) {
            Ok(moves) => JsonNumber(moves).serialize(serializer),
            Err(_) if serializer.is_human_readable() => serializer.collect_str(&self.0),
            Err(_) => serializer.serialize_u128(self.0.0),
        }
    }
}

#[derive(Serialize)]
struct JsonAnswer<'a, Components, Moves> {
    position: Text<&'a Position>,
    play: &'static str,
    outcome: Option<&'static str>,
    value: Option<JsonNumber>,
    source: Option<&'static str>,
    ended: bool,
    components: Components,
    moves: Option<Moves>,
    more_moves: bool,
    #[serde(flatten)]
    remoteness: Option<RemotenessField>,
    finite_options: Option<Vec<JsonNumber>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    explanation: Option<&'a str>,
    unknown: Option<Text<&'a Advice>>,
}

#[derive(Serialize)]
struct JsonComponent<'a> {
    position: Text<&'a Component>,
    value: Option<JsonNumber>,
    source: Option<&'static str>,
    finite_options: Option<Vec<JsonNumber>>,
}

#[derive(Serialize)]
struct JsonMove<'a> {
    component: usize,
    wins: Option<bool>,
    #[serde(flatten)]
    details: &'a Move,
    #[serde(skip_serializing_if = "Option::is_none")]
    places: Option<Places>,
    text: Text<&'a Move>,
    after: String,
    result: Option<String>,
    #[serde(flatten)]
    remoteness: Option<RemotenessField>,
    draws: Option<bool>,
    value: Option<JsonNumber>,
}

impl<'a> JsonMove<'a> {
    fn new(position: &Position, listed: &'a ListedMove, has_remoteness: bool) -> Self {
        let after = listed.after(position);
        let result = result_within(position, listed, &after, LONGEST_RESULT);
        Self {
            component: listed.component + 1,
            wins: listed.wins,
            details: &listed.step,
            places: listed.places(position),
            text: Text(&listed.step),
            after: format!("{after:#}"),
            result,
            draws: listed.draws,
            value: listed.value.map(|value| JsonNumber(value.0)),
            remoteness: has_remoteness.then_some(RemotenessField::of(listed.remoteness)),
        }
    }
}

fn numbers(values: &[Nimber]) -> Vec<JsonNumber> {
    values.iter().map(|value| JsonNumber(value.0)).collect()
}

impl Serialize for Report {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self { position, play, answer, has_remoteness, .. } = self;
        let components = position.components().iter().zip(&answer.components).enumerate().map(
            |(index, (component, known))| {
                let value = answer.component_value(index);
                JsonComponent {
                    position: Text(component),
                    value: known.value.map(|value| JsonNumber(value.0)),
                    source: known.source.map(|source| source.name()),
                    finite_options: value
                        .as_ref()
                        .and_then(SmithValue::finite_options)
                        .map(numbers),
                }
            },
        );
        let object = JsonAnswer {
            position: Text(position),
            play: if *play == Play::Misere { "misere" } else { "normal" },
            outcome: answer.verdict().map(Verdict::letter),
            value: answer.value.map(|value| JsonNumber(value.0)),
            source: answer.source.map(|source| source.name()),
            ended: answer.ended,
            components: List(components),
            moves: answer.moves.as_ref().map(|moves| {
                List(moves.iter().map(|listed| JsonMove::new(position, listed, *has_remoteness)))
            }),
            more_moves: answer.more_moves,
            remoteness: has_remoteness.then_some(RemotenessField::of(answer.remoteness)),
            finite_options: answer.finite_options.as_deref().map(numbers),
            explanation: self.explanation.as_deref(),
            unknown: self.advice.as_ref().map(Text),
        };
        object.serialize(serializer)
    }
}
