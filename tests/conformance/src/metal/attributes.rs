//! The rules of Metal that clang does not know: which attribute may stand where, on which type and
//! from which version, slot limits, and what only some stages may call.

use std::collections::HashSet;

use anyhow::{Context, Result, bail, ensure};
use orchil_msl_writer_raise::{Platform, Target};

use super::clang::version_number;
use super::declarations::{Declaration, Declarations, Stage, array_parts, mesh_parts};

/// Where an attribute stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Place {
    Parameter(Stage),
    /// A member of the `[[stage_in]]` struct.
    Input(Stage),
    /// A member of the returned struct.
    Output(Stage),
    /// A member of a mesh's vertex type.
    MeshVertex,
    /// A member of a mesh's primitive type.
    MeshPrimitive,
}

const VERTEX: Place = Place::Parameter(Stage::Vertex);
const FRAGMENT: Place = Place::Parameter(Stage::Fragment);
const KERNEL: Place = Place::Parameter(Stage::Kernel);
const OBJECT: Place = Place::Parameter(Stage::Object);
const MESH: Place = Place::Parameter(Stage::Mesh);
const VERTEX_IN: Place = Place::Input(Stage::Vertex);
const FRAGMENT_IN: Place = Place::Input(Stage::Fragment);
const VERTEX_OUT: Place = Place::Output(Stage::Vertex);
const FRAGMENT_OUT: Place = Place::Output(Stage::Fragment);
const ANY_STAGE: &[Place] = &[VERTEX, FRAGMENT, KERNEL, OBJECT, MESH];
const GRIDS: &[Place] = &[KERNEL, OBJECT, MESH];
const VERTICES: &[Place] = &[VERTEX_OUT, Place::MeshVertex];

/// The types that an attribute takes.
#[derive(Clone, Copy)]
enum Types {
    Exactly(&'static str),
    /// A scalar or vector of one of these.
    Of(&'static [&'static str]),
    Starting(&'static [&'static str]),
    /// Any that has all these qualifiers.
    Words(&'static [&'static str]),
    Struct,
}

const UINT: Types = Types::Exactly("uint");
const UINT3: Types = Types::Exactly("uint3");
const FLOAT: Types = Types::Exactly("float");
const FLOAT3: Types = Types::Exactly("float3");
const FLOAT4: Types = Types::Exactly("float4");
const FLOATS: Types = Types::Of(&["float", "half"]);
const COLOR: Types = Types::Of(&["float", "half", "int", "uint", "short", "ushort"]);
const NUMBERS: Types = Types::Of(&[
    "float", "half", "int", "uint", "short", "ushort", "char", "uchar",
]);
const BUFFER: Types =
    Types::Starting(&["device ", "const device ", "constant ", "volatile device "]);
const TEXTURE: Types = Types::Starting(&["texture", "depth", "array<texture", "array<depth"]);
const SAMPLER: Types = Types::Starting(&["sampler", "array<sampler"]);

struct Rule {
    name: &'static str,
    places: &'static [Place],
    types: Types,
    /// The first version on macOS and on iOS, as in `__METAL_VERSION__`.
    since: [u32; 2],
}

const fn rule(name: &'static str, places: &'static [Place], types: Types, since: [u32; 2]) -> Rule {
    Rule {
        name,
        places,
        types,
        since,
    }
}

const ALWAYS: [u32; 2] = [0, 0];

#[rustfmt::skip]
const RULES: &[Rule] = &[
    rule("buffer", ANY_STAGE, BUFFER, ALWAYS),
    rule("buffer", ANY_STAGE, Types::Starting(&["raytracing::acceleration_structure<"]), [230, 230]),
    rule("texture", ANY_STAGE, TEXTURE, ALWAYS),
    rule("sampler", ANY_STAGE, SAMPLER, ALWAYS),
    rule("raster_order_group", &[FRAGMENT], BUFFER, ALWAYS),
    rule("raster_order_group", &[FRAGMENT], TEXTURE, ALWAYS),
    rule("stage_in", &[VERTEX, FRAGMENT], Types::Struct, ALWAYS),
    rule("attribute", &[VERTEX_IN], NUMBERS, ALWAYS),
    rule("user", &[VERTEX_OUT, Place::MeshVertex, Place::MeshPrimitive, FRAGMENT_IN], NUMBERS, ALWAYS),
    rule("user", &[FRAGMENT_IN], Types::Starting(&["interpolant<"]), [230, 230]),
    rule("flat", &[Place::MeshPrimitive, FRAGMENT_IN], NUMBERS, ALWAYS),
    rule("center_no_perspective", &[FRAGMENT, FRAGMENT_IN], FLOATS, ALWAYS),
    rule("centroid_perspective", &[FRAGMENT_IN], FLOATS, ALWAYS),
    rule("centroid_no_perspective", &[FRAGMENT_IN], FLOATS, ALWAYS),
    rule("sample_perspective", &[FRAGMENT_IN], FLOATS, ALWAYS),
    rule("sample_no_perspective", &[FRAGMENT_IN], FLOATS, ALWAYS),
    rule("vertex_id", &[VERTEX], UINT, ALWAYS),
    rule("instance_id", &[VERTEX], UINT, ALWAYS),
    rule("base_vertex", &[VERTEX], UINT, ALWAYS),
    rule("base_instance", &[VERTEX], UINT, ALWAYS),
    rule("amplification_id", &[VERTEX, FRAGMENT, OBJECT, MESH], UINT, [230, 220]),
    rule("position", &[VERTEX_OUT, Place::MeshVertex, FRAGMENT], FLOAT4, ALWAYS),
    rule("invariant", VERTICES, FLOAT4, ALWAYS),
    rule("point_size", VERTICES, FLOAT, ALWAYS),
    rule("clip_distance", VERTICES, FLOAT, ALWAYS),
    rule("render_target_array_index", &[VERTEX_OUT, Place::MeshPrimitive, FRAGMENT], UINT, ALWAYS),
    rule("viewport_array_index", &[VERTEX_OUT, Place::MeshPrimitive, FRAGMENT], UINT, ALWAYS),
    rule("barycentric_coord", &[FRAGMENT, FRAGMENT_IN], FLOAT3, [220, 230]),
    rule("color", &[FRAGMENT], COLOR, [230, 0]),
    rule("front_facing", &[FRAGMENT], Types::Exactly("bool"), ALWAYS),
    rule("point_coord", &[FRAGMENT], Types::Exactly("float2"), ALWAYS),
    rule("primitive_id", &[Place::MeshPrimitive, FRAGMENT], UINT, [220, 230]),
    rule("primitive_culled", &[Place::MeshPrimitive], Types::Exactly("bool"), [300, 300]),
    rule("payload", &[OBJECT], Types::Starting(&["object_data "]), [300, 300]),
    rule("payload", &[MESH], Types::Words(&["const", "object_data"]), [300, 300]),
    rule("sample_id", &[FRAGMENT], UINT, ALWAYS),
    rule("sample_mask", &[FRAGMENT, FRAGMENT_OUT], UINT, ALWAYS),
    rule("post_depth_coverage", &[FRAGMENT], UINT, [230, 0]),
    rule("color", &[FRAGMENT_OUT], COLOR, ALWAYS),
    rule("index", &[FRAGMENT_OUT], COLOR, ALWAYS),
    rule("depth", &[FRAGMENT_OUT], FLOAT, ALWAYS),
    rule("stencil", &[FRAGMENT_OUT], UINT, ALWAYS),
    rule("thread_position_in_grid", GRIDS, UINT3, ALWAYS),
    rule("thread_position_in_threadgroup", GRIDS, UINT3, ALWAYS),
    rule("thread_index_in_threadgroup", GRIDS, UINT, ALWAYS),
    rule("threadgroup_position_in_grid", GRIDS, UINT3, ALWAYS),
    rule("threadgroups_per_grid", GRIDS, UINT3, ALWAYS),
    rule("threads_per_threadgroup", GRIDS, UINT3, ALWAYS),
    rule("thread_index_in_simdgroup", GRIDS, UINT, [0, 220]),
    rule("thread_index_in_simdgroup", &[FRAGMENT], UINT, [220, 220]),
    rule("threads_per_simdgroup", GRIDS, UINT, [0, 220]),
    rule("threads_per_simdgroup", &[FRAGMENT], UINT, [220, 220]),
    rule("simdgroup_index_in_threadgroup", GRIDS, UINT, [0, 220]),
    rule("simdgroups_per_threadgroup", GRIDS, UINT, [0, 220]),
];

/// The attributes that take a number, and how many numbers there are.
const SLOTS: &[(&str, u32)] = &[
    ("buffer", 31),
    ("texture", 128),
    ("sampler", 16),
    ("attribute", 31),
    ("color", 8),
];

/// Attributes that qualify another, and so may repeat within one list of declarations.
const MODIFIERS: &[&str] = &["flat", "index", "raster_order_group"];

const FRAGMENT_CALLS: &[&str] = &[
    "dfdx(",
    "dfdy(",
    "fwidth(",
    "discard_fragment(",
    "get_sample_position(",
    "simd_is_helper_thread(",
    "calculate_clamped_lod(",
];

/// Fails at the first rule that the shader breaks.
pub(super) fn check(msl: &str, shader: &Declarations, target: Target) -> Result<()> {
    let stage = shader.stage;
    ensure!(shader.name != "main", "a function is named main");
    let mut outputs = &[][..];
    for (place, list) in lists(shader)? {
        check_list(shader, list, place, target)?;
        if place == Place::Output(stage) || place == Place::MeshVertex {
            outputs = list;
        }
    }
    let writes = |name| {
        outputs
            .iter()
            .any(|output| output.attribute(name).is_some())
    };
    ensure!(
        stage == Stage::Fragment || outputs.is_empty() || writes("position"),
        "a vertex has no [[position]]"
    );
    for attribute in &shader.attributes {
        match (attribute.name, stage) {
            ("early_fragment_tests", Stage::Fragment) => ensure!(
                !writes("depth") && !writes("stencil"),
                "[[early_fragment_tests]] with a depth or stencil output"
            ),
            ("max_total_threads_per_threadgroup", Stage::Kernel | Stage::Object | Stage::Mesh) => {
                let threads = attribute.argument.and_then(|it| it.parse::<u32>().ok());
                ensure!(threads.is_some_and(|it| it > 0), "bad number of threads");
            }
            (name, _) => bail!("[[{name}]] on a {stage:?} function"),
        }
    }
    let mut indices = HashSet::new();
    for constant in &shader.function_constants {
        let index = constant.index("function_constant");
        let is_free = index.is_some_and(|index| index < 1 << 16 && indices.insert(index));
        ensure!(is_free, "bad index of function constant {}", constant.name);
    }
    check_text(msl, stage)
}

fn check_list(
    shader: &Declarations,
    list: &[Declaration],
    place: Place,
    target: Target,
) -> Result<()> {
    let mut taken = HashSet::new();
    for declaration in list {
        let Declaration { name, ty, .. } = declaration;
        let is_known_by_type = (place == MESH && mesh_parts(ty).is_some())
            || (place == OBJECT && *ty == "mesh_grid_properties");
        ensure!(
            declaration.attributes.is_empty() == is_known_by_type,
            "{name} has no attribute"
        );
        ensure!(
            declaration.c_array_length.is_none()
                || declaration.attribute("clip_distance").is_some(),
            "{name} is an array"
        );
        let is_integer = !FLOATS.admits(ty, shader) && NUMBERS.admits(ty, shader);
        ensure!(
            place != FRAGMENT_IN || !is_integer || declaration.attribute("flat").is_some(),
            "the integer input {name} is not [[flat]]"
        );
        for attribute in &declaration.attributes {
            let text = attribute.name;
            check_rule(shader, declaration, text, place, target)?;
            if text == "depth" {
                let is_known = matches!(attribute.argument, Some("any" | "greater" | "less"));
                ensure!(is_known, "bad argument of [[depth]]");
            }
            for claim in claims(declaration, text)? {
                ensure!(taken.insert(claim.clone()), "[[{claim}]] is used twice");
            }
        }
    }
    Ok(())
}

fn check_rule(
    shader: &Declarations,
    Declaration { name, ty, .. }: &Declaration,
    attribute: &str,
    place: Place,
    target: Target,
) -> Result<()> {
    let rule = RULES.iter().find(|rule| {
        rule.name == attribute && rule.places.contains(&place) && rule.types.admits(ty, shader)
    });
    let rule = rule.with_context(|| format!("[[{attribute}]] on {ty} {name}, as {place:?}"))?;
    let since = rule.since[usize::from(target.platform == Platform::Ios)];
    ensure!(
        version_number(target) >= since,
        "[[{attribute}]] needs {since}"
    );
    Ok(())
}

/// Checks the place, type and version of those attributes that the table has, for MSL that others
/// have written.
pub(super) fn check_known(shader: &Declarations, target: Target) -> Result<()> {
    for (place, list) in lists(shader)? {
        for declaration in list {
            for attribute in &declaration.attributes {
                // naga's command binds nothing, and marks each resource so.
                let is_placeholder = attribute.argument == Some("fake0");
                if !is_placeholder && RULES.iter().any(|rule| rule.name == attribute.name) {
                    check_rule(shader, declaration, attribute.name, place, target)?;
                }
            }
        }
    }
    Ok(())
}

/// The parameters, and the members of the structs that the entry point takes and gives.
fn lists<'s, 'a>(shader: &'s Declarations<'a>) -> Result<Vec<(Place, &'s [Declaration<'a>])>> {
    let members = |ty| {
        let found = shader.find_struct(ty);
        let members = &found.with_context(|| format!("{ty} is no struct"))?.members;
        ensure!(!members.is_empty(), "{ty} is an empty struct");
        Ok(&members[..])
    };
    let stage = shader.stage;
    let mut lists = vec![(Place::Parameter(stage), &shader.parameters[..])];
    for parameter in &shader.parameters {
        if parameter.attribute("stage_in").is_some() {
            lists.push((Place::Input(stage), members(parameter.ty)?));
        }
        if let Some((vertex, primitive)) = mesh_parts(parameter.ty) {
            lists.push((Place::MeshVertex, members(vertex)?));
            if primitive != "void" {
                lists.push((Place::MeshPrimitive, members(primitive)?));
            }
        }
    }
    if shader.result != "void" {
        lists.push((Place::Output(stage), members(shader.result)?));
    }
    Ok(lists)
}

/// What an attribute takes for itself, so that no other declaration may have it.
fn claims(declaration: &Declaration, name: &str) -> Result<Vec<String>> {
    if MODIFIERS.contains(&name) || name.ends_with("_perspective") {
        return Ok(Vec::new());
    }
    let Some((_, limit)) = SLOTS.iter().find(|(slotted, _)| *slotted == name) else {
        let argument = declaration.attribute(name).and_then(|found| found.argument);
        return Ok(vec![format!("{name}({})", argument.unwrap_or_default())]);
    };
    let first = declaration.index(name).context("a slot is no number")?;
    let end = first + array_parts(declaration.ty).map_or(1, |(_, length)| length);
    ensure!(end <= *limit, "[[{name}({first})]] is past the last slot");
    let source = match declaration.index("index") {
        Some(1..) => ", index(1)",
        _ => "",
    };
    let slots = first..end;
    Ok(slots
        .map(|slot| format!("{name}({slot}){source}"))
        .collect())
}

impl Types {
    fn admits(self, ty: &str, shader: &Declarations) -> bool {
        match self {
            Types::Exactly(name) => ty == name,
            Types::Of(scalars) => scalars.contains(&ty.trim_end_matches(['2', '3', '4'])),
            Types::Starting(prefixes) => prefixes.iter().any(|prefix| ty.starts_with(prefix)),
            Types::Words(words) => words
                .iter()
                .all(|word| ty.split([' ', '&']).any(|it| it == *word)),
            Types::Struct => shader.find_struct(ty).is_some(),
        }
    }
}

/// The rules that OpenCL's dialect is more lenient about.
fn check_text(msl: &str, stage: Stage) -> Result<()> {
    for call in FRAGMENT_CALLS {
        let is_called = msl.match_indices(call).any(|(at, _)| starts_word(msl, at));
        ensure!(
            stage == Stage::Fragment || !is_called,
            "{call}) outside a fragment function"
        );
    }
    // A `&` or `*` that touches the type before it makes a reference or pointer; operators have spaces.
    for (at, _) in msl.match_indices(['&', '*']) {
        let before = &msl[..at];
        if before.ends_with(|last: char| last.is_alphanumeric() || last == '_' || last == '>') {
            let ty = last_type(before);
            let spaces = ["device", "constant", "thread", "threadgroup", "object_data"];
            let has_space = ty.split_whitespace().any(|word| spaces.contains(&word));
            ensure!(
                has_space,
                "a pointer or reference to {ty} has no address space"
            );
        }
    }
    let is_variable = |line: &&str| line.starts_with(char::is_alphabetic) && line.ends_with(';');
    for line in msl.lines().filter(is_variable) {
        let starts = ["constant ", "static volatile constexpr constant ", "using "];
        let is_allowed = starts.iter().any(|start| line.starts_with(start));
        ensure!(is_allowed, "`{line}` is at program scope but not constant");
        ensure!(
            !line
                .split(|it: char| !it.is_alphanumeric() && it != '_')
                .any(is_matrix),
            "`{line}` needs a constructor to run, since a matrix has no constexpr one"
        );
    }
    Ok(())
}

fn is_matrix(word: &str) -> bool {
    let shape = word.strip_prefix("float").or(word.strip_prefix("half"));
    shape.is_some_and(|it| matches!(it.as_bytes(), [b'2'..=b'4', b'x', b'2'..=b'4']))
}

fn starts_word(text: &str, at: usize) -> bool {
    !text[..at].ends_with(|last: char| last.is_alphanumeric() || last == '_')
}

/// The type, with its qualifiers, that ends the text.
fn last_type(text: &str) -> &str {
    let mut depth = 0;
    let mut parts = text.rsplit(|character| {
        match character {
            '>' => depth += 1,
            '<' => depth -= 1,
            _ => {}
        }
        depth < 0 || (depth == 0 && "(,\n".contains(character))
    });
    parts.next().unwrap_or(text)
}
