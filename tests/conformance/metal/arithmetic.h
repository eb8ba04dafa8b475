// Common, integer, relational, math, geometric and packing functions.
//
// Each is a set of plain overloads, as in Metal, so a call with mixed types is ambiguous here too.

#define METAL_EACH_SIZE(define, T, ...)                                                            \
    define(T, 2, __VA_ARGS__) define(T, 3, __VA_ARGS__) define(T, 4, __VA_ARGS__)
#define METAL_EACH_FLOAT(define, ...) define(float, __VA_ARGS__) define(half, __VA_ARGS__)
#define METAL_EACH_SHORT_INTEGER(define, ...)                                                      \
    define(char, __VA_ARGS__) define(uchar, __VA_ARGS__) define(short, __VA_ARGS__)                \
    define(ushort, __VA_ARGS__) define(int, __VA_ARGS__) define(uint, __VA_ARGS__)
#define METAL_EACH_INTEGER(define, ...)                                                            \
    METAL_EACH_SHORT_INTEGER(define, __VA_ARGS__) define(long, __VA_ARGS__) define(ulong, __VA_ARGS__)

// Defines a function of vectors that calls the scalar function with `arguments` for each lane `i`.
#define METAL_LANEWISE(Result, N, name, parameters, arguments)                                     \
    inline vec<Result, N> name parameters {                                                        \
        vec<Result, N> result;                                                                     \
        for (int i = 0; i < N; i++) result.lanes[i] = name arguments;                              \
        return result;                                                                             \
    }

#define METAL_VECTOR1(T, N, name) METAL_LANEWISE(T, N, name, (vec<T, N> x), (x.lanes[i]))
#define METAL_FUNCTION1(T, name, value)                                                            \
    inline T name(T x) { return T(value); }                                                        \
    METAL_EACH_SIZE(METAL_VECTOR1, T, name)

#define METAL_VECTOR2(T, N, name)                                                                  \
    METAL_LANEWISE(T, N, name, (vec<T, N> x, vec<T, N> y), (x.lanes[i], y.lanes[i]))
#define METAL_FUNCTION2(T, name, value)                                                            \
    inline T name(T x, T y) { return T(value); }                                                   \
    METAL_EACH_SIZE(METAL_VECTOR2, T, name)

#define METAL_VECTOR3(T, N, name)                                                                  \
    METAL_LANEWISE(T, N, name, (vec<T, N> x, vec<T, N> y, vec<T, N> z),                            \
                   (x.lanes[i], y.lanes[i], z.lanes[i]))
#define METAL_FUNCTION3(T, name, value)                                                            \
    inline T name(T x, T y, T z) { return T(value); }                                              \
    METAL_EACH_SIZE(METAL_VECTOR3, T, name)

namespace metal {

#define METAL_LIBM1(name) METAL_EACH_FLOAT(METAL_FUNCTION1, name, __builtin_##name##f(x))
#define METAL_LIBM2(name) METAL_EACH_FLOAT(METAL_FUNCTION2, name, __builtin_##name##f(x, y))
METAL_LIBM1(acos) METAL_LIBM1(acosh) METAL_LIBM1(asin) METAL_LIBM1(asinh) METAL_LIBM1(atan)
METAL_LIBM1(atanh) METAL_LIBM1(ceil) METAL_LIBM1(cos) METAL_LIBM1(cosh) METAL_LIBM1(exp)
METAL_LIBM1(exp2) METAL_LIBM1(floor) METAL_LIBM1(log) METAL_LIBM1(log2) METAL_LIBM1(rint)
METAL_LIBM1(round) METAL_LIBM1(sin) METAL_LIBM1(sinh) METAL_LIBM1(sqrt) METAL_LIBM1(tan)
METAL_LIBM1(tanh) METAL_LIBM1(trunc)
METAL_LIBM2(atan2) METAL_LIBM2(copysign) METAL_LIBM2(fmax) METAL_LIBM2(fmin) METAL_LIBM2(fmod)
METAL_LIBM2(pow)

METAL_EACH_FLOAT(METAL_FUNCTION1, abs, __builtin_fabsf(x))
METAL_EACH_FLOAT(METAL_FUNCTION1, fract, x - floor(x))
METAL_EACH_FLOAT(METAL_FUNCTION1, rsqrt, 1 / sqrt(x))
METAL_EACH_FLOAT(METAL_FUNCTION1, sign, x > 0 ? 1.0f : x < 0 ? -1.0f : x == x ? float(x) : 0.0f)
METAL_EACH_FLOAT(METAL_FUNCTION2, max, fmax(x, y))
METAL_EACH_FLOAT(METAL_FUNCTION2, min, fmin(x, y))
METAL_EACH_FLOAT(METAL_FUNCTION2, step, y < x ? 0 : 1)
METAL_EACH_FLOAT(METAL_FUNCTION3, clamp, fmin(fmax(x, y), z))
METAL_EACH_FLOAT(METAL_FUNCTION3, fma, __builtin_fmaf(x, y, z))
METAL_EACH_FLOAT(METAL_FUNCTION3, mix, x + (y - x) * z)

namespace precise {
METAL_FUNCTION1(float, tanh, __builtin_tanhf(x))
METAL_FUNCTION2(float, atan2, __builtin_atan2f(x, y))
METAL_FUNCTION2(float, max, __builtin_fmaxf(x, y))
METAL_FUNCTION2(float, min, __builtin_fminf(x, y))
METAL_FUNCTION3(float, clamp, min(max(x, y), z))
} // namespace precise

namespace detail {

inline float hermite(float t) { return t * t * (3 - 2 * t); }

template <class T> constexpr int width = sizeof(T) * 8;
template <class T> bool bit(T x, int i) { return (ulong(x) >> i) & 1; }

// Counts the zero bits that are met from bit `first` on, going by `step`.
template <class T> int zeros(T x, int first, int step) {
    int count = 0;
    while (count < width<T> && !bit(x, first + count * step)) count++;
    return count;
}

template <class T> ulong bits_of(T x) { return ulong(x) & (~0ul >> (64 - width<T>)); }

} // namespace detail

METAL_EACH_FLOAT(METAL_FUNCTION3, smoothstep, detail::hermite(clamp(float((z - x) / (y - x)), 0.0f, 1.0f)))

METAL_EACH_INTEGER(METAL_FUNCTION1, abs, x < 0 ? 0 - ulong(x) : ulong(x))
METAL_EACH_INTEGER(METAL_FUNCTION1, clz, detail::zeros(x, sizeof(x) * 8 - 1, -1))
METAL_EACH_INTEGER(METAL_FUNCTION1, ctz, detail::zeros(x, 0, 1))
METAL_EACH_INTEGER(METAL_FUNCTION1, popcount, __builtin_popcountl(detail::bits_of(x)))
METAL_EACH_INTEGER(METAL_FUNCTION1, reverse_bits, __builtin_bitreverse64(x) >> (64 - sizeof(x) * 8))
METAL_EACH_INTEGER(METAL_FUNCTION2, max, x < y ? y : x)
METAL_EACH_INTEGER(METAL_FUNCTION2, min, y < x ? y : x)
METAL_EACH_INTEGER(METAL_FUNCTION2, mulhi, (unsigned __int128)x * (unsigned __int128)y >> sizeof(x) * 8)
METAL_EACH_INTEGER(METAL_FUNCTION3, clamp, min(max(x, y), z))

#define METAL_BIT_FIELD_VECTORS(T, N, unused)                                                      \
    METAL_LANEWISE(T, N, extract_bits, (vec<T, N> x, uint offset, uint bits),                      \
                   (x.lanes[i], offset, bits))                                                     \
    METAL_LANEWISE(T, N, insert_bits, (vec<T, N> x, vec<T, N> y, uint offset, uint bits),          \
                   (x.lanes[i], y.lanes[i], offset, bits))
#define METAL_BIT_FIELDS(T, unused)                                                                \
    inline T extract_bits(T x, uint offset, uint bits) {                                           \
        uint spare = detail::width<T> - bits;                                                      \
        return bits == 0 ? T(0) : T(T(ulong(x) << (spare - offset)) >> spare);                     \
    }                                                                                              \
    inline T insert_bits(T x, T y, uint offset, uint bits) {                                       \
        ulong mask = bits == 0 ? 0 : ~0ul >> (64 - bits) << offset;                                \
        return T((ulong(x) & ~mask) | ((ulong(y) << offset) & mask));                              \
    }                                                                                              \
    METAL_EACH_SIZE(METAL_BIT_FIELD_VECTORS, T, unused)
METAL_EACH_INTEGER(METAL_BIT_FIELDS, _)

#define METAL_SELECT_VECTOR(T, N, name)                                                            \
    METAL_LANEWISE(T, N, name, (vec<T, N> a, vec<T, N> b, vec<bool, N> c),                         \
                   (a.lanes[i], b.lanes[i], c.lanes[i]))
#define METAL_SELECT(T, name)                                                                      \
    inline T name(T a, T b, bool c) { return c ? b : a; }                                          \
    METAL_EACH_SIZE(METAL_SELECT_VECTOR, T, name)
METAL_EACH_FLOAT(METAL_SELECT, select)
METAL_EACH_INTEGER(METAL_SELECT, select)
METAL_SELECT(bool, select)

#define METAL_REDUCE(T, N, name, decisive)                                                         \
    inline bool name(vec<T, N> x) {                                                                \
        for (int i = 0; i < N; i++)                                                                \
            if (x.lanes[i] == decisive) return decisive;                                           \
        return !decisive;                                                                          \
    }
inline bool all(bool x) { return x; }
inline bool any(bool x) { return x; }
METAL_EACH_SIZE(METAL_REDUCE, bool, all, false)
METAL_EACH_SIZE(METAL_REDUCE, bool, any, true)

#define METAL_TEST_VECTOR(T, N, name) METAL_LANEWISE(bool, N, name, (vec<T, N> x), (x.lanes[i]))
#define METAL_TEST(T, name)                                                                        \
    inline bool name(T x) { return __builtin_##name(float(x)); }                                   \
    METAL_EACH_SIZE(METAL_TEST_VECTOR, T, name)
METAL_EACH_FLOAT(METAL_TEST, isinf)
METAL_EACH_FLOAT(METAL_TEST, isnan)

// The functions of exponents and fractions, then geometry, which Metal defines for vectors only.
#define METAL_FLOAT_VECTORS(T, N, unused)                                                          \
    METAL_LANEWISE(T, N, ldexp, (vec<T, N> x, vec<int, N> k), (x.lanes[i], k.lanes[i]))            \
    METAL_LANEWISE(T, N, frexp, (vec<T, N> x, thread vec<int, N>& e), (x.lanes[i], e.lanes[i]))    \
    METAL_LANEWISE(T, N, modf, (vec<T, N> x, thread vec<T, N>& w), (x.lanes[i], w.lanes[i]))       \
    inline T dot(vec<T, N> x, vec<T, N> y) {                                                       \
        T sum = x.lanes[0] * y.lanes[0];                                                           \
        for (int i = 1; i < N; i++) sum += x.lanes[i] * y.lanes[i];                                \
        return sum;                                                                                \
    }                                                                                              \
    inline T length(vec<T, N> x) { return sqrt(dot(x, x)); }                                       \
    inline T distance(vec<T, N> x, vec<T, N> y) { return length(x - y); }                          \
    inline vec<T, N> normalize(vec<T, N> x) { return x / length(x); }                              \
    inline vec<T, N> faceforward(vec<T, N> n, vec<T, N> i, vec<T, N> reference) {                  \
        return n * T(dot(reference, i) < 0 ? 1 : -1);                                              \
    }                                                                                              \
    inline vec<T, N> reflect(vec<T, N> i, vec<T, N> n) { return i - n * (T(2) * dot(n, i)); }      \
    inline vec<T, N> refract(vec<T, N> i, vec<T, N> n, T eta) {                                    \
        T k = T(1) - eta * eta * (T(1) - dot(n, i) * dot(n, i));                                   \
        return k < 0 ? vec<T, N>(T(0)) : i * eta - n * (eta * dot(n, i) + sqrt(k));                \
    }
#define METAL_FLOATS(T, unused)                                                                    \
    inline T ldexp(T x, int k) { return T(__builtin_ldexpf(x, k)); }                               \
    inline T frexp(T x, thread int& exponent) { return T(detail::frexpf(x, &exponent)); }          \
    inline T modf(T x, thread T& whole) {                                                          \
        whole = trunc(x);                                                                          \
        return copysign(isinf(x) ? T(0) : x - whole, x);                                           \
    }                                                                                              \
    inline vec<T, 3> cross(vec<T, 3> a, vec<T, 3> b) { return a.yzx * b.zxy - a.zxy * b.yzx; }     \
    METAL_EACH_SIZE(METAL_FLOAT_VECTORS, T, unused)

namespace detail {
extern "C" float frexpf(float, thread int*);
}
METAL_EACH_FLOAT(METAL_FLOATS, _)

#define METAL_PACKING(format, Lane, N, lowest, scale)                                              \
    inline uint pack_float_to_##format(vec<float, N> x) {                                          \
        vec<float, N> clamped = clamp(x, vec<float, N>(lowest), vec<float, N>(1.0f));              \
        return as_type<uint>(vec<Lane, N>(rint(clamped * scale)));                                 \
    }                                                                                              \
    inline vec<float, N> unpack_##format##_to_float(uint x) {                                      \
        return max(vec<float, N>(as_type<vec<Lane, N>>(x)) / scale, vec<float, N>(lowest));        \
    }
METAL_PACKING(unorm4x8, uchar, 4, 0.0f, 255.0f)
METAL_PACKING(snorm4x8, char, 4, -1.0f, 127.0f)
METAL_PACKING(unorm2x16, ushort, 2, 0.0f, 65535.0f)
METAL_PACKING(snorm2x16, short, 2, -1.0f, 32767.0f)

} // namespace metal
