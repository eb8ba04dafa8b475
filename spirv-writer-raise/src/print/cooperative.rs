//! Cooperative matrices.

use orchil_core_ir::{
    ComponentOp, CooperativeMatrix, InstId, Major, MatrixUse, Op, Scalar, ScalarKind, TypeId,
};
use spirv::{
    Capability, CooperativeMatrixLayout as Layout, CooperativeMatrixUse as Use, Op as Spv, Word,
};

use super::{Printer, Words};

const USES: &[(MatrixUse, Use)] = &[
    (MatrixUse::A, Use::MatrixAKHR),
    (MatrixUse::B, Use::MatrixBKHR),
    (MatrixUse::Accumulator, Use::MatrixAccumulatorKHR),
];

/// The instruction for an op whose operands stay as they are.
fn instruction(op: ComponentOp, from: Scalar, to: Scalar) -> Option<Spv> {
    use ScalarKind::{Float, Signed};
    let by_kind = |float, signed, unsigned| match from.kind() {
        Float => float,
        Signed => signed,
        _ => unsigned,
    };
    Some(match op {
        ComponentOp::Splat => Spv::CompositeConstruct,
        ComponentOp::Neg => by_kind(Spv::FNegate, Spv::SNegate, Spv::SNegate),
        ComponentOp::Add => by_kind(Spv::FAdd, Spv::IAdd, Spv::IAdd),
        ComponentOp::Sub => by_kind(Spv::FSub, Spv::ISub, Spv::ISub),
        ComponentOp::Mul => by_kind(Spv::FMul, Spv::IMul, Spv::IMul),
        ComponentOp::Div => by_kind(Spv::FDiv, Spv::SDiv, Spv::UDiv),
        ComponentOp::Scale => Spv::MatrixTimesScalar,
        ComponentOp::Bitcast => Spv::Bitcast,
        ComponentOp::Convert => match to.kind() {
            Float => by_kind(Spv::FConvert, Spv::ConvertSToF, Spv::ConvertUToF),
            Signed => by_kind(Spv::ConvertFToS, Spv::SConvert, Spv::UConvert),
            _ => by_kind(Spv::ConvertFToU, Spv::SConvert, Spv::UConvert),
        },
        _ => return None,
    })
}

impl Printer<'_> {
    pub(super) fn declare_cooperative_matrix(&mut self, matrix: CooperativeMatrix) -> Word {
        self.require(Capability::CooperativeMatrixKHR);
        self.require_arithmetic(TypeId::of(matrix.scalar));
        let usage = self.look_up(USES, matrix.usage);
        let operands = [
            self.type_id(TypeId::of(matrix.scalar)),
            self.u32_id(spirv::Scope::Subgroup as Word),
            self.extent_id(matrix.rows),
            self.extent_id(matrix.columns),
            self.u32_id(usage as Word),
        ];
        self.shape_id(Spv::TypeCooperativeMatrixKHR, &operands)
    }

    /// Writes an op on cooperative matrices, or returns false if the instruction is none.
    pub(super) fn cooperative_op(&mut self, inst: InstId) -> bool {
        let module = self.module;
        match module.op(inst) {
            Op::CooperativeLoad(major) => self.transfer(inst, Spv::CooperativeMatrixLoadKHR, major),
            Op::CooperativeStore(major) => {
                self.transfer(inst, Spv::CooperativeMatrixStoreKHR, major)
            }
            Op::CooperativeMulAdd(flags) => {
                let mut operands = self.operand_ids(inst);
                // The IR's flags have the same bits.
                operands.extend((!flags.is_empty()).then_some(Word::from(flags.bits())));
                self.emit(inst, Spv::CooperativeMatrixMulAddKHR, &operands);
            }
            Op::CooperativeComponents(ComponentOp::Length) => {
                let ty = self.type_id(module.ty(module.operand(inst, 0)));
                self.emit(inst, Spv::CooperativeMatrixLengthKHR, &[ty]);
            }
            Op::CooperativeComponents(op) => {
                let scalar = |ty| module.types.element(ty, 0).unwrap_or(ty).as_scalar();
                let scalars =
                    scalar(module.ty(module.operand(inst, 0))).zip(scalar(module.result_ty(inst)));
                match scalars.and_then(|(from, to)| instruction(op, from, to)) {
                    Some(op) => self.direct(inst, op),
                    None => return false,
                }
            }
            _ => return false,
        }
        true
    }

    /// Writes a load or a store.
    fn transfer(&mut self, inst: InstId, op: Spv, major: Major) {
        let layout = match major {
            Major::Row => Layout::RowMajorKHR,
            Major::Column => Layout::ColumnMajorKHR,
        };
        let ids = self.operand_ids(inst);
        let mut operands = Words::from_slice(&ids[..1]);
        operands.extend(ids.get(2).copied());
        operands.extend([self.u32_id(layout as Word), ids[1]]);
        self.push_memory_operands(inst, &mut operands);
        self.emit(inst, op, &operands);
    }
}
