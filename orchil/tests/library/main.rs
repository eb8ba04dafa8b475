//! The library: bindings, conventions and reflection, from IR text and from the examples.

mod bindings;
mod locations;
mod reflection;
mod stored;

use orchil::{Error, Options, Output};

/// Translates with reflection. `settings` is `key=value` pairs, apart by spaces.
fn translate(shader: impl AsRef<[u8]>, settings: &str) -> Result<Output, Error> {
    let mut options = Options::default();
    options.reflect = true;
    for setting in settings.split_whitespace() {
        let (key, value) = setting.split_once('=').unwrap_or((setting, "true"));
        options.set(key, value).unwrap();
    }
    orchil::compile(shader.as_ref(), &options)
}
