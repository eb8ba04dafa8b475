//! Variables. Their decorations refine their types: access, image usage and address space.

use orchil_core_ir::{
    Access, AddressSpace, Array, AttributeFlags, Attributes, Image, ImageUsage, InstFlags,
    Op as Ir, SideTable, Type, TypeId, Types, ValueId,
};
use rustc_hash::FxHashMap;
use spirv::{Decoration, StorageClass};

use super::ids::Meaning;
use super::types::{DeclaredType, map_innermost};
use super::words::{Id, Instruction};
use super::{Parser, attributes, refusals};
use crate::dialect::CODE;
use crate::error::{Error, Result};

#[derive(Default)]
pub(super) struct Variables {
    /// Ray payloads and callable data, which NVIDIA's instructions name by location.
    pub by_location: FxHashMap<(AddressSpace, u32), ValueId>,
    /// The variables whose every access is volatile, and the pointers into them.
    pub volatile: SideTable<ValueId, bool>,
    /// Whether any pointer type has a stride, and the pointers that are of such a type.
    pub has_pointer_strides: bool,
    pub pointer_strides: FxHashMap<Id, u32>,
    /// The workgroup variables that are blocks, each with its type as it is laid out.
    workgroup_blocks: Vec<(ValueId, TypeId)>,
}

#[inline]
pub(super) fn address_space(class: StorageClass) -> Result<AddressSpace> {
    Ok(match class {
        StorageClass::Function => AddressSpace::Function,
        StorageClass::Private => AddressSpace::Private,
        StorageClass::Workgroup => AddressSpace::Workgroup,
        StorageClass::Uniform => AddressSpace::Uniform,
        StorageClass::StorageBuffer => AddressSpace::Storage,
        StorageClass::PushConstant => AddressSpace::PushConstant,
        StorageClass::UniformConstant => AddressSpace::Handle,
        StorageClass::Input => AddressSpace::Input,
        StorageClass::Output => AddressSpace::Output,
        StorageClass::Image => AddressSpace::Texel,
        StorageClass::TaskPayloadWorkgroupEXT => AddressSpace::TaskPayload,
        StorageClass::RayPayloadKHR => AddressSpace::RayPayload,
        StorageClass::IncomingRayPayloadKHR => AddressSpace::IncomingRayPayload,
        StorageClass::CallableDataKHR => AddressSpace::CallableData,
        StorageClass::IncomingCallableDataKHR => AddressSpace::IncomingCallableData,
        StorageClass::HitAttributeKHR => AddressSpace::HitAttribute,
        StorageClass::ShaderRecordBufferKHR => AddressSpace::ShaderRecord,
        other => return Err(refusals::named("the storage class ", other)),
    })
}

/// Declares a variable of the module or of a function, at the builder's position.
pub(super) fn declare(p: &mut Parser<'_>, instruction: &mut Instruction<'_>) -> Result<()> {
    let [pointer_type, id] = instruction.take_ids()?;
    let _class = instruction.word()?;
    let Meaning::PointerType(class, pointee) = p.ids.meaning(pointer_type) else {
        return Err(p.ids.mismatch(pointer_type, "a pointer type"));
    };
    let pointee = match p.ids.meaning(pointee) {
        Meaning::PointerType(..) => DeclaredType {
            ty: CODE,
            structure: None,
        },
        _ => p.declared_type(pointee)?,
    };
    let initial = instruction
        .optional_id()
        .map(|id| p.value(id).and_then(|value| p.as_data(value)));
    let initial = initial.transpose()?;

    let mut space = address_space(class)?;

    // Most are the shader's own, and have no attributes.
    let types = &mut p.b.module.types;
    if matches!(space, AddressSpace::Function | AddressSpace::Private) && pointee.ty.is_numeric() {
        let ty = types.pointer(space, pointee.ty);
        let variable = add(p, id, ty, initial);
        return p.define(id, variable);
    }
    let is_handle = matches!(
        p.b.module.types[pointee.ty],
        Type::Image(_) | Type::Sampler(_) | Type::SampledImage(_) | Type::AccelerationStructure
    );
    if space == AddressSpace::Function && is_handle {
        return p.ids.define(id, Meaning::Holder(None));
    }
    let has = |p: &Parser<'_>, decoration| {
        let structure = pointee.structure;
        structure.is_some_and(|structure| p.is_decorated(p.structs[structure].id, decoration))
    };
    let attributes = match space {
        AddressSpace::Function | AddressSpace::Private => None,
        AddressSpace::Uniform if has(p, Decoration::BufferBlock) => {
            space = AddressSpace::Storage;
            Some(attributes_in(p, space, id, pointee)?)
        }
        _ => Some(attributes_in(p, space, id, pointee)?),
    };

    let ty = variable_type(p, space, id, pointee)?;
    let variable = add(p, id, ty, initial);
    if let Some(attributes) = attributes {
        register(p, space, id, variable, attributes);
    }
    if space == AddressSpace::Workgroup && has(p, Decoration::Block) {
        note_workgroup_block(p, variable, pointee.ty)?;
    }
    // A resource has an attribute for this, and nothing else can see a shader's own variables.
    if matches!(
        space,
        AddressSpace::Input
            | AddressSpace::Output
            | AddressSpace::Workgroup
            | AddressSpace::TaskPayload
    ) && attributes::is_volatile(p, id, pointee.structure)?
    {
        p.variables.volatile[variable] = true;
    }
    p.define(id, variable)
}

#[inline]
fn add(p: &mut Parser<'_>, id: Id, ty: TypeId, initial: Option<ValueId>) -> ValueId {
    p.b.flags = p.ids.get(id).flags & InstFlags::RELAXED;
    let variable = p.b.typed(Ir::Var, ty, initial.as_slice());
    p.b.flags = InstFlags::empty();
    variable
}

fn attributes_in(
    p: &mut Parser<'_>,
    space: AddressSpace,
    id: Id,
    pointee: DeclaredType,
) -> Result<Attributes> {
    match space {
        AddressSpace::Input | AddressSpace::Output => {
            let is_captured = space == AddressSpace::Output && p.entry_points.captures_outputs;
            let found = attributes::of_interface(p, id, pointee.structure, is_captured)?;
            // Each element would go to a buffer of its own.
            if attributes::has_xfb_offsets(&found)
                && p.b.module.types.as_array(pointee.ty).is_some()
            {
                return Err(Error::unsupported_with(
                    "transform feedback of an array of blocks",
                    "declare a block for each buffer",
                ));
            }
            Ok(found)
        }
        AddressSpace::Uniform | AddressSpace::Storage | AddressSpace::Handle => {
            attributes::of_resource(p, id, pointee.structure)
        }
        _ => Ok(Attributes::default()),
    }
}

fn register(
    p: &mut Parser<'_>,
    space: AddressSpace,
    id: Id,
    variable: ValueId,
    attributes: Attributes,
) {
    let located_in = match space {
        AddressSpace::RayPayload | AddressSpace::IncomingRayPayload => {
            Some(AddressSpace::RayPayload)
        }
        AddressSpace::CallableData | AddressSpace::IncomingCallableData => {
            Some(AddressSpace::CallableData)
        }
        _ => None,
    };
    if let Some(space) = located_in
        && let Some(location) = p.decoration(id, Decoration::Location)
    {
        p.variables.by_location.insert((space, location), variable);
    }
    if !attributes.is_empty() {
        p.b.module.set_attributes(variable, attributes);
    }
}

/// Workgroup blocks all lie at the same address. One alone is an ordinary variable.
fn note_workgroup_block(p: &mut Parser<'_>, variable: ValueId, laid_out: TypeId) -> Result<()> {
    let (module, blocks) = (&mut *p.b.module, &mut p.variables.workgroup_blocks);
    blocks.push((variable, laid_out));
    for &(block, ty) in blocks.last_chunk::<2>().into_iter().flatten() {
        if module
            .def(block)
            .is_some_and(|it| !module.operands(it).is_empty())
        {
            return Err(Error::unsupported_with(
                "an initial value for workgroup blocks that alias each other",
                "store the value in the entry point",
            ));
        }
        let ty = module.types.pointer(AddressSpace::Workgroup, ty);
        module.set_ty(block, ty);
        module.attributes_mut(block).flags |= AttributeFlags::BLOCK | AttributeFlags::ALIASED;
    }
    Ok(())
}

fn variable_type(
    p: &mut Parser<'_>,
    space: AddressSpace,
    id: Id,
    pointee: DeclaredType,
) -> Result<TypeId> {
    let is_read_only = space == AddressSpace::Storage
        && attributes::is_all(p, Decoration::NonWritable, id, pointee.structure);
    let access = if is_read_only {
        Access::Read
    } else {
        space.default_access()
    };

    let types = &p.b.module.types;
    let holds_data = types.is_data(pointee.ty);
    let pointee = match space {
        AddressSpace::Handle if holds_data => {
            return Err(Error::unsupported_with(
                "uniforms outside a block",
                "put them into a uniform block, or compile with `glslang -V -R`",
            ));
        }
        AddressSpace::Handle => {
            let plain = types.plain(pointee.ty);
            with_image_usage(p, id, plain)
        }
        _ if !holds_data && types[types.innermost(pointee.ty)] != Type::RayQuery => {
            return Err(refusals::unresolved_root());
        }
        _ if space.is_buffer() => without_descriptor_strides(&mut p.b.module.types, pointee.ty),
        _ => types.plain(pointee.ty),
    };
    Ok(p.b.module.types.pointer_with(space, pointee, access))
}

/// Narrows the usage of a storage image, or of an array of them, to what its decorations allow.
fn with_image_usage(p: &mut Parser<'_>, id: Id, ty: TypeId) -> TypeId {
    let usage = if p.is_decorated(id, Decoration::NonWritable) {
        ImageUsage::Read
    } else if p.is_decorated(id, Decoration::NonReadable) {
        ImageUsage::Write
    } else {
        return ty;
    };
    map_innermost(&mut p.b.module.types, ty, |ty| match ty {
        Type::Image(image) if image.usage == ImageUsage::ReadWrite => {
            Type::Image(Image { usage, ..image })
        }
        other => other,
    })
}

/// The elements of an array of buffers are not adjacent in memory, whatever stride it declares.
fn without_descriptor_strides(types: &mut Types, ty: TypeId) -> TypeId {
    let Some(array) = types.as_array(ty) else {
        return ty;
    };
    let element = without_descriptor_strides(types, array.element);
    types.intern(Type::Array(Array {
        element,
        stride: None,
        ..array
    }))
}
