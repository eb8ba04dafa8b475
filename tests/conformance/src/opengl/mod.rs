//! The suites `opengl` and `webgl`: GLSL compiles, links and runs on real drivers.

mod generated;
mod host;
pub(crate) mod job;
pub(crate) mod mesa;
mod pairs;
mod same_results;
pub(crate) mod webgl;

use anyhow::Result;
use orchil::GlslVersion;

use self::job::Api;
pub(crate) use self::same_results::Expectation;
use crate::arguments::Arguments;
use crate::lavapipe::job::SubgroupSize;
use crate::pipeline::{self, Pipeline};
use crate::runner::Case;
use crate::stage::Stage;

fn usual_version(api: Api) -> GlslVersion {
    match api {
        Api::Desktop => GlslVersion::V450,
        Api::Es => GlslVersion::ES_320,
    }
}

/// Our pipelines whose stages OpenGL has.
fn pipelines() -> Result<impl Iterator<Item = &'static Pipeline>> {
    let is_known = |stage: &Stage| *stage <= Stage::Geometry || *stage == Stage::Fragment;
    let all = pipeline::features()?.iter().chain(pipeline::stages()?);
    let all = all.chain(pipeline::opengl()?);
    Ok(all.filter(move |it| it.sources.stages().iter().all(is_known)))
}

pub(crate) fn cases(arguments: &Arguments) -> Result<Vec<Case>> {
    let mut cases: Vec<_> = pipelines()?.flat_map(same_results::cases).collect();
    for (label, api, oldest) in [
        ("desktop", Api::Desktop, GlslVersion::V330),
        ("es", Api::Es, GlslVersion::ES_300),
    ] {
        cases.extend(arguments.seeds().map(|seed| {
            let name = format!("generated/seed-{seed}/{label}");
            Case::new(name, move |bench| generated::check(seed, api, bench))
        }));
        cases.extend(pairs::load(arguments, oldest)?.into_iter().map(|pair| {
            Case::new(format!("pairs/{}/{label}", pair.name), move |bench| {
                let tools = bench.tools;
                (tools.run_on_opengl(api, SubgroupSize::Four, &pair.job)).map(drop)
            })
        }));
    }
    Ok(cases)
}
