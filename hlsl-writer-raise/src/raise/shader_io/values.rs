//! Builds an input from the fields that hold it, and takes an output apart into its fields.

use orchil_core_ir::{Builder, Builtin, Scalar, TypeId, ValueId};
use orchil_core_transform::part_of;
use orchil_core_transform::shader_io::{Io, Varying};
use smallvec::SmallVec;

use super::lanes;
use super::layout::Layout;

type Values = SmallVec<[ValueId; 8]>;

/// Gives the value of the field with an index.
pub(super) type Fetch<'f> = &'f dyn Fn(&mut Builder<'_>, usize) -> ValueId;

/// The part of an output that lies in one field.
#[derive(Clone, Copy, Debug)]
pub(super) struct Piece {
    pub(super) field: usize,
    /// The first lane that it fills.
    pub(super) lane: u8,
    pub(super) value: ValueId,
}

pub(super) type Pieces = SmallVec<[Piece; 8]>;

impl Layout {
    /// The value of an input, for one vertex. Whatever has no field is zero.
    pub(super) fn read(&self, b: &mut Builder<'_>, io: &Io, fetch: Fetch<'_>) -> ValueId {
        if let Some(builtin) = io.attributes.builtin {
            return self.read_builtin(b, builtin, io.ty, fetch);
        }
        if let Some(colour) = io.attributes.color {
            let mut fields = self.fields.iter();
            let field = fields.position(|one| one.attributes.color == Some(colour));
            return fetch(b, field.unwrap_or(0));
        }
        let varyings = Varying::all_of(&b.module.types, io);
        let mut values = Values::new();
        for varying in &varyings {
            let value = match self.field_of(io, varying) {
                Some(field) => {
                    let whole = fetch(b, field);
                    let own = lanes::select(b, whole, varying.components());
                    lanes::decode(b, own, varying.ty)
                }
                None => b
                    .module
                    .zero(TypeId::vector(varying.ty.scalar, varying.ty.width)),
            };
            values.push(value);
        }
        match values[..] {
            [whole] if b.ty(whole) == io.ty => whole,
            _ => assemble(b, io.ty, &mut values.iter().copied()),
        }
    }

    fn field_of(&self, io: &Io, varying: &Varying) -> Option<usize> {
        let mut fields = self.fields.iter();
        fields.position(|field| field.holds(varying, io.attributes.blend_source))
    }

    pub(super) fn read_builtin(
        &self,
        b: &mut Builder<'_>,
        builtin: Builtin,
        ty: TypeId,
        fetch: Fetch<'_>,
    ) -> ValueId {
        let fields: Values = self.of_builtin(builtin).map(|one| fetch(b, one)).collect();
        match fields[..] {
            [] => b.module.zero(ty),
            [only] if b.ty(only) == ty => only,
            [only] if ty == TypeId::BOOL => {
                let lowest_bit = b.and(only, 1u32);
                b.ne(lowest_bit, 0u32)
            }
            _ => {
                let mut floats: Values = fields.iter().flat_map(|&one| floats_of(b, one)).collect();
                let count = b.module.types.element_count(ty).unwrap_or(1);
                floats.resize(count as usize, b.value(0.0));
                b.construct(ty, &floats)
            }
        }
    }

    /// The pieces of an output. Whatever has no field is dropped.
    pub(super) fn split(&self, b: &mut Builder<'_>, io: &Io, value: ValueId, pieces: &mut Pieces) {
        if let Some(builtin) = io.attributes.builtin {
            return self.split_builtin(b, builtin, value, pieces);
        }
        let varyings = Varying::all_of(&b.module.types, io);
        let mut varyings = varyings.iter();
        for part in &io.parts(&b.module.types) {
            let mut done = 0;
            while done < u32::from(part.ty.width())
                && let Some(varying) = varyings.next()
            {
                let components = done..done + u32::from(varying.ty.width);
                done = components.end;
                let Some(field) = self.field_of(io, varying) else {
                    continue;
                };
                let vector = part_of(b, value, &part.path);
                let own = lanes::select(b, vector, components);
                let carrier = b.module.types.scalar(self.fields[field].ty);
                pieces.push(Piece {
                    field,
                    lane: varying.component as u8,
                    value: lanes::encode(b, own, carrier.unwrap_or(Scalar::U32)),
                });
            }
        }
    }

    fn split_builtin(
        &self,
        b: &mut Builder<'_>,
        builtin: Builtin,
        whole: ValueId,
        pieces: &mut Pieces,
    ) {
        let mut next = 0;
        for field in self.of_builtin(builtin) {
            let ty = self.fields[field].ty;
            let value = if ty == b.ty(whole) {
                whole
            } else {
                let elements = next..next + b.module.types.element_count(ty).unwrap_or(1);
                next = elements.end;
                let floats: Values = elements.map(|one| part_of(b, whole, &[one])).collect();
                b.construct(ty, &floats)
            };
            pieces.push(Piece {
                field,
                lane: 0,
                value,
            });
        }
    }

    /// The value of an output field. Lanes that no piece fills are zero.
    pub(super) fn join(&self, b: &mut Builder<'_>, field: usize, pieces: &[Piece]) -> ValueId {
        let ty = self.fields[field].ty;
        let own = pieces.iter().filter(|one| one.field == field);
        if let Some(whole) = own.clone().find(|piece| b.ty(piece.value) == ty) {
            return whole.value;
        }
        let mut own: SmallVec<[&Piece; 4]> = own.collect();
        own.sort_by_key(|piece| piece.lane);
        let Some(vector) = ty.lanes().filter(|_| !own.is_empty()) else {
            return own
                .first()
                .map_or_else(|| b.module.zero(ty), |one| one.value);
        };
        let zero = b.module.zero(TypeId::of(vector.scalar));
        let (mut parts, mut filled) = (Values::new(), 0);
        for piece in own {
            parts.extend((filled..piece.lane).map(|_| zero));
            parts.push(piece.value);
            filled = piece.lane + b.ty(piece.value).width();
        }
        parts.extend((filled..vector.width).map(|_| zero));
        b.construct(ty, &parts)
    }
}

/// The elements or components of a value, or the value if it is a scalar.
fn floats_of(b: &mut Builder<'_>, value: ValueId) -> Values {
    match b.module.types.element_count(b.ty(value)) {
        Some(count) => (0..count).map(|index| b.access(value, [index])).collect(),
        None => Values::from_slice(&[value]),
    }
}

/// Builds a scalar, vector, matrix or array from the values of its varyings.
fn assemble(b: &mut Builder<'_>, ty: TypeId, values: &mut dyn Iterator<Item = ValueId>) -> ValueId {
    let mut parts = Values::new();
    if let Some(vector) = ty.lanes() {
        let is_split = vector.scalar.bits() == 64 && vector.width > 2;
        parts.extend(values.take(if is_split { 2 } else { 1 }));
    } else if let Some(element) = b.module.types.element(ty, 0) {
        for _ in 0..b.module.types.element_count(ty).unwrap_or(0) {
            parts.push(assemble(b, element, values));
        }
    }
    b.construct(ty, &parts)
}
