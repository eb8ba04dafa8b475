//! Source lines come from both kinds of debug information, and survive a rewrite to SPIR-V.

use orchil::{Format, Options, Workspace};

/// Loads a word after `load_line`, and squares it as a double after `multiply_line`.
fn shader(strings: &str, declarations: &str, [load_line, multiply_line]: [&str; 2]) -> Vec<u8> {
    let text = format!(
        r#"
        OpCapability Shader
        OpCapability Float64
        %debug = OpExtInstImport "NonSemantic.Shader.DebugInfo.100"
        OpMemoryModel Logical GLSL450
        OpEntryPoint GLCompute %main "main"
        OpExecutionMode %main LocalSize 1 1 1
        %file = OpString "common.glsl"
        {strings}
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %uint = OpTypeInt 32 0
        %double = OpTypeFloat 64
        %pointer = OpTypePointer Workgroup %uint
        %word = OpVariable %pointer Workgroup
        %1 = OpConstant %uint 1
        %5 = OpConstant %uint 5
        %7 = OpConstant %uint 7
        {declarations}
        %main = OpFunction %void None %fn
        %entry = OpLabel
        {load_line}
        %old = OpLoad %uint %word
        {multiply_line}
        %wide = OpConvertUToF %double %old
        %square = OpFMul %double %wide %wide
        %new = OpConvertFToU %uint %square
        OpStore %word %new
        OpReturn
        OpFunctionEnd
        "#
    );
    orchil_tests::assemble(&text).unwrap()
}

fn with_op_line(text: &str) -> Vec<u8> {
    let source = format!(r#"OpSource GLSL 450 %file "{text}""#);
    shader(&source, "", ["OpLine %file 7 0", "OpLine %file 1 5"])
}

fn msl_refusal(bytes: &[u8]) -> String {
    let mut options = Options::default();
    options.format = Format::Msl;
    let refusal = Workspace::new().compile(bytes, &options).unwrap_err();
    let message = refusal.to_string();
    message.replace(&refusal.error().to_string(), "refused")
}

fn rewritten(bytes: &[u8], line_directives: bool) -> Vec<u8> {
    let mut options = Options::default();
    options.format = Format::Spirv;
    options.line_directives = line_directives;
    orchil::compile(bytes, &options).unwrap().code
}

const QUOTED: &str = "common.glsl:1:5: refused\n     1 | square(x);";

#[test]
fn op_line_places_a_refusal() {
    assert_eq!(msl_refusal(&with_op_line("square(x);")), QUOTED);
}

#[test]
fn debug_line_places_a_refusal() {
    let bytes = shader(
        r#"%text = OpString "square(x);""#,
        "%source = OpExtInst %void %debug 35 %file %text",
        [
            "%first = OpExtInst %void %debug 103 %source %7 %7 %1 %1",
            "%second = OpExtInst %void %debug 103 %source %1 %1 %5 %5",
        ],
    );
    assert_eq!(msl_refusal(&bytes), QUOTED);
}

#[test]
fn a_line_in_a_file_that_does_not_exist_is_ignored() {
    let bytes = shader("", "", ["OpLine %void 7 0", "OpLine %uint 1 5"]);
    assert_eq!(msl_refusal(&bytes), "function `main`: refused");
}

#[test]
fn a_rewrite_keeps_lines_and_text_on_request() {
    let bytes = with_op_line("square(x);");
    assert_eq!(msl_refusal(&rewritten(&bytes, true)), QUOTED);
    assert!(msl_refusal(&rewritten(&bytes, false)).starts_with("function `main`"));
}

#[test]
fn a_rewrite_keeps_a_text_that_needs_several_instructions() {
    let text = "€".repeat(40_000);
    let module = orchil_spirv_reader_lower::read(&rewritten(&with_op_line(&text), true)).unwrap();
    let file = module.source_file(module.source_files().next().unwrap());
    assert!(file.text.as_deref() == Some(&text));
}
