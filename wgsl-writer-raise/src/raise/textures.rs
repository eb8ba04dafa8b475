//! Turns image ops into calls of WGSL's texture functions.
//!
//! ```text
//! %1 = combine %image, %sampler
//! %c = image_sample<lod> %1, %uvw, %level    =>    %c = wgsl.textureSampleLevel %image, %sampler,
//!                                                          %uvw.xy, (convert (round %uvw.z)), %level
//! ```

use orchil_core_ir::eval::Lanes;
use orchil_core_ir::{
    Blame, Builder, DialectOp, Effects, Image, ImageArguments, ImageUsage, InstId, Module, Op,
    Opcode, Scalar, Stage, TypeId, ValueId,
};
use orchil_core_transform::Error;
use smallvec::{SmallVec, smallvec};

use super::check_source::{derivative_outside_fragments, stage};
use crate::dialect as wgsl;

type Arguments = SmallVec<[ValueId; 8]>;

/// The offsets that WGSL takes, in texels.
const OFFSETS: std::ops::RangeInclusive<i128> = -8..=7;

pub(super) fn run(module: &mut Module) -> Result<(), Error> {
    use Opcode::{ImageGather, ImageLevels, ImageLoad, ImageSample, ImageSize, ImageStore};
    let opcodes = [
        ImageSample,
        ImageGather,
        ImageLoad,
        ImageStore,
        ImageSize,
        ImageLevels,
    ];
    for inst in module.find_codes(&opcodes) {
        rewrite(module, inst).at(module, inst)?;
    }
    Ok(())
}

fn rewrite(module: &mut Module, inst: InstId) -> Result<(), Error> {
    let (op, operands) = (module.op(inst), module.operands_vec(inst));
    let Some(image) = module.types.as_image(module.ty(operands[0])) else {
        return Ok(());
    };
    let combine = (module.def(operands[0])).filter(|&it| module.op(it) == Op::Combine);
    let handles = combine.map_or(smallvec![operands[0]], |it| module.operands_vec(it));
    let mut texture = Texture {
        b: Builder::replacing(module, inst),
        image,
        handles,
    };
    let result = match (op, ImageArguments::decode(op, &operands)) {
        (_, Some(arguments)) if arguments.residency || arguments.min_lod.is_some() => {
            let feature = "a residency code or a least level of detail";
            let advice = "WebGPU has no sparse textures, and clamps the level only in samplers";
            return Err(Error::unsupported(feature, advice));
        }
        (Op::ImageSample(_), Some(arguments)) => Some(texture.sample(&arguments)?),
        (Op::ImageGather(_), Some(arguments)) => Some(texture.gather(arguments)?),
        (_, Some(ImageArguments { lod: Some(lod), .. }))
            if image.usage != ImageUsage::Sampled && !texture.b.module.is_zero(lod) =>
        {
            let feature = "a level of a storage image other than 0";
            return Err(Error::unsupported(feature, "bind a view of that level"));
        }
        (_, Some(arguments)) => texture.load_or_store(&arguments),
        (Op::ImageSize, _) => Some(texture.size(operands.get(1).copied())),
        _ if image.usage == ImageUsage::Sampled => return Ok(()),
        _ => Some(texture.b.value(1u32)),
    };
    match result {
        Some(value) => module.replace_inst(inst, value),
        None => module.destroy(inst),
    }
    Ok(())
}

struct Texture<'m> {
    b: Builder<'m>,
    image: Image,
    /// The texture, and the sampler if there is one.
    handles: Arguments,
}

impl Texture<'_> {
    fn float(&mut self, value: ValueId) -> ValueId {
        self.b
            .convert(self.b.ty(value).with_scalar(Scalar::F32), value)
    }

    /// The handles, the position within a layer, and the layer if there are several.
    fn start(&mut self, coordinate: ValueId) -> Arguments {
        let axes = self.image.axes();
        let mut arguments = self.handles.clone();
        let position = self.b.swizzle(coordinate, &[0, 1, 2][..axes.into()]);
        let is_filtered = self.handles.len() > 1;
        arguments.push(if is_filtered {
            self.float(position)
        } else {
            position
        });
        if self.image.arrayed {
            let layer = self.b.swizzle(coordinate, &[axes]);
            arguments.push(if is_filtered {
                self.nearest(layer)
            } else {
                layer
            });
        }
        arguments
    }

    fn nearest(&mut self, number: ValueId) -> ValueId {
        let whole = self.b.round_even(number);
        self.b.convert(TypeId::I32, whole)
    }

    /// An offset as a constant of the type that WGSL takes, if it is one that WGSL allows.
    fn constant_offset(&mut self, offset: ValueId) -> Option<ValueId> {
        let given = self.b.module.constant_value(offset)?.lanes()?;
        let signed = Lanes::from_bits(Scalar::I32, given.width(), |lane| given.bits(lane));
        (signed
            .indices()
            .all(|lane| OFFSETS.contains(&signed.integer(lane))))
        .then(|| self.b.module.value_constant(signed.ty(), &signed.into()))?
    }

    /// Calls a function that gives a texel. A depth has only the first of the four channels.
    fn texel(&mut self, function: &'static DialectOp, arguments: &[ValueId]) -> ValueId {
        let (b, ty) = (&mut self.b, TypeId::vector(self.image.scalar, 4));
        if !self.image.depth {
            return b.typed(Op::Dialect(function), ty, arguments);
        }
        let depth = b.typed(Op::Dialect(function), TypeId::F32, arguments);
        let (zero, one) = (b.value(0.0), b.value(1.0));
        b.construct(ty, &[depth, zero, zero, one])
    }

    fn sample(&mut self, given: &ImageArguments) -> Result<ValueId, Error> {
        if !self.image.scalar.is_float() {
            let feature = "sampling an integer image";
            return Err(Error::unsupported(
                feature,
                "WGSL can only load or gather its texels",
            ));
        }
        let mut arguments = self.start(given.coordinate);
        let function = match given.compare {
            Some(reference) => {
                arguments.push(self.float(reference));
                self.comparison(given)?
            }
            None => self.level(given, &mut arguments)?,
        };
        if function.info.effects == Effects::CONVERGENT
            && stage(self.b.module) != Some(Stage::Fragment)
        {
            return Err(derivative_outside_fragments());
        }
        if let Some(offset) = given.offset.filter(|&it| !self.b.module.is_zero(it)) {
            arguments.push(self.constant_offset(offset).ok_or_else(|| {
                let feature = "a sampling offset that is no constant from -8 to 7";
                Error::unsupported(feature, "add it to the coordinate")
            })?);
        }
        Ok(match given.compare {
            Some(_) => self.b.typed(Op::Dialect(function), TypeId::F32, &arguments),
            None => self.texel(function, &arguments),
        })
    }

    fn comparison(&self, given: &ImageArguments) -> Result<&'static DialectOp, Error> {
        let gradients = given.gradients.map(|both| [both.x, both.y]);
        let all = given.lod.into_iter().chain(given.bias);
        let mut all = all.chain(gradients.into_iter().flatten());
        if !all.all(|value| self.b.module.is_zero(value)) {
            return Err(Error::unsupported(
                "a depth comparison with a bias, with gradients or at a level other than 0",
                "WGSL compares only at the implicit level or at level 0",
            ));
        }
        Ok(match given.lod.is_some() || gradients.is_some() {
            true => &wgsl::SAMPLE_COMPARE_LEVEL,
            false => &wgsl::SAMPLE_COMPARE,
        })
    }

    /// Adds the arguments that choose the level of detail, and gives the function that takes them.
    fn level(
        &mut self,
        given: &ImageArguments,
        arguments: &mut Arguments,
    ) -> Result<&'static DialectOp, Error> {
        if self.image.depth && (given.bias.is_some() || given.gradients.is_some()) {
            return Err(Error::unsupported(
                "a bias or gradients on an image that is also compared",
                "bind the image a second time for the plain samples",
            ));
        }
        Ok(if let Some(lod) = given.lod {
            // Depth textures are not filtered, so their level is a whole number.
            arguments.push(if self.image.depth {
                self.nearest(lod)
            } else {
                self.float(lod)
            });
            &wgsl::SAMPLE_LEVEL
        } else if let Some(bias) = given.bias {
            arguments.push(self.float(bias));
            &wgsl::SAMPLE_BIAS
        } else if let Some(gradients) = given.gradients {
            arguments.extend([gradients.x, gradients.y].map(|it| self.float(it)));
            &wgsl::SAMPLE_GRAD
        } else {
            &wgsl::SAMPLE
        })
    }

    fn gather(&mut self, given: ImageArguments) -> Result<ValueId, Error> {
        let ty = TypeId::vector(self.image.scalar, 4);
        let channel = given
            .component
            .map_or(Some(0), |it| self.b.module.constant_u32(it));
        let (Some(channel @ 0..4), None, None) = (channel, given.lod, given.bias) else {
            return Err(Error::unsupported(
                "a gather at a chosen level, or of a channel that is no constant from 0 to 3",
                "load the four texels",
            ));
        };
        if self.image.depth && channel > 0 {
            return Ok(self.b.module.number(ty, f64::from(channel / 3)));
        }
        let mut arguments = self.start(given.coordinate);
        arguments.extend(given.compare.map(|reference| self.float(reference)));
        if let Some(offset) = given.offset {
            match self.constant_offset(offset) {
                Some(offset) => arguments.push(offset),
                None => arguments[2] = self.moved(arguments[2], offset),
            }
        }
        if !self.image.depth {
            arguments.insert(0, self.b.value(channel as i32));
        }
        let function = given
            .compare
            .map_or(&wgsl::GATHER, |_| &wgsl::GATHER_COMPARE);
        Ok(self.b.typed(Op::Dialect(function), ty, &arguments))
    }

    /// A position that is moved by some texels of level 0, which is where a gather reads.
    fn moved(&mut self, position: ValueId, offset: ValueId) -> ValueId {
        let size = self.dimensions(None);
        let offset = self
            .b
            .bitcast(self.b.ty(offset).with_scalar(Scalar::I32), offset);
        let (offset, size) = (self.float(offset), self.float(size));
        let step = self.b.div(offset, size);
        self.b.add(position, step)
    }

    fn load_or_store(&mut self, given: &ImageArguments) -> Option<ValueId> {
        let mut arguments = self.start(given.coordinate);
        if let Some(offset) = given.offset {
            let offset = self.b.bitcast(self.b.ty(arguments[1]), offset);
            arguments[1] = self.b.add(arguments[1], offset);
        }
        if let Some(texel) = given.texel {
            arguments.push(texel);
            self.b.effect(Op::Dialect(&wgsl::STORE), &arguments);
            return None;
        }
        if self.image.usage == ImageUsage::Sampled {
            arguments.push(
                given
                    .sample
                    .or(given.lod)
                    .unwrap_or_else(|| self.b.value(0)),
            );
        }
        Some(self.texel(&wgsl::LOAD, &arguments))
    }

    fn dimensions(&mut self, level: Option<ValueId>) -> ValueId {
        let has_levels = self.image.usage == ImageUsage::Sampled;
        let mut arguments: Arguments = smallvec![self.handles[0]];
        arguments.extend(level.filter(|&it| has_levels && !self.b.module.is_zero(it)));
        let width = self.image.size_components() - u8::from(self.image.arrayed);
        let ty = TypeId::vector(Scalar::U32, width);
        self.b.typed(Op::Dialect(&wgsl::DIMENSIONS), ty, &arguments)
    }

    fn size(&mut self, level: Option<ValueId>) -> ValueId {
        let size = self.dimensions(level);
        if !self.image.arrayed {
            return size;
        }
        let layers = (self.b).typed(Op::Dialect(&wgsl::NUM_LAYERS), TypeId::U32, &self.handles);
        (self.b).construct(TypeId::vector(Scalar::U32, 3), &[size, layers])
    }
}
