//! Why a translation fails.

use std::fmt::Write;

use orchil_core_ir::{ParseError, Stage};
use orchil_hlsl_writer_raise as hlsl;
use orchil_spirv_writer_raise as spirv;

use crate::{EntryPoint, short_stage_name};

/// How many entry points a message lists.
const MAX_LISTED: usize = 32;

/// Why a shader was refused. Its `Display` form is a whole message, except for the file's name.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The input is no SPIR-V, is damaged, or uses what the reader lacks.
    #[error(transparent)]
    Read(#[from] orchil_spirv_reader_lower::Error),
    /// The input is IR text with a mistake.
    #[error(transparent)]
    IrText(#[from] ParseError),
    /// No entry point has the name and stage that the options ask for.
    #[error("{}", no_entry_point(available))]
    #[non_exhaustive]
    NoEntryPoint {
        /// The shader's entry points.
        available: Vec<EntryPoint>,
    },
    /// The options leave several entry points.
    #[error(
        "there are several entry points; pick one by its name (--entry) or stage (--stage):{}",
        list(candidates)
    )]
    #[non_exhaustive]
    SeveralEntryPoints {
        /// The entry points that fit the options.
        candidates: Vec<EntryPoint>,
    },
    /// The linked shaders have several entry points of one stage.
    #[error(
        "the linked shaders have more than one {stage} entry point, so it is unclear which to link"
    )]
    #[non_exhaustive]
    SeveralLinked {
        /// That stage.
        stage: Stage,
    },
    /// A linked shader was refused.
    #[error("in the linked {stage} shader: {cause}")]
    #[non_exhaustive]
    Linked {
        /// Its stage.
        stage: Stage,
        /// Why.
        cause: Box<Error>,
    },
    /// The shader is invalid, does not suit an option, or has no faithful translation.
    #[error(transparent)]
    Transform(#[from] orchil_core_transform::Error),
    /// The shader needs a later shader model.
    #[error(transparent)]
    Hlsl(hlsl::Error),
    /// The shader needs a later version of SPIR-V.
    #[error(transparent)]
    Spirv(spirv::Error),
}

// What any writer can fail with is `Error::Transform`, so that callers match it in one place.

impl From<hlsl::Error> for Error {
    fn from(error: hlsl::Error) -> Self {
        match error {
            hlsl::Error::Transform(shared) => Self::Transform(shared),
            own => Self::Hlsl(own),
        }
    }
}

impl From<spirv::Error> for Error {
    fn from(error: spirv::Error) -> Self {
        match error {
            spirv::Error::Transform(shared) => Self::Transform(shared),
            own => Self::Spirv(own),
        }
    }
}

fn no_entry_point(available: &[EntryPoint]) -> String {
    match available {
        [] => "the shader has no entry point".to_owned(),
        _ => format!(
            "no entry point has that name and stage; the shader has:{}",
            list(available)
        ),
    }
}

fn list(entry_points: &[EntryPoint]) -> String {
    let mut text = String::new();
    // Writing to a string cannot fail.
    for entry in entry_points.iter().take(MAX_LISTED) {
        let (name, stage) = (entry.name.escape_debug(), short_stage_name(entry.stage));
        _ = write!(text, "\n  --entry {name} --stage {stage}");
    }
    if entry_points.len() > MAX_LISTED {
        _ = write!(text, "\n  and {} more", entry_points.len() - MAX_LISTED);
    }
    text
}
