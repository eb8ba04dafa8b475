//! Reads each input once, however many others are linked with it.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::Message;
use super::plan::Input;
use crate::files::input::read_shader;
use crate::{Shader, Workspace};

pub(super) type Read = Result<Shader, Message>;

/// The inputs of a batch. Each is held from the first job that needs it to the last.
pub(super) struct Shaders<'a> {
    inputs: &'a [Input],
    held: Vec<Mutex<Held>>,
}

#[derive(Clone, Default)]
struct Held {
    shader: Option<Read>,
    jobs_left: usize,
}

impl<'a> Shaders<'a> {
    /// `needs` has the position of an input once for each job that will take it.
    pub(super) fn new(inputs: &'a [Input], needs: impl Iterator<Item = usize>) -> Self {
        let mut held = vec![Held::default(); inputs.len()];
        needs.for_each(|position| held[position].jobs_left += 1);
        let held = held.into_iter().map(Mutex::new).collect();
        Self { inputs, held }
    }

    /// The shaders of one job, by their positions.
    pub(super) fn take(
        &self,
        positions: BTreeSet<usize>,
        workspace: &mut Workspace,
    ) -> BTreeMap<usize, Read> {
        let take_one = |position: usize| {
            let mut held = self.lock(position);
            let read = || read_shader(&self.inputs[position].path, workspace);
            let shader = held.shader.take().unwrap_or_else(read);
            held.jobs_left -= 1;
            held.shader = (held.jobs_left > 0).then(|| shader.clone());
            (position, shader)
        };
        positions.into_iter().map(take_one).collect()
    }

    /// A shader ahead of the jobs that take it, if it can be read.
    pub(super) fn peek(&self, position: usize) -> Option<Shader> {
        let read = || read_shader(&self.inputs[position].path, &mut Workspace::new());
        let mut held = self.lock(position);
        held.shader.get_or_insert_with(read).clone().ok()
    }

    fn lock(&self, position: usize) -> MutexGuard<'_, Held> {
        let held = self.held[position].lock();
        held.unwrap_or_else(PoisonError::into_inner)
    }
}
