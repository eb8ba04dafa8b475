//! Reads input attachments as ordinary 2D textures at the fragment's own pixel, or by framebuffer
//! fetch.
//!
//! ```text
//! %main = @fragment func()              %main = @fragment func(%position [@position])
//!                                         store %pixel, (convert %position.xy)
//! image_load %subpass, (0, 0)     =>      image_load %texture, (load %pixel)
//! ```
//!
//! Under multiview the textures have layers, and the view index is a third coordinate.
//!
//! Run [`specialize_pointers`](crate::specialize_pointers) first.

use orchil_core_ir::{
    AddressSpace, Attributes, Builder, Builtin, Dimension, Functions, Image, ImageUsage, Module,
    Name, Op, Opcode, Position, Scalar, Stage, TypeId, ValueId,
};

use crate::shader_io::{AttachmentLayer, Direction, Options, builtin_input, path_to};
use crate::{Derived, Error};

const PIXEL: TypeId = TypeId::vector(Scalar::I32, 2);

/// The variables that hold one input attachment or an array of them, if any may be read.
fn attachments(module: &Module) -> Vec<(ValueId, Image)> {
    if !module.has(Opcode::ImageLoad) {
        return Vec::new();
    }
    let with_image = |var| {
        let image = (module.types).as_image(module.types.innermost(module.content_ty(var)))?;
        (image.dimension == Dimension::Subpass).then_some((var, image))
    };
    module.module_vars().filter_map(with_image).collect()
}

/// Makes each input attachment a sampled 2D image, which is read at the fragment's position.
///
/// It may add an input, so it comes before [`shader_io`](crate::shader_io).
pub fn input_attachments(module: &mut Module, options: &Options) -> Result<(), Error> {
    let mut pixel = None;
    for (var, image) in attachments(module) {
        let layer = layer_input(module, options);
        let derived = Derived::of(module, var);
        for read in derived.uses.iter().map(|user| user.inst) {
            if !matches!(module.op(read), Op::ImageLoad(_)) {
                continue;
            }
            let pixel = *pixel.get_or_insert_with(|| declare_pixel(module, layer));
            let offset = module.operand(read, 1);
            let mut b = Builder::before(module, read);
            let mut coordinate = b.load(pixel);
            if !b.module.is_zero(offset) {
                let mut offset = b.convert(PIXEL, offset);
                if layer.is_some() {
                    let same_layer = b.value(0);
                    offset = b.construct(b.ty(coordinate), &[offset, same_layer]);
                }
                coordinate = b.add(coordinate, offset);
            }
            module.set_operand(read, 1, coordinate);
        }
        let texture = Image {
            dimension: Dimension::D2,
            usage: ImageUsage::Sampled,
            arrayed: layer.is_some(),
            ..image
        };
        derived.retype_images(module, texture);
    }
    Ok(())
}

/// The builtin that gives the layer to read, if the attachments have layers.
fn layer_input(module: &Module, options: &Options) -> Option<Builtin> {
    let view = Builtin::ViewIndex;
    let params = module.entry_points().flat_map(|entry| module.params(entry));
    let mut inputs = params
        .copied()
        .chain(module.module_vars_in(AddressSpace::Input));
    let is_multiview = inputs.any(|input| path_to(view, module.attributes(input)).is_some())
        || (options.linked.iter()).any(|other| other.length_of(view, Direction::Input) > 0);
    match options.attachment_layer {
        Some(AttachmentLayer::None) => None,
        Some(AttachmentLayer::View) => Some(view),
        Some(AttachmentLayer::Layer) => Some(Builtin::Layer),
        None => is_multiview.then_some(view),
    }
}

/// A private variable, which each fragment shader sets to its pixel and any layer.
fn declare_pixel(module: &mut Module, layer: Option<Builtin>) -> ValueId {
    let place = TypeId::vector(Scalar::I32, if layer.is_some() { 3 } else { 2 });
    let b = &mut Builder::new(module, Position::End(module.root()));
    let pixel = b.module_var("pixel", AddressSpace::Private, place, Attributes::default());
    for entry in module.entry_points().collect::<Functions>() {
        if module[entry].stage() == Some(Stage::Fragment) {
            let b = &mut Builder::new(module, Position::Start(module[entry].body()));
            let ty = TypeId::vector(Scalar::F32, 4);
            let position = builtin_input(b, entry, Builtin::Position, ty);
            let centre = b.swizzle(position, &[0, 1]);
            let mut coordinate = b.convert(PIXEL, centre);
            if let Some(builtin) = layer {
                let layer = builtin_input(b, entry, builtin, TypeId::U32);
                let layer = b.bitcast(TypeId::I32, layer);
                coordinate = b.construct(place, &[coordinate, layer]);
            }
            b.store(pixel, coordinate);
        }
    }
    pixel
}

/// An input attachment that is read from the framebuffer.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct FetchedAttachment {
    /// Its name in the source, or `attachment`.
    pub name: Name,
    /// Its input attachment index, which is taken as that of a colour attachment.
    pub index: u32,
    /// The type that a read gives: a vector of four.
    pub ty: TypeId,
}

/// Replaces each read of an input attachment by the colour that `fetch` builds in its place, and
/// removes the attachments. The colour is converted to the type of the read. The target has
/// `colors` colour attachments.
pub fn fetch_input_attachments(
    module: &mut Module,
    colors: u32,
    mut fetch: impl FnMut(&mut Builder<'_>, &FetchedAttachment) -> Result<ValueId, Error>,
) -> Result<(), Error> {
    for (var, image) in attachments(module) {
        let is_single = module.types.as_array(module.content_ty(var)).is_none();
        let index = module.attributes(var).input_attachment;
        let index = index.filter(|&index| index < colors && is_single && !image.multisampled);
        let derived = Derived::of(module, var);
        for read in derived.uses.iter().map(|user| user.inst) {
            let (Op::ImageLoad(_), Some(index)) = (module.op(read), index) else {
                let feature = format!(
                    "framebuffer fetch of a multisampled input attachment, an array of them or one past the first {colors}"
                );
                let advice = "turn framebuffer fetch off, so that it is read from a texture";
                return Err(Error::unsupported(feature, advice).at(module, read));
            };
            let attachment = FetchedAttachment {
                name: module.name(var).cloned().unwrap_or("attachment".into()),
                index,
                ty: TypeId::vector(image.scalar, 4),
            };
            let b = &mut Builder::before(module, read);
            let color = fetch(b, &attachment)?;
            let color = b.convert(attachment.ty, color);
            module.replace_inst(read, color);
        }
        for &value in derived.values.iter().rev() {
            if let Some(inst) = module.def(value) {
                module.destroy(inst);
            }
        }
    }
    Ok(())
}
