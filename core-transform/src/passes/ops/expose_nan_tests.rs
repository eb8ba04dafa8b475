//! Makes a float that is compared with itself a test for NaN, which fast math does not fold away.
//!
//! ```text
//! %1:bool = ne %x, %x      =>      %1:bool = is_nan %x
//! ```
//!
//! Operands that only look alike, such as two loads of one buffer member, may turn out to be one
//! value in the target's compiler. Their comparison stays, and the test is added to it:
//!
//! ```text
//! %1:bool = ne %a, %b      =>      %1:bool = or (ne %a, %b), (is_nan %a)
//! ```

use orchil_core_ir::{
    AddressSpace, BlockOwner, Builder, InstId, Module, Op, Opcode, ValueId, ValueKind,
};

use crate::Error;

/// The comparisons whose result for a value and itself depends on whether it is NaN.
const OPS: &[Opcode] = &[Opcode::Eq, Opcode::Ne, Opcode::Le, Opcode::Ge];

/// How many steps one comparison gets. Past that its operands are taken to differ.
const PATIENCE: u32 = 64;

/// Rewrites `x != x` and its kin with `is_nan`.
pub fn expose_nan_tests(module: &mut Module) -> Result<(), Error> {
    let tests = module.find_where(OPS, |inst| {
        let (x, y) = (module.operand(inst, 0), module.operand(inst, 1));
        (module.ty(x).lanes()).is_some_and(|lanes| lanes.scalar.is_float())
            && !module.is_constant(x)
            && !module.is_constant(y)
            && Likeness {
                module,
                patience: PATIENCE,
            }
            .are_alike(x, y)
    });
    for inst in tests {
        let (op, x, y) = (
            module.op(inst),
            module.operand(inst, 0),
            module.operand(inst, 1),
        );
        let is_one_value = x == y || are_successive_loads(module, x, y);
        let b = &mut Builder::replacing(module, inst);
        let comparison = (!is_one_value).then(|| b.op(op, &[x, y]));
        let is_nan = b.is_nan(x);
        let (test, join) = match op {
            Op::Ne => (is_nan, Op::Or),
            _ => (b.not(is_nan), Op::And),
        };
        let result = comparison.map_or(test, |comparison| b.op(join, &[comparison, test]));
        module.replace_inst(inst, result);
    }
    Ok(())
}

/// Whether the invocation's own variable is loaded twice in a row.
fn are_successive_loads(module: &Module, x: ValueId, y: ValueId) -> bool {
    let (Some(first), Some(second)) = (module.def(x), module.def(y)) else {
        return false;
    };
    [first, second].iter().all(|&it| module.op(it) == Op::Load)
        && module.next_inst(first) == Some(second)
        && module.operands(first) == module.operands(second)
        && is_own(module, module.operand(first, 0))
}

fn is_own(module: &Module, pointer: ValueId) -> bool {
    matches!(
        module.space(pointer),
        Some(AddressSpace::Function | AddressSpace::Private)
    )
}

/// Guesses whether a compiler that inlines and merges equal expressions makes one value of two.
/// A wrong yes only adds a test that changes no result.
struct Likeness<'m> {
    module: &'m Module,
    patience: u32,
}

impl Likeness<'_> {
    fn spend(&mut self) -> Option<()> {
        self.patience = self.patience.checked_sub(1)?;
        Some(())
    }

    fn are_alike(&mut self, x: ValueId, y: ValueId) -> bool {
        let module = self.module;
        let (x, y) = (self.source(x), self.source(y));
        if x == y || self.spend().is_none() {
            return x == y;
        }
        match (module.kind(x), module.kind(y)) {
            (ValueKind::Result(first), ValueKind::Result(second)) => {
                let (xs, ys) = (module.operands(first), module.operands(second));
                let op = module.op(first);
                op == module.op(second)
                    && !op.is_construct()
                    && op != Op::Var
                    && xs.len() == ys.len()
                    && xs.iter().zip(ys).all(|(&x, &y)| self.are_alike(x, y))
            }
            (ValueKind::Param(block), ValueKind::Param(other)) if block == other => {
                let BlockOwner::Function(function) = module.owner(block) else {
                    return false;
                };
                let index = |param| module.params(function).iter().position(|&it| it == param);
                let (Some(x), Some(y)) = (index(x), index(y)) else {
                    return false;
                };
                (module.calls(function).into_iter())
                    .any(|call| self.are_alike(module.operand(call, x), module.operand(call, y)))
            }
            _ => false,
        }
    }

    /// Follows copies, and variables that are written once.
    fn source(&mut self, mut value: ValueId) -> ValueId {
        while let Some(earlier) = self.module.def(value).and_then(|it| self.copied_by(it)) {
            value = earlier;
        }
        value
    }

    fn copied_by(&mut self, inst: InstId) -> Option<ValueId> {
        let module = self.module;
        let (op @ (Op::Let | Op::Load), &[operand]) = (module.op(inst), module.operands(inst))
        else {
            return None;
        };
        self.spend()?;
        if op == Op::Let {
            return Some(operand);
        }
        let var = module.def(operand).filter(|&it| module.op(it) == Op::Var)?;
        if !is_own(module, operand) || module.uses(operand).nth(PATIENCE as usize).is_some() {
            return None;
        }
        let stores = module
            .uses(operand)
            .filter(|it| module.op(it.inst) == Op::Store);
        let stored = stores.map(|store| module.operand(store.inst, 1));
        // An initial constant is no more than a placeholder, if anything else is stored.
        let initial = module.operands(var).iter().copied();
        let mut written = stored.chain(initial.filter(|&it| !module.is_constant(it)));
        written.next().filter(|_| written.next().is_none())
    }
}
