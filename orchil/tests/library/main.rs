//! The library: bindings, conventions and reflection, from IR text and from the examples.

mod argument_buffers;
mod bindings;
mod fxc;
mod glsl;
mod inspection;
mod layouts;
mod locations;
mod multiview;
mod output_cost;
mod reflection;
mod stored;

use orchil::{Error, Options, Output};

/// Options that ask for reflection. `settings` is `key=value` pairs, apart by spaces.
fn options(settings: &str) -> Options {
    let mut options = Options::default();
    options.reflect = true;
    for setting in settings.split_whitespace() {
        let (key, value) = setting.split_once('=').unwrap_or((setting, "true"));
        options.set(key, value).unwrap();
    }
    options
}

fn translate(shader: impl AsRef<[u8]>, settings: &str) -> Result<Output, Error> {
    orchil::compile(shader.as_ref(), &options(settings))
}
