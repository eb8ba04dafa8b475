//! Takes a struct input or output apart into its members, and puts it together again.

use std::fmt;

use orchil_core_ir::{
    AttributeFlags, Attributes, Builtin, Interpolation, Name, Stage, TypeId, Types, join_name,
};
use smallvec::SmallVec;

use super::Io;
use crate::Error;

/// How many members and elements one input or output may have, counted at every depth.
const MAX_PARTS: u64 = 4096;

/// How many vertices an input may have a value for. Each costs code.
const MAX_INPUT_VERTICES: u32 = 64;

/// The flags that a member takes from the struct around it.
const INHERITED: AttributeFlags = AttributeFlags::INVARIANT
    .union(AttributeFlags::PATCH)
    .union(AttributeFlags::PER_PRIMITIVE)
    .union(AttributeFlags::RELAXED);

/// Which way a value crosses the border of a stage.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    /// Into the stage.
    Input,
    /// Out of the stage.
    Output,
}

impl fmt::Display for Direction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Input => "input",
            Self::Output => "output",
        })
    }
}

/// One member that is no struct, with the indices that select it.
#[derive(Clone, Debug)]
pub(super) struct Leaf {
    pub(super) io: Io,
    pub(super) path: SmallVec<[u32; 4]>,
}

/// A parameter, variable or return value as inputs or outputs that are no structs.
///
/// Locations run on from the whole's, and from any member that has its own. Members inherit
/// whatever interpolation they do not state.
#[derive(Clone, Debug)]
pub struct Flattened {
    /// The type of the whole, for one vertex if there are several.
    pub(super) ty: TypeId,
    pub(super) vertices: Option<u32>,
    pub(super) leaves: Vec<Leaf>,
}

impl Flattened {
    /// Flattens a value that is not repeated for each vertex, such as a return value.
    pub fn new(
        types: &Types,
        name: Option<&Name>,
        ty: TypeId,
        attributes: &Attributes,
    ) -> Result<Self, Error> {
        let mut walk = Walk {
            types,
            leaves: Vec::with_capacity(types.members(ty).len().max(1)),
            path: SmallVec::new(),
            next_location: NextLocation::None,
            location_shift: 0,
            next_xfb_offset: None,
            parts: 0,
        };
        walk.value(name, ty, attributes, Attributes::NONE)?;
        Ok(Self {
            ty,
            vertices: None,
            leaves: walk.leaves,
        })
    }

    /// Flattens a parameter or variable of a stage, which may hold one value for each vertex.
    pub fn in_stage(
        types: &Types,
        stage: Stage,
        direction: Direction,
        name: Option<&Name>,
        ty: TypeId,
        attributes: &Attributes,
    ) -> Result<Self, Error> {
        let array = types.as_array(ty);
        let Some(array) = array.filter(|_| is_per_vertex(stage, direction, attributes)) else {
            return Self::new(types, name, ty, attributes);
        };
        let vertices = Some(array.length.fixed().ok_or_else(unknown_length)?);
        if direction == Direction::Input && vertices > Some(MAX_INPUT_VERTICES) {
            return Err(Error::Limit {
                what: "the number of vertices in an input array",
                limit: MAX_INPUT_VERTICES.into(),
            });
        }
        let mut flattened = Self::new(types, name, array.element, attributes)?;
        flattened.vertices = vertices;
        for leaf in &mut flattened.leaves {
            leaf.io.vertices = vertices;
        }
        Ok(flattened)
    }

    /// How many values there are, if there is one for each vertex or mesh primitive.
    pub fn vertices(&self) -> Option<u32> {
        self.vertices
    }

    /// The inputs or outputs, in the order of the members, each with the indices that select it.
    pub fn members(&self) -> impl Iterator<Item = (&Io, &[u32])> {
        self.leaves.iter().map(|leaf| (&leaf.io, &leaf.path[..]))
    }

    /// The same as [`members`](Self::members), to keep.
    pub fn into_members(self) -> impl Iterator<Item = (Io, SmallVec<[u32; 4]>)> {
        self.leaves.into_iter().map(|leaf| (leaf.io, leaf.path))
    }

    /// The attributes of the whole, with everything stated on the members that it concerns.
    pub fn attributes(&self, types: &Types) -> Attributes {
        let mut whole = Attributes::default();
        'leaves: for leaf in &self.leaves {
            let (mut node, mut ty) = (&mut whole, self.ty);
            for &index in &leaf.path {
                if types.as_struct(ty).is_some() {
                    let count = types.members(ty).len();
                    node.members.resize_with(count, Attributes::default);
                    node = &mut node.members[index as usize];
                } else if index != 0 {
                    continue 'leaves;
                } else {
                    node.location = node.location.or(leaf.io.attributes.location);
                }
                ty = types.element(ty, index).unwrap_or(ty);
            }
            node.clone_from(&leaf.io.attributes);
        }
        whole
    }
}

#[inline]
pub(super) fn has_members(types: &Types, ty: TypeId) -> bool {
    !ty.is_predeclared() && types.as_struct(types.innermost(ty)).is_some()
}

/// Whether an array holds one value for each vertex, or for each primitive of a mesh.
fn is_per_vertex(stage: Stage, direction: Direction, attributes: &Attributes) -> bool {
    let mut first = attributes;
    while !first.flags.contains(AttributeFlags::PATCH)
        && first.interpolation.is_none()
        && let Some(member) = first.members.first()
    {
        first = member;
    }
    match (stage, direction) {
        (Stage::Mesh, Direction::Output) => true,
        (Stage::Fragment, Direction::Input) => {
            first.interpolation == Some(Interpolation::PerVertex)
        }
        (Stage::TessControl, _) | (Stage::TessEvaluation | Stage::Geometry, Direction::Input) => {
            let is_level = matches!(
                first.builtin,
                Some(Builtin::TessLevelOuter | Builtin::TessLevelInner)
            );
            !is_level && !first.flags.contains(AttributeFlags::PATCH)
        }
        _ => false,
    }
}

/// How many locations a scalar, vector, matrix or array of them takes, if its length is known.
pub(super) fn location_count(types: &Types, ty: TypeId) -> Option<u32> {
    match ty.lanes() {
        Some(vector) if vector.scalar.bits() == 64 && vector.width > 2 => Some(2),
        Some(_) => Some(1),
        None => {
            let each = location_count(types, types.element(ty, 0)?)?;
            Some(each.saturating_mul(types.element_count(ty)?))
        }
    }
}

fn unknown_length() -> Error {
    Error::unsupported(
        "an input or output array whose length is a specialization constant",
        "give the constant a value",
    )
}

/// A member's attributes, with what it takes from the struct around it.
pub(super) fn inheriting(own: &Attributes, outer: &Attributes) -> Attributes {
    let mut attributes = own.clone();
    attributes.interpolation = own.interpolation.or(outer.interpolation);
    attributes.sampling = own.sampling.or(outer.sampling);
    attributes.stream = own.stream.or(outer.stream);
    attributes.xfb_buffer = own.xfb_buffer.or(outer.xfb_buffer);
    attributes.xfb_stride = own.xfb_stride.or(outer.xfb_stride);
    attributes.blend_source = own.blend_source.or(outer.blend_source);
    attributes.flags |= outer.flags & INHERITED;
    attributes
}

#[derive(Clone, Copy)]
enum NextLocation {
    /// Nothing has stated one so far.
    None,
    At(u32),
    /// It lies behind an array whose length is a specialization constant.
    Unknown,
}

struct Walk<'t> {
    types: &'t Types,
    leaves: Vec<Leaf>,
    path: SmallVec<[u32; 4]>,
    next_location: NextLocation,
    /// How far the current element of an array of structs lies behind the first.
    location_shift: u32,
    /// Present within a value that transform feedback captures.
    next_xfb_offset: Option<u32>,
    parts: u64,
}

impl Walk<'_> {
    fn value(
        &mut self,
        name: Option<&Name>,
        ty: TypeId,
        own: &Attributes,
        outer: &Attributes,
    ) -> Result<(), Error> {
        if let Some(location) = own.location {
            self.next_location = NextLocation::At(location.saturating_add(self.location_shift));
        }
        let is_within_captured = self.next_xfb_offset.is_some();
        self.next_xfb_offset = own.xfb_offset.or(self.next_xfb_offset);
        match has_members(self.types, ty) {
            true => self.composite(name, ty, &inheriting(own, outer))?,
            false => self.leaf(name, ty, own, outer)?,
        }
        self.next_xfb_offset = self.next_xfb_offset.filter(|_| is_within_captured);
        Ok(())
    }

    fn composite(
        &mut self,
        name: Option<&Name>,
        ty: TypeId,
        attributes: &Attributes,
    ) -> Result<(), Error> {
        let types = self.types;
        let count = types.element_count(ty).ok_or_else(unknown_length)?;
        self.spend(count.into())?;
        let (first_leaf, shift) = (self.leaves.len(), self.location_shift);
        let mut element_size = 0;
        for index in 0..count {
            self.path.push(index);
            if let Some(structure) = types.as_struct(ty) {
                let member = &structure.members[index as usize];
                let name = match (structure.name.as_ref().or(name), &member.name) {
                    (Some(prefix), Some(member)) => Some(join_name(&[prefix, "_", member])),
                    (_, member) => member.clone(),
                };
                let own = attributes.member(index as usize);
                self.value(name.as_ref(), member.ty, own, attributes)?;
            } else {
                self.location_shift = shift.saturating_add(index.saturating_mul(element_size));
                self.composite(name, types.element(ty, 0).unwrap_or(ty), attributes)?;
                if index == 0 {
                    let leaves = self.leaves[first_leaf..].iter();
                    let counts = leaves.map(|leaf| location_count(types, leaf.io.ty));
                    element_size = counts.sum::<Option<u32>>().ok_or_else(unknown_length)?;
                }
            }
            self.path.pop();
        }
        self.location_shift = shift;
        Ok(())
    }

    #[inline]
    fn leaf(
        &mut self,
        name: Option<&Name>,
        ty: TypeId,
        own: &Attributes,
        outer: &Attributes,
    ) -> Result<(), Error> {
        self.spend(self.types.scalar_count(ty))?;
        let location = match own.builtin.is_none() && own.color.is_none() {
            true => self.take_locations(ty)?,
            false => own.location,
        };
        let name = match (name, own.builtin, location) {
            (Some(name), ..) => name.clone(),
            (None, Some(builtin), _) => Name::new_static(builtin.name()),
            (None, None, Some(location)) => {
                join_name(&["location", itoa::Buffer::new().format(location)])
            }
            (None, None, None) => Name::new_static("value"),
        };
        let mut leaf = Leaf {
            io: Io::new(name, ty, inheriting(own, outer)),
            path: SmallVec::new(),
        };
        leaf.io.attributes.location = location;
        leaf.io.attributes.xfb_offset = self.take_xfb_bytes(ty);
        self.path.iter().for_each(|&index| leaf.path.push(index));
        self.leaves.push(leaf);
        Ok(())
    }

    /// The first location of the next member, if the value has locations.
    fn take_locations(&mut self, ty: TypeId) -> Result<Option<u32>, Error> {
        let first = match self.next_location {
            NextLocation::None => return Ok(None),
            NextLocation::Unknown => return Err(unknown_length()),
            NextLocation::At(first) => first,
        };
        self.next_location = match location_count(self.types, ty) {
            Some(count) => NextLocation::At(first.saturating_add(count)),
            None => NextLocation::Unknown,
        };
        Ok(Some(first))
    }

    /// Where the next member is captured, if it is. Only 64-bit components leave gaps.
    fn take_xfb_bytes(&mut self, ty: TypeId) -> Option<u32> {
        let next = self.next_xfb_offset?;
        let bytes = self.types.scalar(self.types.innermost(ty))?.bytes();
        let offset = next.checked_next_multiple_of(bytes).unwrap_or(next);
        let size = self.types.scalar_count(ty) as u32 * bytes;
        self.next_xfb_offset = Some(offset.saturating_add(size));
        Some(offset)
    }

    fn spend(&mut self, parts: u64) -> Result<(), Error> {
        self.parts = self.parts.saturating_add(parts);
        match self.parts <= MAX_PARTS {
            true => Ok(()),
            false => Err(Error::Limit {
                what: "the number of members and components of one input or output",
                limit: MAX_PARTS,
            }),
        }
    }
}
