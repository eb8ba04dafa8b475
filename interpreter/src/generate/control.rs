//! Statements, and control flow with every kind of exit.

use orchil_core_ir::{BlockId, Case, Class, InstId, Op, Stage, TypeId, ValueId};

use super::Generator;

const MAX_DEPTH: u32 = 4;
const MAX_TRIPS: u32 = 3;

/// A kind of statement.
#[derive(Clone, Copy)]
pub(super) enum Kind {
    Branch,
    Loop,
    Switch,
    Load,
    Store,
    NewPointer,
    PostIncrement,
    Atomic,
    Call,
    Composite,
    MatrixAlgebra,
    Cast,
    ImageAccess,
    FragmentOp,
    Arithmetic,
}

/// What statements are drawn from. Common kinds are listed several times.
#[rustfmt::skip]
pub(super) const KINDS: &[Kind] = {
    use Kind::*;
    &[
        Branch, Branch, Branch, Loop, Loop, Switch, Load, Load, Load, Store, Store, Store, Store,
        NewPointer, PostIncrement, Atomic, Call, Call, Call, Composite, Composite, MatrixAlgebra,
        Cast, ImageAccess, ImageAccess, FragmentOp, Switch,
        Arithmetic, Arithmetic, Arithmetic, Arithmetic, Arithmetic, Arithmetic, Arithmetic,
    ]
};

/// A construct that the code being generated may leave.
#[derive(Clone, Copy)]
pub(super) struct Target {
    construct: InstId,
    /// The continuing block, if it is a loop.
    continuing: Option<BlockId>,
}

/// A terminator whose operands are still to be chosen.
pub(super) struct Jump {
    op: Op,
    /// The operands that come first, and are given.
    given: Vec<ValueId>,
    /// The types of the others.
    types: Vec<TypeId>,
}

/// How a loop counts its trips.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Counting {
    /// In a parameter, tested at the top of the body.
    TestFirst,
    /// In a parameter, tested by `break_if`.
    TestLast,
    /// In a variable, as unoptimised code does.
    Variable(ValueId),
}

impl Generator<'_> {
    /// Adds statements, and says whether the block can go on after them.
    pub(super) fn statements(&mut self, count: u32) -> bool {
        for _ in 0..count {
            let Some(left) = self.scope.statements_left.checked_sub(1) else {
                break;
            };
            self.scope.statements_left = left;
            self.scope.cost += self.scope.repeats;
            let Some(construct) = self.statement() else {
                continue;
            };
            let ends =
                |&jump: &InstId| matches!(self.module.op(jump), Op::Exit(_) | Op::BreakIf(_));
            if !self.module.jumps(construct).iter().any(ends) {
                self.b().effect(Op::Unreachable, &[]);
                return false;
            }
            for result in self.module.results(construct).to_vec() {
                self.keep(result);
            }
        }
        true
    }

    /// Adds one statement, and gives it if it is a construct.
    fn statement(&mut self) -> Option<InstId> {
        let can_nest = self.scope.depth < MAX_DEPTH;
        let has_lanes = self.globals.has_subgroups
            && self.scope.stage == Some(Stage::Compute)
            && !self.scope.is_in_switch;
        if has_lanes && self.random.one_in(3) {
            self.subgroup_op();
            return None;
        }
        if self.config.overflows && self.random.one_in(6) {
            self.signed_chain();
            return None;
        }
        let kind = match self.random.one_in(5) {
            true => self.favourite,
            false => self.random.pick(KINDS),
        };
        match kind {
            Kind::Branch if can_nest => return Some(self.branch()),
            Kind::Loop if can_nest => return Some(self.repetition()),
            Kind::Switch if can_nest => return Some(self.switch()),
            Kind::Load => self.load(),
            Kind::Store => self.store(),
            Kind::NewPointer => self.new_pointer(),
            Kind::PostIncrement => self.post_increment(),
            Kind::Atomic => self.atomic(),
            Kind::Call => self.call(),
            Kind::Composite => self.composite(),
            Kind::MatrixAlgebra => self.matrix_algebra(),
            Kind::Cast if self.random.one_in(2) => self.conversion(),
            Kind::Cast => self.bitcast(),
            Kind::ImageAccess if !self.globals.images.is_empty() => self.image_access(),
            Kind::FragmentOp if self.scope.stage == Some(Stage::Fragment) => self.fragment_op(),
            _ => self.arithmetic(),
        }
        None
    }

    fn types_of(&self, values: &[ValueId]) -> Vec<TypeId> {
        values.iter().map(|&value| self.module.ty(value)).collect()
    }

    fn jump_to(&self, op: Op, receivers: &[ValueId]) -> Jump {
        Jump {
            op,
            given: Vec::new(),
            types: self.types_of(receivers),
        }
    }

    fn exit(&self, construct: InstId) -> Jump {
        self.jump_to(Op::Exit(construct), self.module.results(construct))
    }

    pub(super) fn returning(&self, ty: TypeId) -> Jump {
        let mut jump = self.jump_to(Op::Return, &[]);
        jump.types.extend((ty != TypeId::VOID).then_some(ty));
        jump
    }

    /// Any way out of the current block.
    fn any_jump(&mut self) -> Option<Jump> {
        if let Some(function) = self.scope.returns_from
            && self.random.one_in(4)
        {
            return Some(
                match self.scope.stage == Some(Stage::Fragment) && self.random.one_in(3) {
                    true => self.jump_to(Op::Kill, &[]),
                    false => self.returning(self.module[function].return_type),
                },
            );
        }
        let target = self.random.choose(&self.scope.targets)?;
        Some(match target.continuing.filter(|_| self.random.one_in(2)) {
            Some(block) => self.jump_to(
                Op::Continue(target.construct),
                self.module.block_params(block),
            ),
            None => self.exit(target.construct),
        })
    }

    /// Ends the block. The scope's values from position `first` on belong to it.
    pub(super) fn end_block(&mut self, first: usize, jump: Jump) {
        let operands = [jump.given, self.values(&jump.types)].concat();
        self.observe_unused(first, &operands);
        let is_entry = |function| self.module[function].entry_point.is_some();
        let leaves_entry = jump.op == Op::Return && self.scope.returns_from.is_some_and(is_entry);
        if leaves_entry || jump.op == Op::Kill {
            self.publish_checksum();
        }
        self.b().effect(jump.op, &operands);
    }

    /// Fills a block: `head` starts it, statements follow, and `tail` says how it ends.
    fn fill(
        &mut self,
        block: BlockId,
        head: impl FnOnce(&mut Self),
        tail: impl FnOnce(&mut Self) -> Jump,
    ) {
        let outer = std::mem::replace(&mut self.block, block);
        let (values, pointers) = (self.scope.values.len(), self.scope.pointers.len());
        self.scope.depth += 1;
        self.scope.values.extend(self.module.block_params(block));
        head(self);
        let count = self.random.pick(&[0, 1, 1, 2, 3]);
        if self.statements(count) {
            let jump = tail(self);
            self.end_block(values, jump);
        }
        self.scope.depth -= 1;
        self.scope.values.truncate(values);
        self.scope.pointers.truncate(pointers);
        self.block = outer;
    }

    /// Mostly the usual way out of a block, and once in `odds` any way.
    fn jump_or(&mut self, odds: u32, usual: Jump) -> Jump {
        let unusual = self.random.one_in(odds).then(|| self.any_jump());
        unusual.flatten().unwrap_or(usual)
    }

    fn some_types(&mut self) -> Vec<TypeId> {
        let count = self.random.pick(&[0, 0, 1, 1, 2]);
        (0..count).map(|_| self.data_type()).collect()
    }

    /// Gives a construct results, and makes it a target.
    fn open(&mut self, construct: InstId, continuing: Option<BlockId>) {
        for ty in self.some_types() {
            self.module.add_result(construct, ty);
        }
        self.scope.targets.push(Target {
            construct,
            continuing,
        });
    }

    fn branch(&mut self) -> InstId {
        let condition = self.value(TypeId::BOOL);
        let branch = self.b().branch(condition);
        self.open(branch.inst, None);
        for block in [branch.if_true, branch.if_false] {
            self.fill(
                block,
                |_| {},
                |this| this.jump_or(3, this.exit(branch.inst)),
            );
        }
        self.scope.targets.pop();
        branch.inst
    }

    fn switch(&mut self) -> InstId {
        let scalar = self.scalar(Class::INTEGER);
        let value = self.value(TypeId::of(scalar));
        let low_bits = self.with_number(Op::And, value, 3.0);
        let selector = self.with_number(Op::Sub, low_bits, 1.0);
        let count = self.random.pick(&[1, 2, 3, 4, 4]);
        let mut cases = vec![Case::default(); count];
        cases[self.random.below(count as u32) as usize].is_default = true;
        for (index, number) in [0, u64::MAX, 2, 1, 7].into_iter().enumerate() {
            let case = if index < count {
                index
            } else {
                self.random.below(count as u32) as usize
            };
            if !self.random.one_in(3) || (index < count && !cases[case].is_default) {
                cases[case].values.push(number & scalar.mask());
            }
        }
        // A case that the one before falls into may have parameters.
        let odds_of_falling = self.random.pick(&[1, 2, 8]);
        let entered: Vec<Option<Vec<TypeId>>> = (0..count)
            .map(|index| {
                (index > 0 && self.random.one_in(odds_of_falling)).then(|| self.some_types())
            })
            .collect();
        let parameters: Vec<TypeId> = entered.iter().flatten().flatten().copied().collect();
        let operands = [vec![selector], self.values(&parameters)].concat();
        let switch = self.b().effect(Op::Switch, &operands);
        for (case, types) in cases.into_iter().zip(&entered) {
            let block = self.module.add_case(switch, case);
            for &ty in types.iter().flatten() {
                self.module.add_block_param(block, ty);
            }
        }
        self.open(switch, None);
        let was_in_switch = std::mem::replace(&mut self.scope.is_in_switch, true);
        for (index, block) in self.module.blocks(switch).to_vec().into_iter().enumerate() {
            let falls = entered.get(index + 1).is_some_and(Option::is_some);
            let usual = match self.module.next_block(block).filter(|_| falls) {
                Some(next) => self.jump_to(Op::Fallthrough(switch), self.module.block_params(next)),
                None => self.exit(switch),
            };
            self.fill(block, |_| {}, |this| this.jump_or(5, usual));
        }
        self.scope.is_in_switch = was_in_switch;
        self.scope.targets.pop();
        switch
    }

    fn repetition(&mut self) -> InstId {
        let trips = self.index(MAX_TRIPS + 1);
        let trips = self.b().bitcast(TypeId::U32, trips);
        let zero = self.b().value(0u32);
        let counting = match self.random.below(3) {
            0 => Counting::TestFirst,
            1 => Counting::TestLast,
            _ => Counting::Variable(self.b().var(TypeId::U32, Some(zero))),
        };
        let carried = self.some_types();
        let mut initial = self.values(&carried);
        if !matches!(counting, Counting::Variable(_)) {
            initial.insert(0, zero);
        }
        let blocks = self.b().repeat(&initial);
        for ty in self.some_types() {
            self.module.add_block_param(blocks.continuing, ty);
        }
        let parameters = self.module.block_params(blocks.body).to_vec();
        let counter = |this: &mut Self| match counting {
            Counting::Variable(var) => this.b().load(var),
            _ => parameters[0],
        };
        self.open(blocks.inst, Some(blocks.continuing));
        self.scope.repeats *= MAX_TRIPS;

        let test = |this: &mut Self| {
            if counting != Counting::TestLast {
                let index = counter(this);
                this.leave_when_done(blocks.inst, index, trips);
            }
        };
        let usual = self.jump_to(
            Op::Continue(blocks.inst),
            self.module.block_params(blocks.continuing),
        );
        self.fill(blocks.body, test, |this| this.jump_or(10, usual));
        self.scope.targets.pop();

        // Nothing but its own terminator may leave a continuing block.
        let targets = std::mem::take(&mut self.scope.targets);
        let returns_from = self.scope.returns_from.take();
        let see_parameters = |this: &mut Self| this.scope.values.extend(&parameters);
        self.fill(blocks.continuing, see_parameters, |this| {
            let index = counter(this);
            this.back_edge(blocks.inst, counting, [index, trips], carried)
        });
        (self.scope.targets, self.scope.returns_from) = (targets, returns_from);
        self.scope.repeats /= MAX_TRIPS;
        blocks.inst
    }

    fn leave_when_done(&mut self, repeat: InstId, index: ValueId, trips: ValueId) {
        let results = self.values(&self.exit(repeat).types);
        let goes_on = self.b().lt(index, trips);
        let branch = self.b().branch(goes_on);
        self.b().inside(branch.if_true).exit(branch.inst, &[]);
        self.b().inside(branch.if_false).exit(repeat, &results);
    }

    fn back_edge(
        &mut self,
        repeat: InstId,
        counting: Counting,
        [index, trips]: [ValueId; 2],
        mut types: Vec<TypeId>,
    ) -> Jump {
        let next = self.b().add(index, 1u32);
        let (op, given) = match counting {
            Counting::TestFirst => (Op::NextIteration(repeat), vec![next]),
            Counting::TestLast => {
                types.extend(self.exit(repeat).types);
                (Op::BreakIf(repeat), vec![self.b().ge(next, trips), next])
            }
            Counting::Variable(var) => {
                self.b().store(var, next);
                (Op::NextIteration(repeat), Vec::new())
            }
        };
        Jump { op, given, types }
    }
}
