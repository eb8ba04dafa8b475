// What naga and SPIRV-Cross use of Metal's library, and Orchil does not. It stands in for the other
// headers that they include, and adds no overload to a function that Orchil calls.
#pragma once

namespace metal {

using ::as_type;
using ::uchar;
using ::uint;
using ::ulong;
using ::ushort;

#define METAL_USE(T, N, unused) using ::T##N;
#define METAL_USE_NUMBERS(T, unused) METAL_EACH_SIZE(METAL_USE, T, _) METAL_EACH_SIZE(METAL_USE, packed_##T, _)
METAL_EACH_SIZE(METAL_USE, bool, _)
METAL_EACH_FLOAT(METAL_USE_NUMBERS, _)
METAL_EACH_INTEGER(METAL_USE_NUMBERS, _)

template <class T> struct is_integral {
    static constexpr constant bool value = __is_integral(T);
};
template <class T, int N> struct is_integral<vec<T, N>> : is_integral<T> {};
template <bool Condition, class T = void> using enable_if = detail::enable_if<Condition, T>;

#define METAL_DECLARE_TESTS(T, N, unused)                                                          \
    vec<bool, N> isnormal(vec<T, N>);                                                              \
    vec<bool, N> isunordered(vec<T, N>, vec<T, N>);
#define METAL_DECLARE_FLOAT_TESTS(T, unused)                                                       \
    bool isnormal(T);                                                                              \
    bool isunordered(T, T);                                                                        \
    METAL_EACH_SIZE(METAL_DECLARE_TESTS, T, _)
METAL_EACH_FLOAT(METAL_DECLARE_FLOAT_TESTS, _)

namespace fast {
using metal::clamp;
using metal::cosh;
using metal::max;
using metal::min;
using metal::normalize;
using metal::sinh;
using metal::tanh;
} // namespace fast

} // namespace metal
