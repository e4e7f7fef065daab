//! The notation and the moves, as the rest of nimbase asks for them.

use std::fmt;

use bytesize::ByteSize;

use super::pick::{Chosen, Pick};
use super::rules::{Choice, Region, Rule};
use super::search::MisereValueSearch;
use super::state::{Board, State};
use super::vertices::{Name, NamedGraph};
use super::{PieceSearch, Placement, Places};
use crate::base::bits::Bits;
use crate::base::budget::Budget;
use crate::base::error::{Error, Result};
use crate::base::text::quoted;
use crate::games::traits::{
    Extras, Family, Fields, Form, Game, Misere, MisereSearcher, Named, Notation, OutcomeCost, Style,
};
use crate::notation::{Cursor, TypedMove, open_bracket, read_name};
use crate::theory::{Heap, Outcome};

impl Placement {
    pub(super) fn named_graph(&self) -> &NamedGraph {
        self.loaded.as_deref().expect("a graph is loaded before its moves are asked for")
    }

    /// The free places. It fails if the graph lacks a vertex that the state names.
    pub fn region(&self, state: &State) -> Result<Region> {
        let names = match state {
            State::Board(board) => return Ok(board.region()),
            State::AllVertices => return Ok(Region::on_graph(self.named_graph().all())),
            State::Vertices(names) => names,
        };
        let mut places = Places::EMPTY;
        for name in names.iter() {
            let shown = || quoted(name.as_str());
            match self.named_graph().find(name) {
                Some(vertex) if !places.contains(vertex) => {
                    places = places | Places::single(vertex)
                }
                Some(_) => {
                    return Err(Error::input(format!("the vertex {} is listed twice", shown())));
                }
                None => {
                    let cause = format!("{self} has no vertex {}; names compare exactly", shown());
                    return Err(Error::input(cause));
                }
            }
        }
        Ok(Region::on_graph(places))
    }

    /// A move in a state, whose free places are `region`.
    pub(super) fn pick(&self, state: &State, region: Region, choice: Choice) -> Pick {
        if let State::Board(board) = state {
            return Pick::on_board(board.sides, choice);
        }
        let names = |vertices| self.named_graph().names(vertices).cloned();
        let left = names(self.rules().after(region, choice).places).collect();
        Pick(Chosen::Vertices { chosen: names(choice.0).collect(), left })
    }
}

impl Game for Placement {
    type State = State;
    type Move = Pick;

    fn moves(&self, state: &State, _: &Budget) -> impl Iterator<Item = Result<Pick>> {
        let region = self.region(state).expect("attaching a graph checks the state");
        let choices: Vec<Choice> = self.rules().moves(region).collect();
        choices.into_iter().map(move |choice| Ok(self.pick(state, region, choice)))
    }

    fn after(&self, state: &State, pick: &Pick) -> Vec<State> {
        vec![match (state, &pick.0) {
            (_, Chosen::Vertices { left, .. }) => State::Vertices(left.clone()),
            (State::Board(board), _) => {
                let free = self.rules().after(board.region(), pick.choice(board.sides)).places;
                State::Board(Board { free, ..**board }.into())
            }
            _ => unreachable!("a graph has no squares to choose"),
        }]
    }

    fn extras(&self) -> Extras<'_, Self> {
        Extras {
            has_stored_rules: self.graph_name.is_some(),
            formula: Some(self),
            own_table: Some(self),
            outcome_cost: OutcomeCost::Lower,
            exporter: Some(|game| Box::new(game.clone())),
            searcher: Some(|game| Box::new(PieceSearch::new(game))),
            board: Some(self),
            misere: Misere::ByOwnSearch(|game| {
                Box::new((game.clone(), MisereValueSearch::new(game.rules())))
            }),
            ..Extras::NONE
        }
    }
}

impl MisereSearcher<Placement> for (Placement, MisereValueSearch) {
    fn outcome(&mut self, state: &State, heap: Heap, budget: &Budget) -> Result<Option<Outcome>> {
        let (game, search) = self;
        Ok(search.is_lost(game.region(state)?, heap, budget)?.map(Outcome::lost_if))
    }

    fn memory(&self) -> ByteSize {
        self.1.memory()
    }
}

impl Notation for Placement {
    const FAMILY: Family<Self> = Family {
        named: &[
            Named { names: &["cram"], example: "5x7", ruleset: || Self::on_boards(Rule::Arc) },
            Named {
                names: &["node-kayles"],
                example: "3x8",
                ruleset: || Self::on_boards(Rule::Node),
            },
        ],
        forms: &[
            Form {
                keyword: None,
                examples: &["node-kayles(g):all"],
                help: "Node Kayles on an undirected graph: nimbase build 'node-kayles(g)' --edges FILE",
            },
            Form {
                keyword: Some("arc-kayles"),
                examples: &["arc-kayles(g):all", "arc-kayles(g):a,b,c"],
                help: "Choose two neighbouring vertices of such a graph, and remove them. A list says which are left.",
            },
        ],
        style: Style { has_named_states: true, ..Style::PLAIN },
        samples: &["(cram|node-kayles):([12]x[1-4]|[1-3]x[1-3])", r"(node|arc)-kayles\(g\):all"],
    };

    fn in_words(&self) -> String {
        let words = match (self.rule, &self.graph_name) {
            (Rule::Arc, None) => "place a domino on two free squares that are side by side",
            (Rule::Node, None) => {
                "choose a free square, and remove it and its up to four neighbours"
            }
            (Rule::Arc, Some(_)) => "choose two neighbouring vertices, and remove them",
            (Rule::Node, Some(_)) => "choose a vertex, and remove it and all its neighbours",
        };
        words.into()
    }

    fn read_ruleset(cursor: &mut Cursor<'_>) -> Result<Option<Self>> {
        let mut ahead = *cursor;
        let rule = match ahead.take_while(char::is_alphabetic).to_lowercase().as_str() {
            "node" => Rule::Node,
            "arc" => Rule::Arc,
            _ => return Ok(None),
        };
        if !(ahead.eat_touching("-kayles") || ahead.eat_touching("_kayles")) {
            return Ok(None);
        }
        let refuse = |cause| Error::with_example(cause, "'arc-kayles(g):all' or arc-kayles-g:all");
        let Some(close) = open_bracket(&mut ahead) else {
            return match rule {
                Rule::Node => Ok(None),
                Rule::Arc => {
                    Err(refuse("Arc Kayles needs a graph's name; on a board it is `cram`"))
                }
            };
        };
        let name = read_name(&mut ahead, |c| c == ':' || Some(c) == close)?;
        if close.is_some_and(|close| !ahead.eat(close)) {
            return Err(refuse("a graph needs its name in brackets"));
        }
        *cursor = ahead;
        Ok(Some(Self { graph_name: Some(Name::new(&name)?), ..Self::on_boards(rule) }))
    }

    fn read_states(
        &self,
        cursor: &mut Cursor<'_>,
        push: &mut dyn FnMut(State) -> Result<()>,
    ) -> Result<()> {
        push(match self.graph_name {
            Some(_) => State::read_vertices(cursor)?,
            None => State::Board(Board::read(cursor)?.into()),
        })
    }

    fn write_move(pick: &Pick, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(pick, f)
    }

    fn read_move(&self, state: &State, typed: &TypedMove<'_>) -> Option<Pick> {
        match state {
            State::Board(_) => Pick::read_squares(typed),
            _ => Pick::read_vertices(typed, if self.rule == Rule::Arc { 2 } else { 1 }),
        }
    }

    fn example_state(&self) -> &'static str {
        if self.graph_name.is_some() { "all" } else { "3x4" }
    }

    fn move_fields(pick: &Pick) -> Fields {
        pick.fields()
    }

    fn move_help(&self) -> &'static str {
        match (self.rule, &self.graph_name) {
            (Rule::Arc, None) => "Write the two squares to cover, as `ROW COLUMN ROW COLUMN`.",
            (Rule::Node, None) => "Write the square to choose, as `ROW COLUMN`.",
            (Rule::Arc, Some(_)) => "Write the names of two neighbouring vertices.",
            (Rule::Node, Some(_)) => "Write the name of a vertex.",
        }
    }
}
