//! Listing the states of a game that a Python function defines, with their Grundy values.

use std::ops::Range;
use std::sync::{Arc, PoisonError, RwLock, RwLockReadGuard};
use std::time::{Duration, Instant};

use nimbase::{ImpartialGame, Nimber, Stop};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};

use crate::errors::{bad_input, exception};

/// Rough bytes for a state besides its own object: in the dict, the lists and the stack.
const STATE_BYTES: u64 = 200;
/// The size of one new state in this many is measured, and stands for them all.
const SIZE_SAMPLE: u64 = 64;

/// A move into several independent games at once, such as `Sum(left, right)`.
#[pyclass(frozen, module = "nimbase")]
pub struct Sum {
    /// The states.
    #[pyo3(get)]
    parts: Py<PyTuple>,
}

#[pymethods]
impl Sum {
    #[new]
    #[pyo3(signature = (*parts))]
    fn new(parts: &Bound<'_, PyTuple>) -> PyResult<Self> {
        let mut flat = Vec::new();
        for part in parts {
            match part.cast::<Self>() {
                Ok(sum) => flat.extend(sum.get().parts.bind(parts.py())),
                Err(_) => flat.push(part),
            }
        }
        Ok(Self { parts: PyTuple::new(parts.py(), flat)?.unbind() })
    }

    fn __eq__(&self, other: &Bound<'_, PyAny>) -> PyResult<bool> {
        other
            .cast::<Self>()
            .map_or(Ok(false), |sum| self.parts.bind(other.py()).eq(&sum.get().parts))
    }

    fn __hash__(&self, py: Python<'_>) -> PyResult<isize> {
        self.parts.bind(py).hash()
    }

    fn __getnewargs__(&self) -> &Py<PyTuple> {
        &self.parts
    }

    fn __repr__(&self, py: Python<'_>) -> PyResult<String> {
        let parts = self.parts.bind(py).iter().map(|part| Ok(part.repr()?.to_string()));
        Ok(format!("Sum({})", parts.collect::<PyResult<Vec<_>>>()?.join(", ")))
    }
}

/// A state's place in the order in which the states were met.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct StateId(pub u32);

impl StateId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// The moves of the states whose function has been called.
#[derive(Default)]
pub struct MoveLists {
    /// For each state, its range of `ends`.
    moves: Vec<Option<Range<usize>>>,
    /// For each move, where its parts end in `parts`.
    ends: Vec<usize>,
    parts: Vec<StateId>,
}

impl MoveLists {
    fn start_of(&self, step: usize) -> usize {
        step.checked_sub(1).map_or(0, |previous| self.ends[previous])
    }

    pub fn moves(&self, state: StateId) -> impl Iterator<Item = &[StateId]> {
        let steps = self.moves[state.index()].clone().into_iter().flatten();
        steps.map(|step| &self.parts[self.start_of(step)..self.ends[step]])
    }
}

/// The part of the game that has been explored, for the library's solvers. It needs no GIL.
#[derive(Clone, Default)]
pub struct Explored(Arc<RwLock<MoveLists>>);

impl Explored {
    pub fn lists(&self) -> RwLockReadGuard<'_, MoveLists> {
        self.0.read().unwrap_or_else(PoisonError::into_inner)
    }
}

impl ImpartialGame for Explored {
    type Position = StateId;

    fn options(&self, state: &StateId) -> impl Iterator<Item = Vec<StateId>> {
        self.lists().moves(*state).map(<[_]>::to_vec).collect::<Vec<_>>().into_iter()
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Visit {
    Unseen,
    OnPath,
    /// With the Grundy value, which means nothing in a game with cycles.
    Done(Nimber),
}

/// What one call may spend.
pub struct Allowance {
    deadline: Option<Instant>,
    memory: u64,
    steps: u64,
}

impl Allowance {
    pub fn new(time: Option<Duration>, memory: u64) -> Self {
        Self { deadline: time.and_then(|time| Instant::now().checked_add(time)), memory, steps: 0 }
    }

    /// Counts a step. A function that returns a `range` runs no Python code that would see Ctrl-C.
    fn spend(&mut self, py: Python<'_>, bytes: u64) -> PyResult<()> {
        self.steps += 1;
        if bytes > self.memory {
            return Err(exception(Stop::Memory.into()));
        }
        if !self.steps.is_multiple_of(256) {
            return Ok(());
        }
        if self.deadline.is_some_and(|end| Instant::now() > end) {
            return Err(exception(Stop::Time.into()));
        }
        py.check_signals()
    }
}

pub struct Explorer {
    function: Py<PyAny>,
    allows_cycles: bool,
    ids: Py<PyDict>,
    pub states: Vec<Py<PyAny>>,
    visits: Vec<Visit>,
    pub explored: Explored,
    bytes: u64,
}

impl Explorer {
    pub fn new(function: Bound<'_, PyAny>, allows_cycles: bool) -> PyResult<Self> {
        if !function.is_callable() {
            return Err(bad_input(format!(
                "`moves` must be a function of a state, not {function:?}"
            )));
        }
        let ids = PyDict::new(function.py()).unbind();
        let (states, visits, explored) = Default::default();
        Ok(Self {
            function: function.unbind(),
            allows_cycles,
            ids,
            states,
            visits,
            explored,
            bytes: 0,
        })
    }

    /// The value of an explored state, in a game without cycles.
    pub fn value(&self, state: StateId) -> Nimber {
        if let Visit::Done(value) = self.visits[state.index()] { value } else { Nimber::ZERO }
    }

    /// A move as the function would give it.
    pub fn target<'py>(&self, py: Python<'py>, parts: &[StateId]) -> PyResult<Bound<'py, PyAny>> {
        let state = |id: &StateId| self.states[id.index()].bind(py).clone();
        if let [only] = parts {
            return Ok(state(only));
        }
        let parts = PyTuple::new(py, parts.iter().map(state))?.unbind();
        Ok(Bound::new(py, Sum { parts })?.into_any())
    }

    /// Explores all that can be reached from these states, and gives their ids.
    pub fn explore(
        &mut self,
        roots: &Bound<'_, PyAny>,
        allowance: &mut Allowance,
    ) -> PyResult<Vec<StateId>> {
        let (py, shared) = (roots.py(), self.explored.clone());
        let lists = &mut *shared.0.write().unwrap_or_else(PoisonError::into_inner);
        let mut ids = Vec::new();
        for root in states_of(roots)? {
            self.add_parts(root?, &mut ids)?;
            allowance.spend(py, self.bytes)?;
        }
        for &root in &ids {
            let mut path = Vec::new();
            let walked = self.walk(py, root, &mut path, lists, allowance);
            // After a failure, these states must be visited again by the next call.
            path.iter().for_each(|(state, _)| self.visits[state.index()] = Visit::Unseen);
            walked?;
        }
        Ok(ids)
    }

    /// A depth-first walk with its own stack: the states on the path, each with its unvisited parts.
    fn walk(
        &mut self,
        py: Python<'_>,
        root: StateId,
        path: &mut Vec<(StateId, Range<usize>)>,
        lists: &mut MoveLists,
        allowance: &mut Allowance,
    ) -> PyResult<()> {
        let mut next = Some(root);
        loop {
            match next.map(|state| (state, self.visits[state.index()])) {
                Some((state, Visit::Unseen)) => {
                    path.push((state, self.expand(py, state, lists, allowance)?));
                    self.visits[state.index()] = Visit::OnPath;
                }
                Some((state, Visit::OnPath)) if !self.allows_cycles => {
                    return Err(bad_input(format!(
                        "the game has a cycle: {:?} can be reached from itself; pass cycles=True \
                         to count endless play as a draw",
                        self.states[state.index()].bind(py)
                    )));
                }
                _ => {}
            }
            let Some((state, parts)) = path.last_mut() else { return Ok(()) };
            next = parts.next().map(|place| lists.parts[place]);
            if next.is_none() {
                let option = |parts: &[StateId]| parts.iter().map(|&part| self.value(part)).sum();
                self.visits[state.index()] =
                    Visit::Done(Nimber::mex(lists.moves(*state).map(option)));
                path.pop();
            }
        }
    }

    /// Calls the function for a state, unless that has been done, and gives the range of its parts.
    fn expand(
        &mut self,
        py: Python<'_>,
        state: StateId,
        lists: &mut MoveLists,
        allowance: &mut Allowance,
    ) -> PyResult<Range<usize>> {
        lists.moves.resize(self.states.len(), None);
        let steps = match lists.moves[state.index()].clone() {
            Some(steps) => steps,
            None => {
                let first = lists.ends.len();
                // A call that failed halfway may have left some parts of a move.
                lists.parts.truncate(lists.start_of(first));
                for target in
                    states_of(&self.function.bind(py).call1((&self.states[state.index()],))?)?
                {
                    self.add_parts(target?, &mut lists.parts)?;
                    lists.ends.push(lists.parts.len());
                    self.bytes += 24;
                    allowance.spend(py, self.bytes)?;
                }
                lists.moves[state.index()].insert(first..lists.ends.len()).clone()
            }
        };
        allowance.spend(py, self.bytes)?;
        Ok(lists.start_of(steps.start)..lists.start_of(steps.end))
    }

    fn add_parts(&mut self, target: Bound<'_, PyAny>, parts: &mut Vec<StateId>) -> PyResult<()> {
        match target.cast_exact::<Sum>() {
            Ok(sum) => sum
                .get()
                .parts
                .bind(target.py())
                .iter()
                .try_for_each(|part| self.add_parts(part, parts)),
            Err(_) => self.id(target).map(|id| parts.push(id)),
        }
    }

    fn id(&mut self, state: Bound<'_, PyAny>) -> PyResult<StateId> {
        let ids = self.ids.bind(state.py());
        match ids.get_item(&state) {
            Ok(Some(id)) => return id.extract().map(StateId),
            Err(error) if error.is_instance_of::<PyTypeError>(state.py()) => {
                return Err(bad_input(format!(
                    "a state must be hashable, as a tuple is, not {state:?}"
                )));
            }
            other => drop(other?),
        }
        let id = u32::try_from(self.states.len()).map_err(|_| exception(Stop::Memory.into()))?;
        if u64::from(id) % SIZE_SAMPLE == SIZE_SAMPLE - 1 {
            let size: u64 =
                state.py().import("sys")?.call_method1("getsizeof", (&state,))?.extract()?;
            self.bytes += SIZE_SAMPLE * size;
        }
        ids.set_item(&state, id)?;
        self.states.push(state.unbind());
        self.visits.push(Visit::Unseen);
        self.bytes += STATE_BYTES;
        Ok(StateId(id))
    }
}

fn states_of<'py>(states: &Bound<'py, PyAny>) -> PyResult<Bound<'py, pyo3::types::PyIterator>> {
    states.try_iter().map_err(|_| {
        bad_input(format!("expected a list or other iterable of states, not {states:?}"))
    })
}
