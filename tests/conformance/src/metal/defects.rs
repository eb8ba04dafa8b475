//! Plants one defect at a time in good MSL, and requires the check to find it.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use orchil::{Binding, Options, Shader};
use orchil_interpreter::{Inputs, Resource};
use orchil_msl_writer_raise::{Target, Version};

use super::generated::interpret_text;
use super::{Clang, Msl, cpu};
use crate::catalog;
use crate::runner::{Bench, Case, ensure_says};

struct Defect {
    name: &'static str,
    good: &'static str,
    bad: &'static str,
    /// What the complaint must say, so that no other fault can stand in for this one.
    complaint: &'static str,
}

type Plant = Box<dyn Fn(&mut Msl) -> Result<()> + Send + Sync>;

macro_rules! defects {
    ($($name:literal: $good:literal => $bad:literal, $complaint:literal;)*) => {
        &[$(Defect { name: $name, good: $good, bad: $bad, complaint: $complaint }),*]
    };
}

const DEFECTS: &[Defect] = defects! {
    "unpacked-vector": "packed_float3 direction" => "float3 direction", "__builtin_offsetof";
    "short-padding": "array<uchar, 12>" => "array<uchar, 8>", "sizeof(Padded)";
    "untransposed-matrix": "array<Padded_1, 3>" => "array<Padded_1, 2>", "needs 3 elements";
    "swapped-address-space": "constant Scene& scene [[" => "const device Scene& scene [[", "address space";
    "missing-address-space": "thread float4&" => "float4&", "has no address space";
    "store-to-constant": "counters.sums =" => "scene.strength = 1.0f; counters.sums =", "const";
    "mixed-vectors": "float3(0.5f)" => "half3(0.5h)", "no matching function";
    "short-constructor": "float3(0.5f)" => "float3(0.5f, 0.5f)", "no matching vector constructor";
    "swizzle-out-of-range": "uv, level" => "uv.xz, level", "out of range";
    "address-of-component": "&counters.hits" => "&counters.sums[0]", "deleted operator";
    "plain-atomic": "device atomic_uint*" => "device uint*", "no matching function";
    "bare-level": "level(1.0f)" => "float2(1.0f)", "no matching member function";
    "read-of-write-only": "access::read>" => "access::write>", "no matching member function";
    "constant-as-length": "counters.sums =" => "array<int, STEPS> steps; counters.sums =", "not a constant expression";
    "double": "float3(0.5f)" => "float3(double(0.5f))", "poisoned";
    "library-name": "Counters" => "bias", "ambiguous";
    "matrix-at-program-scope": "struct Counters" => "constant float2x2 turn = float2x2(1.0f);\nstruct Counters", "no constexpr";
    "function-named-main": "main0" => "main", "named main";
    "shared-slot": "[[texture(1)]]" => "[[texture(0)]]", "used twice";
    "slot-out-of-range": "[[sampler(0)]]" => "[[sampler(16)]]", "past the last slot";
    "smooth-integer": ", flat]]" => "]]", "not [[flat]]";
    "attribute-of-other-stage": "[[position]]" => "[[vertex_id]]", "[[vertex_id]] on";
    "misspelt-attribute": "[[color(0)]]" => "[[colour(0)]]", "[[colour]] on";
};

/// A defect that compiles, and that only a run shows.
struct Fault {
    name: &'static str,
    /// IR text with one bound buffer of four words, and another at address `1 << 32`.
    module: &'static str,
    good: &'static str,
    bad: &'static str,
}

const FAULTS: &[Fault] = &[
    Fault {
        name: "racing-components",
        module: include_str!("../../metal/components.ir"),
        good: "reinterpret_cast<device uint*>(&data.lanes)[i]",
        bad: "data.lanes[i]",
    },
    Fault {
        name: "store-after-demote",
        module: include_str!("../../metal/demote.ir"),
        good: "is_demoted = true",
        bad: "is_demoted = false",
    },
    Fault {
        name: "strict-aliasing",
        module: include_str!("../../metal/punning.ir"),
        good: "__attribute__((__may_alias__))",
        bad: "",
    },
];

fn replace(msl: &mut Msl, good: &str, bad: &str) -> Result<()> {
    ensure!(msl.text.contains(good), "the MSL lacks {good:?}");
    msl.text = msl.text.replace(good, bad);
    Ok(())
}

fn check_run(bench: &Bench, clang: &Clang, fault: &Fault) -> Result<()> {
    let mut inputs = Inputs::default();
    inputs
        .buffers
        .insert(Binding::new(0, 0).into(), vec![0; 16]);
    inputs.buffers.insert(Resource::Addressed(1), vec![0; 16]);
    let expected = interpret_text(fault.module, &inputs)?;
    let shader = Shader::read(fault.module.as_bytes())?;
    let mut msl = Msl::translate(shader, Options::default(), Target::default())??;
    let agrees = |msl: &Msl| anyhow::Ok(cpu::dispatch(bench, clang, msl, &inputs)? == expected);
    ensure!(agrees(&msl)?, "the good MSL differs from the interpreter");
    replace(&mut msl, fault.good, fault.bad)?;
    ensure!(!agrees(&msl)?, "the run does not show it");
    Ok(())
}

pub(super) fn cases(clang: &Arc<Clang>) -> Vec<Case> {
    let case = |name: &str, plant: Plant, complaint| {
        let clang = Arc::clone(clang);
        Case::new(format!("defects/{name}"), move |bench| {
            check(bench, &clang, &plant, complaint)
        })
    };
    let too_old = |msl: &mut Msl| {
        msl.target.version = Version::V2_1;
        Ok(())
    };
    let mut cases = vec![case("version-too-old", Box::new(too_old), "needs 220")];
    for fault in FAULTS {
        let clang = Arc::clone(clang);
        cases.push(Case::new(format!("defects/{}", fault.name), move |bench| {
            check_run(bench, &clang, fault)
        }));
    }
    for defect in DEFECTS {
        let replace = |msl: &mut Msl| replace(msl, defect.good, defect.bad);
        cases.push(case(defect.name, Box::new(replace), defect.complaint));
    }
    cases
}

fn check(
    bench: &Bench,
    clang: &Clang,
    plant: impl Fn(&mut Msl) -> Result<()>,
    complaint: &str,
) -> Result<()> {
    let sources = catalog::load("metal")?;
    let sources = sources.iter().find(|sources| sources.name == "defects");
    let spirv = sources.context("no shader")?.compile(bench)?[0].bytes();
    let mut msl = Msl::translate(Shader::read(&spirv)?, Options::default(), Target::default())??;
    msl.check(bench, clang, &spirv, "good.metal")?;
    plant(&mut msl)?;
    let error = msl.check(bench, clang, &spirv, "bad.metal").err();
    ensure_says(&error.context("the check passes it")?, complaint)
}
