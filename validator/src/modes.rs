//! Which execution modes each stage needs, and which it may have.

use orchil_core_ir::{Extent, Modes, Module, Primitive, SmallMap, Stage};

use crate::Fault;
use crate::error::{Checked, require};
use crate::stages::{FRAGMENT, GEOMETRY, MESH, Stages, TESSELLATION, WORKGROUPS};
use crate::types::Extents;

struct Mode {
    name: &'static str,
    is_stated: fn(&Modes) -> bool,
    allowed: Stages,
    required: Stages,
}

impl Mode {
    const fn optional(name: &'static str, is_stated: fn(&Modes) -> bool, allowed: Stages) -> Self {
        Self {
            name,
            is_stated,
            allowed,
            required: Stages::NONE,
        }
    }

    const fn required(name: &'static str, is_stated: fn(&Modes) -> bool, stages: Stages) -> Self {
        Self {
            required: stages,
            ..Self::optional(name, is_stated, stages)
        }
    }

    /// Either tessellation stage may state the mode for both.
    const fn or_in_tessellation(mut self) -> Self {
        self.allowed = self.allowed.or(TESSELLATION);
        self
    }
}

const EMITTERS: Stages = GEOMETRY.or(MESH);

const MODES: &[Mode] = &[
    Mode::required("workgroup_size", |m| m.workgroup_size.is_some(), WORKGROUPS),
    Mode::required("input_primitive", |m| m.input_primitive.is_some(), GEOMETRY)
        .or_in_tessellation(),
    Mode::required(
        "output_primitive",
        |m| m.output_primitive.is_some(),
        EMITTERS,
    ),
    Mode::required("output_vertices", |m| m.output_vertices.is_some(), EMITTERS)
        .or_in_tessellation(),
    Mode::required("output_primitives", |m| m.output_primitives.is_some(), MESH),
    Mode::optional("invocations", |m| m.invocations.is_some(), GEOMETRY),
    Mode::optional("spacing", |m| m.spacing.is_some(), TESSELLATION),
    Mode::optional("winding", |m| m.winding.is_some(), TESSELLATION),
    Mode::optional("depth", |m| m.depth.is_some(), FRAGMENT),
    Mode::optional("interlock", |m| m.interlock.is_some(), FRAGMENT),
    Mode::optional(
        "derivative_group",
        |m| m.derivative_group.is_some(),
        WORKGROUPS,
    ),
];

pub(crate) fn check(module: &Module, extents: &Extents) -> Checked {
    let mut names = SmallMap::default();
    for function in module.functions() {
        let Some(entry) = &module[function].entry_point else {
            continue;
        };
        if *names.get_or_insert_with((entry.stage, &module[function].name), || function) != function
        {
            return Err(Fault::DuplicateEntryPoint(entry.stage).at(function));
        }
        modes(entry.stage, &entry.modes, extents).map_err(|fault| fault.at(function))?;
    }
    Ok(())
}

fn modes(stage: Stage, modes: &Modes, extents: &Extents) -> Result<(), Fault> {
    for mode in MODES {
        match (mode.is_stated)(modes) {
            true => require(mode.allowed.contains(stage), Fault::WrongMode(mode.name))?,
            false => require(
                !mode.required.contains(stage),
                Fault::MissingMode(mode.name),
            )?,
        }
    }
    for &axis in modes.workgroup_size.iter().flatten() {
        let is_size = !matches!(axis, Extent::Fixed(0) | Extent::Open);
        require(is_size, Fault::WrongMode("workgroup_size"))?;
        extents.check(axis)?;
    }
    let (input, output) = (modes.input_primitive, modes.output_primitive);
    let takes = input.is_none_or(|primitive| takes(stage, primitive));
    require(takes, Fault::WrongMode("input_primitive"))?;
    let makes = output.is_none_or(|primitive| makes(stage, primitive));
    require(makes, Fault::WrongMode("output_primitive"))?;
    require(
        modes.invocations != Some(0),
        Fault::WrongMode("invocations"),
    )?;
    let is_empty_patch = TESSELLATION.contains(stage) && modes.output_vertices == Some(0);
    require(!is_empty_patch, Fault::WrongMode("output_vertices"))
}

fn takes(stage: Stage, primitive: Primitive) -> bool {
    match primitive {
        Primitive::Triangles => true,
        Primitive::Quads | Primitive::Isolines => stage != Stage::Geometry,
        Primitive::LineStrip | Primitive::TriangleStrip => false,
        _ => stage == Stage::Geometry,
    }
}

fn makes(stage: Stage, primitive: Primitive) -> bool {
    match primitive {
        Primitive::Points => true,
        Primitive::LineStrip | Primitive::TriangleStrip => stage == Stage::Geometry,
        Primitive::Lines | Primitive::Triangles => stage == Stage::Mesh,
        _ => false,
    }
}
