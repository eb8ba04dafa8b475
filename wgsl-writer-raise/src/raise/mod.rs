//! The passes that take core IR to the WGSL dialect.

mod atomic_ops;
mod barriers;
mod buffers;
mod check_limits;
mod check_source;
mod constant_expressions;
mod discards;
mod endings;
mod merge_entry_point;
mod operators;
mod overrides;
mod resources;
mod shader_io;
mod special_floats;
mod subgroups;
mod textures;
mod uniformity;

use orchil_core_backend::{Request, Warning};
use orchil_core_ir::Module;
use orchil_core_transform::bindings::Placement;
use orchil_core_transform::{
    self as shared, ComparisonType, EntryNames, Error, ExitRules, Polyfills, Runner,
};

pub(crate) use check_source::entry_point;

use crate::{WgslOptions, print, reflect};

/// What the host must know about a raised module.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Report {
    /// Each resource that the shader uses, with its group and binding.
    pub resources: Vec<Placement>,
    /// What the user may not expect.
    pub warnings: Vec<Warning>,
}

/// The core ops that WGSL lacks.
const MISSING: Polyfills = Polyfills::INTEGER_MOD
    .union(Polyfills::FLOAT_MOD)
    .union(Polyfills::MUL_HIGH)
    .union(Polyfills::ORDERED_NE)
    .union(Polyfills::SCALAR_GEOMETRY)
    .union(Polyfills::INVERSE)
    .union(Polyfills::OUTER_PRODUCT)
    .union(Polyfills::AGGREGATE_SELECT)
    .union(Polyfills::PROJECTION)
    .union(Polyfills::GATHER_OFFSETS)
    .union(Polyfills::ATOMIC_FLOAT_ADD)
    .union(Polyfills::ATOMIC_FLOAT_MIN_MAX)
    .union(Polyfills::NEAREST_HALF);

/// Rewrites a module until [`print`](crate::print()) can spell each instruction.
pub fn raise(
    module: &mut Module,
    options: &WgslOptions,
    request: &Request,
    runner: &mut Runner<'_>,
) -> Result<Report, Error> {
    runner.validate_input(module)?;
    entry_point(module)?;
    shared::refuse_buffer_addresses(module, "bind the buffer through a descriptor")?;
    let mut report = Report::default();
    raise_interface(module, request, runner, &mut report)?;
    raise_resources(module, options, request, runner, &mut report)?;
    raise_operations(module, runner, &mut report)?;
    raise_statements(module, runner)?;

    let entry = entry_point(module)?;
    let allowed = EntryNames::Identifiers {
        language: "WGSL",
        is_reserved: &print::is_reserved,
    };
    runner.run(module, "entry_name", |m| {
        shared::name_entry_point(m, entry, request.entry_name.as_deref(), allowed)
    })?;
    runner.run(module, "check_limits", |m| check_limits::run(m))?;
    (report.resources).retain(|resource| module.def(resource.variable).is_some());
    (report.warnings).extend(reflect::limits::warnings(module, entry));
    Ok(report)
}

/// Settles the constants, inputs and outputs of the entry point.
fn raise_interface(
    module: &mut Module,
    request: &Request,
    runner: &mut Runner<'_>,
    report: &mut Report,
) -> Result<(), Error> {
    runner.run(module, "overrides", |m| {
        overrides::run(m, &mut report.warnings)
    })?;
    runner.run(module, "sink_module_code", shared::sink_module_code)?;
    runner.run(
        module,
        "hoist_constant_tables",
        shared::hoist_constant_tables,
    )?;
    // From here on, every pointer and handle leads back to its variable.
    runner.run(module, "specialize_pointers", shared::specialize_pointers)?;
    // These three ask for builtins, so they come before the inputs are laid out.
    runner.run(module, "input_attachments", |m| {
        shared::input_attachments(m, &request.io)
    })?;
    runner.run(
        module,
        "initialize_workgroup",
        barriers::initialize_workgroup,
    )?;
    runner.run(module, "subgroups", subgroups::run)?;
    runner.run(module, "shader_io", |m| shader_io::run(m, &request.io))?;
    // A `kill` that is left becomes a return, which keeps the entry point's two functions apart.
    runner.run(module, "discards", discards::run)?;
    runner.run(module, "propagate_kill", shared::propagate_kill)?;
    runner.run(module, "merge_entry_point", merge_entry_point::run)?;
    runner.run(module, "pass_by_value", shared::pass_by_value)?;
    runner.run(module, "split_samplers", |m| {
        shared::split_samplers(m, ComparisonType::Both)
    })?;
    runner.run(module, "simplify", shared::simplify)?;
    runner.run(module, "dead_code", shared::dead_code)?;
    runner.run(module, "check_source", |m| check_source::run(m))
}

fn raise_resources(
    module: &mut Module,
    options: &WgslOptions,
    request: &Request,
    runner: &mut Runner<'_>,
    report: &mut Report,
) -> Result<(), Error> {
    use resources::{access, arrays, bindings, image_shapes, storage_images};
    // The passes below then see no projective coordinates and no arithmetic on atomic floats.
    runner.run(module, "polyfill", |m| shared::polyfill(m, MISSING))?;
    runner.run(module, "resource_indices", |m| {
        arrays::constant_indices(m, options.unbounded_array_length)
    })?;
    runner.run(module, "storage_images", |m| {
        storage_images::run(m, &options.storage_formats, &mut report.warnings)
    })?;
    runner.run(module, "image_shapes", image_shapes::run)?;
    runner.run(module, "buffer_access", |m| {
        access::run(m, &mut report.warnings)
    })?;
    // Reflection describes each buffer with the type that it has here.
    report.resources = runner.run(module, "bindings", |m| {
        bindings::run(m, &request.bindings, options.immediates)
    })?;
    runner.run(module, "split_buffer_accesses", buffers::split_accesses)?;
    // Words may be atomic, and atomics change the layout of vectors.
    runner.run(module, "buffer_words", buffers::words::run)?;
    runner.run(module, "atomic_types", buffers::atomic_types::run)?;
    runner.run(module, "buffer_layouts", buffers::layouts::run)
}

fn raise_operations(
    module: &mut Module,
    runner: &mut Runner<'_>,
    report: &mut Report,
) -> Result<(), Error> {
    runner.run(module, "fold_transposes", shared::fold_transposes)?;
    runner.run(module, "expose_nan_tests", shared::expose_nan_tests)?;
    runner.run(module, "widen_integers", shared::widen_integers)?;
    runner.run(module, "barriers", barriers::run)?;
    runner.run(module, "textures", textures::run)?;
    runner.run(module, "atomic_ops", atomic_ops::run)?;
    runner.run(module, "operators", |m| {
        operators::run(m, &mut report.warnings)
    })
}

/// Leaves WGSL's control flow and variables, and satisfies the analyses of its compilers.
fn raise_statements(module: &mut Module, runner: &mut Runner<'_>) -> Result<(), Error> {
    raise_control_flow(module, runner)?;
    // Only the final control flow shows what WGSL can prove.
    let mut unproven = runner.run(module, "uniformity", uniformity::satisfy)?;
    if unproven.is_some() {
        runner.run(module, "converge_barriers", uniformity::converge)?;
        raise_control_flow(module, runner)?;
        unproven = runner.run(module, "uniformity", uniformity::satisfy)?;
    }
    if let Some(barrier) = unproven {
        return Err(barrier.refusal(module));
    }
    // These judge the text that will be printed, so nothing may simplify it afterwards.
    runner.run(module, "constant_expressions", constant_expressions::run)?;
    runner.run(module, "special_floats", special_floats::run)
}

fn raise_control_flow(module: &mut Module, runner: &mut Runner<'_>) -> Result<(), Error> {
    runner.run(module, "remove_fallthrough", shared::remove_fallthrough)?;
    runner.run(module, "legalize_exits", |m| {
        shared::legalize_exits(m, ExitRules::default())
    })?;
    runner.run(module, "values_to_vars", shared::values_to_vars)?;
    runner.run(module, "endings", endings::run)?;
    runner.run(module, "declare_variables", shared::declare_variables)?;
    runner.run(module, "dead_code", shared::dead_code)
}
