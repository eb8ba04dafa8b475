//! Protects from Metal's fast math, which is on by default, what the shader needs to be exact.
//!
//! Fast math assumes that no value is a NaN or infinite. A shader that tests for those, spells
//! one or has a float control for them gets the mode that turns it off. Compilers before Xcode 16
//! ignore that pragma and fold `isnan` and `isinf` to false, so the tests also look at the bits.
//!
//! ```text
//! %nan = is_nan %x      %nan = gt (and (bitcast %x), 0x7fffffffu), 0x7f800000u
//! ```
//!
//! A pragma need not reach into the functions of Metal, so `precise` products are spelt out.
//!
//! ```text
//! %d = dot %a, %b [precise]      %d = add (mul %a.x, %b.x), (mul %a.y, %b.y) [precise]
//! ```

use orchil_core_ir::{
    Builder, Constant, FloatControl, FunctionId, InstFlags, InstId, ModeFlags, Module, Op, Opcode,
    Scalar, SideTable, TypeId, ValueId,
};
use orchil_core_transform::Error;
use smallvec::SmallVec;

use super::add_mode;
use crate::dialect::SAFE_MATH;

/// The float controls that Metal meets. It may flush subnormal floats or keep them.
pub(super) const FLOAT_CONTROLS: ModeFlags =
    (FloatControl::RoundToEven.modes()).union(FloatControl::SpecialFloats.modes());

pub(super) fn run(module: &mut Module, entry: FunctionId) -> Result<(), Error> {
    let tests = module.find_codes(&[Opcode::IsNan, Opcode::IsInf]);
    let modes = module[entry].entry_point.as_ref().map(|it| it.modes.flags);
    let is_asked = modes.is_some_and(|it| it.intersects(FloatControl::SpecialFloats.modes()));
    if is_asked || !tests.is_empty() || uses_non_finite_constant(module) {
        add_mode(module, entry, &SAFE_MATH);
    }
    for inst in tests {
        let result = test_bits(&mut Builder::replacing(module, inst), inst);
        module.replace_inst(inst, result);
    }
    if !module.may_have(InstFlags::PRECISE) {
        return Ok(());
    }
    let is_precise = |inst| module.flags(inst).contains(InstFlags::PRECISE);
    for inst in module.find_where(&[Opcode::Dot, Opcode::MatMul], is_precise) {
        let (left, right) = (module.operand(inst, 0), module.operand(inst, 1));
        let result = product(&mut Builder::replacing(module, inst), left, right);
        module.replace_inst(inst, result);
        Error::check_growth(module)?;
    }
    Ok(())
}

/// The bits of positive infinity, which are also the mask of the exponent.
fn infinity(scalar: Scalar) -> Option<u64> {
    match scalar {
        Scalar::F16 => Some(half::f16::INFINITY.to_bits().into()),
        Scalar::F32 => Some(f32::INFINITY.to_bits().into()),
        _ => None,
    }
}

fn uses_non_finite_constant(module: &Module) -> bool {
    let mut is_non_finite = SideTable::<ValueId, bool>::new();
    // A composite comes after its parts.
    module.constants().iter().any(|&value| {
        let found = match module.constant(value) {
            Some(Constant::Scalar(bits)) => (module.ty(value).as_scalar())
                .and_then(infinity)
                .is_some_and(|exponent| bits & exponent == exponent),
            Some(Constant::Composite(parts)) => parts.iter().any(|&part| is_non_finite[part]),
            _ => false,
        };
        if found {
            is_non_finite[value] = true;
        }
        found && module.is_used(value)
    })
}

fn test_bits(b: &mut Builder<'_>, test: InstId) -> ValueId {
    let x = b.module.operand(test, 0);
    let (float, word) = match b.module.types.scalar(b.ty(x)) {
        Some(Scalar::F16) => (Scalar::F16, Scalar::U16),
        _ => (Scalar::F32, Scalar::U32),
    };
    let ty = b.ty(x).with_scalar(word);
    let bits = b.bitcast(ty, x);
    let all_but_sign = b.module.splat_bits(ty, word.mask() >> 1);
    let magnitude = b.and(bits, all_but_sign);
    let infinite = b.module.splat_bits(ty, infinity(float).unwrap_or(0));
    match b.module.op(test) {
        Op::IsNan => b.gt(magnitude, infinite),
        _ => b.eq(magnitude, infinite),
    }
}

/// The algebraic product of two vectors or matrices, in multiplications and additions.
fn product(b: &mut Builder<'_>, left: ValueId, right: ValueId) -> ValueId {
    let types = &b.module.types;
    let (left_matrix, right_matrix) = (types.as_matrix(b.ty(left)), types.as_matrix(b.ty(right)));
    if let Some(matrix) = right_matrix {
        let mut parts = SmallVec::<[ValueId; 4]>::new();
        for index in 0..u32::from(matrix.columns) {
            let column = b.access(right, [index]);
            parts.push(product(b, left, column));
        }
        let ty = match left_matrix {
            Some(first) => TypeId::matrix(matrix.scalar, matrix.columns, first.rows),
            None => TypeId::vector(matrix.scalar, matrix.columns),
        };
        return b.construct(ty, &parts);
    }
    let term = |b: &mut Builder<'_>, index: u8| {
        let (part, factor) = (
            b.access(left, [u32::from(index)]),
            b.swizzle(right, &[index]),
        );
        match left_matrix {
            Some(_) => b.scale(part, factor),
            None => b.mul(part, factor),
        }
    };
    let first = term(b, 0);
    (1..b.ty(right).width()).fold(first, |sum, index| {
        let next = term(b, index);
        b.add(sum, next)
    })
}
