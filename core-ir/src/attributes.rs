//! How a variable, parameter or return value meets the world outside the shader.
//!
//! Attributes belong to the value, never to its type, so one struct can play several roles.

use std::fmt;

use bitflags::bitflags;
use orchil_core_type::{Name, named_enum};

use crate::{Builtin, DialectAttribute};

/// The place of a resource.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Binding {
    /// The descriptor set, or whatever groups resources in the target.
    pub set: u32,
    /// The number within the set.
    pub binding: u32,
}

impl Binding {
    /// The place `binding` in `set`.
    pub const fn new(set: u32, binding: u32) -> Self {
        Self { set, binding }
    }
}

impl fmt::Display for Binding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "set {}, binding {}", self.set, self.binding)
    }
}

named_enum! {
    /// How a value varies across a primitive. Without one it is perspective-correct.
    #[non_exhaustive]
    pub enum Interpolation {
        Flat = "flat",
        NoPerspective = "no_perspective",
        /// Not interpolated: an array holds each vertex's value.
        PerVertex = "per_vertex",
    }
}

named_enum! {
    /// Where in the pixel a value is taken. Without one it is the centre.
    #[non_exhaustive]
    pub enum Sampling {
        Centroid = "centroid",
        Sample = "sample",
    }
}

named_enum! {
    /// What the host puts in a buffer that a pass has added.
    #[non_exhaustive]
    pub enum Supplied {
        /// The workgroup counts of the dispatch.
        WorkgroupCount = "workgroup_count",
        /// The base vertex, base instance and index of the draw.
        DrawParameters = "draw_parameters",
        /// For each buffer slot, the size in bytes of what is bound there.
        BufferSizes = "buffer_sizes",
        /// An array of the buffers that addresses lead into, indexed by an address's high word.
        AddressTable = "address_table",
        /// For each dynamic buffer, the offset in bytes that is added to its address.
        DynamicOffsets = "dynamic_offsets",
        /// The first view that a draw renders, and the number of views.
        ViewRange = "view_range",
    }
}

bitflags! {
    /// Attributes that are either on or off.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct AttributeFlags: u32 {
        /// An output is computed alike in every shader.
        const INVARIANT = 1;
        /// One value for the patch, not one for each vertex.
        const PATCH = 1 << 1;
        /// One value for each primitive of a mesh, not for each vertex.
        const PER_PRIMITIVE = 1 << 2;
        /// Other invocations see writes.
        const COHERENT = 1 << 3;
        /// Every access reaches memory.
        const VOLATILE = 1 << 4;
        /// No other variable reaches the same memory.
        const RESTRICT = 1 << 5;
        /// Other variables may reach the same memory.
        const ALIASED = 1 << 6;
        /// Sixteen bits of precision are enough.
        const RELAXED = 1 << 7;
        /// A struct input or output is an interface block. A workgroup variable has a layout,
        /// and starts at the same byte as every other that is a block.
        const BLOCK = 1 << 8;
        /// The source declares that a buffer is never read. Only reflection heeds it.
        const WRITE_ONLY = 1 << 9;
        /// The source declares this input, but nothing reads it.
        const UNREAD = 1 << 10;
        /// The host views a storage buffer as an array of elements, not as bytes.
        const STRUCTURED = 1 << 11;
    }
}

/// An attribute of a dialect, with its number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct DialectValue {
    /// Which attribute.
    pub attribute: &'static DialectAttribute,
    /// Its number.
    pub value: u32,
}

/// The attributes of a value, and of its members if it is a struct or an array of structs.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Attributes {
    /// The builtin that it is.
    pub builtin: Option<Builtin>,
    /// Its first location.
    pub location: Option<u32>,
    /// Its first component within the location.
    pub component: Option<u32>,
    /// Which input of dual-source blending it feeds.
    pub blend_source: Option<u32>,
    /// The colour attachment that a fragment input is fetched from.
    pub color: Option<u32>,
    /// The vertex stream of a geometry output.
    pub stream: Option<u32>,
    /// The transform feedback buffer of an output.
    pub xfb_buffer: Option<u32>,
    /// Bytes from one vertex to the next in that buffer.
    pub xfb_stride: Option<u32>,
    /// Where in a vertex an output is captured. Without this it is not.
    pub xfb_offset: Option<u32>,
    /// How it varies across a primitive.
    pub interpolation: Option<Interpolation>,
    /// Where in the pixel it is taken.
    pub sampling: Option<Sampling>,
    /// The place of a resource.
    pub binding: Option<Binding>,
    /// What an added buffer holds. It needs no binding until resources are placed.
    pub supplied: Option<Supplied>,
    /// The index of an input attachment.
    pub input_attachment: Option<u32>,
    /// The id of a specialization constant.
    pub spec_id: Option<u32>,
    /// The semantic that the source gives an input or output. Only reflection heeds it.
    pub semantic: Option<Name>,
    /// The attributes without a value.
    pub flags: AttributeFlags,
    /// Attributes that dialects declare.
    pub dialect: Vec<DialectValue>,
    /// The attributes of each member. Members past the end have none.
    pub members: Vec<Attributes>,
}

impl Attributes {
    /// No attributes.
    pub const NONE: &'static Self = &Self {
        builtin: None,
        location: None,
        component: None,
        blend_source: None,
        color: None,
        stream: None,
        xfb_buffer: None,
        xfb_stride: None,
        xfb_offset: None,
        interpolation: None,
        sampling: None,
        binding: None,
        supplied: None,
        input_attachment: None,
        spec_id: None,
        semantic: None,
        flags: AttributeFlags::empty(),
        dialect: Vec::new(),
        members: Vec::new(),
    };

    /// A builtin and nothing else.
    pub fn builtin(builtin: Builtin) -> Self {
        Self {
            builtin: Some(builtin),
            ..Self::default()
        }
    }

    /// A location and nothing else.
    pub fn location(location: u32) -> Self {
        Self {
            location: Some(location),
            ..Self::default()
        }
    }

    /// A binding and nothing else.
    pub fn binding(binding: Binding) -> Self {
        Self {
            binding: Some(binding),
            ..Self::default()
        }
    }

    /// Attributes for the members and nothing else.
    pub fn of_members(members: Vec<Self>) -> Self {
        Self {
            members,
            ..Self::default()
        }
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self == Self::NONE
    }

    /// The attributes of one member.
    pub fn member(&self, index: usize) -> &Self {
        self.members.get(index).unwrap_or(Self::NONE)
    }

    /// The number that a dialect's attribute carries, if it is present.
    pub fn dialect_value(&self, attribute: &'static DialectAttribute) -> Option<u32> {
        let found = self.dialect.iter().find(|one| one.attribute == attribute);
        found.map(|one| one.value)
    }

    /// Adds a dialect's attribute, or changes its number.
    pub fn set_dialect_value(&mut self, attribute: &'static DialectAttribute, value: u32) {
        self.dialect.retain(|one| one.attribute != attribute);
        self.dialect.push(DialectValue { attribute, value });
    }
}
