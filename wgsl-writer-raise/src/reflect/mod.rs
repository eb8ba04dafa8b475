//! What a host needs to make a pipeline. Keys and values that WebGPU has are spelt as it does, so
//! that they can be passed on unchanged.

pub(crate) mod limits;

use std::collections::BTreeSet;

use orchil_core_backend::{Details, Written};
use orchil_core_ir::{
    AddressSpace, Attributes, Builtin, Dimension, FunctionId, Image, ImageUsage, Module, Op,
    Opcode, SamplerKind, Scalar, Type, TypeId, ValueId,
};
use orchil_core_transform::text::Names;

use crate::layout::Rooms;
use crate::{builtins, dialect, features, formats};

/// A texture, and a sampler that it is used with.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Pair {
    texture: ValueId,
    sampler: ValueId,
}

pub(crate) fn describe(module: &Module, names: &Names, written: &mut Written) {
    let pairs = pairs(module);
    let mut rooms = Rooms::default();
    for resource in &mut written.resources {
        let var = resource.placement.variable;
        let element = (module.attributes(var)).dialect_value(&dialect::ARRAY_ELEMENT);
        resource.details = Details::new()
            .with("layout", layout_entry(module, var, &pairs, &mut rooms))
            .with("array_element", element);
    }
    let Some(entry) = module.entry_points().next() else {
        return;
    };
    let named = |pair: &Pair| {
        (Details::new().with("texture", names.value(pair.texture)))
            .with("sampler", names.value(pair.sampler))
    };
    let params = module.params(entry).iter().map(|&param| module.ty(param));
    let inputs = params.zip(features::inputs(module, entry));
    let returned = module[entry].return_type;
    let members = module.types.members(returned).iter().map(|it| it.ty);
    let outputs = (std::iter::once(returned).chain(members)).zip(features::outputs(module, entry));
    written.details = Details::new()
        .with("features", device_features(module, entry))
        .with("language_features", language_features(module, entry))
        .with("immediate_size", immediate_size(module, &mut rooms))
        .with("inputs", locations(module, inputs))
        .with("outputs", locations(module, outputs))
        .with("texture_samplers", Vec::from_iter(pairs.iter().map(named)));
}

/// The inputs or the outputs that have a location, as the WGSL declares them.
fn locations<'m>(
    module: &Module,
    all: impl Iterator<Item = (TypeId, &'m Attributes)>,
) -> Vec<Details> {
    let describe = |(ty, attributes): (TypeId, &Attributes)| {
        let details = Details::new()
            .with("location", attributes.location?)
            .with("type", module.type_text(ty))
            .with("interpolate", builtins::interpolation(attributes))
            .with("blend_source", attributes.blend_source);
        Some(details)
    };
    all.filter_map(describe).collect()
}

fn pairs(module: &Module) -> BTreeSet<Pair> {
    let variable = |handle| Some(module.operand(module.def(handle)?, 0));
    let is_sampler = |value| matches!(module.types[module.ty(value)], Type::Sampler(_));
    let pair = |inst| {
        let found = module
            .operands(inst)
            .windows(2)
            .find(|it| is_sampler(it[1]))?;
        Some(Pair {
            texture: variable(found[0])?,
            sampler: variable(found[1])?,
        })
    };
    let calls = module.find_codes(&[Opcode::Dialect]);
    calls.into_iter().filter_map(pair).collect()
}

fn image_of(module: &Module, var: ValueId) -> Option<Image> {
    module.types.as_image(module.content_ty(var))
}

/// A `GPUBindGroupLayoutEntry` without its binding and visibility.
fn layout_entry(
    module: &Module,
    var: ValueId,
    pairs: &BTreeSet<Pair>,
    rooms: &mut Rooms,
) -> Details {
    let (ty, own) = (module.content_ty(var), Details::new());
    let (kind, own) = match module.types[ty] {
        Type::Sampler(SamplerKind::Comparison) => ("sampler", own.with("type", "comparison")),
        Type::Sampler(_) => {
            let mut textures = (pairs.iter().filter(|pair| pair.sampler == var))
                .filter_map(|pair| image_of(module, pair.texture));
            let filters = textures.all(|image| image.scalar.is_float() && !image.depth);
            let kind = if filters {
                "filtering"
            } else {
                "non-filtering"
            };
            ("sampler", own.with("type", kind))
        }
        Type::Image(image) if image.usage == ImageUsage::Sampled => {
            let sample_type = match image.scalar {
                _ if image.depth => "depth",
                Scalar::I32 => "sint",
                Scalar::U32 => "uint",
                _ if pairs.iter().any(|pair| pair.texture == var) => "float",
                _ => "unfilterable-float",
            };
            let own = (own.with("sampleType", sample_type))
                .with("viewDimension", view_dimension(image))
                .with("multisampled", image.multisampled);
            ("texture", own)
        }
        Type::Image(image) => {
            let access = match image.usage {
                ImageUsage::Read => "read-only",
                ImageUsage::Write => "write-only",
                _ => "read-write",
            };
            let own = (own.with("access", access))
                .with("format", image.format.and_then(formats::name))
                .with("viewDimension", view_dimension(image));
            ("storageTexture", own)
        }
        _ => {
            let kind = match module.pointer(var) {
                Some(pointer) if pointer.access.can_write() => "storage",
                Some(pointer) if pointer.space == AddressSpace::Storage => "read-only-storage",
                _ => "uniform",
            };
            let size = rooms.of(&module.types, ty).size;
            (
                "buffer",
                own.with("type", kind).with("minBindingSize", size),
            )
        }
    };
    Details::new().with(kind, own)
}

fn view_dimension(image: Image) -> &'static str {
    match (image.dimension, image.arrayed) {
        (Dimension::D1, _) => "1d",
        (Dimension::D3, _) => "3d",
        (Dimension::Cube, false) => "cube",
        (Dimension::Cube, true) => "cube-array",
        (_, false) => "2d",
        (_, true) => "2d-array",
    }
}

fn images(module: &Module) -> impl Iterator<Item = Image> {
    (module.module_vars_in(AddressSpace::Handle)).filter_map(|var| image_of(module, var))
}

/// What `requestDevice` must ask for.
fn device_features(module: &Module, entry: FunctionId) -> Vec<&'static str> {
    let enabled = features::extensions(module, entry).map(|extension| extension.feature);
    let all = enabled.chain(images(module).filter_map(formats::feature));
    BTreeSet::from_iter(all).into_iter().collect()
}

/// What `wgslLanguageFeatures` must hold.
fn language_features(module: &Module, entry: FunctionId) -> Vec<&'static str> {
    let reads_storage = |it: Image| matches!(it.usage, ImageUsage::Read | ImageUsage::ReadWrite);
    let is_part = |&argument: &ValueId| {
        module.pointer(argument).is_some() && module.def_op(argument) == Some(Op::Access)
    };
    let passes_part = |call| module.operands(call).iter().any(is_part);
    let subgroup_ids = [Builtin::SubgroupId, Builtin::NumSubgroups];
    let all = [
        ("immediate_address_space", immediates(module).is_some()),
        (
            "readonly_and_readwrite_storage_textures",
            images(module).any(reads_storage),
        ),
        (
            "subgroup_id",
            features::has_builtin(module, entry, &subgroup_ids),
        ),
        (
            "unrestricted_pointer_parameters",
            !module.find_where(&[Opcode::Call], passes_part).is_empty(),
        ),
    ];
    let used = all.into_iter().filter(|&(_, is_used)| is_used);
    used.map(|(name, _)| name).collect()
}

fn immediates(module: &Module) -> Option<ValueId> {
    let mut all = module.module_vars_in(AddressSpace::PushConstant);
    all.find(|&var| module.attributes(var).binding.is_none())
}

fn immediate_size(module: &Module, rooms: &mut Rooms) -> u64 {
    immediates(module).map_or(0, |var| {
        rooms.of(&module.types, module.content_ty(var)).size
    })
}
