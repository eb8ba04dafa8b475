//! Why a pass fails.

use orchil_core_ir::limits::{MAX_INSTRUCTIONS, MAX_OPERANDS};
use orchil_core_ir::{Culprit, Module, Stage, TypeId, Types};

/// Why a pass could not do its job.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The module that was given is not well formed.
    #[error("invalid shader: {0}")]
    Invalid(Box<orchil_validator::Error>),
    /// A pass broke the module. That is a bug in the pass.
    #[error("internal error: the pass `{pass}` left an invalid module: {fault}")]
    #[non_exhaustive]
    Broken {
        /// The pass.
        pass: &'static str,
        /// What is wrong.
        fault: Box<orchil_validator::Error>,
    },
    /// The shader uses something that cannot be translated faithfully.
    #[error("{feature} is not supported: {advice}")]
    Unsupported {
        /// What the shader uses.
        feature: String,
        /// Why not, or what the user can do.
        advice: String,
    },
    /// Resources cannot be placed as asked.
    #[error(transparent)]
    Binding(#[from] crate::bindings::BindingError),
    /// An option does not suit this shader.
    #[error("{0}")]
    Option(String),
    /// A linked stage does not write what the next one reads.
    #[error(
        "the stages do not fit at location {location}: the {reader} shader reads {read}, \
         but the {writer} shader writes {written}"
    )]
    #[non_exhaustive]
    Mismatch {
        /// Where they disagree.
        location: u32,
        /// The earlier stage.
        writer: Stage,
        /// The name and type of what it writes there.
        written: String,
        /// The later stage.
        reader: Stage,
        /// The name and type of what it reads there.
        read: String,
    },
    /// Translating the shader would pass a stated limit.
    #[error("{what} passes the limit of {limit}")]
    Limit {
        /// What is counted.
        what: &'static str,
        /// The most that is allowed.
        limit: u64,
    },
}

impl Error {
    /// Refuses a feature by name.
    #[cold]
    pub fn unsupported(feature: impl Into<String>, advice: impl Into<String>) -> Self {
        Self::Unsupported {
            feature: feature.into(),
            advice: advice.into(),
        }
    }

    /// Says which instruction, value, function or type the error is about:
    /// `Error::unsupported(feature, advice).at(module, inst)`.
    ///
    /// The module keeps that; see [`Module::blame`]. [`Blame`](orchil_core_ir::Blame) does the same
    /// for a `Result`.
    #[cold]
    #[must_use]
    pub fn at(self, module: &Module, culprit: impl Into<Culprit>) -> Self {
        module.blame(culprit);
        self
    }

    /// Fails once a module is too large. A pass that expands code calls it as it goes.
    #[inline]
    pub fn check_growth(module: &Module) -> Result<(), Self> {
        match Self::is_overgrown(module) {
            true => Err(Self::overgrown(module)),
            false => Ok(()),
        }
    }

    /// Fails if offsets into a buffer, or into each of an array of buffers, do not fit 32 bits.
    /// A pass that pads a buffer's type calls it, since padding the last element adds to the size.
    pub fn check_buffer_size(types: &Types, ty: TypeId) -> Result<(), Self> {
        let limit = u32::MAX.into();
        match types.as_array(ty).filter(|array| array.stride.is_none()) {
            Some(buffers) => Self::check_buffer_size(types, buffers.element),
            None if types.size(ty) > limit => {
                let what = "the number of bytes in a buffer, with its padding,";
                Err(Self::Limit { what, limit })
            }
            None => Ok(()),
        }
    }

    #[inline]
    pub(crate) fn is_overgrown(module: &Module) -> bool {
        module.inst_count() > MAX_INSTRUCTIONS || module.operand_count() > MAX_OPERANDS
    }

    #[cold]
    fn overgrown(module: &Module) -> Self {
        let (what, limit) = match module.inst_count() > MAX_INSTRUCTIONS {
            true => (
                "the number of instructions after expansion",
                MAX_INSTRUCTIONS,
            ),
            false => ("the number of operands after expansion", MAX_OPERANDS),
        };
        let limit = limit as u64;
        Self::Limit { what, limit }
    }
}
