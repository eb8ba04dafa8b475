//! Gives an exit to each loop that a compiler could find to have none, which it would refuse.
//!
//! That is a loop without exits, or one whose exits depend on conditions that the loop does not
//! change. The new exit fires after 2^32 iterations, long after any driver has given up.
//!
//! ```text
//! loop $l {                   %iterations = var 0u
//!   …                         loop $l {
//! }                     =>      store %iterations, (add (load %iterations), 1u)
//!                               if (eq (load %iterations), 0u) { exit $l }
//!                               …
//! ```

use orchil_core_ir::{
    AddressSpace, Builder, InstId, Module, Op, Opcode, Position, TypeId, ValueId, ValueKind,
};
use orchil_core_transform::Error;

/// How many instructions are searched for one condition. Past that it counts as not loop-invariant.
const PATIENCE: u32 = 32;

pub(super) fn run(module: &mut Module) -> Result<(), Error> {
    for inst in module.find_codes(&[Opcode::Loop]) {
        if (Loop { module, inst }).may_be_endless() {
            add_exit(module, inst);
        }
    }
    Ok(())
}

#[derive(Clone, Copy)]
struct Loop<'m> {
    module: &'m Module,
    inst: InstId,
}

impl Loop<'_> {
    fn may_be_endless(self) -> bool {
        let module = self.module;
        let jumps = module.jumps(self.inst);
        let repeats = jumps
            .iter()
            .any(|&jump| matches!(module.op(jump), Op::Continue(_)));
        let mut within = module
            .blocks(self.inst)
            .iter()
            .flat_map(|&block| module.walk(block));
        repeats
            && !jumps.iter().any(|&jump| self.may_end_at(jump))
            && !within.any(|inst| self.may_end_at(inst))
    }

    fn holds(self, inst: InstId) -> bool {
        self.module
            .constructs_around(inst)
            .any(|outer| outer == self.inst)
    }

    /// Whether an instruction leaves the loop, under conditions of which none is loop-invariant.
    fn may_end_at(self, inst: InstId) -> bool {
        let module = self.module;
        let op = module.op(inst);
        let own_condition = match op {
            Op::BreakIf(target) if target == self.inst => Some(inst),
            Op::Exit(target) if !self.holds(target) => None,
            Op::Return => None,
            _ => return false,
        };
        let guards = self
            .module
            .constructs_around(inst)
            .take_while(|&outer| outer != self.inst);
        let mut tests = guards
            .filter(|&guard| module.op(guard) != Op::Loop)
            .chain(own_condition)
            .peekable();
        let varies = |test| self.varies(module.operand(test, 0), &mut { PATIENCE });
        match tests.peek() {
            Some(_) => tests.all(varies),
            // Only a `continue` can keep this exit from being reached.
            None => module.jumps(self.inst).iter().all(|&jump| {
                let guard = module
                    .enclosing(jump)
                    .filter(|&guard| module.op(guard) == Op::If);
                !matches!(module.op(jump), Op::Continue(_)) || guard.is_some_and(varies)
            }),
        }
    }

    fn varies(self, value: ValueId, patience: &mut u32) -> bool {
        let module = self.module;
        let inst = match module.kind(value) {
            ValueKind::Result(inst) if self.holds(inst) => inst,
            ValueKind::Param(block) => {
                return module
                    .first_inst(block)
                    .is_some_and(|first| self.holds(first));
            }
            _ => return false,
        };
        if *patience == 0 {
            return true;
        }
        *patience -= 1;
        let is_steady = match module.op(inst) {
            Op::Load => !self.may_write(module.root_of(module.operand(inst, 0))),
            op => op.effects().is_empty(),
        };
        !is_steady
            || module
                .operands(inst)
                .iter()
                .any(|&operand| self.varies(operand, patience))
    }

    /// Whether memory may change while the loop runs.
    fn may_write(self, root: ValueId) -> bool {
        let module = self.module;
        let is_written = |user: InstId| match module.op(user) {
            Op::Load => false,
            Op::Store if module.function_of(user) == module.function_of(self.inst) => {
                self.holds(user)
            }
            _ => true,
        };
        match module.space(root) {
            Some(AddressSpace::Function | AddressSpace::Private) => {
                module.uses(root).any(|used| is_written(used.inst))
            }
            space => !space.is_some_and(AddressSpace::is_buffer),
        }
    }
}

fn add_exit(module: &mut Module, inst: InstId) {
    let types: Vec<_> = module
        .results(inst)
        .iter()
        .map(|&result| module.ty(result))
        .collect();
    let results: Vec<_> = types.into_iter().map(|ty| module.zero(ty)).collect();
    let mut b = Builder::before(module, inst);
    let zero = b.value(0u32);
    let counter = b.var(TypeId::U32, Some(zero));
    b.named("iterations", counter);

    b.position = Position::Start(b.module.blocks(inst)[0]);
    let before = b.load(counter);
    let after = b.add(before, 1u32);
    b.store(counter, after);
    let count = b.load(counter);
    let has_wrapped = b.eq(count, zero);
    b.when(has_wrapped, |b| _ = b.exit(inst, &results));
}
