//! Translates the two stages of a pipeline to linked HLSL, with reflection.

use std::error::Error;
use std::path::PathBuf;
use std::{env, fs};

use orchil::{Format, Options, Shader, Warning};

const STAGES: [&str; 2] = ["lit.vert", "lit.frag"];

fn main() -> Result<(), Box<dyn Error>> {
    let out_dir = PathBuf::from(env::var("OUT_DIR")?);

    println!("cargo::rerun-if-changed=orchil.toml");
    let settings = fs::read_to_string("orchil.toml")?;
    let mut options = Options::from_toml(&settings, Some(Format::Hlsl))?;
    options.reflect = true;
    for name in STAGES {
        let path = format!("{name}.spv");
        println!("cargo::rerun-if-changed={path}");
        options.link.push(Shader::read(&fs::read(path)?)?);
    }

    for (name, shader) in STAGES.iter().zip(&options.link) {
        let output = shader.clone().compile(&options);
        let output = output.map_err(|error| format!("{name}: {error}"))?;
        for warning in &output.warnings {
            // One options file serves both stages, and only one of them has its constant.
            if !matches!(warning, Warning::UnknownConstant(_)) {
                println!("cargo::warning={name}: {warning}");
            }
        }
        fs::write(out_dir.join(format!("{name}.hlsl")), &output.code)?;
        if let Some(reflection) = &output.reflection {
            fs::write(out_dir.join(format!("{name}.json")), reflection.to_json())?;
        }
    }
    Ok(())
}
