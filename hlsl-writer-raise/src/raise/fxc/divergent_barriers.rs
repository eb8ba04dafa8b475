//! Predicates the code around barriers if FXC cannot prove that all threads reach one of them
//! (X3663, X4026).
//!
//! ```text
//! if %is_outside { ret }          if %is_outside { store %resume_at, 1u }
//! store %tile, %x           =>    if (eq (load %resume_at), 0u) { store %tile, %x }
//! barrier                         barrier
//! ```

use orchil_core_ir::Module;
use orchil_core_transform::{Error, converge_barriers, load_between_barriers, workgroup_barriers};

use super::varying;

pub(in crate::raise) fn run(module: &mut Module) -> Result<(), Error> {
    let barriers = workgroup_barriers(module);
    if !barriers.is_empty()
        && let Some(uniformity) = varying::analyze(module)
        && (barriers.iter()).any(|&barrier| uniformity.control_source(barrier).is_some())
    {
        converge_barriers(module, load_between_barriers)?;
    }
    Ok(())
}
