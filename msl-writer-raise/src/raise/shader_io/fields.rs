//! The members of the `[[stage_in]]` struct and of the returned struct.
//!
//! Each is a scalar or vector, so matrices and arrays take one for each location. A vertex attribute
//! or colour attachment is one member however many variables share it, while varyings match by
//! name and so keep a member for each component that one starts at. Their types must match too, so a
//! fragment input is declared as the linked stage writes it.

use std::collections::BTreeMap;
use std::ops::Range;

use orchil_core_ir::{
    AttributeFlags, Attributes, Builtin, Interpolation, Member, Name, Scalar, Stage, Type, TypeId,
    Types,
};
use orchil_core_transform::Error;
use orchil_core_transform::shader_io::{Direction, Io, Returned, Varying};
use smallvec::SmallVec;

use crate::dialect::{CLIP_VARYING, INTERPOLANT, LINEAR_INTERPOLANT};

const VERTEX_ATTRIBUTES: u32 = 31;
pub(in crate::raise) const COLOR_ATTACHMENTS: u32 = 8;

/// Identifies a member, and orders it among the others.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Key {
    Location {
        location: u32,
        component: u32,
        blend_source: u32,
    },
    ClipVarying(u32),
    Builtin(Builtin),
}

#[derive(Debug)]
struct Field {
    name: Name,
    ty: TypeId,
    attributes: Attributes,
    is_interpolant: bool,
    /// Its index, once the struct is finished.
    position: u32,
}

/// One scalar or vector of an input or output, and the components of a member that hold it.
#[derive(Clone, Debug)]
pub(super) struct Piece {
    /// Its indices within the input or output.
    pub(super) path: SmallVec<[u32; 4]>,
    pub(super) ty: TypeId,
    key: Key,
    first_component: u8,
}

pub(super) type Pieces = SmallVec<[Piece; 1]>;

impl Piece {
    fn whole(key: Key, ty: TypeId, path: &[u32]) -> Self {
        Self {
            path: path.into(),
            ty,
            key,
            first_component: 0,
        }
    }

    pub(super) fn components(&self) -> &'static [u8] {
        &[0, 1, 2, 3][self.first_component.into()..][..self.ty.width().into()]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Role {
    VertexAttributes,
    Varyings,
    Colors,
}

/// One of the two structs, as it is being collected.
#[derive(Debug)]
pub(super) struct Fields<'o> {
    role: Role,
    /// The outputs of the stage before, where they are known.
    written: &'o [Varying],
    fields: BTreeMap<Key, Field>,
}

impl<'o> Fields<'o> {
    pub(super) fn new(stage: Stage, direction: Direction, written: &'o [Varying]) -> Self {
        let role = match (stage, direction) {
            (Stage::Vertex, Direction::Input) => Role::VertexAttributes,
            (Stage::Fragment, Direction::Output) => Role::Colors,
            _ => Role::Varyings,
        };
        let fields = BTreeMap::new();
        Self {
            role,
            written,
            fields,
        }
    }

    fn insert(
        &mut self,
        key: Key,
        io: &Io,
        path: &[u32],
        ty: TypeId,
        attributes: Attributes,
    ) -> &mut Field {
        let suffix = |name: Name, index| format!("{name}_{index}").into();
        self.fields.entry(key).or_insert_with(|| Field {
            name: path.iter().fold(io.name.clone(), suffix),
            ty,
            attributes,
            is_interpolant: io.is_interpolant,
            position: 0,
        })
    }

    /// Adds an input or output that has a location.
    pub(super) fn add(&mut self, types: &Types, io: &Io) -> Result<Pieces, Error> {
        let component = io.attributes.component.unwrap_or(0);
        let mut pieces = SmallVec::new();
        for part in io.parts(types) {
            self.check(io, part.ty, part.location)?;
            let Some(lanes) = part.ty.lanes() else {
                continue;
            };
            let used = component..component + u32::from(lanes.width);
            let mut next = used.start;
            // The stage before may write these components as several varyings.
            while next < used.end {
                let (declared, scalar) = self.declared(part.location, next..used.end, lanes.scalar);
                let key = Key::Location {
                    location: part.location,
                    component: declared.start,
                    blend_source: io.attributes.blend_source.unwrap_or(0),
                };
                let mut attributes = io.attributes.clone();
                attributes.location = Some(part.location);
                attributes.component = Some(declared.start).filter(|&it| it != 0);
                attributes.flags -= AttributeFlags::INVARIANT;

                let ty = TypeId::vector(scalar, declared.len() as u8);
                let field = self.insert(key, io, &part.path, ty, attributes);
                field.ty = widest(ty, field.ty);
                let end = declared.end.min(used.end);
                let ty = TypeId::vector(lanes.scalar, (end - next) as u8);
                pieces.push(Piece {
                    first_component: (next - declared.start) as u8,
                    ..Piece::whole(key, ty, &part.path)
                });
                next = end;
            }
        }
        Ok(pieces)
    }

    /// The components and the scalar type of the member that holds the first component of `used`.
    fn declared(&self, location: u32, used: Range<u32>, scalar: Scalar) -> (Range<u32>, Scalar) {
        let holds_first = |it: &&Varying| {
            let components = it.components();
            it.location == location && components.contains(&used.start) && components.end <= 4
        };
        match self.role {
            Role::VertexAttributes => (0..used.end, scalar),
            // Metal refuses a colour with fewer channels than its attachment has.
            Role::Colors => (0..4, scalar),
            Role::Varyings => match self.written.iter().find(holds_first) {
                Some(written) => (written.components(), written.ty.scalar),
                None => (used, scalar),
            },
        }
    }

    fn check(&self, io: &Io, ty: TypeId, location: u32) -> Result<(), Error> {
        let bits = ty.lanes().map_or(0, |lanes| lanes.scalar.bits());
        let end = io
            .attributes
            .component
            .unwrap_or(0)
            .saturating_add(ty.width().into());
        let advice = match self.role {
            _ if !matches!(bits, 16 | 32) => "Metal passes only 16-bit and 32-bit numbers",
            _ if end > 4 => "it has components past the fourth",
            Role::VertexAttributes if location >= VERTEX_ATTRIBUTES => "Metal has 31 attributes",
            Role::Colors if location >= COLOR_ATTACHMENTS => "Metal has 8 colour attachments",
            _ => return Ok(()),
        };
        let name = io.name.escape_debug();
        let feature = format!("the {bits}-bit input or output `{name}` at location {location}");
        Err(Error::unsupported(feature, advice))
    }

    /// Adds the varyings through which a fragment function reads clip distances, since it cannot
    /// read the builtin.
    pub(super) fn add_clip_varyings(&mut self, types: &Types, io: &Io) -> Pieces {
        let mut pieces = SmallVec::new();
        for index in 0..types.element_count(io.ty).unwrap_or(0) {
            let (key, mut attributes) = (Key::ClipVarying(index), Attributes::default());
            attributes.set_dialect_value(&CLIP_VARYING, index);
            self.insert(key, io, &[index], TypeId::F32, attributes);
            pieces.push(Piece::whole(key, TypeId::F32, &[index]));
        }
        pieces
    }

    /// Adds a builtin output. Clip distances are a C array, which is set element by element.
    pub(super) fn add_builtin(&mut self, types: &Types, io: &Io) -> Pieces {
        let Some(builtin) = io.attributes.builtin else {
            return SmallVec::new();
        };
        let key = Key::Builtin(builtin);
        self.insert(key, io, &[], io.ty, io.attributes.clone());
        if builtin != Builtin::ClipDistance {
            return [Piece::whole(key, io.ty, &[])].into();
        }
        let mut pieces = self.add_clip_varyings(types, io);
        let elements = pieces.clone().into_iter();
        pieces.extend(elements.map(|piece| Piece { key, ..piece }));
        pieces
    }

    /// The struct and its attributes, unless it would be empty.
    pub(super) fn finish(&mut self, types: &mut Types, name: String) -> Option<Returned> {
        let mut members = Vec::with_capacity(self.fields.len());
        let mut attributes = Vec::with_capacity(self.fields.len());
        for (position, field) in (0..).zip(self.fields.values_mut()) {
            field.position = position;
            let ty = match (field.is_interpolant, field.attributes.interpolation) {
                (false, _) => field.ty,
                (_, Some(Interpolation::NoPerspective)) => {
                    types.intern(Type::Dialect(&LINEAR_INTERPOLANT, Some(field.ty)))
                }
                _ => types.intern(Type::Dialect(&INTERPOLANT, Some(field.ty))),
            };
            members.push(Member::new(field.name.clone(), ty));
            attributes.push(std::mem::take(&mut field.attributes));
        }
        (!members.is_empty()).then(|| Returned {
            ty: types.structure(Some(name.into()), members),
            attributes: Attributes::of_members(attributes),
        })
    }

    /// The index of the member that holds a piece.
    pub(super) fn position(&self, piece: &Piece) -> u32 {
        self.fields
            .get(&piece.key)
            .map_or(0, |field| field.position)
    }
}

/// The smallest vector type that can hold both. If their scalars are equally wide, `held` gives the scalar.
fn widest(new: TypeId, held: TypeId) -> TypeId {
    let (Some(new), Some(old)) = (new.lanes(), held.lanes()) else {
        return held;
    };
    let scalar = std::cmp::max_by_key(new.scalar, old.scalar, |it| it.bits());
    TypeId::vector(scalar, new.width.max(old.width))
}
