//! Keeps the names of specialization constants that have been fixed.
//!
//! Other passes must see that an operand is a constant. So the first pass puts the value in place
//! of each name, and the last puts the name back wherever that operand is still there.
//!
//! ```text
//! %TAPS:u32 = let 9u                                      %TAPS:u32 = let 9u
//! %1:bool = lt %i, %TAPS   =>   %1:bool = lt %i, 9u  =>   %1:bool = lt %i, %TAPS
//! ```

use orchil_core_ir::{Builder, InstId, Module, Name, Op, Opcode, TypeId, Use, ValueId};

/// The types that need no shader model or compiler flag of their own.
const DECLARABLE: [TypeId; 4] = [TypeId::BOOL, TypeId::I32, TypeId::U32, TypeId::F32];

pub(super) struct NamedConstant {
    name: Name,
    value: ValueId,
    /// The operands that had the name, each with the op of its instruction at the time.
    uses: Vec<(Use, Op)>,
}

/// Replaces each named scalar constant of the root block by its value.
pub(super) fn inline(module: &mut Module) -> Vec<NamedConstant> {
    if !module.has(Opcode::Let) {
        return Vec::new();
    }
    let is_let = |&inst: &InstId| module.op(inst) == Op::Let;
    let lets: Vec<_> = module.insts(module.root()).filter(is_let).collect();
    (lets.into_iter().filter_map(|inst| inline_one(module, inst))).collect()
}

fn inline_one(module: &mut Module, inst: InstId) -> Option<NamedConstant> {
    let (named, value) = (module.result(inst)?, module.operand(inst, 0));
    module.constant_bits(value)?;
    let name = module.name(named)?.clone();
    let mut uses = module.uses_vec(named).to_vec();
    uses.retain(|user| module.parent(user.inst) != Some(module.root()));
    // The first store to a local variable becomes its initial value.
    let stores = uses.iter().filter(|user| module.op(user.inst) == Op::Store);
    let targets = stores.filter_map(|store| module.def(module.operand(store.inst, 0)));
    let locals =
        targets.filter(|&it| module.op(it) == Op::Var && module.parent(it) != Some(module.root()));
    let initial: Vec<_> = locals.map(|inst| Use { inst, index: 0 }).collect();
    let uses = (uses.into_iter().chain(initial))
        .map(|user| (user, module.op(user.inst)))
        .collect();
    module.replace_inst(inst, value);
    DECLARABLE
        .contains(&module.ty(value))
        .then_some(NamedConstant { name, value, uses })
}

/// Declares the constants again, and uses them.
pub(super) fn restore(module: &mut Module, constants: Vec<NamedConstant>) {
    for NamedConstant { name, value, uses } in constants {
        let root = module.root();
        let named = Builder::at_end(module, root).copy(value);
        module.set_name(named, name);
        for (Use { inst, index }, op) in uses {
            let is_unchanged = module.is_alive(inst)
                && module.op(inst) == op
                && module.operands(inst).get(index) == Some(&value);
            if is_unchanged && !selects_component(module, inst) {
                module.set_operand(inst, index, named);
            }
        }
    }
}

/// Whether the last index of an instruction may pick from a vector, which is spelt with a letter.
fn selects_component(module: &Module, inst: InstId) -> bool {
    let is_scalar = |value| module.content_ty(value).as_scalar().is_some();
    match (module.op(inst), module.operands(inst)) {
        (Op::Access, &[base, _]) if module.types.as_array(module.content_ty(base)).is_some() => {
            false
        }
        (Op::Access, _) => module.result(inst).is_some_and(is_scalar),
        (op, _) => op == Op::Insert,
    }
}
