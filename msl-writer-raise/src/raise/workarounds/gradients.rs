//! Changes how a sample chooses its level, for GPUs that get that wrong. Both changes are options.
//!
//! ```text
//! image_sample lod compare %layers, %uv, %lod, %depth      %step = div (exp2 (sub %lod, 0.5f)), %size
//!                                                          image_sample gradients compare %layers, %uv, %step, %step, %depth
//! ```

use orchil_core_ir::{
    Builder, Dimension, ImageArguments, Module, Op, Opcode, Scalar, Stage, TypeId, ValueId,
};
use orchil_core_transform::Error;

use crate::raise::casts::with_scalar;
use crate::{Options, Workaround};

pub(in crate::raise) fn run(
    module: &mut Module,
    stage: Stage,
    options: &Options,
) -> Result<(), Error> {
    let fixes_cubes = options.works_around(Workaround::CubeGradients);
    let fixes_levels =
        options.works_around(Workaround::ComparisonLevel) && stage == Stage::Fragment;
    if !fixes_cubes && !fixes_levels {
        return Ok(());
    }
    for inst in module.find_codes(&[Opcode::ImageSample]) {
        let sampled = module.operand(inst, 0);
        let arguments = ImageArguments::decode(module.op(inst), module.operands(inst));
        let image = module.types.as_image(module.ty(sampled));
        let (Some(mut arguments), Some(image)) = (arguments, image) else {
            continue;
        };
        let b = &mut Builder::replacing(module, inst);
        if let (true, Dimension::Cube, Some(gradients)) =
            (fixes_cubes, image.dimension, &mut arguments.gradients)
        {
            let face = Face::of(b, arguments.coordinate);
            gradients.x = face.project(b, gradients.x);
            gradients.y = face.project(b, gradients.y);
        } else if let (true, Dimension::D2, Some(lod)) = (
            fixes_levels && image.arrayed,
            image.dimension,
            arguments.lod,
        ) && arguments.compare.is_some()
            && let Some(combine) = b.module.def(sampled)
        {
            let step = gradient_for_level(b, b.module.operand(combine, 0), lod);
            arguments.lod = None;
            arguments.gradients = Some(orchil_core_ir::Gradients { x: step, y: step });
        } else {
            continue;
        }
        let (present, operands) = arguments.encode();
        module.set_op(inst, Op::ImageSample(present));
        module.set_operands(inst, &operands);
    }
    Ok(())
}

/// A diagonal step is longer than its sides by the square root of two, which is half a level.
fn gradient_for_level(b: &mut Builder<'_>, image: ValueId, lod: ValueId) -> ValueId {
    let size = b.op(Op::ImageSize, &[image]);
    let size = b.swizzle(size, &[0, 1]);
    let size = b.convert(TypeId::vector(Scalar::F32, 2), size);
    let lod = with_scalar(b, lod, Scalar::F32);
    let side = b.sub(lod, 0.5f32);
    let texels = b.exp2(side);
    let texels = b.splat(texels, 2);
    b.div(texels, size)
}

/// The face of a cube that a direction points at.
struct Face {
    is_x_major: ValueId,
    is_y_over_z: ValueId,
    direction: ValueId,
}

impl Face {
    fn of(b: &mut Builder<'_>, coordinate: ValueId) -> Self {
        let direction = b.swizzle(coordinate, &[0, 1, 2]);
        let direction = with_scalar(b, direction, Scalar::F32);
        let sizes = b.abs(direction);
        let [x, y, z] = [0, 1, 2].map(|axis| b.swizzle(sizes, &[axis]));
        let rival = b.max(y, z);
        Self {
            is_x_major: b.ge(x, rival),
            is_y_over_z: b.ge(y, z),
            direction,
        }
    }

    /// The two components of a vector that lie in the face, and then the one along the major axis.
    fn split(&self, b: &mut Builder<'_>, vector: ValueId) -> [ValueId; 2] {
        let (x_last, y_last) = (b.swizzle(vector, &[1, 2, 0]), b.swizzle(vector, &[0, 2, 1]));
        let otherwise = b.select(self.is_y_over_z, y_last, vector);
        let major_last = b.select(self.is_x_major, x_last, otherwise);
        [
            b.swizzle(major_last, &[0, 1]),
            b.swizzle(major_last, &[2, 2]),
        ]
    }

    /// Apple's GPUs want a gradient projected onto the face, but not divided by the major axis.
    /// They read the two results from x and z on an x face, x and y on a y face, and z and y on a z face.
    fn project(&self, b: &mut Builder<'_>, gradient: ValueId) -> ValueId {
        let gradient = with_scalar(b, gradient, Scalar::F32);
        let [place, distance] = self.split(b, self.direction);
        let [along, outwards] = self.split(b, gradient);
        let slope = b.div(place, distance);
        let drift = b.mul(slope, outwards);
        let step = b.sub(along, drift);
        let (on_x_face, otherwise) = (b.swizzle(step, &[0, 0, 1]), b.swizzle(step, &[0, 1, 0]));
        b.select(self.is_x_major, on_x_face, otherwise)
    }
}
