//! The type of each builtin, and the stages that have it as an input or as an output.

use orchil_core_ir::{Builtin, Class, Extent, Permissions, Scalar, TypeId, Types};

use crate::stages::{
    AT_PRIMITIVE, CONTROL, EVALUATION, FRAGMENT, GEOMETRY, HITS, MAKE_VERTICES, MESH, ON_RAY,
    RAY_TRACING, Stages, TAKE_VERTICES, TASK, TESSELLATION, VERTEX, WORKGROUPS,
};

/// The types that a builtin may have.
#[derive(Clone, Copy)]
pub(crate) enum Shape {
    Exactly(TypeId),
    /// So many 32-bit integers of either signedness.
    Integers(u8),
    /// An array of `f32`, of this length if one is given.
    Floats(Option<u32>),
    /// One 32-bit integer, or an array of them.
    Mask,
    /// From one up to this many `f32`: a scalar, a vector or an array.
    FloatsUpTo(u32),
    /// An array of three points in space.
    Triangle,
}

impl Shape {
    pub(crate) fn admits(self, types: &Types, ty: TypeId) -> bool {
        const WORD: Class = Class::of(Scalar::I32).union(Class::of(Scalar::U32));
        let array = types.as_array(ty);
        match self {
            Self::Exactly(expected) => ty == expected,
            Self::Integers(width) => WORD.matches(ty, width),
            Self::Floats(length) => array.is_some_and(|array| {
                array.element == TypeId::F32
                    && length.is_none_or(|n| array.length == Extent::Fixed(n))
            }),
            Self::Mask => WORD.matches(array.map_or(ty, |array| array.element), 1),
            Self::Triangle => array.is_some_and(|array| {
                array.element == TypeId::vector(Scalar::F32, 3) && array.length == Extent::Fixed(3)
            }),
            Self::FloatsUpTo(most) => {
                types.scalar(array.map_or(ty, |array| array.element)) == Some(Scalar::F32)
                    && types.scalar_count(ty) <= u64::from(most)
            }
        }
    }
}

pub(crate) struct Facts {
    pub(crate) shape: Shape,
    pub(crate) inputs: Stages,
    pub(crate) outputs: Stages,
}

const BOOL: Shape = Shape::Exactly(TypeId::BOOL);
const INTEGER: Shape = Shape::Integers(1);
const FLOAT: Shape = Shape::Exactly(TypeId::F32);
const TRANSFORM: Shape = Shape::Exactly(TypeId::matrix(Scalar::F32, 4, 3));

const fn floats(width: u8) -> Shape {
    Shape::Exactly(TypeId::vector(Scalar::F32, width))
}

const fn both(shape: Shape, inputs: Stages, outputs: Stages) -> Facts {
    Facts {
        shape,
        inputs,
        outputs,
    }
}

const fn input(shape: Shape, stages: Stages) -> Facts {
    both(shape, stages, Stages::NONE)
}

const fn output(shape: Shape, stages: Stages) -> Facts {
    both(shape, Stages::NONE, stages)
}

/// Whether a stage that takes or makes several vertices has the builtin once for each.
pub(crate) fn is_per_vertex(builtin: Builtin) -> bool {
    use Builtin::{ClipDistance, CullDistance, PointSize, Position};
    matches!(builtin, Position | PointSize | ClipDistance | CullDistance)
}

/// The further shape that a builtin may have with these permissions.
pub(crate) fn permitted_shape(builtin: Builtin, permissions: Permissions) -> Option<Shape> {
    let (permission, most) = match builtin {
        Builtin::ClipDistance | Builtin::CullDistance => (Permissions::SPLIT_DISTANCES, 4),
        Builtin::TessLevelOuter => (Permissions::DOMAIN_SIZED_TESSELLATION, 4),
        Builtin::TessLevelInner | Builtin::TessCoord => (Permissions::DOMAIN_SIZED_TESSELLATION, 2),
        _ => return None,
    };
    (permissions.contains(permission)).then_some(Shape::FloatsUpTo(most))
}

pub(crate) fn facts(builtin: Builtin) -> Option<Facts> {
    use Builtin::*;
    const SEE_VERTICES: Stages = TAKE_VERTICES.or(FRAGMENT);
    Some(match builtin {
        Position => both(floats(4), SEE_VERTICES, MAKE_VERTICES),
        PointSize => both(FLOAT, TAKE_VERTICES, MAKE_VERTICES),
        ClipDistance | CullDistance => both(Shape::Floats(None), SEE_VERTICES, MAKE_VERTICES),
        VertexIndex | InstanceIndex | BaseVertex | BaseInstance => input(INTEGER, VERTEX),
        DrawIndex => input(INTEGER, VERTEX.or(TASK).or(MESH)),
        ViewIndex => input(INTEGER, MAKE_VERTICES.or(FRAGMENT).or(TASK)),
        PrimitiveId => both(INTEGER, SEE_VERTICES.or(AT_PRIMITIVE), GEOMETRY.or(MESH)),
        InvocationId => input(INTEGER, CONTROL.or(GEOMETRY)),
        Layer | ViewportIndex => both(INTEGER, FRAGMENT, MAKE_VERTICES),
        PrimitiveShadingRate => output(INTEGER, VERTEX.or(GEOMETRY).or(MESH)),

        TessLevelOuter => both(Shape::Floats(Some(4)), EVALUATION, CONTROL),
        TessLevelInner => both(Shape::Floats(Some(2)), EVALUATION, CONTROL),
        TessCoord => input(floats(3), EVALUATION),
        PatchVertices => input(INTEGER, TESSELLATION),

        PointCoord | SamplePosition => input(floats(2), FRAGMENT),
        BaryCoord | BaryCoordNoPerspective => input(floats(3), FRAGMENT),
        FrontFacing | HelperInvocation | FullyCovered => input(BOOL, FRAGMENT),
        SampleIndex | ShadingRate | FragInvocationCount => input(INTEGER, FRAGMENT),
        FragSize => input(Shape::Integers(2), FRAGMENT),
        SampleMask => both(Shape::Mask, FRAGMENT, FRAGMENT),
        FragDepth => output(FLOAT, FRAGMENT),
        FragStencilRef => output(INTEGER, FRAGMENT),

        NumWorkgroups | WorkgroupId | LocalInvocationId | GlobalInvocationId => {
            input(Shape::Integers(3), WORKGROUPS)
        }
        LocalInvocationIndex | NumSubgroups | SubgroupId => input(INTEGER, WORKGROUPS),
        DeviceIndex | SubgroupSize | SubgroupInvocationId => input(INTEGER, Stages::ALL),
        SubgroupEqMask | SubgroupGeMask | SubgroupGtMask | SubgroupLeMask | SubgroupLtMask => {
            input(Shape::Integers(4), Stages::ALL)
        }

        PrimitivePointIndices => output(INTEGER, MESH),
        PrimitiveLineIndices => output(Shape::Integers(2), MESH),
        PrimitiveTriangleIndices => output(Shape::Integers(3), MESH),
        CullPrimitive => output(BOOL, MESH),

        LaunchId | LaunchSize => input(Shape::Integers(3), RAY_TRACING),
        WorldRayOrigin | WorldRayDirection => input(floats(3), ON_RAY),
        RayTMin | RayTMax => input(FLOAT, ON_RAY),
        RayFlags | RayCullMask => input(INTEGER, ON_RAY),
        ObjectRayOrigin | ObjectRayDirection => input(floats(3), AT_PRIMITIVE),
        InstanceId | InstanceCustomIndex | GeometryIndex => input(INTEGER, AT_PRIMITIVE),
        ObjectToWorld | WorldToObject => input(TRANSFORM, AT_PRIMITIVE),
        HitKind => input(INTEGER, HITS),
        TriangleVertices => input(Shape::Triangle, HITS),
        _ => return None,
    })
}
