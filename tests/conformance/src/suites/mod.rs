//! The list of suites.

mod addresses;
mod anchor;
mod generated;
mod link;
mod reflection;
mod root_signature;
mod same_results;
mod shader_model_5;
mod vulkan;

use anyhow::Result;

pub(crate) use self::generated::{config as generator_config, given_constants};
pub(crate) use self::same_results::optimized;
use crate::arguments::Arguments;
use crate::runner::Case;

/// A group of cases that check one claim.
pub(crate) struct Suite {
    pub(crate) name: &'static str,
    /// Lists the cases. It runs no tool, so listing and filtering are quick.
    pub(crate) cases: fn(&Arguments) -> Result<Vec<Case>>,
}

/// Every suite, in the order in which they run.
pub(crate) const SUITES: &[Suite] = &[
    Suite {
        name: "features",
        cases: same_results::features,
    },
    Suite {
        name: "pipelines",
        cases: same_results::pipelines,
    },
    Suite {
        name: "vulkan",
        cases: vulkan::cases,
    },
    Suite {
        name: "shader-model-5",
        cases: shader_model_5::cases,
    },
    Suite {
        name: "link",
        cases: link::cases,
    },
    Suite {
        name: "reflection",
        cases: reflection::cases,
    },
    Suite {
        name: "root-signature",
        cases: root_signature::cases,
    },
    Suite {
        name: "anchor",
        cases: anchor::cases,
    },
    Suite {
        name: "generated",
        cases: generated::cases,
    },
    Suite {
        name: "dxil",
        cases: generated::dxil_cases,
    },
    Suite {
        name: "addresses",
        cases: addresses::cases,
    },
    Suite {
        name: "metal",
        cases: crate::metal::cases,
    },
    Suite {
        name: "webgpu",
        cases: crate::webgpu::cases,
    },
    Suite {
        name: "opengl",
        cases: crate::opengl::cases,
    },
    Suite {
        name: "webgl",
        cases: crate::opengl::webgl::cases,
    },
];
