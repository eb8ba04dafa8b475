//! What a variable of each address space may hold, and which attributes it needs.

use orchil_core_ir::{
    AddressSpace, AttributeFlags, Attributes, InstId, Module, Permissions, Pointer, Type, TypeId,
    Types,
};

use crate::error::require;
use crate::types::TypeChecker;
use crate::{Fault, interface};

/// Whether a pointer is one that any function may declare: to a number, vector or matrix of its own.
#[inline]
pub(crate) fn is_plain_local(types: &Types, ty: TypeId) -> bool {
    let pointer = types.as_pointer(ty);
    pointer.is_some_and(|it| it.space == AddressSpace::Function && it.pointee.is_numeric())
}

/// Checks a `var` in a function.
pub(crate) fn local(module: &Module, inst: InstId, types: &mut TypeChecker) -> Result<(), Fault> {
    let Some(pointer) = module.result(inst).and_then(|var| module.pointer(var)) else {
        return Ok(());
    };
    let fits =
        pointer.space == AddressSpace::Function || types.permits(Permissions::LOCALS_IN_ANY_SPACE);
    require(fits, Fault::VariablePlace(pointer.space))?;
    content(&module.types, pointer, types)
}

/// Checks what a `dereference` finds at its address.
pub(crate) fn dereferenced(
    module: &Module,
    inst: InstId,
    types: &mut TypeChecker,
) -> Result<(), Fault> {
    let pointer = module.types.as_pointer(module.result_ty(inst));
    pointer.map_or(Ok(()), |pointer| content(&module.types, pointer, types))
}

/// Checks a `var` in the root block.
pub(crate) fn module_scope(
    module: &Module,
    inst: InstId,
    types: &mut TypeChecker,
) -> Result<(), Fault> {
    use AddressSpace as Space;
    let declared = module.result(inst);
    let Some((var, pointer)) = declared.and_then(|var| Some((var, module.pointer(var)?))) else {
        return Ok(());
    };
    let space = pointer.space;
    let is_global = !matches!(space, Space::Function | Space::Texel | Space::Physical);
    require(is_global, Fault::VariablePlace(space))?;
    let may_write = space.default_access().can_write() || !pointer.access.can_write();
    require(may_write, Fault::WritableSpace(space))?;
    let may_initialize = matches!(space, Space::Private | Space::Output | Space::Workgroup);
    let is_initialized = !module.operands(inst).is_empty();
    require(may_initialize || !is_initialized, Fault::Initializer(space))?;

    let attributes = module.attributes(var);
    if space == Space::Workgroup && attributes.flags.contains(AttributeFlags::BLOCK) {
        require(!is_initialized, Fault::Initializer(space))?;
        let (all, ty) = (&module.types, pointer.pointee);
        let fits = all.as_struct(ty).is_some() && all.is_data(ty) && all.is_sized(ty);
        require(fits, Fault::VariableType(space))?;
        types.layout(ty)?;
    } else {
        content(&module.types, pointer, types)?;
    }
    match space {
        Space::Uniform | Space::Storage | Space::Handle => {
            let is_placed = attributes.binding.is_some() || attributes.supplied.is_some();
            require(is_placed || !module.is_used(var), Fault::MissingBinding)?;
            interface::forbid_io_attributes(attributes)
        }
        // These have a binding once a backend has made them buffers.
        Space::PushConstant | Space::ShaderRecord => interface::forbid_io_attributes(attributes),
        Space::Private | Space::Workgroup => {
            interface::forbid_io_attributes(attributes)?;
            forbid_resource_attributes(attributes)
        }
        _ => forbid_resource_attributes(attributes),
    }
}

pub(crate) fn forbid_resource_attributes(attributes: &Attributes) -> Result<(), Fault> {
    let misplaced = Fault::MisplacedAttribute;
    require(attributes.binding.is_none(), misplaced("binding"))?;
    require(attributes.supplied.is_none(), misplaced("supplied"))
}

fn content(types: &Types, pointer: Pointer, checker: &mut TypeChecker) -> Result<(), Fault> {
    let Pointer { space, pointee, .. } = pointer;
    if pointee.is_numeric() && !space.is_buffer() && space != AddressSpace::Handle {
        return Ok(());
    }
    let wrong_type = Fault::VariableType(space);
    let innermost = types[types.innermost(pointee)];
    match (space, innermost) {
        (_, Type::Dialect(..)) => Ok(()),
        (AddressSpace::Handle, _) => {
            let is_handle = matches!(
                innermost,
                Type::Image(_)
                    | Type::Sampler(_)
                    | Type::SampledImage(_)
                    | Type::AccelerationStructure
            );
            require(is_handle, wrong_type)?;
            let element = types.as_array(pointee).map(|array| array.element);
            require(element.is_none_or(|ty| types.is_sized(ty)), wrong_type)
        }
        (AddressSpace::Uniform | AddressSpace::Storage, _) => {
            require(checker.may_be_held(pointee), wrong_type)?;
            checker.layout(one_buffer(types, pointee))
        }
        _ if space.is_buffer() => {
            require(checker.may_be_held(pointee), wrong_type)?;
            checker.layout(pointee)
        }
        (AddressSpace::Function | AddressSpace::Private, Type::RayQuery) => {
            checker.outside_buffer(pointee)
        }
        _ => {
            require(checker.may_be_held(pointee), wrong_type)?;
            checker.outside_buffer(pointee)
        }
    }
}

/// The element of an array of buffers, which is an array of structs without a stride.
fn one_buffer(types: &Types, mut ty: TypeId) -> TypeId {
    if types.as_struct(types.innermost(ty)).is_some() {
        while let Some(array) = types.as_array(ty).filter(|array| array.stride.is_none()) {
            ty = array.element;
        }
    }
    ty
}
