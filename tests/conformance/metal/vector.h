// Vectors and packed vectors.
//
// Clang 14 has no vectors of `bool`, so these are classes. Components are properties or proxies, and
// so, as in Metal, no pointer or reference can name one.

namespace metal {

template <class T, int N> struct vec;
template <class T, int N> struct packed_vec;

namespace detail {

// Lets the other threads run, unless the address is in this thread's own memory.
extern "C" void orchil_preempt(ulong address);

// The result of subscripting a vector that can be written. In Metal a store to one component may
// read and write all of them, so here it does, and other threads run in between.
template <class T> struct lane {
    T* lanes;
    size_t index, count;
    operator T() const { return lanes[index]; }
    void operator=(T value) const {
        T copy[4];
        for (size_t i = 0; i < count; i++) copy[i] = lanes[i];
        orchil_preempt(ulong(lanes));
        for (size_t i = 0; i < count; i++) lanes[i] = i == index ? value : copy[i];
    }
    void operator=(const lane& other) const { *this = T(other); }
    void operator&() const = delete;
#define METAL_LANE_UPDATE(op)                                                                      \
    void operator op(T value) const {                                                              \
        T updated = *this;                                                                         \
        *this = updated op value;                                                                  \
    }
    METAL_LANE_UPDATE(+=) METAL_LANE_UPDATE(-=) METAL_LANE_UPDATE(*=) METAL_LANE_UPDATE(/=)
    METAL_LANE_UPDATE(%=) METAL_LANE_UPDATE(&=) METAL_LANE_UPDATE(|=) METAL_LANE_UPDATE(^=)
    METAL_LANE_UPDATE(<<=) METAL_LANE_UPDATE(>>=)
    void operator++(int) const { *this += T(1); }
    void operator--(int) const { *this -= T(1); }
};

// Clang has no built-in operator candidates for `half`, so a conversion alone does not serve.
#define METAL_HALF_LANE(op)                                                                        \
    inline auto operator op(lane<half> a, half b) { return half(a) op b; }                         \
    inline auto operator op(half a, lane<half> b) { return a op half(b); }                         \
    inline auto operator op(lane<half> a, lane<half> b) { return half(a) op half(b); }
METAL_HALF_LANE(+) METAL_HALF_LANE(-) METAL_HALF_LANE(*) METAL_HALF_LANE(/) METAL_HALF_LANE(==)
METAL_HALF_LANE(!=) METAL_HALF_LANE(<) METAL_HALF_LANE(<=) METAL_HALF_LANE(>) METAL_HALF_LANE(>=)
inline half operator-(lane<half> a) { return -half(a); }

// The type that lanes are computed in. As `int`, a product of two `ushort`s could overflow.
template <class T> struct arithmetic {
    typedef T type;
};
template <> struct arithmetic<ushort> {
    typedef uint type;
};

// How many components an argument gives to a constructor of vectors of `T`. A misfit spoils the sum.
template <class T, class Argument> constexpr int components = is_scalar<Argument> ? 1 : 100;
template <class T, class U> constexpr int components<T, lane<U>> = 1;
template <class T, int N> constexpr int components<T, vec<T, N>> = N;

template <class T> constexpr int sum(T last) { return last; }
template <class T, class... Rest> constexpr int sum(T first, Rest... rest) { return first + sum(rest...); }

} // namespace detail

#define METAL_INDEX_x 0
#define METAL_INDEX_y 1
#define METAL_INDEX_z 2
#define METAL_INDEX_w 3

#define METAL_COMPONENT(a)                                                                         \
    T get_##a() const { return at<METAL_INDEX_##a>(); }                                            \
    void put_##a(T value) {                                                                        \
        static_assert(METAL_INDEX_##a < N, "vector component out of range");                       \
        (*this)[METAL_INDEX_##a] = value;                                                          \
    }                                                                                              \
    __declspec(property(get = get_##a, put = put_##a)) T a;

#define METAL_SWIZZLE(name, count, ...)                                                            \
    vec<T, count> get_##name() const { return vec<T, count>(__VA_ARGS__); }                        \
    void put_##name(vec<T, count>);                                                                \
    __declspec(property(get = get_##name, put = put_##name)) vec<T, count> name;
#define METAL_AT(a) at<METAL_INDEX_##a>()
#define METAL_SWIZZLE4(a, b, c, d)                                                                 \
    METAL_SWIZZLE(a##b##c##d, 4, METAL_AT(a), METAL_AT(b), METAL_AT(c), METAL_AT(d))
#define METAL_SWIZZLE3(a, b, c)                                                                    \
    METAL_SWIZZLE(a##b##c, 3, METAL_AT(a), METAL_AT(b), METAL_AT(c))                               \
    METAL_SWIZZLE4(a, b, c, x) METAL_SWIZZLE4(a, b, c, y)                                          \
    METAL_SWIZZLE4(a, b, c, z) METAL_SWIZZLE4(a, b, c, w)
#define METAL_SWIZZLE2(a, b)                                                                       \
    METAL_SWIZZLE(a##b, 2, METAL_AT(a), METAL_AT(b))                                               \
    METAL_SWIZZLE3(a, b, x) METAL_SWIZZLE3(a, b, y) METAL_SWIZZLE3(a, b, z) METAL_SWIZZLE3(a, b, w)
#define METAL_SWIZZLES(a)                                                                          \
    METAL_SWIZZLE2(a, x) METAL_SWIZZLE2(a, y) METAL_SWIZZLE2(a, z) METAL_SWIZZLE2(a, w)

#define METAL_LANES                                                                                \
    T lanes[N];                                                                                    \
    template <int I> T at() const {                                                                \
        static_assert(I < N, "vector component out of range");                                     \
        return lanes[I];                                                                           \
    }                                                                                              \
    T operator[](size_t i) const { return lanes[i]; }                                              \
    detail::lane<T> operator[](size_t i) { return {lanes, i, N}; }                                 \
    METAL_COMPONENT(x) METAL_COMPONENT(y) METAL_COMPONENT(z) METAL_COMPONENT(w)

#define METAL_BINARY(op, Result, allowed)                                                          \
    friend vec<Result, N> operator op(vec a, vec b) {                                              \
        static_assert(allowed, "invalid operands to " #op);                                        \
        vec<Result, N> result;                                                                     \
        for (int i = 0; i < N; i++) result.lanes[i] = Result(wide(a.lanes[i]) op wide(b.lanes[i])); \
        return result;                                                                             \
    }
#define METAL_ARITHMETIC(op, allowed)                                                              \
    METAL_BINARY(op, T, allowed)                                                                   \
    void operator op##=(vec other) { *this = *this op other; }
#define METAL_UNARY(op, allowed)                                                                   \
    friend vec operator op(vec a) {                                                                \
        static_assert(allowed, "invalid operand to " #op);                                         \
        for (int i = 0; i < N; i++) a.lanes[i] = T(op a.lanes[i]);                                 \
        return a;                                                                                  \
    }

template <class T, int N> struct alignas(sizeof(T) * (N == 3 ? 4 : N)) vec {
    typedef typename detail::arithmetic<T>::type wide;

    METAL_LANES
    METAL_SWIZZLES(x) METAL_SWIZZLES(y) METAL_SWIZZLES(z) METAL_SWIZZLES(w)

    vec() = default;
    vec(T value) {
        for (int i = 0; i < N; i++) lanes[i] = value;
    }
    template <class U> explicit vec(detail::lane<U> value) : vec(T(U(value))) {}
    template <class U> explicit vec(vec<U, N> other) {
        for (int i = 0; i < N; i++) lanes[i] = T(other.lanes[i]);
    }
    vec(packed_vec<T, N> other) {
        for (int i = 0; i < N; i++) lanes[i] = other.lanes[i];
    }
    template <class A, class B, class... Rest> vec(A a, B b, Rest... rest) {
        using namespace detail;
        static_assert(sum(components<T, A>, components<T, B>, components<T, Rest>...) == N,
                      "no matching vector constructor");
        fill(0, a, b, rest...);
    }

    METAL_ARITHMETIC(+, detail::is_number<T>)
    METAL_ARITHMETIC(-, detail::is_number<T>)
    METAL_ARITHMETIC(*, detail::is_number<T>)
    METAL_ARITHMETIC(/, detail::is_number<T>)
    METAL_ARITHMETIC(%, detail::is_integer<T>)
    METAL_ARITHMETIC(&, detail::is_integer<T>)
    METAL_ARITHMETIC(|, detail::is_integer<T>)
    METAL_ARITHMETIC(^, detail::is_integer<T>)
    METAL_ARITHMETIC(<<, detail::is_integer<T>)
    METAL_ARITHMETIC(>>, detail::is_integer<T>)
    METAL_BINARY(&&, bool, detail::is_bool<T>)
    METAL_BINARY(||, bool, detail::is_bool<T>)
    METAL_BINARY(==, bool, true)
    METAL_BINARY(!=, bool, true)
    METAL_BINARY(<, bool, detail::is_number<T>)
    METAL_BINARY(<=, bool, detail::is_number<T>)
    METAL_BINARY(>, bool, detail::is_number<T>)
    METAL_BINARY(>=, bool, detail::is_number<T>)
    METAL_UNARY(-, detail::is_number<T>)
    METAL_UNARY(~, detail::is_integer<T>)
    METAL_UNARY(!, detail::is_bool<T>)

private:
    void fill(int) {}
    template <class A, class... Rest> void fill(int next, A scalar, Rest... rest) {
        lanes[next] = T(scalar);
        fill(next + 1, rest...);
    }
    template <int M, class... Rest> void fill(int next, vec<T, M> part, Rest... rest) {
        for (int i = 0; i < M; i++) lanes[next + i] = part.lanes[i];
        fill(next + M, rest...);
    }
};

template <class T, int N> struct packed_vec {
    METAL_LANES

    packed_vec() = default;
    packed_vec(vec<T, N> other) {
        for (int i = 0; i < N; i++) lanes[i] = other.lanes[i];
    }
};

namespace detail {

template <class T> constexpr bool is_plain = is_number<T>;
template <class T, int N> constexpr bool is_plain<vec<T, N>> = is_number<T>;

template <class T> T value_of(T value) { return value; }
template <class T> T value_of(lane<T> value) { return value; }

} // namespace detail

} // namespace metal

#define METAL_VECTORS(T)                                                                           \
    typedef metal::vec<T, 2> T##2;                                                                 \
    typedef metal::vec<T, 3> T##3;                                                                 \
    typedef metal::vec<T, 4> T##4;
#define METAL_NUMBER_VECTORS(T)                                                                    \
    METAL_VECTORS(T)                                                                               \
    typedef metal::packed_vec<T, 2> packed_##T##2;                                                 \
    typedef metal::packed_vec<T, 3> packed_##T##3;                                                 \
    typedef metal::packed_vec<T, 4> packed_##T##4;

METAL_VECTORS(bool)
METAL_NUMBER_VECTORS(char)
METAL_NUMBER_VECTORS(uchar)
METAL_NUMBER_VECTORS(short)
METAL_NUMBER_VECTORS(ushort)
METAL_NUMBER_VECTORS(int)
METAL_NUMBER_VECTORS(uint)
METAL_NUMBER_VECTORS(half)
METAL_NUMBER_VECTORS(float)
#if METAL_SINCE(220, 220)
METAL_NUMBER_VECTORS(long)
METAL_NUMBER_VECTORS(ulong)
#endif

template <class To, class From> To as_type(From from) {
    auto value = metal::detail::value_of(from);
    static_assert(sizeof(To) == sizeof(value), "as_type between types of different sizes");
    static_assert(metal::detail::is_plain<To>, "as_type to a type that is no number or vector");
    return __builtin_bit_cast(To, value);
}

static_assert(sizeof(float3) == 16 && alignof(float3) == 16 && alignof(half2) == 4, "");
static_assert(sizeof(packed_float3) == 12 && alignof(packed_float3) == 4 && sizeof(bool3) == 4, "");
