//! Builds a struct input or output from the values of its members.

use orchil_core_ir::{Builder, TypeId, ValueId};
use smallvec::SmallVec;

use super::flatten::Leaf;
use super::{Flattened, part_of};

impl Flattened {
    /// Builds the whole from one value for each of its [members](Self::members).
    pub fn assemble(&self, b: &mut Builder<'_>, members: &[ValueId]) -> ValueId {
        if let ([only], &[value]) = (&self.leaves[..], members)
            && only.path.is_empty()
        {
            return value;
        }
        let Some(count) = self.vertices else {
            return Assembly::new(&self.leaves, members).value(b, self.ty);
        };
        let vertices: Vec<ValueId> = (0..count)
            .map(|vertex| {
                let of_vertex = members.iter().map(|&all| part_of(b, all, &[vertex]));
                let of_vertex: Vec<ValueId> = of_vertex.collect();
                Assembly::new(&self.leaves, &of_vertex).value(b, self.ty)
            })
            .collect();
        let array = b.module.types.array(self.ty, count);
        b.construct(array, &vertices)
    }
}

struct Assembly<'a> {
    /// The members that are still to be placed, and their values.
    leaves: &'a [Leaf],
    values: &'a [ValueId],
    /// The indices that select the part being built.
    path: SmallVec<[u32; 4]>,
}

impl<'a> Assembly<'a> {
    fn new(leaves: &'a [Leaf], values: &'a [ValueId]) -> Self {
        let path = SmallVec::new();
        Self {
            leaves,
            values,
            path,
        }
    }

    fn value(&mut self, b: &mut Builder<'_>, ty: TypeId) -> ValueId {
        if let ([leaf, leaves @ ..], [value, values @ ..]) = (self.leaves, self.values)
            && leaf.path == self.path
        {
            (self.leaves, self.values) = (leaves, values);
            return *value;
        }
        let mut parts = SmallVec::<[ValueId; 8]>::new();
        for index in 0..b.module.types.element_count(ty).unwrap_or(0) {
            let part = b.module.types.element(ty, index).unwrap_or(ty);
            self.path.push(index);
            parts.push(self.value(b, part));
            self.path.pop();
        }
        b.construct(ty, &parts)
    }
}
