//! The three translators, each from bytes to output. The peers skip every check that they can.

use std::error::Error;
use std::hint::black_box;

use clap::ValueEnum;
use naga::back::{glsl, hlsl, msl, pipeline_constants, spv, wgsl};
use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};
use spirv_cross2::compile::{
    CompilableTarget, glsl::GlslVersion, hlsl::HlslShaderModel, msl::MslVersion,
};
use spirv_cross2::targets::{Glsl, Hlsl, Msl};

type Outcome = Result<(), Box<dyn Error>>;

#[derive(Clone, Copy, Debug, ValueEnum)]
pub(crate) enum Target {
    Hlsl,
    Msl,
    Spirv,
    Glsl,
    Wgsl,
}

/// A SPIR-V binary, in the two forms that translators take.
pub(crate) struct Input {
    pub(crate) bytes: Vec<u8>,
    words: Vec<u32>,
}

impl Input {
    pub(crate) fn new(bytes: Vec<u8>) -> Self {
        let words = bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes);
        Self {
            words: words.collect(),
            bytes,
        }
    }
}

/// Orchil's defaults, with the newest language version, as the peers get.
pub(crate) fn orchil_options(target: Target) -> orchil::Options {
    let mut options = orchil::Options::default();
    options.hlsl.shader_model = orchil::ShaderModel::V6_8;
    options.msl.version = orchil::MslVersion::V3_1;
    let format = target.to_possible_value().expect("each target has a name");
    (options.set("format", format.get_name())).expect("Orchil has each target");
    options
}

/// One translator, set up for one target.
pub(crate) struct Translator {
    pub(crate) name: &'static str,
    pub(crate) translate: Box<dyn FnMut(&Input) -> Outcome>,
}

impl Translator {
    /// Orchil as a build uses it, with one workspace. Then naga, and SPIRV-Cross if it has the target.
    pub(crate) fn all(target: Target) -> Vec<Self> {
        let (mut workspace, options) = (orchil::Workspace::new(), orchil_options(target));
        let mut all = vec![
            Self::new("Orchil", move |input| {
                orchil(input, &mut workspace, &options)
            }),
            Self::new("naga", move |input| naga(input, target)),
        ];
        if matches!(target, Target::Hlsl | Target::Msl | Target::Glsl) {
            all.push(Self::new("SPIRV-Cross", move |input| {
                spirv_cross(input, target)
            }));
        }
        all
    }

    fn new(name: &'static str, translate: impl FnMut(&Input) -> Outcome + 'static) -> Self {
        let translate = Box::new(translate);
        Self { name, translate }
    }
}

/// It is never inlined, so that a profiler can single it out.
#[inline(never)]
fn orchil(input: &Input, workspace: &mut orchil::Workspace, options: &orchil::Options) -> Outcome {
    black_box(workspace.compile(&input.bytes, options)?);
    Ok(())
}

fn naga(input: &Input, target: Target) -> Outcome {
    let reading = naga::front::spv::Options {
        adjust_coordinate_space: false,
        strict_capabilities: false,
        block_ctx_dump_prefix: None,
    };
    let module = naga::front::spv::Frontend::new(input.words.iter().copied(), &reading).parse()?;
    // The writers need the analysis, but none of the checks.
    let info = Validator::new(ValidationFlags::empty(), Capabilities::all()).validate(&module)?;
    let (module, info) =
        pipeline_constants::process_overrides(&module, &info, None, &Default::default())?;
    match target {
        Target::Hlsl => {
            let options = hlsl::Options {
                shader_model: hlsl::ShaderModel::V6_8,
                immediates_target: Some(hlsl::BindTarget::default()),
                zero_initialize_workgroup_memory: false,
                restrict_indexing: false,
                force_loop_bounding: false,
                ray_query_initialization_tracking: false,
                ..Default::default()
            };
            let mut text = String::new();
            hlsl::Writer::new(&mut text, &options, &Default::default())
                .write(&module, &info, None)?;
            black_box(text);
        }
        Target::Msl => {
            let options = msl::Options {
                lang_version: (3, 1),
                zero_initialize_workgroup_memory: false,
                force_loop_bounding: false,
                emit_int_div_checks: false,
                ray_query_initialization_tracking: false,
                ..Default::default()
            };
            black_box(msl::write_string(
                &module,
                &info,
                &options,
                &Default::default(),
            )?);
        }
        Target::Spirv => {
            let options = spv::Options {
                lang_version: (1, 6),
                // Orchil writes names too.
                flags: spv::WriterFlags::DEBUG,
                zero_initialize_workgroup_memory: spv::ZeroInitializeWorkgroupMemoryMode::None,
                force_loop_bounding: false,
                emit_int_div_checks: false,
                ray_query_initialization_tracking: false,
                trace_ray_argument_validation: false,
                ..Default::default()
            };
            black_box(spv::write_vec(&module, &info, &options, None)?);
        }
        Target::Glsl => _ = black_box(naga_glsl(&module, &info)?),
        Target::Wgsl => {
            _ = black_box(wgsl::write_string(
                &module,
                &info,
                wgsl::WriterFlags::empty(),
            )?)
        }
    }
    Ok(())
}

fn naga_glsl(module: &naga::Module, info: &ModuleInfo) -> Result<String, Box<dyn Error>> {
    let entry = module.entry_points.first().ok_or("no entry point")?;
    let options = glsl::Options {
        version: glsl::Version::Desktop(450),
        zero_initialize_workgroup_memory: false,
        ..Default::default()
    };
    let pipeline = glsl::PipelineOptions {
        shader_stage: entry.stage,
        entry_point: entry.name.clone(),
        multiview: None,
    };
    let mut text = String::new();
    glsl::Writer::new(
        &mut text,
        module,
        info,
        &options,
        &pipeline,
        Default::default(),
    )?
    .write()?;
    Ok(text)
}

fn spirv_cross(input: &Input, target: Target) -> Outcome {
    let module = spirv_cross2::Module::from_words(&input.words);
    match target {
        Target::Hlsl => {
            let mut options = Hlsl::options();
            options.shader_model = HlslShaderModel::ShaderModel6_8;
            options.point_size_compat = true;
            options.point_coord_compat = true;
            black_box(spirv_cross2::Compiler::<Hlsl>::new(module)?.compile(&options)?);
        }
        Target::Msl => {
            let mut options = Msl::options();
            options.version = MslVersion::new(3, 1, 0);
            black_box(spirv_cross2::Compiler::<Msl>::new(module)?.compile(&options)?);
        }
        Target::Glsl => {
            let mut options = Glsl::options();
            options.version = GlslVersion::Glsl450;
            black_box(spirv_cross2::Compiler::<Glsl>::new(module)?.compile(&options)?);
        }
        Target::Spirv | Target::Wgsl => return Err("SPIRV-Cross has no such target".into()),
    }
    Ok(())
}
