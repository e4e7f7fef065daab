//! The tables of one ruleset and kind, in whichever files have them.

use std::sync::Arc;

use super::{FindTables, Layout};
use crate::base::error::Result;
use crate::store::{BlockCache, DatabaseList, Stored};

/// Each table is in a reader `T`. A file's catalogue is read only when the files before it have
/// nothing that serves.
pub struct TableList<T> {
    layout: Box<dyn Layout>,
    files: DatabaseList,
    open: fn(Stored, &Arc<BlockCache>) -> T,
    readers: Vec<T>,
    files_read: usize,
}

impl<T> TableList<T> {
    pub fn new(
        layout: Box<dyn Layout>,
        files: &DatabaseList,
        open: fn(Stored, &Arc<BlockCache>) -> T,
    ) -> Self {
        Self { layout, files: files.clone(), open, readers: Vec::new(), files_read: 0 }
    }

    /// The first table that serves.
    #[inline]
    pub fn find(&mut self, serves: impl Fn(&T) -> bool) -> Result<Option<&mut T>> {
        loop {
            if let Some(place) = self.readers.iter().position(&serves) {
                return Ok(Some(&mut self.readers[place]));
            }
            let Some(store) = self.files.get(self.files_read)? else { return Ok(None) };
            let tables = self.layout.tables_in(store)?.into_iter();
            self.readers.extend(tables.map(|stored| (self.open)(stored, &self.files.cache)));
            self.files_read += 1;
        }
    }

    pub fn all(&mut self) -> Result<&mut [T]> {
        self.find(|_| false)?;
        Ok(&mut self.readers)
    }
}
