//! The buffers of 32-bit words in which the host tells a shader what Metal does not.

use orchil_core_ir::{
    AddressSpace, Array, Attributes, Builder, Extent, Member, Module, Supplied, Type, TypeId,
    Types, ValueId,
};

/// A struct whose one member is an array of words.
pub(super) fn words_type(types: &mut Types, supplied: Supplied, length: Extent) -> TypeId {
    let name = match supplied {
        Supplied::DynamicOffsets => "DynamicOffsets",
        _ => "BufferSizes",
    };
    let words = types.intern(Type::Array(Array {
        element: TypeId::U32,
        length,
        stride: Some(4),
    }));
    types.structure(Some(name.into()), vec![Member::new("bytes", words).at(0)])
}

/// Adds such a buffer. The bindings pass gives it a slot.
pub(super) fn declare_words(module: &mut Module, supplied: Supplied, length: Extent) -> ValueId {
    let ty = words_type(&mut module.types, supplied, length);
    let mut attributes = Attributes::default();
    attributes.supplied = Some(supplied);
    let root = module.root();
    Builder::at_end(module, root).module_var(supplied.name(), AddressSpace::Uniform, ty, attributes)
}

pub(super) fn find(module: &Module, supplied: Supplied) -> Option<ValueId> {
    (module.module_vars()).find(|&var| module.attributes(var).supplied == Some(supplied))
}

/// Loads one word of such a buffer.
pub(super) fn word(b: &mut Builder<'_>, buffer: ValueId, index: ValueId) -> ValueId {
    let member = b.value(0u32);
    let pointer = b.access(buffer, [member, index]);
    b.load(pointer)
}
