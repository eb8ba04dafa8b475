//! Which numbers an integer or a boolean can hold.

mod interval;
mod loop_tests;

use orchil_core_ir::{
    AddressSpace, BlockId, BlockOwner, Constant, FunctionId, InstId, Module, Op, Scalar, ValueId,
    ValueKind,
};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

pub use interval::Interval;
use loop_tests::Passed;

/// How far back a value is followed. Past that it may be anything.
const MAX_DEPTH: u32 = 24;

/// Bounds for the integers and booleans of a module, each worked out once, on demand.
///
/// It follows arithmetic, branches, local and private variables, arguments and results, and the tests of
/// counted loops. The bounds of a vector hold for all its components.
pub struct ValueRanges<'m> {
    module: &'m Module,
    /// For a variable, the bounds of all that is stored in it.
    known: FxHashMap<ValueId, Interval>,
    results: FxHashMap<FunctionId, Option<Interval>>,
    tested_loads: Option<FxHashMap<InstId, Passed>>,
    depth: u32,
}

impl<'m> ValueRanges<'m> {
    /// It costs nothing until it is asked.
    pub fn new(module: &'m Module) -> Self {
        Self {
            module,
            known: FxHashMap::default(),
            results: FxHashMap::default(),
            tested_loads: None,
            depth: 0,
        }
    }

    /// The bounds of a value, or of a variable's content. Only integers and booleans have any.
    pub fn of(&mut self, value: ValueId) -> Option<Interval> {
        let module = self.module;
        let scalar = module.content_ty(value).lanes()?.scalar;
        if scalar.is_float() {
            return None;
        }
        if module.is_constant(value) {
            return self.of_constant(value, scalar);
        }
        let anything = Interval::of_type(scalar);
        if let Some(&known) = self.known.get(&value) {
            return Some(known);
        } else if self.depth == MAX_DEPTH {
            return Some(anything);
        }
        self.depth += 1;
        let found = match module.kind(value) {
            ValueKind::Result(inst) if module.op(inst) == Op::Var => {
                // A variable may depend on itself.
                self.known.insert(value, anything);
                self.of_variable(value, inst, scalar)
            }
            ValueKind::Result(inst) if module.op(inst).is_construct() => self.of_exits(value, inst),
            ValueKind::Result(inst) => self.unwrapped(inst),
            ValueKind::Param(block) => self.of_parameter(value, block),
            _ => None,
        };
        self.depth -= 1;
        let found = found.filter(|it| it.fits(scalar)).unwrap_or(anything);
        self.known.insert(value, found);
        Some(found)
    }

    /// The value of a boolean, if it is always the same.
    pub fn decided(&mut self, condition: ValueId) -> Option<bool> {
        Some(self.of(condition)?.single()? != 0)
    }

    /// Whether the true result of an integer op may be beyond its type.
    pub fn may_overflow(&mut self, inst: InstId) -> bool {
        let (results, lanes) = (self.unwrapped(inst), self.module.result_ty(inst).lanes());
        !(results.zip(lanes)).is_some_and(|(results, lanes)| results.fits(lanes.scalar))
    }

    fn of_constant(&mut self, value: ValueId, scalar: Scalar) -> Option<Interval> {
        Some(match self.module.constant(value)? {
            Constant::Scalar(bits) if scalar.is_signed() => {
                Interval::point(scalar.sign_extend(bits).into())
            }
            Constant::Scalar(bits) => Interval::point(bits.into()),
            Constant::Zero => Interval::point(0),
            Constant::Composite(parts) => self.of_any(parts.iter().copied())?,
        })
    }

    fn of_any(&mut self, values: impl IntoIterator<Item = ValueId>) -> Option<Interval> {
        let mut all = values.into_iter().map(|value| self.of(value));
        let first = all.next()??;
        all.try_fold(first, |union, next| Some(union.union(next?)))
    }

    fn of_parameter(&mut self, param: ValueId, block: BlockId) -> Option<Interval> {
        let module = self.module;
        let BlockOwner::Function(function) = module.owner(block) else {
            return None;
        };
        if module[function].entry_point.is_some() || module.pointer(param).is_some() {
            return None;
        }
        let index = module.params(function).iter().position(|&it| it == param)?;
        let calls = module.calls(function).into_iter();
        self.of_any(calls.map(|call| module.operand(call, index)))
    }

    /// The result of an `if` or a `switch`, from the blocks that its operand can choose.
    fn of_exits(&mut self, result: ValueId, construct: InstId) -> Option<Interval> {
        let module = self.module;
        if module.op(construct) == Op::Loop {
            return None;
        }
        let index = module
            .results(construct)
            .iter()
            .position(|&it| it == result)?;
        let (mut exits, is_exit) = (module.jumps(construct), |it| {
            module.op(it) == Op::Exit(construct)
        });
        if let Some(chosen) = self.chosen_block(construct) {
            let is_within = |jump| {
                module
                    .outwards(jump)
                    .any(|it| module.parent(it) == Some(chosen))
            };
            // Any other jump falls through to the next case.
            if exits.iter().all(|&jump| is_exit(jump) || !is_within(jump)) {
                exits.retain(|&mut jump| is_within(jump));
            }
        }
        let exits = exits.into_iter().filter(|&jump| is_exit(jump));
        self.of_any(exits.map(|exit| module.operand(exit, index)))
    }

    /// The block that an `if` or a `switch` always enters, if its operand is always the same.
    fn chosen_block(&mut self, construct: InstId) -> Option<BlockId> {
        let module = self.module;
        let position = match module.op(construct) {
            Op::If => usize::from(!self.decided(module.operand(construct, 0))?),
            Op::Switch => {
                let (selector, cases) = (module.operand(construct, 0), module.cases(construct));
                let bits =
                    self.of(selector)?.single()? as u64 & module.ty(selector).as_scalar()?.mask();
                let listed = cases.iter().position(|case| case.values.contains(&bits));
                listed.or_else(|| cases.iter().position(|case| case.is_default))?
            }
            _ => return None,
        };
        module.blocks(construct).get(position).copied()
    }

    fn of_result(&mut self, function: FunctionId) -> Option<Interval> {
        if let Some(&known) = self.results.get(&function) {
            return known;
        }
        // An argument may be the result of another call.
        self.results.insert(function, None);
        let module = self.module;
        let body = module.walk(module[function].body());
        let returns = body.filter(|&inst| module.op(inst) == Op::Return);
        let found = self.of_any(returns.map(|inst| module.operand(inst, 0)));
        self.results.insert(function, found);
        found
    }

    /// What an instruction would give if integers had no limit.
    fn unwrapped(&mut self, inst: InstId) -> Option<Interval> {
        let module = self.module;
        let lanes = module.result_ty(inst).lanes()?;
        match (module.op(inst), module.operands(inst)) {
            (Op::Load, &[pointer]) => self.of_load(inst, pointer),
            (Op::Call(callee), _) => self.of_result(callee),
            (Op::Access, &[vector, index]) => {
                let part = match (module.constant(vector), module.constant_u32(index)) {
                    (Some(Constant::Composite(parts)), Some(index)) => parts.get(index as usize),
                    _ => None,
                };
                self.of(*part.unwrap_or(&vector))
            }
            (Op::Bitcast, &[x]) if module.ty(x).width() != lanes.width => None,
            (Op::Let | Op::Swizzle(_) | Op::Convert | Op::Bitcast, &[x]) => self.of(x),
            (Op::Construct, parts) => self.of_any(parts.iter().copied()),
            (Op::Select, &[condition, x, y]) => match self.decided(condition) {
                Some(holds) => self.of(if holds { x } else { y }),
                None => self.of_any([x, y]),
            },
            (Op::Not, &[x]) if lanes.scalar == Scalar::Bool => {
                Interval::point(1).apply(Op::Sub, self.of(x)?)
            }
            (Op::Neg, &[x]) => Interval::point(0).apply(Op::Sub, self.of(x)?),
            (Op::Clamp, &[x, low, high]) => {
                let raised = self.of(x)?.apply(Op::Max, self.of(low)?)?;
                raised.apply(Op::Min, self.of(high)?)
            }
            // Targets take a count modulo the width, or leave the result open.
            (Op::Shl | Op::Shr, &[_, count])
                if self.of(count)?.greatest >= lanes.scalar.bits().into() =>
            {
                None
            }
            (op, &[x, y]) if op.effects().is_empty() => self.of(x)?.apply(op, self.of(y)?),
            _ => None,
        }
    }

    fn of_load(&mut self, load: InstId, pointer: ValueId) -> Option<Interval> {
        let module = self.module;
        let stored = self.of(module.root_of(pointer))?;
        let tested = (self.tested_loads).get_or_insert_with(|| loop_tests::find(module));
        Some(match tested.get(&load).copied() {
            Some(Passed { op, bound }) => stored.given(op, self.of(bound)?),
            None => stored,
        })
    }

    fn of_variable(
        &mut self,
        var: ValueId,
        declaration: InstId,
        scalar: Scalar,
    ) -> Option<Interval> {
        let module = self.module;
        if !matches!(
            module.space(var)?,
            AddressSpace::Function | AddressSpace::Private
        ) {
            return None;
        }
        let mut stored = SmallVec::<[ValueId; 8]>::from_slice(module.operands(declaration));
        for user in module.final_uses(var) {
            match module.op(user.inst) {
                Op::Load => {}
                Op::Store => stored.push(module.operand(user.inst, 1)),
                _ => return None,
            }
        }
        // What is found may depend on the order of asking, which a use-list must not decide.
        stored.sort_unstable();
        let (steps, starts): (SmallVec<[_; 8]>, SmallVec<[_; 8]>) =
            (stored.into_iter()).partition(|&value| self.step_of(var, value).is_some());
        // Scaling leaves zero as it is.
        let is_scaled = |&value: &ValueId| {
            matches!(
                self.step_of(var, value),
                Some((Op::Mul | Op::Div | Op::Shl | Op::Shr, _))
            )
        };
        let is_only_scaled = steps.iter().all(is_scaled);
        let mut starts = self.of_any(starts)?;
        // Targets start a private variable at zero, and shaders rely on it.
        if module.is_module_scope(var) && module.operands(declaration).is_empty() {
            starts = starts.union(Interval::point(0));
        }
        if is_only_scaled && starts.single() == Some(0) {
            return Some(starts);
        }
        steps.into_iter().try_fold(starts, |all, value| {
            let (op, amount) = self.step_of(var, value)?;
            if !matches!(op, Op::Add | Op::Sub) {
                return Some(all.union(self.of(value)?));
            }
            let (amount, step) = (self.of(amount)?, module.def(value)?);
            let change = Interval::point(0).apply(op, amount)?;
            // A step that cannot overflow moves the content in its own direction only.
            let results = self.unwrapped(step).filter(|it| it.fits(scalar))?;
            Some(Interval::new(
                if change.least < 0 {
                    all.least.min(results.least)
                } else {
                    all.least
                },
                if change.greatest > 0 {
                    all.greatest.max(results.greatest)
                } else {
                    all.greatest
                },
            ))
        })
    }

    /// The op and its other operand, if a value is computed from an earlier content of `var`.
    fn step_of(&self, var: ValueId, value: ValueId) -> Option<(Op, ValueId)> {
        let module = self.module;
        let step = module.def(value)?;
        let (op, &[old, amount]) = (module.op(step), module.operands(step)) else {
            return None;
        };
        let load = module.def(old).filter(|&it| module.op(it) == Op::Load)?;
        (module.operand(load, 0) == var).then_some((op, amount))
    }
}
