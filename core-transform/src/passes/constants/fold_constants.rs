//! Replaces pure ops on constants by their results.
//!
//! ```text
//! %a:u32 = mul 3u, 4u
//! %b:u32 = add %a, 1u      =>      store %p, 13u
//! store %p, %b
//! ```
//!
//! An op whose result is undefined, or not finite, is left for the device.

use orchil_core_ir::eval::{Evaluated, Value, evaluate};
use orchil_core_ir::{InstId, Module, Op, ValueId};

use crate::Error;

/// Above this many scalars, a constant costs more than the instruction that it replaces.
const LARGEST_FOLDED: u64 = 256;

/// Folds constants in the whole module.
pub fn fold_constants(module: &mut Module) -> Result<(), Error> {
    let bodies: Vec<_> = module.functions().map(|id| module[id].body()).collect();
    for block in [module.root()].into_iter().chain(bodies) {
        let mut next = module.first_inst(block);
        while let Some(inst) = next {
            next = module.walk_next(block, inst);
            if scalars_touched(module, inst).is_some_and(|count| count <= LARGEST_FOLDED)
                && let Some(result) = result_of(module, inst)
                && result.is_defined
                && is_finite(&result.value)
            {
                replace(module, inst, &result.value);
            }
        }
    }
    Ok(())
}

fn is_finite(value: &Value) -> bool {
    match value.lanes() {
        Some(lanes) if lanes.scalar().is_float() => {
            lanes.indices().all(|lane| lanes.float(lane).is_finite())
        }
        _ => value.parts().iter().all(is_finite),
    }
}

/// The cost of folding an instruction, if it is pure and all its operands are constants.
pub(crate) fn scalars_touched(module: &Module, inst: InstId) -> Option<u64> {
    let result = module.result(inst)?;
    let operands = module.operands(inst);
    let is_candidate = !matches!(module.op(inst), Op::Var | Op::Override)
        && operands.iter().all(|&operand| module.is_constant(operand))
        && module.effects(inst).is_empty();
    let size = |value: &ValueId| module.types.scalar_count(module.ty(*value));
    let sizes = operands.iter().map(size);
    is_candidate.then(|| sizes.fold(size(&result), u64::saturating_add))
}

pub(crate) fn result_of(module: &Module, inst: InstId) -> Option<Evaluated> {
    let operands = module.operands(inst).iter();
    let operands: Option<Vec<Value>> = operands.map(|&it| module.constant_value(it)).collect();
    evaluate(module.op(inst), module.ty(module.result(inst)?), &operands?)
}

fn replace(module: &mut Module, inst: InstId, value: &Value) {
    if let Some(result) = module.result(inst)
        && let Some(constant) = module.value_constant(module.ty(result), value)
    {
        module.replace_inst(inst, constant);
    }
}
