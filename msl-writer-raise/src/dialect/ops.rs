//! The table of the dialect's ops: spelling, effects, operands, first version and meaning.

use orchil_core_ir::{DialectOp, Effects};

use super::evaluate as run;
use super::rules::*;
use crate::target::{Since, Version};

/// How an op is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Syntax {
    /// `name(a, b)`, where a pointer is passed as a reference.
    Function,
    /// `name(&a, b)`, followed by this many memory orders.
    Atomic(u8),
    /// `a.name(b)`, where a pointer is passed as an address.
    Method,
    /// `a.` and this text, for an op with one operand.
    Member(&'static str),
    /// `raytracing::name(a, b)`.
    RayTracing,
    /// `*reinterpret_cast<T*>(&a)`, with these qualifiers before `T`.
    Cast(&'static str),
    /// `*array<T*, 2>{&b, &c}[a]`.
    Pick,
    /// `a[b]`.
    Lane,
    /// `reinterpret_cast<T*>(&a)[b]`.
    ScalarAt,
    /// `*a` for a buffer, and `a` for a handle.
    Resolve,
    /// `*reinterpret_cast<T*>(a)`.
    FromAddress,
    /// `name`, for an op without operands.
    Name,
    /// `T(a)`.
    Unpack,
    /// `a = packed_T(b)`.
    StorePacked,
    /// `component::y`.
    Component,
    /// `name(a)`, as an integer.
    Ballot,
    /// `name(mem_flags::mem_device)`.
    Barrier,
    /// `atomic_thread_fence(mem_flags::mem_device, memory_order_seq_cst, ` and this scope.
    Fence(&'static str),
}

/// What the printer and the version check know about an op.
#[derive(Debug)]
pub(crate) struct Spelling {
    op: &'static DialectOp,
    pub(crate) name: &'static str,
    pub(crate) syntax: Syntax,
    pub(crate) since: Since,
}

impl Spelling {
    /// Whether it is a SIMD-group or quad-group function. The other convergent ops are methods of
    /// textures, or have effects on memory.
    pub(crate) fn crosses_lanes(&self) -> bool {
        self.op.info.effects == LANES && self.syntax != Method
    }
}

/// The spelling of an op, if it is of this dialect.
pub(crate) fn spelling(op: &DialectOp) -> Option<&'static Spelling> {
    SPELLINGS.iter().find(|spelling| spelling.op == op)
}

macro_rules! ops {
    ($($(#[$doc:meta])* $op:ident = $name:literal: $syntax:expr, $effects:expr, $rule:expr, $since:expr $(=> $evaluator:expr)?;)*) => {
        $(
            $(#[$doc])*
            pub(crate) static $op: DialectOp =
                DialectOp::new(concat!("msl.", $name), $effects, $rule)$(.with_evaluator($evaluator))?;
        )*
        pub(super) static OPS: &[&DialectOp] = &[$(&$op),*];
        static SPELLINGS: &[Spelling] =
            &[$(Spelling { op: &$op, name: $name, syntax: $syntax, since: $since }),*];
    };
}

use Syntax::*;

const PURE: Effects = Effects::empty();
const READS: Effects = Effects::READS;
const WRITES: Effects = Effects::WRITES;
const ACTS: Effects = READS.union(WRITES);
const LANES: Effects = Effects::CONVERGENT;

const ALWAYS: Since = Since::ALWAYS;
const SIMD: Since = Since::new(Version::V2_1, Version::V2_2);
const SIMD_REDUCTIONS: Since = Since::new(Version::V2_1, Version::V2_3);
const LOD_CLAMPS: Since = Since::both(Version::V2_2);
const LOD_QUERIES: Since = Since::new(Version::V2_2, Version::V2_3);
const SPARSE: Since = Since::new(Version::V2_3, Version::V2_2);
const PULL_MODEL: Since = Since::both(Version::V2_3);
const ADDRESSES: Since = Since::both(Version::V2_3);
const LONG_ATOMICS: Since = Since::both(Version::V2_4);
pub(crate) const RAYS: Since = Since::both(Version::V2_4);
pub(crate) const MESHES: Since = Since::both(Version::V3_0);
pub(crate) const TEXTURE_ATOMICS: Since = Since::both(Version::V3_1);
pub(crate) const COHERENCE: Since = Since::both(Version::V3_2);

ops! {
    /// A pointer to the same bytes as another type.
    REINTERPRET = "reinterpret": Cast(""), PURE, SAME_SPACE, ALWAYS => run::reinterpret;
    /// The same pointer, for a volatile access.
    VOLATILE = "volatile": Cast("volatile "), PURE, SAME_SPACE, ALWAYS => run::reinterpret;
    /// The same pointer, for a volatile access that is coherent across the device.
    COHERENT = "coherent": Cast("volatile coherent(device) "), PURE, SAME_SPACE, COHERENCE => run::reinterpret;
    /// An index and pointers of one type: the pointer at that index.
    PICK = "pick": Pick, PURE, OF_CHOICES, ALWAYS => run::pick;
    /// A pointer to a packed vector and an index: a pointer to that component.
    LANE = "lane": Lane, PURE, OF_LANE, ALWAYS => run::lane;
    /// The same for any vector, as a pointer to a plain scalar.
    SCALAR_AT = "scalar_at": ScalarAt, PURE, OF_LANE, ALWAYS => run::lane;
    /// Any pointer and an offset: a pointer to the byte there.
    BYTE_AT = "byte_at": ScalarAt, PURE, OF_BYTE, ALWAYS;
    /// A pointer to a member of an argument buffer: a pointer to the buffer or handle that it holds.
    RESOLVE = "resolve": Resolve, PURE, OF_ARGUMENT, ALWAYS;
    /// A `u64`: a pointer to the device memory at that address.
    DEVICE_POINTER = "device_pointer": FromAddress, PURE, AT_ADDRESS, ADDRESSES => run::device_pointer;
    LOAD_PACKED = "load_packed": Unpack, READS, UNPACKS, ALWAYS => run::load;
    STORE_PACKED = "store_packed": StorePacked, WRITES, PACKS, ALWAYS => run::store;

    /// A `u32` zero that Metal's compiler cannot fold.
    VOLATILE_ZERO = "volatile_zero": Name, READS, COUNT, ALWAYS => run::zero;
    CLZ = "clz": Function, PURE, INTEGERS, ALWAYS => run::clz;
    CTZ = "ctz": Function, PURE, INTEGERS, ALWAYS => run::ctz;
    FREXP = "frexp": Function, WRITES, SPLITS_FLOAT, ALWAYS => run::frexp;
    GET_SAMPLE_POSITION = "get_sample_position": Function, PURE, POSITION, ALWAYS => run::sample_position;

    /// The operand of a barrier or fence is a constant with the bits of [`Semantics`](orchil_core_ir::Semantics).
    /// `OUTPUT` stands for the payload of an object function.
    THREADGROUP_BARRIER = "threadgroup_barrier": Barrier, ACTS.union(LANES), BARRIER, ALWAYS => run::barrier;
    SIMDGROUP_BARRIER = "simdgroup_barrier": Barrier, ACTS.union(LANES), BARRIER, ALWAYS => run::simdgroup_barrier;
    SIMDGROUP_FENCE = "simdgroup_fence": Fence("thread_scope_simdgroup"), ACTS, BARRIER, COHERENCE => run::no_effect;
    THREADGROUP_FENCE = "threadgroup_fence": Fence("thread_scope_threadgroup"), ACTS, BARRIER, COHERENCE => run::no_effect;
    DEVICE_FENCE = "device_fence": Fence("thread_scope_device"), ACTS, BARRIER, COHERENCE => run::no_effect;

    ATOMIC_LOAD = "atomic_load_explicit": Atomic(1), ACTS, ON_ATOMIC, ALWAYS => run::atomic_load;
    ATOMIC_STORE = "atomic_store_explicit": Atomic(1), ACTS, ON_ATOMIC, ALWAYS => run::atomic_store;
    ATOMIC_EXCHANGE = "atomic_exchange_explicit": Atomic(1), ACTS, ON_ATOMIC, ALWAYS => run::atomic_exchange;
    ATOMIC_COMPARE = "atomic_compare_exchange_weak_explicit": Atomic(2), ACTS, ON_ATOMIC, ALWAYS => run::atomic_compare;
    ATOMIC_ADD = "atomic_fetch_add_explicit": Atomic(1), ACTS, ON_ATOMIC, ALWAYS => run::atomic_add;
    ATOMIC_SUB = "atomic_fetch_sub_explicit": Atomic(1), ACTS, ON_ATOMIC, ALWAYS => run::atomic_sub;
    ATOMIC_MIN = "atomic_fetch_min_explicit": Atomic(1), ACTS, ON_ATOMIC, ALWAYS => run::atomic_min;
    ATOMIC_MAX = "atomic_fetch_max_explicit": Atomic(1), ACTS, ON_ATOMIC, ALWAYS => run::atomic_max;
    ATOMIC_AND = "atomic_fetch_and_explicit": Atomic(1), ACTS, ON_ATOMIC, ALWAYS => run::atomic_and;
    ATOMIC_OR = "atomic_fetch_or_explicit": Atomic(1), ACTS, ON_ATOMIC, ALWAYS => run::atomic_or;
    ATOMIC_XOR = "atomic_fetch_xor_explicit": Atomic(1), ACTS, ON_ATOMIC, ALWAYS => run::atomic_xor;
    LONG_ATOMIC_MIN = "atomic_min_explicit": Atomic(1), ACTS, ON_ATOMIC, LONG_ATOMICS => run::atomic_min;
    LONG_ATOMIC_MAX = "atomic_max_explicit": Atomic(1), ACTS, ON_ATOMIC, LONG_ATOMICS => run::atomic_max;

    TEXEL_LOAD = "atomic_load": Method, ACTS, ON_TEXTURE, TEXTURE_ATOMICS => run::atomic_load;
    TEXEL_STORE = "atomic_store": Method, ACTS, ON_TEXTURE, TEXTURE_ATOMICS => run::atomic_store;
    TEXEL_EXCHANGE = "atomic_exchange": Method, ACTS, ON_TEXTURE, TEXTURE_ATOMICS => run::atomic_exchange;
    TEXEL_COMPARE = "atomic_compare_exchange_weak": Method, ACTS, ON_TEXTURE, TEXTURE_ATOMICS => run::atomic_compare;
    TEXEL_ADD = "atomic_fetch_add": Method, ACTS, ON_TEXTURE, TEXTURE_ATOMICS => run::atomic_add;
    TEXEL_SUB = "atomic_fetch_sub": Method, ACTS, ON_TEXTURE, TEXTURE_ATOMICS => run::atomic_sub;
    TEXEL_MIN = "atomic_fetch_min": Method, ACTS, ON_TEXTURE, TEXTURE_ATOMICS => run::atomic_min;
    TEXEL_MAX = "atomic_fetch_max": Method, ACTS, ON_TEXTURE, TEXTURE_ATOMICS => run::atomic_max;
    TEXEL_AND = "atomic_fetch_and": Method, ACTS, ON_TEXTURE, TEXTURE_ATOMICS => run::atomic_and;
    TEXEL_OR = "atomic_fetch_or": Method, ACTS, ON_TEXTURE, TEXTURE_ATOMICS => run::atomic_or;
    TEXEL_XOR = "atomic_fetch_xor": Method, ACTS, ON_TEXTURE, TEXTURE_ATOMICS => run::atomic_xor;
    LONG_TEXEL_MIN = "atomic_min": Method, ACTS, ON_TEXTURE, TEXTURE_ATOMICS => run::atomic_min;
    LONG_TEXEL_MAX = "atomic_max": Method, ACTS, ON_TEXTURE, TEXTURE_ATOMICS => run::atomic_max;

    SAMPLE = "sample": Method, LANES, ON_TEXTURE, ALWAYS => run::sample;
    SAMPLE_COMPARE = "sample_compare": Method, LANES, ON_TEXTURE, ALWAYS => run::sample_compare;
    GATHER = "gather": Method, LANES, ON_TEXTURE, ALWAYS => run::gather;
    GATHER_COMPARE = "gather_compare": Method, LANES, ON_TEXTURE, ALWAYS => run::gather_compare;
    READ = "read": Method, READS, ON_TEXTURE, ALWAYS => run::read;
    WRITE = "write": Method, WRITES, ON_TEXTURE, ALWAYS => run::write;
    FENCE = "fence": Method, ACTS, ON_TEXTURE, ALWAYS => run::no_effect;
    SPARSE_SAMPLE = "sparse_sample": Method, LANES, ON_TEXTURE, SPARSE;
    SPARSE_SAMPLE_COMPARE = "sparse_sample_compare": Method, LANES, ON_TEXTURE, SPARSE;
    SPARSE_GATHER = "sparse_gather": Method, LANES, ON_TEXTURE, SPARSE;
    SPARSE_GATHER_COMPARE = "sparse_gather_compare": Method, LANES, ON_TEXTURE, SPARSE;
    SPARSE_READ = "sparse_read": Method, READS, ON_TEXTURE, SPARSE;
    RESIDENT = "resident": Method, PURE, ON_SPARSE_COLOR, SPARSE;
    GET_WIDTH = "get_width": Method, PURE, ON_TEXTURE, ALWAYS => run::size::<0>;
    GET_HEIGHT = "get_height": Method, PURE, ON_TEXTURE, ALWAYS => run::size::<1>;
    GET_DEPTH = "get_depth": Method, PURE, ON_TEXTURE, ALWAYS => run::size::<2>;
    GET_ARRAY_SIZE = "get_array_size": Method, PURE, ON_TEXTURE, ALWAYS => run::size::<3>;
    GET_NUM_MIP_LEVELS = "get_num_mip_levels": Method, PURE, ON_TEXTURE, ALWAYS => run::levels;
    GET_NUM_SAMPLES = "get_num_samples": Method, PURE, ON_TEXTURE, ALWAYS => run::samples;
    CLAMPED_LOD = "calculate_clamped_lod": Method, LANES, ON_TEXTURE, LOD_QUERIES;
    UNCLAMPED_LOD = "calculate_unclamped_lod": Method, LANES, ON_TEXTURE, LOD_QUERIES;

    BIAS = "bias": Function, PURE, OPTION, ALWAYS => run::bias;
    LEVEL = "level": Function, PURE, OPTION, ALWAYS => run::level;
    GRADIENT_2D = "gradient2d": Function, PURE, OPTION, ALWAYS => run::gradient;
    GRADIENT_3D = "gradient3d": Function, PURE, OPTION, ALWAYS => run::gradient;
    GRADIENT_CUBE = "gradientcube": Function, PURE, OPTION, ALWAYS => run::gradient;
    MIN_LOD_CLAMP = "min_lod_clamp": Function, PURE, OPTION, LOD_CLAMPS => run::min_lod;
    /// The operand is a constant below four.
    COMPONENT = "component": Component, PURE, OPTION, ALWAYS => run::component;

    AT_CENTER = "interpolate_at_center": Method, PURE, ON_INTERPOLANT, PULL_MODEL => run::first_operand;
    AT_CENTROID = "interpolate_at_centroid": Method, PURE, ON_INTERPOLANT, PULL_MODEL => run::first_operand;
    AT_SAMPLE = "interpolate_at_sample": Method, PURE, ON_INTERPOLANT, PULL_MODEL => run::first_operand;
    AT_OFFSET = "interpolate_at_offset": Method, PURE, ON_INTERPOLANT, PULL_MODEL => run::first_operand;

    SIMD_BALLOT = "simd_ballot": Ballot, LANES, BALLOT, SIMD => run::ballot;
    SIMD_BROADCAST = "simd_broadcast": Function, LANES, FROM_LANE, SIMD => run::broadcast;
    SIMD_BROADCAST_FIRST = "simd_broadcast_first": Function, LANES, NUMBERS, SIMD => run::broadcast_first;
    SIMD_SHUFFLE = "simd_shuffle": Function, LANES, FROM_LANE, SIMD => run::shuffle;
    SIMD_SHUFFLE_XOR = "simd_shuffle_xor": Function, LANES, FROM_LANE, SIMD => run::shuffle_xor;
    SIMD_SHUFFLE_UP = "simd_shuffle_up": Function, LANES, FROM_LANE, SIMD => run::shuffle_up;
    SIMD_SHUFFLE_DOWN = "simd_shuffle_down": Function, LANES, FROM_LANE, SIMD => run::shuffle_down;
    QUAD_BROADCAST = "quad_broadcast": Function, LANES, FROM_LANE, ALWAYS => run::quad_broadcast;
    QUAD_SHUFFLE_XOR = "quad_shuffle_xor": Function, LANES, FROM_LANE, ALWAYS => run::shuffle_xor;
    SIMD_SUM = "simd_sum": Function, LANES, NUMBERS, SIMD_REDUCTIONS => run::simd_sum;
    SIMD_PRODUCT = "simd_product": Function, LANES, NUMBERS, SIMD_REDUCTIONS => run::simd_product;
    SIMD_MIN = "simd_min": Function, LANES, NUMBERS, SIMD_REDUCTIONS => run::simd_min;
    SIMD_MAX = "simd_max": Function, LANES, NUMBERS, SIMD_REDUCTIONS => run::simd_max;
    SIMD_AND = "simd_and": Function, LANES, INTEGERS, SIMD_REDUCTIONS => run::simd_and;
    SIMD_OR = "simd_or": Function, LANES, INTEGERS, SIMD_REDUCTIONS => run::simd_or;
    SIMD_XOR = "simd_xor": Function, LANES, INTEGERS, SIMD_REDUCTIONS => run::simd_xor;
    INCLUSIVE_SUM = "simd_prefix_inclusive_sum": Function, LANES, NUMBERS, SIMD_REDUCTIONS => run::inclusive_sum;
    EXCLUSIVE_SUM = "simd_prefix_exclusive_sum": Function, LANES, NUMBERS, SIMD_REDUCTIONS => run::exclusive_sum;
    INCLUSIVE_PRODUCT = "simd_prefix_inclusive_product": Function, LANES, NUMBERS, SIMD_REDUCTIONS => run::inclusive_product;
    EXCLUSIVE_PRODUCT = "simd_prefix_exclusive_product": Function, LANES, NUMBERS, SIMD_REDUCTIONS => run::exclusive_product;

    SET_PRIMITIVE_COUNT = "set_primitive_count": Method, ACTS, ON_MESH, MESHES;
    SET_VERTEX = "set_vertex": Method, ACTS, ON_MESH, MESHES;
    SET_PRIMITIVE = "set_primitive": Method, ACTS, ON_MESH, MESHES;
    SET_INDEX = "set_index": Method, ACTS, ON_MESH, MESHES;
    SET_MESH_GRID = "set_threadgroups_per_grid": Method, ACTS, ON_MESH_GRID, MESHES;

    MAKE_RAY = "ray": RayTracing, PURE, OF_RAY, RAYS;
    RESET = "reset": Method, ACTS, ON_QUERY, RAYS;
    NEXT = "next": Method, ACTS, ON_QUERY, RAYS;
    ABORT = "abort": Method, ACTS, ON_QUERY, RAYS;
    COMMIT_TRIANGLE = "commit_triangle_intersection": Method, ACTS, ON_QUERY, RAYS;
    COMMIT_BOX = "commit_bounding_box_intersection": Method, ACTS, ON_QUERY, RAYS;
    MIN_DISTANCE = "get_ray_min_distance": Method, READS, ON_QUERY, RAYS;
    WORLD_ORIGIN = "get_world_space_ray_origin": Method, READS, ON_QUERY, RAYS;
    WORLD_DIRECTION = "get_world_space_ray_direction": Method, READS, ON_QUERY, RAYS;
    CANDIDATE_DISTANCE = "get_candidate_triangle_distance": Method, READS, ON_QUERY, RAYS;
    HIT_DISTANCE = "get_committed_distance": Method, READS, ON_QUERY, RAYS;
    CANDIDATE_USER_ID = "get_candidate_user_instance_id": Method, READS, ON_QUERY, RAYS;
    HIT_USER_ID = "get_committed_user_instance_id": Method, READS, ON_QUERY, RAYS;
    CANDIDATE_INSTANCE = "get_candidate_instance_id": Method, READS, ON_QUERY, RAYS;
    HIT_INSTANCE = "get_committed_instance_id": Method, READS, ON_QUERY, RAYS;
    CANDIDATE_GEOMETRY = "get_candidate_geometry_id": Method, READS, ON_QUERY, RAYS;
    HIT_GEOMETRY = "get_committed_geometry_id": Method, READS, ON_QUERY, RAYS;
    CANDIDATE_PRIMITIVE = "get_candidate_primitive_id": Method, READS, ON_QUERY, RAYS;
    HIT_PRIMITIVE = "get_committed_primitive_id": Method, READS, ON_QUERY, RAYS;
    CANDIDATE_BARYCENTRICS = "get_candidate_triangle_barycentric_coord": Method, READS, ON_QUERY, RAYS;
    HIT_BARYCENTRICS = "get_committed_triangle_barycentric_coord": Method, READS, ON_QUERY, RAYS;
    CANDIDATE_FRONT = "is_candidate_triangle_front_facing": Method, READS, ON_QUERY, RAYS;
    HIT_FRONT = "is_committed_triangle_front_facing": Method, READS, ON_QUERY, RAYS;
    CANDIDATE_ORIGIN = "get_candidate_ray_origin": Method, READS, ON_QUERY, RAYS;
    HIT_ORIGIN = "get_committed_ray_origin": Method, READS, ON_QUERY, RAYS;
    CANDIDATE_DIRECTION = "get_candidate_ray_direction": Method, READS, ON_QUERY, RAYS;
    HIT_DIRECTION = "get_committed_ray_direction": Method, READS, ON_QUERY, RAYS;
    CANDIDATE_TO_WORLD = "get_candidate_object_to_world_transform": Method, READS, ON_QUERY, RAYS;
    HIT_TO_WORLD = "get_committed_object_to_world_transform": Method, READS, ON_QUERY, RAYS;
    CANDIDATE_TO_OBJECT = "get_candidate_world_to_object_transform": Method, READS, ON_QUERY, RAYS;
    HIT_TO_OBJECT = "get_committed_world_to_object_transform": Method, READS, ON_QUERY, RAYS;
    BOX_IS_NON_OPAQUE = "is_candidate_non_opaque_bounding_box": Method, READS, TESTS_QUERY, RAYS;
    CANDIDATE_IS_TRIANGLE = "is_candidate_triangle":
        Member("get_candidate_intersection_type() == raytracing::intersection_type::triangle"),
        READS, TESTS_QUERY, RAYS;
    HIT_IS_TRIANGLE = "is_committed_triangle":
        Member("get_committed_intersection_type() == raytracing::intersection_type::triangle"),
        READS, TESTS_QUERY, RAYS;
    HIT_IS_BOX = "is_committed_bounding_box":
        Member("get_committed_intersection_type() == raytracing::intersection_type::bounding_box"),
        READS, TESTS_QUERY, RAYS;

    ACCEPT_ANY = "accept_any_intersection":
        Member("accept_any_intersection(true)"), WRITES, SETS_PARAMETER, RAYS;
    FORCE_OPAQUE = "force_opaque":
        Member("force_opacity(raytracing::forced_opacity::opaque)"),
        WRITES, SETS_PARAMETER, RAYS;
    FORCE_NON_OPAQUE = "force_non_opaque":
        Member("force_opacity(raytracing::forced_opacity::non_opaque)"),
        WRITES, SETS_PARAMETER, RAYS;
    CULL_BACK_FACES = "cull_back_faces":
        Member("set_triangle_cull_mode(raytracing::triangle_cull_mode::back)"),
        WRITES, SETS_PARAMETER, RAYS;
    CULL_FRONT_FACES = "cull_front_faces":
        Member("set_triangle_cull_mode(raytracing::triangle_cull_mode::front)"),
        WRITES, SETS_PARAMETER, RAYS;
    CULL_OPAQUE = "cull_opaque":
        Member("set_opacity_cull_mode(raytracing::opacity_cull_mode::opaque)"),
        WRITES, SETS_PARAMETER, RAYS;
    CULL_NON_OPAQUE = "cull_non_opaque":
        Member("set_opacity_cull_mode(raytracing::opacity_cull_mode::non_opaque)"),
        WRITES, SETS_PARAMETER, RAYS;
    CULL_TRIANGLES = "cull_triangles":
        Member("set_geometry_cull_mode(raytracing::geometry_cull_mode::triangle)"),
        WRITES, SETS_PARAMETER, RAYS;
    CULL_BOXES = "cull_boxes":
        Member("set_geometry_cull_mode(raytracing::geometry_cull_mode::bounding_box)"),
        WRITES, SETS_PARAMETER, RAYS;
}
