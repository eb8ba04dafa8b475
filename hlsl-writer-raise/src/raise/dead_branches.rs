//! Code that a compiler finds never to run, and code that never runs without its finding out.

use orchil_core_ir::{
    BlockId, Builder, Builtin, FunctionId, FunctionTable, InstId, Module, Op, SideTable, TypeId,
};
use orchil_core_transform::ValueRanges;
use orchil_core_transform::shader_io::builtin_input;

/// Builds code that would run if an index had its greatest value.
pub(super) fn never(
    b: &mut Builder<'_>,
    entry: FunctionId,
    index: Builtin,
    build: impl FnOnce(&mut Builder<'_>),
) {
    let index = builtin_input(b, entry, index, TypeId::U32);
    let is_greatest = b.eq(index, u32::MAX);
    b.when(is_greatest, build);
}

/// Finds the instructions that are left once branches on constants have been folded.
pub(super) struct Running<'m> {
    module: &'m Module,
    ranges: ValueRanges<'m>,
    may_run: SideTable<InstId, bool>,
    is_left: SideTable<InstId, bool>,
    is_called: FunctionTable<bool>,
    pending: Vec<FunctionId>,
}

impl<'m> Running<'m> {
    pub(super) fn of(module: &'m Module, entry: FunctionId) -> SideTable<InstId, bool> {
        let mut running = Self {
            module,
            ranges: ValueRanges::new(module),
            may_run: SideTable::new(),
            is_left: SideTable::new(),
            is_called: FunctionTable::default(),
            pending: vec![entry],
        };
        while let Some(function) = running.pending.pop() {
            running.visit(module[function].body());
        }
        running.may_run
    }

    fn visit(&mut self, block: BlockId) {
        let module = self.module;
        for inst in module.insts(block) {
            self.may_run[inst] = true;
            match module.op(inst) {
                Op::Call(callee) if !std::mem::replace(&mut self.is_called[callee], true) => {
                    self.pending.push(callee)
                }
                Op::Exit(construct) | Op::BreakIf(construct) => self.is_left[construct] = true,
                op if op.is_construct() => {
                    let condition = (op == Op::If).then(|| module.operand(inst, 0));
                    let blocks = match condition.and_then(|it| self.ranges.decided(it)) {
                        Some(true) => &module.blocks(inst)[..1],
                        Some(false) => &module.blocks(inst)[1..],
                        None => module.blocks(inst),
                    };
                    blocks.iter().for_each(|&inner| self.visit(inner));
                    if !self.is_left[inst] {
                        return;
                    }
                }
                _ => {}
            }
        }
    }
}
