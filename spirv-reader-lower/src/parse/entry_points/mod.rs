//! Entry points and their execution modes.

mod float_controls;
mod repeated_builtins;

use orchil_core_ir::{
    DepthMode, DerivativeGroup, EntryPoint, Extent, FunctionId, Interlock, ModeFlags, Modes,
    Primitive, Spacing, Stage, Winding,
};
use smallvec::SmallVec;
use spirv::{ExecutionMode as Mode, ExecutionModel, Op};

use self::float_controls::FastMathDefaults;
use super::listed_variables::ListedVariable;
use super::words::{Id, Instruction, Offset};
use super::{Parser, composite, functions, refusals};
use crate::error::{Error, ErrorKind, Result};

/// Where the instructions are. They are read last, since they name constants and functions.
#[derive(Default)]
pub(super) struct EntryPoints {
    declarations: SmallVec<[Offset; 2]>,
    /// Each mode with its function.
    modes: SmallVec<[(Id, Offset); 4]>,
    /// Whether any has transform feedback. Otherwise an output's `Offset` means nothing.
    pub captures_outputs: bool,
    pub fast_math: FastMathDefaults,
}

impl EntryPoints {
    pub(super) fn note(&mut self, instruction: &mut Instruction<'_>) -> Result<()> {
        match instruction.op {
            Op::EntryPoint => self.declarations.push(instruction.offset),
            _ => {
                self.modes.push((instruction.id()?, instruction.offset));
                self.captures_outputs |= instruction.peek(0) == Some(Mode::Xfb as u32);
            }
        }
        Ok(())
    }
}

/// An entry point, and the variables that it lists.
struct Interface<'a> {
    function: FunctionId,
    /// The `OpEntryPoint`, with only those operands left.
    listed: Instruction<'a>,
}

impl Interface<'_> {
    fn ids(&self) -> impl ExactSizeIterator<Item = Id> {
        { self.listed }.ids()
    }
}

/// Gives each entry point a function of its own, whose body is still to be read.
pub(super) fn declare(p: &mut Parser<'_>) -> Result<Vec<ListedVariable>> {
    let EntryPoints {
        declarations,
        mut modes,
        ..
    } = std::mem::take(&mut p.entry_points);
    if declarations.is_empty() {
        return Err(match p.functions.is_empty() {
            true => ErrorKind::CutShort.into(),
            false => Error::unsupported_with(
                "a library without an entry point",
                "link it into a shader with `spirv-link`",
            ),
        });
    }
    modes.sort_unstable();
    let mut interfaces = SmallVec::<[Interface<'_>; 2]>::new();
    for offset in declarations {
        interfaces.push(declare_one(p, offset, &modes).map_err(|error| error.at_offset(offset))?);
    }
    repeated_builtins::merge(p, &interfaces)?;

    let mut listed = Vec::new();
    for interface in &interfaces {
        let function = interface.function;
        let variables = interface.ids().filter_map(|id| p.defined_value(id).ok());
        listed.extend(variables.filter_map(|one| ListedVariable::new(p.b.module, function, one)));
    }
    Ok(listed)
}

fn declare_one<'a>(
    p: &mut Parser<'a>,
    offset: Offset,
    modes: &[(Id, Offset)],
) -> Result<Interface<'a>> {
    let mut instruction = p.words.instruction(offset)?;
    let model = instruction.enumerant("execution model", ExecutionModel::from_u32)?;
    let (id, name) = (instruction.id()?, instruction.string()?);

    let mut entry_point = EntryPoint::new(stage(model)?);
    let own_modes = &modes[modes.partition_point(|&(function, _)| function < id)..];
    for &(_, offset) in own_modes
        .iter()
        .take_while(|&&(function, _)| function == id)
    {
        p.budget.spend(1)?;
        read_mode(p, offset, &mut entry_point.modes).map_err(|error| error.at_offset(offset))?;
    }
    p.entry_points.fast_math.end_entry_point();
    if p.annotations.keeps_special_floats {
        entry_point.modes.flags |= ModeFlags::PRECISE_SPECIAL_FLOATS;
    }
    if !entry_point.stage.has_workgroups() {
        entry_point.modes.workgroup_size = None;
    } else if let Some(size) = p.constants.workgroup_size {
        let mut axis = |index| composite::part(p, size, index).and_then(|count| p.extent(count));
        entry_point.modes.workgroup_size = Some([axis(0)?, axis(1)?, axis(2)?]);
    }

    let function = functions::instantiate(p, id, &[])?;
    p.b.module[function].name = name.into();
    p.b.module[function].entry_point = Some(Box::new(entry_point));
    Ok(Interface {
        function,
        listed: instruction,
    })
}

fn stage(model: ExecutionModel) -> Result<Stage> {
    Ok(match model {
        ExecutionModel::Vertex => Stage::Vertex,
        ExecutionModel::TessellationControl => Stage::TessControl,
        ExecutionModel::TessellationEvaluation => Stage::TessEvaluation,
        ExecutionModel::Geometry => Stage::Geometry,
        ExecutionModel::Fragment => Stage::Fragment,
        ExecutionModel::GLCompute => Stage::Compute,
        ExecutionModel::TaskEXT => Stage::Task,
        ExecutionModel::MeshEXT => Stage::Mesh,
        ExecutionModel::RayGenerationKHR => Stage::RayGeneration,
        ExecutionModel::IntersectionKHR => Stage::Intersection,
        ExecutionModel::AnyHitKHR => Stage::AnyHit,
        ExecutionModel::ClosestHitKHR => Stage::ClosestHit,
        ExecutionModel::MissKHR => Stage::Miss,
        ExecutionModel::CallableKHR => Stage::Callable,
        other => return Err(refusals::named("the execution model ", other)),
    })
}

fn read_mode(p: &mut Parser<'_>, offset: Offset, modes: &mut Modes) -> Result<()> {
    let instruction = &mut p.words.instruction(offset)?;
    let _function = instruction.id()?;
    match instruction.enumerant("execution mode", Mode::from_u32)? {
        Mode::LocalSize => {
            let mut axis = || instruction.word().map(Extent::Fixed);
            modes.workgroup_size = Some([axis()?, axis()?, axis()?]);
        }
        Mode::LocalSizeId => {
            let mut axis = || p.extent(p.defined_value(instruction.id()?)?);
            modes.workgroup_size = Some([axis()?, axis()?, axis()?]);
        }
        Mode::Invocations => modes.invocations = Some(instruction.word()?),
        Mode::OutputVertices => modes.output_vertices = Some(instruction.word()?),
        Mode::OutputPrimitivesEXT => modes.output_primitives = Some(instruction.word()?),
        Mode::FPFastMathDefault => FastMathDefaults::read(p, instruction)?,
        mode => match float_controls::rule_of(mode) {
            Some(rule) => modes.flags |= float_controls::read(rule, instruction)?,
            None => apply_plain_mode(mode, modes)?,
        },
    }
    Ok(())
}

/// Applies a mode that has no operands.
fn apply_plain_mode(mode: Mode, modes: &mut Modes) -> Result<()> {
    match mode {
        Mode::InputPoints => modes.input_primitive = Some(Primitive::Points),
        Mode::InputLines => modes.input_primitive = Some(Primitive::Lines),
        Mode::InputLinesAdjacency => modes.input_primitive = Some(Primitive::LinesAdjacency),
        Mode::Triangles => modes.input_primitive = Some(Primitive::Triangles),
        Mode::InputTrianglesAdjacency => {
            modes.input_primitive = Some(Primitive::TrianglesAdjacency)
        }
        Mode::Quads => modes.input_primitive = Some(Primitive::Quads),
        Mode::Isolines => modes.input_primitive = Some(Primitive::Isolines),
        Mode::OutputPoints => modes.output_primitive = Some(Primitive::Points),
        Mode::OutputLinesEXT => modes.output_primitive = Some(Primitive::Lines),
        Mode::OutputLineStrip => modes.output_primitive = Some(Primitive::LineStrip),
        Mode::OutputTrianglesEXT => modes.output_primitive = Some(Primitive::Triangles),
        Mode::OutputTriangleStrip => modes.output_primitive = Some(Primitive::TriangleStrip),
        Mode::SpacingEqual => modes.spacing = Some(Spacing::Equal),
        Mode::SpacingFractionalEven => modes.spacing = Some(Spacing::FractionalEven),
        Mode::SpacingFractionalOdd => modes.spacing = Some(Spacing::FractionalOdd),
        Mode::VertexOrderCw => modes.winding = Some(Winding::Clockwise),
        Mode::VertexOrderCcw => modes.winding = Some(Winding::CounterClockwise),
        Mode::DepthGreater => modes.depth = Some(DepthMode::Greater),
        Mode::DepthLess => modes.depth = Some(DepthMode::Less),
        Mode::DepthUnchanged => modes.depth = Some(DepthMode::Unchanged),
        Mode::PixelInterlockOrderedEXT => modes.interlock = Some(Interlock::PixelOrdered),
        Mode::PixelInterlockUnorderedEXT => modes.interlock = Some(Interlock::PixelUnordered),
        Mode::SampleInterlockOrderedEXT => modes.interlock = Some(Interlock::SampleOrdered),
        Mode::SampleInterlockUnorderedEXT => modes.interlock = Some(Interlock::SampleUnordered),
        Mode::ShadingRateInterlockOrderedEXT => {
            modes.interlock = Some(Interlock::ShadingRateOrdered)
        }
        Mode::ShadingRateInterlockUnorderedEXT => {
            modes.interlock = Some(Interlock::ShadingRateUnordered);
        }
        Mode::DerivativeGroupQuadsKHR => modes.derivative_group = Some(DerivativeGroup::Quads),
        Mode::DerivativeGroupLinearKHR => modes.derivative_group = Some(DerivativeGroup::Linear),
        Mode::EarlyFragmentTests => modes.flags |= ModeFlags::EARLY_FRAGMENT_TESTS,
        Mode::PostDepthCoverage => modes.flags |= ModeFlags::POST_DEPTH_COVERAGE,
        Mode::Xfb => modes.flags |= ModeFlags::TRANSFORM_FEEDBACK,
        Mode::PointMode => modes.flags |= ModeFlags::POINT_MODE,
        Mode::MaximallyReconvergesKHR => modes.flags |= ModeFlags::MAXIMAL_RECONVERGENCE,
        Mode::SubgroupUniformControlFlowKHR => {
            modes.flags |= ModeFlags::SUBGROUP_UNIFORM_CONTROL_FLOW
        }
        Mode::QuadDerivativesKHR => modes.flags |= ModeFlags::QUAD_DERIVATIVES,
        Mode::RequireFullQuadsKHR => modes.flags |= ModeFlags::REQUIRE_FULL_QUADS,
        // The IR's only origin, and what writing the builtin implies.
        Mode::OriginUpperLeft | Mode::DepthReplacing | Mode::StencilRefReplacingEXT => {}
        // Promises that only let a driver test the stencil earlier.
        Mode::StencilRefUnchangedFrontAMD
        | Mode::StencilRefGreaterFrontAMD
        | Mode::StencilRefLessFrontAMD
        | Mode::StencilRefUnchangedBackAMD
        | Mode::StencilRefGreaterBackAMD
        | Mode::StencilRefLessBackAMD => {}
        other => return Err(refusals::named("the execution mode ", other)),
    }
    Ok(())
}
