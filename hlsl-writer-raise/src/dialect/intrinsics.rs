//! The table of the HLSL intrinsics that raised IR calls.
//!
//! Core ops that HLSL has under another name stay as they are; the printer knows their names.

use orchil_core_ir::{DialectOp, Effects, Rule};

use super::{Form, Intrinsic, evaluate as run, takes};
use crate::ShaderModel;

const PURE: Effects = Effects::empty();
const READS: Effects = Effects::READS;
const WRITES: Effects = Effects::WRITES;
const ACTS: Effects = READS.union(WRITES);
const LANES: Effects = Effects::CONVERGENT;
const SYNCS: Effects = ACTS.union(LANES);

/// The spelling of an op in IR text. A method may have the name of a function.
macro_rules! op_name {
    (Method $spelling:literal) => {
        concat!("hlsl.method_", $spelling)
    };
    (TypedMethod $spelling:literal) => {
        concat!("hlsl.typed_", $spelling)
    };
    (SubscriptStore $spelling:literal) => {
        concat!("hlsl.store_", $spelling)
    };
    ($form:ident $spelling:literal) => {
        concat!("hlsl.", $spelling)
    };
}

/// A row holds the form, the spelling, the number of operands (a method's object included), the
/// effects, the first shader model, and the evaluator if the interpreter can run it.
macro_rules! intrinsics {
    ($(
        $name:ident = $form:ident $spelling:literal,
        $least:literal..=$most:literal, $effects:ident, $since:ident $(=> $evaluator:expr)?;
    )*) => {
        $(pub(crate) static $name: Intrinsic = Intrinsic {
            op: DialectOp::new(
                op_name!($form $spelling),
                $effects,
                Rule::Custom(takes::<$least, $most>),
            )$(.with_evaluator($evaluator))?,
            spelling: $spelling,
            form: Form::$form,
            since: ShaderModel::$since,
        };)*

        pub(super) static INTRINSICS: &[&Intrinsic] = &[$(&$name),*];
        pub(super) static OPS: &[&DialectOp] = &[$(&$name.op),*];
    };
}

intrinsics! {
    // Arithmetic.
    SELECT = Function "select", 3..=3, PURE, V5_0 => run::select;
    AND = Function "and", 2..=2, PURE, V5_0 => run::and;
    OR = Function "or", 2..=2, PURE, V5_0 => run::or;
    MAD = Function "mad", 3..=3, PURE, V5_0 => run::mad;
    SATURATE = Function "saturate", 1..=1, PURE, V5_0 => run::saturate;
    F32_TO_F16 = Function "f32tof16", 1..=1, PURE, V5_0 => run::f32_to_f16;
    F16_TO_F32 = Function "f16tof32", 1..=1, PURE, V5_0 => run::f16_to_f32;
    AS_DOUBLE = Function "asdouble", 2..=2, PURE, V5_0 => run::as_double;
    SPLIT_DOUBLE = Function "asuint", 3..=3, WRITES, V5_0 => run::split_double;
    SIGN = Function "sign", 1..=1, PURE, V5_0 => run::sign;
    COUNT_BITS = Function "countbits", 1..=1, PURE, V5_0 => run::count_bits;
    REVERSE_BITS = Function "reversebits", 1..=1, PURE, V5_0 => run::reverse_bits;
    FIRST_BIT_LOW = Function "firstbitlow", 1..=1, PURE, V5_0 => run::first_bit_low;
    FIRST_BIT_HIGH = Function "firstbithigh", 1..=1, PURE, V5_0 => run::first_bit_high;

    // Buffers and textures.
    MEMBER = Function "member", 2..=2, PURE, V5_0 => run::member;
    ELEMENT = Subscript "element", 2..=2, PURE, V5_0 => run::element;
    NON_UNIFORM_RESOURCE_INDEX = Function "NonUniformResourceIndex", 1..=1, PURE, V5_1 => run::first_operand;
    GET_DIMENSIONS = Method "GetDimensions", 2..=6, WRITES, V5_0 => run::dimensions;
    LOAD = Method "Load", 2..=5, READS, V5_0 => run::load;
    LOAD2 = Method "Load2", 2..=2, READS, V5_0 => run::load;
    LOAD3 = Method "Load3", 2..=2, READS, V5_0 => run::load;
    LOAD4 = Method "Load4", 2..=2, READS, V5_0 => run::load;
    LOAD_TYPED = TypedMethod "Load", 2..=2, READS, V6_2 => run::load;
    STORE = Method "Store", 3..=3, WRITES, V5_0 => run::store;
    STORE2 = Method "Store2", 3..=3, WRITES, V5_0 => run::store;
    STORE3 = Method "Store3", 3..=3, WRITES, V5_0 => run::store;
    STORE4 = Method "Store4", 3..=3, WRITES, V5_0 => run::store;
    STORE_TYPED = TypedMethod "Store", 3..=3, WRITES, V6_2 => run::store;
    LOAD_TEXEL = Subscript "texel", 2..=3, READS, V5_0 => run::load_texel;
    STORE_TEXEL = SubscriptStore "texel", 3..=4, WRITES, V5_0 => run::store_texel;
    SAMPLE = Method "Sample", 3..=6, LANES, V5_0 => run::sample;
    SAMPLE_BIAS = Method "SampleBias", 4..=7, LANES, V5_0 => run::sample_bias;
    SAMPLE_LEVEL = Method "SampleLevel", 4..=6, LANES, V5_0 => run::sample_level;
    SAMPLE_GRAD = Method "SampleGrad", 5..=8, LANES, V5_0 => run::sample_grad;
    SAMPLE_CMP = Method "SampleCmp", 4..=7, LANES, V5_0 => run::sample_cmp;
    SAMPLE_CMP_LEVEL_ZERO = Method "SampleCmpLevelZero", 4..=6, LANES, V5_0 => run::sample_cmp;
    SAMPLE_CMP_LEVEL = Method "SampleCmpLevel", 5..=7, LANES, V6_7 => run::sample_cmp_level;
    SAMPLE_CMP_BIAS = Method "SampleCmpBias", 5..=8, LANES, V6_8 => run::sample_cmp_bias;
    SAMPLE_CMP_GRAD = Method "SampleCmpGrad", 6..=9, LANES, V6_8 => run::sample_cmp_grad;
    GATHER_RED = Method "GatherRed", 3..=8, LANES, V5_0 => run::gather::<0>;
    GATHER_GREEN = Method "GatherGreen", 3..=8, LANES, V5_0 => run::gather::<1>;
    GATHER_BLUE = Method "GatherBlue", 3..=8, LANES, V5_0 => run::gather::<2>;
    GATHER_ALPHA = Method "GatherAlpha", 3..=8, LANES, V5_0 => run::gather::<3>;
    GATHER_CMP = Method "GatherCmp", 4..=6, LANES, V5_0 => run::gather_cmp;
    CALCULATE_LEVEL_OF_DETAIL = Method "CalculateLevelOfDetail", 3..=3, LANES, V5_0;
    CALCULATE_LEVEL_OF_DETAIL_UNCLAMPED = Method "CalculateLevelOfDetailUnclamped", 3..=3, LANES, V5_0;

    // Atomics on shared memory and texels.
    INTERLOCKED_ADD = Function "InterlockedAdd", 2..=3, ACTS, V5_0 => run::atomic_add;
    INTERLOCKED_AND = Function "InterlockedAnd", 2..=3, ACTS, V5_0 => run::atomic_and;
    INTERLOCKED_OR = Function "InterlockedOr", 2..=3, ACTS, V5_0 => run::atomic_or;
    INTERLOCKED_XOR = Function "InterlockedXor", 2..=3, ACTS, V5_0 => run::atomic_xor;
    INTERLOCKED_MIN = Function "InterlockedMin", 2..=3, ACTS, V5_0 => run::atomic_min;
    INTERLOCKED_MAX = Function "InterlockedMax", 2..=3, ACTS, V5_0 => run::atomic_max;
    INTERLOCKED_EXCHANGE = Function "InterlockedExchange", 2..=3, ACTS, V5_0 => run::exchange;
    INTERLOCKED_COMPARE_EXCHANGE = Function "InterlockedCompareExchange", 4..=4, ACTS, V5_0 => run::compare_exchange;
    INTERLOCKED_COMPARE_EXCHANGE_FLOAT = Function "InterlockedCompareExchangeFloatBitwise", 4..=4, ACTS, V6_6 => run::compare_exchange;

    // Atomics on byte-address buffers.
    BUFFER_ADD = Method "InterlockedAdd", 3..=4, ACTS, V5_0 => run::atomic_add;
    BUFFER_AND = Method "InterlockedAnd", 3..=4, ACTS, V5_0 => run::atomic_and;
    BUFFER_OR = Method "InterlockedOr", 3..=4, ACTS, V5_0 => run::atomic_or;
    BUFFER_XOR = Method "InterlockedXor", 3..=4, ACTS, V5_0 => run::atomic_xor;
    BUFFER_MIN = Method "InterlockedMin", 3..=4, ACTS, V5_0 => run::atomic_min;
    BUFFER_MAX = Method "InterlockedMax", 3..=4, ACTS, V5_0 => run::atomic_max;
    BUFFER_EXCHANGE = Method "InterlockedExchange", 3..=4, ACTS, V5_0 => run::exchange;
    BUFFER_COMPARE_EXCHANGE = Method "InterlockedCompareExchange", 5..=5, ACTS, V5_0 => run::compare_exchange;
    BUFFER_ADD_64 = Method "InterlockedAdd64", 3..=4, ACTS, V6_6 => run::atomic_add;
    BUFFER_AND_64 = Method "InterlockedAnd64", 3..=4, ACTS, V6_6 => run::atomic_and;
    BUFFER_OR_64 = Method "InterlockedOr64", 3..=4, ACTS, V6_6 => run::atomic_or;
    BUFFER_XOR_64 = Method "InterlockedXor64", 3..=4, ACTS, V6_6 => run::atomic_xor;
    BUFFER_MIN_64 = Method "InterlockedMin64", 3..=4, ACTS, V6_6 => run::atomic_min;
    BUFFER_MAX_64 = Method "InterlockedMax64", 3..=4, ACTS, V6_6 => run::atomic_max;
    BUFFER_EXCHANGE_64 = Method "InterlockedExchange64", 3..=4, ACTS, V6_6 => run::exchange;
    BUFFER_COMPARE_EXCHANGE_64 = Method "InterlockedCompareExchange64", 5..=5, ACTS, V6_6 => run::compare_exchange;

    // Barriers.
    GROUP_MEMORY_BARRIER = Function "GroupMemoryBarrier", 0..=0, SYNCS, V5_0 => run::no_effect;
    GROUP_MEMORY_BARRIER_SYNC = Function "GroupMemoryBarrierWithGroupSync", 0..=0, SYNCS, V5_0 => run::sync;
    DEVICE_MEMORY_BARRIER = Function "DeviceMemoryBarrier", 0..=0, SYNCS, V5_0 => run::no_effect;
    DEVICE_MEMORY_BARRIER_SYNC = Function "DeviceMemoryBarrierWithGroupSync", 0..=0, SYNCS, V5_0 => run::sync;
    ALL_MEMORY_BARRIER = Function "AllMemoryBarrier", 0..=0, SYNCS, V5_0 => run::no_effect;
    ALL_MEMORY_BARRIER_SYNC = Function "AllMemoryBarrierWithGroupSync", 0..=0, SYNCS, V5_0 => run::sync;

    // Waves.
    WAVE_GET_LANE_INDEX = Function "WaveGetLaneIndex", 0..=0, LANES, V6_0 => run::lane_index;
    WAVE_GET_LANE_COUNT = Function "WaveGetLaneCount", 0..=0, PURE, V6_0 => run::lane_count;
    WAVE_ACTIVE_ALL_EQUAL = Function "WaveActiveAllEqual", 1..=1, LANES, V6_0;
    WAVE_ACTIVE_SUM = Function "WaveActiveSum", 1..=1, LANES, V6_0 => run::wave_sum;
    WAVE_ACTIVE_PRODUCT = Function "WaveActiveProduct", 1..=1, LANES, V6_0 => run::wave_product;
    WAVE_ACTIVE_MIN = Function "WaveActiveMin", 1..=1, LANES, V6_0 => run::wave_min;
    WAVE_ACTIVE_MAX = Function "WaveActiveMax", 1..=1, LANES, V6_0 => run::wave_max;
    WAVE_ACTIVE_BIT_AND = Function "WaveActiveBitAnd", 1..=1, LANES, V6_0 => run::wave_and;
    WAVE_ACTIVE_BIT_OR = Function "WaveActiveBitOr", 1..=1, LANES, V6_0 => run::wave_or;
    WAVE_ACTIVE_BIT_XOR = Function "WaveActiveBitXor", 1..=1, LANES, V6_0 => run::wave_xor;
    WAVE_ACTIVE_COUNT_BITS = Function "WaveActiveCountBits", 1..=1, LANES, V6_0 => run::count_votes;
    WAVE_PREFIX_SUM = Function "WavePrefixSum", 1..=1, LANES, V6_0 => run::prefix_sum;
    WAVE_PREFIX_PRODUCT = Function "WavePrefixProduct", 1..=1, LANES, V6_0 => run::prefix_product;
    WAVE_PREFIX_COUNT_BITS = Function "WavePrefixCountBits", 1..=1, LANES, V6_0 => run::count_lower_votes;

    // Inputs and outputs of stages.
    EVALUATE_ATTRIBUTE_CENTROID = Function "EvaluateAttributeCentroid", 1..=1, PURE, V5_0 => run::first_operand;
    EVALUATE_ATTRIBUTE_AT_SAMPLE = Function "EvaluateAttributeAtSample", 2..=2, PURE, V5_0 => run::first_operand;
    EVALUATE_ATTRIBUTE_SNAPPED = Function "EvaluateAttributeSnapped", 2..=2, PURE, V5_0 => run::first_operand;
    GET_ATTRIBUTE_AT_VERTEX = Function "GetAttributeAtVertex", 2..=2, PURE, V6_1;
    GET_RENDER_TARGET_SAMPLE_POSITION = Function "GetRenderTargetSamplePosition", 1..=1, PURE, V5_0;
    APPEND = Method "Append", 2..=2, WRITES, V5_0;
    RESTART_STRIP = Method "RestartStrip", 1..=1, WRITES, V5_0;
    SET_MESH_OUTPUT_COUNTS = Function "SetMeshOutputCounts", 2..=2, SYNCS, V6_5;
    DISPATCH_MESH = Function "DispatchMesh", 4..=4, SYNCS, V6_5;

    // Ray tracing pipelines.
    RAY_DESC = Braces "ray_desc", 4..=4, PURE, V6_3;
    TRACE_RAY = Function "TraceRay", 8..=8, ACTS, V6_3;
    CALL_SHADER = Function "CallShader", 2..=2, ACTS, V6_3;
    REPORT_HIT = Function "ReportHit", 3..=3, ACTS, V6_3;
    IGNORE_HIT = Function "IgnoreHit", 0..=0, ACTS, V6_3;
    ACCEPT_HIT_AND_END_SEARCH = Function "AcceptHitAndEndSearch", 0..=0, ACTS, V6_3;
    DISPATCH_RAYS_INDEX = Function "DispatchRaysIndex", 0..=0, PURE, V6_3;
    DISPATCH_RAYS_DIMENSIONS = Function "DispatchRaysDimensions", 0..=0, PURE, V6_3;
    WORLD_RAY_ORIGIN = Function "WorldRayOrigin", 0..=0, PURE, V6_3;
    WORLD_RAY_DIRECTION = Function "WorldRayDirection", 0..=0, PURE, V6_3;
    OBJECT_RAY_ORIGIN = Function "ObjectRayOrigin", 0..=0, PURE, V6_3;
    OBJECT_RAY_DIRECTION = Function "ObjectRayDirection", 0..=0, PURE, V6_3;
    RAY_T_MIN = Function "RayTMin", 0..=0, PURE, V6_3;
    RAY_FLAGS = Function "RayFlags", 0..=0, PURE, V6_3;
    INSTANCE_INDEX = Function "InstanceIndex", 0..=0, PURE, V6_3;
    INSTANCE_ID = Function "InstanceID", 0..=0, PURE, V6_3;
    PRIMITIVE_INDEX = Function "PrimitiveIndex", 0..=0, PURE, V6_3;
    OBJECT_TO_WORLD = Function "ObjectToWorld4x3", 0..=0, PURE, V6_3;
    WORLD_TO_OBJECT = Function "WorldToObject4x3", 0..=0, PURE, V6_3;
    HIT_KIND = Function "HitKind", 0..=0, PURE, V6_3;
    RAY_T_CURRENT = Function "RayTCurrent", 0..=0, READS, V6_3;
    GEOMETRY_INDEX = Function "GeometryIndex", 0..=0, PURE, V6_5;

    // Ray queries.
    TRACE_RAY_INLINE = Method "TraceRayInline", 5..=5, ACTS, V6_5;
    PROCEED = Method "Proceed", 1..=1, ACTS, V6_5;
    ABORT = Method "Abort", 1..=1, ACTS, V6_5;
    COMMIT_NON_OPAQUE_TRIANGLE_HIT = Method "CommitNonOpaqueTriangleHit", 1..=1, ACTS, V6_5;
    COMMIT_PROCEDURAL_PRIMITIVE_HIT = Method "CommitProceduralPrimitiveHit", 2..=2, ACTS, V6_5;
    QUERY_RAY_T_MIN = Method "RayTMin", 1..=1, READS, V6_5;
    QUERY_RAY_FLAGS = Method "RayFlags", 1..=1, READS, V6_5;
    QUERY_WORLD_RAY_ORIGIN = Method "WorldRayOrigin", 1..=1, READS, V6_5;
    QUERY_WORLD_RAY_DIRECTION = Method "WorldRayDirection", 1..=1, READS, V6_5;
    CANDIDATE_TYPE = Method "CandidateType", 1..=1, READS, V6_5;
    CANDIDATE_TRIANGLE_RAY_T = Method "CandidateTriangleRayT", 1..=1, READS, V6_5;
    CANDIDATE_NON_OPAQUE = Method "CandidateProceduralPrimitiveNonOpaque", 1..=1, READS, V6_5;
    COMMITTED_STATUS = Method "CommittedStatus", 1..=1, READS, V6_5;
    COMMITTED_RAY_T = Method "CommittedRayT", 1..=1, READS, V6_5;
    CANDIDATE_INSTANCE_ID = Method "CandidateInstanceID", 1..=1, READS, V6_5;
    CANDIDATE_INSTANCE_INDEX = Method "CandidateInstanceIndex", 1..=1, READS, V6_5;
    CANDIDATE_RECORD = Method "CandidateInstanceContributionToHitGroupIndex", 1..=1, READS, V6_5;
    CANDIDATE_GEOMETRY_INDEX = Method "CandidateGeometryIndex", 1..=1, READS, V6_5;
    CANDIDATE_PRIMITIVE_INDEX = Method "CandidatePrimitiveIndex", 1..=1, READS, V6_5;
    CANDIDATE_BARYCENTRICS = Method "CandidateTriangleBarycentrics", 1..=1, READS, V6_5;
    CANDIDATE_FRONT_FACE = Method "CandidateTriangleFrontFace", 1..=1, READS, V6_5;
    CANDIDATE_OBJECT_RAY_ORIGIN = Method "CandidateObjectRayOrigin", 1..=1, READS, V6_5;
    CANDIDATE_OBJECT_RAY_DIRECTION = Method "CandidateObjectRayDirection", 1..=1, READS, V6_5;
    CANDIDATE_OBJECT_TO_WORLD = Method "CandidateObjectToWorld4x3", 1..=1, READS, V6_5;
    CANDIDATE_WORLD_TO_OBJECT = Method "CandidateWorldToObject4x3", 1..=1, READS, V6_5;
    COMMITTED_INSTANCE_ID = Method "CommittedInstanceID", 1..=1, READS, V6_5;
    COMMITTED_INSTANCE_INDEX = Method "CommittedInstanceIndex", 1..=1, READS, V6_5;
    COMMITTED_RECORD = Method "CommittedInstanceContributionToHitGroupIndex", 1..=1, READS, V6_5;
    COMMITTED_GEOMETRY_INDEX = Method "CommittedGeometryIndex", 1..=1, READS, V6_5;
    COMMITTED_PRIMITIVE_INDEX = Method "CommittedPrimitiveIndex", 1..=1, READS, V6_5;
    COMMITTED_BARYCENTRICS = Method "CommittedTriangleBarycentrics", 1..=1, READS, V6_5;
    COMMITTED_FRONT_FACE = Method "CommittedTriangleFrontFace", 1..=1, READS, V6_5;
    COMMITTED_OBJECT_RAY_ORIGIN = Method "CommittedObjectRayOrigin", 1..=1, READS, V6_5;
    COMMITTED_OBJECT_RAY_DIRECTION = Method "CommittedObjectRayDirection", 1..=1, READS, V6_5;
    COMMITTED_OBJECT_TO_WORLD = Method "CommittedObjectToWorld4x3", 1..=1, READS, V6_5;
    COMMITTED_WORLD_TO_OBJECT = Method "CommittedWorldToObject4x3", 1..=1, READS, V6_5;
}
