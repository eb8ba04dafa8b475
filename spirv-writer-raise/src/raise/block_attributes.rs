//! States the attributes of a struct input or output where SPIR-V allows them: on the variable, and
//! on the members of its outermost struct.

use orchil_core_ir::{AttributeFlags, Attributes, Interpolation, Stage, TypeId, Types};
use orchil_core_transform::shader_io::{Direction, Flattened, Io};

use super::flat_io::is_never_interpolated;

const LOCATION_BYTES: u64 = 16;

/// A struct input or output, or an array of them.
pub(super) struct Block<'a> {
    pub(super) types: &'a Types,
    pub(super) stage: Stage,
    pub(super) direction: Direction,
    /// Its type for one vertex.
    pub(super) ty: TypeId,
    pub(super) attributes: &'a Attributes,
    pub(super) flattened: &'a Flattened,
}

impl Block<'_> {
    /// Attributes that mean the same and that SPIR-V can hold, if there are any. They are on the
    /// variable where all members agree.
    pub(super) fn legal_attributes(&self) -> Option<Attributes> {
        let all: Vec<&Io> = self.flattened.members().map(|(io, _)| io).collect();
        if all.iter().any(|io| io.attributes.builtin.is_some()) {
            return None;
        }
        let mut members = self.member_qualifiers()?;
        let mut whole = members.iter().cloned().reduce(|a, b| common(&a, &b))?;
        members.iter_mut().for_each(|member| remove(member, &whole));
        whole.flags |= self.attributes.flags & AttributeFlags::BLOCK;
        whole.xfb_offset = self.attributes.xfb_offset;
        for (index, member) in members.iter_mut().enumerate() {
            member.xfb_offset = self.attributes.member(index).xfb_offset;
        }

        let is_array = self.types.as_array(self.ty).is_some();
        let has_components = all.iter().any(|io| io.attributes.component.is_some());
        if (is_array || self.attributes.location.is_some())
            && !has_components
            && self.are_adjacent(&all)
        {
            whole.location = all[0].attributes.location;
        } else if is_array {
            return None;
        } else {
            // Only the members of a block may have locations.
            whole.flags |= AttributeFlags::BLOCK;
            self.place_members(&mut members)?;
        }
        if !members.iter().all(Attributes::is_empty) {
            whole.members = members;
        }
        Some(whole)
    }

    /// For each member of the outermost struct, all but where it lies. Its parts must agree.
    fn member_qualifiers(&self) -> Option<Vec<Attributes>> {
        let arrays = std::iter::successors(self.types.as_array(self.ty), |it| {
            self.types.as_array(it.element)
        });
        let depth = arrays.count();
        let mut members = vec![None; self.types.members(self.types.innermost(self.ty)).len()];
        for (io, path) in self.flattened.members() {
            let mut own = self.qualifiers(io);
            let first = members[path[depth] as usize].get_or_insert_with(|| own.clone());
            // Only a fragment shader's interpolation has an effect.
            if self.stage != Stage::Fragment {
                (own.interpolation, own.sampling) = (first.interpolation, first.sampling);
            }
            if own != *first {
                return None;
            }
        }
        members.into_iter().collect()
    }

    fn qualifiers(&self, io: &Io) -> Attributes {
        let mut own = io.attributes.clone();
        (own.location, own.component, own.xfb_offset) = (None, None, None);
        let scalar = self.types.scalar(self.types.innermost(io.ty));
        if (self.stage, self.direction) == (Stage::Fragment, Direction::Input)
            && scalar.is_some_and(is_never_interpolated)
            && own.interpolation != Some(Interpolation::PerVertex)
        {
            own.interpolation = Some(Interpolation::Flat);
        }
        own
    }

    fn place_members(&self, members: &mut [Attributes]) -> Option<()> {
        let leaves: Vec<_> = self.flattened.members().collect();
        for leaves in leaves.chunk_by(|a, b| a.1[0] == b.1[0]) {
            let (first, path) = leaves[0];
            let parts: Vec<&Io> = leaves.iter().map(|&(io, _)| io).collect();
            let is_nested = path.len() > 1;
            if !self.are_adjacent(&parts)
                || (is_nested && parts.iter().any(|io| io.attributes.component.is_some()))
            {
                return None;
            }
            let member = &mut members[path[0] as usize];
            (member.location, member.component) =
                (first.attributes.location, first.attributes.component);
        }
        Some(())
    }

    /// Whether each starts at the location after the one before.
    fn are_adjacent(&self, parts: &[&Io]) -> bool {
        parts.windows(2).all(|pair| {
            pair[0].parts(self.types).last().is_some_and(|last| {
                let taken = 1 + u32::from(self.types.size(last.ty) > LOCATION_BYTES);
                pair[1].attributes.location == last.location.checked_add(taken)
            })
        })
    }
}

/// The qualifiers on which two members agree.
fn common(a: &Attributes, b: &Attributes) -> Attributes {
    let mut common = Attributes::default();
    common.interpolation = a.interpolation.filter(|&it| Some(it) == b.interpolation);
    common.sampling = a.sampling.filter(|&it| Some(it) == b.sampling);
    common.stream = a.stream.filter(|&it| Some(it) == b.stream);
    common.xfb_buffer = a.xfb_buffer.filter(|&it| Some(it) == b.xfb_buffer);
    common.xfb_stride = a.xfb_stride.filter(|&it| Some(it) == b.xfb_stride);
    common.flags = a.flags & b.flags;
    common
}

/// Takes from a member the qualifiers that the whole has.
fn remove(member: &mut Attributes, whole: &Attributes) {
    member
        .interpolation
        .take_if(|_| whole.interpolation.is_some());
    member.sampling.take_if(|_| whole.sampling.is_some());
    member.stream.take_if(|_| whole.stream.is_some());
    member.xfb_buffer.take_if(|_| whole.xfb_buffer.is_some());
    member.xfb_stride.take_if(|_| whole.xfb_stride.is_some());
    member.flags -= whole.flags;
}
