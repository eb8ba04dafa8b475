//! Gives 16-bit inputs and outputs 32 bits, and converts at each access.
//!
//! ```text
//! %tint:ptr<in, f16> = var            %tint:ptr<in, f32> = var
//! %1:f16 = load %tint           =>    %2:f32 = load %tint
//!                                     %1:f16 = convert %2
//! ```

use orchil_core_ir::{
    AddressSpace, Builder, InstId, Module, Op, Scalar, Type, TypeId, Types, ValueId,
};
use orchil_core_transform::Error;

pub(super) fn run(module: &mut Module) -> Result<(), Error> {
    let is_io = |&var: &ValueId| {
        let space = module.pointer(var).map(|pointer| pointer.space);
        matches!(space, Some(AddressSpace::Input | AddressSpace::Output))
    };
    let mut pending: Vec<ValueId> = module.module_vars().filter(is_io).collect();
    while let Some(pointer) = pending.pop() {
        let narrow = module.ty(pointer);
        let wide = widened(&mut module.types, narrow);
        if wide == narrow {
            continue;
        }
        module.set_ty(pointer, wide);
        if let Some(var) = module.def(pointer).filter(|&def| module.op(def) == Op::Var) {
            widen_initializer(module, var)?;
        }
        for user in module.uses_vec(pointer) {
            match (module.op(user.inst), module.result(user.inst)) {
                (Op::Access | Op::Let, Some(derived)) => pending.push(derived),
                (_, Some(loaded)) => narrow_result(module, user.inst, loaded),
                (_, None) => {
                    let value = module.operand(user.inst, 1);
                    let ty = module.ty(value);
                    let ty = widened(&mut module.types, ty);
                    let value = convert(&mut Builder::before(module, user.inst), ty, value);
                    module.set_operand(user.inst, 1, value);
                }
            }
            Error::check_growth(module)?;
        }
    }
    Ok(())
}

fn widened(types: &mut Types, ty: TypeId) -> TypeId {
    let wide = match types.scalar(ty) {
        Some(Scalar::F16) => Scalar::F32,
        Some(Scalar::I16) => Scalar::I32,
        Some(Scalar::U16) => Scalar::U32,
        _ => return types.map_parts(ty, widened),
    };
    match types[ty] {
        Type::Matrix(matrix) => TypeId::matrix(wide, matrix.columns, matrix.rows),
        _ => ty.with_scalar(wide),
    }
}

fn widen_initializer(module: &mut Module, var: InstId) -> Result<(), Error> {
    match *module.operands(var) {
        [initial] if module.is_zero(initial) => {
            let ty = module.ty(initial);
            let ty = widened(&mut module.types, ty);
            let zero = module.zero(ty);
            module.set_operand(var, 0, zero);
            Ok(())
        }
        [_] => Err(Error::unsupported(
            "widening an output that has an initial value other than zero",
            "store the value instead",
        )
        .at(module, var)),
        _ => Ok(()),
    }
}

/// Makes a load or interpolation give the wide type, and its users take that narrowed again.
fn narrow_result(module: &mut Module, inst: InstId, result: ValueId) {
    let (narrow, users) = (module.ty(result), module.uses_vec(result));
    let wide = widened(&mut module.types, narrow);
    module.set_ty(result, wide);
    let value = convert(&mut Builder::after(module, inst), narrow, result);
    for user in users {
        module.set_operand(user.inst, user.index, value);
    }
}

/// Converts a number, or each part of a matrix or array.
fn convert(b: &mut Builder<'_>, ty: TypeId, value: ValueId) -> ValueId {
    let types = &b.module.types;
    let (None, Some(element)) = (ty.lanes(), types.element(ty, 0)) else {
        return b.convert(ty, value);
    };
    let parts: Vec<ValueId> = (0..types.element_count(ty).unwrap_or(0))
        .map(|index| {
            let part = b.access(value, [index]);
            convert(b, element, part)
        })
        .collect();
    b.construct(ty, &parts)
}
