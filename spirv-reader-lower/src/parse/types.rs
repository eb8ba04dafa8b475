//! Type declarations.

use orchil_core_ir::{
    Array, Dimension, Image, ImageUsage, Major, Matrix, MatrixLayout, Member, SamplerKind, Scalar,
    ScalarKind, TexelFormat, Type, TypeId, Types,
};
use smallvec::SmallVec;
use spirv::{Decoration, Dim, ImageFormat, Op, StorageClass};

use super::annotations::{Decorated, MemberAnnotation, MemberFact};
use super::ids::Meaning;
use super::words::{Id, Instruction};
use super::{Parser, addresses, cooperative, refusals};
use crate::error::{Error, Result};
use crate::limits::Limit;

/// A type with the layout that its decorations give it.
#[derive(Clone, Copy)]
pub(super) struct DeclaredType {
    pub ty: TypeId,
    /// The struct that it is, or is an array of.
    pub structure: Option<StructIndex>,
}

orchil_core_type::define_id! {
    pub(super) struct StructIndex;
}

/// What the IR's struct types leave out: the way back to their decorations.
pub(super) struct DeclaredStruct {
    pub id: Id,
    /// For each member, the struct that it is or is an array of.
    pub members: SmallVec<[Option<StructIndex>; 8]>,
    /// The number of members at any depth.
    size: usize,
}

#[derive(Default)]
pub(super) struct Structs(SmallVec<[DeclaredStruct; 4]>);

impl std::ops::Index<StructIndex> for Structs {
    type Output = DeclaredStruct;

    fn index(&self, index: StructIndex) -> &DeclaredStruct {
        &self.0[index.index() - 1]
    }
}

pub(super) fn declare(p: &mut Parser<'_>, instruction: &mut Instruction<'_>) -> Result<()> {
    let id = instruction.id()?;
    // A forward pointer announces an id that is declared again.
    if !matches!(
        p.ids.meaning(id),
        Meaning::Undefined | Meaning::Refused(_) | Meaning::AddressType(None)
    ) {
        return Err(Error::invalid("the id is defined twice"));
    }
    let declared = match instruction.op {
        Op::TypeForwardPointer
            if instruction.peek(0) == Some(StorageClass::PhysicalStorageBuffer as u32) =>
        {
            return addresses::declare_type(p, id, None);
        }
        Op::TypePointer => {
            let class = instruction.enumerant("storage class", StorageClass::from_u32)?;
            let pointee = instruction.id()?;
            if class == StorageClass::PhysicalStorageBuffer {
                return addresses::declare_type(p, id, Some(pointee));
            }
            super::variables::address_space(class)?;
            p.value_type(pointee)?;
            p.variables.has_pointer_strides |= p.is_decorated(id, Decoration::ArrayStride);
            return p.ids.define(id, Meaning::PointerType(class, pointee));
        }
        Op::TypeArray | Op::TypeRuntimeArray => array(p, id, instruction)?,
        Op::TypeStruct => structure(p, id, instruction)?,
        _ => {
            let ty = leaf(p, instruction)?;
            DeclaredType {
                ty: p.b.module.types.intern(ty),
                structure: None,
            }
        }
    };
    Limit::TypeDepth.check(p.b.module.types.depth(declared.ty) as usize)?;
    let plain = p.b.module.types.plain(declared.ty);
    p.ids.define(id, Meaning::Type(declared, plain))
}

/// A type that holds no array or struct.
fn leaf(p: &mut Parser<'_>, instruction: &mut Instruction<'_>) -> Result<Type> {
    Ok(match instruction.op {
        Op::TypeVoid => Type::Void,
        Op::TypeBool => Type::Scalar(Scalar::Bool),
        Op::TypeInt | Op::TypeFloat => Type::Scalar(number(instruction)?),
        Op::TypeVector => {
            let scalar = p.declared_type(instruction.id()?)?.ty.as_scalar();
            let scalar = scalar.ok_or_else(|| Error::invalid("a vector must hold scalars"))?;
            p.b.module.types[TypeId::vector(scalar, dimension(instruction)?)]
        }
        Op::TypeMatrix => {
            let column = p.declared_type(instruction.id()?)?.ty.lanes();
            let column = column
                .filter(|column| column.width > 1 && column.scalar.is_float())
                .ok_or_else(|| Error::invalid("a matrix must hold vectors of floats"))?;
            p.b.module.types[TypeId::matrix(column.scalar, dimension(instruction)?, column.width)]
        }
        Op::TypeImage => Type::Image(image(p, instruction)?),
        Op::TypeSampler => Type::Sampler(SamplerKind::Plain),
        Op::TypeSampledImage => match p.b.module.types[p.declared_type(instruction.id()?)?.ty] {
            // GLSL's `samplerBuffer` has no sampler behind it.
            Type::Image(image) if image.dimension == Dimension::Buffer => Type::Image(image),
            Type::Image(image) => Type::SampledImage(image),
            _ => return Err(Error::invalid("a sampled image must hold an image")),
        },
        Op::TypeAccelerationStructureKHR => Type::AccelerationStructure,
        Op::TypeCooperativeMatrixKHR => cooperative::matrix_type(p, instruction)?,
        Op::TypeRayQueryKHR => Type::RayQuery,
        op => return Err(refusals::opcode(op)),
    })
}

fn number(instruction: &mut Instruction<'_>) -> Result<Scalar> {
    let bits = instruction.word()?;
    let kind = match (instruction.op, instruction.optional_word()) {
        (Op::TypeFloat, None) => ScalarKind::Float,
        (Op::TypeFloat, Some(_)) => return Err(Error::unsupported("bfloat16 and 8-bit floats")),
        (_, Some(0)) => ScalarKind::Unsigned,
        _ => ScalarKind::Signed,
    };
    Scalar::new(kind, bits).ok_or_else(|| Error::unsupported(format!("numbers of {bits} bits")))
}

fn dimension(instruction: &mut Instruction<'_>) -> Result<u8> {
    match instruction.word()? {
        count @ 2..=4 => Ok(count as u8),
        count => Err(Error::unsupported(format!(
            "vectors or matrices of {count} parts"
        ))),
    }
}

/// The declared depth flag is dropped: compilers disagree on it, so lowering infers it from use.
fn image(p: &Parser<'_>, instruction: &mut Instruction<'_>) -> Result<Image> {
    const STORAGE: u32 = 2;
    let scalar = p.declared_type(instruction.id()?)?.ty.as_scalar();
    let scalar = scalar.ok_or_else(|| Error::invalid("an image must hold scalars"))?;
    let dimension = match instruction.enumerant("image dimension", Dim::from_u32)? {
        Dim::Dim1D => Dimension::D1,
        Dim::Dim2D => Dimension::D2,
        Dim::Dim3D => Dimension::D3,
        Dim::DimCube => Dimension::Cube,
        Dim::DimBuffer => Dimension::Buffer,
        Dim::DimSubpassData => Dimension::Subpass,
        other => return Err(refusals::named("images of ", other)),
    };
    let _depth = instruction.word()?;
    Ok(Image {
        arrayed: instruction.word()? != 0,
        multisampled: instruction.word()? != 0,
        usage: match (dimension, instruction.word()?) {
            (Dimension::Subpass, _) => ImageUsage::Read,
            (_, STORAGE) => ImageUsage::ReadWrite,
            _ => ImageUsage::Sampled,
        },
        format: texel_format(instruction.enumerant("image format", ImageFormat::from_u32)?),
        ..Image::new(dimension, scalar)
    })
}

fn texel_format(format: ImageFormat) -> Option<TexelFormat> {
    macro_rules! same_names {
        ($($name:ident)*) => {
            match format {
                ImageFormat::Unknown => None,
                $(ImageFormat::$name => Some(TexelFormat::$name),)*
            }
        };
    }
    same_names! {
        Rgba32f Rgba16f R32f Rgba8 Rgba8Snorm Rg32f Rg16f R11fG11fB10f R16f Rgba16 Rgb10A2 Rg16 Rg8
        R16 R8 Rgba16Snorm Rg16Snorm Rg8Snorm R16Snorm R8Snorm
        Rgba32i Rgba16i Rgba8i R32i Rg32i Rg16i Rg8i R16i R8i R64i
        Rgba32ui Rgba16ui Rgba8ui R32ui Rgb10a2ui Rg32ui Rg16ui Rg8ui R16ui R8ui R64ui
    }
}

/// The type of an element or a member.
fn part(p: &Parser<'_>, id: Id) -> Result<DeclaredType> {
    let declared = p.declared_type(id)?;
    match declared.ty {
        TypeId::VOID => Err(Error::invalid("an array or a struct cannot hold void")),
        _ => Ok(declared),
    }
}

fn array(p: &mut Parser<'_>, id: Id, instruction: &mut Instruction<'_>) -> Result<DeclaredType> {
    let element = part(p, instruction.id()?)?;
    let length = match instruction.op {
        Op::TypeArray => p.extent(p.defined_value(instruction.id()?)?)?,
        _ => orchil_core_ir::Extent::Open,
    };
    let array = Array {
        element: element.ty,
        length,
        stride: p.decoration(id, Decoration::ArrayStride),
    };
    Ok(DeclaredType {
        ty: p.b.module.types.intern(Type::Array(array)),
        structure: element.structure,
    })
}

#[inline(never)]
fn structure(
    p: &mut Parser<'_>,
    id: Id,
    instruction: &mut Instruction<'_>,
) -> Result<DeclaredType> {
    let count = instruction.operands.len();
    let mut members = Vec::with_capacity(count);
    let mut declared = DeclaredStruct {
        id,
        members: SmallVec::with_capacity(count),
        size: count,
    };
    for member in instruction.ids() {
        let DeclaredType { ty, structure } = part(p, member)?;
        members.push(Member {
            name: None,
            ty,
            offset: None,
        });
        declared.members.push(structure);
        declared.size += structure.map_or(0, |inner| p.structs[inner].size);
        Limit::TypeSize.check(declared.size)?;
    }
    describe_members(p, id, &mut members)?;

    let name = p.name(id);
    p.structs.0.push(declared);
    Ok(DeclaredType {
        ty: p.b.module.types.structure(name, members),
        structure: Some(StructIndex::at(p.structs.0.len())),
    })
}

/// Gives members their names, offsets and matrix layouts.
fn describe_members(p: &mut Parser<'_>, id: Id, members: &mut [Member]) -> Result<()> {
    let mut strides = SmallVec::<[(usize, u32); 8]>::new();
    let mut row_major = SmallVec::<[usize; 8]>::new();
    for MemberAnnotation {
        member: index,
        fact,
    } in p.member_annotations(id)
    {
        let member = members.get_mut(index).ok_or_else(|| {
            Error::invalid(format!(
                "member {index} is described, but the struct has no such member"
            ))
        })?;
        match fact {
            MemberFact::Name(offset) => {
                let mut instruction = p.words.instruction(offset)?;
                let (_target, _member) = (instruction.id()?, instruction.word()?);
                member.name = instruction.debug_name()?;
            }
            MemberFact::Decorated(Decorated { decoration, value }) => match decoration {
                Decoration::Offset => member.offset = Some(value),
                Decoration::MatrixStride => strides.push((index, value)),
                Decoration::RowMajor => row_major.push(index),
                _ => {}
            },
        }
    }
    row_major.sort_unstable();
    for (index, stride) in strides {
        let major = match row_major.binary_search(&index) {
            Ok(_) => Major::Row,
            Err(_) => Major::Column,
        };
        let layout = Some(MatrixLayout { stride, major });
        let member = &mut members[index];
        member.ty = map_innermost(&mut p.b.module.types, member.ty, |ty| match ty {
            Type::Matrix(matrix) => Type::Matrix(Matrix { layout, ..matrix }),
            other => other,
        });
    }
    Ok(())
}

/// Changes the element of an array of arrays, or any other type itself.
pub(super) fn map_innermost(
    types: &mut Types,
    ty: TypeId,
    change: impl Fn(Type) -> Type,
) -> TypeId {
    let innermost = types.intern(change(types[types.innermost(ty)]));
    types.with_innermost(ty, innermost)
}
