//! The names that C++, Metal and Metal's library claim.
//!
//! The output says `using namespace metal`, so a struct or function that shares a name with anything
//! in the library is ambiguous, and a variable that does would capture our own calls.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;

const CPP_KEYWORDS: &str = "
    alignas alignof and and_eq asm auto bitand bitor break case catch char16_t char32_t char8_t class
    co_await co_return co_yield compl concept const const_cast consteval constexpr constinit continue
    decltype default defined delete do dynamic_cast else enum explicit export extern false final for
    friend goto if inline main mutable namespace new noexcept not not_eq nullptr operator or or_eq
    override private protected public register reinterpret_cast requires restrict return signed sizeof
    static static_assert static_cast std struct switch template this thread_local throw true try
    typedef typeid typename typeof union unsigned using virtual void volatile wchar_t while xor xor_eq";

const METAL_KEYWORDS: &str = "
    coherent compute constant device fragment kernel metal object_data ray_data stage_in thread
    threadgroup threadgroup_imageblock vertex";

/// Names that Metal's headers keep for types which the language does not have.
const RESERVED_TYPES: &str = "complex imaginary int128_t uint128_t";

/// The part of C++'s `<type_traits>` and `<utility>` that Metal's library has.
const TRAITS: &str = "
    add_const add_cv add_lvalue_reference add_pointer add_rvalue_reference add_volatile alignment_of
    bool_constant common_type conditional conditional_t conjunction decay decay_t declval disjunction
    enable_if enable_if_t extent false_type integral_constant is_abstract is_arithmetic is_array
    is_assignable is_base_of is_class is_compound is_const is_constructible is_convertible
    is_destructible is_empty is_enum is_final is_floating_point is_function is_fundamental
    is_integral is_null_pointer is_object is_pod is_pointer is_reference is_same is_scalar is_signed
    is_trivial is_union is_unsigned is_vector is_void is_volatile make_signed make_unsigned negation
    rank remove_all_extents remove_const remove_cv remove_extent remove_pointer remove_reference
    remove_volatile true_type underlying_type void_t";

/// What the output itself declares.
const OWN_NAMES: &str = "volatile_zero";

const TYPES: &str = "
    access address array array_ref atomic bias border_color command_buffer compare_func component
    compute_command compute_pipeline_state coord depth2d depth2d_array depth2d_ms depth2d_ms_array
    depthcube depthcube_array fast filter gradient2d gradient3d gradientcube imageblock int16_t int32_t
    int64_t int8_t interpolant interpolation intptr_t level lod_clamp mag_filter matrix max_anisotropy
    mem_flags memory_coherence memory_order mesh mesh_grid_properties min_filter min_lod_clamp
    mip_filter nullptr_t numeric_limits os_log packed_vec patch_control_point precise primitive_type
    ptrdiff_t quad quad_vote r16snorm r16unorm r8snorm r8unorm r_address raytracing reduction
    render_command render_pipeline_state rg11b10f rg16snorm rg16unorm rg8snorm rg8unorm rgb10a2 rgb9e5
    rgba16snorm rgba16unorm rgba8snorm rgba8unorm s_address sampler simd simd_vote size_t sparse_color
    srgba8unorm t_address tensor texture1d texture1d_array texture2d texture2d_array texture2d_ms
    texture2d_ms_array texture3d texture_buffer texturecube texturecube_array thread_scope topology
    uint16_t uint32_t uint64_t uint8_t uintptr_t uniform vec visible_function_table
    cooperative_tensor cull_mode depth_clip_mode depth_stencil_state dextents dynamic_extent extents
    function_handle imageblock_slice intersection_function_table rasterization_rate_map_data
    rasterization_rate_map_decoder triangle_fill_mode vertex_value winding";

const FUNCTIONS: &str = "
    abs absdiff acos acosh addsat all any as_type asin asinh atan atan2 atanh ceil clamp clz copysign
    cos cosh cospi cross ctz determinant dfdx dfdy discard_fragment distance distance_squared divide
    dot exp exp10 exp2 extract_bits fabs faceforward fdim floor fma fmax fmax3 fmedian3 fmin fmin3 fmod
    fract frexp fwidth get_num_samples get_sample_position hadd ilogb insert_bits
    is_function_constant_defined is_null_texture isfinite isinf isnan isnormal isordered isunordered
    ldexp length length_squared log log10 log2 mad24 madhi madsat make_uniform max max3 median3 min
    min3 mix modf mul24 mulhi nextafter normalize popcount pow powr reflect refract reverse_bits rhadd
    rint rotate round rsqrt saturate select sign signbit sin sincos sinh sinpi smoothstep sqrt step
    subsat tan tanh tanpi threadgroup_barrier transpose trunc";

const MACROS: &str = "
    CHAR_BIT CHAR_MAX CHAR_MIN FP_ILOGB0 FP_ILOGBNAN HUGE_VAL HUGE_VALBF HUGE_VALF HUGE_VALH INFINITY
    INT_MAX INT_MIN LONG_MAX LONG_MIN MAXBFLOAT MAXFLOAT MAXHALF NAN NULL SCHAR_MAX SCHAR_MIN SHRT_MAX
    SHRT_MIN UCHAR_MAX UINT_MAX ULONG_MAX USHRT_MAX assert offsetof
    LLONG_MAX LLONG_MIN MAXDOUBLE STATIC_DATA_TRACEPOINT STATIC_DATA_TRACEPOINT_V ULLONG_MAX
    VARIABLE_TRACEPOINT";

/// Families of macros and library names, too many to list. Each has an underscore.
const PREFIXES: &[&str] = &[
    "BFLOAT_",
    "BFLT_",
    "DBL_",
    "FLT_",
    "HALF_",
    "M_",
    "METAL_",
    "atomic_",
    "memory_coherence_",
    "memory_order_",
    "pack_float_",
    "pack_half_",
    "pack_snorm",
    "pack_unorm",
    "quad_",
    "simd_",
    "simdgroup_",
    "thread_scope_",
    "unpack_snorm",
    "unpack_unorm",
];

/// Each of these also names vectors, packed vectors and matrices.
const SCALARS: &[&str] = &[
    "bool", "char", "uchar", "short", "ushort", "int", "uint", "long", "ulong", "half", "bfloat",
    "float", "double", "llong", "ullong", "quad",
];

static WORDS: LazyLock<FxHashSet<&str>> = LazyLock::new(|| {
    let lists = [
        CPP_KEYWORDS,
        METAL_KEYWORDS,
        TYPES,
        RESERVED_TYPES,
        TRAITS,
        FUNCTIONS,
        MACROS,
        OWN_NAMES,
    ];
    lists.into_iter().flat_map(str::split_whitespace).collect()
});

/// Whether a shader may not use the name. No name that ends in `_` and a number is reserved, so
/// adding such a suffix always frees a name.
pub(crate) fn is_reserved(name: &str) -> bool {
    let stem = name.trim_end_matches(|last: char| last.is_ascii_digit());
    if stem.len() < name.len() && stem.ends_with('_') {
        return false;
    }
    // C++ keeps `_` and a capital for the implementation.
    WORDS.contains(name)
        || matches!(name.as_bytes(), [b'_', b'A'..=b'Z', ..])
        || is_numeric_type(name)
        || (name.contains('_') && PREFIXES.iter().any(|prefix| name.starts_with(prefix)))
}

fn is_numeric_type(name: &str) -> bool {
    let name = name.strip_prefix("packed_").unwrap_or(name);
    let shape = match name.as_bytes() {
        [.., b'2'..=b'4', b'x', b'2'..=b'4'] => 3,
        [.., b'1', b'6'] => 2,
        [.., b'2'..=b'4' | b'8'] => 1,
        _ => 0,
    };
    SCALARS.contains(&&name[..name.len() - shape])
}

#[cfg(test)]
mod tests {
    use super::is_reserved;

    #[test]
    fn keywords_types_functions_and_macros_are_reserved() {
        for name in [
            "main",
            "kernel",
            "packed_half3",
            "float4x3",
            "level",
            "M_PI_F",
            "complex",
            "ullong2",
            "enable_if",
        ] {
            assert!(is_reserved(name), "{name}");
        }
    }

    #[test]
    fn a_numbered_suffix_frees_any_name() {
        for name in ["main_1", "M_PI_F_1", "simd_sum_2", "float5", "color"] {
            assert!(!is_reserved(name), "{name}");
        }
    }
}
