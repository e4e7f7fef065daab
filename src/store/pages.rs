//! Reads the pages of an SQLite file without SQLite, which cannot see past a broken page.
//!
//! Only a repair uses this. The layout is that of <https://www.sqlite.org/fileformat2.html>.
//! Nothing here is trusted: what does not parse is `None`, and checksums judge the rest.

use std::io::{Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::SharedFile;
use super::atomic_file::AtomicFile;
use super::codec::LARGEST_PAYLOAD;
use super::frame::FILE_HEADER;
use super::record::{big_endian, varint};
use crate::base::budget::Budget;
use crate::base::error::{Error, Result};
use crate::base::progress::Progress;

/// Pages count from 1.
pub type PageNumber = u32;

/// SQLite keeps its locks at this offset, and never uses the page there.
pub const LOCK_OFFSET: u64 = 1 << 30;
const DEFAULT_PAGE_SIZE: usize = 4096;

const INDEX_INTERIOR: u8 = 2;
const TABLE_INTERIOR: u8 = 5;
pub const INDEX_LEAF: u8 = 10;
const TABLE_LEAF: u8 = 13;

pub struct RawFile {
    file: SharedFile,
    path: PathBuf,
    pub page_size: usize,
    /// The part of a page that SQLite's extensions have not reserved.
    pub usable_size: usize,
    pub page_count: PageNumber,
    /// It changes with the schema, so that connections read that again.
    pub schema_version: u32,
    first_free_trunk: PageNumber,
}

/// A page of a B-tree.
pub struct Node {
    pub bytes: Vec<u8>,
    header: usize,
    usable_size: usize,
}

/// Where the parts of a cell lie in its page.
pub struct Cell {
    pub child_pointer: Option<usize>,
    /// Indexes have none.
    pub rowid: Option<i64>,
    /// The start of the record. The rest lies in a chain of overflow pages.
    pub local: Range<usize>,
    pub overflow_bytes: usize,
}

pub fn pointer_at(bytes: &[u8], offset: usize) -> PageNumber {
    bytes.get(offset..offset + 4).map_or(0, big_endian) as PageNumber
}

impl RawFile {
    pub fn open(path: &Path) -> Result<Self> {
        let file = SharedFile::open(path).map_err(Error::io(path))?;
        let mut header = [0; FILE_HEADER];
        (&*file).read_exact(&mut header).map_err(Error::io(path))?;
        let page_size = match big_endian(&header[16..18]) as usize {
            1 => 1 << 16,
            size if size >= 512 && size.is_power_of_two() => size,
            _ => DEFAULT_PAGE_SIZE,
        };
        let length = file.metadata().map_err(Error::io(path))?.len();
        Ok(Self {
            file,
            path: path.to_owned(),
            page_size,
            usable_size: page_size - usize::from(header[20]),
            page_count: length.div_ceil(page_size as u64).try_into().unwrap_or(PageNumber::MAX),
            schema_version: pointer_at(&header, 40),
            first_free_trunk: pointer_at(&header, 32),
        })
    }

    /// The bytes of a page. There are too few where the file ends, and none for a bad number.
    pub fn page(&self, number: PageNumber) -> Result<Vec<u8>> {
        let mut bytes = Vec::with_capacity(self.page_size);
        let (mut file, size) = (&*self.file, self.page_size as u64);
        if (1..=self.page_count).contains(&number) {
            match u64::from(number - 1) * size {
                // Windows refuses to read what is locked.
                LOCK_OFFSET => bytes.resize(self.page_size, 0),
                offset => {
                    file.seek(SeekFrom::Start(offset))
                        .and_then(|_| file.take(size).read_to_end(&mut bytes))
                        .map_err(Error::io(&self.path))?;
                }
            }
        }
        Ok(bytes)
    }

    /// Copies the bytes to a new file, which no more people may read.
    pub fn copy_to(&self, path: &Path, budget: &Budget, progress: &mut dyn Progress) -> Result<()> {
        let copy = AtomicFile::create(path)?;
        let permissions = self.file.metadata().map_err(Error::io(&self.path))?.permissions();
        copy.file().set_permissions(permissions).map_err(Error::io(path))?;
        progress.begin("keeping the damaged file", 0, self.page_count.into());
        for number in 1..=self.page_count {
            budget.check()?;
            progress.advance(number.into());
            copy.file().write_all(&self.page(number)?).map_err(Error::io(path))?;
        }
        copy.commit()
    }

    pub fn node(&self, number: PageNumber) -> Result<Option<Node>> {
        let (bytes, header) = (self.page(number)?, if number == 1 { FILE_HEADER } else { 0 });
        let is_node = bytes.len() >= header + 12
            && [INDEX_INTERIOR, TABLE_INTERIOR, INDEX_LEAF, TABLE_LEAF].contains(&bytes[header]);
        Ok(is_node.then_some(Node { bytes, header, usable_size: self.usable_size }))
    }

    /// The whole record of a cell.
    pub fn record(&self, node: &Node, cell: &Cell) -> Result<Option<Vec<u8>>> {
        if cell.overflow_bytes > LARGEST_PAYLOAD + self.page_size {
            return Ok(None);
        }
        let mut record = node.bytes[cell.local.clone()].to_vec();
        let length = record.len() + cell.overflow_bytes;
        let mut next = pointer_at(&node.bytes, cell.local.end);
        while record.len() < length {
            let page = self.page(next)?;
            let end = self.usable_size.min(4 + length - record.len());
            let Some(part) = page.get(4..end) else { return Ok(None) };
            record.extend_from_slice(part);
            next = pointer_at(&page, 0);
        }
        Ok(Some(record))
    }

    /// The pages that are not in use, which may still hold deleted rows.
    pub fn free_pages(&self) -> Result<FxHashSet<PageNumber>> {
        let (mut free, mut trunk) = (FxHashSet::default(), self.first_free_trunk);
        loop {
            let page = self.page(trunk)?;
            let leaves = pointer_at(&page, 4) as usize;
            if leaves + 2 > page.len() / 4 || !free.insert(trunk) {
                return Ok(free);
            }
            free.extend((0..leaves).map(|leaf| pointer_at(&page, 8 + 4 * leaf)));
            trunk = pointer_at(&page, 0);
        }
    }
}

impl Node {
    fn kind(&self) -> u8 {
        self.bytes[self.header]
    }

    pub fn is_table(&self) -> bool {
        matches!(self.kind(), TABLE_INTERIOR | TABLE_LEAF)
    }

    pub fn is_table_leaf(&self) -> bool {
        self.kind() == TABLE_LEAF
    }

    /// Where an interior page names its last child.
    pub fn last_child_pointer(&self) -> Option<usize> {
        matches!(self.kind(), INDEX_INTERIOR | TABLE_INTERIOR).then_some(self.header + 8)
    }

    /// Each cell in order, or `None` in place of a broken one.
    pub fn cells(&self) -> impl Iterator<Item = Option<Cell>> + '_ {
        let count = big_endian(&self.bytes[self.header + 3..][..2]) as usize;
        let first = self.last_child_pointer().unwrap_or(self.header + 4) + 4;
        let offsets = self.bytes[first..].chunks(2).take(count);
        offsets.map(|offset| self.cell_at(big_endian(offset) as usize))
    }

    fn cell_at(&self, offset: usize) -> Option<Cell> {
        let child_pointer = self.last_child_pointer().map(|_| offset);
        let mut rest = self.bytes.get(child_pointer.map_or(offset, |_| offset + 4)..)?;
        let length = if self.kind() == TABLE_INTERIOR { 0 } else { varint(&mut rest)? };
        let length = usize::try_from(length).ok()?;
        let rowid = if self.is_table() { Some(varint(&mut rest)?.cast_signed()) } else { None };
        let (start, local) = (self.bytes.len() - rest.len(), self.local_bytes(length));
        let overflow_pointer = if local < length { 4 } else { 0 };
        (local + overflow_pointer <= rest.len()).then_some(Cell {
            child_pointer,
            rowid,
            local: start..start + local,
            overflow_bytes: length - local,
        })
    }

    /// How much of a record SQLite keeps in the page itself.
    fn local_bytes(&self, length: usize) -> usize {
        let usable = self.usable_size;
        let most = if self.is_table() { usable - 35 } else { (usable - 12) * 64 / 255 - 23 };
        if length <= most {
            return length;
        }
        let least = (usable - 12) * 32 / 255 - 23;
        let filling_whole_pages = least + (length - least) % (usable - 4);
        if filling_whole_pages <= most { filling_whole_pages } else { least }
    }
}
