//! Tests the check from outside. The MSL of naga and SPIRV-Cross meets Apple's compiler every day,
//! so what they make of our shaders must pass our header and our table of attributes.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use orchil_msl_writer_raise::{Platform, Target, Version};
use rayon::prelude::*;

use super::declarations::Declarations;
use super::{Clang, argument_buffers, attributes, clang, features};
use crate::catalog::{self, Sources};
use crate::pipeline;
use crate::runner::{Bench, Case};
use crate::tools::run;

const TARGET: Target = Target::new(Version::V3_1, Platform::MacOs);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Peer {
    Naga,
    SpirvCross,
}

/// The shaders whose translation by a peer is wrong, or beyond clang, each with the cause.
#[rustfmt::skip]
const EXCUSED: &[(Peer, &str, &str)] = &[
    (Peer::Naga, "image_sampling", "it passes `gradient2d` to a 3D texture, and an offset to a 1D one"),
    (Peer::Naga, "long_chain", "it nests the arms deeper than clang allows"),
    (Peer::SpirvCross, "atomics_float", "it calls GLSL's `atomicAdd`"),
    (Peer::SpirvCross, "atomics_float_shared", "it calls GLSL's `atomicAdd`"),
    (Peer::SpirvCross, "image_fetches_and_sizes", "it asks for the width of a 1D texture at a level other than 0"),
    (Peer::SpirvCross, "image_gathers", "it passes an array of offsets as one offset"),
    (Peer::SpirvCross, "long_chain", "it nests the arms deeper than clang allows"),
    (Peer::SpirvCross, "matrix_inverse", "C++ for OpenCL has no `?:` between a matrix variable and a temporary"),
    (Peer::SpirvCross, "payload_atomics", "Debian's release writes task and mesh shaders without an entry point"),
    (Peer::SpirvCross, "reserved_names", "it leaves `register` and `rsqrt` as names"),
    (Peer::SpirvCross, "subgroup_arithmetic", "it passes a `bool` to `simd_xor`"),
    (Peer::SpirvCross, "variable_pointers", "it dereferences the condition of a `?:` between pointers"),
];

/// Flags that make SPIRV-Cross use Metal's newer features, each with a shader that shows them.
#[rustfmt::skip]
const VARIANTS: &[(&str, &[&str])] = &[
    ("descriptor_arrays", &["--msl-argument-buffers"]),
    ("image_sampling", &["--msl-argument-buffers"]),
    ("storage_array_length", &["--msl-argument-buffers"]),
    ("input_attachments", &["--msl-multiview", "--msl-arrayed-subpass-input"]),
    ("multiview", &["--msl-multiview"]),
];

/// What naga reads only from WGSL, each with an entry point.
const WGSL: &[(&str, &str)] = &[
    (
        include_str!("../../metal/peers/bindless.wgsl"),
        "keep_nearest",
    ),
    (include_str!("../../metal/peers/mesh.wgsl"), "launch"),
    (include_str!("../../metal/peers/mesh.wgsl"), "triangle"),
];

impl Peer {
    /// How many of the shaders it must translate, so that the case cannot pass on none.
    fn least_translated(self) -> usize {
        match self {
            Self::Naga => 15,
            Self::SpirvCross => 80,
        }
    }

    /// Its MSL for a SPIR-V or WGSL file, unless it refuses the shader.
    fn translate(self, bench: &Bench, input: &Path, flags: &[&str]) -> Result<Option<String>> {
        let output = bench.folder.join(input.file_name().unwrap_or_default());
        let output = output.with_extension("metal");
        let mut command = match self {
            Self::Naga => bench.tools.naga()?,
            Self::SpirvCross => bench.tools.spirv_cross()?,
        };
        command.args(flags).arg(input);
        command.args(match self {
            Self::Naga => &["--metal-version", "3.1"][..],
            Self::SpirvCross => &["--msl", "--msl-version", "30100", "--output"],
        });
        let is_translated = run(command.arg(&output)).is_ok();
        Ok(is_translated
            .then(|| fs::read_to_string(output))
            .transpose()?)
    }
}

pub(super) fn cases(clang: &Arc<Clang>) -> Vec<Case> {
    let case = |(name, peer)| {
        let clang = Arc::clone(clang);
        Case::new(format!("peers/{name}"), move |bench| {
            check_all(bench, &clang, peer)
        })
    };
    let peers = [("naga", Peer::Naga), ("spirv-cross", Peer::SpirvCross)];
    peers.map(case).into()
}

fn check_all(bench: &Bench, clang: &Clang, peer: Peer) -> Result<()> {
    let own = catalog::load("metal")?;
    let all = pipeline::features()?.iter().map(|it| &it.sources);
    let is_wanted = |sources: &&Sources| {
        let name = sources.name.as_str();
        !features::is_refused(name) && !EXCUSED.iter().any(|row| (row.0, row.1) == (peer, name))
    };
    let shaders: Vec<&Sources> = all.chain(&own).filter(is_wanted).collect();
    let check = |sources: &&Sources| {
        let folder = &bench.folder.join(&sources.name);
        fs::create_dir_all(folder)?;
        check_shader(&Bench { folder, ..*bench }, clang, peer, sources)
            .with_context(|| sources.name.clone())
    };
    let (mut translated, mut failures) = (0, String::new());
    for result in shaders.par_iter().map(check).collect::<Vec<_>>() {
        match result {
            Ok(count) => translated += count,
            Err(error) => failures += &format!("{error:#}\n"),
        }
    }
    ensure!(failures.is_empty(), "{failures}");
    for (source, entry) in WGSL.iter().filter(|_| peer == Peer::Naga) {
        let input = bench.save(&format!("{entry}.wgsl"), source)?;
        let msl = peer.translate(bench, &input, &["--compact", "--entry-point", entry])?;
        check_text(bench, clang, &msl.context("naga refuses it")?).context(*entry)?;
        translated += 1;
    }
    println!("{translated} translations by {peer:?} pass the check");
    ensure!(translated >= peer.least_translated(), "too few");
    Ok(())
}

/// Gives the number of stages that the peer translates.
fn check_shader(bench: &Bench, clang: &Clang, peer: Peer, sources: &Sources) -> Result<usize> {
    let mut translated = 0;
    for input in sources.compile(bench)? {
        let name = format!("{}.spv", input.stage.names().extension);
        let input = bench.save(&name, input.bytes())?;
        if let Some(msl) = peer.translate(bench, &input, &[])? {
            check_text(bench, clang, &msl)?;
            translated += 1;
        }
        for (_, flags) in
            (VARIANTS.iter()).filter(|row| peer == Peer::SpirvCross && row.0 == sources.name)
        {
            let msl = peer.translate(bench, &input, flags)?;
            check_text(bench, clang, &msl.context("SPIRV-Cross refuses it")?).context(flags[0])?;
            translated += 1;
        }
    }
    Ok(translated)
}

fn check_text(bench: &Bench, clang: &Clang, msl: &str) -> Result<()> {
    // Apple's compiler takes naga's `[[color(0) index(0)]]`, and C++ does not.
    let msl = with_plain_arrays(&msl.replace(") index(", "), index("));
    let plain = msl.replace("metal::", "");
    let shader = Declarations::parse(&plain)?;
    attributes::check_known(&shader, TARGET)?;
    (shader.structs.iter()).try_for_each(|it| argument_buffers::check_ids(&it.members))?;
    // Warnings judge a peer's style, and not our header.
    let cpp = "#pragma clang diagnostic ignored \"-Weverything\"\n".to_owned();
    let cpp = cpp + &clang::as_cpp(&msl, &BTreeMap::new());
    clang.check(&bench.save("peer.cpp", cpp)?, TARGET)
}

/// Puts Metal's own array in place of SPIRV-Cross's, whose methods are qualified with `device`. Clang
/// cannot qualify a method with a numbered address space.
fn with_plain_arrays(msl: &str) -> String {
    let around = msl.split_once("struct spvUnsafeArray\n");
    match around.and_then(|(before, rest)| Some((before, rest.split_once("\n};\n")?.1))) {
        Some((before, after)) => format!("{before}using spvUnsafeArray = array<T, Num>;\n{after}"),
        None => msl.to_owned(),
    }
}
