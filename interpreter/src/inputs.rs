//! What a run takes and gives.

use std::collections::BTreeMap;
use std::fmt;

use orchil_core_ir::{AddressSpace, Binding, InstId, Module, Supplied, ValueId};

use crate::{Port, Texture};

/// Names a buffer or a texture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Resource {
    /// What a descriptor refers to.
    Bound {
        /// The variable's binding.
        binding: Binding,
        /// The index in an array of descriptors; otherwise zero.
        element: u32,
    },
    /// The push constants.
    PushConstants,
    /// A buffer that a pass has added.
    Supplied(Supplied),
    /// The buffer whose addresses have this high word. The low word is the offset into it.
    Addressed(u32),
}

impl Resource {
    /// What the host binds to a variable, if anything.
    pub fn of(module: &Module, variable: ValueId) -> Option<Self> {
        let attributes = module.attributes(variable);
        match (module.pointer(variable)?.space, attributes.supplied) {
            (_, Some(buffer)) => Some(Self::Supplied(buffer)),
            (AddressSpace::PushConstant, _) => Some(Self::PushConstants),
            _ => attributes.binding.map(Self::from),
        }
    }

    /// Another element of the same array of descriptors.
    #[must_use]
    pub fn with_element(self, element: u32) -> Self {
        match self {
            Self::Bound { binding, .. } => Self::Bound { binding, element },
            Self::Supplied(Supplied::AddressTable) => Self::Addressed(element),
            _ => self,
        }
    }
}

impl From<Binding> for Resource {
    fn from(binding: Binding) -> Self {
        Self::Bound {
            binding,
            element: 0,
        }
    }
}

impl fmt::Display for Resource {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bound { binding, element } => write!(f, "{binding}, element {element}"),
            Self::PushConstants => f.write_str("the push constants"),
            Self::Supplied(buffer) => write!(f, "the buffer `{buffer}`"),
            Self::Addressed(high) => {
                write!(f, "the buffer at address {:#x}", u64::from(*high) << 32)
            }
        }
    }
}

/// Everything that a run depends on.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Inputs {
    /// The bytes of each buffer, little-endian.
    pub buffers: BTreeMap<Resource, Vec<u8>>,
    /// The textures. Samplers need no entry.
    pub textures: BTreeMap<Resource, Texture>,
    /// The bits of each scalar input. A missing one is zero. A compute shader's builtins follow
    /// from the dispatch instead.
    pub ports: BTreeMap<Port, u64>,
    /// The bits of specialization constants, by id. A missing one has its default.
    pub constants: BTreeMap<u32, u64>,
    /// How many workgroups a compute shader runs along x, y and z.
    pub workgroups: [u32; 3],
    /// The lanes of a subgroup, from 1 to 128.
    pub subgroup_size: u32,
    /// Whether workgroups and their invocations run last to first. If that changes the results,
    /// the shader has a race.
    pub is_reversed: bool,
    /// The most instructions that all invocations together may run.
    pub step_budget: u64,
}

impl Default for Inputs {
    /// No resources, one workgroup, subgroups of 32, and ten million steps.
    fn default() -> Self {
        Self {
            buffers: BTreeMap::new(),
            textures: BTreeMap::new(),
            ports: BTreeMap::new(),
            constants: BTreeMap::new(),
            workgroups: [1; 3],
            subgroup_size: 32,
            is_reversed: false,
            step_budget: 10_000_000,
        }
    }
}

/// Everything that a run leaves behind.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Outputs {
    /// Every buffer of the inputs, as it is afterwards.
    pub buffers: BTreeMap<Resource, Vec<u8>>,
    /// Every texture of the inputs, as it is afterwards.
    pub textures: BTreeMap<Resource, Texture>,
    /// The bits of each scalar output that was written. A discarded fragment has none.
    pub ports: BTreeMap<Port, u64>,
    /// Whether the fragment was killed or demoted.
    pub is_discarded: bool,
    /// The first instruction whose result the IR leaves open, as for a division by zero, an index
    /// out of range or a load of what was never stored. Another device may then give other results.
    pub undefined: Option<InstId>,
}
