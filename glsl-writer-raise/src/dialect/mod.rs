//! The GLSL dialect: what the language has, and the attributes that say how a variable is declared.
//!
//! It has no ops of its own, since GLSL's functions are the core's.

pub(crate) mod builtins;
pub(crate) mod features;
pub(crate) mod functions;

use orchil_core_ir::{Attributes, Dialect, DialectAttribute};

/// Everything that raised IR text may name.
pub static DIALECT: Dialect = Dialect::new(
    &[],
    &[],
    &[
        &BY_NAME,
        &INOUT,
        &PLAIN_UNIFORM,
        &READ_ONLY,
        &ROW_MAJOR,
        &STD430,
        &WRITE_ONLY,
    ],
);

/// A varying that links by its name, and does not state its location.
pub(crate) static BY_NAME: DialectAttribute = DialectAttribute::new("glsl.by_name");

/// A fragment output that starts with what the attachment holds.
pub(crate) static INOUT: DialectAttribute = DialectAttribute::new("glsl.inout");

/// A variable that the host sets with `glUniform`.
pub(crate) static PLAIN_UNIFORM: DialectAttribute = DialectAttribute::new("glsl.plain_uniform");

/// A storage image that is never written.
pub(crate) static READ_ONLY: DialectAttribute = DialectAttribute::new("glsl.read_only");

/// A member of a block whose matrices, at any depth, are row-major.
pub(crate) static ROW_MAJOR: DialectAttribute = DialectAttribute::new("glsl.row_major");

/// A block with the `std430` layout. Any other has `std140`.
pub(crate) static STD430: DialectAttribute = DialectAttribute::new("glsl.std430");

/// A storage image that is never read.
pub(crate) static WRITE_ONLY: DialectAttribute = DialectAttribute::new("glsl.write_only");

/// Gives a variable or member one of the attributes above.
pub(crate) fn mark(attributes: &mut Attributes, attribute: &'static DialectAttribute) {
    attributes.set_dialect_value(attribute, 1);
}

/// Whether a variable or member has one of the attributes above.
pub(crate) fn is_marked(attributes: &Attributes, attribute: &'static DialectAttribute) -> bool {
    attributes.dialect_value(attribute).is_some()
}
