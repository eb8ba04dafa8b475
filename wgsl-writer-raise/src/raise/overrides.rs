//! Fixes the specialization constants that cannot be `override`s, at their defaults.
//!
//! ```text
//! %n:u32 = override 4u [@spec_id(0)]
//! extent<0> %n
//! %list:ptr<private, array<f32, extent(0)>> = var     =>     %list:ptr<private, array<f32, 4>> = var
//! ```
//!
//! An override may decide the workgroup size, and the length of a workgroup variable that is an array.

use orchil_core_backend::Warning;
use orchil_core_ir::{
    AddressSpace, Class, Extent, ExtentKey, InstId, Module, Op, Opcode, Scalar, TypeId, ValueId,
};
use orchil_core_transform::Error;
use orchil_core_transform::specialize::{self, Scope};
use rustc_hash::{FxHashMap, FxHashSet};

use super::special_floats::is_non_finite;
use crate::features::used_types;

const MAX_ID: u32 = u16::MAX as u32;

pub(super) fn run(module: &mut Module, warnings: &mut Vec<Warning>) -> Result<(), Error> {
    if !module.has(Opcode::Override) {
        return Ok(());
    }
    let mut by_id = FxHashMap::default();
    for inst in module.find_codes(&[Opcode::Override]) {
        settle(module, inst, &mut by_id, warnings);
    }
    for inst in behind_fixed_extents(module) {
        if module.op(inst) == Op::Override {
            let reason = "it decides a size that WGSL needs to know when it compiles the shader";
            fix(module, inst, reason, warnings);
        }
    }
    specialize::run(module, &specialize::Options::new(Vec::new(), Scope::Given))
}

/// Deals with a default, a type or an id that WGSL does not allow.
fn settle(
    module: &mut Module,
    inst: InstId,
    by_id: &mut FxHashMap<u32, ValueId>,
    warnings: &mut Vec<Warning>,
) {
    let (Some(value), default) = (module.result(inst), module.operand(inst, 0)) else {
        return;
    };
    if is_non_finite(module, default) {
        return fix(module, inst, "its default is not finite", warnings);
    }
    if !module.is_used(value) && module.ty(value).as_scalar().map(Scalar::bits) == Some(64) {
        return module.destroy(inst);
    }
    let Some(id) = module.attributes(value).spec_id else {
        return;
    };
    let first = *by_id.entry(id).or_insert(value);
    let first_default = module.def(first).map(|def| module.operand(def, 0));
    if id > MAX_ID {
        fix(module, inst, "WGSL's ids end at 65535", warnings);
    } else if first != value && first_default == Some(default) {
        module.replace_inst(inst, first);
    } else if first != value {
        fix(module, inst, "another constant has the same id", warnings);
    }
}

fn fix(module: &mut Module, inst: InstId, reason: &str, warnings: &mut Vec<Warning>) {
    if let Some(id) = module
        .result(inst)
        .and_then(|it| module.attributes(it).spec_id)
    {
        let message = format!(
            "specialization constant {id} is fixed at its default, since {reason}; give it a value to change that"
        );
        warnings.push(Warning::new("fixed-constant", message));
    }
    module.replace_inst(inst, module.operand(inst, 0));
}

/// All that the extents which cannot stay open are computed from, oldest first.
fn behind_fixed_extents(module: &Module) -> Vec<InstId> {
    if !module.has(Opcode::Extent) {
        return Vec::new();
    }
    let fixed = fixed_lengths(module);
    let (mut is_plain, mut pending) = (FxHashSet::default(), Vec::new());
    for inst in module.insts(module.root()) {
        let has_plain_operands = module
            .operands(inst)
            .iter()
            .all(|&operand| (module.def(operand)).is_none_or(|def| is_plain.contains(&def)));
        match module.op(inst) {
            Op::Extent(key) if fixed.contains(&key) || !has_plain_operands => pending.push(inst),
            _ if has_plain_operands && is_plain_step(module, inst) => _ = is_plain.insert(inst),
            _ => {}
        }
    }
    let mut behind = FxHashSet::default();
    while let Some(inst) = pending.pop() {
        let sources = module
            .operands(inst)
            .iter()
            .filter_map(|&it| module.def(it));
        pending.extend(sources.filter(|&source| behind.insert(source)));
    }
    let mut behind = Vec::from_iter(behind);
    behind.sort_unstable();
    behind
}

/// Whether an instruction is an override-expression as it stands.
fn is_plain_step(module: &Module, inst: InstId) -> bool {
    let is_integer = |&value: &ValueId| Class::INTEGER.admits(module.ty(value));
    matches!(module.result_ty(inst), TypeId::I32 | TypeId::U32)
        && module.operands(inst).iter().all(is_integer)
        && match module.op(inst) {
            Op::Div => !module.is_zero(module.operand(inst, 1)),
            op => matches!(op, Op::Override | Op::Add | Op::Sub | Op::Mul | Op::Bitcast),
        }
}

/// The lengths of arrays that are more than the type of a workgroup variable that is only indexed.
fn fixed_lengths(module: &Module) -> FxHashSet<ExtentKey> {
    let types = &module.types;
    let is_only_indexed = |value| {
        module.space(value) == Some(AddressSpace::Workgroup)
            && (module.def(value))
                .is_some_and(|it| module.op(it) == Op::Var && module.operands(it).is_empty())
            && (module.uses(value)).all(|user| {
                module.op(user.inst) == Op::Access && module.operands(user.inst).len() > 1
            })
    };
    let key_of = |ty| match types.as_array(ty)?.length {
        Extent::Specialized(key) => Some(key),
        _ => None,
    };
    let pointee = |ty| types.as_pointer(ty).map_or(ty, |it| it.pointee);
    let of_values = (module.values_of(|ty| key_of(pointee(ty)).is_some()))
        .filter(|&value| !is_only_indexed(value))
        .map(|value| module.content_ty(value));
    let holders = used_types(module).filter(|&ty| types.as_pointer(ty).is_none());
    let nested = holders.flat_map(|ty| types.parts(ty));
    of_values.chain(nested).filter_map(key_of).collect()
}
