//! Attributes, execution modes and immediates as text.

use std::fmt::Display;

use bitflags::Flags;

use super::labels::quote;
use super::print_type::extent;
use crate::{Attributes, DialectValue, EntryPoint, Op};

/// The names of the flags that are set, in lower case.
pub(super) fn flag_words<F: Flags>(flags: F) -> impl Iterator<Item = String> {
    flags.iter_names().map(|(name, _)| name.to_lowercase())
}

fn valued(name: &str, value: Option<impl Display>) -> Option<String> {
    value.map(|value| format!("@{name}({value})"))
}

fn bare(word: impl Display) -> String {
    format!("@{word}")
}

fn dialect_word(given: &DialectValue) -> String {
    format!("@{}({})", given.attribute.name, given.value)
}

/// `[@location(0), @flat]`, with members as `@members([...], [...])`.
pub(super) fn attributes(given: &Attributes) -> String {
    let binding = given
        .binding
        .map(|at| format!("{}, {}", at.set, at.binding));
    let members: Vec<String> = given.members.iter().map(attributes).collect();
    let words = [
        given.builtin.map(bare),
        valued("location", given.location),
        valued("component", given.component),
        valued("blend_source", given.blend_source),
        valued("color", given.color),
        valued("stream", given.stream),
        valued("xfb_buffer", given.xfb_buffer),
        valued("xfb_stride", given.xfb_stride),
        valued("xfb_offset", given.xfb_offset),
        given.interpolation.map(bare),
        given.sampling.map(bare),
        valued("binding", binding),
        valued("supplied", given.supplied),
        valued("input_attachment", given.input_attachment),
        valued("spec_id", given.spec_id),
        valued("semantic", given.semantic.as_deref().map(quote)),
    ];
    let words: Vec<String> = (words.into_iter().flatten())
        .chain(flag_words(given.flags).map(bare))
        .chain(given.dialect.iter().map(dialect_word))
        .chain(valued(
            "members",
            (!members.is_empty()).then(|| members.join(", ")),
        ))
        .collect();
    format!("[{}]", words.join(", "))
}

/// `@compute @workgroup_size(8, 8, 1)`.
pub(super) fn stage_and_modes(entry: &EntryPoint) -> String {
    let modes = &entry.modes;
    let size = modes.workgroup_size.map(|axes| {
        let texts = axes.map(|axis| {
            let mut text = String::new();
            _ = extent(&mut text, axis);
            text
        });
        texts.join(", ")
    });
    let words = [
        Some(bare(entry.stage)),
        valued("workgroup_size", size),
        valued("input_primitive", modes.input_primitive),
        valued("output_primitive", modes.output_primitive),
        valued("output_vertices", modes.output_vertices),
        valued("output_primitives", modes.output_primitives),
        valued("invocations", modes.invocations),
        valued("spacing", modes.spacing),
        valued("winding", modes.winding),
        valued("depth", modes.depth),
        valued("interlock", modes.interlock),
        valued("derivative_group", modes.derivative_group),
    ];
    let words: Vec<String> = (words.into_iter().flatten())
        .chain(flag_words(modes.flags).map(bare))
        .chain(modes.dialect.iter().map(dialect_word))
        .collect();
    words.join(" ")
}

/// The words between `<` and `>` after an op's name. Calls and jumps have labels instead.
pub(super) fn immediate_words(op: Op) -> Vec<String> {
    let (names, flags) = match op {
        Op::Extent(key) => return vec![key.0.to_string()],
        Op::Dereference(bytes) | Op::StepAddress(bytes) => return vec![bytes.to_string()],
        Op::Swizzle(swizzle) => return vec![swizzle.letters().collect()],
        Op::Dpdx(precision) | Op::Dpdy(precision) | Op::Fwidth(precision) => {
            (vec![precision.name()], None)
        }
        Op::Atomic(atomic) => (
            vec![atomic.op.name(), atomic.scope.name()],
            Some(atomic.semantics),
        ),
        Op::Barrier(barrier) => (
            vec![barrier.execution.name(), barrier.memory.name()],
            Some(barrier.semantics),
        ),
        Op::SubgroupScan(scan) => (vec![scan.reduction.name(), scan.mode.name()], None),
        Op::CooperativeLoad(major) | Op::CooperativeStore(major) => (vec![major.name()], None),
        Op::CooperativeComponents(op) => (vec![op.name()], None),
        Op::CooperativeMulAdd(flags) => return flag_words(flags).collect(),
        Op::ReadClock(scope) => (vec![scope.name()], None),
        Op::RayQueryCandidate(field) | Op::RayQueryCommitted(field) => (vec![field.name()], None),
        _ => return flag_words(op.image_operands().unwrap_or_default()).collect(),
    };
    let names = names.into_iter().map(String::from);
    names.chain(flag_words(flags.unwrap_or_default())).collect()
}
