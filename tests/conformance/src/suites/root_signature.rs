//! The suite `root-signature`: DXC accepts every stage of a linked pipeline with its one root
//! signature. DXC's validator rejects a stage that has a resource which the signature does not show it.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use orchil::reflection::Reflection;
use orchil::{Options, Shader};

use crate::arguments::Arguments;
use crate::pipeline;
use crate::runner::{Bench, Case, ensure_says};
use crate::stage::Stage;

/// The settings that each pipeline is checked with. Packed stages disagree on their registers.
const LAYOUTS: [&str; 3] = [
    "",
    "bindings = 'pack'",
    "bindings = 'pack'\nshare-slots = true",
];

/// The settings for the shaders of `--shaders`.
const FOLDER_KEYS: &str = "buffer-addresses = 'table'";

pub(super) fn cases(arguments: &Arguments) -> Result<Vec<Case>> {
    let mut cases = vec![Case::new("an-empty-one-is-rejected", check_that_dxc_checks)];
    for pipeline in pipeline::translatable()? {
        let sources = &pipeline.sources;
        if sources.stages().len() > 1 {
            cases.push(Case::new(&sources.name, |bench| {
                let inputs = pipeline.inputs(bench)?.iter().map(|input| input.bytes());
                check(
                    bench,
                    &inputs.collect::<Vec<_>>(),
                    &sources.settings.options.to_string(),
                )
            }));
        }
    }
    for (name, files) in pipelines_in_folders(arguments)? {
        let inputs: Vec<_> = files.iter().map(fs::read).collect::<Result<_, _>>()?;
        // A pipeline that HLSL cannot express has no root signature to check.
        if translate(&inputs, Options::from_toml(FOLDER_KEYS, None)?).is_ok() {
            cases.push(Case::new(name, move |bench| {
                check(bench, &inputs, FOLDER_KEYS)
            }));
        }
    }
    Ok(cases)
}

/// The drawing stages of a folder that are named alike, its ray tracing stages, and each compute shader.
fn pipelines_in_folders(arguments: &Arguments) -> Result<BTreeMap<String, Vec<PathBuf>>> {
    let mut pipelines = BTreeMap::<String, Vec<PathBuf>>::new();
    for file in arguments.shader_files()? {
        let Some((stem, extension)) = file.name.trim_end_matches(".spv").rsplit_once('.') else {
            continue;
        };
        let name = match Stage::from_extension(extension) {
            Some(Stage::Compute) => format!("{stem}.comp"),
            Some(stage) if stage.draws() => stem.to_owned(),
            Some(_) => format!("{}/rays", stem.rsplit_once('/').unwrap_or_default().0),
            None => continue,
        };
        pipelines.entry(name).or_default().push(file.path);
    }
    Ok(pipelines)
}

struct Translated {
    text: String,
    reflection: Reflection,
}

fn translate(inputs: &[Vec<u8>], mut options: Options) -> Result<Vec<Translated>> {
    options.reflect = true;
    for input in inputs {
        options.link.push(Shader::read(input)?);
    }
    let stage = |shader: &Shader| {
        let output = shader.clone().compile(&options)?;
        Ok(Translated {
            text: String::from_utf8(output.code)?,
            reflection: output.reflection.context("there is no reflection")?,
        })
    };
    options.link.iter().map(stage).collect()
}

fn check(bench: &Bench, inputs: &[Vec<u8>], keys: &str) -> Result<()> {
    let mut accepted = Vec::new();
    for layout in LAYOUTS {
        let mut options = Options::from_toml(keys, None)?.with_toml(layout, None)?;
        options.hlsl.root_signature = true;
        let is_ray_tracing = |input: &Vec<u8>| {
            Shader::read(input).is_ok_and(|it| it.entry_points()[0].stage.is_ray_tracing())
        };
        // Ray tracing stages have no visibility of their own, so they cannot disagree.
        options.share_slots |= !layout.is_empty() && inputs.iter().any(is_ray_tracing);
        let stages = translate(inputs, options).context(layout)?;
        let signature = root_signature(&stages[0])?;
        for (index, stage) in stages.iter().enumerate() {
            bench.save(&format!("{index}.hlsl"), &stage.text)?;
            ensure!(
                root_signature(stage)? == signature,
                "{layout}: the stages disagree"
            );
            if !accepted.contains(&stage.text) {
                compile(bench, stage).with_context(|| format!("{layout}: {index}.hlsl"))?;
                accepted.push(stage.text.clone());
            }
        }
    }
    Ok(())
}

fn root_signature(stage: &Translated) -> Result<&str> {
    let hlsl = stage.reflection.hlsl.as_ref();
    (hlsl.and_then(|it| it.root_signature.as_deref())).context("there is no root signature")
}

fn compile(bench: &Bench, stage: &Translated) -> Result<()> {
    let hlsl = stage.reflection.hlsl.as_ref().context("it is no HLSL")?;
    let (mut text, mut flags) = (stage.text.clone(), hlsl.dxc_flags.clone());
    if stage.reflection.entry_point.stage.is_ray_tracing() {
        text += &format!(
            "GlobalRootSignature pipeline_root = {{ \"{}\" }};\n",
            root_signature(stage)?
        );
    } else {
        // This replaces the attribute, so the text in reflection is checked as well.
        bench.tools.compile_hlsl(&text, flags.clone())?;
        text += &format!("#define REFLECTED \"{}\"\n", root_signature(stage)?);
        flags.extend(["-rootsig-define", "REFLECTED"].map(String::from));
    }
    bench.tools.compile_hlsl(&text, flags).map(drop)
}

fn check_that_dxc_checks(bench: &Bench) -> Result<()> {
    let mut options = Options::default();
    options.hlsl.root_signature = true;
    let input = include_bytes!("../../../../examples/lit.frag.spv").to_vec();
    let mut stage = translate(&[input], options)?.remove(0);
    compile(bench, &stage)?;
    if let Some(hlsl) = &mut stage.reflection.hlsl {
        hlsl.root_signature = Some("RootFlags(0)".to_owned());
    }
    let rejection = compile(bench, &stage).err().context("DXC accepts it")?;
    ensure_says(&rejection, "Root Signature")
}
