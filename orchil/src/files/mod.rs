//! Reading and writing files, for batches and the command.

pub(crate) mod drafts;
pub(crate) mod input;
mod message;
pub(crate) mod output;
pub(crate) mod paths;

pub use message::{Message, Severity};
