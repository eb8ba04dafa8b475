//! Turns image ops into the member functions of Metal's textures.
//!
//! ```text
//! %s = combine %layers, %sampler           %layer:u32 = convert (max (round_even %uv.z), 0.0f)
//! %c = image_sample lod %s, %uv, 2.0f      %c = msl.sample %layers, %sampler, %uv.xy, %layer, (msl.level 2.0f)
//! ```

mod queries;

use orchil_core_ir::{
    Blame, Builder, DialectOp, Dimension, Image, ImageArguments, ImageUsage, InstId, Module, Op,
    Opcode, Scalar, Type, TypeId, ValueId,
};
use orchil_core_transform::Error;
use smallvec::SmallVec;

use super::casts::with_scalar;
use super::needs::Needs;
use crate::dialect as msl;
use crate::target::{Since, Version};

/// The arguments of a member function.
pub(super) type Arguments = SmallVec<[ValueId; 8]>;

const IMAGE_OPS: &[Opcode] = &[
    Opcode::ImageSample,
    Opcode::ImageGather,
    Opcode::ImageLoad,
    Opcode::ImageStore,
    Opcode::ImageSize,
    Opcode::ImageLevels,
    Opcode::ImageSamples,
    Opcode::ImageLod,
    Opcode::TexelsResident,
];

const COMPARISON_AT_ANY_LEVEL: Since = Since::new(Version::V2_3, Version::V2_1);

pub(super) fn run(module: &mut Module, needs: &mut Needs) -> Result<(), Error> {
    let writes_images = module.has(Opcode::ImageStore);
    for inst in module.find_codes(IMAGE_OPS) {
        replace(module, inst, needs, writes_images).at(module, inst)?;
    }
    Ok(())
}

fn replace(
    module: &mut Module,
    inst: InstId,
    needs: &mut Needs,
    writes_images: bool,
) -> Result<(), Error> {
    let (op, first) = (module.op(inst), module.operand(inst, 0));
    let b = &mut Builder::replacing(module, inst);
    let Some(image) = b.module.types.as_image(b.ty(first)) else {
        let is_resident = b.ne(first, 0u32);
        module.replace_inst(inst, is_resident);
        return Ok(());
    };
    let mut call = Call {
        arguments: split_handles(b, first)?,
        image,
    };
    let result = match (op, ImageArguments::decode(op, b.module.operands(inst))) {
        (Op::ImageSample(_), Some(source)) => call.sample(b, &source, needs)?,
        (Op::ImageGather(_), Some(source)) => call.gather(b, &source)?,
        (Op::ImageLoad(_), Some(source)) => call.read(b, &source, writes_images)?,
        (_, Some(source)) => {
            call.write(b, &source)?;
            module.destroy(inst);
            return Ok(());
        }
        _ => queries::answer(b, inst, image, call.arguments),
    };
    module.replace_inst(inst, result);
    Ok(())
}

/// The texture and, for a sampled image, the sampler.
fn split_handles(b: &Builder<'_>, value: ValueId) -> Result<Arguments, Error> {
    match (b.module.types[b.ty(value)], b.module.def(value)) {
        (Type::Image(_), _) => Ok(Arguments::from_slice(&[value])),
        (_, Some(inst)) if b.module.op(inst) == Op::Combine => Ok(b.module.operands_vec(inst)),
        _ => Err(Error::unsupported(
            "a sampled image whose image and sampler are not known",
            "combine them where they are used",
        )),
    }
}

/// Some components of a value, with the given scalar type.
fn components(
    b: &mut Builder<'_>,
    value: ValueId,
    range: std::ops::Range<u8>,
    scalar: Scalar,
) -> ValueId {
    let part = b.swizzle(value, &[0, 1, 2, 3][range.start.into()..range.end.into()]);
    with_scalar(b, part, scalar)
}

/// The arguments that name one texel: its position, then any face and layer.
pub(super) fn texel_address(b: &mut Builder<'_>, image: Image, coordinate: ValueId) -> Arguments {
    let is_cube = image.dimension == Dimension::Cube;
    let axes = if is_cube { 2 } else { image.axes() };
    let mut address = Arguments::from_slice(&[components(b, coordinate, 0..axes, Scalar::U32)]);
    if is_cube || image.arrayed {
        let layer = components(b, coordinate, axes..axes + 1, Scalar::U32);
        match is_cube && image.arrayed {
            true => address.extend([b.rem(layer, 6u32), b.div(layer, 6u32)]),
            false => address.push(layer),
        }
    }
    address
}

/// A call of a member function, as it is being put together.
struct Call {
    /// The texture comes first.
    arguments: Arguments,
    image: Image,
}

impl Call {
    /// Metal's 1D textures have one level, and take neither a level nor an offset.
    fn is_1d(&self) -> bool {
        self.image.dimension == Dimension::D1
    }

    fn option(&mut self, b: &mut Builder<'_>, op: &'static DialectOp, values: &[ValueId]) {
        let float = |&value: &ValueId| with_scalar(b, value, Scalar::F32);
        let values: Arguments = values.iter().map(float).collect();
        self.arguments.push(b.op(Op::Dialect(op), &values));
    }

    /// Adds the position, the layer and the depth reference.
    fn locate(&mut self, b: &mut Builder<'_>, source: &ImageArguments) -> Result<(), Error> {
        let axes = self.image.axes();
        let mut position = components(b, source.coordinate, 0..axes, Scalar::F32);
        if let (true, Some(offset)) = (self.is_1d(), source.offset) {
            let width = b.typed(
                Op::Dialect(&msl::GET_WIDTH),
                TypeId::U32,
                &self.arguments[..1],
            );
            let offset = with_scalar(b, offset, Scalar::I32);
            let (offset, width) = (
                b.convert(TypeId::F32, offset),
                b.convert(TypeId::F32, width),
            );
            let shift = b.div(offset, width);
            position = b.add(position, shift);
        }
        self.arguments.push(position);
        if self.image.arrayed {
            let layer = components(b, source.coordinate, axes..axes + 1, Scalar::F32);
            let nearest = b.round_even(layer);
            let clamped = b.max(nearest, 0f32);
            self.arguments.push(b.convert(TypeId::U32, clamped));
        }
        if let Some(reference) = source.compare {
            if !self.image.depth || !matches!(self.image.dimension, Dimension::D2 | Dimension::Cube)
            {
                let feature = "a depth comparison on a 1D or 3D image";
                return Err(Error::unsupported(
                    feature,
                    "Metal's depth textures are 2D or cubes",
                ));
            }
            self.arguments.push(with_scalar(b, reference, Scalar::F32));
        }
        Ok(())
    }

    fn sample(
        &mut self,
        b: &mut Builder<'_>,
        source: &ImageArguments,
        needs: &mut Needs,
    ) -> Result<ValueId, Error> {
        self.locate(b, source)?;
        if !self.is_1d() {
            self.choose_level(b, source);
            let offset = source.offset.map(|it| with_scalar(b, it, Scalar::I32));
            self.arguments.extend(offset);
        }
        if source.compare.is_none() {
            return Ok(self.finish(
                b,
                source,
                [&msl::SAMPLE, &msl::SPARSE_SAMPLE],
                self.image.depth,
            ));
        }
        let ops = [&msl::SAMPLE_COMPARE, &msl::SPARSE_SAMPLE_COMPARE];
        let result = self.finish(b, source, ops, true);
        let leaves_base = source.lod.is_some_and(|lod| !b.module.is_zero(lod));
        if leaves_base || source.bias.is_some() || source.gradients.is_some() {
            let feature = "a depth comparison with a level, bias or gradients";
            needs.note(COMPARISON_AT_ANY_LEVEL, feature, result);
        }
        Ok(result)
    }

    fn choose_level(&mut self, b: &mut Builder<'_>, source: &ImageArguments) {
        if let Some(bias) = source.bias {
            self.option(b, &msl::BIAS, &[bias]);
        }
        if let Some(gradients) = source.gradients {
            let op = match self.image.dimension {
                Dimension::Cube => &msl::GRADIENT_CUBE,
                Dimension::D3 => &msl::GRADIENT_3D,
                _ => &msl::GRADIENT_2D,
            };
            self.option(b, op, &[gradients.x, gradients.y]);
        }
        match (source.lod, source.min_lod) {
            (Some(lod), Some(least)) => {
                let (lod, least) = (
                    with_scalar(b, lod, Scalar::F32),
                    with_scalar(b, least, Scalar::F32),
                );
                let level = b.max(lod, least);
                self.option(b, &msl::LEVEL, &[level]);
            }
            (Some(lod), None) => self.option(b, &msl::LEVEL, &[lod]),
            (None, Some(least)) => self.option(b, &msl::MIN_LOD_CLAMP, &[least]),
            (None, None) => {}
        }
    }

    fn gather(&mut self, b: &mut Builder<'_>, source: &ImageArguments) -> Result<ValueId, Error> {
        if source.bias.is_some() || source.lod.is_some() {
            let feature = "a gather with a level or bias";
            return Err(Error::unsupported(
                feature,
                "Metal gathers from level 0 only",
            ));
        }
        let channel = match source.component.map(|it| b.module.constant_u32(it)) {
            None => 0,
            Some(Some(channel @ 0..4)) => channel,
            Some(_) => {
                let feature = "a gather whose channel is no constant from 0 to 3";
                return Err(Error::unsupported(
                    feature,
                    "fix the specialization constant",
                ));
            }
        };
        if self.image.depth && channel != 0 && !source.residency {
            // A depth reads as (depth, 0, 0, 1).
            let ty = TypeId::vector(self.image.scalar, 4);
            return Ok(b.module.number(ty, f64::from(channel == 3)));
        }
        self.locate(b, source)?;
        let names_channel = channel != 0 && !self.image.depth;
        let needs_offset = names_channel && self.image.dimension == Dimension::D2;
        let zero = needs_offset.then(|| b.module.zero(TypeId::vector(Scalar::I32, 2)));
        let offset = source.offset.map(|it| with_scalar(b, it, Scalar::I32));
        self.arguments.extend(offset.or(zero));
        if names_channel {
            let channel = b.value(channel);
            self.arguments
                .push(b.op(Op::Dialect(&msl::COMPONENT), &[channel]));
        }
        let ops = match source.compare {
            Some(_) => [&msl::GATHER_COMPARE, &msl::SPARSE_GATHER_COMPARE],
            None => [&msl::GATHER, &msl::SPARSE_GATHER],
        };
        Ok(self.finish(b, source, ops, false))
    }

    /// Adds the texel's address, and its level or sample.
    fn address(&mut self, b: &mut Builder<'_>, source: &ImageArguments) {
        let mut address = texel_address(b, self.image, source.coordinate);
        if let Some(offset) = source.offset {
            let offset = with_scalar(b, offset, Scalar::I32);
            let offset = with_scalar(b, offset, Scalar::U32);
            address[0] = b.add(address[0], offset);
        }
        self.arguments.extend(address);
        let has_levels = self.image.axes() > 1;
        let level = source
            .lod
            .filter(|&lod| has_levels && !b.module.is_zero(lod));
        let last = source.sample.or(level);
        self.arguments
            .extend(last.map(|it| with_scalar(b, it, Scalar::U32)));
    }

    fn read(
        &mut self,
        b: &mut Builder<'_>,
        source: &ImageArguments,
        writes_images: bool,
    ) -> Result<ValueId, Error> {
        let is_writable = self.image.usage == ImageUsage::ReadWrite;
        if source.residency && (is_writable || self.image.dimension == Dimension::Buffer) {
            let feature = "a residency query on a writable image or a texel buffer";
            return Err(Error::unsupported(
                feature,
                "Metal's sparse textures are read-only",
            ));
        }
        // Without a fence, a thread need not see its own writes.
        if is_writable && writes_images {
            b.effect(Op::Dialect(&msl::FENCE), &self.arguments);
        }
        self.address(b, source);
        Ok(self.finish(b, source, [&msl::READ, &msl::SPARSE_READ], self.image.depth))
    }

    fn write(&mut self, b: &mut Builder<'_>, source: &ImageArguments) -> Result<(), Error> {
        if self.image.multisampled {
            let feature = "a write to a multisampled image";
            return Err(Error::unsupported(feature, "Metal can only read those"));
        }
        self.arguments.extend(source.texel);
        self.address(b, source);
        b.effect(Op::Dialect(&msl::WRITE), &self.arguments);
        Ok(())
    }

    /// Makes the plain or the sparse call, and gives its result the source's type.
    fn finish(
        &self,
        b: &mut Builder<'_>,
        source: &ImageArguments,
        [plain, sparse]: [&'static DialectOp; 2],
        gives_scalar: bool,
    ) -> ValueId {
        if source.residency {
            let ty = b
                .module
                .types
                .intern(Type::Dialect(&msl::SPARSE_COLOR, None));
            let color = b.typed(Op::Dialect(sparse), ty, &self.arguments);
            let is_resident = b.op(Op::Dialect(&msl::RESIDENT), &[color]);
            return b.select(is_resident, 1u32, 0u32);
        }
        let scalar = if self.image.depth {
            Scalar::F32
        } else {
            self.image.scalar
        };
        let ty = TypeId::vector(scalar, if gives_scalar { 1 } else { 4 });
        let mut result = b.typed(Op::Dialect(plain), ty, &self.arguments);
        if gives_scalar && source.compare.is_none() {
            let parts = [result, b.value(0f32), b.value(0f32), b.value(1f32)];
            result = b.construct(TypeId::vector(scalar, 4), &parts);
        }
        // A 64-bit texel has one channel, and Metal does not define the others.
        if scalar == Scalar::U64 {
            let [zero, one] = [0, 1].map(|bits| b.module.scalar_constant(scalar, bits));
            let parts = [b.swizzle(result, &[0]), zero, zero, one];
            result = b.construct(ty, &parts);
        }
        b.convert(b.ty(result).with_scalar(self.image.scalar), result)
    }
}
