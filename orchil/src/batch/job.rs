//! Translates one input of a batch: each of its entry points, to each format.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::iter::repeat_n;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use orchil_core_transform::bindings::Declaration;

use super::pipelines::{Pipeline, compile_for_all};
use super::plan::{Input, Plan, folded, suffixes};
use super::report::Tally;
use super::shaders::Read;
use super::{Batch, Message, OutputFile};
use crate::files::output::write_all;
use crate::reflection::Reflection;
use crate::{EntryPoint, Options, Runner, Shader, Workspace, short_stage_name};

/// One format of a batch.
pub(super) struct Target {
    pub(super) options: Options,
    pub(super) extension: &'static str,
    /// For each input, the pipelines that it is a stage of.
    pub(super) pipelines: Vec<Vec<Pipeline>>,
    /// For each input, its group.
    pub(super) groups: Vec<Group>,
}

/// What the jobs of a [group](super::groups) need of it. It is empty for an input that is in none.
#[derive(Clone, Default)]
pub(super) struct Group {
    pub(super) files: Arc<[PathBuf]>,
    pub(super) declared: Arc<[Declaration]>,
}

pub(super) struct Job<'a> {
    pub(super) batch: &'a Batch,
    pub(super) plan: &'a Plan,
    pub(super) position: usize,
    /// The input and all that it is linked with, by their positions.
    pub(super) shaders: BTreeMap<usize, Read>,
    pub(super) workspace: &'a mut Workspace,
}

/// One output of a job.
struct Task<'a> {
    target: &'a Target,
    entry: &'a EntryPoint,
    /// What tells its output from those of the input's other entry points, if there are any.
    suffix: Option<&'a str>,
}

impl<'a> Job<'a> {
    pub(super) fn run(mut self, targets: &[Target]) -> Tally {
        let shader = match self.shaders.remove(&self.position) {
            Some(Ok(shader)) => shader,
            unread => return Tally::of_failures(unread.and_then(Result::err)),
        };
        let entries = shader.entry_points();
        if entries.is_empty() {
            let failure = Message::error(&self.input().path, "the shader has no entry point");
            return Tally::of_failures([failure]);
        }
        let suffixes = (entries.len() > 1).then(|| suffixes(&entries));
        let mut tasks = Vec::new();
        for target in targets {
            let all = entries.iter().enumerate();
            let chosen = all.filter(|(_, entry)| target.options.selects(entry));
            tasks.extend(chosen.map(|(position, entry)| Task {
                target,
                entry,
                suffix: suffixes.as_ref().map(|all| all[position].as_str()),
            }));
        }
        let (mut tally, mut taken) = (Tally::default(), BTreeSet::new());
        // `repeat_n` hands out the original last, which then need not be copied.
        for (task, shader) in tasks.iter().zip(repeat_n(shader, tasks.len())) {
            if let Err(failure) = self.translate(task, shader, &mut taken, &mut tally) {
                tally.say(failure);
            }
        }
        tally
    }

    fn input(&self) -> &'a Input {
        &self.plan.inputs[self.position]
    }

    fn translate(
        &mut self,
        task: &Task<'_>,
        shader: Shader,
        taken: &mut BTreeSet<OsString>,
        tally: &mut Tally,
    ) -> Result<(), Message> {
        let (plan, input, target) = (self.plan, self.input(), task.target);
        let label = self.label(task);
        let refuse = |cause: String| Message::error(&input.path, format_args!("{label}{cause}"));
        let path = plan
            .output(input, task.suffix, target.extension)
            .map_err(refuse)?;
        if task.suffix.is_some() && !taken.insert(folded(&path)) {
            return Err(refuse(format!("another has the output {}", path.display())));
        }
        let json = (target.options.reflect).then(|| path.with_added_extension("json"));
        let destination = |path| plan.destination(path).map_err(refuse);
        let (code, json) = (destination(path)?, json.map(destination).transpose()?);

        let variants = self.options_for(task, &shader).map_err(refuse)?;
        let runner = || Runner::new().with_validation(self.batch.validation);
        let output = compile_for_all(self.workspace, shader, &variants, runner).map_err(refuse)?;
        let reflection = output.reflection.as_ref().map(Reflection::to_json);
        let reflection = json.as_ref().zip(reflection.as_ref().map(String::as_bytes));
        let files = [(&code, &output.code[..])].into_iter().chain(reflection);
        write_all(files, self.batch.keep_unchanged)?;

        let pipelines = &target.pipelines[self.position];
        let is_alone = variants.iter().all(|options| options.link.is_empty());
        if is_alone && !pipelines.is_empty() && task.entry.has_neighbours() {
            let text = "not linked, as its pipeline has no other file; list one with --pipeline";
            tally.say(Message::warning(&input.path, format_args!("{label}{text}")));
        }
        let others = pipelines.iter().flat_map(|one| one.iter().copied());
        let others: BTreeSet<usize> = others.filter(|&one| one != self.position).collect();
        let file = OutputFile {
            path: code.given().to_owned(),
            reflection: json.map(|json| json.given().to_owned()),
            input: input.path.clone(),
            linked: others
                .into_iter()
                .map(|one| self.path(one).to_owned())
                .collect(),
            group: target.groups[self.position].files.clone(),
        };
        tally.add(file, target.extension, &label, output.warnings);
        Ok(())
    }

    fn path(&self, position: usize) -> &Path {
        &self.plan.inputs[position].path
    }

    /// What tells the messages of a task from those of the input's other tasks.
    fn label(&self, task: &Task<'_>) -> String {
        let mut label = String::new();
        if self.batch.targets.len() > 1 {
            label = format!("as {}: ", task.target.options.format_name());
        }
        if task.suffix.is_some() {
            let (name, stage) = (task.entry.name.escape_debug(), task.entry.stage);
            label += &format!("entry point `{name}` ({}): ", short_stage_name(stage));
        }
        label
    }

    /// The options for each pipeline of the input, or else the plain ones.
    fn options_for(&self, task: &Task<'_>, own: &Shader) -> Result<Vec<Options>, String> {
        let pipelines = &task.target.pipelines[self.position];
        let mut options = task.target.options.clone();
        options.entry = Some(task.entry.name.clone());
        options.stage = Some(task.entry.stage);
        options.declared_in_group = task.target.groups[self.position].declared.clone();
        let mut variants = vec![options; pipelines.len().max(1)];
        for (options, pipeline) in variants.iter_mut().zip(pipelines) {
            options.link.extend(task.suffix.map(|_| own.clone()));
            for &other in pipeline.iter().filter(|&&one| one != self.position) {
                let unread =
                    |_| format!("the linked {} cannot be read", self.path(other).display());
                options
                    .link
                    .push(self.shaders[&other].clone().map_err(unread)?);
            }
        }
        Ok(variants)
    }
}
