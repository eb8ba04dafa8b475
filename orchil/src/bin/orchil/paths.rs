//! What a path on the command line stands for.

use std::fs;
use std::path::{Component, Path, PathBuf};

/// The path that stands for standard input or output.
pub(crate) const STANDARD_STREAM: &str = "-";

pub(crate) fn is_standard_stream(path: &Path) -> bool {
    path.as_os_str() == STANDARD_STREAM
}

/// An input's name in messages.
pub(crate) fn input_name(path: &Path) -> String {
    match is_standard_stream(path) {
        true => "standard input".to_owned(),
        false => path.display().to_string(),
    }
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
