//! The passes that take core IR to the MSL dialect.

mod addresses;
mod argument_buffers;
mod array_lengths;
mod atomics;
mod barriers;
mod bindings;
mod buffer_layouts;
mod buffer_slots;
mod casts;
mod check_source;
mod check_version;
mod coherent_textures;
mod component_stores;
mod constant_tables;
mod fast_math;
mod flat_arrays;
mod framebuffer_fetch;
mod function_constants;
mod interlock;
mod library_calls;
mod module_vars;
mod needs;
mod pointers;
mod ray_queries;
mod retyping;
mod shader_io;
mod stored_types;
mod subgroups;
mod supplied;
mod texture_access;
mod textures;
mod threadgroup_layout;
mod threadgroup_matrices;
mod threadgroup_types;
mod used_types;
mod vector_shifts;
mod volatile_buffers;
mod workarounds;

use orchil_core_ir::{
    AddressSpace, DialectAttribute, DialectValue, FunctionId, Module, Op, Pointer, Stage, Type,
    Types,
};
use orchil_core_transform::bindings::Declaration;
use orchil_core_transform::{
    self as shared, ComparisonType, EntryNames, Error, ExitRules, Polyfills, Runner,
};
use rustc_hash::FxHashSet;

use crate::dialect::RAISED;
use crate::{Options, Report, Warning, Workaround};
use needs::Needs;
use workarounds::{case_returns, discards, gradients, operations, sample_rate};

/// The core ops that Metal's library lacks.
const MISSING: Polyfills = Polyfills::INTEGER_MOD
    .union(Polyfills::SIGNED_REM)
    .union(Polyfills::FLOAT_MOD)
    .union(Polyfills::INTEGER_DOT)
    .union(Polyfills::INTEGER_SIGN)
    .union(Polyfills::ORDERED_NE)
    .union(Polyfills::ANGLES)
    .union(Polyfills::MODF)
    .union(Polyfills::QUANTIZE)
    .union(Polyfills::SCALAR_GEOMETRY)
    .union(Polyfills::INVERSE)
    .union(Polyfills::OUTER_PRODUCT)
    .union(Polyfills::AGGREGATE_SELECT)
    .union(Polyfills::PROJECTION)
    .union(Polyfills::GATHER_OFFSETS);

/// The core ops whose functions in Metal's library have failed on some driver.
const UNRELIABLE: Polyfills = Polyfills::MUL_HIGH.union(Polyfills::UNPACK_NORMALIZED_16);

const ENTRY_NAMES: EntryNames<'_> = EntryNames::Identifiers {
    language: "MSL",
    is_reserved: &crate::print::is_reserved,
};

/// Rewrites a module until [`print`](crate::print()) can spell each instruction.
pub fn raise(
    module: &mut Module,
    options: &Options,
    runner: &mut Runner<'_>,
) -> Result<Report, Error> {
    runner.validate_input(module)?;
    let source_entry = check_source::entry_point(module)?;
    add_mode(module, source_entry, &RAISED);
    let mut needs = Needs::new(options.target);
    let mut report = Report::default();

    runner.run(module, "function_constants", function_constants::run)?;
    // Argument buffers have room for the unused resources too, which are about to go.
    let declared = argument_buffers::choice::declarations(module, options);
    raise_interface(module, options, runner)?;
    runner.run(module, "check_source", |m| check_source::run(m, &mut needs))?;
    let entry = check_source::entry_point(module)?;
    place_resources(module, &declared, options, runner, &mut needs, &mut report)?;

    // It guards core stores and needs `kill`, so it comes before the passes that replace those.
    runner.run(module, "discards", discards::run)?;
    runner.run(module, "sample_rate", |m| sample_rate::run(m, entry))?;
    raise_memory(module, options, runner, &needs)?;
    raise_operations(module, entry, options, runner, &mut needs)?;
    // Until now, passes find each resource through its own variable.
    runner.run(module, "argument_buffers", |m| {
        argument_buffers::resolve::run(m, entry, &report.argument_buffers)
    })?;
    raise_statements(module, options, runner)?;
    runner.run(module, "threadgroup_matrices", |m| {
        threadgroup_matrices::run(m, &mut needs)
    })?;
    // After `dead_code`, so that no function takes a variable that it has stopped using.
    runner.run(module, "module_vars", module_vars::run)?;
    runner.run(module, "entry_name", |m| {
        shared::name_entry_point(m, entry, options.entry_name.as_deref(), ENTRY_NAMES)
    })?;
    runner.run(module, "check_version", |m| {
        check_version::run(m, entry, &mut needs)
    })?;
    report.lowest_version = needs.finish(module)?;

    let overrides = module
        .insts(module.root())
        .filter(|&inst| module.op(inst) == Op::Override);
    let id = |inst| module.attributes(module.result(inst)?).spec_id;
    report.function_constants = overrides.filter_map(id).collect();
    let mut seen = FxHashSet::default();
    report.function_constants.retain(|&id| seen.insert(id));
    report.threadgroup_memory = threadgroup_layout::total_size(module, AddressSpace::Workgroup);
    report.payload_memory = threadgroup_layout::total_size(module, AddressSpace::TaskPayload);
    report.entry_name = module[entry].name.clone();
    report.threadgroup_size = threadgroup_size(module, entry);
    (report.warnings).extend(Warning::about_threadgroups(&report));
    Ok(report)
}

fn add_mode(module: &mut Module, entry: FunctionId, attribute: &'static DialectAttribute) {
    if let Some(entry_point) = &mut module[entry].entry_point {
        (entry_point.modes.dialect).push(DialectValue {
            attribute,
            value: 1,
        });
    }
}

/// Lays out the inputs and outputs of the entry point, and drops the resources that it does not use.
fn raise_interface(
    module: &mut Module,
    options: &Options,
    runner: &mut Runner<'_>,
) -> Result<(), Error> {
    // From here on, every pointer and handle leads back to its variable, as the driver needs for
    // interpolated inputs.
    runner.run(module, "specialize_pointers", shared::specialize_pointers)?;
    // It looks at the start of the entry point, which is about to be wrapped.
    runner.run(
        module,
        "hoist_constant_tables",
        shared::hoist_constant_tables,
    )?;
    // They may add a builtin input, so they come before the inputs are laid out.
    runner.run(module, "initialize_workgroup", shared::initialize_workgroup)?;
    if !options.framebuffer_fetch {
        runner.run(module, "input_attachments", |m| {
            shared::input_attachments(m, &options.io)
        })?;
    }
    runner.run(module, "shader_io", |m| shader_io::run(m, &options.io))?;

    runner.run(module, "pass_by_value", shared::pass_by_value)?;
    runner.run(module, "split_samplers", |m| {
        shared::split_samplers(m, ComparisonType::Image)
    })?;
    runner.run(module, "simplify", shared::simplify)?;
    runner.run(module, "dead_code", shared::dead_code)?;

    if options.framebuffer_fetch {
        let entry = check_source::entry_point(module)?;
        runner.run(module, "framebuffer_fetch", |m| {
            framebuffer_fetch::run(m, entry)
        })?;
    }
    runner.run(module, "texture_access", texture_access::run)?;
    runner.run(module, "interlock", interlock::run)
}

/// Gives each resource that is still used a slot, or an id in an argument buffer.
fn place_resources(
    module: &mut Module,
    declared: &[Declaration],
    options: &Options,
    runner: &mut Runner<'_>,
    needs: &mut Needs,
    report: &mut Report,
) -> Result<(), Error> {
    let mut buffers = runner.run(module, "argument_ids", |m| {
        argument_buffers::layout::run(m, declared, options, needs, &mut report.warnings)
    })?;
    runner.run(module, "unbounded_arrays", |m| {
        bound_arrays(m, options.unbounded_array_length)
    })?;
    // These two buffers need slots themselves.
    runner.run(module, "add_buffer_sizes", array_lengths::add_buffer)?;
    runner.run(module, "add_dynamic_offsets", |m| {
        argument_buffers::resolve::add_dynamic_offsets(m, &buffers)
    })?;
    report.resources = runner.run(module, "bindings", |m| {
        bindings::run(m, &options.bindings, &buffers)
    })?;
    runner.run(module, "array_lengths", |m| {
        array_lengths::run(m, &mut buffers)
    })?;
    report.argument_buffers = buffers;
    Ok(())
}

/// An array in an argument buffer stays unbounded, unless the user gives a length.
fn bound_arrays(module: &mut Module, length: Option<u32>) -> Result<(), Error> {
    const ADVICE: &str = "it needs MSL 3.0 and argument buffers of tier 2, or else the option `unbounded-array-length`";
    let needs_length = |m: &Module, var| length.is_some() || !argument_buffers::is_member(m, var);
    shared::bound_chosen_arrays(module, length, needs_length, || ADVICE.into())
}

/// Gives buffers, threadgroup variables and tables the types that they have in Metal.
fn raise_memory(
    module: &mut Module,
    options: &Options,
    runner: &mut Runner<'_>,
    needs: &Needs,
) -> Result<(), Error> {
    let is_aggregate = |types: &Types, pointer: Pointer| {
        matches!(types[pointer.pointee], Type::Array(_) | Type::Struct(_))
    };
    runner.run(module, "split_buffer_accesses", |m| {
        shared::split_buffer_accesses(m, is_aggregate)
    })?;
    runner.run(module, "wrap_pointees", addresses::wrap_pointees)?;
    runner.run(module, "buffer_layouts", buffer_layouts::run)?;
    // Loads of row-major matrices have added transposes.
    runner.run(module, "fold_transposes", shared::fold_transposes)?;
    // It marks aliased buffers as volatile, so it comes before `volatile_buffers`.
    runner.run(module, "buffer_slots", buffer_slots::run)?;
    runner.run(module, "threadgroup_types", threadgroup_types::run)?;
    runner.run(module, "constant_tables", |m| {
        constant_tables::run(m, options)
    })?;
    runner.run(module, "component_stores", component_stores::run)?;
    runner.run(module, "volatile_buffers", |m| {
        volatile_buffers::run(m, needs)
    })?;
    // The passes above find the memory behind addresses by its `dereference`.
    runner.run(module, "addresses", addresses::run)
}

fn raise_operations(
    module: &mut Module,
    entry: FunctionId,
    options: &Options,
    runner: &mut Runner<'_>,
    needs: &mut Needs,
) -> Result<(), Error> {
    runner.run(module, "propagate_kill", shared::propagate_kill)?;
    if options.works_around(Workaround::WritesBeforeDiscard) {
        runner.run(module, "earlier_writes", discards::keep_earlier_writes)?;
    }
    runner.run(module, "polyfill", |m| {
        shared::polyfill(m, MISSING | UNRELIABLE)
    })?;
    let stage = module[entry].stage().unwrap_or(Stage::Compute);
    runner.run(module, "faulty_operations", |m| operations::run(m, stage))?;
    runner.run(module, "gradients", |m| gradients::run(m, stage, options))?;
    runner.run(module, "ray_queries", ray_queries::run)?;
    runner.run(module, "subgroups", |m| subgroups::run(m, entry))?;
    // After the polyfills, whose code may hold precise products and infinite constants.
    runner.run(module, "fast_math", |m| fast_math::run(m, entry))?;
    // It reads the flags of core image ops, which `textures` drops.
    runner.run(module, "coherent_textures", |m| {
        coherent_textures::run(m, needs)
    })?;
    runner.run(module, "textures", |m| textures::run(m, needs))?;
    // It reads the memory order of core atomics, which `atomics` drops.
    runner.run(module, "barriers", |m| barriers::run(m, needs))?;
    runner.run(module, "atomics", |m| atomics::run(m, needs.target))?;
    runner.run(module, "library_calls", library_calls::run)
}

/// Rewrites control flow and SSA values as the statements and variables that C++ has.
fn raise_statements(
    module: &mut Module,
    options: &Options,
    runner: &mut Runner<'_>,
) -> Result<(), Error> {
    runner.run(module, "legalize_exits", |m| {
        shared::legalize_exits(m, ExitRules::default())
    })?;
    runner.run(module, "values_to_vars", shared::values_to_vars)?;
    runner.run(module, "case_returns", case_returns::run)?;
    // After `values_to_vars`, which turns each `insert` into a store to one component.
    runner.run(
        module,
        "boolean_vectors",
        operations::store_whole_boolean_vectors,
    )?;
    if options.works_around(Workaround::UnsignedDivision) {
        runner.run(module, "unsigned_division", operations::hide_dividends)?;
    }
    runner.run(module, "declare_variables", |m| {
        shared::declare_variables_with(m, options.zeroing)
    })?;
    // Most passes make signed arithmetic, and loop counters are variables by now.
    let mut overflow = shared::OverflowRules::default();
    (overflow.in_left_shifts, overflow.in_promoted_products) = (true, true);
    runner.run(module, "wrap_signed_arithmetic", |m| {
        shared::wrap_signed_arithmetic(m, overflow)
    })?;
    runner.run(module, "vector_shifts", vector_shifts::run)?;
    runner.run(module, "dead_code", shared::dead_code)
}

/// The size of a kernel's threadgroups, once it is fixed.
pub(crate) fn threadgroup_size(module: &Module, entry: FunctionId) -> Option<[u32; 3]> {
    let [x, y, z] = module[entry].entry_point.as_ref()?.modes.workgroup_size?;
    Some([x.fixed()?, y.fixed()?, z.fixed()?])
}
