//! Takes Orchil's HLSL through DXC: to DXIL as users do, and to SPIR-V so that lavapipe can run it.

use anyhow::{Context, Result};
use orchil::ShaderModel;
use spirv::{Capability, Decoration, ImageFormat, Op};

use crate::binary::Binary;
use crate::runner::Bench;
use crate::stage::Stage;

/// DXC compiles for no older model than this.
pub(crate) const OLDEST_DXC_MODEL: ShaderModel = ShaderModel::V6_0;
const OLDEST_NARROW_MODEL: ShaderModel = ShaderModel::V6_2;
pub(crate) const NEWEST_MODEL: ShaderModel = ShaderModel::V6_8;

/// The place of the format among the operands of `OpTypeImage`.
const IMAGE_FORMAT: usize = 7;

/// One translated stage, whose entry point is `main`.
#[derive(Clone, Debug)]
pub(crate) struct Hlsl {
    pub(crate) text: String,
    pub(crate) stage: Stage,
    /// The shader model that it was written for.
    pub(crate) model: ShaderModel,
    pub(crate) has_narrow_types: bool,
}

impl Hlsl {
    pub(crate) fn file_name(&self) -> String {
        format!("{}.{}.hlsl", self.model, self.stage.names().extension)
    }

    fn compile(&self, bench: &Bench, flags: &[&str]) -> Result<Vec<u8>> {
        let model = self.model.max(OLDEST_DXC_MODEL);
        let stage = self.stage.names().profile;
        let profile = format!("{stage}_{}_{}", model.major(), model.minor());
        let mut arguments = vec!["-T", &profile, "-E", "main"];
        if model != self.model {
            // The version of the language that follows FXC.
            arguments.extend(["-HV", "2016"]);
        }
        if self.has_narrow_types && model >= OLDEST_NARROW_MODEL {
            arguments.push("-enable-16bit-types");
        }
        arguments.extend(flags);
        let owned = arguments
            .iter()
            .map(|&argument| argument.to_owned())
            .collect();
        let output = if flags.is_empty() { "DXIL" } else { "SPIR-V" };
        (bench.tools.compile_hlsl(&self.text, owned))
            .with_context(|| format!("{} to {output}", self.file_name()))
    }

    /// DXIL that DXC's validator has passed.
    pub(crate) fn dxil(&self, bench: &Bench) -> Result<Vec<u8>> {
        self.compile(bench, &[])
    }

    pub(crate) fn listing(&self, bench: &Bench) -> Result<String> {
        let listing = bench.tools.disassemble_dxil(self.dxil(bench)?)?;
        bench.save(&format!("{}.dxil.txt", self.file_name()), &listing)?;
        Ok(listing)
    }

    /// SPIR-V that behaves as the HLSL would under Direct3D.
    pub(crate) fn spirv(&self, bench: &Bench) -> Result<Binary> {
        self.spirv_with(bench, &[])
    }

    /// The same, with more flags for DXC.
    pub(crate) fn spirv_with(&self, bench: &Bench, more: &[&str]) -> Result<Binary> {
        // With Vulkan 1.3, `discard` demotes, as it does in Direct3D.
        let mut flags = vec!["-spirv", "-fspv-target-env=vulkan1.3", "-fvk-use-dx-layout"];
        flags.extend(more);
        if self.has_narrow_types {
            // DXC leaves stray high bits in 16-bit literals, which only its own validation minds.
            flags.push("-Vd");
        }
        if self.stage == Stage::Fragment {
            flags.push("-fvk-use-dx-position-w");
        }
        let mut binary = Binary::parse(&self.compile(bench, &flags)?)?;
        place_by_semantic(&mut binary);
        mend(&mut binary);
        bench.save(&format!("{}.spv", self.file_name()), binary.bytes())?;
        Ok(binary)
    }
}

/// DXC numbers locations in the order of declaration, and names each variable after its semantic.
/// Direct3D goes by the semantic, whose index is the original location.
fn place_by_semantic(binary: &mut Binary) {
    let located: Vec<_> = (binary.all(Op::Decorate))
        .filter(|operands| operands[1] == Decoration::Location as u32)
        .map(|operands| operands[0])
        .collect();
    for id in located {
        let name = binary.name(id).unwrap_or_default();
        if name.starts_with("in.var.") || name.starts_with("out.var.") {
            let semantic = name.trim_end_matches(|letter: char| letter.is_ascii_digit());
            let index = name[semantic.len()..].parse().unwrap_or(0);
            binary.decorate(id, Decoration::Location, index);
        }
    }
}

/// Mends the places where DXC's SPIR-V means something other than its DXIL.
fn mend(binary: &mut Binary) {
    // It declares this capability for any subgroup arithmetic, and lavapipe lacks it.
    let partitioned = [Capability::GroupNonUniformPartitionedEXT as u32];
    (binary.instructions)
        .retain(|each| !(each.op == Op::Capability && each.operands == partitioned));
    for instruction in &mut binary.instructions {
        match instruction.op {
            // It guesses a format from the texel type. Direct3D takes the format of the view.
            Op::TypeImage => instruction.operands[IMAGE_FORMAT] = ImageFormat::Unknown as u32,
            // HLSL's `!=` is true for a NaN.
            Op::FOrdNotEqual => instruction.op = Op::FUnordNotEqual,
            _ => {}
        }
    }
}

/// Direct3D takes the second blend source from the second target.
pub(crate) fn blend_from_second_target(binary: &mut Binary) {
    let is_second = |&id: &u32| {
        binary
            .name(id)
            .is_some_and(|name| name == "out.var.SV_Target1")
    };
    let second = binary
        .all(Op::Variable)
        .map(|operands| operands[1])
        .find(is_second);
    if let Some(id) = second {
        binary.decorate(id, Decoration::Location, 0);
        binary.decorate(id, Decoration::Index, 1);
    }
}
