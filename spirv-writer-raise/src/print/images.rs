//! Sampling, fetching, reading, writing and querying images.

use orchil_core_ir::{Image, ImageArguments, ImageUsage, InstId, Op, Scalar, TypeId};
use spirv::{Capability, ImageOperands, Op as Spv};

use super::image_types::is_storage;
use super::{NO_COUNTERPART, Printer, Words};

/// An instruction that gives texels, and its twin that also says whether they were resident.
struct Forms {
    plain: Spv,
    sparse: Option<Spv>,
}

fn forms(op: Op, image: Image, arguments: &ImageArguments) -> Forms {
    use Spv::*;
    let compares = arguments.compare.is_some();
    let is_explicit = arguments.lod.is_some() || arguments.gradients.is_some();
    let (plain, sparse) = match op {
        Op::ImageStore(_) => (ImageWrite, None),
        Op::ImageLoad(_) if image.usage == ImageUsage::Sampled => {
            (ImageFetch, Some(ImageSparseFetch))
        }
        Op::ImageLoad(_) => (ImageRead, Some(ImageSparseRead)),
        Op::ImageGather(_) if compares => (ImageDrefGather, Some(ImageSparseDrefGather)),
        Op::ImageGather(_) => (ImageGather, Some(ImageSparseGather)),
        _ if arguments.project => match (compares, is_explicit) {
            (false, false) => (ImageSampleProjImplicitLod, None),
            (false, true) => (ImageSampleProjExplicitLod, None),
            (true, false) => (ImageSampleProjDrefImplicitLod, None),
            (true, true) => (ImageSampleProjDrefExplicitLod, None),
        },
        _ => match (compares, is_explicit) {
            (false, false) => (ImageSampleImplicitLod, Some(ImageSparseSampleImplicitLod)),
            (false, true) => (ImageSampleExplicitLod, Some(ImageSparseSampleExplicitLod)),
            (true, false) => (
                ImageSampleDrefImplicitLod,
                Some(ImageSparseSampleDrefImplicitLod),
            ),
            (true, true) => (
                ImageSampleDrefExplicitLod,
                Some(ImageSparseSampleDrefExplicitLod),
            ),
        },
    };
    Forms { plain, sparse }
}

impl Printer<'_> {
    /// Writes an op on images, or returns false if the instruction is none.
    pub(super) fn image_op(&mut self, inst: InstId) -> bool {
        let (op, operands) = (self.module.op(inst), self.module.operands(inst));
        if let Some(arguments) = ImageArguments::decode(op, operands)
            && let Some(image) = self.module.types.as_image(self.module.ty(arguments.image))
        {
            self.texel_op(inst, image, &arguments);
            return true;
        }
        let (op, capability) = match op {
            Op::Combine => (Spv::SampledImage, Capability::Shader),
            Op::ImageOf => (Spv::Image, Capability::Shader),
            Op::TexelPointer => (Spv::ImageTexelPointer, Capability::Shader),
            Op::ImageLevels => (Spv::ImageQueryLevels, Capability::ImageQuery),
            Op::ImageSamples => (Spv::ImageQuerySamples, Capability::ImageQuery),
            Op::ImageLod => (Spv::ImageQueryLod, Capability::ImageQuery),
            Op::ImageSize if operands.len() == 1 => (Spv::ImageQuerySize, Capability::ImageQuery),
            Op::ImageSize => (Spv::ImageQuerySizeLod, Capability::ImageQuery),
            Op::TexelsResident => (Spv::ImageSparseTexelsResident, Capability::SparseResidency),
            _ => return false,
        };
        self.require(capability);
        self.direct(inst, op);
        true
    }

    fn texel_op(&mut self, inst: InstId, image: Image, arguments: &ImageArguments) {
        let op = self.module.op(inst);
        self.require_texel_op(op, image, arguments);
        let mut operands = self.ids(&[arguments.image, arguments.coordinate]);
        let third = arguments
            .texel
            .or(arguments.compare)
            .or(arguments.component);
        operands.extend(third.map(|value| self.id(value)));
        operands.extend(self.optional_operands(inst, arguments));

        let Forms { plain, sparse } = forms(op, image, arguments);
        if !arguments.residency {
            return self.emit(inst, plain, &operands);
        }
        let Some(sparse) = sparse else {
            return self.refuse("the residency of a projected sample", NO_COUNTERPART);
        };
        let is_one_channel = matches!(op, Op::ImageSample(_)) && arguments.compare.is_some();
        let texel = TypeId::vector(image.scalar, if is_one_channel { 1 } else { 4 });
        self.require(Capability::SparseResidency);
        self.emit_member(inst, sparse, &operands, [TypeId::of(Scalar::U32), texel], 0);
    }

    /// The mask of optional operands, and those operands, or nothing if there are none.
    fn optional_operands(&mut self, inst: InstId, arguments: &ImageArguments) -> Words {
        let offset = match arguments.offset {
            Some(offset) if !self.is_fixed(offset) => ImageOperands::OFFSET,
            _ => ImageOperands::CONST_OFFSET,
        };
        let mut mask = ImageOperands::empty();
        let mut words = Words::new();
        for (flag, value) in [
            (ImageOperands::BIAS, arguments.bias),
            (ImageOperands::LOD, arguments.lod),
            (ImageOperands::GRAD, arguments.gradients.map(|both| both.x)),
            (ImageOperands::GRAD, arguments.gradients.map(|both| both.y)),
            (offset, arguments.offset),
            (ImageOperands::CONST_OFFSETS, arguments.offsets),
            (ImageOperands::SAMPLE, arguments.sample),
            (ImageOperands::MIN_LOD, arguments.min_lod),
        ] {
            if let Some(value) = value {
                mask |= flag;
                words.push(self.id(value));
            }
        }
        if mask.intersects(ImageOperands::OFFSET | ImageOperands::CONST_OFFSETS) {
            self.require(Capability::ImageGatherExtended);
        }
        if mask.contains(ImageOperands::MIN_LOD) {
            self.require(Capability::MinLod);
        }
        if self
            .module
            .types
            .as_image(self.module.ty(arguments.image))
            .is_some_and(is_storage)
        {
            let promise = self.promise(inst);
            let coherent = match promise.is_write {
                true => ImageOperands::MAKE_TEXEL_AVAILABLE,
                false => ImageOperands::MAKE_TEXEL_VISIBLE,
            };
            mask.set(
                coherent | ImageOperands::NON_PRIVATE_TEXEL,
                promise.scope.is_some(),
            );
            mask.set(ImageOperands::VOLATILE_TEXEL, promise.is_volatile);
            words.extend(promise.scope);
        }
        if !mask.is_empty() {
            words.insert(0, mask.bits());
        }
        words
    }

    fn require_texel_op(&mut self, op: Op, image: Image, arguments: &ImageArguments) {
        if matches!(op, Op::ImageGather(_)) && arguments.bias.or(arguments.lod).is_some() {
            self.require(Capability::ImageGatherBiasLodAMD);
        }
        if is_storage(image) && arguments.lod.is_some() {
            self.require(Capability::ImageReadWriteLodAMD);
        }
        if is_storage(image) && image.format.is_none() {
            self.require(match op {
                Op::ImageStore(_) => Capability::StorageImageWriteWithoutFormat,
                _ => Capability::StorageImageReadWithoutFormat,
            });
        }
    }
}
