//! Why a run failed, and the exit status that says so.

use std::fmt::Display;
use std::io::Write;
use std::process::ExitCode;

use crate::files::{Message, Severity};

#[derive(Debug, thiserror::Error)]
pub(super) enum Failure {
    /// A file could not be read, translated or written.
    #[error("{0}")]
    Refused(Message),
    /// The command line or the options file is wrong.
    #[error("{0}")]
    Usage(Message),
}

impl Failure {
    pub(super) fn refused(text: impl Display) -> Self {
        Self::Refused(Message::new(Severity::Error, None, text))
    }

    pub(super) fn usage(text: impl Display) -> Self {
        Self::Usage(Message::new(Severity::Error, None, text))
    }

    pub(super) fn exit_code(&self) -> ExitCode {
        match self {
            Self::Refused(_) => ExitCode::from(1),
            Self::Usage(_) => ExitCode::from(2),
        }
    }
}

impl From<Message> for Failure {
    fn from(message: Message) -> Self {
        Self::Refused(message)
    }
}

/// Prints a line on standard error. Unlike `eprintln!` it survives a closed pipe.
pub(super) fn report(line: impl Display) {
    let _ = std::io::stderr().write_all(format!("{line}\n").as_bytes());
}
