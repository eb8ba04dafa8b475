//! The core ops that MSL spells in its own way.

use orchil_core_ir::{InstId, Module, Op, Scalar, TypeId, ValueId};
use orchil_core_transform::text::{Operator, Precedence, Syntax};

use super::functions::library_function;
use super::{Printed, Printer};

/// The C++ operator for an instruction, unless its result needs a cast or it needs `fmod`.
pub(super) fn plain_operator(module: &Module, inst: InstId) -> Option<Operator> {
    let operator = Operator::of(module, inst)?;
    let ty = module.ty(module.result(inst)?);
    let Some(lanes) = ty.lanes() else {
        return Some(operator);
    };
    let is_promoted = lanes.width == 1 && lanes.scalar.is_integer() && lanes.scalar.bits() < 32;
    let is_fmod = lanes.scalar.is_float() && module.op(inst) == Op::Rem;
    (!is_promoted && !is_fmod).then_some(operator)
}

impl Printer<'_> {
    pub(super) fn operation(&mut self, inst: InstId) -> Printed {
        let module = self.module;
        let ty = module.result_ty(inst);
        let is_integer = |ty| module.types.scalar(ty).is_some_and(Scalar::is_integer);
        match (module.op(inst), module.operands(inst)) {
            (Op::Dialect(op), operands) => self.dialect(op, ty, operands),
            (Op::Construct, parts) => self.construct(ty, parts),
            (Op::Convert, operand) => self.construct(ty, operand),
            (Op::Bitcast, operand @ &[from])
                if is_integer(ty)
                    && is_integer(module.ty(from))
                    && ty.width() == module.ty(from).width() =>
            {
                self.construct(ty, operand)
            }
            (Op::Bitcast, operand) => {
                self.code.push("as_type<");
                self.ty(ty)?;
                self.call(">", operand)
            }
            (Op::MatMul, &[left, right]) => {
                self.operand(left, Precedence::Product)?;
                self.code.push(" * ");
                self.operand(right, Precedence::Prefix)?;
                Ok(Precedence::Product)
            }
            (Op::Select, &[condition, if_true, if_false]) if ty.width() > 1 => {
                self.code.push("select(");
                self.list(&[if_false, if_true])?;
                self.code.push(", ");
                match module.ty(condition) {
                    TypeId::BOOL => self
                        .construct(ty.with_scalar(Scalar::Bool), &[condition])
                        .map(drop),
                    _ => self.value(condition),
                }?;
                self.close()
            }
            (Op::Load | Op::Access | Op::Swizzle(_), _) => self.common_expression(inst),
            (_, operands)
                if is_integer(ty)
                    && let Some(operator) = Operator::of(module, inst) =>
            {
                self.narrowed(ty, operator, operands)
            }
            (op, operands) => match library_function(op, module.types.scalar(ty)) {
                Some(function) => self.call(function, operands),
                None => self.common_expression(inst),
            },
        }
    }

    pub(super) fn close(&mut self) -> Printed {
        self.code.push(")");
        Ok(Precedence::Postfix)
    }

    /// C++ computes with 8-bit and 16-bit scalars as `int`, so the result is cast back.
    fn narrowed(&mut self, ty: TypeId, operator: Operator, operands: &[ValueId]) -> Printed {
        self.ty(ty)?;
        self.code.push("(");
        if let &[left, _] = operands {
            self.operand(left, Precedence::Postfix)?;
            self.code.push(" ").push(operator.symbol).push(" ");
        } else {
            self.code.push(operator.symbol);
        }
        self.operand(operands[operands.len() - 1], Precedence::Postfix)?;
        self.close()
    }
}
