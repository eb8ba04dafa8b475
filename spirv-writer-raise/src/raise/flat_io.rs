//! Marks as flat the inputs and outputs that Vulkan cannot interpolate: a fragment shader's
//! integers and 64-bit floats, builtins included, and a vertex shader's integers at a location.
//!
//! ```text
//! %id:ptr<in, u32> = var [@location(0)]   =>   %id:ptr<in, u32> = var [@location(0), @flat]
//! ```

use orchil_core_ir::{
    AddressSpace, Interpolation, Module, ReferencedModuleVars, Scalar, Stage, ValueId,
};
use orchil_core_transform::Error;

pub(super) fn run(module: &mut Module) -> Result<(), Error> {
    let candidates = ReferencedModuleVars::new(module, |var| {
        must_be_flat(module, var, Stage::Vertex) || must_be_flat(module, var, Stage::Fragment)
    });
    for entry_point in module.entry_points().collect::<Vec<_>>() {
        let stage = module[entry_point].stage();
        for &var in candidates.of(entry_point) {
            if stage.is_some_and(|stage| must_be_flat(module, var, stage)) {
                module.attributes_mut(var).interpolation = Some(Interpolation::Flat);
            }
        }
    }
    Ok(())
}

pub(super) fn is_never_interpolated(scalar: Scalar) -> bool {
    scalar.is_integer() || scalar == Scalar::F64
}

fn must_be_flat(module: &Module, var: ValueId, stage: Stage) -> bool {
    let Some(pointer) = module.pointer(var) else {
        return false;
    };
    let Some(scalar) = module.types.scalar(module.types.innermost(pointer.pointee)) else {
        return false;
    };
    match (stage, pointer.space) {
        (Stage::Fragment, AddressSpace::Input) => {
            is_never_interpolated(scalar)
                && module.attributes(var).interpolation != Some(Interpolation::PerVertex)
        }
        (Stage::Vertex, AddressSpace::Output) => {
            scalar.is_integer() && module.attributes(var).location.is_some()
        }
        _ => false,
    }
}
