//! The suite `webgl`: output for 300es compiles and links in Chromium, and `examples/lit` draws there.
//!
//! A browser takes seconds to start, so each case gives it many programs.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use orchil::{Binding, GlslVersion};
use serde_bytes::ByteBuf;

use super::host::{self, Translation};
use super::job::{Api, Job};
use super::pairs::{self, Named};
use super::same_results::{self, Expectation};
use crate::arguments::Arguments;
use crate::binary::{Binary, bytes_of};
use crate::catalog::Settings;
use crate::lavapipe::job::{Geometry, Vertices, Work};
use crate::runner::{Bench, Case};
use crate::scene::{self, PUSH_CONSTANTS, Scene};

const VERSION: GlslVersion = GlslVersion::ES_300;
const SCRIPT: &str = include_str!("../../webgl/page.js");
const EXAMPLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples");

/// A browser without a window, a GPU or a network. It opens only our own page, so it needs no
/// sandbox, which a container cannot give it.
const FLAGS: [&str; 9] = [
    "--headless",
    "--no-sandbox",
    "--use-angle=swiftshader",
    "--enable-unsafe-swiftshader",
    "--disable-gpu-watchdog",
    "--disable-background-networking",
    "--disable-component-update",
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--dump-dom",
];

/// The first colour target, which is empty if nothing was drawn, or why the job failed.
type Answer = Result<ByteBuf, String>;

pub(crate) fn cases(arguments: &Arguments) -> Result<Vec<Case>> {
    let mut cases = vec![Case::new("lit", draw_lit), Case::new("features", link_ours)];
    let pairs = pairs::load(arguments, VERSION)?;
    if !pairs.is_empty() {
        let name = format!("{}-pairs", pairs.len());
        cases.push(Case::new(name, move |bench| link_all(bench, &pairs)));
    }
    Ok(cases)
}

fn ask_browser(bench: &Bench, jobs: &[&Job]) -> Result<Vec<Answer>> {
    const ANSWERS: &str = r#"<script id="answers" type="application/json">"#;
    let jobs = serde_json::to_string(jobs)?.replace('<', "\\u003c");
    let page = format!(
        r#"<script id="jobs" type="application/json">{jobs}</script>{ANSWERS}</script><script>{SCRIPT}</script>"#
    );
    let profile = tempfile::tempdir()?;
    let mut chromium = Command::new("chromium");
    chromium
        .args(FLAGS)
        .arg(format!("--user-data-dir={}", profile.path().display()))
        .arg(std::path::absolute(bench.save("page.html", page)?)?);
    let page = String::from_utf8(crate::tools::run(&mut chromium)?)?;
    let answers = page.split_once(ANSWERS).map(|(_, rest)| rest);
    let (answers, _) = (answers.and_then(|rest| rest.split_once("</script>")))
        .context("Chromium did not show the page")?;
    serde_json::from_str(answers).context("the page gave no answers")
}

fn link_all(bench: &Bench, programs: &[Named]) -> Result<()> {
    let jobs: Vec<_> = programs.iter().map(|program| &program.job).collect();
    let answers = ask_browser(bench, &jobs)?;
    ensure!(answers.len() == jobs.len(), "the page skipped programs");
    let failure = |(program, answer): (&Named, Answer)| {
        Some(format!("\n{}: {}", program.name, answer.err()?.trim_end()))
    };
    let failures: String = programs.iter().zip(answers).filter_map(failure).collect();
    ensure!(failures.is_empty(), "{failures}");
    Ok(())
}

/// Links each of our pipelines for which reflection says that 300es is enough.
fn link_ours(bench: &Bench) -> Result<()> {
    let mut programs = Vec::new();
    for pipeline in super::pipelines()? {
        let settings = &pipeline.sources.settings;
        if Expectation::of(pipeline, Api::Es).is_refused() || settings.webgl_lacks.is_some() {
            continue;
        }
        let inputs = pipeline.inputs(bench)?;
        let translate = |version| same_results::translate(pipeline, bench, inputs, version);
        if same_results::lowest_version(&translate(GlslVersion::ES_320)?)? == VERSION {
            programs.push(Named {
                name: pipeline.sources.name.clone(),
                job: host::link(&translate(VERSION)?),
            });
        }
    }
    ensure!(!programs.is_empty(), "no pipeline fits {VERSION}");
    link_all(bench, &programs)
}

fn draw_lit(bench: &Bench) -> Result<()> {
    let read = |name| Binary::parse(&fs::read(Path::new(EXAMPLES).join(name))?);
    let originals = [read("lit.vert.spv")?, read("lit.frag.spv")?];
    let scene = lit_scene(&originals)?;
    let expected = (bench.tools).run_job(&scene.job(&originals, scene::Api::Vulkan)?)?;
    scene.ensure_effect(&expected)?;

    let mut options = host::options(&toml::Table::new(), VERSION)?;
    options.set("expand-depth", "true")?;
    let translate = |it: &Binary| Translation::new(it.stage, &it.bytes(), &options);
    let stages: Vec<_> = originals.iter().map(translate).collect::<Result<_>>()?;
    let job = same_results::job(&stages, &scene, &expected)?;
    let answer = ask_browser(bench, &[&job])?.pop();
    let picture = answer.context("the page drew nothing")?;

    let mut actual = expected.clone();
    actual.targets[0] = picture.map_err(anyhow::Error::msg)?;
    scene.compare(&expected, &actual)
}

/// A tilted triangle that fills the target, under four lights. The texture is magnified, since two
/// renderers choose their levels differently.
fn lit_scene(originals: &[Binary]) -> Result<Scene> {
    let floats = |rows: &[[f32; 4]]| bytes_of(rows.as_flattened().iter().map(|it| it.to_bits()));
    let settings = Settings {
        tolerance: 0.02,
        ..Settings::default()
    };
    let mut scene = Scene::new(originals, &settings)?;
    let scaled = |by: f32, depth: f32| {
        [
            [by, 0.0, 0.0, 0.0],
            [0.0, by, 0.0, 0.0],
            [0.0, 0.0, 1.0, 0.0],
            [0.0, 0.0, depth, 1.0],
        ]
    };
    let camera = [&scaled(0.5, 0.25)[..], &[[0.0, 0.0, 3.0, 0.0]]].concat();
    scene.set_buffer(Binding::new(0, 0), 0, floats(&camera));
    scene.set_buffer(PUSH_CONSTANTS, 0, floats(&scaled(2.0, 0.125)));
    let mut lighting = vec![[0.1, 0.1, 0.2, 0.0]];
    for step in [0.0, 0.3, 0.6, 1.0, 0.0, 0.0, 0.0, 0.0] {
        lighting.push([3.0 * step - 1.5, 1.0 - 4.0 * step * step, 1.5, 4.0]);
        lighting.push([1.0 - step, 0.5, step, 0.0]);
    }
    scene.set_buffer(Binding::new(0, 1), 0, floats(&lighting));

    let vertex = |[x, y]: [f32; 2]| {
        let mut attributes = [[0.0; 4]; Vertices::ATTRIBUTES as usize];
        attributes[0] = [x, y, 0.1 * x, 0.0];
        attributes[1] = [0.2 * x, -0.1 * y, 1.0, 0.0];
        attributes[2] = [0.2 + 0.1 * x, 0.5 + 0.1 * y, 0.0, 0.0];
        floats(&attributes)
    };
    if let Work::Draw(draw) = &mut scene.work
        && let Geometry::Vertices(vertices) = &mut draw.geometry
    {
        let corners = [[-1.0, -1.0], [3.0, -1.0], [-1.0, 3.0]];
        vertices.attributes = corners.map(vertex).concat().into();
    }
    Ok(scene)
}
