//! The SPIR-V writer's passes. A `print` test shows an outline of the binary.

use std::fmt::Write;

use orchil_spirv_writer_raise::{Options, print, raise};
use spirv::{BuiltIn, Capability, Decoration, ExecutionMode, Op};

use crate::case::{Case, Outcome};

pub(crate) fn run(case: &Case) -> Outcome {
    let mut module = case.module(&[]);
    let mut options = Options::default();
    for setting in case.options() {
        let value = setting.value.as_str();
        match setting.key.as_str() {
            "spirv-version" => options.version = Some(value.parse()?),
            "entry-name" => options.entry_name = Some(value.into()),
            "widen-16-bit-io" => options.widen_16_bit_io = true,
            _ if crate::shader_io::set(&mut options.io, setting, &mut module) => {}
            other => panic!("no option is called `{other}`"),
        }
    }
    raise(&mut module, &options, &mut case.runner())?;
    case.assert_passes_have_run();
    match case.passes[0].as_str() {
        "print" => outline(&print(&module, &options)?),
        _ => Ok(module.to_string()),
    }
}

/// The version, what the module declares and decorates with, and the opcodes of each block.
fn outline(binary: &[u8]) -> Outcome {
    let (words, _) = binary.as_chunks();
    let words: Vec<u32> = words.iter().map(|&word| u32::from_le_bytes(word)).collect();
    let mut text = format!("version 1.{}", binary[5]);
    let mut is_in_function = false;
    let mut rest = &words[5..];
    while let Some(&first) = rest.first() {
        let instruction;
        (instruction, rest) = rest.split_at(first as usize >> 16);
        let op = Op::from_u32(first & 0xffff).ok_or("an unknown opcode")?;
        is_in_function |= op == Op::Function;
        match op {
            Op::Function => write!(text, "\nFunction")?,
            Op::Label => write!(text, "\n ")?,
            Op::FunctionEnd => {}
            _ if is_in_function => write!(text, " {op:?}")?,
            _ if let Some(line) = declaration(op, &instruction[1..]) => write!(text, "\n{line}")?,
            _ => {}
        }
    }
    Ok(text + "\n")
}

fn declaration(op: Op, operands: &[u32]) -> Option<String> {
    let details = match (op, operands) {
        (Op::Capability, &[capability]) => format!("{:?}", Capability::from_u32(capability)?),
        (Op::Extension, name) | (Op::Name, [_, name @ ..]) => {
            let bytes = name.iter().flat_map(|word| word.to_le_bytes());
            String::from_utf8(bytes.take_while(|&byte| byte != 0).collect()).ok()?
        }
        (Op::ExecutionMode | Op::ExecutionModeId, [_, mode, numbers @ ..]) => {
            format!("{:?} {numbers:?}", ExecutionMode::from_u32(*mode)?)
        }
        (Op::Decorate, [_, kind, numbers @ ..])
        | (Op::MemberDecorate, [_, _, kind, numbers @ ..]) => match Decoration::from_u32(*kind)? {
            Decoration::BuiltIn => format!("{:?}", BuiltIn::from_u32(numbers[0])?),
            decoration => format!("{decoration:?} {numbers:?}"),
        },
        (Op::SpecConstantOp, [_, _, inner, ..]) => format!("{:?}", Op::from_u32(*inner)?),
        _ => return None,
    };
    Some(format!("{op:?} {}", details.trim_end_matches(" []")))
}
