//! Calls Orchil, through its public library, on all stages of a pipeline.

use anyhow::{Context, Result};
use orchil::{Format, Options, Shader, ShaderModel};

use crate::binary::Binary;
use crate::hlsl::Hlsl;
use crate::runner::Bench;
use crate::scene::{ADDRESS_TABLE, DRAW_PARAMETERS, PUSH_CONSTANTS, WORKGROUP_COUNT};

/// The options for HLSL that [`Hlsl`] can compile and a scene can feed.
pub(crate) fn hlsl_options(keys: &toml::Table, model: ShaderModel) -> Result<Options> {
    let mut options = Options::from_toml(&keys.to_string(), Some(Format::Hlsl))?;
    options.entry_name = Some("main".to_owned());
    options.hlsl.shader_model = model;
    options.bindings.push_constants = Some(PUSH_CONSTANTS);
    options.bindings.workgroup_count = Some(WORKGROUP_COUNT);
    options.bindings.draw_parameters = Some(DRAW_PARAMETERS);
    options.bindings.address_table = Some(ADDRESS_TABLE);
    Ok(options)
}

/// The HLSL of each stage, which is also saved under [`Hlsl::file_name`].
pub(crate) fn to_hlsl(
    bench: &Bench,
    inputs: &[Binary],
    keys: &toml::Table,
    model: ShaderModel,
) -> Result<Vec<Hlsl>> {
    let outputs = compile_linked(bench, inputs, hlsl_options(keys, model)?)?;
    let stage = |(input, output): (&Binary, Vec<u8>)| {
        let hlsl = Hlsl {
            text: String::from_utf8(output)?,
            stage: input.stage,
            model,
            has_narrow_types: input.has_narrow_types(),
        };
        bench.save(&hlsl.file_name(), &hlsl.text)?;
        Ok(hlsl)
    };
    inputs.iter().zip(outputs).map(stage).collect()
}

/// The SPIR-V of each stage, once `spirv-val` has passed it.
pub(crate) fn to_spirv(
    bench: &Bench,
    inputs: &[Binary],
    keys: &toml::Table,
) -> Result<Vec<Binary>> {
    let options = Options::from_toml(&keys.to_string(), Some(Format::Spirv))?;
    let outputs = compile_linked(bench, inputs, options)?;
    let stage = |(input, output): (&Binary, Vec<u8>)| {
        let name = format!("output.{}.spv", input.stage.names().extension);
        let path = bench.save(&name, &output)?;
        bench.tools.validate_spirv(&path).context(name)?;
        Binary::parse(&output)
    };
    inputs.iter().zip(outputs).map(stage).collect()
}

fn compile_linked(bench: &Bench, inputs: &[Binary], mut options: Options) -> Result<Vec<Vec<u8>>> {
    let refusal = |input: &Binary| format!("Orchil refuses the {}", input.stage.names().extension);
    let mut shaders = Vec::new();
    for input in inputs {
        let bytes = input.bytes();
        bench.save(
            &format!("input.{}.spv", input.stage.names().extension),
            &bytes,
        )?;
        shaders.push(Shader::read(&bytes).with_context(|| refusal(input))?);
    }
    if inputs.iter().all(|input| input.stage.draws()) {
        options.link.clone_from(&shaders);
    }
    let compile = |(input, shader): (&Binary, Shader)| {
        Ok(shader
            .compile(&options)
            .with_context(|| refusal(input))?
            .code)
    };
    inputs.iter().zip(shaders).map(compile).collect()
}
