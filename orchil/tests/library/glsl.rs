//! GLSL: slots and names that the stages of one program agree on.

use orchil::reflection::Resource;
use orchil::{Output, Shader};

use crate::{options, translate};

const LIT_FRAGMENT: &[u8] = include_bytes!("../../../examples/lit.frag.spv");

/// A stage that reads the image `name` at `image` through the sampler at `sampler`.
fn sampling(stage: &str, name: &str, image: u32, sampler: u32) -> String {
    let result = match stage {
        "vertex" => "@position",
        _ => "@location(0)",
    };
    format!(
        "%{name}:ptr<handle, image<d2, f32, sampled>> = var [@binding(0, {image})]
        %how:ptr<handle, sampler> = var [@binding(0, {sampler})]
        %main = @{stage} func():vec4<f32> [{result}] {{
          $B1: {{
            %1:image<d2, f32, sampled> = load %{name}
            %2:sampler = load %how
            %3:sampled_image<d2, f32, sampled> = combine %1, %2
            %4:vec4<f32> = image_sample<lod> %3, vec2<f32>(), 0.0f
            ret %4
          }}
        }}"
    )
}

/// The one resource of each stage, when the stages are linked.
fn linked(stages: [String; 2]) -> [Resource; 2] {
    let shaders = stages.map(|text| Shader::read(text.as_bytes()).unwrap());
    let mut options = options("format=glsl");
    options.link = shaders.to_vec();
    shaders.map(|shader| resources(shader.compile(&options).unwrap()).remove(0))
}

fn resources(output: Output) -> Vec<Resource> {
    output.reflection.unwrap().resources
}

fn slot(resource: &Resource) -> u32 {
    resource.slot.as_ref().unwrap().index
}

#[test]
fn linked_stages_share_a_unit_only_for_the_same_pair() {
    let units = |first, second| {
        let stages = [
            sampling("vertex", "map", 3, first),
            sampling("fragment", "map", 3, second),
        ];
        linked(stages).each_ref().map(slot)
    };
    assert_eq!(units(4, 4), [3, 3]);
    assert_eq!(units(4, 5), [3, 0]);
    assert_eq!(units(5, 4), [0, 3]);
}

#[test]
fn linked_stages_do_not_give_one_name_to_two_samplers() {
    let names = |image, sampler| {
        let stages = [
            sampling("vertex", "map", 1, 4),
            sampling("fragment", "map", image, sampler),
        ];
        linked(stages).map(|it| it.output_name.unwrap())
    };
    assert_eq!(names(1, 4), ["map_how", "map_how"]);
    assert_eq!(names(2, 4), ["map_how_vert", "map_how_frag"]);
    assert_eq!(names(1, 5), ["map_how_vert", "map_how_frag"]);
}

#[test]
fn a_block_takes_the_name_that_is_chosen() {
    let output = translate(LIT_FRAGMENT, "format=glsl rename-block=lighting=Lamps").unwrap();
    assert!(output.text().unwrap().contains("uniform Lamps {"));
    assert_eq!(output.warnings, []);
    let block = resources(output)[0].details.get("block").cloned();
    assert_eq!(block, Some("Lamps".into()));

    let plain = "format=glsl plain-uniforms rename-block=0,1=lamps";
    let output = translate(LIT_FRAGMENT, plain).unwrap();
    assert!(output.text().unwrap().contains("uniform vec4 lamps[17];"));
}

#[test]
fn a_reserved_block_name_is_a_warning() {
    let output = translate(LIT_FRAGMENT, "format=glsl rename-block=lighting=float").unwrap();
    let codes: Vec<_> = output.warnings.iter().map(|it| it.code()).collect();
    assert_eq!(codes, ["name-taken"]);
}

#[test]
fn unused_declarations_hold_their_slots_on_request() {
    let unused = "%idle:ptr<handle, array<image<d2, f32, sampled>, 2>> = var [@binding(0, 0)]\n";
    let text = unused.to_owned() + &sampling("fragment", "map", 7, 8);
    let unit = |settings| slot(&resources(translate(&text, settings).unwrap())[0]);
    assert_eq!(unit("format=glsl bindings=pack"), 0);
    assert_eq!(unit("format=glsl bindings=pack declared-slots"), 2);
}

#[test]
fn push_constants_keep_off_an_unused_block() {
    let text = "struct S {\n x:f32 @offset(0)\n}
        %idle:ptr<uniform, S> = var [@binding(2, 7)]
        %push:ptr<push_constant, S> = var
        %main = @fragment func():f32 [@location(0)] {
          $B1: {
            %1:ptr<push_constant, f32> = access %push, 0u
            %2:f32 = load %1
            ret %2
          }
        }";
    let output = translate(text, "format=glsl").unwrap();
    let codes: Vec<_> = output.warnings.iter().map(|it| it.code()).collect();
    assert_eq!(codes, ["packed-slots"]);
}
