//! What only HLSL has to say.

use std::ffi::c_char;

use orchil::reflection as rust;

use crate::arena::Arena;

/// How to compile HLSL output.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Hlsl {
    /// The lowest that the shader can be translated for, such as "6.2".
    pub lowest_shader_model: *const c_char,
    /// The profile for the shader model that was asked for, such as "ps_6_8".
    pub profile: *const c_char,
    /// The arguments that DXC needs besides the file's name.
    pub dxc_flags: *const *const c_char,
    pub dxc_flag_count: usize,
    /// The same for FXC. There are none unless the shader model is 5.0 or 5.1.
    pub fxc_flags: *const *const c_char,
    pub fxc_flag_count: usize,
    /// The pipeline's root signature, if the option "root-signature" is set; else null.
    pub root_signature: *const c_char,
}

impl Hlsl {
    pub(super) fn new(arena: &Arena, it: &rust::Hlsl) -> Self {
        let fxc_flags = it.fxc_flags.as_deref().unwrap_or_default();
        Self {
            lowest_shader_model: arena.text(&it.lowest_shader_model.to_string()),
            profile: arena.text(&it.profile),
            dxc_flags: arena.texts(&it.dxc_flags),
            dxc_flag_count: it.dxc_flags.len(),
            fxc_flags: arena.texts(fxc_flags),
            fxc_flag_count: fxc_flags.len(),
            root_signature: arena.optional_text(it.root_signature.as_ref()),
        }
    }
}
