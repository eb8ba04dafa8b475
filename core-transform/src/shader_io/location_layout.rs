//! Lays inputs or outputs out as one scalar or vector for each location, for targets whose
//! interfaces have no matrices, arrays or components.
//!
//! ```text
//! basis:mat2x3<f32> [@location(0)]             basis_0:vec3<f32> [@location(0)]
//! uv:vec2<f32> [@location(2)]             =>   basis_1:vec3<f32> [@location(1)]
//! fog:f32 [@location(2), @component(2)]        uv:vec3<f32> [@location(2)]
//! ```

use std::collections::BTreeMap;

use orchil_core_ir::{AttributeFlags, Builder, Scalar, TypeId, Types, ValueId, Vector, join_name};
use smallvec::SmallVec;

use super::{Io, IoPart};
use crate::part_of;

/// Which type a location gets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LocationType {
    /// The narrowest vector that holds the components in use.
    Narrowest,
    /// Four floats or four unsigned integers, so that stages agree without knowing each other.
    /// A location of 64-bit numbers stays as narrow as it can.
    Full,
}

/// A scalar or vector of an input or output, and where it lies.
#[derive(Clone, Debug)]
struct Piece {
    /// The caller's number for the input or output.
    owner: usize,
    part: IoPart,
    first_lane: u8,
}

/// The locations of some inputs, or of some outputs.
#[derive(Clone, Debug, Default)]
pub struct LocationLayout {
    slots: Vec<Io>,
    /// For each slot, what it holds.
    pieces: Vec<SmallVec<[Piece; 1]>>,
    /// For each input or output, the slot and the first lane of each of its parts.
    places: BTreeMap<usize, SmallVec<[(usize, u8); 1]>>,
}

/// Locations with the same number are apart if they differ in any of these.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Bank {
    is_patch: bool,
    stream: u32,
    blend_source: u32,
}

fn lanes(ty: TypeId) -> Vector {
    ty.lanes().expect("a part is a scalar or a vector")
}

/// The same components as another scalar type. Only the width of a number may change its bits.
fn retyped(b: &mut Builder<'_>, scalar: Scalar, value: ValueId) -> ValueId {
    let ty = b.ty(value).with_scalar(scalar);
    match lanes(b.ty(value)).scalar.bits() == scalar.bits() {
        true => b.bitcast(ty, value),
        false => b.convert(ty, value),
    }
}

impl LocationLayout {
    /// Lays out those of `ios` that have a location. Each comes with the caller's number for it.
    pub fn new<'a>(
        types: &Types,
        ios: impl IntoIterator<Item = (usize, &'a Io)>,
        location_type: LocationType,
    ) -> Self {
        let mut layout = Self::default();
        let mut known = BTreeMap::new();
        for (owner, io) in ios {
            for part in io.parts(types) {
                let bank = Bank {
                    is_patch: io.attributes.flags.contains(AttributeFlags::PATCH),
                    stream: io.attributes.stream.unwrap_or(0),
                    blend_source: io.attributes.blend_source.unwrap_or(0),
                };
                let slot = *(known.entry((part.location, bank)))
                    .or_insert_with(|| layout.add_slot(io, &part));
                layout.add_piece(slot, owner, io, part);
            }
        }
        for slot in &mut layout.slots {
            let scalar = lanes(slot.ty).scalar;
            if location_type == LocationType::Full && scalar.bits() < 64 {
                let wide = if scalar.is_float() {
                    Scalar::F32
                } else {
                    Scalar::U32
                };
                slot.ty = TypeId::vector(wide, 4);
            }
        }
        layout
    }

    fn add_slot(&mut self, io: &Io, part: &IoPart) -> usize {
        let mut slot = io.clone();
        for &index in &part.path {
            slot.name = join_name(&[&slot.name, "_", itoa::Buffer::new().format(index)]);
        }
        slot.ty = part.ty;
        slot.attributes.location = Some(part.location);
        slot.attributes.component = None;
        self.slots.push(slot);
        self.pieces.push(SmallVec::new());
        self.slots.len() - 1
    }

    fn add_piece(&mut self, index: usize, owner: usize, io: &Io, part: IoPart) {
        let (slot, own) = (&mut self.slots[index], lanes(part.ty));
        // A 64-bit number takes two components.
        let component = io.attributes.component.unwrap_or(0) / own.scalar.bits().div_ceil(32);
        let first_lane = component.min(u32::from(4 - own.width)) as u8;
        let held = lanes(slot.ty);
        let scalar = std::cmp::max_by_key(own.scalar, held.scalar, |scalar| scalar.bits());
        slot.ty = TypeId::vector(scalar, held.width.max(first_lane + own.width));
        slot.is_interpolant |= io.is_interpolant;
        slot.attributes.flags |= io.attributes.flags & AttributeFlags::INVARIANT;
        if !io.attributes.flags.contains(AttributeFlags::RELAXED) {
            slot.attributes.flags -= AttributeFlags::RELAXED;
        }
        let places = self.places.entry(owner).or_default();
        places.push((index, first_lane));
        self.pieces[index].push(Piece {
            owner,
            part,
            first_lane,
        });
    }

    /// What the target declares: one scalar or vector for each location, without a component.
    pub fn slots(&self) -> &[Io] {
        &self.slots
    }

    /// Builds the value of the input `owner`, whose type is `ty`. `read_slot` gives the value of
    /// the slot with an index.
    pub fn read(
        &self,
        b: &mut Builder<'_>,
        owner: usize,
        ty: TypeId,
        mut read_slot: impl FnMut(&mut Builder<'_>, usize) -> ValueId,
    ) -> ValueId {
        let mut places = self.places.get(&owner).into_iter().flatten();
        assemble(b, ty, &mut |b, part| {
            let Some(&(slot, first)) = places.next() else {
                return b.module.zero(TypeId::vector(part.scalar, part.width));
            };
            let whole = read_slot(b, slot);
            let own = b.swizzle(whole, &[0, 1, 2, 3][first.into()..][..part.width.into()]);
            retyped(b, part.scalar, own)
        })
    }

    /// Builds the value of one slot from the outputs that `value_of` gives by their numbers.
    /// Components that no output covers are zero. There is none if no output has a value.
    pub fn compose(
        &self,
        b: &mut Builder<'_>,
        slot: usize,
        value_of: impl Fn(usize) -> Option<ValueId>,
    ) -> Option<ValueId> {
        let ty = self.slots[slot].ty;
        let Vector { scalar, width } = lanes(ty);
        let mut starts = [None; 4];
        for piece in &self.pieces[slot] {
            if let Some(whole) = value_of(piece.owner) {
                let part = part_of(b, whole, &piece.part.path);
                starts[usize::from(piece.first_lane)] = Some(retyped(b, scalar, part));
            }
        }
        starts.iter().flatten().next()?;
        let (mut parts, mut lane) = (SmallVec::<[ValueId; 4]>::new(), 0);
        while lane < width {
            let part = starts[usize::from(lane)];
            let part = part.unwrap_or_else(|| b.module.scalar_constant(scalar, 0));
            lane += b.ty(part).width();
            parts.push(part);
        }
        Some(b.construct(ty, &parts))
    }
}

/// Builds an array or matrix from its scalars or vectors, in order.
fn assemble(
    b: &mut Builder<'_>,
    ty: TypeId,
    next: &mut dyn FnMut(&mut Builder<'_>, Vector) -> ValueId,
) -> ValueId {
    if let Some(part) = ty.lanes() {
        return next(b, part);
    }
    let element = b.module.types.element(ty, 0).unwrap_or(TypeId::U32);
    let count = b.module.types.element_count(ty).unwrap_or(0);
    let parts: Vec<ValueId> = (0..count).map(|_| assemble(b, element, next)).collect();
    b.construct(ty, &parts)
}
