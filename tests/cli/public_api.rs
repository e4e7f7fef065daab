//! A program written against the library of 1.0.0. It uses every public item of that release, with
//! its signature and its traits, and must compile and pass unchanged.

use std::borrow::Borrow;
use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::iter::Sum;
use std::ops::Add;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::path::PathBuf;
use std::process::ExitCode;
use std::str::FromStr;
use std::time::Duration;

use nimbase::{
    Answer, Bite, ComponentAnswer, Error, Fault, Gap, Heap, HeapMove, ImpartialGame, Limits,
    ListedMove, Move, MoveChoice, Nimber, NodeName, Outcome, Pair, Play, Position, Query, Result,
    Solver, Source, Sources, Stop, Tablebase,
};

use crate::support::in_repository;

/// Compiles only if each of the types has the bounds.
macro_rules! assert_traits {
    ($($type:ty),+ => $($bounds:tt)+) => {{
        fn check<T: $($bounds)+>() {}
        $(check::<$type>();)+
    }};
}

/// Take at least one counter from a heap, and at most half of it.
struct AtMostHalf;

impl ImpartialGame for AtMostHalf {
    type Position = u32;

    fn options(&self, heap: &u32) -> impl Iterator<Item = Vec<u32>> {
        (1..=heap / 2).map(move |take| vec![heap - take])
    }
}

#[test]
fn types_keep_their_traits() {
    assert_traits!(
        Answer, Bite, ComponentAnswer, Gap, Heap, HeapMove, Limits, ListedMove, Move, MoveChoice,
        Nimber, NodeName, Outcome, Pair, Play, Position, Query, Source, Sources, Stop
        => Clone + Debug + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + 'static
    );
    assert_traits!(
        Bite, ComponentAnswer, Heap, Limits, MoveChoice, Nimber, Outcome, Pair, Play, Source,
        Sources, Stop => Copy
    );
    assert_traits!(
        ComponentAnswer, Heap, Limits, MoveChoice, Nimber, Play, Query, Sources => Default
    );
    assert_traits!(Move, MoveChoice, Outcome, Play, Position, Sources, Stop => Eq);
    assert_traits!(Bite, Heap, HeapMove, Nimber, NodeName, Pair, Source => Ord);
    assert_traits!(Bite, Heap, Nimber, NodeName, Outcome, Pair, Play, Position => Hash);
    assert_traits!(
        Gap, Heap, HeapMove, Move, Nimber, NodeName, Outcome, Pair, Position, Source => Display
    );
    assert_traits!(Error, Fault, Stop => std::error::Error + Send + Sync + Unpin + 'static);
    assert_traits!(Error => From<Stop>);
    assert_traits!(Nimber => Add<Output = Nimber> + Sum);
    assert_traits!(NodeName => Borrow<str>);
    assert_traits!(Position => FromStr<Err = Error>);
    assert_traits!(Tablebase => Debug + Send + Unpin + 'static);
    assert_traits!(Fault, Solver<AtMostHalf> => Send + Sync + Unpin + UnwindSafe + RefUnwindSafe);
    let _: fn() -> ExitCode = nimbase::command_line;
}

#[test]
fn nimbers_and_the_solver() -> Result<()> {
    assert_eq!(Nimber::mex([Nimber::ZERO, Nimber(1), Nimber(3)]), Nimber(2));
    assert_eq!([Nimber(1), Nimber(3)].into_iter().sum::<Nimber>().0, 2_u64);
    // These patterns compile only while the enums have no other variants.
    let (Outcome::P | Outcome::N) = Nimber(5).outcome();
    let (Play::Normal | Play::Misere) = Play::default();

    let mut solver = Solver::new(AtMostHalf);
    assert_eq!(solver.value(&6)? + solver.value(&9)?, Nimber(1));
    assert_eq!(solver.outcome(&[2], Play::Misere)?, Outcome::P);
    let winning: Vec<(usize, Vec<u32>)> = solver.winning_moves(&[6, 9], Play::Normal)?;
    assert_eq!(winning, [(0, vec![4]), (1, vec![6])]);

    let mut limits = Limits::default();
    (limits.time, limits.memory) = (Duration::from_secs(60), 1000_u64);
    let stopped = Solver::with_limits(AtMostHalf, limits).value(&100_000);
    assert!(matches!(stopped, Err(Error::Stopped(Stop::Memory))));
    Ok(())
}

fn frozen_tablebase() -> Result<Tablebase> {
    Tablebase::open(in_repository("tests/frozen/format-1.db"))
}

#[test]
fn queries_and_answers() -> Result<()> {
    let position: Position = "grundy:5,8,13".parse()?;
    assert_eq!(position.parts().len(), 3);
    assert_eq!(position.parts().last(), Some("grundy:13".parse()?));

    let mut query = Query::default();
    assert_eq!((query.moves, query.sources), (MoveChoice::Best, Sources::Auto));
    assert_eq!((query.play, query.move_limit), (Play::Normal, Some(1000_usize)));
    (query.moves, query.move_limit, query.limits) = (MoveChoice::All, Some(1), Limits::default());
    let answer: Answer = Tablebase::starter()?.query(&position, &query)?;
    let Answer { outcome, value, source, ended, components, moves, more_moves, gap, .. } = answer;
    assert_eq!((outcome, value), (Some(Outcome::N), Some(Nimber(3))));
    assert_eq!((source, ended, more_moves), (Some(Source::Database), false, true));
    assert!(gap.is_none());
    let components: Vec<ComponentAnswer> = components;
    assert_eq!((components[0].value, components[0].source), (Some(Nimber(2)), source));
    let moves: Vec<ListedMove> = moves.unwrap();
    assert_eq!((moves[0].component, moves[0].wins), (0_usize, Some(false)));
    assert_eq!(moves[0].result(&position).to_string(), "grundy:1,4,8,13");

    (query.moves, query.sources) = (MoveChoice::None, Sources::Database);
    let gap: Gap = frozen_tablebase()?.query(&"grundy:1e15".parse()?, &query)?.gap.unwrap();
    assert_eq!(gap.stop(), None::<Stop>);
    (query.moves, query.sources) = (MoveChoice::Winning, Sources::Search);
    assert_eq!(frozen_tablebase()?.query(&position, &query)?.source, Some(Source::Search));
    assert!([Source::Formula, Source::Period, Source::Database, Source::Search].is_sorted());
    Ok(())
}

#[test]
fn moves_of_each_game() -> Result<()> {
    let tablebase = frozen_tablebase()?;
    let best = |position: &str| -> Result<Move> {
        Ok(tablebase.query(&position.parse()?, &Query::default())?.moves.unwrap().remove(0).step)
    };
    let Move::Heap(step) = best("kayles:1,11")? else { panic!("not a move in a heap") };
    let step: HeapMove = step;
    assert_eq!((step.heap(), step.take().0), (Heap(11), 1_u64));
    assert_eq!(step.leave(), [Heap(3), Heap(7)]);
    assert_eq!(best("chomp:8x10")?, Move::Bite(Bite { row: 4_u64, column: 9_u64 }));
    assert_eq!(best("wythoff:4,4")?, Move::Wythoff(Pair(Heap(4), Heap(4))));
    let Move::Graph(nodes) = best("graph(demo):start")? else { panic!("not a move in a graph") };
    let nodes: Vec<NodeName> = nodes;
    assert_eq!(nodes.iter().map(NodeName::as_str).collect::<Vec<_>>(), ["middle", "middle"]);
    Ok(())
}

#[test]
fn errors() {
    let opened: Result<Tablebase, Error> = Tablebase::open("no such file.db");
    let Err(Error::Database { path, fault: Fault::Missing, .. }) = opened else {
        panic!("{opened:?}")
    };
    assert_eq!(path, PathBuf::from("no such file.db"));
    assert!(matches!("kayels:5".parse::<Position>(), Err(Error::Input(_))));
    let _ = |error: Error| -> Option<(PathBuf, std::io::Error)> {
        if let Error::Io { path, source, .. } = error { Some((path, source)) } else { None }
    };
    let _: [fn(String) -> Error; 4] =
        [Error::Input, Error::Unknown, Error::NoRoom, Error::Conflict];
    let _: [fn(String) -> Fault; 3] = [Fault::DamagedTable, Fault::DamagedFile, Fault::Access];
    let _ = [Fault::Empty, Fault::NotSqlite, Fault::Foreign, Fault::TooNew(9_u32), Fault::Changed];
    let _ = [Stop::Time, Stop::Memory, Stop::Interrupted];
}
