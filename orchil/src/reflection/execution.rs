//! How an entry point runs: its modes, its workgroup size and the memory that it needs.

use std::borrow::Cow;

use orchil_core_ir::{AddressSpace, Extent, ModeFlags, Module, Opcode};
use orchil_core_transform::specialize;

use super::records;
use crate::{DepthMode, DerivativeGroup, Interlock, Primitive, Spacing, Winding};

records! {
    /// The execution modes that an entry point states. Linked stages and options do not change them.
    #[derive(Default)]
    #[cfg_attr(feature = "json", serde(default))]
    pub struct Modes {
        /// What a geometry shader takes, or the tessellation domain.
        #[cfg_attr(feature = "json", serde(with = "super::json::named"))]
        pub input_primitive: Option<Primitive>,
        /// What a geometry or mesh shader makes.
        #[cfg_attr(feature = "json", serde(with = "super::json::named"))]
        pub output_primitive: Option<Primitive>,
        /// The most vertices of a geometry or mesh shader, or the size of the output patch.
        pub output_vertices: Option<u32>,
        /// The most primitives of a mesh shader.
        pub output_primitives: Option<u32>,
        /// How often a geometry shader runs for each primitive.
        pub invocations: Option<u32>,
        /// How the tessellator divides edges.
        #[cfg_attr(feature = "json", serde(with = "super::json::named"))]
        pub spacing: Option<Spacing>,
        /// The order of the tessellator's vertices.
        #[cfg_attr(feature = "json", serde(with = "super::json::named"))]
        pub winding: Option<Winding>,
        /// Whether the tessellator makes points.
        pub point_mode: bool,
        /// Whether depth and stencil are tested before the shader runs.
        pub early_fragment_tests: bool,
        /// Whether the input sample mask shows the coverage after those tests.
        pub post_depth_coverage: bool,
        /// How the depth that it writes relates to the interpolated one.
        #[cfg_attr(feature = "json", serde(with = "super::json::named"))]
        pub depth: Option<DepthMode>,
        /// Which fragments exclude each other from the critical section.
        #[cfg_attr(feature = "json", serde(with = "super::json::named"))]
        pub interlock: Option<Interlock>,
        /// How a workgroup forms quads for derivatives.
        #[cfg_attr(feature = "json", serde(with = "super::json::named"))]
        pub derivative_group: Option<DerivativeGroup>,
    }

    /// The bytes of what an entry point uses besides buffers. Each scalar is aligned to its own
    /// size, and a boolean takes four bytes.
    #[derive(Copy, Default)]
    #[cfg_attr(feature = "json", serde(default))]
    pub struct Memory {
        /// All its workgroup variables together.
        pub workgroup: u64,
        /// What a task shader passes to mesh shaders.
        pub task_payload: u64,
        /// The largest ray payload that it receives or traces with.
        pub ray_payload: u64,
        /// The attributes of a hit.
        pub hit_attributes: u64,
        /// The largest data that it receives as a callable shader, or passes to one.
        pub callable_data: u64,
    }
}

pub(super) struct Execution {
    pub(super) workgroup_size: Option<[u32; 3]>,
    pub(super) modes: Modes,
    pub(super) memory: Memory,
}

impl Execution {
    /// That of a module's one entry point, with open constants at their defaults.
    pub(super) fn of(module: &Module) -> Self {
        let module = &*at_defaults(module);
        let entry = module.entry_points().next();
        let entry = entry.and_then(|it| module[it].entry_point.as_ref());
        let stated = entry.map(|it| it.modes.clone()).unwrap_or_default();
        let workgroup_size = stated.workgroup_size.and_then(|axes| {
            let [x, y, z] = axes.map(Extent::fixed);
            Some([x?, y?, z?])
        });
        Self {
            workgroup_size,
            modes: modes(&stated),
            memory: memory(module),
        }
    }
}

/// The module with every length and size fixed. They stay open if the defaults make no valid
/// shader, which is right as long as the pipeline sets other values.
pub(super) fn at_defaults(module: &Module) -> Cow<'_, Module> {
    if module.has(Opcode::Extent) {
        let mut fixed = module.clone();
        if specialize::run(&mut fixed, &specialize::Options::default()).is_ok() {
            return Cow::Owned(fixed);
        }
    }
    Cow::Borrowed(module)
}

fn modes(stated: &orchil_core_ir::Modes) -> Modes {
    Modes {
        input_primitive: stated.input_primitive,
        output_primitive: stated.output_primitive,
        output_vertices: stated.output_vertices,
        output_primitives: stated.output_primitives,
        invocations: stated.invocations,
        spacing: stated.spacing,
        winding: stated.winding,
        point_mode: stated.flags.contains(ModeFlags::POINT_MODE),
        early_fragment_tests: stated.flags.contains(ModeFlags::EARLY_FRAGMENT_TESTS),
        post_depth_coverage: stated.flags.contains(ModeFlags::POST_DEPTH_COVERAGE),
        depth: stated.depth,
        interlock: stated.interlock,
        derivative_group: stated.derivative_group,
    }
}

fn memory(module: &Module) -> Memory {
    let mut memory = Memory::default();
    for variable in module.module_vars() {
        let Some(pointer) = module.pointer(variable) else {
            continue;
        };
        let (size, align) = (
            module.types.size(pointer.pointee),
            module.types.align(pointer.pointee),
        );
        let aligned = |bytes: u64| {
            bytes
                .checked_next_multiple_of(align.into())
                .unwrap_or(bytes)
        };
        let size = aligned(size);
        // What a shader receives has its size whether or not the shader looks at it.
        let largest = match (pointer.space, module.is_used(variable)) {
            (AddressSpace::Workgroup, true) => {
                memory.workgroup = aligned(memory.workgroup).saturating_add(size);
                continue;
            }
            (AddressSpace::TaskPayload, _) => &mut memory.task_payload,
            (AddressSpace::RayPayload, true) | (AddressSpace::IncomingRayPayload, _) => {
                &mut memory.ray_payload
            }
            (AddressSpace::HitAttribute, _) => &mut memory.hit_attributes,
            (AddressSpace::CallableData, true) | (AddressSpace::IncomingCallableData, _) => {
                &mut memory.callable_data
            }
            _ => continue,
        };
        *largest = size.max(*largest);
    }
    memory
}
