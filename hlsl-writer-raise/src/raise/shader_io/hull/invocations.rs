//! Builds the two entry points, which run the invocations of a patch one after another.

use orchil_core_ir::{Builder, EntryPoint, Module, TypeId, ValueId};
use orchil_core_transform::part_of;
use orchil_core_transform::shader_io::{copy_parameter, return_outputs};

use super::{Output, Patch, Private};

impl Patch {
    /// Adds the hull shader, which stops after the phase `last`, or without one the patch-constant
    /// function.
    pub(super) fn add_function(
        &self,
        module: &mut Module,
        name: String,
        entry_point: Box<EntryPoint>,
        last: Option<usize>,
    ) {
        let function = module.add_function(name, TypeId::VOID);
        module[function].entry_point = Some(entry_point);
        let mut arguments = module.params(self.phases[0]).to_vec();
        for (index, argument) in arguments.iter_mut().enumerate() {
            if index != self.invocation || last.is_some() {
                *argument = copy_parameter(module, function, *argument);
            }
        }

        let b = &mut Builder::in_function(module, function);
        if let Some(flag) = self.may_write {
            b.store(flag, last.is_none());
        }
        let own = arguments[self.invocation];
        if last == Some(0) {
            b.call(self.phases[0], &arguments);
        } else {
            let saved: Vec<Option<ValueId>> = (self.privates.iter())
                .map(|private| (private.phases.len() > 1).then(|| self.declare_saved(b, private)))
                .collect();
            for phase in 0..last.unwrap_or(self.phases.len()) {
                b.count_up(self.size, |b, index| {
                    self.run(b, phase, &arguments, index, &saved)
                });
            }
            if let Some(phase) = last {
                self.run(b, phase, &arguments, own, &saved);
            }
        }

        let mut returned = Vec::new();
        for Output {
            variable,
            flattened,
        } in &self.outputs
        {
            if flattened.vertices().is_some() != last.is_some() {
                continue;
            }
            for (io, path) in flattened.members() {
                let whole = match last {
                    Some(_) => b.access(*variable, [own]),
                    None => *variable,
                };
                let pointer = part_of(b, whole, path);
                returned.push((io.clone(), b.load(pointer)));
            }
        }
        return_outputs(b, function, returned);
    }

    /// An array that keeps each invocation's value of a private variable between phases.
    fn declare_saved(&self, b: &mut Builder<'_>, private: &Private) -> ValueId {
        let ty = b.module.types.array(private.ty, self.size);
        let saved = b.var(ty, None);
        let name = b
            .module
            .name(private.variable)
            .map(|name| format!("all_{name}"));
        b.named(name.unwrap_or_default(), saved)
    }

    /// Runs one phase of one invocation, with that invocation's private variables.
    fn run(
        &self,
        b: &mut Builder<'_>,
        phase: usize,
        arguments: &[ValueId],
        invocation: ValueId,
        saved: &[Option<ValueId>],
    ) {
        let reached = || {
            let all = self.privates.iter().zip(saved);
            all.filter(|(private, _)| private.phases.contains(&phase))
        };
        for (private, saved) in reached() {
            let value = match saved.filter(|_| private.phases.first() != Some(&phase)) {
                Some(saved) => {
                    let own = b.access(saved, [invocation]);
                    b.load(own)
                }
                None => private.initial,
            };
            b.store(private.variable, value);
        }
        let mut arguments = arguments.to_vec();
        arguments[self.invocation] = b.bitcast(b.ty(arguments[self.invocation]), invocation);
        b.call(self.phases[phase], &arguments);
        for (private, saved) in reached() {
            if let Some(saved) = saved.filter(|_| private.phases.last() != Some(&phase)) {
                let (own, value) = (b.access(saved, [invocation]), b.load(private.variable));
                b.store(own, value);
            }
        }
    }
}
