//! SQLite's own layer for Unix, except that a database file is a [`SharedFile`] with its own locks.
//!
//! The interface is that of <https://www.sqlite.org/c3ref/io_methods.html>. SQLite passes valid
//! pointers, calls these methods only on a file that `open` made, and never two of them at once.

use std::ffi::{CStr, OsStr, c_char, c_int, c_void};
use std::io::{self, ErrorKind};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};
use std::sync::Once;
use std::{ptr, slice};

use rusqlite::ffi::{self, SQLITE_OK, sqlite3_file, sqlite3_vfs};
use rusqlite::{Connection, OpenFlags};

use super::SharedFile;
use super::ranges::{self, Lock, PENDING, RESERVED, SHARED, WHOLE_FILE};

const NAME: &CStr = c"nimbase";

/// Opens an existing database. The connections that others make are not affected.
pub fn connect(path: &Path, flags: OpenFlags) -> rusqlite::Result<Connection> {
    static REGISTERED: Once = Once::new();
    // SAFETY: The copy lives for ever, and its other methods are those of the original.
    REGISTERED.call_once(|| unsafe {
        if let Some(&unix) = unix_vfs().as_ref() {
            let size = unix.szOsFile.max(size_of::<DatabaseFile>() as c_int);
            let own =
                sqlite3_vfs { szOsFile: size, zName: NAME.as_ptr(), xOpen: Some(open), ..unix };
            ffi::sqlite3_vfs_register(Box::leak(Box::new(own)), 0);
        }
    });
    Connection::open_with_flags_and_vfs(path, flags, NAME)
}

fn unix_vfs() -> *mut sqlite3_vfs {
    // SAFETY: The name ends with a zero.
    unsafe { ffi::sqlite3_vfs_find(c"unix".as_ptr()) }
}

#[repr(C)]
struct DatabaseFile {
    base: sqlite3_file,
    file: SharedFile,
    path: PathBuf,
    /// One of the `SQLITE_LOCK_` levels.
    level: c_int,
}

impl DatabaseFile {
    /// # Safety
    ///
    /// `open` made the file, and nothing else uses it meanwhile.
    unsafe fn at<'a>(file: *mut sqlite3_file) -> &'a mut Self {
        unsafe { &mut *file.cast() }
    }

    /// The steps are those of <https://www.sqlite.org/lockingv3.html>.
    fn raise_lock(&mut self, level: c_int) -> io::Result<()> {
        let set = |lock, bytes| ranges::set(&self.file, lock, bytes);
        match level {
            _ if level <= self.level => return Ok(()),
            ffi::SQLITE_LOCK_SHARED => {
                set(Lock::Read, PENDING)?;
                set(Lock::Read, SHARED).and(set(Lock::None, PENDING))?;
            }
            ffi::SQLITE_LOCK_RESERVED => set(Lock::Write, RESERVED)?,
            _ => {
                if self.level == ffi::SQLITE_LOCK_RESERVED {
                    set(Lock::Write, PENDING)?;
                    self.level = ffi::SQLITE_LOCK_PENDING;
                }
                set(Lock::Write, SHARED)?;
            }
        }
        self.level = level;
        Ok(())
    }

    fn lower_lock(&mut self, level: c_int) -> io::Result<()> {
        let set = |lock, bytes| ranges::set(&self.file, lock, bytes);
        match level {
            _ if level >= self.level => return Ok(()),
            ffi::SQLITE_LOCK_SHARED => {
                set(Lock::Read, SHARED)?;
                set(Lock::None, PENDING.start..RESERVED.end)?;
            }
            _ => set(Lock::None, WHOLE_FILE)?,
        }
        self.level = level;
        Ok(())
    }
}

/// SQLite's code for a result, where `failure` is that of most errors.
fn code(result: io::Result<()>, failure: c_int) -> c_int {
    match result.map_err(|error| error.kind()) {
        Ok(()) => SQLITE_OK,
        Err(ErrorKind::WouldBlock) if failure == ffi::SQLITE_IOERR_LOCK => ffi::SQLITE_BUSY,
        Err(ErrorKind::StorageFull | ErrorKind::QuotaExceeded) => ffi::SQLITE_FULL,
        Err(_) => failure,
    }
}

unsafe extern "C" fn open(
    _: *mut sqlite3_vfs,
    name: *const c_char,
    place: *mut sqlite3_file,
    flags: c_int,
    opened_with: *mut c_int,
) -> c_int {
    if flags & ffi::SQLITE_OPEN_MAIN_DB != 0 && !name.is_null() {
        let path = Path::new(OsStr::from_bytes(unsafe { CStr::from_ptr(name) }.to_bytes()));
        let Ok((file, flags)) = open_database(path, flags) else {
            unsafe { (*place).pMethods = ptr::null() };
            return ffi::SQLITE_CANTOPEN;
        };
        if ranges::is_locked(&file, RESERVED).is_ok() {
            let (base, level) = (sqlite3_file { pMethods: &METHODS }, ffi::SQLITE_LOCK_NONE);
            let file = DatabaseFile { base, file, path: path.to_owned(), level };
            unsafe { place.cast::<DatabaseFile>().write(file) };
            if let Some(opened_with) = unsafe { opened_with.as_mut() } {
                *opened_with = flags;
            }
            return SQLITE_OK;
        }
    }
    // This is a journal or a temporary file, or the system lacks our kind of lock.
    let unix = unix_vfs();
    let unix_open = unsafe { (*unix).xOpen };
    unix_open
        .map_or(ffi::SQLITE_CANTOPEN, |open| unsafe { open(unix, name, place, flags, opened_with) })
}

/// As in SQLite, a file that cannot be written is opened for reading, and the flags then say so.
fn open_database(path: &Path, flags: c_int) -> io::Result<(SharedFile, c_int)> {
    if flags & ffi::SQLITE_OPEN_READWRITE != 0
        && let Ok(file) = SharedFile::open_writable(path)
    {
        return Ok((file, flags));
    }
    Ok((SharedFile::open(path)?, flags & !ffi::SQLITE_OPEN_READWRITE | ffi::SQLITE_OPEN_READONLY))
}

static METHODS: ffi::sqlite3_io_methods = ffi::sqlite3_io_methods {
    iVersion: 1,
    xClose: Some(close),
    xRead: Some(read),
    xWrite: Some(write),
    xTruncate: Some(truncate),
    xSync: Some(sync),
    xFileSize: Some(size),
    xLock: Some(lock),
    xUnlock: Some(unlock),
    xCheckReservedLock: Some(is_reserved),
    xFileControl: Some(control),
    xSectorSize: None,
    xDeviceCharacteristics: Some(characteristics),
    xShmMap: None,
    xShmLock: None,
    xShmBarrier: None,
    xShmUnmap: None,
    xFetch: None,
    xUnfetch: None,
};

unsafe extern "C" fn close(file: *mut sqlite3_file) -> c_int {
    // The descriptor may stay open, so its lock has to go first.
    let mut file = unsafe { file.cast::<DatabaseFile>().read() };
    code(file.lower_lock(ffi::SQLITE_LOCK_NONE), ffi::SQLITE_IOERR_CLOSE)
}

unsafe extern "C" fn read(
    file: *mut sqlite3_file,
    to: *mut c_void,
    count: c_int,
    at: i64,
) -> c_int {
    // SQLite expects zeros past the end of the file.
    let (file, buffer) = unsafe {
        to.write_bytes(0, count as usize);
        (DatabaseFile::at(file), slice::from_raw_parts_mut(to.cast(), count as usize))
    };
    match file.file.read_exact_at(buffer, at.cast_unsigned()) {
        Err(error) if error.kind() == ErrorKind::UnexpectedEof => ffi::SQLITE_IOERR_SHORT_READ,
        read => code(read, ffi::SQLITE_IOERR_READ),
    }
}

unsafe extern "C" fn write(
    file: *mut sqlite3_file,
    from: *const c_void,
    count: c_int,
    at: i64,
) -> c_int {
    let (file, bytes) =
        unsafe { (DatabaseFile::at(file), slice::from_raw_parts(from.cast(), count as usize)) };
    code(file.file.write_all_at(bytes, at.cast_unsigned()), ffi::SQLITE_IOERR_WRITE)
}

unsafe extern "C" fn truncate(file: *mut sqlite3_file, length: i64) -> c_int {
    let file = unsafe { DatabaseFile::at(file) };
    code(file.file.set_len(length.cast_unsigned()), ffi::SQLITE_IOERR_TRUNCATE)
}

unsafe extern "C" fn sync(file: *mut sqlite3_file, _: c_int) -> c_int {
    let file = unsafe { DatabaseFile::at(file) };
    code(rustix::fs::fsync(&*file.file).map_err(Into::into), ffi::SQLITE_IOERR_FSYNC)
}

unsafe extern "C" fn size(file: *mut sqlite3_file, length: *mut i64) -> c_int {
    let (file, length) = unsafe { (DatabaseFile::at(file), &mut *length) };
    code(file.file.metadata().map(|own| *length = own.len().cast_signed()), ffi::SQLITE_IOERR_FSTAT)
}

unsafe extern "C" fn lock(file: *mut sqlite3_file, level: c_int) -> c_int {
    code(unsafe { DatabaseFile::at(file) }.raise_lock(level), ffi::SQLITE_IOERR_LOCK)
}

unsafe extern "C" fn unlock(file: *mut sqlite3_file, level: c_int) -> c_int {
    code(unsafe { DatabaseFile::at(file) }.lower_lock(level), ffi::SQLITE_IOERR_UNLOCK)
}

unsafe extern "C" fn is_reserved(file: *mut sqlite3_file, answer: *mut c_int) -> c_int {
    let (file, answer) = unsafe { (DatabaseFile::at(file), &mut *answer) };
    let is_own = file.level >= ffi::SQLITE_LOCK_RESERVED;
    let checked = ranges::is_locked(&file.file, RESERVED);
    code(
        checked.map(|is_locked| *answer = (is_own || is_locked).into()),
        ffi::SQLITE_IOERR_CHECKRESERVEDLOCK,
    )
}

/// SQLite asks whether the file has moved, and then refuses a write that would be lost.
unsafe extern "C" fn control(
    file: *mut sqlite3_file,
    request: c_int,
    answer: *mut c_void,
) -> c_int {
    if request != ffi::SQLITE_FCNTL_HAS_MOVED {
        return ffi::SQLITE_NOTFOUND;
    }
    let (file, answer) = unsafe { (DatabaseFile::at(file), &mut *answer.cast::<c_int>()) };
    *answer = (!file.file.is_at(&file.path)).into();
    SQLITE_OK
}

extern "C" fn characteristics(_: *mut sqlite3_file) -> c_int {
    ffi::SQLITE_IOCAP_POWERSAFE_OVERWRITE | ffi::SQLITE_IOCAP_SUBPAGE_READ
}
