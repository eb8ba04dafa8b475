//! Runs the invocations of a workgroup in step, so that a barrier has nothing left to do.

use anyhow::{Context, Result, bail, ensure};

use super::control_flow::{Step, schedule};
use super::intrinsics::{Intrinsic, Thread};
use super::number::{Arithmetic, Number, Scalar};
use super::points_of;
use super::program::{Exit, Instruction, Op, Operand, Program, Type, Value};
use super::resources::Resources;
use super::waves::{Active, Wave};

/// How many blocks a workgroup may run before it counts as endless.
const MAX_BLOCKS: u32 = 1 << 20;

struct Lane {
    id: [u32; 3],
    registers: Vec<Value>,
    /// For each variable of the program. The first lane's holds what is shared.
    memory: Vec<Vec<u8>>,
    /// The block that it ran last.
    previous: usize,
    /// The block that it waits at, until it has returned.
    next: Option<usize>,
}

impl Lane {
    fn value(&self, operand: &Operand) -> Value {
        match operand {
            Operand::Register(register) => self.registers[*register].clone(),
            Operand::Constant(value) => value.clone(),
        }
    }

    fn operands(&self, instruction: &Instruction) -> Vec<Value> {
        instruction
            .operands
            .iter()
            .map(|it| self.value(it))
            .collect()
    }
}

pub(super) struct Workgroup<'r, 's> {
    program: &'r Program,
    resources: &'r mut Resources<'s>,
    id: [u32; 3],
    lanes: Vec<Lane>,
    blocks_run: u32,
}

impl<'r, 's> Workgroup<'r, 's> {
    pub(super) fn new(
        program: &'r Program,
        resources: &'r mut Resources<'s>,
        id: [u32; 3],
    ) -> Self {
        let lane = |id| Lane {
            id,
            registers: vec![Value::Poison; program.register_count],
            memory: program
                .variables
                .iter()
                .map(|it| it.initial.clone())
                .collect(),
            previous: 0,
            next: Some(0),
        };
        Self {
            program,
            resources,
            id,
            lanes: points_of(program.workgroup_size).map(lane).collect(),
            blocks_run: 0,
        }
    }

    pub(super) fn run(mut self) -> Result<()> {
        self.run_steps(&schedule(&self.program.blocks))?;
        ensure!(
            self.lanes.iter().all(|lane| lane.next.is_none()),
            "a loop has two ways in"
        );
        Ok(())
    }

    fn waiting_at(&self, block: usize) -> Vec<usize> {
        (0..self.lanes.len())
            .filter(|&lane| self.lanes[lane].next == Some(block))
            .collect()
    }

    fn run_steps(&mut self, steps: &[Step]) -> Result<()> {
        for step in steps {
            match step {
                Step::Block(block) => self.run_block(*block)?,
                Step::Loop { header, steps } => {
                    while !self.waiting_at(*header).is_empty() {
                        self.run_steps(steps)?;
                    }
                }
            }
        }
        Ok(())
    }

    fn run_block(&mut self, index: usize) -> Result<()> {
        let (block, active) = (&self.program.blocks[index], self.waiting_at(index));
        self.blocks_run += 1;
        ensure!(self.blocks_run < MAX_BLOCKS, "it does not end");
        for &lane in &active {
            let lane = &mut self.lanes[lane];
            let values = block
                .phis
                .iter()
                .map(|phi| lane.value(&phi.sources[&lane.previous]));
            for (phi, value) in block.phis.iter().zip(values.collect::<Vec<_>>()) {
                lane.registers[phi.result] = value;
            }
        }
        for instruction in &block.instructions {
            let values = match instruction.op {
                Op::Call(Intrinsic::Wave(wave), _) => self.run_waves(wave, instruction, &active),
                _ => active
                    .iter()
                    .map(|&lane| self.execute(lane, instruction))
                    .collect(),
            };
            let values = values.with_context(|| instruction.text.trim().to_owned())?;
            if let Some(result) = instruction.result {
                for (&lane, value) in active.iter().zip(values) {
                    self.lanes[lane].registers[result] = value;
                }
            }
        }
        for lane in active {
            let lane = &mut self.lanes[lane];
            lane.previous = index;
            lane.next = match &block.exit {
                Exit::Return => None,
                Exit::Unreachable => bail!("it reaches `unreachable`"),
                Exit::Jump {
                    selector,
                    cases,
                    otherwise,
                } => {
                    let selector = lane.value(selector).number().context("a branch")?;
                    let case = cases.iter().find(|(number, _)| *number == selector);
                    Some(case.map_or(*otherwise, |&(_, target)| target))
                }
            };
        }
        Ok(())
    }

    fn run_waves(
        &self,
        op: Wave,
        instruction: &Instruction,
        active: &[usize],
    ) -> Result<Vec<Value>> {
        let size = self.resources.scene.subgroup_size as usize;
        let take_part = |&lane: &usize| {
            Ok(Active {
                index: (lane % size) as u32,
                arguments: numbers(&self.lanes[lane].operands(instruction))?,
            })
        };
        let mut values = Vec::new();
        for wave in active.chunk_by(|a, b| a / size == b / size) {
            let lanes: Vec<_> = wave.iter().map(take_part).collect::<Result<_>>()?;
            for own in &lanes {
                values.push(op.apply(&lanes, own, size as u32)?);
            }
        }
        Ok(values)
    }

    fn execute(&mut self, lane: usize, instruction: &Instruction) -> Result<Value> {
        let operands = self.lanes[lane].operands(instruction);
        if let Some(value) = result_of_poison(&instruction.op, &operands) {
            return Ok(value);
        }
        let number = |index: usize| operands[index].number();
        Ok(Value::Number(match &instruction.op {
            Op::Arithmetic(op, promises) => {
                let result = op.apply_as_promised(*promises, number(0)?, number(1)?);
                return Ok(result.map_or(Value::Poison, Value::Number));
            }
            Op::Compare(predicate) => predicate.holds(number(0)?, number(1)?).into(),
            Op::Cast(cast, Type::Scalar(to)) => cast.apply(number(0)?, *to),
            Op::Cast(..) => return Ok(operands[0].clone()),
            Op::Select => return Ok(operands[2 - number(0)?.bits as usize].clone()),
            Op::Extract(index) => return operands[0].part(*index).cloned(),
            Op::Address(ty) => return ty.address(&operands),
            Op::Load(scalar) => self.update(lane, &operands[0], *scalar, |old| old)?,
            Op::Store => {
                let new = number(0)?;
                self.update(lane, &operands[1], new.scalar, |_| new)?
            }
            Op::Atomic(op) => {
                let operand = number(1)?;
                self.update(lane, &operands[0], operand.scalar, |old| {
                    op.apply(old, operand)
                })?
            }
            Op::CompareExchange => {
                let (expected, new) = (number(1)?, number(2)?);
                let exchange = |old| if old == expected { new } else { old };
                let old = self.update(lane, &operands[0], new.scalar, exchange)?;
                return Ok(Value::of_parts([old, (old == expected).into()]));
            }
            Op::Call(Intrinsic::Math(math), to) => return Ok(math.apply(&numbers(&operands)?, *to)),
            Op::Call(Intrinsic::Access(access), scalar) => {
                return self
                    .resources
                    .access(self.program, *access, *scalar, &operands);
            }
            Op::Call(Intrinsic::Thread(thread), _) => {
                let axis = operands.first().map_or(Ok(0), Value::bits)?;
                self.thread_id(*thread, lane, axis as usize).into()
            }
            Op::Call(Intrinsic::Wave(_), _) => bail!("one lane cannot do this alone"),
        }))
    }

    fn thread_id(&self, thread: Thread, lane: usize, axis: usize) -> u32 {
        let local = self.lanes[lane].id;
        match thread {
            Thread::Id => self.id[axis] * self.program.workgroup_size[axis] + local[axis],
            Thread::IdInGroup => local[axis],
            Thread::FlattenedThreadIdInGroup => lane as u32,
            Thread::GroupId => self.id[axis],
            Thread::Barrier => 0,
        }
    }

    /// Changes a number in a variable, and gives what it was.
    fn update(
        &mut self,
        lane: usize,
        pointer: &Value,
        scalar: Scalar,
        change: impl Fn(Number) -> Number,
    ) -> Result<Number> {
        let pointer = pointer.pointer()?;
        let owner = if self.program.variables[pointer.variable].is_shared {
            0
        } else {
            lane
        };
        let (memory, offset) = (
            &mut self.lanes[owner].memory[pointer.variable],
            pointer.offset as usize,
        );
        let old = scalar.read(memory, offset).context("it is out of bounds")?;
        change(old).write(memory, offset);
        Ok(old)
    }
}

fn numbers(values: &[Value]) -> Result<Vec<Number>> {
    values.iter().map(Value::number).collect()
}

/// Poison spreads through computations, and is an error only where it has an effect.
fn result_of_poison(op: &Op, operands: &[Value]) -> Option<Value> {
    let first = operands.iter().position(|it| matches!(it, Value::Poison))?;
    match op {
        Op::Select if first > 0 => None,
        // DXC turns branches into these, so one operand may guard the other.
        Op::Arithmetic(op @ (Arithmetic::And | Arithmetic::Or), _) => {
            let decides = Number::from(*op == Arithmetic::Or);
            let is_decided = operands[1 - first].number().is_ok_and(|it| it == decides);
            Some(if is_decided {
                Value::Number(decides)
            } else {
                Value::Poison
            })
        }
        Op::Load(_) | Op::Store | Op::Atomic(_) | Op::CompareExchange => None,
        Op::Call(Intrinsic::Access(_), _) => None,
        _ => Some(Value::Poison),
    }
}
