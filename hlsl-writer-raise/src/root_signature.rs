//! Direct3D 12 root signatures, in HLSL's language for them.
//!
//! Push constants and the other added buffers come first, as root constants while they fit and
//! otherwise as root views. Then each space has a table for its views and one for its samplers. A
//! parameter is visible to all stages unless only one uses it. If two stages have different
//! resources in one register, no parameter is shared, and each stage gets its own.

use std::collections::BTreeMap;
use std::fmt;

use orchil_core_ir::Stage;
use orchil_core_transform::Error;
use orchil_core_transform::bindings::{LayoutEntry, Origin, SlotClass, StageLayout};

/// The size of a root signature, in 32-bit words. A table takes one, and a root constant too.
const MAX_WORDS: u64 = 64;
const ROOT_VIEW_WORDS: u64 = 2;

/// A root signature. Its `Display` form is one line that DXC and FXC compile.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RootSignature {
    /// The flags, then the parameters in the order of their indices.
    parts: Vec<String>,
}

/// Which stages see a parameter: one, or all.
type Visibility = Option<Stage>;

/// Registers, and the stages that use them.
#[derive(Clone, Copy)]
struct Range {
    entry: LayoutEntry,
    visibility: Visibility,
}

/// What the ranges of one table have in common. The fields are in the order of the tables.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct TableKey {
    /// The stage, if stages have tables of their own.
    owner: Visibility,
    space: u32,
    /// Samplers have a descriptor heap of their own.
    holds_samplers: bool,
    /// Nothing can follow an unbounded range, so each has a table of its own.
    unbounded: Option<SlotClass>,
}

impl RootSignature {
    /// The root signature that serves every stage of a pipeline.
    pub fn of(layout: &[StageLayout]) -> Result<Self, Error> {
        let mut ranges: Vec<Range> = layout.iter().flat_map(ranges_of).collect();
        ranges.sort_by_key(|range| (range.start(), range.visibility));
        let shared = merged(&ranges, |_, _| true);
        let is_shared = !has_overlap(&shared);
        let ranges = match is_shared {
            true => shared,
            false => apart_by_stage(ranges)?,
        };

        let mut buffers = Vec::new();
        let mut tables = BTreeMap::<TableKey, Vec<Range>>::new();
        for range in ranges {
            let entry = range.entry;
            let key = TableKey {
                owner: range.visibility.filter(|_| !is_shared),
                space: entry.place.set,
                holds_samplers: entry.class == SlotClass::Sampler,
                unbounded: entry.slots.is_none().then_some(entry.class),
            };
            let is_added = !matches!(entry.origin, Origin::Bound(_));
            match is_added && entry.class == SlotClass::ConstantBuffer {
                true => buffers.push(range),
                false => tables.entry(key).or_default().push(range),
            }
        }
        buffers.sort_by_key(|range| (range.entry.origin, range.visibility));

        let least = tables.len() as u64 + ROOT_VIEW_WORDS * buffers.len() as u64;
        let mut spare = MAX_WORDS.checked_sub(least).ok_or(Error::Limit {
            what: "the size of the root signature, in 32-bit words,",
            limit: MAX_WORDS,
        })?;
        let flags = match layout.iter().any(|one| one.stage == Stage::Vertex) {
            true => "ALLOW_INPUT_ASSEMBLER_INPUT_LAYOUT",
            false => "0",
        };
        let mut parts = vec![format!("RootFlags({flags})")];
        parts.extend(buffers.iter().map(|one| root_buffer(one, &mut spare)));
        parts.extend(tables.values().map(|ranges| table(ranges)));
        Ok(Self { parts })
    }

    pub(crate) fn parts(&self) -> &[String] {
        &self.parts
    }
}

impl fmt::Display for RootSignature {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.parts.join(", "))
    }
}

impl Range {
    fn start(&self) -> (SlotClass, u32, u32) {
        let place = self.entry.place;
        (self.entry.class, place.set, place.binding)
    }

    /// Whether a range that starts no earlier starts within this one.
    fn reaches(&self, next: &Self) -> bool {
        let (own, next) = (self.entry, next.entry);
        (own.class, own.place.set) == (next.class, next.place.set)
            && (own.slots).is_none_or(|slots| next.place.binding - own.place.binding < slots)
    }
}

/// The record of a ray tracing shader is left out: it belongs to a local root signature.
fn ranges_of(layout: &StageLayout) -> impl Iterator<Item = Range> {
    let visibility = stage_name(layout.stage).map(|_| layout.stage);
    let global = (layout.resources.iter()).filter(|entry| entry.origin != Origin::ShaderRecord);
    global.map(move |&entry| Range { entry, visibility })
}

/// Joins neighbouring ranges that hold the same resource, where `may_join` their stages.
fn merged(ranges: &[Range], may_join: fn(Visibility, Visibility) -> bool) -> Vec<Range> {
    let mut merged = ranges.to_vec();
    merged.dedup_by(|next, kept| {
        let joins = (next.start(), next.entry.origin) == (kept.start(), kept.entry.origin)
            && may_join(kept.visibility, next.visibility);
        if joins {
            let slots = kept.entry.slots.zip(next.entry.slots);
            kept.entry.slots = slots.map(|(one, other)| one.max(other));
            kept.entry.bytes = kept.entry.bytes.max(next.entry.bytes);
            kept.visibility = kept
                .visibility
                .filter(|_| kept.visibility == next.visibility);
        }
        joins
    });
    merged
}

fn has_overlap(sorted: &[Range]) -> bool {
    sorted.windows(2).any(|pair| pair[0].reaches(&pair[1]))
}

/// Fails if ranges overlap that visibility cannot keep apart, as in a ray tracing pipeline.
fn apart_by_stage(mut ranges: Vec<Range>) -> Result<Vec<Range>, Error> {
    ranges.sort_by_key(|range| range.visibility);
    let ranges = merged(&ranges, |one, other| one == other);
    let mut stages = ranges.chunk_by(|one, next| one.visibility == next.visibility);
    match stages.any(has_overlap) {
        true => Err(Error::Option(
            "two linked shaders have different resources in one register, so no root signature \
             serves both; let them share slots (--share-slots)"
                .to_owned(),
        )),
        false => Ok(ranges),
    }
}

/// Root constants, if the words that they take beyond a root view are `spare`.
fn root_buffer(range: &Range, spare: &mut u64) -> String {
    let words = range.entry.bytes.unwrap_or(0).div_ceil(4).max(1);
    let (register, visibility) = (register(range.entry), visibility(range.visibility));
    match (*spare + ROOT_VIEW_WORDS).checked_sub(words) {
        Some(left) => {
            *spare = left;
            format!("RootConstants(num32BitConstants = {words}, {register}{visibility})")
        }
        None => format!("CBV({register}{visibility})"),
    }
}

fn table(ranges: &[Range]) -> String {
    let clause = |range: &Range| {
        let view = match range.entry.class {
            SlotClass::ConstantBuffer => "CBV",
            SlotClass::ShaderResource => "SRV",
            SlotClass::UnorderedAccess => "UAV",
            _ => "Sampler",
        };
        let count = match range.entry.slots {
            Some(0 | 1) => String::new(),
            Some(count) => format!(", numDescriptors = {count}"),
            // Without the flag, the host would have to fill the whole heap before each use.
            None => ", numDescriptors = unbounded, flags = DESCRIPTORS_VOLATILE".to_owned(),
        };
        format!("{view}({}{count})", register(range.entry))
    };
    let clauses: Vec<String> = ranges.iter().map(clause).collect();
    let first = ranges[0].visibility;
    let common = first.filter(|_| ranges.iter().all(|range| range.visibility == first));
    format!(
        "DescriptorTable({}{})",
        clauses.join(", "),
        visibility(common)
    )
}

fn register(LayoutEntry { class, place, .. }: LayoutEntry) -> String {
    format!("{class}{}, space = {}", place.binding, place.set)
}

/// The last argument of a parameter, unless all stages see it.
fn visibility(stage: Visibility) -> String {
    let name = stage.and_then(stage_name);
    name.map_or(String::new(), |name| {
        format!(", visibility = SHADER_VISIBILITY_{name}")
    })
}

/// Compute and ray tracing shaders have no visibility of their own.
fn stage_name(stage: Stage) -> Option<&'static str> {
    Some(match stage {
        Stage::Vertex => "VERTEX",
        Stage::TessControl => "HULL",
        Stage::TessEvaluation => "DOMAIN",
        Stage::Geometry => "GEOMETRY",
        Stage::Fragment => "PIXEL",
        Stage::Task => "AMPLIFICATION",
        Stage::Mesh => "MESH",
        _ => return None,
    })
}
