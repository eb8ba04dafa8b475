//! Takes one entry point through its backend state, step by step.

use orchil_core_ir::{
    Blame, Builder, FunctionId, FunctionTable, InstId, Module, Op, Stage, ValueId,
};
use smallvec::SmallVec;

use super::declare::{Declared, Registered, Signature, backend_type};
use super::flatten::Leaf;
use super::stage_variables::StageVariables;
use super::{
    EntryInfo, Options, ShaderIoBackendState, StageInterface, adjust, hand_over, part_of,
    pass_down, wrapper,
};
use crate::Error;

pub(super) struct Driver<'d> {
    pub(super) entry: &'d EntryInfo,
    /// The original entry point, which the wrapper will call.
    pub(super) inner: FunctionId,
    pub(super) options: &'d Options,
    pub(super) state: &'d mut dyn ShaderIoBackendState,
    pub(super) inputs: Registered,
    pub(super) outputs: Registered,
}

impl<'d> Driver<'d> {
    pub(super) fn new(
        entry: &'d EntryInfo,
        inner: FunctionId,
        options: &'d Options,
        state: &'d mut dyn ShaderIoBackendState,
    ) -> Self {
        Self {
            entry,
            inner,
            options,
            state,
            inputs: Registered::default(),
            outputs: Registered::default(),
        }
    }

    pub(super) fn run(
        mut self,
        module: &mut Module,
        variables: &StageVariables,
    ) -> Result<(), Error> {
        if !self.options.linked.is_empty() {
            StageInterface::of(module, self.inner)?.check_fit(&self.options.linked)?;
        }
        let (inner, wrapper) = (self.inner, self.entry.wrapper);
        let is_merged = wrapper::is_wrapper(module, inner);
        let b = &mut Builder::in_function(module, wrapper);
        let signature = self.declare_all(b, variables)?;

        let mut parameters = self.state.finalize_inputs(b)?;
        if let Some(payload) = signature.payload.filter(|_| self.rewrites(Stage::Mesh)) {
            let ty = super::task::payload_struct(b.module, payload);
            if !self.state.keeps_payload() {
                parameters.push(self.state.payload_parameter(ty)?);
            }
        }
        let returned = self.state.finalize_outputs(b)?;
        let has_io = self.inputs.count + self.outputs.count + parameters.len() > 0
            || returned.is_some()
            || signature.returned.is_some()
            || !signature.parameters.is_empty();
        if !has_io && !self.rewrites(Stage::Task) {
            b.module.destroy_function(wrapper);
            return Ok(());
        }

        for parameter in parameters {
            let value = b.module.add_param(wrapper, parameter.ty);
            b.module.set_name(value, parameter.name);
            b.module.set_attributes(value, parameter.attributes);
        }
        hand_over(b.module, inner, wrapper);
        if let Some(returned) = returned {
            b.module[wrapper].return_type = returned.ty;
            if let Some(entry_point) = &mut b.module[wrapper].entry_point {
                entry_point.output = returned.attributes;
            }
        }
        self.build(b, &signature, is_merged)?;

        wrapper::drop_unused_constructs(b.module, wrapper);
        for index in 0..b.module.params(wrapper).len() {
            pass_down(b.module, b.module.params(wrapper)[index]);
        }
        Ok(())
    }

    /// Whether this is an entry point of that stage, and its variables are the driver's to replace.
    pub(super) fn rewrites(&self, stage: Stage) -> bool {
        self.entry.stage == stage && (stage == Stage::Geometry || !self.state.keeps_variables())
    }

    /// Builds the wrapper's body, and replaces whatever uses a variable. With `is_merged`, the entry
    /// point's code moves into the wrapper and is not called.
    fn build(
        &mut self,
        b: &mut Builder<'_>,
        signature: &Signature,
        is_merged: bool,
    ) -> Result<(), Error> {
        // A backend that looks for its own variable of a builtin must not find one that is about to go.
        for variable in &signature.input_variables {
            b.module.clear_attributes(variable.pointer);
        }
        let mut arguments = SmallVec::<[ValueId; 8]>::new();
        for (position, declared) in signature.parameters.iter().enumerate() {
            let param = b.module.params(self.inner)[position];
            let mut members = SmallVec::<[ValueId; 4]>::new();
            for (leaf, index) in declared.known() {
                members.push(self.get_input(b, leaf, index).at(b.module, param)?);
            }
            arguments.push(declared.flattened.assemble(b, &members));
        }
        for variable in &signature.input_variables {
            let replaced = self.replace_input_variable(b.module, variable);
            replaced.at(b.module, variable.pointer)?;
        }

        let mut result = None;
        if self.rewrites(Stage::Mesh) {
            if let Some(payload) = signature.payload.filter(|_| !self.state.keeps_payload()) {
                self.receive_payload(b.module, payload)?;
            }
            let own_index = self.index_of_own_index(signature);
            self.build_mesh(b, &arguments, &signature.output_variables, own_index)?;
        } else if self.rewrites(Stage::Task) {
            self.build_task(b, &arguments, signature.payload)?;
        } else {
            if self.rewrites(Stage::Geometry) {
                self.replace_emission(b.module, &signature.output_variables)?;
            }
            result = match is_merged {
                true => wrapper::merge(b, self.inner, &arguments),
                false => b.call(self.inner, &arguments),
            };
        }

        if let (Some(declared), Some(result)) = (&signature.returned, result) {
            for (leaf, index) in declared.known() {
                let value = part_of(b, result, &leaf.path);
                let value = self.outgoing(b, leaf, value);
                self.state.set_output(b, index, value)?;
            }
        }
        if let Some((index, value)) = signature.added_output {
            self.state.set_output(b, index, value)?;
        }
        let value = self.state.make_return_value(b)?;
        if b.module
            .terminator(b.module[self.entry.wrapper].body())
            .is_none()
        {
            b.ret(value);
        }
        Ok(())
    }

    /// The backend's number for a mesh invocation's index: the shader's own, or else the last.
    fn index_of_own_index(&self, signature: &Signature) -> usize {
        let builtin = super::mesh::own_index().attributes.builtin;
        let mut own = signature.parameters.iter().flat_map(Declared::known);
        own.find(|(leaf, _)| leaf.io.attributes.builtin == builtin)
            .map_or(self.inputs.count - 1, |(_, index)| index)
    }

    /// An input, with the type that the shader gave it.
    pub(super) fn get_input(
        &mut self,
        b: &mut Builder<'_>,
        leaf: &Leaf,
        index: usize,
    ) -> Result<ValueId, Error> {
        let value = self.state.get_input(b, index)?;
        Ok(match backend_type(&leaf.io) == leaf.io.ty {
            true => value,
            false => b.bitcast(leaf.io.ty, value),
        })
    }

    /// What the backend is to output, given what the shader wrote.
    pub(super) fn outgoing(&self, b: &mut Builder<'_>, leaf: &Leaf, value: ValueId) -> ValueId {
        let Some(builtin) = leaf.io.attributes.builtin else {
            return value;
        };
        let value = b.bitcast(backend_type(&leaf.io), value);
        adjust::output_value(b, self.options, self.entry.stage, builtin, value)
    }

    /// The instructions that the entry point reaches and whose op passes the test, oldest first.
    pub(super) fn find(&self, module: &Module, test: impl FnMut(Op) -> bool) -> Vec<InstId> {
        let mut is_reached = FunctionTable::default();
        for function in module.reached_from(&[self.inner]) {
            is_reached[function] = true;
        }
        let mut found = module.find(test);
        found.retain(|&inst| module.function_of(inst).is_some_and(|one| is_reached[one]));
        found
    }
}
