//! The members of a signature, sorted and grouped into the structs and parameters that hold them.

use std::ops::Range;

use orchil_core_ir::{Attributes, Builtin, Member, Name, TypeId, Types};
use orchil_core_transform::shader_io::Varying;

use crate::dialect::signature::SystemValue;

/// What holds a field.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Group {
    /// An array of structs, with one for each vertex.
    Vertices,
    /// The struct of a patch's constants.
    Patch,
    /// The struct of inputs, or of outputs.
    Plain,
    /// An array of structs, with one for each primitive of a mesh.
    Primitives,
    /// The struct that a geometry shader appends to this stream.
    Stream(u32),
    /// Nothing: it is a parameter of its own.
    Alone,
}

/// A member of a signature, with one semantic.
#[derive(Clone, Debug)]
pub(super) struct Field {
    pub(super) name: Name,
    pub(super) ty: TypeId,
    pub(super) attributes: Attributes,
    pub(super) group: Group,
    /// Whether it goes behind all others: the linked stage could write it, but does not.
    pub(super) is_last: bool,
}

impl Field {
    /// Whether a varying of this blend source lies in it.
    pub(super) fn holds(&self, varying: &Varying, blend_source: Option<u32>) -> bool {
        let stream = match self.group {
            Group::Stream(stream) => stream,
            _ => varying.stream,
        };
        self.attributes.location == Some(varying.location)
            && self.attributes.blend_source.unwrap_or(0) == blend_source.unwrap_or(0)
            && (self.group == Group::Patch) == varying.is_patch()
            && stream == varying.stream
    }
}

/// The order within a group.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Order {
    Colour(u32),
    Location { location: u32, blend_source: u32 },
    Builtin(Option<usize>),
}

impl Order {
    fn of(attributes: &Attributes) -> Self {
        match (attributes.color, attributes.location) {
            (Some(index), _) => Self::Colour(index),
            (None, Some(location)) => Self::Location {
                location,
                blend_source: attributes.blend_source.unwrap_or(0),
            },
            (None, None) => Self::Builtin(attributes.builtin.and_then(SystemValue::rank)),
        }
    }
}

/// The inputs or the outputs of a signature.
#[derive(Debug, Default)]
pub(super) struct Layout {
    pub(super) fields: Vec<Field>,
}

impl Layout {
    pub(super) fn new(mut fields: Vec<Field>) -> Self {
        fields.sort_by_key(|field| (field.group, field.is_last, Order::of(&field.attributes)));
        Self { fields }
    }

    /// The fields of a group.
    pub(super) fn range(&self, group: Group) -> Range<usize> {
        let start = self
            .fields
            .iter()
            .take_while(|field| field.group != group)
            .count();
        let own = self.fields[start..].iter();
        start..start + own.take_while(|field| field.group == group).count()
    }

    /// The index of a field within its group.
    pub(super) fn member(&self, field: usize) -> u32 {
        let group = self.fields[field].group;
        let earlier = self.fields[..field].iter().rev();
        earlier.take_while(|other| other.group == group).count() as u32
    }

    /// The fields of a builtin. Only clip and cull distances have more than one.
    pub(super) fn of_builtin(&self, builtin: Builtin) -> impl Iterator<Item = usize> + '_ {
        let all = 0..self.fields.len();
        all.filter(move |&field| self.fields[field].attributes.builtin == Some(builtin))
    }

    /// The struct of a group, and the attributes of its members.
    pub(super) fn structure(
        &self,
        types: &mut Types,
        group: Group,
        name: Name,
    ) -> (TypeId, Attributes) {
        let fields = self.fields[self.range(group)].iter();
        let members = fields
            .clone()
            .map(|one| Member::new(one.name.clone(), one.ty));
        let attributes = fields.map(|one| one.attributes.clone());
        (
            types.structure(Some(name), members.collect()),
            Attributes::of_members(attributes.collect()),
        )
    }
}
