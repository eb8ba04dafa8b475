//! Pipelines that share a stage, which has one output for all of them.

use orchil::reflection::Reflection;

use crate::Folder;

/// `a` has two materials, and `b` shares one of them, so `x` and `z` are three pipelines apart.
const CHAIN: &str = "pipeline = [
    ['a.vert.spv', 'x.frag.spv'], ['a.vert.spv', 'y.frag.spv'],
    ['b.vert.spv', 'y.frag.spv'], ['b.vert.spv', 'z.frag.spv'],
    ['c.vert.spv', 'w.frag.spv'],
]";
const FILES: [&str; 7] = [
    "a.vert", "b.vert", "c.vert", "w.frag", "x.frag", "y.frag", "z.frag",
];

/// Writes a shader that reads its push constants and the uniform buffers at `bindings`.
fn write_shader(folder: &Folder, name: &str, bindings: &str) {
    let mut head = String::from("struct S {\n x:f32 @offset(0)\n}\n");
    head += "%push:ptr<push_constant, S> = var\n";
    let mut body =
        String::from("%p:ptr<push_constant, f32> = access %push, 0u\n%s0:f32 = load %p\n");
    let mut last = 0;
    for binding in bindings.split_whitespace() {
        let n = last + 1;
        head += &format!("%u{n}:ptr<uniform, S> = var [@binding({binding})]\n");
        body += &format!(
            "%p{n}:ptr<uniform, f32> = access %u{n}, 0u\n%x{n}:f32 = load %p{n}
             %s{n}:f32 = add %s{last}, %x{n}\n"
        );
        last = n;
    }
    let (stage, result) = match name.ends_with("vert") {
        true => ("vertex", "@position"),
        false => ("fragment", "@location(0)"),
    };
    let text = format!(
        "{head}%main = @{stage} func():vec4<f32> [{result}] {{\n$B1: {{
         {body}%v:vec4<f32> = construct %s{last}\nret %v\n}}\n}}"
    );
    folder.write(format!("in/{name}.spv"), text);
}

/// The shaders of [`CHAIN`], with these bindings in `x`, `y` and `z`.
fn chain(materials: [&str; 3]) -> Folder {
    let folder = Folder::new();
    let [x, y, z] = materials;
    for (name, bindings) in FILES.into_iter().zip(["", "", "", "0,0", x, y, z]) {
        write_shader(&folder, name, bindings);
    }
    folder.write("my.toml", CHAIN);
    folder
}

fn batch(flags: &str) -> String {
    format!("in --out-dir out --options my.toml --reflect-each {flags}")
}

fn output(name: &str) -> String {
    format!("out/{name}.hlsl")
}

/// The space and the slot of an output's push constants.
fn push_constants(folder: &Folder, name: &str) -> (u32, u32) {
    let json = folder.text(&format!("{}.json", output(name)));
    let resources = serde_json::from_str::<Reflection>(&json).unwrap().resources;
    let push = resources.iter().find(|one| one.name == "push").unwrap();
    let slot = push.slot.as_ref().unwrap();
    (slot.space, slot.index)
}

/// Checks the place of the push constants in the long chain, and in the pipeline beside it.
#[track_caller]
fn assert_places(folder: &Folder, in_chain: (u32, u32), apart: (u32, u32)) {
    for name in FILES {
        let is_apart = ["c.vert", "w.frag"].contains(&name);
        let expected = if is_apart { apart } else { in_chain };
        assert_eq!(push_constants(folder, name), expected, "{name}");
    }
}

#[test]
fn added_buffers_have_one_place_in_all_pipelines_that_are_connected() {
    let folder = chain(["0,0", "0,0 1,0", "3,0"]);
    for flags in ["", "--share-slots", "-j 1"] {
        folder.succeeds(&batch(flags));
        assert_places(&folder, (4, 0), (1, 0));
    }
}

#[test]
fn without_spaces_that_place_is_the_first_free_register() {
    let folder = chain(["0,0 0,5", "0,1 0,2", "0,3"]);
    folder.succeeds(&batch("--shader-model 5.0"));
    assert_places(&folder, (0, 4), (0, 1));
}

#[test]
fn a_buffer_that_no_stage_needs_takes_no_register() {
    let folder = chain([
        "0,0 0,1 0,2 0,3 0,4 0,5",
        "0,6 0,7 0,8 0,9 0,10 0,11",
        "0,12",
    ]);
    folder.succeeds(&batch("--shader-model 5.0"));
    assert_places(&folder, (0, 13), (0, 1));
}

#[test]
fn two_shaders_of_one_stage_in_one_family_agree_too() {
    let folder = Folder::new();
    let family = [("a.vert", ""), ("a.frag", "0,0"), ("a.wet.frag", "2,0")];
    for (name, bindings) in family {
        write_shader(&folder, name, bindings);
    }
    folder.succeeds("in --out-dir out --link-by-name --reflect-each");
    for (name, _) in family {
        assert_eq!(push_constants(&folder, name), (3, 0), "{name}");
    }
}

#[test]
fn a_single_run_gives_the_output_of_the_batch() {
    let folder = chain(["0,0", "0,0 1,0", "3,0"]);
    folder.succeeds(&batch(""));
    for name in FILES {
        let single = folder.succeeds(&format!("in/{name}.spv --options my.toml"));
        assert_eq!(single.stdout, folder.text(&output(name)), "{name}");
    }
}

#[test]
fn an_output_depends_on_every_file_that_can_move_its_buffers() {
    let folder = chain(["", "", ""]);
    let single = "in/x.frag.spv --options my.toml --depfile x.d -o";
    folder.succeeds(&format!("{single} x.hlsl"));
    let expected =
        "x.hlsl: in/x.frag.spv in/a.vert.spv in/y.frag.spv in/b.vert.spv in/z.frag.spv my.toml\n";
    assert_eq!(folder.text("x.d"), expected);
    folder.succeeds(&format!("{single} x.metal"));
    assert_eq!(
        folder.text("x.d"),
        "x.metal: in/x.frag.spv in/a.vert.spv my.toml\n"
    );
    folder.fails(&format!("{single} in/z.frag.spv"), 2, &["would replace"]);

    folder.succeeds(&batch("--depfile all.d"));
    let rules = folder.text("all.d");
    for rule in [
        "out/x.frag.hlsl: in/x.frag.spv in/a.vert.spv in/b.vert.spv in/y.frag.spv in/z.frag.spv my.toml",
        "out/w.frag.hlsl: in/w.frag.spv in/c.vert.spv my.toml",
    ] {
        assert!(rules.lines().any(|line| line == rule), "{rules}");
    }
}

#[test]
fn a_bad_file_fails_only_its_own_pipelines_in_a_batch() {
    let folder = chain(["0,0", "1,0", ""]);
    folder.write("in/z.frag.spv", "");
    folder.fails(&batch(""), 1, &["2 failed, 5 translated"]);
    assert_eq!(push_constants(&folder, "x.frag"), (2, 0));
    folder.fails("in/x.frag.spv --options my.toml", 1, &["in/z.frag.spv"]);
}

#[test]
fn the_error_names_the_option_that_one_output_cannot_serve() {
    let folder = chain(["0,0", "0,0 0,1", "0,0 0,1"]);
    for (flags, cause) in [
        ("--root-signature", "--root-signature"),
        ("--share-slots --root-signature", "--root-signature"),
        ("--share-slots --bindings pack", "--share-slots"),
        ("--share-slots --format msl", "--share-slots"),
    ] {
        let phrase = format!("in/a.vert.spv: with {cause}, one output cannot serve");
        folder.fails(&batch(flags), 1, &[&phrase]);
        let single = format!("in/a.vert.spv --options my.toml {flags}");
        folder.fails(&single, 1, &[&phrase]);
    }
}
