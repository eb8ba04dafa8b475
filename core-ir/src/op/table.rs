//! The one table of core ops: spelling, operand rule and effects.
//!
//! An op that behaves differently on signed and unsigned integers goes by its operands' type.
//! Where a rule names a class, `T` is any scalar or vector of that class.

use orchil_core_type::{ExtentKey, Major, Scalar, TypeId};

use super::declare::ops;
use super::rule::Class;
use super::rule::Pattern::{AnyOf, AnyPointer, Component, Is, Like, Query, Scene, Shaped, T, Void};
use super::rule::Rule::{self, Custom};
use super::{
    Atomic, Barrier, ComponentOp, Effects, ImageOperands, OpInfo, Precision, ProductFlags,
    RayQueryField, Scope, SubgroupScan, Swizzle, check_composite as composite,
    check_control as control, check_image as image, check_math as math, check_memory as memory,
    cooperative,
};
use crate::{Builder, DialectOp, FunctionId, InstId, IntoValue, ValueId};

const PURE: Effects = Effects::empty();
const READS: Effects = Effects::READS;
const WRITES: Effects = Effects::WRITES;
const ACTS: Effects = READS.union(WRITES);
const LANES: Effects = Effects::CONVERGENT;
const SYNCS: Effects = ACTS.union(LANES);
const ENDS: Effects = Effects::TERMINATOR;
const STOPS: Effects = ACTS.union(ENDS);
const ANY_DIALECT: Effects = Effects::all().difference(ENDS);

const FLOAT: Class = Class::FLOAT;
const INTEGER: Class = Class::INTEGER;
const NUMBER: Class = Class::NUMBER;
const ANY: Class = Class::ANY;

const BOOL: TypeId = TypeId::BOOL;
const U32: TypeId = TypeId::U32;
const F32: TypeId = TypeId::F32;
const VEC2F: TypeId = TypeId::vector(Scalar::F32, 2);
const VEC3F: TypeId = TypeId::vector(Scalar::F32, 3);
const VEC4F: TypeId = TypeId::vector(Scalar::F32, 4);
const VEC4U: TypeId = TypeId::vector(Scalar::U32, 4);

const fn unary(class: Class) -> Rule {
    Rule::generic(class, &[T], T)
}

const fn binary(class: Class) -> Rule {
    Rule::generic(class, &[T, T], T)
}

const fn ternary(class: Class) -> Rule {
    Rule::generic(class, &[T, T, T], T)
}

const fn comparison(class: Class) -> Rule {
    Rule::generic(class, &[T, T], Like(Scalar::Bool))
}

const SHIFT: Rule = Rule::generic(INTEGER, &[T, Shaped(INTEGER)], T);
const CLASSIFY: Rule = Rule::generic(FLOAT, &[T], Like(Scalar::Bool));
const PACK2: Rule = Rule::fixed(&[Is(VEC2F)], Is(U32));
const PACK4: Rule = Rule::fixed(&[Is(VEC4F)], Is(U32));
const UNPACK2: Rule = Rule::fixed(&[Is(U32)], Is(VEC2F));
const UNPACK4: Rule = Rule::fixed(&[Is(U32)], Is(VEC4F));
const FROM_LANE: Rule = Rule::generic(ANY, &[T, Is(U32)], T);
const OF_BALLOT: Rule = Rule::fixed(&[Is(VEC4U)], Is(U32));
const VOTE: Rule = Rule::fixed(&[Is(BOOL)], Is(BOOL));
const COMMAND: Rule = Rule::fixed(&[], Void);
const ON_QUERY: Rule = Rule::fixed(&[Query], Void);

ops! {
    values {
        /// The sum. Integers wrap.
        Add = add(a, b): binary(NUMBER), PURE;
        /// The difference. Integers wrap.
        Sub = sub(a, b): binary(NUMBER), PURE;
        /// The product of each pair of components. Integers wrap.
        Mul = mul(a, b): binary(NUMBER), PURE;
        /// The quotient. Integers round towards zero.
        Div = div(a, b): binary(NUMBER), PURE;
        /// The remainder that has the sign of `a`.
        Rem = rem(a, b): binary(NUMBER), PURE;
        /// The remainder that has the sign of `b`.
        Mod = modulo(a, b): binary(NUMBER), PURE;
        /// The negation. Integers wrap.
        Neg = neg(x): unary(NUMBER), PURE;
        /// The upper half of the double-width product.
        MulHigh = mul_high(a, b): binary(INTEGER), PURE;
        /// Bitwise or logical and.
        And = and(a, b): binary(INTEGER.union(Class::BOOL)), PURE;
        /// Bitwise or logical or.
        Or = or(a, b): binary(INTEGER.union(Class::BOOL)), PURE;
        /// Bitwise exclusive or.
        Xor = xor(a, b): binary(INTEGER), PURE;
        /// Bitwise or logical not.
        Not = not(x): unary(INTEGER.union(Class::BOOL)), PURE;
        /// Shifts left, by less than the width.
        Shl = shl(x, count): SHIFT, PURE;
        /// Shifts right, by less than the width. A signed `x` keeps its sign.
        Shr = shr(x, count): SHIFT, PURE;
        /// Equal; false for NaN.
        Eq = eq(a, b): comparison(ANY), PURE;
        /// Not equal; true for NaN.
        Ne = ne(a, b): comparison(ANY), PURE;
        /// Less; false for NaN.
        Lt = lt(a, b): comparison(NUMBER), PURE;
        /// Less or equal; false for NaN.
        Le = le(a, b): comparison(NUMBER), PURE;
        /// Greater; false for NaN.
        Gt = gt(a, b): comparison(NUMBER), PURE;
        /// Greater or equal; false for NaN.
        Ge = ge(a, b): comparison(NUMBER), PURE;
        /// Less or greater; false for NaN.
        OrderedNe = ordered_ne(a, b): comparison(FLOAT), PURE;
        /// Whether it is NaN.
        IsNan = is_nan(x): CLASSIFY, PURE;
        /// Whether it is infinite.
        IsInf = is_inf(x): CLASSIFY, PURE;
        /// Whether any component is true.
        Any = any(x): Rule::generic(Class::BOOL, &[T], Is(BOOL)), PURE;
        /// Whether all components are true.
        All = all(x): Rule::generic(Class::BOOL, &[T], Is(BOOL)), PURE;
        /// One of two values of any data type; for each component if the condition is a vector.
        Select = select(condition, if_true, if_false): Custom(composite::select), PURE;

        /// The absolute value.
        Abs = abs(x): unary(FLOAT.union(Class::SIGNED)), PURE;
        /// -1, 0 or 1.
        Sign = sign(x): unary(FLOAT.union(Class::SIGNED)), PURE;
        /// The lesser. For NaN, either.
        Min = min(a, b): binary(NUMBER), PURE;
        /// The greater. For NaN, either.
        Max = max(a, b): binary(NUMBER), PURE;
        /// `min(max(x, low), high)`.
        Clamp = clamp(x, low, high): ternary(NUMBER), PURE;
        /// The lesser. For NaN, the other.
        NMin = nmin(a, b): binary(FLOAT), PURE;
        /// The greater. For NaN, the other.
        NMax = nmax(a, b): binary(FLOAT), PURE;
        /// `nmin(nmax(x, low), high)`.
        NClamp = nclamp(x, low, high): ternary(FLOAT), PURE;
        /// Rounds down.
        Floor = floor(x): unary(FLOAT), PURE;
        /// Rounds up.
        Ceil = ceil(x): unary(FLOAT), PURE;
        /// Rounds towards zero.
        Trunc = trunc(x): unary(FLOAT), PURE;
        /// Rounds to the nearest whole number; halves go either way.
        Round = round(x): unary(FLOAT), PURE;
        /// Rounds to the nearest whole number; halves go to the even one.
        RoundEven = round_even(x): unary(FLOAT), PURE;
        /// `x - floor(x)`.
        Fract = fract(x): unary(FLOAT), PURE;
        /// What `trunc` removes, with the sign of `x`; zero for an infinity.
        ModfFraction = modf_fraction(x): unary(FLOAT), PURE;
        /// The significand, of magnitude in [0.5, 1) or zero, with the sign of `x`.
        FrexpFraction = frexp_fraction(x): unary(FLOAT), PURE;
        /// The power of two that goes with `frexp_fraction`.
        FrexpExponent = frexp_exponent(x): Rule::generic(FLOAT, &[T], Like(Scalar::I32)), PURE;
        /// `x` times two to the power of `exponent`.
        Ldexp = ldexp(x, exponent): Rule::generic(FLOAT, &[T, Like(Scalar::I32)], T), PURE;
        /// `a * b + c`, perhaps rounded once.
        Fma = fma(a, b, c): ternary(FLOAT), PURE;
        /// `a * (1 - t) + b * t`.
        Mix = mix(a, b, t): ternary(FLOAT), PURE;
        /// 0 if `x < edge`, otherwise 1.
        Step = step(edge, x): binary(FLOAT), PURE;
        /// Hermite interpolation from 0 at `low` to 1 at `high`.
        SmoothStep = smooth_step(low, high, x): ternary(FLOAT), PURE;
        /// The square root.
        Sqrt = sqrt(x): unary(FLOAT), PURE;
        /// One over the square root.
        InverseSqrt = inverse_sqrt(x): unary(FLOAT), PURE;
        /// `x` to the power of `y`.
        Pow = pow(x, y): binary(FLOAT), PURE;
        /// e to the power of `x`.
        Exp = exp(x): unary(FLOAT), PURE;
        /// Two to the power of `x`.
        Exp2 = exp2(x): unary(FLOAT), PURE;
        /// The natural logarithm.
        Log = log(x): unary(FLOAT), PURE;
        /// The binary logarithm.
        Log2 = log2(x): unary(FLOAT), PURE;
        /// Degrees to radians.
        Radians = radians(x): unary(FLOAT), PURE;
        /// Radians to degrees.
        Degrees = degrees(x): unary(FLOAT), PURE;
        /// The sine.
        Sin = sin(x): unary(FLOAT), PURE;
        /// The cosine.
        Cos = cos(x): unary(FLOAT), PURE;
        /// The tangent.
        Tan = tan(x): unary(FLOAT), PURE;
        /// The inverse sine.
        Asin = asin(x): unary(FLOAT), PURE;
        /// The inverse cosine.
        Acos = acos(x): unary(FLOAT), PURE;
        /// The inverse tangent.
        Atan = atan(x): unary(FLOAT), PURE;
        /// The angle of the point (`x`, `y`).
        Atan2 = atan2(y, x): binary(FLOAT), PURE;
        /// The hyperbolic sine.
        Sinh = sinh(x): unary(FLOAT), PURE;
        /// The hyperbolic cosine.
        Cosh = cosh(x): unary(FLOAT), PURE;
        /// The hyperbolic tangent.
        Tanh = tanh(x): unary(FLOAT), PURE;
        /// The inverse hyperbolic sine.
        Asinh = asinh(x): unary(FLOAT), PURE;
        /// The inverse hyperbolic cosine.
        Acosh = acosh(x): unary(FLOAT), PURE;
        /// The inverse hyperbolic tangent.
        Atanh = atanh(x): unary(FLOAT), PURE;
        /// The nearest value that a 16-bit float can hold.
        QuantizeToF16 = quantize_to_f16(x): unary(Class::of(Scalar::F32)), PURE;

        /// The dot product. Integers wrap.
        Dot = dot(a, b): Rule::generic(NUMBER, &[T, T], Component), PURE;
        /// The cross product.
        Cross = cross(a, b): Custom(math::cross), PURE;
        /// The Euclidean length.
        Length = length(x): Rule::generic(FLOAT, &[T], Component), PURE;
        /// `length(a - b)`.
        Distance = distance(a, b): Rule::generic(FLOAT, &[T, T], Component), PURE;
        /// `x / length(x)`.
        Normalize = normalize(x): unary(FLOAT), PURE;
        /// `normal` if `dot(reference, incident) < 0`, otherwise its negation.
        FaceForward = face_forward(normal, incident, reference): ternary(FLOAT), PURE;
        /// The reflected direction.
        Reflect = reflect(incident, normal): binary(FLOAT), PURE;
        /// The refracted direction, or zero.
        Refract = refract(incident, normal, eta): Rule::generic(FLOAT, &[T, T, Component], T), PURE;
        /// A vector or matrix times a scalar.
        Scale = scale(x, factor): Custom(math::scale), PURE;
        /// The algebraic product of two matrices, or of a matrix and a vector in either order.
        MatMul = mat_mul(a, b): Custom(math::mat_mul), PURE;
        /// The matrix whose column `i` is `column * row[i]`.
        OuterProduct = outer_product(column, row): Custom(math::outer_product), PURE;
        /// Rows as columns.
        Transpose = transpose(matrix): Custom(math::transpose), PURE;
        /// The determinant.
        Determinant = determinant(matrix): Custom(math::of_square), PURE;
        /// The inverse.
        Inverse = inverse(matrix): Custom(math::of_square), PURE;

        /// The number of set bits.
        BitCount = bit_count(x): unary(INTEGER), PURE;
        /// The bits in reverse order.
        BitReverse = bit_reverse(x): unary(INTEGER), PURE;
        /// The position of the lowest set bit; all ones if there is none.
        FindLsb = find_lsb(x): unary(INTEGER), PURE;
        /// The position of the highest bit that differs from the sign; all ones if there is none.
        FindMsb = find_msb(x): unary(INTEGER), PURE;
        /// `count` bits from `offset`, sign-extended if `x` is signed. Any count up to the width.
        ExtractBits = extract_bits(x, offset, count):
            Rule::generic(INTEGER, &[T, Is(U32), Is(U32)], T), PURE;
        /// `x` with `count` bits from `offset` replaced by the low bits of `bits`.
        InsertBits = insert_bits(x, bits, offset, count):
            Rule::generic(INTEGER, &[T, T, Is(U32), Is(U32)], T), PURE;
        /// Two floats as halves. In every packing, the first component takes the lowest bits.
        PackHalf2 = pack_half2(x): PACK2, PURE;
        /// Two floats in [-1, 1] as 16-bit integers.
        PackSnorm2 = pack_snorm2(x): PACK2, PURE;
        /// Two floats in [0, 1] as 16-bit integers.
        PackUnorm2 = pack_unorm2(x): PACK2, PURE;
        /// Four floats in [-1, 1] as bytes.
        PackSnorm4 = pack_snorm4(x): PACK4, PURE;
        /// Four floats in [0, 1] as bytes.
        PackUnorm4 = pack_unorm4(x): PACK4, PURE;
        /// Undoes `pack_half2`.
        UnpackHalf2 = unpack_half2(x): UNPACK2, PURE;
        /// Undoes `pack_snorm2`.
        UnpackSnorm2 = unpack_snorm2(x): UNPACK2, PURE;
        /// Undoes `pack_unorm2`.
        UnpackUnorm2 = unpack_unorm2(x): UNPACK2, PURE;
        /// Undoes `pack_snorm4`.
        UnpackSnorm4 = unpack_snorm4(x): UNPACK4, PURE;
        /// Undoes `pack_unorm4`.
        UnpackUnorm4 = unpack_unorm4(x): UNPACK4, PURE;

        /// The value behind a pointer, without its layout.
        Load = load(pointer): Custom(memory::load), READS;
        /// The length of the open array that the pointer points at.
        ArrayLength = array_length(pointer): Custom(memory::array_length), PURE;
        /// An input, interpolated at the centroid.
        InterpolateAtCentroid = interpolate_at_centroid(pointer): Custom(memory::interpolate), PURE;
        /// An input, interpolated at a sample, whose index is any integer.
        InterpolateAtSample = interpolate_at_sample(pointer, sample):
            Custom(memory::interpolate), PURE;
        /// An input, interpolated at an offset in pixels from the pixel's centre.
        InterpolateAtOffset = interpolate_at_offset(pointer, offset):
            Custom(memory::interpolate), PURE;

        /// An image and a sampler as one value.
        Combine = combine(image, sampler): Custom(image::combine), PURE;
        /// The image of a sampled image.
        ImageOf = image_of(sampled): Custom(image::image_of), PURE;
        /// The number of mip levels.
        ImageLevels = image_levels(image): Custom(image::count), PURE;
        /// The number of samples.
        ImageSamples = image_samples(image): Custom(image::count), PURE;
        /// The mip level that sampling would use, and the level of detail before clamping.
        ImageLod = image_lod(sampled, coordinate): Custom(image::lod), LANES;
        /// A pointer to one texel, for atomics. `image` is a pointer too.
        TexelPointer = texel_pointer(image, coordinate, sample): Custom(image::texel_pointer), PURE;
        /// Whether a residency code says that all texels were there.
        TexelsResident = texels_resident(code): Rule::fixed(&[Is(U32)], Is(BOOL)), PURE;

        /// True in the lowest active lane.
        SubgroupElect = subgroup_elect(): Rule::fixed(&[], Is(BOOL)), LANES;
        /// Whether it is true in all active lanes.
        SubgroupAll = subgroup_all(x): VOTE, LANES;
        /// Whether it is true in any active lane.
        SubgroupAny = subgroup_any(x): VOTE, LANES;
        /// Whether all active lanes hold the same value.
        SubgroupAllEqual = subgroup_all_equal(x): Rule::generic(ANY, &[T], Is(BOOL)), LANES;
        /// One bit for each active lane in which it is true.
        SubgroupBallot = subgroup_ballot(x): Rule::fixed(&[Is(BOOL)], Is(VEC4U)), LANES;
        /// The value in one lane, the same for all.
        SubgroupBroadcast = subgroup_broadcast(x, lane): FROM_LANE, LANES;
        /// The value in the lowest active lane.
        SubgroupBroadcastFirst = subgroup_broadcast_first(x): unary(ANY), LANES;
        /// The value in any lane.
        SubgroupShuffle = subgroup_shuffle(x, lane): FROM_LANE, LANES;
        /// The value in lane `self ^ mask`.
        SubgroupShuffleXor = subgroup_shuffle_xor(x, mask): FROM_LANE, LANES;
        /// The value in lane `self - delta`.
        SubgroupShuffleUp = subgroup_shuffle_up(x, delta): FROM_LANE, LANES;
        /// The value in lane `self + delta`.
        SubgroupShuffleDown = subgroup_shuffle_down(x, delta): FROM_LANE, LANES;
        /// The value in lane `self + delta`, wrapping within a cluster, or the subgroup for zero.
        SubgroupRotate = subgroup_rotate(x, delta, cluster):
            Rule::generic(ANY, &[T, Is(U32), Is(U32)], T), LANES;
        /// This lane's bit of a ballot.
        BallotOwnBit = ballot_own_bit(ballot): Rule::fixed(&[Is(VEC4U)], Is(BOOL)), LANES;
        /// One bit of a ballot.
        BallotBit = ballot_bit(ballot, lane): Rule::fixed(&[Is(VEC4U), Is(U32)], Is(BOOL)), LANES;
        /// The set bits of a ballot that stand for lanes.
        BallotCount = ballot_count(ballot): OF_BALLOT, LANES;
        /// The set bits of a ballot up to and including this lane's.
        BallotCountInclusive = ballot_count_inclusive(ballot): OF_BALLOT, LANES;
        /// The set bits of a ballot below this lane's.
        BallotCountExclusive = ballot_count_exclusive(ballot): OF_BALLOT, LANES;
        /// The lowest lane of a ballot.
        BallotFindLsb = ballot_find_lsb(ballot): OF_BALLOT, LANES;
        /// The highest lane of a ballot.
        BallotFindMsb = ballot_find_msb(ballot): OF_BALLOT, LANES;
        /// The value in one lane of the quad.
        QuadBroadcast = quad_broadcast(x, lane): FROM_LANE, LANES;
        /// The value in the quad's other column.
        QuadSwapX = quad_swap_x(x): unary(ANY), LANES;
        /// The value in the quad's other row.
        QuadSwapY = quad_swap_y(x): unary(ANY), LANES;
        /// The value in the quad's opposite corner.
        QuadSwapDiagonal = quad_swap_diagonal(x): unary(ANY), LANES;
        /// Whether it is true in all lanes of the quad.
        QuadAll = quad_all(x): VOTE, LANES;
        /// Whether it is true in any lane of the quad.
        QuadAny = quad_any(x): VOTE, LANES;
        /// Whether this invocation is a helper by now.
        IsHelper = is_helper(): Rule::fixed(&[], Is(BOOL)), READS.union(LANES);

        /// Offers a hit, and says whether it was accepted.
        ReportIntersection = report_intersection(distance, kind):
            Rule::fixed(&[Is(F32), Is(U32)], Is(BOOL)), ACTS;
        /// Advances a ray query, and says whether there is a candidate.
        RayQueryProceed = ray_query_proceed(query): Rule::fixed(&[Query], Is(BOOL)), ACTS;
    }

    others {
        /// A variable, with an optional initial value. Without one its content is undefined.
        /// The result is the pointer. A function's variable is made anew each time this runs.
        Var = "var": Custom(memory::var), PURE;
        /// A specialization constant. The operand is its default.
        Override = "override": Custom(memory::spec_constant), PURE;
        /// The same value, under a name of its own.
        Let = "let": Custom(composite::copy), PURE;
        /// Pointer, value.
        Store = "store": Custom(memory::store), WRITES;
        /// A base and integer indices: part of a value, or a pointer to part of a pointee.
        Access = "access": Custom(composite::access), PURE;
        /// A composite, a new part and the part's indices: a copy with that part replaced.
        Insert = "insert": Custom(composite::insert), PURE;
        /// A composite from its parts. A vector may take smaller vectors, or one scalar for all.
        Construct = "construct": Custom(composite::construct), PURE;
        /// The nearest number of another scalar type. Floats become integers by truncation, and
        /// integers widen by the operand's signedness. A device may round toward zero on the way
        /// to a half, unless the instruction is `precise`.
        Convert = "convert": Custom(math::convert), PURE;
        /// The same bits as a numeric type of the same size. Lower components hold lower bits.
        Bitcast = "bitcast": Custom(math::bitcast), PURE;
        /// An image and an optional level: the size, in `u32`s.
        ImageSize = "image_size": Custom(image::size), PURE;

        /// A condition, with a block for true and one for false.
        If = "if": Custom(control::branch), ACTS;
        /// The first arguments of the body block, which is followed by the continuing block.
        Loop = "loop": Custom(control::unchecked), ACTS;
        /// An integer, then the arguments for each case's parameters in turn.
        Switch = "switch": Custom(control::switch), ACTS;
        /// Leaves the function, with an optional value.
        Return = "ret": Custom(control::unchecked), ENDS;
        /// Marks a point that no invocation reaches.
        Unreachable = "unreachable": COMMAND, ENDS;
        /// Discards the fragment and ends the invocation.
        Kill = "kill": COMMAND, STOPS;
        /// Discards the fragment. The invocation goes on as a helper, whose writes are dropped.
        Demote = "demote": COMMAND, SYNCS;
        /// Enters the fragment's critical section.
        BeginInterlock = "begin_interlock": COMMAND, SYNCS;
        /// Leaves the fragment's critical section.
        EndInterlock = "end_interlock": COMMAND, SYNCS;

        /// A constant stream: emits the outputs as a vertex.
        EmitVertex = "emit_vertex": Rule::fixed(&[Is(U32)], Void), ACTS;
        /// A constant stream: ends the strip.
        EndPrimitive = "end_primitive": Rule::fixed(&[Is(U32)], Void), ACTS;
        /// The numbers of vertices and primitives that a mesh shader outputs.
        SetMeshOutputs = "set_mesh_outputs": Rule::fixed(&[Is(U32), Is(U32)], Void), SYNCS;
        /// Three workgroup counts and an optional payload pointer. Ends the task shader.
        EmitMeshTasks = "emit_mesh_tasks": Custom(control::emit_mesh_tasks), STOPS;

        /// Scene, flags, cull mask, record offset, record stride, miss index, origin, least
        /// distance, direction, greatest distance, payload pointer.
        TraceRay = "trace_ray": Rule::fixed(
            &[
                Scene, Is(U32), Is(U32), Is(U32), Is(U32), Is(U32),
                Is(VEC3F), Is(F32), Is(VEC3F), Is(F32), AnyPointer,
            ],
            Void,
        ), ACTS;
        /// Record index, data pointer.
        ExecuteCallable = "execute_callable": Rule::fixed(&[Is(U32), AnyPointer], Void), ACTS;
        /// Rejects the hit and ends the invocation.
        IgnoreIntersection = "ignore_intersection": COMMAND, STOPS;
        /// Accepts the hit, stops the traversal and ends the invocation.
        TerminateRay = "terminate_ray": COMMAND, STOPS;
        /// Query, scene, flags, cull mask, origin, least distance, direction, greatest distance.
        RayQueryInitialize = "ray_query_initialize": Rule::fixed(
            &[Query, Scene, Is(U32), Is(U32), Is(VEC3F), Is(F32), Is(VEC3F), Is(F32)],
            Void,
        ), ACTS;
        /// Stops a ray query.
        RayQueryTerminate = "ray_query_terminate": ON_QUERY, ACTS;
        /// Commits the candidate triangle.
        RayQueryConfirm = "ray_query_confirm": ON_QUERY, ACTS;
        /// Query, distance: commits a hit on the candidate box.
        RayQueryGenerate = "ray_query_generate": Rule::fixed(&[Query, Is(F32)], Void), ACTS;
    }

    immediates {
        /// Calls a function with the operands.
        Call(FunctionId) = "call": Custom(control::call), SYNCS;
        /// Leaves an enclosing `if`, `loop` or `switch`. The operands become its results.
        Exit(InstId) = "exit": Custom(control::jump), ENDS;
        /// Goes from anywhere in an enclosing loop's body to its continuing block.
        Continue(InstId) = "continue": Custom(control::jump), ENDS;
        /// Ends the continuing block of this loop by going back to its body.
        NextIteration(InstId) = "next_iteration": Custom(control::jump), ENDS;
        /// Ends the continuing block of this loop. A condition, the body's arguments for when it
        /// is false, and the loop's results for when it is true.
        BreakIf(InstId) = "break_if": Custom(control::break_if), ENDS;
        /// Ends a case block of this switch by entering the next, with arguments.
        Fallthrough(InstId) = "fallthrough": Custom(control::unchecked), ENDS;

        /// Says, in the root block, which integer a specialized extent stands for.
        Extent(ExtentKey) = "extent": Rule::fixed(&[AnyOf(INTEGER)], Void), WRITES;
        /// Some components of a vector.
        Swizzle(Swizzle) = "swizzle": Custom(composite::swizzle), PURE;

        /// The rate of change along the screen's x axis.
        Dpdx(Precision) = "dpdx": unary(FLOAT), LANES;
        /// The rate of change along the screen's y axis.
        Dpdy(Precision) = "dpdy": unary(FLOAT), LANES;
        /// `abs(dpdx(x)) + abs(dpdy(x))`.
        Fwidth(Precision) = "fwidth": unary(FLOAT), LANES;

        /// Filters a sampled image. See [`ImageArguments`](crate::ImageArguments).
        ImageSample(ImageOperands) = "image_sample": Custom(image::texels), LANES;
        /// One channel of the four texels that filtering would use.
        ImageGather(ImageOperands) = "image_gather": Custom(image::texels), LANES;
        /// One texel of any kind of image, without a sampler.
        ImageLoad(ImageOperands) = "image_load": Custom(image::texels), READS;
        /// Writes one texel, given as four channels.
        ImageStore(ImageOperands) = "image_store": Custom(image::texels), WRITES;

        /// A pointer and what the [`AtomicOp`](crate::AtomicOp) takes. Gives the old value.
        Atomic(Atomic) = "atomic": Custom(memory::atomic), ACTS;
        /// Orders memory accesses, and perhaps waits for other invocations.
        Barrier(Barrier) = "barrier": COMMAND, SYNCS;
        /// Combines a value across lanes. A clustered one also takes a constant `u32` size.
        SubgroupScan(SubgroupScan) = "subgroup_scan": Custom(math::subgroup_scan), LANES;
        /// A clock's ticks, low word first.
        ReadClock(Scope) = "read_clock":
            Rule::fixed(&[], Is(TypeId::vector(Scalar::U32, 2))), ACTS;
        /// A fact about a ray query's ray or its candidate hit.
        RayQueryCandidate(RayQueryField) = "ray_query_candidate": Custom(memory::ray_query), READS;
        /// A fact about a ray query's committed hit.
        RayQueryCommitted(RayQueryField) = "ray_query_committed": Custom(memory::ray_query), READS;
    }

    later_immediates {
        /// A pointer into `physical` memory, from an [address](TypeId::ADDRESS) that is a multiple of
        /// this many bytes wherever the pointer is used. Beyond that, each access must be aligned
        /// to its widest scalar.
        Dereference(u32) = "dereference": Custom(memory::dereference), PURE;
        /// An address and an `i32` or `i64`: the address that many strides of this many bytes on.
        StepAddress(u32) = "step_address": Custom(memory::step_address), PURE;

        /// A pointer to an array's element, and how many elements lie from one row or column to the
        /// next: the cooperative matrix that starts there.
        CooperativeLoad(Major) = "cooperative_load": Custom(cooperative::load), READS.union(LANES);
        /// The same two operands, and the cooperative matrix to write there.
        CooperativeStore(Major) = "cooperative_store": Custom(cooperative::store), WRITES.union(LANES);
        /// `a * b + c`, of cooperative matrices.
        CooperativeMulAdd(ProductFlags) = "cooperative_mul_add": Custom(cooperative::mul_add), LANES;
        /// Works on the components of cooperative matrices that the invocation holds.
        CooperativeComponents(ComponentOp) = "cooperative_components": Custom(cooperative::components), PURE;
    }
}
