//! Turns the shapes of image that WebGPU lacks into 2D textures.
//!
//! ```text
//! %row:ptr<handle, image<d1, f32, sampled, arrayed>>      %row:ptr<handle, image<d2, f32, sampled, arrayed>>
//! image_load %row, (%x, %layer)                      =>   image_load %row, (%x, 0, %layer)
//! ```
//!
//! | Image | Texture |
//! |---|---|
//! | 1D with layers, or with an op that needs levels or a depth | One texel high |
//! | Texel buffer | Filled row by row, with any width |
//! | Cube that is not sampled | Six layers for each cube |

use orchil_core_ir::{
    Builder, Dimension, Gradients, Image, ImageArguments, ImageOperands, ImageUsage, InstId,
    Module, Op, Scalar, TypeId, ValueId,
};
use orchil_core_transform::Error;

use super::ImageVariable;

const FACES: u32 = 6;

pub(in crate::raise) fn run(module: &mut Module) -> Result<(), Error> {
    let is_unusual = |image: Image| {
        !matches!(image.dimension, Dimension::D2 | Dimension::D3)
            || image.multisampled
            || image.scalar.bits() != 32
    };
    for variable in ImageVariable::all(module, is_unusual) {
        let (image, ops) = (variable.image, variable.ops(module));
        check(image).map_err(|error| error.at(module, variable.var))?;
        let mut all = ops.iter().map(|&inst| module.op(inst));
        let changes = match image.dimension {
            Dimension::D1 => image.arrayed || all.any(needs_two_axes),
            Dimension::Cube => {
                image.usage != ImageUsage::Sampled || all.any(|op| matches!(op, Op::ImageLoad(_)))
            }
            dimension => dimension == Dimension::Buffer,
        };
        if !changes {
            continue;
        }
        let is_cube = image.dimension == Dimension::Cube;
        let is_filtered =
            |&inst: &InstId| matches!(module.op(inst), Op::ImageSample(_) | Op::ImageGather(_));
        if let Some(inst) = ops
            .iter()
            .copied()
            .find(|inst| is_cube && is_filtered(inst))
        {
            let feature = "a cube image that is both sampled and fetched from";
            let error = Error::unsupported(feature, "bind it a second time as a 2D array");
            return Err(error.at(module, inst));
        }
        let flat = Image {
            dimension: Dimension::D2,
            arrayed: image.arrayed || is_cube,
            ..image
        };
        variable.retype(module, flat);
        for inst in ops {
            match module.op(inst) {
                Op::ImageSize => resize(module, inst, image),
                _ => move_coordinate(module, inst, image),
            }
        }
    }
    Ok(())
}

fn check(image: Image) -> Result<(), Error> {
    let (feature, advice) = match image {
        _ if image.scalar.bits() != 32 => (
            "an image whose channels are read as other than 32 bits",
            "declare it with `float`, `int` or `uint` channels",
        ),
        _ if image.multisampled && image.arrayed => (
            "a multisampled image with layers",
            "WebGPU has none, so bind each layer on its own",
        ),
        _ => return Ok(()),
    };
    Err(Error::unsupported(feature, advice))
}

/// WGSL's 1D textures have one level, and no offsets or comparisons.
fn needs_two_axes(op: Op) -> bool {
    matches!(op, Op::ImageSample(present) if present != ImageOperands::empty())
}

/// Computes the size of the image that was declared from that of the texture.
fn resize(module: &mut Module, inst: InstId, declared: Image) {
    let operands = module.operands_vec(inst);
    let b = &mut Builder::replacing(module, inst);
    let size = b.op(Op::ImageSize, &operands);
    let old = match (declared.dimension, declared.arrayed) {
        (Dimension::D1, false) => b.swizzle(size, &[0]),
        (Dimension::D1, true) => b.swizzle(size, &[0, 2]),
        (Dimension::Cube, false) => b.swizzle(size, &[0, 1]),
        (Dimension::Cube, true) => {
            let (face, layers) = (b.swizzle(size, &[0, 1]), b.swizzle(size, &[2]));
            let cubes = b.div(layers, FACES);
            b.construct(b.ty(size), &[face, cubes])
        }
        _ => {
            let (width, height) = (b.swizzle(size, &[0]), b.swizzle(size, &[1]));
            b.mul(width, height)
        }
    };
    module.replace_inst(inst, old);
}

fn move_coordinate(module: &mut Module, inst: InstId, declared: Image) {
    let op = module.op(inst);
    let Some(mut arguments) = ImageArguments::decode(op, module.operands(inst)) else {
        return;
    };
    let b = &mut Builder::before(module, inst);
    match declared.dimension {
        Dimension::D1 => {
            // The middle of the row, so that no border is filtered in.
            arguments.coordinate = add_axis(b, arguments.coordinate, 0.5);
            arguments.offset = arguments.offset.map(|offset| add_axis(b, offset, 0.0));
            arguments.gradients = arguments.gradients.map(|Gradients { x, y }| Gradients {
                x: add_axis(b, x, 0.0),
                y: add_axis(b, y, 0.0),
            });
        }
        Dimension::Buffer => {
            let mut index = b.convert(TypeId::U32, arguments.coordinate);
            if let Some(offset) = arguments.offset {
                let offset = b.convert(TypeId::U32, offset);
                index = b.add(index, offset);
            }
            let size = b.op(Op::ImageSize, &[arguments.image]);
            let width = b.swizzle(size, &[0]);
            let position = [b.rem(index, width), b.div(index, width)];
            arguments.coordinate = b.construct(b.ty(size), &position);
            arguments.offset = arguments.offset.map(|_| b.module.zero(b.ty(size)));
        }
        _ => return,
    }
    module.set_operands(inst, &arguments.encode().1);
}

/// Puts `y` after the first component of a value. An integer gets its whole part.
fn add_axis(b: &mut Builder<'_>, value: ValueId, y: f64) -> ValueId {
    let ty = b.ty(value);
    let scalar = b.module.types.scalar(ty).unwrap_or(Scalar::F32);
    let mut parts = vec![
        b.swizzle(value, &[0]),
        b.module.number(TypeId::of(scalar), y),
    ];
    parts.extend((ty.width() > 1).then(|| b.swizzle(value, &[1])));
    b.construct(TypeId::vector(scalar, ty.width() + 1), &parts)
}
