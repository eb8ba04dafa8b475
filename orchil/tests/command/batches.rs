use crate::{Folder, TWO_STAGES};

const FRAGMENT: &str = "examples/lit.frag.spv";

#[test]
fn folders_keep_their_shape_and_entry_points_get_files_of_their_own() {
    let folder = Folder::new();
    folder.copy(FRAGMENT, "examples/deep/sky.spv");
    folder.write("two.ir", TWO_STAGES);
    let run = folder.succeeds("examples two.ir --out-dir out --format msl");
    assert_eq!(run.stderr, "5 translated into out\n");
    let expected = [
        "deep/sky",
        "lit.frag",
        "lit.vert",
        "two.fs.frag",
        "two.vs.vert",
    ];
    assert_eq!(
        folder.files("out"),
        expected.map(|stem| format!("{stem}.metal"))
    );
}

#[test]
fn a_batch_gives_what_single_runs_give_on_any_number_of_threads() {
    let folder = Folder::new();
    let alone = folder.succeeds(&format!("{FRAGMENT} --reflect alone.json"));
    for jobs in [1, 3] {
        folder.succeeds(&format!(
            "examples --out-dir {jobs} --jobs {jobs} --reflect-each"
        ));
        assert_eq!(folder.text(&format!("{jobs}/lit.frag.hlsl")), alone.stdout);
        let reflection = folder.text(&format!("{jobs}/lit.frag.hlsl.json"));
        assert_eq!(reflection, folder.text("alone.json"));
    }
}

#[test]
fn a_bad_file_does_not_stop_the_others() {
    let folder = Folder::new();
    folder.write("examples/bad.spv", "");
    let phrases = [
        "bad.spv: the input is empty",
        "gone.spv",
        "2 failed, 2 translated",
    ];
    folder.fails("examples gone.spv --out-dir out", 1, &phrases);
    assert_eq!(folder.files("out"), ["lit.frag.hlsl", "lit.vert.hlsl"]);
}

#[test]
fn a_stage_picks_among_all_inputs() {
    let folder = Folder::new();
    folder.succeeds("examples --out-dir out --stage vert");
    assert_eq!(folder.files("out"), ["lit.vert.hlsl"]);
    folder.fails(
        "examples --out-dir out --stage comp",
        1,
        &["no entry point"],
    );
}

#[test]
fn two_inputs_never_share_an_output() {
    let folder = Folder::new();
    folder.copy(FRAGMENT, "a/sky.spv");
    folder.copy("examples/lit.vert.spv", "b/Sky.spv");
    folder.fails(
        "a b --out-dir out",
        1,
        &["Sky.spv: not translated", "1 failed, 1 translated"],
    );
    assert!(folder.text("out/sky.hlsl").contains("SV_Target0"));

    folder.write("two.ir", TWO_STAGES);
    folder.copy(FRAGMENT, "two.vs.vert.spv");
    let phrases = ["entry point `vs`", "the output of two.vs.vert.spv"];
    folder.fails("two.ir two.vs.vert.spv --out-dir out", 1, &phrases);
    assert!(folder.text("out/two.vs.vert.hlsl").contains("SV_Target0"));
}

#[test]
fn a_file_that_is_given_twice_is_translated_once() {
    let run = Folder::new().succeeds(&format!("examples ./{FRAGMENT} --out-dir out"));
    assert_eq!(run.stderr, "2 translated into out\n");
}

#[test]
fn an_output_never_replaces_an_input() {
    let folder = Folder::new();
    let before = folder.bytes(FRAGMENT);
    folder.copy("examples/lit.vert.spv", "other/lit.frag.spv");
    for line in [
        "examples --out-dir examples",
        "examples --out-dir missing/../examples",
        "other --out-dir examples --link examples/lit.frag.spv",
    ] {
        let line = format!("{line} --format spirv");
        folder.fails(&line, 1, &["would replace the input"]);
        assert_eq!(folder.bytes(FRAGMENT), before, "{line}");
    }
}

#[test]
fn earlier_outputs_within_the_input_folder_are_no_inputs() {
    let folder = Folder::new();
    for _ in 0..2 {
        folder.succeeds("examples --out-dir examples/out --format spirv");
    }
    assert_eq!(
        folder.files("examples/out"),
        ["lit.frag.spv", "lit.vert.spv"]
    );
}

#[test]
fn an_entry_point_s_name_cannot_leave_the_folder() {
    let folder = Folder::new();
    folder.write("two.ir", TWO_STAGES.replace("%vs", "%\"/../../up\""));
    folder.succeeds("two.ir --out-dir out");
    assert_eq!(
        folder.files("out"),
        ["two._______up.vert.hlsl", "two.fs.frag.hlsl"]
    );
}

#[test]
fn names_of_entry_points_leave_ascii_only_to_keep_their_files_apart() {
    let folder = Folder::new();
    let entry = |name| format!("%\"{name}\" = @fragment func():void {{\n$B1: {{\nret\n}}\n}}\n");
    folder.write("x.ir", ["光", "源", "☀", "☁", "größe"].map(entry).concat());
    folder.succeeds("x.ir --out-dir out");
    let expected =
        ["_u2600", "_u2601", "gr__e", "光", "源"].map(|name| format!("x.{name}.frag.hlsl"));
    assert_eq!(folder.files("out"), expected);
}

#[test]
fn a_folder_without_shaders_is_an_error() {
    let folder = Folder::new();
    folder.write("sources/a.glsl", "");
    folder.fails(
        "sources --out-dir out",
        1,
        &["sources: the folder holds no .spv files"],
    );
}

#[test]
fn inputs_are_linked_by_name_or_as_listed() {
    let folder = Folder::new();
    let linked = folder.succeeds(&format!("examples/lit.vert.spv --link {FRAGMENT}"));
    assert_ne!(
        linked.stdout,
        folder.succeeds("examples/lit.vert.spv").stdout
    );

    folder.succeeds("examples --out-dir named --link-by-name");
    assert_eq!(folder.text("named/lit.vert.hlsl"), linked.stdout);

    folder.copy(FRAGMENT, "examples/wet.spv");
    let lists = "--pipeline lit.vert.spv,wet.spv --pipeline lit.vert.spv,lit.frag.spv";
    folder.succeeds(&format!("examples --out-dir listed {lists}"));
    assert_eq!(folder.text("listed/lit.vert.hlsl"), linked.stdout);
    folder.fails(
        "examples --out-dir out --pipeline lit.vert.spv,dry.spv",
        2,
        &["`dry.spv`"],
    );
}

#[test]
fn a_shader_whose_pipelines_disagree_is_refused() {
    let folder = Folder::new();
    folder.write("two.ir", TWO_STAGES);
    folder.succeeds("two.ir --stage frag -o examples/flat.spv");
    let lists = "--pipeline lit.vert.spv,flat.spv --pipeline lit.vert.spv,lit.frag.spv";
    let phrases = ["lit.vert.spv: its pipelines need different signatures"];
    folder.fails(&format!("examples --out-dir out {lists}"), 1, &phrases);
}

#[test]
fn a_shader_is_not_written_unlinked_when_its_partner_is_bad() {
    let folder = Folder::new();
    folder.write(FRAGMENT, "");
    folder.fails(
        "examples --out-dir out --link-by-name",
        1,
        &["2 failed, 0 translated"],
    );
}

#[test]
fn only_a_constant_that_no_shader_has_is_a_warning() {
    let run = Folder::new().succeeds("examples --out-dir out --constant 0=1 --constant 9=1");
    let warning = "warning: no shader has the specialization constant `9`";
    assert_eq!(run.stderr, format!("{warning}\n2 translated into out\n"));
}

#[test]
fn a_stage_that_no_name_links_is_a_warning() {
    let folder = Folder::new();
    folder.copy(FRAGMENT, "examples/wet.spv");
    let run = folder.succeeds("examples --out-dir out --link-by-name");
    assert_eq!(run.stderr.matches("warning").count(), 1);
    assert!(run.stderr.contains("wet.spv: not linked"));
}

#[test]
fn messages_keep_the_order_of_the_inputs_on_any_number_of_threads() {
    let folder = Folder::new();
    let names = (10..50).map(|number| format!("in/{}/{number}.spv", number / 10));
    let names: Vec<_> = names.collect();
    for name in names.iter().rev() {
        folder.write(name, "");
    }
    for jobs in [1, 4, 100_000] {
        let run = folder.run(&format!("in --out-dir out --jobs {jobs}"));
        let stderr = run.stderr.replace('\\', "/");
        let named = stderr.lines().filter_map(|line| line.split(": ").nth(1));
        assert_eq!(named.take(names.len()).collect::<Vec<_>>(), names);
    }
}

#[cfg(unix)]
#[test]
fn links_are_followed_and_only_a_dangling_shader_is_a_failure() {
    let folder = Folder::new();
    folder.copy(FRAGMENT, "in/own.spv");
    folder.link("in/shared", "../examples");
    folder.link("in/loop", ".");
    folder.link("in/same.spv", "own.spv");
    folder.link("in/.#own.frag", "an editor's lock");
    folder.succeeds("in --out-dir out");
    let expected = ["own.hlsl", "shared/lit.frag.hlsl", "shared/lit.vert.hlsl"];
    assert_eq!(folder.files("out"), expected);

    folder.link("in/gone.spv", "nowhere");
    folder.fails(
        "in --out-dir out",
        1,
        &["gone.spv: cannot read", "1 failed"],
    );
}

#[cfg(unix)]
#[test]
fn an_output_never_replaces_an_input_through_a_link() {
    let folder = Folder::new();
    let before = folder.bytes(FRAGMENT);
    folder.link("lit.vert.hlsl", FRAGMENT);
    folder.link("lit.frag.hlsl.json", FRAGMENT);
    let phrases = ["would replace the input", "2 failed"];
    folder.fails("examples --out-dir . --reflect-each", 1, &phrases);
    assert_eq!(folder.bytes(FRAGMENT), before);
}
