//! After each backend's passes a module computes the same, and every input and output keeps its
//! value, its location and its interpolation. Each case draws its own IO options and bindings.

use std::cell::RefCell;
use std::collections::BTreeSet;

use orchil::backend::{Backend, Detail, Request};
use orchil_core_ir::{
    AddressSpace, Binding, Builtin, Dialect, Interpolation, Module, Op, Opcode, Scalar, Stage,
    Supplied,
};
use orchil_core_transform::bindings::{Origin, Placement, Scheme, SlotClass};
use orchil_core_transform::specialize::{self, Scope};
use orchil_core_transform::{Runner, single_entry_point};
use orchil_glsl_writer_raise as glsl;
use orchil_hlsl_writer_raise::{self as hlsl, ShaderModel};
use orchil_interpreter::generate::{Config, Program, Run, programs};
use orchil_interpreter::{Inputs, Interface, Port, Resource, Terminal, run};
use orchil_msl_writer_raise as msl;
use orchil_spirv_reader_lower::{lower, read};
use orchil_spirv_writer_raise as spirv;
use orchil_wgsl_writer_raise as wgsl;
use proptest::prelude::*;

use crate::check::{
    Verdict, counterpart, expected, fail, gives, holds, reparsed, specialization, strict_runner,
    with_addresses,
};
use crate::options::{Drawn, Target, options};

const HLSL: Target = Target {
    schemes: &[Scheme::Keep, Scheme::Pack],
    has_point_size: false,
    has_signatures: true,
};
const MSL: Target = Target {
    schemes: &[Scheme::Pack],
    has_point_size: true,
    has_signatures: false,
};
const WGSL: Target = Target {
    schemes: &[Scheme::Keep, Scheme::Pack],
    has_point_size: false,
    has_signatures: false,
};
const GLSL: Target = MSL;
const SPIRV: Target = Target {
    schemes: &[Scheme::Keep],
    ..MSL
};

/// One entry point in core IR, as the library hands it to a text backend.
fn lowered(
    program: &Program,
    case: &Run,
    scope: Scope,
    runner: &mut Runner<'_>,
) -> Verdict<Module> {
    let mut module = program.module.clone();
    let constants = specialization(&module, &case.inputs, scope);
    let m = &mut module;
    runner
        .run(m, "specialize", |m| specialize::run(m, &constants))
        .map_err(fail)?;
    runner
        .run(m, "single_entry_point", |m| {
            single_entry_point(m, case.entry)
        })
        .map_err(fail)?;
    lower(m, runner).map_err(fail)?;
    Ok(module)
}

/// Does what a host does with reflection: gives each resource what the source's binding names.
fn rebind<'r>(module: &mut Module, resources: impl IntoIterator<Item = &'r Placement>) {
    for resource in resources {
        if let Origin::Bound(binding) = resource.origin {
            module.attributes_mut(resource.variable).binding = Some(binding);
        }
    }
}

/// Does the same for a module that has been read back, whose variables are new.
fn rebind_by_place(module: &mut Module, resources: &[Placement]) {
    for var in module.module_vars().collect::<Vec<_>>() {
        let place = module.attributes(var).binding;
        let resource = resources.iter().find(|it| Some(it.place) == place);
        if let Some(Origin::Bound(binding)) = resource.map(|it| it.origin) {
            module.attributes_mut(var).binding = Some(binding);
        }
    }
}

/// Varyings keep their interpolation. A backend may add to the interface, and drop unused inputs.
fn keeps_interpolation(program: &Program, case: &Run, module: &Module) -> Verdict {
    let before = Interface::of(&program.module, case.entry);
    let after = Interface::of(module, counterpart(program, case, module)?);
    let (before, after) = match program.module[case.entry].stage() {
        Some(Stage::Vertex) => (before.outputs, after.outputs),
        Some(Stage::Fragment) => (before.inputs, after.inputs),
        _ => return Ok(()),
    };
    // A flat value is the same wherever it is taken.
    let meaning = |it: &Terminal| {
        let is_flat = it.interpolation == Some(Interpolation::Flat);
        // A target without short integers passes them in 32 bits.
        let scalar = match it.scalar {
            Scalar::I8 | Scalar::I16 => Scalar::I32,
            Scalar::U8 | Scalar::U16 => Scalar::U32,
            scalar => scalar,
        };
        (scalar, it.interpolation, it.sampling.filter(|_| !is_flat))
    };
    for old in before
        .iter()
        .filter(|it| matches!(it.port, Port::Location { .. }))
    {
        if let Some(new) = after.iter().find(|new| new.port == old.port) {
            prop_assert_eq!(
                meaning(old),
                meaning(new),
                "at {:?}, in\n{}",
                old.port,
                module
            );
        }
    }
    Ok(())
}

/// Checks a property on programs, each with its own options.
fn with_options(config: Config, target: Target, property: impl Fn(&Program, &Drawn) -> Verdict) {
    holds(&(options(target), programs(config)), |(drawn, program)| {
        property(&program, &drawn)
    });
}

fn behaves_alike(
    program: &Program,
    case: &Run,
    drawn: &Drawn,
    module: &Module,
    inputs: &Inputs,
) -> Verdict {
    let entry = counterpart(program, case, module)?;
    let stage = module[entry].stage().ok_or_else(|| fail("no stage"))?;
    let mut expected = expected(program, case)?;
    drawn.adjust(stage, &mut expected);
    gives(program, case, &expected, module, inputs)?;
    if drawn.adds_builtins(stage) {
        let interfaces = [
            &Interface::of(&program.module, case.entry),
            &Interface::of(module, entry),
        ];
        drawn.check_added(
            stage,
            interfaces,
            &run(module, entry, inputs).map_err(fail)?,
        )?;
    }
    keeps_interpolation(program, case, module)
}

/// A dialect adds little to the text, so one module in eight is enough.
fn sometimes_reparsed(module: &Module, dialect: &Dialect) -> Verdict {
    if module.inst_count().is_multiple_of(8) {
        reparsed(module, &[dialect])?;
    }
    Ok(())
}

fn words(numbers: impl IntoIterator<Item = u32>) -> Vec<u8> {
    numbers.into_iter().flat_map(u32::to_le_bytes).collect()
}

/// The same inputs as Direct3D gives them.
fn direct3d_inputs(case: &Run) -> Inputs {
    let mut inputs = case.inputs.clone();
    let w = Port::Builtin {
        builtin: Builtin::Position,
        index: 3,
    };
    if let Some(bits) = inputs.ports.get_mut(&w) {
        *bits = f32::from_bits(*bits as u32).recip().to_bits().into();
    }
    let counts = words(inputs.workgroups.into_iter().chain([0]));
    inputs
        .buffers
        .insert(Resource::Supplied(Supplied::WorkgroupCount), counts);
    inputs
}

fn hlsl_behaves_alike(program: &Program, drawn: &Drawn, model: ShaderModel) -> Verdict {
    for case in &program.runs {
        let mut runner = strict_runner();
        let mut module = lowered(program, case, Scope::All, &mut runner)?;
        let mut options = hlsl::Options::default();
        options.shader_model = model;
        options.buffer_addresses = hlsl::BufferAddresses::Table;
        (options.io, options.bindings) = (drawn.io.clone(), drawn.bindings.clone());
        let output = hlsl::write(&mut module, &options, &mut runner).map_err(fail)?;
        drawn.check_places(&output.report.resources)?;
        rebind(&mut module, &output.report.resources);
        behaves_alike(program, case, drawn, &module, &direct3d_inputs(case))?;
        sometimes_reparsed(&module, &hlsl::DIALECT)?;
    }
    Ok(())
}

#[test]
fn raised_hlsl_keeps_the_results() {
    with_options(with_addresses(), HLSL, |program, drawn| {
        hlsl_behaves_alike(program, drawn, ShaderModel::V6_8)
    });
}

#[test]
fn raised_hlsl_for_shader_model_5_keeps_the_results() {
    let mut config = Config::default();
    config.stages = vec![Stage::Vertex, Stage::Compute];
    config.scalars = vec![Scalar::F64];
    config.images = false;
    config.subgroups = false;
    with_options(config, HLSL, |program, drawn| {
        hlsl_behaves_alike(program, drawn, ShaderModel::V5_1)
    });
}

/// Does what a Metal host does, and gives the inputs. An array of buffers has become one variable
/// for each slot; the generator leaves the binding after an array's own free for its second buffer.
fn bind_for_metal(module: &mut Module, case: &Run, resources: &[Placement]) -> Inputs {
    let (mut inputs, mut sizes, mut by_slot) = (case.inputs.clone(), [0; 31], [None; 31]);
    for resource in resources {
        let Origin::Bound(first) = resource.origin else {
            continue;
        };
        for element in 0..resource.slots.unwrap_or(1) {
            let source = Resource::from(first).with_element(element);
            if let Some(bytes) = case.inputs.buffers.get(&source) {
                let slot = (resource.place.binding + element) as usize;
                let binding = Binding::new(first.set, first.binding + element);
                (sizes[slot], by_slot[slot]) = (bytes.len() as u32, Some(binding));
                inputs.buffers.insert(binding.into(), bytes.clone());
            }
        }
    }
    for var in module.module_vars().collect::<Vec<_>>() {
        if module.pointer(var).is_some_and(|it| it.space.is_buffer()) {
            let binding = &mut module.attributes_mut(var).binding;
            *binding = binding.map(|slot| by_slot[slot.binding as usize].unwrap_or(slot));
        }
    }
    let textures = resources.iter().filter(|it| !it.pointer.space.is_buffer());
    rebind(module, textures);
    let supplied = Resource::Supplied(Supplied::BufferSizes);
    inputs.buffers.insert(supplied, words(sizes));
    inputs
}

#[test]
fn raised_msl_keeps_the_results() {
    let mut config = with_addresses();
    config.scalars.retain(|&scalar| scalar != Scalar::F64);
    with_options(config, MSL, |program, drawn| {
        for case in &program.runs {
            let mut runner = strict_runner();
            // Values that are not given here reach Metal as function constants.
            let mut lengths_only = case.clone();
            lengths_only.inputs.constants.retain(|&id, _| id == 0);
            let mut module = lowered(program, &lengths_only, Scope::ArrayLengths, &mut runner)?;
            let mut options = msl::Options::default();
            (options.io, options.bindings) = (drawn.io.clone(), drawn.bindings.clone());
            let output = msl::write(&mut module, &options, &mut runner);
            let resources = output.map_err(fail)?.report.resources;
            drawn.check_places(&resources)?;
            let inputs = bind_for_metal(&mut module, case, &resources);
            behaves_alike(program, case, drawn, &module, &inputs)?;
            sometimes_reparsed(&module, &msl::DIALECT)?;
        }
        Ok(())
    });
}

/// Does what a WebGPU host does with reflection, and gives the inputs. As for Metal, the second element
/// of an array goes to the binding after its own.
fn bind_for_webgpu(module: &mut Module, case: &Run, written: &orchil::backend::Written) -> Inputs {
    // WebGPU clears workgroup memory.
    for var in Vec::from_iter(module.module_vars_in(AddressSpace::Workgroup)) {
        let zero = module.zero(module.content_ty(var));
        (module.def(var)).inspect(|&inst| module.set_operands(inst, &[zero]));
    }
    let mut inputs = case.inputs.clone();
    for resource in &written.resources {
        let Origin::Bound(first) = resource.placement.origin else {
            continue;
        };
        let element = resource.details.get("array_element");
        let element = element.and_then(Detail::as_number).unwrap_or(0) as u32;
        let source = Resource::from(first).with_element(element);
        let binding = Binding::new(first.set, first.binding + element);
        module.attributes_mut(resource.placement.variable).binding = Some(binding);
        let bytes = case.inputs.buffers.get(&source);
        (inputs.buffers).extend(bytes.map(|bytes| (binding.into(), bytes.clone())));
        let texture = case.inputs.textures.get(&source);
        (inputs.textures).extend(texture.map(|texture| (binding.into(), texture.clone())));
    }
    inputs
}

/// What generated shaders can have and WebGPU lacks.
const NOT_IN_WEBGPU: &[&str] = &[
    "an atomic operation on an image",
    "a test for helper invocations",
    "an interpolation function",
    "a multisampled image with layers",
    "a depth comparison with a bias",
];

/// The program without its writes to buffers and images, which WebGPU's vertex shaders cannot make.
fn without_writes(program: &Program) -> Program {
    let mut program = program.clone();
    let module = &mut program.module;
    for inst in module.find_codes(&[Opcode::Store, Opcode::Atomic, Opcode::ImageStore]) {
        let target = module.operand(inst, 0);
        if (module.space(target)).is_some_and(|space| space != AddressSpace::Storage) {
            continue;
        }
        if module.result(inst).is_some() {
            module.set_op(inst, Op::Load);
            module.set_operands(inst, &[target]);
        } else {
            module.destroy(inst);
        }
    }
    program
}

/// Says whether the shader was translated.
fn wgsl_behaves_alike(program: &Program, case: &Run, drawn: &Drawn) -> Verdict<bool> {
    let mut request = Request::default();
    (request.io, request.bindings) = (drawn.io.clone(), drawn.bindings.clone());
    // Random shifts would put samplers on other resources, which is an error.
    (request.bindings.shifts).retain(|shift| shift.class != SlotClass::Sampler);
    request.reflect = true;
    // The other constants reach WebGPU as overrides.
    let mut lengths_only = case.clone();
    lengths_only.inputs.constants.retain(|&id, _| id == 0);
    let mut runner = strict_runner();
    let mut module = lowered(program, &lengths_only, Scope::Given, &mut runner)?;
    let is_expected = |message: String| NOT_IN_WEBGPU.iter().any(|it| message.starts_with(it));
    let written = match wgsl::WgslOptions::default().write(&mut module, request, &mut runner) {
        Err(refusal) if is_expected(refusal.to_string()) => return Ok(false),
        outcome => outcome.map_err(fail)?,
    };
    let mut inputs = bind_for_webgpu(&mut module, case, &written);
    // Short integers arrive in 32 bits.
    let terminals = Interface::of(&program.module, case.entry).inputs;
    for Terminal { port, scalar, .. } in terminals.into_iter().filter(|it| it.scalar.is_signed()) {
        let widen = |bits: &mut u64| *bits = u64::from(scalar.sign_extend(*bits) as u32);
        inputs.ports.entry(port).and_modify(widen);
    }
    behaves_alike(program, case, drawn, &module, &inputs)?;
    sometimes_reparsed(&module, &wgsl::DIALECT)?;
    Ok(true)
}

#[test]
fn raised_wgsl_keeps_the_results() {
    let mut config = Config::default();
    config.scalars.retain(|scalar| scalar.bits() < 64);
    let (stages, translated) = (config.stages.len(), RefCell::new(BTreeSet::new()));
    with_options(config, WGSL, |program, drawn| {
        for case in &program.runs {
            let stage = program.module[case.entry].stage();
            let reading = (stage == Some(Stage::Vertex)).then(|| without_writes(program));
            if wgsl_behaves_alike(reading.as_ref().unwrap_or(program), case, drawn)? {
                translated.borrow_mut().insert(stage);
            }
        }
        Ok(())
    });
    assert_eq!(translated.borrow().len(), stages);
}

/// The same inputs as OpenGL gives them: the instance index lacks its base, which is in a buffer.
fn opengl_inputs(case: &Run) -> Inputs {
    const BASE_INSTANCE: u32 = 3;
    let mut inputs = case.inputs.clone();
    let instance = Port::Builtin {
        builtin: Builtin::InstanceIndex,
        index: 0,
    };
    let index = inputs.ports.entry(instance).or_default();
    *index = (*index as u32).wrapping_sub(BASE_INSTANCE).into();
    let parameters = words([0, BASE_INSTANCE, 0, 0]);
    (inputs.buffers).insert(Resource::Supplied(Supplied::DrawParameters), parameters);
    inputs
}

fn glsl_behaves_alike(program: &Program, drawn: &Drawn, version: glsl::Version) -> Verdict {
    for case in &program.runs {
        let mut runner = strict_runner();
        let mut module = lowered(program, case, Scope::All, &mut runner)?;
        let mut options = glsl::Options::default();
        options.language.version = version;
        (options.io, options.bindings) = (drawn.io.clone(), drawn.bindings.clone());
        let output = glsl::write(&mut module, &options, &mut runner).map_err(fail)?;
        drawn.check_places(&output.report.resources)?;
        rebind(&mut module, &output.report.resources);
        let main = module.entry_points().next().expect("there is one");
        module[main].name = program.module[case.entry].name.clone();
        behaves_alike(program, case, drawn, &module, &opengl_inputs(case))?;
        sometimes_reparsed(&module, &glsl::DIALECT)?;
    }
    Ok(())
}

fn glsl_keeps_the_results(config: Config, version: glsl::Version) {
    with_options(config, GLSL, |program, drawn| {
        glsl_behaves_alike(program, drawn, version)
    });
}

#[test]
fn raised_glsl_keeps_the_results() {
    let mut config = Config::default();
    // OpenGL has no subgroup ops on 64-bit integers.
    config.scalars = vec![Scalar::F64];
    glsl_keeps_the_results(config, glsl::Version::V450);
}

/// Narrow varyings become wide ones, so only buffers hold narrow numbers here.
#[test]
fn raised_glsl_for_opengl_es_keeps_the_results_of_narrow_numbers() {
    let mut config = Config::default();
    config.stages = vec![Stage::Compute];
    config.images = false;
    config.scalars.retain(|scalar| scalar.bits() < 64);
    glsl_keeps_the_results(config, glsl::Version::ES_310);
}

#[test]
fn spirv_is_written_and_read_back_with_the_same_results() {
    with_options(with_addresses(), SPIRV, |program, drawn| {
        let (mut raised, mut runner) = (program.module.clone(), strict_runner());
        lower(&mut raised, &mut runner).map_err(fail)?;
        let mut options = spirv::Options::default();
        (options.io, options.bindings) = (drawn.io.clone(), drawn.bindings.clone());
        let output = spirv::write(&mut raised, &options, &mut runner).map_err(fail)?;
        drawn.check_places(&output.report.resources)?;
        let read_back = read(&output.bytes);
        let mut read_back = read_back.map_err(|error| fail(format!("{error}, in\n{raised}")))?;
        rebind_by_place(&mut read_back, &output.report.resources);
        orchil_validator::validate(&read_back).map_err(fail)?;
        for case in &program.runs {
            behaves_alike(program, case, drawn, &read_back, &case.inputs)?;
        }
        Ok(())
    });
}
