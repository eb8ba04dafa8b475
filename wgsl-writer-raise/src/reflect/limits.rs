//! Warns where a shader passes a limit that every WebGPU device has at first. The host must ask for
//! more when it creates the device.

use orchil_core_backend::Warning;
use orchil_core_ir::{
    AddressSpace, Attributes, Builtin, Extent, FunctionId, ImageUsage, Module, Stage, Type,
};

use crate::features;
use crate::layout::{Rooms, round_up};

/// WebGPU's name for a limit, and its default.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Limit(&'static str, u64);

const GROUPS: Limit = Limit("maxBindGroups", 4);
const BINDINGS: Limit = Limit("maxBindingsPerBindGroup", 1000);
const TEXTURES: Limit = Limit("maxSampledTexturesPerShaderStage", 16);
const SAMPLERS: Limit = Limit("maxSamplersPerShaderStage", 16);
const STORAGE_TEXTURES: Limit = Limit("maxStorageTexturesPerShaderStage", 4);
const STORAGE_BUFFERS: Limit = Limit("maxStorageBuffersPerShaderStage", 8);
const UNIFORM_BUFFERS: Limit = Limit("maxUniformBuffersPerShaderStage", 12);
const UNIFORM_SIZE: Limit = Limit("maxUniformBufferBindingSize", 1 << 16);
const STORAGE_SIZE: Limit = Limit("maxStorageBufferBindingSize", 1 << 27);
const IMMEDIATE_SIZE: Limit = Limit("maxImmediateSize", 64);
const WORKGROUP_MEMORY: Limit = Limit("maxComputeWorkgroupStorageSize", 1 << 14);
const INVOCATIONS: Limit = Limit("maxComputeInvocationsPerWorkgroup", 256);
const AXES: [Limit; 3] = [
    Limit("maxComputeWorkgroupSizeX", 256),
    Limit("maxComputeWorkgroupSizeY", 256),
    Limit("maxComputeWorkgroupSizeZ", 64),
];
const ATTRIBUTES: Limit = Limit("maxVertexAttributes", 16);
const VARYINGS: Limit = Limit("maxInterStageShaderVariables", 16);
const COLORS: Limit = Limit("maxColorAttachments", 8);

/// How much a shader needs of each limit.
#[derive(Default)]
struct Needs(smallvec::SmallVec<[(Limit, u64); 12]>);

impl Needs {
    fn of(&mut self, limit: Limit) -> &mut u64 {
        let known = self.0.iter().position(|&(own, _)| own == limit);
        let index = known.unwrap_or_else(|| {
            self.0.push((limit, 0));
            self.0.len() - 1
        });
        &mut self.0[index].1
    }

    fn add(&mut self, limit: Limit, amount: u64) {
        let needed = self.of(limit);
        *needed = needed.saturating_add(amount);
    }

    fn at_least(&mut self, limit: Limit, amount: u64) {
        let needed = self.of(limit);
        *needed = amount.max(*needed);
    }

    fn variables(&mut self, module: &Module) {
        let mut rooms = Rooms::default();
        for var in module.module_vars() {
            let (ty, place) = (module.content_ty(var), module.attributes(var).binding);
            if let Some(place) = place {
                self.at_least(GROUPS, u64::from(place.set) + 1);
                self.at_least(BINDINGS, u64::from(place.binding) + 1);
            }
            let size = rooms.of(&module.types, ty).size;
            match (module.types[ty], module.space(var)) {
                (Type::Image(it), _) if it.usage == ImageUsage::Sampled => self.add(TEXTURES, 1),
                (Type::Image(_), _) => self.add(STORAGE_TEXTURES, 1),
                (Type::Sampler(_), _) => self.add(SAMPLERS, 1),
                (_, Some(AddressSpace::Private)) => {}
                (_, Some(AddressSpace::Workgroup)) => {
                    self.add(WORKGROUP_MEMORY, round_up(size, 16))
                }
                (_, Some(AddressSpace::Storage)) => {
                    self.add(STORAGE_BUFFERS, 1);
                    self.at_least(STORAGE_SIZE, size);
                }
                _ if place.is_none() => self.add(IMMEDIATE_SIZE, size),
                _ => {
                    self.add(UNIFORM_BUFFERS, 1);
                    self.at_least(UNIFORM_SIZE, size);
                }
            }
        }
    }

    fn locations<'a>(&mut self, limit: Limit, all: impl Iterator<Item = &'a Attributes>) {
        use Builtin::{ClipDistance, FrontFacing, PrimitiveId, SampleIndex, SampleMask};
        let (mut count, mut end) = (0, 0);
        for io in all {
            let takes_one = matches!(
                io.builtin,
                Some(ClipDistance | FrontFacing | PrimitiveId | SampleIndex | SampleMask)
            );
            count += u64::from(io.location.is_some() || (takes_one && limit == VARYINGS));
            end = end.max(io.location.map_or(0, |it| u64::from(it) + 1));
        }
        self.at_least(limit, end.max(count));
    }
}

pub(crate) fn warnings(
    module: &Module,
    entry: FunctionId,
) -> impl Iterator<Item = Warning> + use<> {
    let mut needs = Needs::default();
    needs.variables(module);
    let [incoming, outgoing] = match module[entry].stage() {
        Some(Stage::Vertex) => [ATTRIBUTES, VARYINGS],
        _ => [VARYINGS, COLORS],
    };
    needs.locations(incoming, features::inputs(module, entry));
    needs.locations(outgoing, features::outputs(module, entry));
    let entry_point = module[entry].entry_point.as_ref();
    if let Some(axes) = entry_point.and_then(|it| it.modes.workgroup_size) {
        let sizes = axes.map(|axis| Extent::fixed(axis).map_or(1, u64::from));
        needs.add(INVOCATIONS, sizes.into_iter().fold(1, u64::saturating_mul));
        (AXES.into_iter().zip(sizes)).for_each(|(limit, size)| needs.add(limit, size));
    }
    let passed = (needs.0.into_iter()).filter(|&(Limit(_, default), needed)| needed > default);
    passed.map(|(Limit(name, default), needed)| {
        let message = format!(
            "the shader needs a device whose `{name}` is at least {needed}; WebGPU's default is {default}"
        );
        Warning::new("webgpu-limit", message)
    })
}
