//! The rules of core IR that a dialect may lift, one by one.

use bitflags::bitflags;

use crate::Modes;

bitflags! {
    /// What a raised module may hold that core IR may not. A dialect names its permissions on an
    /// [execution mode](crate::DialectAttribute::mode), and the validator checks everything else.
    ///
    /// Those about memory hold for the whole module, and the others for the entry point that has
    /// the mode.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Permissions: u32 {
        /// A struct may have members of a dialect's types, such as packed vectors or atomics.
        const DIALECT_TYPES_IN_STRUCTS = 1;
        /// A struct, or a variable in any address space, may hold images, samplers and other handles.
        const HANDLES_IN_MEMORY = 1 << 1;
        /// A struct, an array or a variable may hold pointers.
        const POINTERS_IN_MEMORY = 1 << 2;
        /// A function may declare variables in any address space.
        const LOCALS_IN_ANY_SPACE = 1 << 3;

        /// A parameter may be a resource: it has a binding, and is no input.
        const RESOURCE_PARAMETERS = 1 << 4;
        /// A parameter that is a pointer takes outputs. Each vertex stream has its own builtins.
        const OUTPUT_PARAMETERS = 1 << 5;
        /// An input or output may have a dialect's type, which is checked as the type that it wraps.
        const WRAPPED_IO = 1 << 6;
        /// A struct of inputs or outputs may have no members.
        const EMPTY_IO_STRUCTS = 1 << 7;
        /// Clip and cull distances may be spread over several scalars and vectors.
        const SPLIT_DISTANCES = 1 << 8;
        /// Tessellation levels and coordinates may have only the components that the domain uses.
        const DOMAIN_SIZED_TESSELLATION = 1 << 9;
        /// A tessellation control shader outputs its own control point, and not an array of all.
        const ONE_CONTROL_POINT = 1 << 10;
    }
}

impl Modes {
    /// The permissions that the dialect's modes name together. It is `None` if one of them was not
    /// declared with [`DialectAttribute::mode`](crate::DialectAttribute::mode): the validator then
    /// lifts every rule about memory, and does not check the entry point's interface.
    pub fn permissions(&self) -> Option<Permissions> {
        (self.dialect.iter().map(|mode| mode.attribute.permissions)).collect()
    }
}
