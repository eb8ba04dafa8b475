//! Status codes and errors.

use std::any::Any;
use std::ffi::c_char;

use orchil::{Diagnostic, ErrorKind, Place, SettingError, TomlError};

use crate::arena::{Arena, Lent};
use crate::boundary::{free, lend};

/// How a call ended. Treat any value but `ORCHIL_STATUS_OK` as a failure.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum Status {
    /// It succeeded.
    Ok = 0,
    /// The input is no shader, is damaged, or breaks a rule of its language.
    InvalidInput = 1,
    /// The shader uses what the reader, the format or the chosen version of the format lacks.
    Unsupported = 2,
    /// The shader is past one of Orchil's limits.
    Limit = 3,
    /// An option is unknown, has a wrong value, or does not suit this shader.
    InvalidOption = 4,
    /// The options do not pick exactly one entry point.
    EntryPoint = 5,
    /// Resources clash, or do not fit the format's slots.
    Bindings = 6,
    /// The linked stages do not fit together.
    Link = 7,
    /// A bug in Orchil.
    Internal = 8,
    /// A pointer is null, or text is not UTF-8.
    InvalidArgument = 100,
}

impl From<ErrorKind> for Status {
    fn from(kind: ErrorKind) -> Self {
        match kind {
            ErrorKind::InvalidInput => Self::InvalidInput,
            ErrorKind::Unsupported => Self::Unsupported,
            ErrorKind::Limit => Self::Limit,
            ErrorKind::InvalidOption => Self::InvalidOption,
            ErrorKind::EntryPoint => Self::EntryPoint,
            ErrorKind::Bindings => Self::Bindings,
            ErrorKind::Link => Self::Link,
            _ => Self::Internal,
        }
    }
}

/// A failure on its way to the border.
pub(crate) struct Failure {
    pub(crate) status: Status,
    message: String,
    place: Option<Box<Place>>,
    /// The line of an options file.
    options_line: Option<usize>,
}

impl Failure {
    fn new(status: Status, message: String) -> Self {
        Self {
            status,
            message,
            place: None,
            options_line: None,
        }
    }

    pub(crate) fn argument(message: String) -> Self {
        Self::new(Status::InvalidArgument, message)
    }

    pub(crate) fn null(name: &str) -> Self {
        Self::argument(format!("`{name}` is null"))
    }

    pub(crate) fn of_panic(payload: &(dyn Any + Send)) -> Self {
        let formatted = payload.downcast_ref::<String>().map(String::as_str);
        let cause = formatted
            .or(payload.downcast_ref().copied())
            .unwrap_or("a panic");
        Self::new(Status::Internal, format!("a bug in Orchil: {cause}"))
    }
}

impl From<Diagnostic> for Failure {
    fn from(diagnostic: Diagnostic) -> Self {
        Self {
            place: diagnostic.place().cloned().map(Box::new),
            ..Self::new(diagnostic.kind().into(), diagnostic.to_string())
        }
    }
}

impl From<SettingError> for Failure {
    fn from(error: SettingError) -> Self {
        Self::new(Status::InvalidOption, error.to_string())
    }
}

impl From<TomlError> for Failure {
    fn from(error: TomlError) -> Self {
        Self {
            options_line: Some(error.line),
            ..Self::new(Status::InvalidOption, error.to_string())
        }
    }
}

/// Why a call failed, and where.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct ErrorInfo {
    /// What the call returned.
    pub status: Status,
    /// A whole message, with the place if there is one.
    pub message: *const c_char,
    /// The source file, if the shader was compiled with debug information; else null.
    pub file: *const c_char,
    /// The line in that file, or in the options file. The first is 1; 0 means unknown.
    pub line: u32,
    /// The column in that line, or 0.
    pub column: u32,
    /// The function in the shader, or null.
    pub function: *const c_char,
    /// The nearest value that has a name, or null.
    pub value: *const c_char,
}

impl ErrorInfo {
    fn new(arena: &Arena, failure: &Failure) -> Self {
        let place = failure.place.as_deref();
        let source = place.and_then(|place| place.source.as_ref());
        let options_line = failure.options_line.and_then(|line| line.try_into().ok());
        Self {
            status: failure.status,
            message: arena.text(&failure.message),
            file: arena.optional_text(source.map(|source| &source.file)),
            line: source
                .map(|source| source.line)
                .or(options_line)
                .unwrap_or(0),
            column: source.and_then(|source| source.column).unwrap_or(0),
            function: arena.optional_text(place.and_then(|place| place.function.as_ref())),
            value: arena.optional_text(place.and_then(|place| place.value.as_ref())),
        }
    }
}

/// The report of a failed call.
pub struct Error(Lent<ErrorInfo>);

impl Error {
    pub(crate) fn new(failure: &Failure) -> Self {
        Self(Lent::new(|arena| ErrorInfo::new(arena, failure)))
    }
}

/// What an error says.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn orchil_error_info(error: *const Error) -> *const ErrorInfo {
    // SAFETY: the contract.
    unsafe { lend(error, |error| error.0.get()) }
}

/// Frees an error.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn orchil_error_free(error: *mut Error) {
    // SAFETY: the contract.
    unsafe { free(error) }
}
