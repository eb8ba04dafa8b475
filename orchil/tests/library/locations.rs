//! Source lines in errors and in the output, and the workspace that reports them.

use orchil::{ErrorKind, Format, Options, Shader, Workspace};

use crate::translate;

const BRANCHES: &str = r#"version 1
%main = @fragment func(%x:f32 [@location(0)]):f32 [@location(0)] @line("a.frag", 4) {
  $B1: {
    %sum:ptr<function, f32> = var %x @line("a.frag", 5)
    %1:bool = lt %x, 0.0f @line("a.frag", 6)
    if $if1 %1 @line("a.frag", 6) {
      $B2: {
        store %sum, 1.0f @line("lib\\b\".glsl", 20)
        exit $if1
      }
      $B3: {
        %2:bool = gt %x, 9.0f @line("a.frag", 8)
        if $if2 %2 @line("a.frag", 8) {
          $B4: {
            store %sum, 2.0f @line("a.frag", 9)
            exit $if2
          }
          $B5: {
            exit $if2
          }
        }
        exit $if1
      }
    }
    %3:f32 = load %sum @line("a.frag", 12)
    ret %3 @line("a.frag", 12)
  }
}"#;

const CLOCK: &str = r#"version 1
source "t.comp" = "void main() {\u{a}  start = clock();\u{a}}"
%start:ptr<workgroup, vec2<u32>> = var
%main = @compute @workgroup_size(1, 1, 1) func():void @line("t.comp", 1) {
  $B1: {
    %1:vec2<u32> = read_clock<subgroup> @line("t.comp", 2, 11)
    store %start, %1 @line("t.comp", 2)
    ret
  }
}"#;

/// The file and line that a preprocessor gives the first line that holds `needle`.
fn origin<'t>(text: &'t str, needle: &str) -> (&'t str, u32) {
    let (mut file, mut number) = ("", 1);
    for line in text.lines() {
        if let Some(directive) = line.strip_prefix("#line ") {
            let (digits, name) = directive.split_once(' ').unwrap_or((directive, file));
            (file, number) = (name.trim_matches('"'), digits.parse().unwrap());
        } else if line.contains(needle) {
            return (file, number);
        } else {
            number += 1;
        }
    }
    panic!("no `{needle}` in {text}");
}

#[test]
fn directives_give_each_statement_its_source_line() {
    for format in ["hlsl", "msl"] {
        let output = translate(BRANCHES, &format!("format={format} line-directives")).unwrap();
        let text = output.text().unwrap();
        assert_eq!(origin(text, "float x)"), ("a.frag", 4), "{text}");
        assert_eq!(origin(text, "float sum = "), ("a.frag", 5));
        assert_eq!(origin(text, "sum = 1.0"), ("lib/b_.glsl", 20));
        assert_eq!(origin(text, "else if"), ("a.frag", 8));
        assert_eq!(origin(text, "sum = 2.0"), ("a.frag", 9));
        assert_eq!(origin(text, "return sum"), ("a.frag", 12));

        let code = text.lines().filter(|line| !line.starts_with("#line"));
        let plain = translate(BRANCHES, &format!("format={format}")).unwrap();
        assert!(code.eq(plain.text().unwrap().lines()));
    }
}

#[test]
fn ir_text_holds_locations_on_request() {
    let lines = |settings| {
        let output = translate(CLOCK, settings).unwrap();
        output.text().unwrap().matches("@line").count()
    };
    assert_eq!(lines("format=ir"), 0);
    assert_eq!(lines("format=ir line-directives"), 3);
}

#[test]
fn a_refusal_quotes_its_source_line() {
    let refusal = Workspace::new().compile(CLOCK.as_bytes(), &Options::default());
    let refusal = refusal.unwrap_err();
    assert_eq!(refusal.kind(), ErrorKind::Unsupported);
    let expected = format!(
        "t.comp:2:11: {}\n     2 | start = clock();",
        refusal.error()
    );
    assert_eq!(refusal.to_string(), expected);
}

#[test]
fn without_lines_a_refusal_names_the_function_and_a_value() {
    let lines = CLOCK.lines().map(|line| match line.split_once(" @line") {
        Some((code, _)) if line.ends_with('{') => format!("{code} {{\n"),
        Some((code, _)) => format!("{code}\n"),
        None => format!("{line}\n"),
    });
    let shader: String = lines.collect();
    let refusal = Workspace::new().compile(shader.as_bytes(), &Options::default());
    let message = refusal.unwrap_err().to_string();
    assert!(message.starts_with("function `main`, near `start`: reading a clock"));
}

#[test]
fn a_refusal_names_an_entry_point_that_has_been_wrapped() {
    let shader = "version 1
        %main = @fragment func(%x:f32 [@location(0)]):f32 [@location(0)] {
          $B1: {
            %wide:f64 = convert %x
            %1:f64 = mul %wide, %wide
            %2:f32 = convert %1
            ret %2
          }
        }";
    let mut options = Options::default();
    options.format = Format::Msl;
    let refusal = Workspace::new().compile(shader.as_bytes(), &options);
    let message = refusal.unwrap_err().to_string();
    assert!(message.starts_with("function `main`, "), "{message}");
}

#[test]
fn each_failure_has_its_kind() {
    let kind = |shader: &str, settings| translate(shader, settings).unwrap_err().kind();
    assert_eq!(kind("#version 450", ""), ErrorKind::InvalidInput);
    assert_eq!(kind("version 1\n%", ""), ErrorKind::InvalidInput);
    let invalid = BRANCHES.replace("ret %3", "ret");
    assert_eq!(kind(&invalid, ""), ErrorKind::InvalidInput);
    assert_eq!(kind(BRANCHES, "entry=other"), ErrorKind::EntryPoint);
    assert_eq!(kind(BRANCHES, "entry-name=float"), ErrorKind::InvalidOption);
}

#[test]
fn a_workspace_gives_what_a_fresh_one_gives() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../examples/");
    let read = |name| std::fs::read(format!("{folder}{name}.spv")).unwrap();
    let shaders = [read("lit.vert"), CLOCK.into(), read("lit.frag"), vec![7]];
    let outcome = |workspace: &mut Workspace, bytes: &[u8], options: &Options| {
        let output = workspace.compile(bytes, options);
        output.map(|it| it.code).map_err(|it| it.to_string())
    };
    let (mut workspace, mut options) = (Workspace::new(), Options::default());
    for &format in Format::ALL {
        options.format = format;
        for bytes in &shaders {
            let fresh = outcome(&mut Workspace::new(), bytes, &options);
            assert_eq!(outcome(&mut workspace, bytes, &options), fresh);
        }
    }
}

#[test]
fn a_fault_in_a_linked_shader_is_placed_in_that_shader() {
    let vertex = r#"version 1
        %main = @vertex func():vec4<f32> [@position] {
          $B1: {
            ret 1u @line("v.vert", 3)
          }
        }"#;
    let mut options = Options::default();
    options.link.push(Shader::read(vertex.as_bytes()).unwrap());
    let refusal = Workspace::new().compile(BRANCHES.as_bytes(), &options);
    let message = refusal.unwrap_err().to_string();
    assert!(message.starts_with("v.vert:3: in the linked vertex shader"));
}
