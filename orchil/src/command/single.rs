//! Translates one entry point of one file, or inspects the file.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::arguments::Arguments;
use super::depfile::Depfile;
use super::dump_ir;
use super::failure::Failure;
use super::listed::Listed;
use crate::batch::groups;
use crate::batch::pipelines::compile_for_all;
use crate::files::Message;
use crate::files::input::read_shader;
use crate::files::output::{Destination, write_all};
use crate::files::paths::{STANDARD_STREAM, is_standard_stream, resolve};
use crate::reflection::Reflection;
use crate::{Options, Output, Runner, Shader, Workspace};

pub(super) fn run(arguments: &Arguments, options: &Options) -> Result<(), Failure> {
    let input = only_input(arguments)?;
    let related = match arguments.inspect {
        true => Related::default(),
        false => Related::new(input, options),
    };
    let mut sources = vec![input];
    sources.extend(related.files().map(PathBuf::as_path));
    sources.extend(arguments.other_inputs());
    let destinations = Destinations::new(arguments);
    destinations.check(&sources, !arguments.inspect)?;
    let depfile = depfile(arguments, &destinations.code, &sources)?;

    let shader = read_shader(input, &mut Workspace::new())?;
    let (code, reflection) = if arguments.inspect {
        let inspection = shader
            .inspect(options)
            .map_err(|it| Message::error(input, it))?;
        (inspection.to_json().into_bytes(), None)
    } else {
        let output = translate(arguments, options, input, shader, &related)?;
        (
            output.code,
            output.reflection.as_ref().map(Reflection::to_json),
        )
    };
    let files = [
        Some((&destinations.code, &code[..])),
        (destinations.reflection.as_ref()).zip(reflection.as_ref().map(String::as_bytes)),
        destinations.depfile.as_ref().zip(Some(depfile.bytes())),
    ];
    Ok(write_all(
        files.into_iter().flatten(),
        arguments.keep_unchanged,
    )?)
}

fn only_input(arguments: &Arguments) -> Result<&Path, Failure> {
    Err(Failure::usage(match arguments.inputs.as_slice() {
        [input] if !input.is_dir() => return Ok(input),
        [_, .., last] if last == "true" || last == "false" => {
            "a switch takes its value after `=`, as in --flip-y=false"
        }
        _ if arguments.inspect => "--inspect takes one file",
        _ => "several files, or a folder, need --out-dir DIR",
    }))
}

/// The other shaders that the pipelines of the options file bring into a run.
#[derive(Default)]
struct Related {
    /// The other files of each pipeline that has the input.
    pipelines: Vec<Vec<PathBuf>>,
    /// The other files of the input's group, if it has one that matters.
    group: Vec<PathBuf>,
}

impl Related {
    fn new(input: &Path, options: &Options) -> Self {
        let listed = Listed::new(&options.pipelines);
        let (pipelines, mut group) = (listed.partners(input), listed.group(input));
        if group.len() + 1 < groups::MIN_FILES || !groups::matter(options) {
            group.clear();
        }
        Self { pipelines, group }
    }

    /// Each file once.
    fn files(&self) -> impl Iterator<Item = &PathBuf> {
        let mut seen = HashSet::new();
        let all = self.pipelines.iter().flatten().chain(&self.group);
        all.filter(move |&path| seen.insert(path))
    }
}

fn translate(
    arguments: &Arguments,
    options: &Options,
    input: &Path,
    shader: Shader,
    related: &Related,
) -> Result<Output, Message> {
    let workspace = &mut Workspace::new();
    let mut read = HashMap::new();
    for path in related.files() {
        read.insert(path, read_shader(path, workspace)?);
    }
    let mut plain = options.clone();
    plain.pipelines.clear();
    if !related.group.is_empty() {
        let others = related.group.iter().map(|path| read[path].clone());
        let shaders: Vec<Shader> = others.chain([shader.clone()]).collect();
        plain.declared_in_group = groups::declarations(&shaders, &plain);
    }
    let mut variants = vec![plain; related.pipelines.len().max(1)];
    for (options, others) in variants.iter_mut().zip(&related.pipelines) {
        let link = &mut options.link;
        link.extend((shader.entry_points().len() > 1).then(|| shader.clone()));
        link.extend(others.iter().map(|path| read[path].clone()));
    }
    let runner = || {
        let runner = Runner::new().with_validation(arguments.validation());
        match arguments.dump_ir {
            true => runner.with_observer(dump_ir::observer()),
            false => runner,
        }
    };
    let output = compile_for_all(workspace, shader, &variants, runner);
    let output = output.map_err(|cause| Message::error(input, cause))?;
    for warning in &output.warnings {
        arguments.say(&Message::warning(input, warning));
    }
    Ok(output)
}

fn depfile(
    arguments: &Arguments,
    code: &Destination,
    sources: &[&Path],
) -> Result<Depfile, Failure> {
    let mut depfile = Depfile::default();
    if !arguments.depfile.is_empty() {
        let file = Some(code.given()).filter(|_| code.descriptor().is_none());
        let target = arguments.depfile_target.as_deref().or(file);
        let advice = "--depfile needs a target: give -o FILE or --depfile-target FILE";
        depfile.add(
            target.ok_or_else(|| Failure::usage(advice))?,
            sources.iter().copied(),
        )?;
    }
    Ok(depfile)
}

struct Destinations {
    code: Destination,
    reflection: Option<Destination>,
    depfile: Option<Destination>,
}

impl Destinations {
    fn new(arguments: &Arguments) -> Self {
        let last = |paths: &[PathBuf]| paths.last().cloned().map(Destination::new);
        Self {
            code: last(&arguments.output)
                .unwrap_or_else(|| Destination::new(STANDARD_STREAM.into())),
            reflection: last(&arguments.reflect),
            depfile: last(&arguments.depfile),
        }
    }

    /// A translation may replace the input, which is the first of the `sources`, to rewrite it in
    /// place. No other file of the run may be replaced.
    fn check(&self, sources: &[&Path], is_translation: bool) -> Result<(), Failure> {
        let replaces_source = |to| sources.iter().any(|source| replaces(to, source));
        if replaces_source(&self.code) && !(is_translation && replaces(&self.code, sources[0])) {
            return Err(Failure::usage(match is_translation {
                true => "the output would replace the file of --link or --options",
                false => "the output would replace an input",
            }));
        }
        let mut earlier = vec![&self.code];
        for (flag, to) in [
            ("--reflect", &self.reflection),
            ("--depfile", &self.depfile),
        ] {
            let Some(to) = to else { continue };
            let is_same = |other: &&Destination| match (to.descriptor(), other.descriptor()) {
                // Naming standard output, as /dev/stdout, asks for both outputs there in turn.
                (Some(own), Some(others)) => {
                    own == others
                        && is_standard_stream(to.given()) == is_standard_stream(other.given())
                }
                _ => replaces(to, other.file()),
            };
            if replaces_source(to) || earlier.iter().any(is_same) {
                return Err(Failure::usage(format_args!(
                    "{flag} needs a file of its own"
                )));
            }
            earlier.push(to);
        }
        Ok(())
    }
}

fn replaces(destination: &Destination, other: &Path) -> bool {
    let file = destination.file();
    !is_standard_stream(file) && !is_standard_stream(other) && resolve(file) == resolve(other)
}
