//! Reflection as plain structs. They mirror `orchil::reflection`, field by field.

/// Converts a Rust enum to its mirror, whose variants have the same names. A variant that the mirror
/// lacks becomes its default.
macro_rules! mirror {
    ($from:ty => $to:ident: $($variant:ident)*) => {
        impl From<$from> for $to {
            fn from(value: $from) -> Self {
                type From = $from;
                match value {
                    $(From::$variant => Self::$variant,)*
                    _ => Self::default(),
                }
            }
        }
    };
}

pub(crate) mod details;
pub(crate) mod execution;
pub(crate) mod hlsl;
pub(crate) mod msl;
pub(crate) mod resources;
pub(crate) mod structs;
pub(crate) mod values;

use std::ffi::c_char;

use orchil::reflection as rust;

use crate::arena::Arena;
use details::Detail;
use execution::{EntryPoint, Execution};
use hlsl::Hlsl;
use msl::Msl;
use resources::Resource;
use structs::Struct;
use values::{Constant, Varying};

/// An optional number as the header states it: -1 for none.
fn signed(number: Option<impl TryInto<i64>>) -> i64 {
    number.and_then(|it| it.try_into().ok()).unwrap_or(-1)
}

/// The description of one translated entry point. docs/reflection.md explains each field.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Reflection {
    /// The format's name, such as "hlsl".
    pub format: *const c_char,
    /// The entry point that was translated.
    pub entry_point: *const EntryPoint,
    /// Its name in the output.
    pub output_name: *const c_char,
    /// Its workgroup size, modes and memory.
    pub execution: *const Execution,
    pub inputs: *const *const Varying,
    pub input_count: usize,
    pub outputs: *const *const Varying,
    pub output_count: usize,
    /// The resources that it uses, and the buffers that translation has added.
    pub resources: *const *const Resource,
    pub resource_count: usize,
    /// The layouts of its buffers and of the structs in them.
    pub structs: *const *const Struct,
    pub struct_count: usize,
    /// The specialization constants of the input.
    pub constants: *const *const Constant,
    pub constant_count: usize,
    /// The module-scope names that had to change.
    pub renamed: *const *const Renaming,
    pub renamed_count: usize,
    /// Null unless the format is HLSL.
    pub hlsl: *const Hlsl,
    /// Null unless the format is MSL.
    pub msl: *const Msl,
    /// A record of what another format has to say.
    pub details: *const Detail,
}

impl Reflection {
    pub(crate) fn new(arena: &Arena, it: &rust::Reflection) -> Self {
        let structs = Struct::all(arena, &it.structs);
        let (size, ids) = (it.workgroup_size, it.workgroup_size_ids);
        Self {
            format: arena.text(&it.backend),
            entry_point: arena.put(EntryPoint::new(arena, &it.entry_point)),
            output_name: arena.text(&it.output_name),
            execution: arena.put(Execution::new(arena, size, ids, &it.modes, it.memory)),
            inputs: arena.list(&it.inputs, Varying::new),
            input_count: it.inputs.len(),
            outputs: arena.list(&it.outputs, Varying::new),
            output_count: it.outputs.len(),
            resources: Resource::all(arena, &it.resources, &structs),
            resource_count: it.resources.len(),
            structs: arena.array(structs.iter().copied()),
            struct_count: structs.len(),
            constants: arena.list(&it.constants, Constant::new),
            constant_count: it.constants.len(),
            renamed: arena.list(&it.renamed, Renaming::new),
            renamed_count: it.renamed.len(),
            hlsl: arena.optional(it.hlsl.as_ref().map(|hlsl| Hlsl::new(arena, hlsl))),
            msl: arena.optional(it.msl.as_ref().map(|msl| Msl::new(arena, msl))),
            details: arena.put(Detail::record(arena, &it.details)),
        }
    }
}

/// What a name stands for.
#[derive(Clone, Copy, Default)]
#[repr(u32)]
pub enum NameKind {
    #[default]
    Unknown,
    Function,
    Global,
    Struct,
    Member,
}
mirror!(rust::NameKind => NameKind: Function Global Struct Member);

/// A name that is spelt otherwise in the output.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Renaming {
    pub kind: NameKind,
    /// The name as it would have been. That of a member is "Struct.member".
    pub from: *const c_char,
    /// The name in the output.
    pub to: *const c_char,
}

impl Renaming {
    fn new(arena: &Arena, it: &rust::Renaming) -> Self {
        Self {
            kind: it.kind.into(),
            from: arena.text(&it.from),
            to: arena.text(&it.to),
        }
    }
}
