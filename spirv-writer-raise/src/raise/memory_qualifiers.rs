//! Moves what single accesses promise to their variables, where the GLSL450 memory model wants it.
//!
//! ```text
//! %flags:ptr<storage, Flags> = var              %flags:ptr<storage, Flags> = var [@coherent]
//! %1:u32 = load [coherent] %ready         =>    %1:u32 = load [coherent] %ready
//! ```

use orchil_core_ir::{AddressSpace, AttributeFlags, InstFlags, Module, Op, ValueId};
use orchil_core_transform::Error;

pub(super) fn run(module: &mut Module) -> Result<(), Error> {
    let mut qualified = module.find_flagged(InstFlags::COHERENT | InstFlags::VOLATILE);
    qualified.retain(|&inst| !module.operands(inst).is_empty());
    for inst in qualified {
        let var = variable_behind(module, module.operand(inst, 0));
        let possible = match module.pointer(var).map(|pointer| pointer.space) {
            Some(AddressSpace::Storage | AddressSpace::Handle | AddressSpace::Physical) => {
                AttributeFlags::COHERENT | AttributeFlags::VOLATILE
            }
            Some(AddressSpace::Input) => AttributeFlags::VOLATILE,
            _ => continue,
        };
        let flags = module.flags(inst);
        let mut promised = AttributeFlags::empty();
        promised.set(
            AttributeFlags::COHERENT,
            flags.contains(InstFlags::COHERENT),
        );
        promised.set(
            AttributeFlags::VOLATILE,
            flags.contains(InstFlags::VOLATILE),
        );
        module.attributes_mut(var).flags |= promised & possible;
    }
    Ok(())
}

/// The variable or `dereference` behind a pointer or an image.
pub(crate) fn variable_behind(module: &Module, mut value: ValueId) -> ValueId {
    while let Some(inst) = module.def(value)
        && matches!(
            module.op(inst),
            Op::Access | Op::Let | Op::Load | Op::TexelPointer
        )
    {
        value = module.operand(inst, 0);
    }
    value
}
