//! Open files, pipes and signals.

use std::fs::File;
use std::os::unix::process::ExitStatusExt;
use std::process::{Command, Stdio};

use crate::Folder;

const ORCHIL: &str = env!("CARGO_BIN_EXE_orchil");

fn shell(folder: &Folder, line: &str) {
    let mut command = Command::new("sh");
    command.args(["-c", line]).env("ORCHIL", ORCHIL);
    assert!(
        command.current_dir(&folder.0).status().unwrap().success(),
        "{line}"
    );
}

#[test]
fn an_open_file_is_written_to_and_not_replaced() {
    let folder = Folder::new();
    let code = folder.succeeds("examples/lit.frag.spv").stdout;
    folder.link("mine", "/dev/stdout");
    for to in [
        "/dev/stdout >>",
        "/dev/stderr 2>>",
        "/dev/fd/3 3>>",
        "mine >>",
    ] {
        folder.write("log", "earlier\n");
        shell(
            &folder,
            &format!("\"$ORCHIL\" examples/lit.frag.spv -o {to} log"),
        );
        assert_eq!(folder.text("log"), format!("earlier\n{code}"), "{to}");
    }
}

#[test]
fn reflection_follows_the_code_on_standard_output_only_if_that_is_named() {
    let folder = Folder::new();
    let code = folder.succeeds("examples/lit.frag.spv --reflect a.json");
    let both = folder.succeeds("examples/lit.frag.spv --reflect /dev/stdout");
    assert_eq!(both.stdout, code.stdout + &folder.text("a.json"));
    let line = "examples/lit.frag.spv --reflect -";
    folder.fails(line, 2, &["a file of its own"]);
}

#[test]
fn an_endless_options_file_is_refused() {
    let line = "examples/lit.frag.spv --options /dev/zero";
    Folder::new().fails(line, 2, &["limit of 4 MiB"]);
}

/// A pipe gives its content only once.
#[test]
fn a_batch_reads_an_input_once_for_all_formats_and_pipelines() {
    let folder = Folder::new();
    shell(
        &folder,
        "cat examples/lit.frag.spv | \"$ORCHIL\" /dev/stdin examples/lit.vert.spv --out-dir out \
         --format hlsl,msl --pipeline stdin,lit.vert.spv --quiet",
    );
    assert_eq!(folder.files("out").len(), 4);
}

#[test]
fn an_interrupted_batch_leaves_no_draft() {
    for (signal, number) in [("INT", 2), ("TERM", 15)] {
        let folder = Folder::new();
        // The batch drafts the code, and then waits for a reader of the reflection.
        shell(&folder, "mkdir out && mkfifo out/lit.frag.hlsl.json");
        let mut command = Command::new(ORCHIL);
        command.args([
            "examples/lit.frag.spv",
            "--out-dir",
            "out",
            "--reflect-each",
        ]);
        command.stderr(Stdio::from(File::create(folder.path("log")).unwrap()));
        let mut batch = command.current_dir(&folder.0).spawn().unwrap();
        while folder.files("out").is_empty() {
            assert_eq!(batch.try_wait().unwrap(), None, "{}", folder.text("log"));
            std::thread::sleep(std::time::Duration::from_millis(5));
        }
        shell(&folder, &format!("kill -{signal} {}", batch.id()));
        assert_eq!(batch.wait().unwrap().signal(), Some(number));
        assert_eq!(folder.files("out"), [""; 0]);
    }
}
