//! Reads each input attachment from the colour attachment of the same index.
//!
//! ```text
//! %main = @fragment func()                    %main = @fragment func(%lit:vec4<f32> [@color(0)])
//!   %c = image_load %lit, vec2<i32>(0)          %c = %lit
//! ```

use orchil_core_ir::{Attributes, FunctionId, Module, TypeId};
use orchil_core_transform::shader_io::Io;
use orchil_core_transform::{Error, fetch_input_attachments};

use super::shader_io::{COLOR_ATTACHMENTS, entry_input, share_entry_inputs};

pub(super) fn run(module: &mut Module, entry: FunctionId) -> Result<(), Error> {
    fetch_input_attachments(module, COLOR_ATTACHMENTS, |b, attachment| {
        let mut attributes = Attributes::default();
        attributes.color = Some(attachment.index);
        // An attachment that is also written must be declared with one type.
        let ty = output_type(b.module, entry, attachment.index).unwrap_or(attachment.ty);
        let color = Io::new(attachment.name.clone(), ty, attributes);
        Ok(entry_input(b.module, entry, &color))
    })?;
    share_entry_inputs(module);
    Ok(())
}

fn output_type(module: &Module, entry: FunctionId, location: u32) -> Option<TypeId> {
    let outputs = &module[entry].entry_point.as_ref()?.output.members;
    let index = (outputs.iter()).position(|it| it.location == Some(location))?;
    (module.types).element(module[entry].return_type, index as u32)
}
