//! Why a run failed, and the exit status that says so.

use std::fmt::Display;
use std::io::Write;
use std::path::Path;
use std::process::ExitCode;

use crate::paths::input_name;

#[derive(Debug, thiserror::Error)]
pub(crate) enum Failure {
    /// A file could not be read, translated or written.
    #[error("error: {0}")]
    Refused(String),
    /// The command line or the options file is wrong.
    #[error("error: {0}")]
    Usage(String),
}

impl Failure {
    pub(crate) fn file(path: &Path, cause: impl Display) -> Self {
        Self::Refused(format!("{}: {cause}", input_name(path)))
    }

    pub(crate) fn usage(message: impl Display) -> Self {
        Self::Usage(message.to_string())
    }

    pub(crate) fn exit_code(&self) -> ExitCode {
        match self {
            Self::Refused(_) => ExitCode::from(1),
            Self::Usage(_) => ExitCode::from(2),
        }
    }
}

/// Prints a line on standard error. Unlike `eprintln!` it survives a closed pipe.
pub(crate) fn report(line: impl Display) {
    let _ = std::io::stderr().write_all(format!("{line}\n").as_bytes());
}
