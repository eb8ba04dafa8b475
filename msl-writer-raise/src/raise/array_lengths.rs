//! Computes the lengths of runtime arrays from buffer sizes that the host supplies.
//!
//! ```text
//! %data:ptr<storage, Data> = var [@binding(0, 2)]      %bytes = load (access %buffer_sizes, 0u, 2u)
//! %n = array_length (access %data, 1u)                 %n = div (sub %bytes, 16u), 4u
//! ```
//!
//! The sizes buffer has one entry for each buffer slot. It needs a slot itself, so it is added
//! before slots are given out, and read afterwards. An argument buffer has sizes of its own, with
//! an entry for each id.

use orchil_core_ir::{
    Access, AddressSpace, Attributes, Binding, Builder, Extent, Module, Opcode, Pointer, Supplied,
    Type, TypeId, ValueId,
};
use orchil_core_transform::{BufferAddress, Error};
use rustc_hash::FxHashMap;

use super::argument_buffers::{is_member, member_of};
use super::bindings::BUFFER_SLOTS;
use super::casts::cast;
use super::flat_arrays::{dimensions, flat_index};
use super::supplied;
use crate::ArgumentBuffer;
use crate::dialect::ARGUMENT_ID;

pub(super) fn add_buffer(module: &mut Module) -> Result<(), Error> {
    let is_at_a_slot = |inst| !is_member(module, module.root_of(module.operand(inst, 0)));
    if !module
        .find_where(&[Opcode::ArrayLength], is_at_a_slot)
        .is_empty()
    {
        supplied::declare_words(module, Supplied::BufferSizes, Extent::Fixed(BUFFER_SLOTS));
    }
    Ok(())
}

pub(super) fn run(module: &mut Module, buffers: &mut [ArgumentBuffer]) -> Result<(), Error> {
    if !module.has(Opcode::ArrayLength) {
        return Ok(());
    }
    let of_slots = supplied::find(module, Supplied::BufferSizes);
    let mut of_sets = FxHashMap::default();
    for inst in module.find_codes(&[Opcode::ArrayLength]) {
        let pointer = module.operand(inst, 0);
        let array = module.types.as_array(module.content_ty(pointer));
        let Some(array) = array.filter(|array| array.stride.is_some()) else {
            let feature = "the length of an array of resources without one";
            let advice = "pass it in a buffer, or set the option `unbounded-array-length`";
            return Err(Error::unsupported(feature, advice).at(module, inst));
        };
        let address = BufferAddress::of(module, pointer);
        let stride = module.types.stride(array).max(1) as u32;
        let lengths = dimensions(&module.types, module.content_ty(address.root));
        let place = module.attributes(address.root).binding.unwrap_or_default();
        let step = member_of(buffers, module, address.root).map(|(_, member)| member.id_step);
        let sizes = match step {
            Some(_) => *(of_sets.entry(place.set))
                .or_insert_with(|| declare_member(module, buffers, place.set)),
            None => of_slots,
        };
        let Some(sizes) = sizes else {
            continue;
        };

        let b = &mut Builder::before(module, inst);
        let mut entry = b.value(place.binding);
        if !address.descriptor.is_empty() {
            let index = flat_index(b, &address.descriptor, &lengths);
            let mut index = cast(b, TypeId::U32, index);
            if let Some(step @ 2..) = step {
                index = b.mul(index, step);
            }
            entry = b.add(entry, index);
        }
        let mut bytes = supplied::word(b, sizes, entry);
        if address.offset != 0 {
            let at_least_offset = b.max(bytes, address.offset);
            bytes = b.sub(at_least_offset, address.offset);
        }
        let length = b.div(bytes, stride);
        module.replace_inst(inst, length);
    }
    Ok(())
}

/// A variable for the sizes in the argument buffer of a set.
fn declare_member(
    module: &mut Module,
    buffers: &mut [ArgumentBuffer],
    set: u32,
) -> Option<ValueId> {
    let buffer = buffers.iter_mut().find(|buffer| buffer.set == set)?;
    let member = buffer.members.iter_mut().find(|it| it.binding.is_none())?;
    member.is_used = true;
    let mut attributes = Attributes::binding(Binding::new(set, member.id));
    attributes.set_dialect_value(&ARGUMENT_ID, member.id);
    let pointee = supplied::words_type(&mut module.types, Supplied::BufferSizes, Extent::Open);
    let (root, space) = (module.root(), AddressSpace::Storage);
    let var = Builder::at_end(module, root).module_var("buffer_sizes", space, pointee, attributes);
    let ty = module.types.intern(Type::Pointer(Pointer {
        space,
        pointee,
        access: Access::Read,
    }));
    module.set_ty(var, ty);
    Some(var)
}
