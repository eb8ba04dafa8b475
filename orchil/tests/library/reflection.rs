use expect_test::expect_file;
use orchil::ShaderModel;
use orchil::reflection::{NameKind, Reflection, ResourceKind, Source};

use crate::translate;

const FRAGMENT: &[u8] = include_bytes!("../../../examples/lit.frag.spv");
const VERTEX: &[u8] = include_bytes!("../../../examples/lit.vert.spv");

/// Its buffer `register` has a keyword for a name, and nothing uses `spare`.
const COMPUTE: &str = "version 1
struct Data {
  scale:f16 @offset(0)
  groups:array<u32, open, stride(4)> @offset(16)
}
%width:u32 = override 8u [@spec_id(3)]
extent<0> %width
%register:ptr<storage, Data> = var [@binding(2, 1)]
%spare:ptr<storage, Data> = var [@binding(2, 2)]
%main = @compute @workgroup_size(extent(0), 2, 1) func(%count:vec3<u32> [@num_workgroups]):void {
  $B1: {
    %x:u32 = access %count, 0u
    %first:ptr<storage, u32> = access %register, 1u, 0u
    store %first, %x
    %scale:ptr<storage, f16> = access %register, 0u
    store %scale, 1.0h
    ret
  }
}";

fn reflect(shader: impl AsRef<[u8]>, settings: &str) -> Reflection {
    translate(shader, settings).unwrap().reflection.unwrap()
}

/// Engines parse this. Within one version the sample may gain keys, and never lose or change one.
#[test]
fn the_json_of_version_1_stays_as_it_is() {
    let reflection = reflect(FRAGMENT, "constant=LIGHT_COUNT=2");
    let stored = expect_file!["lit.frag.v1.json"];
    stored.assert_eq(&reflection.to_json());
    assert_eq!(
        serde_json::from_str::<Reflection>(&stored.data()).unwrap(),
        reflection
    );
}

#[test]
fn vertex_inputs_have_their_semantics() {
    let inputs = reflect(VERTEX, "vertex-semantic=1=NORMAL").inputs;
    let semantics: Vec<_> = inputs.iter().flat_map(|one| &one.semantic).collect();
    assert_eq!(semantics, ["TEXCOORD0", "NORMAL", "TEXCOORD2"]);
}

#[test]
fn both_blend_sources_have_their_own_semantic() {
    let shader = "version 1
        struct Out {
          a:f32
          b:f32
        }
        %main = @fragment func():Out [@members([@location(0)], [@location(0), @blend_source(1)])] {
          $B1: {
            ret Out()
          }
        }";
    let outputs = reflect(shader, "").outputs;
    let semantics: Vec<_> = outputs.iter().flat_map(|one| &one.semantic).collect();
    assert_eq!(semantics, ["SV_Target0", "SV_Target1"]);
}

#[test]
fn unused_resources_are_left_out_in_every_format() {
    for format in ["hlsl", "msl", "spirv", "ir"] {
        let resources = reflect(COMPUTE, &format!("format={format}")).resources;
        let bound = resources.iter().filter(|one| one.original.is_some());
        let names: Vec<_> = bound.map(|one| &one.name).collect();
        assert_eq!(names, ["register"], "{format}");
    }
}

#[test]
fn an_added_buffer_says_what_goes_in_it() {
    let reflection = reflect(COMPUTE, "");
    let added = reflection.resources.last().unwrap();
    assert_eq!(added.source, Source::WorkgroupCount);
    let slot = added.slot.as_ref().unwrap();
    assert_eq!((slot.space, slot.index), (3, 0));
    let members = &reflection.structs[added.layout.unwrap()].members;
    assert_eq!(
        (members[0].offset, members[0].ty.as_str()),
        (0, "vec3<u32>")
    );
}

#[test]
fn an_image_keeps_its_sampler_only_in_spirv() {
    let kinds = |settings| -> Vec<_> {
        let resources = reflect(FRAGMENT, settings).resources;
        resources.iter().skip(1).map(|one| one.kind).collect()
    };
    assert_eq!(kinds("format=spirv"), [ResourceKind::CombinedImageSampler]);
    assert_eq!(
        kinds("format=msl"),
        [ResourceKind::Sampler, ResourceKind::SampledImage]
    );
}

#[test]
fn the_workgroup_size_follows_specialization() {
    for format in ["hlsl", "msl", "spirv"] {
        let size =
            |settings| reflect(COMPUTE, &format!("format={format} {settings}")).workgroup_size;
        assert_eq!(size(""), Some([8, 2, 1]));
        assert_eq!(size("constant=3=32"), Some([32, 2, 1]));
    }
}

#[test]
fn a_constant_has_a_value_once_the_pipeline_cannot_set_it() {
    let value = |settings| reflect(FRAGMENT, settings).constants.remove(0).value;
    assert_eq!(value("format=hlsl").as_deref(), Some("4"));
    assert_eq!(value("format=msl"), None);
    assert_eq!(value("format=spirv"), None);
    assert_eq!(value("format=spirv constant=0=7").as_deref(), Some("7"));
}

#[test]
fn a_given_value_is_reported_as_its_type_holds_it() {
    let shader = COMPUTE.replace(
        "extent<0>",
        "%fog:bool = override false [@spec_id(4)]
        %gain:f32 = override 1.0f [@spec_id(5)]
        %bias:f16 = override 1.0h [@spec_id(6)]
        extent<0>",
    );
    let constants = reflect(shader, "constant=fog=1 constant=gain=2 constant=bias=2049").constants;
    let values: Vec<_> = constants.iter().flat_map(|one| &one.value).collect();
    assert_eq!(values, ["8", "true", "2.0", "2048.0"]);
}

#[test]
fn the_output_name_is_the_one_that_the_output_has() {
    for (format, expected) in [("spirv", "start"), ("ir", "main")] {
        let output = translate(COMPUTE, &format!("format={format} entry-name=start")).unwrap();
        let written = orchil::Shader::read(&output.code).unwrap().entry_points();
        assert_eq!(written[0].name, expected);
        assert_eq!(output.reflection.unwrap().output_name, expected);
    }
}

#[test]
fn a_keyword_is_listed_with_its_new_name() {
    let output = translate(COMPUTE, "").unwrap();
    let reflection = output.reflection.as_ref().unwrap();
    let [renaming] = reflection.renamed.as_slice() else {
        panic!("{:?}", reflection.renamed);
    };
    assert_eq!(
        (renaming.kind, &*renaming.from),
        (NameKind::Global, "register")
    );
    assert_eq!(
        reflection.resources[0].output_name.as_ref(),
        Some(&renaming.to)
    );
    assert!(
        output
            .text()
            .unwrap()
            .contains(&format!("{} : register(u1", renaming.to))
    );
}

#[test]
fn sixteen_bit_types_raise_the_model_and_add_a_flag() {
    let hlsl = reflect(COMPUTE, "shader-model=6.5 entry-name=start")
        .hlsl
        .unwrap();
    assert_eq!(hlsl.lowest_shader_model, ShaderModel::V6_2);
    assert_eq!(
        hlsl.dxc_flags,
        ["-T", "cs_6_5", "-E", "start", "-enable-16bit-types"]
    );
}
