//! Names each resource so that stages agree: OpenGL takes two uniforms of one name for the same.
//!
//! ```text
//! %albedo = var         paired with %linear        %albedo_linear = var
//! %1 = var [@binding(0, 3)]                   =>   %texture_3 = var
//! %gl_Position:ptr<private, …> = var               %Position = var
//! ```

use orchil_core_ir::{AddressSpace, ImageUsage, Module, Name, Position, ValueId};
use orchil_core_transform::bindings::resource_name;
use orchil_core_transform::text::identifier;
use orchil_core_transform::{Error, SamplerPair};
use smallvec::SmallVec;

pub(super) fn run(module: &mut Module, pairs: &[SamplerPair]) -> Result<(), Error> {
    let variables: SmallVec<[ValueId; 32]> = module.module_vars().collect();
    for var in variables {
        match module.space(var) {
            Some(AddressSpace::Private) => step_back(module, var),
            Some(space)
                if module.name(var).is_none() && module.attributes(var).binding.is_some() =>
            {
                let name = made_up_name(module, var, space);
                module.set_name(var, name);
            }
            _ => {}
        }
    }
    for pair in pairs {
        let image = identifier(&resource_name(module, pair.variable));
        let sampler = match pair.sampler_name.is_empty() {
            true => format!("sampler_{}_{}", pair.sampler.set, pair.sampler.binding).into(),
            false => identifier(&pair.sampler_name),
        };
        let element = pair
            .sampler_element
            .map_or(String::new(), |it| format!("_{it}"));
        module.set_name(pair.variable, format!("{image}_{sampler}{element}"));
    }
    Ok(())
}

fn made_up_name(module: &Module, var: ValueId, space: AddressSpace) -> Name {
    let of_block = resource_name(module, var);
    let image = module
        .types
        .as_image(module.types.innermost(module.content_ty(var)));
    let kind = match (space, image) {
        _ if !of_block.is_empty() => return of_block,
        (AddressSpace::PushConstant, _) => return "push_constants".into(),
        (_, Some(image)) if image.usage == ImageUsage::Sampled => "texture",
        (_, Some(_)) => "image",
        (AddressSpace::Storage, _) => "storage",
        _ => "uniforms",
    };
    let slot = module.attributes(var).binding.unwrap_or_default().binding;
    format!("{kind}_{slot}").into()
}

/// Lets the private copy of an output choose its name after the output, and without `gl_`.
fn step_back(module: &mut Module, var: ValueId) {
    if let Some(rest) = module.name(var).and_then(|name| name.strip_prefix("gl_")) {
        module.set_name(var, Name::new(rest));
    }
    if let Some(declaration) = module.def(var) {
        module.place(declaration, Position::End(module.root()));
    }
}
