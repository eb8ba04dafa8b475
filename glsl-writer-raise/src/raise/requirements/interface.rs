//! What a stage, its modes, and its inputs and outputs need.

use orchil_core_ir::{
    AddressSpace, EntryPoint, FunctionId, Interlock, Interpolation, ModeFlags, Sampling, Stage,
    ValueId,
};
use orchil_core_transform::Error;

use crate::dialect::features as has;
use crate::dialect::{INOUT, builtins, is_marked};
use crate::raise::needs::Needs;
use crate::raise::shader_io::is_varying;
use crate::{LanguageOptions, Linkage};

/// The modes that promise more about neighbouring invocations than OpenGL does.
const LANE_MODES: ModeFlags = ModeFlags::MAXIMAL_RECONVERGENCE
    .union(ModeFlags::QUAD_DERIVATIVES)
    .union(ModeFlags::REQUIRE_FULL_QUADS);

pub(super) fn check_stage(
    needs: &mut Needs<'_>,
    function: FunctionId,
    entry: &EntryPoint,
    options: &LanguageOptions,
) -> Result<(), Error> {
    let (stage, modes) = (entry.stage, &entry.modes);
    let unknown = match modes.interlock {
        Some(Interlock::ShadingRateOrdered | Interlock::ShadingRateUnordered) => {
            Some("an interlock at the shading rate")
        }
        _ if modes.derivative_group.is_some() => Some("a derivative in a compute shader"),
        _ if modes.flags.intersects(LANE_MODES) => Some("control of reconvergence or of quads"),
        _ => None,
    };
    if let Some(feature) = unknown {
        let error = Error::unsupported(feature, "OpenGL has no such execution mode");
        return Err(error.at(needs.module, function));
    }
    let uses = [
        (stage == Stage::Compute, &has::COMPUTE),
        (stage == Stage::Geometry, &has::GEOMETRY),
        (
            matches!(stage, Stage::TessControl | Stage::TessEvaluation),
            &has::TESSELLATION,
        ),
        (
            stage == Stage::Vertex && options.views.is_some(),
            &has::MULTIVIEW,
        ),
        (
            stage == Stage::Geometry && modes.invocations > Some(1),
            &has::GEOMETRY_INVOCATIONS,
        ),
        (
            modes.flags.contains(ModeFlags::EARLY_FRAGMENT_TESTS),
            &has::EARLY_TESTS,
        ),
        (
            modes.flags.contains(ModeFlags::POST_DEPTH_COVERAGE),
            &has::POST_DEPTH_COVERAGE,
        ),
        (modes.interlock.is_some(), &has::INTERLOCK),
        (
            modes.flags.contains(ModeFlags::TRANSFORM_FEEDBACK),
            &has::TRANSFORM_FEEDBACK,
        ),
    ];
    (uses.into_iter())
        .try_for_each(|(is_used, feature)| needs.require_if(is_used, feature, function))
}

pub(super) fn check_variable(
    needs: &mut Needs<'_>,
    stage: Stage,
    var: ValueId,
    space: AddressSpace,
    options: &LanguageOptions,
) -> Result<(), Error> {
    let (module, attributes) = (needs.module, needs.module.attributes(var));
    needs.require_if(attributes.stream > Some(0), &has::STREAMS, var)?;
    if let Some(builtin) = attributes.builtin {
        let Some(variable) = builtins::variable(builtin, stage, space) else {
            let feature = format!("the builtin `{builtin}` in a {stage} shader");
            return Err(Error::unsupported(feature, "OpenGL has no such variable").at(module, var));
        };
        return variable
            .needs
            .map_or(Ok(()), |feature| needs.require(feature, var));
    }
    let scalar = module
        .types
        .scalar(module.types.innermost(module.content_ty(var)));
    let is_wide = scalar.is_some_and(|scalar| scalar.bits() == 64);
    if is_wide && stage == Stage::Fragment && space == AddressSpace::Output {
        let advice = "OpenGL's colours have 32 bits";
        return Err(Error::unsupported("a 64-bit fragment output", advice).at(module, var));
    }
    let is_varying = is_varying(stage, space);
    // By default, a version without locations links by name.
    let wants_locations = options.varyings == Some(Linkage::Locations);
    let interpolation = attributes.interpolation;
    let uses = [
        (is_varying && wants_locations, &has::VARYING_LOCATIONS),
        (is_wide && !is_varying, &has::DOUBLE_ATTRIBUTES),
        (attributes.blend_source > Some(0), &has::DUAL_SOURCE),
        (
            interpolation == Some(Interpolation::NoPerspective),
            &has::NO_PERSPECTIVE,
        ),
        (
            interpolation == Some(Interpolation::PerVertex),
            &has::BARYCENTRICS,
        ),
        (
            attributes.sampling == Some(Sampling::Sample),
            &has::SAMPLE_INTERPOLATION,
        ),
        (is_marked(attributes, &INOUT), &has::FRAMEBUFFER_FETCH),
    ];
    (uses.into_iter()).try_for_each(|(is_used, feature)| needs.require_if(is_used, feature, var))
}
