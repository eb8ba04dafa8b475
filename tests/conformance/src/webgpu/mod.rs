//! The suite `webgpu`: WGSL runs on Dawn as the original does on Vulkan, in a host that has nothing
//! but the text and its reflection.

mod example;
mod features;
mod folders;
mod generated;
mod request;

use anyhow::{Context, Result};
use orchil::{Format, Options, Shader};

use self::request::Program;
use crate::arguments::Arguments;
use crate::binary::Binary;
use crate::runner::Case;

pub(crate) fn cases(arguments: &Arguments) -> Result<Vec<Case>> {
    let mut cases = features::cases()?;
    cases.push(Case::new("example/lit", example::check));
    cases.extend(generated::cases(arguments));
    cases.extend(folders::cases(arguments)?);
    Ok(cases)
}

fn options(keys: &toml::Table) -> Result<Options> {
    let mut options = Options::from_toml(&keys.to_string(), Some(Format::Wgsl))?;
    options.reflect = true;
    Ok(options)
}

/// Translates `own` with `keys`, and `stock` without, all linked and with Vulkan's y axis.
fn translate(own: &[Binary], stock: &[Binary], keys: &toml::Table) -> Result<Vec<Program>> {
    let read = |binary: &Binary| Shader::read(&binary.bytes());
    let shaders: Vec<_> = own
        .iter()
        .chain(stock)
        .map(read)
        .collect::<Result<_, _>>()?;
    let no_keys = toml::Table::new();
    let program = |(index, shader): (usize, &Shader)| {
        let mut options = options(if index < own.len() { keys } else { &no_keys })?;
        options.io.flip_y = !options.io.flip_y;
        options.link.clone_from(&shaders);
        Program::new(shader.clone().compile(&options)?)
    };
    let programs: Result<_> = shaders.iter().enumerate().map(program).collect();
    programs.context("Orchil refuses it")
}
