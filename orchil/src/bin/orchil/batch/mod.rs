//! Translates every entry point of many files, on several threads.
//!
//! The threads walk the folders, and then each reads, translates and writes whole files. Between
//! the two, one thread settles which input has which output, without touching the file system.

mod pipelines;
mod plan;
mod summary;
mod walk;

use std::collections::BTreeSet;
use std::iter::repeat_n;
use std::num::NonZeroUsize;
use std::path::Path;

use indicatif::ProgressBar;
use orchil::{EntryPoint, Options, Output, Shader, short_stage_name};
use rayon::prelude::*;

use self::pipelines::Pipeline;
use self::plan::{Input, Plan, folded};
use self::summary::{Outcome, Summary, Translated};
use crate::arguments::Arguments;
use crate::failure::Failure;
use crate::input::read_shader;
use crate::output::write_translation;
use crate::paths::is_standard_stream;

/// A few threads for each core hide a slow disk. More only get in each other's way.
const MAX_THREADS_PER_CORE: usize = 4;

/// Room for the walk, which recurses once for each level of folders.
const STACK_BYTES: usize = 8 << 20;

struct Batch<'a> {
    arguments: &'a Arguments,
    options: &'a Options,
    plan: &'a Plan,
}

pub(crate) fn run(arguments: &Arguments, options: &Options, out_dir: &Path) -> Result<(), Failure> {
    if arguments.inputs.iter().any(|path| is_standard_stream(path)) {
        return Err(Failure::usage("a batch cannot read standard input"));
    }
    start_threads(arguments.jobs)?;
    // The process ends with the batch, so freeing each path would only keep one thread busy.
    let plan: &Plan = Box::leak(Box::new(Plan::new(arguments, out_dir, options.format)));
    let pipelines = pipelines::of_inputs(&plan.inputs, arguments)?;
    let batch = Batch {
        arguments,
        options,
        plan,
    };
    // It draws only on a terminal.
    let progress = ProgressBar::new(plan.inputs.len() as u64);
    let translate = |(input, pipelines): (&Input, &Vec<Pipeline>)| {
        let mut summary = Summary::default();
        if let Err(failure) = batch.file(input, pipelines, &mut summary) {
            summary.add(input, Err(failure));
        }
        progress.inc(1);
        summary
    };
    // Threads start far apart in the list, so they seldom wait for each other in one output folder.
    let jobs = plan.inputs.par_iter().zip(&pipelines).with_max_len(1);
    let summary = jobs.map(translate).reduce(Summary::default, Summary::then);
    progress.finish_and_clear();
    Summary::of_plan(plan).then(summary).finish(out_dir)
}

/// Makes this thread one of the pool that parallel iterators use.
fn start_threads(jobs: Option<NonZeroUsize>) -> Result<(), Failure> {
    let cores = std::thread::available_parallelism().map_or(1, NonZeroUsize::get);
    let threads = jobs.map_or(cores, |jobs| jobs.get().min(cores * MAX_THREADS_PER_CORE));
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(threads)
        .stack_size(STACK_BYTES)
        .use_current_thread();
    let started = pool.build_global();
    started.map_err(|error| Failure::Refused(format!("cannot start threads: {error}")))
}

impl Batch<'_> {
    /// Adds the outcome of each entry point to `summary`, unless the whole file fails.
    fn file(
        &self,
        input: &Input,
        pipelines: &[Pipeline],
        summary: &mut Summary,
    ) -> Result<(), Failure> {
        let shader = read_shader(&input.path)?;
        let mut entries = shader.entry_points();
        if entries.is_empty() {
            return Err(Failure::file(&input.path, "the shader has no entry point"));
        }
        let has_several = entries.len() > 1;
        entries.retain(|entry| self.options.selects(entry));
        let own = has_several.then_some(&shader);
        let mut variants = self.options_for(input, own, pipelines)?;

        let mut taken = BTreeSet::new();
        let mut translate = |entry: &EntryPoint, shader: Shader| -> Outcome {
            let label = has_several.then_some(entry);
            let refuse = |cause: String| Failure::file(&input.path, labelled(label, cause));
            let path = self.plan.output(input, label).map_err(refuse)?;
            if has_several && !taken.insert(folded(&path)) {
                return Err(refuse(format!("another has the output {}", path.display())));
            }
            let json = (self.options.reflect).then(|| path.with_added_extension("json"));
            let destination = |path| self.plan.destination(path).map_err(refuse);
            let (code, json) = (destination(path)?, json.map(destination).transpose()?);
            let output = self.compile(shader, entry, &mut variants).map_err(refuse)?;
            write_translation(&output, &code, json.as_ref())?;
            Ok(Translated {
                warnings: output.warnings,
                lacks_partner: self.arguments.link_by_name
                    && entry.has_neighbours()
                    && variants.iter().all(|options| options.link.is_empty()),
            })
        };
        // `repeat_n` hands out the original last, which then need not be copied.
        for (entry, shader) in entries.iter().zip(repeat_n(shader, entries.len())) {
            summary.add(input, translate(entry, shader));
        }
        Ok(())
    }

    /// The options for each pipeline of an input, or else the plain ones. `own` is the input's
    /// shader, if it may hold other stages too.
    fn options_for(
        &self,
        input: &Input,
        own: Option<&Shader>,
        pipelines: &[Pipeline],
    ) -> Result<Vec<Options>, Failure> {
        let mut variants = vec![self.options.clone(); pipelines.len().max(1)];
        for (options, pipeline) in variants.iter_mut().zip(pipelines) {
            options.link.extend(own.cloned());
            for &path in pipeline.iter().filter(|&&path| path != input.path) {
                options.link.push(read_shader(path).map_err(|_| {
                    let cause = format_args!("the linked {} cannot be read", path.display());
                    Failure::file(&input.path, cause)
                })?);
            }
        }
        Ok(variants)
    }

    /// The one output that serves every pipeline of an entry point.
    fn compile(
        &self,
        shader: Shader,
        entry: &EntryPoint,
        variants: &mut [Options],
    ) -> Result<Output, String> {
        let mut outputs = Vec::new();
        for (shader, options) in repeat_n(shader, variants.len()).zip(variants) {
            options.entry = Some(entry.name.clone());
            options.stage = Some(entry.stage);
            let output = shader.compile_with(options, self.arguments.runner());
            outputs.push(output.map_err(|error| error.to_string())?);
        }
        outputs.dedup_by(|a, b| a.code == b.code);
        let [output] = outputs.try_into().map_err(
            |_| "its pipelines need different signatures; translate them into separate folders",
        )?;
        Ok(output)
    }
}

fn labelled(entry: Option<&EntryPoint>, cause: String) -> String {
    let Some(entry) = entry else { return cause };
    let (name, stage) = (entry.name.escape_debug(), short_stage_name(entry.stage));
    format!("entry point `{name}` ({stage}): {cause}")
}
