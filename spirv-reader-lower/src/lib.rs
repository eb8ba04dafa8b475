//! Reads SPIR-V 1.0 to 1.6 for Vulkan, and lowers it to Orchil's core IR.
//!
//! [`parse`] decodes a binary into a module that still passes its inputs and outputs in variables.
//! [`lower`] turns that into core IR, and [`read`] does both. No input makes them panic or hang:
//! what cannot be translated faithfully, or is past a [`Limit`], gives an [`Error`].
//!
//! ```
//! use orchil_core_ir::Stage;
//!
//! # let words: [u32; 35] = [
//! #     0x0723_0203, 0x1_0000, 0, 5, 0, 0x2_0011, 1, 0x3_000e, 0, 1,
//! #     0x5_000f, 5, 3, 0x6e69_616d, 0, 0x6_0010, 3, 17, 1, 1, 1, 0x2_0013, 1, 0x3_0021, 2, 1,
//! #     0x5_0036, 1, 3, 0, 2, 0x2_00f8, 4, 0x1_00fd, 0x1_0038,
//! # ];
//! # let bytes = words.map(u32::to_le_bytes).concat();
//! // `bytes` holds a compute shader.
//! let module = orchil_spirv_reader_lower::read(&bytes)?;
//! let main = module.entry_points().next().unwrap();
//! assert_eq!(module[main].stage(), Some(Stage::Compute));
//!
//! let error = orchil_spirv_reader_lower::read(b"#version 450").unwrap_err();
//! assert!(error.to_string().contains("GLSL"));
//! # Ok::<(), orchil_spirv_reader_lower::Error>(())
//! ```

mod dialect;
mod error;
mod limits;
mod lower;
mod parse;

use orchil_core_ir::Module;
use orchil_core_transform::Runner;

pub use dialect::DIALECT;
pub use error::{Error, ErrorKind, Foreign, Location};
pub use limits::Limit;
pub use lower::lower;
pub use parse::{is_spirv, parse, parse_into, parse_without_short_paths};

/// Parses a SPIR-V binary and lowers it to a valid module of core IR.
pub fn read(bytes: &[u8]) -> Result<Module, Error> {
    let mut module = parse(bytes)?;
    lower(&mut module, &mut Runner::new())?;
    Ok(module)
}
