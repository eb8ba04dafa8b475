//! Copies of instructions and functions within a module.

use orchil_core_type::TypeId;
use rustc_hash::FxHashMap;

use crate::{BlockId, FunctionId, InstId, Module, Op, Position, ValueId};

/// Copies code, remembering which copy stands for which value and construct.
/// Whatever it has not copied or been told about stands for itself.
#[derive(Debug, Default)]
pub struct Cloner {
    values: FxHashMap<ValueId, ValueId>,
    constructs: FxHashMap<InstId, InstId>,
}

impl Cloner {
    /// A cloner that has copied nothing.
    pub fn new() -> Self {
        Self::default()
    }

    /// Makes copies use `new` where the original uses `old`.
    pub fn substitute(&mut self, old: ValueId, new: ValueId) {
        self.values.insert(old, new);
    }

    /// The value that stands for `old` in copies.
    pub fn value(&self, old: ValueId) -> ValueId {
        self.values.get(&old).copied().unwrap_or(old)
    }

    /// Copies a function, as one that is no entry point.
    pub fn function(&mut self, module: &mut Module, original: FunctionId) -> FunctionId {
        let name = module[original].name.clone();
        let copy = module.add_function(name, module[original].return_type);
        module.set_function_location(copy, module.function_location(original));
        let (from, to) = (module[original].body(), module[copy].body());
        self.params(module, from, to);
        self.block(module, from, to);
        copy
    }

    /// Appends copies of the instructions of `from`, at any depth, to another block.
    pub fn block(&mut self, module: &mut Module, from: BlockId, to: BlockId) {
        let mut pending = vec![(from, to)];
        while let Some((from, to)) = pending.pop() {
            let mut next = module.first_inst(from);
            let nested = pending.len();
            while let Some(inst) = next {
                next = module.next_inst(inst);
                let copy = self.shallow(module, inst, Position::End(to));
                let blocks = module.blocks(inst).iter().zip(module.blocks(copy));
                pending.extend(blocks.map(|(&from, &to)| (from, to)));
            }
            pending[nested..].reverse();
        }
    }

    /// Copies one instruction, with all that its blocks hold.
    pub fn inst(&mut self, module: &mut Module, inst: InstId, position: Position) -> InstId {
        let copy = self.shallow(module, inst, position);
        for index in 0..module.blocks(inst).len() {
            self.block(
                module,
                module.blocks(inst)[index],
                module.blocks(copy)[index],
            );
        }
        copy
    }

    /// Copies an instruction, leaving its blocks empty.
    fn shallow(&mut self, module: &mut Module, inst: InstId, position: Position) -> InstId {
        let mut op = module.op(inst);
        if let Some(target) = op.target().and_then(|old| self.constructs.get(&old)) {
            op = op.with_target(*target);
        }
        let mut operands = module.operands_vec(inst);
        for operand in &mut operands {
            *operand = self.value(*operand);
        }
        let copy = module.create_inst(op, TypeId::VOID, &operands);
        module.set_flags(copy, module.flags(inst));
        module.set_source_location(copy, module.source_location(inst));
        module.place(copy, position);
        for index in 0..module.results(inst).len() {
            let old = module.results(inst)[index];
            let new = module.add_result(copy, module.ty(old));
            self.adopt(module, old, new);
        }
        if op.is_construct() {
            self.constructs.insert(inst, copy);
        }
        for index in 0..module.blocks(inst).len() {
            let block = match op {
                Op::Switch => module.add_case(copy, module.cases(inst)[index].clone()),
                _ => module.add_block(copy),
            };
            self.params(module, module.blocks(inst)[index], block);
        }
        copy
    }

    fn params(&mut self, module: &mut Module, from: BlockId, to: BlockId) {
        for index in 0..module.block_params(from).len() {
            let old = module.block_params(from)[index];
            let new = module.add_block_param(to, module.ty(old));
            self.adopt(module, old, new);
        }
    }

    fn adopt(&mut self, module: &mut Module, old: ValueId, new: ValueId) {
        module.copy_name(old, new);
        self.substitute(old, new);
    }
}
