//! Other people's shaders: each either passes the check or is refused by name.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, ensure};
use orchil::{Options, Shader, Stage, TransformError};
use orchil_msl_writer_raise::Target;
use rayon::prelude::*;

use super::{Clang, Msl};
use crate::arguments::Arguments;
use crate::runner::{Bench, Case};

/// The share of the files that must pass, in percent.
const LEAST_PASSING: usize = 97;

enum Verdict {
    /// It has no shader of a stage that Metal has, or only such as the HLSL writer refuses too.
    Skipped,
    Passed,
    /// The feature.
    Refused(String),
}

/// One case for all the files, since its verdict depends on their share.
pub(super) fn case(clang: &Arc<Clang>, arguments: &Arguments) -> Result<Option<Case>> {
    let files = arguments.shader_files()?.into_iter().map(|file| file.path);
    let files: Vec<_> = files.step_by(arguments.every.get()).collect();
    let clang = Arc::clone(clang);
    Ok((!files.is_empty())
        .then(|| Case::new("folders", move |bench| check_all(bench, &clang, &files))))
}

fn check_all(bench: &Bench, clang: &Clang, files: &[PathBuf]) -> Result<()> {
    let check = |(index, path): (usize, &PathBuf)| {
        check_file(bench, clang, path, &format!("{index}.metal"))
    };
    let verdicts: Vec<_> = files.par_iter().enumerate().map(check).collect();

    let (mut passed, mut failed) = (0, 0);
    let mut refusals = BTreeMap::<String, Vec<&Path>>::new();
    for (path, verdict) in files.iter().zip(verdicts) {
        match verdict {
            Ok(Verdict::Skipped) => {}
            Ok(Verdict::Passed) => passed += 1,
            Ok(Verdict::Refused(feature)) => refusals.entry(feature).or_default().push(path),
            Err(error) => {
                println!("failed {}: {error:#}", path.display());
                failed += 1;
            }
        }
    }
    for (feature, paths) in &refusals {
        println!(
            "refused {}, such as {}: {feature}",
            paths.len(),
            paths[0].display()
        );
    }
    let refused: usize = refusals.values().map(Vec::len).sum();
    let total = passed + refused + failed;
    println!("MSL for {total} files: {passed} pass, {refused} refused, {failed} fail");
    ensure!(total > 0, "no file has a shader to check");
    ensure!(failed == 0, "{failed} files fail the check");
    ensure!(
        passed * 100 >= total * LEAST_PASSING,
        "under {LEAST_PASSING} % pass"
    );
    Ok(())
}

fn check_file(bench: &Bench, clang: &Clang, path: &Path, name: &str) -> Result<Verdict> {
    let spirv = fs::read(path)?;
    let Ok(shader) = Shader::read(&spirv) else {
        return Ok(Verdict::Skipped);
    };
    let mut verdict = Verdict::Skipped;
    for entry in shader.entry_points() {
        let is_translated = matches!(
            entry.stage,
            Stage::Vertex | Stage::Fragment | Stage::Compute | Stage::Task | Stage::Mesh
        );
        let mut options = Options::default();
        (options.entry, options.stage) = (Some(entry.name), Some(entry.stage));
        if !is_translated {
            continue;
        }
        match Msl::translate(shader.clone(), options.clone(), Target::default())? {
            Ok(msl) => msl.check(bench, clang, &spirv, name)?,
            Err(_) if shader.clone().compile(&options).is_err() => continue,
            Err(orchil::Error::Transform(TransformError::Unsupported { feature, .. })) => {
                return Ok(Verdict::Refused(feature));
            }
            Err(orchil::Error::Transform(TransformError::Binding(_))) => {
                return Ok(Verdict::Refused(
                    "more resources than Metal has slots".into(),
                ));
            }
            Err(other) => return Err(other.into()),
        }
        verdict = Verdict::Passed;
    }
    Ok(verdict)
}
