//! The passes that backends share, by subject. The crate's root re-exports what each subject
//! exports.

pub(crate) mod cleanup;
pub(crate) mod constants;
pub(crate) mod control_flow;
pub(crate) mod ops;
pub(crate) mod resources;
pub(crate) mod support;
pub(crate) mod variables;
