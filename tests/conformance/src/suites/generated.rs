//! The suite `generated`: random modules, written as SPIR-V and as HLSL, do on lavapipe what they do
//! in the interpreter.

use anyhow::{Context, Result};
use orchil::{BufferAddresses, Format, Options};
use orchil_core_ir::{Module, TypeId};
use orchil_interpreter::generate::{Config, Program};
use orchil_interpreter::{Inputs, Outputs};

use crate::arguments::Arguments;
use crate::binary::Binary;
use crate::catalog::Settings;
use crate::hlsl::{Hlsl, NEWEST_MODEL};
use crate::interpreted::{fill_scene, interpret, resource_of};
use crate::lavapipe::job::{StoredAddress, SubgroupSize};
use crate::runner::{Bench, Case};
use crate::scene::{Api, Scene};
use crate::stage::Stage;
use crate::translate;

pub(super) fn cases(arguments: &Arguments) -> Result<Vec<Case>> {
    let case = |seed| {
        Case::new(format!("seed-{seed}"), move |bench| {
            check(seed, &config(), bench)
        })
    };
    Ok(arguments.seeds().map(case).collect())
}

/// One compute shader, with all that lavapipe and the interpreter define alike.
pub(super) fn config() -> Config {
    let mut config = Config::portable();
    config.scalars = Config::default().scalars;
    config.all_buffer_kinds = true;
    config.scalar_layouts = true;
    config.specialization = true;
    config.float_atomics = true;
    config.subgroups = true;
    config.workgroup_initializers = true;
    config
}

pub(super) fn check(seed: u64, config: &Config, bench: &Bench) -> Result<()> {
    let program = Program::from_seed(seed, config);
    let run = &program.runs[0];
    let text = program.module.to_string();
    bench.save("module.ir", &text)?;
    let expected = interpret(&program.module, run.entry, &run.inputs)?;

    let mut options = translate::hlsl_options(&toml::Table::new(), NEWEST_MODEL)?;
    options.hlsl.buffer_addresses = BufferAddresses::Table;
    set_constants(&mut options, &program.module, &run.inputs)?;
    let hlsl = orchil::compile(text.as_bytes(), &options).context("Orchil refuses it as HLSL")?;
    options.format = Format::Spirv;
    let spirv =
        orchil::compile(text.as_bytes(), &options).context("Orchil refuses it as SPIR-V")?;
    bench
        .tools
        .validate_spirv(&bench.save("output.spv", &spirv.code)?)?;
    let spirv = Binary::parse(&spirv.code)?;
    let hlsl = Hlsl {
        text: String::from_utf8(hlsl.code)?,
        stage: Stage::Compute,
        model: NEWEST_MODEL,
        has_narrow_types: spirv.has_narrow_types(),
    };
    bench.save(&hlsl.file_name(), &hlsl.text)?;

    let settings = Settings {
        workgroups: run.inputs.workgroups,
        ..Settings::default()
    };
    let mut scene = Scene::new(std::slice::from_ref(&spirv), &settings)?;
    scene.subgroup_size = SubgroupSize::Four;
    if config.buffer_addresses {
        scene.add_address_table();
    }
    fill_scene(&mut scene, &run.inputs)?;
    for address in &program.addresses {
        let mut resources = scene.entries.iter().map(resource_of);
        let resource = resources.position(|it| it == address.resource);
        scene.addresses.push(StoredAddress {
            resource: resource.context("an address is in no buffer")?,
            offset: address.offset.try_into()?,
        });
    }
    let agrees = |binary, api| compare(bench, &program, &scene, binary, api, &expected);
    agrees(spirv, Api::Vulkan).context("the SPIR-V")?;
    let agrees = |binary| agrees(binary, Api::Direct3D);
    hlsl.dxil(bench)?;
    hlsl.spirv(bench).and_then(agrees).with_context(|| {
        match hlsl.spirv_with(bench, &["-O0"]).and_then(agrees) {
            Ok(()) => "the HLSL, which agrees if DXC does not optimise its SPIR-V",
            Err(_) => "the HLSL",
        }
    })
}

/// Asks Orchil for the specialization that the interpreter runs with.
fn set_constants(options: &mut Options, module: &Module, inputs: &Inputs) -> Result<()> {
    for constant in module
        .insts(module.root())
        .filter_map(|inst| module.result(inst))
    {
        let Some(id) = module.attributes(constant).spec_id else {
            continue;
        };
        if let Some(&bits) = inputs.constants.get(&id) {
            let value = match module.ty(constant) {
                TypeId::F32 => f32::from_bits(bits as u32).to_string(),
                TypeId::I32 => (bits as i32).to_string(),
                _ => bits.to_string(),
            };
            options.set("constant", &format!("{id}={value}"))?;
        }
    }
    Ok(())
}

fn compare(
    bench: &Bench,
    program: &Program,
    scene: &Scene,
    binary: Binary,
    api: Api,
    expected: &Outputs,
) -> Result<()> {
    let outcome = bench.tools.run_job(&scene.job(&[binary], api)?)?;
    for (entry, actual) in scene.entries.iter().zip(&outcome.resources) {
        let resource = resource_of(entry);
        if let Some(expected) = expected.buffers.get(&resource) {
            program.compare_buffer(resource, expected, actual)?;
        }
    }
    Ok(())
}
