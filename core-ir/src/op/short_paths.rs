//! The rules of the commonest ops, for operands that fit. They build no error: whatever they cannot
//! settle goes through the table of ops.

use orchil_core_type::{Pointer, TypeId};

use super::{Class, Op, check_composite};
use crate::{InstId, Module, ValueId};

/// The type that an op gives for these operands.
#[inline]
pub(super) fn infer(module: &mut Module, op: Op, operands: &[ValueId]) -> Option<TypeId> {
    match (op, operands) {
        (Op::Load, &[pointer]) => loaded(module, pointer),
        (Op::Access, &[base, ref indices @ ..]) => {
            let (pointer, part) = accessed(module, base, indices)?;
            Some(match pointer {
                Some(Pointer { space, access, .. }) => {
                    module.types.pointer_with(space, part, access)
                }
                None => part,
            })
        }
        (_, &[first, ..]) => Some(module.ty(first)).filter(|&ty| are_all(module, op, operands, ty)),
        _ => None,
    }
}

/// Whether an instruction's operands and result fit its op.
#[inline]
pub(super) fn fits(module: &Module, inst: InstId) -> bool {
    let (op, operands, ty) = (
        module.op(inst),
        module.operands(inst),
        module.result_ty(inst),
    );
    match (op, operands) {
        (Op::Store, &[pointer, value]) => {
            module.result(inst).is_none() && can_store(module, pointer, module.ty(value))
        }
        _ if ty == TypeId::VOID => false,
        (Op::Load, &[pointer]) => loaded(module, pointer) == Some(ty),
        (Op::Access, &[base, ref indices @ ..]) => match accessed(module, base, indices) {
            Some((Some(pointer), pointee)) => {
                module.types.as_pointer(ty) == Some(Pointer { pointee, ..pointer })
            }
            Some((None, part)) => part == ty,
            None => false,
        },
        (Op::Swizzle(swizzle), &[vector]) => {
            let lanes = module.ty(vector).lanes();
            lanes.and_then(|lanes| check_composite::swizzled(lanes, swizzle)) == Some(ty)
        }
        (Op::Construct, _) => ty.lanes().is_some_and(|vector| {
            vector.width > 1 && check_composite::fills_vector(module, operands, vector)
        }),
        (Op::Var, []) => module.types.as_pointer(ty).is_some(),
        _ => are_all(module, op, operands, ty),
    }
}

/// Whether the op takes and gives one type, as most arithmetic does, and that type is `ty`.
#[inline]
fn are_all(module: &Module, op: Op, operands: &[ValueId], ty: TypeId) -> bool {
    (op.info().same_type).is_some_and(|rule| rule.admits(module, operands, ty))
}

#[inline]
fn loaded(module: &Module, pointer: ValueId) -> Option<TypeId> {
    let Pointer {
        pointee, access, ..
    } = module.pointer(pointer)?;
    (access.can_read() && module.types.is_sized(pointee)).then(|| module.types.plain(pointee))
}

#[inline]
fn can_store(module: &Module, pointer: ValueId, ty: TypeId) -> bool {
    module.pointer(pointer).is_some_and(|pointer| {
        pointer.access.can_write()
            && module.types.plain(pointer.pointee) == ty
            && module.types.is_data(ty)
    })
}

/// The type of a base that is a pointer, and the type that the indices select.
#[inline]
fn accessed(
    module: &Module,
    base: ValueId,
    indices: &[ValueId],
) -> Option<(Option<Pointer>, TypeId)> {
    let pointer = module.pointer(base);
    let whole = pointer.map_or(module.ty(base), |pointer| pointer.pointee);
    let part = indices.iter().try_fold(whole, |ty, &index| {
        let is_integer = Class::INTEGER.matches(module.ty(index), 1);
        check_composite::selected(module, ty, index).filter(|_| is_integer)
    })?;
    Some((pointer, part))
}

#[cfg(test)]
mod tests {
    use orchil_core_type::{Access, AddressSpace, Member, Scalar};

    use super::*;
    use crate::{Builder, Opcode, Swizzle};

    const VECTOR: TypeId = TypeId::vector(Scalar::F32, 2);

    /// Values of many types, and pointers to each with every access.
    fn operands(module: &mut Module) -> Vec<ValueId> {
        let members = vec![
            Member::new("a", TypeId::F32).at(0),
            Member::new("b", VECTOR).at(8),
        ];
        let laid_out = module.types.structure(None, members);
        let mut types = vec![TypeId::BOOL, TypeId::U32, TypeId::F32, VECTOR];
        types.extend([laid_out, module.types.plain(laid_out)]);
        for &access in Access::ALL {
            for pointee in [TypeId::F32, laid_out] {
                types.push((module.types).pointer_with(AddressSpace::Storage, pointee, access));
            }
        }
        let function = module.add_function("", TypeId::VOID);
        let mut values = Vec::from_iter(types.iter().map(|&ty| module.add_param(function, ty)));
        values.extend([0, 2].map(|index| module.scalar_constant(Scalar::U32, index)));
        values
    }

    #[test]
    fn whatever_a_short_path_accepts_the_table_accepts() {
        let mut module = Module::new();
        let (values, root) = (operands(&mut module), module.root());
        let pairs = values
            .iter()
            .flat_map(|&a| values.iter().map(move |&b| vec![a, b]));
        let lists = Vec::from_iter(values.iter().map(|&only| vec![only]).chain(pairs));
        let results = Vec::from_iter(values.iter().map(|&it| module.ty(it)).chain([TypeId::VOID]));
        let swizzles = [&[1][..], &[0, 2]].map(|it| Op::Swizzle(Swizzle::new(it).unwrap()));
        let plain = Opcode::ALL.iter().filter_map(|code| code.plain());

        let mut accepted = 0;
        for op in plain.filter(|op| !op.is_construct()).chain(swizzles) {
            let mut module = module.clone();
            for list in &lists {
                let inferred = infer(&mut module, op, list);
                for ty in results.iter().copied().chain(inferred) {
                    let inst = Builder::at_end(&mut module, root).inst(op, ty, list);
                    assert!(
                        inferred != Some(ty) || fits(&module, inst),
                        "{op:?} {list:?}"
                    );
                    if fits(&module, inst) {
                        assert_eq!(module.check_by_table(inst), Ok(()), "{op:?} {list:?}");
                        accepted += 1;
                    }
                }
            }
        }
        assert!(accepted > 100, "only {accepted} took a short path");
    }
}
