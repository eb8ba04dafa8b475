//! What the caller is told about compiling shader model 5.

use orchil::Warning;

use crate::translate;

fn codes(shader: &str, model: &str) -> Vec<&'static str> {
    let output = translate(shader, &format!("shader-model={model}")).unwrap();
    let code = |warning: &Warning| match warning {
        Warning::Backend(warning) => warning.code,
        other => panic!("{other}"),
    };
    output.warnings.iter().map(code).collect()
}

fn derivative_of(access: &str) -> String {
    format!(
        "version 1
        struct Data {{
          depth:f32 @offset(0)
        }}
        %data:ptr<storage, Data{access}> = var [@binding(0, 1)]
        %main = @fragment func(%x:f32 [@location(0)]):f32 [@location(0)] {{
          $B1: {{
            %1:ptr<storage, f32{access}> = access %data, 0u
            %2:f32 = load %1
            %3:f32 = mul %2, %x
            %4:f32 = dpdx<default> %3
            ret %4
          }}
        }}"
    )
}

#[test]
fn a_derivative_of_a_uav_is_warned_of_for_fxc_alone() {
    assert_eq!(codes(&derivative_of(""), "5.1"), ["fxc-uav-gradient"]);
    assert!(codes(&derivative_of(""), "6.0").is_empty());
    assert!(codes(&derivative_of(", read"), "5.1").is_empty());
}

fn shared_store_of(value: &str) -> String {
    format!(
        "version 1
        %last:ptr<workgroup, u32> = var
        %main = @compute @workgroup_size(8, 1, 1) func(%i:u32 [@local_invocation_index]):void {{
          $B1: {{
            store %last, {value}
            ret
          }}
        }}"
    )
}

#[test]
fn threads_that_write_different_values_to_one_place_are_warned_of() {
    assert_eq!(codes(&shared_store_of("%i"), "5.0"), ["fxc-race"]);
    assert!(codes(&shared_store_of("7u"), "5.0").is_empty());
}

#[test]
fn reflection_has_the_flags_of_fxc() {
    let shader = "version 1
        %images:ptr<handle, array<image<d2, f32, sampled>, open>> = var [@binding(0, 0)]
        %main = @fragment func():u32 [@location(0)] {
          $B1: {
            %1:ptr<handle, image<d2, f32, sampled>> = access %images, 3u
            %2:image<d2, f32, sampled> = load %1
            %3:u32 = image_levels %2
            ret %3
          }
        }";
    let flags = |shader: &str, settings| {
        let reflection = translate(shader, settings).unwrap().reflection.unwrap();
        reflection.hlsl.unwrap().fxc_flags.map(|it| it.join(" "))
    };
    assert_eq!(
        flags(shader, "shader-model=5.1").unwrap(),
        "/T ps_5_1 /E main /enable_unbounded_descriptor_tables"
    );
    assert_eq!(
        flags(&shared_store_of("7u"), "shader-model=5.0 entry-name=run").unwrap(),
        "/T cs_5_0 /E run"
    );
    assert_eq!(flags(shader, "shader-model=6.0"), None);
}
