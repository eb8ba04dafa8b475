// Textures and samplers. Queries of residency and of the level of detail have no bodies.

namespace metal {

enum class access { sample, read, write, read_write };

// A texture or sampler takes eight bytes in an argument buffer.
struct sampler {
    ulong orchil_unused;
    sampler() = delete;
};

#if METAL_SINCE(320, 320)
enum memory_coherence { memory_coherence_threadgroup, memory_coherence_device };
#define METAL_COHERENCE , memory_coherence = memory_coherence_threadgroup
#else
#define METAL_COHERENCE
#endif

template <class T> struct sparse_color {
    T value() const;
    bool resident() const;
};

namespace detail {

template <class T>
constexpr bool is_texel = is_float<T> || (is_integer<T> && (sizeof(T) == 2 || sizeof(T) == 4)) ||
                          (__is_same(T, ulong) && METAL_SINCE(310, 310));

} // namespace detail

// A member function that exists only where `condition`, which may speak of the access `B`, holds.
#define METAL_IF(condition) template <access B = A, class = detail::when<(condition) && B == B>>
#define METAL_SPARSE (METAL_SINCE(230, 220) && (B == access::sample || B == access::read))

// Lists of parameters travel through macros in parentheses. The bodies know them by name, and a
// texture without `layer`, `face`, `plane` or `offset` has a constant zero of that name.
#define METAL_LIST(...) __VA_ARGS__
#define METAL_OFFSET2 (, int2 offset = int2(0))
#define METAL_OFFSET3 (, int3 offset = int3(0))
#define METAL_NO_OFFSET ()
#define METAL_POINT detail::three(position), layer, float3(detail::three(offset))
#define METAL_TEXEL (*orchil_image().texel(detail::three(position), face, layer, plane))

#define METAL_WITH_SPARSE(condition, Result, name, value, ...)                                     \
    METAL_IF(condition) Result name(__VA_ARGS__) const { return value; }                           \
    METAL_IF((condition) && METAL_SPARSE) sparse_color<Result> sparse_##name(__VA_ARGS__) const;

// `finish` turns the texel into the result.
#define METAL_SAMPLE_WITH(condition, Result, name, finish, at, offset, options, parameters)        \
    METAL_WITH_SPARSE(B == access::sample && condition, Result, name,                              \
        finish(orchil_image().nearest(METAL_POINT, orchil_image().level(detail::choose options))), \
        sampler, METAL_LIST at METAL_LIST parameters METAL_LIST offset)
#define METAL_RED(texel) (texel).x
#define METAL_COMPARED(texel) T(reference < (texel).x)

// `name` with each choice of level of detail. Bias and gradients exist only if `scaled`.
#define METAL_SAMPLE(Gradient, scaled, ...)                                                        \
    METAL_SAMPLE_WITH(true, __VA_ARGS__, (), ())                                                   \
    METAL_SAMPLE_WITH(true, __VA_ARGS__, (a), (, level a))                                         \
    METAL_SAMPLE_WITH(scaled, __VA_ARGS__, (a), (, bias a))                                        \
    METAL_SAMPLE_WITH(scaled, __VA_ARGS__, (a), (, Gradient a))                                    \
    METAL_CLAMPED(Gradient, scaled, __VA_ARGS__)
#if METAL_SINCE(220, 220)
#define METAL_CLAMPED(Gradient, scaled, ...)                                                       \
    METAL_SAMPLE_WITH(true, __VA_ARGS__, (a), (, min_lod_clamp a))                                 \
    METAL_SAMPLE_WITH(scaled, __VA_ARGS__, (a, b), (, bias a, min_lod_clamp b))                    \
    METAL_SAMPLE_WITH(scaled, __VA_ARGS__, (a, b), (, Gradient a, min_lod_clamp b))
#else
#define METAL_CLAMPED(...)
#endif
#define METAL_SAMPLE_COLOR(at, Gradient, offset) METAL_SAMPLE(Gradient, true, color, sample, color, at, offset)

#define METAL_GATHER(at, offset)                                                                   \
    METAL_WITH_SPARSE(B == access::sample, color, gather, orchil_image().gather(METAL_POINT, which), \
                      sampler, METAL_LIST at METAL_LIST offset, component which = component::x)

#define METAL_LOD(Coordinate)                                                                      \
    METAL_IF(B == access::sample && METAL_SINCE(220, 230))                                         \
    float calculate_clamped_lod(sampler, Coordinate) const;                                        \
    METAL_IF(B == access::sample && METAL_SINCE(220, 230))                                         \
    float calculate_unclamped_lod(sampler, Coordinate) const;

#define METAL_READ(Result, finish, ...)                                                            \
    METAL_WITH_SPARSE(B != access::write, Result, read, finish(color(stored(METAL_TEXEL))), __VA_ARGS__)
#define METAL_WRITE(...)                                                                           \
    METAL_IF(B == access::write || B == access::read_write)                                        \
    void write(color value, __VA_ARGS__) const { METAL_TEXEL = stored(value); }                    \
    METAL_IF(B == access::read_write) void fence() {}
#define METAL_READ_WRITE(...) METAL_READ(color, color, __VA_ARGS__) METAL_WRITE(__VA_ARGS__)

#define METAL_ATOMIC(bytes)                                                                        \
    METAL_IF(B == access::read_write && METAL_SINCE(310, 310) && detail::is_integer<T> && sizeof(T) == bytes)
#define METAL_CELL ((device atomic<T>*)&METAL_TEXEL)
#define METAL_TEXEL_UPDATE(name, ...)                                                              \
    METAL_ATOMIC(4) color name(__VA_ARGS__, color value) const {                                   \
        return name##_explicit(METAL_CELL, T(value.x), memory_order_relaxed);                      \
    }
#define METAL_ATOMICS(...)                                                                         \
    METAL_ATOMIC(4) color atomic_load(__VA_ARGS__) const { return T(METAL_CELL->orchil_value); }   \
    METAL_ATOMIC(4) void atomic_store(color value, __VA_ARGS__) const { METAL_CELL->orchil_value = value.x; } \
    METAL_ATOMIC(4) bool atomic_compare_exchange_weak(__VA_ARGS__, thread color* expected, color value) const { \
        return atomic_compare_exchange_weak_explicit(METAL_CELL, (thread T*)expected, T(value.x),  \
                                                     memory_order_relaxed, memory_order_relaxed);  \
    }                                                                                              \
    METAL_TEXEL_UPDATE(atomic_exchange, __VA_ARGS__)                                               \
    METAL_TEXEL_UPDATE(atomic_fetch_add, __VA_ARGS__)                                              \
    METAL_TEXEL_UPDATE(atomic_fetch_sub, __VA_ARGS__)                                              \
    METAL_TEXEL_UPDATE(atomic_fetch_min, __VA_ARGS__)                                              \
    METAL_TEXEL_UPDATE(atomic_fetch_max, __VA_ARGS__)                                              \
    METAL_TEXEL_UPDATE(atomic_fetch_and, __VA_ARGS__)                                              \
    METAL_TEXEL_UPDATE(atomic_fetch_or, __VA_ARGS__)                                               \
    METAL_TEXEL_UPDATE(atomic_fetch_xor, __VA_ARGS__)                                              \
    METAL_ATOMIC(8) void atomic_min(__VA_ARGS__, color) const;                                     \
    METAL_ATOMIC(8) void atomic_max(__VA_ARGS__, color) const;

#define METAL_EXTENT(name, axis) uint get_##name(uint lod = 0) const { return orchil_image().extent(axis, lod); }
#define METAL_LEVELS uint get_num_mip_levels() const { return orchil_image().file->planes; }
#define METAL_MIPMAPPED METAL_EXTENT(width, 0) METAL_EXTENT(height, 1) METAL_LEVELS
#define METAL_ARRAYED uint get_array_size() const { return orchil_image().layers(); }
#define METAL_WIDTH uint get_width() const { return orchil_image().file->size[0]; }
#define METAL_MULTISAMPLED                                                                         \
    static_assert(A == access::read, "a multisampled texture can only be read");                   \
    METAL_WIDTH                                                                                    \
    uint get_height() const { return orchil_image().file->size[1]; }                                       \
    uint get_num_samples() const { return orchil_image().file->planes; }

#define METAL_TEXTURE(name, kind, usual, coherence, ...)                                           \
    template <class T, access A = access::usual METAL_LIST coherence> struct name {                \
        static_assert(detail::is_texel<T>, "invalid type of texel");                               \
        typedef vec<T, 4> color;                                                                   \
        typedef typename detail::image<T>::stored stored;                                          \
        enum : uint { layer = 0, face = 0, plane = 0, offset = 0 };                                \
        ulong orchil_address;                                                                      \
        detail::image<T> orchil_image() const {                                                    \
            return {(device detail::texture_file*)orchil_address, detail::shape::kind};            \
        }                                                                                          \
        name() = delete;                                                                           \
        __VA_ARGS__                                                                                \
    };
#define METAL_COLOR_TEXTURE(name, kind, ...) METAL_TEXTURE(name, kind, sample, (METAL_COHERENCE), __VA_ARGS__)

METAL_COLOR_TEXTURE(texture1d, line,
    METAL_SAMPLE_WITH(true, color, sample, color, (float position), METAL_NO_OFFSET, (), ())
    METAL_READ_WRITE(uint position) METAL_ATOMICS(uint position) METAL_WIDTH METAL_LEVELS)
METAL_COLOR_TEXTURE(texture1d_array, line,
    METAL_SAMPLE_WITH(true, color, sample, color, (float position, uint layer), METAL_NO_OFFSET, (), ())
    METAL_READ_WRITE(uint position, uint layer) METAL_ATOMICS(uint position, uint layer)
    METAL_WIDTH METAL_LEVELS METAL_ARRAYED)
METAL_COLOR_TEXTURE(texture2d, square,
    METAL_SAMPLE_COLOR((float2 position), gradient2d, METAL_OFFSET2)
    METAL_GATHER((float2 position), METAL_OFFSET2) METAL_LOD(float2)
    METAL_READ_WRITE(uint2 position, uint plane = 0) METAL_ATOMICS(uint2 position) METAL_MIPMAPPED)
METAL_COLOR_TEXTURE(texture2d_array, square,
    METAL_SAMPLE_COLOR((float2 position, uint layer), gradient2d, METAL_OFFSET2)
    METAL_GATHER((float2 position, uint layer), METAL_OFFSET2) METAL_LOD(float2)
    METAL_READ_WRITE(uint2 position, uint layer, uint plane = 0) METAL_ATOMICS(uint2 position, uint layer)
    METAL_MIPMAPPED METAL_ARRAYED)
METAL_COLOR_TEXTURE(texture3d, volume,
    METAL_SAMPLE_COLOR((float3 position), gradient3d, METAL_OFFSET3) METAL_LOD(float3)
    METAL_READ_WRITE(uint3 position, uint plane = 0) METAL_ATOMICS(uint3 position)
    METAL_MIPMAPPED METAL_EXTENT(depth, 2))
METAL_COLOR_TEXTURE(texturecube, cube,
    METAL_SAMPLE_COLOR((float3 position), gradientcube, METAL_NO_OFFSET)
    METAL_GATHER((float3 position), METAL_NO_OFFSET) METAL_LOD(float3)
    METAL_READ_WRITE(uint2 position, uint face, uint plane = 0) METAL_MIPMAPPED)
METAL_COLOR_TEXTURE(texturecube_array, cube,
    METAL_SAMPLE_COLOR((float3 position, uint layer), gradientcube, METAL_NO_OFFSET)
    METAL_GATHER((float3 position, uint layer), METAL_NO_OFFSET) METAL_LOD(float3)
    METAL_READ_WRITE(uint2 position, uint face, uint layer, uint plane = 0) METAL_MIPMAPPED METAL_ARRAYED)
METAL_TEXTURE(texture_buffer, line, read, (),
    static_assert(A != access::sample, "a texture buffer cannot be sampled");
    METAL_IF(B != access::write) color read(uint position) const { return color(stored(METAL_TEXEL)); }
    METAL_WRITE(uint position) METAL_ATOMICS(uint position) METAL_WIDTH)
METAL_TEXTURE(texture2d_ms, samples, read, (METAL_COHERENCE),
    METAL_READ(color, color, uint2 position, uint plane) METAL_MULTISAMPLED)
#if METAL_SINCE(200, 230)
METAL_TEXTURE(texture2d_ms_array, samples, read, (METAL_COHERENCE),
    METAL_READ(color, color, uint2 position, uint layer, uint plane) METAL_MULTISAMPLED METAL_ARRAYED)
#endif

#define METAL_DEPTH(at, Coordinate, Gradient, offset)                                              \
    static_assert(__is_same(T, float), "a depth texture holds floats");                            \
    static_assert(A == access::sample || A == access::read, "a depth texture cannot be written");  \
    METAL_SAMPLE(Gradient, true, T, sample, METAL_RED, at, offset)                                 \
    METAL_SAMPLE(Gradient, METAL_SINCE(230, 100), T, sample_compare, METAL_COMPARED,               \
                 (METAL_LIST at, float reference), offset)                                         \
    METAL_WITH_SPARSE(B == access::sample, color, gather,                                          \
                      orchil_image().gather(METAL_POINT, component::x),                            \
                      sampler, METAL_LIST at METAL_LIST offset)                                    \
    METAL_WITH_SPARSE(B == access::sample, color, gather_compare,                                  \
                      color(reference < orchil_image().gather(METAL_POINT, component::x)),         \
                      sampler, METAL_LIST at, float reference METAL_LIST offset)                   \
    METAL_LOD(Coordinate) METAL_MIPMAPPED

METAL_TEXTURE(depth2d, square, sample, (),
    METAL_DEPTH((float2 position), float2, gradient2d, METAL_OFFSET2)
    METAL_READ(T, METAL_RED, uint2 position, uint plane = 0))
METAL_TEXTURE(depth2d_array, square, sample, (),
    METAL_DEPTH((float2 position, uint layer), float2, gradient2d, METAL_OFFSET2)
    METAL_READ(T, METAL_RED, uint2 position, uint layer, uint plane = 0) METAL_ARRAYED)
METAL_TEXTURE(depthcube, cube, sample, (),
    METAL_DEPTH((float3 position), float3, gradientcube, METAL_NO_OFFSET))
METAL_TEXTURE(depthcube_array, cube, sample, (),
    METAL_DEPTH((float3 position, uint layer), float3, gradientcube, METAL_NO_OFFSET) METAL_ARRAYED)

} // namespace metal
