//! Keeps the tables of `docs/capabilities.md` true, by translating a shader for each row.
//!
//! `UPDATE_EXPECT=1 cargo test -p orchil-tests --test capabilities` rewrites the cells. It takes the
//! word "emulated" from the page, except where a capability's absence from SPIR-V output shows it.

mod probe;

use std::fs;
use std::path::Path;

use orchil::{Diagnostic, ErrorKind, Format, Options, Workspace};
use spirv::{Capability, Op};

use probe::Probes;

const SHADER_MODELS: &[&str] = &[
    "5.0", "5.1", "6.0", "6.1", "6.2", "6.3", "6.4", "6.5", "6.6", "6.7", "6.8",
];
const MSL_VERSIONS: &[&str] = &["2.1", "2.2", "2.3", "2.4", "3.0", "3.1"];
const GLSL_VERSIONS: &[&str] = &["330", "400", "410", "420", "430", "440", "450", "460"];
const ES_VERSIONS: &[&str] = &["300es", "310es", "320es"];
const SPIRV_VERSIONS: &[&str] = &["1.0", "1.1", "1.2", "1.3", "1.4", "1.5", "1.6"];

/// A column of the tables.
struct Target {
    format: Format,
    /// The option that chooses among its versions, if it has several.
    key: Option<&'static str>,
    versions: &'static [&'static str],
}

const fn target(format: Format, key: &'static str, versions: &'static [&str]) -> Target {
    Target {
        format,
        key: Some(key),
        versions,
    }
}

/// In the order of the columns.
const TARGETS: &[Target] = &[
    target(Format::Hlsl, "shader-model", SHADER_MODELS),
    target(Format::Msl, "msl-version", MSL_VERSIONS),
    target(Format::Spirv, "spirv-version", SPIRV_VERSIONS),
    target(Format::Glsl, "glsl-version", GLSL_VERSIONS),
    target(Format::Glsl, "glsl-version", ES_VERSIONS),
    Target {
        format: Format::Wgsl,
        key: None,
        versions: &["yes"],
    },
];

/// The output for the lowest version of a target that takes the shader.
struct Translation {
    version: &'static str,
    code: Vec<u8>,
}

/// The module of one row.
struct Shader {
    bytes: Vec<u8>,
    describes_entry_point: bool,
}

/// A refusal names the line of its cause. Only for a stage or a mode is that the entry point's own.
fn check_refusal(shader: &Shader, refusal: &Diagnostic) {
    let is_broken = matches!(
        refusal.kind(),
        ErrorKind::Internal | ErrorKind::InvalidInput
    );
    assert!(!is_broken, "{refusal}");
    assert!(refusal.place().is_some(), "{refusal}");
    let has_line = refusal.place().is_some_and(|place| place.source.is_some());
    assert!(has_line || shader.describes_entry_point, "{refusal}");
}

fn translate(shader: &Shader, target: &Target) -> Option<Translation> {
    let mut options = Options::default();
    options.format = target.format;
    target.versions.iter().find_map(|&version| {
        if let Some(key) = target.key {
            options.set(key, version).expect("the version exists");
        }
        match Workspace::new().compile(&shader.bytes, &options) {
            Ok(output) => Some(Translation {
                version,
                code: output.code,
            }),
            Err(refusal) => {
                check_refusal(shader, &refusal);
                None
            }
        }
    })
}

fn declares(binary: &[u8], capability: Capability) -> bool {
    let instruction = [2 << 16 | Op::Capability as u32, capability as u32].map(u32::to_le_bytes);
    let (words, _) = binary.as_chunks();
    words.windows(2).any(|run| run == instruction)
}

fn cell(translation: Option<&Translation>, is_emulated: bool) -> String {
    match (translation, is_emulated) {
        (None, _) => "refused".into(),
        (Some(done), true) => format!("{}, emulated", done.version),
        (Some(done), false) => done.version.into(),
    }
}

/// The row as it should be.
fn true_row(row: &str, probes: &mut Probes) -> String {
    let cells: Vec<&str> = row.trim_matches('|').split('|').map(str::trim).collect();
    let &[name, extension, ref old_cells @ .., notes] = &cells[..] else {
        panic!("this row needs a name, an extension and notes: {row}");
    };
    let declared = name.trim_matches('`');
    // A failing test shows what it has printed, and so the row.
    println!("{declared}");
    let shader = Shader {
        describes_entry_point: probes.describes_entry_point(declared),
        bytes: probes.take(declared, extension.trim_matches('`')),
    };
    let true_cell = |(column, target): (usize, &Target)| {
        let translation = translate(&shader, target);
        let is_emulated = match (declared.parse::<Capability>(), &translation) {
            (Ok(capability), Some(binary)) if target.format == Format::Spirv => {
                !declares(&binary.code, capability)
            }
            _ => (old_cells.get(column)).is_some_and(|old| old.contains("emulated")),
        };
        cell(translation.as_ref(), is_emulated)
    };
    let cells: Vec<_> = TARGETS.iter().enumerate().map(true_cell).collect();
    format!("| {name} | {extension} | {} | {notes} |", cells.join(" | ")).replace("  ", " ")
}

#[test]
fn the_tables_say_what_the_backends_do() {
    let tests = Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut probes = Probes::read(&tests.join("tests/capabilities/probes"));
    let path = tests.join("../docs/capabilities.md");
    let page = fs::read_to_string(&path).expect("the page is readable");
    let lines = page.lines().map(|line| match line.starts_with("| `") {
        true => true_row(line, &mut probes) + "\n",
        false => format!("{line}\n"),
    });
    let true_page: String = lines.collect();

    assert_eq!(probes.left(), [""; 0], "these probes have no row");
    expect_test::expect_file![path].assert_eq(&true_page);
}
