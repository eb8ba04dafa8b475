//! Splits a tessellation control shader into a patch-constant function and a hull shader.
//!
//! In Vulkan, all invocations of a patch write shared outputs and meet at barriers. In Direct3D,
//! one function returns a control point and another the patch's constants. So the outputs become
//! private, the shader is cut into phases at its barriers, and each function runs as much of the
//! patch as it needs, one invocation after another:
//!
//! ```text
//! main_patch_constants():              main(id):
//!     for i in 0..N: main_inner(i)         main_inner(id)
//!     for i in 0..N: main_phase1(i)        return the outputs of control point id
//!     return the patch's outputs
//! ```
//!
//! The hull shader stops after the last phase that writes control points. It runs earlier phases
//! for all invocations, and that one only for its own.

mod invocations;
mod phases;
mod side_effects;

use orchil_core_ir::{
    AddressSpace, Attributes, Builtin, DialectValue, FunctionId, Module, Op, ReferencedModuleVars,
    SideTable, Stage, TypeId, ValueId,
};
use orchil_core_transform::Error;
use orchil_core_transform::shader_io::{
    Direction, EntryInfo, Flattened, is_written, move_to_space,
};

use crate::dialect::signature::{PATCH_CONSTANTS, mode};

const PATCH_FUNCTION_SUFFIX: &str = "_patch_constants";

/// The name of the shader that an entry point is, or is one half of.
pub(super) fn shader_name(entry: &EntryInfo) -> &str {
    let stripped = entry.name.strip_suffix(PATCH_FUNCTION_SUFFIX);
    let stripped = stripped.filter(|_| mode(&entry.modes, &PATCH_CONSTANTS).is_some());
    stripped.unwrap_or(&entry.name)
}

struct Output {
    variable: ValueId,
    flattened: Flattened,
}

/// A private variable, of which each invocation has its own.
struct Private {
    variable: ValueId,
    ty: TypeId,
    initial: ValueId,
    /// The phases that reach it, in order.
    phases: Vec<usize>,
}

/// A tessellation control shader that has been cut into phases.
struct Patch {
    size: u32,
    /// Each takes the parameters of the shader.
    phases: Vec<FunctionId>,
    outputs: Vec<Output>,
    privates: Vec<Private>,
    /// The position of the invocation's index among the parameters.
    invocation: usize,
    /// The private flag that lets writes to memory through.
    may_write: Option<ValueId>,
}

pub(super) fn split(module: &mut Module, shader: FunctionId) -> Result<(), Error> {
    let Some(entry_point) = module[shader].entry_point.take() else {
        return Ok(());
    };
    let name = module[shader].name.clone();
    let invocation = invocation_parameter(module, shader);
    let phases = phases::split(module, shader)?;
    module[shader].name = format!("{name}_inner").into();

    let reached = ReferencedModuleVars::new(module, |_| true);
    let privates = privates(module, &reached, &phases);
    let outputs = outputs(module, &reached, &phases)?;
    let last = last_writer_of_control_points(module, &phases, &outputs);
    let may_write = side_effects::guard(module, &phases[..=last])?;
    for output in &outputs {
        move_to_space(module, output.variable, AddressSpace::Private);
    }
    let patch = Patch {
        size: entry_point.modes.output_vertices.unwrap_or(1),
        phases,
        outputs,
        privates,
        invocation,
        may_write,
    };

    let mut constants = entry_point.clone();
    constants.modes.dialect.push(DialectValue {
        attribute: &PATCH_CONSTANTS,
        value: 0,
    });
    patch.add_function(
        module,
        format!("{name}{PATCH_FUNCTION_SUFFIX}"),
        constants,
        None,
    );
    patch.add_function(module, name.into(), entry_point, Some(last));
    for param in module.params(shader).to_vec() {
        module.clear_attributes(param);
    }
    Ok(())
}

/// The position of the parameter for the invocation's index. A hull shader must have one.
fn invocation_parameter(module: &mut Module, shader: FunctionId) -> usize {
    let builtin = Builtin::InvocationId;
    let is_it = |&param: &ValueId| module.attributes(param).builtin == Some(builtin);
    module
        .params(shader)
        .iter()
        .position(is_it)
        .unwrap_or_else(|| {
            let param = module.add_param(shader, TypeId::U32);
            module.set_name(param, builtin.name());
            module.set_attributes(param, Attributes::builtin(builtin));
            module.params(shader).len() - 1
        })
}

/// A module-scope variable that some phases reach.
struct Reached {
    variable: ValueId,
    ty: TypeId,
    phases: Vec<usize>,
}

/// The variables of one address space that the phases reach.
fn reached_in(
    module: &Module,
    reached: &ReferencedModuleVars,
    phases: &[FunctionId],
    space: AddressSpace,
) -> Vec<Reached> {
    let mut reaching = SideTable::<ValueId, Vec<usize>>::new();
    for (index, &phase) in phases.iter().enumerate() {
        for &variable in reached.of(phase) {
            reaching[variable].push(index);
        }
    }
    let in_space = module.module_vars().filter_map(|variable| {
        let pointer = module.pointer(variable).filter(|one| one.space == space)?;
        let phases = std::mem::take(&mut reaching[variable]);
        (!phases.is_empty()).then(|| Reached {
            variable,
            ty: module.types.plain(pointer.pointee),
            phases,
        })
    });
    in_space.collect()
}

fn privates(
    module: &mut Module,
    reached: &ReferencedModuleVars,
    phases: &[FunctionId],
) -> Vec<Private> {
    let mut privates = Vec::new();
    for found in reached_in(module, reached, phases, AddressSpace::Private) {
        let Reached {
            variable,
            ty,
            phases,
        } = found;
        if is_written(module, variable) && module.types.is_data(ty) {
            let initial =
                (module.def(variable)).and_then(|one| module.operands(one).first().copied());
            privates.push(Private {
                variable,
                ty,
                initial: initial.unwrap_or_else(|| module.zero(ty)),
                phases,
            });
        }
    }
    privates
}

fn outputs(
    module: &Module,
    reached: &ReferencedModuleVars,
    phases: &[FunctionId],
) -> Result<Vec<Output>, Error> {
    let variables = reached_in(module, reached, phases, AddressSpace::Output).into_iter();
    variables
        .map(|Reached { variable, ty, .. }| {
            let (name, attributes) = (module.name(variable), module.attributes(variable));
            let (stage, direction) = (Stage::TessControl, Direction::Output);
            Ok(Output {
                variable,
                flattened: Flattened::in_stage(
                    &module.types,
                    stage,
                    direction,
                    name,
                    ty,
                    attributes,
                )?,
            })
        })
        .collect()
}

fn last_writer_of_control_points(
    module: &Module,
    phases: &[FunctionId],
    outputs: &[Output],
) -> usize {
    let mut writes = SideTable::<FunctionId, bool>::new();
    let per_vertex = outputs
        .iter()
        .filter(|one| one.flattened.vertices().is_some());
    for user in per_vertex.flat_map(|one| module.final_uses(one.variable)) {
        if let Some(function) = module.function_of(user.inst) {
            writes[function] |= module.op(user.inst) != Op::Load;
        }
    }
    let callees = module.callees();
    for function in module.reached_from(phases) {
        writes[function] |= callees[function].iter().any(|&callee| writes[callee]);
    }
    phases.iter().rposition(|&phase| writes[phase]).unwrap_or(0)
}
