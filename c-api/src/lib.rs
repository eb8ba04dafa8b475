//! Orchil's C API. cbindgen makes `include/orchil.h` from this crate.
//!
//! # Safety
//!
//! Every function has the same contract, which the top of the header states for C callers. A pointer is null
//! or valid: a live handle of its type, a string that ends in a zero, or as many bytes as its length
//! says. No other thread uses a handle that the function changes. Each `SAFETY` comment that says
//! "the contract" rests on that.
#![allow(unsafe_code, clippy::missing_safety_doc)]
// C reaches the public items through the header, which cbindgen makes from all that is `pub`.
#![allow(unreachable_pub)]

mod arena;
mod boundary;
mod error;
mod inspection;
mod options;
mod output;
mod reflection;
mod shader;

use std::ffi::c_char;

/// The library's version, such as "0.1.0".
#[unsafe(no_mangle)]
pub extern "C" fn orchil_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}
