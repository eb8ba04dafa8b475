//! Sends each instruction to the code for its kind, and gives results their decorations.

use orchil_core_ir::{InstFlags, InstId, Op, TypeId, ValueId};
use orchil_core_transform::rounds_to_nearest_half;
use spirv::{
    Capability, Decoration, FPFastMathMode, FPRoundingMode, GlslStd450Op, Op as Spv, Word,
};

use super::{NO_COUNTERPART, Printer, Words};

/// The instructions that a device might fuse or reassociate.
const CONTRACTIBLE: &[Spv] = {
    use Spv::*;
    &[
        FAdd,
        FSub,
        FMul,
        FDiv,
        FRem,
        FMod,
        FNegate,
        Dot,
        VectorTimesScalar,
        MatrixTimesScalar,
        VectorTimesMatrix,
        MatrixTimesVector,
        MatrixTimesMatrix,
        OuterProduct,
        ExtInst,
    ]
};

impl Printer<'_> {
    /// Writes any instruction but a construct.
    #[inline(never)] // Keeps its frame out of the recursion over nested blocks.
    pub(super) fn instruction(&mut self, inst: InstId) {
        self.require_narrow_types(inst);
        let op = self.module.op(inst);
        match op {
            Op::Var => self.local_variable(inst),
            Op::Load | Op::Store => self.load_or_store(inst),
            Op::Dereference(_) => self.dereference(inst),
            Op::StepAddress(stride) => self.step_address(inst, stride),
            Op::ArrayLength => self.array_length(inst),
            Op::Atomic(atomic) => self.atomic(inst, atomic),
            Op::Barrier(barrier) => self.barrier(barrier),

            Op::Let => self.copy(inst),
            Op::Access => self.access(inst),
            Op::Insert => self.insert(inst),
            Op::Construct => self.construct(inst),
            Op::Swizzle(swizzle) => self.swizzle(inst, swizzle),

            Op::Call(callee) => self.call(inst, callee),
            Op::Return if self.module.operands(inst).is_empty() => self.direct(inst, Spv::Return),
            Op::Return => self.direct(inst, Spv::ReturnValue),
            Op::Unreachable => self.direct(inst, Spv::Unreachable),
            _ if let Some(construct) = op.target() => self.jump(inst, construct),

            _ => {
                let is_known = self.arithmetic(inst)
                    || self.image_op(inst)
                    || self.subgroup_op(inst)
                    || self.pipeline_op(inst)
                    || self.cooperative_op(inst);
                if !is_known {
                    self.refuse(format!("the op `{}`", op.name()), NO_COUNTERPART);
                }
            }
        }
    }

    /// The type of an instruction's result; void if it has none.
    pub(super) fn result_type(&self, inst: InstId) -> TypeId {
        let result = self.module.result(inst);
        result.map_or(TypeId::VOID, |value| self.module.ty(value))
    }

    /// Writes an instruction whose operands are those of the IR's.
    pub(super) fn direct(&mut self, inst: InstId, op: Spv) {
        let operands = self.operand_ids(inst);
        self.emit(inst, op, &operands);
    }

    /// Writes the instruction that gives the IR instruction's result, or has its effect.
    pub(super) fn emit(&mut self, inst: InstId, op: Spv, operands: &[Word]) {
        let Some(result) = self.module.result(inst) else {
            return self.code.push(op, operands);
        };
        let head = [self.type_id(self.module.ty(result)), self.bind(result)];
        self.push_value(op, head, operands);

        let (flags, id) = (self.module.flags(inst), head[1]);
        if flags.contains(InstFlags::PRECISE) {
            self.decorate_precise(inst, op, id);
        }
        if flags.contains(InstFlags::RELAXED) {
            self.decorate(id, Decoration::RelaxedPrecision, &[]);
        }
        if flags.contains(InstFlags::NON_UNIFORM) {
            self.decorate_non_uniform(result);
        }
    }

    fn decorate_precise(&mut self, inst: InstId, op: Spv, id: Word) {
        let module = self.module;
        if rounds_to_nearest_half(module, inst) {
            self.decorate(
                id,
                Decoration::FPRoundingMode,
                &[FPRoundingMode::RTE as Word],
            );
        }
        let is_float = |&value: &ValueId| {
            let scalar = module.types.scalar(module.ty(value));
            scalar.is_some_and(|scalar| scalar.is_float())
        };
        if self.keeps_special_floats && module.operands(inst).iter().any(is_float) {
            self.require(Capability::FloatControls2);
            self.decorate(
                id,
                Decoration::FPFastMathMode,
                &[FPFastMathMode::NONE.bits()],
            );
        } else if CONTRACTIBLE.contains(&op) {
            self.decorate(id, Decoration::NoContraction, &[]);
        }
    }

    /// Writes a step on the way to a result, and returns its id.
    pub(super) fn temporary(&mut self, op: Spv, ty: Word, operands: &[Word]) -> Word {
        let id = self.new_id();
        self.push_value(op, [ty, id], operands);
        id
    }

    /// Writes an instruction that gives a pair, one member of which is the IR instruction's result.
    pub(super) fn emit_member(
        &mut self,
        inst: InstId,
        op: Spv,
        operands: &[Word],
        pair: [TypeId; 2],
        member: Word,
    ) {
        let ty = self.pair_type_id(pair[0], pair[1]);
        let both = self.temporary(op, ty, operands);
        self.emit(inst, Spv::CompositeExtract, &[both, member]);
    }

    /// Makes an instruction's result another name for a value.
    pub(super) fn alias(&mut self, inst: InstId, value: ValueId) {
        if let Some(result) = self.module.result(inst) {
            self.value_ids[result] = self.id(value);
        }
    }

    /// The operands of `OpExtInst` that apply a GLSL function to an instruction's operands.
    pub(super) fn glsl_operands(&mut self, inst: InstId, function: GlslStd450Op) -> Words {
        let import = self.glsl_import.unwrap_or_else(|| self.new_id());
        self.glsl_import = Some(import);
        let mut operands = self.operand_ids(inst);
        operands.insert_from_slice(0, &[import, function as Word]);
        operands
    }

    fn push_value(&mut self, op: Spv, head: [Word; 2], operands: &[Word]) {
        match self.is_at_module_scope {
            true => self.specialized_op(op, head, operands),
            false => self.code.push_parts(op, &[&head, operands]),
        }
    }
}
