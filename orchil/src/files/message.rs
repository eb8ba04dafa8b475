//! What a run has to say about a file.

use std::fmt::{self, Display};
use std::path::{Path, PathBuf};

use super::paths::is_standard_stream;

/// Whether a [`Message`] is about a failure.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Severity {
    /// The output was written, but may not be what the user expects.
    Warning,
    /// An output was not written.
    Error,
}

/// An error or a warning. Its `Display` form is what the command prints.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Message {
    /// Whether it is about a failure.
    pub severity: Severity,
    /// The file or folder that it is about, unless it is about the whole run.
    pub path: Option<PathBuf>,
    /// What has happened.
    pub text: String,
}

impl Message {
    pub(crate) fn new(severity: Severity, path: Option<&Path>, text: impl Display) -> Self {
        Self {
            severity,
            path: path.map(Path::to_owned),
            text: text.to_string(),
        }
    }

    pub(crate) fn error(path: &Path, cause: impl Display) -> Self {
        Self::new(Severity::Error, Some(path), cause)
    }

    pub(crate) fn warning(path: &Path, text: impl Display) -> Self {
        Self::new(Severity::Warning, Some(path), text)
    }
}

impl Display for Message {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self.severity {
            Severity::Warning => "warning: ",
            Severity::Error => "error: ",
        })?;
        match &self.path {
            Some(path) if is_standard_stream(path) => f.write_str("standard input: ")?,
            Some(path) => write!(f, "{}: ", path.display())?,
            None => {}
        }
        f.write_str(&self.text)
    }
}
