// Keywords, scalar types and version gates.

// Four disjoint address spaces. OpenCL's `__constant` cannot be the source of a struct copy, which
// Metal's can, so `constant` takes OpenCL's global space and `device` a numbered one.
#define device __attribute__((address_space(1)))
#define constant const __global
#define threadgroup __local
#define thread __private

// Only a `__kernel` may declare variables in `__local`, as only a kernel may in `threadgroup`.
#define kernel __kernel
#define vertex
#define fragment

// Keywords and built-in types of OpenCL that are plain names in Metal.
#define atomic_float opencl_atomic_float_
#define atomic_int opencl_atomic_int_
#define atomic_uint opencl_atomic_uint_
#define atomic_ulong opencl_atomic_ulong_
#define generic opencl_generic_
#define global opencl_global_
#define local opencl_local_
#define pipe opencl_pipe_
#define read_only opencl_read_only_
#define read_write opencl_read_write_
#define vec_step opencl_vec_step_
#define write_only opencl_write_only_

// True from the given versions on, each written as in `__METAL_VERSION__`.
#ifdef __METAL_IOS__
#define METAL_SINCE(macos, ios) (__METAL_VERSION__ >= ios)
#else
#define METAL_SINCE(macos, ios) (__METAL_VERSION__ >= macos)
#endif

#if METAL_SINCE(320, 320)
#define coherent(scope)
#endif

#define INFINITY __builtin_inff()
#define NAN __builtin_nanf("")

typedef unsigned char uchar;
typedef unsigned short ushort;
typedef unsigned int uint;
typedef unsigned long ulong;
typedef unsigned long size_t;

namespace metal::detail {

template <bool Condition, class T = void> struct enable_if {};
template <class T> struct enable_if<true, T> {
    typedef T type;
};
template <bool Condition, class T = void> using when = typename enable_if<Condition, T>::type;

template <class T> constexpr bool is_float = __is_same(T, float) || __is_same(T, half);
template <class T> constexpr bool is_bool = __is_same(T, bool);
template <class T> constexpr bool is_integer = __is_integral(T) && !is_bool<T>;
template <class T> constexpr bool is_number = is_float<T> || is_integer<T>;
template <class T> constexpr bool is_scalar = is_number<T> || is_bool<T>;

} // namespace metal::detail

// Metal has neither.
#pragma clang poison double goto
