//! The physical layout of a module: its header, and instructions as runs of words.

use std::borrow::Cow;
use std::ffi::CStr;
use std::sync::LazyLock;

use orchil_core_ir::Name;
use spirv::Op;

use super::newer_opcodes::{NewerOp, STAND_IN};
use crate::error::{Error, ErrorKind, Foreign, Result};
use crate::limits::Limit;

/// A SPIR-V id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Id(pub u32);

impl Id {
    pub(super) fn index(self) -> usize {
        self.0 as usize
    }
}

/// The position of a word in the module.
pub(super) type Offset = u32;

/// Where the first instruction starts.
pub(super) const FIRST_INSTRUCTION: Offset = 5;

const MAX_NAME_BYTES: usize = 1024;
const WORD_BYTES: usize = 4;
const NEWEST_MINOR_VERSION: u8 = 6;

/// A word in little-endian bytes, so that most modules and all their strings need no copy.
type Word = [u8; WORD_BYTES];

/// How many numbers the opcodes take that need no extension.
pub(super) const CORE_OPCODE_COUNT: usize = Op::PtrDiff as usize + 1;

/// Those opcodes by number. [`Op::from_u32`] searches some hundred ranges.
type CoreOpcodes = [Option<Op>; CORE_OPCODE_COUNT];

static CORE_OPCODES: LazyLock<CoreOpcodes> =
    LazyLock::new(|| std::array::from_fn(|opcode| Op::from_u32(opcode as u32)));

/// Whether `bytes` starts with the magic number of SPIR-V, in either byte order.
pub fn is_spirv(bytes: &[u8]) -> bool {
    bytes.starts_with(&spirv::MAGIC_NUMBER.to_le_bytes())
        || bytes.starts_with(&spirv::MAGIC_NUMBER.to_be_bytes())
}

/// A module whose header is sound.
pub(super) struct Words<'a> {
    words: Cow<'a, [Word]>,
    core_opcodes: &'static CoreOpcodes,
    /// Every id is below this.
    pub bound: u32,
}

impl<'a> Words<'a> {
    pub(super) fn new(bytes: &'a [u8]) -> Result<Self> {
        if bytes.is_empty() {
            return Err(ErrorKind::Empty.into());
        }
        let (chunks, odd_bytes) = bytes.as_chunks::<WORD_BYTES>();
        if !is_spirv(bytes) {
            return Err(match spirv::MAGIC_NUMBER.to_le_bytes().starts_with(bytes) {
                true => ErrorKind::CutShort.into(),
                false => ErrorKind::NotSpirv(Foreign::recognize(bytes)).into(),
            });
        }
        Limit::FileSize.check(bytes.len())?;
        if !odd_bytes.is_empty() {
            return Err(ErrorKind::OddLength { bytes: bytes.len() }.into());
        }

        let mut words = Cow::Borrowed(chunks);
        if u32::from_le_bytes(words[0]) != spirv::MAGIC_NUMBER {
            words.to_mut().iter_mut().for_each(|word| word.reverse());
        }
        let header = words.first_chunk().ok_or_else(cut_short)?;
        let [_magic, version, _generator, bound, _schema] = header.map(u32::from_le_bytes);
        let [_, major, minor, _] = version.to_be_bytes();
        if major != 1 || minor > NEWEST_MINOR_VERSION {
            return Err(ErrorKind::Version { major, minor }.into());
        }
        Limit::IdBound.check(bound as usize)?;
        Ok(Self {
            words,
            core_opcodes: &CORE_OPCODES,
            bound,
        })
    }

    /// The offset just past the last word.
    pub(super) fn end(&self) -> Offset {
        self.words.len() as Offset
    }

    /// The length and the opcode of the instruction that starts at `offset`.
    #[inline]
    fn head(&self, offset: Offset) -> Option<(u32, u32)> {
        let first = u32::from_le_bytes(*self.words.get(offset as usize)?);
        Some((first >> 16, first & 0xffff))
    }

    /// The instruction that starts at `offset`.
    #[inline]
    pub(super) fn instruction(&self, offset: Offset) -> Result<Instruction<'_>> {
        let (length, opcode) = self.head(offset).ok_or_else(cut_short)?;
        let start = offset as usize;
        let Some(operands) = self.words.get(start + 1..start + length as usize) else {
            return Err(wrong_length(length, offset));
        };
        let op = match self.core_opcode(opcode) {
            Some(op) => op,
            None => extension_opcode(opcode, offset)?,
        };
        Ok(Instruction {
            op,
            offset,
            operands,
        })
    }

    /// The opcode at `offset`, if it is one that was decoded as [`STAND_IN`].
    pub(super) fn newer_op(&self, offset: Offset) -> Option<NewerOp> {
        NewerOp::from_u32(self.head(offset)?.1)
    }

    /// Where the instruction after the one at `offset` starts, whatever its opcode.
    pub(super) fn step(&self, offset: Offset) -> Option<Offset> {
        let (length, _) = self.head(offset)?;
        Some(offset + length).filter(|&next| length != 0 && next <= self.end())
    }

    /// Steps over instructions whose opcode passes the test, without decoding them.
    #[inline]
    pub(super) fn skip(&self, mut offset: Offset, test: impl Fn(u32) -> bool) -> Offset {
        while let Some((length @ 1.., opcode)) = self.head(offset)
            && test(opcode)
        {
            offset += length;
        }
        offset
    }

    #[inline]
    fn core_opcode(&self, opcode: u32) -> Option<Op> {
        *self.core_opcodes.get(opcode as usize)?
    }
}

#[cold]
fn cut_short() -> Error {
    ErrorKind::CutShort.into()
}

#[cold]
fn missing_operand() -> Error {
    Error::invalid("an operand is missing")
}

#[cold]
fn wrong_length(length: u32, offset: Offset) -> Error {
    match length {
        0 => Error::invalid("an instruction has no words"),
        _ => cut_short(),
    }
    .at_offset(offset)
}

#[cold]
fn extension_opcode(opcode: u32, offset: Offset) -> Result<Op> {
    Op::from_u32(opcode)
        .or_else(|| NewerOp::from_u32(opcode).map(|_| STAND_IN))
        .ok_or_else(|| Error::unknown(format!("the unknown opcode {opcode}")).at_offset(offset))
}

/// One instruction, and a cursor over the operands that have not been taken yet.
#[derive(Clone, Copy, Debug)]
pub(super) struct Instruction<'a> {
    pub op: Op,
    pub offset: Offset,
    pub operands: &'a [Word],
}

impl<'a> Instruction<'a> {
    /// Where the next instruction starts. Valid only before any operand is taken.
    pub(super) fn next(&self) -> Offset {
        self.offset + 1 + self.operands.len() as Offset
    }

    /// One of the remaining operands, which stays where it is.
    #[inline]
    pub(super) fn peek(&self, index: usize) -> Option<u32> {
        self.operands.get(index).copied().map(u32::from_le_bytes)
    }

    /// Takes a literal word.
    #[inline]
    pub(super) fn word(&mut self) -> Result<u32> {
        self.optional_word().ok_or_else(missing_operand)
    }

    /// Takes a literal word, if there is one left.
    #[inline]
    pub(super) fn optional_word(&mut self) -> Option<u32> {
        self.operands
            .split_off_first()
            .copied()
            .map(u32::from_le_bytes)
    }

    /// Takes an id.
    #[inline]
    pub(super) fn id(&mut self) -> Result<Id> {
        self.word().map(Id)
    }

    /// Takes several ids.
    #[inline]
    pub(super) fn take_ids<const N: usize>(&mut self) -> Result<[Id; N]> {
        let (taken, rest) = self
            .operands
            .split_first_chunk()
            .ok_or_else(missing_operand)?;
        self.operands = rest;
        Ok(taken.map(|word| Id(u32::from_le_bytes(word))))
    }

    /// Takes an id, if there is one left.
    pub(super) fn optional_id(&mut self) -> Option<Id> {
        self.optional_word().map(Id)
    }

    /// Takes all the remaining operands as ids.
    pub(super) fn ids(&mut self) -> impl ExactSizeIterator<Item = Id> + use<'a> {
        std::mem::take(&mut self.operands)
            .iter()
            .map(|&word| Id(u32::from_le_bytes(word)))
    }

    /// Takes a literal number of one or two words.
    pub(super) fn number(&mut self, wide: bool) -> Result<u64> {
        let low = self.word()?;
        let high = if wide { self.word()? } else { 0 };
        Ok(u64::from(high) << 32 | u64::from(low))
    }

    /// Takes an enumerant. `kind` names its enumeration in the error.
    #[inline]
    pub(super) fn enumerant<T>(&mut self, kind: &str, decode: fn(u32) -> Option<T>) -> Result<T> {
        let word = self.word()?;
        decode(word).ok_or_else(|| Error::unknown(format!("the unknown {kind} {word}")))
    }

    /// Takes a string. Bytes that are not UTF-8 become replacement characters.
    #[inline]
    pub(super) fn string(&mut self) -> Result<Cow<'a, str>> {
        let text = CStr::from_bytes_until_nul(self.operands.as_flattened());
        let text = text.map_err(|_| missing_operand())?;
        self.operands = &self.operands[text.count_bytes() / WORD_BYTES + 1..];
        // The strict conversion is the faster one.
        Ok((text.to_str()).map_or_else(|_| text.to_string_lossy(), Cow::Borrowed))
    }

    /// A debug name, unless it is empty. A long one is cut, since text repeats it at every use.
    #[inline]
    pub(super) fn debug_name(&mut self) -> Result<Option<Name>> {
        let name = self.string()?;
        let name = &name[..name.floor_char_boundary(MAX_NAME_BYTES)];
        Ok((!name.is_empty()).then(|| name.into()))
    }
}
