//! Entry points: stages and execution modes.

use bitflags::bitflags;
use orchil_core_type::{Extent, named_enum};

use crate::{Attributes, DialectValue};

named_enum! {
    /// A pipeline stage.
    #[non_exhaustive]
    pub enum Stage {
        Vertex = "vertex",
        TessControl = "tess_control",
        TessEvaluation = "tess_evaluation",
        Geometry = "geometry",
        Fragment = "fragment",
        Compute = "compute",
        Task = "task",
        Mesh = "mesh",
        RayGeneration = "ray_generation",
        Intersection = "intersection",
        AnyHit = "any_hit",
        ClosestHit = "closest_hit",
        Miss = "miss",
        Callable = "callable",
    }
}

impl Stage {
    /// Whether its invocations run in workgroups.
    pub const fn has_workgroups(self) -> bool {
        matches!(self, Self::Compute | Self::Task | Self::Mesh)
    }

    /// Whether it belongs to a ray tracing pipeline.
    pub const fn is_ray_tracing(self) -> bool {
        matches!(
            self,
            Self::RayGeneration
                | Self::Intersection
                | Self::AnyHit
                | Self::ClosestHit
                | Self::Miss
                | Self::Callable
        )
    }
}

named_enum! {
    /// What a stage takes or makes, or a tessellation domain.
    #[non_exhaustive]
    pub enum Primitive {
        Points = "points",
        Lines = "lines",
        LinesAdjacency = "lines_adjacency",
        LineStrip = "line_strip",
        Triangles = "triangles",
        TrianglesAdjacency = "triangles_adjacency",
        TriangleStrip = "triangle_strip",
        Quads = "quads",
        Isolines = "isolines",
    }
}

named_enum! {
    /// How a tessellator divides edges.
    #[non_exhaustive]
    pub enum Spacing {
        Equal = "equal",
        FractionalEven = "fractional_even",
        FractionalOdd = "fractional_odd",
    }
}

named_enum! {
    /// The order of a tessellator's vertices.
    #[non_exhaustive]
    pub enum Winding {
        Clockwise = "clockwise",
        CounterClockwise = "counter_clockwise",
    }
}

named_enum! {
    /// How a written depth relates to the interpolated one.
    #[non_exhaustive]
    pub enum DepthMode {
        Greater = "greater",
        Less = "less",
        Unchanged = "unchanged",
    }
}

named_enum! {
    /// Which fragments exclude each other from the critical section.
    #[non_exhaustive]
    pub enum Interlock {
        PixelOrdered = "pixel_ordered",
        PixelUnordered = "pixel_unordered",
        SampleOrdered = "sample_ordered",
        SampleUnordered = "sample_unordered",
        ShadingRateOrdered = "shading_rate_ordered",
        ShadingRateUnordered = "shading_rate_unordered",
    }
}

named_enum! {
    /// Which invocations of a workgroup form a quad.
    #[non_exhaustive]
    pub enum DerivativeGroup {
        Quads = "quads",
        Linear = "linear",
    }
}

bitflags! {
    /// Execution modes that are either on or off.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct ModeFlags: u32 {
        /// Depth and stencil are tested before the shader runs.
        const EARLY_FRAGMENT_TESTS = 1;
        /// The input sample mask shows the coverage after those tests.
        const POST_DEPTH_COVERAGE = 1 << 1;
        /// The tessellator makes points.
        const POINT_MODE = 1 << 2;
        /// Invocations reconverge as early as they can.
        const MAXIMAL_RECONVERGENCE = 1 << 3;
        /// Uniform control flow within a subgroup reconverges.
        const SUBGROUP_UNIFORM_CONTROL_FLOW = 1 << 4;
        /// Derivatives are defined wherever a whole quad is active.
        const QUAD_DERIVATIVES = 1 << 5;
        /// Helper invocations fill every quad.
        const REQUIRE_FULL_QUADS = 1 << 6;
        /// Each `precise` instruction also respects NaNs, infinities and the sign of zero.
        const PRECISE_SPECIAL_FLOATS = 1 << 7;
        /// Outputs that have an offset are captured by transform feedback.
        const TRANSFORM_FEEDBACK = 1 << 15;
        /// Ops on 16-bit floats keep subnormal values.
        const DENORM_PRESERVE_16 = 1 << 16;
        /// Ops on 32-bit floats keep subnormal values.
        const DENORM_PRESERVE_32 = 1 << 17;
        /// Ops on 64-bit floats keep subnormal values.
        const DENORM_PRESERVE_64 = 1 << 18;
        /// Ops on 16-bit floats flush subnormal values to zero.
        const DENORM_FLUSH_16 = 1 << 19;
        /// Ops on 32-bit floats flush subnormal values to zero.
        const DENORM_FLUSH_32 = 1 << 20;
        /// Ops on 64-bit floats flush subnormal values to zero.
        const DENORM_FLUSH_64 = 1 << 21;
        /// Ops on 16-bit floats respect NaNs, infinities and the sign of zero.
        const SPECIAL_FLOATS_16 = 1 << 22;
        /// Ops on 32-bit floats respect NaNs, infinities and the sign of zero.
        const SPECIAL_FLOATS_32 = 1 << 23;
        /// Ops on 64-bit floats respect NaNs, infinities and the sign of zero.
        const SPECIAL_FLOATS_64 = 1 << 24;
        /// Ops on 16-bit floats round to the nearest, and ties to even.
        const ROUND_TO_EVEN_16 = 1 << 25;
        /// Ops on 32-bit floats round to the nearest, and ties to even.
        const ROUND_TO_EVEN_32 = 1 << 26;
        /// Ops on 64-bit floats round to the nearest, and ties to even.
        const ROUND_TO_EVEN_64 = 1 << 27;
        /// Ops on 16-bit floats round toward zero.
        const ROUND_TO_ZERO_16 = 1 << 28;
        /// Ops on 32-bit floats round toward zero.
        const ROUND_TO_ZERO_32 = 1 << 29;
        /// Ops on 64-bit floats round toward zero.
        const ROUND_TO_ZERO_64 = 1 << 30;
    }
}

/// The execution modes of an entry point. Each is absent where the source does not state it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Modes {
    /// The invocations of a workgroup along x, y and z.
    pub workgroup_size: Option<[Extent; 3]>,
    /// A geometry shader's input, or the tessellation domain.
    pub input_primitive: Option<Primitive>,
    /// A geometry or mesh shader's output.
    pub output_primitive: Option<Primitive>,
    /// The most vertices output, or the size of the output patch.
    pub output_vertices: Option<u32>,
    /// The most primitives that a mesh shader outputs.
    pub output_primitives: Option<u32>,
    /// How often a geometry shader runs for each primitive.
    pub invocations: Option<u32>,
    /// The tessellator's spacing.
    pub spacing: Option<Spacing>,
    /// The tessellator's vertex order.
    pub winding: Option<Winding>,
    /// The promise about written depth.
    pub depth: Option<DepthMode>,
    /// The kind of fragment interlock.
    pub interlock: Option<Interlock>,
    /// How a workgroup forms quads.
    pub derivative_group: Option<DerivativeGroup>,
    /// The modes without a value.
    pub flags: ModeFlags,
    /// Modes that dialects declare.
    pub dialect: Vec<DialectValue>,
}

/// What makes a function an entry point. Its parameters' attributes are those of their values.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct EntryPoint {
    /// The stage.
    pub stage: Stage,
    /// The execution modes.
    pub modes: Modes,
    /// The attributes of the return value.
    pub output: Attributes,
}

impl EntryPoint {
    /// An entry point without modes.
    pub fn new(stage: Stage) -> Self {
        Self {
            stage,
            modes: Modes::default(),
            output: Attributes::default(),
        }
    }
}
