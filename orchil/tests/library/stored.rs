//! Files that a release wrote open whole today.
//!
//! Each folder of `stored/` is named after the commit whose command wrote its files. They are never
//! updated.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use orchil::reflection::Reflection;
use orchil::{
    Binding, DepthRange, Format, MslPlatform, MslVersion, Options, Primitive, ShaderModel, Spacing,
    SpirvVersion, Stage, Winding,
};
use serde_json::Value;

const STORED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/library/stored");

/// The path and text of each stored file with this extension.
fn stored(extension: &str) -> Vec<(PathBuf, String)> {
    let files: Vec<_> = (walkdir::WalkDir::new(STORED).into_iter())
        .map(|entry| entry.unwrap().into_path())
        .filter(|path| path.extension().is_some_and(|it| it == extension))
        .map(|path| (path.clone(), fs::read_to_string(path).unwrap()))
        .collect();
    assert!(!files.is_empty());
    files
}

fn first_release(name: &str) -> String {
    fs::read_to_string(Path::new(STORED).join("4bc2209").join(name)).unwrap()
}

fn first_options(format: Format) -> Options {
    Options::from_toml(&first_release("orchil.toml"), Some(format)).unwrap()
}

/// Every key of `old` has the same value in `new`, at any depth.
fn assert_kept(old: &Value, new: &Value, path: &str) {
    match (old, new) {
        (Value::Object(old), _) => {
            for (key, value) in old {
                let kept = new
                    .get(key)
                    .unwrap_or_else(|| panic!("{path}.{key} is gone"));
                assert_kept(value, kept, &format!("{path}.{key}"));
            }
        }
        (Value::Array(old), Value::Array(new)) if old.len() == new.len() => {
            for (index, (old, new)) in old.iter().zip(new).enumerate() {
                assert_kept(old, new, &format!("{path}[{index}]"));
            }
        }
        _ => assert_eq!(old, new, "{path}"),
    }
}

fn assert_describes(stored: &str, reflection: &Reflection, name: &str) {
    let [old, new] = [stored, &reflection.to_json()].map(|it| serde_json::from_str(it).unwrap());
    assert_kept(&old, &new, name);
}

#[test]
fn ir_text_prints_as_it_was_stored() {
    let dialects = [
        &orchil_spirv_reader_lower::DIALECT,
        &orchil_hlsl_writer_raise::DIALECT,
        &orchil_msl_writer_raise::DIALECT,
    ];
    for (path, text) in stored("ir").into_iter().chain(stored("raised")) {
        let module = orchil_core_ir::parse(&text, &dialects).unwrap();
        assert_eq!(module.to_string(), text, "{}", path.display());
    }
}

#[test]
fn ir_text_still_translates() {
    for (path, text) in stored("ir") {
        if let Err(error) = crate::translate(text, "format=spirv") {
            panic!("{}: {error}", path.display());
        }
    }
}

#[test]
fn reflection_loads_without_losing_a_key() {
    for (path, text) in stored("json") {
        let loaded = serde_json::from_str(&text).unwrap();
        assert_describes(&text, &loaded, &path.to_string_lossy());
    }
}

#[test]
fn the_same_options_give_the_same_reflection() {
    for format in [Format::Hlsl, Format::Msl, Format::Spirv] {
        let mut options = first_options(format);
        options.reflect = true;
        let output = orchil::compile(first_release("lit.frag.ir").as_bytes(), &options).unwrap();
        let name = format!("lit.frag.{}.json", format.name());
        assert_describes(&first_release(&name), &output.reflection.unwrap(), &name);
    }
}

#[test]
fn shared_keys_keep_their_meaning() {
    let options = first_options(Format::Ir);
    assert_eq!(options.entry.as_deref(), Some("main"));
    assert_eq!(options.stage, Some(Stage::Fragment));
    let (io, bindings) = (options.io, options.bindings);
    assert!(io.flip_y && io.remap_depth && io.point_size && io.add_position_input);
    assert_eq!(io.fixed_sample_mask, 7);
    let (min, max) = (0.25, 0.75);
    assert_eq!(io.depth_clamp, Some(DepthRange { min, max }));
    assert_eq!(io.kept_locations, Some(BTreeSet::from([0, 2, 3])));
    let added = [
        bindings.push_constants,
        bindings.workgroup_count,
        bindings.draw_parameters,
        bindings.buffer_sizes,
        bindings.shader_record,
    ];
    assert_eq!(
        added,
        [0, 1, 2, 3, 4].map(|binding| Some(Binding { set: 2, binding }))
    );
}

#[test]
fn keys_of_each_format_keep_their_meaning() {
    let hlsl = first_options(Format::Hlsl).hlsl;
    assert_eq!(hlsl.shader_model, ShaderModel::V6_2);
    assert!(hlsl.storage_buffers_as_uav && hlsl.read_only_images_as_srv);
    let stage = hlsl.stage;
    assert!(stage.vertex_semantics.values().eq(["POSITION", "NORMAL"]));
    assert!(stage.add_base_indices && stage.point_mode);
    assert_eq!(stage.domain, Some(Primitive::Quads));
    assert_eq!(stage.spacing, Some(Spacing::FractionalOdd));
    assert_eq!(stage.winding, Some(Winding::Clockwise));
    assert_eq!(
        (stage.input_patch_size, stage.output_patch_size),
        (Some(4), Some(16))
    );

    let msl = first_options(Format::Msl).msl;
    assert_eq!(
        (msl.version, msl.platform),
        (MslVersion::V2_4, MslPlatform::Ios)
    );
    assert!(msl.framebuffer_fetch);
    assert_eq!(msl.unbounded_array_length, Some(12));

    let spirv = first_options(Format::Spirv).spirv;
    assert_eq!(spirv.version, Some(SpirvVersion::V1_3));
    assert!(spirv.widen_16_bit_io);
}
