//! The inputs, outputs and specialization constants of a stage.

use std::ffi::c_char;

use orchil::reflection as rust;

use super::signed;
use crate::arena::Arena;

/// A builtin, or what lies at one location: a matrix or an array gives several of these.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Varying {
    /// The name of the variable or member, or of the builtin.
    pub name: *const c_char,
    /// Which builtin it is, such as "position"; else null.
    pub builtin: *const c_char,
    pub location: i64,
    pub component: i64,
    /// Its type at that location, such as "vec3<f32>"; null for a builtin.
    pub r#type: *const c_char,
    /// Its semantic in HLSL output, or null.
    pub semantic: *const c_char,
    /// Its name in the output, in a format whose host looks it up by name; else null.
    pub output_name: *const c_char,
    /// The semantic that DXC recorded from the source, or null.
    pub declared_semantic: *const c_char,
    /// For a colour output, 0, or 1 for the second source of blending.
    pub blend_source: i64,
    /// Whether the code reads or writes it.
    pub used: bool,
}

impl Varying {
    pub(crate) fn new(arena: &Arena, it: &rust::Varying) -> Self {
        Self {
            name: arena.text(&it.name),
            builtin: arena.optional_text(it.builtin.as_ref()),
            location: signed(it.location),
            component: signed(it.component),
            r#type: arena.optional_text(it.ty.as_ref()),
            semantic: arena.optional_text(it.semantic.as_ref()),
            output_name: arena.optional_text(it.output_name.as_ref()),
            declared_semantic: arena.optional_text(it.declared_semantic.as_ref()),
            blend_source: signed(it.blend_source),
            used: it.used,
        }
    }
}

/// A specialization constant.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Constant {
    pub id: i64,
    /// Its name, or null.
    pub name: *const c_char,
    /// Its type, such as "u32".
    pub r#type: *const c_char,
    /// Its default, in the form that the option "constant" takes.
    pub default_value: *const c_char,
    /// The value that is built into the output, or null if the pipeline can still set it.
    pub value: *const c_char,
    /// Whether a workgroup size is this constant, or is computed from it.
    pub sizes_workgroup: bool,
}

impl Constant {
    pub(crate) fn new(arena: &Arena, it: &rust::Constant) -> Self {
        Self {
            id: signed(it.id),
            name: arena.optional_text(it.name.as_ref()),
            r#type: arena.text(&it.ty),
            default_value: arena.text(&it.default),
            value: arena.optional_text(it.value.as_ref()),
            sizes_workgroup: it.sizes_workgroup,
        }
    }
}
