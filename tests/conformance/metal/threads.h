// Atomics, barriers, SIMD-group and quad-group functions, fragment functions and function constants.

namespace metal {

enum memory_order { memory_order_relaxed };

template <class T> struct atomic {
    T orchil_value;
    atomic() = default;
    atomic(const atomic&) = delete;
    void operator=(const atomic&) = delete;
};
typedef atomic<int> atomic_int;
typedef atomic<uint> atomic_uint;

// No thread is preempted in these bodies, so they need not be atomic.
#define METAL_UPDATE(space, T, name, updated)                                                      \
    inline T name(volatile space atomic<T>* object, T operand, memory_order) {                     \
        T old = object->orchil_value;                                                              \
        object->orchil_value = T(updated);                                                         \
        return old;                                                                                \
    }
#define METAL_ATOMIC_ACCESS(space, T)                                                              \
    METAL_UPDATE(space, T, atomic_exchange_explicit, operand)                                      \
    inline T atomic_load_explicit(const volatile space atomic<T>* object, memory_order) {          \
        return object->orchil_value;                                                               \
    }                                                                                              \
    inline void atomic_store_explicit(volatile space atomic<T>* object, T value, memory_order) {   \
        object->orchil_value = value;                                                              \
    }                                                                                              \
    inline bool atomic_compare_exchange_weak_explicit(                                             \
        volatile space atomic<T>* object, thread T* expected, T desired, memory_order, memory_order) { \
        T old = object->orchil_value;                                                              \
        bool equal = old == *expected;                                                             \
        if (equal) object->orchil_value = desired;                                                 \
        *expected = old;                                                                           \
        return equal;                                                                              \
    }
#define METAL_ATOMIC_INTEGER(space, T)                                                             \
    METAL_ATOMIC_ACCESS(space, T)                                                                  \
    METAL_UPDATE(space, T, atomic_fetch_add_explicit, uint(old) + uint(operand))                   \
    METAL_UPDATE(space, T, atomic_fetch_sub_explicit, uint(old) - uint(operand))                   \
    METAL_UPDATE(space, T, atomic_fetch_min_explicit, min(old, operand))                           \
    METAL_UPDATE(space, T, atomic_fetch_max_explicit, max(old, operand))                           \
    METAL_UPDATE(space, T, atomic_fetch_and_explicit, old & operand)                               \
    METAL_UPDATE(space, T, atomic_fetch_or_explicit, old | operand)                                \
    METAL_UPDATE(space, T, atomic_fetch_xor_explicit, old ^ operand)

METAL_ATOMIC_INTEGER(device, int)
METAL_ATOMIC_INTEGER(device, uint)
METAL_ATOMIC_INTEGER(threadgroup, int)
METAL_ATOMIC_INTEGER(threadgroup, uint)

#if METAL_SINCE(240, 240)
typedef atomic<ulong> atomic_ulong;
inline void atomic_min_explicit(volatile device atomic_ulong* object, ulong operand, memory_order) {
    object->orchil_value = min(ulong(object->orchil_value), operand);
}
inline void atomic_max_explicit(volatile device atomic_ulong* object, ulong operand, memory_order) {
    object->orchil_value = max(ulong(object->orchil_value), operand);
}
#endif

#if METAL_SINCE(300, 300)
typedef atomic<float> atomic_float;
METAL_ATOMIC_ACCESS(device, float)
METAL_UPDATE(device, float, atomic_fetch_add_explicit, old + operand)
#endif

enum class mem_flags {
    mem_none = 0, mem_device = 1, mem_threadgroup = 2, mem_texture = 4,
#if METAL_SINCE(300, 300)
    mem_object_data = 16,
#endif
};
inline mem_flags operator|(mem_flags a, mem_flags b) { return mem_flags(int(a) | int(b)); }
extern "C" void orchil_barrier();
inline void threadgroup_barrier(mem_flags) { orchil_barrier(); }
inline void simdgroup_barrier(mem_flags) {}

#if METAL_SINCE(320, 320)
// Only a fence takes this order, so it has a type of its own here.
enum fence_order { memory_order_seq_cst };
enum thread_scope { thread_scope_thread, thread_scope_simdgroup, thread_scope_threadgroup, thread_scope_device };
inline void atomic_thread_fence(mem_flags, fence_order, thread_scope = thread_scope_device) {}
#endif

// Declares `T name(T, ...)` for a scalar and its vectors. No `bool` and no 64-bit type crosses lanes.
#define METAL_DECLARE(T, name, ...)                                                                \
    T name(T, ##__VA_ARGS__);                                                                      \
    T##2 name(T##2, ##__VA_ARGS__);                                                                \
    T##3 name(T##3, ##__VA_ARGS__);                                                                \
    T##4 name(T##4, ##__VA_ARGS__);
#define METAL_BITWISE(...)                                                                         \
    METAL_EACH_SHORT_INTEGER(METAL_DECLARE, __VA_ARGS__)                                           \
    METAL_NOT_FOR_BOOL(__VA_ARGS__)
#define METAL_NOT_FOR_BOOL(name, ...) void name(bool, ##__VA_ARGS__) = delete;
#define METAL_NUMERIC(...) METAL_BITWISE(__VA_ARGS__) METAL_EACH_FLOAT(METAL_DECLARE, __VA_ARGS__)

METAL_NUMERIC(quad_broadcast, ushort)
METAL_NUMERIC(quad_shuffle, ushort)
METAL_NUMERIC(quad_shuffle_xor, ushort)

#if METAL_SINCE(210, 220)
struct simd_vote {
    typedef ulong vote_t;
    explicit operator vote_t() const;
};
simd_vote simd_ballot(bool);
bool simd_all(bool);
bool simd_any(bool);
bool simd_is_first();
METAL_NUMERIC(simd_broadcast, ushort)
METAL_NUMERIC(simd_broadcast_first)
METAL_NUMERIC(simd_shuffle, ushort)
METAL_NUMERIC(simd_shuffle_down, ushort)
METAL_NUMERIC(simd_shuffle_up, ushort)
METAL_NUMERIC(simd_shuffle_xor, ushort)
#endif

#if METAL_SINCE(210, 230)
// As on some GPUs, it stays false after a discard.
inline bool simd_is_helper_thread() { return false; }
METAL_BITWISE(simd_and)
METAL_BITWISE(simd_or)
METAL_BITWISE(simd_xor)
METAL_NUMERIC(simd_max)
METAL_NUMERIC(simd_min)
METAL_NUMERIC(simd_sum)
METAL_NUMERIC(simd_product)
METAL_NUMERIC(simd_prefix_exclusive_sum)
METAL_NUMERIC(simd_prefix_inclusive_sum)
METAL_NUMERIC(simd_prefix_exclusive_product)
METAL_NUMERIC(simd_prefix_inclusive_product)
#endif

// A fragment's neighbours have the same inputs, and its one sample is at the centre.
METAL_EACH_FLOAT(METAL_FUNCTION1, dfdx, 0)
METAL_EACH_FLOAT(METAL_FUNCTION1, dfdy, 0)
METAL_EACH_FLOAT(METAL_FUNCTION1, fwidth, 0)
inline float2 get_sample_position(uint) { return 0.5f; }

// As on some GPUs, a discarded fragment goes on writing to buffers and textures.
extern "C" void orchil_discard();
inline void discard_fragment() { orchil_discard(); }

#if METAL_SINCE(230, 230)
namespace interpolation {
struct perspective;
struct no_perspective;
} // namespace interpolation

template <class T, class Perspective> struct interpolant {
    T orchil_value;
    T interpolate_at_center() const { return orchil_value; }
    T interpolate_at_centroid() const { return orchil_value; }
    T interpolate_at_offset(float2) const { return orchil_value; }
    T interpolate_at_sample(uint) const { return orchil_value; }
};
#endif

// The check gives values to inputs and function constants with this. It is no constant expression:
// as in Metal, a function constant cannot size an array.
template <class T> T orchil_from_bits(ulong bits) {
    T value;
    __builtin_memcpy(&value, &bits, sizeof(T));
    return value;
}
extern "C" void orchil_print(ulong bits);
template <class T> ulong orchil_to_bits(T value) {
    ulong bits = 0;
    __builtin_memcpy(&bits, &value, sizeof(T));
    return bits;
}
template <class T> bool is_function_constant_defined(constant T&) { return false; }

} // namespace metal
