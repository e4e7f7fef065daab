//! The names of graphs and of their nodes.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use crate::base::error::Result;
use crate::notation::{check_name, typed_name};
use crate::theory::NodeId;

/// The name under which a graph is stored.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct GraphName(Arc<str>);

impl GraphName {
    pub fn new(name: &str) -> Result<Self> {
        check_name(name).map(|()| Self(name.into()))
    }
}

impl fmt::Display for GraphName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        typed_name(&self.0).fmt(f)
    }
}

/// The name of a node. It displays as it is typed in a position.
#[derive(Clone, Debug, Eq)]
pub struct NodeName(Arc<str>, Option<NodeId>);

impl PartialEq for NodeName {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl Ord for NodeName {
    fn cmp(&self, other: &Self) -> std::cmp::Ordering {
        self.0.cmp(&other.0)
    }
}

impl PartialOrd for NodeName {
    fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
        Some(self.cmp(other))
    }
}

impl Hash for NodeName {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.hash(state);
    }
}

impl NodeName {
    pub(crate) fn new(name: &str) -> Result<Self> {
        check_name(name).map(|()| Self(name.into(), None))
    }

    /// A name that was checked when its graph was read.
    pub(crate) fn stored(name: &str, id: NodeId) -> Self {
        Self(name.into(), Some(id))
    }

    /// Its id in the graph that it came from, which spares a search by name there.
    pub(super) fn likely_id(&self) -> Option<NodeId> {
        self.1
    }

    /// The name as it stands in the edge list.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl std::borrow::Borrow<str> for NodeName {
    fn borrow(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for NodeName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        typed_name(&self.0).fmt(f)
    }
}
