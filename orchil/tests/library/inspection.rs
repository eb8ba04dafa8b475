//! What a shader declares: in an inspection, and alike in the reflection of every format.

use expect_test::expect;
use orchil::reflection::{Inspection, Memory, Modes, Reflection, Resource, ResourceKind, Varying};
use orchil::{ErrorKind, Primitive, Shader};

use crate::{options, translate};

const DECLARED: &str = include_str!("shaders/declared.ir");
const FORMATS: [&str; 4] = ["hlsl", "msl", "spirv", "ir"];

fn inspect(shader: &str, settings: &str) -> Inspection {
    let shader = Shader::read(shader.as_bytes()).unwrap();
    shader.inspect(&options(settings)).unwrap()
}

fn reflect(shader: &str, settings: &str) -> Reflection {
    translate(shader, settings).unwrap().reflection.unwrap()
}

/// What no format may change.
fn facts(resource: &Resource) -> String {
    let Resource {
        name,
        kind,
        declared_access,
        actual_access,
        ..
    } = resource;
    let mut facts = format!("{name} {kind:?} {declared_access:?} {actual_access:?}");
    if resource.image.as_ref().is_some_and(|image| image.depth) {
        facts += " depth";
    }
    if let Some(index) = resource.input_attachment_index {
        facts += &format!(" attachment {index}");
    }
    facts + if resource.used { "\n" } else { " unused\n" }
}

#[test]
fn every_resource_is_listed_with_what_the_entry_point_does_to_it() {
    let inspection = inspect(DECLARED, "");
    let [paint, fill] = &inspection.entry_points[..] else {
        panic!("{inspection:?}");
    };
    expect![[r#"
        shadow CombinedImageSampler Some(Read) Some(Read) depth
        depths SampledImage Some(Read) Some(Read) depth
        comparer ComparisonSampler Some(Read) Some(Read)
        normals InputAttachment Some(Read) Some(Read) attachment 2
        lights StorageBuffer Some(ReadWrite) Some(Read)
        picked StorageImage Some(ReadWrite) Some(Write)
        results StorageBuffer Some(Write) None unused
        spare UniformBuffer Some(Read) None unused
        push UniformBuffer Some(Read) None unused
    "#]]
    .assert_eq(&paint.resources.iter().map(facts).collect::<String>());
    let used: String = fill
        .resources
        .iter()
        .filter(|it| it.used)
        .map(facts)
        .collect();
    assert_eq!(used, "results StorageBuffer Some(Write) Some(Write)\n");
    assert_eq!(
        inspection.structs[paint.resources[7].layout.unwrap()].size,
        4
    );
    assert_eq!(
        serde_json::from_str::<Inspection>(&inspection.to_json()).unwrap(),
        inspection
    );
}

#[test]
fn every_format_tells_the_same_of_resources() {
    let declared = inspect(DECLARED, "entry=paint")
        .entry_points
        .remove(0)
        .resources;
    let more = ["msl framebuffer-fetch", "hlsl infer-read-only"];
    for format in FORMATS.into_iter().chain(more) {
        let reflected = reflect(DECLARED, &format!("entry=paint format={format}")).resources;
        for resource in &declared[1..6] {
            let same = reflected.iter().find(|it| it.original == resource.original);
            assert_eq!(same.map(facts), Some(facts(resource)), "{format}");
        }
        for part in reflected
            .iter()
            .filter(|it| it.original == declared[0].original)
        {
            let is_depth = part.image.as_ref().is_some_and(|image| image.depth);
            assert!(
                is_depth || part.kind == ResourceKind::ComparisonSampler,
                "{format}"
            );
        }
    }
}

#[test]
fn every_format_tells_blend_sources_semantics_and_modes() {
    for format in FORMATS {
        let reflection = reflect(DECLARED, &format!("entry=paint format={format}"));
        assert!(reflection.modes.early_fragment_tests);
        assert_eq!(
            reflection.inputs[0].declared_semantic.as_deref(),
            Some("UV3")
        );
        let outputs = reflection.outputs.iter();
        let sources: Vec<_> = outputs.map(|it| (&*it.name, it.blend_source)).collect();
        assert_eq!(sources, [("first", Some(0)), ("second", Some(1))]);
        if format == "hlsl" {
            assert_eq!(
                reflection.outputs[1].semantic.as_deref(),
                Some("SV_Target1")
            );
        }
    }
}

#[test]
fn constants_are_tied_to_the_workgroup_size_and_memory() {
    let inspection = inspect(DECLARED, "entry=fill constant=7=16");
    let fill = &inspection.entry_points[0];
    assert_eq!(fill.workgroup_size, Some([16, 4, 1]));
    assert_eq!(fill.workgroup_size_ids, [Some(7), None, None]);
    assert_eq!(fill.memory.workgroup, 64);
    let constants = inspection.constants.iter();
    let constants: Vec<_> = constants
        .map(|it| (it.sizes_workgroup, it.value.as_deref()))
        .collect();
    assert_eq!(constants, [(true, Some("16")), (true, None), (false, None)]);

    for format in ["hlsl", "spirv", "ir"] {
        let reflection = reflect(DECLARED, &format!("entry=fill format={format}"));
        assert_eq!(reflection.workgroup_size_ids, fill.workgroup_size_ids);
        assert_eq!(reflection.memory.workgroup, 32, "{format}");
    }
}

#[test]
fn defaults_that_make_no_shader_leave_sizes_open() {
    let shader = DECLARED.replace("override 8u", "override 0u");
    assert!(translate(&shader, "entry=fill").is_err());
    let fill = inspect(&shader, "entry=fill").entry_points.remove(0);
    assert_eq!(
        (fill.workgroup_size, fill.workgroup_size_ids[0]),
        (None, Some(7))
    );
}

#[test]
fn inputs_and_outputs_that_no_code_touches_are_listed() {
    let shader = "version 1
        %skipped:ptr<in, mat2x2<f32>> = var [@location(0)]
        %place:ptr<in, vec4<f32>> = var [@location(2)]
        %position:ptr<out, vec4<f32>> = var [@position]
        %blank:ptr<out, f32> = var [@location(0)]
        %main = @vertex func():void {
          $B1: {
            %idle:f32 = load %blank
            %1:vec4<f32> = load %place
            store %position, %1
            ret
          }
        }";
    let main = inspect(shader, "").entry_points.remove(0);
    let uses = |all: &[Varying]| {
        all.iter()
            .map(|it| (it.location, it.used))
            .collect::<Vec<_>>()
    };
    assert_eq!(
        uses(&main.inputs),
        [(Some(0), false), (Some(1), false), (Some(2), true)]
    );
    assert_eq!(uses(&main.outputs), [(Some(0), false), (None, true)]);
}

/// Those of an inspection, which SPIR-V's reflection must repeat.
fn execution(shader: &str) -> (Modes, Memory) {
    let (entry, reflection) = (
        inspect(shader, "").entry_points.remove(0),
        reflect(shader, "format=spirv"),
    );
    assert_eq!(
        (&entry.modes, entry.memory),
        (&reflection.modes, reflection.memory)
    );
    (entry.modes, entry.memory)
}

#[test]
fn the_modes_and_payloads_of_other_stages_are_told() {
    let (geometry, _) = execution(include_str!("stored/4bc2209/geometry_sprites.geom.ir"));
    assert_eq!(geometry.output_primitive, Some(Primitive::TriangleStrip));
    let (mesh, _) = execution(include_str!(
        "stored/4bc2209/mesh_primitive_outputs.mesh.ir"
    ));
    assert!(mesh.output_vertices.is_some() && mesh.output_primitives.is_some());

    let (_, hit) = execution(
        "version 1
        struct Payload {
          colour:vec3<f32>
          bounces:u32
          distance:f32
        }
        %payload:ptr<incoming_ray_payload, Payload> = var
        %weights:ptr<hit_attribute, vec2<f32>> = var
        %main = @closest_hit func():void {
          $B1: {
            store %payload, Payload()
            ret
          }
        }",
    );
    assert_eq!(
        (hit.ray_payload, hit.hit_attributes, hit.callable_data),
        (20, 8, 0)
    );
}

#[test]
fn a_shader_that_a_writer_refuses_is_inspected() {
    let shader = include_str!("stored/4bc2209/geometry_sprites.geom.ir");
    assert!(translate(shader, "format=msl").is_err());
    assert_eq!(inspect(shader, "format=msl").entry_points.len(), 1);
}

#[test]
fn what_cannot_be_inspected_is_refused() {
    let kind = |shader: &str, settings| {
        let shader = Shader::read(shader.as_bytes()).unwrap();
        shader.inspect(&options(settings)).unwrap_err().kind()
    };
    assert_eq!(kind(DECLARED, "stage=vert"), ErrorKind::EntryPoint);
    assert_eq!(kind(DECLARED, "constant=7=true"), ErrorKind::InvalidOption);
    let entry = |n| {
        format!("%s{n}:ptr<handle, sampler> = var [@binding(0, {n})]\n")
            + &format!("%f{n} = @fragment func():void {{\n$B1: {{\nret\n}}\n}}\n")
    };
    assert_eq!(
        kind(&(0..1000).map(entry).collect::<String>(), ""),
        ErrorKind::Limit
    );
}
