//! SPIR-V as a backend.

use orchil_core_backend::values::{named, switch};
use orchil_core_backend::{Backend, Request, Setting, Written, settings};
use orchil_core_ir::Module;
use orchil_core_transform::bindings::{Declaration, Origin};
use orchil_core_transform::specialize::Scope;
use orchil_spirv_writer_raise as spirv;

use crate::{Runner, SlotClass, SpirvVersion};

/// The options of [`Format::Spirv`](crate::Format::Spirv).
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct SpirvOptions {
    /// The version to write. Without one, the lowest that has all that the shader uses.
    pub version: Option<SpirvVersion>,
    /// Inputs and outputs of 16 bits get 32, for devices without `storageInputOutput16`.
    pub widen_16_bit_io: bool,
}

impl Backend for SpirvOptions {
    type Error = spirv::Error;
    const NAME: &str = "spirv";
    const EXTENSIONS: &[&str] = &["spv"];
    const SLOT_CLASSES: &[SlotClass] = &[SlotClass::Descriptor];
    const SETTINGS: &[Setting<Self>] = settings! { |o, text|
        "SPIR-V" {
            /// 1.0 to 1.6; by default the lowest that the shader needs
            "spirv-version": Value("VERSION") => o.version = Some(named(text)?);
            /// Give 16-bit inputs and outputs 32 bits, for devices that lack them
            "widen-16-bit-io": Switch => o.widen_16_bit_io = switch(text)?;
        }
    };

    fn specialization(&self) -> Scope {
        Scope::Given
    }

    /// Push constants and shader records stay what they are.
    fn amend(&self, declared: Declaration) -> Option<Declaration> {
        matches!(declared.origin, Origin::Bound(_)).then_some(declared)
    }

    fn write(
        &self,
        module: &mut Module,
        request: Request,
        runner: &mut Runner<'_>,
    ) -> Result<Written, spirv::Error> {
        let mut options = spirv::Options::default();
        options.entry_name = request.entry_name;
        options.bindings = request.bindings;
        options.io = request.io;
        options.version = self.version;
        options.widen_16_bit_io = self.widen_16_bit_io;
        let output = spirv::write(module, &options, runner)?;

        let mut written = Written::new(output.bytes).with_resources(output.report.resources);
        written.keeps_declarations = true;
        written.entry_name = options.entry_name;
        Ok(written)
    }
}
