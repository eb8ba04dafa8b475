//! Hands a module of core IR to the writer of the chosen format.

use orchil_core_ir::Module;
use orchil_core_transform::bindings::Placement;
use orchil_core_transform::text::Names;
use orchil_core_transform::{Runner, shader_io};
use orchil_hlsl_writer_raise as hlsl;
use orchil_msl_writer_raise as msl;
use orchil_spirv_writer_raise as spirv;

use crate::{Error, Format, Options};

/// What a writer gives.
#[derive(Default)]
pub(crate) struct Written {
    pub(crate) code: Vec<u8>,
    pub(crate) resources: Vec<Placement>,
    /// The identifiers of text output.
    pub(crate) names: Option<Names>,
    pub(crate) details: Details,
}

/// What only one format has to say.
#[derive(Default)]
pub(crate) enum Details {
    #[default]
    None,
    Hlsl {
        report: hlsl::Report,
        signature: Vec<hlsl::SignatureElement>,
    },
    Msl(msl::Report),
}

pub(crate) fn write(
    module: &mut Module,
    options: &Options,
    io: shader_io::Options,
    runner: &mut Runner<'_>,
) -> Result<Written, Error> {
    match options.format {
        Format::Hlsl => write_hlsl(module, options, io, runner),
        Format::Msl => write_msl(module, options, io, runner),
        Format::Spirv => write_spirv(module, options, io, runner),
        Format::Ir => Ok(Written {
            code: module.to_string().into_bytes(),
            ..Written::default()
        }),
    }
}

fn write_hlsl(
    module: &mut Module,
    options: &Options,
    io: shader_io::Options,
    runner: &mut Runner<'_>,
) -> Result<Written, Error> {
    let mut own = hlsl::Options::default();
    own.entry_name.clone_from(&options.entry_name);
    own.shader_model = options.hlsl.shader_model;
    own.storage_buffers_as_uav = options.hlsl.storage_buffers_as_uav;
    own.read_only_images_as_srv = options.hlsl.read_only_images_as_srv;
    own.bindings.clone_from(&options.bindings);
    own.io = io;
    own.stage.clone_from(&options.hlsl.stage);
    let mut output = hlsl::write(module, &own, runner)?;
    let signature = match options.reflect {
        true => hlsl::signature(module, &own, &output.names),
        false => Vec::new(),
    };
    Ok(Written {
        code: output.text.into_bytes(),
        resources: std::mem::take(&mut output.report.resources),
        names: Some(output.names),
        details: Details::Hlsl {
            report: output.report,
            signature,
        },
    })
}

fn write_msl(
    module: &mut Module,
    options: &Options,
    io: shader_io::Options,
    runner: &mut Runner<'_>,
) -> Result<Written, Error> {
    let mut own = msl::Options::default();
    own.entry_name.clone_from(&options.entry_name);
    own.bindings.clone_from(&options.bindings);
    own.io = io;
    own.target.version = options.msl.version;
    own.target.platform = options.msl.platform;
    own.framebuffer_fetch = options.msl.framebuffer_fetch;
    own.unbounded_array_length = options.msl.unbounded_array_length;
    let mut output = msl::write(module, &own, runner)?;
    Ok(Written {
        code: output.text.into_bytes(),
        resources: std::mem::take(&mut output.report.resources),
        names: Some(output.names),
        details: Details::Msl(output.report),
    })
}

fn write_spirv(
    module: &mut Module,
    options: &Options,
    io: shader_io::Options,
    runner: &mut Runner<'_>,
) -> Result<Written, Error> {
    let mut own = spirv::Options::default();
    own.entry_name.clone_from(&options.entry_name);
    own.version = options.spirv.version;
    own.widen_16_bit_io = options.spirv.widen_16_bit_io;
    own.io = io;
    own.bindings.clone_from(&options.bindings);
    let output = spirv::write(module, &own, runner)?;
    Ok(Written {
        code: output.bytes,
        resources: output.report.resources,
        ..Written::default()
    })
}
