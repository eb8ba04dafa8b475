//! Makes the storage textures coherent across the device if the shader asks that of any.
//!
//! ```text
//! %mips:ptr<handle, image<..>> = var [@coherent]      %mips:ptr<handle, image<..>> = var [@coherent]
//! %main = @compute func()                             %main = @compute @msl.coherent_textures(1) func()
//! ```
//!
//! In Metal, coherence is part of a texture's type, where the IR's image types have no room for it.
//! More coherence is never wrong, so one mode covers all. Before MSL 3.2 it cannot be said at all.

use orchil_core_ir::{ImageUsage, Module};
use orchil_core_transform::Error;

use super::needs::Needs;
use super::pointers::image_variables;
use super::{add_mode, check_source, volatile_buffers};
use crate::dialect::{COHERENCE, COHERENT_TEXTURES};

pub(super) fn run(module: &mut Module, needs: &mut Needs) -> Result<(), Error> {
    if !needs.has(COHERENCE) {
        return Ok(());
    }
    let images = image_variables(module, |it| it.usage != ImageUsage::Sampled);
    let is_shared = |var| {
        volatile_buffers::shared_accesses(module, var)
            .next()
            .is_some()
    };
    if let Some(&(var, _)) = images.iter().find(|&&(var, _)| is_shared(var)) {
        needs.note(COHERENCE, "a coherent image", var);
        add_mode(
            module,
            check_source::entry_point(module)?,
            &COHERENT_TEXTURES,
        );
    }
    Ok(())
}
