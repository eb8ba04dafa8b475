//! Which inputs of a batch are linked with each other.

use std::collections::HashMap;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::BatchError;
use super::plan::Input;
use crate::files::paths::resolve;
use crate::{Options, Output, Runner, Shader, Workspace};

/// The positions of a pipeline's files among the inputs.
pub(super) type Pipeline = Arc<[usize]>;

/// For each input, the pipelines that it is a stage of.
pub(super) fn of_inputs(
    inputs: &[Input],
    listed: &[Vec<PathBuf>],
    link_by_name: bool,
) -> Result<Vec<Vec<Pipeline>>, BatchError> {
    let mut pipelines = vec![Vec::new(); inputs.len()];
    let mut by_file_name = HashMap::<_, Vec<usize>>::new();
    for (position, input) in inputs.iter().enumerate().filter(|_| !listed.is_empty()) {
        by_file_name
            .entry(input.path.file_name())
            .or_default()
            .push(position);
    }
    for names in listed {
        let stages = names.iter().map(|name| {
            let namesakes = by_file_name.get(&name.file_name());
            find(inputs, namesakes.map_or(&[], Vec::as_slice), name)
        });
        add(&mut pipelines, &stages.collect::<Result<Pipeline, _>>()?);
    }
    if link_by_name {
        let mut families = HashMap::<_, Vec<usize>>::new();
        for position in (0..inputs.len()).filter(|&one| pipelines[one].is_empty()) {
            families
                .entry(family(&inputs[position]))
                .or_default()
                .push(position);
        }
        (families.into_values()).for_each(|family| add(&mut pipelines, &family.into()));
    }
    Ok(pipelines)
}

fn add(pipelines: &mut [Vec<Pipeline>], pipeline: &Pipeline) {
    for &stage in pipeline.iter() {
        pipelines[stage].push(pipeline.clone());
    }
}

/// An input's folder, and its name up to the first dot.
fn family(input: &Input) -> (Option<&Path>, Option<&OsStr>) {
    (input.path.parent(), input.path.file_prefix())
}

/// The position of the one input whose path ends with `name`, or is another spelling of it.
/// `namesakes` are those that have its file name.
fn find(inputs: &[Input], namesakes: &[usize], name: &Path) -> Result<usize, BatchError> {
    let mut ending = namesakes
        .iter()
        .filter(|&&one| inputs[one].path.ends_with(name));
    match (ending.next(), ending.next()) {
        (Some(&only), None) => Ok(only),
        (first, _) => {
            let resolved = resolve(name);
            let found = inputs.iter().position(|one| one.resolved == resolved);
            let count = if first.is_some() { "several" } else { "none" };
            let text = format!(
                "--pipeline: `{}` names {count} of the inputs",
                name.display()
            );
            found.ok_or(BatchError::Usage(text))
        }
    }
}

/// The switches under which an output depends on all the resources of its pipeline.
const LAYOUT_SWITCHES: [&str; 2] = ["root-signature", "share-slots"];

/// The one output that serves every pipeline of an entry point. `variants` are the options for each,
/// and there is at least one.
pub(crate) fn compile_for_all<'r>(
    workspace: &mut Workspace,
    shader: Shader,
    variants: &[Options],
    runner: impl Fn() -> Runner<'r>,
) -> Result<Output, String> {
    let mut compile = |shader, options| {
        let output = workspace.compile_shader(shader, options, runner());
        output.map_err(|refusal| refusal.to_string())
    };
    let (first, others) = (&variants[0], &variants[1..]);
    if others.is_empty() {
        return compile(shader, first);
    }
    let output = compile(shader.clone(), first)?;
    for other in others {
        if compile(shader.clone(), other)?.code != output.code {
            return Err(disagreement(&shader, [first.clone(), other.clone()]));
        }
    }
    Ok(output)
}

/// Says why two pipelines need different outputs, by finding the switch without which they do not.
fn disagreement(shader: &Shader, mut pair: [Options; 2]) -> String {
    let cause = LAYOUT_SWITCHES.into_iter().find(|switch| {
        let [one, other] = pair.each_mut().map(|options| {
            options.set(switch, "false").ok()?;
            Some(shader.clone().compile(options).ok()?.code)
        });
        one.is_some() && one == other
    });
    let problem = match cause {
        Some(switch) => format!(
            "with --{switch}, one output cannot serve its pipelines, as their resources differ"
        ),
        None => "its pipelines need different signatures".to_owned(),
    };
    problem + "; translate them into separate folders"
}
