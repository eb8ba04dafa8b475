//! The SPIR-V reader on inputs that a file test cannot hold: damaged, huge or generated ones.

mod bytes;
mod else_if;
mod emulation;
mod limits;
mod lines;
mod random_flow;

use orchil_core_ir::{Binding, Module};
use orchil_interpreter::{Inputs, Resource, run};
use orchil_spirv_reader_lower::Error;
use orchil_tests::bad_input::on_small_stack;

/// A compute shader with these declarations, and this code after the label of its first block.
fn compute_shader(declarations: &str, code: &str) -> Vec<u8> {
    let text = format!(
        r#"
        OpCapability Shader
        OpMemoryModel Logical GLSL450
        OpEntryPoint GLCompute %main "main"
        OpExecutionMode %main LocalSize 1 1 1
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %bool = OpTypeBool
        %uint = OpTypeInt 32 0
        %true = OpConstantTrue %bool
        %one = OpConstant %uint 1
        {declarations}
        %main = OpFunction %void None %fn
        %entry = OpLabel
        {code}
        OpReturn
        OpFunctionEnd
        "#
    );
    orchil_tests::assemble(&text).unwrap()
}

/// The start of a compute shader, in which `%buffer` holds the three words of `%Buffer`.
const WITH_BUFFER: &str = r#"
    OpCapability Shader
    %gcn = OpExtInstImport "SPV_AMD_gcn_shader"
    %ballot = OpExtInstImport "SPV_AMD_shader_ballot"
    OpMemoryModel Logical GLSL450
    OpEntryPoint GLCompute %main "main"
    OpExecutionMode %main LocalSize 1 1 1
    OpDecorate %Buffer Block
    OpMemberDecorate %Buffer 0 Offset 0
    OpDecorate %buffer DescriptorSet 0
    OpDecorate %buffer Binding 0
    %void = OpTypeVoid
    %fn = OpTypeFunction %void
    %uint = OpTypeInt 32 0
    %uint3 = OpTypeVector %uint 3
    %Buffer = OpTypeStruct %uint3
    %buffer_pointer = OpTypePointer StorageBuffer %Buffer
    %buffer = OpVariable %buffer_pointer StorageBuffer
"#;

/// Runs a shader that starts with [`WITH_BUFFER`], and gives the first word that it leaves there.
fn run_on_words(module: &Module, words: [u32; 3]) -> u32 {
    let buffer = Resource::from(Binding::new(0, 0));
    let mut inputs = Inputs::default();
    inputs
        .buffers
        .insert(buffer, words.map(u32::to_le_bytes).concat());
    let outputs = run(module, module.entry_points().next().unwrap(), &inputs).unwrap();
    u32::from_le_bytes(*outputs.buffers[&buffer].first_chunk().unwrap())
}

fn read_on_small_stack(bytes: &[u8]) -> Result<Module, Error> {
    on_small_stack(|| orchil_spirv_reader_lower::read(bytes))
}
