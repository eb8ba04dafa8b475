//! Declares each storage image with only the access that the shader makes.
//!
//! Most pixel formats cannot be bound to a `read_write` texture, and sources seldom say `writeonly`.
//!
//! ```text
//! %target:ptr<handle, image<d2, f32, read_write>> = var      %target:ptr<handle, image<d2, f32, write>> = var
//! image_store (load %target), %at, %color                    image_store (load %target), %at, %color
//! ```

use orchil_core_ir::{Image, ImageUsage, Module, Op};
use orchil_core_transform::{Derived, Error};

use super::pointers::image_variables;

pub(super) fn run(module: &mut Module) -> Result<(), Error> {
    for (var, image) in image_variables(module, |it| it.usage != ImageUsage::Sampled) {
        let derived = Derived::of(module, var);
        let (mut reads, mut writes) = (false, false);
        for user in &derived.uses {
            let op = module.op(user.inst);
            reads |= matches!(op, Op::ImageLoad(_) | Op::TexelPointer);
            writes |= matches!(op, Op::ImageStore(_) | Op::TexelPointer);
        }
        let usage = match (reads, writes) {
            (true, true) => ImageUsage::ReadWrite,
            (false, true) => ImageUsage::Write,
            (false, false) if image.usage == ImageUsage::Write && !image.multisampled => continue,
            _ => ImageUsage::Read,
        };
        derived.retype_images(module, Image { usage, ..image });
    }
    Ok(())
}
