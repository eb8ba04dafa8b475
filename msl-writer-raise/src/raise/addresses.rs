//! Buffer addresses as 64-bit integers, which are cast to device pointers.
//!
//! ```text
//! %next = step_address<16> %address, %i      %next:u64 = add (bitcast %address), (mul (convert %i), 16ul)
//! %p = dereference<16> %next                 %p = msl.device_pointer %next
//! ```

use orchil_core_ir::{Builder, Member, Module, Op, Opcode, Scalar, TypeId, ValueId};
use orchil_core_transform::Error;

use super::casts::cast;
use super::pointers::pointer_like;
use crate::dialect::DEVICE_POINTER;

const LONG: TypeId = TypeId::of(Scalar::U64);

/// Makes each address lead to a struct. Only a struct can end in an array without a length, or say
/// that it may share its bytes with other types.
pub(super) fn wrap_pointees(module: &mut Module) -> Result<(), Error> {
    for pointer in module.dereferenced().collect::<Vec<_>>() {
        let pointee = module.content_ty(pointer);
        if module.types.as_struct(pointee).is_some() {
            continue;
        }
        let members = vec![Member::new("value", pointee).at(0)];
        let wrapper = module.types.structure(Some("Pointee".into()), members);
        let ty = pointer_like(module, pointer, wrapper);
        module.set_ty(pointer, ty);
        for user in module.uses_vec(pointer) {
            let value = Builder::before(module, user.inst).access(pointer, [0u32]);
            module.set_operand(user.inst, user.index, value);
        }
    }
    Ok(())
}

pub(super) fn run(module: &mut Module) -> Result<(), Error> {
    for inst in module.find_codes(&[Opcode::StepAddress]) {
        let (Op::StepAddress(stride), &[address, count]) = (module.op(inst), module.operands(inst))
        else {
            continue;
        };
        let b = &mut Builder::replacing(module, inst);
        let (start, distance) = (as_long(b, address), distance(b, count, stride));
        let end = b.add(start, distance);
        let address = b.bitcast(TypeId::ADDRESS, end);
        module.replace_inst(inst, address);
    }
    for inst in module.find_codes(&[Opcode::Dereference]) {
        let (ty, address) = (module.result_ty(inst), module.operand(inst, 0));
        let b = &mut Builder::replacing(module, inst);
        let address = as_long(b, address);
        let pointer = b.typed(Op::Dialect(&DEVICE_POINTER), ty, &[address]);
        module.replace_inst(inst, pointer);
    }
    Ok(())
}

/// An address as one integer, without casting back and forth.
fn as_long(b: &mut Builder<'_>, address: ValueId) -> ValueId {
    let cast = b
        .module
        .def(address)
        .filter(|&it| b.module.op(it) == Op::Bitcast);
    match cast.map(|it| b.module.operand(it, 0)) {
        Some(original) if b.ty(original) == LONG => original,
        _ => b.bitcast(LONG, address),
    }
}

/// The bytes that `count` strides cover. A negative distance wraps around.
fn distance(b: &mut Builder<'_>, count: ValueId, stride: u32) -> ValueId {
    let count = cast(b, TypeId::of(Scalar::I64), count);
    let count = cast(b, LONG, count);
    if let Some(count) = b.module.constant_bits(count) {
        return (b.module).scalar_constant(Scalar::U64, count.wrapping_mul(stride.into()));
    }
    let stride = b.module.scalar_constant(Scalar::U64, stride.into());
    b.mul(count, stride)
}
