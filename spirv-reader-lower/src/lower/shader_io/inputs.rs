//! Input variables become parameters of the functions that use them, and of their callers.

use orchil_core_ir::{
    AttributeFlags, Builder, Builtin, InstFlags, Module, Op, Opcode, Position, SideTable, TypeId,
    ValueId, ValueKind,
};
use orchil_core_transform::Error;
use orchil_core_transform::shader_io::{Flattened, pass_down, read_as_value};

use super::unread_inputs::Declared;

const INTERPOLATION: &[Opcode] = &[
    Opcode::InterpolateAtCentroid,
    Opcode::InterpolateAtSample,
    Opcode::InterpolateAtOffset,
];

pub(super) fn lower(module: &mut Module, variables: &[ValueId]) -> Result<(), Error> {
    let is_interpolated = interpolated_variables(module)?;
    let declared = Declared::of(module);
    for &variable in variables {
        if is_interpolated[variable] || is_volatile(module, variable) {
            continue;
        }
        read_as_value(module, variable)?;
        resolve_attributes(module, variable)?;
        let is_sample_mask = module.attributes(variable).builtin == Some(Builtin::SampleMask);
        let params = pass_down(module, variable);
        declared.add_unread(module, variable, &params);
        if let [others @ .., last] = &params[..] {
            for &param in others {
                module.set_attributes(param, module.attributes(variable).clone());
            }
            module.move_attributes(variable, *last);
        }
        for &param in params.iter().filter(|_| is_sample_mask) {
            narrow_sample_mask(module, param);
        }
        if let Some(declaration) = module.def(variable) {
            module.destroy(declaration);
        }
        Error::check_growth(module)?;
    }
    declared.keep_sample_rate(module);
    Ok(())
}

fn interpolated_variables(module: &Module) -> Result<SideTable<ValueId, bool>, Error> {
    let mut is_interpolated = SideTable::new();
    for inst in module.find_codes(INTERPOLATION) {
        let root = module.root_of(module.operand(inst, 0));
        if !module.is_module_scope(root) {
            return Err(Error::unsupported(
                "interpolating an input that was passed as a pointer",
                "inline the function, as `spirv-opt -O` does",
            )
            .at(module, inst));
        }
        is_interpolated[root] = true;
    }
    Ok(is_interpolated)
}

/// Whether an input can change while the shader runs.
fn is_volatile(module: &Module, variable: ValueId) -> bool {
    let attributes = module.attributes(variable);
    let Some(builtin) = attributes.builtin else {
        return false;
    };
    let mut uses = module.uses(variable);
    module.is_used(variable)
        && (attributes.flags.contains(AttributeFlags::VOLATILE)
            || builtin == Builtin::RayTMax && module.has(Opcode::ReportIntersection)
            || uses.any(|user| module.flags(user.inst).contains(InstFlags::VOLATILE)))
}

/// States the locations and interpolation of a struct on each of its members.
fn resolve_attributes(module: &mut Module, value: ValueId) -> Result<(), Error> {
    let types = &module.types;
    let ty = types.innermost(module.ty(value));
    if types.as_struct(ty).is_none() {
        return Ok(());
    }
    let own = module.attributes(value);
    let mut resolved = Flattened::new(types, None, ty, own)?.attributes(types);
    // These say that the pipeline sees one variable.
    resolved.location = own.location;
    resolved.flags |= own.flags & AttributeFlags::BLOCK;
    match ty == module.ty(value) {
        true => module.set_attributes(value, resolved),
        // An array keeps its own attributes, which say what its elements stand for.
        false => module.attributes_mut(value).members = resolved.members,
    }
    Ok(())
}

/// Makes an entry point's sample mask a `u32`, and rebuilds the array at the top of the function.
fn narrow_sample_mask(module: &mut Module, param: ValueId) {
    let ty = module.ty(param);
    let (Some(array), ValueKind::Param(body)) = (module.types.as_array(ty), module.kind(param))
    else {
        return;
    };
    let users = module.uses_vec(param);
    module.set_ty(param, TypeId::U32);
    let b = &mut Builder::new(module, Position::Start(body));
    let first = b.bitcast(array.element, param);
    let whole = match array.length.fixed() {
        Some(1) => b.typed(Op::Construct, ty, &[first]),
        _ => {
            let zero = b.module.zero(ty);
            b.insert(zero, first, [0u32])
        }
    };
    for user in users {
        module.set_operand(user.inst, user.index, whole);
    }
}
