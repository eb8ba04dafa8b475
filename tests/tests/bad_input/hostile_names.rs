//! A name from the input stays a name, whatever it holds.

use libtest_mimic::Failed;
use orchil::{Format, Shader};
use orchil_tests::assemble;

use crate::{expect, translate};

/// Each tries to get `evil` out of its identifier, or is no identifier at all.
const NAMES: &[&str] = &[
    "a\"; evil(); \"",
    "a\nevil();",
    "a\r\n#define evil 1\r\n",
    "a */ evil(); /*",
    "a // evil",
    "a\\\nevil",
    "#include <evil>",
    "a) { evil(",
    "a]] evil [[",
    "a\u{2028}evil",
    "\u{202e}évil\u{1f600}",
    "9evil",
    "__evil",
    "float",
    "main",
    "_",
    " ",
];

const SHADER: &str = r#"
    OpCapability Shader
    OpMemoryModel Logical GLSL450
    OpEntryPoint Fragment %main "NAME" %input %output
    OpExecutionMode %main OriginUpperLeft
    OpName %input "NAME"
    OpName %output "NAME"
    OpName %Block "NAME"
    OpMemberName %Block 0 "NAME"
    OpMemberName %Block 1 "NAME"
    OpName %block "NAME"
    OpName %gain "NAME"
    OpName %helper "NAME"
    OpName %parameter "NAME"
    OpName %local "NAME"
    OpName %sum "NAME"
    OpDecorate %input Location 0
    OpDecorate %output Location 0
    OpDecorate %gain SpecId 0
    OpDecorate %Block Block
    OpMemberDecorate %Block 0 Offset 0
    OpMemberDecorate %Block 1 Offset 4
    OpDecorate %block DescriptorSet 0
    OpDecorate %block Binding 0
    %void = OpTypeVoid
    %float = OpTypeFloat 32
    %int = OpTypeInt 32 1
    %one = OpConstant %int 1
    %gain = OpSpecConstant %float 2
    %Block = OpTypeStruct %float %float
    %block_pointer = OpTypePointer Uniform %Block
    %member_pointer = OpTypePointer Uniform %float
    %input_pointer = OpTypePointer Input %float
    %output_pointer = OpTypePointer Output %float
    %local_pointer = OpTypePointer Function %float
    %block = OpVariable %block_pointer Uniform
    %input = OpVariable %input_pointer Input
    %output = OpVariable %output_pointer Output
    %action = OpTypeFunction %void
    %mapping = OpTypeFunction %float %float
    %helper = OpFunction %float None %mapping
    %parameter = OpFunctionParameter %float
    %1 = OpLabel
    %local = OpVariable %local_pointer Function %gain
    %2 = OpLoad %float %local
    %3 = OpAccessChain %member_pointer %block %one
    %4 = OpLoad %float %3
    %sum = OpFAdd %float %2 %4
    %5 = OpFMul %float %sum %parameter
    OpReturnValue %5
    OpFunctionEnd
    %main = OpFunction %void None %action
    %6 = OpLabel
    %7 = OpLoad %float %input
    %8 = OpFunctionCall %float %helper %7
    OpStore %output %8
    OpReturn
    OpFunctionEnd"#;

/// The shader with this name on everything. Assembly cannot hold a line break, so it is patched in.
fn shader_with(name: &str) -> Result<Vec<u8>, Failed> {
    let marks = "~".repeat(name.len());
    let mut bytes = assemble(&SHADER.replace("NAME", &marks))?;
    while let Some(at) = bytes
        .windows(marks.len())
        .position(|run| run == marks.as_bytes())
    {
        bytes[at..at + marks.len()].copy_from_slice(name.as_bytes());
    }
    Ok(bytes)
}

/// The text with each identifier or number reduced to one letter, so that only structure is left.
fn structure(code: &[u8]) -> String {
    let is_word = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
    let runs = code.chunk_by(|a, b| is_word(a) == is_word(b));
    let reduced = runs.map(|run| if is_word(&run[0]) { &b"x"[..] } else { run });
    String::from_utf8_lossy(&reduced.collect::<Vec<_>>().concat()).into_owned()
}

pub(crate) fn run() -> Result<(), Failed> {
    let harmless = translate(&shader_with("harmless")?);
    expect(&harmless, None)?;
    for name in NAMES {
        let tally = translate(&shader_with(name)?);
        expect(&tally, None)?;
        for ((format, code), (_, plain)) in tally.outputs.iter().zip(&harmless.outputs) {
            let is_intact = match format {
                Format::Spirv | Format::Ir => Shader::read(code)?.entry_points()[0].name == *name,
                _ => structure(code) == structure(plain),
            };
            if !is_intact {
                let code = String::from_utf8_lossy(code);
                return Err(format!("the name {name:?} changed the {format}:\n{code}").into());
            }
        }
    }
    Ok(())
}
