//! Extended instructions, and the sets that they come from.

use orchil_core_ir::InstFlags;

use super::ids::Meaning;
use super::instructions::read_value;
use super::table::Form::Custom;
use super::words::Instruction;
use super::{Parser, amd, glsl, lines};
use crate::error::{Error, Result};

/// A set of extended instructions.
#[derive(Clone, Copy)]
pub(super) enum InstructionSet {
    Glsl,
    AmdBallot,
    AmdGcn,
    AmdTrinary,
    DebugInfo,
    /// Other instructions that change no result.
    NonSemantic,
}

impl InstructionSet {
    pub(super) fn from_name(name: &str) -> Result<Self> {
        Ok(match name {
            "GLSL.std.450" => Self::Glsl,
            "SPV_AMD_shader_ballot" => Self::AmdBallot,
            "SPV_AMD_gcn_shader" => Self::AmdGcn,
            "SPV_AMD_shader_trinary_minmax" => Self::AmdTrinary,
            "DebugInfo" | "OpenCL.DebugInfo.100" => Self::NonSemantic,
            _ if name.starts_with("NonSemantic.Shader.DebugInfo.") => Self::DebugInfo,
            _ if name.starts_with("NonSemantic.") => Self::NonSemantic,
            _ => return Err(Error::unsupported(format!("the instruction set {name:?}"))),
        })
    }
}

/// Reads an `OpExtInst`.
pub(super) fn read(p: &mut Parser<'_>, instruction: &mut Instruction<'_>) -> Result<()> {
    let [ty, id, set] = instruction.take_ids()?;
    let form = match p.ids.meaning(set) {
        Meaning::InstructionSet(InstructionSet::NonSemantic) => return Ok(()),
        Meaning::InstructionSet(InstructionSet::DebugInfo) => {
            lines::read_debug_info(p, id, instruction);
            return Ok(());
        }
        Meaning::InstructionSet(InstructionSet::Glsl) => glsl::form(instruction)?,
        Meaning::InstructionSet(InstructionSet::AmdBallot) => Custom(amd::ballot),
        Meaning::InstructionSet(InstructionSet::AmdGcn) => Custom(amd::gcn),
        Meaning::InstructionSet(InstructionSet::AmdTrinary) => Custom(amd::trinary),
        _ => return Err(p.ids.mismatch(set, "an instruction set")),
    };
    p.b.flags = p.ids.get(id).flags;
    let value = read_value(p, form, p.value_type(ty)?, instruction)?;
    p.b.flags = InstFlags::empty();
    p.define(id, value)
}
