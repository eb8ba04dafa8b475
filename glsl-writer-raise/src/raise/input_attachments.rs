//! Reads input attachments from textures at `gl_FragCoord`, or by framebuffer fetch.
//!
//! With framebuffer fetch, the output at the attachment's index starts with the attachment's colour:
//!
//! ```text
//!                                  %colour:ptr<out, vec4<f32>> = var [@location(0), glsl.inout]
//! %1 = image_load %subpass    =>   store %subpass, (load %colour)      at the start of main
//!                                  %1 = load %subpass
//! ```

use orchil_core_ir::{
    AddressSpace, Attributes, Builder, Builtin, FunctionId, Module, Position, SmallMap, TypeId,
    ValueId,
};
use orchil_core_transform::{Error, FetchedAttachment, fetch_input_attachments, input_attachments};

use super::only_entry_point;
use super::shader_io::builtin_input;
use crate::Options;
use crate::dialect::{INOUT, mark};

/// The colour attachments that desktop OpenGL promises.
const COLORS: u32 = 8;

pub(super) fn run(module: &mut Module, options: &Options) -> Result<(), Error> {
    let main = only_entry_point(module)?.0;
    if options.language.framebuffer_fetch {
        let mut copies = SmallMap::default();
        return fetch_input_attachments(module, COLORS, |b, attachment| {
            let copy =
                copies.get_or_insert_with(attachment.index, || copy(b.module, main, attachment));
            Ok(b.load(copy.clone()?))
        });
    }
    input_attachments(module, &options.io)?;
    // That pass asks for the position and any layer as parameters, but `main` has been laid out already.
    let body = module[main].body();
    for param in module.params(main).to_vec() {
        let builtin = module
            .attributes(param)
            .builtin
            .unwrap_or(Builtin::Position);
        let b = &mut Builder::new(module, Position::Start(body));
        let declared = match builtin {
            Builtin::Layer => TypeId::I32,
            _ => b.ty(param),
        };
        let input = builtin_input(b, builtin, declared);
        let input = b.bitcast(b.ty(param), input);
        module.replace_all_uses(param, input);
    }
    module.retain_block_params(body, |_| false);
    Ok(())
}

/// A private variable with the attachment's colour, taken before the shader writes its own.
fn copy(
    module: &mut Module,
    main: FunctionId,
    attachment: &FetchedAttachment,
) -> Result<ValueId, Error> {
    let covers = |&var: &ValueId| {
        let count = module
            .types
            .as_array(module.content_ty(var))
            .and_then(|it| it.length.fixed());
        let first = module.attributes(var).location;
        first.is_some_and(|first| attachment.index.wrapping_sub(first) < count.unwrap_or(1))
    };
    let output = module.module_vars_in(AddressSpace::Output).find(covers);
    if let Some(output) = output.filter(|&it| module.content_ty(it) != attachment.ty) {
        let feature = "framebuffer fetch of an attachment that is written with another type";
        let advice = "declare that output as one vector of four, like the attachment";
        return Err(Error::unsupported(feature, advice).at(module, output));
    }
    let b = &mut Builder::new(module, Position::Start(module[main].body()));
    let output = output.unwrap_or_else(|| {
        let attributes = Attributes::location(attachment.index);
        b.module_var("fetched", AddressSpace::Output, attachment.ty, attributes)
    });
    mark(b.module.attributes_mut(output), &INOUT);
    let name = attachment.name.clone();
    let copy = b.module_var(
        name,
        AddressSpace::Private,
        attachment.ty,
        Attributes::default(),
    );
    let color = b.load(output);
    b.store(copy, color);
    Ok(copy)
}
