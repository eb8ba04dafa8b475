//! HLSL as a backend.

use orchil_core_backend::values::{Parsed, choice, halves, named, number, one_of, switch};
use orchil_core_backend::{
    Backend, Details, Request, Setting, Varying, Warning, Written, settings,
};
use orchil_core_ir::{AddressSpace, AttributeFlags, Module, ValueId};
use orchil_core_transform::bindings::{Declaration, Kind, resource_name};
use orchil_core_transform::specialize::Scope;
use orchil_hlsl_writer_raise as hlsl;

use crate::reflection::Hlsl;
use crate::{
    BufferAddresses, HlslStageOptions, Primitive, Runner, ShaderModel, SlotClass, Spacing, Stage,
    Winding,
};

/// The options of [`Format::Hlsl`](crate::Format::Hlsl).
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct HlslOptions {
    /// The shader model that the output is compiled for.
    pub shader_model: ShaderModel,
    /// Binds read-only storage buffers as UAVs (`u`), like those that are written.
    pub storage_buffers_as_uav: bool,
    /// Binds read-only storage images as SRVs (`t`).
    pub read_only_images_as_srv: bool,
    /// What becomes of buffer device addresses.
    pub buffer_addresses: BufferAddresses,
    /// Declares the storage buffers that DXC has marked as structured with their element type.
    pub structured_buffers: bool,
    /// Vertex semantics, base indices and tessellation modes.
    pub stage: HlslStageOptions,
    /// Adds a Direct3D 12 root signature that serves this stage and all that are linked with it.
    pub root_signature: bool,
}

impl Backend for HlslOptions {
    type Error = hlsl::Error;
    const NAME: &str = "hlsl";
    const EXTENSIONS: &[&str] = &["hlsl"];
    const SLOT_CLASSES: &[SlotClass] = &[
        SlotClass::ConstantBuffer,
        SlotClass::ShaderResource,
        SlotClass::UnorderedAccess,
        SlotClass::Sampler,
    ];
    const SETTINGS: &[Setting<Self>] = settings! { |o, text|
        "HLSL" {
            /// 5.0, 5.1, or 6.0 to 6.8 (the default)
            "shader-model": Value("MODEL") => o.shader_model = named(text)?;
            /// Bind read-only storage buffers as UAVs (u), not SRVs (t)
            "storage-buffers-as-uav": Switch => o.storage_buffers_as_uav = switch(text)?;
            /// Bind read-only storage images as SRVs (t), not UAVs (u)
            "read-only-images-as-srv": Switch => o.read_only_images_as_srv = switch(text)?;
            /// refuse (the default), or table: an address is an index into an array of raw buffers, and an offset
            "buffer-addresses": Value("MODEL") => o.buffer_addresses = choice(text, ADDRESS_MODELS)?;
            /// Keep the buffers that `dxc -fspv-reflect` has marked as structured, not raw
            "structured-buffers": Switch => o.structured_buffers = switch(text)?;
            /// The semantic of a vertex input, in place of TEXCOORD<LOCATION>
            "vertex-semantic": List("LOCATION=SEMANTIC")
                => o.stage.vertex_semantics.extend([semantic(text)?]);
            /// Add the draw's base vertex and base instance to the indices, as Vulkan does
            "add-base-indices": Switch => o.stage.add_base_indices = switch(text)?;
            /// Add a Direct3D 12 root signature that serves all linked stages
            "root-signature": Switch => o.root_signature = switch(text)?;
        }
        "HLSL tessellation" {
            /// triangles, quads or isolines
            "tess-domain": Value("DOMAIN")
                => o.stage.domain = Some(one_of(text, DOMAINS, Primitive::name)?);
            /// equal, fractional_even or fractional_odd
            "tess-spacing": Value("SPACING")
                => o.stage.spacing = Some(one_of(text, Spacing::ALL, Spacing::name)?);
            /// clockwise or counter_clockwise
            "tess-winding": Value("WINDING")
                => o.stage.winding = Some(one_of(text, Winding::ALL, Winding::name)?);
            /// The tessellator makes points
            "tess-point-mode": Switch => o.stage.point_mode = switch(text)?;
            /// The control points that a hull shader takes; by default as many as it outputs
            "input-patch-size": Value("N") => o.stage.input_patch_size = Some(number(text)?);
            /// The control points that a domain shader takes
            "output-patch-size": Value("N") => o.stage.output_patch_size = Some(number(text)?);
        }
    };

    fn amend(&self, mut declared: Declaration) -> Option<Declaration> {
        declared.class = match declared.kind {
            Kind::ReadOnlyStorageBuffer if self.storage_buffers_as_uav => {
                SlotClass::UnorderedAccess
            }
            Kind::ReadOnlyStorageImage if self.read_only_images_as_srv => SlotClass::ShaderResource,
            _ => declared.class,
        };
        Some(declared)
    }

    fn needs_layout(&self) -> bool {
        self.root_signature
    }

    fn specialization(&self) -> Scope {
        Scope::AllKeepingNames
    }

    fn write(
        &self,
        module: &mut Module,
        request: Request,
        runner: &mut Runner<'_>,
    ) -> Result<Written, hlsl::Error> {
        let mut options = hlsl::Options::default();
        options.entry_name = request.entry_name;
        options.bindings = request.bindings;
        options.io = request.io;
        options.zeroing = request.zeroing;
        options.shader_model = self.shader_model;
        options.storage_buffers_as_uav = self.storage_buffers_as_uav;
        options.read_only_images_as_srv = self.read_only_images_as_srv;
        options.buffer_addresses = self.buffer_addresses;
        options.structured_buffers = self.structured_buffers;
        options.stage.clone_from(&self.stage);
        let layout = request.layout.as_deref();
        options.root_signature = layout.map(hlsl::RootSignature::of).transpose()?;
        let unmarked = (self.structured_buffers).then(|| unmarked_buffers(module));
        let output = hlsl::write(module, &options, runner)?;

        let mut written = Written::new(output.text);
        let warn = |it: &hlsl::Warning| Warning::new(it.code(), it.to_string());
        (written.warnings).extend(output.report.warnings.iter().map(warn));
        if !output.report.float_flags.is_empty() {
            let flags = output.report.float_flags.join(" ");
            let message =
                format!("compile with `{flags}`, or the shader's float controls are not met");
            written
                .warnings
                .push(Warning::new("float-controls", message));
        }
        if request.reflect
            && let Some(entry) = module.entry_points().last()
            && let Some(stage) = module[entry].stage()
        {
            let signature = hlsl::signature(module, &options, &output.names);
            written.varyings = signature.into_iter().map(varying).collect();
            let name = output.names.function(entry);
            let mut compilation = compilation(&output.report, self.shader_model, stage, name);
            compilation.root_signature = options.root_signature.as_ref().map(ToString::to_string);
            written.typed_details = Some(Box::new(compilation));
        }
        let mut stages = layout.into_iter().flatten();
        if !request.reflect && stages.any(|one| one.stage.is_ray_tracing()) {
            let message =
                "a ray tracing shader cannot carry a root signature; take it from reflection";
            (written.warnings).push(Warning::new("root-signature", message));
        }
        written.warnings.extend(unmarked.into_iter().flatten());
        let mut written =
            (written.with_names(output.names)).with_resources(output.report.resources);
        for resource in &mut written.resources {
            if let Some(stride) = hlsl::structure_stride(module, resource.placement.variable) {
                resource.details = Details::new().with("structure_stride", stride);
            }
        }
        Ok(written)
    }
}

/// Warns of each buffer whose block has the name that DXC gives a structured one, without the mark.
fn unmarked_buffers(module: &Module) -> Vec<Warning> {
    let is_unmarked = |&buffer: &ValueId| {
        let block = (module.types).as_struct(module.types.innermost(module.content_ty(buffer)));
        let name = block.and_then(|block| block.name.as_ref());
        name.is_some_and(|name| name.starts_with("type.") && name.contains("StructuredBuffer."))
            && !(module.attributes(buffer).flags).contains(AttributeFlags::STRUCTURED)
    };
    let warn = |buffer| {
        let message = format!(
            "`{}` stays a raw buffer, since it is not marked as structured; give DXC -fspv-reflect",
            resource_name(module, buffer).escape_debug()
        );
        Warning::new("unmarked-structured-buffer", message)
    };
    let buffers = module.module_vars_in(AddressSpace::Storage);
    buffers.filter(is_unmarked).map(warn).collect()
}

const ADDRESS_MODELS: [(BufferAddresses, &str); 2] = [
    (BufferAddresses::Refuse, "refuse"),
    (BufferAddresses::Table, "table"),
];

const DOMAINS: &[Primitive] = &[Primitive::Triangles, Primitive::Quads, Primitive::Isolines];

/// `LOCATION=SEMANTIC`, as an entry of a map.
fn semantic(text: &str) -> Parsed<(u32, String)> {
    let (location, semantic) = halves(text, '=')?;
    Ok((number(location)?, semantic.trim().to_owned()))
}

fn varying(element: hlsl::SignatureElement) -> Varying {
    let mut varying = Varying::new(element.direction, element.location, element.builtin);
    varying.semantic = Some(element.semantic);
    varying
}

/// The stages that HLSL has a profile for. The others are functions of a library.
const PROFILES: [(Stage, &str); 8] = [
    (Stage::Vertex, "vs"),
    (Stage::TessControl, "hs"),
    (Stage::TessEvaluation, "ds"),
    (Stage::Geometry, "gs"),
    (Stage::Fragment, "ps"),
    (Stage::Compute, "cs"),
    (Stage::Task, "as"),
    (Stage::Mesh, "ms"),
];

fn compilation(report: &hlsl::Report, model: ShaderModel, stage: Stage, entry_name: &str) -> Hlsl {
    let prefix = PROFILES.iter().find(|(one, _)| *one == stage);
    let prefix = prefix.map_or("lib", |(_, prefix)| prefix);
    let profile = format!("{prefix}_{}_{}", model.major(), model.minor());
    let mut flags = vec!["-T", &profile];
    if !stage.is_ray_tracing() {
        flags.extend(["-E", entry_name]);
    }
    if report.uses_16_bit_types {
        flags.push("-enable-16bit-types");
    }
    flags.extend(&report.float_flags);
    let fxc_flags = (model < ShaderModel::V6_0).then(|| {
        let unbounded =
            (report.uses_unbounded_arrays).then_some("/enable_unbounded_descriptor_tables");
        let flags = ["/T", &profile, "/E", entry_name]
            .into_iter()
            .chain(unbounded)
            .chain(report.float_flags.iter().copied());
        flags.map(String::from).collect()
    });
    Hlsl {
        fxc_flags,
        lowest_shader_model: report.lowest_shader_model,
        dxc_flags: flags.into_iter().map(String::from).collect(),
        profile,
        root_signature: None,
    }
}
