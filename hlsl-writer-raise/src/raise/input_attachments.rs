//! Reads input attachments as ordinary 2D textures, at the fragment's own pixel.
//!
//! ```text
//! %main = @fragment func()              %main = @fragment func(%position [@position])
//!                                         store %pixel, (convert %position.xy)
//! image_load %subpass, (0, 0)     =>      image_load %texture, (load %pixel)
//! ```

use orchil_core_ir::{
    AddressSpace, Attributes, Builder, Builtin, Dimension, FunctionId, Image, ImageUsage, Module,
    Opcode, Position, Scalar, TypeId, ValueId,
};
use orchil_core_transform::Error;
use orchil_core_transform::shader_io::builtin_input;

use super::retype::set_image_type;

const PIXEL: TypeId = TypeId::vector(Scalar::I32, 2);

pub(super) fn run(module: &mut Module) -> Result<(), Error> {
    if !module.has(Opcode::ImageLoad) {
        return Ok(());
    }
    let as_attachment = |module: &Module, ty: TypeId| {
        let image = module.types.as_image(module.types.innermost(ty));
        image.filter(|image| image.dimension == Dimension::Subpass)
    };
    let mut reads = module.find_codes(&[Opcode::ImageLoad]);
    reads.retain(|&read| as_attachment(module, module.ty(module.operand(read, 0))).is_some());
    let entry = module.entry_points().last();
    let Some(entry) = entry.filter(|_| !reads.is_empty()) else {
        return Ok(());
    };

    let pixel = remember_pixel(module, entry);
    for read in reads {
        let offset = module.operand(read, 1);
        let mut b = Builder::before(module, read);
        let mut coordinate = b.load(pixel);
        if !b.module.is_zero(offset) {
            let offset = b.convert(PIXEL, offset);
            coordinate = b.add(coordinate, offset);
        }
        module.set_operand(read, 1, coordinate);
    }
    for var in module.module_vars().collect::<Vec<_>>() {
        if let Some(image) = module
            .pointer(var)
            .and_then(|p| as_attachment(module, p.pointee))
        {
            let (dimension, usage) = (Dimension::D2, ImageUsage::Sampled);
            set_image_type(
                module,
                var,
                Image {
                    dimension,
                    usage,
                    ..image
                },
            );
        }
    }
    Ok(())
}

/// Gives a private variable that holds the fragment's pixel.
fn remember_pixel(module: &mut Module, entry: FunctionId) -> ValueId {
    let b = &mut Builder::new(module, Position::Start(module[entry].body()));
    let position = builtin_input(b, entry, Builtin::Position, TypeId::vector(Scalar::F32, 4));
    let centre = b.swizzle(position, &[0, 1]);
    let coordinate = b.convert(PIXEL, centre);
    let pixel = b.module_var("pixel", AddressSpace::Private, PIXEL, Attributes::default());
    b.store(pixel, coordinate);
    pixel
}
