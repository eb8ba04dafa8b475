//! Multiview by instancing, and the layer that input attachments are read from.

use orchil::Shader;

use crate::{options, translate};

const VERTEX: &str = "
    %main = @vertex func(%view:u32 [@view_index]):vec4<f32> [@position] {
      $B1: {
        %x:f32 = convert %view
        %position:vec4<f32> = construct %x
        ret %position
      }
    }";

fn fragment(parameters: &str) -> String {
    format!(
        "%lit:ptr<handle, image<subpass, f32, read>> = var [@binding(0, 0), @input_attachment(0)]
        %main = @fragment func({parameters}):vec4<f32> [@location(0)] {{
          $B1: {{
            %image:image<subpass, f32, read> = load %lit
            %color:vec4<f32> = image_load %image, vec2<i32>(0i)
            ret %color
          }}
        }}"
    )
}

#[track_caller]
fn assert_has(shader: &str, settings: &str, parts: &[&str]) {
    let output = translate(shader, settings).unwrap();
    let text = output.text().unwrap();
    assert!(parts.iter().all(|part| text.contains(part)), "{text}");
}

#[test]
fn a_shader_that_reads_the_view_reads_attachments_at_its_layer() {
    let shader = fragment("%view:u32 [@view_index]");
    assert_has(&shader, "format=hlsl", &["Texture2DArray<", "SV_ViewID"]);
    assert_has(
        &shader,
        "format=msl",
        &["texture2d_array<", "[[amplification_id]]"],
    );
    assert_has(
        &shader,
        "format=hlsl attachment-layer=none",
        &["Texture2D<"],
    );
}

#[test]
fn any_other_shader_does_so_on_request_or_when_linked() {
    let shader = fragment("");
    assert_has(&shader, "format=hlsl", &["Texture2D<"]);
    assert_has(
        &shader,
        "format=hlsl attachment-layer=view",
        &["Texture2DArray<", "SV_ViewID"],
    );
    let by_layer = ["Texture2DArray<", "SV_RenderTargetArrayIndex"];
    assert_has(&shader, "format=hlsl attachment-layer=layer", &by_layer);

    let mut linked = options("format=hlsl");
    linked.link = vec![Shader::read(VERTEX.as_bytes()).unwrap()];
    let output = orchil::compile(shader.as_bytes(), &linked).unwrap();
    assert!(output.text().unwrap().contains("Texture2DArray<"));
}

#[test]
fn layered_multiview_needs_no_view_index_of_the_target() {
    let settings = "format=hlsl shader-model=5.0 bindings=pack layered-multiview";
    assert_has(
        VERTEX,
        settings,
        &["SV_RenderTargetArrayIndex", "view_range"],
    );
    let shader = fragment("%view:u32 [@view_index]");
    assert_has(
        &shader,
        settings,
        &["Texture2DArray<", "SV_RenderTargetArrayIndex"],
    );
    let settings = "format=msl msl-version=2.1 layered-multiview";
    assert_has(
        VERTEX,
        settings,
        &["[[render_target_array_index]]", "view_range"],
    );
}
