//! Reads input attachments from textures at the fragment's position, or by framebuffer fetch.
//!
//! ```text
//! %c = image_load %subpass, vec2<i32>(0)      %c = image_load %texture, (convert %position.xy)
//! ```
//!
//! With framebuffer fetch, `%c` is instead a new parameter `[@color(N)]` of the entry point.

use orchil_core_ir::{
    Attributes, Builder, Builtin, Dimension, FunctionId, Image, ImageArguments, InstId, Module, Op,
    Opcode, Scalar, Type, TypeId, ValueId,
};
use orchil_core_transform::Error;
use orchil_core_transform::shader_io::Io;

use super::casts::cast;
use super::pointers::{Derived, image_variables, pointee};
use super::shader_io::{entry_input, share_entry_inputs};

pub(super) fn run(module: &mut Module, fetches: bool) -> Result<(), Error> {
    let (true, Some(entry)) = (module.has(Opcode::ImageLoad), module.entry_points().next()) else {
        return Ok(());
    };
    let attachments = image_variables(module, |it| it.dimension == Dimension::Subpass);
    if attachments.is_empty() {
        return Ok(());
    }
    for (var, image) in attachments {
        let derived = Derived::from(module, var);
        for user in &derived.uses {
            match fetches {
                true => fetch(module, entry, user.inst, var, image)?,
                false => locate(module, entry, user.inst),
            }
        }
        let dimension = Dimension::D2;
        derived.retype_images(module, Image { dimension, ..image });
        if fetches {
            let definitions = derived.values.iter().filter_map(|&it| module.def(it));
            (definitions.collect::<Vec<_>>().into_iter()).for_each(|inst| module.destroy(inst));
        }
    }
    share_entry_inputs(module);
    Ok(())
}

fn locate(module: &mut Module, entry: FunctionId, load: InstId) {
    if !matches!(module.op(load), Op::ImageLoad(_)) {
        return;
    }
    let position = Io::builtin(Builtin::Position, TypeId::vector(Scalar::F32, 4));
    let position = entry_input(module, entry, &position);
    let b = &mut Builder::before(module, load);
    let (ty, offset) = (TypeId::vector(Scalar::U32, 2), b.module.operand(load, 1));
    let position = b.swizzle(position, &[0, 1]);
    let mut pixel = b.convert(ty, position);
    if !b.module.is_zero(offset) {
        let offset = cast(b, ty, offset);
        pixel = b.add(pixel, offset);
    }
    module.set_operand(load, 1, pixel);
}

fn fetch(
    module: &mut Module,
    entry: FunctionId,
    load: InstId,
    var: ValueId,
    image: Image,
) -> Result<(), Error> {
    let arguments = ImageArguments::decode(module.op(load), module.operands(load));
    let is_single = matches!(module.types[pointee(module, var)], Type::Image(_));
    let color = module.attributes(var).input_attachment;
    if arguments.is_none() || image.multisampled || !is_single || color.is_none_or(|it| it >= 8) {
        return Err(Error::unsupported(
            "framebuffer fetch of a multisampled input attachment, an array of them or one past the eighth",
            "turn framebuffer fetch off, so that it is read from a texture",
        ));
    }
    let mut attributes = Attributes::default();
    attributes.color = color;
    let name = module.name(var).cloned().unwrap_or("attachment".into());
    let ty = TypeId::vector(image.scalar, 4);
    // An attachment that is also written must be declared with one type.
    let declared = output_type(module, entry, color).unwrap_or(ty);
    let value = entry_input(module, entry, &Io::new(name, declared, attributes));
    let value = Builder::before(module, load).convert(ty, value);
    module.replace_inst(load, value);
    Ok(())
}

fn output_type(module: &Module, entry: FunctionId, location: Option<u32>) -> Option<TypeId> {
    let outputs = &module[entry].entry_point.as_ref()?.output.members;
    let index = outputs.iter().position(|it| it.location == location)?;
    module
        .types
        .element(module[entry].return_type, index as u32)
}
