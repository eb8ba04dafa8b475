//! Physical storage buffer pointers, which become addresses: plain data, with no pointee type.
//!
//! An id of such a pointer type stands for a [`Place`]. No instruction is made for it until it is
//! used. Each load, store and atomic gets a `dereference` of its own, which carries the alignment
//! that this one access promises. Any other use gets the address.

use orchil_core_ir::{AddressSpace, AttributeFlags, InstFlags, Op as Ir, Scalar, TypeId, ValueId};
use orchil_core_transform::{BufferAddress, ScaledIndex};
use rustc_hash::FxHashMap;
use spirv::{Decoration, Op};

use super::arithmetic::Sign;
use super::ids::Meaning;
use super::types::DeclaredType;
use super::words::{Id, Instruction};
use super::{Parser, Values, attributes};
use crate::error::{Error, Result};
use crate::limits::Limit;

orchil_core_type::define_id! {
    pub(super) struct PlaceId;
}

/// An address, and a part of what lies there.
#[derive(Clone)]
struct Place {
    address: ValueId,
    /// The pointer type of the address.
    address_type: Id,
    /// The indices that select the part.
    path: Values,
    /// The pointer type of the part.
    part_type: Id,
    /// Whether accesses are coherent or volatile.
    flags: InstFlags,
}

#[derive(Default)]
pub(super) struct Addresses {
    places: Vec<Place>,
    /// For each pointer type, what the members of its pointee ask of accesses.
    member_flags: FxHashMap<Id, InstFlags>,
}

impl Addresses {
    fn place(&self, id: PlaceId) -> Place {
        self.places[id.index() - 1].clone()
    }
}

/// Declares a pointer type. `OpTypeForwardPointer` has no pointee yet.
pub(super) fn declare_type(p: &mut Parser<'_>, id: Id, pointee: Option<Id>) -> Result<()> {
    if let Some(Meaning::Type(declared, _)) = pointee.map(|it| p.ids.meaning(it)) {
        let flags = attributes::memory_flags_of_members(p, declared.structure)?;
        p.addresses.member_flags.insert(id, access_flags(flags));
    }
    p.ids.define(id, Meaning::AddressType(pointee))
}

fn access_flags(memory: AttributeFlags) -> InstFlags {
    let mut flags = InstFlags::empty();
    flags.set(
        InstFlags::COHERENT,
        memory.contains(AttributeFlags::COHERENT),
    );
    flags.set(
        InstFlags::VOLATILE,
        memory.contains(AttributeFlags::VOLATILE),
    );
    flags
}

/// Makes `id`, whose pointer type is `ty`, stand for all that lies at an address.
#[cold]
pub(super) fn define(p: &mut Parser<'_>, ty: Id, id: Id, address: ValueId) -> Result<()> {
    p.define(id, address)?;
    let own = p.decorations(id);
    let own = own.map(|it| attributes::memory_flags(it.decoration));
    let of_members = p.addresses.member_flags.get(&ty).copied();
    let place = Place {
        address,
        address_type: ty,
        path: Values::new(),
        part_type: ty,
        flags: access_flags(own.collect()) | of_members.unwrap_or_default(),
    };
    define_place(p, id, place)
}

fn define_place(p: &mut Parser<'_>, id: Id, place: Place) -> Result<()> {
    p.addresses.places.push(place);
    let place = PlaceId::at(p.addresses.places.len());
    p.ids.define(id, Meaning::Address(place))
}

/// The place that an access chain or a copy starts from, if it starts from a physical pointer.
#[inline]
pub(super) fn base_of(p: &Parser<'_>, instruction: &Instruction<'_>) -> Option<PlaceId> {
    match p.ids.meaning(Id(instruction.peek(2)?)) {
        Meaning::Address(place) => Some(place),
        _ => None,
    }
}

/// Reads any of the four access chains, or a copy, which is a chain without indices.
#[cold]
pub(super) fn access_chain(
    p: &mut Parser<'_>,
    base: PlaceId,
    instruction: &mut Instruction<'_>,
) -> Result<()> {
    let [ty, id, _base] = instruction.take_ids()?;
    let mut place = p.addresses.place(base);
    if matches!(
        instruction.op,
        Op::PtrAccessChain | Op::InBoundsPtrAccessChain
    ) {
        let count = p.operand(instruction)?;
        if !p.b.module.is_zero(count) {
            let stride = p.decoration(place.part_type, Decoration::ArrayStride);
            let stride = stride.ok_or_else(|| Error::invalid("the base's type has no stride"))?;
            let start = address(p, base)?;
            place.address = step(p, start, count, stride);
            place.address_type = place.part_type;
            place.path.clear();
        }
    }
    p.append_operands(instruction, &mut place.path)?;
    Limit::PointerDepth.check(place.path.len())?;
    place.part_type = ty;
    define_place(p, id, place)
}

/// The address that lies `count` strides further on. Indices are signed in SPIR-V.
fn step(p: &mut Parser<'_>, address: ValueId, count: ValueId, stride: u32) -> ValueId {
    if stride == 0 {
        return address;
    }
    let mut count = p.with_sign(count, Sign::Signed);
    if p.ty(count) != TypeId::of(Scalar::I64) {
        count = p.coerce(count, TypeId::I32);
    }
    p.b.typed(Ir::StepAddress(stride), TypeId::ADDRESS, &[address, count])
}

fn pointee(p: &Parser<'_>, ty: Id) -> Result<DeclaredType> {
    match p.ids.meaning(ty) {
        Meaning::AddressType(Some(pointee)) => p.declared_type(pointee),
        _ => Err(p.ids.mismatch(ty, "a complete physical pointer type")),
    }
}

/// A new pointer to a place, for one access. It adds the place's flags to the builder's.
#[cold]
pub(super) fn pointer(p: &mut Parser<'_>, id: PlaceId) -> Result<ValueId> {
    let place = p.addresses.place(id);
    let flags = std::mem::take(&mut p.b.flags);
    let pointer = build_pointer(p, &place)?;
    let natural = p.b.module.types.align(p.b.module.content_ty(pointer));
    promise_alignment(p, pointer, natural);
    p.b.flags = flags | place.flags;
    Ok(pointer)
}

fn build_pointer(p: &mut Parser<'_>, place: &Place) -> Result<ValueId> {
    let whole = pointee(p, place.address_type)?.ty;
    let types = &mut p.b.module.types;
    if types.as_matrix(types.innermost(whole)).is_some() {
        return Err(lost_layout());
    }
    let ty = types.pointer(AddressSpace::Physical, whole);
    let address = p.in_scope(place.address)?;
    let mut operands = Values::from_slice(&[p.b.typed(Ir::Dereference(1), ty, &[address])]);
    for &index in &place.path {
        operands.push(p.in_scope(index)?);
    }
    match *operands {
        [whole] => Ok(whole),
        _ => p.infer(Ir::Access, &operands),
    }
}

/// Only the member of a struct says how a matrix lies in memory.
fn lost_layout() -> Error {
    Error::unsupported_with(
        "the address of a matrix, or of a column of a row-major one",
        "use the address of a struct that holds the matrix",
    )
}

/// Notes that a new pointer is a multiple of `bytes`, as far as that says anything of its address.
pub(super) fn promise_alignment(p: &mut Parser<'_>, pointer: ValueId, bytes: u32) {
    let module = &mut *p.b.module;
    let part = BufferAddress::of(module, pointer);
    if let Some(root) = module.def(part.root)
        && let Ir::Dereference(known) = module.op(root)
        && bytes.is_power_of_two()
    {
        module.set_op(root, Ir::Dereference(part.alignment(bytes).max(known)));
    }
}

/// The address of a place, as data.
#[cold]
pub(super) fn address(p: &mut Parser<'_>, id: PlaceId) -> Result<ValueId> {
    let place = p.addresses.place(id);
    let mut address = p.in_scope(place.address)?;
    if place.path.is_empty() {
        return Ok(address);
    }
    let pointer = build_pointer(p, &place)?;
    let part = BufferAddress::of(p.b.module, pointer);
    for scaffold in [pointer, part.root] {
        (p.b.module.def(scaffold).into_iter()).for_each(|inst| p.b.module.destroy(inst));
    }
    if part.component_stride.is_some() {
        return Err(lost_layout());
    }
    for ScaledIndex { index, stride, .. } in part.scaled {
        address = step(p, address, index, stride);
    }
    let once = p.b.value(1);
    Ok(step(p, address, once, part.offset))
}

/// `OpConvertUToPtr`. A narrow integer is the low half, and needs no 64-bit type on the way.
pub(super) fn from_integer(
    p: &mut Parser<'_>,
    _: TypeId,
    instruction: &mut Instruction<'_>,
) -> Result<ValueId> {
    let integer = p.operand(instruction)?;
    let integer = p.with_sign(integer, Sign::Unsigned);
    if p.ty(integer) == TypeId::of(Scalar::U64) {
        return Ok(p.b.bitcast(TypeId::ADDRESS, integer));
    }
    let halves = [p.coerce(integer, TypeId::U32), p.b.value(0u32)];
    Ok(p.b.construct(TypeId::ADDRESS, &halves))
}

/// `OpConvertPtrToU`.
pub(super) fn to_integer(
    p: &mut Parser<'_>,
    ty: TypeId,
    instruction: &mut Instruction<'_>,
) -> Result<ValueId> {
    let address = p.operand(instruction)?;
    if p.ty(address) != TypeId::ADDRESS {
        return Err(Error::invalid("the operand must be a physical pointer"));
    }
    if ty.as_scalar().is_some_and(|scalar| scalar.bits() == 64) {
        return Ok(p.b.bitcast(ty, address));
    }
    let low = p.b.access(address, [0u32]);
    Ok(p.coerce(low, ty))
}
