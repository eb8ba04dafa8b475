//! Follows values to wherever they are copied, as FXC does when it has inlined every call.
//!
//! A variable or a composite counts as one value, and the order of the code is ignored. Blocks must
//! have no parameters, and constructs no results.

use orchil_core_ir::{AddressSpace, Module, Op, SideTable, Use, ValueId};
use smallvec::{SmallVec, smallvec};

/// The values and pointers that may hold one of `seeds`, or a part of one.
pub(super) fn copies_of(
    module: &Module,
    seeds: impl IntoIterator<Item = ValueId>,
) -> SideTable<ValueId, bool> {
    let mut is_copy = SideTable::with_len(module.value_count());
    let mut pending: Vec<_> = seeds.into_iter().collect();
    while let Some(value) = pending.pop() {
        if !std::mem::replace(&mut is_copy[value], true) {
            pending.extend(module.uses(value).flat_map(|it| receivers(module, it)));
            pending.extend(arguments_behind(module, value));
        }
    }
    is_copy
}

/// Whether the result of an op is made of its operands, unchanged.
pub(super) fn only_copies(op: Op) -> bool {
    use Op::{Access, Bitcast, Call, Construct, Insert, Let, Load, Swizzle, Var};
    matches!(
        op,
        Access | Bitcast | Call(_) | Construct | Insert | Let | Load | Swizzle(_) | Var
    )
}

/// What a use copies its operand to.
pub(super) fn receivers(module: &Module, Use { inst, index }: Use) -> SmallVec<[ValueId; 4]> {
    match (module.op(inst), index) {
        (Op::Store, 1) => {
            let root = module.root_of(module.operand(inst, 0));
            is_own(module, root).then_some(root).into_iter().collect()
        }
        (Op::Call(callee), _) => smallvec![module.params(callee)[index]],
        (Op::Return, _) => {
            let calls = module.function_of(inst).map(|it| module.calls(it));
            (calls
                .into_iter()
                .flatten()
                .filter_map(|it| module.result(it)))
            .collect()
        }
        (Op::Access, 1..) | (Op::Insert, 2..) | (Op::Select, 0) => SmallVec::new(),
        (op, _) if only_copies(op) || op == Op::Select => module.results(inst).into(),
        _ => SmallVec::new(),
    }
}

fn is_own(module: &Module, pointer: ValueId) -> bool {
    use AddressSpace::{Function, Private};
    matches!(module.space(pointer), Some(Function | Private))
}

/// The variables that a pointer parameter stands for.
fn arguments_behind(module: &Module, value: ValueId) -> SmallVec<[ValueId; 4]> {
    let is_pointer_parameter = is_own(module, value) && module.def(value).is_none();
    let functions = module.functions().filter(|_| is_pointer_parameter);
    let arguments = functions.filter_map(|function| {
        let index = module.params(function).iter().position(|&it| it == value)?;
        let calls = module.calls(function).into_iter();
        Some(calls.map(move |call| module.root_of(module.operand(call, index))))
    });
    arguments.flatten().collect()
}
