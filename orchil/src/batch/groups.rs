//! Groups: the files of pipelines that share a stage, directly or through other pipelines.
//!
//! A shared stage has one output, so its added buffers must be clear of what any file of its group
//! declares. Those declarations are gathered once, and given to every translation of the group.

use std::mem::replace;
use std::sync::Arc;

use orchil_core_transform::bindings::Declaration;
use rayon::prelude::*;

use super::pipelines::Pipeline;
use crate::entry_point::Entry;
use crate::stage::STAGE_NAMES;
use crate::{Options, Runner, Shader, Stage, link, pipeline};

/// Two files learn all about each other by being linked. Of three, some may never be linked.
pub(crate) const MIN_FILES: usize = 3;

/// Whether a translation with these options can depend on its group.
pub(crate) fn matter(options: &Options) -> bool {
    let mut stages = STAGE_NAMES.iter();
    stages.any(|&(stage, _)| link::shares_added_buffers(&options.for_stage(stage)))
}

/// The positions of each group's files. `pipelines` has those that each input is a stage of.
pub(super) fn of_inputs(pipelines: &[Vec<Pipeline>]) -> Vec<Vec<usize>> {
    let mut is_seen = vec![false; pipelines.len()];
    let mut groups = Vec::new();
    for first in 0..pipelines.len() {
        let (mut group, mut waiting) = (Vec::new(), vec![first]);
        while let Some(input) = waiting.pop() {
            if replace(&mut is_seen[input], true) {
                continue;
            }
            group.push(input);
            // A pipeline is entered through its first file, so that it is walked only once.
            for pipeline in &pipelines[input] {
                match pipeline[0] == input {
                    true => waiting.extend_from_slice(pipeline),
                    false => waiting.push(pipeline[0]),
                }
            }
        }
        if group.len() >= MIN_FILES {
            group.sort_unstable();
            groups.push(group);
        }
    }
    groups
}

/// The places that the added buffers of a group avoid, each once.
pub(crate) fn declarations(shaders: &[Shader], options: &Options) -> Arc<[Declaration]> {
    let mut all: Vec<Declaration> = (shaders.par_iter().chain(&options.link))
        .flat_map_iter(|shader| {
            let entries = Entry::all(&shader.parsed().module);
            let linkable = entries.filter(|entry| entry.stage != Stage::Compute);
            linkable.flat_map(|entry| of_entry(shader, entry, options))
        })
        .collect();
    let place = |one: &Declaration| (one.origin, one.class, one.alias, one.count);
    all.sort_by_key(|one| (place(one), one.kind));
    all.dedup_by_key(|one| place(one));
    all.into()
}

/// An entry point that is refused declares nothing: only its own pipelines fail.
fn of_entry(shader: &Shader, entry: Entry, options: &Options) -> Vec<Declaration> {
    let options = options.for_stage(entry.stage);
    let mut shader = shader.parsed().clone();
    let prepared = pipeline::prepare(&mut shader, entry, &options, &mut Runner::new());
    let declared = prepared.into_iter().flat_map(|(_, declared)| declared);
    let unnamed = declared.map(|one| {
        let mut avoided = Declaration::new(one.origin, one.kind, one.class);
        (avoided.count, avoided.alias) = (one.count, one.alias);
        avoided
    });
    unnamed
        .chain(link::possible_buffers(entry.stage, &options))
        .collect()
}
