//! Turns sampling, gathering, loads and stores of texels into the methods of HLSL's textures.
//!
//! ```text
//! %1 = combine %image, %sampler
//! %2 = image_sample<lod> %1, %uv, %lod   =>   %2 = hlsl.method_SampleLevel %image, %sampler, %uv, %lod
//! ```

use orchil_core_ir::{
    AttributeFlags, Blame, Builder, Dimension, Image, ImageArguments, ImageUsage, InstFlags,
    InstId, Module, Op, Opcode, Scalar, TypeId, ValueId,
};
use orchil_core_transform::Error;
use smallvec::{SmallVec, smallvec};

use super::integers::integer_as;
use crate::dialect::{self, Intrinsic, Texel, call, perform};

type Operands = SmallVec<[ValueId; 10]>;

const LANES: [u8; 4] = [0, 1, 2, 3];
static GATHERS: [&Intrinsic; 4] = [
    &dialect::GATHER_RED,
    &dialect::GATHER_GREEN,
    &dialect::GATHER_BLUE,
    &dialect::GATHER_ALPHA,
];

pub(super) fn run(module: &mut Module) -> Result<(), Error> {
    use Opcode::{ImageGather, ImageLoad, ImageSample, ImageStore};
    for inst in module.find_codes(&[ImageSample, ImageGather, ImageLoad, ImageStore]) {
        replace(module, inst).at(module, inst)?;
    }
    Ok(())
}

/// The texture and the sampler that a sampled image was made from.
pub(super) fn texture_and_sampler(module: &Module, sampled: ValueId) -> Result<Operands, Error> {
    match module
        .def(sampled)
        .filter(|&inst| module.op(inst) == Op::Combine)
    {
        Some(combine) => Ok(module.operands(combine).into()),
        None => Err(Error::unsupported(
            "a sampled image that is chosen at run time",
            "index an array of images instead",
        )
        .at(module, sampled)),
    }
}

/// Makes the variable behind an image `globallycoherent`.
pub(super) fn make_coherent(module: &mut Module, image: ValueId) {
    let load = module
        .def(module.root_of(image))
        .filter(|&inst| module.op(inst) == Op::Load);
    let var = module.root_of(load.map_or(image, |load| module.operand(load, 0)));
    module.attributes_mut(var).flags |= AttributeFlags::COHERENT;
}

fn replace(module: &mut Module, inst: InstId) -> Result<(), Error> {
    let op = module.op(inst);
    let Some(args) = ImageArguments::decode(op, module.operands(inst)) else {
        return Ok(());
    };
    let Some(image) = module.types.as_image(module.ty(args.image)) else {
        return Ok(());
    };
    if image.usage != ImageUsage::Sampled {
        if args.lod.is_some_and(|lod| !module.is_zero(lod)) {
            let advice = "bind a view of that level instead";
            return Err(Error::unsupported("a mip level on a storage image", advice));
        }
        if module
            .flags(inst)
            .intersects(InstFlags::COHERENT | InstFlags::VOLATILE)
        {
            make_coherent(module, args.image);
        }
    }
    let mut access = TexelAccess {
        b: Builder::replacing(module, inst),
        image,
        args,
    };
    let result = match op {
        Op::ImageSample(_) => access.sample()?,
        Op::ImageGather(_) => access.gather()?,
        Op::ImageLoad(_) if image.usage == ImageUsage::Sampled => access.fetch(),
        Op::ImageLoad(_) => access.load(),
        _ => {
            access.store();
            module.destroy(inst);
            return Ok(());
        }
    };
    module.replace_inst(inst, result);
    if Texel::of(image).channels == 1 {
        use_red_directly(module, result);
    }
    Ok(())
}

/// Gives users that extract only the first channel that channel directly, without the three padded
/// ones.
fn use_red_directly(module: &mut Module, texel: ValueId) -> Option<()> {
    let widening = module
        .def(texel)
        .filter(|&inst| module.op(inst) == Op::Construct)?;
    let red = module.operand(widening, 0);
    for user in module.uses_vec(texel).into_iter().map(|used| used.inst) {
        let takes_red = match (module.op(user), module.operands(user)) {
            (Op::Access, &[_, index]) => module.is_zero(index),
            (Op::Swizzle(swizzle), _) => swizzle.components() == [0],
            _ => false,
        };
        if takes_red {
            module.replace_inst(user, red);
        }
    }
    Some(())
}

struct TexelAccess<'m> {
    b: Builder<'m>,
    image: Image,
    args: ImageArguments,
}

impl TexelAccess<'_> {
    /// Calls a method, and gives its result, or its status if the residency code is wanted.
    fn finish(&mut self, method: &'static Intrinsic, width: u8, mut operands: Operands) -> ValueId {
        let ty = TypeId::vector(self.image.scalar, width);
        if !self.args.residency {
            return call(&mut self.b, method, ty, &operands);
        }
        let status = self.b.var(TypeId::U32, None);
        operands.push(self.b.named("status", status));
        let inst = self.b.effect(method.op(), &operands);
        // The method writes the status, which its row of the table does not say.
        self.b.module.set_flags(inst, InstFlags::VOLATILE);
        self.b.load(status)
    }

    /// Adds the offset if there is one, or a zero if later arguments follow. Cubes take none.
    fn push_offset(&mut self, operands: &mut Operands, offset: Option<ValueId>, is_last: bool) {
        let takes_one = !matches!(self.image.dimension, Dimension::Cube | Dimension::Buffer);
        match offset {
            Some(offset) => operands.push(integer_as(&mut self.b, Scalar::I32, offset)),
            None if takes_one && !is_last => {
                operands.push(
                    self.b
                        .module
                        .zero(TypeId::vector(Scalar::I32, self.image.axes())),
                );
            }
            None => {}
        }
    }

    fn sample(&mut self) -> Result<ValueId, Error> {
        let args = self.args;
        let mut operands = texture_and_sampler(self.b.module, args.image)?;
        operands.push(args.coordinate);
        operands.extend(args.compare);

        let mut level: Operands = args.bias.into_iter().chain(args.lod).collect();
        level.extend(args.gradients.into_iter().flat_map(|both| [both.x, both.y]));
        let is_explicit = args.lod.is_some() || args.gradients.is_some();
        let is_base_level = args.compare.is_some()
            && is_explicit
            && args.min_lod.is_none()
            && level.iter().all(|&value| self.b.module.is_zero(value));
        let [plain, compared] = match (args.bias, args.lod, args.gradients) {
            _ if is_base_level => [&dialect::SAMPLE_CMP_LEVEL_ZERO; 2],
            (Some(_), ..) => [&dialect::SAMPLE_BIAS, &dialect::SAMPLE_CMP_BIAS],
            (_, Some(_), _) => [&dialect::SAMPLE_LEVEL, &dialect::SAMPLE_CMP_LEVEL],
            (.., Some(_)) => [&dialect::SAMPLE_GRAD, &dialect::SAMPLE_CMP_GRAD],
            _ => [&dialect::SAMPLE, &dialect::SAMPLE_CMP],
        };
        if !is_base_level {
            operands.extend(level);
        }

        self.push_offset(
            &mut operands,
            args.offset,
            args.min_lod.is_none() && !args.residency,
        );
        if let Some(least) = args.min_lod {
            operands.push(least);
        } else if args.residency && args.lod.is_none() && !is_base_level {
            operands.push(self.b.value(0f32));
        }
        Ok(match args.compare {
            Some(_) => self.finish(compared, 1, operands),
            None => self.finish(plain, 4, operands),
        })
    }

    fn gather(&mut self) -> Result<ValueId, Error> {
        if self.args.bias.is_some() || self.args.lod.is_some() {
            let advice = "HLSL gathers only from the first level of a view";
            return Err(Error::unsupported(
                "a gather with a bias or a level",
                advice,
            ));
        }
        if self.args.offsets.is_some() {
            let advice = "gather once for each offset";
            return Err(Error::unsupported(
                "a sparse gather with four offsets",
                advice,
            ));
        }
        let args = self.args;
        let method = match args.component {
            None => &dialect::GATHER_CMP,
            Some(component) => {
                let channel = self.b.module.constant_u32(component);
                *channel
                    .and_then(|channel| GATHERS.get(channel as usize))
                    .ok_or_else(|| {
                        let advice = "gather a constant channel from 0 to 3";
                        Error::unsupported(
                            "a gather of a channel that is chosen at run time",
                            advice,
                        )
                    })?
            }
        };
        let mut operands = texture_and_sampler(self.b.module, args.image)?;
        operands.push(args.coordinate);
        operands.extend(args.compare);
        self.push_offset(&mut operands, args.offset, !args.residency);
        Ok(self.finish(method, 4, operands))
    }

    /// The coordinate in 32 bits, with the offset added: HLSL's own takes only -8 to 7.
    fn position(&mut self) -> ValueId {
        let b = &mut self.b;
        let is_signed = b.module.types.scalar(b.ty(self.args.coordinate)) != Some(Scalar::U32);
        let scalar = if is_signed { Scalar::I32 } else { Scalar::U32 };
        let coordinate = integer_as(b, scalar, self.args.coordinate);
        let Some(offset) = self.args.offset else {
            return coordinate;
        };
        let mut parts: Operands = smallvec![integer_as(b, scalar, offset)];
        if self.image.arrayed {
            parts.push(b.module.zero(TypeId::of(scalar)));
        }
        let offset = b.construct(b.ty(coordinate), &parts);
        b.add(coordinate, offset)
    }

    fn fetch(&mut self) -> ValueId {
        let mut position = self.position();
        let b = &mut self.b;
        if dialect::has_levels(self.image) {
            let ty = b.ty(position);
            let scalar = b.module.types.scalar(ty).unwrap_or(Scalar::I32);
            let level = self.args.lod.unwrap_or_else(|| b.value(0));
            let level = integer_as(b, scalar, level);
            position = b.construct(TypeId::vector(scalar, ty.width() + 1), &[position, level]);
        }
        let mut operands: Operands = smallvec![self.args.image, position];
        operands.extend(self.args.sample);
        self.push_offset(&mut operands, None, !self.args.residency);
        self.finish_load(&dialect::LOAD, operands)
    }

    fn texel_operands(&mut self) -> Operands {
        let mut operands: Operands = smallvec![self.args.image, self.position()];
        operands.extend(self.args.sample);
        operands
    }

    fn load(&mut self) -> ValueId {
        let operands = self.texel_operands();
        let method = if self.args.residency {
            &dialect::LOAD
        } else {
            &dialect::LOAD_TEXEL
        };
        self.finish_load(method, operands)
    }

    /// Channels that the format lacks read as zero, and alpha as one.
    fn finish_load(&mut self, method: &'static Intrinsic, operands: Operands) -> ValueId {
        let channels = Texel::of(self.image).channels;
        let loaded = self.finish(method, channels, operands);
        if self.args.residency {
            return loaded;
        }
        let scalar = self.image.scalar;
        let mut parts: Operands = smallvec![loaded];
        let filler = |channel| {
            self.b
                .module
                .number(TypeId::of(scalar), f64::from(channel == 3))
        };
        parts.extend((channels..4).map(filler));
        self.b.construct(TypeId::vector(scalar, 4), &parts)
    }

    fn store(&mut self) {
        let mut operands = self.texel_operands();
        let declared = &LANES[..Texel::of(self.image).channels.into()];
        operands.extend(self.args.texel.map(|texel| self.b.swizzle(texel, declared)));
        perform(&mut self.b, &dialect::STORE_TEXEL, &operands);
    }
}
