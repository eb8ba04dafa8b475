//! Ops as HLSL expressions.

use orchil_core_ir::{InstId, Op, Scalar, TypeId, ValueId};
use orchil_core_transform::text::{Precedence, Syntax, no_spelling};

use super::types::scalar_name;
use super::{Printed, Printer};
use crate::dialect::{Form, Intrinsic, core_function};

impl Printer<'_> {
    #[inline]
    pub(super) fn spell(&mut self, inst: InstId) -> Printed<Precedence> {
        match self.code.module.op(inst) {
            Op::Load | Op::Access | Op::Swizzle(_) | Op::Let | Op::Call(_) | Op::Select => {
                self.common_expression(inst)
            }
            _ => self.own_expression(inst),
        }
    }

    #[inline]
    fn own_expression(&mut self, inst: InstId) -> Printed<Precedence> {
        let module = self.code.module;
        let (op, operands) = (module.op(inst), module.operands(inst));
        let ty = module.result_ty(inst);
        match (op, operands) {
            (Op::Construct, _) => self.composite(ty, operands),
            (Op::Convert, &[value]) => self.conversion(ty, value),
            (Op::Bitcast, &[value]) => self.reinterpretation(ty, value),
            // HLSL sees each matrix transposed, which reverses products.
            (Op::MatMul, &[left, right]) => self.call("mul", &[right, left]),
            (Op::TexelPointer, &[image, coordinate, sample]) => {
                let pointee = module
                    .pointer(image)
                    .and_then(|p| module.types.as_image(p.pointee));
                let has_samples = pointee.is_some_and(|image| image.multisampled);
                self.subscript(image, coordinate, has_samples.then_some(sample))
            }
            _ => match (Intrinsic::of(op), core_function(op)) {
                (Some(row), _) => self.intrinsic(row, ty, operands),
                (_, Some(row)) => self.call(row.spelling, operands),
                _ => Err(no_spelling(op).into()),
            },
        }
    }

    fn conversion(&mut self, ty: TypeId, value: ValueId) -> Printed<Precedence> {
        let from = self.module.ty(value);
        let name_of = |ty| self.module.types.scalar(ty).map(scalar_name);
        // A bare literal has no type, and DXC would compute with it in 64 bits.
        if from != ty && name_of(from) == name_of(ty) && !self.module.is_constant(value) {
            self.operand(value, Precedence::Postfix)?;
            return Ok(Precedence::Postfix);
        }
        // DXC's SPIR-V back end drops the inner conversion of `float2(int2(x))`.
        if ty.width() > 1 {
            return self.cast(ty, value);
        }
        self.ty(ty)?;
        self.call("", &[value])
    }

    fn reinterpretation(&mut self, ty: TypeId, value: ValueId) -> Printed<Precedence> {
        let types = &self.module.types;
        let function = match (types.scalar(self.module.ty(value)), types.scalar(ty)) {
            (_, Some(Scalar::F32)) => "asfloat",
            (_, Some(Scalar::F16)) => "asfloat16",
            (Some(Scalar::F32), Some(Scalar::I32)) => "asint",
            (Some(Scalar::F32), _) => "asuint",
            (Some(Scalar::F16), Some(Scalar::I16)) => "asint16",
            (Some(Scalar::F16), _) => "asuint16",
            _ => return self.conversion(ty, value),
        };
        self.call(function, &[value])
    }

    fn subscript(
        &mut self,
        image: ValueId,
        coordinate: ValueId,
        sample: Option<ValueId>,
    ) -> Printed<Precedence> {
        self.operand(image, Precedence::Postfix)?;
        if let Some(sample) = sample {
            self.code.push(".sample[");
            self.value(sample)?;
            self.code.push("]");
        }
        self.code.push("[");
        self.value(coordinate)?;
        self.code.push("]");
        Ok(Precedence::Postfix)
    }

    fn intrinsic(
        &mut self,
        row: &Intrinsic,
        ty: TypeId,
        operands: &[ValueId],
    ) -> Printed<Precedence> {
        match (row.form, operands) {
            (Form::Method | Form::TypedMethod, [object, arguments @ ..]) => {
                self.operand(*object, Precedence::Postfix)?;
                self.code.push(".").push(row.spelling);
                if row.form == Form::TypedMethod {
                    let stored = arguments.last().filter(|_| ty == TypeId::VOID);
                    self.code.push("<");
                    self.ty(stored.map_or(ty, |&value| self.module.ty(value)))?;
                    self.code.push(">");
                }
                self.call("", arguments)
            }
            (Form::Subscript, [image, coordinate, sample @ ..]) => {
                self.subscript(*image, *coordinate, sample.first().copied())
            }
            (Form::SubscriptStore, [image, coordinate, sample @ .., texel]) => {
                self.subscript(*image, *coordinate, sample.first().copied())?;
                self.code.push(" = ");
                self.value(*texel)?;
                Ok(Precedence::Conditional)
            }
            (Form::Braces, _) => self.composite(ty, operands),
            _ => self.call(row.spelling, operands),
        }
    }
}
