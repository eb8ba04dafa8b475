//! Compiles and links.

use std::ffi::{CString, c_char};

use anyhow::{Result, bail, ensure};

use crate::stage::Stage;

const LOG_BYTES: usize = 4096;

pub(super) fn link<'s>(shaders: impl IntoIterator<Item = (Stage, &'s str)>) -> Result<u32> {
    let mut is_linked = 0;
    // SAFETY: see the module.
    unsafe {
        let program = gl::CreateProgram();
        for (stage, source) in shaders {
            gl::AttachShader(program, compile(stage, source)?);
        }
        gl::LinkProgram(program);
        gl::GetProgramiv(program, gl::LINK_STATUS, &raw mut is_linked);
        let log = log(gl::GetProgramInfoLog, program);
        ensure!(is_linked != 0, "Mesa does not link it:\n{log}");
        Ok(program)
    }
}

fn compile(stage: Stage, source: &str) -> Result<u32> {
    let kind = match stage {
        Stage::Compute => gl::COMPUTE_SHADER,
        Stage::Vertex => gl::VERTEX_SHADER,
        Stage::TessellationControl => gl::TESS_CONTROL_SHADER,
        Stage::TessellationEvaluation => gl::TESS_EVALUATION_SHADER,
        Stage::Geometry => gl::GEOMETRY_SHADER,
        Stage::Fragment => gl::FRAGMENT_SHADER,
        _ => bail!("OpenGL has no {stage:?} stage"),
    };
    let (source, mut is_compiled) = (CString::new(source)?, 0);
    // SAFETY: see the module.
    unsafe {
        let shader = gl::CreateShader(kind);
        gl::ShaderSource(shader, 1, &source.as_ptr(), std::ptr::null());
        gl::CompileShader(shader);
        gl::GetShaderiv(shader, gl::COMPILE_STATUS, &raw mut is_compiled);
        let (name, log) = (stage.names().extension, log(gl::GetShaderInfoLog, shader));
        ensure!(is_compiled != 0, "Mesa rejects the {name}:\n{log}");
        Ok(shader)
    }
}

fn log(get: unsafe fn(u32, i32, *mut i32, *mut c_char), object: u32) -> String {
    let (mut bytes, mut length) = ([0u8; LOG_BYTES], 0);
    let start = bytes.as_mut_ptr().cast();
    // SAFETY: see the module.
    unsafe { get(object, LOG_BYTES as i32, &raw mut length, start) };
    String::from_utf8_lossy(&bytes[..length as usize]).into_owned()
}

/// The location of a uniform, or -1, which OpenGL ignores, if the linker has dropped it.
pub(super) fn location(program: u32, name: &str) -> Result<i32> {
    let name = CString::new(name)?;
    // SAFETY: see the module.
    Ok(unsafe { gl::GetUniformLocation(program, name.as_ptr()) })
}
