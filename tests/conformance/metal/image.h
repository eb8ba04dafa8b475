// What textures do on the CPU. As in the interpreter, sampling takes the nearest texel of the nearest
// level and repeats, and a comparison is "less". A texel that the texture lacks is a trap.

namespace metal {

enum class component { x, y, z, w };

namespace detail {

// All that the options of one sample say about its level.
struct level_choice {
    bool is_given = false;
    float given = 0, least = 0;
    float3 dx = 0, dy = 0;
};

template <class T> vec<T, 3> three(vec<T, 3> v) { return v; }
template <class T> vec<T, 3> three(vec<T, 2> v) { return vec<T, 3>(v, T(0)); }
inline float3 three(float x) { return float3(x, 0, 0); }
inline uint3 three(uint x) { return uint3(x, 0, 0); }

} // namespace detail

#define METAL_OPTION(name, effect, ...)                                                            \
    struct name {                                                                                  \
        detail::level_choice orchil_choice;                                                        \
        explicit name(__VA_ARGS__) {                                                               \
            auto& choice = orchil_choice;                                                          \
            effect;                                                                                \
        }                                                                                          \
    };
#define METAL_GRADIENT(name, V)                                                                    \
    METAL_OPTION(name, (choice.dx = detail::three(dx), choice.dy = detail::three(dy)), V dx, V dy)
METAL_OPTION(bias, (choice.is_given = true, choice.given = value), float value)
METAL_OPTION(level, (choice.is_given = true, choice.given = value), float value)
METAL_GRADIENT(gradient2d, float2)
METAL_GRADIENT(gradient3d, float3)
METAL_GRADIENT(gradientcube, float3)
#if METAL_SINCE(220, 220)
METAL_OPTION(min_lod_clamp, choice.least = value, float value)
#else
struct min_lod_clamp;
#endif

namespace detail {

inline level_choice choose() { return {}; }
template <class Option> level_choice choose(Option option) { return option.orchil_choice; }
template <class Option, class Clamp> level_choice choose(Option option, Clamp clamp) {
    option.orchil_choice.least = clamp.orchil_choice.least;
    return option.orchil_choice;
}

enum class shape { line, square, volume, cube, samples };

// The file behind a texture: its size and its number of levels or samples, and then its texels.
// Each has four 32-bit channels, and each level has room for the whole size.
struct texture_file {
    uint size[3], planes;
    uint4 texels[1];
};

template <class T> struct channel { typedef uint type; };
template <> struct channel<float> { typedef float type; };
template <> struct channel<half> { typedef float type; };
template <> struct channel<int> { typedef int type; };
template <> struct channel<short> { typedef int type; };

template <class T> struct image {
    typedef vec<T, 4> color;
    typedef vec<typename channel<T>::type, 4> stored;

    device texture_file* file;
    shape kind;

    uint extent(int axis, uint plane) const {
        bool shrinks = kind != shape::samples && (axis < 2 || kind == shape::volume);
        return max(uint(file->size[axis]) >> (shrinks ? plane : 0), 1u);
    }
    uint faces() const { return kind == shape::cube ? 6 : 1; }
    uint layers() const { return file->size[2] / faces(); }

    device stored* texel(uint3 position, uint face, uint layer, uint plane) const {
        position.lanes[2] += layer * faces() + face;
        if (plane >= file->planes) __builtin_trap();
        uint index = plane;
        for (int axis = 2; axis >= 0; axis--) {
            if (position.lanes[axis] >= extent(axis, plane)) __builtin_trap();
            index = index * file->size[axis] + position.lanes[axis];
        }
        return (device stored*)(file->texels + index);
    }

    uint level(level_choice choice) const {
        float slope = 1;
        for (int axis = 0; axis < 3; axis++) {
            float step = max(abs(choice.dx.lanes[axis]), abs(choice.dy.lanes[axis]));
            slope = max(slope, step * extent(axis, 0));
        }
        float wanted = max(choice.is_given ? choice.given : float(31 - clz(uint(slope))), choice.least);
        return uint(clamp(ceil(wanted - 0.5f), 0.0f, file->planes - 1.0f));
    }

    // The texel at a point that is first moved by `shift` texels.
    color nearest(float3 point, uint layer, float3 shift, uint plane) const {
        uint face = kind == shape::cube ? project(point) : 0;
        uint3 position = 0;
        for (int axis = 0; axis < (kind == shape::volume ? 3 : 2); axis++) {
            int size = extent(axis, plane), along = floor(point.lanes[axis] * size + shift.lanes[axis]);
            position.lanes[axis] = (along % size + size) % size;
        }
        return color(stored(*texel(position, face, min(layer, layers() - 1), plane)));
    }

    color gather(float3 point, uint layer, float3 shift, component which) const {
        color result;
        for (int i = 0; i < 4; i++) {
            float3 corner(i == 1 || i == 2 ? 0.5f : -0.5f, i < 2 ? 0.5f : -0.5f, 0.0f);
            result.lanes[i] = nearest(point, layer, shift + corner, 0).lanes[int(which)];
        }
        return result;
    }

    // Turns a direction into a place on the face of a cube, and gives that face.
    static uint project(thread float3& point) {
        float x = point.x, y = point.y, z = point.z;
        int axis = abs(z) >= max(abs(x), abs(y)) ? 2 : abs(y) >= abs(x) ? 1 : 0;
        float major = point.lanes[axis], side = copysign(1.0f, major);
        float2 across = axis == 2 ? float2(x * side, -y) : axis == 1 ? float2(x, z * side) : float2(-z * side, -y);
        point = three((across / abs(major) + 1.0f) / 2.0f);
        return 2 * axis + (major < 0);
    }
};

} // namespace detail
} // namespace metal
