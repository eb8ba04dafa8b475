//! An error together with its place in the shader.

use std::fmt;

use orchil_core_ir::Module;

use crate::{Error, ErrorKind, Place, Stage};

/// Why a shader was refused, and where in it.
///
/// Its `Display` form is a whole message, except for the input file's name:
///
/// ```text
/// common.glsl:2: a 64-bit float in MSL is not supported: …
///      2 | double precise_sum(double a, double b) {
/// ```
#[derive(Debug)]
pub struct Diagnostic(Box<Parts>);

/// Boxed, so that a `Result` with a diagnostic stays small.
#[derive(Debug)]
struct Parts {
    error: Error,
    place: Option<Place>,
}

impl Diagnostic {
    /// What sort of failure it is.
    pub fn kind(&self) -> ErrorKind {
        self.0.error.kind()
    }

    /// The cause. Its `Display` form is the message without the place.
    pub fn error(&self) -> &Error {
        &self.0.error
    }

    /// The cause alone.
    pub fn into_error(self) -> Error {
        self.0.error
    }

    /// Where the cause is. For [`Error::Linked`] that is in the linked shader.
    ///
    /// A fault in the options, or an input that is no shader at all, has no place.
    pub fn place(&self) -> Option<&Place> {
        self.0.place.as_ref()
    }

    /// Takes the place from the instruction or value that the failing pass has blamed. If it blamed
    /// none, a refusal is placed at the entry point.
    pub(crate) fn in_module(mut self, module: &Module) -> Self {
        if self.0.place.is_some() || matches!(self.0.error, Error::Linked { .. }) {
            return self;
        }
        let is_refusal = matches!(self.kind(), ErrorKind::Unsupported | ErrorKind::Limit);
        let entry = module.entry_points().last().filter(|_| is_refusal);
        let is_known = |place: &Place| !place.is_unknown();
        self.0.place = (module.blamed_place().filter(is_known))
            .or_else(|| entry.map(|entry| module.place_of(entry)).filter(is_known));
        self
    }

    /// Says that the cause is in a linked shader.
    pub(crate) fn in_linked(self, stage: Stage) -> Self {
        let Parts { error, place } = *self.0;
        let cause = Box::new(error);
        let error = Error::Linked { stage, cause };
        Self(Box::new(Parts { error, place }))
    }
}

impl<E: Into<Error>> From<E> for Diagnostic {
    fn from(error: E) -> Self {
        let error = error.into();
        let place = match &error {
            Error::Read(error) => error.place().cloned(),
            _ => None,
        };
        Self(Box::new(Parts { error, place }))
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Parts { error, place } = &*self.0;
        let Some(place) = place else {
            return write!(f, "{error}");
        };
        match (&place.source, error) {
            (Some(line), _) => write!(f, "{line}: {error}{}", line.excerpt()),
            // The reader's message has the names already.
            (None, Error::Read(read))
                if read.location().is_some_and(|it| it.function.is_some()) =>
            {
                write!(f, "{error}")
            }
            (None, _) => write!(f, "{place}: {error}"),
        }
    }
}

impl std::error::Error for Diagnostic {}
