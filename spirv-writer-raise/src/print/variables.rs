//! Variables and their decorations.

use orchil_core_ir::{
    Access, AddressSpace, AttributeFlags, Attributes, Extent, ImageUsage, InstFlags, InstId,
    Interpolation, Pointer, Sampling, TypeId, ValueId,
};
use spirv::{Capability, Decoration, Op as Spv, Word};

use super::image_types::is_storage;
use super::{NO_COUNTERPART, Printer};

const MAX_MODULE_VARIABLES: usize = 65_535;

const FLAGS: &[(AttributeFlags, Decoration)] = &[
    (AttributeFlags::INVARIANT, Decoration::Invariant),
    (AttributeFlags::PATCH, Decoration::Patch),
    (AttributeFlags::PER_PRIMITIVE, Decoration::PerPrimitiveEXT),
    (AttributeFlags::COHERENT, Decoration::Coherent),
    (AttributeFlags::VOLATILE, Decoration::Volatile),
    (AttributeFlags::RESTRICT, Decoration::Restrict),
    (AttributeFlags::ALIASED, Decoration::Aliased),
    (AttributeFlags::RELAXED, Decoration::RelaxedPrecision),
];

const INTERPOLATIONS: &[(Interpolation, Decoration)] = &[
    (Interpolation::Flat, Decoration::Flat),
    (Interpolation::NoPerspective, Decoration::NoPerspective),
    (Interpolation::PerVertex, Decoration::PerVertexKHR),
];

const SAMPLINGS: &[(Sampling, Decoration)] = &[
    (Sampling::Centroid, Decoration::Centroid),
    (Sampling::Sample, Decoration::Sample),
];

/// What a decoration is for.
#[derive(Clone, Copy)]
enum Target {
    Variable(Word),
    /// A struct, and the position of one member.
    Member(Word, Word),
}

fn capability_for(decoration: Decoration) -> Option<Capability> {
    match decoration {
        Decoration::Patch => Some(Capability::Tessellation),
        Decoration::PerPrimitiveEXT => Some(Capability::MeshShadingEXT),
        Decoration::PerVertexKHR => Some(Capability::FragmentBarycentricKHR),
        Decoration::Sample => Some(Capability::SampleRateShading),
        Decoration::Stream => Some(Capability::GeometryStreams),
        Decoration::XfbBuffer | Decoration::XfbStride => Some(Capability::TransformFeedback),
        Decoration::InputAttachmentIndex => Some(Capability::InputAttachment),
        _ => None,
    }
}

impl Printer<'_> {
    pub(super) fn module_variables(&mut self) {
        let module = self.module;
        let count = module.module_vars().count();
        self.limit(
            "the number of module-scope variables",
            count,
            MAX_MODULE_VARIABLES,
        );
        for var in module.module_vars() {
            if let (Some(inst), Some(pointer)) = (module.def(var), module.pointer(var)) {
                self.module_variable(inst, var, pointer);
            }
        }
    }

    fn module_variable(&mut self, inst: InstId, var: ValueId, pointer: Pointer) {
        let module = self.module;
        self.subject = Some(var.into());
        let initial = self.operand_ids(inst);
        let head = [
            self.variable_type_id(var, pointer),
            self.bind(var),
            self.storage_class(pointer.space),
        ];
        self.declarations
            .push_parts(Spv::Variable, &[&head, &initial]);
        self.require_storage(pointer);
        let array = module.types.as_array(pointer.pointee);
        if array.is_some_and(|array| array.length == Extent::Open) {
            self.require(Capability::RuntimeDescriptorArray);
        }
        self.decorate_access(head[1], pointer);
        self.decorate_attributes(Target::Variable(head[1]), module.attributes(var));
    }

    /// An input or output whose struct is decorated has a type that nothing else does.
    fn variable_type_id(&mut self, var: ValueId, pointer: Pointer) -> Word {
        let attributes = self.module.attributes(var);
        let is_decorated =
            attributes.flags.contains(AttributeFlags::BLOCK) || !attributes.members.is_empty();
        let types = &self.module.types;
        if !is_decorated
            || !matches!(pointer.space, AddressSpace::Input | AddressSpace::Output)
            || types.as_struct(types.innermost(pointer.pointee)).is_none()
        {
            return self.type_id(self.module.ty(var));
        }
        let shape = [
            self.storage_class(pointer.space),
            self.declare_io_block(pointer.pointee, attributes),
        ];
        self.shape_id(Spv::TypePointer, &shape)
    }

    fn declare_io_block(&mut self, ty: TypeId, attributes: &Attributes) -> Word {
        if let Some(array) = self.module.types.as_array(ty) {
            let shape = [
                self.declare_io_block(array.element, attributes),
                self.extent_id(array.length),
            ];
            return self.shape_id(Spv::TypeArray, &shape);
        }
        let id = self.declare_struct(ty);
        if attributes.flags.contains(AttributeFlags::BLOCK) {
            self.decorate(id, Decoration::Block, &[]);
        }
        for (index, member) in (0..).zip(&attributes.members) {
            self.decorate_attributes(Target::Member(id, index), member);
        }
        id
    }

    /// A function's variable is declared at its start, but gets its value each time it is reached.
    pub(super) fn local_variable(&mut self, inst: InstId) {
        let module = self.module;
        let Some(var) = module.result(inst) else {
            return;
        };
        let (ty, id) = (self.type_id(module.ty(var)), self.bind(var));
        let class = self.storage_class(AddressSpace::Function);
        self.locals.push(Spv::Variable, &[ty, id, class]);
        if let Some(pointer) = module.pointer(var) {
            self.require_storage(pointer);
        }
        if module.flags(inst).contains(InstFlags::RELAXED)
            || module
                .attributes(var)
                .flags
                .contains(AttributeFlags::RELAXED)
        {
            self.decorate(id, Decoration::RelaxedPrecision, &[]);
        }
        if let &[initial] = module.operands(inst) {
            let initial = self.id(initial);
            self.code.push(Spv::Store, &[id, initial]);
        }
    }

    fn decorate_access(&mut self, id: Word, pointer: Pointer) {
        let types = &self.module.types;
        let image = types.as_image(types.innermost(pointer.pointee));
        let access = match image
            .filter(|&image| is_storage(image))
            .map(|image| image.usage)
        {
            Some(ImageUsage::Read) => Access::Read,
            Some(ImageUsage::Write) => Access::Write,
            _ if pointer.space == AddressSpace::Storage => pointer.access,
            _ => return,
        };
        match access {
            Access::Read => self.decorate(id, Decoration::NonWritable, &[]),
            Access::Write => self.decorate(id, Decoration::NonReadable, &[]),
            Access::ReadWrite => {}
        }
    }

    /// Writes all attributes but the builtin, whose spelling depends on the stage.
    fn decorate_attributes(&mut self, target: Target, attributes: &Attributes) {
        let binding = attributes.binding;
        for (decoration, number) in [
            (Decoration::Location, attributes.location),
            (Decoration::Component, attributes.component),
            (Decoration::Index, attributes.blend_source),
            (
                Decoration::Stream,
                attributes.stream.filter(|_| self.has_streams),
            ),
            (Decoration::XfbBuffer, attributes.xfb_buffer),
            (Decoration::XfbStride, attributes.xfb_stride),
            (Decoration::Offset, attributes.xfb_offset),
            (Decoration::DescriptorSet, binding.map(|place| place.set)),
            (Decoration::Binding, binding.map(|place| place.binding)),
            (
                Decoration::InputAttachmentIndex,
                attributes.input_attachment,
            ),
        ] {
            if let Some(number) = number {
                self.decorate_target(target, decoration, &[number]);
            }
        }
        if let Some(interpolation) = attributes.interpolation {
            let decoration = self.look_up(INTERPOLATIONS, interpolation);
            self.decorate_target(target, decoration, &[]);
        }
        if let Some(sampling) = attributes.sampling {
            let decoration = self.look_up(SAMPLINGS, sampling);
            self.decorate_target(target, decoration, &[]);
        }
        let mut flags = attributes.flags;
        if self.has_vulkan_model() {
            flags -= AttributeFlags::COHERENT | AttributeFlags::VOLATILE;
        }
        for &(flag, decoration) in FLAGS {
            if flags.contains(flag) {
                self.decorate_target(target, decoration, &[]);
            }
        }
        if attributes.color.is_some() {
            self.refuse("fetching a colour attachment", "use an input attachment");
        }
        if let Some(foreign) = attributes.dialect.first() {
            self.refuse(format!("`{}`", foreign.attribute.name), NO_COUNTERPART);
        }
    }

    fn decorate_target(&mut self, target: Target, decoration: Decoration, operands: &[Word]) {
        if let Some(capability) = capability_for(decoration) {
            self.require(capability);
        }
        match target {
            Target::Variable(id) => self.decorate(id, decoration, operands),
            Target::Member(id, index) => {
                let head = [id, index, decoration as Word];
                self.decorations
                    .push_parts(Spv::MemberDecorate, &[&head, operands]);
            }
        }
    }
}
