//! The optional parts of WGSL that a raised module uses.

use orchil_core_ir::{Attributes, Builtin, FunctionId, Module, Opcode, Scalar, SideTable, TypeId};

/// What a shader turns on with `enable`.
#[derive(Clone, Copy)]
pub(crate) struct Extension {
    /// The word after `enable`.
    pub(crate) directive: &'static str,
    /// The name under which the device must be asked for it.
    pub(crate) feature: &'static str,
    is_used: fn(&Module, FunctionId) -> bool,
}

const EXTENSIONS: &[Extension] = &[
    Extension {
        directive: "f16",
        feature: "shader-f16",
        is_used: |module, _| uses_scalars(module, &[Scalar::F16]).is_some(),
    },
    Extension {
        directive: "subgroups",
        feature: "subgroups",
        is_used: |module, entry| {
            use Builtin::{NumSubgroups, SubgroupId, SubgroupInvocationId, SubgroupSize};
            let builtins = [NumSubgroups, SubgroupId, SubgroupInvocationId, SubgroupSize];
            module.has_any(SUBGROUP_OPS) || has_builtin(module, entry, &builtins)
        },
    },
    Extension {
        directive: "clip_distances",
        feature: "clip-distances",
        is_used: |module, entry| has_builtin(module, entry, &[Builtin::ClipDistance]),
    },
    Extension {
        directive: "dual_source_blending",
        feature: "dual-source-blending",
        is_used: |module, entry| interface(module, entry).any(|io| io.blend_source.is_some()),
    },
    Extension {
        directive: "primitive_index",
        feature: "primitive-index",
        is_used: |module, entry| has_builtin(module, entry, &[Builtin::PrimitiveId]),
    },
];

/// The subgroup ops that WGSL has.
pub(crate) const SUBGROUP_OPS: &[Opcode] = &[
    Opcode::SubgroupElect,
    Opcode::SubgroupAll,
    Opcode::SubgroupAny,
    Opcode::SubgroupBallot,
    Opcode::SubgroupBroadcast,
    Opcode::SubgroupBroadcastFirst,
    Opcode::SubgroupShuffle,
    Opcode::SubgroupShuffleXor,
    Opcode::SubgroupShuffleUp,
    Opcode::SubgroupShuffleDown,
    Opcode::SubgroupScan,
    Opcode::QuadBroadcast,
    Opcode::QuadSwapX,
    Opcode::QuadSwapY,
    Opcode::QuadSwapDiagonal,
];

pub(crate) fn extensions(module: &Module, entry: FunctionId) -> impl Iterator<Item = Extension> {
    let all = EXTENSIONS.iter().copied();
    all.filter(move |extension| (extension.is_used)(module, entry))
}

/// The attributes of each output of a raised entry point.
pub(crate) fn outputs(module: &Module, entry: FunctionId) -> impl Iterator<Item = &Attributes> {
    let returned = module[entry].entry_point.iter().map(|it| &it.output);
    returned.flat_map(|whole| std::iter::once(whole).chain(&whole.members))
}

/// The attributes of each input of a raised entry point.
pub(crate) fn inputs(module: &Module, entry: FunctionId) -> impl Iterator<Item = &Attributes> {
    (module.params(entry).iter()).map(|&param| module.attributes(param))
}

fn interface(module: &Module, entry: FunctionId) -> impl Iterator<Item = &Attributes> {
    inputs(module, entry).chain(outputs(module, entry))
}

pub(crate) fn has_builtin(module: &Module, entry: FunctionId, builtins: &[Builtin]) -> bool {
    interface(module, entry).any(|io| io.builtin.is_some_and(|it| builtins.contains(&it)))
}

/// The types that live values have or hold.
pub(crate) fn used_types(module: &Module) -> impl Iterator<Item = TypeId> + use<> {
    let mut is_used = SideTable::with_len(module.types.count());
    module.mark_value_types(&mut is_used);
    for function in module.functions() {
        is_used[module[function].return_type] = true;
    }
    module.types.mark_parts(&mut is_used);
    module.types.ids().filter(move |&ty| is_used[ty])
}

/// A used type whose components are one of these scalars.
pub(crate) fn uses_scalars(module: &Module, scalars: &[Scalar]) -> Option<TypeId> {
    if !module.may_compute_with(scalars) && !module.types.holds_any(scalars) {
        return None;
    }
    used_types(module).find(|&ty| (module.types.scalar(ty)).is_some_and(|it| scalars.contains(&it)))
}
