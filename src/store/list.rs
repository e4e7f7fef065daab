//! Several databases that are read as one.

use std::sync::{Arc, OnceLock};

use super::{BlockCache, Store};
use crate::base::budget::{Budget, Limits};
use crate::base::error::Result;

/// Databases in the order in which they are consulted, with the cache of their blocks.
#[derive(Clone)]
pub struct DatabaseList {
    /// The main database, then the further ones.
    files: Vec<Store>,
    /// The starter tables, if they stand behind the files. They are opened on first use.
    starter: Option<Arc<OnceLock<Store>>>,
    pub cache: Arc<BlockCache>,
}

impl DatabaseList {
    pub fn new(main: Store) -> Self {
        Self { files: vec![main], starter: None, cache: BlockCache::new(Limits::default().memory) }
    }

    pub fn push(&mut self, store: Store) {
        self.files.push(store);
    }

    pub fn with_starter(self) -> Self {
        Self { starter: Some(Arc::default()), ..self }
    }

    pub fn without_starter(&self) -> Self {
        Self { starter: None, ..self.clone() }
    }

    pub fn main(&self) -> &Store {
        &self.files[0]
    }

    /// The databases, without the starter tables behind them.
    pub fn files(&self) -> &[Store] {
        &self.files
    }

    /// The database at this place in the order.
    pub fn get(&self, place: usize) -> Result<Option<&Store>> {
        match &self.starter {
            Some(starter) if place == self.files.len() => {
                if starter.get().is_none() {
                    _ = starter.set(Store::starter()?);
                }
                Ok(starter.get())
            }
            _ => Ok(self.files.get(place)),
        }
    }

    /// Makes later statements, and waits for another process, end with this budget.
    pub fn limit_by(&self, budget: &Budget) {
        self.files.iter().for_each(|store| store.limit_by(budget));
        self.cache.limit_to(budget.memory_limit().0);
    }

    /// The same databases and cache, on connections of their own for another thread.
    pub fn reopened(&self, budget: &Budget) -> Result<Self> {
        let files = self.files.iter().map(|file| file.reopened(budget)).collect::<Result<_>>()?;
        let starter = self.starter.as_ref().map(|_| Arc::default());
        Ok(Self { files, starter, cache: Arc::clone(&self.cache) })
    }

    /// Opens again the files that have been written or replaced, and says whether there were any.
    pub fn refresh(&mut self, budget: &Budget) -> Result<bool> {
        let has_changed = self.files.iter().any(Store::is_outdated);
        if has_changed {
            *self = self.reopened(budget)?;
        }
        Ok(has_changed)
    }
}
