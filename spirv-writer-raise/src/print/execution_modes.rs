//! The execution modes of an entry point, and what each needs.

use orchil_core_ir::{
    DepthMode, DerivativeGroup, EntryPoint, Extent, FloatControl, Interlock, ModeFlags, Primitive,
    Scalar, Spacing, Stage, TypeId, Winding,
};
use spirv::{BuiltIn, Capability, Decoration, ExecutionMode as Mode, Op as Spv, Word};

use super::Printer;
use super::requirements::{Feature, Need};

const INPUT_PRIMITIVES: &[(Primitive, Mode)] = &[
    (Primitive::Points, Mode::InputPoints),
    (Primitive::Lines, Mode::InputLines),
    (Primitive::LinesAdjacency, Mode::InputLinesAdjacency),
    (Primitive::Triangles, Mode::Triangles),
    (Primitive::TrianglesAdjacency, Mode::InputTrianglesAdjacency),
    (Primitive::Quads, Mode::Quads),
    (Primitive::Isolines, Mode::Isolines),
];

const OUTPUT_PRIMITIVES: &[(Primitive, Mode)] = &[
    (Primitive::Points, Mode::OutputPoints),
    (Primitive::LineStrip, Mode::OutputLineStrip),
    (Primitive::TriangleStrip, Mode::OutputTriangleStrip),
    (Primitive::Lines, Mode::OutputLinesEXT),
    (Primitive::Triangles, Mode::OutputTrianglesEXT),
];

const SPACINGS: &[(Spacing, Mode)] = &[
    (Spacing::Equal, Mode::SpacingEqual),
    (Spacing::FractionalEven, Mode::SpacingFractionalEven),
    (Spacing::FractionalOdd, Mode::SpacingFractionalOdd),
];

const WINDINGS: &[(Winding, Mode)] = &[
    (Winding::Clockwise, Mode::VertexOrderCw),
    (Winding::CounterClockwise, Mode::VertexOrderCcw),
];

const DEPTH_MODES: &[(DepthMode, Mode)] = &[
    (DepthMode::Greater, Mode::DepthGreater),
    (DepthMode::Less, Mode::DepthLess),
    (DepthMode::Unchanged, Mode::DepthUnchanged),
];

const INTERLOCKS: &[(Interlock, Mode)] = {
    use Interlock as I;
    &[
        (I::PixelOrdered, Mode::PixelInterlockOrderedEXT),
        (I::PixelUnordered, Mode::PixelInterlockUnorderedEXT),
        (I::SampleOrdered, Mode::SampleInterlockOrderedEXT),
        (I::SampleUnordered, Mode::SampleInterlockUnorderedEXT),
        (I::ShadingRateOrdered, Mode::ShadingRateInterlockOrderedEXT),
        (
            I::ShadingRateUnordered,
            Mode::ShadingRateInterlockUnorderedEXT,
        ),
    ]
};

const DERIVATIVE_GROUPS: &[(DerivativeGroup, Mode)] = &[
    (DerivativeGroup::Quads, Mode::DerivativeGroupQuadsKHR),
    (DerivativeGroup::Linear, Mode::DerivativeGroupLinearKHR),
];

const FLAGS: &[(ModeFlags, Mode)] = {
    use ModeFlags as F;
    &[
        (F::EARLY_FRAGMENT_TESTS, Mode::EarlyFragmentTests),
        (F::POST_DEPTH_COVERAGE, Mode::PostDepthCoverage),
        (F::POINT_MODE, Mode::PointMode),
        (F::TRANSFORM_FEEDBACK, Mode::Xfb),
        (F::MAXIMAL_RECONVERGENCE, Mode::MaximallyReconvergesKHR),
        (
            F::SUBGROUP_UNIFORM_CONTROL_FLOW,
            Mode::SubgroupUniformControlFlowKHR,
        ),
        (F::QUAD_DERIVATIVES, Mode::QuadDerivativesKHR),
        (F::REQUIRE_FULL_QUADS, Mode::RequireFullQuadsKHR),
    ]
};

const FLOAT_CONTROLS: &[(FloatControl, Mode)] = &[
    (FloatControl::DenormPreserve, Mode::DenormPreserve),
    (FloatControl::DenormFlush, Mode::DenormFlushToZero),
    (FloatControl::SpecialFloats, Mode::SignedZeroInfNanPreserve),
    (FloatControl::RoundToEven, Mode::RoundingModeRTE),
    (FloatControl::RoundToZero, Mode::RoundingModeRTZ),
];

/// What a mode needs beyond the capability of its stage.
fn need(mode: Mode) -> Option<Need> {
    use Capability as C;
    Some(match mode {
        Mode::PixelInterlockOrderedEXT | Mode::PixelInterlockUnorderedEXT => {
            C::FragmentShaderPixelInterlockEXT.into()
        }
        Mode::SampleInterlockOrderedEXT | Mode::SampleInterlockUnorderedEXT => {
            C::FragmentShaderSampleInterlockEXT.into()
        }
        Mode::ShadingRateInterlockOrderedEXT | Mode::ShadingRateInterlockUnorderedEXT => {
            C::FragmentShaderShadingRateInterlockEXT.into()
        }
        Mode::DerivativeGroupQuadsKHR => C::ComputeDerivativeGroupQuadsKHR.into(),
        Mode::DerivativeGroupLinearKHR => C::ComputeDerivativeGroupLinearKHR.into(),
        Mode::Xfb => C::TransformFeedback.into(),
        Mode::DenormPreserve => C::DenormPreserve.into(),
        Mode::DenormFlushToZero => C::DenormFlushToZero.into(),
        Mode::SignedZeroInfNanPreserve => C::SignedZeroInfNanPreserve.into(),
        Mode::RoundingModeRTE => C::RoundingModeRTE.into(),
        Mode::RoundingModeRTZ => C::RoundingModeRTZ.into(),
        Mode::PostDepthCoverage => C::SampleMaskPostDepthCoverage.into(),
        Mode::QuadDerivativesKHR | Mode::RequireFullQuadsKHR => C::QuadControlKHR.into(),
        Mode::MaximallyReconvergesKHR => Feature::MaximalReconvergence.into(),
        Mode::SubgroupUniformControlFlowKHR => Feature::SubgroupUniformControlFlow.into(),
        _ => return None,
    })
}

impl Printer<'_> {
    pub(super) fn mode(&mut self, entry: Word, mode: Mode, operands: &[Word]) {
        if let Some(need) = need(mode) {
            self.require(need);
        }
        self.modes
            .push_parts(Spv::ExecutionMode, &[&[entry, mode as Word], operands]);
    }

    pub(super) fn execution_modes(&mut self, id: Word, entry: &EntryPoint) {
        let modes = &entry.modes;
        let plain = [
            (entry.stage == Stage::Fragment).then_some(Mode::OriginUpperLeft),
            modes
                .input_primitive
                .map(|x| self.look_up(INPUT_PRIMITIVES, x)),
            modes
                .output_primitive
                .map(|x| self.look_up(OUTPUT_PRIMITIVES, x)),
            modes.spacing.map(|x| self.look_up(SPACINGS, x)),
            modes.winding.map(|x| self.look_up(WINDINGS, x)),
            modes.depth.map(|x| self.look_up(DEPTH_MODES, x)),
            modes.interlock.map(|x| self.look_up(INTERLOCKS, x)),
            modes
                .derivative_group
                .map(|x| self.look_up(DERIVATIVE_GROUPS, x)),
        ];
        for mode in plain.into_iter().flatten() {
            self.mode(id, mode, &[]);
        }
        for &(flag, mode) in FLAGS {
            if modes.flags.contains(flag) {
                self.mode(id, mode, &[]);
            }
        }
        for (rule, scalar) in FloatControl::among(modes.flags) {
            let mode = self.look_up(FLOAT_CONTROLS, rule);
            self.mode(id, mode, &[scalar.bits()]);
        }
        for (mode, count) in [
            (Mode::Invocations, modes.invocations),
            (Mode::OutputVertices, modes.output_vertices),
            (Mode::OutputPrimitivesEXT, modes.output_primitives),
        ] {
            if let Some(count) = count {
                self.mode(id, mode, &[count]);
            }
        }
    }

    /// The `WorkgroupSize` builtin works on every device, but it holds for all entry points.
    pub(super) fn workgroup_size(&mut self, id: Word, size: [Extent; 3], is_alone: bool) {
        let is_specialized = size.iter().any(|extent| extent.fixed().is_none());
        if is_specialized {
            let axes = size.map(|extent| self.extent_id(extent));
            let is_u32 = |extent: &Extent| match extent {
                Extent::Specialized(key) => {
                    let value = self.extents.get(key);
                    value.is_some_and(|&value| self.module.ty(value) == TypeId::U32)
                }
                _ => true,
            };
            if !is_alone || !size.iter().all(is_u32) {
                self.require(Feature::SpecializedWorkgroupSizes);
                let head = [id, Mode::LocalSizeId as Word];
                return self.modes.push_parts(Spv::ExecutionModeId, &[&head, &axes]);
            }
            let ty = TypeId::vector(Scalar::U32, 3);
            let constant = self.declare(Spv::SpecConstantComposite, ty, &axes);
            self.decorate(
                constant,
                Decoration::BuiltIn,
                &[BuiltIn::WorkgroupSize as Word],
            );
        }
        self.mode(id, Mode::LocalSize, &size.map(|x| x.fixed().unwrap_or(1)));
    }
}
