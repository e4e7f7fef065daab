//! The fields of a report, as JSON and Python have them. `docs/commands.md` documents every field.
//!
//! Only a format of text leaves out what was not asked for, and spares its readers large numbers
//! and long positions.

use std::cell::LazyCell;
use std::fmt::Display;

use serde::{Serialize, Serializer};

use super::words::{LONGEST_RESULT, result_within};
use super::{Advice, Report};
use crate::base::text::JsonNumber;
use crate::engine::ListedMove;
use crate::games::Places;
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

/// A field that is made only if the serialiser asks for it.
struct Lazy<F>(F);

impl<F: Fn() -> T, T: Serialize> Serialize for Lazy<F> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0().serialize(serializer)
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
    #[serde(skip_serializing_if = "Option::is_none")]
    remoteness: Option<Option<JsonRemoteness>>,
    finite_options: Option<Vec<JsonNumber>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    explanation: Option<Option<&'a str>>,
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
struct JsonMove<'a, Own, After, Whole> {
    component: usize,
    wins: Option<bool>,
    #[serde(flatten)]
    game_fields: Own,
    text: Text<&'a Move>,
    after: After,
    result: Whole,
    #[serde(skip_serializing_if = "Option::is_none")]
    remoteness: Option<Option<JsonRemoteness>>,
    draws: Option<bool>,
    value: Option<JsonNumber>,
}

#[derive(Serialize)]
struct GameFields<'a> {
    #[serde(flatten)]
    step: &'a Move,
    #[serde(skip_serializing_if = "Option::is_none")]
    places: Option<Places>,
}

/// One of a report's moves. It serialises as it does within the report.
#[doc(hidden)]
#[derive(Clone, Copy)]
pub struct ReportedMove<'a> {
    report: &'a Report,
    listed: &'a ListedMove,
}

impl Report {
    /// The move that has this index.
    #[doc(hidden)]
    pub fn reported_move(&self, index: usize) -> Option<ReportedMove<'_>> {
        Some(ReportedMove { report: self, listed: self.answer.moves.as_ref()?.get(index)? })
    }
}

impl<'a> ReportedMove<'a> {
    /// The fields that only its own game has.
    pub fn game_fields(self) -> impl Serialize + 'a {
        GameFields { step: &self.listed.step, places: self.listed.places(&self.report.position) }
    }
}

impl Serialize for ReportedMove<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (Self { report, listed }, is_text) = (self, serializer.is_human_readable());
        let after = LazyCell::new(|| listed.after(&report.position));
        let longest = if is_text { LONGEST_RESULT } else { usize::MAX };
        let object = JsonMove {
            component: listed.component + 1,
            wins: listed.wins,
            game_fields: self.game_fields(),
            text: Text(&listed.step),
            after: Lazy(|| format!("{:#}", *after)),
            result: Lazy(|| result_within(&report.position, listed, &after, longest)),
            remoteness: (report.has_remoteness || !is_text)
                .then_some(listed.remoteness.map(JsonRemoteness)),
            draws: listed.draws,
            value: listed.value.map(|value| JsonNumber(value.0)),
        };
        object.serialize(serializer)
    }
}

fn numbers(values: &[Nimber]) -> Vec<JsonNumber> {
    values.iter().map(|value| JsonNumber(value.0)).collect()
}

impl Serialize for Report {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self { position, play, answer, explanation, has_remoteness, .. } = self;
        let is_text = serializer.is_human_readable();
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
                List(moves.iter().map(|listed| ReportedMove { report: self, listed }))
            }),
            more_moves: answer.more_moves,
            remoteness: (*has_remoteness || !is_text)
                .then_some(answer.remoteness.map(JsonRemoteness)),
            finite_options: answer.finite_options.as_deref().map(numbers),
            explanation: (explanation.is_some() || !is_text).then_some(explanation.as_deref()),
            unknown: self.advice.as_deref().map(Text),
        };
        object.serialize(serializer)
    }
}
