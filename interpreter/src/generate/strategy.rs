//! Programs as a proptest strategy. A failing one shrinks by losing instructions.

use orchil_core_ir::{Effects, FunctionId, InstId, Module, Op, Position, ValueId};
use proptest::prelude::Rng;
use proptest::strategy::{NewTree, Strategy, ValueTree};
use proptest::test_runner::TestRunner;

use super::{Config, Program, Run};
use crate::run;

/// Programs for a property test. Allow a few thousand shrinking steps to get a short one.
pub fn programs(config: Config) -> impl Strategy<Value = Program> {
    Programs(config)
}

#[derive(Debug)]
struct Programs(Config);

impl Strategy for Programs {
    type Tree = Shrinker;
    type Value = Program;

    fn new_tree(&self, runner: &mut TestRunner) -> NewTree<Self> {
        Ok(Shrinker {
            failing: Program::from_seed(runner.rng().next_u64(), &self.0),
            candidate: None,
            cuts: Vec::new(),
            has_shrunk: true,
        })
    }
}

/// One way to make a program smaller.
#[derive(Clone, Copy)]
enum Cut {
    /// A function that nothing calls goes, unless it is the last entry point.
    Function(FunctionId),
    /// The instruction goes, and this number takes the place of its results.
    Instruction(InstId, u8),
    /// The instruction goes, and its operand at this index takes the place of its result.
    Bypass(InstId, usize),
    /// The block of a construct at this index takes the construct's place.
    Unwrap(InstId, usize),
}

struct Shrinker {
    /// The smallest program that is known to fail.
    failing: Program,
    /// The program being tried.
    candidate: Option<Program>,
    /// What is left to try in this round, last first.
    cuts: Vec<Cut>,
    /// Whether this round has made progress, so that another may too.
    has_shrunk: bool,
}

impl ValueTree for Shrinker {
    type Value = Program;

    fn current(&self) -> Program {
        self.candidate.as_ref().unwrap_or(&self.failing).clone()
    }

    fn simplify(&mut self) -> bool {
        if let Some(smaller) = self.candidate.take() {
            self.failing = smaller;
            self.has_shrunk = true;
        }
        self.complicate()
    }

    fn complicate(&mut self) -> bool {
        self.candidate = None;
        while self.candidate.is_none() {
            if self.cuts.is_empty() && std::mem::take(&mut self.has_shrunk) {
                self.cuts = all_cuts(&self.failing.module);
            }
            let Some(cut) = self.cuts.pop() else {
                return false;
            };
            self.candidate = apply(&self.failing, cut).filter(is_sound);
        }
        true
    }
}

/// The cuts that remove the most come last.
fn all_cuts(module: &Module) -> Vec<Cut> {
    let mut insts = module.find(|op| !op.is_terminator());
    insts.retain(|&inst| module.parent(inst) != Some(module.root()));
    insts.sort_by_key(|&inst| module.effects(inst).contains(Effects::WRITES));
    let of_inst = |inst| {
        let blocks = (0..module.blocks(inst).len()).map(move |index| Cut::Unwrap(inst, index));
        let operands = (0..module.operands(inst).len()).map(move |index| Cut::Bypass(inst, index));
        blocks
            .chain(operands)
            .chain([Cut::Instruction(inst, 1), Cut::Instruction(inst, 0)])
    };
    let functions = module.functions().map(Cut::Function);
    insts
        .into_iter()
        .flat_map(of_inst)
        .chain(functions)
        .collect()
}

fn apply(program: &Program, cut: Cut) -> Option<Program> {
    let is_possible = match cut {
        Cut::Function(function) => {
            !program.module.is_called(function)
                && program.runs.iter().any(|run| run.entry != function)
        }
        Cut::Instruction(inst, _) | Cut::Unwrap(inst, _) => program.module.is_alive(inst),
        Cut::Bypass(inst, index) => {
            let module = &program.module;
            let operand = module.operands(inst).get(index);
            module.ty(module.result(inst)?) == module.ty(*operand?)
        }
    };
    let mut smaller = is_possible.then(|| program.clone())?;
    let module = &mut smaller.module;
    match cut {
        Cut::Function(function) => {
            module.destroy_function(function);
            smaller.runs.retain(|run| run.entry != function);
        }
        Cut::Instruction(inst, number) => remove(module, inst, number)?,
        Cut::Bypass(inst, index) => module.replace_inst(inst, module.operand(inst, index)),
        Cut::Unwrap(construct, index) => unwrap(module, construct, index)?,
    }
    sweep(module);
    Some(smaller)
}

fn remove(module: &mut Module, inst: InstId, number: u8) -> Option<()> {
    if number != 0 && module.results(inst).is_empty() {
        return None;
    }
    for result in module.results(inst).to_vec() {
        let ty = Some(module.ty(result)).filter(|&ty| module.types.is_data(ty))?;
        let constant = module.number(ty, number.into());
        module.replace_all_uses(result, constant);
    }
    module.destroy(inst);
    Some(())
}

/// Works for a block without parameters whose terminator is its only jump to the construct.
fn unwrap(module: &mut Module, construct: InstId, index: usize) -> Option<()> {
    let block = module.blocks(construct)[index];
    let last = module.terminator(block)?;
    let leaves = |&inst: &InstId| module.op(inst).target() == Some(construct);
    let is_simple = module.op(last) == Op::Exit(construct)
        && module.op(construct) != Op::Loop
        && module.block_params(block).is_empty()
        && module.walk(block).filter(leaves).count() == 1;
    if !is_simple {
        return None;
    }
    let results = module.results(construct).to_vec().into_iter();
    for (result, value) in results.zip(module.operands_vec(last)) {
        module.replace_all_uses(result, value);
    }
    let first = module.first_inst(block).unwrap_or(last);
    module.move_run(first, Some(last), Position::Before(construct));
    module.destroy(construct);
    Some(())
}

/// Removes the values that nothing uses. Users are younger than what they use.
fn sweep(module: &mut Module) {
    for inst in module.live_insts().rev().collect::<Vec<_>>() {
        let is_unused = |result: ValueId| !module.is_used(result);
        if module.result(inst).is_some_and(is_unused)
            && !module.effects(inst).contains(Effects::WRITES)
        {
            module.destroy(inst);
        }
    }
}

/// A cut may leave a division by zero, a race or an endless loop, which would fail any property.
fn is_sound(program: &Program) -> bool {
    const STEP_BUDGET: u64 = 200_000;
    program.runs.iter().all(|Run { entry, inputs }| {
        let [forwards, backwards] = [false, true].map(|is_reversed| {
            let mut inputs = inputs.clone();
            (inputs.is_reversed, inputs.step_budget) = (is_reversed, STEP_BUDGET);
            run(&program.module, *entry, &inputs)
        });
        forwards == backwards && forwards.is_ok_and(|outputs| outputs.undefined.is_none())
    })
}
