//! The steps from a shader that has been read to its translation.

use orchil_core_backend::Request;
use orchil_core_ir::{FunctionId, Module, Op, Stage, ValueId};
use orchil_core_transform::shader_io::StageInterface;
use orchil_core_transform::specialize;
use orchil_core_transform::{Runner, single_entry_point};

use crate::entry_point::Entry;
use crate::reflection::{Draft, Reflection};
use crate::shader::Parsed;
use crate::stage::has_neighbours;
use crate::{ConstantValue, Diagnostic, Error, Options, Warning};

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
    options: &Options,
    runner: &mut Runner<'_>,
) -> Result<Output, Diagnostic> {
    shader.module.clear_blame();
    (shader.module).show_source_locations(options.line_directives);
    let backend = options.chosen_backend()?;
    let module = &shader.module;
    let entry = Entry::pick(module, options)?;
    let mut warnings = unknown_constants(module, options);
    let mut draft = options.reflect.then(|| Draft::new(module, entry, options));
    let function = lower(shader, entry.function, options, runner)?;
    let module = &mut shader.module;
    if let Some(draft) = &mut draft {
        draft.note_core(module, function)?;
    }

    let mut request = Request::default();
    request.entry_name.clone_from(&options.entry_name);
    request.bindings.clone_from(&options.bindings);
    request.io.clone_from(&options.io);
    (request.io.linked).extend(linked_stages(entry.stage, options)?);
    request.reflect = options.reflect;
    let mut written = backend.run(module, request, runner)?;

    let placements = written.resources.iter().map(|one| &one.placement);
    warnings.extend(placements.filter_map(Warning::if_displaced));
    warnings.extend(written.warnings.drain(..).map(Warning::Backend));
    Ok(Output {
        code: std::mem::take(&mut written.code),
        reflection: draft.map(|draft| draft.finish(module, written, backend)),
        warnings,
    })
}

/// Leaves core IR that holds only what one entry point reaches, and gives that entry point.
fn lower(
    Parsed { module, lower }: &mut Parsed,
    entry: FunctionId,
    options: &Options,
    runner: &mut Runner<'_>,
) -> Result<FunctionId, Error> {
    runner.run(module, "single_entry_point", |module| {
        single_entry_point(module, entry)
    })?;
    let scope = options.chosen_backend()?.scope();
    let mut constants = specialize::Options::new(options.constants.clone(), scope);
    constants.ignore_unknown = true;
    runner.run(module, "specialize", |module| {
        specialize::run(module, &constants)
    })?;
    lower(module, runner)?;
    // Lowering may have handed the entry point over to a wrapper.
    Ok(module.entry_points().next().unwrap_or(entry))
}

/// The specialization constants of a module.
pub(crate) fn constants(module: &Module) -> impl Iterator<Item = ValueId> {
    let root = module.insts(module.root());
    root.filter(|&inst| module.op(inst) == Op::Override)
        .filter_map(|inst| module.result(inst))
}

fn unknown_constants(module: &Module, options: &Options) -> Vec<Warning> {
    let mut warnings = Vec::new();
    for ConstantValue { constant, .. } in &options.constants {
        if !constants(module).any(|one| constant.selects(module, one)) {
            let warning = Warning::UnknownConstant(constant.clone());
            if !warnings.contains(&warning) {
                warnings.push(warning);
            }
        }
    }
    warnings
}

/// The interfaces of the other stages of the pipeline.
fn linked_stages(own: Stage, options: &Options) -> Result<Vec<StageInterface>, Diagnostic> {
    let mut interfaces: Vec<StageInterface> = Vec::new();
    for shader in options.link.iter().filter(|_| has_neighbours(own)) {
        for Entry { function, stage } in Entry::all(&shader.parsed().module) {
            if stage == own || !has_neighbours(stage) {
                continue;
            }
            let mut shader = shader.parsed().clone();
            let interface = interface_of(&mut shader, function, options).map_err(|cause| {
                Diagnostic::from(cause)
                    .in_module(&shader.module)
                    .in_linked(stage)
            })?;
            match interfaces.iter().find(|other| other.stage == stage) {
                Some(other) if *other != interface => {
                    return Err(Error::SeveralLinked { stage }.into());
                }
                Some(_) => {}
                None => interfaces.push(interface),
            }
        }
    }
    Ok(interfaces)
}

fn interface_of(
    shader: &mut Parsed,
    entry: FunctionId,
    options: &Options,
) -> Result<StageInterface, Error> {
    let function = lower(shader, entry, options, &mut Runner::new())?;
    Ok(StageInterface::of(&shader.module, function)?)
}
