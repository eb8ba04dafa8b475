//! Which sets become Metal's argument buffers, and how they are laid out.

use orchil::reflection::{Argument, ArgumentBuffer};
use orchil::{Output, Warning};

use crate::layouts::{alone, linked, shader};
use crate::options;

fn buffers(output: &Output) -> &[ArgumentBuffer] {
    let reflection = output.reflection.as_ref().unwrap();
    &reflection.msl.as_ref().unwrap().argument_buffers
}

/// Each buffer as `SET@SLOT`, followed by its members as `NAME=OFFSET`, with any stride.
fn layout(output: &Output) -> String {
    let member = |it: &Argument| match it.count {
        Some(_) => format!(" {}={}", it.name, it.offset),
        None => format!(" {}={}+{}i", it.name, it.offset, it.stride),
    };
    let buffer = |it: &ArgumentBuffer| {
        let members: String = it.members.iter().map(member).collect();
        format!("{}@{}{members}", it.set, it.slot)
    };
    Vec::from_iter(buffers(output).iter().map(buffer)).join("; ")
}

/// Each resource as `NAME=SLOT`, or as `NAME=CONTAINER.ID`.
fn slots(output: &Output) -> String {
    let resources = &output.reflection.as_ref().unwrap().resources;
    let places = resources.iter().map(|resource| {
        let slot = resource.slot.as_ref().unwrap();
        let container = slot.container.map_or(String::new(), |it| format!("{it}."));
        format!("{}={container}{}", resource.name, slot.index)
    });
    Vec::from_iter(places).join(" ")
}

fn warnings(output: &Output) -> Vec<&'static str> {
    let code = |warning: &Warning| match warning {
        Warning::Backend(warning) => warning.code,
        other => panic!("{other}"),
    };
    output.warnings.iter().map(code).collect()
}

fn compute(resources: &str, settings: &str) -> Output {
    alone(
        "compute",
        resources,
        &options(&format!("format=msl {settings}")),
    )
}

fn refusal(resources: &str, settings: &str) -> String {
    let options = options(&format!("format=msl {settings}"));
    shader("compute", resources)
        .compile(&options)
        .unwrap_err()
        .to_string()
}

#[test]
fn unused_declarations_keep_their_place() {
    let output = compute("-ubo@0,0 tex@0,2 -four@0,1 rw@0,7 push", "argument-buffers");
    assert_eq!(
        layout(&output),
        "0@0 ubo=0 four=8 tex=40 tex=48 rw=56 buffer_sizes=64"
    );
    let used = buffers(&output)[0].members.iter().map(|it| it.used);
    assert!(used.eq([false, false, true, true, true, false]));
    assert_eq!(slots(&output), "tex_sampler=0.6 tex=0.5 rw=0.7 push=1");
}

#[test]
fn linked_stages_share_one_layout() {
    let stages = linked("ubo@1,3", "tex@1,0 ubo2@1,4", "format=msl argument-buffers");
    assert_eq!(
        stages.each_ref().map(layout),
        ["1@1 tex=0 tex=8 ubo=16 ubo2=24"; 2]
    );
}

#[test]
fn sets_are_chosen_one_by_one_and_other_buffers_go_around_them() {
    let resources = "ubo@0,0 ubo1@0,1 ubo2@1,0 ubo3@2,0";
    let output = compute(resources, "argument-buffer=1 argument-buffer=2=0");
    assert_eq!(slots(&output), "ubo=2 ubo1=3 ubo2=1.0 ubo3=0.0");
    let clash = refusal(resources, "argument-buffer=1=4 argument-buffer=2=4");
    assert!(clash.contains("a buffer slot of its own"), "{clash}");
}

#[test]
fn arrays_without_a_length_come_last_and_interleave() {
    let output = compute("many@1,0 many2@1,1 ubo@1,2 ubo2@0,0", "");
    assert_eq!(layout(&output), "1@1 ubo=0 many=8+16i many2=16+16i");
    assert_eq!(warnings(&output), ["argument-buffer"]);
    assert!(compute("many@1,0", "argument-buffer=1").warnings.is_empty());
    assert_eq!(layout(&compute("many@1,0", "unbounded-array-length=8")), "");
}

#[test]
fn the_set_with_too_many_samplers_becomes_one() {
    let with = |count| {
        let samplers = (0..count).map(|index| format!("tex{index}@1,{index} "));
        compute(&(String::from_iter(samplers) + "tex@0,0"), "")
    };
    assert!(buffers(&with(15)).is_empty());
    assert!(buffers(&with(16)).iter().map(|it| it.set).eq([1]));
}

#[test]
fn tier_1_leaves_storage_images_at_slots_and_needs_lengths() {
    let settings = "argument-buffers argument-buffer-tier=1";
    assert_eq!(
        slots(&compute("ubo@0,0 img@0,1", settings)),
        "ubo=0.0 img=0"
    );
    assert!(refusal("many@0,0", settings).contains("tier 2"));
    let samplers = String::from_iter((0..17).map(|index| format!("tex{index}@0,{index} ")));
    assert_eq!(
        warnings(&compute(&samplers, settings)),
        ["argument-buffer-tier"]
    );
}

#[test]
fn dynamic_offsets_are_numbered_as_in_vulkan() {
    let settings = "argument-buffers dynamic-buffer=1,0 dynamic-buffer=0,1";
    let output = compute("ubo@0,0 -ubo1@0,1 ubo2@1,0", settings);
    let members = buffers(&output).iter().flat_map(|it| &it.members);
    assert!(
        members
            .map(|it| it.dynamic_offset)
            .eq([None, Some(0), Some(1)])
    );
    assert_eq!(slots(&output), "ubo=0.0 ubo2=1.0 dynamic_offsets=2");
    assert!(refusal("ubo@0,0", "dynamic-buffer=0,0").contains("in no argument buffer"));
    assert!(refusal("tex@0,1", settings).contains("must be a buffer"));
}

#[test]
fn a_mapping_into_one_gets_a_warning() {
    let output = compute("ubo@0,0", "argument-buffers bind=0,0=5");
    assert_eq!(warnings(&output), ["mapping-into-argument-buffer"]);
}
