//! The steps from a shader that has been read to its translation.

use std::collections::BTreeSet;

use orchil_core_backend::Request;
use orchil_core_ir::{Binding, Module, Op, ValueId};
use orchil_core_transform::bindings::{Declaration, Origin, Reservation};
use orchil_core_transform::shader_io::{AttachmentLayer, layered_multiview};
use orchil_core_transform::specialize::{self, Scope};
use orchil_core_transform::{Runner, StorageAccess, Zeroing, single_entry_point, storage_access};

use crate::entry_point::Entry;
use crate::reflection::{Draft, Reflection};
use crate::rename::Renamed;
use crate::shader::Parsed;
use crate::{ConstantValue, Diagnostic, Error, Options, TransformError, Warning, link, warning};

/// The result of a translation.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Output {
    /// The content of the output file: UTF-8 text, or little-endian SPIR-V.
    pub code: Vec<u8>,
    /// The description of the output, if [`Options::reflect`] asks for it.
    pub reflection: Option<Reflection>,
    /// What the caller may not expect.
    pub warnings: Vec<Warning>,
}

impl Output {
    /// The code as text, unless it is SPIR-V.
    pub fn text(&self) -> Option<&str> {
        let is_text = !orchil_spirv_reader_lower::is_spirv(&self.code);
        std::str::from_utf8(&self.code).ok().filter(|_| is_text)
    }
}

pub(crate) fn translate(
    shader: &mut Parsed,
    for_all_stages: &Options,
    runner: &mut Runner<'_>,
) -> Result<Output, Diagnostic> {
    shader.module.clear_blame();
    let entry = Entry::pick(&shader.module, for_all_stages)?;
    let options = &*for_all_stages.for_stage(entry.stage);
    (shader.module).show_source_locations(options.line_directives);
    let backend = options.chosen_backend()?;
    let module = &shader.module;
    let mut warnings = unknown_constants(module, options);
    let mut draft = None;
    if options.reflect {
        runner.validate_input(module)?;
        draft = Some(Draft::new(module, entry, options));
    }
    let (entry, mut declared) = prepare(shader, entry, options, runner)?;
    let module = &mut shader.module;
    if let Some(draft) = &mut draft {
        draft.note_core(module, entry.function)?;
    }

    let mut request = request(options);
    let is_alone = options.link.is_empty() && options.declared_in_group.is_empty();
    if is_alone && !backend.wants_layout() {
        declared.retain(link::matters_alone);
        request.bindings.declared = declared;
    } else {
        link::complete(&mut request, module, entry, declared, for_all_stages)?;
    }
    request.reflect = options.reflect;
    let renamed = Renamed::apply(module, options, &mut request, &mut warnings);
    let mut written = backend.run(module, request, runner)?;

    renamed.restore(&mut written, &mut warnings);
    warning::of_bindings(&written, options, backend.slot_classes(), &mut warnings);
    warnings.extend(written.warnings.drain(..).map(Warning::Backend));
    Ok(Output {
        code: std::mem::take(&mut written.code),
        reflection: draft.map(|draft| draft.finish(module, written, backend)),
        warnings,
    })
}

/// The request for a backend, as far as it follows from the options.
pub(crate) fn request(options: &Options) -> Request {
    let mut request = Request::default();
    request.entry_name.clone_from(&options.entry_name);
    request.bindings.clone_from(&options.bindings);
    request.io.clone_from(&options.io);
    if options.skip_large_zeroing {
        request.zeroing = Zeroing::Small;
    }
    if options.layered_multiview && options.io.attachment_layer != Some(AttachmentLayer::None) {
        request.io.attachment_layer = Some(AttachmentLayer::Layer);
    }
    request
}

/// Gets the module ready for a backend. Returns its entry point and its declared resources.
pub(crate) fn prepare(
    shader: &mut Parsed,
    entry: Entry,
    options: &Options,
    runner: &mut Runner<'_>,
) -> Result<(Entry, Vec<Declaration>), Error> {
    let backend = options.chosen_backend()?;
    // Lowering removes the resources of other entry points. Added buffers must still avoid their slots.
    let mut of_all_entries = Vec::new();
    if shader.module.entry_points().nth(1).is_some() {
        runner.validate_input(&shader.module)?;
        of_all_entries = backend.declarations(&shader.module);
    }
    let entry = lower(shader, entry, &options.constants, backend.scope(), runner)?;
    declare_storage(&mut shader.module, options, runner)?;
    if options.layered_multiview {
        runner.run(&mut shader.module, "layered_multiview", layered_multiview)?;
    }
    let mut declared = backend.declarations(&shader.module);
    if options.declared_slots {
        (declared.iter_mut()).for_each(|one| one.reservation = Reservation::Held);
    }
    if !of_all_entries.is_empty() {
        let own: BTreeSet<Origin> = declared.iter().map(|one| one.origin).collect();
        declared.extend((of_all_entries.into_iter()).filter(|one| !own.contains(&one.origin)));
    }
    Declaration::sort(&mut declared);
    Ok((entry, declared))
}

fn declare_storage(
    module: &mut Module,
    options: &Options,
    runner: &mut Runner<'_>,
) -> Result<(), TransformError> {
    let (read_only, writable) = (&options.read_only_sets, &options.writable_sets);
    if !options.infer_read_only && read_only.is_empty() && writable.is_empty() {
        return Ok(());
    }
    let wanted = |Binding { set, .. }| match writable.contains(&set) {
        true => Some(StorageAccess::Writable),
        false => (options.infer_read_only || read_only.contains(&set))
            .then_some(StorageAccess::ReadOnlyIfUnwritten),
    };
    runner.run(module, "storage_access", |module| {
        storage_access(module, wanted)
    })
}

/// Lowers one entry point to core IR, removes the others, and returns it.
pub(crate) fn lower(
    Parsed { module, lower }: &mut Parsed,
    entry: Entry,
    constants: &[ConstantValue],
    scope: Scope,
    runner: &mut Runner<'_>,
) -> Result<Entry, Error> {
    runner.run(module, "single_entry_point", |module| {
        single_entry_point(module, entry.function)
    })?;
    specialize(module, constants, scope, runner)?;
    lower(module, runner)?;
    // Lowering may have handed the entry point over to a wrapper.
    let function = module.entry_points().next().unwrap_or(entry.function);
    Ok(Entry { function, ..entry })
}

/// Fixes the constants in `scope`, and those that have values. A value may be for another shader.
pub(crate) fn specialize(
    module: &mut Module,
    values: &[ConstantValue],
    scope: Scope,
    runner: &mut Runner<'_>,
) -> Result<(), TransformError> {
    let mut options = specialize::Options::new(values.to_vec(), scope);
    options.ignore_unknown = true;
    runner.run(module, "specialize", |module| {
        specialize::run(module, &options)
    })
}

/// The specialization constants of a module.
pub(crate) fn constants(module: &Module) -> impl Iterator<Item = ValueId> {
    let root = module.insts(module.root());
    root.filter(|&inst| module.op(inst) == Op::Override)
        .filter_map(|inst| module.result(inst))
}

fn unknown_constants(module: &Module, options: &Options) -> Vec<Warning> {
    let mut seen = BTreeSet::new();
    let given = options.constants.iter().map(|given| &given.constant);
    given
        .filter(|&key| seen.insert(key) && !constants(module).any(|one| key.selects(module, one)))
        .map(|key| Warning::UnknownConstant(key.clone()))
        .collect()
}
