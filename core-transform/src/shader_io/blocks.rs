//! Keeps together the members of a struct that the pipeline sees as one variable.
//!
//! Such a struct has a location of its own, or is an interface block. It is either a whole
//! parameter, variable or return value, or one member of a struct that only lists them.

use orchil_core_ir::{AttributeFlags, Attributes, Name, TypeId, Types};
use smallvec::SmallVec;

use super::flatten::{Leaf, inheriting};
use super::{Flattened, Io};

/// Whether `leaves` are the members of one struct variable. `depth` indices select that struct.
fn form_block(leaves: &[Leaf], depth: usize, own: &Attributes) -> bool {
    let is_member = |leaf: &Leaf| leaf.path.len() > depth && leaf.io.attributes.builtin.is_none();
    (own.location.is_some() || own.flags.contains(AttributeFlags::BLOCK))
        && !leaves.is_empty()
        && leaves.iter().all(is_member)
}

fn joined(
    leaves: &[Leaf],
    depth: usize,
    name: Option<&Name>,
    ty: TypeId,
    mut attributes: Attributes,
) -> Leaf {
    let first = &leaves[0];
    if attributes.member(0).location.is_none() {
        attributes.location = first.io.attributes.location;
    }
    let mut io = Io::new(name.cloned().unwrap_or_default(), ty, attributes);
    io.vertices = first.io.vertices;
    let path = SmallVec::from_slice(&first.path[..depth]);
    Leaf { io, path }
}

impl Flattened {
    /// Whether the whole, which has these attributes, is a struct or an array of them that the
    /// pipeline sees as one variable.
    pub fn is_block(&self, attributes: &Attributes) -> bool {
        form_block(&self.leaves, 0, attributes)
    }

    /// Makes one member of each such struct. The name and the attributes are those of the whole.
    pub(super) fn join_blocks(
        &mut self,
        types: &Types,
        name: Option<&Name>,
        attributes: &Attributes,
    ) {
        if self.is_block(attributes) {
            self.leaves = vec![joined(&self.leaves, 0, name, self.ty, attributes.clone())];
            return;
        }
        let members = types.members(self.ty);
        if members.is_empty() {
            return;
        }
        let leaves = std::mem::take(&mut self.leaves);
        for leaves in leaves.chunk_by(|a, b| a.path[0] == b.path[0]) {
            let index = leaves[0].path[0] as usize;
            let (member, own) = (&members[index], attributes.member(index));
            if form_block(leaves, 1, own) {
                let own = inheriting(own, attributes);
                self.leaves
                    .push(joined(leaves, 1, member.name.as_ref(), member.ty, own));
            } else {
                self.leaves.extend_from_slice(leaves);
            }
        }
    }
}
