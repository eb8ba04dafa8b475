//! Gives each storage image the access that the shader makes of it, and a format.
//!
//! ```text
//! %out:ptr<handle, image<d2, f32, read_write>> = var      =>      image<d2, f32, write, rgba32f>
//! ```
//!
//! One that is only read becomes a sampled texture if it has no format or several samples.

use orchil_core_backend::Warning;
use orchil_core_ir::{Blame, Image, ImageUsage, Module, Opcode, Scalar, TexelFormat};
use orchil_core_transform::Error;
use orchil_core_transform::bindings::resource_name;

use super::ImageVariable;
use crate::{StorageFormat, formats};

pub(in crate::raise) fn run(
    module: &mut Module,
    rules: &[StorageFormat],
    warnings: &mut Vec<Warning>,
) -> Result<(), Error> {
    for variable in ImageVariable::all(module, |image| image.usage != ImageUsage::Sampled) {
        let image = declared(module, &variable, rules, warnings).at(module, variable.var)?;
        variable.retype(module, image);
    }
    Ok(())
}

fn declared(
    module: &Module,
    variable: &ImageVariable,
    rules: &[StorageFormat],
    warnings: &mut Vec<Warning>,
) -> Result<Image, Error> {
    let (mut image, ops) = (variable.image, variable.ops(module));
    let has = |opcode| ops.iter().any(|&inst| module.op(inst).code() == opcode);
    image.usage = match (has(Opcode::ImageLoad), has(Opcode::ImageStore)) {
        (true, true) => ImageUsage::ReadWrite,
        (true, false) => ImageUsage::Read,
        (false, false) if image.usage == ImageUsage::Read => ImageUsage::Read,
        (false, _) => ImageUsage::Write,
    };
    let chosen = chosen_format(module, variable, rules)?;
    if !has(Opcode::ImageStore) && (image.multisampled || chosen.is_none()) {
        (image.usage, image.format) = (ImageUsage::Sampled, None);
        return Ok(image);
    }
    if image.multisampled {
        let feature = "a write to a multisampled image";
        return Err(Error::unsupported(
            feature,
            "WebGPU can only render to those",
        ));
    }
    let format = chosen.unwrap_or(match image.scalar {
        Scalar::I32 => TexelFormat::Rgba32i,
        Scalar::U32 => TexelFormat::Rgba32ui,
        _ => TexelFormat::Rgba32f,
    });
    let name = formats::name(format).unwrap_or(format.name());
    if formats::name(format).is_none() || formats::channel(format) != image.scalar {
        let feature = format!(
            "a storage image of format `{name}` with `{}` channels",
            image.scalar
        );
        return Err(Error::unsupported(
            feature,
            "choose a format that WebGPU has",
        ));
    }
    if image.usage == ImageUsage::ReadWrite && !formats::allows_read_write(format) {
        let feature = format!("reading and writing one storage image of format `{name}`");
        return Err(Error::unsupported(
            feature,
            "use two images, or a format such as `r32float`",
        ));
    }
    if chosen.is_none() {
        let message = format!(
            "the storage image `{}` declares no format, so it gets `{name}`; `storage-format` chooses another",
            resource_name(module, variable.var).escape_debug()
        );
        warnings.push(Warning::new("storage-format", message));
    }
    image.format = Some(format);
    if let Some(feature) = formats::feature(image) {
        let message = format!(
            "the storage image `{}` of format `{name}` needs a device with the feature `{feature}`",
            resource_name(module, variable.var).escape_debug()
        );
        warnings.push(Warning::new("webgpu-feature", message));
    }
    Ok(image)
}

/// The format that the shader declares, or else the one that the user gives.
fn chosen_format(
    module: &Module,
    ImageVariable { var, image }: &ImageVariable,
    rules: &[StorageFormat],
) -> Result<Option<TexelFormat>, Error> {
    let binding = module.attributes(*var).binding;
    let fits = |rule: &&StorageFormat| formats::channel(rule.format) == image.scalar;
    let own = rules.iter().rfind(|rule| rule.binding == binding);
    if let (None, Some(rule)) = (image.format, own.filter(|rule| !fits(rule))) {
        return Err(Error::Option(format!(
            "`{}` cannot be the format of the storage image `{}`, whose channels are `{}`",
            formats::name(rule.format).unwrap_or(rule.format.name()),
            resource_name(module, *var).escape_debug(),
            image.scalar
        )));
    }
    let general = rules
        .iter()
        .filter(fits)
        .rfind(|rule| rule.binding.is_none());
    Ok(image.format.or(own.or(general).map(|rule| rule.format)))
}
