//! Options, set by name or from TOML.

use std::ffi::c_char;

use crate::boundary::{self, create, free, guard, handle, handle_mut};
use crate::error::{Error, Status};
use crate::shader::Shader;

/// How to translate. One that does not concern the format or the stage has no effect.
#[derive(Clone)]
pub struct Options(pub(crate) orchil::Options);

/// Makes the default options, which translate to HLSL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn orchil_options_new(
    result: *mut *mut Options,
    error: *mut *mut Error,
) -> Status {
    let defaults = || {
        let mut options = orchil::Options::default();
        options.reflect = true;
        Ok(Options(options))
    };
    // SAFETY: the contract.
    unsafe { create(result, error, defaults) }
}

/// Copies options, with their linked shaders.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn orchil_options_clone(
    options: *const Options,
    result: *mut *mut Options,
    error: *mut *mut Error,
) -> Status {
    // SAFETY: the contract.
    unsafe { create(result, error, || handle(options, "options").cloned()) }
}

/// Does what the command's flag `--key value` does. A switch takes "true" or "false", and a flag
/// that may be repeated adds to its list.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn orchil_options_set(
    options: *mut Options,
    key: *const c_char,
    value: *const c_char,
    error: *mut *mut Error,
) -> Status {
    // SAFETY: the contract.
    unsafe {
        guard(error, || {
            let options = handle_mut(options, "options")?;
            let (key, value) = (boundary::text(key, "key")?, boundary::text(value, "value")?);
            Ok(options.0.set(key, value)?)
        })
    }
}

/// Applies the text of an options file, of `size` bytes. `format`, such as "msl", becomes the format
/// and picks the file's table. If it is null, the file's own `format` key or the options decide.
/// After a failure the options are as they were.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn orchil_options_set_toml(
    options: *mut Options,
    text: *const c_char,
    size: usize,
    format: *const c_char,
    error: *mut *mut Error,
) -> Status {
    // SAFETY: the contract.
    unsafe {
        guard(error, || {
            let options = handle_mut(options, "options")?;
            let text = boundary::utf8(boundary::bytes(text.cast(), size, "text")?, "text")?;
            let format = (!format.is_null()).then(|| boundary::text(format, "format"));
            options.0 = options.0.clone().with_toml(text, format.transpose()?)?;
            Ok(())
        })
    }
}

/// Adds a stage of the pipeline, with which each translated shader is checked and linked. A shader's
/// own stage is passed over, so one set of options can hold every stage. The options keep what they
/// need, so the shader may be freed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn orchil_options_link(
    options: *mut Options,
    shader: *const Shader,
    error: *mut *mut Error,
) -> Status {
    // SAFETY: the contract.
    unsafe {
        guard(error, || {
            let options = handle_mut(options, "options")?;
            options.0.link.push(handle(shader, "shader")?.share());
            Ok(())
        })
    }
}

/// Frees options.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn orchil_options_free(options: *mut Options) {
    // SAFETY: the contract.
    unsafe { free(options) }
}
