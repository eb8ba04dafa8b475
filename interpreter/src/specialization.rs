//! The values of specialization constants for one run.

use std::collections::BTreeMap;

use orchil_core_ir::eval::{Lanes, Operand, Value, evaluate};
use orchil_core_ir::{ExtentKey, InstId, Module, Op, SideTable, ValueId};

use crate::Inputs;

/// Gives each specialization constant its value, and works out the extents, which memory needs.
pub(crate) fn specialize(
    module: &Module,
    inputs: &Inputs,
    constants: &mut SideTable<ValueId, Operand>,
) -> BTreeMap<ExtentKey, u32> {
    let mut extents = BTreeMap::new();
    let mut settle = |inst: InstId| {
        let known = |&it: &ValueId| constants[it].data().cloned().or(module.constant_value(it));
        let operands: Option<Vec<Value>> = module.operands(inst).iter().map(known).collect();
        let operands = operands?;
        if let Op::Extent(key) = module.op(inst) {
            extents.insert(key, operands.first()?.lanes()?.bits(0) as u32);
        }
        let result = module.result(inst)?;
        let id = module.attributes(result).spec_id;
        constants[result] = match (module.op(inst), id.and_then(|id| inputs.constants.get(&id))) {
            (Op::Override, Some(&bits)) => {
                Lanes::single(module.ty(result).as_scalar()?, bits).into()
            }
            (Op::Override, None) => operands.first()?.clone().into(),
            (op, _) => evaluate(op, module.ty(result), &operands)?.value.into(),
        };
        Some(())
    };
    for inst in module.insts(module.root()) {
        if module.op(inst) != Op::Var {
            settle(inst);
        }
    }
    extents
}
