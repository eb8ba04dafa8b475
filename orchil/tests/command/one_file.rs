use std::fs::File;

use crate::{Folder, TWO_STAGES};

#[test]
fn the_extension_picks_the_format_unless_a_flag_does() {
    let folder = Folder::new();
    for (extension, mark) in [
        ("hlsl", "SV_Target0"),
        ("metal", "[[color(0)]]"),
        ("msl", "[[color(0)]]"),
        ("spv", "GLSL.std.450"),
        ("ir", "@fragment"),
        ("txt", "SV_Target0"),
        ("hlsl --format msl", "[[color(0)]]"),
    ] {
        folder.succeeds(&format!("examples/lit.frag.spv -o out.{extension}"));
        let output = folder.bytes(&format!("out.{}", extension.split(' ').next().unwrap()));
        assert!(
            String::from_utf8_lossy(&output).contains(mark),
            "{extension}"
        );
    }
}

#[test]
fn standard_input_and_output_stand_in_for_files() {
    let folder = Folder::new();
    folder.succeeds("examples/lit.frag.spv -o out.hlsl");
    let input = File::open(folder.path("examples/lit.frag.spv")).unwrap();
    let run = folder.run_with_input("-", input.into());
    assert_eq!(run.stdout, folder.text("out.hlsl"));
}

#[test]
fn ir_text_translates_like_the_binary_that_it_came_from() {
    let folder = Folder::new();
    folder.succeeds("examples/lit.vert.spv -o lit.ir");
    folder.write(
        "windows.ir",
        format!("\u{feff}{}", folder.text("lit.ir").replace('\n', "\r\n")),
    );
    let expected = folder.succeeds("examples/lit.vert.spv").stdout;
    assert_eq!(folder.succeeds("lit.ir").stdout, expected);
    assert_eq!(folder.succeeds("windows.ir").stdout, expected);
}

#[test]
fn ir_text_may_start_with_a_struct() {
    let folder = Folder::new();
    let text = folder.succeeds("examples/lit.vert.spv --format ir").stdout;
    folder.write("bare.ir", &text[text.find("struct").unwrap()..]);
    assert_eq!(folder.succeeds("bare.ir --format ir").stdout, text);
}

#[test]
fn an_inspection_is_json_and_never_replaces_the_input() {
    let folder = Folder::new();
    let json = folder.succeeds("examples/lit.frag.spv --inspect").stdout;
    let inspection: orchil::reflection::Inspection = serde_json::from_str(&json).unwrap();
    assert_eq!(inspection.entry_points[0].resources[1].name, "albedo");
    let line = "examples/lit.frag.spv --inspect -o examples/lit.frag.spv";
    folder.fails(line, 2, &["would replace"]);
    folder.fails("examples --inspect", 2, &["one file"]);
}

#[test]
fn of_two_flags_the_later_counts() {
    let folder = Folder::new();
    let code = |flags| {
        folder
            .succeeds(&format!("examples/lit.vert.spv {flags}"))
            .stdout
    };
    assert_eq!(code("--flip-y --for-stage vert:flip-y=false"), code(""));
    assert_eq!(
        code("--for-stage vert:flip-y=false --flip-y"),
        code("--flip-y")
    );
}

#[test]
fn bad_input_is_named_with_its_cause_and_leaves_the_output_alone() {
    let folder = Folder::new();
    folder.write("out.hlsl", "earlier");
    folder.write("empty.spv", "");
    folder.write("short.spv", &folder.bytes("examples/lit.frag.spv")[..400]);
    folder.write(
        "text.spvasm",
        "OpCapability Shader\nOpMemoryModel Logical GLSL450\n",
    );
    folder.write("wrong.ir", "version 1\n%x:f32 = add 1.0f, 1u\n");
    for (input, cause) in [
        ("missing.spv", "cannot read"),
        ("empty.spv", "empty"),
        ("short.spv", "cut short"),
        ("examples/lit.frag", "glslang"),
        ("text.spvasm", "spirv-as"),
        ("wrong.ir", "no entry point"),
    ] {
        folder.fails(&format!("{input} -o out.hlsl"), 1, &[input, cause]);
        assert_eq!(folder.text("out.hlsl"), "earlier");
    }
}

#[test]
fn the_output_stays_when_reflection_cannot_be_written() {
    let folder = Folder::new();
    folder.write("out/lit.hlsl", "earlier");
    for path in ["examples/lit.frag/x.json", "new/", "out", &"x".repeat(300)] {
        let line = format!("examples/lit.frag.spv -o out/lit.hlsl --reflect {path}");
        folder.fails(&line, 1, &[path, "cannot write"]);
        assert_eq!(folder.text("out/lit.hlsl"), "earlier", "{path}");
        assert_eq!(folder.files("out"), ["lit.hlsl"]);
    }
}

#[test]
fn wrong_usage_has_status_two() {
    let folder = Folder::new();
    let wrong =
        |flags, phrase| folder.fails(&format!("examples/lit.frag.spv {flags}"), 2, &[phrase]);
    wrong("--flip-x", "--flip-y");
    wrong("--flip-y false", "--flip-y=false");
    wrong("--stage pixel", "vert, frag, comp");
    wrong("--shader-model 7", "6.0 to 6.8");
    wrong("--format dxbc", "hlsl, msl, spirv, ir");
    wrong("--shift t", "[SET,]CLASS=N");
    wrong("examples/lit.vert.spv", "--out-dir");
    wrong("-o a.hlsl --reflect ./a.hlsl", "a file of its own");
}

#[test]
fn only_the_translated_input_may_be_replaced_and_only_by_the_code() {
    let folder = Folder::new();
    let with_others = "examples/lit.frag.spv --options examples/orchil.toml \
        --link examples/lit.vert.spv --link examples/lit.frag.spv";
    for (flags, phrase) in [
        ("--reflect examples/lit.frag.spv", "a file of its own"),
        ("--reflect no/../examples/lit.frag.spv", "a file of its own"),
        ("--reflect examples/orchil.toml", "a file of its own"),
        ("-o examples/lit.vert.spv", "would replace"),
        ("-o examples/orchil.toml", "would replace"),
    ] {
        folder.fails(&format!("{with_others} {flags}"), 2, &[phrase]);
    }
    folder.succeeds(&format!("{with_others} -o examples/lit.frag.spv"));
}

#[test]
fn several_entry_points_are_listed_until_one_is_picked() {
    let folder = Folder::new();
    folder.write("two.ir", TWO_STAGES);
    let listed = ["--entry vs --stage vert", "--entry fs --stage frag"];
    folder.fails("two.ir", 1, &listed);
    folder.fails("two.ir --entry vs --stage frag", 1, &listed);
    assert!(
        folder
            .succeeds("two.ir --stage frag")
            .stdout
            .contains(" fs()")
    );
    let renamed = folder.succeeds("two.ir --entry vs --entry-name first");
    assert!(renamed.stdout.contains(" first()"));
}

#[test]
fn a_linked_stage_that_does_not_fit_is_refused_with_both_types() {
    let folder = Folder::new();
    let reader = TWO_STAGES.replace("func():f32", "func(%id:u32 [@location(2), @flat]):f32");
    folder.write("other.ir", reader);
    let phrases = ["location 2", "vec3<f32>", "u32"];
    folder.fails("examples/lit.vert.spv --link other.ir", 1, &phrases);
}

#[test]
fn a_constant_that_the_shader_lacks_is_a_warning() {
    let run = Folder::new().succeeds("examples/lit.frag.spv --constant 0=3 --constant LIGHTS=1");
    assert!(run.stdout.contains("LIGHT_COUNT = 3;"));
    assert!(run.stdout.contains("i < LIGHT_COUNT"));
    let expected = "there is no specialization constant `LIGHTS`";
    assert_eq!(
        run.stderr,
        format!("warning: examples/lit.frag.spv: {expected}\n")
    );
}

#[test]
fn the_ir_is_dumped_as_read_and_after_each_pass() {
    let run = Folder::new().succeeds("examples/lit.frag.spv --dump-ir --validate-passes");
    assert!(run.stderr.starts_with("// as read\nversion 1\n"));
    assert!(run.stderr.contains("// after specialize\nversion 1\n"));
    assert!(
        run.stderr
            .contains("// after single_entry_point: no change\n")
    );
}

#[test]
fn the_ir_as_read_can_be_read_back_with_its_dialect() {
    let folder = Folder::new();
    let text = "version 1
%shared:ptr<workgroup, u32> = var
%main = @compute @workgroup_size(1, 1, 1) func():void {
  $B1: {
    %code:vec4<u32> = spirv.encode %shared
    %pointer:ptr<workgroup, u32> = spirv.decode %code
    store %pointer, 7u
    ret
  }
}";
    folder.write("first.ir", text);
    let first = folder.succeeds("first.ir --dump-ir");
    let (as_read, _) = first.stderr.split_once("// after").unwrap();
    assert!(as_read.contains("spirv.decode"), "{as_read}");
    folder.write("second.ir", as_read);
    assert_eq!(folder.succeeds("second.ir").stdout, first.stdout);
}

#[test]
fn completions_know_the_settings() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        let run = Folder::new().succeeds(&format!("--completions {shell}"));
        assert!(run.stdout.contains("shader-model"), "{shell}");
    }
}

#[cfg(unix)]
#[test]
fn a_symbolic_link_as_output_stays_a_link() {
    let folder = Folder::new();
    folder.write("real.hlsl", "earlier");
    for target in ["real.hlsl", "not/yet.hlsl"] {
        let link = target.replace(['.', '/'], "-");
        folder.link(&link, target);
        folder.succeeds(&format!("examples/lit.frag.spv -o {link}"));
        assert!(folder.path(&link).is_symlink());
        assert!(folder.text(target).contains("SV_Target0"));
    }
}

#[test]
fn an_entry_name_is_used_as_given_or_refused() {
    let folder = Folder::new();
    for flags in ["float4", "a-b", "float4 --format msl"] {
        let line = format!("examples/lit.frag.spv --entry-name {flags}");
        folder.fails(&line, 1, &["cannot be named"]);
    }
    let like_a_resource = folder.succeeds("examples/lit.frag.spv --entry-name albedo");
    assert!(like_a_resource.stdout.contains(" albedo("));
}
