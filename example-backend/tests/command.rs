//! `slatec`, run as its users run it.

use std::fs;
use std::path::Path;
use std::process::{Command, Output};

const FLAGS: &str = "shaders --options shaders/slate.toml --link-by-name --reflect-each";

fn slatec(flags: &str, out_dir: &Path) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_slatec"));
    command.args(flags.split(' ')).arg("--out-dir").arg(out_dir);
    command
        .current_dir(env!("CARGO_MANIFEST_DIR"))
        .output()
        .unwrap()
}

#[test]
fn a_folder_is_translated_with_options_linking_and_reflection() {
    let out = tempfile::tempdir().unwrap();
    let run = slatec(FLAGS, out.path());
    assert!(run.status.success(), "{run:?}");
    let read = |name| fs::read_to_string(out.path().join(name)).unwrap();
    assert!(read("glow.frag.slate").contains("saturate(dot(uv, uv) * 2.5)"));
    assert!(read("glow.vert.slate").contains("float4[2] main(float4[1] inputs)"));
    let reflection: serde_json::Value =
        serde_json::from_str(&read("glow.vert.slate.json")).unwrap();
    assert_eq!(reflection["backend"], "slate");
    assert_eq!(reflection["inputs"][0]["name"], "place");
    assert_eq!(reflection["details"]["outputs"], 2);
}

#[test]
fn without_linking_the_unread_output_passes_the_limit_of_the_options_file() {
    let (out, unlinked) = (
        tempfile::tempdir().unwrap(),
        FLAGS.replace(" --link-by-name", ""),
    );
    let run = slatec(&unlinked, out.path());
    let messages = String::from_utf8_lossy(&run.stderr);
    assert!(
        messages.contains("registers passes the limit of 2"),
        "{messages}"
    );
    assert!(
        slatec(&format!("{unlinked} --registers 3"), out.path())
            .status
            .success()
    );
}

#[test]
fn the_built_in_formats_are_still_there() {
    let out = tempfile::tempdir().unwrap();
    assert!(
        slatec(&format!("{FLAGS} --format slate,msl"), out.path())
            .status
            .success()
    );
    assert!(out.path().join("glow.vert.metal").exists());
}

#[test]
fn the_manual_shows_the_command_as_it_is() {
    let manual = include_str!("../../docs/backends.md");
    assert!(manual.contains(include_str!("../src/main.rs")));
    assert!(manual.contains(FLAGS));
}
