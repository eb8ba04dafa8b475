//! MSL as a backend.

use orchil_core_backend::values::{Parsed, binding, named, number, switch};
use orchil_core_backend::{Backend, Request, Setting, Sharing, Warning, Written, settings};
use orchil_core_ir::Module;
use orchil_core_transform::bindings::Declaration;
use orchil_core_transform::specialize::Scope;
use orchil_msl_writer_raise as msl;

use crate::reflection::{ArgumentBuffer, Msl};
use crate::{
    MslArgumentBuffers, MslArgumentSet, MslPlatform, MslVersion, MslWorkaround, Runner, SlotClass,
};

/// The options of [`Format::Msl`](crate::Format::Msl).
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct MslOptions {
    /// The language version. A feature that it lacks is an error.
    pub version: MslVersion,
    /// The operating system.
    pub platform: MslPlatform,
    /// Reads input attachment N from colour attachment N, and not from a texture.
    pub framebuffer_fetch: bool,
    /// How many slots an array of resources without a length takes. Without this, its set
    /// becomes an argument buffer.
    pub unbounded_array_length: Option<u32>,
    /// The driver faults to work around, besides those that always are.
    pub workarounds: Vec<MslWorkaround>,
    /// Which descriptor sets are argument buffers.
    pub argument_buffers: MslArgumentBuffers,
}

impl Backend for MslOptions {
    type Error = msl::Error;
    const NAME: &str = "msl";
    const EXTENSIONS: &[&str] = &["metal", "msl"];
    const SLOT_CLASSES: &[SlotClass] = &[SlotClass::Buffer, SlotClass::Texture, SlotClass::Sampler];
    const SETTINGS: &[Setting<Self>] = settings! { |o, text|
        "MSL" {
            /// 2.1 to 2.4, or 3.0 to 3.2; by default 3.1
            "msl-version": Value("VERSION") => o.version = named(text)?;
            /// macos (the default) or ios
            "msl-platform": Value("PLATFORM") => o.platform = named(text)?;
            /// Read input attachment N from colour attachment N, not from a texture
            "framebuffer-fetch": Switch => o.framebuffer_fetch = switch(text)?;
            /// How many slots an array of resources without a length takes
            "unbounded-array-length": Value("N") => o.unbounded_array_length = Some(number(text)?);
            /// Make every descriptor set an argument buffer
            "argument-buffers": Switch => o.argument_buffers.all_sets = switch(text)?;
            /// Make one set an argument buffer, by default at the buffer slot of its number
            "argument-buffer": List("SET[=SLOT]") => o.argument_buffers.sets.push(argument_set(text)?);
            /// 1 or 2 (the default): what the GPU's argument buffers can hold
            "argument-buffer-tier": Value("TIER") => o.argument_buffers.tier = named(text)?;
            /// Add an offset from the buffer dynamic_offsets to this buffer of an argument buffer
            "dynamic-buffer": List("SET,BINDING") => o.argument_buffers.dynamic_buffers.push(binding(text)?);
            /// Work around a driver fault: comparison-level, cube-gradients, half-tables, unsigned-division or writes-before-discard
            "msl-workaround": List("NAME") => o.workarounds.push(named(text)?);
        }
    };

    fn specialization(&self) -> Scope {
        Scope::ArrayLengths
    }

    fn amend(&self, mut declared: Declaration) -> Option<Declaration> {
        declared.count = declared.count.or(self.unbounded_array_length);
        Some(declared)
    }

    fn slot_sharing(&self) -> Sharing {
        Sharing::None
    }

    fn write(
        &self,
        module: &mut Module,
        request: Request,
        runner: &mut Runner<'_>,
    ) -> Result<Written, msl::Error> {
        let mut options = msl::Options::default();
        options.entry_name = request.entry_name;
        options.bindings = request.bindings;
        options.io = request.io;
        options.zeroing = request.zeroing;
        options.target.version = self.version;
        options.target.platform = self.platform;
        options.framebuffer_fetch = self.framebuffer_fetch;
        options.unbounded_array_length = self.unbounded_array_length;
        options.workarounds.clone_from(&self.workarounds);
        options.argument_buffers.clone_from(&self.argument_buffers);
        let output = msl::write(module, &options, runner)?;

        let report = output.report;
        let mut written = Written::new(output.text)
            .with_names(output.names)
            .with_resources(report.resources);
        written.open_constants = Some(report.function_constants);
        let warn = |it: &msl::Warning| Warning::new(it.code(), it.to_string());
        written.warnings.extend(report.warnings.iter().map(warn));
        if request.reflect {
            written.typed_details = Some(Box::new(Msl {
                lowest_version: report.lowest_version,
                argument_buffers: (report.argument_buffers.iter().map(ArgumentBuffer::of))
                    .collect(),
            }));
        }
        Ok(written)
    }
}

/// `SET` or `SET=SLOT`
fn argument_set(text: &str) -> Parsed<MslArgumentSet> {
    Ok(match text.split_once('=') {
        Some((set, slot)) => MslArgumentSet::new(number(set)?, Some(number(slot)?)),
        None => MslArgumentSet::new(number(text)?, None),
    })
}
