//! The passes that leave only what the chosen version of GLSL can say.

mod atomics;
mod bindings;
mod bitcasts;
mod buffers;
mod demote;
mod direct_inputs;
mod direct_outputs;
mod flip_fragment;
mod images;
mod input_attachments;
mod large_constants;
mod merge_entry_point;
mod names;
mod needs;
mod operations;
mod precision;
mod requirements;
mod resource_indices;
mod sample_rate;
mod shader_io;
mod subgroups;

use orchil_core_ir::{
    Builtin, EntryPoint, FunctionId, Module, Opcode, Pointer, Scalar, Stage, Type, Types,
};
use orchil_core_transform::{self as shared, Error, ExitRules, Polyfills, Runner};

use crate::dialect::features::{self as has, Feature};
use crate::{LanguageOptions, Options, Report, Version};

/// The core ops that no version has, or whose result GLSL leaves open.
const MISSING: Polyfills = Polyfills::INTEGER_MOD
    .union(Polyfills::SIGNED_REM)
    .union(Polyfills::FLOAT_REM)
    .union(Polyfills::MUL_HIGH)
    .union(Polyfills::BIT_SCANS_IN_32_BITS)
    .union(Polyfills::INTEGER_DOT)
    .union(Polyfills::NAN_MIN_MAX)
    .union(Polyfills::EXPONENTS)
    .union(Polyfills::MODF)
    .union(Polyfills::QUANTIZE)
    .union(Polyfills::NEAREST_HALF)
    .union(Polyfills::SCALAR_GEOMETRY)
    .union(Polyfills::AGGREGATE_SELECT)
    .union(Polyfills::PROJECTION)
    .union(Polyfills::GATHER_OFFSETS)
    .union(Polyfills::ATOMIC_FLOAT_ADD)
    .union(Polyfills::ATOMIC_FLOAT_MIN_MAX);

/// What stands in for a feature in the versions that lack it.
const STAND_INS: [(&Feature, Polyfills); 4] = [
    (&has::FMA, Polyfills::FMA),
    (
        &has::BIT_FUNCTIONS,
        Polyfills::BIT_FIELDS.union(Polyfills::BIT_SCANS),
    ),
    (&has::PACK_BYTES, Polyfills::PACK_NORMALIZED),
    (&has::GATHER, Polyfills::GATHER),
];

const LONG_INTEGERS: &[Scalar] = &[Scalar::I64, Scalar::U64];

/// Rewrites a module until [`print`](crate::print()) can spell each instruction.
pub fn raise(
    module: &mut Module,
    options: &Options,
    runner: &mut Runner<'_>,
) -> Result<Report, Error> {
    runner.validate_input(module)?;
    shared::refuse_buffer_addresses(
        module,
        "OpenGL has none; bind the buffer through a descriptor",
    )?;
    requirements::check_source(module)?;
    atomics::check_widths(module)?;
    let mut report = Report::default();
    raise_interface(module, options, runner, &mut report)?;
    raise_resources(module, options, runner, &mut report)?;
    raise_operations(module, options, runner, &mut report)?;
    raise_statements(module, options, runner)?;
    runner.run(module, "requirements", |m| {
        requirements::run(m, &options.language, &mut report)
    })?;
    report.clip_distances = shader_io::written_clip_distances(module);
    Ok(report)
}

/// Leaves a `main` without parameters, which uses global inputs and outputs.
fn raise_interface(
    m: &mut Module,
    options: &Options,
    runner: &mut Runner<'_>,
    report: &mut Report,
) -> Result<(), Error> {
    runner.run(m, "sink_module_code", shared::sink_module_code)?;
    // From here on, every pointer and handle leads back to its variable.
    runner.run(m, "specialize_pointers", shared::specialize_pointers)?;
    runner.run(m, "hoist_constant_tables", shared::hoist_constant_tables)?;
    // It asks for a builtin, so it comes before the inputs are laid out.
    runner.run(m, "initialize_workgroup", shared::initialize_workgroup)?;
    report.warnings = runner.run(m, "shader_io", |m| shader_io::run(m, options))?;
    runner.run(m, "pass_by_value", shared::pass_by_value)?;
    // It folds the casts and structs that would hide an input or output from the next three.
    runner.run(m, "simplify", shared::simplify)?;
    runner.run(m, "direct_inputs", direct_inputs::run)?;
    runner.run(m, "direct_outputs", direct_outputs::run)?;
    runner.run(m, "merge_entry_point", merge_entry_point::run)?;
    runner.run(m, "own_vertex", shader_io::own_vertex::run)?;
    report.target_height = runner.run(m, "flip_fragment", |m| {
        flip_fragment::run(m, &options.language)
    })?;
    // An attachment is addressed as OpenGL stores it, so its position must not be flipped.
    runner.run(m, "input_attachments", |m| {
        input_attachments::run(m, options)
    })
}

/// Settles which resources there are, and their slots.
fn raise_resources(
    m: &mut Module,
    options: &Options,
    runner: &mut Runner<'_>,
    report: &mut Report,
) -> Result<(), Error> {
    let language = &options.language;
    runner.run(m, "split_buffer_accesses", |m| {
        shared::split_buffer_accesses(m, is_aggregate)
    })?;
    // What nothing uses makes no pair, and needs no length.
    runner.run(m, "dead_code", shared::dead_code)?;
    runner.run(m, "sample_rate", sample_rate::run)?;
    runner.run(m, "unbounded_arrays", |m| {
        shared::bound_resource_arrays(m, language.unbounded_array_length, "OpenGL")
    })?;
    report.pairs = runner.run(m, "pair_samplers", shared::pair_samplers)?;
    // Reflection describes buffers as they are declared now, before their layouts change.
    report.resources = runner.run(m, "bindings", |m| {
        bindings::run(m, &options.bindings, &report.pairs, &mut report.warnings)
    })?;
    report.states_bindings = language.version.has(&has::BINDINGS);
    runner.run(m, "names", |m| {
        names::run(m, report, &options.bindings.declared)
    })
}

fn raise_operations(
    m: &mut Module,
    options: &Options,
    runner: &mut Runner<'_>,
    report: &mut Report,
) -> Result<(), Error> {
    let version = options.language.version;
    runner.run(m, "fold_transposes", shared::fold_transposes)?;
    runner.run(m, "expose_nan_tests", shared::expose_nan_tests)?;
    runner.run(m, "subgroups", subgroups::run)?;
    runner.run(m, "polyfill", |m| {
        shared::polyfill(m, polyfills(m, version))
    })?;
    // It sees the retry loops of the polyfills, but not those of `atomics`, which must not spin
    // on a write that is skipped.
    runner.run(m, "demote", demote::run)?;
    runner.run(m, "resource_indices", |m| resource_indices::run(m, version))?;
    runner.run(m, "buffers", |m| {
        buffers::run(m, options, &report.resources)
    })?;
    // Buffers hold no narrow numbers any more, so changing their width moves no bytes.
    runner.run(m, "widen_integers", shared::widen_integers)?;
    runner.run(m, "widen_halves", shared::widen_halves)?;
    runner.run(m, "atomics", atomics::run)?;
    runner.run(m, "images", images::run)?;
    runner.run(m, "bitcasts", bitcasts::run)?;
    runner.run(m, "operations", |m| {
        operations::run(m, version, &mut report.warnings)
    })
}

/// Leaves the control flow and the variables of C.
fn raise_statements(
    m: &mut Module,
    options: &Options,
    runner: &mut Runner<'_>,
) -> Result<(), Error> {
    runner.run(m, "narrow_switches", shared::narrow_switches)?;
    runner.run(m, "legalize_exits", |m| {
        // Mesa 22 takes a `continue` in a nested `switch` for a `break`.
        let mut rules = ExitRules::default();
        rules.no_continue_in_switch = true;
        shared::legalize_exits(m, rules)
    })?;
    runner.run(m, "unreachable_returns", shared::unreachable_returns)?;
    runner.run(m, "values_to_vars", shared::values_to_vars)?;
    runner.run(m, "declare_variables", |m| {
        shared::declare_variables_with(m, options.zeroing)
    })?;
    runner.run(m, "dead_code", shared::dead_code)?;
    // Variables have their initial values by now.
    runner.run(m, "large_constants", large_constants::run)?;
    runner.run(m, "precision", |m| {
        precision::run(m, options.language.version)
    })
}

fn polyfills(module: &Module, version: Version) -> Polyfills {
    let lacking = STAND_INS
        .iter()
        .filter(|(feature, _)| !version.has(feature));
    let mut polyfills = lacking.fold(MISSING, |all, &(_, stand_in)| all | stand_in);
    // GLSL's bit fields take only 32-bit integers.
    if module.has_any(&[Opcode::ExtractBits, Opcode::InsertBits])
        && module.may_compute_with(LONG_INTEGERS)
    {
        polyfills |= Polyfills::BIT_FIELDS;
    }
    polyfills
}

fn is_aggregate(types: &Types, pointer: Pointer) -> bool {
    matches!(types[pointer.pointee], Type::Struct(_) | Type::Array(_))
}

/// The one entry point that a GLSL file can have.
pub(crate) fn only_entry_point(module: &Module) -> Result<(FunctionId, &EntryPoint), Error> {
    let mut all =
        (module.functions()).filter_map(|id| Some((id, module[id].entry_point.as_deref()?)));
    all.next().filter(|_| all.next().is_none()).ok_or_else(|| {
        let advice = "a GLSL file has one `main`, so choose an entry point first";
        Error::unsupported("a module without exactly one entry point", advice)
    })
}

fn stage_of(module: &Module) -> Result<Stage, Error> {
    Ok(only_entry_point(module)?.1.stage)
}

/// How many views a vertex shader declares, if it draws several.
pub(crate) fn view_count(module: &Module, options: &LanguageOptions) -> Option<u32> {
    let reads_index = || shader_io::find_builtin(module, Builtin::ViewIndex).is_some();
    (options.views.map(u32::from)).or_else(|| reads_index().then_some(2))
}
