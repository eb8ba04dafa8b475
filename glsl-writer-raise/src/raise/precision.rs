//! Keeps an op that is not relaxed at high precision on OpenGL ES, where an op is only as precise as
//! its most precise operand.
//!
//! ```text
//! %x:f32 = load %mediump_input              %x:f32 = load %mediump_input
//! %y:f32 = mul %x, 1000.0f           =>     %1:f32 = let %x
//!                                           %y:f32 = mul %1, 1000.0f
//! ```

use orchil_core_ir::{
    AttributeFlags, Builder, Effects, InstFlags, InstId, Module, Op, Opcode, Scalar, SideTable,
    ValueId,
};
use orchil_core_transform::Error;

use crate::Version;
use crate::dialect::builtins::has_low_precision;

/// The functions whose results OpenGL ES declares with less than high precision.
const LOW_FUNCTIONS: &[Opcode] = &[
    Opcode::BitCount,
    Opcode::FindLsb,
    Opcode::FindMsb,
    Opcode::UnpackHalf2,
    Opcode::UnpackSnorm4,
    Opcode::UnpackUnorm4,
];

/// The least precision that the expression for a value may have.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Level {
    /// A literal or a boolean, which takes the precision of what it meets.
    None,
    Low,
    #[default]
    High,
}

pub(super) fn run(module: &mut Module, version: Version) -> Result<(), Error> {
    let may_be_low = || {
        module.may_have(InstFlags::RELAXED)
            || module.has_any(LOW_FUNCTIONS)
            || module.module_vars().any(|var| is_low_variable(module, var))
    };
    if !version.is_es() || !may_be_low() {
        return Ok(());
    }
    let mut levels = SideTable::<ValueId, Level>::with_len(module.value_count());
    let bodies = module.functions().map(|function| module[function].body());
    for inst in bodies
        .flat_map(|body| module.walk(body))
        .collect::<Vec<_>>()
    {
        if let Some(result) = module.result(inst) {
            levels[result] = settle(module, inst, &levels);
        }
    }
    Ok(())
}

fn is_low_variable(module: &Module, var: ValueId) -> bool {
    let attributes = module.attributes(var);
    attributes.builtin.is_some_and(has_low_precision)
        || attributes.flags.contains(AttributeFlags::RELAXED)
        || module
            .def(var)
            .is_some_and(|it| module.flags(it).contains(InstFlags::RELAXED))
}

/// Raises an operand if the instruction needs that, and gives the level of its result.
fn settle(module: &mut Module, inst: InstId, levels: &SideTable<ValueId, Level>) -> Level {
    let (op, operands) = (module.op(inst), module.operands(inst));
    let level = |value: ValueId| {
        let is_boolean = module.types.scalar(module.ty(value)) == Some(Scalar::Bool);
        if is_boolean || module.is_constant(value) {
            Level::None
        } else {
            levels[value]
        }
    };
    // The other operands of these are counts and indices, whose precision does not matter.
    let deciding = match op {
        Op::Shl | Op::Shr | Op::Access | Op::ExtractBits => &operands[..1],
        Op::InsertBits => &operands[..2],
        _ => operands,
    };
    let highest = deciding
        .iter()
        .map(|&value| level(value))
        .max()
        .unwrap_or(Level::High);
    let is_relaxed = module.flags(inst).contains(InstFlags::RELAXED);
    let own = match op {
        _ if is_relaxed => return Level::Low,
        Op::Load
        | Op::InterpolateAtCentroid
        | Op::InterpolateAtSample
        | Op::InterpolateAtOffset => {
            let is_low = is_low_variable(module, module.root_of(operands[0]));
            return if is_low { Level::Low } else { Level::High };
        }
        Op::Access | Op::Swizzle(_) | Op::Construct | Op::Select => return highest,
        Op::Let | Op::Var | Op::Insert => return Level::High,
        _ if op.image_operands().is_some() || op.effects().contains(Effects::WRITES) => {
            return Level::High;
        }
        _ if LOW_FUNCTIONS.contains(&op.code()) => Level::Low,
        _ if highest == Level::None => Level::None,
        _ => Level::High,
    };
    if highest == Level::Low
        && let Some(index) = deciding
            .iter()
            .position(|&value| level(value) == Level::Low)
    {
        let low = operands[index];
        let high = Builder::before(module, inst).copy(low);
        module.set_operand(inst, index, high);
    }
    own
}
