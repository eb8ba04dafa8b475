//! File tests: `tests/files/<crate>/<pass>/<behaviour>.ir` holds IR, and what a pass makes of it.
//!
//! ```text
//! // Any comment.
//! // passes: dead_code, values_to_vars      (by default, the folder's name)
//! // option: shader-model = 5.0             (any number of them)
//! <IR before>
//! // ---- after ----
//! <IR after, or the error>
//! ```
//!
//! In a `.spvasm` file the first half is SPIR-V assembly. The pass `print` stands for all of a
//! writer's passes and its printer. A case fails if it names a pass that does not run, or an option
//! that nothing reads.
//!
//! `UPDATE_EXPECT=1 cargo test -p orchil-tests --test files` rewrites the second halves.

mod case;
mod core_ir;
mod core_transform;
mod glsl_writer_raise;
mod hlsl_writer_raise;
mod msl_writer_raise;
mod shader_io;
mod spirv_reader_lower;
mod spirv_writer_raise;
mod wgsl_writer_raise;

use std::path::Path;

use libtest_mimic::{Arguments, Trial};
use walkdir::WalkDir;

use case::{Case, Outcome};

/// Runs a case with the passes of the crate that its folder is named for.
fn run(case: &Case) -> Outcome {
    match case.crate_name.as_str() {
        "core-ir" => core_ir::run(case),
        "core-transform" => core_transform::run(case),
        "spirv-reader-lower" => spirv_reader_lower::run(case),
        "spirv-writer-raise" => spirv_writer_raise::run(case),
        "glsl-writer-raise" => glsl_writer_raise::run(case),
        "hlsl-writer-raise" => hlsl_writer_raise::run(case),
        "msl-writer-raise" => msl_writer_raise::run(case),
        "wgsl-writer-raise" => wgsl_writer_raise::run(case),
        other => panic!("no runner for the file tests of `{other}`"),
    }
}

fn main() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("files");
    let paths = WalkDir::new(&root).sort_by_file_name().into_iter();
    let trials = paths
        .map(|entry| entry.expect("the folder is readable").into_path())
        .filter(|path| {
            path.extension()
                .is_some_and(|extension| extension == "ir" || extension == "spvasm")
        })
        .map(|path| {
            let case = Case::read(&root, path);
            Trial::test(case.name.clone(), move || case.compare(run(&case)))
        });
    libtest_mimic::run(&Arguments::from_args(), trials.collect()).exit();
}
