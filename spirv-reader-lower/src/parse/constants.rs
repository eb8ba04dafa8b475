//! Constants, specialization constants, and the extents that they give arrays and workgroups.

use orchil_core_ir::{
    Constant, Extent, ExtentKey, Module, Op as Ir, Scalar, SideTable, TypeId, ValueId,
};
use spirv::{BuiltIn, Decoration, Op};

use super::words::{Id, Instruction};
use super::{Parser, composite, instructions, refusals};
use crate::Limit;
use crate::error::{Error, Result};

#[derive(Default)]
pub(super) struct Constants {
    extents: SideTable<ValueId, Option<ExtentKey>>,
    /// The integer that each key stands for.
    extent_values: Vec<ValueId>,
    /// The vector that is decorated as the workgroup size. It overrides every execution mode.
    pub workgroup_size: Option<ValueId>,
}

/// Limits the size of constants as a printer expands them. They share their parts, so that size can
/// be exponential in the size of the input.
pub(super) fn check_uses(module: &Module) -> Result<()> {
    let is_composite = |&value: &_| matches!(module.constant(value), Some(Constant::Composite(_)));
    let spelt = module
        .constants()
        .iter()
        .copied()
        .filter(is_composite)
        .map(|value| {
            let scalars = module.types.scalar_count(module.ty(value));
            let uses = module.uses(value).count();
            usize::try_from(scalars)
                .unwrap_or(usize::MAX)
                .saturating_mul(uses)
        });
    Limit::ConstantUses.check(spelt.fold(0, usize::saturating_add))
}

pub(super) fn declare(p: &mut Parser<'_>, instruction: &mut Instruction<'_>) -> Result<()> {
    let [declared, id] = instruction.take_ids()?;
    let ty = p.value_type(declared)?;
    let value = match instruction.op {
        Op::ConstantTrue | Op::ConstantFalse | Op::Constant => scalar(p, ty, instruction)?,
        Op::SpecConstantTrue | Op::SpecConstantFalse | Op::SpecConstant => {
            let default = scalar(p, ty, instruction)?;
            specializable(p, id, default)
        }
        Op::ConstantNull | Op::Undef => zero(p, ty, instruction)?,
        Op::ConstantComposite | Op::SpecConstantComposite => {
            composite::construct(p, ty, instruction)?
        }
        Op::ConstantCompositeReplicateEXT | Op::SpecConstantCompositeReplicateEXT => {
            composite::replicate(p, ty, instruction)?
        }
        Op::SpecConstantOp => {
            instruction.op = instruction.enumerant("opcode", Op::from_u32)?;
            instructions::specialized(p, ty, instruction)?
        }
        op => return Err(refusals::opcode(op)),
    };
    if p.decoration(id, Decoration::BuiltIn) == Some(BuiltIn::WorkgroupSize as u32) {
        p.constants.workgroup_size = Some(value);
    }
    match ty {
        TypeId::ADDRESS => p.define_result(declared, id, value),
        _ => p.define(id, value),
    }
}

fn scalar(p: &mut Parser<'_>, ty: TypeId, instruction: &mut Instruction<'_>) -> Result<ValueId> {
    let bits = match (instruction.op, ty.as_scalar()) {
        (Op::ConstantTrue | Op::SpecConstantTrue, Some(Scalar::Bool)) => 1,
        (Op::ConstantFalse | Op::SpecConstantFalse, Some(Scalar::Bool)) => 0,
        (Op::Constant | Op::SpecConstant, Some(scalar)) => {
            instruction.number(scalar.bits() > 32)?
        }
        _ => return Err(Error::invalid("the constant does not fit its type")),
    };
    Ok(p.b
        .module
        .scalar_constant(ty.as_scalar().unwrap_or(Scalar::Bool), bits))
}

/// A specialization constant. Without an id nothing can override it, so it is its default.
fn specializable(p: &mut Parser<'_>, id: Id, default: ValueId) -> ValueId {
    let Some(spec_id) = p.decoration(id, Decoration::SpecId) else {
        return default;
    };
    let value = p.b.op(Ir::Override, &[default]);
    p.b.module.attributes_mut(value).spec_id = Some(spec_id);
    value
}

/// `OpConstantNull`, and `OpUndef`: some targets refuse to store an undefined value.
pub(super) fn zero(p: &mut Parser<'_>, ty: TypeId, _: &mut Instruction<'_>) -> Result<ValueId> {
    match p.b.module.types.is_data(ty) {
        true => Ok(p.b.module.zero(ty)),
        false => Err(refusals::unresolved_root()),
    }
}

impl Parser<'_> {
    /// The extent that an integer of the root block gives.
    pub(super) fn extent(&mut self, count: ValueId) -> Result<Extent> {
        let scalar = self
            .ty(count)
            .as_scalar()
            .filter(|scalar| scalar.is_integer());
        let scalar = scalar.ok_or_else(|| Error::invalid("a length or size must be an integer"))?;
        if let Some(bits) = self.b.module.constant_bits(count) {
            let is_negative = scalar.is_signed() && scalar.sign_extend(bits) < 0;
            return match u32::try_from(bits) {
                Ok(fixed @ 1..) if !is_negative => Ok(Extent::Fixed(fixed)),
                _ => Err(Error::invalid(
                    "a length or size must be from 1 to 4294967295",
                )),
            };
        }
        let key = *self.constants.extents[count].get_or_insert_with(|| {
            let key = ExtentKey(self.constants.extent_values.len() as u32);
            self.constants.extent_values.push(count);
            self.b.effect(Ir::Extent(key), &[count]);
            key
        });
        Ok(Extent::Specialized(key))
    }

    /// The length of a sized array, as a `u32`.
    pub(super) fn extent_value(&mut self, extent: Extent) -> Result<ValueId> {
        match extent {
            Extent::Fixed(count) => Ok(self.b.value(count)),
            Extent::Specialized(key) => {
                Ok(self.coerce(self.constants.extent_values[key.0 as usize], TypeId::U32))
            }
            Extent::Open => Err(Error::invalid("a runtime array is used as a value")),
        }
    }
}
