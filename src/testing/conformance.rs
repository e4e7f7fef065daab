//! One suite for every family, through the traits alone. A family joins it with its `samples`.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use crate::base::budget::Budget;
use crate::engine::{Context, Order, Session};
use crate::games::traits::{
    Extras, Game, OutcomeCost, Question, SharedKnown, Sink, Stretch, TableSolver, ViewSpec,
    nothing_known, plain_searcher,
};
use crate::games::{Component, Move, samples, with_component, wrap};
use crate::tables::MexSolver;
use crate::testing::{any_position, moves, plain_solver, seeded};
use crate::theory::{Fact, Index, Kind};
use crate::{
    Answer, Bound, Build, Cell, Database, Depth, EdgeFile, Export, Heap, Import, Job, MoveChoice,
    Nimber, Outcome, Pack, Play, Position, Query, Ruleset, Sources, Tablebase, View,
};

type Listed = Vec<(usize, Move, Option<bool>)>;

fn any_component() -> impl Strategy<Value = String> {
    select(samples()).prop_flat_map(|pattern| pattern)
}

/// A component of a game that has tables.
fn any_stored_component() -> impl Strategy<Value = String> {
    let is_stored = |term: &String| have_tables(term.parse::<Position>().unwrap().components());
    any_component().prop_filter("it has no tables", is_stored)
}

fn have_tables(sum: &[Component]) -> bool {
    sum.iter().all(|component| component.bound().is_some())
}

/// An acyclic graph on the nodes n0 to n7, for the games that are read from a file.
fn any_edges() -> impl Strategy<Value = String> {
    vec((0..8_u8, 0..8_u8), 0..16).prop_map(|pairs| {
        let path = (1..8).map(|node| (node, node - 1));
        let down = pairs.into_iter().filter(|(a, b)| a != b).map(|(a, b)| (a.max(b), a.min(b)));
        path.chain(down).map(|(from, to)| format!("n{from},n{to}\n")).collect()
    })
}

struct Folder(tempfile::TempDir);

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn database(&self, name: &str) -> Database {
        Database::at(self.0.path().join(name))
    }

    /// A database that holds every component of the position that has tables.
    fn holding(&self, position: &Position, edges: &str) -> Database {
        let (database, job) = (self.database("all.db"), &mut Job::default());
        database.create(job).unwrap();
        for component in position.components().iter().filter(|it| it.bound().is_some()) {
            if bound_of(component) == Bound::Whole {
                let file = EdgeFile::new(self.0.path().join("edges.csv"));
                std::fs::write(&file.path, edges).unwrap();
                let game = Import::read(&component.ruleset(), &file, job).unwrap();
                database.import(game, false, job).unwrap();
            } else {
                let build = Build::of(component.ruleset(), bound_of(component));
                database.build(&[Build { values: true, ..build }], job).unwrap();
            }
        }
        database
    }
}

/// The components with their stored rules, as the plain solver needs them.
fn loaded(tablebase: &Tablebase, position: &Position) -> Vec<Component> {
    let attach = |session: &mut Session, context: Context<'_>| {
        Ok(session.attach(context, position)?.components().to_vec())
    };
    tablebase.with_session(&Query::default(), attach).unwrap()
}

fn bound_of(component: &Component) -> Bound {
    component.bound().unwrap()
}

/// A position, and a tablebase that holds all its components.
struct Case {
    position: Position,
    tablebase: Tablebase,
    /// The components with their rules in memory.
    sum: Vec<Component>,
    play: Play,
}

impl Case {
    fn new(folder: &Folder, terms: &[String], edges: &str, wants_misere: bool) -> Self {
        let position = terms.join(" + ").parse().unwrap();
        let tablebase = folder.holding(&position, edges).tablebase().unwrap();
        let sum = loaded(&tablebase, &position);
        let play = play_for(&sum, wants_misere);
        Self { position, tablebase, sum, play }
    }
}

/// Misère play, if it is wanted and every component allows it.
fn play_for(sum: &[Component], wants_misere: bool) -> Play {
    let allows_misere = sum.iter().all(|component| component.check_misere().is_ok());
    if wants_misere && allows_misere { Play::Misere } else { Play::Normal }
}

/// The outcome, and every move with whether it wins, from a search of the whole game tree.
fn plainly(sum: &[Component], play: Play) -> (Outcome, Listed) {
    let mut plain = plain_solver();
    let mut all = Listed::new();
    for (index, component) in sum.iter().enumerate() {
        for step in moves(component) {
            let after = [&sum[..index], &component.after(&step), &sum[index + 1..]].concat();
            all.push((index, step, Some(plain.outcome(&after, play).unwrap() == Outcome::P)));
        }
    }
    (plain.outcome(sum, play).unwrap(), all)
}

fn ask(tablebase: &Tablebase, position: &Position, query: &Query) -> (Answer, Listed) {
    let answer = tablebase.query(position, &Query { move_limit: None, ..query.clone() }).unwrap();
    let moves = answer.moves.iter().flatten();
    let moves = moves.map(|listed| (listed.component, listed.step.clone(), listed.wins)).collect();
    (answer, moves)
}

fn exported(database: &Database, ruleset: &Ruleset, view: View, to: Bound) -> Vec<String> {
    let export = Export { view: Some(view), to: Some(to), ..Export::new(ruleset.clone()) };
    let (table, mut rows) = (database.export(&export).unwrap(), Vec::new());
    let collect = |cells: &[Cell<'_>]| {
        assert_eq!(cells.len(), table.columns().len());
        rows.push(format!("{cells:?}"));
        Ok(())
    };
    table.for_each(&mut Job::default(), collect).unwrap();
    rows
}

fn any_query() -> impl Strategy<Value = Query> {
    let moves =
        select(&[MoveChoice::None, MoveChoice::Best, MoveChoice::Winning, MoveChoice::All][..]);
    (moves, any::<[bool; 4]>()).prop_map(
        |(moves, [is_misere, is_searched, explain, outcome_only])| Query {
            play: if is_misere { Play::Misere } else { Play::Normal },
            sources: if is_searched { Sources::Search } else { Sources::Auto },
            moves,
            explain,
            outcome_only,
            ..Query::default()
        },
    )
}

/// Every rank that a solver gives a value, with that value.
fn solved(solver: &dyn TableSolver, kind: Kind, bound: Bound) -> Vec<(Index, Nimber)> {
    struct Entries(Vec<(Index, Nimber)>, Index);

    impl Sink for Entries {
        fn push(&mut self, stretch: Stretch<'_>) -> crate::Result<()> {
            let ranks = std::mem::replace(&mut self.1, stretch.end())..stretch.end();
            self.0.extend(ranks.filter_map(|rank| Some((rank, stretch.value(rank)?))));
            Ok(())
        }

        fn flush(&mut self) -> crate::Result<SharedKnown> {
            Ok(nothing_known())
        }
    }

    let mut entries = Entries(Vec::new(), 0);
    solver.solve(kind, bound, nothing_known(), &Budget::unlimited(), &mut entries).unwrap();
    entries.0
}

/// A bound that leaves out the last heap or column, if there is more than one.
fn smaller(bound: Bound) -> Bound {
    match bound {
        Bound::Heap(Heap(last)) => Bound::Heap(Heap(last.saturating_sub(1))),
        Bound::Box { rows, columns } => Bound::Box { rows, columns: (columns - 1).max(1) },
        Bound::Whole => Bound::Whole,
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn every_source_agrees_with_a_search_of_the_whole_game_tree(
        terms in vec(any_component(), 1..=3),
        edges in any_edges(),
        misere: bool,
    ) {
        let folder = Folder::new();
        let Case { position, tablebase, sum, play } = Case::new(&folder, &terms, &edges, misere);
        let is_misere = play == Play::Misere;
        let (outcome, all) = plainly(&sum, play);
        let winning: Listed = all.iter().filter(|(.., wins)| *wins == Some(true)).cloned().collect();
        let value: Nimber = sum.iter().map(|component| plain_solver().value(component).unwrap()).sum();

        let mut best_moves = Vec::new();
        for sources in [if is_misere || !have_tables(&sum) { Sources::Auto } else { Sources::Database }, Sources::Search] {
            let listed = |moves| {
                let (answer, listed) =
                    ask(&tablebase, &position, &Query { play, sources, moves, ..Query::default() });
                assert!(answer.gap.is_none(), "{position}: {:?}", answer.gap);
                (answer, listed)
            };
            prop_assert_eq!(&listed(MoveChoice::All).1, &all);
            prop_assert_eq!(&listed(MoveChoice::Winning).1, &winning);
            let (answer, best) = listed(MoveChoice::Best);
            prop_assert_eq!((answer.outcome, answer.ended), (Some(outcome), all.is_empty()));
            let allowed = if winning.is_empty() { &all } else { &winning };
            prop_assert_eq!(best.len(), all.len().min(1));
            prop_assert!(best.iter().all(|best| allowed.contains(best)));
            best_moves.push(best);

            let needs_no_value = (sources == Sources::Search || !have_tables(&sum))
                && outcome == Outcome::N
                && matches!(&sum[..], [lone] if lone.outcome_cost() == OutcomeCost::MuchLower);
            prop_assert_eq!(answer.value, (!is_misere && !needs_no_value).then_some(value));
        }
        prop_assert_eq!(&best_moves[0], &best_moves[1]);
    }

    #[test]
    fn moves_have_true_values_and_the_best_come_first(
        terms in vec(any_component(), 1..=3),
        edges in any_edges(),
        limit in 1..12_usize,
        misere: bool,
    ) {
        let folder = Folder::new();
        let Case { position, tablebase, sum, play } = Case::new(&folder, &terms, &edges, misere);
        let (mut plain, (_, mut all)) = (plain_solver(), plainly(&sum, play));
        all.sort_by_key(|(.., wins)| *wins != Some(true));
        for sources in [Sources::Auto, Sources::Search] {
            let (moves, order, move_limit) = (MoveChoice::All, Order::Best, Some(limit));
            let query = Query { play, sources, moves, order, move_limit, ..Query::default() };
            let answer = tablebase.query(&position, &query).unwrap();
            prop_assert_eq!(answer.more_moves, all.len() > limit);
            let moves = answer.moves.unwrap();
            prop_assert_eq!(moves.len(), all.len().min(limit));
            for (listed, (index, step, wins)) in moves.iter().zip(&all) {
                prop_assert_eq!((listed.component, &listed.step, listed.wins), (*index, step, *wins));
                let after = [&sum[..*index], &sum[*index].after(step), &sum[index + 1..]].concat();
                let value: Nimber = after.iter().map(|part| plain.value(part).unwrap()).sum();
                let is_at_hand = sources == Sources::Auto && have_tables(&sum) && sum[*index].outcome_cost() != OutcomeCost::Lower;
                match listed.value {
                    Some(listed) => prop_assert_eq!((listed, play), (value, Play::Normal)),
                    None => prop_assert!(play == Play::Misere || !is_at_hand),
                }
            }
        }
    }

    #[test]
    fn an_answer_does_not_depend_on_earlier_queries(
        positions in vec((any_position(), any_query()), 2..6),
    ) {
        let shared = Tablebase::starter().unwrap();
        for (position, query) in positions {
            let query = Query { play: play_for(position.components(), query.play == Play::Misere), ..query };
            let json = |tablebase: &Tablebase| serde_json::to_string(&tablebase.report(position.clone(), &query).unwrap()).unwrap();
            let fresh = json(&Tablebase::starter().unwrap());
            prop_assert_eq!(&json(&shared), &fresh);
            prop_assert_eq!(&json(&shared), &fresh);
        }
    }

    #[test]
    fn the_search_and_the_solver_that_any_game_gets_agree_with_its_own(term in any_component()) {
        let position: Position = term.parse().unwrap();
        let component = &position.components()[0];
        prop_assume!(!component.has_stored_rules());
        let value = plain_solver().value(component).unwrap();
        with_component!(component, |rules, state| {
            let searched = plain_searcher(rules).search(state, Question::Value, &[], &Budget::unlimited());
            prop_assert_eq!(searched.unwrap(), Fact::Is(value));
            if let Extras { ranking: Some(ranking), table_solver: Some(own), .. } = rules.extras() {
                for &kind in ranking.spec().kinds {
                    let bound = ranking.bound(state);
                    let own = solved(own, kind, bound);
                    // A period may end the game's own solver early.
                    let by_mex = solved(&MexSolver(rules), kind, bound);
                    prop_assert!(by_mex.starts_with(&own) && (own == by_mex || ranking.spec().ranks_are_heaps));
                }
            }
        });
    }

    #[test]
    fn a_formula_knows_the_moves_to_any_value(term in any_component(), target in 0..9_u64) {
        let position: Position = term.parse().unwrap();
        let component = &position.components()[0];
        prop_assume!(!component.has_stored_rules());
        let mut plain = plain_solver();
        let mut value_after = |step: &Move| -> Nimber {
            component.after(step).iter().map(|part| plain.value(part).unwrap()).sum()
        };
        let mut right = moves(component);
        right.retain(|step| value_after(step) == Nimber(target));
        with_component!(component, |rules, state| if let Some(formula) = rules.extras().formula {
            let mut listed = Vec::new();
            let visit = &mut |step| {
                listed.push(wrap(rules)(step));
                true
            };
            let is_whole = formula.moves_to(state, Nimber(target), &Budget::unlimited(), visit).unwrap();
            let is_right = if is_whole { listed == right } else { right.starts_with(&listed) };
            prop_assert!(is_right, "{:?} for {:?}", listed, right);
        });
    }

    #[test]
    fn the_remoteness_and_its_best_move_agree_with_a_search_of_the_whole_game_tree(
        terms in vec(any_component(), 1..=2),
        edges in any_edges(),
        misere: bool,
    ) {
        let folder = Folder::new();
        let Case { position, tablebase, sum, play } = Case::new(&folder, &terms, &edges, misere);
        let (mut plain, (outcome, all)) = (plain_solver(), plainly(&sum, play));
        let lengths: Vec<_> = all.iter().map(|(index, step, _)| {
            let after = [&sum[..*index], &sum[*index].after(step), &sum[index + 1..]].concat();
            plain.remoteness(&after, play).unwrap()
        }).collect();
        let winning = all.iter().zip(&lengths).filter(|((.., wins), _)| *wins == Some(true));
        let fastest_win = winning.map(|(_, length)| length).min();
        let best = fastest_win.or(lengths.iter().max()).copied().flatten();

        let query = Query { play, remoteness: true, ..Query::default() };
        let (answer, listed) = ask(&tablebase, &position, &query);
        prop_assert_eq!(answer.remoteness.map(|moves| moves.0), Some(best.map_or(0, |best| best.0 + 1)));
        prop_assert_eq!(answer.remoteness.map(|moves| moves.outcome(play)), Some(outcome));
        prop_assert_eq!(listed.first(), lengths.iter().position(|length| *length == best).map(|first| &all[first]));
        let (answer, _) = ask(&tablebase, &position, &Query { moves: MoveChoice::All, ..query.clone() });
        prop_assert!(answer.moves.iter().flatten().map(|listed| listed.remoteness).eq(lengths));
    }

    #[test]
    fn what_a_table_that_is_too_small_says_is_true(
        terms in vec(any_stored_component(), 1..=2),
        edges in any_edges(),
    ) {
        let (folder, position): (_, Position) = (Folder::new(), terms.join(" + ").parse().unwrap());
        let whole = folder.holding(&position, &edges);
        let (outcome, all) = plainly(&loaded(&whole.tablebase().unwrap(), &position), Play::Normal);
        let part = folder.database("part.db");
        for component in position.components() {
            let pack = Pack { rulesets: vec![component.ruleset()], to: Some(smaller(bound_of(component))), ..Pack::default() };
            let file = folder.0.path().join("packed.db");
            whole.pack(&pack, &file, &mut Job::default()).unwrap();
            part.merge(&[file], &mut Job::default()).unwrap();
        }
        let tablebase = part.tablebase().unwrap();
        let query = Query { sources: Sources::Database, moves: MoveChoice::All, ..Query::default() };
        let (answer, marked) = ask(&tablebase, &position, &query);
        prop_assert_eq!(marked.len(), all.len());
        prop_assert!(marked.iter().zip(&all).all(|(marked, right)| marked.2.is_none() || marked == right));
        let known_wins: Listed = marked.iter().filter(|(.., wins)| *wins == Some(true)).cloned().collect();
        let is_whole = marked.iter().all(|(.., wins)| wins.is_some());
        prop_assert_eq!(answer.gap.is_none(), is_whole);
        if is_whole || !known_wins.is_empty() || answer.outcome.is_some() {
            prop_assert_eq!(answer.outcome, Some(outcome));
        }
        let (answer, best) = ask(&tablebase, &position, &Query { moves: MoveChoice::Best, ..query.clone() });
        let searched = Query { sources: Sources::Search, ..Query::default() };
        if answer.outcome == Some(Outcome::N) && answer.gap.is_none() {
            prop_assert!(known_wins.contains(&best[0]));
            // Without the sum's value, its top bit cannot choose the component.
            let is_first = answer.value.is_none() && all.iter().find(|(.., wins)| *wins == Some(true)) == best.first();
            prop_assert!(answer.more_moves || is_first || best == ask(&tablebase, &position, &searched).1);
        }
        let (answer, winning) = ask(&tablebase, &position, &Query { moves: MoveChoice::Winning, ..query.clone() });
        prop_assert_eq!((winning, answer.gap.is_none()), (known_wins, is_whole));
    }

    #[test]
    fn a_saved_answer_comes_again_without_a_search(
        terms in vec(any_component(), 1..=3),
        moves in select(&[MoveChoice::None, MoveChoice::Best, MoveChoice::Winning, MoveChoice::All][..]),
        misere: bool,
    ) {
        let (folder, position): (_, Position) = (Folder::new(), terms.join(" + ").parse().unwrap());
        let sum = position.components();
        prop_assume!(sum.iter().all(|component| component.bound() != Some(Bound::Whole)));
        let query = Query { play: play_for(sum, misere), moves, ..Query::default() };
        let (database, job) = (folder.database("saved.db"), &mut Job::default());
        database.create(job).unwrap();
        let mut tablebase = database.tablebase().unwrap();
        tablebase.keep_findings();
        let (found, found_moves) = ask(&tablebase, &position, &query);
        database.save(&mut tablebase, job).unwrap();

        let merged = folder.database("merged.db");
        merged.merge(&[database.path().unwrap()], job).unwrap();
        prop_assert!(merged.verify(Depth::Deep, job).unwrap().is_undamaged());
        let stored = Query { sources: Sources::Database, ..query.clone() };
        let (again, moves_again) = ask(&merged.tablebase().unwrap(), &position, &stored);
        prop_assert!(again.gap.is_none(), "{:?}", again.gap);
        prop_assert_eq!((again.outcome, again.value, moves_again), (found.outcome, found.value, found_moves));
    }

    #[test]
    fn tables_verify_and_are_the_same_however_they_are_made(term in any_stored_component(), edges in any_edges()) {
        let (folder, position): (_, Position) = (Folder::new(), term.parse().unwrap());
        let (whole, job) = (folder.holding(&position, &edges), &mut Job::default());
        let (ruleset, bound) = (position.components()[0].ruleset(), bound_of(&position.components()[0]));
        prop_assert!(whole.verify(Depth::Deep, job).unwrap().is_undamaged());

        let (part, to) = (folder.database("part.db"), smaller(bound));
        let pack = Pack { rulesets: vec![ruleset.clone()], to: Some(to), ..Pack::default() };
        whole.pack(&pack, part.path().unwrap(), job).unwrap();
        prop_assert!(part.verify(Depth::Deep, job).unwrap().is_undamaged());
        for ViewSpec { view, .. } in ruleset.exporter().unwrap().views() {
            prop_assert_eq!(exported(&part, &ruleset, view, to), exported(&whole, &ruleset, view, to));
        }
        if bound != Bound::Whole {
            part.build(&[Build { values: true, ..Build::of(ruleset, bound) }], job).unwrap();
        }
        prop_assert_eq!(part.info().unwrap().tables, whole.info().unwrap().tables);
    }

    #[test]
    fn positions_and_moves_read_back_as_they_are_written(term in any_component(), edges in any_edges()) {
        let (folder, position): (_, Position) = (Folder::new(), term.parse().unwrap());
        prop_assert_eq!(&position.to_string().parse::<Position>().unwrap(), &position);
        let tablebase = folder.holding(&position, &edges).tablebase().unwrap();
        let component = &loaded(&tablebase, &position)[0];
        for step in moves(component) {
            prop_assert!(component.picture(Some(&step)).is_ok() || component.picture(None).is_err());
            prop_assert_eq!(component.read_legal_move(&step.to_string(), &Budget::unlimited()).unwrap(), Some(step.clone()));
            prop_assert!(tablebase.allows(&position, 0, &step).unwrap());
        }
    }
}
