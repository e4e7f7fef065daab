//! Blocks of facts about sets of squares or vertices, and the headers that index them.

use serde::{Deserialize, Serialize};

use crate::base::bits::{Bits, Wide};

type Set = Wide<8>;
type SetWords = [u64; 8];

/// What a section of a table is about.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum SectionSubject<S = Set> {
    /// A full board, with rows ≤ columns.
    Board { rows: u16, columns: u16, value: u16 },
    /// Whatever boards were searched.
    Searches,
    /// Each vertex has its name and the set of its neighbours.
    Graph { vertices: Vec<(String, S)> },
}

/// A section is a header, and then one block of facts for each of the header's keys.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum SectionBlock {
    /// A key is the width and the first set of a block.
    Header { subject: SectionSubject, keys: Vec<(u8, Set)> },
    /// Sets on boards of one width, in ascending order, each with the number that says its fact.
    Facts { width: u8, facts: Vec<(Set, u128)> },
}

/// A block is wide only if one of its sets does not fit in a number.
#[derive(Serialize, Deserialize)]
enum Payload {
    Header(SectionSubject<u128>, Vec<(u8, u128)>),
    /// Each set is written as the step up from the one before.
    Facts(u8, Vec<(u128, u128)>),
    WideHeader(SectionSubject<SetWords>, Vec<(u8, SetWords)>),
    WideFacts(u8, Vec<(SetWords, u128)>),
}

fn convert<K, S, T>(pairs: Vec<(K, S)>, set: fn(S) -> T) -> Vec<(K, T)> {
    pairs.into_iter().map(|(key, old)| (key, set(old))).collect()
}

fn are_narrow<K>(pairs: &[(K, Set)]) -> bool {
    pairs.iter().all(|(_, set)| set.fits::<u128>())
}

impl<S> SectionSubject<S> {
    fn convert<T>(self, set: fn(S) -> T) -> SectionSubject<T> {
        match self {
            Self::Board { rows, columns, value } => SectionSubject::Board { rows, columns, value },
            Self::Searches => SectionSubject::Searches,
            Self::Graph { vertices } => SectionSubject::Graph { vertices: convert(vertices, set) },
        }
    }
}

impl SectionBlock {
    pub fn encode(self) -> Vec<u8> {
        let is_narrow = |subject: &SectionSubject| match subject {
            SectionSubject::Graph { vertices } => are_narrow(vertices),
            _ => true,
        };
        super::encode(&match self {
            Self::Header { subject, keys } if is_narrow(&subject) && are_narrow(&keys) => {
                Payload::Header(subject.convert(Set::resized), convert(keys, Set::resized))
            }
            Self::Header { subject, keys } => {
                Payload::WideHeader(subject.convert(|set| set.0), convert(keys, |set| set.0))
            }
            Self::Facts { width, facts } if facts.iter().all(|(set, _)| set.fits::<u128>()) => {
                let mut previous = 0;
                let step = |(set, fact): (Set, u128)| {
                    (set.resized::<u128>() - std::mem::replace(&mut previous, set.resized()), fact)
                };
                Payload::Facts(width, facts.into_iter().map(step).collect())
            }
            Self::Facts { width, facts } => {
                Payload::WideFacts(width, facts.into_iter().map(|(set, it)| (set.0, it)).collect())
            }
        })
    }

    pub fn decode(payload: &[u8]) -> Option<Self> {
        Some(match super::decode(payload)? {
            Payload::Header(subject, keys) => Self::Header {
                subject: subject.convert(u128::resized),
                keys: convert(keys, u128::resized),
            },
            Payload::WideHeader(subject, keys) => {
                Self::Header { subject: subject.convert(Wide), keys: convert(keys, Wide) }
            }
            Payload::Facts(width, steps) => {
                let (mut facts, mut previous) = (Vec::with_capacity(steps.len()), 0_u128);
                for (step, fact) in steps {
                    previous = previous.checked_add(step).filter(|&set| set > previous)?;
                    facts.push((previous.resized(), fact));
                }
                Self::Facts { width, facts }
            }
            Payload::WideFacts(width, facts) => {
                let facts: Vec<_> = facts.into_iter().map(|(set, it)| (Wide(set), it)).collect();
                let sets = [Set::EMPTY].into_iter().chain(facts.iter().map(|&(set, _)| set));
                sets.is_sorted_by(|one, next| one < next).then_some(Self::Facts { width, facts })?
            }
        })
    }
}
