//! Slots from declarations, and one layout for the stages of a pipeline.

use expect_test::expect;
use orchil::{Format, Options, Output, Shader, Warning};

use crate::bindings::summary;
use crate::options;

const IMAGE: &str = "image<d2, f32, sampled>";

/// A shader of one stage, from words such as `ubo1@0,2`: a name that starts with the resource's
/// kind, and its set and binding. A leading `-` leaves the resource unused.
///
/// Kinds: `ubo`, `push`, `ro` and `rw` (storage buffers), `tex` (combined), `four` (an array of
/// images), `many` (an open one), `roimg` and `img` (storage images). Only a compute shader writes.
/// `count` and `draw` read the workgroup count and the draw index.
pub(crate) fn shader(stage: &str, resources: &str) -> Shader {
    let mut head = String::from("struct S {\n  x:f32 @offset(0)\n}\n");
    let (mut params, mut body) = (String::new(), String::new());
    for word in resources.split_whitespace() {
        let (name, place) = word.split_once('@').unwrap_or((word, ""));
        let name = name.trim_start_matches('-');
        let (pointer, read) = resource(name, stage == "compute");
        match (pointer.strip_prefix('%'), place) {
            (Some(_), _) => params = pointer,
            (None, "") => head += &format!("%{name}:ptr<{pointer}> = var\n"),
            (None, _) => head += &format!("%{name}:ptr<{pointer}> = var [@binding({place})]\n"),
        }
        if !word.starts_with('-') {
            body += &format!(
                "{read}\n%{name}_a:f32 = load %sum\n%{name}_b:f32 = add %{name}_a, %{name}_x
                 store %sum, %{name}_b\n"
            );
        }
    }
    let (modes, result) = match stage {
        "vertex" => ("", "vec4<f32> [@position]"),
        "fragment" => ("", "vec4<f32> [@location(0)]"),
        _ => ("@workgroup_size(1, 1, 1)", "void"),
    };
    let (sum, end) = match stage {
        "compute" => ("workgroup", "ret"),
        _ => (
            "private",
            "%t:f32 = load %sum\n%v:vec4<f32> = construct %t\nret %v",
        ),
    };
    let text = format!(
        "{head}%sum:ptr<{sum}, f32> = var
         %main = @{stage} {modes} func({params}):{result} {{\n$B1: {{\n{body}{end}\n}}\n}}"
    );
    Shader::read(text.as_bytes()).unwrap_or_else(|error| panic!("{error}\n{text}"))
}

/// The type of a resource's pointer, or a parameter, and code that reads it into `%name_x`.
fn resource(name: &str, writes: bool) -> (String, String) {
    let buffer = |space: &str, access: &str, end: &str| {
        let read = format!("%N_p:ptr<{space}, f32{access}> = access %N, 0u\n%N_x:f32 = load %N_p");
        (format!("{space}, S{access}"), read + end)
    };
    let image = |ty: &str, pointee: &str, index: &str, texel: &str| {
        let read = format!(
            "%N_p:ptr<handle, {ty}> = access %N{index}\n%N_i:{ty} = load %N_p
             %N_t:vec4<f32> = {texel}\n%N_x:f32 = access %N_t, 0u"
        );
        (format!("handle, {}", pointee.replace('T', ty)), read)
    };
    let fetch = "image_load<lod> %N_i, vec2<i32>(), 0i";
    let load = "image_load %N_i, vec2<i32>()";
    let store = match writes {
        true => format!("{load}\nimage_store %N_i, vec2<i32>(), %N_t"),
        false => load.to_owned(),
    };
    let (pointer, read) = match name.trim_end_matches(char::is_numeric) {
        "ubo" => buffer("uniform", "", ""),
        "push" => buffer("push_constant", "", ""),
        "ro" => buffer("storage", ", read", ""),
        "rw" => buffer(
            "storage",
            "",
            if writes { "\nstore %N_p, 1.0f" } else { "" },
        ),
        "tex" => {
            let sample = "image_sample<lod> %N_i, vec2<f32>(), 0.0f";
            image(&format!("sampled_{IMAGE}"), "T", "", sample)
        }
        "four" => image(IMAGE, "array<T, 4>", ", 1u", fetch),
        "many" => image(IMAGE, "array<T, open>", ", 1u", fetch),
        "roimg" => image("image<d2, f32, read, r32f>", "T", "", load),
        "img" => image("image<d2, f32, read_write, r32f>", "T", "", &store),
        "draw" => (
            "%N:u32 [@draw_index]".into(),
            "%N_x:f32 = convert %N".into(),
        ),
        _ => (
            "%N:vec3<u32> [@num_workgroups]".into(),
            "%N_n:u32 = access %N, 0u\n%N_x:f32 = convert %N_n".into(),
        ),
    };
    let named = |text: String| text.replace("%N", &format!("%{name}"));
    (named(pointer), named(read))
}

pub(crate) fn alone(stage: &str, resources: &str, options: &Options) -> Output {
    let output = shader(stage, resources).compile(options);
    output.unwrap_or_else(|error| panic!("{error}"))
}

fn compute(resources: &str, settings: &str) -> String {
    summary(&alone("compute", resources, &options(settings)))
}

pub(crate) fn linked(vertex: &str, fragment: &str, settings: &str) -> [Output; 2] {
    let mut options = options(settings);
    options.link = vec![shader("vertex", vertex), shader("fragment", fragment)];
    [("vertex", vertex), ("fragment", fragment)].map(|(stage, own)| alone(stage, own, &options))
}

fn places(vertex: &str, fragment: &str, settings: &str) -> [String; 2] {
    linked(vertex, fragment, settings).each_ref().map(summary)
}

#[test]
fn an_added_buffer_keeps_off_unused_declarations() {
    assert_eq!(compute("rw@0,0 -ubo@1,0 push", ""), "rw=u0,0 push=b0,2");
    assert!(compute("-ubo@4,0 -push count", "").ends_with("=b0,5"));
    let without_spaces = compute("-ubo1@0,0 ubo2@0,1 -ubo3@0,2 push", "shader-model=5.0");
    assert_eq!(without_spaces, "ubo2=b1,0 push=b3,0");
    assert_eq!(compute("-ubo@0,0 push", "format=msl"), "push=buffer0,0");
}

#[test]
fn linked_stages_agree_on_their_added_buffers() {
    assert_eq!(
        places("ubo1@0,0 push", "ubo2@1,0 push", ""),
        ["ubo1=b0,0 push=b0,2", "ubo2=b0,1 push=b0,2"]
    );
    let [vertex, fragment] = places("draw", "push", "");
    assert!(vertex.ends_with("=b0,1"), "{vertex}");
    assert_eq!(fragment, "push=b0,0");
}

#[test]
fn packed_slots_are_shared_only_on_request() {
    let (vertex, fragment) = ("ubo1@0,0 -ubo3@0,1 push", "ubo2@1,0 push");
    let apart = [
        "ubo1=buffer0,0 push=buffer1,0",
        "ubo2=buffer0,0 push=buffer1,0",
    ];
    assert_eq!(places(vertex, fragment, "format=msl"), apart);
    assert_eq!(
        places(vertex, fragment, "format=msl share-slots"),
        [
            "ubo1=buffer0,0 push=buffer2,0",
            "ubo2=buffer1,0 push=buffer2,0"
        ]
    );
    assert_eq!(
        places(vertex, fragment, "format=msl share-slots declared-slots"),
        [
            "ubo1=buffer0,0 push=buffer3,0",
            "ubo2=buffer2,0 push=buffer3,0"
        ]
    );
}

#[test]
fn an_array_of_one_stage_displaces_a_resource_of_another() {
    let shared = places("four@0,0", "ro@0,1", "share-slots");
    assert_eq!(shared, ["four=t0,0", "ro=t1,100"]);
}

#[test]
fn an_alias_does_not_shift_declared_slots() {
    let slots = compute("ro1@0,0 ro2@0,0 ro3@0,1", "bindings=pack declared-slots");
    assert!(slots.ends_with("ro3=t1,0"), "{slots}");
}

fn for_sdl(stage: &str, resources: &str, format: Format) -> String {
    let text = include_str!("../../../examples/sdl.toml");
    let mut options = Options::from_toml(text, Some(format)).unwrap();
    options.reflect = true;
    let output = alone(stage, resources, &options);
    assert_eq!(output.warnings, []);
    summary(&output)
}

/// The bindings are in the reverse of SDL's order, and one of each kind is unused.
#[test]
fn the_example_file_gives_sdl_s_order_in_graphics_stages() {
    let all = "-rw1@0,0 ro@0,1 rw2@0,2 -img1@0,3 img2@0,4 -tex1@0,5 tex2@0,6 -ubo1@0,7 ubo2@0,8";
    expect!["ro=t5,0 rw2=t6,0 img2=t3,0 tex2=t1,0 tex2_sampler=s1,0 ubo2=b1,1"]
        .assert_eq(&for_sdl("vertex", all, Format::Hlsl));
    expect!["ro=t5,2 rw2=t6,2 img2=t3,2 tex2=t1,2 tex2_sampler=s1,2 ubo2=b1,3"]
        .assert_eq(&for_sdl("fragment", all, Format::Hlsl));
    expect!["ro=buffer3,0 rw2=buffer4,0 img2=texture3,0 tex2_sampler=sampler1,0 tex2=texture1,0 ubo2=buffer1,0"]
        .assert_eq(&for_sdl("fragment", all, Format::Msl));
}

#[test]
fn the_example_file_gives_sdl_s_order_in_compute_shaders() {
    let all = "ro@0,0 roimg@0,1 -tex@0,2 rw@1,0 -img1@1,1 img2@1,2 -ubo1@2,0 ubo2@2,1 push";
    expect!["ro=t2,0 roimg=t1,0 rw=u2,1 img2=u1,1 ubo2=b1,2 push=b2,2"].assert_eq(&for_sdl(
        "compute",
        all,
        Format::Hlsl,
    ));
    expect![
        "ro=buffer3,0 roimg=texture1,0 rw=buffer4,0 img2=texture3,0 ubo2=buffer1,0 push=buffer2,0"
    ]
    .assert_eq(&for_sdl("compute", all, Format::Msl));
}

#[test]
fn in_sdl_s_compute_shaders_the_set_beats_the_qualifier() {
    let all = "-img@0,0 -rw1@0,1 ro1@0,2 roimg@1,0 ro2@1,1 rw2@1,2";
    let [hlsl, msl] = [Format::Hlsl, Format::Msl].map(|format| for_sdl("compute", all, format));
    assert_eq!(hlsl, "ro1=t2,0 roimg=u0,1 ro2=u1,1 rw2=u2,1");
    assert_eq!(
        msl,
        "ro1=buffer1,0 roimg=texture1,0 ro2=buffer2,0 rw2=buffer3,0"
    );
}

#[test]
fn what_is_written_does_not_become_read_only() {
    let slots = compute("rw1@0,0 ro@0,1 img@0,2", "infer-read-only");
    assert_eq!(slots, "rw1=u0,0 ro=t1,0 img=u2,0");
}

#[test]
fn a_later_setting_for_all_stages_beats_one_for_a_stage() {
    let slot = |settings| compute("ubo@0,0", settings);
    assert_eq!(slot("for-stage=frag:shift=b=1"), "ubo=b0,0");
    assert_eq!(slot("shift=b=2 for-stage=comp:shift=b=1"), "ubo=b1,0");
    assert_eq!(slot("for-stage=comp:shift=b=1 shift=b=2"), "ubo=b2,0");
}

/// The root signature, which must be the same in both stages and stand in their text.
fn root_signature(vertex: &str, fragment: &str, settings: &str) -> String {
    let outputs = linked(vertex, fragment, &format!("root-signature {settings}"));
    let [one, other] = outputs.map(|output| {
        let text = output.text().unwrap().replace("\"\n    \"", "");
        let signature = output.reflection.unwrap().hlsl.unwrap().root_signature;
        assert!(text.contains(signature.as_ref().unwrap()), "{text}");
        signature.unwrap()
    });
    assert_eq!(one, other);
    one.replace("), D", ")\nD").replace("), R", ")\nR")
}

#[test]
fn one_root_signature_serves_both_stages() {
    expect![[r#"
        RootFlags(ALLOW_INPUT_ASSEMBLER_INPUT_LAYOUT)
        RootConstants(num32BitConstants = 1, b0, space = 2)
        DescriptorTable(CBV(b0, space = 0), SRV(t1, space = 0, numDescriptors = 4))
        DescriptorTable(SRV(t0, space = 1), visibility = SHADER_VISIBILITY_PIXEL)
        DescriptorTable(SRV(t1, space = 1, numDescriptors = unbounded, flags = DESCRIPTORS_VOLATILE), visibility = SHADER_VISIBILITY_PIXEL)
        DescriptorTable(Sampler(s0, space = 1), visibility = SHADER_VISIBILITY_PIXEL)"#]]
    .assert_eq(&root_signature(
        "ubo@0,0 four@0,1 push",
        "ubo@0,0 tex@1,0 many@1,1 push",
        "",
    ));
}

#[test]
fn the_address_table_is_a_descriptor_table_of_the_root_signature() {
    let shader = "%main = @fragment func(%at:vec2<u32> [@location(0), @flat]):u32 [@location(0)] {
          $B1: {
            %1:ptr<physical, u32> = dereference<4> %at
            %2:u32 = load %1
            ret %2
          }
        }";
    let output = crate::translate(shader, "root-signature buffer-addresses=table").unwrap();
    let signature = output
        .reflection
        .unwrap()
        .hlsl
        .unwrap()
        .root_signature
        .unwrap();
    let table = "DescriptorTable(SRV(t0, space = 0, numDescriptors = unbounded";
    assert!(signature.contains(table), "{signature}");
}

#[test]
fn stages_that_disagree_on_a_register_get_their_own_parameters() {
    expect![[r#"
        RootFlags(ALLOW_INPUT_ASSEMBLER_INPUT_LAYOUT)
        DescriptorTable(CBV(b0, space = 0), visibility = SHADER_VISIBILITY_VERTEX)
        DescriptorTable(CBV(b0, space = 0), visibility = SHADER_VISIBILITY_PIXEL)"#]]
    .assert_eq(&root_signature("ubo1@0,0", "ubo2@0,1", "bindings=pack"));
    let shared = root_signature("ubo1@0,0", "ubo2@0,1", "bindings=pack share-slots");
    assert!(shared.ends_with("DescriptorTable(CBV(b0, space = 0), CBV(b1, space = 0))"));
}

fn warnings(resources: &str, settings: &str) -> Vec<&'static str> {
    let output = alone("compute", resources, &options(settings));
    output.warnings.iter().map(Warning::code).collect()
}

#[test]
fn a_rule_that_cannot_work_gets_a_warning() {
    assert_eq!(warnings("ubo@0,0", "bind=0,0=t:3"), ["unfit-mapping"]);
    assert_eq!(
        warnings("ubo@0,0", "bindings=pack shift=0,b=3"),
        ["unused-shift"]
    );
    assert_eq!(
        warnings("ubo@0,0", "format=msl shift=0,buffer=3"),
        ["unused-shift"]
    );
    assert_eq!(warnings("ubo@0,0", "rename=other=a"), ["unknown-resource"]);
    assert_eq!(warnings("ubo@0,0", "rename=ubo=register"), ["name-taken"]);
    let for_others = "bind=0,0=texture:3 bind=0,1=t:3 bind=1,0=s:2 shift=0,b=1";
    assert!(warnings("ubo@0,0 tex@1,0", for_others).is_empty());
}

#[test]
fn renamed_resources_keep_their_old_names_in_reflection() {
    for format in ["hlsl", "msl", "wgsl"] {
        let settings = format!("format={format} rename=ubo=tex rename=0,1=ubo");
        let output = alone("compute", "ubo@0,0 tex@0,1", &options(&settings));
        let resources = output.reflection.unwrap().resources.into_iter();
        let mut names: Vec<_> = resources
            .map(|one| format!("{}>{}", one.name, one.output_name.unwrap()))
            .collect();
        names.sort();
        assert_eq!(names, ["tex>ubo", "tex_sampler>ubo_sampler", "ubo>tex"]);
    }
}

#[test]
fn wgsl_keeps_its_samplers_off_declared_bindings() {
    let wgsl = |resources| compute(resources, "format=wgsl");
    assert_eq!(
        wgsl("tex@1,2"),
        "tex=descriptor2,1 tex_sampler=descriptor258,1"
    );
    assert_eq!(
        wgsl("tex@1,2 -ubo@1,258"),
        "tex=descriptor2,1 tex_sampler=descriptor259,1"
    );
}

#[test]
fn packed_wgsl_has_room_for_declared_samplers_and_elements() {
    let settings = "format=wgsl bindings=pack declared-slots=true";
    assert_eq!(
        compute("-tex1@0,0 four@0,1 tex2@0,2 ubo@1,0", settings),
        "four_1=descriptor2,0 tex2=descriptor5,0 tex2_sampler=descriptor8,0 ubo=descriptor6,0"
    );
    let settings = "format=wgsl bindings=pack share-slots=true";
    assert_eq!(
        places("tex1@0,0 push", "tex2@0,1 push", settings),
        [
            "tex1=descriptor0,0 tex1_sampler=descriptor3,0 push=descriptor2,0",
            "tex2=descriptor1,0 tex2_sampler=descriptor4,0 push=descriptor2,0"
        ]
    );
}
