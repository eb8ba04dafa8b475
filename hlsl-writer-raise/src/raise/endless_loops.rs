//! Gives an exit to each loop that a compiler could find to have none, which it would refuse.
//!
//! That is a loop without exits, or one whose exits depend on conditions that the loop does not
//! change, as when a counter's step is zero. The new exit fires after 2^32 iterations, long after
//! any driver has given up.
//!
//! ```text
//! loop $l {                   %iterations = var 0u
//!   …                         loop $l {
//! }                     =>      store %iterations, (add (load %iterations), 1u)
//!                               if (eq (load %iterations), 0u) { exit $l }
//!                               …
//! ```

use std::cell::RefCell;

use orchil_core_ir::{
    AddressSpace, Builder, InstId, Module, Op, Opcode, Position, TypeId, ValueId, ValueKind,
};
use orchil_core_transform::{BufferAddress, Error, ValueRanges};
use smallvec::SmallVec;

/// How many instructions are searched for one condition. Past that it counts as not loop-invariant.
const PATIENCE: u32 = 32;

pub(super) fn run(module: &mut Module) -> Result<(), Error> {
    if !module.has(Opcode::Loop) {
        return Ok(());
    }
    let mut loops = module.find_codes(&[Opcode::Loop]);
    let ranges = &RefCell::new(ValueRanges::new(module));
    loops.retain(|&inst| {
        Loop {
            module,
            ranges,
            inst,
        }
        .may_be_endless()
    });
    loops.into_iter().for_each(|inst| add_exit(module, inst));
    Ok(())
}

/// A condition on the way to an exit.
#[derive(Clone, Copy)]
struct Test {
    /// The instruction whose first operand it is.
    inst: InstId,
    /// What it must be, unless it is the selector of a switch.
    wanted: Option<bool>,
}

impl Test {
    fn on_the_way_to(module: &Module, inner: InstId, guard: InstId) -> Self {
        let is_in_first_block = module.parent(inner) == Some(module.blocks(guard)[0]);
        Self {
            inst: guard,
            wanted: (module.op(guard) == Op::If).then_some(is_in_first_block),
        }
    }
}

#[derive(Clone, Copy)]
struct Loop<'r, 'm> {
    module: &'m Module,
    ranges: &'r RefCell<ValueRanges<'m>>,
    inst: InstId,
}

impl Loop<'_, '_> {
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

    /// Whether an instruction leaves the loop, under conditions that all hold from time to time.
    fn may_end_at(self, inst: InstId) -> bool {
        let module = self.module;
        let own_test = match module.op(inst) {
            Op::BreakIf(target) if target == self.inst => Some(Test {
                inst,
                wanted: Some(true),
            }),
            Op::Exit(target) if !self.holds(target) => None,
            Op::Return => None,
            _ => return false,
        };
        let nesting = module.outwards(inst).zip(module.constructs_around(inst));
        let mut tests = nesting
            .take_while(|&(_, outer)| outer != self.inst)
            .filter(|&(_, guard)| module.op(guard) != Op::Loop)
            .map(|(inner, guard)| Test::on_the_way_to(module, inner, guard))
            .chain(own_test)
            .peekable();
        match tests.peek() {
            Some(_) => tests.all(|test| self.may_pass(test)),
            // Only a `continue` can keep this exit from being reached.
            None => module.jumps(self.inst).iter().all(|&jump| {
                let guard = module
                    .enclosing(jump)
                    .filter(|&guard| module.op(guard) == Op::If);
                let varies = |guard| self.varies(module.operand(guard, 0), &mut { PATIENCE });
                !matches!(module.op(jump), Op::Continue(_)) || guard.is_some_and(varies)
            }),
        }
    }

    fn may_pass(self, test: Test) -> bool {
        let condition = self.module.operand(test.inst, 0);
        let decided = self.ranges.borrow_mut().decided(condition);
        match (decided, test.wanted) {
            (Some(holds), Some(wanted)) => holds == wanted,
            _ => self.varies(condition, &mut { PATIENCE }),
        }
    }

    /// The one number that an integer or boolean can be.
    fn number(self, value: ValueId) -> Option<i128> {
        self.ranges.borrow_mut().of(value)?.single()
    }

    /// The value without the ops such as `x + 0` that it has been through.
    fn without_idle_steps(self, value: ValueId) -> ValueId {
        let earlier = std::iter::successors(Some(value), |&it| self.before_idle_step(it));
        earlier.take(PATIENCE as usize).last().unwrap_or(value)
    }

    fn before_idle_step(self, value: ValueId) -> Option<ValueId> {
        let module = self.module;
        let inst = module.def(value)?;
        let (op, x, y) = match (module.op(inst), module.operands(inst)) {
            (Op::Let | Op::Bitcast, &[x]) => return Some(x),
            (op, &[x, y]) => (op, x, y),
            _ => return None,
        };
        let (identity, commutes) = match op {
            Op::Add | Op::Or | Op::Xor => (0, true),
            Op::Sub | Op::Shl | Op::Shr => (0, false),
            Op::Mul => (1, true),
            Op::Div => (1, false),
            _ => return None,
        };
        let is_identity =
            |it| self.number(it) == Some(identity) || identity == 0 && module.is_zero(it);
        (is_identity(y).then_some(x)).or_else(|| (commutes && is_identity(x)).then_some(y))
    }

    /// Whether a parameter of the loop's body gets its own value again in each iteration.
    fn keeps_value(self, param: ValueId) -> bool {
        let module = self.module;
        let blocks = module.blocks(self.inst);
        let index = module
            .block_params(blocks[0])
            .iter()
            .position(|&it| it == param);
        let next = index
            .zip(module.last_inst(blocks[1]))
            .and_then(|(index, jump)| {
                let skipped = usize::from(module.op(jump) == Op::BreakIf(self.inst));
                module.operands(jump).get(skipped + index)
            });
        let Some(next) = next.map(|&next| self.without_idle_steps(next)) else {
            return false;
        };
        // The step may be taken in the body, and handed on by each `continue`.
        match module
            .block_params(blocks[1])
            .iter()
            .position(|&it| it == next)
        {
            Some(index) => module.jumps(self.inst).iter().all(|&jump| {
                module.op(jump) != Op::Continue(self.inst)
                    || self.without_idle_steps(module.operand(jump, index)) == param
            }),
            None => next == param,
        }
    }

    fn varies(self, value: ValueId, patience: &mut u32) -> bool {
        let module = self.module;
        let inst = match module.kind(value) {
            ValueKind::Result(inst) if self.holds(inst) && self.number(value).is_none() => inst,
            ValueKind::Param(block) => {
                let is_inside = module
                    .first_inst(block)
                    .is_some_and(|first| self.holds(first));
                return is_inside && !self.keeps_value(value);
            }
            _ => return false,
        };
        if *patience == 0 {
            return true;
        }
        *patience -= 1;
        let is_steady = match module.op(inst) {
            Op::Load => {
                !self.may_change(&Place::of(module, module.operand(inst, 0)), None, patience)
            }
            op => op.effects().is_empty(),
        };
        !is_steady
            || module
                .operands(inst)
                .iter()
                .any(|&operand| self.varies(operand, patience))
    }

    /// The place from which a store takes its value, in the same iteration.
    fn copied_by(self, store: InstId) -> Option<Place> {
        let module = self.module;
        let load = module.def(self.without_idle_steps(module.operand(store, 1)))?;
        (module.op(load) == Op::Load && self.holds(load) == self.holds(store))
            .then(|| Place::of(module, module.operand(load, 0)))
            .filter(|place| place.path.iter().all(|&it| module.is_constant(it)))
    }

    /// Whether a place may get a new content while the loop runs. What it gets from `original` is
    /// not new: that is how compilers pass an `inout` argument.
    fn may_change(self, place: &Place, original: Option<&Place>, patience: &mut u32) -> bool {
        let Some(left) = patience.checked_sub(1) else {
            return true;
        };
        *patience = left;
        let module = self.module;
        match module.space(place.root) {
            Some(AddressSpace::Function | AddressSpace::Private) => {}
            space => return !space.is_some_and(AddressSpace::is_buffer),
        }
        module.final_uses(place.root).any(|user| {
            let is_own = module.function_of(user.inst) == module.function_of(self.inst);
            if module.op(user.inst) == Op::Load || is_own && !self.holds(user.inst) {
                return false;
            }
            let used = Place::of(module, module.operand(user.inst, user.index));
            match module.op(user.inst) {
                _ if used.is_apart_from(module, place) => false,
                Op::Store => self.copied_by(user.inst).is_none_or(|source| {
                    source != used
                        && Some(&source) != original
                        && self.may_change(&source, Some(&used), patience)
                }),
                Op::Call(callee) => {
                    let rest = place.path.get(used.path.len()..).unwrap_or_default();
                    let (root, path) = (module.params(callee)[user.index], rest.into());
                    self.may_change(&Place { root, path }, None, patience)
                }
                _ => true,
            }
        })
    }
}

/// A variable or parameter, or a part of one.
#[derive(PartialEq)]
struct Place {
    root: ValueId,
    path: SmallVec<[ValueId; 4]>,
}

impl Place {
    fn of(module: &Module, pointer: ValueId) -> Self {
        let address = BufferAddress::of(module, pointer);
        Self {
            root: address.root,
            path: address.descriptor.into_iter().chain(address.path).collect(),
        }
    }

    /// Whether constant indices lead to different parts of one root.
    fn is_apart_from(&self, module: &Module, other: &Self) -> bool {
        let mut indices = self.path.iter().zip(&other.path);
        indices.any(|(&own, &other)| {
            let both = module.constant_bits(own).zip(module.constant_bits(other));
            both.is_some_and(|(own, other)| own != other)
        })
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
