//! What a backend hands back to the driver.

use std::any::Any;
use std::fmt;

use orchil_core_ir::Builtin;
use orchil_core_transform::bindings::Placement;
use orchil_core_transform::shader_io::Direction;
use orchil_core_transform::text::Names;

use crate::Details;

/// The output of a backend, and what it has decided. Only the code is required.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Written {
    /// The content of the output file.
    pub code: Vec<u8>,
    /// What the user may not expect.
    pub warnings: Vec<Warning>,
    /// Where each resource went.
    pub resources: Vec<Resource>,
    /// Whether the output declares resources as the input does. Reflection then also lists those
    /// that have no place, such as push constants, and leaves out those that nothing uses.
    pub keeps_declarations: bool,
    /// What the inputs and outputs are called.
    pub varyings: Vec<Varying>,
    /// The identifiers of text output. Reflection takes the names in the output from them.
    pub names: Option<Names>,
    /// The entry point's new name, for a format without `names`.
    pub entry_name: Option<String>,
    /// The ids of the specialization constants that a pipeline can still set. Without this list,
    /// they are those that the module still has.
    pub open_constants: Option<Vec<u32>>,
    /// The format's own keys, which reflection has as `details`.
    pub details: Details,
    /// The same as a struct, for a format that has a typed field in reflection.
    pub typed_details: Option<Box<dyn Any + Send + Sync>>,
}

impl Written {
    /// An output of which nothing else is known yet.
    pub fn new(code: impl Into<Vec<u8>>) -> Self {
        Self {
            code: code.into(),
            ..Self::default()
        }
    }

    /// Adds the resources that [`bindings::run`](orchil_core_transform::bindings::run) has placed.
    #[must_use]
    pub fn with_resources(mut self, placements: Vec<Placement>) -> Self {
        (self.resources).extend(placements.into_iter().map(Resource::from));
        self
    }

    /// Sets the identifiers of text output.
    #[must_use]
    pub fn with_names(mut self, names: Names) -> Self {
        self.names = Some(names);
        self
    }
}

/// A resource of the output.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Resource {
    /// What it is, and where it went.
    pub placement: Placement,
    /// Its name in the output, if that is not the name of the placement's variable.
    pub output_name: Option<String>,
    /// The format's own keys, which the resource has as `details` in reflection.
    pub details: Details,
}

impl From<Placement> for Resource {
    fn from(placement: Placement) -> Self {
        Self {
            placement,
            output_name: None,
            details: Details::new(),
        }
    }
}

/// An input or output as the host finds it. Two at one place are the two sources of a blend, in
/// the order of their indices.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Varying {
    /// Whether it is read or written.
    pub direction: Direction,
    /// Its location, unless it is a builtin.
    pub location: Option<u32>,
    /// Which builtin it is.
    pub builtin: Option<Builtin>,
    /// Its name in the output, where the host looks it up by name.
    pub output_name: Option<String>,
    /// Its semantic, where the format has those.
    pub semantic: Option<String>,
}

impl Varying {
    /// The input or output at a location, or the builtin, as yet without names.
    pub fn new(direction: Direction, location: Option<u32>, builtin: Option<Builtin>) -> Self {
        Self {
            direction,
            location,
            builtin,
            output_name: None,
            semantic: None,
        }
    }
}

/// What a backend has to say about a shader that it does translate.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Warning {
    /// A stable name for the cause, such as `workgroup-memory`, which programs can test.
    pub code: &'static str,
    /// A whole message, except for the file's name.
    pub message: String,
}

impl Warning {
    /// A warning with these fields.
    pub fn new(code: &'static str, message: impl Into<String>) -> Self {
        let message = message.into();
        Self { code, message }
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}
