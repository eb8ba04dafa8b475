//! Keeps the buffers that are marked `@structured` as arrays of typed elements.
//!
//! Structs and arrays have been split into their parts by now. The element gets a type that HLSL
//! packs as SPIR-V has laid it out.
//!
//! ```text
//! %bodies:ptr<storage, Bodies> = var [@structured]       %1 = hlsl.element %bodies, %i
//! %1 = access %bodies, 0u, %i, 1u                  =>    %2 = access %1, 1u
//! %2:f32 = load %1                                       %3:f32 = load %2
//! ```

mod element;

use orchil_core_ir::{
    AddressSpace, Array, AttributeFlags, Blame, Builder, Extent, InstFlags, InstId, Major, Member,
    Module, Op, Pointer, Scalar, Type, TypeId, ValueId,
};
use orchil_core_transform::{BufferAddress, Derived, Error};
use smallvec::SmallVec;

use super::buffer_values::{Runs, name_after_block};
use super::integers::integer_as;
use crate::dialect::{self, call, is_coherent, is_structured, perform};

pub(super) fn run(module: &mut Module) -> Result<(), Error> {
    let buffers = module.module_vars_in(AddressSpace::Storage);
    let structured: Vec<_> = buffers.filter(|&var| is_structured(module, var)).collect();
    (structured.into_iter()).try_for_each(|var| keep_structured(module, var).at(module, var))
}

fn keep_structured(module: &mut Module, var: ValueId) -> Result<(), Error> {
    let block = module.types.innermost(module.content_ty(var));
    let (new_block, elements) = padded_block(module, block).ok_or_else(|| {
        Error::unsupported(
            "a structured buffer whose layout HLSL cannot declare",
            "it must be one array of elements of at most 2048 bytes, with no 8-bit member and no \
             empty struct; or translate it as a raw buffer",
        )
    })?;
    name_after_block(module, var);

    let derived = Derived::of(module, var);
    let mut users: Vec<_> = derived.uses.iter().map(|user| user.inst).collect();
    users.sort_unstable();
    let address_of = |&user: &InstId| BufferAddress::of(module, module.operand(user, 0));
    let addresses: Vec<_> = users.iter().map(address_of).collect();

    let pointer = module.ty(var);
    let pointer = module.types.with_innermost(pointer, new_block);
    module.set_ty(var, pointer);
    let is_qualified =
        |&user: &InstId| (module.flags(user)).intersects(InstFlags::COHERENT | InstFlags::VOLATILE);
    if users.iter().any(is_qualified) || is_coherent(module.attributes(var)) {
        module.attributes_mut(var).flags |= AttributeFlags::COHERENT;
    }
    module.attributes_mut(var).members.clear();

    for (user, address) in users.into_iter().zip(&addresses) {
        replace(module, user, address, elements);
    }
    for &pointer in derived.values[1..].iter().rev() {
        module
            .def(pointer)
            .into_iter()
            .for_each(|it| module.destroy(it));
    }
    Ok(())
}

/// The type of a buffer's elements.
#[derive(Clone, Copy)]
struct Elements {
    declared: TypeId,
    padded: TypeId,
}

fn padded_block(module: &mut Module, block: TypeId) -> Option<(TypeId, Elements)> {
    let types = &mut module.types;
    let declared = types.as_struct(block)?.clone();
    let [member] = &declared.members[..] else {
        return None;
    };
    let array = types.as_array(member.ty)?;
    if member.offset != Some(0) || array.length != Extent::Open {
        return None;
    }
    let element = element::of_buffer(types, array.element, array.stride?)?;
    let member = Member {
        ty: types.intern(Type::Array(Array { element, ..array })),
        ..member.clone()
    };
    let elements = Elements {
        declared: array.element,
        padded: element,
    };
    Some((
        types.structure(declared.name.clone(), vec![member]),
        elements,
    ))
}

fn replace(module: &mut Module, inst: InstId, address: &BufferAddress, elements: Elements) {
    let b = &mut Builder::replacing(module, inst);
    let runs = Runs::at(b, address, |_| true);
    let pointer_to = |b: &mut Builder<'_>, start: u32| {
        let run = (runs.count > 1).then(|| b.value(start / runs.stride));
        pointer(b, address, elements, run)
    };
    match b.module.op(inst) {
        Op::Load => {
            let value = runs.load(b, |b, start| {
                let pointer = pointer_to(b, start);
                b.load(pointer)
            });
            module.replace_inst(inst, value);
        }
        Op::Store => {
            let value = b.module.operand(inst, 1);
            runs.store(b, value, |b, start, run| {
                let pointer = pointer_to(b, start);
                b.store(pointer, run);
            });
            module.destroy(inst);
        }
        Op::ArrayLength => {
            let length = length(b, address);
            module.replace_inst(inst, length);
        }
        _ => {
            let cell = pointer_to(b, 0);
            module.set_operand(inst, 0, cell);
        }
    }
}

/// Follows an address in the padded type. `run` chooses a vector of the matrix at the address, or
/// a component of its column.
fn pointer(
    b: &mut Builder<'_>,
    address: &BufferAddress,
    elements: Elements,
    run: Option<ValueId>,
) -> ValueId {
    let buffer = address.buffer(b);
    let (Some(space), [_, index, within @ ..]) = (b.module.pointer(buffer), &address.path[..])
    else {
        return buffer;
    };
    let index = integer_as(b, Scalar::U32, *index);
    let ty = b.module.types.intern(Type::Pointer(Pointer {
        pointee: elements.padded,
        ..space
    }));
    let element = call(b, &dialect::ELEMENT, ty, &[buffer, index]);

    let mut path = SmallVec::<[ValueId; 8]>::from_slice(within);
    path.extend(run);
    let (mut old, mut new) = (elements.declared, elements.padded);
    let mut indices = SmallVec::<[ValueId; 8]>::new();
    for position in 0..=path.len() {
        let types = &b.module.types;
        // What was no struct may have become the first member of one.
        if let (None, [value, ..]) = (types.as_struct(old), types.members(new)) {
            new = value.ty;
            indices.push(b.value(0u32));
        }
        let types = &b.module.types;
        let layout = types.as_matrix(old).and_then(|matrix| matrix.layout);
        if layout.is_some_and(|it| it.major == Major::Row) && position + 2 == path.len() {
            path.swap(position, position + 1);
        }
        let Some(&index) = path.get(position) else {
            break;
        };
        let old_index = b.module.constant_u32(index).unwrap_or(0);
        let new_index = types.members(old).get(old_index as usize).map(|member| {
            (types.members(new)).partition_point(|other| other.offset < member.offset) as u32
        });
        old = types.element(old, old_index).unwrap_or(old);
        new = types.element(new, new_index.unwrap_or(0)).unwrap_or(new);
        indices.push(new_index.map_or(index, |member| b.value(member)));
    }
    match indices.is_empty() {
        true => element,
        false => b.access(element, indices),
    }
}

fn length(b: &mut Builder<'_>, address: &BufferAddress) -> ValueId {
    let buffer = address.buffer(b);
    let [count, stride] = ["element_count", "element_stride"].map(|name| {
        let output = b.var(TypeId::U32, None);
        b.named(name, output)
    });
    perform(b, &dialect::GET_DIMENSIONS, &[buffer, count, stride]);
    b.load(count)
}
