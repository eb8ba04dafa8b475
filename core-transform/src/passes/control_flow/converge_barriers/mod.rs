//! Moves every workgroup barrier into control flow that a compiler can prove to be uniform.
//!
//! ```text
//! if %is_outside { ret }          if %is_outside { store %resume_at, 1u }
//! store %tile, %x           =>    if (eq (load %resume_at), 0u) { store %tile, %x }
//! barrier                         barrier
//! ```
//!
//! This is predication. All invocations walk through all code that holds a barrier. One that would
//! have jumped notes its destination in `resume_at`, and skips all but the barriers until it gets
//! there. A loop goes on until a vote in workgroup memory finds no invocation still in it.
//!
//! So an invocation that has returned never holds the others up, as on most GPUs.

mod guards;

use orchil_core_ir::{
    AddressSpace, Attributes, Barrier, BlockId, Builder, FunctionId, InstId, Module, Op, Opcode,
    Position, Scope, SideTable, TypeId, ValueId,
};
use rustc_hash::FxHashMap;

use self::guards::Role;
use crate::Error;
use crate::passes::variables::construct_values_to_vars;

/// Builds a barrier, a load through a workgroup pointer and another barrier, in the form whose
/// result the target takes as uniform.
pub type UniformLoad = fn(&mut Builder<'_>, ValueId) -> ValueId;

/// A [`UniformLoad`] in core ops.
pub fn load_between_barriers(b: &mut Builder<'_>, pointer: ValueId) -> ValueId {
    b.effect(Op::Barrier(Barrier::WORKGROUP), &[]);
    let value = b.load(pointer);
    b.effect(Op::Barrier(Barrier::WORKGROUP), &[]);
    value
}

/// The barriers at which a whole workgroup waits, oldest first.
pub fn workgroup_barriers(module: &Module) -> Vec<InstId> {
    module.find_where(
        &[Opcode::Barrier],
        |inst| matches!(module.op(inst), Op::Barrier(it) if it.execution >= Scope::Workgroup),
    )
}

/// Rewrites all code around workgroup barriers, which makes it slower, so run it only if
/// [`Uniformity`](crate::Uniformity) finds a need. If a loop holds a barrier, the module gains four
/// bytes of workgroup memory, and each iteration three barriers.
pub fn converge_barriers(module: &mut Module, uniform_load: UniformLoad) -> Result<(), Error> {
    let holders = Holders::of(module);
    if holders.functions.is_empty() {
        return Ok(());
    }
    let active = module.zero(TypeId::U32);
    let mut b = Builder::at_end(module, module.root());
    let ty = b.module.types.pointer(AddressSpace::Private, TypeId::U32);
    let resume_at = b.typed(Op::Var, ty, &[active]);
    b.named("resume_at", resume_at);

    let mut rewriter = Rewriter {
        module,
        uniform_load,
        resume_at,
        votes: None,
        labels: FxHashMap::default(),
        roles: holders.roles,
    };
    rewriter.rewrite(&holders.functions, &holders.constructs);

    let Rewriter { roles, .. } = rewriter;
    let loops = (holders.constructs.iter()).filter(|&&inst| module.op(inst) == Op::Loop);
    let mut blocks: Vec<_> = loops.map(|&inst| module.blocks(inst)[0]).collect();
    blocks.extend(holders.functions.iter().map(|&it| module[it].body()));
    (blocks.into_iter()).try_for_each(|block| guards::add(module, block, &roles, resume_at))
}

/// All that holds a barrier, at any depth or through calls.
struct Holders {
    functions: Vec<FunctionId>,
    constructs: Vec<InstId>,
    /// They, the barriers and those calls are [`Role::Common`].
    roles: SideTable<InstId, Role>,
}

impl Holders {
    fn of(module: &Module) -> Self {
        let (mut functions, mut constructs) = (Vec::new(), Vec::new());
        let mut roles = SideTable::new();
        let mut is_listed = SideTable::<FunctionId, bool>::new();
        let mut pending = workgroup_barriers(module);
        while let Some(inst) = pending.pop() {
            if std::mem::replace(&mut roles[inst], Role::Common) == Role::Common {
                continue;
            }
            if module.op(inst).is_construct() {
                constructs.push(inst);
            }
            if let Some(outer) = module.enclosing(inst) {
                pending.push(outer);
            } else if let Some(function) = module.function_of(inst)
                && !std::mem::replace(&mut is_listed[function], true)
            {
                functions.push(function);
                pending.extend(module.calls(function));
            }
        }
        Self {
            functions,
            constructs,
            roles,
        }
    }
}

/// Where a jump leads.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Label {
    Start(BlockId),
    After(InstId),
    End(FunctionId),
}

struct Rewriter<'m> {
    module: &'m mut Module,
    uniform_load: UniformLoad,
    /// Zero in an active invocation, and otherwise the number of a label.
    resume_at: ValueId,
    votes: Option<ValueId>,
    labels: FxHashMap<Label, u32>,
    roles: SideTable<InstId, Role>,
}

impl Rewriter<'_> {
    /// Leaves straight code and loops, in which only the guards are missing.
    fn rewrite(&mut self, functions: &[FunctionId], constructs: &[InstId]) {
        for &construct in constructs {
            construct_values_to_vars(self.module, construct);
        }
        // Jumps find their way out by the old nesting, so they all go before any construct does.
        for &function in functions {
            self.replace_returns(function);
        }
        for &construct in constructs {
            self.replace_jumps(construct);
        }
        for &construct in constructs {
            self.add_label(Position::After(construct), Label::After(construct));
            match self.module.op(construct) {
                Op::Loop => self.vote_in_loop(construct),
                _ => self.flatten(construct),
            }
        }
    }

    fn replace_returns(&mut self, function: FunctionId) {
        let (body, ty) = (
            self.module[function].body(),
            self.module[function].return_type,
        );
        let result = (ty != TypeId::VOID).then(|| {
            let zero = self.module.zero(ty);
            let b = &mut Builder::new(self.module, Position::Start(body));
            let var = b.var(ty, Some(zero));
            b.named("result", var)
        });
        if let Some(declaration) = result.and_then(|var| self.module.def(var)) {
            self.roles[declaration] = Role::Common;
        }
        let module = &*self.module;
        let returns = module.walk(body).filter(|&it| module.op(it) == Op::Return);
        for jump in returns.collect::<Vec<_>>() {
            if let Some(var) = result {
                let value = self.module.operand(jump, 0);
                Builder::before(self.module, jump).store(var, value);
            }
            let is_last = self.module.parent(jump) == Some(body);
            self.replace_jump(jump, (!is_last).then_some(Label::End(function)));
        }
        if self.module[function].stage().is_none() {
            self.add_label(Position::End(body), Label::End(function));
        }
        self.add_common(Position::End(body), |b| {
            let value = result.map(|var| b.load(var));
            b.ret(value);
        });
    }

    fn replace_jumps(&mut self, construct: InstId) {
        let blocks = self.module.blocks(construct).to_vec();
        let is_loop = self.module.op(construct) == Op::Loop;
        for jump in self.module.jumps(construct) {
            let from = self.module.parent(jump);
            let label = match self.module.op(jump) {
                Op::Exit(_) if !is_loop && from == blocks.last().copied() => None,
                Op::Exit(_) => Some(Label::After(construct)),
                Op::Continue(_) if from != Some(blocks[0]) => Some(Label::Start(blocks[1])),
                Op::BreakIf(_) => {
                    let (is_done, var) = (self.module.operand(jump, 0), self.resume_at);
                    let after = self.number(Label::After(construct));
                    Builder::before(self.module, jump).when(is_done, |b| _ = b.store(var, after));
                    None
                }
                // These lead to the code that will come next.
                _ => None,
            };
            self.replace_jump(jump, label);
        }
    }

    /// Makes a jump note its label, and leave only the constructs that hold no barrier.
    fn replace_jump(&mut self, jump: InstId, label: Option<Label>) {
        let noted = label.map(|label| {
            let number = self.number(label);
            Builder::before(self.module, jump).store(self.resume_at, number)
        });
        let left = (self.module.constructs_around(jump))
            .take_while(|&construct| self.roles[construct] != Role::Common)
            .last();
        if let Some(construct) = left {
            construct_values_to_vars(self.module, construct);
            Builder::before(self.module, jump).exit(construct, &[]);
        }
        if let Some(last) = left.or(noted) {
            self.roles[last] = Role::Jump;
        }
        self.module.destroy(jump);
    }

    /// Puts the blocks of an `if` or a `switch` behind it, one after another. The construct itself
    /// only notes at which of them to resume.
    fn flatten(&mut self, construct: InstId) {
        let blocks = self.module.blocks(construct).to_vec();
        for (index, &block) in blocks.iter().enumerate().rev() {
            while let Some(last) = self.module.last_inst(block) {
                self.module.place(last, Position::After(construct));
            }
            if index > 0 {
                let number = self.number(Label::Start(block));
                Builder::at_end(self.module, block).store(self.resume_at, number);
                self.add_label(Position::After(construct), Label::Start(block));
            }
            Builder::at_end(self.module, block).exit(construct, &[]);
        }
        self.roles[construct] = Role::Jump;
    }

    /// Makes the continuing block part of the body, and the vote the only way out.
    fn vote_in_loop(&mut self, construct: InstId) {
        let &[body, continuing] = self.module.blocks(construct) else {
            return;
        };
        self.add_label(Position::End(body), Label::Start(continuing));
        if let Some(first) = self.module.first_inst(continuing) {
            self.module.move_tail(first, body);
        }
        Builder::at_end(self.module, continuing).effect(Op::NextIteration(construct), &[]);
        self.add_common(Position::End(body), |b| {
            b.effect(Op::Continue(construct), &[]);
        });

        let (resume_at, uniform_load, votes) = (self.resume_at, self.uniform_load, self.votes());
        self.add_common(Position::Start(body), |b| {
            b.store(votes, 0u32);
            b.effect(Op::Barrier(Barrier::WORKGROUP), &[]);
            let is_active = guards::resumes_at(b, resume_at, 0);
            b.when(is_active, |b| _ = b.store(votes, 1u32));
            let outcome = uniform_load(b, votes);
            let is_over = b.eq(outcome, 0u32);
            b.when(is_over, |b| _ = b.exit(construct, &[]));
        });
    }

    fn votes(&mut self) -> ValueId {
        *self.votes.get_or_insert_with(|| {
            let (space, root) = (AddressSpace::Workgroup, self.module.root());
            let mut b = Builder::at_end(self.module, root);
            b.module_var("any_active", space, TypeId::U32, Attributes::default())
        })
    }

    fn number(&mut self, label: Label) -> u32 {
        let next = self.labels.len() as u32 + 1;
        *self.labels.entry(label).or_insert(next)
    }

    /// Wakes the invocations that wait for a label, if any jump leads there.
    fn add_label(&mut self, position: Position, label: Label) {
        if let Some(&number) = self.labels.get(&label) {
            let var = self.resume_at;
            self.add_common(position, |b| {
                let has_arrived = guards::resumes_at(b, var, number);
                b.when(has_arrived, |b| _ = b.store(var, 0u32));
            });
        }
    }

    /// Adds code that every invocation runs.
    fn add_common(&mut self, position: Position, build: impl FnOnce(&mut Builder<'_>)) {
        let known = self.module.inst_count();
        let b = &mut Builder::new(self.module, position);
        build(b);
        let last = match b.position {
            Position::After(last) => Some(last),
            Position::Before(next) => b.module.previous_inst(next),
            Position::Start(block) | Position::End(block) => b.module.last_inst(block),
        };
        let earlier = std::iter::successors(last, |&inst| self.module.previous_inst(inst));
        for inst in earlier.take_while(|inst| inst.index() >= known) {
            self.roles[inst] = Role::Common;
        }
    }
}
