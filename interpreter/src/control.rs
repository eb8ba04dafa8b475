//! One invocation, stepping through control flow.
//!
//! Shaders cannot recurse, so one table holds the values of all functions, and the only stack is
//! that of the calls.

use orchil_core_ir::eval::{Machine, Operand, Reference};
use orchil_core_ir::{BlockId, InstId, Module, Op, SideTable, ValueId};
use smallvec::SmallVec;

use crate::Error;
use crate::execute::{Executor, Status};
use crate::memory::Memory;

type Operands = SmallVec<[Operand; 4]>;

/// What all invocations of a run share.
pub(crate) struct Shared<'m> {
    pub(crate) module: &'m Module,
    pub(crate) memory: Memory<'m>,
    /// The constants that have been used so far, and the specialization constants.
    pub(crate) constants: SideTable<ValueId, Operand>,
    pub(crate) steps_left: u64,
    pub(crate) undefined: Option<InstId>,
}

impl Shared<'_> {
    pub(crate) fn unsupported(&self, inst: InstId) -> Error {
        let op = self.module.op(inst).name();
        let unbound = self.memory.unbound;
        unbound.map_or(Error::Unsupported { op, inst }, Error::Unbound)
    }

    pub(crate) fn spend_step(&mut self) -> Result<(), Error> {
        self.steps_left = self.steps_left.checked_sub(1).ok_or(Error::OutOfSteps)?;
        Ok(())
    }

    fn constant(&mut self, value: ValueId) -> Operand {
        if self.constants[value] == Operand::Void {
            // Only the run knows the size of a zero whose length is specialized.
            let zero = || self.memory.layouts.build(self.module.ty(value), |_| 0);
            let content = self.module.constant_value(value).or_else(zero);
            self.constants[value] = content.map(Operand::Data).unwrap_or_default();
        }
        self.constants[value].clone()
    }
}

pub(crate) struct Invocation {
    pub(crate) values: SideTable<ValueId, Operand>,
    pub(crate) status: Status,
    /// What the entry point has returned.
    pub(crate) returned: Operand,
    /// Nothing, once it has ended.
    pub(crate) next: Option<InstId>,
    calls: Vec<InstId>,
    /// How often each loop has gone round since it was entered.
    iterations: SideTable<InstId, u32>,
}

impl Invocation {
    pub(crate) fn new(module: &Module, body: BlockId) -> Self {
        Self {
            values: SideTable::with_len(module.value_count()),
            status: Status::default(),
            returned: Operand::Void,
            next: module.first_inst(body),
            calls: Vec::new(),
            iterations: SideTable::new(),
        }
    }

    pub(crate) fn has_ended(&self) -> bool {
        self.next.is_none()
    }

    fn is_waiting(&self) -> bool {
        self.status.is_at_barrier || self.status.request.is_some()
    }

    /// How far it has come, given each instruction's position in the text: the positions of the
    /// calls and loops that it is in, outermost first, each loop's with its iteration, and its own.
    pub(crate) fn progress(&self, module: &Module, order: &SideTable<InstId, u32>) -> Vec<u32> {
        let mut progress = Vec::new();
        for &inst in self.calls.iter().chain(&self.next).rev() {
            progress.push(order[inst]);
            let around = module.constructs_around(inst);
            for repeat in around.filter(|&it| module.op(it) == Op::Loop) {
                progress.extend([self.iterations[repeat], order[repeat]]);
            }
        }
        progress.reverse();
        progress
    }

    /// Runs until the invocation ends, or has to wait for others.
    pub(crate) fn resume(&mut self, shared: &mut Shared<'_>) -> Result<(), Error> {
        while let Some(inst) = self.next.filter(|_| !self.is_waiting()) {
            self.next = self.step(shared, inst)?;
        }
        Ok(())
    }

    /// Runs one instruction, and gives the next.
    pub(crate) fn step(
        &mut self,
        shared: &mut Shared<'_>,
        inst: InstId,
    ) -> Result<Option<InstId>, Error> {
        shared.spend_step()?;
        let module = shared.module;
        let read = |&value: &ValueId| match module.is_constant(value) {
            true => shared.constant(value),
            false => self.values[value].clone(),
        };
        let operands: Operands = module.operands(inst).iter().map(read).collect();
        let op = module.op(inst);
        match op {
            Op::Unreachable => return Err(Error::Unreachable(inst)),
            Op::Kill => {
                self.status.is_helper = true;
                return Ok(None);
            }
            Op::Return => return Ok(self.leave_function(module, operands)),
            Op::Var => self.declare(shared, inst, operands.first())?,
            _ if op.is_construct() || op.is_terminator() || matches!(op, Op::Call(_)) => {
                let next = self.jump(module, inst, &operands);
                return next.map(Some).ok_or_else(|| shared.unsupported(inst));
            }
            _ => {
                let mut executor = Executor {
                    memory: &mut shared.memory,
                    status: &mut self.status,
                };
                let ty = module.result_ty(inst);
                let result = executor.apply(op, ty, &operands);
                if self.status.request.is_some() {
                    return Ok(Some(inst));
                }
                let result = result.ok_or_else(|| shared.unsupported(inst))?;
                self.assign(module.results(inst), &[result]);
            }
        }
        if std::mem::take(&mut shared.memory.was_undefined) {
            shared.undefined.get_or_insert(inst);
        }
        Ok(module.next_inst(inst))
    }

    fn assign(&mut self, receivers: &[ValueId], operands: &[Operand]) {
        for (&receiver, operand) in receivers.iter().zip(operands) {
            self.values[receiver] = operand.clone();
        }
    }

    /// A variable that is declared again, in a loop or a second call, takes the same memory.
    fn declare(
        &mut self,
        shared: &mut Shared<'_>,
        inst: InstId,
        initial: Option<&Operand>,
    ) -> Result<(), Error> {
        let var = shared.module.result(inst);
        let declared = var.and_then(|var| Some((var, shared.module.pointer(var)?)));
        let (var, pointer) = declared.ok_or_else(|| shared.unsupported(inst))?;
        let variable: Reference = match self.values[var].reference() {
            Some(earlier) => earlier,
            None => shared.memory.allocate(pointer.pointee)?,
        };
        self.values[var] = variable.into();
        match initial.and_then(Operand::data) {
            Some(value) => _ = shared.memory.store(variable, value),
            None => shared.memory.forget(variable),
        }
        Ok(())
    }

    fn leave_function(&mut self, module: &Module, mut operands: Operands) -> Option<InstId> {
        let Some(call) = self.calls.pop() else {
            self.returned = operands.pop().unwrap_or_default();
            return None;
        };
        self.leave(module, call, &operands)
    }

    fn leave(&mut self, module: &Module, inst: InstId, results: &[Operand]) -> Option<InstId> {
        self.assign(module.results(inst), results);
        module.next_inst(inst)
    }

    fn enter(&mut self, module: &Module, block: BlockId, arguments: &[Operand]) -> Option<InstId> {
        self.assign(module.block_params(block), arguments);
        module.first_inst(block)
    }

    fn repeat(&mut self, module: &Module, repeat: InstId, arguments: &[Operand]) -> Option<InstId> {
        self.iterations[repeat] = self.iterations[repeat].saturating_add(1);
        self.enter(module, *module.blocks(repeat).first()?, arguments)
    }

    fn jump(&mut self, module: &Module, inst: InstId, operands: &[Operand]) -> Option<InstId> {
        let block = |construct, index: usize| module.blocks(construct).get(index).copied();
        let first = || Some(operands.first()?.lanes()?.bits(0));
        match module.op(inst) {
            Op::Call(callee) => {
                self.calls.push(inst);
                self.enter(module, module[callee].body(), operands)
            }
            Op::If => self.enter(module, block(inst, usize::from(first()? == 0))?, &[]),
            Op::Loop => {
                self.iterations[inst] = 0;
                self.enter(module, block(inst, 0)?, operands)
            }
            Op::Switch => {
                let (selector, cases) = (first()?, module.cases(inst));
                let chosen = (cases.iter().position(|it| it.values.contains(&selector)))
                    .or_else(|| cases.iter().position(|it| it.is_default))?;
                let earlier = module.blocks(inst).get(..chosen)?.iter();
                let skipped: usize = earlier.map(|&it| module.block_params(it).len()).sum();
                self.enter(module, block(inst, chosen)?, operands.get(1 + skipped..)?)
            }
            Op::Exit(construct) => self.leave(module, construct, operands),
            Op::Continue(construct) => self.enter(module, block(construct, 1)?, operands),
            Op::NextIteration(construct) => self.repeat(module, construct, operands),
            Op::BreakIf(construct) => {
                let carried = module.block_params(block(construct, 0)?).len();
                let (arguments, results) = operands.get(1..)?.split_at_checked(carried)?;
                match first()? {
                    0 => self.repeat(module, construct, arguments),
                    _ => self.leave(module, construct, results),
                }
            }
            Op::Fallthrough(_) => {
                self.enter(module, module.next_block(module.parent(inst)?)?, operands)
            }
            _ => None,
        }
    }
}
