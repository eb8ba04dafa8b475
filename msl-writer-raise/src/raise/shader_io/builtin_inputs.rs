//! Builtin inputs: each is a parameter of the entry point, or is computed from some.

use orchil_core_ir::{
    Attributes, Builder, Builtin, FunctionId, Module, Op, Stage, TypeId, ValueId,
};
use orchil_core_transform::shader_io::{Direction, EntryInfo, Io, pass_down, read_supplied};
use orchil_core_transform::{Error, lanes_below};

use crate::builtins;
use crate::dialect::GET_SAMPLE_POSITION;

/// The parameter of an entry point that is this builtin or colour attachment, added if need be.
/// Any function may use it, as long as [`share_entry_inputs`] runs afterwards.
pub(in crate::raise) fn entry_input(module: &mut Module, entry: FunctionId, io: &Io) -> ValueId {
    let is_same = |&param: &ValueId| {
        let attributes = module.attributes(param);
        attributes.builtin == io.attributes.builtin && attributes.color == io.attributes.color
    };
    if let Some(param) = module.params(entry).iter().copied().find(is_same) {
        return param;
    }
    let param = module.add_param(entry, io.ty);
    let mut attributes = Attributes::default();
    (attributes.builtin, attributes.color) = (io.attributes.builtin, io.attributes.color);
    module.set_attributes(param, attributes);
    module.set_name(param, io.name.clone());
    param
}

/// Passes the parameters of entry points down to the functions that use them.
pub(in crate::raise) fn share_entry_inputs(module: &mut Module) {
    let entry_points = module.entry_points();
    let params: Vec<ValueId> = entry_points
        .flat_map(|it| module.params(it))
        .copied()
        .collect();
    for param in params {
        pass_down(module, param);
    }
}

pub(super) fn index(b: &mut Builder<'_>, entry: FunctionId, builtin: Builtin) -> ValueId {
    entry_input(b.module, entry, &Io::builtin(builtin, TypeId::U32))
}

pub(super) fn sample_index(b: &mut Builder<'_>, entry: FunctionId) -> ValueId {
    index(b, entry, Builtin::SampleIndex)
}

fn sample_position(b: &mut Builder<'_>, entry: FunctionId) -> ValueId {
    let sample = sample_index(b, entry);
    b.op(Op::Dialect(&GET_SAMPLE_POSITION), &[sample])
}

/// The value of a builtin or of a colour attachment, as Vulkan defines it.
pub(super) fn read(
    b: &mut Builder<'_>,
    entry: &EntryInfo,
    io: &Io,
    is_per_sample: bool,
) -> Result<ValueId, Error> {
    let (wrapper, stage) = (entry.wrapper, entry.stage);
    let Some(builtin) = io.attributes.builtin else {
        return Ok(entry_input(b.module, wrapper, io));
    };
    Ok(match builtin {
        Builtin::DeviceIndex => b.value(0u32),
        Builtin::DrawIndex => {
            read_supplied(b, builtin).ok_or_else(|| builtins::lacks(builtin, stage))?
        }
        Builtin::HelperInvocation => b.is_helper(),
        Builtin::SamplePosition => sample_position(b, wrapper),
        // For each sample, Metal still gives the pixel's centre and the whole pixel's coverage.
        Builtin::Position if is_per_sample => {
            let center = entry_input(b.module, wrapper, io);
            let (pixel, depth) = (b.swizzle(center, &[0, 1]), b.swizzle(center, &[2, 3]));
            let (corner, offset) = (b.floor(pixel), sample_position(b, wrapper));
            let position = b.add(corner, offset);
            b.construct(io.ty, &[position, depth])
        }
        Builtin::SampleMask if is_per_sample => {
            let (mask, sample) = (entry_input(b.module, wrapper, io), sample_index(b, wrapper));
            let own = b.shl(1u32, sample);
            b.and(mask, own)
        }
        Builtin::SubgroupEqMask
        | Builtin::SubgroupGeMask
        | Builtin::SubgroupGtMask
        | Builtin::SubgroupLeMask
        | Builtin::SubgroupLtMask
            if stage != Stage::Vertex =>
        {
            lane_mask(b, wrapper, builtin)
        }
        _ if builtins::attribute(builtin, stage, Direction::Input).is_some() => {
            entry_input(b.module, wrapper, io)
        }
        _ => return Err(builtins::lacks(builtin, stage)),
    })
}

/// A subgroup mask such as `gl_SubgroupGeMask`. Each is a range of lanes that starts or ends at this one.
fn lane_mask(b: &mut Builder<'_>, entry: FunctionId, builtin: Builtin) -> ValueId {
    let own = index(b, entry, Builtin::SubgroupInvocationId);
    let next = b.add(own, 1u32);
    let [start, end] = match builtin {
        Builtin::SubgroupLtMask => return lanes_below(b, own),
        Builtin::SubgroupLeMask => return lanes_below(b, next),
        Builtin::SubgroupGeMask => [own, index(b, entry, Builtin::SubgroupSize)],
        Builtin::SubgroupGtMask => [next, index(b, entry, Builtin::SubgroupSize)],
        _ => [own, next],
    };
    let (before, up_to_end) = (lanes_below(b, start), lanes_below(b, end));
    b.xor(up_to_end, before)
}
