//! Runs a batch, and says what it has done.

use std::path::{Path, PathBuf};

use indicatif::ProgressBar;

use super::arguments::Arguments;
use super::depfile::Depfile;
use super::failure::{Failure, report};
use crate::Options;
use crate::batch::{Batch, BatchError, Report};
use crate::files::output::{Destination, write_all};
use crate::files::paths::resolve;

pub(super) fn run(
    arguments: &Arguments,
    targets: Vec<Options>,
    out_dir: &Path,
) -> Result<(), Failure> {
    let batch = Batch {
        inputs: arguments.inputs.clone(),
        out_dir: out_dir.to_owned(),
        targets,
        jobs: arguments.jobs,
        link_by_name: arguments.link_by_name,
        keep_unchanged: arguments.keep_unchanged,
        protected: arguments.other_inputs().map(Path::to_owned).collect(),
        validation: arguments.validation(),
    };
    // It draws only on a terminal.
    let progress = match arguments.quiet {
        true => ProgressBar::hidden(),
        false => ProgressBar::new(0),
    };
    let outcome = batch.run_with_progress(|inputs| {
        if !progress.is_hidden() {
            progress.set_length(inputs as u64);
            progress.inc(1);
        }
    });
    progress.finish_and_clear();
    let done = outcome.map_err(|error| match error {
        BatchError::Usage(_) => Failure::usage(error),
        BatchError::Threads(_) => Failure::refused(error),
    })?;

    (done.messages.iter()).for_each(|message| arguments.say(message));
    let totals = format!(
        "{} translated into {}",
        done.outputs.len(),
        out_dir.display()
    );
    match (done.outputs.len(), done.failures()) {
        (0, 0) => return Err(Failure::refused("no entry point has that name and stage")),
        (_, 0) => {}
        (_, failed) => return Err(Failure::refused(format_args!("{failed} failed, {totals}"))),
    }
    if let Some(path) = arguments.depfile.last() {
        write_depfile(arguments, &done, &Destination::new(path.clone()))?;
    }
    if !arguments.quiet {
        report(totals);
    }
    Ok(())
}

fn write_depfile(arguments: &Arguments, done: &Report, to: &Destination) -> Result<(), Failure> {
    let sources = || {
        done.sources
            .iter()
            .map(PathBuf::as_path)
            .chain(arguments.other_inputs())
    };
    let outputs = done.outputs.iter();
    let outputs = outputs
        .flat_map(|one| [Some(&*one.path), one.reflection.as_deref()])
        .flatten();
    let own = resolve(to.file());
    if to.may_exist() && sources().chain(outputs).any(|other| resolve(other) == own) {
        return Err(Failure::usage("--depfile needs a file of its own"));
    }
    let mut depfile = Depfile::default();
    if let Some(target) = &arguments.depfile_target {
        depfile.add(target, sources())?;
    } else {
        for output in &done.outputs {
            let others = match output.group.is_empty() {
                true => &output.linked[..],
                false => &output.group[..],
            };
            let others = others.iter().filter(|&other| *other != output.input);
            let inputs = [&output.input].into_iter().chain(others);
            let inputs = inputs.map(PathBuf::as_path);
            depfile.add(&output.path, inputs.chain(arguments.other_inputs()))?;
        }
    }
    Ok(write_all(
        [(to, depfile.bytes())],
        arguments.keep_unchanged,
    )?)
}
