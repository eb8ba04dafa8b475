//! The MSL dialect: what Metal has and the core IR lacks.
//!
//! Most ops are functions of Metal's library, under their own names and with their own arguments.

mod evaluate;
mod ops;
mod rules;

use orchil_core_ir::{Dialect, DialectAttribute, DialectType, Permissions};

pub(crate) use ops::*;

/// The ops, types and attributes of raised modules, for the text parser.
pub static DIALECT: Dialect = Dialect::new(
    OPS,
    &[
        &PACKED,
        &ATOMIC,
        &INTERPOLANT,
        &LINEAR_INTERPOLANT,
        &TEXTURE_OPTION,
        &SPARSE_COLOR,
        &RAY,
        &PARAMS,
        &ARGUMENT,
        &MESH,
        &MESH_GRID,
    ],
    &[
        &RAISED,
        &HAS_ARGUMENTS,
        &COHERENT_TEXTURES,
        &SAFE_MATH,
        &VARIABLE_SIZE,
        &CONSTANT,
        &CLIP_VARYING,
        &STAGE_OBJECT,
        &RASTER_ORDER_GROUP,
        &ARGUMENT_ID,
    ],
);

/// A vector that is aligned to its components and has no padding.
pub(crate) static PACKED: DialectType = DialectType::new("msl.packed");
pub(crate) static ATOMIC: DialectType = DialectType::new("msl.atomic");
/// A fragment input that the shader interpolates itself, with perspective.
pub(crate) static INTERPOLANT: DialectType = DialectType::new("msl.interpolant");
/// The same, without perspective.
pub(crate) static LINEAR_INTERPOLANT: DialectType = DialectType::new("msl.linear_interpolant");
/// An argument such as `level(2.0f)` or `component::y`.
pub(crate) static TEXTURE_OPTION: DialectType = DialectType::new("msl.texture_option");
pub(crate) static SPARSE_COLOR: DialectType = DialectType::new("msl.sparse_color");
pub(crate) static RAY: DialectType = DialectType::new("msl.ray");
pub(crate) static PARAMS: DialectType = DialectType::new("msl.intersection_params");
/// What an argument buffer holds for one resource: a handle, or a pointer to a buffer.
pub(crate) static ARGUMENT: DialectType = DialectType::new("msl.argument");
/// What a mesh function hands its results to. It wraps a struct of the vertex and any primitive.
pub(crate) static MESH: DialectType = DialectType::new("msl.mesh");
/// What an object function tells how many meshes to launch.
pub(crate) static MESH_GRID: DialectType = DialectType::new("msl.mesh_grid_properties");

/// An execution mode: structs may hold packed vectors, and inputs may be interpolants.
pub(crate) static RAISED: DialectAttribute = DialectAttribute::mode(
    "msl.raised",
    Permissions::DIALECT_TYPES_IN_STRUCTS.union(Permissions::WRAPPED_IO),
);
/// An execution mode: there are argument buffers.
pub(crate) static HAS_ARGUMENTS: DialectAttribute =
    DialectAttribute::mode("msl.has_arguments", Permissions::POINTERS_IN_MEMORY);
/// An execution mode: storage textures are coherent across the device.
pub(crate) static COHERENT_TEXTURES: DialectAttribute = plain_mode("msl.coherent_textures");
/// An execution mode: the shader relies on NaNs or infinities.
pub(crate) static SAFE_MATH: DialectAttribute = plain_mode("msl.safe_math");
/// An execution mode: function constants can change the size of a threadgroup.
pub(crate) static VARIABLE_SIZE: DialectAttribute = plain_mode("msl.variable_size");
/// On a private variable: it is never written, and stays at program scope.
pub(crate) static CONSTANT: DialectAttribute = DialectAttribute::new("msl.constant");
/// The varying that carries one clip distance to the fragment function.
pub(crate) static CLIP_VARYING: DialectAttribute = DialectAttribute::builtin("msl.clip_varying");
/// On a parameter that Metal recognises by its type, and that has no attribute there.
pub(crate) static STAGE_OBJECT: DialectAttribute = DialectAttribute::builtin("msl.stage_object");
/// On a resource: overlapping fragments access it in the order of their primitives.
pub(crate) static RASTER_ORDER_GROUP: DialectAttribute =
    DialectAttribute::new("msl.raster_order_group");
/// On a resource, and later on the member that stands for it: its first id in an argument buffer.
pub(crate) static ARGUMENT_ID: DialectAttribute = DialectAttribute::new("msl.argument_id");

/// An execution mode that lifts none of the validator's rules.
const fn plain_mode(name: &'static str) -> DialectAttribute {
    DialectAttribute::mode(name, Permissions::empty())
}
