//! Tables and large variables, in every text format.

use crate::translate;

const FORMATS: &[&str] = &["hlsl", "msl", "glsl"];

fn text(shader: &str, format: &str, settings: &str) -> String {
    let output = translate(shader, &format!("format={format} {settings}")).unwrap();
    output.text().unwrap().to_owned()
}

#[test]
fn a_table_is_printed_once_however_often_it_is_indexed() {
    let shader = "version 1
        %main = @fragment func(%i:u32 [@location(0), @flat]):u32 [@location(0)] {
          $B1: {
            %a:ptr<function, array<u32, 3>> = var
            %b:ptr<function, array<u32, 3>> = var
            store %a, array<u32, 3>(2u, 4711u, 1u)
            %1:ptr<function, u32> = access %a, %i
            %2:u32 = load %1
            store %b, array<u32, 3>(2u, 4711u, 1u)
            %3:ptr<function, u32> = access %b, %2
            %4:u32 = load %3
            ret %4
          }
        }";
    for format in FORMATS {
        let text = text(shader, format, "");
        assert_eq!(text.matches("4711").count(), 1, "{text}");
        assert!(text.contains("const"), "{text}");
    }
}

#[test]
fn an_option_leaves_a_large_array_undefined() {
    let shader = "version 1
        %main = @fragment func(%i:u32 [@location(0), @flat]):u32 [@location(0)] {
          $B1: {
            %kept:ptr<function, array<u32, 64>> = var
            %1:ptr<function, u32> = access %kept, %i
            store %1, 7u
            %2:ptr<function, u32> = access %kept, 5u
            %3:u32 = load %2
            ret %3
          }
        }";
    let assignments = |text: &str| {
        let assigns = |line: &&str| {
            line.split_once(" = ")
                .is_some_and(|it| it.0.contains("kept"))
        };
        text.lines().filter(assigns).count()
    };
    for format in FORMATS {
        assert_eq!(assignments(&text(shader, format, "")), 2, "{format}");
        let skipped = text(shader, format, "skip-large-zeroing");
        assert_eq!(assignments(&skipped), 1, "{skipped}");
    }
}
