//! The suite `reflection`: DXC compiles the output with the flags that reflection gives, and binds
//! each resource where reflection says, under every way of placing resources.

use std::fs;

use anyhow::{Context, Result, ensure};
use orchil::reflection::{Resource, SlotKind};
use orchil::{Options, Output, Shader, ShaderModel};

use crate::arguments::Arguments;
use crate::pipeline;
use crate::runner::{Bench, Case};

/// Shaders with aliases, arrays, added buffers, and each kind of resource.
const SHADERS: [&str; 9] = [
    "aliased_bindings",
    "buffers_16_bit",
    "descriptor_indexing",
    "draw_parameters",
    "image_comparison",
    "image_storage",
    "push_constants",
    "reserved_names",
    "workgroups",
];

struct Placing {
    name: &'static str,
    settings: &'static str,
}

const PLACINGS: [Placing; 5] = [
    Placing {
        name: "default",
        settings: "",
    },
    Placing {
        name: "packed",
        settings: "bindings = 'pack'\nshift = 'u=2'",
    },
    Placing {
        name: "shifted",
        settings: "shift = ['b=1', 't=10', '0,u=20', 's=3']",
    },
    Placing {
        name: "mapped",
        settings: "bind = ['0,0=7,3', '0,1=8,0']\npush-constant-binding = [9, 1]",
    },
    Placing {
        name: "other-classes",
        settings: "storage-buffers-as-uav = true\nread-only-images-as-srv = true",
    },
];

pub(super) fn cases(arguments: &Arguments) -> Result<Vec<Case>> {
    let mut cases = Vec::new();
    for name in SHADERS {
        let pipeline = pipeline::translatable()?.find(|one| one.sources.name == name);
        let pipeline = pipeline.with_context(|| format!("there is no shader {name}"))?;
        for placing in &PLACINGS {
            cases.push(Case::new(format!("{name}/{}", placing.name), |bench| {
                let options = Options::from_toml(placing.settings, None)?;
                check(bench, &pipeline.inputs(bench)?[0].bytes(), options)
            }));
        }
    }
    for file in arguments.shader_files()? {
        // A shader that is refused has no reflection to check.
        let input = fs::read(&file.path)?;
        if translate(&input, &mut Options::default()).is_ok() {
            cases.push(Case::new(file.name, move |bench| {
                check(bench, &input, Options::default())
            }));
        }
    }
    Ok(cases)
}

/// Translates the first entry point, with reflection.
fn translate(input: &[u8], options: &mut Options) -> Result<Output> {
    let shader = Shader::read(input)?;
    let entry = shader.entry_points().into_iter().next();
    let entry = entry.context("there is no entry point")?;
    (options.entry, options.stage) = (Some(entry.name), Some(entry.stage));
    options.reflect = true;
    Ok(shader.compile(options)?)
}

/// Checks at the lowest shader model that reflection names and DXC has.
fn check(bench: &Bench, input: &[u8], mut options: Options) -> Result<()> {
    let newest = translate(input, &mut options)?.reflection;
    let newest = newest.and_then(|one| one.hlsl).context("no reflection")?;
    options.hlsl.shader_model = newest.lowest_shader_model.max(ShaderModel::V6_0);
    let output = translate(input, &mut options)?;

    let text = output.text().context("no text")?;
    bench.save("output.hlsl", text)?;
    let reflection = output.reflection.as_ref().context("no reflection")?;
    let flags = &reflection.hlsl.as_ref().context("no flags")?.dxc_flags;
    let dxil = bench.tools.compile_hlsl(text, flags.clone())?;
    let listing = bench.tools.disassemble_dxil(dxil)?;

    // DXC may drop resources that its optimiser finds unused, but adds none.
    let reflected: Vec<_> = reflection.resources.iter().filter_map(row).collect();
    for bound in listed_rows(&listing)? {
        let is_reflected = reflected.contains(&bound);
        ensure!(is_reflected, "DXC has {bound:?}, reflection {reflected:?}");
    }
    Ok(())
}

/// A resource as DXC lists it.
#[derive(Debug, PartialEq)]
struct Row {
    name: String,
    register: String,
    count: Option<u32>,
}

fn row(resource: &Resource) -> Option<Row> {
    let slot = resource.slot.as_ref()?;
    let class = match slot.class {
        SlotKind::B => "cb",
        SlotKind::T => "t",
        SlotKind::U => "u",
        SlotKind::S => "s",
        _ => return None,
    };
    Some(Row {
        name: resource.output_name.clone()?,
        register: match slot.space {
            0 => format!("{class}{}", slot.index),
            space => format!("{class}{},space{space}", slot.index),
        },
        count: resource.count,
    })
}

fn listed_rows(listing: &str) -> Result<Vec<Row>> {
    let table = listing.split_once("; Resource Bindings:");
    let (_, table) = table.context("the listing has no resource bindings")?;
    let lines = table.lines().skip_while(|line| !line.starts_with("; ---"));
    let rows = lines.skip(1).take_while(|line| line.trim() != ";");
    rows.map(|line| {
        // This count is too wide for its column, and runs into the register.
        let line = line.replace("unbounded", " unbounded");
        let words: Vec<_> = line.split_whitespace().collect();
        let [_, name, .., register, count] = words[..] else {
            anyhow::bail!("cannot read the row `{line}`");
        };
        Ok(Row {
            name: name.to_owned(),
            register: register.to_owned(),
            count: count.parse().ok(),
        })
    })
    .collect()
}
