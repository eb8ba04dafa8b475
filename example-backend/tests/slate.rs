//! The backend, seen from outside.

use expect_test::expect;
use orchil_core_ir::{Module, parse};
use orchil_core_transform::Runner;
use orchil_example_backend::{DIALECT, raise, write};
use orchil_interpreter::{Inputs, Interface, run};

const GLOW: &str = "
    %main = @fragment func(%uv:vec2<f32> [@location(1), @component(2)]):vec2<f32> [@location(0)] {
      $B1: {
        %glow:vec2<f32> = loop $loop1 0i, %uv {
          $B2(%i:i32, %sum:vec2<f32>): {
            %1:bool = ge %i, 3i
            if $if1 %1 {
              $B3: {
                exit $loop1 %sum
              }
              $B4: {
                exit $if1
              }
            }
            continue $loop1
          }
          $B5: {
            %2:i32 = add %i, 1i
            %3:vec2<f32> = mul %sum, %uv
            next_iteration $loop1 %2, %3
          }
        }
        %4:vec2<f32> = clamp %glow, vec2<f32>(0.0f), vec2<f32>(1.0f)
        %5:vec2<f32> = clamp %4, vec2<f32>(0.0f), vec2<f32>(0.5f)
        ret %5
      }
    }";

fn slate(text: &str) -> String {
    let mut module = parse(text, &[]).unwrap();
    write(&mut module).unwrap_or_else(|error| error.to_string())
}

#[test]
fn locations_become_registers_and_only_a_unit_clamp_saturates() {
    expect![[r#"
        float2 main_inner(float2 uv) {
            float2 sum = uv;
            for (int i = 0; i < 3; i++) {
                sum *= uv;
            }
            return clamp(saturate(sum), float2(), float2(0.5, 0.5));
        }
        float4[1] main(float4[2] inputs) {
            float2 _1 = main_inner(inputs[1].zw);
            float4[1] outputs = float4[1]();
            outputs[0].x = _1.x;
            outputs[0].y = _1.y;
            return outputs;
        }
    "#]]
    .assert_eq(&slate(GLOW));
}

#[test]
fn a_raised_module_prints_and_parses_back() {
    let mut module = parse(GLOW, &[]).unwrap();
    raise(&mut module, &mut Runner::new()).unwrap();
    let text = module.to_string();

    assert!(text.contains("slate.saturate"));
    assert_eq!(parse(&text, &[&DIALECT]).unwrap().to_string(), text);
}

/// The first two outputs, when the last two inputs are -0.5 and 3.
fn outputs(module: &Module) -> Vec<f32> {
    let main = module.entry_points().next().unwrap();
    let terminals = Interface::of(module, main).inputs.into_iter().rev();
    let mut inputs = Inputs::default();
    for (terminal, number) in terminals.zip([3.0f32, -0.5]) {
        inputs.ports.insert(terminal.port, number.to_bits().into());
    }
    let outputs = run(module, main, &inputs).unwrap().ports.into_values();
    outputs
        .take(2)
        .map(|bits| f32::from_bits(bits as u32))
        .collect()
}

#[test]
fn a_raised_module_computes_the_same() {
    let mut module = parse(&GLOW.replace("(0.5f)", "(2.0f)"), &[]).unwrap();
    assert_eq!(outputs(&module), [0.0625, 1.0]);
    raise(&mut module, &mut Runner::new()).unwrap();
    assert_eq!(outputs(&module), [0.0625, 1.0]);
}

#[test]
fn what_slate_lacks_is_refused_by_name() {
    expect!["`uv`, which is not plain floats at a location, is not supported: Slate has no way to express it"].assert_eq(&slate(&GLOW.replace("@component(2)", "@flat")));
    expect!["the operation `pow` is not supported: the target has no spelling for it"]
        .assert_eq(&slate(&GLOW.replace("= mul", "= pow")));
}
