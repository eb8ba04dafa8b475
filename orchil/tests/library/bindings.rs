use orchil::{BindingError, Error, Output, TransformError};

use crate::translate;

/// A resource: its name, which starts with its kind, and its set and binding.
struct Declared(&'static str, u32, u32);

/// A compute shader that uses the resources. Kinds: `ubo`, `ssbo` (read-only), `rw`, `tex`,
/// `four` (an array of images), `many` (an open one), `img` (a read-only storage image), `push`.
fn shader(resources: &[Declared]) -> String {
    const IMAGE: &str = "image<d2, f32, sampled>";
    let mut text = String::from("version 1\nstruct S {\n  x:u32 @offset(0)\n}\n");
    let mut body = String::new();
    for Declared(name, set, binding) in resources {
        let buffer = |ty: &str| {
            let space = ty.split(',').next().unwrap();
            let read =
                format!("%{name}_s:S.1 = load %{name}\n%{name}_x:u32 = access %{name}_s, 0u");
            (format!("{space}, S{}", &ty[space.len()..]), read)
        };
        let image = |ty: &str, length: Option<&str>| {
            let pointee = length.map_or(ty.into(), |length| format!("array<{ty}, {length}>"));
            let index = length.map_or("", |_| ", 1u");
            let read = format!(
                "%{name}_p:ptr<handle, {ty}> = access %{name}{index}
                 %{name}_i:{ty} = load %{name}_p
                 %{name}_s:vec2<u32> = image_size %{name}_i
                 %{name}_x:u32 = access %{name}_s, 0u"
            );
            (format!("handle, {pointee}"), read)
        };
        let (pointer, read) = match name.trim_end_matches(char::is_numeric) {
            "ubo" => buffer("uniform"),
            "ssbo" => buffer("storage, read"),
            "rw" => buffer("storage"),
            "push" => buffer("push_constant"),
            "tex" => image(IMAGE, None),
            "four" => image(IMAGE, Some("4")),
            "many" => image(IMAGE, Some("open")),
            _ => image("image<d2, f32, read, r32f>", None),
        };
        let place = format!("[@binding({set}, {binding})]");
        let place = if *name == "push" { "" } else { &place };
        text += &format!("%{name}:ptr<{pointer}> = var {place}\n");
        body += &format!("{read}\n%{name}_r:u32 = atomic<add, workgroup> %sum, %{name}_x\n");
    }
    let plain = "struct S.1 {\n  x:u32\n}\n%sum:ptr<workgroup, u32> = var\n";
    let head = "%main = @compute @workgroup_size(1, 1, 1) func():void";
    format!("{text}{plain}{head} {{\n$B1: {{\n{body}ret\n}}\n}}")
}

/// `name=class slot,space` for each resource that has a place.
pub(crate) fn summary(output: &Output) -> String {
    let resources = output.reflection.iter().flat_map(|one| &one.resources);
    let places = resources.filter_map(|resource| {
        let slot = resource.slot.as_ref()?;
        let (name, class) = (&resource.name, serde_json::to_value(slot.class).unwrap());
        Some(format!(
            "{name}={}{},{}",
            class.as_str()?,
            slot.index,
            slot.space
        ))
    });
    places.collect::<Vec<_>>().join(" ")
}

#[track_caller]
fn places(resources: &[Declared], settings: &str) -> String {
    let output = translate(shader(resources), settings);
    summary(&output.unwrap_or_else(|error| panic!("{error}")))
}

#[track_caller]
fn refusal(resources: &[Declared], settings: &str) -> BindingError {
    match translate(shader(resources), settings) {
        Err(Error::Transform(TransformError::Binding(error))) => error,
        other => panic!("{other:?}"),
    }
}

const MIXED: &[Declared] = &[
    Declared("ubo", 0, 3),
    Declared("ssbo", 0, 5),
    Declared("tex", 1, 2),
    Declared("rw", 1, 7),
    Declared("push", 0, 0),
];

#[test]
fn registers_follow_bindings_and_push_constants_take_the_next_space() {
    let expected = "ubo=b3,0 ssbo=t5,0 tex=t2,1 rw=u7,1 push=b0,2";
    assert_eq!(places(MIXED, ""), expected);
}

#[test]
fn the_source_declares_the_registers_that_reflection_reports() {
    let output = translate(shader(MIXED), "bind=1,2=4,9 push-constant-binding=6,1").unwrap();
    for declaration in ["tex : register(t9, space4)", "push : register(b1, space6)"] {
        assert!(
            output.text().unwrap().contains(declaration),
            "{declaration}"
        );
    }
}

#[test]
fn a_shift_for_one_set_beats_one_for_all_and_a_mapping_beats_both() {
    let settings = "shift=1,t=20 shift=t=10 shift=u=30 bind=1,7=u:0";
    let expected = "ubo=b3,0 ssbo=t15,0 tex=t22,1 rw=u0,0 push=b0,2";
    assert_eq!(places(MIXED, settings), expected);
}

#[test]
fn a_mapping_for_another_class_has_no_effect() {
    assert_eq!(places(MIXED, "bind=1,2=texture:9"), places(MIXED, ""));
}

#[test]
fn packing_starts_at_the_shift_and_steps_over_mapped_slots() {
    let settings = "bindings=pack shift=t=4 push-constant-binding=0,0";
    let expected = "ubo=b1,0 ssbo=t4,0 tex=t5,0 rw=u0,0 push=b0,0";
    assert_eq!(places(MIXED, settings), expected);
}

#[test]
fn open_arrays_are_packed_last() {
    let resources = [
        Declared("many1", 0, 0),
        Declared("many2", 0, 1),
        Declared("four", 0, 2),
    ];
    assert_eq!(
        places(&resources, "bindings=pack"),
        "many1=t4,0 many2=t0,1 four=t0,0"
    );
}

#[test]
fn a_resource_in_the_way_of_an_array_or_alias_moves_with_a_warning() {
    let resources = [
        Declared("tex1", 0, 3),
        Declared("tex2", 0, 3),
        Declared("four", 0, 0),
        Declared("tex3", 0, 4),
    ];
    let output = translate(shader(&resources), "").unwrap();
    assert_eq!(
        summary(&output),
        "four=t0,0 tex1=t3,100 tex2=t3,200 tex3=t4,0"
    );
    let expected =
        "`tex1` (set 0, binding 3) would overlap `four`, so it takes t slot 3 in space 100";
    assert_eq!(output.warnings[0].to_string(), expected);
    let moved = &output.reflection.unwrap().resources[1];
    assert_eq!(moved.displaced_by.as_deref(), Some("four"));
}

#[test]
fn storage_buffers_at_one_binding_share_a_register_and_a_name() {
    let resources = [
        Declared("ssbo", 0, 4),
        Declared("rw", 0, 4),
        Declared("rw1", 0, 5),
    ];
    let output = translate(shader(&resources), "bindings=pack").unwrap();
    assert_eq!(summary(&output), "ssbo=u0,0 rw=u0,0 rw1=u1,0");
    assert!(output.warnings.is_empty(), "{:?}", output.warnings);
    let alias = &output.reflection.unwrap().resources[1];
    assert_eq!(alias.output_name.as_deref(), Some("ssbo"));
}

#[test]
fn a_structured_buffer_reports_its_stride_and_one_without_the_mark_warns() {
    let shader = |mark: &str| {
        format!(
            "version 1
             struct \"type.RWStructuredBuffer.uint\" {{
               at:array<u32, open, stride(8)> @offset(0)
             }}
             %words:ptr<storage, \"type.RWStructuredBuffer.uint\"> = var [@binding(0, 0){mark}]
             %main = @compute @workgroup_size(1, 1, 1) func():void {{
               $B1: {{
                 %1:ptr<storage, u32> = access %words, 0u, 3u
                 store %1, 7u
                 ret
               }}
             }}"
        )
    };
    let stride = |output: &Output| {
        let details = &output.reflection.as_ref()?.resources[0].details;
        details.get("structure_stride")?.as_number()
    };
    let marked = translate(shader(", @structured"), "structured-buffers=true").unwrap();
    assert_eq!((stride(&marked), marked.warnings.len()), (Some(8), 0));
    let unmarked = translate(shader(""), "structured-buffers=true").unwrap();
    assert_eq!(stride(&unmarked), None);
    assert_eq!(unmarked.warnings[0].code(), "unmarked-structured-buffer");
}

#[test]
fn a_resource_that_moves_avoids_a_real_set_100() {
    let resources = [
        Declared("many", 0, 0),
        Declared("tex1", 0, 9),
        Declared("tex2", 100, 9),
    ];
    assert_eq!(places(&resources, ""), "many=t0,0 tex1=t9,200 tex2=t9,100");
}

#[test]
fn a_clash_of_the_user_s_making_names_both_resources() {
    for (settings, names) in [
        (
            "push-constant-binding=0,3",
            ["`push` (push constants)", "`ubo` (set 0, binding 3)"],
        ),
        (
            "bind=1,2=0,5",
            ["`tex` (set 1, binding 2)", "`ssbo` (set 0, binding 5)"],
        ),
        ("format=spirv bind=0,3=0,5", ["`ubo`", "`ssbo`"]),
        ("format=msl bind=0,3=2 bind=1,7=2", ["`ubo`", "`rw`"]),
    ] {
        let message = refusal(MIXED, settings).to_string();
        assert!(names.iter().all(|name| message.contains(name)), "{message}");
    }
}

#[test]
fn shader_model_5_0_has_no_spaces_to_move_to() {
    let resources = [
        Declared("ubo1", 0, 0),
        Declared("ubo2", 1, 0),
        Declared("push", 0, 0),
    ];
    let clash = refusal(&resources, "shader-model=5.0");
    assert!(matches!(
        clash,
        BindingError::Clash {
            slot: 0,
            space: None,
            ..
        }
    ));
    let shifted = places(&resources, "shader-model=5.0 shift=1,b=2");
    assert_eq!(shifted, "ubo1=b0,0 ubo2=b2,0 push=b1,0");
}

#[test]
fn slots_end_where_the_target_s_do() {
    for (settings, last) in [
        ("shader-model=5.0 shift=b=11", 14),
        ("format=msl shift=buffer=28", 31),
        ("shift=t=4294967295", 4_294_967_300),
    ] {
        let error = refusal(MIXED, settings);
        assert!(
            matches!(error, BindingError::OutOfSlots { slot, .. } if slot == last),
            "{error}"
        );
    }
}

#[test]
fn read_only_storage_can_change_its_class() {
    let resources = [Declared("ssbo", 0, 0), Declared("img", 0, 1)];
    assert_eq!(places(&resources, ""), "ssbo=t0,0 img=u1,0");
    let swapped = places(&resources, "storage-buffers-as-uav read-only-images-as-srv");
    assert_eq!(swapped, "ssbo=u0,0 img=t1,0");
}

#[test]
fn metal_packs_each_class_and_aliased_buffers_share_a_slot() {
    let resources = [
        Declared("four", 0, 1),
        Declared("rw1", 0, 4),
        Declared("rw2", 0, 4),
        Declared("tex", 2, 0),
        Declared("push", 0, 0),
    ];
    let expected = "four=texture0,0 rw1=buffer0,0 rw2=buffer0,0 tex=texture4,0 push=buffer1,0";
    assert_eq!(places(&resources, "format=msl"), expected);
}

#[test]
fn spirv_output_really_has_its_new_bindings() {
    let moved = translate(
        shader(MIXED),
        "format=spirv bind=0,5=3,1 shift=1,descriptor=8",
    )
    .unwrap();
    let read_back = summary(&translate(moved.code, "").unwrap());
    assert_eq!(read_back, "ubo=b3,0 tex=t10,1 rw=u15,1 ssbo=t1,3 push=b0,4");
}
