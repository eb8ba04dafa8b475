//! Raises Orchil's core IR to WGSL, the shading language of WebGPU.
//!
//! [`raise()`] rewrites a module until each instruction has a direct spelling in WGSL, and
//! [`print()`] spells it. [`WgslOptions`] is the backend that does both. The module must have one
//! entry point: a vertex, fragment or compute shader.
//!
//! ```
//! use orchil_core_backend::{Backend, Request};
//! use orchil_core_transform::Runner;
//! use orchil_wgsl_writer_raise::WgslOptions;
//!
//! let text = "
//!     %shade = @fragment func(%color:vec4<f32> [@location(0)]):vec4<f32> [@location(0)] {
//!       $B1: {
//!         ret %color
//!       }
//!     }";
//! let mut module = orchil_core_ir::parse(text, &[])?;
//! let written = WgslOptions::default().write(&mut module, Request::default(), &mut Runner::new())?;
//! let source = String::from_utf8(written.code)?;
//! assert!(source.contains("fn shade(@location(0) color: vec4f) -> @location(0) vec4f {"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod backend;
mod builtins;
mod cells;
mod dialect;
mod features;
mod formats;
mod layout;
mod print;
mod raise;
mod reflect;

pub use backend::{StorageFormat, WgslOptions};
pub use dialect::DIALECT;
pub use print::print;
pub use raise::{Report, raise};
