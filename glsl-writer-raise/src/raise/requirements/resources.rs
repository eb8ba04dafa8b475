//! What the declaration of a sampler or an image needs.

use orchil_core_ir::{Dimension, Image, ImageUsage, TexelFormat, ValueId};
use orchil_core_transform::Error;

use crate::dialect::features as has;
use crate::dialect::{READ_ONLY, WRITE_ONLY, is_marked};
use crate::raise::needs::Needs;

pub(super) fn check_image(needs: &mut Needs<'_>, var: ValueId) -> Result<(), Error> {
    let (module, types) = (needs.module, &needs.module.types);
    let image = types.as_image(types.innermost(module.content_ty(var)));
    let Some(image) = image.filter(|image| image.scalar.bits() == 32) else {
        let feature = "a resource that is neither a buffer nor an image of 32-bit channels";
        return Err(Error::unsupported(feature, "OpenGL has no such type").at(module, var));
    };
    let shape = match image.dimension {
        Dimension::D1 => Some(&has::ONE_DIMENSION),
        Dimension::Buffer => Some(&has::TEXEL_BUFFERS),
        Dimension::Cube if image.arrayed => Some(&has::CUBE_ARRAYS),
        _ if image.multisampled && image.arrayed => Some(&has::MULTISAMPLED_ARRAYS),
        _ => image.multisampled.then_some(&has::MULTISAMPLING),
    };
    shape.map_or(Ok(()), |feature| needs.require(feature, var))?;
    match image.usage {
        ImageUsage::Sampled => Ok(()),
        _ => check_storage(needs, var, image),
    }
}

fn check_storage(needs: &mut Needs<'_>, var: ValueId, image: Image) -> Result<(), Error> {
    use TexelFormat::*;
    let attributes = needs.module.attributes(var);
    let (reads, writes) = (
        !is_marked(attributes, &WRITE_ONLY),
        !is_marked(attributes, &READ_ONLY),
    );
    needs.require(&has::STORAGE_IMAGES, var)?;
    needs.require_if(image.multisampled, &has::MULTISAMPLED_STORAGE, var)?;
    match image.format {
        None if reads => needs.require(&has::UNFORMATTED_READS, var),
        None => needs.require(&has::UNFORMATTED_WRITES, var),
        Some(R32f | R32i | R32ui) => Ok(()),
        Some(format) => {
            let is_common = matches!(format, Rgba32f | Rgba16f | Rgba8 | Rgba8Snorm)
                || matches!(
                    format,
                    Rgba32i | Rgba16i | Rgba8i | Rgba32ui | Rgba16ui | Rgba8ui
                );
            needs.require_if(!is_common, &has::MORE_FORMATS, var)?;
            needs.require_if(reads && writes, &has::READ_WRITE_IMAGES, var)
        }
    }
}
