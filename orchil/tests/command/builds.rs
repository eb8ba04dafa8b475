//! What build systems need: depfiles, untouched outputs, silence, and several formats in one run.

use std::fs::File;
use std::time::SystemTime;

use crate::Folder;

const PIPELINE: &str = "pipeline = [['lit.vert.spv', 'lit.frag.spv']]";

#[test]
fn a_depfile_lists_every_file_that_was_read() {
    let folder = Folder::new();
    folder.write("my.toml", PIPELINE);
    folder.succeeds("examples/lit.vert.spv -o a#$.hlsl --options my.toml --depfile a.d");
    let expected = "a\\#$$.hlsl: examples/lit.vert.spv examples/lit.frag.spv my.toml\n";
    assert_eq!(folder.text("a.d"), expected);
    folder.fails(
        "examples/lit.vert.spv --depfile a.d",
        2,
        &["needs a target"],
    );
    for line in ["examples/lit.vert.spv -o a.hlsl", "examples --out-dir out"] {
        let line = format!("{line} --options my.toml --depfile my.toml");
        folder.fails(&line, 2, &["a file of its own"]);
    }
}

#[test]
fn the_depfile_of_a_batch_has_a_rule_for_each_output_or_one_for_a_stamp() {
    let folder = Folder::new();
    folder.copy("examples/lit.vert.spv", "in/a b.vert.spv");
    folder.copy("examples/lit.frag.spv", "in/a b.frag.spv");
    let (vertex, fragment) = (r"in/a\ b.vert.spv", r"in/a\ b.frag.spv");
    folder.succeeds("in --out-dir out --link-by-name --stage vert --depfile all.d");
    assert_eq!(
        folder.text("all.d"),
        format!("out/a\\ b.vert.hlsl: {vertex} {fragment}\n")
    );
    folder.succeeds("in --out-dir out --depfile all.d --depfile-target stamp");
    assert_eq!(
        folder.text("all.d"),
        format!("stamp: {fragment} {vertex} in\n")
    );
}

#[test]
fn an_unchanged_output_is_left_untouched_on_request() {
    let folder = Folder::new();
    let path = folder.path("out/lit.vert.hlsl");
    for line in [
        "examples/lit.vert.spv -o out/lit.vert.hlsl",
        "examples --out-dir out",
    ] {
        let is_touched = |flags: &str| {
            folder.succeeds(line);
            let file = File::options().write(true).open(&path).unwrap();
            file.set_modified(SystemTime::UNIX_EPOCH).unwrap();
            drop(file);
            folder.succeeds(&format!("{line} {flags}"));
            path.metadata().unwrap().modified().unwrap() != SystemTime::UNIX_EPOCH
        };
        assert!(is_touched(""));
        assert!(!is_touched("--keep-unchanged"));
        // The text keeps its length.
        assert!(is_touched("--keep-unchanged --shift b=1"));
    }
}

#[test]
fn quiet_leaves_only_errors() {
    let folder = Folder::new();
    assert_eq!(
        folder
            .succeeds("examples --out-dir out -q --constant 9=1")
            .stderr,
        ""
    );
    folder.fails(
        "examples gone.spv --out-dir out --quiet",
        1,
        &["gone.spv: cannot read"],
    );
}

#[test]
fn several_formats_give_what_single_runs_give() {
    let folder = Folder::new();
    let flags = "--options examples/orchil.toml --link-by-name --reflect-each";
    folder.succeeds(&format!(
        "examples --out-dir both --format hlsl,msl {flags}"
    ));
    for format in ["hlsl", "msl"] {
        folder.succeeds(&format!(
            "examples --out-dir each --format {format} {flags}"
        ));
    }
    assert_eq!(folder.files("both"), folder.files("each"));
    assert_eq!(folder.files("both").len(), 8);
    for name in folder.files("both") {
        assert_eq!(
            folder.text(&format!("both/{name}")),
            folder.text(&format!("each/{name}"))
        );
    }
    folder.fails("examples/lit.vert.spv --format hlsl,msl", 2, &["--out-dir"]);
    folder.fails(
        "examples --out-dir out --format msl,msl",
        2,
        &["two of the formats"],
    );
    let line = "examples --out-dir out --format hlsl,msl --entry-name kernel";
    folder.fails(
        line,
        1,
        &["lit.vert.spv: as msl: ", "2 failed, 2 translated"],
    );
}

#[test]
fn the_pipelines_of_the_options_file_link_one_file_as_they_link_a_batch() {
    let folder = Folder::new();
    folder.write("my.toml", PIPELINE);
    let linked = folder
        .succeeds("examples/lit.vert.spv --link examples/lit.frag.spv")
        .stdout;
    assert_eq!(
        folder
            .succeeds("examples/lit.vert.spv --options my.toml")
            .stdout,
        linked
    );
    folder.succeeds("examples --out-dir out --options my.toml");
    assert_eq!(folder.text("out/lit.vert.hlsl"), linked);
}
