//! Random compute shaders do on Mesa's OpenGL and OpenGL ES what they do on lavapipe.

use anyhow::{Context, Result};
use orchil::Format;
use orchil_core_ir::Scalar;
use orchil_interpreter::generate::{Config, Program};

use super::host::{self, Translation};
use super::job::Api;
use super::same_results;
use crate::binary::Binary;
use crate::catalog::Settings;
use crate::interpreted::{fill_scene, resource_of};
use crate::lavapipe::job::SubgroupSize;
use crate::runner::Bench;
use crate::scene::{self, Scene};
use crate::stage::Stage;
use crate::suites::{generator_config, given_constants};

fn config(api: Api) -> Config {
    let mut config = generator_config();
    config.subgroups = false;
    if api == Api::Es {
        config.scalars.retain(|it: &Scalar| it.bits() < 64);
    }
    config
}

pub(super) fn check(seed: u64, api: Api, bench: &Bench) -> Result<()> {
    let program = Program::from_seed(seed, &config(api));
    let inputs = &program.runs[0].inputs;
    let text = program.module.to_string();
    bench.save("module.ir", &text)?;

    let mut options = host::options(&toml::Table::new(), super::usual_version(api))?;
    for (id, value) in given_constants(&program.module, inputs) {
        options.set("constant", &format!("{id}={value}"))?;
    }
    let glsl = Translation::new(Stage::Compute, text.as_bytes(), &options)?;
    glsl.validate(bench)?;
    options.format = Format::Spirv;
    let original = [Binary::parse(
        &orchil::compile(text.as_bytes(), &options)?.code,
    )?];

    let settings = Settings {
        workgroups: inputs.workgroups,
        ..Settings::default()
    };
    let mut scene = Scene::new(&original, &settings)?;
    scene.subgroup_size = SubgroupSize::Four;
    fill_scene(&mut scene, inputs)?;
    let on_lavapipe = scene.job(&original, scene::Api::Vulkan)?;
    let expected = bench.tools.run_job(&on_lavapipe).context("the original")?;
    let job = same_results::job(&[glsl], &scene, &expected)?;
    let actual = bench.tools.run_on_opengl(api, scene.subgroup_size, &job)?;
    for (index, entry) in scene.entries.iter().enumerate() {
        let resource = resource_of(entry);
        if inputs.buffers.contains_key(&resource) {
            let [expected, actual] = [&expected, &actual].map(|it| &it.resources[index]);
            program.compare_buffer(resource, expected, actual)?;
        }
    }
    Ok(())
}
