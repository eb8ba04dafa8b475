//! Finds the resource variables of a module.

use std::collections::HashMap;

use anyhow::{Context, Result, bail};
use orchil::Binding;
use spirv::{Decoration, Dim, ImageFormat, Op, StorageClass};

use crate::binary::{Binary, Instruction};
use crate::lavapipe::job::{
    Channels, DescriptorKind, Dimension, Format, ResourceKind, Scalar, Shape,
};

/// How many elements an unbounded array of descriptors gets.
pub(super) const UNBOUNDED_COUNT: u32 = 4;

/// `OpTypeImage`'s value for an image that is used without a sampler.
const STORAGE: u32 = 2;

pub(super) struct Variable {
    pub(super) id: u32,
    pub(super) slot: Binding,
    pub(super) count: u32,
    pub(super) descriptor: DescriptorKind,
    /// What each element is bound to, unless it is a sampler or the scene of the rays.
    pub(super) resource: Option<ResourceKind>,
}

pub(super) fn variables(binary: &Binary) -> Result<Vec<Variable>> {
    let types = Types::of(binary);
    let mut variables = Vec::new();
    for operands in binary.all(Op::Variable) {
        let (pointer, id, class) = (operands[0], operands[1], operands[2]);
        let Some(binding) = binary.decoration(id, Decoration::Binding) else {
            continue;
        };
        let set = binary
            .decoration(id, Decoration::DescriptorSet)
            .unwrap_or(0);
        let (element, count) = types.without_arrays(types.get(pointer)?.operands[2])?;
        let is_storage = class == StorageClass::StorageBuffer as u32
            || (binary.decoration(element.operands[0], Decoration::BufferBlock)).is_some();
        let (descriptor, resource) = match element.op {
            Op::TypeStruct if is_storage => {
                (DescriptorKind::StorageBuffer, Some(ResourceKind::Buffer))
            }
            Op::TypeStruct => (DescriptorKind::UniformBuffer, Some(ResourceKind::Buffer)),
            Op::TypeSampler => (DescriptorKind::Sampler, None),
            Op::TypeAccelerationStructureKHR => (DescriptorKind::AccelerationStructure, None),
            Op::TypeImage => types.image(element, false)?,
            Op::TypeSampledImage => types.image(types.get(element.operands[1])?, true)?,
            op => bail!("cannot bind a variable of {op:?}"),
        };
        variables.push(Variable {
            id,
            slot: Binding { set, binding },
            count,
            descriptor,
            resource,
        });
    }
    Ok(variables)
}

/// The types and scalar constants of a module, by id.
struct Types<'a>(HashMap<u32, &'a Instruction>);

impl<'a> Types<'a> {
    fn of(binary: &'a Binary) -> Self {
        let id_of = |instruction: &Instruction| match instruction.op {
            Op::Constant | Op::SpecConstant => Some(instruction.operands[1]),
            op => op.is_type().then(|| instruction.operands[0]),
        };
        let instructions = binary.instructions.iter();
        Self(
            instructions
                .filter_map(|each| Some((id_of(each)?, each)))
                .collect(),
        )
    }

    fn get(&self, id: u32) -> Result<&'a Instruction> {
        let found = self.0.get(&id).copied();
        found.with_context(|| format!("%{id} is no type or plain constant"))
    }

    /// The innermost element type, and how many of it there are.
    fn without_arrays(&self, id: u32) -> Result<(&'a Instruction, u32)> {
        let (mut ty, mut count) = (self.get(id)?, 1);
        loop {
            count *= match ty.op {
                Op::TypeArray => self.get(ty.operands[2])?.operands[2],
                Op::TypeRuntimeArray => UNBOUNDED_COUNT,
                _ => return Ok((ty, count)),
            };
            ty = self.get(ty.operands[1])?;
        }
    }

    fn image(
        &self,
        image: &Instruction,
        combined: bool,
    ) -> Result<(DescriptorKind, Option<ResourceKind>)> {
        let [_, texel, dim, _, arrayed, multisampled, usage, format, ..] = image.operands[..]
        else {
            bail!("an image type lacks operands");
        };
        let texel = self.get(texel)?;
        let format = Format {
            scalar: match (texel.op, &texel.operands[..]) {
                (Op::TypeInt, [_, _, 0]) => Scalar::Unsigned,
                (Op::TypeInt, _) => Scalar::Signed,
                _ => Scalar::Float,
            },
            channels: channels(ImageFormat::from_u32(format)),
        };
        let dim = Dim::from_u32(dim).context("an image has an unknown dimension")?;
        if dim == Dim::DimBuffer {
            let descriptor = match usage {
                STORAGE => DescriptorKind::StorageTexelBuffer,
                _ => DescriptorKind::UniformTexelBuffer,
            };
            return Ok((descriptor, Some(ResourceKind::TexelBuffer(format))));
        }
        let shape = Shape {
            dimension: match dim {
                Dim::Dim1D => Dimension::One,
                Dim::Dim3D => Dimension::Three,
                Dim::DimCube => Dimension::Cube,
                _ => Dimension::Two,
            },
            arrayed: arrayed != 0,
            multisampled: multisampled != 0,
        };
        let descriptor = match (dim, usage) {
            (Dim::DimSubpassData, _) => DescriptorKind::InputAttachment(shape),
            (_, STORAGE) => DescriptorKind::StorageImage(shape),
            _ if combined => DescriptorKind::CombinedImageSampler(shape),
            _ => DescriptorKind::SampledImage(shape),
        };
        Ok((descriptor, Some(ResourceKind::Image { shape, format })))
    }
}

fn channels(format: Option<ImageFormat>) -> Channels {
    match format {
        Some(ImageFormat::R32f | ImageFormat::R32i | ImageFormat::R32ui) => Channels::One,
        Some(ImageFormat::Rg32f | ImageFormat::Rg32i | ImageFormat::Rg32ui) => Channels::Two,
        _ => Channels::Four,
    }
}
