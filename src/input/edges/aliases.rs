//! The attributes `name` and `label`, which a document may give its nodes beside their ids.

use std::collections::BTreeMap;

use super::EdgeListBuilder;
use crate::base::error::{Error, Result};
use crate::base::text::quoted;
use crate::notation::node_names::{Names, composed};
use crate::theory::NodeId;

pub const KEYS: [&str; 2] = ["name", "label"];
/// Rough bytes for remembering an alias, and for checking it.
const ALIAS_BYTES: usize = 128;

/// For each of the keys, the nodes' values.
#[derive(Default)]
pub struct Aliases([BTreeMap<NodeId, String>; 2]);

impl Aliases {
    pub fn note(&mut self, id: NodeId, key: &str, value: &str, builder: &mut EdgeListBuilder) {
        if let Some(place) = KEYS.iter().position(|&own| own == key) {
            builder.other_bytes += ALIAS_BYTES + 2 * value.len();
            self.0[place].insert(id, composed(value).into());
        }
    }

    /// Where the ids only count the nodes after this prefix, as igraph's do, `name` names them.
    /// Otherwise the ids do, unless an attribute gives the same names to other nodes.
    pub fn apply(self, serial_prefix: Option<&str>, builder: &mut EdgeListBuilder) -> Result<()> {
        let count = builder.list().names.len();
        let is_serial =
            |prefix| (0..count).all(|n| builder.find(&format!("{prefix}{n}")).is_some());
        if self.0[0].len() == count && serial_prefix.is_some_and(is_serial) {
            builder.list().names = as_names(&self.0[0], builder)?;
            return Ok(());
        }
        for (key, aliases) in KEYS.iter().zip(&self.0) {
            let is_other_node = |id, alias| builder.find(alias).is_some_and(|other| other != id);
            // Values that repeat, and labels on some nodes only, are remarks and not names.
            if let Some((&id, alias)) =
                aliases.iter().find(|(id, alias)| is_other_node(**id, alias))
                && (aliases.len() == count || *key == "name")
                && as_names(aliases, builder).is_ok()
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

/// The aliases, if they are names and all different.
fn as_names(aliases: &BTreeMap<NodeId, String>, builder: &EdgeListBuilder) -> Result<Names> {
    let mut named = EdgeListBuilder::new(builder.budget());
    aliases.values().try_for_each(|name| named.node(name).and_then(|id| named.declare_once(id)))?;
    Ok(named.finish()?.names)
}
