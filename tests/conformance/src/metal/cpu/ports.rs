//! Gives a shader its inputs and collects its outputs, going by their attributes alone.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};
use orchil_core_ir::Builtin;
use orchil_interpreter::{Inputs, Outputs, Port};

use crate::metal::declarations::{Declaration, Declarations};

/// The builtins that follow from the dispatch, from the words of `struct Position` in `dispatch.c`.
const POSITIONS: &[(&str, &str)] = &[
    ("threadgroups_per_grid", "AT(0)"),
    ("threadgroup_position_in_grid", "AT(6)"),
    ("thread_position_in_threadgroup", "AT(9)"),
    ("thread_position_in_grid", "AT(6) * AT(3) + AT(9)"),
    ("thread_index_in_threadgroup", "orchil_position[12]"),
];

const BUILTINS: &[(&str, Builtin)] = &[
    ("base_instance", Builtin::BaseInstance),
    ("base_vertex", Builtin::BaseVertex),
    ("clip_distance", Builtin::ClipDistance),
    ("depth", Builtin::FragDepth),
    ("front_facing", Builtin::FrontFacing),
    ("instance_id", Builtin::InstanceIndex),
    ("point_size", Builtin::PointSize),
    ("position", Builtin::Position),
    ("render_target_array_index", Builtin::Layer),
    ("sample_id", Builtin::SampleIndex),
    ("sample_mask", Builtin::SampleMask),
    ("vertex_id", Builtin::VertexIndex),
];

/// One scalar of an input or output.
struct Scalar<'a> {
    port: Port,
    ty: &'a str,
    /// What follows the declaration's name to select it.
    selector: String,
}

fn port(declaration: &Declaration, lane: u32) -> Option<Port> {
    let builtin = |builtin, index| Some(Port::Builtin { builtin, index });
    let has = |name| declaration.attribute(name).is_some();
    if let Some(&(_, found)) = BUILTINS.iter().find(|row| has(row.0)) {
        return builtin(found, lane);
    }
    let user = declaration.attribute("user").and_then(|it| it.argument);
    if let Some(index) = user.and_then(|name| name.strip_prefix("clip")) {
        return builtin(Builtin::ClipDistance, index.parse().ok()?);
    }
    let (location, component) = match user.and_then(|name| name.strip_prefix("locn")) {
        Some(place) => {
            let (location, component) = place.split_once('_').unwrap_or((place, "0"));
            (location.parse().ok()?, component.parse().ok()?)
        }
        None => (
            (declaration.index("attribute")).or(declaration.index("color"))?,
            0u32,
        ),
    };
    Some(Port::Location {
        location,
        component: component + lane,
        blend_source: declaration.index("index").unwrap_or(0),
    })
}

fn scalars<'a>(declaration: &Declaration<'a>) -> Result<Vec<Scalar<'a>>> {
    let interpolated = declaration.ty.strip_prefix("interpolant<");
    let (held, value) = match interpolated.and_then(|rest| rest.split_once(',')) {
        Some((held, _)) => (held, ".orchil_value"),
        None => (declaration.ty, ""),
    };
    let ty = held.trim_end_matches(['2', '3', '4']);
    let width = held[ty.len()..].parse().ok();
    let scalar = |lane| {
        Ok(Scalar {
            port: port(declaration, lane)
                .with_context(|| format!("the CPU has no port for {}", declaration.name))?,
            ty,
            selector: match (declaration.c_array_length, width) {
                (Some(_), _) => format!("[{lane}]"),
                (_, Some(_)) => format!("{value}.lanes[{lane}]"),
                _ => value.to_owned(),
            },
        })
    };
    let count = declaration.c_array_length.or(width).unwrap_or(1);
    (0..count).map(scalar).collect()
}

/// Code that declares `name` with the value of a builtin or of the `[[stage_in]]` struct.
pub(super) fn supply(
    shader: &Declarations,
    parameter: &Declaration,
    name: &str,
    inputs: &Inputs,
) -> Result<String> {
    let ty = parameter.ty;
    if let Some((_, value)) = (POSITIONS.iter()).find(|row| parameter.attribute(row.0).is_some()) {
        return Ok(format!("{ty} {name} = {value};\n"));
    }
    let places = match shader.find_struct(ty) {
        Some(found) => (found.members.iter())
            .map(|member| (format!("{name}.{}", member.name), member))
            .collect(),
        None => vec![(name.to_owned(), parameter)],
    };
    let mut code = format!("{ty} {name};\n");
    for (place, declaration) in places {
        for Scalar { port, ty, selector } in scalars(declaration)? {
            let bits = inputs.ports.get(&port).unwrap_or(&0);
            code += &format!("{place}{selector} = orchil_from_bits<{ty}>({bits}ul);\n");
        }
    }
    Ok(code)
}

/// The scalars that a shader returns, each with the member that holds it.
pub(super) struct Results<'a>(Vec<(&'a str, Scalar<'a>)>);

impl<'a> Results<'a> {
    pub(super) fn of(shader: &Declarations<'a>) -> Result<Self> {
        let mut all = Vec::new();
        for member in (shader.find_struct(shader.result).iter()).flat_map(|it| &it.members) {
            all.extend(scalars(member)?.into_iter().map(|it| (member.name, it)));
        }
        Ok(Self(all))
    }

    /// Code that makes the call, and prints the bits of each result.
    pub(super) fn report(&self, call: &str) -> String {
        if self.0.is_empty() {
            return format!("{call};\n");
        }
        let print = |(member, Scalar { ty, selector, .. }): &(&str, Scalar)| {
            format!("orchil_print(orchil_to_bits<{ty}>(orchil_result.{member}{selector}));\n")
        };
        format!("auto orchil_result = {call};\n") + &self.0.iter().map(print).collect::<String>()
    }

    /// Reads what the run has printed.
    pub(super) fn read(&self, printed: &str, outputs: &mut Outputs) -> Result<()> {
        outputs.is_discarded = printed.contains("discarded");
        if outputs.is_discarded {
            return Ok(());
        }
        let mut ports = BTreeMap::new();
        for ((member, scalar), line) in self.0.iter().zip(printed.lines()) {
            let bits = line.parse()?;
            // A clip distance is returned twice: as the builtin, and for the fragment function.
            let first = *ports.entry(scalar.port).or_insert(bits);
            ensure!(first == bits, "{member} contradicts another output");
        }
        outputs.ports = ports;
        Ok(())
    }
}
