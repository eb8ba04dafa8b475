//! How time and memory grow with the size of a shader.
//!
//! Each time is taken in a new process. In one that has run before, the allocator would keep the
//! pages of a small shader for the next round and return those of a large one, so that only the
//! large one paid for memory.

use std::io::{self, Read, Write};
use std::process::{Command, Stdio};

use clap::ValueEnum;

use crate::memory::Usage;
use crate::synthetic::{AXES, Axis};
use crate::time;
use crate::translators::{Target, orchil_options};

/// The size of the shaders that warm a process up.
const LEAST_COUNT: u32 = 4;

/// Multiples of the size of a large real shader.
const SCALES: [u32; 3] = [1, 10, 100];

struct Cost {
    seconds: f64,
    usage: Usage,
    input_bytes: usize,
}

fn translate(bytes: &[u8], target: Target) {
    let mut options = orchil_options(target);
    options.entry = Some("main".into());
    drop(orchil::compile(bytes, &options).expect("the shader translates"));
}

/// Prints the seconds that the shader on standard input takes.
pub(crate) fn time_standard_input(target: Target) -> io::Result<()> {
    let mut bytes = Vec::new();
    io::stdin().read_to_end(&mut bytes)?;
    // What a process does once, such as loading its code, would flatter the smallest size.
    for axis in AXES {
        translate(&axis.shader(LEAST_COUNT), target);
    }
    println!("{}", time(|| translate(&bytes, target)).as_secs_f64());
    Ok(())
}

fn seconds_in_new_process(bytes: &[u8], target: Target) -> io::Result<f64> {
    let target = target.to_possible_value().expect("each target has a name");
    let mut child = Command::new(std::env::current_exe()?)
        .args(["--time-standard-input", target.get_name()])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()?;
    child.stdin.take().expect("it is piped").write_all(bytes)?;
    let printed = child.wait_with_output()?.stdout;
    String::from_utf8_lossy(&printed)
        .trim()
        .parse()
        .map_err(io::Error::other)
}

/// The cost of each of the [`SCALES`]. They alternate, so that noise hits them alike.
fn costs(axis: &Axis, target: Target, rounds: u32) -> io::Result<[Cost; 3]> {
    let shaders = SCALES.map(|scale| axis.shader(axis.count * scale));
    let mut costs = shaders.each_ref().map(|bytes| Cost {
        seconds: f64::INFINITY,
        usage: Usage::of(|| translate(bytes, target)),
        input_bytes: bytes.len(),
    });
    for _ in 0..rounds {
        for (bytes, cost) in shaders.iter().zip(&mut costs) {
            cost.seconds = cost.seconds.min(seconds_in_new_process(bytes, target)?);
        }
    }
    Ok(costs)
}

pub(crate) fn report(target: Target, rounds: u32) -> io::Result<()> {
    println!("\n## Growth, {target:?}\n");
    println!(
        "| Axis | Count at 1 | ms at 1 | Time, 10 / 1 | Time, 100 / 10 | Memory, 10 / 1 | Memory, 100 / 10 | Share of 20 × input + 8 MiB at 100 |"
    );
    println!("|---|--:|--:|--:|--:|--:|--:|--:|");
    for axis in AXES {
        let [small, medium, large] = costs(&axis, target, rounds)?;
        let memory = |cost: &Cost| cost.usage.peak_bytes as f64;
        println!(
            "| {} | {} | {:.2} | {:.1} | {:.1} | {:.1} | {:.1} | {:.0} % |",
            axis.name,
            axis.count,
            small.seconds * 1e3,
            medium.seconds / small.seconds,
            large.seconds / medium.seconds,
            memory(&medium) / memory(&small),
            memory(&large) / memory(&medium),
            large.usage.share_of_budget(large.input_bytes) * 100.0,
        );
    }
    Ok(())
}
