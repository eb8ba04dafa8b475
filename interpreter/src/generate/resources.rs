//! Module-scope variables and constants, and the bytes that buffers start with.

use std::collections::BTreeMap;

use orchil_core_ir::eval::Reference;
use orchil_core_ir::{
    Access, AddressSpace, Array, AttributeFlags, Attributes, Binding, Class, Extent, ExtentKey,
    LayoutRules, Member, Op, Scalar, Type, TypeId, ValueId,
};

use super::Generator;
use super::addresses::Nodes;
use super::comparison::FloatPlace;
use super::images::ImageVariable;
use super::subgroups::SIZE;
use crate::Resource;
use crate::layout::Layouts;
use crate::memory::write_bits;

const ESTIMATES: u32 = 8;
/// How many counters all invocations share.
pub(super) const COUNTERS: u32 = 4;
/// The most bytes of push constants that every device takes.
const PUSH_CONSTANT_BYTES: u64 = 128;

/// The members of the part of the results that one invocation owns.
#[derive(Clone, Copy)]
pub(super) enum ItemMember {
    Checksum,
    UnsignedCell,
    SignedCell,
    FloatCell,
    Estimates,
    Data,
}

/// A buffer, and how many elements its open array gets.
struct Buffer {
    resource: Resource,
    ty: TypeId,
    open_length: u32,
}

/// The variables that every module has.
#[derive(Clone, Copy)]
struct Fixtures {
    /// Shared counters, and then an item for each invocation.
    results: ValueId,
    /// The same variable, or another with the same binding.
    alias: ValueId,
    /// The index of this invocation's item.
    slot: ValueId,
    checksum: ValueId,
}

#[derive(Default)]
pub(super) struct Globals {
    fixtures: Option<Fixtures>,
    /// Private variables and read-only buffers.
    pub(super) variables: Vec<ValueId>,
    /// Specialization constants, and what is computed from them.
    pub(super) constants: Vec<ValueId>,
    pub(super) images: Vec<ImageVariable>,
    pub(super) nodes: Option<Nodes>,
    pub(super) workgroup_size: [u32; 3],
    pub(super) has_subgroups: bool,
    buffers: Vec<Buffer>,
    bindings: u32,
    estimates: u32,
}

impl Globals {
    fn fixtures(&self) -> Fixtures {
        self.fixtures.expect("globals are declared before code")
    }

    pub(super) fn results(&self) -> ValueId {
        self.fixtures().results
    }

    pub(super) fn slot(&self) -> ValueId {
        self.fixtures().slot
    }

    pub(super) fn checksum(&self) -> ValueId {
        self.fixtures().checksum
    }

    pub(super) fn workgroup_length(&self) -> u32 {
        self.workgroup_size.iter().product()
    }

    pub(super) fn next_estimate(&mut self) -> u32 {
        self.estimates += 1;
        self.estimates % ESTIMATES
    }

    /// Bindings leave room for an array of two.
    pub(super) fn next_binding(&mut self) -> Binding {
        self.bindings += 1;
        Binding::new(0, 2 * (self.bindings - 1))
    }
}

impl Generator<'_> {
    pub(super) fn declare_globals(&mut self) {
        self.globals.workgroup_size = [self.random.between(1, 2), self.random.pick(&[1, 1, 2]), 1];
        self.inputs.workgroups = [self.random.pick(&[1, 1, 2]), 1, 1];
        self.globals.has_subgroups = self.config.subgroups && self.random.one_in(3);
        if self.globals.has_subgroups {
            self.globals.workgroup_size =
                self.random
                    .pick(&[[SIZE, 1, 1], [2, SIZE / 2, 1], [SIZE, 1, 2]]);
            (self.inputs.workgroups, self.inputs.subgroup_size) = ([1; 3], SIZE);
        }
        let (zero, results) = (self.b().value(0u32), self.results_buffer());
        let is_aliased = self.config.all_buffer_kinds && self.random.one_in(8);
        self.globals.fixtures = Some(Fixtures {
            results,
            alias: if is_aliased {
                self.alias(results)
            } else {
                results
            },
            slot: self.private("slot", zero),
            checksum: self.private("checksum", zero),
        });
        if self.config.specialization && self.random.one_in(2) {
            self.specialization_constants();
        }
        for _ in 0..self.random.between(1, 2) {
            let (name, ty) = (self.name(), self.data_type());
            let initial = self.existing(|found| found == ty);
            let initial = initial.unwrap_or_else(|| self.constant(ty));
            let var = self.private(name, initial);
            self.globals.variables.push(var);
        }
        for _ in 0..self.random.between(1, 2) {
            self.input_buffer();
        }
        if self.config.images && self.random.one_in(2) {
            self.declare_images();
        }
        if self.config.buffer_addresses && self.random.one_in(2) {
            self.declare_nodes();
        }
    }

    /// How many invocations a compute shader has.
    pub(super) fn invocations(&self) -> u32 {
        self.globals.workgroup_length() * self.inputs.workgroups[0]
    }

    /// A pointer to a member of this invocation's item.
    pub(super) fn own(&mut self, member: ItemMember) -> ValueId {
        let Fixtures {
            results,
            alias,
            slot,
            ..
        } = self.globals.fixtures();
        let results = self.random.pick(&[results, alias]);
        let mut b = self.b();
        let indices = [b.value(1u32), b.load(slot), b.value(member as u32)];
        b.access(results, indices)
    }

    fn alias(&mut self, buffer: ValueId) -> ValueId {
        self.module.attributes_mut(buffer).flags |= AttributeFlags::ALIASED;
        let (ty, attributes) = (self.pointee(buffer), self.module.attributes(buffer).clone());
        self.b()
            .module_var("alias", AddressSpace::Storage, ty, attributes)
    }

    fn private(&mut self, name: &str, initial: ValueId) -> ValueId {
        let pointee = self.module.ty(initial);
        let ty = self.module.types.pointer(AddressSpace::Private, pointee);
        let var = self.b().typed(Op::Var, ty, &[initial]);
        self.b().named(name, var)
    }

    fn specialization_constants(&mut self) {
        for (id, scalar) in (0..).zip([Scalar::U32, Scalar::I32, Scalar::F32, Scalar::Bool]) {
            let default = self.constant(TypeId::of(scalar));
            let constant = self.b().op(Op::Override, &[default]);
            self.module.attributes_mut(constant).spec_id = Some(id);
            if self.random.one_in(2) {
                self.inputs.constants.insert(id, self.random.scalar(scalar));
            }
            self.keep(constant);
        }
        let [unsigned, signed, _, truth] = self.scope.values[..] else {
            return;
        };
        let op = self
            .random
            .pick(&[Op::Add, Op::Mul, Op::Xor, Op::Div, Op::Mod]);
        let combined = self.with_number(op, signed, 7.0);
        let chosen = self.b().select(truth, combined, signed);
        self.keep(chosen);
        self.globals.constants = self.scope.values.clone();

        let low_bits = self.b().and(unsigned, 3u32);
        let length = self.b().add(low_bits, 2u32);
        self.b().effect(Op::Extent(ExtentKey(0)), &[length]);
        let ty = self.module.types.intern(Type::Array(Array {
            element: TypeId::I32,
            length: Extent::Specialized(ExtentKey(0)),
            stride: None,
        }));
        let zero = self.module.zero(ty);
        let var = self.private("sized_later", zero);
        self.globals.variables.push(var);
    }

    fn rules(&mut self, strictest: LayoutRules) -> LayoutRules {
        match self.config.scalar_layouts {
            true => self.random.pick(LayoutRules::ALL),
            false => self.random.pick(&[strictest, LayoutRules::Std140]),
        }
    }

    /// A laid-out struct of `head` and an open array.
    pub(super) fn with_open_array(&mut self, name: &str, head: TypeId, element: TypeId) -> TypeId {
        let items = self.module.types.intern(Type::Array(Array {
            element,
            length: Extent::Open,
            stride: None,
        }));
        let members = vec![Member::new("head", head), Member::new("items", items)];
        let ty = self.module.types.structure(Some(name.into()), members);
        let rules = self.rules(LayoutRules::Std430);
        self.lay_out(ty, rules)
    }

    fn results_buffer(&mut self) -> ValueId {
        let data = self.structure(2, Class::NUMBER);
        let types = &mut self.module.types;
        let members = vec![
            Member::new("checksum", TypeId::U32),
            Member::new("unsigned_cell", TypeId::U32),
            Member::new("signed_cell", TypeId::I32),
            Member::new("float_cell", TypeId::F32),
            Member::new(
                "estimates",
                types.array(TypeId::vector(Scalar::F32, 2), ESTIMATES),
            ),
            Member::new("data", data),
        ];
        let item = types.structure(Some("Item".into()), members);
        let counters = types.array(TypeId::U32, COUNTERS);
        let ty = self.with_open_array("Results", counters, item);
        let var = self.buffer(
            AddressSpace::Storage,
            Access::ReadWrite,
            ty,
            self.invocations(),
        );
        self.b().named("results", var)
    }

    fn input_buffer(&mut self) {
        let var = if self.random.one_in(3) {
            let [head, element] = [1, 2].map(|depth| self.part_type(depth, Class::NUMBER));
            let ty = self.with_open_array("Source", head, element);
            let length = self.random.between(1, 3);
            self.buffer(AddressSpace::Storage, Access::Read, ty, length)
        } else {
            let (plain, rules) = (
                self.structure(3, Class::NUMBER),
                self.rules(LayoutRules::Std140),
            );
            let mut ty = self.lay_out(plain, rules);
            let is_special = self.config.all_buffer_kinds && self.random.one_in(2);
            let is_free = |it: &Buffer| it.resource != Resource::PushConstants;
            let can_push = self.module.types.size(ty) <= PUSH_CONSTANT_BYTES
                && self.globals.buffers.iter().all(is_free);
            let mut space = AddressSpace::Uniform;
            if is_special && can_push {
                space = AddressSpace::PushConstant;
            } else if is_special {
                ty = self.module.types.array(ty, 2);
            }
            self.buffer(space, Access::Read, ty, 0)
        };
        let name = self.name();
        self.module.set_name(var, name);
        self.globals.variables.push(var);
    }

    pub(super) fn addressed_buffer(&mut self, number: u32, ty: TypeId, open_length: u32) {
        self.globals.buffers.push(Buffer {
            resource: Resource::Addressed(number),
            ty,
            open_length,
        });
    }

    pub(super) fn buffer(
        &mut self,
        space: AddressSpace,
        access: Access,
        ty: TypeId,
        open_length: u32,
    ) -> ValueId {
        let pointer = self.module.types.pointer_with(space, ty, access);
        let var = self.b().typed(Op::Var, pointer, &[]);
        let mut resource = Resource::PushConstants;
        if space != AddressSpace::PushConstant {
            let binding = self.globals.next_binding();
            self.module
                .set_attributes(var, Attributes::binding(binding));
            resource = binding.into();
        }
        let descriptors = self.module.types.as_array(ty);
        for element in 0..descriptors.and_then(|it| it.length.fixed()).unwrap_or(1) {
            self.globals.buffers.push(Buffer {
                resource: resource.with_element(element),
                ty: self.module.types.innermost(ty),
                open_length,
            });
        }
        var
    }

    /// Gives each buffer its first content, and says where its floats are.
    pub(super) fn fill_buffers(&mut self) -> BTreeMap<Resource, Vec<FloatPlace>> {
        let layouts = Layouts::new(&self.module.types, BTreeMap::new());
        let mut all_floats = BTreeMap::new();
        for buffer in &self.globals.buffers {
            let whole = Reference::new(0, buffer.ty);
            let (parts, size) = match (layouts.step(whole, 0), layouts.step(whole, 1)) {
                (Some(head), Some(open)) if buffer.open_length > 0 => {
                    let items = (0..buffer.open_length).filter_map(|it| layouts.step(open, it));
                    let size =
                        open.offset + u64::from(buffer.open_length) * layouts.stride(open.ty);
                    (items.chain([head]).collect(), size.next_multiple_of(4))
                }
                _ => (vec![whole], layouts.size(buffer.ty).next_multiple_of(16)),
            };
            // Padding holds a pattern that no store may disturb.
            let mut bytes: Vec<u8> = (0..size).map(|offset| offset as u8 | 0x80).collect();
            let mut floats = Vec::new();
            for part in parts {
                layouts.gather(part, &mut |offset, scalar| {
                    write_bits(&mut bytes, offset, scalar, self.random.scalar(scalar));
                    floats.extend(scalar.is_float().then_some(FloatPlace { offset, scalar }));
                    0
                });
            }
            self.inputs.buffers.insert(buffer.resource, bytes);
            all_floats.insert(buffer.resource, floats);
        }
        all_floats
    }
}
