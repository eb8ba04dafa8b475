//! Turns the variables that only ever hold one constant array or struct into one table.
//!
//! ```text
//!                                                   %table:ptr<private, array<u32, 2>> = var array<u32, 2>(7u, 9u)
//! %copy:ptr<function, array<u32, 2>> = var
//! store %copy, array<u32, 2>(7u, 9u)          =>
//! %1:u32 = load (access %copy, %i)                  %1:u32 = load (access %table, %i)
//! ```
//!
//! SPIR-V can index only a variable at run time, so compilers copy a table at each such use. They
//! also fill a global that is not `const` at the start of the entry point.

use orchil_core_ir::{
    AddressSpace, Builder, FunctionId, InstId, Module, Op, Opcode, Position, SideTable, TypeId,
    Use, ValueId,
};

use crate::Error;

/// Leaves one private variable for each such constant, which has it as its initial value and is
/// never written. Run it before [`shader_io`](crate::shader_io) wraps the entry point.
pub fn hoist_constant_tables(module: &mut Module) -> Result<(), Error> {
    let is_aggregate = |&constant: &ValueId| !module.ty(constant).is_predeclared();
    let constants: Vec<_> = (module.constants().iter().copied())
        .filter(|constant| is_aggregate(constant) && module.is_used(*constant))
        .collect();
    let mut order = None;
    for constant in constants {
        let mut locals = Vec::new();
        for user in module.uses_vec(constant) {
            let Some(var) = only_written_by(module, user) else {
                continue;
            };
            let order = order.get_or_insert_with(|| Order::of(module));
            if !order.precedes_reads(module, user.inst, var) {
                continue;
            }
            if module.op(user.inst) == Op::Store {
                module.destroy(user.inst);
            }
            match module.def(var).filter(|_| module.is_module_scope(var)) {
                Some(declaration) => module.set_operands(declaration, &[constant]),
                None => locals.push(var),
            }
        }
        merge(module, &locals, constant);
    }
    Ok(())
}

/// Whether a private variable starts as a constant, and is only loaded from.
pub fn is_constant_table(module: &Module, var: ValueId) -> bool {
    let initial = module.def(var).and_then(|it| module.operands(it).first());
    initial.is_some_and(|&initial| module.is_constant(initial))
        && (module.final_uses(var)).all(|user| module.op(user.inst) == Op::Load)
}

/// The variable that this use of a constant fills, if all else only loads from it.
fn only_written_by(module: &Module, user: Use) -> Option<ValueId> {
    let var = match module.op(user.inst) {
        Op::Store => module.operand(user.inst, 0),
        Op::Var if module.parent(user.inst) != Some(module.root()) => module.result(user.inst)?,
        _ => return None,
    };
    let is_own = matches!(
        module.space(var),
        Some(AddressSpace::Function | AddressSpace::Private)
    );
    let reads = |other: Use| other.inst == user.inst || module.op(other.inst) == Op::Load;
    (is_own && module.def_op(var) == Some(Op::Var) && module.final_uses(var).all(reads))
        .then_some(var)
}

/// The positions of instructions in the text.
struct Order {
    positions: SideTable<InstId, u32>,
    /// The position of the first call in an entry point.
    first_call: u32,
}

impl Order {
    fn of(module: &Module) -> Self {
        let mut positions = SideTable::with_len(module.inst_count());
        let insts = (module.functions()).flat_map(|function| module.walk(module[function].body()));
        for (position, inst) in (0..).zip(insts) {
            positions[inst] = position;
        }
        let is_in_entry = |call| (module.function_of(call)).is_some_and(|it| is_entry(module, it));
        let calls = module.find_where(&[Opcode::Call], is_in_entry).into_iter();
        let first_call = calls.map(|call| positions[call]).min().unwrap_or(u32::MAX);
        Self {
            positions,
            first_call,
        }
    }

    /// Whether `write` has run before any load from the variable does.
    fn precedes_reads(&self, module: &Module, write: InstId, var: ValueId) -> bool {
        let Some(block) = module.parent(write) else {
            return false;
        };
        let (start, end) = (self.positions[write], module.last_inst(block));
        let scope = start..=end.map_or(start, |end| self.positions[end]);
        let mut outside = (module.final_uses(var).map(|user| user.inst))
            .filter(|&inst| !scope.contains(&self.positions[inst]));
        if !module.is_module_scope(var) {
            return outside.next().is_none();
        }
        let mut entries = module.entry_points();
        let is_in_callee =
            |inst| (module.function_of(inst)).is_some_and(|it| !is_entry(module, it));
        entries.next().is_some_and(|it| module[it].body() == block)
            && entries.next().is_none()
            && start < self.first_call
            && outside.all(is_in_callee)
    }
}

fn is_entry(module: &Module, function: FunctionId) -> bool {
    module[function].stage().is_some()
}

/// Replaces function variables by one private variable.
fn merge(module: &mut Module, locals: &[ValueId], constant: ValueId) {
    let Some(&first) = locals.first() else {
        return;
    };
    let ty = private_pointer(module, first);
    let table = Builder::new(module, Position::End(module.root())).typed(Op::Var, ty, &[constant]);
    // A name that several variables share is that of a temporary.
    match module.name(first).filter(|_| locals.len() == 1) {
        Some(_) => module.copy_name(first, table),
        None => module.set_name(table, "table"),
    }
    for &local in locals {
        let mut pointers = vec![local];
        while let Some(pointer) = pointers.pop() {
            let results = module.uses(pointer).filter_map(|it| module.result(it.inst));
            pointers.extend(results.filter(|&result| module.pointer(result).is_some()));
            let ty = private_pointer(module, pointer);
            module.set_ty(pointer, ty);
        }
        module.replace_all_uses(local, table);
        if let Some(declaration) = module.def(local) {
            module.destroy(declaration);
        }
    }
}

fn private_pointer(module: &mut Module, pointer: ValueId) -> TypeId {
    let pointee = module.content_ty(pointer);
    module.types.pointer(AddressSpace::Private, pointee)
}
