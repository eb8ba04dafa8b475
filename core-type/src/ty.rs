//! What a type is made of.

use std::hash::{Hash, Hasher};

use crate::{CooperativeMatrix, Image, Name, SamplerKind, Scalar, StructId, TypeId, named_enum};

/// The structure of one type. Its parts are ids in the same [`Types`](crate::Types).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Type {
    /// No value.
    Void,
    /// A boolean or a number.
    Scalar(Scalar),
    /// Two to four scalars.
    Vector(Vector),
    /// Two to four columns of floats.
    Matrix(Matrix),
    /// Elements of one type.
    Array(Array),
    /// Members of any types.
    Struct(StructId),
    /// The place of a value.
    Pointer(Pointer),
    /// An image.
    Image(Image),
    /// A sampler.
    Sampler(SamplerKind),
    /// An image together with a sampler.
    SampledImage(Image),
    /// A scene to trace rays in.
    AccelerationStructure,
    /// The state of an inline ray traversal.
    RayQuery,
    /// An opaque type that a dialect declares, with an optional type argument.
    Dialect(&'static DialectType, Option<TypeId>),
    /// A matrix that a subgroup holds together. It is data, but has no layout.
    CooperativeMatrix(CooperativeMatrix),
}

/// A vector type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Vector {
    /// The type of a component.
    pub scalar: Scalar,
    /// The number of components.
    pub width: u8,
}

/// A matrix type. Indexing selects a column, however it is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Matrix {
    /// The type of a component.
    pub scalar: Scalar,
    /// The number of columns.
    pub columns: u8,
    /// The width of a column.
    pub rows: u8,
    /// How it lies in a buffer.
    pub layout: Option<MatrixLayout>,
}

/// How a matrix lies in a buffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MatrixLayout {
    /// Bytes from one column to the next, or from one row to the next if row-major.
    pub stride: u32,
    /// Which components are adjacent.
    pub major: Major,
}

named_enum! {
    /// Which of a matrix's components are adjacent in memory.
    pub enum Major {
        Column = "column_major",
        Row = "row_major",
    }
}

/// Names an `extent` instruction of the module, whose operand gives the number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ExtentKey(pub u32);

/// The length of an array, or one dimension of a workgroup.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Extent {
    /// Known now.
    Fixed(u32),
    /// Known once specialization constants have values.
    Specialized(ExtentKey),
    /// Known only when the shader runs.
    Open,
}

impl Extent {
    /// The number, if known now.
    pub const fn fixed(self) -> Option<u32> {
        match self {
            Self::Fixed(count) => Some(count),
            _ => None,
        }
    }
}

/// An array type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Array {
    /// The type of an element.
    pub element: TypeId,
    /// The number of elements.
    pub length: Extent,
    /// Bytes from one element to the next, in a buffer.
    pub stride: Option<u32>,
}

/// A struct type. Names and offsets are part of its identity.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Struct {
    /// The name in the source.
    pub name: Option<Name>,
    /// The members, in order of declaration. Offsets need not ascend.
    pub members: Vec<Member>,
}

/// One member of a struct.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Member {
    /// The name in the source.
    pub name: Option<Name>,
    /// The type.
    pub ty: TypeId,
    /// Bytes from the start of the struct, in a buffer.
    pub offset: Option<u32>,
}

impl Member {
    /// A named member without an offset.
    pub fn new(name: impl Into<Name>, ty: TypeId) -> Self {
        Self {
            name: Some(name.into()),
            ty,
            offset: None,
        }
    }

    /// The same member at an offset.
    #[must_use]
    pub fn at(self, offset: u32) -> Self {
        Self {
            offset: Some(offset),
            ..self
        }
    }
}

/// A pointer type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Pointer {
    /// Where the value lives.
    pub space: AddressSpace,
    /// The type of the value.
    pub pointee: TypeId,
    /// What may be done through the pointer.
    pub access: Access,
}

named_enum! {
    /// A kind of memory.
    #[non_exhaustive]
    pub enum AddressSpace {
        Function = "function",
        Private = "private",
        Workgroup = "workgroup",
        Uniform = "uniform",
        Storage = "storage",
        PushConstant = "push_constant",
        /// Images, samplers and acceleration structures.
        Handle = "handle",
        Input = "in",
        Output = "out",
        /// One texel of an image, for atomics.
        Texel = "texel",
        TaskPayload = "task_payload",
        RayPayload = "ray_payload",
        IncomingRayPayload = "incoming_ray_payload",
        CallableData = "callable_data",
        IncomingCallableData = "incoming_callable_data",
        HitAttribute = "hit_attribute",
        ShaderRecord = "shader_record",
        /// Buffers that are reached through addresses. No variable lies there.
        Physical = "physical",
    }
}

impl AddressSpace {
    /// Whether the host lays this memory out, so that its types carry offsets and strides.
    pub const fn is_buffer(self) -> bool {
        matches!(
            self,
            Self::Uniform
                | Self::Storage
                | Self::PushConstant
                | Self::ShaderRecord
                | Self::Physical
        )
    }

    /// The most that a pointer into this space may do.
    pub const fn default_access(self) -> Access {
        match self {
            Self::Uniform
            | Self::PushConstant
            | Self::Handle
            | Self::Input
            | Self::ShaderRecord => Access::Read,
            _ => Access::ReadWrite,
        }
    }
}

named_enum! {
    /// What may be done through a pointer.
    pub enum Access {
        Read = "read",
        Write = "write",
        ReadWrite = "read_write",
    }
}

impl Access {
    /// Whether loads are allowed.
    pub const fn can_read(self) -> bool {
        !matches!(self, Self::Write)
    }

    /// Whether stores are allowed.
    pub const fn can_write(self) -> bool {
        !matches!(self, Self::Read)
    }
}

/// Describes an opaque type of a dialect. Declare it as a `static`: its address is its identity.
#[derive(Debug)]
#[non_exhaustive]
pub struct DialectType {
    /// The spelling in IR text, with the dialect's name and a dot in front.
    pub name: &'static str,
}

impl DialectType {
    /// Describes the type that is spelt `name`.
    pub const fn new(name: &'static str) -> Self {
        Self { name }
    }
}

impl PartialEq for DialectType {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Eq for DialectType {}

impl Hash for DialectType {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.name.hash(state);
    }
}
