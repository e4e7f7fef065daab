//! Rules, their states and their moves as text.

use std::fmt;

use super::{Rule, RuleMove, State};
use crate::base::error::{Error, Result};
use crate::base::limits::RULE_BYTES;
use crate::base::text::{counted, joined, shortened};
use crate::games::traits::{Family, Field, Fields, Form, Notation, Style};
use crate::notation::{Cursor, TypedMove, check_name, eat_keyword, number, read_list, read_name};

const EXAMPLE: &str = "'rule(n -> n - k for k in 1..n/2):100'";
/// What `sub(LOW..HIGH)` stands for, up to its range.
const TAKES: &str = "n -> n - k for k in ";

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.shown)
    }
}

impl fmt::Display for State {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        joined(&self.0, ",").fmt(f)
    }
}

impl Notation for Rule {
    const FAMILY: Family<Self> = Family {
        forms: &[Form {
            keyword: Some("rule"),
            examples: &["rule(n -> n/d for d in 2..6 if n > 0):100", "sub(1..n/2):100"],
            help: "Your own game: each clause turns a state of one to eight numbers into another, or\n\
                   into a sum in [ ]. `build --define FILE` gives a rule a name.",
        }],
        style: Style { move_shows_state: true, move_shows_result: true, ..Style::PLAIN },
        samples: &[
            r"sub\(1\.\.n/[2-4]\):1?[0-9]",
            r"rule\(n -> \[n - 2\*k, k\] for k in 1\.\.n/2; 3 -> \[\]\):[0-7]",
            r"rule\(\(n, last\) -> \(n - k, k\) for k in 1\.\.n if k != last\):[0-5],[0-3]",
            r"rule\(\{a, b\} -> \{a - k, b\} for k in 1\.\.a; \{a, 1\} -> \{a - 1, 0\}\):[0-4],[0-4]",
        ],
        ..Family::PLAIN
    };

    fn in_words(&self) -> String {
        match self.text() {
            Some(text) => format!("move as in `{text}`"),
            None => "move by the rule that the database has under this name".into(),
        }
    }

    fn style(&self) -> Style {
        let lists_states = self.program().is_ok_and(|program| program.shape.numbers() == 1);
        Style { lists_states, ..Self::FAMILY.style }
    }

    fn read_states(
        &self,
        cursor: &mut Cursor<'_>,
        push: &mut dyn FnMut(State) -> Result<()>,
    ) -> Result<()> {
        let (is_in_braces, mut numbers) = (cursor.eat('{'), Vec::new());
        read_list(cursor, |cursor| number::read(cursor).map(|it| numbers.push(it.cast_signed())))?;
        if is_in_braces && !cursor.eat('}') {
            return Err(Error::with_example("the state lacks its `}`", "{3, 5}"));
        }
        match self.definition {
            Some(_) => states_of(self, &numbers)?.into_iter().try_for_each(push),
            None => push(State(numbers.into())),
        }
    }

    fn write_move(step: &RuleMove, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (open, close) = if step.from.0.len() > 1 { ("(", ")") } else { ("", "") };
        let shown = |state| fmt::from_fn(move |f| write!(f, "{open}{state}{close}"));
        if step.to.is_empty() {
            return write!(f, "{} -> nothing", shown(&step.from));
        }
        write!(f, "{} -> {}", shown(&step.from), joined(step.to.iter().map(shown), "+"))
    }

    fn move_fields(step: &RuleMove) -> Fields {
        vec![("to", Field::list(step.to.iter().map(|state| Field::Text(state.to_string()))))]
    }

    fn read_move(&self, state: &State, typed: &TypedMove<'_>) -> Option<RuleMove> {
        let shape = self.program().ok()?.shape;
        let numbers = |text: &str| -> Vec<i64> {
            let mut numbers: Vec<i64> =
                TypedMove::new(text).numbers.into_iter().map(u64::cast_signed).collect();
            if shape.is_unordered() {
                numbers.chunks_mut(shape.numbers()).for_each(<[i64]>::sort_unstable);
            }
            numbers
        };
        let (from, to) = typed.text.split_once('>').unwrap_or(("", typed.text));
        let left = match (&state.0[..], &numbers(to)[..]) {
            (&[heap], &[take]) if typed.says("take") => vec![heap - take],
            (&[heap], &[take, from]) if typed.says("take") && from == heap => vec![heap - take],
            (_, []) if typed.says("nothing") => Vec::new(),
            (_, left @ [_, ..]) if !typed.says("take") => left.to_vec(),
            _ => return None,
        };
        let from = numbers(from);
        let is_whole = left.len().is_multiple_of(shape.numbers());
        (is_whole && (from.is_empty() || from[..] == state.0[..]))
            .then(|| RuleMove::new(state, &left, 0))
    }

    fn move_help(&self) -> &'static str {
        "Write the numbers that your move leaves, or `nothing`."
    }

    fn read_ruleset(cursor: &mut Cursor<'_>) -> Result<Option<Self>> {
        if starts_range_of_takes(*cursor) {
            cursor.take_while(char::is_alphabetic);
            let rule = Self::of_text(&format!("{TAKES}{}", read_bracketed(cursor)?))?;
            let range = rule.text().and_then(|text| text.strip_prefix(TAKES)).unwrap_or_default();
            return Ok(Some(Self { shown: format!("sub({range})").into(), ..rule }));
        }
        if !eat_keyword(cursor, "rule") {
            return Ok(None);
        }
        let name = if cursor.eat('-') {
            read_name(cursor, |c| ":+".contains(c))?
        } else if let Some(name) = read_bracketed_name(cursor) {
            name
        } else {
            return Self::of_text(read_bracketed(cursor)?).map(Some);
        };
        check_name(&name).map(|()| Some(Self::of_name(&name)))
    }

    fn canonical(&self) -> String {
        self.program().map_or_else(|_| self.to_string(), |it| format!("rule({})", it.canonical))
    }

    fn example_state(&self) -> &'static str {
        let numbers = self.program().map_or(1, |program| program.shape.numbers());
        &"9,5,3,2,1,1,1,1"[..2 * numbers - 1]
    }
}

/// The states that these numbers are, when they are typed after the rule's colon.
pub fn states_of(rule: &Rule, numbers: &[i64]) -> Result<Vec<State>> {
    let shape = rule.program()?.shape;
    if shape.numbers() > 1 && numbers.len() != shape.numbers() {
        let (name, given) = (shortened(&rule.shown, 60), counted(numbers.len() as u64, "number"));
        let cause = format!("a state of {name} has {} numbers, not {given}", shape.numbers());
        return Err(Error::with_example(cause, rule.example_state()));
    }
    let mut states: Vec<State> =
        numbers.chunks(shape.numbers()).map(|it| State(it.into())).collect();
    if shape.is_unordered() {
        states[0].0.sort_unstable();
    }
    Ok(states)
}

/// Whether `sub(LOW..HIGH)` starts here, with the heap `n` in its range.
pub fn starts_range_of_takes(mut cursor: Cursor<'_>) -> bool {
    let names_the_heap =
        |range: &str| range.split(|c: char| !c.is_alphabetic() && c != '_').any(|word| word == "n");
    (eat_keyword(&mut cursor, "sub") || eat_keyword(&mut cursor, "s"))
        && bracketed(cursor.rest()).is_some_and(names_the_heap)
}

/// What stands within the bracket that the text starts with, if that is closed in time.
fn bracketed(text: &str) -> Option<&str> {
    let (inside, mut depth, mut is_comment) = (text.strip_prefix('(')?, 1, false);
    let closes = |byte| {
        is_comment = byte == b'#' || is_comment && byte != b'\n';
        if !is_comment {
            depth += i32::from(byte == b'(') - i32::from(byte == b')');
        }
        depth == 0
    };
    inside.bytes().take(RULE_BYTES + 1).position(closes).map(|end| &inside[..end])
}

fn read_bracketed<'a>(cursor: &mut Cursor<'a>) -> Result<&'a str> {
    let rest = cursor.rest();
    let Some(inside) = bracketed(rest) else {
        return Err(match rest.strip_prefix('(') {
            Some(text) if text.len() > RULE_BYTES => {
                Error::input(format!("the rule is longer than the limit of {RULE_BYTES} bytes"))
            }
            Some(_) => Error::with_example("the rule has a `(` without its `)`", EXAMPLE),
            None => Error::with_example("`rule` needs its text or its name in brackets", EXAMPLE),
        });
    };
    *cursor = Cursor::new(&rest[inside.len() + 2..]);
    Ok(inside)
}

/// Reads `(NAME)`, or stays put.
fn read_bracketed_name(cursor: &mut Cursor<'_>) -> Option<String> {
    let mut ahead = *cursor;
    ahead.eat('(').then_some(())?;
    let name = read_name(&mut ahead, |c| !c.is_alphanumeric() && !"_-.".contains(c)).ok()?;
    (!name.is_empty() && ahead.eat(')')).then(|| *cursor = ahead).map(|()| name)
}
