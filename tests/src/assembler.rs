//! A small SPIR-V assembler, so that tests keep their inputs as text and need no outside tool.
//!
//! It reads the syntax of `spirv-as`, one instruction to a line. It has no grammar and checks
//! nothing, so it also assembles the invalid modules that tests of error messages need. An opcode
//! that the `spirv` crate lacks is written by its number, as in `Op6916`.

use std::collections::HashMap;

use spirv::Op;

/// Looks up an enumerant of one operand kind.
type Enumeration = fn(&str) -> Option<u32>;

macro_rules! values {
    ($kind:ident) => {
        |name| name.parse::<spirv::$kind>().ok().map(|value| value as u32)
    };
}

macro_rules! mask {
    ($kind:ident) => {
        |names| {
            let bit = |name| spirv::$kind::from_name(&screaming_case(name)).map(|flag| flag.bits());
            names.split('|').map(bit).sum()
        }
    };
}

/// The kinds of enumerant that an instruction may hold. The first that knows a name decides.
fn enumerations(op: Op) -> &'static [Enumeration] {
    match op {
        Op::Capability => &[values!(Capability)],
        Op::MemoryModel => &[values!(AddressingModel), values!(MemoryModel)],
        Op::EntryPoint => &[values!(ExecutionModel)],
        Op::ExecutionMode | Op::ExecutionModeId => &[values!(ExecutionMode)],
        Op::Source => &[values!(SourceLanguage)],
        Op::TypeImage => &[dimension, values!(ImageFormat)],
        Op::TypeFloat => &[values!(FPEncoding)],
        Op::Function => &[mask!(FunctionControl)],
        Op::SelectionMerge => &[mask!(SelectionControl)],
        Op::LoopMerge => &[mask!(LoopControl)],
        Op::Load | Op::Store | Op::CopyMemory => &[mask!(MemoryAccess)],
        Op::SpecConstantOp => &[|name| opcode(name).map(|op| op as u32)],
        Op::ExtInst => &[extended_instruction],
        _ if op.is_annotation() => &[
            values!(Decoration),
            values!(BuiltIn),
            values!(FPRoundingMode),
            values!(LinkageType),
            mask!(FPFastMathMode),
        ],
        _ => &[
            values!(StorageClass),
            values!(GroupOperation),
            values!(PackedVectorFormat),
            mask!(ImageOperands),
        ],
    }
}

/// Assembles `text` into the bytes of a SPIR-V module.
///
/// The version is 1.3, unless a comment such as `; Version: 1.6` names another.
///
/// # Errors
///
/// Fails, naming the line, on an unknown opcode or enumerant.
pub fn assemble(text: &str) -> Result<Vec<u8>, String> {
    let mut assembler = Assembler::default();
    for (index, line) in text.lines().enumerate() {
        assembler
            .line(line)
            .map_err(|reason| format!("line {}: {reason}", index + 1))?;
    }
    let version = 1 << 16 | assembler.minor_version.unwrap_or(3) << 8;
    let bound = assembler.ids.len() as u32 + 1;
    let header = [spirv::MAGIC_NUMBER, version, 0, bound, 0];
    let words = header.iter().chain(&assembler.words);
    Ok(words.flat_map(|word| word.to_le_bytes()).collect())
}

/// How a numeric literal is encoded.
#[derive(Clone, Copy)]
enum Number {
    Integer { bits: u32 },
    Float { bits: u32 },
}

#[derive(Default)]
struct Assembler<'a> {
    words: Vec<u32>,
    ids: HashMap<&'a str, u32>,
    /// The encoding of each scalar type, and of each value of such a type.
    numbers: HashMap<&'a str, Number>,
    minor_version: Option<u32>,
}

impl<'a> Assembler<'a> {
    fn line(&mut self, line: &'a str) -> Result<(), String> {
        if let Some(minor) = line.trim().strip_prefix("; Version: 1.") {
            self.minor_version = minor.parse().ok();
        }
        let tokens = tokens(line);
        let (result, name, operands) = match tokens.as_slice() {
            [] => return Ok(()),
            [result, "=", name, operands @ ..] => (Some(*result), *name, operands),
            [name, operands @ ..] => (None, *name, operands),
        };
        let unprefixed = name.strip_prefix("Op");
        let numbered = unprefixed.and_then(|digits| digits.parse::<u16>().ok());
        let op = (numbered.map(|_| Op::Nop))
            .or_else(|| opcode(unprefixed?))
            .ok_or_else(|| format!("unknown opcode {name}"))?;

        let mut operands = operands.to_vec();
        let number = self.number_encoding(op, &operands);
        if let Some(result) = result {
            operands.insert(usize::from(has_result_type(op)).min(operands.len()), result);
            self.numbers.extend(number.map(|number| (result, number)));
        }
        let literals = match op {
            Op::Constant | Op::SpecConstant | Op::Switch => number,
            _ => None,
        };

        let start = self.words.len();
        self.words.push(numbered.map_or(op as u32, u32::from));
        for token in operands {
            self.operand(op, token, literals.unwrap_or(Number::Integer { bits: 32 }))?;
        }
        self.words[start] |= ((self.words.len() - start) as u32) << 16;
        Ok(())
    }

    /// The encoding that an instruction declares, or takes from its first operand.
    fn number_encoding(&self, op: Op, operands: &[&str]) -> Option<Number> {
        let first = operands.first()?;
        match op {
            Op::TypeInt => first.parse().ok().map(|bits| Number::Integer { bits }),
            Op::TypeFloat => first.parse().ok().map(|bits| Number::Float { bits }),
            _ => self.numbers.get(first).copied(),
        }
    }

    fn operand(&mut self, op: Op, token: &'a str, number: Number) -> Result<(), String> {
        if token.starts_with('%') {
            let next = self.ids.len() as u32 + 1;
            self.words.push(*self.ids.entry(token).or_insert(next));
        } else if let Some(quoted) = token.strip_prefix('"') {
            self.string(quoted);
        } else if let Some(value) = literal(token, number) {
            self.words.push(value as u32);
            if let Number::Integer { bits: 64 } | Number::Float { bits: 64 } = number {
                self.words.push((value >> 32) as u32);
            }
        } else {
            let value = enumerations(op).iter().find_map(|lookup| lookup(token));
            self.words
                .push(value.ok_or_else(|| format!("unknown operand {token}"))?);
        }
        Ok(())
    }

    /// Appends a string, given the text after its opening quote.
    fn string(&mut self, quoted: &str) {
        let mut bytes = Vec::new();
        let mut source = quoted.bytes();
        while let Some(byte) = source.next().filter(|&byte| byte != b'"') {
            bytes.extend(if byte == b'\\' {
                source.next()
            } else {
                Some(byte)
            });
        }
        bytes.resize(bytes.len() / 4 * 4 + 4, 0);
        let words = bytes.as_chunks::<4>().0.iter().copied();
        self.words.extend(words.map(u32::from_le_bytes));
    }
}

/// Splits a line at blanks outside quotes, and drops its comment.
fn tokens(line: &str) -> Vec<&str> {
    let mut tokens = Vec::new();
    let mut rest = line.trim_start();
    while !rest.is_empty() && !rest.starts_with(';') {
        let (mut quoted, mut escaped) = (false, false);
        let end = rest.find(|c: char| {
            quoted ^= c == '"' && !escaped;
            escaped = c == '\\' && !escaped;
            !quoted && (c.is_whitespace() || c == ';')
        });
        let (token, tail) = rest.split_at(end.unwrap_or(rest.len()));
        tokens.push(token);
        rest = tail.trim_start();
    }
    tokens
}

/// The bits of a numeric literal. A hexadecimal one gives the bits themselves, also for floats.
fn literal(token: &str, number: Number) -> Option<u64> {
    if let Some(digits) = token.strip_prefix("0x") {
        return u64::from_str_radix(digits, 16).ok();
    }
    Some(match number {
        Number::Integer { .. } => token.parse::<i128>().ok()? as u64,
        Number::Float { bits: 16 } => half::f16::from_f64(token.parse().ok()?).to_bits().into(),
        Number::Float { bits: 32 } => token.parse::<f32>().ok()?.to_bits().into(),
        Number::Float { .. } => token.parse::<f64>().ok()?.to_bits(),
    })
}

fn has_result_type(op: Op) -> bool {
    let untyped = [
        Op::Label,
        Op::String,
        Op::ExtInstImport,
        Op::DecorationGroup,
    ];
    !op.is_type() && !untyped.contains(&op)
}

/// The opcode that has this name, without its `Op` prefix.
fn opcode(name: &str) -> Option<Op> {
    static OPCODES: std::sync::LazyLock<HashMap<String, Op>> = std::sync::LazyLock::new(|| {
        let opcodes = (0..=u32::from(u16::MAX)).filter_map(Op::from_u32);
        opcodes.map(|op| (format!("{op:?}"), op)).collect()
    });
    // Instructions that were promoted to the core keep their old names as aliases.
    let promoted = name.strip_suffix("EXT").or(name.strip_suffix("KHR"));
    OPCODES
        .get(name)
        .or_else(|| OPCODES.get(promoted?))
        .copied()
}

fn dimension(name: &str) -> Option<u32> {
    let dimension = format!("Dim{name}").parse::<spirv::Dim>();
    dimension.ok().map(|dimension| dimension as u32)
}

/// An instruction of GLSL.std.450 or an AMD set. Those of other sets are written as numbers.
fn extended_instruction(name: &str) -> Option<u32> {
    fn find<T: std::fmt::Debug>(name: &str, decode: fn(u32) -> Option<T>) -> Option<u32> {
        let has_name = |&number: &u32| decode(number).is_some_and(|op| format!("{op:?}") == name);
        (0..=u32::from(u8::MAX)).find(has_name)
    }
    find(name, spirv::GlslStd450Op::from_u32)
        .or_else(|| find(name, spirv::SpvAmdShaderTrinaryMinmaxOp::from_u32))
        .or_else(|| find(name, spirv::SpvAmdShaderBallotOp::from_u32))
        .or_else(|| find(name, spirv::SpvAmdGcnShaderOp::from_u32))
}

/// Turns `ConstOffset` into `CONST_OFFSET`.
fn screaming_case(name: &str) -> String {
    let mut result = String::new();
    for (index, c) in name.char_indices() {
        if index > 0 && c.is_uppercase() {
            result.push('_');
        }
        result.push(c.to_ascii_uppercase());
    }
    result
}

#[cfg(test)]
mod tests {
    use super::assemble;

    fn body(text: &str) -> Vec<u32> {
        let bytes = assemble(text).unwrap();
        let words = bytes.as_chunks::<4>().0.iter().skip(5);
        words.map(|&word| u32::from_le_bytes(word)).collect()
    }

    #[test]
    fn result_follows_its_type_and_literals_take_its_width() {
        let words = body("%long = OpTypeInt 64 1\n%c = OpConstant %long -2 ; comment");
        let expected = [0x4_0015, 1, 64, 1, 0x5_002b, 1, 2, u32::MAX - 1, u32::MAX];
        assert_eq!(words, expected);
    }

    #[test]
    fn strings_keep_blanks_and_escaped_quotes() {
        let words = body(r#"OpName %a "a \";""#);
        assert_eq!(words, [0x4_0005, 1, u32::from_le_bytes(*b"a \";"), 0]);
    }

    #[test]
    fn unknown_enumerant_names_its_line() {
        let error = assemble("\nOpCapability Shady").unwrap_err();
        assert_eq!(error, "line 2: unknown operand Shady");
    }
}
