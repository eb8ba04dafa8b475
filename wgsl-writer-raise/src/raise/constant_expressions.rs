//! Keeps WGSL's compilers from failing on what they evaluate early.
//!
//! An expression of constants and overrides is evaluated when the shader or the pipeline is created,
//! even in code that never runs. An overflow, a division by zero or an index out of range is then an
//! error, where SPIR-V has at worst an undefined value. So this pass folds what is well defined, and
//! puts a doubtful operand in a `let`, which makes it a run-time value.
//!
//! ```text
//! %1:f32 = mul 2.0f, 3.0f            %n = let %override
//! %2:u32 = div %x, %override    =>   %2:u32 = div %x, %n
//! store %p, %1                       store %p, 6.0f
//! ```

use orchil_core_ir::eval::{Lanes, Value, evaluate};
use orchil_core_ir::{Builder, Class, Extent, InstId, Module, Op, SideTable, TypeId, ValueId};
use orchil_core_transform::Error;
use smallvec::SmallVec;

/// Above this many scalars, a constant costs more than the instruction that it replaces.
const LARGEST_FOLDED: u64 = 256;

struct Pass<'m> {
    module: &'m mut Module,
    /// The values that are no constants, but that a compiler evaluates early.
    is_derived: SideTable<ValueId, bool>,
}

pub(super) fn run(module: &mut Module) -> Result<(), Error> {
    let mut is_derived = SideTable::with_len(module.value_count());
    for inst in module
        .insts(module.root())
        .filter(|&it| module.op(it) != Op::Var)
    {
        (module.result(inst)).inspect(|&value| is_derived[value] = true);
    }
    let bodies: SmallVec<[_; 8]> = module.functions().map(|it| module[it].body()).collect();
    let mut pass = Pass { module, is_derived };
    for body in bodies {
        let mut next = pass.module.first_inst(body);
        while let Some(inst) = next {
            next = pass.module.walk_next(body, inst);
            pass.visit(inst);
        }
    }
    Ok(())
}

impl Pass<'_> {
    fn is_early(&self, value: ValueId) -> bool {
        self.module.is_constant(value) || self.is_derived[value]
    }

    fn visit(&mut self, inst: InstId) {
        let (module, op) = (&*self.module, self.module.op(inst));
        let operands = module.operands(inst).iter();
        let early = operands.filter(|&&it| self.is_early(it)).count();
        let Some(result) = module.result(inst).filter(|_| early > 0) else {
            return;
        };
        let is_whole = early == module.operands(inst).len()
            && module.effects(inst).is_empty()
            && !matches!(op, Op::Var | Op::Let | Op::Insert);
        if is_whole && self.fold(inst) {
            return;
        }
        self.guard_operands(inst);
        let operands = self.module.operands(inst);
        if is_whole && operands.iter().all(|&it| self.is_early(it)) {
            match cannot_fail(self.module, inst) {
                true => self.is_derived[result] = true,
                false => {
                    let open = operands.iter().position(|&it| !self.module.is_constant(it));
                    self.defer(inst, open.unwrap_or(0));
                }
            }
        }
    }

    fn fold(&mut self, inst: InstId) -> bool {
        let (ty, module) = (self.module.result_ty(inst), &mut *self.module);
        let is_small = |ty| module.types.scalar_count(ty) <= LARGEST_FOLDED;
        let value_of =
            |&it: &ValueId| is_small(module.ty(it)).then(|| module.constant_value(it))?;
        let operands: Option<Vec<Value>> = module.operands(inst).iter().map(value_of).collect();
        let folded = (operands.filter(|_| is_small(ty)))
            .and_then(|operands| evaluate(module.op(inst), ty, &operands))
            .filter(|result| result.is_defined)
            .and_then(|result| module.value_constant(ty, &result.value));
        folded.map(|it| module.replace_inst(inst, it)).is_some()
    }

    /// Makes an operand a run-time value.
    fn defer(&mut self, inst: InstId, index: usize) {
        let value = self.module.operand(inst, index);
        let copy = Builder::before(self.module, inst).copy(value);
        self.module.set_operand(inst, index, copy);
    }

    /// Defers the last of some operands if all are early, unless they are constants that pass a test
    /// in every component.
    fn require<const N: usize>(
        &mut self,
        inst: InstId,
        indices: [usize; N],
        test: impl Fn([Lanes; N]) -> bool,
    ) {
        let values = indices.map(|index| self.module.operand(inst, index));
        if !values.iter().all(|&value| self.is_early(value)) {
            return;
        }
        let lanes = |&value: &ValueId| self.module.constant_value(value)?.lanes();
        let known: Option<SmallVec<[Lanes; N]>> = values.iter().map(lanes).collect();
        let holds = known.is_some_and(|known| {
            (known[0].indices()).all(|lane| test(std::array::from_fn(|at| known[at].lane(lane))))
        });
        if !holds {
            self.defer(inst, indices[N - 1]);
        }
    }

    /// Deals with the operands that are checked even where the others are not known.
    fn guard_operands(&mut self, inst: InstId) {
        let ty = self.module.result_ty(inst);
        let number = |it: Lanes| match it.scalar().is_float() {
            true => it.float(0),
            false => it.integer(0) as f64,
        };
        let fits_word = |[offset, count]: [Lanes; 2]| offset.bits(0) + count.bits(0) <= 32;
        match self.module.op(inst) {
            Op::Access => self.guard_indices(inst, 1),
            Op::Insert => self.guard_indices(inst, 2),
            Op::Div | Op::Rem if Class::INTEGER.admits(ty) => {
                self.require(inst, [1], |[divisor]| divisor.bits(0) != 0);
            }
            Op::Shl | Op::Shr => self.require(inst, [1], |[count]| count.bits(0) < 32),
            Op::Clamp | Op::NClamp => {
                self.require(inst, [1, 2], |[low, high]| number(low) <= number(high));
            }
            Op::SmoothStep => self.require(inst, [0, 1], |[low, high]| number(low) < number(high)),
            Op::ExtractBits => self.require(inst, [1, 2], fits_word),
            Op::InsertBits => self.require(inst, [2, 3], fits_word),
            // That is the limit for halves.
            Op::Ldexp => self.require(inst, [1], |[exponent]| exponent.integer(0) <= 16),
            Op::SubgroupShuffle
            | Op::SubgroupShuffleXor
            | Op::SubgroupShuffleUp
            | Op::SubgroupShuffleDown => {
                self.require(inst, [1], |[lane]| lane.bits(0) < 128);
            }
            _ => {}
        }
    }

    /// A constant index that is out of range becomes the last one.
    fn guard_indices(&mut self, inst: InstId, first: usize) {
        let mut ty = self.module.content_ty(self.module.operand(inst, 0));
        for position in first..self.module.operands(inst).len() {
            let (types, index) = (&self.module.types, self.module.operand(inst, position));
            let constant = self.module.constant_u32(index);
            let last = match (types.element_count(ty), types.as_array(ty)) {
                (Some(count), _) => Some(count.saturating_sub(1)),
                (_, Some(array)) if array.length == Extent::Open => Some(i32::MAX as u32),
                _ => None,
            };
            ty = types.element(ty, constant.unwrap_or(0)).unwrap_or(ty);
            match (constant, last) {
                (Some(0), _) => {}
                (Some(index), Some(last)) if index <= last => {}
                (Some(_), Some(last)) => {
                    let last = self.module.splat_bits(TypeId::U32, last.into());
                    self.module.set_operand(inst, position, last);
                }
                _ if self.is_early(index) => self.defer(inst, position),
                _ => {}
            }
        }
    }
}

/// Whether an instruction is defined for all operands, and every compiler can evaluate it early.
fn cannot_fail(module: &Module, inst: InstId) -> bool {
    let (from, to) = (module.ty(module.operand(inst, 0)), module.result_ty(inst));
    let is_integer = |ty| Class::INTEGER.matches(ty, 1);
    match module.op(inst) {
        Op::Construct | Op::Access | Op::Swizzle(_) => true,
        Op::Eq | Op::Ne | Op::Lt | Op::Le | Op::Gt | Op::Ge | Op::And | Op::Or | Op::Not => {
            to == TypeId::BOOL
        }
        Op::Add | Op::Sub | Op::Mul => is_integer(to),
        Op::Convert | Op::Bitcast if is_integer(to) => is_integer(from),
        Op::Convert => is_integer(from) && to == TypeId::F32,
        _ => false,
    }
}
