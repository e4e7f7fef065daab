//! Files that appear whole or not at all.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::error::{Error, Result};

/// Written under a temporary name beside its target. Dropping it leaves the target as it was.
pub struct AtomicFile {
    temporary: NamedTempFile,
    target: PathBuf,
}

/// The folder that holds a file.
pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// The path with a suffix added to its last part, after following links.
pub fn beside(path: &Path, suffix: &str) -> PathBuf {
    let mut name = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned()).into_os_string();
    name.push(suffix);
    name.into()
}

impl AtomicFile {
    pub fn create(target: &Path) -> Result<Self> {
        let existing = fs::metadata(target).ok();
        if existing.as_ref().is_some_and(|existing| !existing.is_file()) {
            return Err(Error::io(target)(io::Error::other("not a regular file")));
        }
        let resolved = beside(target, "");
        // Opened like any new file, so that it gets the usual permissions.
        let open = |path: &Path| File::options().read(true).write(true).create_new(true).open(path);
        let temporary = tempfile::Builder::new()
            .prefix(".nimbase-")
            .suffix(".tmp")
            .make_in(folder_of(&resolved), open);
        let temporary = temporary.map_err(Error::io(target))?;
        if let Some(existing) = existing.filter(|existing| !existing.permissions().readonly()) {
            temporary
                .as_file()
                .set_permissions(existing.permissions())
                .map_err(Error::io(target))?;
        }
        Ok(Self { temporary, target: resolved })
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
        self.file().sync_all().map_err(Error::io(&self.target))?;
        self.temporary
            .persist(&self.target)
            .map_err(|failure| Error::io(&self.target)(failure.error))?;
        // Not every system can sync a folder, and the file is whole either way.
        let _ = File::open(folder_of(&self.target)).and_then(|folder| folder.sync_all());
        Ok(())
    }
}
