//! Shaders that the build script has translated.
//!
//! ```
//! use orchil_example_build_script::{FRAGMENT, FRAGMENT_REFLECTION, VERTEX};
//!
//! assert!(VERTEX.contains(" : NORMAL;"));
//! // Linking has dropped the output that the fragment shader does not read.
//! assert!(!VERTEX.contains("TEXCOORD1"));
//! assert!(FRAGMENT.contains("LIGHT_COUNT = 2"));
//! assert!(FRAGMENT_REFLECTION.contains("ps_6_2"));
//! ```

/// The vertex shader, as HLSL.
pub const VERTEX: &str = include_str!(concat!(env!("OUT_DIR"), "/lit.vert.hlsl"));
/// The fragment shader, as HLSL.
pub const FRAGMENT: &str = include_str!(concat!(env!("OUT_DIR"), "/lit.frag.hlsl"));
/// The fragment shader's reflection, as JSON.
pub const FRAGMENT_REFLECTION: &str = include_str!(concat!(env!("OUT_DIR"), "/lit.frag.json"));
