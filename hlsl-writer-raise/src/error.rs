//! Why a module cannot be written as HLSL.

use crate::ShaderModel;

/// Why a module cannot be written as HLSL.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The module is invalid, passes a limit, or uses something that HLSL cannot express.
    #[error(transparent)]
    Transform(#[from] orchil_core_transform::Error),
    /// The shader uses a feature of a later shader model than the one asked for.
    #[error("{feature} needs shader model {needs} or later, but the target is {target}")]
    #[non_exhaustive]
    ShaderModel {
        /// The feature that needs the latest model.
        feature: &'static str,
        /// The lowest model that can express the whole shader.
        needs: ShaderModel,
        /// The model that was asked for.
        target: ShaderModel,
    },
}
