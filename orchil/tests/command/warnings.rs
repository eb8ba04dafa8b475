//! What is easy to get wrong on the command line is never passed over in silence.

use crate::Folder;

fn messages(flags: &str) -> String {
    let folder = Folder::new();
    folder.write("empty.toml", "");
    folder
        .succeeds(&format!("examples/lit.frag.spv {flags}"))
        .stderr
}

#[test]
fn a_flag_that_cannot_do_what_it_says_gets_one_warning() {
    for (flags, phrase) in [
        ("-o a.hlsl -o b.hlsl", "--output a.hlsl is ignored"),
        (
            "--options empty.toml --options examples/orchil.toml",
            "--options empty.toml is ignored",
        ),
        ("-o a.dxil", "a.dxil: the output is hlsl"),
        ("-o a.DXBC", "the output is hlsl"),
        ("-o a.metallib --format msl", "the output is msl"),
        ("--bind 1,0=u:3", "--bind has no effect on `albedo`"),
        (
            "--format msl --shift 1,texture=3",
            "packed bindings have no sets",
        ),
    ] {
        let said = messages(flags);
        assert!(
            said.starts_with("warning: ") && said.contains(phrase),
            "{flags}: {said}"
        );
        assert_eq!(said.lines().count(), 1, "{flags}");
        assert_eq!(messages(&format!("{flags} --quiet")), "");
    }
    assert_eq!(messages("-o a.hlsl -o a.hlsl"), "");
}

#[test]
fn a_batch_warns_once_of_an_option_that_fits_no_shader() {
    let flags = "--format msl --shift 1,texture=3 --rename albedo=a --rename glow=b";
    let said = Folder::new()
        .succeeds(&format!("examples --out-dir out {flags}"))
        .stderr;
    assert_eq!(said.matches("warning").count(), 2, "{said}");
    assert!(said.contains("no shader has a resource `glow`"), "{said}");
}

#[test]
fn a_pipeline_of_one_stage_gets_a_warning() {
    let folder = Folder::new();
    folder.write("flat.toml", "pipeline = ['lit.vert.spv', 'lit.frag.spv']");
    let said = folder
        .succeeds("examples --out-dir out --options flat.toml")
        .stderr;
    assert_eq!(said.matches("not linked").count(), 2, "{said}");
}

#[test]
fn a_refusal_names_the_line_of_the_source() {
    let folder = Folder::new();
    let shader = r#"%main = @fragment func(%x:f32 [@location(0)]):f32 [@location(0)] {
          $B1: {
            %1:f64 = convert %x @line("common.glsl", 2)
            %2:f64 = mul %1, %1 @line("common.glsl", 2)
            %3:f32 = convert %2 @line("common.glsl", 2)
            ret %3
          }
        }"#;
    folder.write("wide.ir", shader);
    for to in ["-o out.metal", "--out-dir out --format msl"] {
        folder.fails(
            &format!("wide.ir {to}"),
            1,
            &["wide.ir: common.glsl:2: a 64-bit float"],
        );
    }
}
