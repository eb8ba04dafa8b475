//! The execution modes that say how floats behave.

use orchil_core_ir::{
    FloatControl, Functions, InstFlags, ModeFlags, Module, Op as Ir, Scalar, ScalarKind,
};
use smallvec::SmallVec;
use spirv::ExecutionMode as Mode;

use crate::error::{Error, Result};
use crate::parse::Parser;
use crate::parse::annotations::is_fast_math;
use crate::parse::words::Instruction;

/// The rule of a mode whose operand is a width.
pub(super) fn rule_of(mode: Mode) -> Option<FloatControl> {
    Some(match mode {
        Mode::DenormPreserve => FloatControl::DenormPreserve,
        Mode::DenormFlushToZero => FloatControl::DenormFlush,
        Mode::SignedZeroInfNanPreserve => FloatControl::SpecialFloats,
        Mode::RoundingModeRTE => FloatControl::RoundToEven,
        Mode::RoundingModeRTZ => FloatControl::RoundToZero,
        _ => return None,
    })
}

/// Takes the width that a rule is for.
pub(super) fn read(rule: FloatControl, instruction: &mut Instruction<'_>) -> Result<ModeFlags> {
    let bits = instruction.word()?;
    let scalar = Scalar::new(ScalarKind::Float, bits);
    let scalar = scalar.ok_or_else(|| Error::unsupported(format!("floats of {bits} bits")))?;
    Ok(rule.mode(scalar))
}

/// What the `FPFastMathDefault` modes say. Once there is one, a type without one allows nothing.
#[derive(Default)]
pub(crate) struct FastMathDefaults {
    /// The types for which the current entry point allows everything, if it has such a mode.
    fast: Option<SmallVec<[Scalar; 3]>>,
    /// The types for which some entry point does not.
    strict: SmallVec<[Scalar; 3]>,
}

impl FastMathDefaults {
    pub(super) fn read(p: &mut Parser<'_>, instruction: &mut Instruction<'_>) -> Result<()> {
        let ty = p.value_type(instruction.id()?)?;
        let is_fast = is_fast_math(p.constant_operand(instruction)?);
        let fast = p.entry_points.fast_math.fast.get_or_insert_default();
        fast.extend(ty.as_scalar().filter(|_| is_fast));
        Ok(())
    }

    pub(super) fn end_entry_point(&mut self) {
        let Some(fast) = self.fast.take() else {
            return;
        };
        for scalar in FloatControl::SCALARS {
            if !fast.contains(&scalar) && !self.strict.contains(&scalar) {
                self.strict.push(scalar);
            }
        }
    }

    /// Makes all arithmetic on the strict types precise, since the IR has no default.
    pub(crate) fn apply(&self, module: &mut Module) {
        if self.strict.is_empty() {
            return;
        }
        let mut arithmetic = module.find(|op| op.effects().is_empty() && !only_moves(op));
        arithmetic.retain(|&inst| {
            let mut scalars = module
                .operands(inst)
                .iter()
                .filter_map(|&it| module.types.scalar(module.ty(it)));
            module.parent(inst) != Some(module.root())
                && scalars.any(|it| self.strict.contains(&it))
        });
        for &inst in &arithmetic {
            module.set_flags(inst, module.flags(inst) | InstFlags::PRECISE);
        }
        for entry in module.entry_points().collect::<Functions>() {
            if let Some(entry) = module[entry]
                .entry_point
                .as_mut()
                .filter(|_| !arithmetic.is_empty())
            {
                entry.modes.flags |= ModeFlags::PRECISE_SPECIAL_FLOATS;
            }
        }
    }
}

/// Whether an op does no arithmetic. On a conversion, `precise` would choose a rounding mode.
fn only_moves(op: Ir) -> bool {
    matches!(
        op,
        Ir::Var
            | Ir::Let
            | Ir::Access
            | Ir::Insert
            | Ir::Construct
            | Ir::Swizzle(_)
            | Ir::Select
            | Ir::Transpose
            | Ir::Bitcast
            | Ir::Convert
    )
}
