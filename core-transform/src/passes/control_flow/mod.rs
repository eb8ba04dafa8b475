//! Passes that replace the jumps that a target lacks.

mod converge_barriers;
mod legalize_exits;
mod propagate_kill;
mod remove_fallthrough;

pub use converge_barriers::{
    UniformLoad, converge_barriers, load_between_barriers, workgroup_barriers,
};
pub use legalize_exits::{ExitRules, legalize_exits};
pub use propagate_kill::{propagate_kill, return_through_callers};
pub use remove_fallthrough::remove_fallthrough;
