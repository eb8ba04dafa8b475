//! Building and following pointers, the dialect's included.

use orchil_core_ir::{AddressSpace, Builder, Image, Module, Op, Pointer, Type, TypeId, ValueId};
use smallvec::SmallVec;

use crate::dialect::{LANE, REINTERPRET, SCALAR_AT};

/// The type of `pointer`, with another pointee.
pub(super) fn pointer_like(module: &mut Module, pointer: ValueId, pointee: TypeId) -> TypeId {
    match module.pointer(pointer) {
        Some(old) => (module.types).intern(Type::Pointer(Pointer { pointee, ..old })),
        None => pointee,
    }
}

/// The module's variables whose address space passes the test.
pub(super) fn variables_in(module: &Module, test: impl Fn(AddressSpace) -> bool) -> Vec<ValueId> {
    let passes = |&var: &ValueId| module.pointer(var).is_some_and(|it| test(it.space));
    module.module_vars().filter(passes).collect()
}

/// Whether an address space is Metal's `device`.
pub(super) fn is_device(space: AddressSpace) -> bool {
    matches!(space, AddressSpace::Storage | AddressSpace::Physical)
}

/// The image that a variable holds one or an array of.
pub(super) fn image_behind(module: &Module, var: ValueId) -> Option<Image> {
    let types = &module.types;
    types.as_image(types.innermost(module.content_ty(var)))
}

/// The module's variables whose images pass the test.
pub(super) fn image_variables(
    module: &Module,
    test: impl Fn(&Image) -> bool,
) -> Vec<(ValueId, Image)> {
    let with_image = |var| Some((var, image_behind(module, var).filter(&test)?));
    module.module_vars().filter_map(with_image).collect()
}

/// Gives each user of `old` the bytes of `storage` instead, through a pointer of type `ty`.
pub(super) fn view_at_each_use(module: &mut Module, old: ValueId, storage: ValueId, ty: TypeId) {
    for user in module.uses_vec(old) {
        let b = &mut Builder::before(module, user.inst);
        let view = b.typed(Op::Dialect(&REINTERPRET), ty, &[storage]);
        module.set_operand(user.inst, user.index, view);
    }
}

/// A pointer to the same bytes as a `pointee`.
pub(super) fn reinterpret(b: &mut Builder<'_>, pointer: ValueId, pointee: TypeId) -> ValueId {
    let ty = pointer_like(b.module, pointer, pointee);
    b.typed(Op::Dialect(&REINTERPRET), ty, &[pointer])
}

/// A plain scalar pointer to one component of a vector, packed or not. In Metal, `v.x` and `v[i]`
/// have no address, and a store to them may rewrite the other components.
pub(super) fn component(b: &mut Builder<'_>, vector: ValueId, index: ValueId) -> ValueId {
    b.op(Op::Dialect(&SCALAR_AT), &[vector, index])
}

/// A pointer to a vector's component, split into the access chain of the vector and the index.
pub(super) struct Component {
    /// A pointer, and the indices that lead from it to the vector.
    chain: SmallVec<[ValueId; 8]>,
    pub(super) index: ValueId,
}

impl Component {
    /// A pointer to the whole vector.
    pub(super) fn vector(&self, b: &mut Builder<'_>) -> ValueId {
        follow(b, &self.chain)
    }
}

/// Applies the indices that follow a pointer, if there are any.
pub(super) fn follow(b: &mut Builder<'_>, chain: &[ValueId]) -> ValueId {
    match *chain {
        [pointer] => pointer,
        _ => b.op(Op::Access, chain),
    }
}

/// Takes apart a pointer that subscripts a vector.
pub(super) fn as_component(module: &Module, pointer: ValueId) -> Option<Component> {
    let mut inst = module.def(pointer)?;
    while let (Op::Let | Op::Access, &[same]) = (module.op(inst), module.operands(inst)) {
        inst = module.def(same)?;
    }
    let (&index, chain) = module.operands(inst).split_last()?;
    let is_component = match (module.op(inst), chain) {
        (Op::Access, [base, path @ ..]) => {
            let descend = |ty, &index: &ValueId| {
                let is_struct = module.types.as_struct(ty).is_some();
                let member = module.constant_u32(index).filter(|_| is_struct);
                module.types.element(ty, member.unwrap_or(0)).unwrap_or(ty)
            };
            path.iter().fold(module.content_ty(*base), descend).width() > 1
        }
        (op, _) => op == Op::Dialect(&LANE),
    };
    let chain = SmallVec::from_slice(chain);
    is_component.then_some(Component { chain, index })
}

/// The same pointer, in the form that [`component`] gives if it points into a vector.
pub(super) fn addressable(b: &mut Builder<'_>, pointer: ValueId) -> ValueId {
    let Some(found) = as_component(b.module, pointer) else {
        return pointer;
    };
    let vector = found.vector(b);
    component(b, vector, found.index)
}
