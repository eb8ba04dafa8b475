//! Constants, specialization constants, and the ops on them in the root block.

use orchil_core_ir::{Constant, Extent, InstId, Op, Scalar, TypeId, ValueId};
use rustc_hash::FxHashMap;
use spirv::{Decoration, Op as Spv, Word};

use super::requirements::Feature;
use super::{Printer, Words};

/// The scalar constants that have been declared, also those that no IR value stands for.
pub(super) type ScalarIds = FxHashMap<(Scalar, u64), Word>;

/// What `OpSpecConstantOp` may do in a shader.
const SPECIALIZABLE: &[Spv] = {
    use Spv::*;
    &[
        CooperativeMatrixLengthKHR,
        SConvert,
        UConvert,
        FConvert,
        QuantizeToF16,
        SNegate,
        Not,
        IAdd,
        ISub,
        IMul,
        UDiv,
        SDiv,
        UMod,
        SRem,
        SMod,
        ShiftRightLogical,
        ShiftRightArithmetic,
        ShiftLeftLogical,
        BitwiseOr,
        BitwiseXor,
        BitwiseAnd,
        VectorShuffle,
        CompositeExtract,
        CompositeInsert,
        LogicalOr,
        LogicalAnd,
        LogicalNot,
        LogicalEqual,
        LogicalNotEqual,
        Select,
        IEqual,
        INotEqual,
        ULessThan,
        SLessThan,
        UGreaterThan,
        SGreaterThan,
        ULessThanEqual,
        SLessThanEqual,
        UGreaterThanEqual,
        SGreaterThanEqual,
    ]
};

/// The words of a number, low word first. A narrow signed number is sign-extended.
pub(super) fn literal(scalar: Scalar, bits: u64) -> Words {
    let bits = match scalar.is_signed() {
        true => scalar.sign_extend(bits) as u64,
        false => bits,
    };
    let words = [bits as Word, (bits >> 32) as Word];
    words[..scalar.bytes().div_ceil(4) as usize].into()
}

impl Printer<'_> {
    /// Declares the specialization constants, and then the variables, whose types may need them.
    pub(super) fn root_block(&mut self) {
        let module = self.module;
        self.is_at_module_scope = true;
        for inst in module.insts(module.root()) {
            self.subject = Some(inst.into());
            match module.op(inst) {
                Op::Var => {}
                Op::Override => self.specialization_constant(inst),
                Op::Extent(key) => _ = self.extents.insert(key, module.operand(inst, 0)),
                _ => self.instruction(inst),
            }
        }
        self.is_at_module_scope = false;
        self.module_variables();
    }

    pub(super) fn u32_id(&mut self, number: u32) -> Word {
        self.scalar_id(Scalar::U32, number.into())
    }

    /// The id of an array's length, or of a workgroup's size along one axis.
    pub(super) fn extent_id(&mut self, extent: Extent) -> Word {
        match extent {
            Extent::Fixed(count) => self.u32_id(count),
            Extent::Specialized(key) if self.extents.contains_key(&key) => {
                self.id(self.extents[&key])
            }
            _ => {
                self.refuse(
                    "a length that is used before it is known",
                    "declare it first",
                );
                0
            }
        }
    }

    /// Whether SPIR-V counts the value as a constant. It does for specialization constants.
    pub(super) fn is_fixed(&self, value: ValueId) -> bool {
        self.module.is_constant(value) || self.module.is_module_scope(value)
    }

    pub(super) fn declare_constant(&mut self, value: ValueId) -> Word {
        let ty = self.module.ty(value);
        self.require_arithmetic(ty);
        let id = match (self.module.constant(value), ty.as_scalar()) {
            (Some(Constant::Scalar(bits)), Some(scalar)) => self.scalar_id(scalar, bits),
            (Some(Constant::Composite(parts)), _) => {
                let parts = self.ids(parts);
                self.declare(Spv::ConstantComposite, ty, &parts)
            }
            (Some(_), _) => self.declare(Spv::ConstantNull, ty, &[]),
            (None, _) => {
                self.refuse(
                    "a value that is used before it is defined",
                    "validate the module",
                );
                0
            }
        };
        self.value_ids[value] = id;
        id
    }

    /// Declares a value at module scope.
    pub(super) fn declare(&mut self, op: Spv, ty: TypeId, operands: &[Word]) -> Word {
        let head = [self.type_id(ty), self.new_id()];
        self.declarations.push_parts(op, &[&head, operands]);
        head[1]
    }

    fn scalar_id(&mut self, scalar: Scalar, bits: u64) -> Word {
        if let Some(&id) = self.scalar_ids.get(&(scalar, bits)) {
            return id;
        }
        let ty = TypeId::of(scalar);
        let id = match (scalar, bits) {
            (Scalar::Bool, 0) => self.declare(Spv::ConstantFalse, ty, &[]),
            (Scalar::Bool, _) => self.declare(Spv::ConstantTrue, ty, &[]),
            _ => self.declare(Spv::Constant, ty, &literal(scalar, bits)),
        };
        self.scalar_ids.insert((scalar, bits), id);
        id
    }

    fn specialization_constant(&mut self, inst: InstId) {
        let module = self.module;
        let default = module.operand(inst, 0);
        let (Some(result), Some(scalar), Some(bits)) = (
            module.result(inst),
            module.ty(default).as_scalar(),
            module.constant_bits(default),
        ) else {
            return;
        };
        let (op, operands) = match (scalar, bits) {
            (Scalar::Bool, 0) => (Spv::SpecConstantFalse, Words::new()),
            (Scalar::Bool, _) => (Spv::SpecConstantTrue, Words::new()),
            _ => (Spv::SpecConstant, literal(scalar, bits)),
        };
        self.require_arithmetic(TypeId::of(scalar));
        let head = [self.type_id(TypeId::of(scalar)), self.bind(result)];
        self.declarations.push_parts(op, &[&head, &operands]);
        if let Some(spec_id) = module.attributes(result).spec_id {
            self.decorate(head[1], Decoration::SpecId, &[spec_id]);
        }
    }

    /// Declares an op on specialization constants. `head` is the result's type and id.
    pub(super) fn specialized_op(&mut self, op: Spv, head: [Word; 2], operands: &[Word]) {
        if op == Spv::CompositeConstruct {
            let op = Spv::SpecConstantComposite;
            return self.declarations.push_parts(op, &[&head, operands]);
        }
        if !SPECIALIZABLE.contains(&op) {
            self.refuse(
                format!("Op{op:?} on specialization constants at module scope"),
                "compute the value in a function, or give the constants their values",
            );
        }
        if op == Spv::UConvert {
            self.require(Feature::SpecializedZeroExtension);
        }
        self.declarations
            .push_parts(Spv::SpecConstantOp, &[&head, &[op as Word], operands]);
    }
}
