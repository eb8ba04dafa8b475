//! The steps from a shader that has been read to its translation.

use orchil_core_ir::{FunctionId, Module, Op, Stage, ValueId};
use orchil_core_transform::shader_io::StageInterface;
use orchil_core_transform::specialize::{self, Scope};
use orchil_core_transform::{Runner, single_entry_point};

use crate::entry_point::Entry;
use crate::reflection::{Draft, Reflection};
use crate::stage::has_neighbours;
use crate::{ConstantValue, Error, Format, Options, Shader, Warning, writers};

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
    module: &mut Module,
    options: &Options,
    runner: &mut Runner<'_>,
) -> Result<Output, Error> {
    let entry = Entry::pick(module, options)?;
    let mut warnings = unknown_constants(module, options);
    let mut draft = options.reflect.then(|| Draft::new(module, entry, options));
    let function = lower(module, entry.function, options, runner)?;
    if let Some(draft) = &mut draft {
        draft.note_core(module, function)?;
    }
    let mut io = options.io.clone();
    io.linked.extend(linked_stages(entry.stage, options)?);
    let written = writers::write(module, options, io, runner)?;

    warnings.extend(written.resources.iter().filter_map(Warning::if_displaced));
    Ok(Output {
        reflection: draft.map(|draft| draft.finish(module, &written, options)),
        code: written.code,
        warnings,
    })
}

/// Leaves core IR that holds only what one entry point reaches, and gives that entry point.
fn lower(
    module: &mut Module,
    entry: FunctionId,
    options: &Options,
    runner: &mut Runner<'_>,
) -> Result<FunctionId, Error> {
    runner.run(module, "single_entry_point", |module| {
        single_entry_point(module, entry)
    })?;
    let mut constants = specialize::Options::new(options.constants.clone(), fixed(options.format));
    constants.ignore_unknown = true;
    runner.run(module, "specialize", |module| {
        specialize::run(module, &constants)
    })?;
    orchil_spirv_reader_lower::lower(module, runner)?;
    // Lowering may have handed the entry point over to a wrapper.
    Ok(module.entry_points().next().unwrap_or(entry))
}

/// The specialization constants that a format cannot leave open.
fn fixed(format: Format) -> Scope {
    match format {
        Format::Hlsl => Scope::All,
        Format::Msl => Scope::ArrayLengths,
        Format::Spirv | Format::Ir => Scope::Given,
    }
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
fn linked_stages(own: Stage, options: &Options) -> Result<Vec<StageInterface>, Error> {
    let mut interfaces: Vec<StageInterface> = Vec::new();
    for shader in options.link.iter().filter(|_| has_neighbours(own)) {
        for Entry { function, stage } in Entry::all(shader.module()) {
            if stage == own || !has_neighbours(stage) {
                continue;
            }
            let interface = interface_of(shader, function, options).map_err(|cause| {
                let cause = Box::new(cause);
                Error::Linked { stage, cause }
            })?;
            match interfaces.iter().find(|other| other.stage == stage) {
                Some(other) if *other != interface => return Err(Error::SeveralLinked { stage }),
                Some(_) => {}
                None => interfaces.push(interface),
            }
        }
    }
    Ok(interfaces)
}

fn interface_of(
    shader: &Shader,
    entry: FunctionId,
    options: &Options,
) -> Result<StageInterface, Error> {
    let mut module = shader.module().clone();
    let function = lower(&mut module, entry, options, &mut Runner::new())?;
    Ok(StageInterface::of(&module, function)?)
}
