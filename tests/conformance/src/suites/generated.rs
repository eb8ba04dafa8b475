//! The suites `generated` and `dxil`: random modules do after translation what they do in the
//! interpreter. The first runs their SPIR-V and HLSL on lavapipe, and the second their DXIL.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use orchil::{BufferAddresses, Format};
use orchil_core_ir::{Module, TypeId};
use orchil_interpreter::generate::{Config, Program};
use orchil_interpreter::{Inputs, Outputs};

use crate::arguments::Arguments;
use crate::binary::Binary;
use crate::catalog::Settings;
use crate::dxil;
use crate::hlsl::{Hlsl, NEWEST_MODEL};
use crate::interpreted::{fill_scene, interpret, resource_of};
use crate::lavapipe::job::{Outcome, StoredAddress, SubgroupSize};
use crate::runner::{Bench, Case};
use crate::scene::{Api, Scene};
use crate::stage::Stage;
use crate::translate;

pub(super) fn cases(arguments: &Arguments) -> Result<Vec<Case>> {
    Ok(for_each_seed(
        arguments,
        config,
        Translated::check_on_lavapipe,
    ))
}

pub(super) fn dxil_cases(arguments: &Arguments) -> Result<Vec<Case>> {
    let with_overflows = || {
        let mut config = config();
        config.overflows = true;
        config
    };
    Ok(for_each_seed(
        arguments,
        with_overflows,
        Translated::check_dxil,
    ))
}

fn for_each_seed(
    arguments: &Arguments,
    config: fn() -> Config,
    check: fn(&Translated, &Bench) -> Result<()>,
) -> Vec<Case> {
    let case = |seed| {
        Case::new(format!("seed-{seed}"), move |bench| {
            check(&Translated::new(seed, &config(), bench)?, bench)
        })
    };
    arguments.seeds().map(case).collect()
}

/// One compute shader, with all that lavapipe and the interpreter define alike.
pub(crate) fn config() -> Config {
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

/// Checks one module of another kind on lavapipe. Its HLSL must also compile to DXIL.
pub(super) fn check(seed: u64, config: &Config, bench: &Bench) -> Result<()> {
    let translated = Translated::new(seed, config, bench)?;
    translated.hlsl.dxil(bench)?;
    translated.check_on_lavapipe(bench)
}

/// A generated module, its translations, and what they must do.
struct Translated {
    program: Program,
    spirv: Binary,
    hlsl: Hlsl,
    scene: Scene,
    expected: Outputs,
}

impl Translated {
    fn new(seed: u64, config: &Config, bench: &Bench) -> Result<Self> {
        let program = Program::from_seed(seed, config);
        let run = &program.runs[0];
        let text = program.module.to_string();
        bench.save("module.ir", &text)?;
        let expected = interpret(&program.module, run.entry, &run.inputs)?;

        let mut options = translate::hlsl_options(&toml::Table::new(), NEWEST_MODEL)?;
        options.hlsl.buffer_addresses = BufferAddresses::Table;
        for (id, value) in given_constants(&program.module, &run.inputs) {
            options.set("constant", &format!("{id}={value}"))?;
        }
        let hlsl =
            orchil::compile(text.as_bytes(), &options).context("Orchil refuses it as HLSL")?;
        options.format = Format::Spirv;
        let spirv =
            orchil::compile(text.as_bytes(), &options).context("Orchil refuses it as SPIR-V")?;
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
        Ok(Self {
            program,
            spirv,
            hlsl,
            scene,
            expected,
        })
    }

    fn check_on_lavapipe(&self, bench: &Bench) -> Result<()> {
        let agrees = |binary, api| {
            let job = self.scene.job(&[binary], api)?;
            self.compare(&bench.tools.run_job(&job)?)
        };
        let file = bench.save("output.spv", self.spirv.bytes())?;
        bench.tools.validate_spirv(&file)?;
        agrees(self.spirv.clone(), Api::Vulkan).context("the SPIR-V")?;
        let agrees = |binary| agrees(binary, Api::Direct3D);
        self.hlsl.spirv(bench).and_then(agrees).with_context(|| {
            match self.hlsl.spirv_with(bench, &["-O0"]).and_then(agrees) {
                Ok(()) => "the HLSL, which agrees if DXC does not optimise its SPIR-V",
                Err(_) => "the HLSL",
            }
        })
    }

    fn check_dxil(&self, bench: &Bench) -> Result<()> {
        let contents = self
            .scene
            .entries
            .iter()
            .map(|entry| entry.resource.contents.clone());
        self.compare(&dxil::run(
            &self.hlsl.listing(bench)?,
            &self.scene,
            contents.collect(),
        )?)
    }

    fn compare(&self, outcome: &Outcome) -> Result<()> {
        for (entry, actual) in self.scene.entries.iter().zip(&outcome.resources) {
            let resource = resource_of(entry);
            if let Some(expected) = self.expected.buffers.get(&resource) {
                self.program.compare_buffer(resource, expected, actual)?;
            }
        }
        Ok(())
    }
}

/// The specialization that the interpreter runs with, as numbers in text.
pub(crate) fn given_constants(module: &Module, inputs: &Inputs) -> BTreeMap<u32, String> {
    let mut given = BTreeMap::new();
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
            given.insert(id, value);
        }
    }
    given
}
