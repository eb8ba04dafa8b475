//! Runs an entry point of Orchil's IR, as the reference that passes and backends are tested against.
//!
//! It runs vertex, fragment and compute shaders. Raised modules run too, where their dialect's
//! ops have [evaluators](orchil_core_ir::eval::Evaluator).
//!
//! ```
//! use orchil_core_ir::{Binding, parse};
//! use orchil_interpreter::{Inputs, Resource, run};
//!
//! let text = "
//!     %squares:ptr<storage, array<u32, open, stride(4)>> = var [@binding(0, 0)]
//!     %main = @compute @workgroup_size(3, 1, 1) func(%i:u32 [@local_invocation_index]):void {
//!       $B1: {
//!         %square:u32 = mul %i, %i
//!         %slot:ptr<storage, u32> = access %squares, %i
//!         store %slot, %square
//!         ret
//!       }
//!     }";
//! let module = parse(text, &[])?;
//! let main = module.entry_points().next().unwrap();
//!
//! let squares = Resource::from(Binding::new(0, 0));
//! let mut inputs = Inputs::default();
//! inputs.buffers.insert(squares, vec![0; 12]);
//!
//! let outputs = run(&module, main, &inputs)?;
//! assert_eq!(outputs.buffers[&squares], [0, 0, 0, 0, 1, 0, 0, 0, 4, 0, 0, 0]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # The device that it models
//!
//! - The invocations of a workgroup take turns. Each runs until it ends or meets a barrier.
//! - A fragment's neighbours have the same inputs, so derivatives are zero and an input is the same
//!   wherever it is interpolated.
//! - Sampling takes the nearest texel of the nearest level and repeats. A comparison is "less".
//! - Subgroups are runs of local indices, and reconverge as early as they can. A vertex or a fragment
//!   is alone in its subgroup.
//! - The high word of a buffer address picks a [`Resource::Addressed`], and the low word is an offset.
//! - There are no rays.
//!
//! With the feature `proptest`, the module `generate` makes random modules to run.

mod atomics;
mod control;
mod dispatch;
mod error;
mod execute;
#[cfg(feature = "proptest")]
pub mod generate;
mod images;
mod inputs;
mod interface;
mod layout;
mod memory;
mod specialization;
mod subgroups;
mod texture;
mod workgroup;

pub use dispatch::run;
pub use error::Error;
pub use execute::can_run;
pub use inputs::{Inputs, Outputs, Resource};
pub use interface::{Interface, Port, Terminal};
pub use texture::Texture;
