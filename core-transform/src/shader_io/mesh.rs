//! A mesh shader's outputs, for targets that want the mesh's size stated once, up front, and each
//! output set whole from the entry point.
//!
//! A shader that does just that is changed in place:
//!
//! ```text
//! set_mesh_outputs 3u, 1u                           <the backend sets the size>
//! %1:ptr<out, vec4<f32>> = access %colours, %i  =>
//! store %1, %colour                                 <the backend sets element %i>
//! ```
//!
//! Any other shader writes to workgroup memory, and all invocations copy the mesh out at the end.

use orchil_core_ir::{
    AddressSpace, AttributeFlags, Attributes, Barrier, Builder, Builtin, InstId, Module, Op,
    Semantics, SideTable, TypeId, ValueId,
};
use smallvec::SmallVec;

use super::declare::DeclaredVariable;
use super::driver::Driver;
use super::pointers::{Reach, Reaches};
use super::{Io, MeshElement, move_to_space, part_of, wrapper};
use crate::Error;

/// The local invocation index, which divides the copying of outputs among the invocations.
pub(super) fn own_index() -> Io {
    Io::builtin(Builtin::LocalInvocationIndex, TypeId::U32)
}

impl Io {
    /// Whether a mesh output has one value for each primitive, rather than for each vertex.
    pub fn is_per_primitive(&self) -> bool {
        self.attributes
            .flags
            .contains(AttributeFlags::PER_PRIMITIVE)
            || self.is_primitive_indices()
            || matches!(
                self.attributes.builtin,
                Some(
                    Builtin::PrimitiveId
                        | Builtin::Layer
                        | Builtin::ViewportIndex
                        | Builtin::CullPrimitive
                        | Builtin::PrimitiveShadingRate
                )
            )
    }

    /// The kind of element that a mesh output belongs to.
    pub fn mesh_element(&self) -> MeshElement {
        match self.is_per_primitive() {
            true => MeshElement::Primitive,
            false => MeshElement::Vertex,
        }
    }

    /// Whether it lists the vertices of each primitive of a mesh.
    pub fn is_primitive_indices(&self) -> bool {
        matches!(
            self.attributes.builtin,
            Some(
                Builtin::PrimitivePointIndices
                    | Builtin::PrimitiveLineIndices
                    | Builtin::PrimitiveTriangleIndices
            )
        )
    }
}

impl Driver<'_> {
    pub(super) fn build_mesh(
        &mut self,
        b: &mut Builder<'_>,
        arguments: &[ValueId],
        outputs: &[DeclaredVariable],
        own_index: usize,
    ) -> Result<(), Error> {
        let sizings = self.find(b.module, |op| op == Op::SetMeshOutputs);
        let reaches = outputs.iter().map(|one| Reaches::of(b.module, one.pointer));
        let reaches: Vec<Reaches> = reaches.collect();
        match sizings[..] {
            [sizing] if self.is_direct(b.module, sizing, outputs, &reaches) => {
                self.set_in_place(b.module, sizing, outputs, reaches)?;
                wrapper::merge(b, self.inner, arguments);
                Ok(())
            }
            _ => self.copy_out(b, arguments, &sizings, outputs, own_index),
        }
    }

    /// Whether all that touches an output is a store of whole members of one element, in the
    /// entry point itself and behind `sizing`.
    fn is_direct(
        &self,
        module: &Module,
        sizing: InstId,
        outputs: &[DeclaredVariable],
        reaches: &[Reaches],
    ) -> bool {
        let Some(block) = module.parent(sizing) else {
            return false;
        };
        let mut is_behind = SideTable::<InstId, bool>::new();
        for inst in module.walk(block).skip_while(|&inst| inst != sizing) {
            is_behind[inst] = true;
        }
        let is_in_loop = module
            .constructs_around(sizing)
            .any(|inst| module.op(inst) == Op::Loop);
        let is_plain = |output: &DeclaredVariable, reach: &Reach| {
            let is_whole = member_path(module, reach).is_some_and(|path| {
                let mut leaves = output.declared.flattened.leaves.iter();
                leaves.any(|leaf| leaf.path.starts_with(&path))
            });
            module.op(reach.inst) == Op::Store && is_behind[reach.inst] && is_whole
        };
        !is_in_loop
            && !self.state.takes_whole_elements()
            && module.function_of(sizing) == Some(self.inner)
            && outputs
                .iter()
                .zip(reaches)
                .all(|(output, reaches)| reaches.ends.iter().all(|reach| is_plain(output, reach)))
    }

    fn set_in_place(
        &mut self,
        module: &mut Module,
        sizing: InstId,
        outputs: &[DeclaredVariable],
        reaches: Vec<Reaches>,
    ) -> Result<(), Error> {
        let (vertices, primitives) = (module.operand(sizing, 0), module.operand(sizing, 1));
        let b = &mut Builder::before(module, sizing);
        self.state.set_mesh_size(b, vertices, primitives)?;
        module.destroy(sizing);

        for (output, reaches) in outputs.iter().zip(reaches) {
            for reach in &reaches.ends {
                let path = member_path(module, reach).unwrap_or_default();
                let stored = module.operand(reach.inst, 1);
                let b = &mut Builder::before(module, reach.inst);
                for (leaf, index) in output.declared.known() {
                    if let Some(rest) = leaf.path.strip_prefix(&path[..]) {
                        let value = part_of(b, stored, rest);
                        let value = self.outgoing(b, leaf, value);
                        self.state
                            .set_output_element(b, index, reach.indices[0], value)?;
                    }
                }
                module.destroy(reach.inst);
                Error::check_growth(module)?;
            }
            reaches.destroy(module, output.pointer);
        }
        Ok(())
    }

    fn copy_out(
        &mut self,
        b: &mut Builder<'_>,
        arguments: &[ValueId],
        sizings: &[InstId],
        outputs: &[DeclaredVariable],
        own_index: usize,
    ) -> Result<(), Error> {
        for output in outputs {
            move_to_space(b.module, output.pointer, AddressSpace::Workgroup);
        }
        for inst in self.find(b.module, |op| matches!(op, Op::Barrier(_))) {
            if let Op::Barrier(mut barrier) = b.module.op(inst)
                && barrier.semantics.contains(Semantics::OUTPUT)
            {
                barrier.semantics |= Semantics::WORKGROUP;
                b.module.set_op(inst, Op::Barrier(barrier));
            }
        }
        let counts = ["vertex_count", "primitive_count"].map(|name| {
            let space = AddressSpace::Workgroup;
            let count = b.module_var(name, space, TypeId::U32, Attributes::default());
            b.store(count, 0u32);
            count
        });
        for &sizing in sizings {
            let b = &mut Builder::before(b.module, sizing);
            b.store(counts[0], b.module.operand(sizing, 0));
            b.store(counts[1], b.module.operand(sizing, 1));
            b.module.destroy(sizing);
        }

        b.effect(Op::Barrier(Barrier::WORKGROUP), &[]);
        b.call(self.inner, arguments);
        b.effect(Op::Barrier(Barrier::WORKGROUP), &[]);
        let [vertices, primitives] = counts.map(|count| b.load(count));
        self.state.set_mesh_size(b, vertices, primitives)?;
        let first = self.state.get_input(b, own_index)?;
        self.copy_elements(b, outputs, MeshElement::Vertex, first, vertices)?;
        self.copy_elements(b, outputs, MeshElement::Primitive, first, primitives)
    }

    /// Copies this invocation's share of the vertices, or of the primitives.
    fn copy_elements(
        &mut self,
        b: &mut Builder<'_>,
        outputs: &[DeclaredVariable],
        kind: MeshElement,
        first: ValueId,
        count: ValueId,
    ) -> Result<(), Error> {
        let size = self.entry.modes.workgroup_size.into_iter().flatten();
        let step = size.fold(1u32, |product, axis| {
            product.saturating_mul(axis.fixed().unwrap_or(1))
        });
        let each = b.repeat(&[first]);
        let element = b.named("i", b.module.block_params(each.body)[0]);

        let next = b.inside(each.continuing).add(element, step);
        b.inside(each.continuing)
            .effect(Op::NextIteration(each.inst), &[next]);

        let b = &mut b.inside(each.body);
        let is_done = b.ge(element, count);
        b.when(is_done, |b| {
            b.exit(each.inst, &[]);
        });
        for output in outputs {
            let members = output.declared.known();
            for (leaf, index) in members.filter(|(leaf, _)| leaf.io.mesh_element() == kind) {
                let of_element = b.access(output.pointer, [element]);
                let pointer = part_of(b, of_element, &leaf.path);
                let value = b.load(pointer);
                let value = self.outgoing(b, leaf, value);
                self.state.set_output_element(b, index, element, value)?;
            }
        }
        self.state.finish_element(b, kind, element);
        b.effect(Op::Continue(each.inst), &[]);
        Ok(())
    }
}

/// The indices behind the one that picks the element, if there is one and they are constants.
fn member_path(module: &Module, reach: &Reach) -> Option<SmallVec<[u32; 4]>> {
    let within = reach.indices.get(1..)?.iter();
    within.map(|&index| module.constant_u32(index)).collect()
}
