//! The suite `addresses`: shaders that go through buffer addresses do the same as SPIR-V with the
//! device's addresses, as HLSL with a table of buffers, and in the interpreter.

use anyhow::Result;

use super::{anchor, generated, same_results};
use crate::arguments::Arguments;
use crate::pipeline;
use crate::runner::Case;

/// For how many modules of the suite `generated` this suite has one.
const SEEDS_PER_CASE: usize = 4;

pub(super) fn cases(arguments: &Arguments) -> Result<Vec<Case>> {
    let mut cases = Vec::new();
    for pipeline in pipeline::addresses()? {
        cases.extend(same_results::cases(pipeline));
        let name = format!("{}/interpreter", pipeline.sources.name);
        cases.push(Case::new(name, |bench| anchor::check(pipeline, bench)));
    }
    let generated = |seed| {
        Case::new(format!("seed-{seed}"), move |bench| {
            let mut config = generated::config();
            config.buffer_addresses = true;
            generated::check(seed, &config, bench)
        })
    };
    cases.extend(arguments.seeds().step_by(SEEDS_PER_CASE).map(generated));
    Ok(cases)
}
