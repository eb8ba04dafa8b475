//! The kinds of failure that a program can test for.

use std::fmt;

use crate::{Error, ReadErrorKind, TransformError};

/// What sort of failure an [`Error`] is, whichever layer or format found it.
///
/// The names and numbers never change. Kinds may be added.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The input is no shader, is damaged, or breaks a rule of its language.
    InvalidInput = 1,
    /// The shader uses what the reader, the format or the chosen version of the format lacks.
    Unsupported = 2,
    /// The shader is past one of Orchil's limits.
    Limit = 3,
    /// An option does not suit this shader.
    InvalidOption = 4,
    /// The options do not pick exactly one entry point.
    EntryPoint = 5,
    /// Resources clash, or do not fit the format's slots.
    Bindings = 6,
    /// The linked stages do not fit together.
    Link = 7,
    /// A bug in Orchil, or in a backend.
    Internal = 8,
}

impl ErrorKind {
    /// The spelling in text, such as `invalid-input`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::InvalidInput => "invalid-input",
            Self::Unsupported => "unsupported",
            Self::Limit => "limit",
            Self::InvalidOption => "invalid-option",
            Self::EntryPoint => "entry-point",
            Self::Bindings => "bindings",
            Self::Link => "link",
            Self::Internal => "internal",
        }
    }

    fn of_reader(error: &ReadErrorKind) -> Self {
        match error {
            ReadErrorKind::Unsupported { .. } | ReadErrorKind::Version { .. } => Self::Unsupported,
            ReadErrorKind::Limit(_) => Self::Limit,
            ReadErrorKind::Lowering(cause) => Self::of_pass(cause),
            _ => Self::InvalidInput,
        }
    }

    fn of_pass(error: &TransformError) -> Self {
        match error {
            TransformError::Invalid(_) => Self::InvalidInput,
            TransformError::Broken { .. } => Self::Internal,
            TransformError::Binding(_) => Self::Bindings,
            TransformError::Option(_) => Self::InvalidOption,
            TransformError::Mismatch { .. } => Self::Link,
            TransformError::Limit { .. } => Self::Limit,
            _ => Self::Unsupported,
        }
    }
}

impl fmt::Display for ErrorKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl Error {
    /// What sort of failure this is. For a linked shader that was refused, it is that of the cause.
    pub fn kind(&self) -> ErrorKind {
        match self {
            Self::Read(error) => ErrorKind::of_reader(error.kind()),
            Self::IrText(_) => ErrorKind::InvalidInput,
            Self::NoEntryPoint { .. } | Self::SeveralEntryPoints { .. } => ErrorKind::EntryPoint,
            Self::SeveralLinked { .. } => ErrorKind::Link,
            Self::Linked { cause, .. } => cause.kind(),
            Self::Transform(error) => ErrorKind::of_pass(error),
            Self::Hlsl(_) | Self::Spirv(_) => ErrorKind::Unsupported,
        }
    }
}
