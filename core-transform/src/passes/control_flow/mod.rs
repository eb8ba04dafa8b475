//! Passes that replace the jumps that a target lacks.

mod legalize_exits;
mod propagate_kill;
mod remove_fallthrough;

pub use legalize_exits::{ExitRules, legalize_exits};
pub use propagate_kill::{propagate_kill, return_through_callers};
pub use remove_fallthrough::remove_fallthrough;
