//! Functions of whole vectors. Each takes scalars too.

use orchil_core_ir::{Builder, Op, ValueId};

use super::floats::with_number;
use super::number;

/// `x` times a scalar.
fn times(b: &mut Builder<'_>, x: ValueId, factor: ValueId) -> ValueId {
    match b.ty(x).width() {
        1 => b.mul(x, factor),
        _ => b.scale(x, factor),
    }
}

pub(super) fn dot(b: &mut Builder<'_>, x: ValueId, y: ValueId) -> ValueId {
    let products = b.mul(x, y);
    let width = u32::from(b.ty(x).width());
    if width == 1 {
        return products;
    }
    let first = b.access(products, [0u32]);
    (1..width).fold(first, |sum, lane| {
        let product = b.access(products, [lane]);
        b.add(sum, product)
    })
}

pub(super) fn cross(b: &mut Builder<'_>, x: ValueId, y: ValueId) -> ValueId {
    const YZX: &[u8] = &[1, 2, 0];
    const ZXY: &[u8] = &[2, 0, 1];
    let [plus, minus] = [(YZX, ZXY), (ZXY, YZX)].map(|(left, right)| {
        let (left, right) = (b.swizzle(x, left), b.swizzle(y, right));
        b.mul(left, right)
    });
    b.sub(plus, minus)
}

pub(super) fn length(b: &mut Builder<'_>, x: ValueId) -> ValueId {
    if b.ty(x).width() == 1 {
        return b.abs(x);
    }
    let square = b.dot(x, x);
    b.sqrt(square)
}

pub(super) fn distance(b: &mut Builder<'_>, x: ValueId, y: ValueId) -> ValueId {
    let difference = b.sub(x, y);
    length(b, difference)
}

pub(super) fn normalize(b: &mut Builder<'_>, x: ValueId) -> ValueId {
    let length = length(b, x);
    let length = b.splat(length, b.ty(x).width());
    b.div(x, length)
}

pub(super) fn face_forward(
    b: &mut Builder<'_>,
    normal: ValueId,
    incident: ValueId,
    reference: ValueId,
) -> ValueId {
    let cosine = b.dot(reference, incident);
    let faces = with_number(b, Op::Lt, cosine, 0.0);
    let flipped = b.neg(normal);
    b.select(faces, normal, flipped)
}

pub(super) fn reflect(b: &mut Builder<'_>, incident: ValueId, normal: ValueId) -> ValueId {
    let cosine = b.dot(normal, incident);
    let twice = with_number(b, Op::Mul, cosine, 2.0);
    let change = times(b, normal, twice);
    b.sub(incident, change)
}

pub(super) fn refract(
    b: &mut Builder<'_>,
    incident: ValueId,
    normal: ValueId,
    eta: ValueId,
) -> ValueId {
    let one = number(b, eta, 1.0);
    let cosine = b.dot(normal, incident);
    let (eta_squared, cosine_squared) = (b.mul(eta, eta), b.mul(cosine, cosine));
    let sine_squared = b.sub(one, cosine_squared);
    let refracted_sine_squared = b.mul(eta_squared, sine_squared);
    let k = b.sub(one, refracted_sine_squared);
    let k = b.named("k", k);
    let is_reflected = with_number(b, Op::Lt, k, 0.0);
    let radicand = with_number(b, Op::Max, k, 0.0);
    let (projected, root) = (b.mul(eta, cosine), b.sqrt(radicand));
    let along_normal = b.add(projected, root);
    let (straight, bend) = (times(b, incident, eta), times(b, normal, along_normal));
    let refracted = b.sub(straight, bend);
    let zero = number(b, incident, 0.0);
    b.select(is_reflected, zero, refracted)
}
