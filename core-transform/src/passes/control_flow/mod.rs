//! Passes that replace the jumps that a target lacks.

mod converge_barriers;
mod demote_in_branches;
mod legalize_exits;
mod narrow_switches;
mod propagate_kill;
mod remove_fallthrough;
mod unreachable_returns;

pub use converge_barriers::{
    UniformLoad, converge_barriers, load_between_barriers, workgroup_barriers,
};
pub use demote_in_branches::demote_in_branches;
pub use legalize_exits::{ExitRules, legalize_exits};
pub use narrow_switches::narrow_switches;
pub use propagate_kill::{propagate_kill, return_through_callers};
pub use remove_fallthrough::remove_fallthrough;
pub use unreachable_returns::unreachable_returns;
