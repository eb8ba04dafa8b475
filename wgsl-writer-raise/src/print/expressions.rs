//! Operators, calls and constructors.

use orchil_core_ir::{Class, InstId, Module, Op, TypeId, ValueId};
use orchil_core_transform::Error;
use orchil_core_transform::text::{Operator, Precedence, Syntax};

use super::functions::function;
use super::{Printed, Printer};
use crate::dialect;

pub(super) fn operator(module: &Module, inst: InstId) -> Option<Operator> {
    // `&&` and `||` take no vectors.
    let is_vector = || module.result_ty(inst).width() > 1;
    let (symbol, precedence) = match module.op(inst) {
        Op::MatMul => ("*", Precedence::Product),
        Op::And if is_vector() => ("&", Precedence::Bitwise),
        Op::Or if is_vector() => ("|", Precedence::Bitwise),
        // The shared code would negate the operator to `!=`, which WebGPU takes as false for a NaN.
        Op::Eq if Class::FLOAT.admits(module.ty(module.operand(inst, 0))) => return None,
        _ => return Operator::of(module, inst),
    };
    Some(Operator { symbol, precedence })
}

impl Printer<'_> {
    /// Prints an instruction that has no operator.
    pub(super) fn operation(&mut self, inst: InstId) -> Printed {
        let module = self.module;
        let (ty, operands) = (module.result_ty(inst), module.operands(inst));
        let is_integer = |ty| Class::INTEGER.admits(ty);
        match (module.op(inst), operands) {
            (Op::Access | Op::Swizzle(_), _) => self.common_expression(inst),
            (Op::Bitcast, &[x]) if !is_integer(ty) || !is_integer(module.ty(x)) => {
                self.code.push("bitcast<");
                self.ty(ty)?;
                self.call(">", operands)
            }
            // A conversion between `i32` and `u32` keeps the bits.
            (Op::Construct | Op::Convert | Op::Bitcast, _) => {
                self.ty(ty)?;
                self.call("", operands)
            }
            (Op::Eq, &[left, right]) => {
                self.operand(left, Precedence::Sum)?;
                self.code.push(" == ");
                self.operand(right, Precedence::Sum)?;
                Ok(Precedence::Comparison)
            }
            (Op::Select, &[condition, if_true, if_false]) => {
                self.call("select", &[if_false, if_true, condition])
            }
            (Op::ModfFraction, _) => self.member_of_call("modf", operands, ".fract"),
            (Op::FrexpFraction, _) => self.member_of_call("frexp", operands, ".fract"),
            (Op::FrexpExponent, _) => self.member_of_call("frexp", operands, ".exp"),
            (Op::Dialect(op), &[result])
                if op == &dialect::OLD_VALUE || op == &dialect::EXCHANGED =>
            {
                let member = dialect::spelling(op.info.name);
                self.code.name(result).push(".").push(member);
                Ok(Precedence::Postfix)
            }
            (op, _) => match function(op) {
                Some(name) => self.call(name, operands),
                None => self.common_expression(inst),
            },
        }
    }

    fn member_of_call(&mut self, function: &str, arguments: &[ValueId], member: &str) -> Printed {
        self.call(function, arguments)?;
        self.code.push(member);
        Ok(Precedence::Postfix)
    }

    pub(super) fn arguments(&mut self, values: &[ValueId]) -> Result<(), Error> {
        for (index, &value) in values.iter().enumerate() {
            self.code.push(if index == 0 { "" } else { ", " });
            if self.module.pointer(value).is_some() && self.module.def(value).is_some() {
                self.code.push("&");
            }
            // `a < b, c > d` would be read as a template list.
            let is_followed = index + 1 < values.len();
            let least = match is_followed && self.may_open_template(value) {
                true => Precedence::Sum,
                false => Precedence::Conditional,
            };
            self.operand(value, least)?;
        }
        Ok(())
    }

    fn may_open_template(&self, value: ValueId) -> bool {
        let inlined = self.code.inlined(value);
        inlined.is_some_and(|inst| match self.module.op(inst) {
            Op::And | Op::Or => self.module.ty(value) == TypeId::BOOL,
            op => op == Op::Lt,
        })
    }
}
