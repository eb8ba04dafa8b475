//! Flips or remaps the position of a mesh shader whose outputs stay variables. They cannot be read
//! back, so each store changes.
//!
//! ```text
//! %y:ptr<out, f32> = access %positions, %i, 1u        %y:ptr<out, f32> = access %positions, %i, 1u
//! store %y, %height                              =>   %1:f32 = neg %height
//!                                                     store %y, %1
//! ```

use orchil_core_ir::{Builder, Builtin, Module, Op, Stage, ValueId};

use super::declare::flatten_value;
use super::pointers::{Reaches, misuse};
use super::{Direction, Options, adjust};
use crate::Error;

pub(super) fn adjust(
    module: &mut Module,
    options: &Options,
    outputs: &[ValueId],
) -> Result<(), Error> {
    for &output in outputs {
        let flattened = flatten_value(module, Stage::Mesh, Direction::Output, output)?;
        let Some((_, path)) = flattened.members().find(|(io, _)| io.is(Builtin::Position)) else {
            continue;
        };
        for reach in Reaches::of(module, output).ends {
            let within = reach.indices.get(1..);
            let mut steps = within.unwrap_or_default().iter().zip(path);
            if steps.any(|(&index, &member)| module.constant_u32(index) != Some(member)) {
                continue;
            }
            if module.op(reach.inst) != Op::Store {
                return Err(misuse(module, output, module.op(reach.inst)));
            }
            let value = module.operand(reach.inst, 1);
            let b = &mut Builder::before(module, reach.inst);
            let adjusted = match within.and_then(|within| within.get(path.len()..)) {
                Some([]) => adjust::output_value(b, options, Stage::Mesh, Builtin::Position, value),
                Some(&[lane]) if !options.remap_depth => flip_lane(b, lane, value),
                _ => {
                    return Err(Error::unsupported(
                        "changing the position of this mesh shader",
                        "store each vertex's position by itself, as a whole vector",
                    )
                    .at(module, reach.inst));
                }
            };
            module.set_operand(reach.inst, 1, adjusted);
        }
    }
    Ok(())
}

/// One component of a position, negated if it is y.
fn flip_lane(b: &mut Builder<'_>, lane: ValueId, value: ValueId) -> ValueId {
    match b.module.constant_u32(lane) {
        Some(1) => b.neg(value),
        Some(_) => value,
        None => {
            let y = b.module.splat_bits(b.ty(lane), 1);
            let (is_y, negated) = (b.eq(lane, y), b.neg(value));
            b.select(is_y, negated, value)
        }
    }
}
