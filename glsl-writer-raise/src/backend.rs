//! GLSL as a backend of the driver: its settings, and its part of reflection.

use std::num::NonZeroU32;

use orchil_core_backend::values::{choice, named, number, switch};
use orchil_core_backend::{
    Backend, Details, Request, Resource, Setting, Sharing, Varying, Warning, Written, settings,
};
use orchil_core_ir::{AddressSpace, Module, ValueId};
use orchil_core_transform::bindings::{Declaration, Kind, SlotClass};
use orchil_core_transform::shader_io::Direction;
use orchil_core_transform::{Error, Runner, SamplerPair};

use crate::dialect::{PLAIN_UNIFORM, is_marked};
use crate::{LanguageOptions, Linkage, Options, Output};

const LINKAGES: [(Linkage, &str); 2] =
    [(Linkage::Names, "names"), (Linkage::Locations, "locations")];

impl Backend for LanguageOptions {
    type Error = Error;
    const NAME: &str = "glsl";
    const EXTENSIONS: &[&str] = &["glsl"];
    const SLOT_CLASSES: &[SlotClass] = &[
        SlotClass::UniformBlock,
        SlotClass::StorageBlock,
        SlotClass::Texture,
        SlotClass::Image,
    ];
    const SETTINGS: &[Setting<Self>] = settings! { |o, text|
        "GLSL" {
            /// 330, 400 to 460, 300es, 310es or 320es; by default 450
            "glsl-version": Value("VERSION") => o.version = named(text)?;
            /// Declare each uniform block as a plain uniform, an array of vec4
            "plain-uniforms": Switch => o.plain_uniforms = switch(text)?;
            /// Link varyings by names or by locations; by default locations, if the version has them
            "varyings": Value("LINKAGE") => o.varyings = Some(choice(text, LINKAGES)?);
            /// Every draw starts at instance 0, so the instance index needs no base
            "zero-base-instance": Switch => o.zero_base_instance = switch(text)?;
            /// Turn a fragment shader's y axis over: its position, derivatives and offsets
            "flip-frag-coord": Switch => o.flip_frag_coord = switch(text)?;
            /// Turn the point coordinate over
            "flip-point-coord": Switch => o.flip_point_coord = switch(text)?;
            /// Reverse the tessellator's winding, for Vulkan's upper-left domain origin
            "flip-tess-winding": Switch => o.flip_tess_winding = switch(text)?;
            /// How many views a vertex shader draws; by default 2, if it reads the view index
            "views": Value("N") => o.views = Some(NonZeroU32::new(number(text)?).ok_or("it must be at least 1")?);
            /// Read input attachment N from colour attachment N, not from a texture
            "framebuffer-fetch": Switch => o.framebuffer_fetch = switch(text)?;
            /// How many slots an array of resources without a length takes
            "unbounded-array-length": Value("N") => o.unbounded_array_length = Some(number(text)?);
        }
    };

    fn amend(&self, mut declared: Declaration) -> Option<Declaration> {
        declared.count = declared.count.or(self.unbounded_array_length);
        let is_fetched = self.framebuffer_fetch && declared.kind == Kind::InputAttachment;
        (!is_fetched).then_some(declared)
    }

    /// The stages of a program have one set of slots between them.
    fn slot_sharing(&self) -> Sharing {
        Sharing::All
    }

    fn write(
        &self,
        module: &mut Module,
        request: Request,
        runner: &mut Runner<'_>,
    ) -> Result<Written, Error> {
        let options = Options {
            language: self.clone(),
            bindings: request.bindings,
            io: request.io,
            zeroing: request.zeroing,
            block_names: request.block_names,
        };
        let mut output = crate::write(module, &options, runner)?;
        let mut written = Written::new(std::mem::take(&mut output.text))
            .with_resources(std::mem::take(&mut output.report.resources));
        let warnings = output.report.warnings.iter();
        written.warnings = warnings
            .map(|it| Warning::new(it.code(), it.to_string()))
            .collect();
        let taken = |it| taken_name(module, it, &options, &output);
        (written.warnings).extend(written.resources.iter().filter_map(taken));
        if request.reflect {
            written.details = self.details(&output);
            written.varyings = module
                .module_vars()
                .filter_map(|var| varying(module, var, &output))
                .collect();
            for resource in &mut written.resources {
                describe(module, resource, &output);
            }
        }
        Ok(written.with_names(output.names))
    }
}

impl LanguageOptions {
    fn details(&self, Output { report, names, .. }: &Output) -> Details {
        let height = report.target_height.map(|it| names.value(it));
        Details::new()
            .with("version", self.version.to_string())
            .with("lowest_version", report.lowest_version.to_string())
            .with("extensions", report.extensions.clone())
            .with("states_bindings", report.states_bindings)
            .with("clip_distances", report.clip_distances)
            .with("target_height", height.filter(|name| !name.is_empty()))
    }
}

/// Says so if a block could not have the name that was chosen for it.
fn taken_name(
    module: &Module,
    Resource { placement, .. }: &Resource,
    options: &Options,
    Output { names, .. }: &Output,
) -> Option<Warning> {
    let (chosen, var) = (
        options.block_names.get(&placement.origin)?,
        placement.variable,
    );
    let actual = match is_marked(module.attributes(var), &PLAIN_UNIFORM) {
        true => names.value(var),
        false if placement.pointer.space.is_buffer() => {
            names.structure(module.types.innermost(module.content_ty(var)))
        }
        false => return None,
    };
    let message =
        format!("the name `{chosen}` is reserved or taken, so the block is called `{actual}`");
    (actual != chosen).then(|| Warning::new("name-taken", message))
}

fn varying(module: &Module, var: ValueId, output: &Output) -> Option<Varying> {
    let direction = match module.space(var)? {
        AddressSpace::Input => Direction::Input,
        AddressSpace::Output => Direction::Output,
        _ => return None,
    };
    let attributes = module.attributes(var);
    let mut varying = Varying::new(direction, attributes.location, attributes.builtin);
    varying.output_name = Some(output.names.value(var).to_owned());
    Some(varying)
}

fn describe(module: &Module, resource: &mut Resource, output: &Output) {
    let (types, var) = (&module.types, resource.placement.variable);
    let (ty, attributes) = (
        types.innermost(module.content_ty(var)),
        module.attributes(var),
    );
    let details = Details::new().with("is_array", ty != module.content_ty(var));
    resource.details = if let Some(image) = types.as_image(ty) {
        let pair = output.report.pairs.iter().find(|pair| pair.variable == var);
        details
            .with("compares", image.depth)
            .with("sampler", pair.map(sampler))
            .with("input_attachment", attributes.input_attachment)
    } else if is_marked(attributes, &PLAIN_UNIFORM) {
        let rows = types
            .element(ty, 0)
            .and_then(|rows| types.element_count(rows));
        details.with("rows", rows)
    } else {
        details.with("block", output.names.structure(ty))
    };
}

fn sampler(pair: &SamplerPair) -> Details {
    Details::new()
        .with("name", pair.sampler_name.as_str())
        .with("set", pair.sampler.set)
        .with("binding", pair.sampler.binding)
        .with("element", pair.sampler_element)
        .with("count", pair.sampler_count)
}
