//! Translates every entry point of many files, on several threads.
//!
//! ```
//! use orchil::batch::Batch;
//! use orchil::{Format, Options};
//!
//! let out_dir = tempfile::tempdir()?;
//! let mut msl = Options::default();
//! msl.format = Format::Msl;
//!
//! let inputs = ["../examples/lit.vert.spv", "../examples/lit.frag.spv"];
//! let mut batch = Batch::new(inputs, out_dir.path(), Options::default());
//! batch.targets.push(msl);
//! batch.link_by_name = true;
//!
//! let report = batch.run()?;
//! assert_eq!((report.outputs.len(), report.failures()), (4, 0));
//! assert!(out_dir.path().join("lit.frag.metal").exists());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

// The threads walk the folders, and then each reads, translates and writes whole files. Between
// the two, one thread settles which input has which output, and all gather what groups declare.

pub(crate) mod groups;
mod job;
pub(crate) mod pipelines;
mod plan;
mod report;
mod shaders;
mod walk;

use std::collections::BTreeSet;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;

use self::job::{Group, Job, Target};
use self::plan::Plan;
use self::report::Tally;
pub use self::report::{OutputFile, Report};
use self::shaders::Shaders;
use crate::files::paths::is_standard_stream;
pub use crate::files::{Message, Severity};
use crate::{Options, Validation, Workspace};

/// A few threads for each core hide a slow disk. More only get in each other's way.
const MAX_THREADS_PER_CORE: usize = 4;

/// Room for the walk, which recurses once for each level of folders.
const STACK_BYTES: usize = 8 << 20;

/// Files to translate, and where their outputs go.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Batch {
    /// Files, and folders that stand for the `.spv` files below them.
    pub inputs: Vec<PathBuf>,
    /// The folder for the outputs. It is made if it is missing.
    pub out_dir: PathBuf,
    /// The options for each format to write. An input is read once for all of them. Reflection, if
    /// they ask for it, is written beside each output.
    pub targets: Vec<Options>,
    /// The number of threads. `None` is one for each core.
    pub jobs: Option<NonZeroUsize>,
    /// Links the inputs of a folder whose names agree up to the first dot, unless they are in one
    /// of the [`pipelines`](Options::pipelines).
    pub link_by_name: bool,
    /// Leaves a file untouched if it holds its output already.
    pub keep_unchanged: bool,
    /// Files besides the inputs that no output may replace, such as the options file.
    pub protected: Vec<PathBuf>,
    /// When the IR is validated.
    pub validation: Validation,
}

/// Why a batch cannot start. What goes wrong with one file is a [`Message`] in its [`Report`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BatchError {
    /// The batch or its options contradict themselves, or name a file that is no input.
    #[error("{0}")]
    Usage(String),
    /// The system has refused to start threads.
    #[error("cannot start threads: {0}")]
    Threads(String),
}

impl Batch {
    /// A batch that writes one format.
    pub fn new(
        inputs: impl IntoIterator<Item = impl Into<PathBuf>>,
        out_dir: impl Into<PathBuf>,
        options: Options,
    ) -> Self {
        Self {
            inputs: inputs.into_iter().map(Into::into).collect(),
            out_dir: out_dir.into(),
            targets: vec![options],
            jobs: None,
            link_by_name: false,
            keep_unchanged: false,
            protected: Vec::new(),
            validation: Validation::default(),
        }
    }

    /// Translates the inputs. A bad file does not stop the others.
    pub fn run(&self) -> Result<Report, BatchError> {
        self.run_with_progress(|_| {})
    }

    /// Runs the batch, and calls `progress` after each input with the number of all inputs.
    pub fn run_with_progress(&self, progress: impl Fn(usize) + Sync) -> Result<Report, BatchError> {
        let extensions = self.extensions()?;
        if self.inputs.iter().any(|path| is_standard_stream(path)) {
            return Err(BatchError::Usage(
                "a batch cannot read standard input".into(),
            ));
        }
        let cores = std::thread::available_parallelism().map_or(1, NonZeroUsize::get);
        let threads =
            (self.jobs).map_or(cores, |jobs| jobs.get().min(cores * MAX_THREADS_PER_CORE));
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads);
        let pool = pool.stack_size(STACK_BYTES).build();
        let pool = pool.map_err(|error| BatchError::Threads(error.to_string()))?;
        pool.install(|| self.run_in_pool(&extensions, &progress))
    }

    /// The extension of each target's files.
    fn extensions(&self) -> Result<Vec<&'static str>, BatchError> {
        let mut extensions = Vec::new();
        for options in &self.targets {
            let backend = options.chosen_backend();
            let backend = backend.map_err(|error| BatchError::Usage(error.to_string()))?;
            let extension = *backend.extensions().first().unwrap_or(&backend.name());
            if extensions.contains(&extension) {
                let text = format!("two of the formats write .{extension} files");
                return Err(BatchError::Usage(text));
            }
            extensions.push(extension);
        }
        match extensions.is_empty() {
            true => Err(BatchError::Usage("the batch has no format to write".into())),
            false => Ok(extensions),
        }
    }

    fn run_in_pool(
        &self,
        extensions: &[&'static str],
        progress: &(impl Fn(usize) + Sync),
    ) -> Result<Report, BatchError> {
        let mut plan = Plan::new(self, extensions[0]);
        let tally = Tally::of_failures(std::mem::take(&mut plan.failures));
        let mut targets = Vec::new();
        for (options, extension) in self.targets.iter().zip(extensions) {
            let mut options = options.clone();
            let listed = std::mem::take(&mut options.pipelines);
            let pipelines = pipelines::of_inputs(&plan.inputs, &listed, self.link_by_name)?;
            targets.push(Target {
                options,
                extension,
                pipelines,
                groups: vec![Group::default(); plan.inputs.len()],
            });
        }
        let positions = 0..plan.inputs.len();
        let needs = (positions.clone()).flat_map(|input| needed_by(&targets, input));
        let shaders = Shaders::new(&plan.inputs, needs);
        for target in &mut targets {
            gather_groups(target, &plan, &shaders);
        }
        let workspaces = (0..rayon::current_num_threads()).map(|_| Mutex::new(Workspace::new()));
        let workspaces: Vec<_> = workspaces.collect();

        let translate = |position| {
            let workspace = workspaces[rayon::current_thread_index().unwrap_or(0)].lock();
            let workspace = &mut *workspace.unwrap_or_else(PoisonError::into_inner);
            let shaders = shaders.take(needed_by(&targets, position), workspace);
            let (batch, plan) = (self, &plan);
            let tally = Job {
                batch,
                plan,
                position,
                shaders,
                workspace,
            }
            .run(&targets);
            progress(plan.inputs.len());
            tally
        };
        // Threads start far apart in the list, so they seldom wait for each other in one output folder.
        let jobs = positions.into_par_iter().with_max_len(1);
        let tally = tally.then(jobs.map(translate).reduce(Tally::default, Tally::then));
        Ok(tally.finish(plan.into_sources()))
    }
}

/// The positions of an input and of all that it is linked with.
fn needed_by(targets: &[Target], input: usize) -> BTreeSet<usize> {
    let pipelines = targets.iter().flat_map(|target| &target.pipelines[input]);
    let linked = pipelines.flat_map(|one| one.iter().copied());
    linked.chain([input]).collect()
}

/// Gives each input of a target its group.
fn gather_groups(target: &mut Target, plan: &Plan, shaders: &Shaders<'_>) {
    if !groups::matter(&target.options) {
        return;
    }
    let gather = |members: Vec<usize>| {
        let readable = members.par_iter().filter_map(|&one| shaders.peek(one));
        let paths = members.iter().map(|&one| plan.inputs[one].path.clone());
        let group = Group {
            files: paths.collect(),
            declared: groups::declarations(&readable.collect::<Vec<_>>(), &target.options),
        };
        (members, group)
    };
    let all = groups::of_inputs(&target.pipelines).into_par_iter();
    for (members, group) in all.map(gather).collect::<Vec<_>>() {
        (members.into_iter()).for_each(|one| target.groups[one] = group.clone());
    }
}
