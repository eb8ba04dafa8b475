//! Refuses the features that a backend must opt in to. Most targets lack them, and a backend that
//! does not know of one would drop it in silence.

use bitflags::bitflags;
use orchil_core_ir::{
    AddressSpace, AttributeFlags, Builtin, Culprit, FloatControl, FunctionId, ModeFlags, Module,
    Op, Opcode, RayQueryField,
};

use super::{EntryInfo, ShaderIoBackendState};
use crate::{Error, find_cooperative_matrix};

bitflags! {
    /// What a shader may use only if its backend says that it can be written.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Features: u32 {
        /// The mode of that name, and the `xfb` attributes of outputs.
        const TRANSFORM_FEEDBACK = 1;
        /// The corners of a hit triangle, as a builtin or from a ray query.
        const POSITION_FETCH = 1 << 1;
        /// Workgroup variables that have a layout, and overlap.
        const WORKGROUP_BLOCKS = 1 << 2;
        /// That type, and the ops on it.
        const COOPERATIVE_MATRICES = 1 << 3;
    }
}

struct Row {
    feature: Features,
    name: &'static str,
    advice: &'static str,
    /// Finds where an entry point uses it.
    find: fn(&Module, FunctionId) -> Option<Culprit>,
}

const ROWS: &[Row] = &[
    Row {
        feature: Features::TRANSFORM_FEEDBACK,
        name: "transform feedback",
        advice: "remove the xfb qualifiers, and set up stream output in the application",
        find: transform_feedback,
    },
    Row {
        feature: Features::POSITION_FETCH,
        name: "ray tracing position fetch",
        advice: "read the positions from a vertex buffer",
        find: position_fetch,
    },
    Row {
        feature: Features::WORKGROUP_BLOCKS,
        name: "a workgroup block that overlaps another",
        advice: "declare one shared array, and convert its elements with bit casts",
        find: workgroup_block,
    },
    Row {
        feature: Features::COOPERATIVE_MATRICES,
        name: "a cooperative matrix",
        advice: "compile a variant that multiplies with ordinary or subgroup arithmetic",
        find: |module, _| find_cooperative_matrix(module).map(Culprit::from),
    },
];

/// Fails if the entry point `function` uses something that its backend has not opted in to.
pub(super) fn check(
    module: &Module,
    function: FunctionId,
    entry: &EntryInfo,
    state: &dyn ShaderIoBackendState,
) -> Result<(), Error> {
    for row in ROWS
        .iter()
        .filter(|row| !state.features().contains(row.feature))
    {
        if let Some(culprit) = (row.find)(module, function) {
            return Err(Error::unsupported(row.name, row.advice).at(module, culprit));
        }
    }
    let mut unmet = FloatControl::among(entry.modes.flags - state.float_controls());
    match unmet.find(|&(_, scalar)| module.may_compute_with(&[scalar])) {
        Some((rule, scalar)) => Err(Error::unsupported(
            format!(
                "the float control `{rule}` for {}-bit floats",
                scalar.bits()
            ),
            "this target cannot promise it, so compile the shader without it",
        )
        .at(module, function)),
        None => Ok(()),
    }
}

fn transform_feedback(module: &Module, function: FunctionId) -> Option<Culprit> {
    let modes = module[function].entry_point.as_ref()?.modes.flags;
    (modes.contains(ModeFlags::TRANSFORM_FEEDBACK)).then_some(function.into())
}

fn position_fetch(module: &Module, function: FunctionId) -> Option<Culprit> {
    const FIELD: RayQueryField = RayQueryField::TriangleVertices;
    const QUERIES: &[Opcode] = &[Opcode::RayQueryCandidate, Opcode::RayQueryCommitted];
    let fetches = |inst| {
        matches!(
            module.op(inst),
            Op::RayQueryCandidate(FIELD) | Op::RayQueryCommitted(FIELD)
        )
    };
    if module.has_any(QUERIES)
        && let Some(&query) = module.find_where(QUERIES, fetches).first()
    {
        return Some(query.into());
    }
    module[function]
        .stage()
        .filter(|stage| stage.is_ray_tracing())?;
    let mut inputs = (module.params(function).iter().copied()).chain(module.module_vars());
    let input = inputs.find(|&it| module.attributes(it).builtin == Some(Builtin::TriangleVertices));
    input.map(Culprit::from)
}

fn workgroup_block(module: &Module, _: FunctionId) -> Option<Culprit> {
    let mut shared = module.module_vars_in(AddressSpace::Workgroup);
    let is_block = |&var: &_| {
        module.is_used(var) && module.attributes(var).flags.contains(AttributeFlags::BLOCK)
    };
    shared.find(is_block).map(Culprit::from)
}
