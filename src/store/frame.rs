//! The checks on opening a file that SQLite does not make: whose it is, and whether it is whole.

use std::fs;
use std::io::{self, Read};
use std::path::Path;

use super::migrate::{APPLICATION_ID, FORMAT_VERSION};
use super::{SharedFile, Store};
use crate::base::error::{Error, Fault, Result};

pub const SQLITE_MAGIC: &[u8; 16] = b"SQLite format 3\0";
/// A file starts with this many bytes about itself.
pub const FILE_HEADER: usize = 100;

/// Refuses a file that is not ours, without changing it or leaving side files beside it.
pub fn check_header(path: &Path) -> Result<()> {
    let refuse = |fault| Err(Error::Database { path: path.to_owned(), fault });
    match fs::metadata(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return refuse(Fault::Missing),
        Ok(metadata) if !metadata.is_file() => {
            return refuse(Fault::Access("not a regular file".into()));
        }
        _ => {}
    }
    let bytes = read_start(path).map_err(Error::io(path))?;
    match Header::parse(&bytes) {
        None if bytes.is_empty() => refuse(Fault::Empty),
        None if !bytes.starts_with(SQLITE_MAGIC) => refuse(Fault::NotSqlite),
        None => refuse(Fault::Access("an SQLite file that is cut short within its header".into())),
        Some(header) if !header.is_ours || header.version == 0 => refuse(Fault::Foreign),
        Some(Header { version, .. }) if version > FORMAT_VERSION => refuse(Fault::TooNew(version)),
        Some(header) if header.is_wal => {
            let advice = "it is in WAL mode; run `PRAGMA journal_mode = DELETE` on it in sqlite3";
            refuse(Fault::Access(advice.into()))
        }
        Some(_) => Ok(()),
    }
}

/// Whether this is a nimbase database, even a locked, a damaged or a newer one.
pub fn is_nimbase_file(path: &Path) -> bool {
    let is_ours = |bytes: Vec<u8>| Header::parse(&bytes).is_some_and(|header| header.is_ours);
    path.is_file() && read_start(path).is_ok_and(is_ours)
}

fn read_start(path: &Path) -> io::Result<Vec<u8>> {
    let (file, mut bytes) = (SharedFile::open(path)?, Vec::with_capacity(FILE_HEADER));
    (&*file).take(FILE_HEADER as u64).read_to_end(&mut bytes).map(|_| bytes)
}

struct Header {
    is_ours: bool,
    version: u32,
    is_wal: bool,
}

impl Header {
    /// The places are those of <https://www.sqlite.org/fileformat2.html#the_database_header>.
    fn parse(bytes: &[u8]) -> Option<Self> {
        let bytes = bytes.get(..FILE_HEADER).filter(|bytes| bytes.starts_with(SQLITE_MAGIC))?;
        let number = |at: usize| bytes[at..].first_chunk().copied().map(u32::from_be_bytes);
        Some(Self {
            is_ours: number(68)? == APPLICATION_ID,
            version: number(60)?,
            is_wal: bytes[19] == 2,
        })
    }
}

impl Store {
    pub(super) fn check_frame(&self) -> Result<()> {
        self.snapshot(|| self.check_length().and_then(|()| self.check_schema()))
    }

    /// SQLite does not notice a file that is cut short by less than a page.
    fn check_length(&self) -> Result<()> {
        let expected = self.number("PRAGMA page_count")? * self.number("PRAGMA page_size")?;
        let length = fs::metadata(self.path()).map_err(Error::io(self.path()))?.len();
        if length < expected {
            let damage = format!("it is cut short, at {length} of {expected} bytes");
            return Err(self.fault(Fault::DamagedFile(damage)));
        }
        Ok(())
    }
}
