//! Just enough of SPIR-V to bind a module and to edit its decorations.
//!
//! It shares no code with Orchil's reader, so that a fault there cannot hide on both sides of a
//! comparison.

use anyhow::{Context, Result, ensure};
use spirv::{Capability, Decoration, ExecutionModel, MAGIC_NUMBER, Op};

use crate::stage::Stage;

const HEADER_WORDS: usize = 5;

/// The capabilities for which Orchil's HLSL needs `-enable-16bit-types`.
const NARROW_CAPABILITIES: [Capability; 10] = [
    Capability::Float16,
    Capability::Int16,
    Capability::Int8,
    Capability::StorageBuffer16BitAccess,
    Capability::UniformAndStorageBuffer16BitAccess,
    Capability::StoragePushConstant16,
    Capability::StorageInputOutput16,
    Capability::StorageBuffer8BitAccess,
    Capability::UniformAndStorageBuffer8BitAccess,
    Capability::StoragePushConstant8,
];

/// A little-endian module that a trusted tool wrote or has validated.
#[derive(Clone, Debug)]
pub(crate) struct Binary {
    header: Vec<u32>,
    pub(crate) instructions: Vec<Instruction>,
    /// The stage of the first entry point.
    pub(crate) stage: Stage,
    pub(crate) entry_point: String,
}

#[derive(Clone, Debug)]
pub(crate) struct Instruction {
    pub(crate) op: Op,
    pub(crate) operands: Vec<u32>,
}

impl Binary {
    pub(crate) fn parse(bytes: &[u8]) -> Result<Self> {
        Self::parse_until(bytes, None)
    }

    /// Leaves out the functions, whose code may have opcodes newer than the `spirv` crate.
    pub(crate) fn parse_declarations(bytes: &[u8]) -> Result<Self> {
        Self::parse_until(bytes, Some(Op::Function))
    }

    fn parse_until(bytes: &[u8], end: Option<Op>) -> Result<Self> {
        let words = words_of(bytes);
        let is_spirv = words.len() > HEADER_WORDS && words[0] == MAGIC_NUMBER;
        ensure!(is_spirv, "it is not little-endian SPIR-V");
        let (header, mut rest) = words.split_at(HEADER_WORDS);
        let mut instructions = Vec::new();
        while let Some(first) = rest.first() {
            let (length, opcode) = ((first >> 16) as usize, first & 0xffff);
            let op = Op::from_u32(opcode).with_context(|| format!("unknown opcode {opcode}"))?;
            if Some(op) == end {
                break;
            }
            instructions.push(Instruction {
                op,
                operands: rest.get(1..length).context("it is cut short")?.to_vec(),
            });
            rest = &rest[length..];
        }
        let entry = instructions
            .iter()
            .find(|instruction| instruction.op == Op::EntryPoint);
        let Some([model, _, name @ ..]) = entry.map(|entry| entry.operands.as_slice()) else {
            anyhow::bail!("it has no entry point");
        };
        Ok(Self {
            header: header.to_vec(),
            stage: ExecutionModel::from_u32(*model)
                .and_then(Stage::from_model)
                .context("its stage is unknown")?,
            entry_point: string_of(name),
            instructions,
        })
    }

    pub(crate) fn bytes(&self) -> Vec<u8> {
        let mut words = self.header.clone();
        for Instruction { op, operands } in &self.instructions {
            words.push((operands.len() as u32 + 1) << 16 | *op as u32);
            words.extend(operands);
        }
        bytes_of(words)
    }

    /// The operands of each instruction with this opcode.
    pub(crate) fn all(&self, op: Op) -> impl Iterator<Item = &[u32]> {
        (self.instructions.iter())
            .filter(move |instruction| instruction.op == op)
            .map(|instruction| instruction.operands.as_slice())
    }

    pub(crate) fn has_narrow_types(&self) -> bool {
        (self.all(Op::Capability))
            .filter_map(|operands| Capability::from_u32(operands[0]))
            .any(|capability| NARROW_CAPABILITIES.contains(&capability))
    }

    pub(crate) fn name(&self, id: u32) -> Option<String> {
        let operands = self.all(Op::Name).find(|operands| operands[0] == id)?;
        Some(string_of(&operands[1..]))
    }

    /// The decoration's first operand, or 0 if it has none.
    pub(crate) fn decoration(&self, id: u32, decoration: Decoration) -> Option<u32> {
        let key = [id, decoration as u32];
        let operands = self
            .all(Op::Decorate)
            .find(|operands| operands.starts_with(&key))?;
        Some(operands.get(2).copied().unwrap_or(0))
    }

    /// Adds or replaces a decoration. The module has some decoration already.
    pub(crate) fn decorate(&mut self, id: u32, decoration: Decoration, value: u32) {
        let key = [id, decoration as u32];
        let decorates = |instruction: &Instruction| instruction.op == Op::Decorate;
        let at = self.instructions.iter().position(decorates).unwrap_or(0);
        (self.instructions).retain(|old| !(decorates(old) && old.operands.starts_with(&key)));
        let instruction = Instruction {
            op: Op::Decorate,
            operands: vec![id, decoration as u32, value],
        };
        self.instructions.insert(at, instruction);
    }
}

pub(crate) fn words_of(bytes: &[u8]) -> Vec<u32> {
    let (words, _) = bytes.as_chunks();
    words.iter().map(|&word| u32::from_le_bytes(word)).collect()
}

pub(crate) fn bytes_of(words: impl IntoIterator<Item = u32>) -> Vec<u8> {
    words.into_iter().flat_map(u32::to_le_bytes).collect()
}

fn string_of(words: &[u32]) -> String {
    let bytes = bytes_of(words.iter().copied());
    String::from_utf8_lossy(bytes.split(|&byte| byte == 0).next().unwrap_or_default()).into_owned()
}
