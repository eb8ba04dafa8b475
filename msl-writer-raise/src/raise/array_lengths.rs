//! Computes the lengths of runtime arrays from buffer sizes that the host supplies.
//!
//! ```text
//! %data:ptr<storage, Data> = var [@binding(0, 2)]      %bytes = load (access %buffer_sizes, 0u, 2u)
//! %n = array_length (access %data, 1u)                 %n = div (sub %bytes, 16u), 4u
//! ```
//!
//! The sizes buffer has one entry for each buffer slot. It needs a slot itself, so it is added
//! before slots are given out, and read afterwards.

use orchil_core_ir::{
    AddressSpace, Array, Attributes, Builder, Extent, Member, Module, Opcode, Supplied, Type,
    TypeId,
};
use orchil_core_transform::{BufferAddress, Error};

use super::bindings::BUFFER_SLOTS;
use super::casts::cast;
use super::flat_arrays::{dimensions, flat_index};

pub(super) fn add_buffer(module: &mut Module) -> Result<(), Error> {
    if module.has(Opcode::ArrayLength) {
        let sizes = module.types.intern(Type::Array(Array {
            element: TypeId::U32,
            length: Extent::Fixed(BUFFER_SLOTS),
            stride: Some(4),
        }));
        let members = vec![Member::new("bytes", sizes).at(0)];
        let ty = module.types.structure(Some("BufferSizes".into()), members);
        let mut attributes = Attributes::default();
        attributes.supplied = Some(Supplied::BufferSizes);
        let root = module.root();
        Builder::at_end(module, root).module_var(
            "buffer_sizes",
            AddressSpace::Uniform,
            ty,
            attributes,
        );
    }
    Ok(())
}

pub(super) fn run(module: &mut Module) -> Result<(), Error> {
    let is_sizes = |&var: &_| module.attributes(var).supplied == Some(Supplied::BufferSizes);
    let Some(sizes) = module.module_vars().find(is_sizes) else {
        return Ok(());
    };
    for inst in module.find_codes(&[Opcode::ArrayLength]) {
        let address = BufferAddress::of(module, module.operand(inst, 0));
        let first_slot = module.attributes(address.root).binding.unwrap_or_default();
        let array = module.types.as_array(address.ty);
        let stride = array.map_or(1, |array| module.types.stride(array).max(1) as u32);
        let lengths = dimensions(&module.types, module.content_ty(address.root));

        let b = &mut Builder::before(module, inst);
        let mut slot = b.value(first_slot.binding);
        if !address.descriptor.is_empty() {
            let index = flat_index(b, &address.descriptor, &lengths);
            let index = cast(b, TypeId::U32, index);
            slot = b.add(slot, index);
        }
        let member = b.value(0u32);
        let size = b.access(sizes, [member, slot]);
        let mut bytes = b.load(size);
        if address.offset != 0 {
            let at_least_offset = b.max(bytes, address.offset);
            bytes = b.sub(at_least_offset, address.offset);
        }
        let length = b.div(bytes, stride);
        module.replace_inst(inst, length);
    }
    Ok(())
}
