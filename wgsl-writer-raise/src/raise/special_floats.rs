//! Makes NaNs and infinities at run time, since WGSL has no such constants, and negative zero too,
//! whose sign Tint drops from a constant.
//!
//! ```text
//! store %p, f32(0x7f800000)      =>      %infinity_bits:u32 = let 0x7f800000u
//!                                        store %p, (bitcast %infinity_bits)
//! ```

use std::num::FpCategory;

use half::f16;
use orchil_core_ir::{Builder, Constant, Module, Position, Scalar, TypeId, ValueId};
use orchil_core_transform::Error;
use rustc_hash::FxHashSet;

use super::entry_point;

fn number(module: &Module, value: ValueId) -> Option<f32> {
    let bits = module.constant_u32(value)?;
    match module.ty(value).as_scalar()? {
        Scalar::F32 => Some(f32::from_bits(bits)),
        Scalar::F16 => Some(f16::from_bits(bits as u16).to_f32()),
        _ => None,
    }
}

/// Whether a value is a scalar constant that is NaN or infinite.
pub(super) fn is_non_finite(module: &Module, value: ValueId) -> bool {
    number(module, value).is_some_and(|number| !number.is_finite())
}

fn is_special(module: &Module, value: ValueId) -> bool {
    number(module, value).is_some_and(|it| !it.is_finite() || (it == 0.0 && it.is_sign_negative()))
}

pub(super) fn run(module: &mut Module) -> Result<(), Error> {
    if !module.constants().iter().any(|&it| is_special(module, it)) {
        return Ok(());
    }
    // A constant is younger than its parts.
    let mut affected = FxHashSet::default();
    for value in module.constants().to_vec() {
        let is_affected = match module.constant(value) {
            Some(Constant::Composite(parts)) => parts.iter().any(|part| affected.contains(part)),
            _ => is_special(module, value),
        };
        if !is_affected {
            continue;
        }
        affected.insert(value);
        for user in module.uses_vec(value) {
            match module
                .result(user.inst)
                .filter(|&it| module.is_module_scope(it))
            {
                Some(var) => {
                    module.set_operands(user.inst, &[]);
                    let start = Position::Start(module[entry_point(module)?].body());
                    let b = &mut Builder::new(module, start);
                    let initial = build(b, value, &affected)?;
                    b.store(var, initial);
                }
                None => {
                    let built = build(&mut Builder::before(module, user.inst), value, &affected)?;
                    module.set_operand(user.inst, user.index, built);
                }
            }
        }
    }
    Ok(())
}

fn build(
    b: &mut Builder<'_>,
    value: ValueId,
    affected: &FxHashSet<ValueId>,
) -> Result<ValueId, Error> {
    Error::check_growth(b.module)?;
    let ty = b.ty(value);
    match (b.module.constant(value), number(b.module, value)) {
        _ if !affected.contains(&value) => Ok(value),
        (Some(Constant::Composite(parts)), _) => {
            let mut parts = parts.to_vec();
            if ty.lanes().is_some() && parts.iter().all(|&part| part == parts[0]) {
                parts.truncate(1);
            }
            for part in &mut parts {
                *part = build(b, *part, affected)?;
            }
            Ok(b.construct(ty, &parts))
        }
        (_, number) => {
            let number = number.unwrap_or(f32::NAN);
            let bits = b.copy(number.to_bits());
            let name = match number.classify() {
                FpCategory::Nan => "nan_bits",
                FpCategory::Infinite => "infinity_bits",
                _ => "negative_zero_bits",
            };
            b.named(name, bits);
            let single = b.bitcast(TypeId::F32, bits);
            Ok(b.convert(ty, single))
        }
    }
}
