//! What the library knows of each stage.

use orchil_core_ir::Stage;

/// The names that GLSL files have as their extensions.
pub(crate) const STAGE_NAMES: [(Stage, &str); 14] = [
    (Stage::Vertex, "vert"),
    (Stage::Fragment, "frag"),
    (Stage::Compute, "comp"),
    (Stage::Geometry, "geom"),
    (Stage::TessControl, "tesc"),
    (Stage::TessEvaluation, "tese"),
    (Stage::Task, "task"),
    (Stage::Mesh, "mesh"),
    (Stage::RayGeneration, "rgen"),
    (Stage::Intersection, "rint"),
    (Stage::AnyHit, "rahit"),
    (Stage::ClosestHit, "rchit"),
    (Stage::Miss, "rmiss"),
    (Stage::Callable, "rcall"),
];

/// A stage's name in settings, file names and reflection, such as `frag`.
pub fn short_stage_name(stage: Stage) -> &'static str {
    let row = STAGE_NAMES.iter().find(|(one, _)| *one == stage);
    row.map_or(stage.name(), |(_, name)| name)
}

/// Whether entry points of these stages, the first of which is being translated, can be two parts of
/// one pipeline. A ray tracing pipeline may have several of one stage.
pub(crate) fn share_a_pipeline(own: Stage, other: Stage) -> bool {
    let draws = |stage: Stage| has_neighbours(stage) || stage == Stage::Task;
    (draws(own) && draws(other) && own != other) || (own.is_ray_tracing() && other.is_ray_tracing())
}

/// Whether a stage passes values to, or takes them from, other stages that it links with.
pub(crate) fn has_neighbours(stage: Stage) -> bool {
    !(stage.is_ray_tracing() || matches!(stage, Stage::Compute | Stage::Task))
}
