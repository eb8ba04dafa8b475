//! Puts what a fragment shader with a critical section writes into one raster order group.
//!
//! ```text
//! %list:ptr<storage, List> = var      %list:ptr<storage, List> = var [@msl.raster_order_group(0)]
//! begin_interlock
//! store %p, %v                        store %p, %v
//! end_interlock
//! ```

use orchil_core_ir::{AddressSpace, ImageUsage, Module, Opcode};
use orchil_core_transform::Error;

use super::pointers::image_behind;
use crate::dialect::RASTER_ORDER_GROUP;

pub(super) fn run(module: &mut Module) -> Result<(), Error> {
    if !module.has_any(&[Opcode::BeginInterlock, Opcode::EndInterlock]) {
        return Ok(());
    }
    if let Some(pointer) = module.dereferenced().next() {
        let feature = "a buffer address in a fragment shader with a critical section";
        let advice = "Metal orders only bound resources; bind the buffer through a descriptor";
        return Err(Error::unsupported(feature, advice).at(module, pointer));
    }
    for inst in module.find_codes(&[Opcode::BeginInterlock, Opcode::EndInterlock]) {
        module.destroy(inst);
    }
    for var in module.module_vars().collect::<Vec<_>>() {
        let is_writable = match (image_behind(module, var), module.pointer(var)) {
            (Some(image), _) => matches!(image.usage, ImageUsage::Write | ImageUsage::ReadWrite),
            (_, Some(it)) => it.space == AddressSpace::Storage && it.access.can_write(),
            _ => false,
        };
        if is_writable {
            module
                .attributes_mut(var)
                .set_dialect_value(&RASTER_ORDER_GROUP, 0);
        }
    }
    Ok(())
}
