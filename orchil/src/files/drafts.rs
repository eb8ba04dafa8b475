//! The temporary files that outputs are written to. They are listed, so that a process that is
//! interrupted can remove them.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError, RwLock};

use tempfile::NamedTempFile;

static LISTED: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());

/// Held for reading from the creation of a file until it is listed.
static CREATING: RwLock<()> = RwLock::new(());

fn listed() -> MutexGuard<'static, BTreeSet<PathBuf>> {
    LISTED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A file that will take an output's place. It is removed if it is dropped before that.
pub(super) struct DraftFile {
    file: NamedTempFile,
    /// Dropped after the file.
    _listing: Listing,
}

struct Listing(PathBuf);

impl Drop for Listing {
    fn drop(&mut self) {
        listed().remove(&self.0);
    }
}

impl DraftFile {
    /// An empty file in a folder, which is made if it is missing.
    pub(super) fn new_in(folder: &Path) -> io::Result<Self> {
        // Unlike `tempfile_in`, this gives it the permissions of any new file.
        let create = || {
            let mut builder = tempfile::Builder::new();
            (builder.prefix(".orchil")).make_in(folder, |path| File::create_new(path))
        };
        let _creating = CREATING.read();
        let file = match create() {
            Err(error) if error.kind() == ErrorKind::NotFound => {
                fs::create_dir_all(folder)?;
                create()?
            }
            created => created?,
        };
        listed().insert(file.path().to_owned());
        let _listing = Listing(file.path().to_owned());
        Ok(Self { file, _listing })
    }

    pub(super) fn as_file(&self) -> &File {
        self.file.as_file()
    }

    pub(super) fn rename_to(self, path: &Path) -> io::Result<()> {
        self.file.persist(path).map(drop).map_err(io::Error::from)
    }
}

/// Has Ctrl-C and a request to terminate remove the drafts before they end the process.
#[cfg(all(unix, feature = "cli"))]
pub(crate) fn remove_on_interrupt() -> io::Result<()> {
    use signal_hook::consts::{SIGINT, SIGTERM};

    let mut signals = signal_hook::iterator::Signals::new([SIGINT, SIGTERM])?;
    let wait = move || {
        for signal in &mut signals {
            // Both locks stay held, so the other threads neither start a draft nor miss one.
            let (_creating, drafts) = (CREATING.write(), listed());
            drafts.iter().for_each(|path| _ = fs::remove_file(path));
            _ = signal_hook::low_level::emulate_default_handler(signal);
        }
    };
    std::thread::Builder::new().spawn(wait).map(drop)
}
