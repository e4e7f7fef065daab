//! Files that are written atomically: a reader sees the old file or the whole new one.

use std::fs::{self, File, Permissions};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::SharedFile;
use crate::base::error::{Error, Result};

const PREFIX: &str = ".nimbase-";
const SUFFIX: &str = ".tmp";

/// Written under a temporary name beside its target. Dropping it leaves the target as it was.
pub struct AtomicFile {
    temporary: NamedTempFile<SharedFile>,
    target: PathBuf,
}

/// More symbolic links in a row than this are a loop, which opening the file will report.
const MAX_LINKS: usize = 40;

/// The file that a path leads to through symbolic links, whether or not it exists yet.
fn resolve(path: &Path) -> PathBuf {
    let mut path = path.to_owned();
    for _ in 0..MAX_LINKS {
        let Ok(target) = fs::read_link(&path) else { break };
        path.pop();
        path.push(target);
    }
    path
}

/// The folder that holds a file, after following links.
pub fn folder_of(path: &Path) -> PathBuf {
    let path = resolve(path);
    path.parent().filter(|parent| *parent != Path::new("")).unwrap_or(Path::new(".")).to_owned()
}

/// The path with a suffix added to its last part, after following links.
pub fn beside(path: &Path, suffix: &str) -> PathBuf {
    let mut name = resolve(path).into_os_string();
    name.push(suffix);
    name.into()
}

/// The permissions of the file that is to be replaced, if there is one. Renaming asks only for the
/// right to write the folder, so this refuses a file that is itself protected.
fn permissions_to_keep(target: &Path) -> io::Result<Option<Permissions>> {
    let existing = match fs::metadata(target) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
        existing => existing?,
    };
    if !existing.is_file() {
        return Err(io::Error::other("not a regular file"));
    }
    if existing.permissions().readonly() {
        return Err(io::Error::new(ErrorKind::PermissionDenied, "the file is read-only"));
    }
    #[cfg(unix)]
    rustix::fs::access(target, rustix::fs::Access::WRITE_OK)?;
    Ok(Some(existing.permissions()))
}

/// Creates a file with a lock that shows that its writer is alive.
fn create_in_use(path: &Path) -> io::Result<SharedFile> {
    let file = SharedFile::create_new(path)?;
    // Another process may have taken it for a leftover just now. Then the next name is tried.
    #[cfg(unix)]
    if matches!(file.try_lock(), Err(fs::TryLockError::WouldBlock)) || !file.is_at(path) {
        return Err(ErrorKind::AlreadyExists.into());
    }
    Ok(file)
}

/// Opens a temporary file if its writer is gone, and keeps it from being used meanwhile.
#[cfg(unix)]
fn claim(path: &Path) -> Option<SharedFile> {
    SharedFile::open_writable(path).ok().filter(|file| file.try_lock().is_ok())
}

/// Here a lock would stop the writer's own SQLite, but the system knows which files are open.
#[cfg(windows)]
fn claim(path: &Path) -> Option<File> {
    use std::os::windows::fs::OpenOptionsExt;
    const FILE_SHARE_DELETE: u32 = 4;
    File::options().read(true).share_mode(FILE_SHARE_DELETE).open(path).ok()
}

/// Removes the temporary files of processes that were killed.
fn remove_leftovers(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let is_temporary = |name: &str| name.starts_with(PREFIX) && name.ends_with(SUFFIX);
        if entry.file_name().to_str().is_some_and(is_temporary)
            && entry.file_type().is_ok_and(|kind| kind.is_file())
            && let Some(file) = claim(&entry.path())
        {
            let _ = fs::remove_file(beside(&entry.path(), "-journal"));
            let _ = fs::remove_file(entry.path());
            let _ = file.unlock();
        }
    }
}

impl AtomicFile {
    pub fn create(target: &Path) -> Result<Self> {
        let create = || {
            let (permissions, folder) = (permissions_to_keep(target)?, folder_of(target));
            remove_leftovers(&folder);
            let temporary = tempfile::Builder::new()
                .prefix(PREFIX)
                .suffix(SUFFIX)
                .make_in(folder, create_in_use)?;
            permissions.map_or(Ok(()), |kept| temporary.as_file().set_permissions(kept))?;
            Ok(Self { temporary, target: resolve(target) })
        };
        create().map_err(Error::io(target))
    }

    pub fn path(&self) -> &Path {
        self.temporary.path()
    }

    pub fn target(&self) -> &Path {
        &self.target
    }

    pub fn file(&self) -> &File {
        self.temporary.as_file()
    }

    pub fn commit(self) -> Result<()> {
        // On macOS, `sync_all` asks for more than a network share can give.
        #[cfg(unix)]
        let synced = rustix::fs::fsync(self.file()).map_err(io::Error::from);
        #[cfg(not(unix))]
        let synced = self.file().sync_all();
        let persisted = synced.and_then(|()| Ok(self.temporary.persist(&self.target)?));
        // Its descriptor may stay open for a while.
        let _ = persisted.map_err(Error::io(&self.target))?.unlock();
        // Not every system can sync a folder, and the file is whole either way.
        let _ = File::open(folder_of(&self.target)).and_then(|folder| folder.sync_all());
        Ok(())
    }
}
