//! The finite values within one strongly connected component.
//!
//! Round m = 0, 1, ... looks at the nodes that have options of every value below m. It gives m to
//! one that has no option of value m, once each of its options without a finite value has a move
//! back to m. A node that gets neither the value nor such an option is infinite. Plain iteration of
//! the mex would be wrong (Smith, "Graphs and composite games", 1966).
//!
//! Memory is linear. A node with k options takes part in at most k + 1 rounds, so E moves take
//! time E^1.5 at worst, and linear time where the values are small.

use std::collections::VecDeque;

use super::{LabelError, Labels, LazySum, Verdict};
use crate::base::budget::{Budget, Stop};
use crate::theory::lists::Lists;
use crate::theory::{MoveGraph, Nimber, NodeId};

/// Looks at the time once in so much work, since reading the clock costs more than a step.
pub struct Clock<'a> {
    budget: &'a Budget,
    work: usize,
}

impl<'a> Clock<'a> {
    pub fn new(budget: &'a Budget) -> Self {
        Self { budget, work: 0 }
    }

    fn spend(&mut self, work: usize) -> Result<(), Stop> {
        self.work += work + 1;
        if self.work < 1 << 14 {
            return Ok(());
        }
        self.work = 0;
        self.budget.check()
    }
}

/// A node's place among the members of its component.
type Member = u32;

#[derive(Clone, Copy, Default)]
struct State {
    has_value: bool,
    /// How many of its moves lead to a member without a value.
    open_moves: u32,
    /// The last round in which it was found to have an option of that round's value.
    reached: Option<u32>,
}

struct Rounds<'a> {
    states: Vec<State>,
    /// For each member, the members that have a move to it.
    predecessors: Lists<Member>,
    /// The moves that leave the component for a finite value, by descending value.
    finite_exits: Vec<(Nimber, Member)>,
    /// For each member, its moves that leave the component for an infinite value.
    infinite_exits: Lists<LazySum<'a>>,
    /// For each candidate of this round, how many of its open moves have no known reply that leads
    /// to the round's value. It is 0 for every other member.
    unanswered: Vec<u32>,
    /// The members with an option of the round's value whose predecessors have not been told.
    /// It is a queue, so that the counters grow with the distance from the end of the game.
    reaching: VecDeque<Member>,
    /// The members that have a value, in the order in which they got it.
    valued: Vec<(Member, Nimber)>,
}

/// The members that have a finite value, in the order in which they get it. The members must be
/// sorted, and be the only nodes without a label that they have moves to.
pub fn finite_values(
    graph: &MoveGraph,
    members: &[NodeId],
    labels: &Labels,
    clock: &mut Clock<'_>,
) -> Result<Vec<(NodeId, Nimber)>, LabelError> {
    let mut rounds = Rounds::new(graph, members, labels, clock)?;
    let mut candidates: Vec<Member> = (0..members.len() as Member).collect();
    let mut round = 0;
    while !candidates.is_empty() {
        rounds.run(round, &candidates, clock)?;
        candidates.retain(|&member| rounds.states[member as usize].reached == Some(round));
        round += 1;
    }
    let valued = rounds.valued.into_iter();
    Ok(valued.map(|(member, value)| (members[member as usize], value)).collect())
}

impl<'a> Rounds<'a> {
    fn new(
        graph: &MoveGraph,
        members: &[NodeId],
        labels: &'a Labels,
        clock: &mut Clock<'_>,
    ) -> Result<Self, LabelError> {
        let mut states = vec![State::default(); members.len()];
        let (mut inner_moves, mut finite_exits) = (Vec::new(), Vec::new());
        let (mut infinite_exits, mut own_exits) = (Lists::default(), Vec::new());
        for (member, &from) in (0..).zip(members) {
            clock.spend(graph.successors(from).len())?;
            for target in graph.moves(from) {
                match target.iter().find(|&&to| !labels.is_labelled(to)) {
                    Some(&back) if target.len() > 1 => {
                        return Err(LabelError::CycleThroughSum { from, back });
                    }
                    Some(to) => {
                        inner_moves.push((members.partition_point(|id| id < to) as Member, member));
                        states[member as usize].open_moves += 1;
                    }
                    None => {
                        let sum = labels.sum(target);
                        match sum.finite() {
                            Some(value) => finite_exits.push((value, member)),
                            None => own_exits.push(sum),
                        }
                    }
                }
            }
            infinite_exits.push(&own_exits);
            own_exits.clear();
        }
        finite_exits.sort_unstable_by(|a, b| b.cmp(a));
        let reversed = inner_moves.iter().map(|&(to, from)| (to as usize, from));
        Ok(Self {
            states,
            predecessors: Lists::grouped(members.len(), reversed),
            finite_exits,
            infinite_exits,
            unanswered: vec![0; members.len()],
            reaching: VecDeque::new(),
            valued: Vec::new(),
        })
    }

    fn run(&mut self, round: u32, candidates: &[Member], clock: &mut Clock) -> Result<(), Stop> {
        let value = Nimber(round.into());
        while let Some((_, member)) = self.finite_exits.pop_if(|exit| exit.0 == value) {
            self.note_option(member, round);
        }
        let mut ready = Vec::new();
        for &member in candidates {
            self.unanswered[member as usize] = self.states[member as usize].open_moves;
            if self.unanswered[member as usize] == 0 {
                ready.push(member);
            }
        }
        loop {
            for member in ready.drain(..) {
                clock.spend(self.infinite_exits.get(member as usize).len())?;
                self.try_to_value(member, round);
            }
            let Some(member) = self.reaching.pop_front() else { break };
            let predecessors = self.predecessors.get(member as usize);
            clock.spend(predecessors.len())?;
            for &earlier in predecessors {
                let unanswered = &mut self.unanswered[earlier as usize];
                if *unanswered == 1 {
                    ready.push(earlier);
                }
                *unanswered = unanswered.saturating_sub(1);
            }
        }
        candidates.iter().for_each(|&member| self.unanswered[member as usize] = 0);
        Ok(())
    }

    /// Gives the round's value to a candidate whose moves within the component are all answered,
    /// if its moves out of the component allow it.
    fn try_to_value(&mut self, member: Member, round: u32) {
        let (value, state) = (Nimber(round.into()), &mut self.states[member as usize]);
        let is_answered = |exit: &LazySum<'_>| exit.plus_heap(value).verdict() == Verdict::Win;
        let exits = self.infinite_exits.get(member as usize);
        if state.reached == Some(round) || !exits.iter().all(is_answered) {
            return;
        }
        state.has_value = true;
        self.valued.push((member, value));
        for place in 0..self.predecessors.get(member as usize).len() {
            let earlier = self.predecessors.get(member as usize)[place];
            self.states[earlier as usize].open_moves -= 1;
            self.note_option(earlier, round);
        }
    }

    /// Records that a member has an option of the round's value.
    fn note_option(&mut self, member: Member, round: u32) {
        let state = &mut self.states[member as usize];
        if !state.has_value && state.reached != Some(round) {
            state.reached = Some(round);
            self.reaching.push_back(member);
        }
    }
}
