//! What a path on the command line stands for.

use std::fs;
use std::path::{Component, Path, PathBuf};

/// The path that stands for standard input or output.
pub(crate) const STANDARD_STREAM: &str = "-";

pub(crate) fn is_standard_stream(path: &Path) -> bool {
    path.as_os_str() == STANDARD_STREAM
}

/// How many symbolic links in a row are followed, as on Linux.
const MAX_LINKS: usize = 40;

/// The number of the open file that a path such as `/dev/stdout` or `/dev/fd/3` stands for.
pub(super) fn descriptor(path: &Path) -> Option<u32> {
    let follow = |link: &PathBuf| Some(link.with_file_name(fs::read_link(link).ok()?));
    let mut chain = std::iter::successors(Some(path.to_owned()), follow).take(MAX_LINKS);
    chain.find_map(|path| {
        let number = path.file_name()?.to_str()?.parse().ok()?;
        (resolve(path.parent()?) == resolve(Path::new("/dev/fd"))).then_some(number)
    })
}

/// One spelling for all paths that name the same file, or will once their folders have been made.
pub(crate) fn resolve(path: &Path) -> PathBuf {
    fs::canonicalize(path).unwrap_or_else(|_| resolve_missing(path))
}

fn resolve_missing(path: &Path) -> PathBuf {
    let absolute = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let mut resolved = PathBuf::new();
    for part in absolute.components() {
        match part {
            Component::ParentDir => _ = resolved.pop(),
            Component::Normal(name) => {
                resolved.push(name);
                resolved = fs::canonicalize(&resolved).unwrap_or(resolved);
            }
            start => resolved.push(start),
        }
    }
    resolved
}
