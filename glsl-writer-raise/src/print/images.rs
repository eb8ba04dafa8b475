//! Sampling, fetching and storing texels. A function's name lists the options that it takes.

use orchil_core_ir::{
    Dimension, Image, ImageArguments, ImageOperands, ImageUsage, InstId, Op, TypeId, ValueId,
};
use orchil_core_transform::text::{Syntax, no_spelling};

use super::{Printed, Printer};

pub(super) fn asks_residency(op: Op) -> bool {
    (op.image_operands()).is_some_and(|present| present.contains(ImageOperands::RESIDENCY))
}

/// Whether the functions that read an image take a level.
fn takes_level(image: Image) -> bool {
    image.usage == ImageUsage::Sampled
        && !image.multisampled
        && image.dimension != Dimension::Buffer
}

impl Printer<'_> {
    /// The image that an instruction's first operand is or points at.
    fn image_of(&self, inst: InstId) -> Printed<Image> {
        let ty = self.module.content_ty(self.module.operand(inst, 0));
        let image = self.module.types.as_image(ty);
        image.ok_or_else(|| no_spelling(self.module.op(inst)).into())
    }

    fn next_argument(&mut self, value: Option<ValueId>) -> Printed {
        value.map_or(Ok(()), |value| {
            self.code.push(", ");
            self.value(value)
        })
    }

    fn next_signed(&mut self, value: Option<ValueId>) -> Printed {
        value.map_or(Ok(()), |value| {
            self.code.push(", ");
            self.signed(value)
        })
    }

    fn next_level(&mut self, image: Image, level: Option<ValueId>) -> Printed {
        if level.is_none() && takes_level(image) {
            self.code.push(", 0");
        }
        self.next_signed(level.filter(|_| takes_level(image)))
    }

    pub(super) fn image_query(&mut self, inst: InstId) -> Printed {
        let (image, operands) = (self.image_of(inst)?, self.module.operands(inst));
        let is_size = self.module.op(inst) == Op::ImageSize;
        self.code.push(match image.usage {
            ImageUsage::Sampled => "texture",
            _ => "image",
        });
        self.code.push(if is_size { "Size(" } else { "Samples(" });
        self.value(operands[0])?;
        self.next_level(image, operands.get(1).copied())?;
        self.code.push(")");
        Ok(())
    }

    /// Prints the arguments by which an image atomic finds its texel.
    pub(super) fn texel_place(&mut self, pointer: InstId) -> Printed {
        let (image, operands) = (self.image_of(pointer)?, self.module.operands(pointer));
        self.value(operands[0])?;
        self.next_signed(Some(operands[1]))?;
        self.next_signed(image.multisampled.then_some(operands[2]))
    }

    /// GLSL gives a residency code only together with the texel, which needs a variable.
    pub(super) fn residency(&mut self, inst: InstId) -> Printed {
        let (image, op) = (self.image_of(inst)?, self.module.op(inst));
        let width = if image.depth && matches!(op, Op::ImageSample(_)) {
            1
        } else {
            4
        };
        let texel = self.code.names.claim_local("texel");
        self.code.line();
        self.ty(TypeId::vector(image.scalar, width))?;
        self.code.push(" ").push(&texel).push(";\n").line();
        if let Some(code) = self.module.result(inst) {
            self.code.push("uint ").name(code).push(" = ");
        }
        self.code.push("uint(");
        self.texel_access(inst, Some(&texel))?;
        self.code.push(");\n");
        Ok(())
    }

    /// `sparse_texel` names the variable that takes the texel, if the result is a residency code.
    pub(super) fn texel_access(&mut self, inst: InstId, sparse_texel: Option<&str>) -> Printed {
        let (image, op) = (self.image_of(inst)?, self.module.op(inst));
        let arguments = ImageArguments::decode(op, self.module.operands(inst));
        let arguments = arguments.ok_or_else(|| no_spelling(op))?;
        self.access_name(op, image, &arguments);
        self.code.push("(");
        self.value(arguments.image)?;
        if matches!(op, Op::ImageLoad(_) | Op::ImageStore(_)) {
            self.next_signed(Some(arguments.coordinate))?;
            self.next_level(image, arguments.lod)?;
            self.next_signed(arguments.sample)?;
            self.next_argument(arguments.texel)?;
        } else {
            self.sample_position(op, image, &arguments)?;
            self.next_argument(arguments.lod)?;
            self.next_argument(arguments.gradients.map(|both| both.x))?;
            self.next_argument(arguments.gradients.map(|both| both.y))?;
            self.next_signed(arguments.offset)?;
            self.next_argument(arguments.min_lod)?;
        }
        if let Some(texel) = sparse_texel {
            self.code.push(", ").push(texel);
        }
        self.next_argument(arguments.bias)?;
        self.next_signed(arguments.component.filter(|&it| !self.module.is_zero(it)))?;
        self.code.push(")");
        Ok(())
    }

    fn access_name(&mut self, op: Op, image: Image, arguments: &ImageArguments) {
        let [plain, sparse] = match op {
            Op::ImageStore(_) => ["imageStore"; 2],
            Op::ImageLoad(_) if image.usage != ImageUsage::Sampled => {
                ["imageLoad", "sparseImageLoad"]
            }
            Op::ImageLoad(_) => ["texelFetch", "sparseTexelFetch"],
            Op::ImageGather(_) => ["textureGather", "sparseTextureGather"],
            _ if arguments.lod.is_some() => ["textureLod", "sparseTextureLod"],
            _ if arguments.gradients.is_some() => ["textureGrad", "sparseTextureGrad"],
            _ => ["texture", "sparseTexture"],
        };
        let is_clamped = arguments.min_lod.is_some();
        let code = self
            .code
            .push(if arguments.residency { sparse } else { plain });
        code.push(arguments.offset.map_or("", |_| "Offset"));
        code.push(if is_clamped { "Clamp" } else { "" });
        code.push(if is_clamped || arguments.residency {
            "ARB"
        } else {
            ""
        });
    }

    /// Prints the coordinate and the depth reference, which is part of it wherever there is room.
    fn sample_position(&mut self, op: Op, image: Image, arguments: &ImageArguments) -> Printed {
        let width = image.sample_coordinates();
        if arguments.compare.is_none() || width == 4 || matches!(op, Op::ImageGather(_)) {
            self.next_argument(Some(arguments.coordinate))?;
            return self.next_argument(arguments.compare);
        }
        self.code
            .push(if width == 3 { ", vec4(" } else { ", vec3(" });
        self.value(arguments.coordinate)?;
        self.code.push(if width == 1 { ", 0.0" } else { "" });
        self.next_argument(arguments.compare)?;
        self.code.push(")");
        Ok(())
    }
}
