//! Green Hackenbush: cut an edge, and what is no longer joined to the ground falls.

mod board;
mod formula;
mod fusion;

use std::sync::Arc;

use rustc_hash::FxHashSet;

use self::fusion::Graph;
use super::prelude::*;
use crate::base::limits::HACKENBUSH_EDGES;
use crate::base::text::joined;
use crate::notation::{number, read_list};

const EXAMPLE: &str = "hackenbush:0-1,1-2,1-2,2-2";
const GROUND: Label = 0;

/// A vertex as it is typed.
type Label = u64;

lone_ruleset!(Hackenbush);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Edge(Label, Label);

impl Edge {
    /// The same for either direction.
    fn sorted(self) -> Self {
        Self(self.0.min(self.1), self.0.max(self.1))
    }
}

/// Edges in the order typed, all joined to the ground.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Bush(Arc<[Edge]>);

impl Bush {
    /// The index of the first edge with these ends.
    fn find(&self, edge: Edge) -> Option<usize> {
        self.0.iter().position(|own| own.sorted() == edge.sorted())
    }

    /// The edges with their indices. Of several with the same ends, only the first is a move.
    fn distinct(&self) -> impl Iterator<Item = (usize, Edge)> {
        let mut seen = FxHashSet::default();
        self.0.iter().copied().enumerate().filter(move |(_, edge)| seen.insert(edge.sorted()))
    }

    /// For each edge, whether it is still there once the edge with this index is cut.
    fn standing(&self, cut: Option<usize>) -> Vec<bool> {
        Graph::new(GROUND, self.0.iter().copied()).standing(cut)
    }
}

impl Game for Hackenbush {
    type State = Bush;
    type Move = Edge;

    fn moves(&self, bush: &Bush, _: &Budget) -> impl Iterator<Item = Result<Edge>> {
        bush.distinct().map(|(_, edge)| Ok(edge))
    }

    fn after(&self, bush: &Bush, cut: &Edge) -> Vec<Bush> {
        let edges = bush.0.iter().zip(bush.standing(bush.find(*cut)));
        vec![Bush(edges.filter_map(|(&edge, stands)| stands.then_some(edge)).collect())]
    }

    fn allows(&self, bush: &Bush, cut: &Edge) -> Option<bool> {
        Some(bush.find(*cut).is_some())
    }

    fn is_empty(&self, bush: &Bush) -> bool {
        bush.0.is_empty()
    }

    fn state_bytes(bush: &Bush) -> usize {
        size_of_val(&*bush.0)
    }

    fn extras(&self) -> Extras<'_, Self> {
        Extras { formula: Some(self), board: Some(self), ..Extras::NONE }
    }
}

impl fmt::Display for Edge {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}-{}", self.0, self.1)
    }
}

impl fmt::Display for Bush {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0.is_empty() { GROUND.fmt(f) } else { joined(&*self.0, ",").fmt(f) }
    }
}

/// Reads `1-2`. The ground alone is no edge.
fn read_edge(cursor: &mut Cursor<'_>) -> Result<Option<Edge>> {
    let from = number::read(cursor)?;
    if cursor.eat_any(&['-', '\u{2013}']).is_some() {
        cursor.eat_touching("-");
        Ok(Some(Edge(from, number::read(cursor)?)))
    } else if from == GROUND {
        Ok(None)
    } else {
        let cause = format!("`{from}` is no edge: join two vertices with a hyphen");
        Err(Error::with_example(cause, EXAMPLE))
    }
}

impl Notation for Hackenbush {
    const FAMILY: Family<Self> = Family {
        named: &[Named {
            names: &["hackenbush", "green-hackenbush"],
            example: "0-1,1-2,1-2,2-2",
            ruleset: || Self,
        }],
        samples: &["hackenbush:(0|0-1(,[01]-2(,[0-2]-[0-3]){0,3})?)"],
        ..Family::PLAIN
    };

    fn in_words(&self) -> String {
        "cut an edge; what is no longer joined to the ground, vertex 0, falls".into()
    }

    fn read_states(&self, cursor: &mut Cursor<'_>, push: Push<'_, Bush>) -> Result<()> {
        let mut items = Vec::new();
        read_list(cursor, |cursor| {
            items.push(read_edge(cursor)?);
            if items.len() > HACKENBUSH_EDGES {
                let limit = HACKENBUSH_EDGES;
                return Err(Error::input(format!(
                    "the graph has more than the limit of {limit} edges"
                )));
            }
            Ok(())
        })?;
        if items.len() > 1 && items.contains(&None) {
            return Err(Error::with_example("`0` is no edge: alone, it is bare ground", EXAMPLE));
        }
        let bush = Bush(items.into_iter().flatten().collect());
        if let Some(loose) = bush.standing(None).iter().position(|stands| !stands) {
            let cause = format!("the edge {} does not reach the ground, vertex 0", bush.0[loose]);
            return Err(Error::with_example(cause, EXAMPLE));
        }
        push(bush)
    }

    fn write_move(cut: &Edge, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "cut {cut}")
    }

    fn move_fields(&Edge(from, to): &Edge) -> Fields {
        vec![("edge", Field::list([from, to]))]
    }

    fn read_move(&self, bush: &Bush, typed: &TypedMove<'_>) -> Option<Edge> {
        // Here a hyphen is no minus.
        let [from, to] = TypedMove::new(&typed.text.replace('-', " ")).numbers[..] else {
            return None;
        };
        Some(bush.0[bush.find(Edge(from, to))?])
    }

    fn move_help(&self) -> &'static str {
        "Write the two ends of the edge to cut."
    }
}
