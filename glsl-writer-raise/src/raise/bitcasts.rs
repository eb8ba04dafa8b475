//! Builds the bitcasts between 32-bit and 64-bit components from those that GLSL has, which take
//! one 64-bit number to two unsigned words and back.
//!
//! ```text
//! %1:vec4<f32> = bitcast %doubles     =>     %2:vec2<u32> = bitcast %doubles.x
//!                                            %3:vec2<u32> = bitcast %doubles.y
//!                                            %1:vec4<f32> = bitcast (construct %2, %3)
//! ```

use orchil_core_ir::{Builder, Module, Opcode, Scalar, TypeId, ValueId, Vector};
use orchil_core_transform::Error;
use smallvec::SmallVec;

const PAIR: TypeId = TypeId::vector(Scalar::U32, 2);

pub(super) fn run(module: &mut Module) -> Result<(), Error> {
    if !module.may_compute_with(&[Scalar::F64, Scalar::I64, Scalar::U64]) {
        return Ok(());
    }
    for inst in module.find_codes(&[Opcode::Bitcast]) {
        let value = module.operand(inst, 0);
        let Some((from, to)) = module.ty(value).lanes().zip(module.result_ty(inst).lanes()) else {
            continue;
        };
        let b = &mut Builder::before(module, inst);
        let cast = match from.width.cmp(&to.width) {
            std::cmp::Ordering::Less => split(b, value, from, to),
            std::cmp::Ordering::Greater => join(b, value, from, to),
            std::cmp::Ordering::Equal => continue,
        };
        module.replace_inst(inst, cast);
    }
    Ok(())
}

/// The type in which a 64-bit number meets its words.
fn carrier(scalar: Scalar) -> TypeId {
    TypeId::of(if scalar.is_float() {
        scalar
    } else {
        Scalar::U64
    })
}

fn split(b: &mut Builder<'_>, value: ValueId, from: Vector, to: Vector) -> ValueId {
    let words_of = |lane| {
        let wide = b.swizzle(value, &[lane]);
        let wide = b.bitcast(carrier(from.scalar), wide);
        b.bitcast(PAIR, wide)
    };
    let pairs: SmallVec<[ValueId; 2]> = (0..from.width).map(words_of).collect();
    let words = b.construct(TypeId::vector(Scalar::U32, to.width), &pairs);
    b.bitcast(TypeId::vector(to.scalar, to.width), words)
}

fn join(b: &mut Builder<'_>, value: ValueId, from: Vector, to: Vector) -> ValueId {
    let words = b.bitcast(TypeId::vector(Scalar::U32, from.width), value);
    let number_of = |lane: u8| {
        let pair = b.swizzle(words, &[2 * lane, 2 * lane + 1]);
        let wide = b.bitcast(carrier(to.scalar), pair);
        b.bitcast(TypeId::of(to.scalar), wide)
    };
    let numbers: SmallVec<[ValueId; 2]> = (0..to.width).map(number_of).collect();
    b.construct(TypeId::vector(to.scalar, to.width), &numbers)
}
