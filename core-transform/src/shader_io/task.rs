//! What passes from a task shader to a mesh shader, for targets that launch meshes exactly once.
//!
//! ```text
//! emit_mesh_tasks %x, %y, %z, %payload   =>   %1:vec3<u32> = construct %x, %y, %z
//!                                             store %mesh_groups, %1
//!                                             ret
//! ```
//!
//! The wrapper launches the meshes when the shader has returned. The payload lives in workgroup
//! memory in the task shader, and is a parameter of the mesh shader, unless the backend keeps it.

use orchil_core_ir::{
    AddressSpace, Attributes, Builder, FunctionId, InstId, Member, Module, Op, Scalar, TypeId,
    ValueId,
};

use super::driver::Driver;
use super::{move_to_space, read_as_value};
use crate::{Error, return_through_callers};

/// Makes a payload variable hold a struct, and gives that struct.
pub(super) fn payload_struct(module: &mut Module, payload: ValueId) -> TypeId {
    let Some(pointer) = module.pointer(payload) else {
        return TypeId::VOID;
    };
    if module.types.as_struct(pointer.pointee).is_some() {
        return pointer.pointee;
    }
    let members = vec![Member::new("value", pointer.pointee)];
    let structure = module.types.structure(Some("Payload".into()), members);
    let ty = module.types.pointer(pointer.space, structure);
    module.set_ty(payload, ty);
    for user in module.uses_vec(payload) {
        let value = Builder::before(module, user.inst).access(payload, [0u32]);
        module.set_operand(user.inst, user.index, value);
    }
    structure
}

impl Driver<'_> {
    /// Replaces a mesh shader's payload variable by the wrapper's last parameter.
    pub(super) fn receive_payload(
        &self,
        module: &mut Module,
        payload: ValueId,
    ) -> Result<(), Error> {
        read_as_value(module, payload)?;
        if let Some(&param) = module.params(self.entry.wrapper).last()
            && let Some(variable) = module.def(payload)
        {
            module.replace_inst(variable, param);
        }
        Ok(())
    }

    pub(super) fn build_task(
        &mut self,
        b: &mut Builder<'_>,
        arguments: &[ValueId],
        payload: Option<ValueId>,
    ) -> Result<(), Error> {
        let ty = TypeId::vector(Scalar::U32, 3);
        let groups = b.module_var(
            "mesh_groups",
            AddressSpace::Private,
            ty,
            Attributes::default(),
        );
        let zero = b.module.zero(ty);
        b.store(groups, zero);

        let launches = self.find(b.module, |op| op == Op::EmitMeshTasks);
        for &launch in &launches {
            let operands = b.module.operands_vec(launch);
            let b = &mut Builder::before(b.module, launch);
            let counts = b.construct(ty, &operands[..3]);
            b.store(groups, counts);
        }
        return_everywhere(b.module, self.inner, &launches);

        if let Some(payload) = payload {
            payload_struct(b.module, payload);
            if !self.state.keeps_payload() {
                move_to_space(b.module, payload, AddressSpace::Workgroup);
            }
        }

        b.call(self.inner, arguments);
        let groups = b.load(groups);
        let counts = [0u32, 1, 2].map(|axis| b.access(groups, [axis]));
        self.state.launch_meshes(b, counts, payload)
    }
}

/// Makes each launch return, through all callers if it stands in another function than `entry`.
fn return_everywhere(module: &mut Module, entry: FunctionId, launches: &[InstId]) {
    if (launches.iter()).any(|&launch| module.function_of(launch) != Some(entry)) {
        return_through_callers(module, launches, "has_ended");
        return;
    }
    for &launch in launches {
        Builder::before(module, launch).ret(None);
        module.destroy(launch);
    }
}
