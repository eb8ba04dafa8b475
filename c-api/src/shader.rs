//! Reading a shader.

use std::ffi::c_void;

use orchil::Workspace;

use crate::arena::Lent;
use crate::boundary::{bytes, create, free, lend};
use crate::error::{Error, Status};
use crate::reflection::execution::EntryPoint;

/// A shader that has been read.
pub struct Shader {
    shader: orchil::Shader,
    info: Lent<ShaderInfo>,
}

// The header lets threads share these.
const _: () = {
    const fn is_shared<T: Send + Sync>() {}
    is_shared::<orchil::Shader>();
    is_shared::<orchil::Options>();
};

impl Shader {
    pub(crate) fn share(&self) -> orchil::Shader {
        self.shader.clone()
    }
}

/// What a shader holds.
#[repr(C)]
pub struct ShaderInfo {
    /// Its entry points, in the order of the input.
    pub entry_points: *const *const EntryPoint,
    pub entry_point_count: usize,
}

/// Reads `size` bytes of SPIR-V, in either byte order and at any alignment, or of Orchil's IR text.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn orchil_shader_read(
    data: *const c_void,
    size: usize,
    result: *mut *mut Shader,
    error: *mut *mut Error,
) -> Status {
    // SAFETY: the contract.
    unsafe {
        create(result, error, || {
            let shader = Workspace::new().read(bytes(data, size, "data")?)?;
            let entry_points = shader.entry_points();
            let info = Lent::new(|arena| ShaderInfo {
                entry_points: arena.list(&entry_points, EntryPoint::new),
                entry_point_count: entry_points.len(),
            });
            Ok(Shader { shader, info })
        })
    }
}

/// The entry points of a shader.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn orchil_shader_info(shader: *const Shader) -> *const ShaderInfo {
    // SAFETY: the contract.
    unsafe { lend(shader, |shader| shader.info.get()) }
}

/// Frees a shader.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn orchil_shader_free(shader: *mut Shader) {
    // SAFETY: the contract.
    unsafe { free(shader) }
}
