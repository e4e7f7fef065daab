//! What stands in for this module on Windows, where a lock belongs to its handle and needs no care.

use std::fs::File;
use std::io;
use std::ops::Deref;
use std::path::Path;

use rusqlite::{Connection, OpenFlags};
pub use same_file::is_same_file;

pub fn connect(path: &Path, flags: OpenFlags) -> rusqlite::Result<Connection> {
    Connection::open_with_flags(path, flags)
}

pub struct SharedFile(File);

impl SharedFile {
    pub fn open(path: &Path) -> io::Result<Self> {
        File::open(path).map(Self)
    }

    pub fn create_new(path: &Path) -> io::Result<Self> {
        File::create_new(path).map(Self)
    }
}

impl From<File> for SharedFile {
    fn from(file: File) -> Self {
        Self(file)
    }
}

impl Deref for SharedFile {
    type Target = File;

    fn deref(&self) -> &File {
        &self.0
    }
}
