//! Which inputs of a batch are linked with each other.

use std::collections::HashMap;
use std::ffi::OsStr;
use std::path::Path;

use super::plan::Input;
use crate::arguments::Arguments;
use crate::failure::Failure;
use crate::paths::resolve;

/// The files of one pipeline.
pub(super) type Pipeline<'a> = Vec<&'a Path>;

/// For each input, the pipelines that it is a stage of.
pub(super) fn of_inputs<'a>(
    inputs: &'a [Input],
    arguments: &Arguments,
) -> Result<Vec<Vec<Pipeline<'a>>>, Failure> {
    let mut pipelines = vec![Vec::new(); inputs.len()];
    for list in &arguments.pipeline {
        let stages = list.split(',').map(|name| find(inputs, Path::new(name)));
        let stages = stages.collect::<Result<Vec<_>, _>>()?;
        let files: Pipeline = stages.iter().map(|&one| &*inputs[one].path).collect();
        for stage in stages {
            pipelines[stage].push(files.clone());
        }
    }
    if arguments.link_by_name {
        let mut by_name = HashMap::<_, Pipeline>::new();
        let unlisted = inputs.iter().zip(&pipelines);
        for (input, _) in unlisted.filter(|(_, own)| own.is_empty()) {
            by_name.entry(family(input)).or_default().push(&input.path);
        }
        for (input, own) in inputs.iter().zip(&mut pipelines) {
            if own.is_empty() {
                own.extend(by_name.get(&family(input)).cloned());
            }
        }
    }
    Ok(pipelines)
}

/// An input's folder, and its name up to the first dot.
fn family(input: &Input) -> (Option<&Path>, Option<&OsStr>) {
    (input.path.parent(), input.path.file_prefix())
}

/// The position of the one input whose path ends with `name`, or is another spelling of it.
fn find(inputs: &[Input], name: &Path) -> Result<usize, Failure> {
    let positions = 0..inputs.len();
    let mut ending = positions.filter(|&one| inputs[one].path.ends_with(name));
    let shown = name.display();
    match (ending.next(), ending.next()) {
        (Some(only), None) => Ok(only),
        (first, _) => {
            let resolved = resolve(name);
            let found = inputs.iter().position(|one| resolve(&one.path) == resolved);
            let count = if first.is_some() { "several" } else { "none" };
            found.ok_or_else(|| {
                Failure::usage(format_args!(
                    "--pipeline: `{shown}` names {count} of the inputs"
                ))
            })
        }
    }
}
