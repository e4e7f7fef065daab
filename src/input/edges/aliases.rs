//! The attributes `name` and `label`, which a document may give its nodes beside their ids.

use std::collections::BTreeMap;

use super::names::composed;
use super::{EdgeListBuilder, Names};
use crate::error::{Error, Result};
use crate::text::quoted;
use crate::theory::NodeId;

pub const KEYS: [&str; 2] = ["name", "label"];
/// Rough bytes for remembering an alias, and for checking it.
const ALIAS_BYTES: usize = 128;

/// For each of the keys, the nodes' values.
#[derive(Default)]
pub struct Aliases([BTreeMap<NodeId, String>; 2]);

impl Aliases {
    pub fn note(&mut self, id: NodeId, key: &str, value: &str, builder: &mut EdgeListBuilder) {
        if let Some(place) = KEYS.iter().position(|own| own.eq_ignore_ascii_case(key)) {
            builder.other_bytes += ALIAS_BYTES + 2 * value.len();
            self.0[place].insert(id, composed(value).into());
        }
    }

    /// Where the ids only count the nodes after this prefix, as igraph's do, `name` names them.
    /// Otherwise the ids do, unless an attribute gives the same names to other nodes.
    pub fn apply(self, serial_prefix: Option<&str>, builder: &mut EdgeListBuilder) -> Result<()> {
        let count = builder.list().names.len();
        let is_serial = |prefix: &str| {
            (0..count).all(|number| builder.find(&format!("{prefix}{number}")).is_some())
        };
        if self.0[0].len() == count && serial_prefix.is_some_and(is_serial) {
            return rename(&self.0[0], builder);
        }
        for (key, aliases) in KEYS.iter().zip(&self.0) {
            let is_other_node =
                |&(&id, alias): &(_, &String)| builder.find(alias).is_some_and(|other| other != id);
            // Values that repeat or are missing say something about the nodes, and name none.
            if let Some((&id, alias)) = aliases.iter().find(is_other_node)
                && aliases.len() == count
                && repeated(aliases).is_none()
            {
                return Err(Error::input(format!(
                    "is the node {} the one with that id, or the one with that `{key}` and the id \
                    {}? Write the names as the ids, and remove the attribute `{key}`",
                    quoted(alias),
                    quoted(builder.list().names.get(id))
                )));
            }
        }
        Ok(())
    }
}

fn repeated(aliases: &BTreeMap<NodeId, String>) -> Option<&String> {
    let mut seen = std::collections::HashSet::new();
    aliases.values().find(|&alias| !seen.insert(alias))
}

fn rename(aliases: &BTreeMap<NodeId, String>, builder: &mut EdgeListBuilder) -> Result<()> {
    if let Some(name) = repeated(aliases) {
        return Err(Error::input(format!(
            "two nodes have the `name` {}; rename one",
            quoted(name)
        )));
    }
    let mut names = Names::default();
    for name in aliases.values() {
        super::check_name(name)?;
        names.push(name).ok_or(crate::budget::Stop::Memory)?;
    }
    builder.list().names = names;
    Ok(())
}
