//! The three translators on real shaders.

use std::panic::catch_unwind;
use std::path::{Path, PathBuf};
use std::time::Duration;

use walkdir::WalkDir;

use crate::memory::Usage;
use crate::phases::Phases;
use crate::time;
use crate::translators::{Input, Target, naga, orchil, spirv_cross};

/// The files under a folder, and how many of them not all three translate.
struct Sample {
    inputs: Vec<Input>,
    left_out: usize,
}

impl Sample {
    fn read(folder: &Path, target: Target) -> std::io::Result<Self> {
        let mut inputs = Vec::new();
        for entry in WalkDir::new(folder).sort_by_file_name() {
            let path = entry?.into_path();
            if path.extension().is_some_and(|extension| extension == "spv") {
                inputs.push(Input::new(std::fs::read(path)?));
            }
        }
        let found = inputs.len();
        inputs.retain(|input| {
            let translates = |translator: &fn(&Input, Target) -> Result<_, _>| {
                catch_unwind(|| translator(input, target).is_ok()).unwrap_or(false)
            };
            [orchil, naga, spirv_cross].iter().all(translates)
        });
        Ok(Self {
            left_out: found - inputs.len(),
            inputs,
        })
    }

    /// The sum of each file's best time, for Orchil, naga and SPIRV-Cross. A translator takes all
    /// files in turn, as in a build, and the three alternate so that noise hits them alike.
    fn seconds(&self, target: Target, rounds: u32) -> [f64; 3] {
        let translators = [orchil, naga, spirv_cross];
        let mut best = translators.map(|_| vec![Duration::MAX; self.inputs.len()]);
        for _ in 0..rounds {
            for (translator, best) in translators.iter().zip(&mut best) {
                // The first file of a turn would pay for the one before it: the allocator merges
                // what that has freed only now, and the caches hold its code.
                if let Some(last) = self.inputs.last() {
                    drop(translator(last, target));
                }
                for (input, best) in self.inputs.iter().zip(best) {
                    *best = time(|| drop(translator(input, target))).min(*best);
                }
            }
        }
        best.map(|times| times.iter().sum::<Duration>().as_secs_f64())
    }
}

pub(crate) fn report(folders: &[PathBuf], target: Target, rounds: u32) -> std::io::Result<()> {
    println!("\n## {target:?}\n");
    println!(
        "| Folder | Files | Left out | Orchil MB/s | naga MB/s | SPIRV-Cross MB/s | × naga | × SPIRV-Cross |"
    );
    println!("|---|--:|--:|--:|--:|--:|--:|--:|");
    let mut all = Vec::new();
    for folder in folders {
        let sample = Sample::read(folder, target)?;
        let megabytes = sample
            .inputs
            .iter()
            .map(|input| input.bytes.len())
            .sum::<usize>() as f64
            / 1e6;
        let [ours, naga, cross] = sample.seconds(target, rounds);
        println!(
            "| {} | {} | {} | {:.1} | {:.1} | {:.1} | {:.2} | {:.2} |",
            folder.file_name().unwrap_or_default().display(),
            sample.inputs.len(),
            sample.left_out,
            megabytes / ours,
            megabytes / naga,
            megabytes / cross,
            naga / ours,
            cross / ours,
        );
        all.extend(sample.inputs);
    }
    report_memory(&all, target);
    Phases::measure(&all, target, rounds).report();
    Ok(())
}

/// SPIRV-Cross allocates outside Rust's heap, where we cannot count.
fn report_memory(inputs: &[Input], target: Target) {
    println!(
        "\n| Heap | Allocations per file | Highest peak, KiB | Highest share of 20 × input + 8 MiB |"
    );
    println!("|---|--:|--:|--:|");
    for (name, translator) in [
        ("Orchil", orchil as fn(&Input, Target) -> _),
        ("naga", naga),
    ] {
        let (mut allocations, mut peak, mut share) = (0, 0, 0f64);
        for input in inputs {
            let usage = Usage::of(|| drop(translator(input, target)));
            allocations += usage.allocations;
            peak = usage.peak_bytes.max(peak);
            share = usage.share_of_budget(input.bytes.len()).max(share);
        }
        let per_file = allocations / inputs.len().max(1);
        println!(
            "| {name} | {per_file} | {} | {:.0} % |",
            peak >> 10,
            share * 100.0
        );
    }
}
