//! The compile-time arguments that some ops carry.

use bitflags::bitflags;
use orchil_core_type::{Scalar, TypeId, named_enum};

/// One to four component indices of a vector.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Swizzle {
    components: [u8; 4],
    len: u8,
}

impl Swizzle {
    /// The swizzle, if there are one to four indices and each is below four.
    #[inline]
    pub fn new(indices: &[u8]) -> Option<Self> {
        let components = std::array::from_fn(|at| indices.get(at).copied().unwrap_or(0));
        let fits = matches!(indices.len(), 1..=4) && components.iter().all(|&index| index < 4);
        let len = indices.len() as u8;
        fits.then_some(Self { components, len })
    }

    /// The indices.
    pub fn components(&self) -> &[u8] {
        &self.components[..self.len.into()]
    }

    /// The indices, with zeros behind them.
    #[inline]
    pub fn padded(&self) -> [u8; 4] {
        self.components
    }

    /// The indices as the letters `xyzw`.
    pub fn letters(&self) -> impl Iterator<Item = char> + '_ {
        let letter = |&index: &u8| ['x', 'y', 'z', 'w'][usize::from(index)];
        self.components().iter().map(letter)
    }
}

named_enum! {
    /// Which neighbours a derivative is taken from.
    pub enum Precision {
        /// The device chooses.
        Default = "default",
        Coarse = "coarse",
        Fine = "fine",
    }
}

named_enum! {
    /// A set of invocations, from the smallest to the largest.
    #[non_exhaustive]
    pub enum Scope {
        Invocation = "invocation",
        Subgroup = "subgroup",
        Workgroup = "workgroup",
        ShaderCall = "shader_call",
        QueueFamily = "queue_family",
        Device = "device",
    }
}

bitflags! {
    /// How accesses are ordered, and in which memory. Empty means relaxed.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Semantics: u8 {
        /// Later accesses stay after it.
        const ACQUIRE = 1;
        /// Earlier accesses stay before it.
        const RELEASE = 1 << 1;
        /// Storage buffers.
        const BUFFER = 1 << 2;
        /// Workgroup memory.
        const WORKGROUP = 1 << 3;
        /// Storage images.
        const IMAGE = 1 << 4;
        /// Outputs that invocations share.
        const OUTPUT = 1 << 5;
    }
}

named_enum! {
    /// What an atomic does. Most take one value after the pointer.
    #[non_exhaustive]
    pub enum AtomicOp {
        /// Takes no value.
        Load = "load",
        /// Gives no result.
        Store = "store",
        Exchange = "exchange",
        /// Takes the expected value, then the new one.
        CompareExchange = "compare_exchange",
        Add = "add",
        Sub = "sub",
        /// Compares as signed, whatever the pointee: memory cannot be bitcast.
        SignedMin = "signed_min",
        SignedMax = "signed_max",
        UnsignedMin = "unsigned_min",
        UnsignedMax = "unsigned_max",
        FloatMin = "float_min",
        FloatMax = "float_max",
        And = "and",
        Or = "or",
        Xor = "xor",
    }
}

/// An atomic access.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Atomic {
    /// What it does.
    pub op: AtomicOp,
    /// For whom it is atomic.
    pub scope: Scope,
    /// What it orders.
    pub semantics: Semantics,
}

/// A memory or control barrier.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Barrier {
    /// Who waits. [`Scope::Invocation`] makes it a memory barrier alone.
    pub execution: Scope,
    /// For whom accesses are ordered.
    pub memory: Scope,
    /// What it orders.
    pub semantics: Semantics,
}

impl Barrier {
    /// The workgroup waits, and sees what it has written to its own memory.
    pub const WORKGROUP: Self = Self {
        execution: Scope::Workgroup,
        memory: Scope::Workgroup,
        semantics: Semantics::ACQUIRE
            .union(Semantics::RELEASE)
            .union(Semantics::WORKGROUP),
    };
}

named_enum! {
    /// How the values of two lanes combine. The bitwise ones also take booleans.
    #[non_exhaustive]
    pub enum Reduction {
        Add = "add",
        Mul = "mul",
        Min = "min",
        Max = "max",
        And = "and",
        Or = "or",
        Xor = "xor",
    }
}

named_enum! {
    /// Which lanes are combined.
    #[non_exhaustive]
    pub enum ScanMode {
        /// All active lanes.
        Reduce = "reduce",
        /// This one and those below.
        Inclusive = "inclusive",
        /// Those below.
        Exclusive = "exclusive",
        /// Those of this lane's cluster.
        Clustered = "clustered",
    }
}

/// A reduction or prefix operation across a subgroup.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SubgroupScan {
    /// How values combine.
    pub reduction: Reduction,
    /// Which lanes take part.
    pub mode: ScanMode,
}

named_enum! {
    /// Something that a ray query knows.
    #[non_exhaustive]
    pub enum RayQueryField {
        RayTMin = "ray_t_min",
        RayFlags = "ray_flags",
        WorldRayOrigin = "world_ray_origin",
        WorldRayDirection = "world_ray_direction",
        /// Candidate: 0 triangle, 1 box. Committed: 0 none, 1 triangle, 2 generated.
        Type = "type",
        T = "t",
        InstanceCustomIndex = "instance_custom_index",
        InstanceId = "instance_id",
        RecordOffset = "record_offset",
        GeometryIndex = "geometry_index",
        PrimitiveIndex = "primitive_index",
        Barycentrics = "barycentrics",
        FrontFace = "front_face",
        BoxOpaque = "box_opaque",
        ObjectRayOrigin = "object_ray_origin",
        ObjectRayDirection = "object_ray_direction",
        ObjectToWorld = "object_to_world",
        WorldToObject = "world_to_object",
        /// The corners of the triangle in object space, as the columns of a matrix.
        TriangleVertices = "triangle_vertices",
    }
}

impl RayQueryField {
    /// The field's type.
    pub const fn ty(self) -> TypeId {
        match self {
            Self::RayTMin | Self::T => TypeId::F32,
            Self::FrontFace | Self::BoxOpaque => TypeId::BOOL,
            Self::Barycentrics => TypeId::vector(Scalar::F32, 2),
            Self::WorldRayOrigin
            | Self::WorldRayDirection
            | Self::ObjectRayOrigin
            | Self::ObjectRayDirection => TypeId::vector(Scalar::F32, 3),
            Self::ObjectToWorld | Self::WorldToObject => TypeId::matrix(Scalar::F32, 4, 3),
            Self::TriangleVertices => TypeId::matrix(Scalar::F32, 3, 3),
            _ => TypeId::U32,
        }
    }
}
