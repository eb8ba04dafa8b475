//! Moves buffers between a scene and the interpreter, which name them differently.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail, ensure};
use orchil_core_ir::{FunctionId, Module};
use orchil_interpreter::{Inputs, Outputs, Resource};

use crate::lavapipe::job::Outcome;
use crate::scene::{ADDRESS_TABLE, Entry, PUSH_CONSTANTS, Scene};

/// The interpreter's name for an entry of a scene.
pub(crate) fn resource_of(entry: &Entry) -> Resource {
    if entry.slot == PUSH_CONSTANTS {
        return Resource::PushConstants;
    }
    if entry.slot == ADDRESS_TABLE {
        return Resource::Addressed(entry.element);
    }
    Resource::from(entry.slot).with_element(entry.element)
}

/// The inputs of the dispatch that a scene describes.
pub(crate) fn inputs_of(scene: &Scene) -> Inputs {
    let mut inputs = Inputs::default();
    inputs.workgroups = scene.workgroups();
    inputs.subgroup_size = scene.subgroup_size as u32;
    let buffer = |entry: &Entry| (resource_of(entry), entry.resource.contents.to_vec());
    inputs.buffers = scene.entries.iter().map(buffer).collect();
    inputs
}

/// The buffers after a run on [`inputs_of`] a scene, as lavapipe would have left them.
pub(crate) fn outcome_of(scene: &Scene, buffers: &BTreeMap<Resource, Vec<u8>>) -> Outcome {
    let contents = |entry| buffers[&resource_of(entry)].clone().into();
    Outcome {
        resources: scene.entries.iter().map(contents).collect(),
        ..Outcome::default()
    }
}

/// Gives a scene the buffers of the interpreter's inputs.
pub(crate) fn fill_scene(scene: &mut Scene, inputs: &Inputs) -> Result<()> {
    for (resource, bytes) in &inputs.buffers {
        match *resource {
            Resource::Bound { binding, element } => {
                scene.set_buffer(binding, element, bytes.clone())
            }
            Resource::PushConstants => scene.set_buffer(PUSH_CONSTANTS, 0, bytes.clone()),
            Resource::Addressed(element) => scene.set_buffer(ADDRESS_TABLE, element, bytes.clone()),
            other => bail!("a scene has no place for {other}"),
        }
    }
    Ok(())
}

/// Runs the interpreter, and fails unless every device must give the same results.
pub(crate) fn interpret(module: &Module, entry: FunctionId, inputs: &Inputs) -> Result<Outputs> {
    let outputs = orchil_interpreter::run(module, entry, inputs).context("the interpreter")?;
    ensure!(
        outputs.undefined.is_none(),
        "the interpreter met undefined behaviour"
    );
    Ok(outputs)
}
