//! Ops as GLSL expressions.

use orchil_core_ir::{
    AddressSpace, AtomicOp, Constant, InstId, Op, Reduction, Scalar, ScanMode, SubgroupScan,
    TypeId, ValueId,
};
use orchil_core_transform::text::{Precedence, Syntax, no_spelling};
use smallvec::SmallVec;

use super::{Printed, Printer};
use crate::dialect::builtins::is_per_vertex;
use crate::dialect::functions::{common_function, gives_signed, optional_function};
use crate::dialect::{PLAIN_UNIFORM, is_marked};

impl Printer<'_> {
    #[inline]
    pub(super) fn spell(&mut self, inst: InstId) -> Printed<Precedence> {
        let module = self.module;
        let (op, operands, ty) = (
            module.op(inst),
            module.operands(inst),
            module.result_ty(inst),
        );
        match (op, operands) {
            (Op::Access, &[base, first, ref rest @ ..]) if module.is_module_scope(base) => {
                self.part_of_variable(inst, base, first, rest)
            }
            (Op::Select, &[condition, if_true, if_false]) if module.ty(condition).width() > 1 => {
                self.call("mix", &[if_false, if_true, condition])
            }
            (Op::Load | Op::Access | Op::Swizzle(_) | Op::Let | Op::Call(_) | Op::Select, _) => {
                self.common_expression(inst)
            }
            (Op::Construct, _) => self.composite(ty, operands),
            (Op::Convert, &[value]) => self.conversion(ty, value),
            (Op::Bitcast, &[value]) => self.reinterpretation(ty, value),
            _ if gives_signed(op) && !ty.lanes().is_some_and(|it| it.scalar.is_signed()) => {
                self.ty(ty)?;
                self.code.push("(");
                self.function(inst)?;
                self.code.push(")");
                Ok(Precedence::Postfix)
            }
            _ => self.function(inst),
        }
    }

    /// A builtin of one vertex is a member of `gl_in` or `gl_out`. A plain uniform is printed as
    /// the one member of its struct.
    fn part_of_variable(
        &mut self,
        access: InstId,
        variable: ValueId,
        first: ValueId,
        rest: &[ValueId],
    ) -> Printed<Precedence> {
        let (module, attributes) = (self.module, self.module.attributes(variable));
        if attributes.builtin.is_some() && is_per_vertex(module, self.entry.stage, variable) {
            self.code.push(match module.space(variable) {
                Some(AddressSpace::Input) => "gl_in",
                _ => "gl_out",
            });
            self.indices(module.content_ty(variable), &[first])?;
            self.code.push(".");
        } else if !is_marked(attributes, &PLAIN_UNIFORM) {
            return self.common_expression(access);
        }
        self.code.name(variable);
        let part = module.types.element(module.content_ty(variable), 0);
        self.indices(part.unwrap_or(TypeId::VOID), rest)?;
        Ok(Precedence::Postfix)
    }

    /// Prints an op as the call that GLSL has for it, with the type that GLSL gives that call.
    fn function(&mut self, inst: InstId) -> Printed<Precedence> {
        let module = self.module;
        let (op, operands) = (module.op(inst), module.operands(inst));
        let name = || {
            let optional = || optional_function(op).map(|function| function.name);
            let name = common_function(op).or_else(optional);
            name.ok_or_else(|| Box::new(no_spelling(op).at(module, inst)))
        };
        match (op, operands) {
            (Op::ImageOf, &[sampled]) => self.operand(sampled, Precedence::Postfix)?,
            (Op::ArrayLength, &[array]) => {
                self.operand(array, Precedence::Postfix)?;
                self.code.push(".length()");
            }
            (Op::ImageSize | Op::ImageSamples, _) => self.image_query(inst)?,
            _ if op.image_operands().is_some() => self.texel_access(inst, None)?,
            (Op::Atomic(atomic), [pointer, values @ ..]) => {
                self.atomic(inst, atomic.op, *pointer, values)?;
            }
            (Op::SubgroupScan(scan), _) => self.scan(scan, operands)?,
            (Op::ExtractBits | Op::InsertBits, _) => self.signed_call(name()?, operands, 2)?,
            (Op::InterpolateAtSample | Op::TexelsResident, _) => {
                self.signed_call(name()?, operands, 1)?;
            }
            (Op::Min | Op::Max | Op::Clamp | Op::Mod, _) => {
                self.scalar_call(name()?, operands, 1..operands.len())?;
            }
            (Op::Mix, _) => self.scalar_call(name()?, operands, 2..3)?,
            (Op::Step | Op::SmoothStep, _) => {
                self.scalar_call(name()?, operands, 0..operands.len() - 1)?;
            }
            _ => _ = self.call(name()?, operands)?,
        }
        Ok(Precedence::Postfix)
    }

    /// Prints a call whose last `count` arguments are `int`s.
    fn signed_call(&mut self, name: &str, arguments: &[ValueId], count: usize) -> Printed {
        self.code.push(name).push("(");
        for (index, &argument) in arguments.iter().enumerate() {
            self.code.push(if index == 0 { "" } else { ", " });
            match index + count < arguments.len() {
                true => self.value(argument)?,
                false => self.signed(argument)?,
            }
        }
        self.code.push(")");
        Ok(())
    }

    /// Prints a call that may take scalars for some of its vectors, if they all repeat one.
    fn scalar_call(
        &mut self,
        name: &str,
        arguments: &[ValueId],
        may_be_scalars: std::ops::Range<usize>,
    ) -> Printed {
        let mut short = SmallVec::<[ValueId; 3]>::from_slice(arguments);
        for index in may_be_scalars {
            match self.repeated_scalar(arguments[index]) {
                Some(scalar) => short[index] = scalar,
                None => return self.call(name, arguments).map(drop),
            }
        }
        self.call(name, &short).map(drop)
    }

    fn repeated_scalar(&self, vector: ValueId) -> Option<ValueId> {
        let module = self.module;
        let parts = match (module.constant(vector), self.code.inlined(vector)) {
            (Some(Constant::Composite(parts)), _) => parts,
            (_, Some(inst)) if module.op(inst) == Op::Construct => module.operands(inst),
            _ => return None,
        };
        let first = *parts.first()?;
        (module.ty(first).width() == 1 && parts.iter().all(|&it| it == first)).then_some(first)
    }

    /// Prints integers as `int`s, which is how most of GLSL's functions take them.
    pub(super) fn signed(&mut self, value: ValueId) -> Printed {
        let ty = self.module.ty(value).with_scalar(Scalar::I32);
        self.conversion(ty, value).map(drop)
    }

    fn conversion(&mut self, ty: TypeId, mut value: ValueId) -> Printed<Precedence> {
        let module = self.module;
        if ty == ty.with_scalar(Scalar::I32) && module.ty(value) == ty.with_scalar(Scalar::U32) {
            // What was made of `int`s a moment ago need not be converted there and back.
            match (self.code.inlined(value), module.constant_bits(value)) {
                (Some(inst), _) if gives_signed(module.op(inst)) => return self.function(inst),
                (Some(inst), _)
                    if module.op(inst) == Op::Bitcast
                        && module.ty(module.operand(inst, 0)) == ty =>
                {
                    value = module.operand(inst, 0);
                }
                (_, Some(bits)) => return Ok(self.scalar_literal(Scalar::I32, bits)),
                _ => {}
            }
        }
        if module.ty(value) == ty {
            self.value(value)?;
            return Ok(Precedence::Conditional);
        }
        self.ty(ty)?;
        self.call("", &[value])
    }

    fn reinterpretation(&mut self, ty: TypeId, value: ValueId) -> Printed<Precedence> {
        use Scalar::{F32, F64, I32, I64, U32, U64};
        let types = &self.module.types;
        let function = match types.scalar(self.module.ty(value)).zip(types.scalar(ty)) {
            Some((F32, I32)) => "floatBitsToInt",
            Some((F32, U32)) => "floatBitsToUint",
            Some((I32, F32)) => "intBitsToFloat",
            Some((U32, F32)) => "uintBitsToFloat",
            Some((F64, I64)) => "doubleBitsToInt64",
            Some((F64, U64)) => "doubleBitsToUint64",
            Some((I64, F64)) => "int64BitsToDouble",
            Some((U64, F64)) => "uint64BitsToDouble",
            Some((U32, F64)) => "packDouble2x32",
            Some((F64, U32)) => "unpackDouble2x32",
            Some((U32, U64)) => "packUint2x32",
            Some((U64, U32)) => "unpackUint2x32",
            _ => return self.conversion(ty, value),
        };
        self.call(function, &[value])
    }

    fn atomic(
        &mut self,
        inst: InstId,
        op: AtomicOp,
        pointer: ValueId,
        values: &[ValueId],
    ) -> Printed {
        let name = match op {
            AtomicOp::Exchange => "Exchange(",
            AtomicOp::CompareExchange => "CompSwap(",
            AtomicOp::Add => "Add(",
            AtomicOp::SignedMin | AtomicOp::UnsignedMin => "Min(",
            AtomicOp::SignedMax | AtomicOp::UnsignedMax => "Max(",
            AtomicOp::And => "And(",
            AtomicOp::Or => "Or(",
            AtomicOp::Xor => "Xor(",
            _ => return Err(no_spelling(self.module.op(inst)).into()),
        };
        let origin = self.module.def(self.module.root_of(pointer));
        match origin.filter(|&inst| self.module.op(inst) == Op::TexelPointer) {
            Some(texel) => {
                self.code.push("imageAtomic").push(name);
                self.texel_place(texel)?;
            }
            None => {
                self.code.push("atomic").push(name);
                self.value(pointer)?;
            }
        }
        self.code.push(", ");
        self.list(values)?;
        self.code.push(")");
        Ok(())
    }

    fn scan(&mut self, scan: SubgroupScan, operands: &[ValueId]) -> Printed {
        self.code.push(match scan.mode {
            ScanMode::Inclusive => "subgroupInclusive",
            ScanMode::Exclusive => "subgroupExclusive",
            ScanMode::Clustered => "subgroupClustered",
            _ => "subgroup",
        });
        let reduction = match scan.reduction {
            Reduction::Add => "Add",
            Reduction::Mul => "Mul",
            Reduction::Min => "Min",
            Reduction::Max => "Max",
            Reduction::And => "And",
            Reduction::Or => "Or",
            Reduction::Xor => "Xor",
            _ => return Err(no_spelling(Op::SubgroupScan(scan)).into()),
        };
        self.call(reduction, operands).map(drop)
    }
}
