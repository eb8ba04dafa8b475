//! Keeps what an input means by being declared, once its idle loads have been folded away.
//!
//! ```text
//! %fog:ptr<in, f32> = var [@location(0), @sample]
//! %main = @fragment func():void {        =>    %main = @fragment func(
//!   %1:f32 = load %fog                             %fog:f32 [@location(0), @sample, @unread],
//!   ret                                            %sample_index:u32 [@sample_index]):void {
//! ```

use orchil_core_ir::{
    AddressSpace, AttributeFlags, Attributes, Builder, Builtin, FunctionId, Functions,
    Interpolation, Module, Op, Position, ReferencedModuleVars, Sampling, Stage, TypeId, ValueId,
};
use orchil_core_transform::shader_io::{builtin_input, copy_parameter, shades_samples};

/// Which entry points reach the inputs that may matter without being read.
pub(super) struct Declared {
    reached: ReferencedModuleVars,
    entry_points: Functions,
    /// The entry points that run for each sample.
    per_sample: Functions,
}

impl Declared {
    pub(super) fn of(module: &Module) -> Self {
        let is_idle_load = |inst| {
            module.op(inst) == Op::Load && module.result(inst).is_some_and(|it| !module.is_used(it))
        };
        let reached = ReferencedModuleVars::new(module, |variable| {
            module.space(variable) == Some(AddressSpace::Input)
                && (shades_samples(module.attributes(variable))
                    || module.uses(variable).any(|user| is_idle_load(user.inst)))
        });
        let follows_a_stage = |&entry: &FunctionId| module[entry].stage() != Some(Stage::Vertex);
        let entry_points: Functions = module.entry_points().filter(follows_a_stage).collect();
        let per_sample = entry_points.iter().copied().filter(|&entry| {
            module[entry].stage() == Some(Stage::Fragment)
                && (reached.of(entry).iter()).any(|&it| shades_samples(module.attributes(it)))
        });
        Self {
            per_sample: per_sample.collect(),
            reached,
            entry_points,
        }
    }

    /// Gives an input with a location to the entry points that reach it and have no parameter for
    /// it. `gained` are the parameters that it has become.
    pub(super) fn add_unread(&self, module: &mut Module, input: ValueId, gained: &[ValueId]) {
        for &entry in &self.entry_points {
            let attributes = module.attributes(input);
            let is_read = || {
                module
                    .params(entry)
                    .last()
                    .is_some_and(|it| gained.contains(it))
            };
            if !self.reached.of(entry).contains(&input)
                || attributes
                    .location
                    .or(attributes.member(0).location)
                    .is_none()
                || is_read()
            {
                continue;
            }
            let param = copy_parameter(module, entry, input);
            module.attributes_mut(param).flags |= AttributeFlags::UNREAD;
        }
    }

    /// Gives the sample index to each entry point that must run for each sample, and that has no
    /// other parameter which says so in every target.
    pub(super) fn keep_sample_rate(&self, module: &mut Module) {
        for &entry in &self.per_sample {
            if !(module.params(entry).iter()).any(|&it| states_sample_rate(module.attributes(it))) {
                let b = &mut Builder::new(module, Position::Start(module[entry].body()));
                builtin_input(b, entry, Builtin::SampleIndex, TypeId::U32);
            }
        }
    }
}

/// Targets drop an unread input, and have no `sample` for one that is not interpolated.
fn states_sample_rate(input: &Attributes) -> bool {
    let is_interpolated = matches!(
        input.interpolation,
        None | Some(Interpolation::NoPerspective)
    );
    match input.builtin {
        _ if input.flags.contains(AttributeFlags::UNREAD) => false,
        Some(builtin) => matches!(builtin, Builtin::SampleIndex | Builtin::SamplePosition),
        None => {
            (input.sampling == Some(Sampling::Sample) && is_interpolated)
                || input.members.iter().any(states_sample_rate)
        }
    }
}
