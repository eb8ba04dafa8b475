//! Stores to one component of a vector in shared memory through a pointer to that scalar.
//!
//! In Metal, `v.y = x` may read and write all of `v`, and so undo another thread's store to `v.z`.
//!
//! ```text
//! %y = access %buffer, 0u, 1u      %v = access %buffer, 0u
//! store %y, %x                     store (msl.scalar_at %v, 1u), %x
//! ```

use orchil_core_ir::{AddressSpace, Builder, Module, Op};
use orchil_core_transform::{Derived, Error};

use super::pointers::{addressable, variables_in};

pub(super) fn run(module: &mut Module) -> Result<(), Error> {
    let is_shared = |space| {
        matches!(
            space,
            AddressSpace::Storage | AddressSpace::Workgroup | AddressSpace::TaskPayload
        )
    };
    let mut roots = variables_in(module, is_shared);
    roots.extend(module.dereferenced());
    for var in roots {
        if module.pointer(var).is_some_and(|it| !it.access.can_write()) {
            continue;
        }
        for user in Derived::of(module, var).uses {
            if let (Op::Store, &[pointer, value]) =
                (module.op(user.inst), module.operands(user.inst))
                && module.ty(value).as_scalar().is_some()
            {
                let scalar = addressable(&mut Builder::before(module, user.inst), pointer);
                module.set_operand(user.inst, 0, scalar);
            }
        }
    }
    Ok(())
}
