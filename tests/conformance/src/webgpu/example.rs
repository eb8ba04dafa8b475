//! `examples/lit` draws the same image.

use std::fs;

use anyhow::Result;
use orchil::Binding;

use super::request::compare;
use super::translate;
use crate::binary::{Binary, bytes_of};
use crate::catalog::Settings;
use crate::runner::Bench;
use crate::scene::{Api, PUSH_CONSTANTS, Scene};

const EXAMPLE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/lit");

/// The columns of a projection that shows all of the scene's vertices, and the eye.
const CAMERA: [[f32; 4]; 5] = [
    [0.25, 0.0, 0.0, 0.0],
    [0.0, 0.25, 0.0, 0.0],
    [0.0, 0.0, 0.05, 0.05],
    [0.0, 0.0, 0.5, 1.0],
    [0.0, 1.0, -9.0, 0.0],
];
const MODEL: [[f32; 4]; 4] = [
    [0.8, 0.6, 0.0, 0.0],
    [-0.6, 0.8, 0.0, 0.0],
    [0.0, 0.0, 1.0, 0.0],
    [0.1, -0.2, 0.3, 1.0],
];

pub(super) fn check(bench: &Bench) -> Result<()> {
    let read = |stage| Binary::parse(&fs::read(format!("{EXAMPLE}.{stage}.spv"))?);
    let originals = [read("vert")?, read("frag")?];
    let settings = Settings {
        vertices: 24,
        ..Settings::default()
    };
    let bytes = |rows: &[[f32; 4]]| bytes_of(rows.as_flattened().iter().map(|it| it.to_bits()));
    let mut scene = Scene::new(&originals, &settings)?;
    scene.set_buffer(Binding::new(0, 0), 0, bytes(&CAMERA));
    scene.set_buffer(PUSH_CONSTANTS, 0, bytes(&MODEL));
    let expected = bench.tools.run_job(&scene.job(&originals, Api::Vulkan)?)?;
    scene.ensure_effect(&expected)?;
    let stages = translate(&originals, &[], &toml::Table::new())?;
    compare(bench, &stages, &scene, &expected)
}
