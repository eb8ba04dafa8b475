//! Gives a loop over phis the shape of a `for`: the test first, and only the step in the continuing
//! block.
//!
//! ```text
//! loop 0u, 0.0f {                               loop 0u, 0.0f {
//!   (%i, %sum): {                                 (%i, %sum): {
//!     if (ge %i, %n) { exit %sum }                  if (ge %i, %n) { exit %sum }
//!     continue                            =>        continue (add %sum, %x)
//!   }                                             }
//!   { next (add %i, 1u), (add %sum, %x) }         (%s): { next (add %i, 1u), %s }
//! }                                             }
//! ```
//!
//! An optimiser moves code freely between a loop's body and its continuing block. Each rewrite here
//! undoes one such move, and none changes what is computed.

use orchil_core_ir::{BlockId, Cloner, Effects, InstId, Module, Op, Position, ValueId, ValueKind};
use smallvec::SmallVec;

/// The most instructions in a step, or between a counter and the test.
const MAX_STEP: usize = 8;

type Insts = SmallVec<[InstId; MAX_STEP]>;

/// A loop with parameters, whose body's first construct is an `if` that leaves the loop on one side.
struct Tested {
    inst: InstId,
    body: BlockId,
    continuing: BlockId,
    test: InstId,
    exit: InstId,
    back_edge: InstId,
}

/// Reshapes a loop, and gives the position of its counter among the body's parameters.
pub(super) fn reshape(module: &mut Module, inst: InstId) -> Option<usize> {
    let tested = Tested::of(module, inst)?;
    tested.preset_results(module);
    let counter = tested.counter(module)?;
    tested.step_in_continuing(module, counter);
    tested.rest_in_body(module, counter);
    Some(counter)
}

impl Tested {
    fn of(module: &Module, inst: InstId) -> Option<Self> {
        let (Op::Loop, &[body, continuing], [_, ..]) =
            (module.op(inst), module.blocks(inst), module.operands(inst))
        else {
            return None;
        };
        let test = module
            .insts(body)
            .find(|&it| module.op(it).is_construct())?;
        let mut sides = module
            .blocks(test)
            .iter()
            .filter_map(|&side| module.first_inst(side));
        let exit = sides.find(|&first| module.op(first) == Op::Exit(inst))?;
        let back_edge = module.last_inst(continuing)?;
        let fits = module.op(test) == Op::If && module.op(back_edge) == Op::NextIteration(inst);
        fits.then_some(Self {
            inst,
            body,
            continuing,
            test,
            exit,
            back_edge,
        })
    }

    fn is_outside(&self, module: &Module, value: ValueId) -> bool {
        let inside = match module.kind(value) {
            ValueKind::Result(def) => Some(def),
            ValueKind::Param(block) => module.first_inst(block),
            _ => None,
        };
        inside.is_none_or(|inst| module.constructs_around(inst).all(|it| it != self.inst))
    }

    /// Makes each result that the test takes from outside the loop a parameter that never changes.
    /// Its variable is then set before the loop, and the test only has to leave.
    fn preset_results(&self, module: &mut Module) {
        for (index, value) in module.operands_vec(self.exit).into_iter().enumerate() {
            if self.is_outside(module, value) {
                let param = module.add_block_param(self.body, module.ty(value));
                module.push_operand(self.inst, value);
                module.push_operand(self.back_edge, param);
                module.set_operand(self.exit, index, param);
            }
        }
    }

    /// The first scalar parameter that changes, and that the test is computed from.
    fn counter(&self, module: &Module) -> Option<usize> {
        let params = module.block_params(self.body);
        let mut values = SmallVec::<[ValueId; 16]>::from_slice(module.operands(self.test));
        for next in 0..MAX_STEP {
            let value = *values.get(next)?;
            if let Some(index) = params.iter().position(|&param| param == value)
                && module.ty(value).as_scalar().is_some()
                && module.operand(self.back_edge, index) != value
            {
                return Some(index);
            }
            let def = module
                .def(value)
                .filter(|&def| module.parent(def) == Some(self.body));
            values.extend(def.iter().flat_map(|&def| module.operands(def)).copied());
        }
        None
    }

    /// Where the body computes the counter's next value and hands it on in a variable, computes it
    /// in the continuing block instead.
    fn step_in_continuing(&self, module: &mut Module, counter: usize) -> Option<()> {
        let next = module.operand(self.back_edge, counter);
        let load = module.def(next).filter(|&it| module.op(it) == Op::Load)?;
        let var = module.operand(load, 0);
        let declaration = module.def(var).filter(|&it| module.op(it) == Op::Var)?;
        let mut others = module
            .uses(var)
            .map(|user| user.inst)
            .filter(|&it| it != load);
        let store = others.next().filter(|_| others.next().is_none())?;
        drop(others);
        let ends_search = |&it: &InstId| it == store || module.op(it) == Op::Continue(self.inst);
        let runs_first = module.walk(self.body).find(ends_search) == Some(store);
        if module.op(store) != Op::Store
            || module.parent(store) != Some(self.body)
            || module.parent(load) != Some(self.continuing)
            || module.is_module_scope(var)
            || !runs_first
        {
            return None;
        }

        let (value, mut step) = (module.operand(store, 1), Insts::new());
        self.collect(module, value, self.body, Effects::empty(), &mut step)?;
        let mut cloner = Cloner::new();
        for inst in step {
            let copy = cloner.inst(module, inst, Position::Before(load));
            // A named value would be printed on a line of its own.
            module.set_name(module.result(copy)?, "");
        }
        module.replace_inst(load, cloner.value(value));
        module.destroy(store);
        module.destroy(declaration);
        Some(())
    }

    /// Adds the instructions of `block` that compute a value, each after its operands. It fails if
    /// they are too many, or have other effects than those `allowed`.
    fn collect(
        &self,
        module: &Module,
        value: ValueId,
        block: BlockId,
        allowed: Effects,
        step: &mut Insts,
    ) -> Option<()> {
        let own_def = |value| {
            module
                .def(value)
                .filter(|&def| module.parent(def) == Some(block))
        };
        let mut pending: Insts = own_def(value).into_iter().collect();
        while let Some(&inst) = pending.last() {
            let op = module.op(inst);
            let is_movable =
                allowed.contains(module.effects(inst)) && op != Op::Var && !op.is_construct();
            if !is_movable || step.len() + pending.len() > MAX_STEP {
                return None;
            }
            let mut defs = module.operands(inst).iter().filter_map(|&it| own_def(it));
            match defs.find(|def| !step.contains(def)) {
                Some(def) => pending.push(def),
                None => step.extend(pending.pop()),
            }
        }
        Some(())
    }

    /// Moves all but the counter's step from the continuing block to the end of the body, if that is
    /// the only way there.
    fn rest_in_body(&self, module: &mut Module, counter: usize) -> Option<()> {
        let mut continues = module.jumps(self.inst);
        continues.retain(|&mut jump| module.op(jump) == Op::Continue(self.inst));
        let end = module
            .last_inst(self.body)
            .filter(|&end| continues[..] == [end])?;
        if !module.block_params(self.continuing).is_empty() {
            return None;
        }

        // The step comes to stand after the rest, so the rest must neither need it nor change it.
        let writes = |inst| module.effects(inst).contains(Effects::WRITES);
        let allowed = match module
            .insts(self.continuing)
            .any(|it| it != self.back_edge && writes(it))
        {
            true => Effects::empty(),
            false => Effects::READS,
        };
        let (next, mut step) = (module.operand(self.back_edge, counter), Insts::new());
        self.collect(module, next, self.continuing, allowed, &mut step)?;
        let stays = |inst: InstId| inst == self.back_edge || step.contains(&inst);
        let results = step.iter().filter_map(|&inst| module.result(inst));
        if !results
            .flat_map(|it| module.uses(it))
            .all(|user| stays(user.inst))
        {
            return None;
        }

        let in_order: Insts = module
            .insts(self.continuing)
            .filter(|&it| stays(it))
            .collect();
        let mut first = module.first_inst(self.continuing);
        for staying in in_order {
            module.move_run(first?, Some(staying), Position::Before(end));
            first = module.next_inst(staying);
        }
        for (index, value) in module.operands_vec(self.back_edge).into_iter().enumerate() {
            let is_unchanged = module.block_params(self.body)[index] == value;
            if index != counter && !is_unchanged && !module.def(value).is_some_and(stays) {
                let param = module.add_block_param(self.continuing, module.ty(value));
                module.push_operand(end, value);
                module.set_operand(self.back_edge, index, param);
            }
        }
        Some(())
    }
}
