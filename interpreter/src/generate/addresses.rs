//! Data that is reached through buffer addresses: a linked list that all invocations read, and an
//! array with a node for each to write.

use orchil_core_ir::eval::Reference;
use orchil_core_ir::{
    Access, AddressSpace, Class, LayoutRules, Member, Op, Scalar, TypeId, ValueId,
};

use super::Generator;
use crate::Resource;
use crate::layout::Layouts;
use crate::memory::write_bits;

/// The buffers, by their numbers as [`Resource::Addressed`]. Address zero stays free for null.
const LIST: u32 = 1;
const ARRAY: u32 = 2;

const LIST_LENGTH: u32 = 5;

/// The members of a node.
const NEXT: u32 = 0;
const DATA: u32 = 1;

/// An address in a buffer of the inputs. A real device needs its own address there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct StoredAddress {
    /// The buffer that holds it.
    pub resource: Resource,
    /// The bytes from the start of that buffer.
    pub offset: u64,
}

#[derive(Clone, Copy)]
pub(super) struct Nodes {
    /// A uniform buffer with the addresses of the list's first node and of the array's last.
    starts: ValueId,
    /// What both buffers hold: a head that nothing uses, and an open array of nodes.
    buffer: TypeId,
    node: TypeId,
    stride: u32,
}

impl Generator<'_> {
    pub(super) fn declare_nodes(&mut self) {
        let members = vec![
            Member::new("next", TypeId::ADDRESS),
            Member::new("data", self.structure(2, Class::NUMBER)),
        ];
        let node = self.module.types.structure(Some("Node".into()), members);
        let buffer = self.with_open_array("Nodes", TypeId::U32, node);
        self.addressed_buffer(LIST, buffer, LIST_LENGTH);
        self.addressed_buffer(ARRAY, buffer, self.invocations());

        let types = &mut self.module.types;
        let members = ["list", "array"].map(|name| Member::new(name, TypeId::ADDRESS));
        let starts = types.structure(Some("Starts".into()), members.into());
        let starts = types.with_layout(starts, LayoutRules::Std140);
        let array = types.as_array(types.members(buffer)[1].ty);
        let array = array.expect("the second member is the open array");
        self.globals.nodes = Some(Nodes {
            starts: self.buffer(AddressSpace::Uniform, Access::Read, starts, 0),
            buffer,
            node: array.element,
            stride: self.module.types.stride(array) as u32,
        });
    }

    fn start(&mut self, nodes: Nodes, buffer: u32) -> ValueId {
        let member = self.b().access(nodes.starts, [buffer - LIST]);
        self.b().load(member)
    }

    /// A pointer to the data of a node that is a few links into the list.
    pub(super) fn listed_data(&mut self, nodes: Nodes) -> ValueId {
        let (first, links) = (self.start(nodes, LIST), self.index(4));
        let types = &mut self.module.types;
        let ty = types.pointer_with(AddressSpace::Physical, nodes.node, Access::Read);
        let dereference = Op::Dereference(types.align(nodes.node));
        let mut b = self.b();
        let (cursor, links) = (
            b.var(TypeId::ADDRESS, Some(first)),
            b.bitcast(TypeId::U32, links),
        );
        let member = |b: &mut orchil_core_ir::Builder<'_>, member: u32| {
            let address = b.load(cursor);
            let node = b.typed(dereference, ty, &[address]);
            b.access(node, [member])
        };
        b.count_up(links, |b, _| {
            let link = member(b, NEXT);
            let next = b.load(link);
            b.store(cursor, next);
        });
        member(&mut b, DATA)
    }

    /// A pointer to the data of this invocation's node of the array, which is counted from the end.
    pub(super) fn own_addressed_data(&mut self, nodes: Nodes) -> ValueId {
        let (last, slot) = (self.start(nodes, ARRAY), self.globals.slot());
        let is_wide = self.scalars.contains(&Scalar::I64) && self.random.one_in(2);
        let ty = (self.module.types).pointer(AddressSpace::Physical, nodes.node);
        let mut b = self.b();
        let slot = b.load(slot);
        let slot = b.bitcast(TypeId::I32, slot);
        let mut back = b.neg(slot);
        if is_wide {
            back = b.convert(TypeId::of(Scalar::I64), back);
        }
        let address = b.op(Op::StepAddress(nodes.stride), &[last, back]);
        let node = b.typed(Op::Dereference(1), ty, &[address]);
        b.access(node, [DATA])
    }

    /// Writes the addresses into buffers that have been filled, and says where they are.
    pub(super) fn link_nodes(&mut self) -> Vec<StoredAddress> {
        let Some(nodes) = self.globals.nodes else {
            return Vec::new();
        };
        let layouts = Layouts::new(&self.module.types, Default::default());
        let offset = |path: &[u32]| {
            let whole = Reference::new(0, nodes.buffer);
            let part = path.iter().try_fold(whole, |at, &to| layouts.step(at, to));
            part.expect("the path is within the buffer").offset
        };
        let address = |buffer: u32, node: u32| u64::from(buffer) << 32 | offset(&[1, node]);

        let starts = Resource::of(&self.module, nodes.starts).expect("the buffer has a binding");
        let last = self.invocations() - 1;
        let mut links = vec![
            (starts, 0, address(LIST, 0)),
            (starts, 8, address(ARRAY, last)),
        ];
        for node in 0..LIST_LENGTH {
            let next = address(LIST, self.random.below(LIST_LENGTH));
            links.push((Resource::Addressed(LIST), offset(&[1, node, NEXT]), next));
        }
        let store = |(resource, offset, address)| {
            let bytes = self.inputs.buffers.entry(resource).or_default();
            write_bits(bytes, offset, Scalar::U64, address);
            StoredAddress { resource, offset }
        };
        links.into_iter().map(store).collect()
    }
}
