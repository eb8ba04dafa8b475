//! Declares types. Several IR types can be one SPIR-V type, which must then be declared once.

use orchil_core_ir::{
    AddressSpace, Array, AttributeFlags, Extent, Major, Module, Scalar, ScalarKind, SideTable,
    Type, TypeId,
};
use rustc_hash::{FxBuildHasher, FxHashMap};
use spirv::{Capability, Decoration, Op as Spv, StorageClass, Word};

use super::requirements::Feature;
use super::{Printer, Words};

const MAX_STRUCT_MEMBERS: usize = 16_383;

/// All that tells one unnamed SPIR-V type from another.
#[derive(PartialEq, Eq, Hash)]
struct Shape {
    op: Spv,
    operands: Words,
    stride: Option<u32>,
}

/// The types that have been declared.
pub(super) struct TypeIds {
    /// Zero for a type that has no id yet.
    by_type: SideTable<TypeId, Word>,
    by_shape: FxHashMap<Shape, Word>,
    /// The structs that are the content of a buffer.
    is_block: SideTable<TypeId, bool>,
    /// Those that are coherent at some address. There is no variable to say so, so their members do.
    is_coherent: SideTable<TypeId, bool>,
}

impl TypeIds {
    pub(super) fn new(module: &Module) -> Self {
        let mut is_block = SideTable::new();
        for pointer in module.module_vars().filter_map(|var| module.pointer(var)) {
            if pointer.space.is_buffer() || module.types.plain(pointer.pointee) != pointer.pointee {
                is_block[module.types.innermost(pointer.pointee)] = true;
            }
        }
        let mut is_coherent = SideTable::new();
        for pointer in module.dereferenced() {
            let (block, flags) = (module.content_ty(pointer), module.attributes(pointer).flags);
            is_block[block] = true;
            is_coherent[block] |= flags.contains(AttributeFlags::COHERENT);
        }
        Self {
            by_type: SideTable::with_len(module.types.count()),
            by_shape: FxHashMap::with_capacity_and_hasher(
                module.types.declared_ids().count(),
                FxBuildHasher,
            ),
            is_block,
            is_coherent,
        }
    }
}

const STORAGE_CLASSES: &[(AddressSpace, StorageClass)] = {
    use {AddressSpace as A, StorageClass as S};
    &[
        (A::Function, S::Function),
        (A::Private, S::Private),
        (A::Workgroup, S::Workgroup),
        (A::Uniform, S::Uniform),
        (A::Storage, S::StorageBuffer),
        (A::PushConstant, S::PushConstant),
        (A::Handle, S::UniformConstant),
        (A::Input, S::Input),
        (A::Output, S::Output),
        (A::Texel, S::Image),
        (A::TaskPayload, S::TaskPayloadWorkgroupEXT),
        (A::RayPayload, S::RayPayloadKHR),
        (A::IncomingRayPayload, S::IncomingRayPayloadKHR),
        (A::CallableData, S::CallableDataKHR),
        (A::IncomingCallableData, S::IncomingCallableDataKHR),
        (A::HitAttribute, S::HitAttributeKHR),
        (A::ShaderRecord, S::ShaderRecordBufferKHR),
        (A::Physical, S::PhysicalStorageBuffer),
    ]
};

impl Printer<'_> {
    /// The id of a type, which is declared with its parts if it is new.
    #[inline]
    pub(super) fn type_id(&mut self, ty: TypeId) -> Word {
        match self.types.by_type[ty] {
            0 => self.first_use(ty),
            id => id,
        }
    }

    #[cold]
    fn first_use(&mut self, ty: TypeId) -> Word {
        let id = self.declare_type(ty);
        self.types.by_type[ty] = id;
        id
    }

    /// The id of a type without a name or decorations, from its instruction.
    pub(super) fn shape_id(&mut self, op: Spv, operands: &[Word]) -> Word {
        self.strided_shape_id(op, operands, None)
    }

    /// The struct that SPIR-V gives where an instruction has two results.
    pub(super) fn pair_type_id(&mut self, first: TypeId, second: TypeId) -> Word {
        let members = [self.type_id(first), self.type_id(second)];
        self.shape_id(Spv::TypeStruct, &members)
    }

    pub(super) fn storage_class(&mut self, space: AddressSpace) -> Word {
        let class = self.look_up(STORAGE_CLASSES, space);
        match class {
            StorageClass::StorageBuffer => self.require(Feature::StorageBufferClass),
            StorageClass::PhysicalStorageBuffer => {
                self.require(Capability::PhysicalStorageBufferAddresses)
            }
            StorageClass::TaskPayloadWorkgroupEXT => self.require(Capability::MeshShadingEXT),
            StorageClass::RayPayloadKHR
            | StorageClass::IncomingRayPayloadKHR
            | StorageClass::CallableDataKHR
            | StorageClass::IncomingCallableDataKHR
            | StorageClass::HitAttributeKHR
            | StorageClass::ShaderRecordBufferKHR => self.require(Capability::RayTracingKHR),
            _ => {}
        }
        class as Word
    }

    pub(super) fn strided_shape_id(
        &mut self,
        op: Spv,
        operands: &[Word],
        stride: Option<u32>,
    ) -> Word {
        let shape = Shape {
            op,
            operands: operands.into(),
            stride,
        };
        if let Some(&id) = self.types.by_shape.get(&shape) {
            return id;
        }
        let id = self.new_type_id(op, operands);
        if let Some(stride) = stride {
            self.decorate(id, Decoration::ArrayStride, &[stride]);
        }
        self.types.by_shape.insert(shape, id);
        id
    }

    /// Declares a type that no other IR type can stand for.
    fn new_type_id(&mut self, op: Spv, operands: &[Word]) -> Word {
        let id = self.new_id();
        self.declarations.push_parts(op, &[&[id], operands]);
        id
    }

    fn declare_type(&mut self, ty: TypeId) -> Word {
        match self.module.types[ty] {
            Type::Void => self.new_type_id(Spv::TypeVoid, &[]),
            Type::Scalar(scalar) => self.declare_scalar(scalar),
            Type::Vector(vector) => {
                let component = self.type_id(TypeId::of(vector.scalar));
                self.new_type_id(Spv::TypeVector, &[component, vector.width.into()])
            }
            Type::Matrix(matrix) if matrix.layout.is_some() => {
                self.type_id(self.module.types.plain(ty))
            }
            Type::Matrix(matrix) => {
                let column = self.type_id(TypeId::vector(matrix.scalar, matrix.rows));
                self.new_type_id(Spv::TypeMatrix, &[column, matrix.columns.into()])
            }
            Type::Array(array) => self.declare_array(array),
            Type::Struct(_) => self.declare_struct(ty),
            Type::Pointer(pointer) => {
                let operands = [
                    self.storage_class(pointer.space),
                    self.type_id(pointer.pointee),
                ];
                self.shape_id(Spv::TypePointer, &operands)
            }
            Type::Image(image) => self.image_type_id(image),
            Type::SampledImage(image) => {
                let image = self.image_type_id(image);
                self.shape_id(Spv::TypeSampledImage, &[image])
            }
            Type::Sampler(_) => self.shape_id(Spv::TypeSampler, &[]),
            Type::AccelerationStructure => {
                self.require_scenes();
                self.shape_id(Spv::TypeAccelerationStructureKHR, &[])
            }
            Type::CooperativeMatrix(matrix) => self.declare_cooperative_matrix(matrix),
            Type::RayQuery => {
                self.require(Capability::RayQueryKHR);
                self.shape_id(Spv::TypeRayQueryKHR, &[])
            }
            _ => {
                self.refuse("a type of another dialect", "lower it to core types first");
                0
            }
        }
    }

    /// Either of two capabilities brings acceleration structures; the stages say which.
    fn require_scenes(&mut self) {
        self.require(
            match self.stages.iter().any(|stage| stage.is_ray_tracing()) {
                true => Capability::RayTracingKHR,
                false => Capability::RayQueryKHR,
            },
        );
    }

    fn declare_scalar(&mut self, scalar: Scalar) -> Word {
        // What a narrow type needs depends on how it is used.
        match scalar {
            Scalar::I64 | Scalar::U64 => self.require(Capability::Int64),
            Scalar::F64 => self.require(Capability::Float64),
            _ => {}
        }
        match scalar.kind() {
            ScalarKind::Bool => self.new_type_id(Spv::TypeBool, &[]),
            ScalarKind::Float => self.new_type_id(Spv::TypeFloat, &[scalar.bits()]),
            _ => self.new_type_id(Spv::TypeInt, &[scalar.bits(), scalar.is_signed().into()]),
        }
    }

    fn declare_array(&mut self, array: Array) -> Word {
        let element = self.type_id(array.element);
        if array.length == Extent::Open {
            return self.strided_shape_id(Spv::TypeRuntimeArray, &[element], array.stride);
        }
        let length = self.extent_id(array.length);
        self.strided_shape_id(Spv::TypeArray, &[element, length], array.stride)
    }

    /// Declares a struct anew. Only [`type_id`](Self::type_id) remembers it.
    pub(super) fn declare_struct(&mut self, ty: TypeId) -> Word {
        let types = &self.module.types;
        let members = types.members(ty);
        self.limit(
            "the number of a struct's members",
            members.len(),
            MAX_STRUCT_MEMBERS,
        );
        let member_ids: Words = members.iter().map(|m| self.type_id(m.ty)).collect();
        let id = self.new_type_id(Spv::TypeStruct, &member_ids);
        if let Some(name) = types.as_struct(ty).and_then(|found| found.name.as_ref()) {
            self.name(id, name);
        }
        if self.types.is_block[ty] {
            self.decorate(id, Decoration::Block, &[]);
        }

        let is_coherent = self.types.is_coherent[ty] && !self.has_vulkan_model();
        for (index, member) in (0..).zip(members) {
            if let Some(name) = &member.name {
                self.names
                    .push_string(Spv::MemberName, &[id, index], name, &[]);
            }
            let mut decorate = |decoration: Decoration, operands: &[Word]| {
                let target = [id, index, decoration as Word];
                self.decorations
                    .push_parts(Spv::MemberDecorate, &[&target, operands]);
            };
            if let Some(offset) = member.offset {
                decorate(Decoration::Offset, &[offset]);
            }
            if is_coherent {
                decorate(Decoration::Coherent, &[]);
            }
            let matrix = types.as_matrix(types.innermost(member.ty));
            if let Some(layout) = matrix.and_then(|matrix| matrix.layout) {
                match layout.major {
                    Major::Column => decorate(Decoration::ColMajor, &[]),
                    Major::Row => decorate(Decoration::RowMajor, &[]),
                }
                decorate(Decoration::MatrixStride, &[layout.stride]);
            }
        }
        id
    }
}
