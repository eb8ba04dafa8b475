//! Which entry point reaches which of the variables that lowering has left.

use orchil_core_ir::{
    AddressSpace, FunctionId, FunctionTable, Module, ReferencedModuleVars, SideTable, ValueId,
};

/// The inputs, outputs and task payloads that are still variables.
pub(super) struct StageVariables {
    reached: ReferencedModuleVars,
    /// The entry points that have such a variable in common with another.
    sharing: FunctionTable<bool>,
}

impl StageVariables {
    pub(super) fn new(module: &Module, entry_points: &[FunctionId]) -> Self {
        let reached = ReferencedModuleVars::new(module, |variable| {
            matches!(
                module.space(variable),
                Some(AddressSpace::Input | AddressSpace::Output | AddressSpace::TaskPayload)
            )
        });
        let mut users = SideTable::<ValueId, u32>::new();
        let mut sharing = FunctionTable::default();
        if entry_points.len() > 1 {
            for &variable in entry_points.iter().flat_map(|&entry| reached.of(entry)) {
                users[variable] += 1;
            }
            for &entry in entry_points {
                sharing[entry] = reached.of(entry).iter().any(|&one| users[one] > 1);
            }
        }
        Self { reached, sharing }
    }

    pub(super) fn are_shared(&self, entry: FunctionId) -> bool {
        self.sharing[entry]
    }

    pub(super) fn of(
        &self,
        module: &Module,
        entry: FunctionId,
        space: AddressSpace,
    ) -> Vec<ValueId> {
        let all = self.reached.of(entry).iter().copied();
        all.filter(|&variable| module.space(variable) == Some(space))
            .collect()
    }
}
