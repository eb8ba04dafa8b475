//! The passes that take core IR to the HLSL dialect.

mod aliased_buffers;
mod atomics;
mod barriers;
mod bindings;
mod bitcasts;
mod buffer_addresses;
mod buffer_values;
mod builtin_functions;
mod bytes;
mod constant_buffer_members;
mod constant_buffers;
mod dead_branches;
mod endless_loops;
mod float_controls;
mod fxc;
mod image_queries;
mod images;
mod indexed_matrices;
mod integers;
mod interlocks;
mod limits;
mod literals;
mod named_constants;
mod non_uniform;
mod overwritten_copies;
mod overwritten_statics;
mod packing;
mod plain_discards;
mod ray_builtins;
mod ray_queries;
mod ray_tracing;
mod requirements;
mod resource_types;
mod sample_rate;
mod shader_io;
mod single_case_switches;
mod storage_buffers;
mod structured_buffers;
mod unwritten_outputs;
mod waves;
mod zero_divisors;

use orchil_core_ir::{Module, Pointer, Type, Types};
use orchil_core_transform::{
    self as shared, ComparisonType, EntryNames, ExitRules, Polyfills, Runner,
};

use aliased_buffers::Aliases;
pub use shader_io::StageOptions;

use crate::{Error, Options, Report, ShaderModel};

/// The core ops that HLSL lacks, or whose function of the same name means something else.
const POLYFILLS: Polyfills = Polyfills::INTEGER_MOD
    .union(Polyfills::FLOAT_MOD)
    .union(Polyfills::MUL_HIGH)
    .union(Polyfills::BIT_FIELDS)
    .union(Polyfills::BIT_SCANS_IN_32_BITS)
    .union(Polyfills::INTEGER_SIGN)
    .union(Polyfills::ORDERED_NE)
    .union(Polyfills::INVERSE_HYPERBOLIC)
    .union(Polyfills::EXPONENTS)
    .union(Polyfills::MODF)
    .union(Polyfills::QUANTIZE)
    .union(Polyfills::NEAREST_HALF)
    .union(Polyfills::PACK_NORMALIZED)
    .union(Polyfills::SCALAR_GEOMETRY)
    .union(Polyfills::INVERSE)
    .union(Polyfills::OUTER_PRODUCT)
    .union(Polyfills::DOUBLE_FUNCTIONS)
    .union(Polyfills::AGGREGATE_SELECT)
    .union(Polyfills::DYNAMIC_INSERT)
    .union(Polyfills::PROJECTION)
    .union(Polyfills::GATHER_OFFSETS);

const ENTRY_NAMES: EntryNames<'_> = EntryNames::Identifiers {
    language: "HLSL",
    is_reserved: &crate::print::is_reserved,
};

/// Rewrites a module until [`print`](crate::print()) can spell each instruction.
pub fn raise(
    module: &mut Module,
    options: &Options,
    runner: &mut Runner<'_>,
) -> Result<Report, Error> {
    let model = options.shader_model;
    let is_for_fxc = model < ShaderModel::V6_0;
    let m = module;

    let named = runner.run(m, "inline_named_constants", |m| {
        Ok::<_, Error>(named_constants::inline(m))
    })?;
    // These look at handles as the source has them, in whichever function.
    runner.run(m, "non_uniform", non_uniform::run)?;
    runner.run(m, "specialize_pointers", shared::specialize_pointers)?;
    runner.run(m, "non_uniform_arguments", non_uniform::follow_arguments)?;
    // It looks at the start of the entry point, which is about to be wrapped.
    runner.run(m, "hoist_constant_tables", shared::hoist_constant_tables)?;
    // They may add an input, so they come before the signature is laid out.
    runner.run(m, "initialize_workgroup", shared::initialize_workgroup)?;
    runner.run(m, "input_attachments", |m| {
        shared::input_attachments(m, &options.io)
    })?;
    runner.run(m, "shader_io", |m| shader_io::run(m, options))?;
    // It adds parameters that are no part of a signature.
    runner.run(m, "ray_tracing", ray_tracing::run)?;
    runner.run(m, "plain_discards", |m| plain_discards::run(m, options))?;
    runner.run(m, "propagate_kill", shared::propagate_kill)?;
    runner.run(m, "pass_by_value", shared::pass_by_value)?;
    runner.run(m, "split_samplers", |m| {
        shared::split_samplers(m, ComparisonType::Sampler)
    })?;
    runner.run(m, "split_buffer_accesses", |m| {
        shared::split_buffer_accesses(m, is_aggregate)
    })?;
    runner.run(m, "simplify", shared::simplify)?;
    // Two accesses to a buffer still look alike.
    runner.run(m, "expose_nan_tests", shared::expose_nan_tests)?;
    // Resources that nothing uses take no register.
    runner.run(m, "dead_code", shared::dead_code)?;
    runner.run(m, "sample_rate", sample_rate::run)?;
    // It adds a resource.
    runner.run(m, "buffer_addresses", |m| {
        buffer_addresses::run(m, options.buffer_addresses)
    })?;

    // Types decide the class of register, and reflection wants buffers as they were declared.
    runner.run(m, "resource_types", |m| resource_types::run(m, options))?;
    let aliases = runner.run(m, "choose_aliases", Aliases::choose)?;
    let resources = runner.run(m, "bindings", |m| bindings::run(m, options, &aliases))?;
    let mut warnings = Vec::new();
    if is_for_fxc {
        // They must know which resources are UAVs, and see core ops.
        runner.run(m, "shared_stores", fxc::shared_stores::run)?;
        runner.run(m, "divergent_barriers", fxc::divergent_barriers::run)?;
        warnings = runner.run(m, "warnings", |m| fxc::warnings::run(m))?;
    }
    raise_operations(m, model, aliases, runner)?;
    raise_statements(m, options, runner)?;

    // These follow `dead_code`, which would remove the unread members and the casts that they add.
    runner.run(m, "literals", literals::run)?;
    runner.run(m, "constant_buffer_members", constant_buffer_members::run)?;
    if let (Some(name), Some(entry)) = (&options.entry_name, m.entry_points().last()) {
        runner.run(m, "name_entry_point", |m| {
            shared::name_entry_point(m, entry, Some(name), ENTRY_NAMES)
        })?;
    }
    runner.run(m, "limits", |m| limits::run(m, model))?;
    let report = runner.run(m, "requirements", |m| requirements::run(m, model))?;
    runner.run(m, "restore_named_constants", |m| {
        named_constants::restore(m, named);
        Ok::<_, Error>(())
    })?;
    Ok(Report {
        resources,
        warnings,
        ..report
    })
}

/// Replaces the core ops that HLSL lacks or spells otherwise.
fn raise_operations(
    m: &mut Module,
    model: ShaderModel,
    aliases: Aliases,
    runner: &mut Runner<'_>,
) -> Result<(), Error> {
    let is_for_fxc = model < ShaderModel::V6_0;
    // They must see core ops, which the passes below replace.
    runner.run(m, "waves", waves::run)?;
    runner.run(m, "polyfill", |m| shared::polyfill(m, POLYFILLS))?;
    runner.run(m, "constant_buffers", constant_buffers::run)?;
    runner.run(m, "indexed_matrices", indexed_matrices::run)?;
    runner.run(m, "structured_buffers", structured_buffers::run)?;
    runner.run(m, "storage_buffers", storage_buffers::run)?;
    // Loads of row-major matrices have added transposes.
    runner.run(m, "fold_transposes", shared::fold_transposes)?;
    runner.run(m, "images", images::run)?;
    runner.run(m, "image_queries", image_queries::run)?;
    runner.run(m, "ray_queries", ray_queries::run)?;
    runner.run(m, "atomics", atomics::run)?;
    runner.run(m, "merge_aliases", |m| aliases.merge(m))?;
    // Ordered atomics have added barriers.
    runner.run(m, "barriers", barriers::run)?;
    runner.run(m, "interlocks", interlocks::run)?;

    // Each of these may use what a later one rewrites.
    runner.run(m, "bitcasts", bitcasts::run)?;
    runner.run(m, "builtin_functions", |m| builtin_functions::run(m, model))?;
    runner.run(m, "bytes", bytes::run)?;
    if is_for_fxc {
        runner.run(m, "dynamic_writes", fxc::dynamic_writes::run)?;
    }
    runner.run(m, "endless_loops", endless_loops::run)?;
    Ok(())
}

/// Turns control flow and values into HLSL's statements and variables.
fn raise_statements(
    m: &mut Module,
    options: &Options,
    runner: &mut Runner<'_>,
) -> Result<(), Error> {
    let model = options.shader_model;
    let is_for_fxc = model < ShaderModel::V6_0;
    let mut exits = ExitRules::default();
    exits.no_continue_in_switch = is_for_fxc;
    runner.run(m, "wide_switches", shared::narrow_switches)?;
    runner.run(m, "remove_fallthrough", shared::remove_fallthrough)?;
    runner.run(m, "single_case_switches", |m| {
        single_case_switches::run(m, model)
    })?;
    runner.run(m, "legalize_exits", |m| shared::legalize_exits(m, exits))?;
    runner.run(m, "unreachable", shared::unreachable_returns)?;
    runner.run(m, "values_to_vars", shared::values_to_vars)?;
    runner.run(m, "declare_variables", |m| {
        shared::declare_variables_with(m, options.zeroing)
    })?;
    runner.run(m, "zero_in_loops", shared::zero_in_loops)?;
    if is_for_fxc {
        // They follow values through variables, and no pass adds a loop from here on.
        runner.run(m, "indexed_inputs", fxc::indexed_inputs::run)?;
        runner.run(m, "swapped_signs", fxc::swapped_signs::run)?;
        runner.run(m, "gradient_loops", fxc::gradient_loops::run)?;
    }
    // These bound loop counters, which are variables by now. Most passes make signed arithmetic.
    runner.run(m, "unwritten_outputs", unwritten_outputs::run)?;
    runner.run(m, "zero_divisors", zero_divisors::run)?;
    runner.run(m, "wrap_signed_arithmetic", |m| {
        shared::wrap_signed_arithmetic(m, shared::OverflowRules::default())
    })?;
    runner.run(m, "dead_code", shared::dead_code)?;
    if !is_for_fxc {
        // They count the reads and writes that are left.
        runner.run(m, "overwritten_copies", overwritten_copies::run)?;
        runner.run(m, "overwritten_statics", overwritten_statics::run)?;
    }
    Ok(())
}

fn is_aggregate(types: &Types, pointer: Pointer) -> bool {
    pointer.space.is_buffer() && matches!(types[pointer.pointee], Type::Struct(_) | Type::Array(_))
}
