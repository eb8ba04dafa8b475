//! Entry points: their stages and interfaces.

use orchil_core_ir::{
    AddressSpace, Builtin, FunctionId, ReferencedModuleVars, SideTable, Stage, ValueId,
};
use spirv::{Capability, Decoration, ExecutionMode as Mode, ExecutionModel, Op as Spv, Word};

use super::section::Section;
use super::{Printer, Words};
use crate::Version;

const STAGES: &[(Stage, (ExecutionModel, Capability))] = {
    use {Capability as C, ExecutionModel as M, Stage as S};
    &[
        (S::Vertex, (M::Vertex, C::Shader)),
        (S::TessControl, (M::TessellationControl, C::Tessellation)),
        (
            S::TessEvaluation,
            (M::TessellationEvaluation, C::Tessellation),
        ),
        (S::Geometry, (M::Geometry, C::Geometry)),
        (S::Fragment, (M::Fragment, C::Shader)),
        (S::Compute, (M::GLCompute, C::Shader)),
        (S::Task, (M::TaskEXT, C::MeshShadingEXT)),
        (S::Mesh, (M::MeshEXT, C::MeshShadingEXT)),
        (S::RayGeneration, (M::RayGenerationKHR, C::RayTracingKHR)),
        (S::Intersection, (M::IntersectionKHR, C::RayTracingKHR)),
        (S::AnyHit, (M::AnyHitKHR, C::RayTracingKHR)),
        (S::ClosestHit, (M::ClosestHitKHR, C::RayTracingKHR)),
        (S::Miss, (M::MissKHR, C::RayTracingKHR)),
        (S::Callable, (M::CallableKHR, C::RayTracingKHR)),
    ]
};

/// What `OpEntryPoint` says. It is written once the version is known.
pub(super) struct Interface {
    function: FunctionId,
    model: ExecutionModel,
    variables: Vec<ValueId>,
}

impl Printer<'_> {
    /// Writes the modes and builtins of each entry point.
    pub(super) fn describe_entry_points(&mut self) -> Vec<Interface> {
        let module = self.module;
        let referenced = ReferencedModuleVars::new(module, |_| true);
        let is_alone = module.entry_points().nth(1).is_none();
        let mut is_decorated = SideTable::<ValueId, bool>::new();
        let mut interfaces = Vec::new();
        for function in module.functions() {
            let Some(entry) = &module[function].entry_point else {
                continue;
            };
            self.subject = Some(function.into());
            let (model, capability) = self.look_up(STAGES, entry.stage);
            self.require(capability);
            let id = self.function_ids[function];
            self.execution_modes(id, entry);
            if let Some(size) = entry.modes.workgroup_size {
                self.workgroup_size(id, size, is_alone);
            }

            let variables = referenced.of(function).to_vec();
            for &var in &variables {
                let Some(builtin) = module.attributes(var).builtin else {
                    continue;
                };
                self.subject = Some(var.into());
                match builtin {
                    Builtin::FragDepth => self.mode(id, Mode::DepthReplacing, &[]),
                    Builtin::FragStencilRef => self.mode(id, Mode::StencilRefReplacingEXT, &[]),
                    _ => {}
                }
                let builtin = self.builtin(builtin, entry.stage);
                if !std::mem::replace(&mut is_decorated[var], true) {
                    self.decorate(self.value_ids[var], Decoration::BuiltIn, &[builtin as Word]);
                }
            }
            interfaces.push(Interface {
                function,
                model,
                variables,
            });
        }
        if interfaces.is_empty() {
            self.refuse("a module without an entry point", "Vulkan needs one");
        }
        interfaces
    }

    pub(super) fn declare_entry_points(
        &self,
        interfaces: &[Interface],
        version: Version,
        out: &mut Section,
    ) {
        let is_listed = |&&var: &&ValueId| {
            let space = self.module.pointer(var).map(|pointer| pointer.space);
            version >= Version::V1_4
                || matches!(space, Some(AddressSpace::Input | AddressSpace::Output))
        };
        for interface in interfaces {
            let listed = interface.variables.iter().filter(is_listed);
            let listed: Words = listed.map(|&var| self.value_ids[var]).collect();
            let head = [
                interface.model as Word,
                self.function_ids[interface.function],
            ];
            let name = &self.module[interface.function].name;
            out.push_string(Spv::EntryPoint, &head, name, &listed);
        }
    }
}
