//! The passes that leave only what Vulkan's SPIR-V can say.

mod bindings;
mod block_attributes;
mod buffer_blocks;
mod continuing_blocks;
mod descriptor_uses;
mod dynamic_indices;
mod entry_name;
mod flat_io;
mod memory_qualifiers;
mod missing_ops;
mod operand_types;
mod pointer_arguments;
mod rounded_halves;
mod shader_io;
mod split_io_blocks;
mod widen_io;
mod workgroup_values;

use orchil_core_ir::{Module, Pointer, Types};
use orchil_core_transform::{
    ExitRules, Runner, dead_code, legalize_exits, specialize_pointers, split_buffer_accesses,
};

pub(crate) use self::memory_qualifiers::variable_behind;
use crate::{Error, Options, Report};

/// Rewrites a module so that [`print`](crate::print()) can encode it. The result is still core IR.
pub fn raise(
    module: &mut Module,
    options: &Options,
    runner: &mut Runner<'_>,
) -> Result<Report, Error> {
    // Widening works on one member at a time.
    let keeps_blocks = !options.widen_16_bit_io;
    // It may ask for a builtin, so it comes before the inputs are laid out.
    runner.run(module, "workgroup_values", workgroup_values::run)?;
    runner.run(module, "shader_io", |m| {
        shader_io::run(m, &options.io, keeps_blocks)
    })?;
    runner.run(module, "entry_name", |m| {
        entry_name::run(m, options.entry_name.as_deref())
    })?;
    // From here on, each pointer and handle can be traced to its variable.
    runner.run(module, "specialize_pointers", specialize_pointers)?;
    runner.run(module, "pointer_arguments", pointer_arguments::run)?;
    // Only SPIR-V 1.4 can copy between a type with a layout and its plain twin.
    runner.run(module, "split_buffer_accesses", |m| {
        split_buffer_accesses(m, is_copied_in_parts)
    })?;
    runner.run(module, "split_io_blocks", |m| {
        split_io_blocks::run(m, keeps_blocks)
    })?;
    if options.widen_16_bit_io {
        runner.run(module, "widen_io", widen_io::run)?;
    }
    runner.run(module, "flat_io", flat_io::run)?;
    // Before bindings, so that only resources in use can clash.
    runner.run(module, "dead_code", dead_code)?;
    let resources = runner.run(module, "bindings", |m| bindings::run(m, &options.bindings))?;
    runner.run(module, "buffer_blocks", buffer_blocks::run)?;
    runner.run(module, "memory_qualifiers", memory_qualifiers::run)?;

    runner.run(module, "missing_ops", missing_ops::run)?;
    runner.run(module, "operand_types", operand_types::run)?;
    runner.run(module, "dynamic_indices", dynamic_indices::run)?;
    runner.run(module, "legalize_exits", |m| {
        legalize_exits(m, ExitRules::default())
    })?;
    runner.run(module, "continuing_blocks", continuing_blocks::run)?;
    // After every pass that could give a conversion another use.
    runner.run(module, "rounded_halves", rounded_halves::run)?;
    // Last, since nothing may come between a sampled image and its use.
    runner.run(module, "descriptor_uses", descriptor_uses::run)?;
    Ok(Report { resources })
}

fn is_copied_in_parts(types: &Types, pointer: Pointer) -> bool {
    match pointer.space.is_buffer() || types.plain(pointer.pointee) != pointer.pointee {
        true => types.scalar(pointer.pointee).is_none(),
        false => types.as_struct(types.innermost(pointer.pointee)).is_some(),
    }
}
