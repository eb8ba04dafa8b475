//! Names each resource so that stages agree: OpenGL takes two uniforms of one name for the same.
//!
//! ```text
//! %albedo = var         paired with %linear        %albedo_linear = var
//! %1 = var [@binding(0, 3)]                   =>   %texture_3 = var
//! %gl_Position:ptr<private, …> = var               %Position = var
//! ```

use orchil_core_ir::{AddressSpace, ImageUsage, Module, Name, Position, Stage, ValueId};
use orchil_core_transform::Error;
use orchil_core_transform::bindings::{Declaration, Origin, Pairing, SlotClass, resource_name};
use orchil_core_transform::text::identifier;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::stage_of;
use crate::Report;

/// What is kept of a name, so that the printer does not cut off the stage that follows it.
const LONGEST_STEM: usize = 150;

pub(super) fn run(
    module: &mut Module,
    report: &Report,
    declared: &[Declaration],
) -> Result<(), Error> {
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
    for pair in &report.pairs {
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
    set_apart(module, report, declared)
}

/// Adds the stage to the name of each image that a linked stage's has too, for something else.
fn set_apart(module: &mut Module, report: &Report, declared: &[Declaration]) -> Result<(), Error> {
    let is_image = |class| matches!(class, SlotClass::Texture | SlotClass::Image);
    let own = report.resources.iter().filter(|it| is_image(it.class));
    let mut meanings = FxHashMap::<&str, SmallVec<[(Origin, Option<Pairing>); 1]>>::default();
    // Each texture that a linked stage uses has a pairing. Those without one are mere declarations.
    let is_used = |it: &&Declaration| it.class == SlotClass::Image || it.pairing.is_some();
    for one in declared.iter().filter(is_used) {
        let known = meanings.entry(&one.name).or_default();
        known.push((one.origin, one.pairing));
    }
    for resource in own.filter(|it| !it.name.is_empty()) {
        let mut others = meanings.get(resource.name.as_str()).into_iter().flatten();
        if others.any(|&other| other != (resource.origin, resource.pairing)) {
            let name = resource_name(module, resource.variable);
            module.set_name(resource.variable, with_stage(&name, stage_of(module)?));
        }
    }
    Ok(())
}

/// A name that no other stage has.
pub(super) fn with_stage(name: &str, stage: Stage) -> String {
    let suffix = match stage {
        Stage::Vertex => "vert",
        Stage::TessControl => "tesc",
        Stage::TessEvaluation => "tese",
        Stage::Geometry => "geom",
        Stage::Fragment => "frag",
        _ => "comp",
    };
    let stem = identifier(name);
    let stem = &stem[..stem.len().min(LONGEST_STEM)];
    [stem.trim_end_matches('_'), "_", suffix].concat()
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
