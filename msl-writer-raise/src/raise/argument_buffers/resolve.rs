//! Declares the argument buffers, and reaches each of their members through them.
//!
//! ```text
//! %lights:ptr<uniform, Lights> = var [@msl.argument_id(4)]      %set1:ptr<uniform, Set1> = var
//! %p = access %lights, 2u                                       %lights = msl.resolve (access %set1, 1u)
//!                                                               %p = access %lights, 2u
//! ```
//!
//! A member that the shader does not use has a placeholder type of its class. Variables that share a
//! member are casts of the one that gives it its type.

use std::collections::BTreeMap;

use orchil_core_ir::{
    Access, AddressSpace, Array, Attributes, Binding, Builder, Dimension, Extent, FunctionId,
    Image, Member, Module, Name, Op, Pointer, SamplerKind, Scalar, Supplied, Type, TypeId, Types,
    ValueId,
};
use orchil_core_transform::Error;
use orchil_core_transform::bindings::SlotClass;
use smallvec::SmallVec;

use super::member_of;
use crate::argument_buffer::ARGUMENT_BYTES;
use crate::dialect::{
    ARGUMENT, ARGUMENT_ID, BYTE_AT, HAS_ARGUMENTS, RASTER_ORDER_GROUP, REINTERPRET, RESOLVE,
};
use crate::raise::add_mode;
use crate::raise::casts::cast;
use crate::raise::flat_arrays::{dimensions, flat_index};
use crate::raise::pointers::{pointer_like, reinterpret};
use crate::raise::supplied;
use crate::{Argument, ArgumentBuffer};

/// Some GPUs cannot reach more of a buffer in the `constant` address space.
const MAX_CONSTANT_BYTES: u32 = 64 * 1024;

/// The variables of each member of one buffer, by the member's id.
type Variables = BTreeMap<u32, Vec<ValueId>>;

/// Adds the buffer of dynamic offsets if it is needed. It needs a slot, so this comes early.
pub(in crate::raise) fn add_dynamic_offsets(
    module: &mut Module,
    buffers: &[ArgumentBuffer],
) -> Result<(), Error> {
    let members = buffers.iter().flat_map(|buffer| &buffer.members);
    let end = |it: &Argument| Some(it.dynamic_offset?.saturating_add(it.count?));
    if let Some(length) = members.filter(|it| it.is_used).filter_map(end).max() {
        supplied::declare_words(module, Supplied::DynamicOffsets, Extent::Fixed(length));
    }
    Ok(())
}

pub(in crate::raise) fn run(
    module: &mut Module,
    entry: FunctionId,
    buffers: &[ArgumentBuffer],
) -> Result<(), Error> {
    if buffers.is_empty() {
        return Ok(());
    }
    add_mode(module, entry, &HAS_ARGUMENTS);
    let mut sets = BTreeMap::<u32, Variables>::new();
    for var in module.module_vars() {
        if let Some((buffer, member)) = member_of(buffers, module, var) {
            let of_set = sets.entry(buffer.set).or_default();
            of_set.entry(member.id).or_default().push(var);
        }
    }
    let offsets = supplied::find(module, Supplied::DynamicOffsets);
    for buffer in buffers {
        let Some(variables) = sets.get(&buffer.set) else {
            continue;
        };
        let container = declare(module, buffer, variables);
        let first_open = buffer.members.partition_point(|it| it.count.is_some()) as u32;
        for (position, member) in (0u32..).zip(&buffer.members) {
            let route = Route {
                container,
                member,
                position: position.min(first_open),
                open_position: position.checked_sub(first_open),
                offsets,
            };
            for &var in variables.get(&member.id).into_iter().flatten() {
                route.replace(module, var)?;
            }
        }
    }
    Ok(())
}

/// What an argument buffer holds for one element of a variable: a handle, or a pointer to a buffer.
fn held_type(module: &mut Module, var: ValueId) -> TypeId {
    let element = module.types.innermost(module.content_ty(var));
    match module.space(var) {
        Some(AddressSpace::Handle) => element,
        _ => pointer_like(module, var, element),
    }
}

fn placeholder(types: &mut Types, class: SlotClass) -> TypeId {
    match class {
        SlotClass::Texture => types.intern(Type::Image(Image::new(Dimension::D2, Scalar::F32))),
        SlotClass::Sampler => types.intern(Type::Sampler(SamplerKind::Plain)),
        _ => types.pointer(AddressSpace::Uniform, TypeId::U32),
    }
}

fn array_of(types: &mut Types, element: TypeId, length: Extent, stride: u32) -> TypeId {
    types.intern(Type::Array(Array {
        element,
        length,
        stride: Some(stride),
    }))
}

/// The members of a struct, with their attributes.
#[derive(Default)]
struct Fields {
    members: Vec<Member>,
    attributes: Vec<Attributes>,
}

impl Fields {
    fn push(&mut self, member: Member, attributes: Attributes) {
        self.members.push(member);
        self.attributes.push(attributes);
    }
}

fn declare(module: &mut Module, buffer: &ArgumentBuffer, variables: &Variables) -> ValueId {
    let (mut fixed, mut open) = (Fields::default(), Fields::default());
    for member in &buffer.members {
        let vars = variables.get(&member.id).map_or(&[][..], |it| it);
        let can_write = |var: &&ValueId| {
            module
                .pointer(**var)
                .is_some_and(|it| it.access.can_write())
        };
        let owner = vars.iter().find(can_write).or(vars.first()).copied();
        let held = match owner {
            Some(var) => held_type(module, var),
            None => placeholder(&mut module.types, member.class),
        };
        let mut ty = module.types.intern(Type::Dialect(&ARGUMENT, Some(held)));
        if let Some(count @ 2..) = member.count {
            ty = array_of(&mut module.types, ty, Extent::Fixed(count), ARGUMENT_BYTES);
        }
        let mut attributes = Attributes::default();
        let group = |&var: &ValueId| module.attributes(var).dialect_value(&RASTER_ORDER_GROUP);
        if let Some(group) = vars.iter().find_map(group) {
            attributes.set_dialect_value(&RASTER_ORDER_GROUP, group);
        }
        let name = owner
            .and_then(|var| module.name(var))
            .unwrap_or(&member.name);
        let name = if name.is_empty() { "argument" } else { name };
        let field = Member::new(Name::new(name), ty);
        if member.count.is_some() {
            attributes.set_dialect_value(&ARGUMENT_ID, member.id);
            fixed.push(field.at(member.offset()), attributes);
        } else {
            open.push(field.at(member.offset() - buffer.size()), attributes);
        }
    }

    let name = format!("Set{}", buffer.set);
    let is_large = !open.members.is_empty() || buffer.size() > MAX_CONSTANT_BYTES;
    if let Some(first) = buffer.members.get(fixed.members.len()) {
        let row = (module.types).structure(Some(format!("{name}Row").into()), open.members);
        let rows = array_of(&mut module.types, row, Extent::Open, first.stride());
        let mut attributes = Attributes::of_members(open.attributes);
        attributes.set_dialect_value(&ARGUMENT_ID, first.id);
        fixed.push(Member::new("rows", rows).at(first.offset()), attributes);
    }
    let pointee = (module.types).structure(Some(name.as_str().into()), fixed.members);
    let space = match is_large {
        true => AddressSpace::Storage,
        false => AddressSpace::Uniform,
    };
    let mut attributes = Attributes::of_members(fixed.attributes);
    attributes.binding = Some(Binding::new(0, buffer.slot));
    let root = module.root();
    let var =
        Builder::at_end(module, root).module_var(name.to_lowercase(), space, pointee, attributes);
    let ty = module.types.intern(Type::Pointer(Pointer {
        space,
        pointee,
        access: Access::Read,
    }));
    module.set_ty(var, ty);
    var
}

/// The access chain from an argument buffer to one of its members.
struct Route<'a> {
    container: ValueId,
    member: &'a Argument,
    /// The index of the member, or of the rows that hold it.
    position: u32,
    /// Its index within a row, if it has no length.
    open_position: Option<u32>,
    /// The buffer of dynamic offsets.
    offsets: Option<ValueId>,
}

impl Route<'_> {
    fn replace(&self, module: &mut Module, var: ValueId) -> Result<(), Error> {
        let lengths = dimensions(&module.types, module.content_ty(var));
        for user in module.uses_vec(var) {
            if lengths.is_empty() {
                let b = &mut Builder::before(module, user.inst);
                let first = b.value(0u32);
                let resource = self.element(b, var, first)?;
                module.set_operand(user.inst, user.index, resource);
                continue;
            }
            let operands = module.operands_vec(user.inst);
            let indices = operands[1..].split_at_checked(lengths.len());
            let (Op::Access, Some((outer, inner))) = (module.op(user.inst), indices) else {
                let feature = "using an array in an argument buffer as a whole";
                return Err(Error::unsupported(feature, "index it first").at(module, user.inst));
            };
            let b = &mut Builder::before(module, user.inst);
            let index = flat_index(b, outer, &lengths);
            let resource = self.element(b, var, index)?;
            match inner {
                [] => module.replace_inst(user.inst, resource),
                _ => module.set_operands(user.inst, &[&[resource], inner].concat()),
            }
        }
        if let Some(declaration) = module.def(var) {
            module.destroy(declaration);
        }
        Ok(())
    }

    /// A pointer to one element of a variable.
    fn element(&self, b: &mut Builder<'_>, var: ValueId, index: ValueId) -> Result<ValueId, Error> {
        let mut path = SmallVec::<[ValueId; 3]>::new();
        path.push(b.value(self.position));
        path.extend((self.member.count != Some(1)).then_some(index));
        path.extend(self.open_position.map(|it| b.value(it)));
        let mut argument = b.access(self.container, path);

        let element = b.module.types.innermost(b.module.content_ty(var));
        let wanted = pointer_like(b.module, var, element);
        let held = match b.module.types[b.module.content_ty(argument)] {
            Type::Dialect(_, Some(held)) => held,
            _ => element,
        };
        let space = b.module.types.as_pointer(held).map(|it| it.space);
        if space.unwrap_or(AddressSpace::Handle)
            != b.module.space(var).unwrap_or(AddressSpace::Handle)
        {
            let feature = "buffers of different kinds at one binding";
            return Err(
                Error::unsupported(feature, "give each a binding of its own").at(b.module, var),
            );
        }
        if space.is_none() {
            if held != element {
                let ty = b
                    .module
                    .types
                    .intern(Type::Dialect(&ARGUMENT, Some(element)));
                argument = reinterpret(b, argument, ty);
            }
            return Ok(b.op(Op::Dialect(&RESOLVE), &[argument]));
        }

        let mut buffer = b.op(Op::Dialect(&RESOLVE), &[argument]);
        if let (Some(first), Some(offsets)) = (self.member.dynamic_offset, self.offsets) {
            let index = cast(b, TypeId::U32, index);
            let entry = match b.module.constant_u32(index) {
                Some(index) => b.value(first.saturating_add(index)),
                None if first == 0 => index,
                None => b.add(index, first),
            };
            let offset = supplied::word(b, offsets, entry);
            buffer = b.op(Op::Dialect(&BYTE_AT), &[buffer, offset]);
        }
        Ok(match b.ty(buffer) == wanted {
            true => buffer,
            false => b.typed(Op::Dialect(&REINTERPRET), wanted, &[buffer]),
        })
    }
}
