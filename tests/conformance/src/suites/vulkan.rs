//! The suite `vulkan`: what only Vulkan has comes back from SPIR-V to SPIR-V, and each rewritten
//! stage works with the originals of the others.

use std::collections::BTreeSet;

use anyhow::{Result, ensure};
use spirv::{Capability, Decoration, ExecutionMode as Mode, Op, StorageClass};

use super::same_results::optimized;
use crate::arguments::Arguments;
use crate::binary::Binary;
use crate::pipeline::{self, Pipeline};
use crate::runner::{Bench, Case};
use crate::scene::Api;
use crate::translate;

const CAPABILITIES: &[Capability] = &[
    Capability::CooperativeMatrixKHR,
    Capability::RayQueryPositionFetchKHR,
    Capability::RayTracingPositionFetchKHR,
    Capability::TransformFeedback,
    Capability::WorkgroupMemoryExplicitLayoutKHR,
];

const MODES: &[Mode] = &[
    Mode::RoundingModeRTE,
    Mode::SignedZeroInfNanPreserve,
    Mode::Xfb,
];

pub(super) fn cases(_: &Arguments) -> Result<Vec<Case>> {
    let both = |pipeline: &'static Pipeline| {
        let name = &pipeline.sources.name;
        [
            Case::new(format!("{name}/spirv"), |bench| {
                check(pipeline, bench, pipeline.inputs(bench)?)
            }),
            Case::new(format!("{name}/optimized-spirv"), |bench| {
                check(pipeline, bench, &optimized(pipeline, bench)?)
            }),
        ]
    };
    Ok(pipeline::vulkan()?.iter().flat_map(both).collect())
}

fn check(pipeline: &Pipeline, bench: &Bench, inputs: &[Binary]) -> Result<()> {
    let settings = &pipeline.sources.settings;
    let outputs = translate::to_spirv(bench, inputs, &settings.options)?;
    for (index, (input, output)) in inputs.iter().zip(outputs).enumerate() {
        let (before, after) = (facts(input), facts(&output));
        ensure!(!before.is_empty(), "the shader has nothing to keep");
        ensure!(before == after, "{before:?} has become {after:?}");
        if settings.not_run.is_none() {
            let mut stages = inputs.to_vec();
            stages[index] = output;
            pipeline
                .reference(bench)?
                .check(bench, &stages, Api::Vulkan)?;
        }
    }
    Ok(())
}

/// Something about a shader that translation must not change.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Fact {
    Capability(Capability),
    /// The mode and its operands.
    Mode(Vec<u32>),
    /// An input or output that holds a struct without builtins.
    Interface(StorageClass, Shape),
    /// The operand of a decoration that says where outputs are captured.
    Captured(Decoration, u32),
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Shape {
    Struct { is_block: bool, members: Vec<Self> },
    Array(Box<Self>),
    Other,
}

fn facts(binary: &Binary) -> BTreeSet<Fact> {
    let capabilities = binary
        .all(Op::Capability)
        .filter_map(|it| Capability::from_u32(it[0]));
    let capabilities = capabilities.filter(|it| CAPABILITIES.contains(it));
    let modes = binary
        .all(Op::ExecutionMode)
        .filter(|it| MODES.iter().any(|&mode| mode as u32 == it[1]));
    let mut facts: BTreeSet<_> = capabilities.map(Fact::Capability).collect();
    facts.extend(modes.map(|it| Fact::Mode(it[1..].to_vec())));
    facts.extend(
        binary
            .all(Op::Variable)
            .filter_map(|it| interface(binary, it[0])),
    );
    if facts.contains(&Fact::Capability(Capability::TransformFeedback)) {
        let own = binary.all(Op::Decorate).map(|it| &it[1..]);
        for decorated in own.chain(binary.all(Op::MemberDecorate).map(|it| &it[2..])) {
            if let Some(
                kind @ (Decoration::XfbBuffer | Decoration::XfbStride | Decoration::Offset),
            ) = Decoration::from_u32(decorated[0])
            {
                facts.insert(Fact::Captured(kind, decorated[1]));
            }
        }
    }
    facts
}

fn interface(binary: &Binary, pointer: u32) -> Option<Fact> {
    let pointer = binary.all(Op::TypePointer).find(|it| it[0] == pointer)?;
    let class = StorageClass::from_u32(pointer[1]);
    let class = class.filter(|it| matches!(it, StorageClass::Input | StorageClass::Output))?;
    match shape(binary, pointer[2]) {
        Shape::Other => None,
        shape => Some(Fact::Interface(class, shape)),
    }
}

fn shape(binary: &Binary, ty: u32) -> Shape {
    let declaration = |op| binary.all(op).find(|it| it[0] == ty);
    let has_builtins = (binary.all(Op::MemberDecorate))
        .any(|it| it[0] == ty && it[2] == Decoration::BuiltIn as u32);
    match (declaration(Op::TypeStruct), declaration(Op::TypeArray)) {
        (Some(found), _) if !has_builtins => Shape::Struct {
            is_block: (binary.all(Op::Decorate)).any(|it| it == [ty, Decoration::Block as u32]),
            members: found[1..].iter().map(|&it| shape(binary, it)).collect(),
        },
        (_, Some(array)) => match shape(binary, array[1]) {
            Shape::Other => Shape::Other,
            element => Shape::Array(Box::new(element)),
        },
        _ => Shape::Other,
    }
}
