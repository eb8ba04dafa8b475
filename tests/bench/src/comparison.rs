//! The translators on real shaders.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::time::Duration;

use walkdir::WalkDir;

use crate::memory::Usage;
use crate::phases::Phases;
use crate::time;
use crate::translators::{Input, Target, Translator};

/// The files under a folder that every translator takes, and how many others there are.
struct Sample {
    inputs: Vec<Input>,
    left_out: usize,
}

impl Sample {
    fn read(folder: &Path, translators: &mut [Translator]) -> std::io::Result<Self> {
        let mut inputs = Vec::new();
        for entry in WalkDir::new(folder).sort_by_file_name() {
            let path = entry?.into_path();
            if path.extension().is_some_and(|extension| extension == "spv") {
                inputs.push(Input::new(std::fs::read(path)?));
            }
        }
        let found = inputs.len();
        inputs.retain(|input| {
            translators.iter_mut().all(|translator| {
                let translates = AssertUnwindSafe(|| (translator.translate)(input).is_ok());
                catch_unwind(translates).unwrap_or(false)
            })
        });
        Ok(Self {
            left_out: found - inputs.len(),
            inputs,
        })
    }

    /// For each translator, the sum of each file's best time. A translator takes all files in turn,
    /// as in a build, and they alternate so that noise hits them alike.
    fn seconds(&self, translators: &mut [Translator], rounds: u32) -> Vec<f64> {
        let mut best = vec![vec![Duration::MAX; self.inputs.len()]; translators.len()];
        for _ in 0..rounds {
            for (Translator { translate, .. }, best) in translators.iter_mut().zip(&mut best) {
                // The first file of a turn would pay for the translator before it: the allocator
                // coalesces what that has freed only now, and the caches hold its code.
                if let Some(last) = self.inputs.last() {
                    drop(translate(last));
                }
                for (input, best) in self.inputs.iter().zip(best) {
                    *best = time(|| drop(translate(input))).min(*best);
                }
            }
        }
        let total = |times: &Vec<Duration>| times.iter().sum::<Duration>().as_secs_f64();
        best.iter().map(total).collect()
    }
}

pub(crate) fn report(folders: &[PathBuf], target: Target, rounds: u32) -> std::io::Result<()> {
    let mut translators = Translator::all(target);
    let peers = &translators[1..];
    let ratios: String = peers
        .iter()
        .map(|peer| format!(" × {} |", peer.name))
        .collect();
    println!("\n## {target:?}\n");
    println!("| Folder | Files | Left out | Orchil MB/s |{ratios}");
    println!("|---|--:|--:|--:|{}", "--:|".repeat(peers.len()));
    let mut all = Vec::new();
    for folder in folders {
        let sample = Sample::read(folder, &mut translators)?;
        let bytes: usize = sample.inputs.iter().map(|input| input.bytes.len()).sum();
        let seconds = sample.seconds(&mut translators, rounds);
        let ratio = |peer: &f64| format!(" {:.2} |", peer / seconds[0]);
        println!(
            "| {} | {} | {} | {:.1} |{}",
            folder.file_name().unwrap_or_default().display(),
            sample.inputs.len(),
            sample.left_out,
            bytes as f64 / 1e6 / seconds[0],
            seconds[1..].iter().map(ratio).collect::<String>(),
        );
        all.extend(sample.inputs);
    }
    report_memory(&all, target);
    Phases::measure(&all, target, rounds).report();
    Ok(())
}

/// Allocations are counted in a running build, and the peak from a fresh start. SPIRV-Cross
/// allocates outside Rust's heap, where we cannot count.
fn report_memory(inputs: &[Input], target: Target) {
    println!(
        "\n| Heap | Allocations per file | Highest peak, KiB | Highest share of 20 × input + 8 MiB |"
    );
    println!("|---|--:|--:|--:|");
    for (index, mut translator) in Translator::all(target).into_iter().enumerate().take(2) {
        let (mut allocations, mut peak, mut share) = (0, 0, 0f64);
        for input in inputs {
            allocations += Usage::of(|| drop((translator.translate)(input))).allocations;
            let mut fresh = Translator::all(target).swap_remove(index);
            let usage = Usage::of(|| drop((fresh.translate)(input)));
            peak = usage.peak_bytes.max(peak);
            share = usage.share_of_budget(input.bytes.len()).max(share);
        }
        let per_file = allocations / inputs.len().max(1);
        println!(
            "| {} | {per_file} | {} | {:.0} % |",
            translator.name,
            peak >> 10,
            share * 100.0
        );
    }
}
