//! Entry points, and how they are run.

use std::ffi::c_char;

use orchil::reflection as rust;

use super::signed;
use crate::arena::Arena;

/// A stage of a pipeline.
#[derive(Clone, Copy, Default)]
#[repr(u32)]
pub enum Stage {
    #[default]
    Unknown,
    Vertex,
    TessControl,
    TessEvaluation,
    Geometry,
    Fragment,
    Compute,
    Task,
    Mesh,
    RayGeneration,
    Intersection,
    AnyHit,
    ClosestHit,
    Miss,
    Callable,
}
mirror!(orchil::Stage => Stage: Vertex TessControl TessEvaluation Geometry Fragment Compute Task Mesh
    RayGeneration Intersection AnyHit ClosestHit Miss Callable);

/// One entry point of a shader.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct EntryPoint {
    pub name: *const c_char,
    pub stage: Stage,
}

impl EntryPoint {
    pub(crate) fn new(arena: &Arena, it: &orchil::EntryPoint) -> Self {
        Self::named(arena, &it.name, it.stage)
    }

    pub(crate) fn named(arena: &Arena, name: &str, stage: orchil::Stage) -> Self {
        Self {
            name: arena.text(name),
            stage: stage.into(),
        }
    }
}

/// What it takes to run an entry point, besides its inputs and resources.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Execution {
    /// The invocations along x, y and z, with specialization constants at their values. All are 0
    /// for a stage without workgroups.
    pub workgroup_size: [u32; 3],
    /// For each axis, the id of the specialization constant that is its size.
    pub workgroup_size_ids: [i64; 3],
    pub modes: *const Modes,
    pub memory: *const Memory,
}

impl Execution {
    pub(crate) fn new(
        arena: &Arena,
        workgroup_size: Option<[u32; 3]>,
        workgroup_size_ids: [Option<u32>; 3],
        modes: &rust::Modes,
        memory: rust::Memory,
    ) -> Self {
        Self {
            workgroup_size: workgroup_size.unwrap_or_default(),
            workgroup_size_ids: workgroup_size_ids.map(signed),
            modes: arena.put(Modes::new(modes)),
            memory: arena.put(Memory::new(memory)),
        }
    }
}

/// A primitive, or a tessellation domain.
#[derive(Clone, Copy, Default)]
#[repr(u32)]
pub enum Primitive {
    #[default]
    None,
    Points,
    Lines,
    LinesAdjacency,
    LineStrip,
    Triangles,
    TrianglesAdjacency,
    TriangleStrip,
    Quads,
    Isolines,
}
mirror!(orchil::Primitive => Primitive: Points Lines LinesAdjacency LineStrip Triangles
    TrianglesAdjacency TriangleStrip Quads Isolines);

/// How the tessellator divides edges.
#[derive(Clone, Copy, Default)]
#[repr(u32)]
pub enum Spacing {
    #[default]
    None,
    Equal,
    FractionalEven,
    FractionalOdd,
}
mirror!(orchil::Spacing => Spacing: Equal FractionalEven FractionalOdd);

/// The order of the tessellator's vertices.
#[derive(Clone, Copy, Default)]
#[repr(u32)]
pub enum Winding {
    #[default]
    None,
    Clockwise,
    CounterClockwise,
}
mirror!(orchil::Winding => Winding: Clockwise CounterClockwise);

/// How a written depth relates to the interpolated one.
#[derive(Clone, Copy, Default)]
#[repr(u32)]
pub enum DepthMode {
    #[default]
    None,
    Greater,
    Less,
    Unchanged,
}
mirror!(orchil::DepthMode => DepthMode: Greater Less Unchanged);

/// Which fragments exclude each other from the critical section.
#[derive(Clone, Copy, Default)]
#[repr(u32)]
pub enum Interlock {
    #[default]
    None,
    PixelOrdered,
    PixelUnordered,
    SampleOrdered,
    SampleUnordered,
    ShadingRateOrdered,
    ShadingRateUnordered,
}
mirror!(orchil::Interlock => Interlock: PixelOrdered PixelUnordered SampleOrdered SampleUnordered
    ShadingRateOrdered ShadingRateUnordered);

/// How a workgroup forms quads for derivatives.
#[derive(Clone, Copy, Default)]
#[repr(u32)]
pub enum DerivativeGroup {
    #[default]
    None,
    Quads,
    Linear,
}
mirror!(orchil::DerivativeGroup => DerivativeGroup: Quads Linear);

/// The execution modes that an entry point states.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Modes {
    /// What a geometry shader takes, or the tessellation domain.
    pub input_primitive: Primitive,
    /// What a geometry or mesh shader makes.
    pub output_primitive: Primitive,
    /// The most vertices of a geometry or mesh shader, or the size of the output patch.
    pub output_vertices: i64,
    /// The most primitives of a mesh shader.
    pub output_primitives: i64,
    /// How often a geometry shader runs for each primitive.
    pub invocations: i64,
    pub spacing: Spacing,
    pub winding: Winding,
    pub point_mode: bool,
    pub early_fragment_tests: bool,
    pub post_depth_coverage: bool,
    pub depth: DepthMode,
    pub interlock: Interlock,
    pub derivative_group: DerivativeGroup,
}

impl Modes {
    fn new(it: &rust::Modes) -> Self {
        Self {
            input_primitive: it.input_primitive.map(Into::into).unwrap_or_default(),
            output_primitive: it.output_primitive.map(Into::into).unwrap_or_default(),
            output_vertices: signed(it.output_vertices),
            output_primitives: signed(it.output_primitives),
            invocations: signed(it.invocations),
            spacing: it.spacing.map(Into::into).unwrap_or_default(),
            winding: it.winding.map(Into::into).unwrap_or_default(),
            point_mode: it.point_mode,
            early_fragment_tests: it.early_fragment_tests,
            post_depth_coverage: it.post_depth_coverage,
            depth: it.depth.map(Into::into).unwrap_or_default(),
            interlock: it.interlock.map(Into::into).unwrap_or_default(),
            derivative_group: it.derivative_group.map(Into::into).unwrap_or_default(),
        }
    }
}

/// The bytes of what an entry point uses besides buffers.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Memory {
    pub workgroup: u64,
    pub task_payload: u64,
    pub ray_payload: u64,
    pub hit_attributes: u64,
    pub callable_data: u64,
}

impl Memory {
    fn new(it: rust::Memory) -> Self {
        Self {
            workgroup: it.workgroup,
            task_payload: it.task_payload,
            ray_payload: it.ray_payload,
            hit_attributes: it.hit_attributes,
            callable_data: it.callable_data,
        }
    }
}
