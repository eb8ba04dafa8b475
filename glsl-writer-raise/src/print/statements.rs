//! The instructions that are statements of their own in GLSL.

use orchil_core_ir::{Barrier, InstId, Op, Scope, Semantics, Stage};
use orchil_core_transform::text::Syntax;

use super::images::asks_residency;
use super::{Printed, Printer};
use crate::dialect::features::MEMORY_BARRIER_KINDS;

const MEMORY_BARRIERS: [(Semantics, &str); 3] = [
    (Semantics::BUFFER, "memoryBarrierBuffer();\n"),
    (Semantics::IMAGE, "memoryBarrierImage();\n"),
    (Semantics::WORKGROUP, "memoryBarrierShared();\n"),
];

impl Printer<'_> {
    /// Prints whole lines for an instruction that needs them, and says whether it did.
    #[inline]
    pub(super) fn own_statement(&mut self, inst: InstId) -> Printed<bool> {
        let module = self.module;
        match module.op(inst) {
            Op::Kill | Op::Demote => _ = self.code.line().push("discard;\n"),
            Op::Barrier(barrier) => self.barrier(barrier),
            Op::EmitVertex => self.stream_call(inst, "EmitVertex", "EmitStreamVertex")?,
            Op::EndPrimitive => self.stream_call(inst, "EndPrimitive", "EndStreamPrimitive")?,
            Op::Atomic(_) if !module.result(inst).is_some_and(|old| module.is_used(old)) => {
                self.code.line();
                self.expression(inst)?;
                self.code.push(";\n");
            }
            op if asks_residency(op) => self.residency(inst)?,
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn stream_call(&mut self, inst: InstId, for_first: &str, for_any: &str) -> Printed {
        let stream = self.module.operand(inst, 0);
        if self.module.is_zero(stream) {
            self.code.line().push(for_first).push("(");
        } else {
            self.code.line().push(for_any).push("(");
            self.signed(stream)?;
        }
        self.code.push(");\n");
        Ok(())
    }

    fn barrier(&mut self, barrier: Barrier) {
        let has_kinds = self.version.has(&MEMORY_BARRIER_KINDS);
        let mut kinds = MEMORY_BARRIERS.iter().filter(|(kind, _)| {
            barrier.semantics.contains(*kind)
                && (*kind != Semantics::WORKGROUP || self.entry.stage == Stage::Compute)
        });
        if has_kinds {
            kinds.for_each(|(_, call)| _ = self.code.line().push(call));
        } else if kinds.next().is_some() {
            self.code.line().push("memoryBarrier();\n");
        }
        match barrier.execution {
            Scope::Invocation => {}
            Scope::Subgroup => _ = self.code.line().push("subgroupBarrier();\n"),
            _ => _ = self.code.line().push("barrier();\n"),
        }
    }
}
